//! The cycles of an order.

use sched_desc::tables::Tables;

use super::clock::Clock;
use super::counters::Counters;
use crate::graph::{Graph, Node, NodeId};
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

    /// A late result counts as a late start, for those that wait for it.
    fn cycles_with_counters(&mut self, tables: &Tables, graph: &Graph, sequence: &[NodeId]) -> i32 {
        let (starts, mut clock, mut counters) =
            (&mut self.starts, Clock::default(), Counters::default());
        let family = |node: &Node| &tables.families[usize::from(node.family)];
        let mut previous = u16::MAX;
        for &at in sequence {
            let Some(node) = graph.nodes.get(at) else {
                clock.advance(tables, graph, &graph.filler, 0);
                continue;
            };
            let starts_clause = std::mem::replace(&mut previous, node.family) != node.family;
            let mut ready = 0;
            for edge in graph.predecessors(at) {
                let (earlier, start) = (&graph.nodes[edge.node], starts[edge.node]);
                // Any shorter delay has passed by the end of the earlier one's issue.
                if edge.delay > earlier.issue {
                    let counted = counters.wait(family(earlier), start, clock.now);
                    ready = ready.max(start + edge.delay).max(counted);
                }
            }
            if starts_clause {
                ready = ready.max(clock.now) + i32::from(family(node).clause_cycles);
            }
            let start = clock.advance(tables, graph, node, ready);
            starts[at] = start + counters.issue(family(node), start, node.latency);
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
