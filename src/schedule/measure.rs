//! The cycles of an order.

use sched_desc::tables::Tables;

use super::clock::Clock;
use crate::graph::{Graph, NONE};

/// Stands for a filler in a sequence of nodes.
pub const FILLER: u32 = NONE;

/// The cycles of a padded sequence. Leaves each node's issue cycle in `starts`.
pub fn cycles(tables: &Tables, graph: &Graph, sequence: &[u32], starts: &mut Vec<i32>) -> i32 {
    starts.clear();
    starts.resize(graph.len(), 0);
    let mut clock = Clock::default();
    for &at in sequence {
        let Some(node) = graph.nodes.get(at as usize) else {
            clock.issue(tables, &graph.filler, clock.start(tables, graph, &graph.filler, 0));
            continue;
        };
        let arrivals = graph.predecessors(at).map(|edge| starts[edge.node as usize] + edge.delay);
        let start = clock.start(tables, graph, node, arrivals.fold(0, i32::max));
        clock.issue(tables, node, start);
        starts[at as usize] = start;
    }
    clock.end
}

/// [`cycles`] for the input order of a block that needs no fillers, on a machine without units.
pub fn input_cycles(graph: &Graph, starts: &mut Vec<i32>) -> i32 {
    starts.clear();
    let (mut now, mut end) = (0, 0);
    for (at, node) in (0..).zip(&graph.nodes) {
        let start = graph
            .predecessors(at)
            .fold(now, |start, edge| start.max(starts[edge.node as usize] + edge.delay));
        starts.push(start);
        (now, end) = (start + node.issue, end.max(start + node.drain));
    }
    end
}
