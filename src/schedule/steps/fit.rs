//! Lowers the peak of the reference order until it fits the registers, one file at a time.

use super::progress::{Passes, PressurePasses, Progress, Start, Task};
use crate::analysis::{FILES, GENERAL, Levels, highest, is_within, with_level};
use crate::graph::{DOWN, UP};
use crate::model::bounds::unavoidable_peak;
use crate::schedule::budget::Budget;
use crate::schedule::exact::{Fit, PROVING_STEPS, can_be_searched};
use crate::schedule::list::Variant;

/// One file's peak is to come down to `level`, while the other files stay within `others`.
#[derive(Clone, Copy)]
pub struct Aim {
    pub file: usize,
    pub level: i32,
    pub others: Levels,
}

/// How one effort lowers a file's peak.
pub struct Fitting {
    /// Each search runs in its turn, if its condition then holds and the aim is not yet met.
    pub searches: &'static [(Condition, &'static Depth)],
    /// Whether branch and bound then looks for a still lower peak, or proves that there is none.
    pub proves: bool,
}

type Condition = fn(&Situation) -> bool;

/// What the choice of a search may depend on.
pub struct Situation {
    pub wants_lowest: bool,
    /// The block is so short that even the thorough search costs little.
    pub is_cheap: bool,
    /// The block is short enough for the thorough search to take only some tens of milliseconds.
    pub is_short: bool,
    /// The peak is too far over the limit to be left to the allocator.
    pub is_far_off: bool,
    /// The kernel would get a mode with more registers rather than spill.
    pub may_grow: bool,
}

impl Situation {
    pub fn would_spill(&self) -> bool {
        !self.wants_lowest && self.is_far_off && !self.may_grow
    }
}

/// One search for a lower peak.
pub struct Depth {
    /// The orders to start from, the most promising first. Each is squeezed once for each of its
    /// numbers, which is that squeeze's patience.
    starts: &'static [(Start, &'static [u32])],
    /// Gives the most sweeps of local search that follow, for a block of this size.
    sweeps: fn(usize) -> usize,
    parting: Parting,
}

/// Whether the parts of split messages may come apart, where that lowers a peak which is too high.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Parting {
    Never,
    /// The search runs with the parts tied, and again with them free.
    Afterwards,
    /// There is time for only one search. The parts are free in it, after a quick try with them tied.
    AfterQuickTry,
}

const CLUSTERS: Start = Start::SethiUllman(Variant::Clusters);
const EVERY_PATIENCE: &[u32] = &[0, 2, 4];

pub static ONE_PASS: Depth =
    Depth { starts: &[(CLUSTERS, &[])], sweeps: |_| 0, parting: Parting::Never };

/// This is enough to fit a limit, in most blocks.
pub static QUICK: Depth = Depth {
    starts: &[(CLUSTERS, &[]), (Start::Reference, &[0])],
    sweeps: |_| 0,
    parting: Parting::Afterwards,
};

/// This finds most of what there is to gain, in a few times the time of [`QUICK`].
pub static BROAD: Depth = Depth {
    starts: &[
        (CLUSTERS, &[0, 2]),
        (Start::Reference, &[0]),
        (Start::LifoDown, &[0, 2]),
        (Start::LifoUp, &[0]),
    ],
    sweeps: |size| (1 + 1000 / size).min(16),
    parting: Parting::AfterQuickTry,
};

/// This is [`BROAD`] without its local search.
pub static BROAD_STARTS: Depth = Depth { sweeps: |_| 0, ..BROAD };

/// This is [`BROAD`] with as much local search as fits in some tens of milliseconds.
pub static AGAINST_SPILLS: Depth = Depth { sweeps: |size| 14_000 / size, ..BROAD };

pub static THOROUGH: Depth = Depth {
    starts: &[
        (CLUSTERS, EVERY_PATIENCE),
        (Start::Reference, EVERY_PATIENCE),
        (Start::LifoDown, EVERY_PATIENCE),
        (Start::LifoUp, EVERY_PATIENCE),
        (Start::SethiUllman(Variant::Plain), EVERY_PATIENCE),
        (Start::SethiUllman(Variant::Subtrees), EVERY_PATIENCE),
    ],
    sweeps: |size| (400_000 / size).min(240),
    parting: Parting::Afterwards,
};

/// A longer block gets no more starts than the broad search has, to bound its time.
const HUGE_BLOCK: usize = 10_000;
/// The thorough search costs little on a block up to this size.
const CHEAP_BLOCK: usize = 30;
const SHORT_BLOCK: usize = 200;
/// A peak within one part in this many of the limit is a near miss, which is left to the allocator.
const NEAR_MISS: i32 = 4;
/// Below one part in this many of a file, saving registers is not worth parting a message.
const PLENTIFUL_SHARE: i32 = 16;
/// No message is parted in a block as short as this.
const TOO_SHORT_TO_PART: usize = 10;
/// Local search ends after this many sweeps in a row without a gain.
const IDLE_SWEEPS: usize = 60;
/// Local search leaves short runs that could be pulled forward, so a squeeze follows every so many sweeps.
const SQUEEZE_EVERY: usize = 8;
/// Those squeezes take these patiences in turn.
const POLISH_PATIENCES: [u32; 3] = [1, 2, 4];

