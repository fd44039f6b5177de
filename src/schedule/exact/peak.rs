//! Is there an order within these register limits?
//!
//! Pressure depends only on the set of nodes done, so a set that failed once fails always.

use super::{Exact, Pruning};
use crate::analysis::pressure::{Levels, is_within};
use crate::ir::{CELL_BYTES, low_bits};
use crate::schedule::list::{DOWN, group};
use crate::schedule::problem::Problem;
use crate::scratch::refill;

impl Exact {
    /// `None` if the budget ends first. On `Some(true)`, the walker holds the order.
    pub(super) fn fit(&mut self, problem: &Problem<'_>, limits: Levels) -> Option<bool> {
        self.find_whole_writes(problem);
        self.restart(problem);
        self.offer_fitting(problem, limits);
        while let Some(node) = self.next_choice(problem) {
            self.walker.place::<DOWN>(problem, node, drop);
            if self.walker.trail.len() == problem.graph.len() {
                return Some(true);
            } else if self.steps < 0 {
                return None;
            }
            self.steps -= 4 + self.walker.trail.len() as i64 / 16;
            if !(self.uses(Pruning::History) && self.history.has_seen(&self.walker.trail)) {
                self.offer_fitting(problem, limits);
            }
        }
        Some(false)
    }

    /// A write of a whole value is ordered with every other use of it. Where all writes are so, a
    /// node that frees as much as it takes now would do no less later, and may as well go at once.
    fn find_whole_writes(&mut self, problem: &Problem<'_>) {
        let graph = problem.graph;
        refill(&mut self.has_whole_writes, graph.values.len(), true);
        let writes = graph
            .value_accesses
            .chunk_by(|a, b| (a.node, a.value, a.writes) == (b.node, b.value, b.writes));
        for write in writes.filter(|write| write[0].writes) {
            let value = graph.values[write[0].value as usize];
            let whole = (0..value.cells()).map(|cell| {
                (
                    value.first_cell + cell,
                    low_bits((u32::from(value.bytes) - cell * CELL_BYTES).min(CELL_BYTES)),
                )
            });
            self.has_whole_writes[write[0].value as usize] &=
                whole.eq(write.iter().map(|it| (it.cell, it.mask)));
        }
    }

    fn offer_fitting(&mut self, problem: &Problem<'_>, limits: Levels) {
        let (first, length, levels) =
            (self.choices.len(), self.walker.trail.len(), self.walker.meter.levels);
        self.frames.push((first, length));
        self.steps -= problem.graph.len() as i64 / 16;
        for node in (0..problem.graph.len() as u32).rev() {
            if !self.walker.is_available(node) {
                continue;
            }
            self.steps -= 2;
            let fits = is_within(self.walker.place::<DOWN>(problem, node, drop), limits);
            let is_free = is_within(self.walker.meter.levels, levels);
            self.walker.back_to::<DOWN>(problem, length);
            let mut touches = group::<DOWN>(problem.graph, node)
                .flat_map(|member| problem.model.touches_of(member));
            if fits
                && is_free
                && self.uses(Pruning::Dominance)
                && touches.all(|it| self.has_whole_writes[it.value as usize])
            {
                self.choices.truncate(first);
                return self.choices.push(node);
            }
            self.choices.extend(fits.then_some(node));
        }
    }
}
