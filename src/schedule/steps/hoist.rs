//! The steps that hide latency within the register limits.
//!
//! Each starts from the reference order, which fits, and lets urgent instructions rise above their
//! place in it as far as the registers allow.

use super::fit::{self, Aim, Fitting};
use super::progress::{Passes, Progress, Task};
use crate::analysis::{FILES, GENERAL, Levels, with_level};
use crate::schedule::list::{Hoisting, LONGEST_JUMP};
use crate::schedule::orders::Cost;

/// Deadlines allow half as much again as the issue cycles, for the stalls that will remain.
const USUAL_HOISTING: Hoisting = Hoisting { sixteenths: 24, reach: LONGEST_JUMP };
/// Where registers are short, loads that rise far crowd out the nearer ones. These rise less.
const MODEST_HOISTINGS: [Hoisting; 2] =
    [Hoisting { sixteenths: 8, reach: LONGEST_JUMP }, Hoisting { sixteenths: 24, reach: 32 }];
/// The modest hoistings are tried on an order that is over one part in this many from the bound.
const FAR_FROM_BOUND: i32 = 8;
/// Together the modest hoistings pass over at most so many nodes. In a longer block they rarely win.
const MODEST_NODES: usize = 2048;

/// When a step that has tried to lower the reference's peak goes on to hoist.
#[derive(Clone, Copy)]
pub enum When {
    Always,
    /// Another reference with the same peak rarely hides more latency.
    ThePeakChanged,
    SomeFileWasOver,
}

/// Lowers the reference's peak towards the limits, and then hoists within it.
pub fn after_fitting(
    task: &Task<'_>,
    progress: &mut Progress,
    passes: &mut Passes,
    fitting: &Fitting,
    when: When,
) {
    let before = progress.reference.peak;
    let was_over = fit::all_files(task, progress, passes, fitting);
    let is_worth_it = match when {
        When::Always => true,
        When::ThePeakChanged => progress.reference.peak != before,
        When::SomeFileWasOver => was_over,
    };
    if is_worth_it {
        hide_latency(
            task,
            progress,
            passes,
            task.budget.room(&task.problem, progress.reference.peak),
        );
    }
}

/// Tries the modest hoistings, while the best order is far from the bound.
pub fn less_far(task: &Task<'_>, progress: &mut Progress, passes: &mut Passes) {
    try_modest(task, progress, passes, task.budget.room(&task.problem, progress.reference.peak));
}

fn try_modest(task: &Task<'_>, progress: &mut Progress, passes: &mut Passes, limits: Levels) {
    for hoisting in MODEST_HOISTINGS.into_iter().take(MODEST_NODES / task.size()) {
        if task.uses_heuristics() && progress.gap() > progress.facts.cycle_bound / FAR_FROM_BOUND {
            hoist(task, progress, passes, limits, hoisting);
        }
    }
}

/// Lowers the reference's peak below the limit, and hoists again. An order that another scheduler has left
/// often fills the registers with values that hide no latency, so that no load has room to rise.
pub fn after_making_room(task: &Task<'_>, progress: &mut Progress, passes: &mut Passes) {
    if progress.gap() <= progress.facts.cycle_bound / FAR_FROM_BOUND {
        return;
    }
    let (peak, limits) =
        (progress.reference.peak, task.budget.room(&task.problem, progress.reference.peak));
    let aim = Aim { file: GENERAL, level: 0, others: limits };
    fit::lower_peak(task, progress, passes, aim, &fit::BROAD_STARTS);
    if progress.reference.peak != peak {
        hide_latency(task, progress, passes, limits);
        try_modest(task, progress, passes, limits);
    }
}

/// Lowers the peak of each file that spills cheaply and is over its capacity, and hoists again. The
/// score decides whether the spills that this saves are worth its cycles.
pub fn with_fewer_cheap_spills(task: &Task<'_>, progress: &mut Progress, passes: &mut Passes) {
    for file in 0..FILES {
        let (peak, level) = (progress.best.cost.peak, task.budget.capacity[file]);
        if task.budget.spill_cycles[file].is_none() || peak[file] <= level {
            continue;
        }
        let aim = Aim { file, level, others: task.budget.room(&task.problem, peak) };
        let depth = if fit::is_cheap(task) { &fit::THOROUGH } else { &fit::QUICK };
        progress.reference.set(&progress.best.order, peak);
        fit::lower_peak(task, progress, passes, aim, depth);
        let lowered = progress.reference.peak[file];
        if lowered < peak[file] {
            hide_latency(task, progress, passes, with_level(aim.others, file, level.max(lowered)));
        }
    }
}

/// Offers the reference order itself, and then the usual hoisting of it.
fn hide_latency(task: &Task<'_>, progress: &mut Progress, passes: &mut Passes, limits: Levels) {
    if progress.reference.order != progress.best.order {
        progress.trial.recall(&progress.reference);
        progress.offer_trial(task);
    }
    if task.uses_heuristics() {
        hoist(task, progress, passes, limits, USUAL_HOISTING);
    }
}

/// Offers one hoisting of the reference order, and returns its cost.
pub fn hoist(
    task: &Task<'_>,
    progress: &mut Progress,
    passes: &mut Passes,
    limits: Levels,
    hoisting: Hoisting,
) -> Cost {
    let (problem, guarded) = (&progress.problem(task), &mut passes.pressure.guarded);
    let order = guarded.hoist(problem, &progress.reference.order, limits, hoisting);
    let cost = progress.offer(task, order);
    progress.facts.ran_short = guarded.was_limited();
    cost
}
