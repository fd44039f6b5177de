//! Adds the fillers that an order needs: in empty delay slots, between neighbours that an
//! adjacency rule parts, and where the hardware would not wait for a result.

use super::measure::FILLER;
use crate::graph::{Graph, Node};

#[derive(Default)]
pub struct Padder {
    /// For each node, the issue cycles before it. Stalls do not count: they are not certain.
    issued_before: Vec<i32>,
}
crate::scratch::reserves!(Padder: issued_before);

impl Padder {
    /// `filled` tells whether a branch with an open slot is already followed by its occupant.
    pub fn pad(
        &mut self,
        graph: &Graph,
        order: &[u32],
        filled: impl Fn(u32) -> bool,
        padded: &mut Vec<u32>,
    ) {
        self.issued_before.clear();
        self.issued_before.resize(graph.len(), 0);
        padded.clear();
        let step = graph.filler.issue.max(1);
        let (mut issued, mut settled, mut leads) = (0, 0, 0);
        let fill = |padded: &mut Vec<u32>, issued: &mut i32, until: i32| {
            while *issued < until {
                padded.push(FILLER);
                *issued += step;
            }
        };
        for &at in order {
            let node = graph.node(at);
            let mut until = issued + i32::from(leads & node.follows != 0);
            if settled > issued {
                // Control may leave at a barrier, and nothing can be put inside a group.
                if node.is(Node::BARRIER | Node::OPEN_SLOT) || graph.joins_next(at) {
                    until = settled;
                }
                for edge in graph.predecessors(at) {
                    if graph.node(edge.node).is(Node::NO_INTERLOCK) {
                        until = until.max(self.issued_before[edge.node as usize] + edge.delay);
                    }
                }
            }
            fill(padded, &mut issued, until);
            padded.push(at);
            self.issued_before[at as usize] = issued;
            if node.is(Node::NO_INTERLOCK) {
                settled = settled.max(issued + node.drain);
            }
            issued += node.issue;
            leads = if node.is(Node::MARKER) { leads } else { node.leads };
            if node.is(Node::OPEN_SLOT) && !filled(at) {
                let until = issued + 1;
                fill(padded, &mut issued, until);
                leads = 0;
            }
        }
        // Nothing is known of the next block.
        let until = settled.max(issued + i32::from(leads != 0));
        fill(padded, &mut issued, until);
    }
}
