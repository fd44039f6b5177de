//! Step 5: more orders, and a proof of the fewest cycles.

use super::search::{Memory, PROVING_STEPS, Search};
use crate::model::{Levels, Problem, is_within};
use crate::schedule::driver::orders::Cost;
use crate::schedule::exact::{CycleTask, Pruning};
use crate::schedule::list::Hoisting;

/// The steps for trying more orders.
const IMPROVING_STEPS: usize = 1_500_000;
/// A round passes over the block three times: to rank it, and to pack it both ways.
const STEPS_PER_NODE: usize = 3;
/// A short block has few orders worth trying.
const ROUNDS_PER_NODE: usize = 20;

impl Search<'_> {
    fn has_gap(&self) -> bool {
        self.best().cycles > self.cycle_bound
    }

    /// Raises the bound and lowers the best order's cycles, until they meet or the steps run out.
    pub fn prove_cycles(&mut self) {
        let (problem, prunings) = (self.problem, self.options.prunings);
        let limits = self.budget.room(&problem, self.best().peak);
        if self.has_gap() && !problem.graph.narrowed {
            self.cycle_bound = self.cycle_bound.max(self.memory.bounds.tight(problem.graph));
        }
        if self.has_gap() && !problem.graph.narrowed && prunings.has(Pruning::Tightening) {
            let Memory { exact, bounds, .. } = self.memory;
            self.cycle_bound =
                self.cycle_bound.max(exact.tighten.run(problem.graph, bounds, PROVING_STEPS));
        }
        if self.uses_heuristics() {
            self.try_more_orders(limits);
        }
        // Another run may part split messages, so only a search that does too gives a bound.
        if self.has_gap() && self.can_be_searched() {
            self.cycle_bound = self.search_cycles(problem.with_messages_parted(), limits);
        }
        if self.has_gap() && self.can_be_searched() && problem.ties_messages() {
            self.search_cycles(problem, limits);
        }
    }

    /// Returns the bound that holds for `problem`.
    fn search_cycles(&mut self, problem: Problem<'_>, limits: Levels) -> i32 {
        let Memory { trial, best, reference, bounds, exact, .. } = self.memory;
        reference.set(&best.order, best.cost.peak);
        let (bound, prunings) = (self.cycle_bound, self.options.prunings);
        let task =
            CycleTask { order: &reference.order, bound, limits, prunings, steps: PROVING_STEPS };
        let score = |cost: &Cost| self.budget.score(&problem, cost);
        exact.cycles.run(&problem, bounds, task, |order| {
            if problem.ties_messages() == self.problem.ties_messages() {
                trial.set(&problem, order);
                best.offer(&problem, trial, |new, old| score(new) < score(old));
            }
        })
    }

    /// A walk over good orders: the reference is shaken and packed again, or hoisted in another
    /// way, and the outcome takes its place unless it is worse.
    fn try_more_orders(&mut self, limits: Levels) {
        let (problem, size) = (self.problem, self.problem.graph.len());
        let Cost { mut cycles, peak, .. } = self.best();
        self.memory.reference.set(&self.memory.best.order, peak);
        for round in 0..(IMPROVING_STEPS / (STEPS_PER_NODE * size + 1)).min(ROUNDS_PER_NODE * size)
        {
            if self.best().cycles == self.cycle_bound {
                return;
            }
            let cost = if self.was_limited && round % 2 == 0 {
                let hoisting = Hoisting::random(&mut self.random);
                self.hoist(limits, hoisting)
            } else {
                let Memory { trial, reference, timed, exact, .. } = self.memory;
                let ranking = exact.shake.run(&reference.order, &mut self.random);
                trial.set(&problem, timed.critical_path.pack(&problem, ranking));
                self.offer()
            };
            if cost.cycles <= cycles && (!problem.has_values() || is_within(cost.peak, limits)) {
                self.memory.reference.set(&self.memory.trial.order, cost.peak);
                cycles = cost.cycles;
            }
        }
    }
}
