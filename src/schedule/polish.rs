//! Local search for a lower peak.
//!
//! A move takes a stretch of the order, and sends one node to its far end together with all that
//! must go with it. The move stays if it lowers a sum in which high pressure weighs far more
//! than low, so that a wide peak wears down before it falls.

use super::list::{DOWN, UP, find_leaders, for_each_onward, group};
use super::problem::Problem;
use super::random::Random;
use crate::analysis::pressure::{Levels, Meter, is_within};
use crate::graph::Node;
use crate::scratch::refill;

/// A stretch holds up to 2 to this power of nodes.
const LONGEST_STRETCH_LOG2: usize = 10;

/// A move may cost up to this many hundredths of a node at the peak, to get out of dead ends.
const MOST_TOLERANCE: usize = 40;

#[derive(Default)]
pub struct Polisher {
    meter: Meter,
    /// The general pressure at each position.
    levels: Vec<i32>,
    leaders: Vec<u32>,
    /// For each leader, the last move that carried its group.
    carried: Vec<u32>,
    moves: u32,
    stretch: Vec<u32>,
    stretch_levels: Vec<i32>,
    moved: Vec<u32>,
}
crate::scratch::reserves!(Polisher: meter, levels, leaders, carried, stretch, stretch_levels, moved);

fn weight(level: i32, scale: f32) -> f32 {
    (0..3).fold(level as f32 * scale, |power, _| power * power)
}

impl Polisher {
    /// Goes over `order` once, trying a move at each node. Nothing passes `ceiling`.
    pub fn sweep(
        &mut self,
        problem: &Problem<'_>,
        order: &mut [u32],
        ceiling: Levels,
        random: &mut Random,
    ) {
        let Problem { graph, model, .. } = problem;
        find_leaders::<DOWN>(graph, &mut self.leaders);
        refill(&mut self.carried, graph.len(), 0);
        self.meter.reset(model, false);
        self.levels.clear();
        self.levels.extend(order.iter().map(|&node| self.meter.step::<false>(model, node)[0]));
        self.meter.reset(model, false);
        self.moves = 0;
        let is_inside_group = |order: &[u32], at: usize| {
            order.get(at).is_some_and(|&node| graph.node(node).is(Node::JOINED))
        };
        for start in 0..order.len() {
            let longest = 2 << random.below(LONGEST_STRETCH_LOG2);
            let end = order.len().min(start + 2 + random.below(longest));
            let matters = || {
                self.levels[start..end].iter().any(|&level| level >= ceiling[0] - ceiling[0] / 4)
            };
            if end > start + 1
                && matters()
                && !is_inside_group(order, start)
                && !is_inside_group(order, end)
            {
                let stretch = &mut order[start..end];
                let is_change = match random.below(2) {
                    0 => self.carry::<DOWN>(problem, stretch),
                    _ => self.carry::<UP>(problem, stretch),
                };
                if is_change
                    && self.is_better(
                        problem,
                        start,
                        ceiling,
                        random.below(MOST_TOLERANCE) as f32 / 100.0,
                    )
                {
                    stretch.copy_from_slice(&self.stretch);
                    self.levels[start..end].copy_from_slice(&self.stretch_levels);
                }
            }
            self.meter.step::<false>(model, order[start]);
        }
    }

    /// Sends the first node of `old` to its end, or the last to its start.
    fn carry<const IS_UP: bool>(&mut self, problem: &Problem<'_>, old: &[u32]) -> bool {
        let Self { leaders, carried, stretch, moved, .. } = self;
        self.moves += 1;
        stretch.clear();
        moved.clear();
        let at = |step: usize| old[if IS_UP { old.len() - 1 - step } else { step }];
        carried[leaders[at(0) as usize] as usize] = self.moves;
        let mut step = 0;
        while step < old.len() {
            let is_carried = carried[leaders[at(step) as usize] as usize] == self.moves;
            for node in group::<IS_UP>(problem.graph, at(step)) {
                step += 1;
                if is_carried {
                    moved.push(node);
                    for_each_onward::<IS_UP>(problem.graph, node, |edge| {
                        carried[leaders[edge.node as usize] as usize] = self.moves
                    });
                } else {
                    stretch.push(node);
                }
            }
        }
        stretch.extend(moved.iter());
        if IS_UP {
            stretch.reverse();
        }
        moved.len() < old.len()
    }

    fn is_better(
        &mut self,
        problem: &Problem<'_>,
        start: usize,
        ceiling: Levels,
        tolerance: f32,
    ) -> bool {
        let scale = 1.0 / ceiling[0].max(1) as f32;
        let old = &self.levels[start..start + self.stretch.len()];
        let mut room =
            old.iter().map(|&level| weight(level, scale)).sum::<f32>() * 1.0001 + tolerance;
        self.stretch_levels.clear();
        for &node in &self.stretch {
            let levels = self.meter.step::<false>(problem.model, node);
            self.stretch_levels.push(levels[0]);
            room -=
                if is_within(levels, ceiling) { weight(levels[0], scale) } else { f32::INFINITY };
            if room < 0.0 {
                break;
            }
        }
        for &node in &self.stretch[..self.stretch_levels.len()] {
            self.meter.step::<true>(problem.model, node);
        }
        room >= 0.0
    }
}
