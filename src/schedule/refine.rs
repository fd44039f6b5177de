//! Improves a kernel that another scheduler has ordered, and keeps its register mode.
//!
//! The passes that follow move instructions again, and the allocator's choices swing with small changes. A
//! small gain in the model is therefore as likely to end as a loss, and only a clear one is taken.

use super::budget::Allowance;
use super::efforts::CLEAR_GAIN;
use super::kernel::{Kernel, registers_in};
use super::result::{KernelSchedule, Schedule};
use super::tighten::Packer;
use crate::analysis::{GENERAL, Levels, highest, is_within, weighted, with_level};
use crate::error::Error;
use crate::ir::Step;

/// An order with more clauses than the input's must save one part in this many of the cycles. The scheduler
/// after allocation keeps a clause together, but may move a lone load behind the wait for another.
const GAIN_FOR_CLAUSES: u64 = 3;

/// Gives a block of `input` a new order wherever that is clearly faster.
pub fn refine(kernel: &mut Kernel<'_>, input: KernelSchedule) -> Result<KernelSchedule, Error> {
    let (tables, options, modes, peak) =
        (kernel.tables, kernel.options, kernel.modes(), input.peak_before());
    let packer = Packer::new(kernel);
    let needed = packer.as_ref().map_or(peak.registers(), |it| {
        it.taken_at_best(&input.blocks, registers_in(tables, options, modes.first()))
    });
    let mode = modes.iter().find(|it| it.registers[GENERAL] >= Some(needed)).or(modes.last());
    let (registers, first) =
        (registers_in(tables, options, mode), Allowance::new(tables, options, mode));
    let lent = (tables.lendable_registers * tables.files[GENERAL].bytes) as i32
        * i32::from(mode.is_some());
    let limits =
        highest(with_level(first.capacity, GENERAL, first.capacity[GENERAL] + lent), peak.levels);
    let weights = kernel.weights();

    let mut improve =
        |at: usize, limits: Levels| improve(kernel, at, &input.blocks[at], first.held_to(limits));
    let mut blocks =
        (0..input.blocks.len()).map(|at| improve(at, limits)).collect::<Result<Vec<_>, _>>()?;
    let restore = |at: usize, block: &mut Schedule| *block = input.blocks[at].with_bound_of(block);
    let mut is_safe = true;
    if let Some(packer) = packer.filter(|_| blocks.iter().any(Schedule::is_changed)) {
        let packed = packer.tighten((blocks, limits), registers, improve)?;
        blocks = packed.blocks;
        if packed.taken.iter().any(|&it| it > registers) {
            (0..blocks.len())
                .filter(|&at| packed.taken[at] > registers)
                .for_each(|at| restore(at, &mut blocks[at]));
            let [before, after] =
                [&input.blocks, &blocks].map(|it| packer.taken_at_worst(it, registers));
            let room = |at: usize| {
                if blocks[at].is_changed() { registers } else { registers.max(before[at]) }
            };
            is_safe = (0..blocks.len()).all(|at| after[at] <= room(at));
        }
    }
    // Where the allocator must spill, any change may move the spills, so the kernel as a whole must gain.
    let [before, after] = [&input.blocks, &blocks]
        .map(|it| weighted(it.iter().map(Schedule::cycles_after), &weights));
    if !is_safe || (needed > registers && (before - after) * u128::from(CLEAR_GAIN) < before) {
        blocks.iter_mut().enumerate().for_each(|(at, block)| restore(at, block));
    }
    Ok(KernelSchedule { blocks, registers, limits: first.capacity, ..input })
}

/// Returns a new order for one block if it is within the allowance and clearly faster, and else the `old` one.
fn improve(
    kernel: &mut Kernel<'_>,
    at: usize,
    old: &Schedule,
    allowance: Allowance,
) -> Result<Schedule, Error> {
    let (new, tables, block) = (
        kernel.schedule_block(at, allowance, kernel.options)?,
        kernel.tables,
        kernel.effects.block(at),
    );
    let family = |step: &Step| match *step {
        Step::Instruction(index) => {
            Some(usize::from(block.instructions[index].opcode(tables).family))
        }
        Step::Filler => None,
    };
    let clauses = |it: &Schedule| {
        let runs = it.order.chunk_by(|one, other| family(one) == family(other));
        runs.filter_map(|run| family(&run[0]))
            .filter(|&it| tables.families[it].clause_cycles > 0 && !tables.families[it].overtakes)
            .count()
    };
    let saved = old.cycles_after.saturating_sub(new.cycles_after);
    let is_gain = saved * CLEAR_GAIN > old.cycles_after
        && (saved * GAIN_FOR_CLAUSES > old.cycles_after || clauses(&new) <= clauses(old));
    let fits =
        is_within(new.peak_after.levels, highest(allowance.capacity, old.peak_before.levels));
    Ok(if is_gain && fits { new } else { old.with_bound_of(&new) })
}
