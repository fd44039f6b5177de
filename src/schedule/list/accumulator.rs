//! Schedules bottom-up so that a result with one use is computed directly before that use. The result can
//! then stay in the accumulator, and needs no register.

use sched_desc::tables::Trait;

use super::core::{Core, Rule};
use super::queues::Ranked;
use crate::analysis::GENERAL;
use crate::graph::{Flags, NodeId, UP, ValueId};
use crate::index::ById;
use crate::model::{Meter, Problem};
use crate::scratch::refill;

#[derive(Default)]
pub struct Accumulator {
    core: Core,
    available: Ranked,
    /// For each node, the node that would take its result from the accumulator.
    consumers: ById<NodeId, NodeId>,
    producers: ById<ValueId, NodeId>,
    meter: Meter,
}
crate::scratch::reserves!(Accumulator: core, available, consumers, producers, meter);

impl Accumulator {
    pub fn run(&mut self, problem: &Problem<'_>) -> &[NodeId] {
        self.find_pairs(problem);
        let Self { core, available, consumers, .. } = self;
        core.run::<UP>(
            problem,
            &mut Pairing { consumers, available, latest: NodeId::NONE, partner: None },
        )
    }

    /// Counts the pairs from the last run whose two nodes are adjacent in `order`.
    pub fn pairs_in(&self, problem: &Problem<'_>, order: &[NodeId]) -> u32 {
        debug_assert_eq!(self.consumers.len(), order.len());
        let code = order.iter().filter(|&&at| !problem.graph.nodes[at].is(Flags::MARKER));
        code.clone()
            .zip(code.skip(1))
            .filter(|&(&first, &second)| self.consumers[first] == second)
            .count() as u32
    }

    /// Fills in `consumers`. A pair is the write of a value that fits the accumulator and the value's
    /// only use, where both opcodes can use the accumulator.
    fn find_pairs(&mut self, problem: &Problem<'_>) {
        let Problem { tables, graph, pressure, .. } = problem;
        let room =
            tables.file_of_class("accumulator").map_or(0, |file| tables.whole(file).end as i32);
        refill(&mut self.consumers, graph.len(), NodeId::NONE);
        refill(&mut self.producers, problem.pressure.value_count(), NodeId::NONE);
        self.meter.go_to_start(pressure);
        for (at, node) in graph.nodes.entries() {
            let qualifies = tables.opcodes[usize::from(node.opcode)].is(Trait::Accumulates);
            for touch in pressure
                .touches_of(at)
                .iter()
                .filter(|it| it.counts_in(GENERAL) && it.bytes() <= room)
            {
                let state = self.meter.states[touch.value];
                let (was_live, is_live) = (state.counts(), state.after(touch).counts());
                let starts = qualifies && touch.writes && !was_live && is_live;
                let producer = self.producers[touch.value];
                self.producers[touch.value] = if starts { at } else { NodeId::NONE };
                if qualifies && producer != NodeId::NONE && !is_live {
                    self.consumers[producer] = at;
                }
            }
            self.meter.forward(pressure, at);
        }
    }
}

struct Pairing<'a> {
    consumers: &'a ById<NodeId, NodeId>,
    available: &'a mut Ranked,
    latest: NodeId,
    /// An available producer of the latest node, which goes next. Of several, it is the last in the
    /// input.
    partner: Option<NodeId>,
}

impl Rule for Pairing<'_> {
    fn offer(&mut self, node: NodeId, _ready: i32) {
        let feeds_latest = self.latest != NodeId::NONE && self.consumers[node] == self.latest;
        let is_partner = feeds_latest && self.partner < Some(node);
        if let Some(other) = if is_partner { self.partner.replace(node) } else { Some(node) } {
            self.available.push::<UP>(other, 0);
        }
    }

    fn pick(&mut self) -> Option<NodeId> {
        self.partner.take().or_else(|| self.available.pop::<UP>())
    }

    fn place(&mut self, node: NodeId, _ready: i32) -> i32 {
        self.latest = node;
        0
    }
}
