//! Stores the graph in flat arrays. Every edge runs forward in node order.

use super::node::{Flags, Node, NodeId};
use super::reason::{DependenceKind, Reason};
use super::values::Values;
use crate::index::{ById, Id};
use crate::machine::Pipe;
use crate::place::Place;
use crate::scratch::{Reserve, refill, reserves};

/// The directions in which a block is walked, as the parameter `IS_UP`.
pub const DOWN: bool = false;
pub const UP: bool = true;

/// The delay of a *soft* edge. The list scheduler obeys such an edge, but no time or bound depends on it,
/// because filling a delay slot may reverse its two nodes.
pub const SOFT: i32 = -(1 << 30);

/// An edge, seen from one of its ends.
#[derive(Clone, Copy)]
pub struct Edge {
    /// The other end.
    pub node: NodeId,
    /// The fewest cycles from the issue of the earlier node to the issue of the later.
    pub delay: i32,
}

/// An edge as the graph stores it, with both its ends.
#[derive(Clone, Copy)]
pub struct Link {
    pub from: NodeId,
    pub to: NodeId,
    pub delay: i32,
    /// The position of the previous link from the same node. These positions chain a node's successors.
    pub(super) previous: u32,
}

#[derive(Default)]
pub struct Graph {
    pub nodes: ById<NodeId, Node>,
    /// Every edge, sorted by the node that it leads to.
    pub links: Vec<Link>,
    /// Where the links to each node start, and then where the last node's links end.
    pub(super) link_starts: Vec<u32>,
    /// The reason for each link, if the builder was made to explain.
    pub(super) reasons: Option<Vec<Reason>>,
    /// The flags of all nodes together.
    flags: Flags,
    /// A bit for each adjacency rule in which some node comes first.
    leads: u8,
    /// Whether some edges forbid orders that are legal. No bound may then rest on the edges.
    pub narrowed: bool,
    pub filler: Node,
    /// Consecutive parts of a split message that are not next to each other.
    pub parted: Vec<(NodeId, NodeId)>,
    pub values: Values,
    /// The pipe of the node being added.
    pub(super) next_pipe: Option<Pipe>,
}
reserves!(Graph: links, parted, values);

impl Graph {
    #[inline]
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    #[inline]
    pub fn predecessors(&self, node: NodeId) -> impl ExactSizeIterator<Item = Edge> + Clone {
        let starts = &self.link_starts[node.index()..][..2];
        let links = &self.links[starts[0] as usize..starts[1] as usize];
        links.iter().map(|link| Edge { node: link.from, delay: link.delay })
    }

    pub fn predecessor_counts(&self) -> impl Iterator<Item = u32> {
        self.link_starts.windows(2).map(|starts| starts[1] - starts[0])
    }

    /// Lists the edges from `node`, with the latest successor first.
    #[inline]
    pub fn successors(&self, node: NodeId) -> impl Iterator<Item = Edge> + Clone {
        let (links, mut at) = (self.links.as_slice(), self.nodes[node].last_link);
        std::iter::from_fn(move || {
            let link = links.get(at as usize)?;
            at = link.previous;
            Some(Edge { node: link.to, delay: link.delay })
        })
    }

    /// Calls `visit` with each edge that leads on from `node` in the given direction.
    #[inline(always)]
    pub fn for_each_onward<const IS_UP: bool>(&self, node: NodeId, visit: impl FnMut(Edge)) {
        if IS_UP {
            self.predecessors(node).for_each(visit)
        } else {
            self.successors(node).for_each(visit)
        }
    }

    /// Says whether some node has any of `flags`.
    #[inline]
    pub fn has(&self, flags: Flags) -> bool {
        self.flags.intersects(flags)
    }

    /// Says whether some node comes first in an adjacency rule.
    pub fn has_leaders(&self) -> bool {
        self.leads != 0
    }

    /// Says whether an order may need fillers.
    pub fn needs_padding(&self) -> bool {
        self.has_leaders() || self.has(Flags::OPEN_SLOT | Flags::NO_INTERLOCK)
    }

    /// Returns the reason for each link. The list is empty unless the builder was made to explain.
    pub fn reasons(&self) -> &[Reason] {
        self.reasons.as_deref().unwrap_or_default()
    }

    pub(super) fn clear(&mut self, nodes: usize) {
        self.nodes.clear();
        self.nodes.make_room(nodes);
        self.links.clear();
        refill(&mut self.link_starts, 1, 0);
        self.link_starts.make_room(nodes + 1);
        self.reasons.iter_mut().for_each(Vec::clear);
        self.parted.clear();
        self.values.clear();
        (self.flags, self.leads) = (Flags::empty(), 0);
    }

    /// Adds the node that the latest links lead to. It is a copy of `timed`, with `flags` added and
    /// `leads` set.
    #[inline(always)]
    pub(super) fn push(&mut self, timed: &Node, flags: Flags, leads: u8) -> &mut Node {
        let (flags, at) = (flags | timed.flags, self.nodes.next_id());
        (self.flags, self.leads) = (self.flags | flags, self.leads | leads);
        self.link_starts.push(self.links.len() as u32);
        self.nodes.extend_from_slice(std::slice::from_ref(timed));
        let node = &mut self.nodes[at];
        (node.flags, node.leads) = (flags, leads);
        node
    }

    /// Adds an edge from `from` to the node that is about to be pushed, and returns the edge's position.
    /// Two nodes have at most one edge between them, which takes the longest delay.
    ///
    /// No edge is added if `from` is not in the list of nodes. The new node is not there yet, so it never
    /// depends on itself, nor on [`NodeId::NONE`].
    #[inline(always)]
    pub(super) fn link(&mut self, from: NodeId, delay: impl FnOnce(&Node) -> i32) -> Option<usize> {
        let to = self.nodes.next_id();
        let node = self.nodes.get_mut(from)?;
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

    /// Works as [`Self::link`], and records the reason. `why` is called only if reasons are kept.
    #[inline(always)]
    pub(super) fn link_because(
        &mut self,
        from: NodeId,
        delay: i32,
        why: impl FnOnce() -> (DependenceKind, Option<Place>),
    ) {
        let to = self.nodes.next_id();
        if let (Some(at), Some(reasons)) = (self.link(from, |_| delay), &mut self.reasons) {
            let (kind, place) = why();
            Reason { from, to, kind, delay, place }.record(reasons, at);
        }
    }
}
