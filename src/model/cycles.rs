//! The cycles of an order.

use sched_desc::tables::Tables;

use super::clock::Clock;
use super::counters::Counters;
use crate::graph::{Graph, NodeId};
use crate::index::ById;

#[derive(Default)]
pub struct Timer {
    /// The cycle in which each node issues.
    starts: ById<NodeId, i32>,
}
crate::scratch::reserves!(Timer: starts);

impl Timer {
    /// `sequence` is an order with its fillers.
    pub fn cycles(&mut self, tables: &Tables, graph: &Graph, sequence: &[NodeId]) -> i32 {
        // A start is read only after it is written, so the old ones may stay.
        self.starts.resize(graph.len(), 0);
        if tables.has_counters {
            return self.cycles_with_counters(tables, graph, sequence);
        }
        let starts = self.starts.as_mut_slice();
        let mut clock = Clock::default();
        for &at in sequence {
            let Some(node) = graph.nodes.get(at) else {
                clock.advance(tables, graph, &graph.filler, 0);
                continue;
            };
            let ready = graph
                .predecessors(at)
                .fold(0, |ready, edge| ready.max(starts[edge.node] + edge.delay));
            starts[at] = clock.advance(tables, graph, node, ready);
        }
        clock.end
    }

    fn cycles_with_counters(&mut self, tables: &Tables, graph: &Graph, sequence: &[NodeId]) -> i32 {
        let (mut clock, mut counters) = (Clock::default(), Counters::default());
        for &at in sequence {
            match at {
                NodeId::FILLER => clock.advance(tables, graph, &graph.filler, 0),
                _ => counters.advance(tables, graph, &mut clock, at, &mut self.starts),
            };
        }
        clock.end
    }

    /// The cycles of the nodes in their own order, if only operands can hold one back.
    pub fn cycles_of_input(&mut self, tables: &Tables, graph: &Graph) -> Option<i32> {
        if !tables.units.is_empty() || tables.has_counters || graph.needs_padding() {
            return None;
        }
        self.starts.resize(graph.len(), 0);
        let (starts, mut links) = (self.starts.as_mut_slice(), graph.links.as_slice());
        let (mut now, mut end) = (0, 0);
        for (at, node) in graph.nodes.entries() {
            while let [link, rest @ ..] = links
                && link.to == at
            {
                (now, links) = (now.max(starts[link.from] + link.delay), rest);
            }
            starts[at] = now;
            (now, end) = (now + node.issue, end.max(now + node.drain));
        }
        Some(end)
    }
}
