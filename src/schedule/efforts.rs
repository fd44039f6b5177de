//! Defines each effort as a table of steps.
//!
//! A block goes through its effort's rows from top to bottom, and each row's step runs if its condition
//! holds by then. Each effort tries every order that the one below it tries, so it is never worse.

use super::options::{Effort, Goal, Options};
use super::steps::fit::{AGAINST_SPILLS, BROAD, Fitting, ONE_PASS, QUICK, THOROUGH};
use super::steps::hoist::When;
use super::steps::{Passes, Progress, Step, Task, critical_path, hoist, input, named, prove};

/// The steps and the settings of one effort.
pub struct Plan {
    /// The rows, in groups that follow each other.
    rows: &'static [&'static [Row]],
    /// The next lower effort. Where a kernel's register limits have to rise, each effort raises them in
    /// its own way. The lower effort is then run as well, so that the higher one is never worse.
    pub lesser: Option<Effort>,
    /// Whether a block that was held to fewer registers than its kernel takes gets another try.
    pub retries_blocks: bool,
    /// Waits are written a second time if that could save over one part in this many of the cycles. With
    /// 0 they never are.
    pub second_waits_for: u128,
    /// How many orders renaming tries for one region, and the effort with which it finds each.
    pub renaming: (usize, Effort),
}

/// A condition, and the step that runs if it holds.
type Row = (fn(&Task<'_>, &Progress) -> bool, Step);

static FAST: Plan = Plan {
    rows: &[&[
        (always, input::tidy),
        (is_long_before_allocation, fit_in_one_pass),
        (
            |task, progress| !is_long_before_allocation(task, progress) && task.uses_heuristics(),
            critical_path::once,
        ),
        (is_short_and_limited, fit_in_one_pass),
    ]],
    lesser: None,
    retries_blocks: false,
    second_waits_for: 0,
    renaming: (3, Effort::Fast),
};

const DEFAULT_ROWS: &[Row] = &[
    (always, input::tidy),
    (is_long_before_allocation, fit_in_one_pass),
    (may_fit_unaided, critical_path::with_repacking),
    (is_short_and_limited, fit_in_one_pass),
    (is_limited, fit_in_a_few_passes),
    (is_limited, hoist::less_far),
    (is_limited_and_refined, hoist::after_making_room),
    (is_before_allocation, hoist::with_fewer_cheap_spills),
];

static DEFAULT: Plan = Plan {
    rows: &[DEFAULT_ROWS],
    lesser: Some(Effort::Fast),
    retries_blocks: true,
    second_waits_for: 200,
    renaming: (4, Effort::Default),
};

static OPTIMAL: Plan = Plan {
    rows: &[
        DEFAULT_ROWS,
        &[
            (is_limited, fit_and_prove),
            (is_before_allocation, hoist::with_fewer_cheap_spills),
            (|task, _| !task.wants_lowest_peak(), prove::fewest_cycles),
        ],
    ],
    lesser: Some(Effort::Default),
    retries_blocks: true,
    second_waits_for: u128::MAX,
    // Renaming does not search for proofs. That search runs only once the registers are final.
    renaming: (12, Effort::Default),
};

/// A strategy that the caller names takes the place of the effort's rows.
const STRATEGY_ROWS: &[Row] = &[(always, input::tidy), (always, named::strategy)];

impl Effort {
    pub(super) fn plan(self) -> &'static Plan {
        match self {
            Self::Fast => &FAST,
            Self::Default => &DEFAULT,
            Self::Optimal => &OPTIMAL,
        }
    }
}

/// Takes a block through the rows that its options choose.
pub fn run_steps(task: &Task<'_>, progress: &mut Progress, passes: &mut Passes) {
    let Options { strategy, effort, .. } = task.options;
    let rows = if strategy.is_some() { &[STRATEGY_ROWS] } else { effort.plan().rows };
    for (applies, step) in rows.iter().copied().flatten() {
        if applies(task, progress) {
            step(task, progress, passes);
        }
    }
}

fn fit_in_one_pass(task: &Task<'_>, progress: &mut Progress, passes: &mut Passes) {
    static FITTING: Fitting =
        Fitting { searches: &[(|it| it.wants_lowest || it.is_far_off, &ONE_PASS)], proves: false };
    hoist::after_fitting(task, progress, passes, &FITTING, When::Always);
}

fn fit_in_a_few_passes(task: &Task<'_>, progress: &mut Progress, passes: &mut Passes) {
    static FITTING: Fitting = Fitting {
        searches: &[
            (|it| !it.wants_lowest, &QUICK),
            // A longer search is worth its time only if the kernel would otherwise spill.
            (|it| it.is_cheap || (it.would_spill() && it.is_short), &THOROUGH),
            (|it| it.would_spill() && !it.is_short, &AGAINST_SPILLS),
            (|it| it.wants_lowest && !it.is_cheap, &BROAD),
        ],
        proves: false,
    };
    hoist::after_fitting(task, progress, passes, &FITTING, When::ThePeakChanged);
}

fn fit_and_prove(task: &Task<'_>, progress: &mut Progress, passes: &mut Passes) {
    // The second search starts from the result of the first, and makes other random moves.
    static FITTING: Fitting = Fitting {
        searches: &[(|_| true, &THOROUGH), (|it| it.wants_lowest, &THOROUGH)],
        proves: true,
    };
    hoist::after_fitting(task, progress, passes, &FITTING, When::SomeFileWasOver);
}

/// The critical-path order rarely overfills a block as short as this, so it is tried first there.
const SHORT_BLOCK: usize = 64;

fn always(_: &Task<'_>, _: &Progress) -> bool {
    true
}

fn is_before_allocation(task: &Task<'_>, _: &Progress) -> bool {
    task.has_values()
}

fn is_long_before_allocation(task: &Task<'_>, _: &Progress) -> bool {
    task.has_values() && task.size() > SHORT_BLOCK
}

/// Says whether the critical-path order is worth trying. In a long block it rarely fits if hoisting has
/// already run short of registers.
fn may_fit_unaided(task: &Task<'_>, progress: &Progress) -> bool {
    task.uses_heuristics() && !(task.size() > SHORT_BLOCK && progress.facts.ran_short)
}

fn is_limited(_: &Task<'_>, progress: &Progress) -> bool {
    progress.facts.was_limited
}

fn is_limited_and_refined(task: &Task<'_>, progress: &Progress) -> bool {
    progress.facts.was_limited && task.options.goal == Some(Goal::Refine)
}

fn is_short_and_limited(task: &Task<'_>, progress: &Progress) -> bool {
    progress.facts.was_limited && task.size() <= SHORT_BLOCK
}
