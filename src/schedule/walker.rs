//! A partial order that can be extended and taken back, for the searches.

use super::list::{find_leaders, for_each_onward, group};
use super::problem::Problem;
use crate::analysis::pressure::{Levels, Meter, highest};
use crate::scratch::refill;

/// Marks a node as placed, or as not leading its group.
const CLOSED: u32 = 1 << 30;

#[derive(Default)]
pub struct Walker {
    /// In the direction of the walk.
    pub trail: Vec<u32>,
    pub meter: Meter,
    pub leaders: Vec<u32>,
    /// For each leader, the edges into its group from nodes not yet placed.
    waiting: Vec<u32>,
}
crate::scratch::reserves!(Walker: trail, meter, leaders, waiting);

impl Walker {
    pub fn reset<const IS_UP: bool>(&mut self, problem: &Problem<'_>) {
        let graph = problem.graph;
        self.trail.clear();
        find_leaders::<IS_UP>(graph, &mut self.leaders);
        refill(&mut self.waiting, graph.len(), 0);
        (0..).zip(&self.leaders).for_each(|(node, &leader)| {
            self.waiting[node as usize] = if node == leader { 0 } else { CLOSED }
        });
        for link in &graph.links {
            let (from, to) = (self.leaders[link.from as usize], self.leaders[link.to as usize]);
            self.waiting[if IS_UP { from } else { to } as usize] += u32::from(from != to);
        }
        if problem.has_values() {
            self.meter.reset(problem.model, IS_UP);
        }
    }

    #[inline]
    pub fn is_available(&self, node: u32) -> bool {
        self.waiting[node as usize] == 0
    }

    /// Places a group, tells of those that it frees, and returns the highest pressure within it.
    #[inline]
    pub fn place<const IS_UP: bool>(
        &mut self,
        problem: &Problem<'_>,
        leader: u32,
        mut freed: impl FnMut(u32),
    ) -> Levels {
        let mut peak = Levels::default();
        self.waiting[leader as usize] = CLOSED;
        for node in group::<IS_UP>(problem.graph, leader) {
            self.trail.push(node);
            if problem.has_values() {
                peak = highest(peak, self.meter.step::<IS_UP>(problem.model, node));
            }
            for_each_onward::<IS_UP>(problem.graph, node, |edge| {
                let other = self.leaders[edge.node as usize];
                self.waiting[other as usize] -= u32::from(other != leader);
                if self.waiting[other as usize] == 0 {
                    freed(other);
                }
            });
        }
        peak
    }

    /// Takes back whole groups until `length` nodes are left.
    #[inline]
    pub fn back_to<const IS_UP: bool>(&mut self, problem: &Problem<'_>, length: usize) {
        for node in self.trail.drain(length..).rev() {
            let leader = self.leaders[node as usize];
            match (problem.has_values(), IS_UP) {
                (false, _) => {}
                (true, true) => _ = self.meter.step::<false>(problem.model, node),
                (true, false) => _ = self.meter.step::<true>(problem.model, node),
            }
            for_each_onward::<IS_UP>(problem.graph, node, |edge| {
                let other = self.leaders[edge.node as usize];
                self.waiting[other as usize] += u32::from(other != leader);
            });
            if node == leader {
                self.waiting[leader as usize] = 0;
            }
        }
    }
}
