//! Schedules bottom-up by Sethi-Ullman numbers, generalised to results of any size (Appel and Supowit).
//! The operand that needs the most registers beyond its own result is computed first.

use std::collections::BinaryHeap;

use super::core::{Core, Rule};
use crate::analysis::GENERAL;
use crate::graph::{DOWN, Flags, NodeId, UP, ValueId};
use crate::index::ById;
use crate::model::{Meter, Problem, Users};
use crate::scratch::{refill, reserves};

/// The users of a value are not kept together as a cluster if it has more uses than this.
const LARGEST_CLUSTER: usize = 8;
/// A scalar of up to this many bytes forms no cluster either, as ending its live range frees next to
/// nothing.
const SCALAR_BYTES: i32 = 4;
/// The allocatable file after the general one. It is the first to run out if it is ignored.
const SECOND_FILE: usize = GENERAL + 1;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Variant {
    Plain,
    /// Nodes that share an operand go together.
    Clusters,
    /// A tie goes to the subtree that was entered last.
    Subtrees,
}

#[derive(Default)]
pub struct SethiUllman {
    core: Core,
    scratch: Scratch,
    writers: ById<ValueId, NodeId>,
    operands: Vec<Need>,
}
reserves!(SethiUllman: core, scratch, writers, operands);

#[derive(Default)]
struct Scratch {
    needs: ById<NodeId, Need>,
    is_available: ById<NodeId, bool>,
    available: BinaryHeap<Candidate>,
    /// Nodes that go before any in the heap, the last first.
    urgent: Vec<NodeId>,
    meter: Meter,
}
reserves!(Scratch: needs, is_available, available, urgent, meter);

/// A node's Sethi-Ullman number, in bytes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Need {
    /// The most bytes that computing the node's results takes, beyond the results themselves.
    besides: i32,
    results: i32,
}

/// An available node. The greatest candidate is placed first, and so runs last, as the walk is bottom-up.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    thrift: i32,
    recency: u32,
    node: NodeId,
}

impl SethiUllman {
    /// Returns an order that aims at a low peak in `file`.
    pub fn run(
        &mut self,
        problem: &Problem<'_>,
        users: &Users,
        file: usize,
        variant: Variant,
    ) -> &[NodeId] {
        let scratch = &mut self.scratch;
        refill(&mut scratch.is_available, problem.graph.len(), false);
        scratch.meter.go_to_end(problem.pressure);
        self.number(problem, file);
        let mut rule =
            Thriftiest { problem, users, scratch: &mut self.scratch, file, variant, placed: 0 };
        self.core.run::<UP>(problem, &mut rule)
    }

    fn number(&mut self, problem: &Problem<'_>, file: usize) {
        let Scratch { needs, meter: at_end, .. } = &mut self.scratch;
        needs.clear();
        refill(&mut self.writers, problem.pressure.value_count(), NodeId::NONE);
        for node in problem.graph.nodes.ids() {
            let mut results = 0;
            self.operands.clear();
            for touch in problem.pressure.touches_of(node).iter().filter(|it| it.counts_in(file)) {
                self.operands.extend(needs.get(self.writers[touch.value]));
                if touch.writes {
                    // A result that is live out costs the same wherever it is computed.
                    results += if at_end.states[touch.value].counts() { 0 } else { touch.bytes() };
                    self.writers[touch.value] = node;
                }
            }
            self.operands.sort_unstable();
            let stack = |need: i32, operand: &Need| {
                need.max(operand.besides).saturating_add(operand.results)
            };
            needs.push(Need { besides: self.operands.iter().fold(0, stack) - results, results });
        }
    }
}

struct Thriftiest<'a> {
    problem: &'a Problem<'a>,
    users: &'a Users,
    scratch: &'a mut Scratch,
    file: usize,
    variant: Variant,
    placed: u32,
}

impl Thriftiest<'_> {
    /// Says whether placing the group next, going up, leaves the pressure in `file` no higher, or lowers
    /// it in the second file. A marker always counts as free.
    fn is_free(&mut self, leader: NodeId) -> bool {
        let (problem, meter) = (self.problem, &mut self.scratch.meter);
        let before = meter.levels;
        let first = problem
            .group::<UP>(leader)
            .inspect(|&node| _ = meter.back(problem.pressure, node))
            .last();
        let is_free = meter.levels[self.file] <= before[self.file]
            || meter.levels[SECOND_FILE] < before[SECOND_FILE];
        problem
            .group::<DOWN>(first.unwrap_or(leader))
            .for_each(|node| _ = meter.forward(problem.pressure, node));
        is_free || problem.graph.nodes[leader].is(Flags::MARKER)
    }
}

impl Rule for Thriftiest<'_> {
    fn offer(&mut self, node: NodeId, _ready: i32) {
        self.scratch.is_available[node] = true;
        if self.placed > 0 && self.is_free(node) {
            return self.scratch.urgent.push(node);
        }
        let recency = if self.variant == Variant::Subtrees { self.placed } else { 0 };
        self.scratch.available.push(Candidate {
            thrift: -self.scratch.needs[node].besides,
            recency,
            node,
        });
    }

    fn pick(&mut self) -> Option<NodeId> {
        let Scratch { urgent, available, is_available, .. } = self.scratch;
        // A node may be listed twice. Only the entry that is taken first counts.
        let mut offered =
            std::iter::from_fn(|| urgent.pop().or_else(|| Some(available.pop()?.node)));
        offered.find(|&node| std::mem::take(&mut is_available[node]))
    }

    fn place(&mut self, node: NodeId, _ready: i32) -> i32 {
        let Scratch { meter, urgent, is_available, .. } = self.scratch;
        self.placed += 1;
        meter.back(self.problem.pressure, node);
        let touches = self
            .problem
            .pressure
            .touches_of(node)
            .iter()
            .filter(|_| self.variant == Variant::Clusters);
        for touch in touches.filter(|touch| !touch.writes && touch.bytes() > SCALAR_BYTES) {
            let cluster = self.users.get(touch.value);
            // The users include the writer.
            if cluster.len() <= LARGEST_CLUSTER + 1 {
                urgent.extend(cluster.iter().filter(|&&other| is_available[other]));
            }
        }
        0
    }
}
