//! Improves a kernel that another scheduler has ordered, and keeps its register mode.
//!
//! The passes that follow move instructions again, and the allocator's choices swing with small changes. A
//! small gain in the model is therefore as likely to end as a loss, and only a clear one is taken.

use super::budget::Allowance;
use super::kernel::{Kernel, registers_in};
use super::result::{KernelSchedule, Schedule};
use super::tighten::{Packed, Packer};
use crate::analysis::{GENERAL, Levels, highest, is_within, weighted, with_level};
use crate::error::Error;
use crate::model::{clauses, in_order};

/// A block must save over one part in this many of its cycles.
const CLEAR_GAIN: u64 = 8;
/// An order with more clauses than the input's must save one part in this many of the cycles. The scheduler
/// after allocation keeps a clause together, but may move a lone load behind the wait for another.
const GAIN_FOR_CLAUSES: u64 = 3;

/// Gives a block of `input` a new order wherever that is clearly faster.
pub fn refine(kernel: &mut Kernel<'_>, input: KernelSchedule) -> Result<KernelSchedule, Error> {
    let (tables, options, modes, peak) =
        (kernel.tables, kernel.options, kernel.modes(), input.peak_before());
    let packer = Packer::new(kernel).filter(|_| input.blocks.iter().any(may_gain));
    let mode_that_fits = {
        let may_fit = packer.as_ref().map(|it| it.may_fit(&input.blocks));
        let fits = |room: u32| may_fit.as_ref().map_or(peak.registers() <= room, |it| it(room));
        let mut choices = modes.iter().map(Some).chain(modes.is_empty().then_some(None));
        choices.find(|&it| fits(registers_in(tables, options, it)))
    };
    let mode = mode_that_fits.unwrap_or(modes.last());
    let (registers, first) =
        (registers_in(tables, options, mode), Allowance::new(tables, options, mode));
    let lent = (tables.lendable_registers * tables.files[GENERAL].bytes) as i32
        * i32::from(mode.is_some());
    let limits =
        highest(with_level(first.capacity, GENERAL, first.capacity[GENERAL] + lent), peak.levels);

    let mut improve =
        |at: usize, limits: Levels| improve(kernel, at, &input.blocks[at], first.held_to(limits));
    let mut blocks =
        (0..input.blocks.len()).map(|at| improve(at, limits)).collect::<Result<Vec<_>, _>>()?;
    let restore = |at: usize, block: &mut Schedule| *block = input.blocks[at].with_bound_of(block);
    let (mut is_safe, mut advice) = (true, Vec::new());
    if let Some(packer) = packer.filter(|_| blocks.iter().any(Schedule::is_changed)) {
        let Packed { blocks: tightened, mut packing, .. } =
            packer.tighten((blocks, limits), registers, improve)?;
        blocks = tightened;
        if packing.most_taken() > registers {
            (0..blocks.len())
                .filter(|&at| packing.taken[at] > registers)
                .for_each(|at| restore(at, &mut blocks[at]));
            let before = packer.pack(&input.blocks, registers).taken;
            packing = packer.pack(&blocks, registers);
            let room = |at: usize| {
                if blocks[at].is_changed() { registers } else { registers.max(before[at]) }
            };
            is_safe = (0..blocks.len()).all(|at| packing.taken[at] <= room(at));
        }
        if packing.most_taken() <= registers {
            advice = packing.starts;
        }
    }
    // Where the allocator must spill, any change may move the spills, so the kernel as a whole must gain.
    let gains_clearly = || {
        let weights = kernel.weights();
        let [before, after] = [&input.blocks, &blocks]
            .map(|it| weighted(it.iter().map(Schedule::cycles_after), &weights));
        (before - after) * u128::from(CLEAR_GAIN) >= before
    };
    if !is_safe || (mode_that_fits.is_none() && !gains_clearly()) {
        blocks.iter_mut().enumerate().for_each(|(at, block)| restore(at, block));
    }
    if !blocks.iter().any(Schedule::is_changed) {
        advice.clear();
    }
    Ok(KernelSchedule { blocks, registers, limits: first.capacity, advice, ..input })
}

/// Says whether a block is far enough from its lower bound for a clear gain.
fn may_gain(old: &Schedule) -> bool {
    (old.cycles_after - old.lower_bound) * CLEAR_GAIN > old.cycles_after
}

/// Returns a new order for one block if it is within the allowance and clearly faster, and else the `old` one.
fn improve(
    kernel: &mut Kernel<'_>,
    at: usize,
    old: &Schedule,
    allowance: Allowance,
) -> Result<Schedule, Error> {
    if !may_gain(old) {
        return Ok(old.clone());
    }
    let (new, tables, block) = (
        kernel.schedule_block(at, allowance, kernel.options)?,
        kernel.tables,
        kernel.effects.block(at),
    );
    let clauses = |it: &Schedule| {
        let code = in_order(&block, &it.order);
        clauses(tables, &code)
            .map(|it| &tables.families[usize::from(it[0].1.opcode(tables).family)])
            .filter(|it| it.clause_cycles > 0 && !it.overtakes)
            .count()
    };
    let saved = old.cycles_after.saturating_sub(new.cycles_after);
    let is_gain = saved * CLEAR_GAIN > old.cycles_after
        && (saved * GAIN_FOR_CLAUSES > old.cycles_after || clauses(&new) <= clauses(old));
    let fits =
        is_within(new.peak_after.levels, highest(allowance.capacity, old.peak_before.levels));
    Ok(if is_gain && fits { new } else { old.with_bound_of(&new) })
}