pub fn is_cheap(task: &Task<'_>) -> bool {
    task.size() <= CHEAP_BLOCK
}

/// Lowers each file's peak in turn, the general file's first, and each file then keeps what it has won.
/// Before that the other files are kept from spilling, which matters more than any lowest peak. Returns
/// whether any file was over its aim.
pub fn all_files(
    task: &Task<'_>,
    progress: &mut Progress,
    passes: &mut Passes,
    fitting: &Fitting,
) -> bool {
    let Budget { capacity, wanted, ceiling, .. } = task.budget;
    let (mut others, mut was_over) = (ceiling, false);
    let spills = (GENERAL + 1..FILES)
        .filter(|&file| wanted[file] < capacity[file])
        .map(|file| (file, capacity[file]));
    for (file, level) in spills.chain(wanted.into_iter().enumerate()) {
        let aim = Aim { file, level, others };
        if excess(task, progress, aim).is_some() {
            was_over = true;
            one_file(task, progress, passes, aim, fitting);
        }
        others[file] = task.budget.room(&task.problem, progress.reference.peak)[file].max(level);
    }
    was_over
}

fn one_file(
    task: &Task<'_>,
    progress: &mut Progress,
    passes: &mut Passes,
    aim: Aim,
    fitting: &Fitting,
) {
    let available = task.problem.tables.files[aim.file].allocatable_bytes() as i32;
    let near_miss = (aim.level + aim.level / NEAR_MISS).min(available);
    for (applies, depth) in fitting.searches.iter().filter(|_| task.uses_heuristics()) {
        let situation = Situation {
            wants_lowest: task.wants_lowest_peak(),
            is_cheap: is_cheap(task),
            is_short: task.size() <= SHORT_BLOCK,
            is_far_off: excess(task, progress, aim).is_some_and(|needed| needed > near_miss),
            may_grow: task.budget.may_grow,
        };
        if applies(&situation) {
            lower_peak_or_part(task, progress, passes, aim, depth);
        }
    }
    if fitting.proves {
        prove_peak(task, progress, passes, aim);
    }
}

/// Gives the bytes of the whole registers that the reference order needs, if that is more than the aim
/// and might still be lowered.
fn excess(task: &Task<'_>, progress: &Progress, Aim { file, level, .. }: Aim) -> Option<i32> {
    let (peak, whole) =
        (progress.reference.peak[file], |it| task.problem.whole_registers(file, it));
    (peak > level && peak > whole(progress.facts.peak_bound[file])).then(|| whole(peak))
}

fn lower_peak_or_part(
    task: &Task<'_>,
    progress: &mut Progress,
    passes: &mut Passes,
    aim: Aim,
    depth: &Depth,
) {
    let saves_time = depth.parting == Parting::AfterQuickTry && may_part(task, progress, aim);
    lower_peak(task, progress, passes, aim, if saves_time { &QUICK } else { depth });
    let parts = saves_time || (depth.parting != Parting::Never && may_part(task, progress, aim));
    let Some(needed) = excess(task, progress, aim).filter(|_| parts) else { return };
    passes.pressure.unparted.set(&progress.reference.order, progress.reference.peak);
    progress.facts.parts_messages = true;
    lower_peak(task, progress, passes, aim, depth);
    if task.problem.whole_registers(aim.file, progress.reference.peak[aim.file]) == needed {
        progress.facts.parts_messages = false;
        std::mem::swap(&mut progress.reference, &mut passes.pressure.unparted);
    }
}

fn may_part(task: &Task<'_>, progress: &Progress, aim: Aim) -> bool {
    let plentiful =
        task.problem.tables.files[aim.file].allocatable_bytes() as i32 / PLENTIFUL_SHARE;
    progress.problem(task).ties_messages()
        && task.size() > TOO_SHORT_TO_PART
        && excess(task, progress, aim).is_some_and(|needed| needed > plentiful)
}

