//! What the steps share: the state of the search on one block, and the passes' memory.

use crate::effects::LoweredBlock;
use crate::model::bounds::Bounds;
use crate::model::{Levels, Meter, Problem, Users};
use crate::schedule::driver::budget::Budget;
use crate::schedule::driver::orders::{Best, Cost, Reference, Trial};
use crate::schedule::exact::{self, CycleSearch, PeakSearch, Pruning, Shake, Tighten};
use crate::schedule::finish::Clauses;
use crate::schedule::list::{
    Accumulator, CriticalPath, Guarded, LatencyGroups, Lifo, ReadDistance, SethiUllman, Variant,
};
use crate::schedule::options::Options;
use crate::schedule::pressure::{Polish, Squeeze};
use crate::schedule::random::Random;
use crate::scratch::reserves;

/// The steps for each proof: with those for trying more orders, about a tenth of a second.
pub const PROVING_STEPS: i64 = 6_000_000;
/// Each step of the exact search looks at every node, so it cannot get through a longer block.
const LONGEST_SEARCH: usize = 2000;

#[derive(Default)]
pub struct Memory {
    pub trial: Trial,
    pub best: Best,
    pub reference: Reference,
    pub bounds: Bounds,
    pub timed: TimedPasses,
    pub limited: LimitedPasses,
    pub exact: ExactPasses,
}
reserves!(Memory: trial, best, bounds, timed);

#[derive(Default)]
pub struct TimedPasses {
    pub critical_path: CriticalPath,
    pub read_distance: ReadDistance,
    pub lifo: Lifo,
    pub clauses: Clauses,
}
reserves!(TimedPasses: critical_path, read_distance, lifo, clauses);

/// Those that mind registers, and what they share.
#[derive(Default)]
pub struct LimitedPasses {
    pub sethi_ullman: SethiUllman,
    pub squeeze: Squeeze,
    pub polish: Polish,
    pub guarded: Guarded,
    pub latency_groups: LatencyGroups,
    pub accumulator: Accumulator,
    pub users: Users,
    pub meter: Meter,
    /// The reference from before split messages were parted.
    pub unparted: Reference,
}
reserves!(LimitedPasses: sethi_ullman, squeeze, polish, guarded, latency_groups, accumulator, users, meter, unparted);

#[derive(Default)]
pub struct ExactPasses {
    pub tighten: Tighten,
    pub shake: Shake,
    pub peak: PeakSearch,
    pub cycles: CycleSearch,
}

/// An order to lower the peak from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Start {
    Reference,
    LifoUp,
    LifoDown,
    SethiUllman(Variant),
}

/// The search on one block, and what it has learned.
pub struct Search<'a> {
    pub problem: Problem<'a>,
    pub block: &'a LoweredBlock<'a>,
    pub options: &'a Options,
    pub budget: Budget,
    pub memory: &'a mut Memory,
    pub random: Random,
    /// No order has fewer cycles, among those as good in pressure as the best.
    pub cycle_bound: i32,
    /// No order has a lower peak in a file, among those within the other files' limits.
    pub peak_bound: Levels,
    /// Whether the register limits may have cost cycles.
    pub was_limited: bool,
    /// The latest start that got no squeeze, with its file and whether messages were tied. It would
    /// give the same order again.
    pub bare_start: Option<(Start, usize, bool)>,
    pub accumulator_pairs: Option<(u32, u32)>,
}

impl<'a> Search<'a> {
    pub fn new(
        problem: Problem<'a>,
        block: &'a LoweredBlock<'a>,
        options: &'a Options,
        budget: Budget,
        memory: &'a mut Memory,
    ) -> Self {
        let cycle_bound = memory.bounds.quick(problem.tables, problem.graph);
        let (peak_bound, random) = (problem.pressure.entry_levels, Random::default());
        let (was_limited, accumulator_pairs) = (false, None);
        Self {
            problem,
            block,
            options,
            budget,
            memory,
            random,
            cycle_bound,
            peak_bound,
            was_limited,
            bare_start: None,
            accumulator_pairs,
        }
    }

    /// Offers the trial order as the result, and returns its cost.
    pub fn offer(&mut self) -> Cost {
        let (problem, Memory { trial, best, .. }) = (&self.problem, &mut *self.memory);
        best.offer(problem, trial, |new, old| {
            self.budget.score(problem, new) < self.budget.score(problem, old)
        })
    }

    pub fn best(&self) -> Cost {
        self.memory.best.cost
    }

    pub fn uses_heuristics(&self) -> bool {
        self.options.prunings.has(Pruning::Heuristics)
    }

    pub fn can_be_searched(&self) -> bool {
        self.problem.graph.len() <= LONGEST_SEARCH && exact::can_be_searched(&self.problem)
    }
}
