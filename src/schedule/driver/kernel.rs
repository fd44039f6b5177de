//! Chooses a kernel's register mode, and holds all its blocks to the same limits.

use sched_desc::tables::{Mode, Tables};

use super::block::{Driver, Request};
use super::budget::Allowance;
use crate::analysis::ValueLiveness;
use crate::effects::Effects;
use crate::error::Error;
use crate::model::{FILES, GENERAL, Levels};
use crate::schedule::options::{Effort, Goal, Options};
use crate::schedule::result::{KernelSchedule, Schedule};

/// A mode with fewer threads must save one part in this many of the cycles, as the model is rough.
const CLEAR_GAIN: u64 = 4;

/// `liveness` is needed if the kernel has values.
pub fn schedule_kernel(
    driver: &mut Driver,
    tables: &Tables,
    effects: &Effects,
    liveness: Option<&ValueLiveness>,
    options: &Options,
) -> Result<KernelSchedule, Error> {
    debug_assert_eq!(liveness.is_some(), effects.has_values());
    let mut kernel = Kernel { driver, tables, effects, liveness, options };
    let modes = if options.registers[GENERAL].is_none() { &tables.modes[..] } else { &[] };
    let mut best = kernel.schedule_in(modes.first())?;
    let (mut threads, mut was_limited) =
        (modes.first().map_or(1, |it| it.threads), best.was_limited());
    let smallest = best.limits;
    for mode in modes.iter().skip(1) {
        let limits = Allowance::new(tables, options, Some(mode)).capacity;
        let peak = best.peak_after().levels;
        let relieves_spill =
            (0..FILES).any(|at| peak[at] > best.limits[at] && limits[at] > best.limits[at]);
        if was_limited && options.effective_goal() == Goal::Latency {
            let larger = kernel.schedule_in(Some(mode))?;
            was_limited = larger.was_limited();
            if relieves_spill || is_clear_gain(&best, threads, &larger, mode.threads) {
                (best, threads) = (larger, mode.threads);
            }
        } else if relieves_spill {
            (best.limits, best.registers, threads) =
                (limits, registers_in(tables, options, Some(mode)), mode.threads);
        }
    }
    Ok(KernelSchedule { needs_larger_mode: best.limits != smallest, ..best })
}

fn registers_in(tables: &Tables, options: &Options, mode: Option<&Mode>) -> u32 {
    let stated = options.registers[GENERAL].or(mode.and_then(|mode| mode.registers[GENERAL]));
    stated.unwrap_or(tables.files[GENERAL].allocatable)
}

/// Fewer threads hide less of each other's stalls, so each must make up for those lost.
fn is_clear_gain(
    smaller: &KernelSchedule,
    threads: u32,
    larger: &KernelSchedule,
    fewer_threads: u32,
) -> bool {
    let [before, after] =
        [smaller, larger].map(|it| it.blocks.iter().map(Schedule::cycles_after).sum::<u64>());
    after * u64::from(threads) < before * u64::from(fewer_threads)
        && after * CLEAR_GAIN <= before * (CLEAR_GAIN - 1)
}

struct Kernel<'a> {
    driver: &'a mut Driver,
    tables: &'a Tables,
    effects: &'a Effects,
    liveness: Option<&'a ValueLiveness>,
    options: &'a Options,
}

impl Kernel<'_> {
    fn schedule_in(&mut self, mode: Option<&Mode>) -> Result<KernelSchedule, Error> {
        let Self { tables, options, .. } = *self;
        let mut allowance = Allowance::new(tables, options, mode);
        let (limits, registers) = (allowance.capacity, registers_in(tables, options, mode));
        // For a proof of the lowest peak, each block stands alone.
        let proves_peaks =
            options.effort == Effort::Optimal && options.effective_goal() == Goal::Pressure;
        let shares_limits = options.strategy.is_none() && !proves_peaks && self.liveness.is_some();
        let (mut blocks, mut limited) =
            (Vec::with_capacity(self.effects.blocks().len()), Vec::new());
        for at in 0..self.effects.blocks().len() {
            let schedule = self.schedule_block(at, allowance)?;
            if shares_limits {
                allowance.raise_to(tables, schedule.peak_after.levels);
            }
            limited.extend(schedule.was_limited.then_some((at, allowance)));
            blocks.push(schedule);
        }
        // A block that was held to less than a later one took gets another try.
        for (at, _) in
            limited.into_iter().filter(|it| it.1 != allowance && options.effort != Effort::Fast)
        {
            let (again, first) = (self.schedule_block(at, allowance)?, &mut blocks[at]);
            let is_as_fast = options.effective_goal() == Goal::Pressure
                || again.cycles_after <= first.cycles_after;
            if is_as_fast && self.is_covered(again.peak_after.levels, allowance) {
                *first = Schedule { was_limited: true, ..again };
            } else {
                (first.lower_bound, first.optimal) =
                    (again.lower_bound.min(first.cycles_after), false);
            }
        }
        Ok(KernelSchedule { blocks, registers, limits, needs_larger_mode: false })
    }

    /// Whether the kernel takes as many registers anyway.
    fn is_covered(&self, peak: Levels, allowance: Allowance) -> bool {
        let mut raised = allowance;
        raised.raise_to(self.tables, peak);
        raised == allowance
    }

    fn schedule_block(&mut self, at: usize, allowance: Allowance) -> Result<Schedule, Error> {
        let is_chosen = self.options.blocks.as_ref().is_none_or(|chosen| chosen.contains(&at));
        let request = Request {
            tables: self.tables,
            block: self.effects.block(at),
            boundary: self.liveness.map(|it| it.boundary(at)).unwrap_or_default(),
            options: self.options,
            allowance: is_chosen.then_some(allowance),
        };
        let mut schedule = Schedule::default();
        self.driver.schedule(&request, &mut schedule).map_err(|error| error.in_block(at))?;
        Ok(schedule)
    }
}
