//! Schedules an allocated kernel with new registers for the temporaries of each block:
//!
//! 1. The kernel is scheduled and finished with its own registers, for comparison.
//! 2. Each region of each block gets a proposal: an order and new registers, if they are faster.
//! 3. The kernel is finished with the proposals. A block gives its proposal up if its waits make it
//!    slower, or if it now has a pair that a rule forbids.
//! 4. The faster of the two kernels is the result, with blocks weighted by how often they run.

use sched_desc::tables::Tables;

use super::block::{BlockScheduler, Request};
use super::budget::Allowance;
use super::options::Options;
use super::region::{Proposal, Proposer};
use super::result::{KernelSchedule, Schedule, Scheduled};
use super::waits::Finisher;
use crate::analysis::{Boundary, Control, RegisterLiveness};
use crate::effects::{Effects, new_matches};
use crate::error::Error;
use crate::graph::TimedBlocks;
use crate::ir::Changes;
use crate::passes::rename::Movable;

/// A kernel to rename, with all that renaming needs to know about it.
pub struct Renaming<'a> {
    pub tables: &'a Tables,
    pub effects: &'a Effects,
    pub control: &'a Control,
    /// The writer of the kernel's waits, if they are to be written.
    pub finisher: Option<Finisher<'a>>,
    /// How often each block is taken to run.
    pub weights: &'a [u64],
    /// How many general registers the kernel may use.
    pub registers: u32,
    pub options: &'a Options,
}

/// Returns the faster of `plain`, which has the kernel's own registers, and the kernel with new ones.
pub fn schedule_renamed(
    scheduler: &mut BlockScheduler,
    kernel: &Renaming<'_>,
    plain: &Scheduled,
) -> Result<Scheduled, Error> {
    let weights = kernel.weights;
    let cost = |it: &Scheduled| it.schedule.weighted_cycles(weights);
    let mut proposals = propose(scheduler, kernel)?;
    let mut best = plain.clone();
    let mut tries_left = 2;
    while tries_left > 0 {
        if proposals.iter().all(Option::is_none) {
            break;
        }
        let (renamed, offenders) = finish(scheduler, kernel, &proposals, &plain.schedule)?;
        if !offenders.is_empty() {
            let given_up = offenders.iter().filter(|&&block| proposals[block].take().is_some());
            if given_up.count() == 0 {
                break;
            }
            continue;
        }
        let mut is_settled = true;
        tries_left -= 1;
        let blocks = renamed.schedule.blocks.iter().zip(&plain.schedule.blocks);
        for (proposal, (new, old)) in proposals.iter_mut().zip(blocks) {
            is_settled &= proposal.take_if(|_| new.cycles_after > old.cycles_after).is_none();
        }
        if cost(&renamed) < cost(&best) && renamed.total_cycles() <= plain.total_cycles() {
            best = renamed;
        }
        if is_settled {
            break;
        }
    }
    Ok(best)
}

/// Carries out step 2, and returns each block's proposal. A kernel that is too large for the liveness
/// analysis of its registers gets no proposals.
fn propose(
    scheduler: &mut BlockScheduler,
    kernel: &Renaming<'_>,
) -> Result<Vec<Option<Proposal>>, Error> {
    let Renaming { tables, effects, control, registers, options, .. } = *kernel;
    let Ok(liveness) = RegisterLiveness::new(tables, effects, control) else {
        return Ok(effects.blocks().map(|_| None).collect());
    };
    let movable = Movable::new(tables, effects, registers);
    let (mut proposer, mut proposals) =
        (Proposer::new(scheduler, tables, &movable, options), Vec::new());
    for (at, (block, mut needs)) in effects.blocks().zip(liveness.live_out).enumerate() {
        if !control.is_traced[at]
            || options.blocks.as_ref().is_some_and(|chosen| !chosen.contains(&at))
        {
            proposals.push(None);
            continue;
        }
        proposals.push(proposer.propose(&block, &mut needs).map_err(|error| error.in_block(at))?);
    }
    Ok(proposals)
}

/// Carries out step 3. Also returns the blocks that hold an instruction of a forbidden pair.
pub fn finish(
    scheduler: &mut BlockScheduler,
    kernel: &Renaming<'_>,
    proposals: &[Option<Proposal>],
    plain: &KernelSchedule,
) -> Result<(Scheduled, Vec<usize>), Error> {
    let Renaming { tables, finisher, options, .. } = *kernel;
    let moves =
        proposals.iter().map(|it| it.as_ref().map(|it| it.moves.clone()).unwrap_or_default());
    let changes: Vec<_> = moves.map(Changes::of_moves).collect();
    let (effects, mut timings, mut blocks) =
        (kernel.effects.changed(tables, &changes), TimedBlocks::default(), Vec::new());
    for (at, (block, proposal)) in effects.blocks().zip(proposals).enumerate() {
        let is_chosen = options.blocks.as_ref().is_none_or(|chosen| chosen.contains(&at));
        let request = Request {
            tables,
            block,
            input: proposal.as_ref().map(|it| &it.order[..]),
            boundary: Boundary::default(),
            options,
            allowance: is_chosen.then(|| Allowance::new(tables, options, None)),
        };
        let mut schedule = Schedule::default();
        scheduler.schedule(&request, &mut schedule).map_err(|error| error.in_block(at))?;
        timings.push(scheduler.graph(), &block);
        blocks.push(Schedule { cycles_before: plain.blocks[at].cycles_before, ..schedule });
    }
    let [old, new] = [kernel.effects, &effects].map(|it| it.blocks().collect::<Vec<_>>());
    let orders: Vec<_> = blocks.iter().map(Schedule::order).collect();
    let forbidden = new_matches(tables, [&old, &new], &orders);
    let offenders = forbidden.iter().flatten().map(|site| site.block as usize).collect();
    let schedule = KernelSchedule { blocks, paces: None, advice: Vec::new(), ..*plain };
    let finished = match finisher {
        Some(finisher) => finisher.add_new_waits(&effects, &timings, schedule),
        None => Scheduled::plain(schedule),
    };
    Ok((Scheduled { changes, ..finished }, offenders))
}
