//! The public calls that check a whole kernel's result.

use sched_desc::tables::Tables;

use super::results::{KernelWaits, Renamed};
use crate::analysis::{Control, Flow, Frame};
use crate::check::{Versions, check, check_kernel_rules, check_values};
use crate::effects::Effects;
use crate::error::Error;
use crate::hooks::{AllocatedKernel, MissingWait, Rigour};
use crate::ir::BlockViews;
use crate::machine::Machine;
use crate::targets::intel::WaitedStep;
use crate::targets::target_of;

/// Confirms that `waits` has every wait that `kernel` needs, on every path, and that each block's
/// order is legal. The check shares no logic with the code that wrote the waits.
pub fn check_waits<K: BlockViews>(
    machine: &Machine<K::Opcode>,
    kernel: &K,
    waits: &KernelWaits,
) -> Result<(), Error> {
    if waits.blocks.len() != kernel.view_count() {
        return Err(Error::general("these waits are for another kernel").into_illegal());
    }
    let orders: Vec<_> = waits.schedule.blocks().iter().map(|block| block.order()).collect();
    for (at, order) in orders.iter().enumerate() {
        check(machine, &kernel.view(at), order).map_err(|error| error.in_block(at))?;
    }
    let tables = machine.tables();
    let effects = &Effects::of_kernel(tables, kernel)?;
    check_kernel_rules(tables, [effects; 2], &orders).map_err(Error::into_illegal)?;
    check_lines(tables, &Flow::of(kernel)?, effects, waits)
}

/// Confirms that `renamed` computes the same as `kernel`, and has the waits that it needs.
///
/// The check proves that every byte that is read, or is needed after its block, holds the same value
/// as before, both in the lanes that run and in those that wait. It shares no logic with the renamer.
pub fn check_renamed<K: BlockViews>(
    machine: &Machine<K::Opcode>,
    kernel: &K,
    renamed: &Renamed,
) -> Result<(), Error> {
    let (tables, schedule) = (machine.tables(), renamed.schedule());
    if renamed.changes.len() != kernel.view_count() {
        return Err(Error::general("these registers are for another kernel").into_illegal());
    }
    let original = &Effects::of_kernel(tables, kernel)?;
    let frame = Frame { registers: Some(schedule.registers()), ..Frame::default() };
    let control = &Control::new(tables, Flow::of(kernel)?, original, &frame);
    let moved = check_values(&Versions {
        tables,
        control,
        original,
        changes: &renamed.changes,
        smaller_mode: None,
        orders: &schedule.blocks().iter().map(|block| block.order()).collect::<Vec<_>>(),
        is_followed: &|_| true,
        spelling: &|_, index| index as u64,
    })
    .map_err(Error::into_illegal)?;
    match target_of(tables).written_waits {
        Some(_) => check_lines(
            tables,
            &control.flow,
            moved.as_ref().unwrap_or(original),
            &renamed.finished,
        ),
        None => Ok(()),
    }
}

/// Checks the waits of finished code with the target's own checker.
fn check_lines(
    tables: &Tables,
    flow: &Flow,
    effects: &Effects,
    waits: &KernelWaits,
) -> Result<(), Error> {
    let lacking = || Error::general(format!("{} has no scoreboard", tables.name));
    let scheme = target_of(tables).written_waits.ok_or_else(lacking)?;
    let scheme = scheme.bind(AllocatedKernel { tables, effects, flow, exits: &[] })?;
    let missing = scheme.check(effects, &WaitedStep::all_encoded(&waits.blocks), Rigour::Ours)?;
    let Some(MissingWait { at, cause, other, .. }) = missing else { return Ok(()) };
    let other = other.map(|it| format!(" instruction {} of block {}", it.index, it.block));
    let cause = format!("it {cause}{}", other.unwrap_or_default());
    Err(Error::at_instruction(at.index as usize, cause).in_block(at.block as usize).into_illegal())
}
