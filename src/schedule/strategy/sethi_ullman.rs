//! Bottom-up by Sethi-Ullman numbers, generalised to results of any size (Appel and Supowit):
//! the operand that needs the most registers beyond its own result is computed first.

use std::collections::BinaryHeap;

use crate::analysis::Lists;
use crate::analysis::pressure::Meter;
use crate::graph::{NONE, Node};
use crate::schedule::list::{DOWN, Rule, UP, group};
use crate::schedule::problem::Problem;
use crate::scratch::refill;

/// A value with more uses than this holds no cluster together.
const LARGEST_CLUSTER: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Variant {
    Plain,
    /// Nodes that share an operand go together.
    Clusters,
    /// A tie goes to the subtree that was entered last.
    Subtrees,
}

#[derive(Default)]
pub struct Scratch {
    /// For each node, the bytes of its results, and the most that computing them needs besides.
    numbers: Vec<(i32, i32)>,
    writers: Vec<u32>,
    operands: Vec<(i32, i32)>,
    users: Lists<u32>,
    is_available: Vec<bool>,
    available: BinaryHeap<(i32, u32, u32)>,
    urgent: Vec<u32>,
    meter: Meter,
}
crate::scratch::reserves!(Scratch: numbers, writers, operands, users, is_available, available, urgent, meter);

impl Scratch {
    pub fn number(&mut self, problem: &Problem<'_>) {
        let Problem { graph, model, .. } = problem;
        self.numbers.clear();
        refill(&mut self.writers, graph.values.len(), NONE);
        self.meter.reset(model, true);
        for node in 0..graph.len() as u32 {
            let mut size = 0;
            self.operands.clear();
            for touch in model.touches_of(node).iter().filter(|touch| touch.file == 0) {
                let writer = &mut self.writers[touch.value as usize];
                self.operands.extend(self.numbers.get(*writer as usize));
                if touch.writes {
                    // A result that is live out costs the same wherever it is computed.
                    size += if self.meter.states[touch.value as usize].counts() {
                        0
                    } else {
                        i32::from(touch.bytes)
                    };
                    *writer = node;
                }
            }
            self.operands.sort_unstable_by_key(|&(size, besides)| (besides, size));
            let need = self
                .operands
                .iter()
                .fold(0i32, |need, &(size, besides)| need.max(besides).saturating_add(size));
            self.numbers.push((size, need - size));
        }
        let uses = |node: u32| model.touches_of(node).iter().map(move |touch| (touch.value, node));
        self.users.fill(graph.values.len(), (0..graph.len() as u32).flat_map(uses));
    }
}

pub struct SethiUllman<'a> {
    problem: Problem<'a>,
    scratch: &'a mut Scratch,
    variant: Variant,
    placed: u32,
}

impl<'a> SethiUllman<'a> {
    /// The nodes must have been numbered.
    pub fn new(problem: Problem<'a>, scratch: &'a mut Scratch, variant: Variant) -> Self {
        refill(&mut scratch.is_available, problem.graph.len(), false);
        scratch.available.clear();
        scratch.urgent.clear();
        scratch.meter.reset(problem.model, true);
        Self { problem, scratch, variant, placed: 0 }
    }

    /// Whether the group ends at least as many bytes as it starts, going up.
    fn is_free(&mut self, leader: u32) -> bool {
        let (Problem { graph, model, .. }, meter) = (self.problem, &mut self.scratch.meter);
        let before = meter.levels;
        let first =
            group::<UP>(graph, leader).inspect(|&node| _ = meter.step::<true>(model, node)).last();
        let is_free = meter.levels[0] <= before[0] || meter.levels[1] < before[1];
        group::<DOWN>(graph, first.unwrap_or(leader))
            .for_each(|node| _ = meter.step::<false>(model, node));
        is_free || graph.node(leader).is(Node::MARKER)
    }
}

impl Rule for SethiUllman<'_> {
    fn offer(&mut self, node: u32, _ready: i32) {
        self.scratch.is_available[node as usize] = true;
        if self.placed > 0 && self.is_free(node) {
            return self.scratch.urgent.push(node);
        }
        let recency = if self.variant == Variant::Subtrees { self.placed } else { 0 };
        self.scratch.available.push((-self.scratch.numbers[node as usize].1, recency, node));
    }

    fn pick(&mut self) -> Option<u32> {
        let Scratch { urgent, available, is_available, .. } = self.scratch;
        let mut offered =
            std::iter::from_fn(|| urgent.pop().or_else(|| available.pop().map(|entry| entry.2)));
        offered.find(|&node| std::mem::take(&mut is_available[node as usize]))
    }

    fn place(&mut self, node: u32, _ready: i32) -> i32 {
        let Scratch { meter, users, urgent, is_available, .. } = self.scratch;
        self.placed += 1;
        meter.step::<true>(self.problem.model, node);
        let shared = self
            .problem
            .model
            .touches_of(node)
            .iter()
            .filter(|touch| !touch.writes && touch.bytes > 4);
        for touch in shared.filter(|_| self.variant == Variant::Clusters) {
            let cluster = users.get(touch.value);
            if cluster.len() <= LARGEST_CLUSTER + 1 {
                urgent.extend(cluster.iter().filter(|&&other| is_available[other as usize]));
            }
        }
        0
    }
}
