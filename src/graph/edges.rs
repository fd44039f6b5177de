//! Turns conflicts into edges: one for each pair of nodes, with the longest delay.

use sched_desc::tables::{Access, Tables};

use super::tracker::Conflicts;
use super::{Dependence, Graph, Kind, Link, Node, SOFT};
use crate::Place;
use crate::ir::effects::Effect;

impl Graph {
    /// Adds an edge to the node that is about to be pushed, and returns its position.
    ///
    /// That node is not in the list yet, so it never depends on itself.
    #[inline(always)]
    pub(super) fn link(&mut self, from: u32, delay: impl FnOnce(&Node) -> i32) -> Option<usize> {
        let to = self.nodes.len() as u32;
        let node = self.nodes.get_mut(from as usize)?;
        let delay = delay(node);
        match self.links.get_mut(node.last_link as usize).filter(|link| link.to == to) {
            Some(link) => link.delay = link.delay.max(delay),
            None => {
                let previous = std::mem::replace(&mut node.last_link, self.links.len() as u32);
                self.links.push(Link { from, to, delay, previous });
            }
        }
        Some(node.last_link as usize)
    }

    /// As [`Self::link`], noting the reason if reasons are kept.
    pub(super) fn link_because(&mut self, from: u32, delay: i32, kind: Kind, place: Option<Place>) {
        let to = self.nodes.len() as u32;
        if let (Some(at), Some(reasons)) = (self.link(from, |_| delay), &mut self.reasons) {
            record(reasons, at, Dependence { from, to, kind, delay, place });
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

/// Adds the edges for a register access on a machine without bypasses or missing interlocks.
pub struct PlainEdges<'a>(pub &'a mut Graph, pub Access);

impl Conflicts for PlainEdges<'_> {
    #[inline(always)]
    fn found(&mut self, from: u32, earlier: Access) {
        let later = self.1;
        self.0.link(from, |node| register_delay(node, earlier, later));
    }
}

/// Adds the edges for any effect.
pub struct EffectEdges<'a> {
    pub tables: &'a Tables,
    pub graph: &'a mut Graph,
    pub effect: Effect,
    pub family: u16,
}

impl Conflicts for EffectEdges<'_> {
    fn found(&mut self, from: u32, earlier: Access) {
        let Some(node) = self.graph.nodes.get(from as usize) else { return };
        let Effect { place, access, .. } = self.effect;
        let file = &self.tables.files[usize::from(place.file)];
        let in_bytes = Place {
            start: place.start << file.granule_shift,
            end: place.end << file.granule_shift,
            ..place
        };
        self.graph.link_because(
            from,
            self.delay(node, earlier),
            Kind::between(earlier, access, file.memory),
            Some(in_bytes),
        );
    }
}

#[inline(always)]
fn register_delay(node: &Node, earlier: Access, later: Access) -> i32 {
    match (earlier, later) {
        (Access::Write, Access::Read) => node.latency,
        (Access::Write, Access::Write) => node.rewrite,
        (Access::Read, Access::Write | Access::Clobber) => node.source_hold,
        _ => node.issue,
    }
}

impl EffectEdges<'_> {
    fn delay(&self, node: &Node, earlier: Access) -> i32 {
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
