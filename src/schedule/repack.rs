//! Gives an allocated kernel new orders and new registers together, within its own mode or a smaller one.
//!
//! Each block is ordered for the registers of the mode, and then the whole kernel is packed into them. The
//! values that cross blocks can thus make room for a load that starts earlier. Packing leaves gaps, so it is
//! tried again with orders that leave more registers unused.

use super::block::BlockScheduler;
use super::region::{Proposal, Proposer};
use super::rename::{Renaming, finish};
use super::result::{KernelSchedule, Scheduled};
use crate::analysis::GENERAL;
use crate::effects::{Effect, Effects};
use crate::error::Error;
use crate::ir::Changes;
use crate::passes::rename::{Movable, Reallocation};

/// How many of the mode's registers the orders leave unused, in each attempt.
const SLACKS: [u32; 4] = [0, 3, 8, 16];

/// Returns the kernel in the mode of `mode` general registers, if it fits. `like` is a schedule of the
/// kernel in its own mode.
pub fn schedule_repacked(
    scheduler: &mut BlockScheduler,
    kernel: &Renaming<'_>,
    like: &KernelSchedule,
    mode: u32,
) -> Result<Option<Scheduled>, Error> {
    let Some(proposals) = propose(scheduler, kernel, mode)? else { return Ok(None) };
    let (mut repacked, offenders) = finish(scheduler, kernel, &proposals, like)?;
    (repacked.smaller_mode, repacked.schedule.registers) =
        ((mode < kernel.control.registers).then_some(mode), mode);
    let is_legal = offenders.is_empty() && is_within(kernel, &repacked.changes, mode);
    Ok(is_legal.then_some(repacked))
}

fn propose(
    scheduler: &mut BlockScheduler,
    kernel: &Renaming<'_>,
    mode: u32,
) -> Result<Option<Vec<Option<Proposal>>>, Error> {
    let Renaming { tables, effects, control, weights, options, .. } = *kernel;
    let (movable, costs) = (&Movable::new(tables, effects, control.registers), scheduler.costs);
    let reallocation = Reallocation { tables, effects, control, movable, weights, costs };
    let Some(liveness) = reallocation.liveness() else { return Ok(None) };
    let (mut proposer, is_reached) =
        (Proposer::new(scheduler, tables, movable, options), control.flow.reach(vec![0]));
    for slack in SLACKS {
        let order = |(at, block): (usize, _)| match is_reached[at] {
            true => proposer.sparing_order(
                &block,
                &mut liveness.live_out[at].clone(),
                control.registers - mode + slack,
            ),
            false => Ok(Some((0..effects.block(at).instructions.len() as u32).collect())),
        };
        let orders: Option<Vec<_>> =
            effects.blocks().enumerate().map(order).collect::<Result<_, _>>()?;
        let Some(orders) = orders else { break };
        if let Some(changes) = reallocation.run_within(&liveness, &orders, mode) {
            let proposal =
                |(order, changes): (_, Changes)| Some(Proposal { order, moves: changes.moves });
            return Ok(Some(orders.into_iter().zip(changes).map(proposal).collect()));
        }
    }
    Ok(None)
}

/// Says whether the changed kernel uses only registers that the mode has, and has moved no fixed operand.
fn is_within(kernel: &Renaming<'_>, changes: &[Changes], mode: u32) -> bool {
    let (tables, new) = (kernel.tables, kernel.effects.changed(kernel.tables, changes));
    let all = |effects: &Effects| {
        let code = effects.whole();
        Vec::from_iter(code.code().flat_map(|it| code.effects_of(it.1)).copied())
    };
    let is_legal = |(was, is): (Effect, Effect)| {
        let is_beyond = usize::from(is.place.file) == GENERAL && is.registers(tables).end > mode;
        let is_tied = mode < kernel.control.registers
            && tables.renaming.ties_to_mode.iter().any(|span| is.place.overlaps(span));
        !(is_beyond || is_tied || (was.is_fixed && was.place != is.place))
    };
    all(kernel.effects).into_iter().zip(all(&new)).all(is_legal)
}
