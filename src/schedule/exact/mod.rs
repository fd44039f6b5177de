//! The `optimal` effort: more tries for a better order, then branch and bound for a proof.
//!
//! Budgets count steps, each about one node looked at, so results repeat.

mod cycles;
mod history;
mod peak;
mod tighten;

use super::Options;
use super::list::DOWN;
use super::problem::Problem;
use super::search::Search;
use super::walker::Walker;
use crate::analysis::pressure::{Levels, is_within};
use crate::graph::Node;
use history::History;

/// The rules that cut the search short. Tests turn them off one by one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "reached only through `__private`")]
pub enum Pruning {
    /// Start from what the heuristics found.
    Heuristics,
    /// Give up on a prefix whose lower bound is no better than the best order.
    Bounds,
    Tightening,
    Splitting,
    /// Give up on a set of nodes that was already reached in as good a state.
    History,
    /// Never leave a gap that another node fits in, nor delay a node that frees registers.
    Dominance,
}

const IMPROVING_STEPS: i64 = 1_500_000;
const PROVING_STEPS: i64 = 6_000_000;
/// Each step of the search looks at every node, so it cannot get through a longer block.
const LONGEST_SEARCH: usize = 2000;

#[derive(Default)]
pub struct Exact {
    steps: i64,
    options: Options,
    walker: Walker,
    history: History,
    /// The choices not yet tried at each depth: where they start in `choices`, and the trail's length.
    frames: Vec<(usize, usize)>,
    choices: Vec<u32>,
    cycles: cycles::Scratch,
    has_whole_writes: Vec<bool>,
    distances: Vec<i32>,
}

impl Exact {
    fn uses(&self, rule: Pruning) -> bool {
        self.options.uses(rule)
    }

    fn restart(&mut self, problem: &Problem<'_>) {
        self.walker.reset::<DOWN>(problem);
        self.history.clear();
        self.frames.clear();
        self.choices.clear();
    }

    /// Backs up to the deepest choice not yet tried, and takes it from the stack.
    fn next_choice(&mut self, problem: &Problem<'_>) -> Option<u32> {
        loop {
            let &(first, length) = self.frames.last()?;
            if self.choices.len() > first {
                self.walker.back_to::<DOWN>(problem, length);
                return self.choices.pop();
            }
            self.frames.pop();
        }
    }
}

/// Slots and stand-in edges make orders legal that the search would not visit.
fn can_be_searched(problem: &Problem<'_>) -> bool {
    !problem.graph.narrowed
        && !problem.graph.has(Node::OPEN_SLOT)
        && problem.graph.links.iter().all(|link| link.delay >= 0)
}

impl Search {
    /// Lowers the reference order's peak to the limit, or as far as can be proved.
    pub fn prove_peak(&mut self, problem: &Problem<'_>, options: &Options) {
        (self.exact.steps, self.exact.options) = (PROVING_STEPS, options.clone());
        let register = problem.tables.files[0].bytes as i32;
        while let Some(needed) = self
            .excess(problem)
            .filter(|_| can_be_searched(problem) && problem.graph.len() <= LONGEST_SEARCH)
        {
            match self.exact.fit(problem, self.candidates.limits_with(needed - register)) {
                Some(true) => {
                    self.candidates.trial.clone_from(&self.exact.walker.trail);
                    let peak = self.candidates.settle(problem);
                    self.offer_reference(peak);
                }
                Some(false) => self.peak_bound = needed,
                None => return,
            }
        }
    }

    /// Lowers the best order's cycles, and raises the bound, until they meet or the budget ends.
    pub fn prove_cycles(&mut self, problem: &Problem<'_>, options: &Options) {
        (self.exact.steps, self.exact.options) = (PROVING_STEPS, options.clone());
        let limits = self.candidates.limits_with(
            problem.whole_registers(self.candidates.cost.peak[0]).max(self.candidates.limits[0]),
        );
        if self.candidates.cost.cycles > self.bound && !problem.graph.narrowed {
            self.bound = self.bound.max(self.bounds.tight(problem.graph));
        }
        if self.candidates.cost.cycles > self.bound
            && !problem.graph.narrowed
            && self.exact.uses(Pruning::Tightening)
        {
            self.bound = self.bound.max(self.exact.tighten(problem.graph, &mut self.bounds));
        }
        if self.exact.uses(Pruning::Heuristics) {
            self.try_more_orders(problem, limits);
        }
        if self.candidates.cost.cycles > self.bound
            && can_be_searched(problem)
            && problem.graph.len() <= LONGEST_SEARCH
        {
            self.exact.steps = PROVING_STEPS;
            self.bound = self.exact.minimise_cycles(
                problem,
                &mut self.bounds,
                &mut self.candidates,
                limits,
                self.bound,
            );
        }
    }

    /// Shakes the latest good order and packs it again, over and over.
    fn try_more_orders(&mut self, problem: &Problem<'_>, limits: Levels) {
        let size = problem.graph.len();
        self.exact.cycles.order.clone_from(&self.candidates.best);
        let mut cycles = self.candidates.cost.cycles;
        for round in 0..(IMPROVING_STEPS as usize / (3 * size + 1)).min(20 * size) {
            if self.candidates.cost.cycles == self.bound {
                return;
            }
            let cost = if self.was_limited && round % 2 == 0 {
                self.reference.clone_from(&self.exact.cycles.order);
                let (sixteenths, reach) = (self.random.below(64) as i32, 8 << self.random.below(8));
                self.hoist(problem, limits, sixteenths, reach)
            } else {
                self.shake(problem);
                self.justify(problem)
            };
            if cost.cycles <= cycles && (!problem.has_values() || is_within(cost.peak, limits)) {
                self.exact.cycles.order.clone_from(&self.candidates.trial);
                cycles = cost.cycles;
            }
        }
    }

    /// Makes the trial a ranking like the latest good order, with a stretch of it jumbled.
    fn shake(&mut self, problem: &Problem<'_>) {
        let (size, random) = (problem.graph.len(), &mut self.random);
        let (centre, radius, noise) =
            (random.below(size), 4 << random.below(8), 2 << random.below(8));
        self.keys.clear();
        self.keys.extend(self.exact.cycles.order.iter().enumerate().map(|(position, &node)| {
            let shift =
                if position.abs_diff(centre) <= radius { random.below(2 * noise) } else { noise };
            ((position + shift) as u64) << 32 | u64::from(node)
        }));
        self.keys.sort_unstable();
        self.candidates.trial.clear();
        self.candidates.trial.extend(self.keys.iter().map(|&key| key as u32));
    }
}
