//! Turns conflicts into edges: one for each pair of nodes, with the longest delay.

use sched_desc::tables::{Access, Tables};

use super::tracker::Conflicts;
use super::{Dependence, Edge, Graph, Kind, Node, SOFT};
use crate::Place;
use crate::ir::effects::Effect;

#[derive(Clone, Copy, Default)]
pub struct Outgoing {
    /// One past the position of the node's latest edge.
    latest: u32,
    pub count: u32,
}

/// The edges into the node being added.
#[derive(Default)]
pub struct Edges {
    pub outgoing: Vec<Outgoing>,
    /// Parallel to the graph's edges, when asked for.
    pub reasons: Option<Vec<Dependence>>,
    /// The position of the node's first edge.
    pub first: u32,
}

impl Edges {
    #[inline(always)]
    pub fn add(
        &mut self,
        graph: &mut Graph,
        from: u32,
        delay: i32,
        why: impl FnOnce() -> (Kind, Option<Place>),
    ) {
        let outgoing = &mut self.outgoing[from as usize];
        if outgoing.latest > self.first {
            let edge = &mut graph.predecessors[outgoing.latest as usize - 1];
            edge.delay = edge.delay.max(delay);
        } else {
            graph.predecessors.push(Edge { node: from, delay });
            *outgoing =
                Outgoing { latest: graph.predecessors.len() as u32, count: outgoing.count + 1 };
        }
        if let Some(reasons) = &mut self.reasons {
            let (kind, place) = why();
            let reason = Dependence { from, to: graph.nodes.len() as u32, kind, delay, place };
            record(reasons, outgoing.latest as usize - 1, reason);
        }
    }
}

#[cold]
fn record(reasons: &mut Vec<Dependence>, at: usize, reason: Dependence) {
    match reasons.get_mut(at) {
        None => reasons.push(reason),
        Some(old) if (reason.delay, old.kind) > (old.delay, reason.kind) => *old = reason,
        Some(_) => {}
    }
}

/// Adds the edges for one effect of the node being added.
pub struct EffectEdges<'a> {
    pub tables: &'a Tables,
    pub graph: &'a mut Graph,
    pub edges: &'a mut Edges,
    pub effect: Effect,
    pub family: u16,
    /// A register, on a machine without bypasses or missing interlocks, before any delay slot.
    pub ordinary: bool,
}

impl Conflicts for EffectEdges<'_> {
    #[inline(always)]
    fn found(&mut self, from: u32, earlier: Access) {
        // The node being added is not in the list yet, so it never depends on itself.
        let Some(node) = self.graph.nodes.get(from as usize) else { return };
        let later = self.effect.access;
        let delay = match (earlier, later) {
            _ if !self.ordinary => self.special_delay(node, earlier),
            _ => register_delay(node, earlier, later),
        };
        let (tables, place) = (self.tables, self.effect.place);
        self.edges.add(self.graph, from, delay, || {
            let in_memory = tables.files[usize::from(place.file)].memory;
            (Kind::between(earlier, later, in_memory), Some(place))
        });
    }
}

#[inline(always)]
fn register_delay(node: &Node, earlier: Access, later: Access) -> i32 {
    match (earlier, later) {
        (Access::Write, Access::Read) => node.latency,
        (Access::Write, Access::Write) => node.rewrite,
        (Access::Read, Access::Write | Access::Clobber) => node.issue.max(node.source_hold.into()),
        _ => node.issue,
    }
}

impl EffectEdges<'_> {
    fn special_delay(&self, node: &Node, earlier: Access) -> i32 {
        let Effect { place, access, source, late, .. } = self.effect;
        let file = &self.tables.files[usize::from(place.file)];
        let is_flow = (earlier, access) == (Access::Write, Access::Read);
        let unguarded = earlier == Access::Write && node.is(Node::NO_INTERLOCK) && !file.memory;
        if unguarded {
            return node.latency;
        } else if late {
            return SOFT;
        } else if file.memory {
            let own = self.tables.families[usize::from(node.family)].memory_latency;
            let waits = is_flow && !file.read_only;
            return if waits {
                own.map_or(node.latency, i32::from).max(node.issue)
            } else {
                node.issue
            };
        }
        let mut bypasses = self.tables.bypasses.iter().filter(|bypass| {
            is_flow
                && bypass.from.contains(&node.family)
                && bypass.to.contains(&self.family)
                && bypass.file.is_none_or(|file| file == place.file)
                && bypass.source.is_none_or(|position| position == source)
        });
        let bypass = bypasses.next().map(|bypass| node.issue.max(bypass.latency.into()));
        bypass.unwrap_or_else(|| register_delay(node, earlier, access))
    }
}
