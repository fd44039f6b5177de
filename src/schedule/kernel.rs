//! Chooses a kernel's register mode, and holds all its blocks to the same limits.

use std::cmp::Reverse;

use sched_desc::tables::{Mode, Tables};

use super::block::{BlockScheduler, Request};
use super::budget::{Allowance, cycles_of_spills};
use super::options::{Effort, Goal, Options};
use super::refine::refine;
use super::result::{KernelSchedule, Schedule};
use super::tighten::Packer;
use crate::analysis::{FILES, GENERAL, Levels, ValueLiveness, weights};
use crate::effects::Effects;
use crate::error::Error;
use crate::graph::TimedBlocks;
use crate::ir::Occupancy;

/// A mode with fewer threads must save one part in this many of the cycles, as the model is rough.
const GAIN_FOR_THREADS: u128 = 4;

/// Schedules every block of a kernel, and chooses its register mode.
///
/// `liveness` is needed if the kernel has values. Without values each block is scheduled only once, and
/// `timings`, if given, receives the times of each block's graph.
pub fn schedule_kernel(
    scheduler: &mut BlockScheduler,
    tables: &Tables,
    effects: &Effects,
    liveness: Option<&ValueLiveness>,
    options: &Options,
    timings: Option<&mut TimedBlocks>,
) -> Result<KernelSchedule, Error> {
    debug_assert_eq!(liveness.is_some(), effects.has_values());
    let mut kernel = Kernel { scheduler, tables, effects, liveness, options, timings };
    let refines = liveness.is_some() && options.goal == Some(Goal::Refine);
    let has_pool = liveness.is_some() && tables.files.iter().any(|it| it.shares_pool);
    if !refines && !has_pool {
        return schedule_afresh(&mut kernel);
    }
    let input = kernel.measure()?;
    let options = &with_pool_shared(tables, options, input.peak_before().levels);
    let kernel = &mut Kernel { options, ..kernel };
    if refines { refine(kernel, input) } else { schedule_afresh(kernel) }
}

/// Chooses the kernel's mode, and then holds it to that mode if the allocator is expected to take more.
fn schedule_afresh(kernel: &mut Kernel<'_>) -> Result<KernelSchedule, Error> {
    let (best, options) = (choose_mode(kernel)?, kernel.options);
    let is_chosen =
        !kernel.modes().is_empty() && options.blocks.is_none() && options.strategy.is_none();
    let Some(packer) =
        Packer::new(kernel).filter(|_| is_chosen && options.effective_goal() == Goal::Latency)
    else {
        return Ok(best);
    };
    let allowance = Allowance::new(kernel.tables, options, None);
    let schedule = |at, limits| kernel.schedule_block(at, allowance.held_to(limits), options);
    let packed = packer.tighten((best.blocks.clone(), best.limits), best.registers, schedule)?;
    let fits = packed.packing.most_taken() <= best.registers;
    Ok(if fits { KernelSchedule { blocks: packed.blocks, ..best } } else { best })
}

/// Holds each file that shares the general file's pool to the input's `peak`, and takes those registers out
/// of every mode.
fn with_pool_shared(tables: &Tables, options: &Options, peak: Levels) -> Options {
    let mut options = options.clone();
    for (at, file) in tables.allocatable_files().enumerate().filter(|it| it.1.shares_pool) {
        let needed = (peak[at] as u32).div_ceil(file.bytes).min(file.allocatable);
        options.occupancy.pooled += *options.registers[at].get_or_insert(needed);
    }
    options
}

/// Schedules the kernel in its smallest mode, and in each larger one that may pay.
fn choose_mode(kernel: &mut Kernel<'_>) -> Result<KernelSchedule, Error> {
    let (tables, options, modes) = (kernel.tables, kernel.options, kernel.modes());
    let mut best = kernel.schedule_in(modes.first(), modes.len() > 1)?;
    let (mut threads, mut was_limited) =
        (modes.first().map_or(1, |it| it.threads), best.was_limited());
    let smallest = best.limits;
    for (at, mode) in modes.iter().enumerate().skip(1) {
        let limits = Allowance::new(tables, options, Some(mode)).capacity;
        let mut peak = best.peak_after().levels;
        let lendable = tables.lendable_registers.saturating_mul(tables.files[GENERAL].bytes);
        peak[GENERAL] = peak[GENERAL].saturating_sub_unsigned(lendable);
        let relieves_spill =
            (0..FILES).any(|at| peak[at] > best.limits[at] && limits[at] > best.limits[at]);
        let is_too_small = peak[GENERAL] > limits[GENERAL] && at + 1 < modes.len();
        if tables.keeps_threads && (is_too_small || !relieves_spill) {
            continue;
        } else if was_limited && options.effective_goal() == Goal::Latency {
            let larger = kernel.schedule_in(Some(mode), at + 1 < modes.len())?;
            was_limited = larger.was_limited();
            if relieves_spill
                || is_clear_gain([(&best, threads), (&larger, mode.threads)], &kernel.weights())
            {
                (best, threads) = (larger, mode.threads);
            }
        } else if relieves_spill {
            (best.limits, best.registers, threads) =
                (limits, registers_in(tables, options, Some(mode)), mode.threads);
        }
    }
    // A function that must save registers anyway gains little from saving fewer, and squeezing it costs cycles.
    let must_save = best.peak_after().levels[GENERAL] > best.limits[GENERAL];
    if must_save
        && options.occupancy.is_callee
        && !tables.callee_saved.is_empty()
        && !modes.is_empty()
    {
        let occupancy = Occupancy { is_callee: false, ..options.occupancy };
        let options = &Options { occupancy, ..options.clone() };
        return choose_mode(&mut Kernel {
            scheduler: kernel.scheduler,
            timings: None,
            options,
            ..*kernel
        });
    }
    // An allocator that keeps as many threads as it can finds the mode by itself, and need not be told.
    Ok(KernelSchedule {
        needs_larger_mode: best.limits != smallest && !tables.keeps_threads,
        ..best
    })
}

