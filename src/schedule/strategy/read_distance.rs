//! Beignet's cost rule: first what an overwritten source held back, then what is near a load.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use sched_desc::tables::Tables;

use super::Pending;
use crate::graph::{Graph, Node};
use crate::schedule::clock::Clock;
use crate::schedule::list::Rule;

/// Producers further than this from a load earn nothing.
const REACH: u8 = 6;
const FAR: u8 = u8::MAX;
/// Costs are in sixtieths, which every distance divides.
const SCALE: i32 = 60;

#[derive(Default)]
pub struct Scratch {
    distances: Vec<u8>,
    starts: Vec<i32>,
    pending: Pending,
    /// Cost, then the order of arrival.
    available: BinaryHeap<Reverse<(i32, u32, u32)>>,
}
crate::scratch::reserves!(Scratch: distances, starts, pending, available);

pub struct ReadDistance<'a> {
    tables: &'a Tables,
    graph: &'a Graph,
    scratch: &'a mut Scratch,
    clock: Clock,
    arrivals: u32,
}

impl<'a> ReadDistance<'a> {
    pub fn new(tables: &'a Tables, graph: &'a Graph, scratch: &'a mut Scratch) -> Self {
        let distances = &mut scratch.distances;
        distances.clear();
        distances.extend(graph.nodes.iter().map(|node| if node.is(Node::LOADS) { 0 } else { FAR }));
        for node in (0..graph.len()).rev() {
            let next = distances[node].saturating_add(1);
            for edge in graph.predecessors(node as u32).filter(|_| next <= REACH) {
                distances[edge.node as usize] = distances[edge.node as usize].min(next);
            }
        }
        scratch.starts.clear();
        scratch.starts.resize(graph.len(), 0);
        scratch.pending.clear();
        scratch.available.clear();
        Self { tables, graph, scratch, clock: Clock::default(), arrivals: 0 }
    }

    /// Decided by the dependence that held the node back longest.
    fn cost(&self, node: u32) -> i32 {
        let edges = self.graph.predecessors(node);
        let last = edges.max_by_key(|edge| self.scratch.starts[edge.node as usize] + edge.delay);
        let waited = last.filter(|edge| edge.delay > self.graph.node(edge.node).issue);
        let after_barrier = last.is_some_and(|edge| self.graph.node(edge.node).is(Node::BARRIER));
        let base = match (after_barrier, waited, last) {
            (true, ..) => 5,
            (_, None, Some(_)) => return 0,
            _ => 10,
        };
        let nearness = match self.scratch.distances[node as usize] {
            0 => 50 * SCALE,
            FAR => 0,
            distance => 5 * SCALE / i32::from(distance),
        };
        base * SCALE - nearness
    }
}

impl Rule for ReadDistance<'_> {
    fn offer(&mut self, node: u32, ready: i32) {
        self.scratch.pending.push(node, ready);
    }

    fn pick(&mut self) -> Option<u32> {
        let mut now = self.clock.now;
        if self.scratch.available.is_empty() {
            now = now.max(self.scratch.pending.soonest()?);
        }
        while let Some(node) = self.scratch.pending.pop_ready(now) {
            self.arrivals += 1;
            let entry = Reverse((self.cost(node), self.arrivals, node));
            self.scratch.available.push(entry);
        }
        self.scratch.available.pop().map(|Reverse((.., node))| node)
    }

    fn place(&mut self, node: u32, ready: i32) -> i32 {
        let start = self.clock.start(self.tables, self.graph, self.graph.node(node), ready);
        self.clock.issue(self.tables, self.graph.node(node), start);
        self.scratch.starts[node as usize] = start;
        start
    }
}
