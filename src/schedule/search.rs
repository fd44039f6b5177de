//! Decides which strategies to try on a block.

use super::bound::Bounds;
use super::candidates::{Candidates, Cost};
use super::list::{Core, DOWN, UP};
use super::options::{Effort, Goal, Options, Strategy};
use super::problem::Problem;
use super::squeeze::Squeezer;
use super::strategy::critical_path::{CriticalPath, Queues};
use super::strategy::read_distance::{self, ReadDistance};
use super::strategy::{accumulator, guarded, latency_groups, sethi_ullman};
use crate::analysis::pressure::Levels;
use crate::graph::Node;
use crate::scratch::{Reserve, refill};

/// Blocks up to this size get the bound that needs a sort.
const SMALL_BLOCK: usize = 64;
/// An order within one part in this many of the bound is not worth two more passes.
const CLOSE_ENOUGH: i32 = 32;

/// In a longer block, packing again gains too little for its time.
const LONG_BLOCK: usize = 512;

fn is_far(cycles: i32, bound: i32) -> bool {
    cycles - bound > bound / CLOSE_ENOUGH
}

/// The memory of all the strategies, and the state of the search on one block.
#[derive(Default)]
pub struct Search {
    pub candidates: Candidates,
    /// No order has fewer cycles, among those as good in pressure as the best.
    pub bound: i32,
    /// No order has a lower peak in the general file.
    pub peak_bound: i32,
    /// Whether the register limit may have cost cycles.
    pub was_limited: bool,
    pub accumulator_pairs: Option<(u32, u32)>,
    pub(super) core: Core,
    pub(super) bounds: Bounds,
    pub(super) queues: Queues,
    pub(super) priorities: Vec<i32>,
    pub(super) keys: Vec<u64>,
    /// The order with the lowest peak so far.
    pub(super) reference: Vec<u32>,
    pub(super) reference_peak: Levels,
    pub(super) guarded: guarded::Scratch,
    pub(super) sethi_ullman: sethi_ullman::Scratch,
    pub(super) groups: latency_groups::Scratch,
    pub(super) pairs: accumulator::Pairs,
    pub(super) squeezer: Squeezer,
    pub(super) polisher: super::polish::Polisher,
    pub(super) random: super::random::Random,
    pub(super) exact: super::exact::Exact,
    read_distance: read_distance::Scratch,
}

impl Search {
    pub fn make_room(&mut self, size: usize, has_values: bool) {
        let Self { candidates, core, bounds, queues, priorities, read_distance, .. } = self;
        let always: [&mut dyn Reserve; 6] =
            [candidates, core, bounds, queues, priorities, read_distance];
        let Self {
            keys, reference, guarded, sethi_ullman, groups, pairs, squeezer, polisher, ..
        } = self;
        let with_values: [&mut dyn Reserve; 8] =
            [keys, reference, guarded, sethi_ullman, groups, pairs, squeezer, polisher];
        always
            .into_iter()
            .chain(with_values.into_iter().filter(|_| has_values))
            .for_each(|it| it.make_room(size));
    }

    /// Follows [`Candidates::begin`]. `input` is the cost of the caller's order, and `limit` is in
    /// bytes of general registers.
    ///
    /// Returns whether registers are short, so that `lower_peak` and `hide_latency` must follow.
    pub fn run(
        &mut self,
        problem: &Problem<'_>,
        options: &Options,
        input: &Cost,
        limit: i32,
    ) -> bool {
        let Problem { tables, graph, .. } = problem;
        let file_limit = |file: usize| {
            tables
                .files
                .get(file)
                .map_or(0, |it| it.allocatable_bytes() as i32)
                .max(input.peak[file])
        };
        self.candidates.limits = std::array::from_fn(file_limit);
        self.candidates.limits[0] = limit;
        self.random = Default::default();
        self.bound = self.bounds.quick(tables, graph);
        (self.peak_bound, self.was_limited, self.accumulator_pairs) = (input.peak[0], false, None);
        if graph.has(Node::MARKER | Node::OPEN_SLOT) {
            self.candidates.prefer(problem);
        }
        match options.strategy {
            _ if !problem.has_values() && !options.uses(super::Pruning::Heuristics) => {}
            _ if problem.has_values() => return self.before_allocation(problem, options),
            Some(Strategy::ReadDistance) => {
                self.read_distance(problem);
                self.candidates.consider(problem, None);
            }
            Some(Strategy::Lifo) => {
                self.lifo::<DOWN>(problem);
                self.candidates.consider(problem, None);
            }
            _ => _ = self.for_latency(problem, options),
        }
        false
    }

