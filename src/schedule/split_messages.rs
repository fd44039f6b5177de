//! Brings together the parts of a split message that the input has apart.

use crate::graph::{Graph, Node};
use crate::scratch::refill;

/// Parts further apart than this stay apart, which keeps the work linear.
const WIDEST_GAP: u32 = 4096;

#[derive(Default)]
pub struct Gatherer {
    /// The block's instructions in their new order.
    pub instructions: Vec<u32>,
    order: Vec<u32>,
    follows_first: Vec<bool>,
    later: Vec<u32>,
}
crate::scratch::reserves!(Gatherer: instructions, order, follows_first, later);

impl Gatherer {
    /// Whatever lies between two parts goes before both, or after both if it depends on the
    /// first. If the second depends on that too, joining them would make a cycle, and they stay.
    pub fn gather(&mut self, graph: &Graph) {
        self.order.clear();
        self.order.extend(0..graph.len() as u32);
        refill(&mut self.follows_first, graph.len(), false);
        let is_tied = |node: u32| graph.node(node).is(Node::JOINED) || graph.joins_next(node);
        // The parts gathered so far that end in this node: their position and number.
        let mut gathered = (u32::MAX, 0, 0);
        for &(first, second) in &graph.parted {
            let earlier_parts = (0..first).rev().take_while(|&node| graph.joins_next(node)).count();
            let (start, parts) = if gathered.0 == first {
                (gathered.1, gathered.2)
            } else {
                (first as usize - earlier_parts, earlier_parts + 1)
            };
            let end = second as usize;
            let has_moved = self.order[start + parts - 1] != first;
            if has_moved || second - first > WIDEST_GAP || (first + 1..second).any(is_tied) {
                continue;
            }
            let follows = |flags: &[bool], node: u32| {
                graph.predecessors(node).any(|edge| flags[edge.node as usize])
            };
            let span = &mut self.order[start..=end];
            span[..parts].iter().for_each(|&node| self.follows_first[node as usize] = true);
            for &node in &span[parts..span.len() - 1] {
                self.follows_first[node as usize] = follows(&self.follows_first, node);
            }
            span[..parts].iter().for_each(|&node| self.follows_first[node as usize] = false);
            if !follows(&self.follows_first, second) && !graph.joins_next(second) {
                self.later.clear();
                self.later.extend(span[..parts].iter().chain([&second]));
                self.later.extend(span.iter().filter(|&&node| self.follows_first[node as usize]));
                let mut kept = 0;
                for at in parts..span.len() - 1 {
                    span[kept] = span[at];
                    kept += usize::from(!self.follows_first[span[at] as usize]);
                }
                span[kept..].copy_from_slice(&self.later);
                gathered = (second, start + kept, parts + 1);
            }
            span.iter().for_each(|&node| self.follows_first[node as usize] = false);
        }
        self.instructions.clear();
        self.instructions.extend(self.order.iter().map(|&node| graph.node(node).instruction));
    }
}
