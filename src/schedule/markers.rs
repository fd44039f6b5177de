//! Moves each lifetime marker down to just before the first node that must follow it.

use crate::graph::{Graph, Node};
use crate::scratch::refill;

#[derive(Default)]
pub struct Markers {
    /// For each node, the position of the real instruction that it goes with.
    anchors: Vec<u32>,
    keyed: Vec<(u32, bool, u32)>,
}
crate::scratch::reserves!(Markers: anchors, keyed);

impl Markers {
    pub fn sink(&mut self, graph: &Graph, order: &mut [u32]) {
        refill(&mut self.anchors, order.len(), 0);
        self.keyed.clear();
        let mut group_start = 0;
        for (position, &node) in (0..).zip(order.iter()) {
            // Above its whole group, so that the group stays one stretch of the order.
            group_start = if graph.node(node).is(Node::JOINED) { group_start } else { position };
            self.anchors[node as usize] = group_start;
        }
        for (position, &at) in order.iter().enumerate().rev() {
            let node = graph.node(at);
            let moves = node.is(Node::MARKER)
                && !node.is(Node::JOINED | Node::BARRIER)
                && !graph.joins_next(at);
            let mut anchor = position as u32;
            if moves {
                anchor = graph
                    .successors(at)
                    .map(|edge| self.anchors[edge.node as usize])
                    .min()
                    .unwrap_or(order.len() as u32);
                self.anchors[at as usize] = anchor;
            }
            self.keyed.push((anchor, !moves, position as u32));
        }
        self.keyed.sort_unstable();
        self.keyed.iter_mut().for_each(|key| key.2 = order[key.2 as usize]);
        order.iter_mut().zip(&self.keyed).for_each(|(node, key)| *node = key.2);
    }
}
