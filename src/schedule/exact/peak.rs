//! Searches exhaustively for an order within given register limits.
//!
//! Pressure depends only on the set of placed nodes, so a set that has failed once always fails.

use super::pruning::{Pruning, Prunings};
use super::tree::{STEPS_PER_STATE, Tree};
use crate::analysis::{Levels, is_within};
use crate::effects::LoweredBlock;
use crate::graph::{DOWN, NodeId, ValueId};
use crate::index::ById;
use crate::model::Problem;
use crate::scratch::refill;

/// Hashing a node, or passing over one that is not available, is this many times quicker than a step.
const GLANCES_PER_STEP: i64 = 16;

pub enum Fit<'a> {
    Found(&'a [NodeId]),
    Impossible,
    OutOfSteps,
}

#[derive(Default)]
pub struct PeakSearch {
    tree: Tree,
    has_whole_writes: ById<ValueId, bool>,
}

impl PeakSearch {
    /// Runs the search, and subtracts the steps that it uses from `steps`.
    pub fn run(
        &mut self,
        problem: &Problem<'_>,
        block: &LoweredBlock<'_>,
        limits: Levels,
        prunings: Prunings,
        steps: &mut i64,
    ) -> Fit<'_> {
        self.find_whole_writes(problem, block);
        self.tree.restart(problem);
        *steps -= self.offer_fitting(problem, limits, prunings);
        while let Some(node) = self.tree.next_choice(problem) {
            let Tree { walker, history, .. } = &mut self.tree;
            walker.place::<DOWN>(problem, node, drop);
            if walker.trail.len() == problem.graph.len() {
                return Fit::Found(&self.tree.walker.trail);
            } else if *steps < 0 {
                return Fit::OutOfSteps;
            }
            *steps -= STEPS_PER_STATE + walker.trail.len() as i64 / GLANCES_PER_STEP;
            if !(prunings.has(Pruning::History) && history.has_seen(&walker.trail)) {
                *steps -= self.offer_fitting(problem, limits, prunings);
            }
        }
        Fit::Impossible
    }

    /// Finds the values that are only ever written whole. Such a write is ordered with every other
    /// access to the value. So if a node touches only such values and frees as much as it takes,
    /// delaying it gains nothing, and it may be placed at once.
    fn find_whole_writes(&mut self, problem: &Problem<'_>, block: &LoweredBlock<'_>) {
        let values = &problem.graph.values;
        // The parts of values have other numbers, so the rule is not used for them.
        let is_whole = problem.pressure.value_count() == values.all.len();
        refill(&mut self.has_whole_writes, problem.pressure.value_count(), is_whole);
        for effect in block.code().flat_map(|(_, lowered)| block.value_effects(lowered)) {
            if let Some((value, _)) = values.find(effect.place.value).filter(|_| effect.writes()) {
                self.has_whole_writes[value] &= effect.place == effect.place.whole_value();
            }
        }
    }

    /// Pushes the nodes that can go next within the limits, and returns the steps taken.
    fn offer_fitting(&mut self, problem: &Problem<'_>, limits: Levels, prunings: Prunings) -> i64 {
        let first = self.tree.fork();
        let Tree { walker, choices, .. } = &mut self.tree;
        let (length, levels) = (walker.trail.len(), walker.meter.levels);
        let mut steps = problem.graph.len() as i64 / GLANCES_PER_STEP;
        for node in problem.graph.nodes.ids().rev() {
            if !walker.is_available(node) {
                continue;
            }
            let fits = is_within(walker.place::<DOWN>(problem, node, drop), limits);
            let is_free = is_within(walker.meter.levels, levels);
            walker.back_to::<DOWN>(problem, length);
            // Placing the node costs one step, and taking it back costs another.
            steps += 2;
            let mut touches =
                problem.group::<DOWN>(node).flat_map(|member| problem.pressure.touches_of(member));
            if fits
                && is_free
                && prunings.has(Pruning::Dominance)
                && touches.all(|it| self.has_whole_writes[it.value])
            {
                choices.truncate(first);
                choices.push(node);
                break;
            }
            choices.extend(fits.then_some(node));
        }
        steps
    }
}
