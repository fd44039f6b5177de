//! The dependence graph of one block, in flat arrays. Every edge runs forward in node order.

mod build;
mod edges;
mod explain;
mod operands;
mod shortcut;
mod tracker;
mod values;

pub use build::Builder;
pub use explain::{Dependence, Kind, dependences};
pub use operands::VALUE_SHIFT;
pub use values::{Value, ValueAccess};

/// No node, or the end of a list.
pub const NONE: u32 = u32::MAX;
/// The delay of an edge that the list scheduler obeys but that no time or bound depends on: a
/// delay slot may undo it, or it stands in for many others.
pub const SOFT: i32 = -(1 << 30);

#[derive(Clone, Copy, Default)]
pub struct Node {
    /// Cycles until the next instruction may issue.
    pub issue: i32,
    pub latency: i32,
    /// Cycles until it no longer holds up the end of the block.
    pub drain: i32,
    /// The delay before its registers may be written again.
    pub rewrite: i32,
    /// The delay before its sources may be written.
    pub source_hold: i32,
    /// Its index in the caller's block.
    pub instruction: u32,
    /// The last link from it.
    last_link: u32,
    pub opcode: u16,
    pub family: u16,
    /// Adjacency rules, as in the opcode table.
    pub leads: u8,
    pub follows: u8,
    pub flags: u16,
}

impl Node {
    pub const BARRIER: u16 = 1;
    /// Stays directly after the node before it.
    pub const JOINED: u16 = 1 << 1;
    /// Joined only as a later part of a split message.
    pub const SPLIT_PART: u16 = 1 << 2;
    pub const MARKER: u16 = 1 << 3;
    /// Has a delay slot that may be filled.
    pub const OPEN_SLOT: u16 = 1 << 4;
    /// The hardware does not wait for its result.
    pub const NO_INTERLOCK: u16 = 1 << 5;
    pub const LOADS: u16 = 1 << 6;
    pub const STORES: u16 = 1 << 7;
    pub const HAS_RESULT: u16 = 1 << 8;

    #[inline]
    pub fn is(&self, flag: u16) -> bool {
        self.flags & flag != 0
    }
}

/// An edge, seen from one of its ends.
#[derive(Clone, Copy)]
pub struct Edge {
    /// The other end.
    pub node: u32,
    /// The least distance between the two issues.
    pub delay: i32,
}

#[derive(Clone, Copy)]
pub struct Link {
    pub from: u32,
    pub to: u32,
    pub delay: i32,
    /// The link from the same node before this one.
    previous: u32,
}

#[derive(Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    /// Every edge, sorted by the node that it leads to.
    pub links: Vec<Link>,
    /// Where the links to each node start.
    link_starts: Vec<u32>,
    /// Parallel to the links, when asked for.
    reasons: Option<Vec<Dependence>>,
    /// The flags of all nodes together.
    pub flags: u16,
    /// Whether some node comes first in an adjacency rule.
    pub has_leaders: bool,
    /// Whether some edges forbid orders that are legal.
    pub narrowed: bool,
    pub filler: Node,
    /// Instructions that emit no code, each with the number of nodes before it.
    pub dummies: Vec<(u32, u32)>,
    /// Consecutive parts of a split message that are not next to each other.
    pub parted: Vec<(u32, u32)>,
    pub values: Vec<Value>,
    /// In node order.
    pub value_accesses: Vec<ValueAccess>,
}
crate::scratch::reserves!(Graph: links, dummies, parted, values, value_accesses);

impl Graph {
    #[inline]
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    #[inline]
    pub fn node(&self, node: u32) -> &Node {
        &self.nodes[node as usize]
    }

    #[inline]
    pub fn predecessors(&self, node: u32) -> impl ExactSizeIterator<Item = Edge> + Clone {
        let starts = &self.link_starts[node as usize..][..2];
        let links = &self.links[starts[0] as usize..starts[1] as usize];
        links.iter().map(|link| Edge { node: link.from, delay: link.delay })
    }

    pub fn predecessor_counts(&self) -> impl Iterator<Item = u32> {
        self.link_starts.windows(2).map(|starts| starts[1] - starts[0])
    }

    /// The latest first.
    #[inline]
    pub fn successors(&self, node: u32) -> impl Iterator<Item = Edge> + Clone {
        let mut at = self.node(node).last_link;
        std::iter::from_fn(move || {
            let link = self.links.get(at as usize)?;
            at = link.previous;
            Some(Edge { node: link.to, delay: link.delay })
        })
    }

    #[inline]
    pub fn has(&self, flag: u16) -> bool {
        self.flags & flag != 0
    }

    pub fn join_split_parts(&mut self, joined: bool) {
        for node in self.nodes.iter_mut().filter(|node| node.is(Node::SPLIT_PART)) {
            node.flags =
                if joined { node.flags | Node::JOINED } else { node.flags & !Node::JOINED };
        }
    }

    /// Whether an order may need fillers.
    pub fn needs_padding(&self) -> bool {
        self.has_leaders || self.has(Node::OPEN_SLOT | Node::NO_INTERLOCK)
    }

    /// Whether the node after this one is joined to it.
    #[inline]
    pub fn joins_next(&self, node: u32) -> bool {
        self.nodes.get(node as usize + 1).is_some_and(|next| next.is(Node::JOINED))
    }
}