pub fn registers_in(tables: &Tables, options: &Options, mode: Option<&Mode>) -> u32 {
    let stated = options.registers[GENERAL].or(mode.and_then(|mode| mode.registers[GENERAL]));
    stated.unwrap_or(tables.files[GENERAL].allocatable)
}

/// Says whether the mode with more registers is clearly faster. Fewer threads hide less of each other's
/// stalls, so each thread must speed up enough to make up for the threads that are lost.
fn is_clear_gain(smaller_and_larger: [(&KernelSchedule, u32); 2], weights: &[u64]) -> bool {
    let [(before, threads), (after, fewer_threads)] =
        smaller_and_larger.map(|(it, threads)| (it.weighted_cycles(weights), u128::from(threads)));
    after * threads < before * fewer_threads
        && after * GAIN_FOR_THREADS <= before * (GAIN_FOR_THREADS - 1)
}

pub struct Kernel<'a> {
    scheduler: &'a mut BlockScheduler,
    pub tables: &'a Tables,
    pub effects: &'a Effects,
    pub liveness: Option<&'a ValueLiveness>,
    pub options: &'a Options,
    timings: Option<&'a mut TimedBlocks>,
}

/// The scheduled blocks of a kernel, and the allowance that covers them all.
struct Attempt {
    blocks: Vec<Schedule>,
    allowance: Allowance,
}