    pub fn is_optimal(&self, problem: &Problem<'_>, options: &Options) -> bool {
        let Cost { peak, cycles, .. } = self.candidates.cost;
        let registers = problem.whole_registers(peak[0]);
        let is_lowest = registers <= problem.whole_registers(self.peak_bound);
        match problem.has_values() && options.effective_goal() == Goal::Pressure {
            true => is_lowest,
            false => cycles == self.bound && (is_lowest || registers <= self.candidates.limits[0]),
        }
    }

    /// Whether the best order is within what was promised for the caller's order.
    pub fn keeps_promises(
        &self,
        problem: &Problem<'_>,
        options: &Options,
        input: &Cost,
        limit: i32,
    ) -> bool {
        let (best, input) = (
            self.candidates.score(problem, &self.candidates.cost),
            self.candidates.score(problem, input),
        );
        let disregards_time =
            options.effective_goal() == Goal::Pressure || self.accumulator_pairs.is_some();
        let may_be_slower = disregards_time || input.1 > limit;
        !best.0 && best.1 <= input.1 && (may_be_slower || best.2 <= input.2)
    }

    pub(super) fn meets_bound(&self) -> bool {
        self.candidates.cost.cycles == self.bound
            && self.candidates.cost.peak[0] <= self.candidates.limits[0]
    }

    /// Ignores registers. Returns whether the first order that it found fits them all the same.
    pub(super) fn for_latency(&mut self, problem: &Problem<'_>, options: &Options) -> bool {
        if self.candidates.cost.cycles == self.bound
            && (!problem.has_values() || self.meets_bound())
        {
            return true;
        }
        let cycles = self.critical_path(problem);
        let cost = self.candidates.consider(problem, Some(cycles));
        let fits = !problem.has_values()
            || crate::analysis::pressure::is_within(cost.peak, self.candidates.limits);
        let is_short = problem.graph.len() <= LONG_BLOCK;
        if options.effort == Effort::Fast {
            return fits;
        } else if cost.cycles > self.bound && is_short {
            let graph = problem.graph;
            let is_small = graph.len() <= SMALL_BLOCK;
            let bound = if is_small {
                self.bounds.tight(graph)
            } else {
                self.bounds.along(graph, &self.candidates.trial)
            };
            self.bound = self.bound.max(bound);
        }
        if fits
            && is_short
            && options.strategy.is_none()
            && is_far(self.candidates.cost.cycles, self.bound)
        {
            self.justify(problem);
        }
        fits
    }

    /// Returns the cycles of the trial order.
    pub(super) fn critical_path(&mut self, problem: &Problem<'_>) -> i32 {
        let Problem { tables, graph, .. } = problem;
        let mut rule =
            CriticalPath::<DOWN>::new(tables, graph, &self.bounds.tails, &mut self.queues);
        self.core.run::<DOWN>(graph, &mut rule, &mut self.candidates.trial);
        rule.clock.end
    }

    pub(super) fn read_distance(&mut self, problem: &Problem<'_>) {
        let mut rule = ReadDistance::new(problem.tables, problem.graph, &mut self.read_distance);
        self.core.run::<DOWN>(problem.graph, &mut rule, &mut self.candidates.trial);
    }

    /// Packs the trial order against the end of the block, and then against its start again.
    pub(super) fn justify(&mut self, problem: &Problem<'_>) -> Cost {
        self.pack::<UP>(problem);
        let cycles = self.pack::<DOWN>(problem);
        self.candidates.consider(problem, Some(cycles))
    }

    fn pack<const IS_UP: bool>(&mut self, problem: &Problem<'_>) -> i32 {
        let Problem { tables, graph, .. } = problem;
        refill(&mut self.priorities, graph.len(), 0);
        for (position, &node) in (0..).zip(&self.candidates.trial) {
            self.priorities[node as usize] = if IS_UP { position } else { -position };
        }
        let mut rule =
            CriticalPath::<IS_UP>::new(tables, graph, &self.priorities, &mut self.queues);
        self.core.run::<IS_UP>(graph, &mut rule, &mut self.candidates.trial);
        rule.clock.end
    }
}
