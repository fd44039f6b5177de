//! Fills empty delay slots from earlier in the block.

use sched_desc::tables::Trait;

use super::problem::Problem;
use crate::graph::{NONE, Node};
use crate::scratch::refill;

/// How far above a branch an occupant is looked for.
const REACH: usize = 64;

#[derive(Default)]
pub struct Slots {
    /// The order, with each occupant directly after its branch.
    pub order: Vec<u32>,
    positions: Vec<u32>,
    occupants: Vec<u32>,
    has_moved: Vec<bool>,
}
crate::scratch::reserves!(Slots: order, positions, occupants, has_moved);

impl Slots {
    pub fn is_filled(&self, branch: u32) -> bool {
        self.occupants[branch as usize] != NONE
    }

    pub fn fill(&mut self, problem: &Problem<'_>, order: &[u32]) {
        let graph = problem.graph;
        refill(&mut self.positions, order.len(), 0);
        refill(&mut self.occupants, order.len(), NONE);
        refill(&mut self.has_moved, order.len(), false);
        (0..).zip(order).for_each(|(position, &node)| self.positions[node as usize] = position);
        for (position, &branch) in
            order.iter().enumerate().filter(|(_, at)| graph.node(**at).is(Node::OPEN_SLOT))
        {
            let above = order[..position].iter().rev().take(REACH).copied();
            let movable = above
                .take_while(|&node| !graph.node(node).is(Node::BARRIER))
                .filter(|&node| self.may_move(problem, node, branch));
            // A slow instruction is better started early.
            if let Some(occupant) = movable.min_by_key(|&node| graph.node(node).drain) {
                (self.occupants[branch as usize], self.has_moved[occupant as usize]) =
                    (occupant, true);
                self.positions[occupant as usize] = position as u32;
            }
        }
        self.order.clear();
        for &node in order.iter().filter(|&&node| !self.has_moved[node as usize]) {
            self.order.push(node);
            self.order
                .extend(Some(self.occupants[node as usize]).filter(|&occupant| occupant != NONE));
        }
    }

    /// All that depends on it must still come later. The branch itself may depend on it only for
    /// what happens after the slot, and those edges are soft.
    fn may_move(&self, problem: &Problem<'_>, at: u32, branch: u32) -> bool {
        let (graph, node) = (problem.graph, problem.graph.node(at));
        let opcode = &problem.tables.opcodes[usize::from(node.opcode)];
        let is_tied = node.is(Node::JOINED | Node::MARKER | Node::NO_INTERLOCK)
            || graph.joins_next(at)
            || node.leads != 0;
        let stays_later = |edge: crate::graph::Edge| match edge.node == branch {
            true => edge.delay < 0,
            false => self.positions[edge.node as usize] > self.positions[branch as usize],
        };
        !(is_tied
            || self.has_moved[at as usize]
            || opcode.is(Trait::NotInSlot)
            || opcode.is(Trait::DelaySlot))
            && graph.successors(at).all(stays_later)
    }
}
