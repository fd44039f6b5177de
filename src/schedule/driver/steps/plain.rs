//! Step 2: the longest path first, with no regard to registers.

use super::search::{Memory, Search};
use crate::model::is_within;
use crate::schedule::driver::orders::Cost;
use crate::schedule::options::Effort;

/// The plain critical path rarely overfills a block as short as this, so even `fast` tries it. It
/// also gets the bound that needs a sort.
pub const SHORT_BLOCK: usize = 64;
/// In a longer block, a better bound and packing again gain too little for their time.
pub const LONG_BLOCK: usize = 512;
/// An order within one part in this many of the bound is not worth two more passes.
const CLOSE_ENOUGH: i32 = 32;

impl Search<'_> {
    /// Returns whether the order fits the registers all the same.
    pub fn ignore_registers(&mut self) -> bool {
        let (problem, graph, wanted) = (self.problem, self.problem.graph, self.budget.wanted);
        let fits = |cost: Cost| !problem.has_values() || is_within(cost.peak, wanted);
        if self.best().cycles == self.cycle_bound && fits(self.best()) {
            return true;
        }
        let Memory { trial, timed, bounds, .. } = self.memory;
        trial.set(&problem, timed.critical_path.run(&problem, &bounds.tails));
        let cost = self.offer();
        if self.options.effort == Effort::Fast || graph.len() > LONG_BLOCK {
            return fits(cost);
        }
        let Memory { trial, timed, bounds, best, .. } = self.memory;
        if cost.cycles > self.cycle_bound {
            let is_short = graph.len() <= SHORT_BLOCK;
            let bound =
                if is_short { bounds.tight(graph) } else { bounds.along(graph, &trial.order) };
            self.cycle_bound = self.cycle_bound.max(bound);
        }
        let is_far = best.cost.cycles - self.cycle_bound > self.cycle_bound / CLOSE_ENOUGH;
        if fits(cost) && is_far && self.options.strategy.is_none() {
            trial.set(&problem, timed.critical_path.pack(&problem, &trial.order));
            self.offer();
        }
        fits(cost)
    }
}
