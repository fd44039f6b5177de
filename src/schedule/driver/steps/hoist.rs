//! Step 4: the fewest cycles within the reference's registers.

use super::fit::{Aim, CHEAP_BLOCK, Depth};
use super::search::{Memory, Search};
use crate::model::{FILES, Levels, with_level};
use crate::schedule::driver::orders::Cost;
use crate::schedule::list::{Hoisting, LONGEST_JUMP};

/// Deadlines allow half as much again as the issue cycles, for the stalls that will remain.
const USUAL_HOISTING: Hoisting = Hoisting { sixteenths: 24, reach: LONGEST_JUMP };

/// Where registers are short, loads that rise far crowd out the nearer ones.
const MODEST_HOISTINGS: [Hoisting; 2] =
    [Hoisting { sixteenths: 8, reach: LONGEST_JUMP }, Hoisting { sixteenths: 24, reach: 32 }];
/// They are tried on an order that is over one part in this many from the bound.
const FAR_FROM_BOUND: i32 = 8;
/// Together they pass over at most so many nodes. In a longer block they rarely win.
const MODEST_NODES: usize = 2048;

impl Search<'_> {
    pub fn hide_latency(&mut self, limits: Levels) {
        if self.memory.reference.order != self.memory.best.order {
            self.memory.trial.recall(&self.memory.reference);
            self.offer();
        }
        if self.uses_heuristics() {
            self.hoist(limits, USUAL_HOISTING);
        }
    }

    pub fn hoist_less_far(&mut self, limits: Levels) {
        for hoisting in MODEST_HOISTINGS.into_iter().take(MODEST_NODES / self.problem.graph.len()) {
            if self.uses_heuristics()
                && self.best().cycles - self.cycle_bound > self.cycle_bound / FAR_FROM_BOUND
            {
                self.hoist(limits, hoisting);
            }
        }
    }

    /// Steps 3 and 4 again, for a file that spills cheaply. The score decides if that paid.
    pub fn relieve_soft_files(&mut self) {
        for file in 0..FILES {
            let (Cost { peak, .. }, level) = (self.best(), self.budget.capacity[file]);
            if self.budget.spill_cycles[file].is_none() || peak[file] <= level {
                continue;
            }
            let aim = Aim { file, level, others: self.budget.room(&self.problem, peak) };
            let is_cheap = self.problem.graph.len() <= CHEAP_BLOCK;
            self.memory.reference.set(&self.memory.best.order, peak);
            self.lower_peak(aim, if is_cheap { Depth::Thorough } else { Depth::Quick });
            let lowered = self.memory.reference.peak[file];
            if lowered < peak[file] {
                self.hide_latency(with_level(aim.others, file, level.max(lowered)));
            }
        }
    }

    pub fn hoist(&mut self, limits: Levels, hoisting: Hoisting) -> Cost {
        let (problem, Memory { trial, reference, limited, .. }) =
            (&self.problem, &mut *self.memory);
        trial.set(problem, limited.guarded.hoist(problem, &reference.order, limits, hoisting));
        self.offer()
    }
}
