//! Lowers the pressure of an order without raising it anywhere that matters.
//!
//! It replays the order from one end. After each node it looks for a short run of other nodes
//! that ends at least as many bytes as it starts, and pulls that run forward.

use super::problem::Problem;
use super::walker::Walker;
use crate::analysis::Lists;
use crate::analysis::pressure::{Levels, is_within};

/// The nodes of a value that are looked at again when one of them is placed.
const NEIGHBOURS: usize = 6;

#[derive(Default)]
pub struct Squeezer {
    walker: Walker,
    users: Lists<u32>,
    candidates: Vec<u32>,
    inner: Vec<u32>,
}
crate::scratch::reserves!(Squeezer: walker, users, candidates, inner);

impl Squeezer {
    pub fn prepare(&mut self, problem: &Problem<'_>) {
        let uses =
            |node: u32| problem.model.touches_of(node).iter().map(move |touch| (touch.value, node));
        self.users.fill(problem.graph.values.len(), (0..problem.graph.len() as u32).flat_map(uses));
    }

    /// No run may pass `ceiling`. Up to `patience` nodes of a run may add to the pressure.
    pub fn run<const IS_UP: bool>(
        &mut self,
        problem: &Problem<'_>,
        order: &mut Vec<u32>,
        ceiling: Levels,
        patience: u32,
    ) {
        self.walker.reset::<IS_UP>(problem);
        if IS_UP {
            order.reverse();
        }
        for &node in order.iter() {
            if self.walker.is_available(node) {
                place::<IS_UP>(problem, &mut self.walker, &self.users, node, &mut self.candidates);
            }
            while let Some(candidate) = self.candidates.pop() {
                if self.walker.is_available(candidate) {
                    self.try_run::<IS_UP>(problem, candidate, ceiling, patience);
                }
            }
        }
        std::mem::swap(order, &mut self.walker.trail);
        if IS_UP {
            order.reverse();
        }
    }

    fn try_run<const IS_UP: bool>(
        &mut self,
        problem: &Problem<'_>,
        first: u32,
        ceiling: Levels,
        mut patience: u32,
    ) {
        let Self { walker, users, candidates, inner } = self;
        let (length, levels) = (walker.trail.len(), walker.meter.levels);
        inner.clear();
        inner.push(first);
        let mut tries = 4 * patience + 1;
        while let Some(node) = inner.pop().filter(|_| tries > 0) {
            if !walker.is_available(node) {
                continue;
            }
            let (step_length, step_levels, step_inner) =
                (walker.trail.len(), walker.meter.levels, inner.len());
            let peak = place::<IS_UP>(problem, walker, users, node, inner);
            let grows = !is_within(walker.meter.levels, step_levels);
            tries -= 1;
            if !is_within(peak, ceiling)
                || !is_within(walker.meter.levels, ceiling)
                || (grows && patience == 0)
            {
                walker.back_to::<IS_UP>(problem, step_length);
                inner.truncate(step_inner);
            } else if is_within(walker.meter.levels, levels) {
                return candidates.append(inner);
            } else {
                patience -= u32::from(grows);
            }
        }
        walker.back_to::<IS_UP>(problem, length);
    }
}

/// Places a group, and lists the available nodes that this may have made cheaper.
#[inline]
fn place<const IS_UP: bool>(
    problem: &Problem<'_>,
    walker: &mut Walker,
    users: &Lists<u32>,
    leader: u32,
    found: &mut Vec<u32>,
) -> Levels {
    let (first, first_found) = (walker.trail.len(), found.len());
    let peak = walker.place::<IS_UP>(problem, leader, |node| found.push(node));
    let freed = found.len() - first_found;
    for &node in &walker.trail[first..] {
        for touch in problem
            .model
            .touches_of(node)
            .iter()
            .filter(|it| walker.meter.states[it.value as usize].counts())
        {
            let mut users = users.get(touch.value);
            if users.len() > 2 * NEIGHBOURS {
                let start = users.partition_point(|&user| user < node).saturating_sub(NEIGHBOURS);
                users = &users[start..users.len().min(start + 2 * NEIGHBOURS)];
            }
            let leaders = users.iter().map(|&user| walker.leaders[user as usize]);
            for other in leaders.filter(|&other| walker.is_available(other)) {
                if !found[first_found..first_found + freed].contains(&other) {
                    found.push(other);
                }
            }
        }
    }
    found[first_found..].rotate_left(freed);
    peak
}
