//! Bottom-up: a result with one use is computed directly before it, where it can stay in the
//! accumulator and needs no register.

use sched_desc::tables::Trait;

use super::Ranked;
use crate::analysis::pressure::Meter;
use crate::graph::{NONE, Node};
use crate::schedule::list::{Rule, UP};
use crate::schedule::problem::Problem;
use crate::scratch::refill;

#[derive(Default)]
pub struct Pairs {
    /// For each node, the one that would take its result from the accumulator.
    consumers: Vec<u32>,
    producers: Vec<u32>,
    meter: Meter,
}
crate::scratch::reserves!(Pairs: consumers, producers, meter);

impl Pairs {
    pub fn find(&mut self, problem: &Problem<'_>) {
        let Problem { tables, graph, model } = problem;
        let room = tables.file_of_class("accumulator").map_or(0, |file| tables.whole(file).end);
        refill(&mut self.consumers, graph.len(), NONE);
        refill(&mut self.producers, graph.values.len(), NONE);
        self.meter.reset(model, false);
        for (at, node) in (0..).zip(&graph.nodes) {
            let qualifies = tables.opcodes[usize::from(node.opcode)].is(Trait::Accumulates);
            for touch in model
                .touches_of(at)
                .iter()
                .filter(|touch| touch.file == 0 && u32::from(touch.bytes) <= room)
            {
                let state = self.meter.states[touch.value as usize];
                let (was_live, is_live) = (state.counts(), state.after(touch, 1).counts());
                let starts = qualifies && touch.writes && !was_live && is_live;
                let producer = std::mem::replace(
                    &mut self.producers[touch.value as usize],
                    if starts { at } else { NONE },
                );
                if qualifies && producer != NONE && !is_live {
                    self.consumers[producer as usize] = at;
                }
            }
            self.meter.step::<false>(model, at);
        }
    }

    /// How many pairs are next to each other in a sequence.
    pub fn count(&self, problem: &Problem<'_>, sequence: &[u32]) -> u32 {
        let code = sequence.iter().filter(|&&at| {
            problem.graph.nodes.get(at as usize).is_some_and(|node| !node.is(Node::MARKER))
        });
        code.clone()
            .zip(code.skip(1))
            .filter(|&(&first, &second)| self.consumers[first as usize] == second)
            .count() as u32
    }
}

pub struct Accumulator<'a> {
    pairs: &'a Pairs,
    available: &'a mut Ranked,
    latest: u32,
    partner: Option<u32>,
}

impl<'a> Accumulator<'a> {
    pub fn new(pairs: &'a Pairs, available: &'a mut Ranked) -> Self {
        available.clear();
        Self { pairs, available, latest: NONE, partner: None }
    }
}

impl Rule for Accumulator<'_> {
    fn offer(&mut self, node: u32, _ready: i32) {
        match self.partner {
            None if self.latest != NONE && self.pairs.consumers[node as usize] == self.latest => {
                self.partner = Some(node)
            }
            Some(other) if other < node && self.pairs.consumers[node as usize] == self.latest => {
                self.partner = Some(node);
                self.available.push::<UP>(other, 0);
            }
            _ => self.available.push::<UP>(node, 0),
        }
    }

    fn pick(&mut self) -> Option<u32> {
        self.partner.take().or_else(|| self.available.pop::<UP>())
    }

    fn place(&mut self, node: u32, _ready: i32) -> i32 {
        self.latest = node;
        0
    }
}