/// Runs one search, and stops as soon as the reference order meets the aim.
pub fn lower_peak(
    task: &Task<'_>,
    progress: &mut Progress,
    passes: &mut Passes,
    aim: Aim,
    depth: &Depth,
) {
    if excess(task, progress, aim).is_none() {
        return;
    }
    let (problem, Passes { lifo, pressure, .. }) = (&progress.problem(task), passes);
    let unavoidable = unavoidable_peak(&problem.with_messages_parted(), &mut pressure.meter);
    progress.facts.peak_bound = highest(progress.facts.peak_bound, unavoidable);
    problem.pressure.find_users(&mut pressure.users);
    let is_too_long = task.size() > HUGE_BLOCK && depth.starts.len() > BROAD.starts.len();
    for &(start, patiences) in if is_too_long { BROAD.starts } else { depth.starts } {
        if excess(task, progress, aim).is_none() {
            return;
        }
        let Progress { trial, reference, facts, .. } = progress;
        let bare_start = (start, aim.file, problem.ties_messages());
        if patiences.is_empty() && facts.bare_start.replace(bare_start) == Some(bare_start) {
            continue;
        }
        match start {
            Start::Reference => trial.recall(reference),
            Start::LifoUp => trial.set(problem, lifo.run::<UP>(problem)),
            Start::LifoDown => trial.set(problem, lifo.run::<DOWN>(problem)),
            Start::SethiUllman(variant) => trial.set(
                problem,
                pressure.sethi_ullman.run(problem, &pressure.users, aim.file, variant),
            ),
        }
        restrain(task, progress, pressure, with_level(aim.others, aim.file, i32::MAX));
        progress.reference.offer(&progress.trial, aim.file, aim.others);
        for &patience in patiences {
            if excess(task, progress, aim).is_some() {
                squeeze(task, progress, pressure, aim, patience);
            }
        }
    }
    if let sweeps @ 1.. = (depth.sweeps)(task.size()) {
        polish(task, progress, pressure, aim, sweeps);
    }
}

/// Changes the trial order as little as it takes to stay within `limits`.
pub fn restrain(
    task: &Task<'_>,
    progress: &mut Progress,
    passes: &mut PressurePasses,
    limits: Levels,
) {
    let (problem, Progress { trial, reference, .. }) = (&progress.problem(task), progress);
    if !is_within(trial.peak, limits) {
        trial
            .set(problem, passes.guarded.restrain(problem, &trial.order, &reference.order, limits));
    }
}

/// Squeezes the trial order from its end, and then from its start.
fn squeeze(
    task: &Task<'_>,
    progress: &mut Progress,
    passes: &mut PressurePasses,
    aim: Aim,
    patience: u32,
) {
    let (problem, Progress { trial, reference, .. }) = (&progress.problem(task), progress);
    let PressurePasses { squeeze, users, .. } = passes;
    for is_up in [UP, DOWN] {
        let ceiling = highest(trial.peak, with_level(aim.others, aim.file, 0));
        let order = match is_up {
            UP => squeeze.run::<UP>(problem, &trial.order, users, ceiling, patience),
            DOWN => squeeze.run::<DOWN>(problem, &trial.order, users, ceiling, patience),
        };
        trial.set(problem, order);
        reference.offer(trial, aim.file, aim.others);
    }
}

/// Runs local search from the reference order.
fn polish(
    task: &Task<'_>,
    progress: &mut Progress,
    passes: &mut PressurePasses,
    aim: Aim,
    sweeps: usize,
) {
    let (problem, mut idle) = (&progress.problem(task), 0);
    progress.trial.recall(&progress.reference);
    for sweep in 0..sweeps {
        if excess(task, progress, aim).is_none() || idle == IDLE_SWEEPS {
            break;
        }
        let Progress { trial, reference, facts, .. } = progress;
        let lowest = reference.peak[aim.file];
        let ceiling = with_level(aim.others, aim.file, trial.peak[aim.file]);
        trial.set(
            problem,
            passes.polish.run(problem, &trial.order, aim.file, ceiling, &mut facts.random),
        );
        reference.offer(trial, aim.file, aim.others);
        if (sweep + 1) % SQUEEZE_EVERY == 0 {
            let patience = POLISH_PATIENCES[sweep / SQUEEZE_EVERY % POLISH_PATIENCES.len()];
            squeeze(task, progress, passes, aim, patience);
        }
        // A squeeze may raise the trial's peak, so only the reference's shows a gain.
        idle = if progress.reference.peak[aim.file] < lowest { 0 } else { idle + 1 };
    }
}

/// Asks the exact search for one register fewer, until there is no such order. A bound must also hold
/// with split messages parted, as another run may part them.
fn prove_peak(task: &Task<'_>, progress: &mut Progress, passes: &mut Passes, aim: Aim) {
    let (mut problem, mut steps) = (progress.problem(task), PROVING_STEPS);
    let register = problem.tables.files[aim.file].bytes as i32;
    while let Some(needed) = excess(task, progress, aim).filter(|_| can_be_searched(&problem)) {
        let parts_more = problem.ties_messages() != progress.problem(task).ties_messages();
        let limits = with_level(aim.others, aim.file, aim.level.max(needed - register));
        match passes.peak_search.run(
            &problem,
            task.block,
            limits,
            task.options.prunings,
            &mut steps,
        ) {
            Fit::Found(order) if !parts_more || may_part(task, progress, aim) => {
                progress.facts.parts_messages |= parts_more;
                progress.trial.set(&problem, order);
                progress.reference.offer(&progress.trial, aim.file, aim.others);
            }
            Fit::Impossible if problem.ties_messages() => problem = problem.with_messages_parted(),
            Fit::Impossible => progress.facts.peak_bound[aim.file] = limits[aim.file] + 1,
            Fit::Found(_) | Fit::OutOfSteps => return,
        }
    }
}