impl Kernel<'_> {
    /// Returns the modes to choose from. There are none if the caller has limited the general registers.
    pub fn modes(&self) -> Vec<Mode> {
        let is_free = self.options.registers[GENERAL].is_none();
        if is_free { self.options.occupancy.modes(self.tables) } else { Vec::new() }
    }

    /// Returns how often each block is taken to run. A kernel without values has no weights here.
    pub fn weights(&self) -> Vec<u64> {
        let trips = |block| self.options.trips(&[], block);
        self.liveness.map_or(Vec::new(), |it| weights(&it.flow, self.effects, trips))
    }

    /// Returns the figures of the input's own order.
    fn measure(&mut self) -> Result<KernelSchedule, Error> {
        let (frozen, timings) = (Options { blocks: Some(0..0), ..self.options.clone() }, None);
        Kernel { scheduler: self.scheduler, options: &frozen, timings, ..*self }
            .schedule_in(None, false)
    }

    fn schedule_in(
        &mut self,
        mode: Option<&Mode>,
        has_larger: bool,
    ) -> Result<KernelSchedule, Error> {
        let Self { tables, options, .. } = *self;
        let first = Allowance {
            may_grow: has_larger && tables.keeps_threads,
            ..Allowance::new(tables, options, mode)
        };
        let Attempt { blocks, .. } = self.attempt(first, options)?;
        let registers = registers_in(tables, options, mode);
        Ok(KernelSchedule {
            blocks,
            registers,
            limits: first.capacity,
            needs_larger_mode: false,
            paces: None,
            advice: Vec::new(),
        })
    }

    /// Schedules the kernel, starting from the allowance `first`. Within one allowance, more effort makes
    /// no block worse. But where the allowance has to rise, each effort raises it in its own way, so the
    /// next lower effort is run as well.
    fn attempt(&mut self, first: Allowance, options: &Options) -> Result<Attempt, Error> {
        let has_own_limits = self.effects.blocks().len() > 1 && options.strategy.is_none();
        let effort = options.effort.plan().lesser.filter(|_| has_own_limits);
        let Some(below) = effort.map(|effort| Options { effort, ..options.clone() }) else {
            return self.share_registers(first, options, None);
        };
        // If the goal is the lowest peak, the allowance starts at 0 and so always has to rise.
        let always_rises = self.liveness.is_some() && options.effective_goal() == Goal::Pressure;
        let lesser = always_rises.then(|| self.attempt(first, &below)).transpose()?;
        let mut own = self.share_registers(first, options, lesser.as_ref())?;
        let lesser = match lesser {
            Some(lesser) => lesser,
            None if own.allowance == first => return Ok(own),
            None => self.attempt(first, &below)?,
        };
        let needs_less = lesser.allowance.rank(&first) < own.allowance.rank(&first);
        own.allowance = if needs_less { lesser.allowance } else { own.allowance };
        for (own_block, other) in own.blocks.iter_mut().zip(lesser.blocks) {
            self.keep_better(own_block, other, own.allowance);
        }
        Ok(own)
    }

    /// Schedules each block in turn, and raises the allowance to cover it. The blocks that were fullest
    /// in the `lesser` attempt go first, as the allowance that they set spares the other blocks a search.
    fn share_registers(
        &mut self,
        first: Allowance,
        options: &Options,
        lesser: Option<&Attempt>,
    ) -> Result<Attempt, Error> {
        // To prove each block's lowest peak, every block is first scheduled under the initial allowance.
        let proves_peaks =
            options.effort == Effort::Optimal && options.effective_goal() == Goal::Pressure;
        let mut turns: Vec<usize> = (0..self.effects.blocks().len()).collect();
        if let Some(Attempt { blocks, .. }) = lesser {
            turns.sort_by_key(|&at| Reverse(blocks[at].peak_after.levels));
        }
        let (mut blocks, mut limited, mut allowance) =
            (vec![Schedule::default(); turns.len()], Vec::new(), first);
        for at in turns {
            let given = if proves_peaks { first } else { allowance };
            let schedule = self.schedule_block(at, given, options)?;
            if self.liveness.is_some() {
                allowance.raise_to(self.tables, schedule.peak_after.levels);
            }
            limited.extend(
                schedule.was_limited.then_some((at, if proves_peaks { first } else { allowance })),
            );
            blocks[at] = schedule;
        }
        // A block that was held to fewer registers than the kernel ends up taking gets another try.
        let retries = options.effort.plan().retries_blocks || options.strategy.is_some();
        for (at, _) in limited.into_iter().filter(|it| retries && it.1 != allowance) {
            let (again, block) = (self.schedule_block(at, allowance, options)?, &mut blocks[at]);
            // A bound on cycles that was proved within fewer registers no longer holds. A proof of the
            // lowest peak still does.
            let (bound, is_optimal) =
                (again.lower_bound, again.optimal.then_some(again.cycles_after));
            self.keep_better(block, again, allowance);
            block.lower_bound = bound.min(block.cycles_after);
            if options.effective_goal() == Goal::Latency {
                block.optimal = is_optimal == Some(block.cycles_after);
            }
        }
        Ok(Attempt { blocks, allowance })
    }

    /// Gives `block` the order of `other`, if that order is better for a kernel with this allowance.
    fn keep_better(&self, block: &mut Schedule, other: Schedule, allowance: Allowance) {
        let cost = |it: &Schedule| {
            let (peak, Allowance { capacity, spill_cycles, .. }) =
                (it.peak_after.levels, allowance);
            let mut raised = allowance;
            raised.raise_to(self.tables, peak);
            let held: Levels = std::array::from_fn(|at| {
                if spill_cycles[at].is_some() { 0 } else { peak[at].max(raised.capacity[at]) }
            });
            (
                raised != allowance,
                held,
                it.cycles_after as i64
                    + cycles_of_spills(self.tables, peak, capacity, &spill_cycles),
            )
        };
        if cost(&other) < cost(block) {
            let Schedule { lower_bound, optimal, peak_bound, .. } = *block;
            *block = Schedule {
                lower_bound: lower_bound.min(other.cycles_after),
                optimal,
                peak_bound,
                was_limited: true,
                ..other
            };
        }
    }

    pub fn schedule_block(
        &mut self,
        at: usize,
        allowance: Allowance,
        options: &Options,
    ) -> Result<Schedule, Error> {
        let is_chosen = options.blocks.as_ref().is_none_or(|chosen| chosen.contains(&at));
        let request = Request {
            tables: self.tables,
            block: self.effects.block(at),
            input: None,
            boundary: self.liveness.map(|it| it.boundary(at)).unwrap_or_default(),
            options,
            allowance: is_chosen.then_some(allowance),
        };
        let mut schedule = Schedule::default();
        self.scheduler.schedule(&request, &mut schedule).map_err(|error| error.in_block(at))?;
        if let Some(timings) = &mut self.timings {
            timings.push(self.scheduler.graph(), &request.block);
        }
        Ok(schedule)
    }
}
