//! The dependence graph of one block, in flat arrays. Every edge runs forward in node order.

mod build;
mod edges;
mod explain;
mod tracker;
mod values;

pub use build::Builder;
pub use explain::{Dependence, Kind};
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
    /// Its index in the caller's block.
    pub instruction: u32,
    pub opcode: u16,
    pub family: u16,
    pub source_hold: u16,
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

#[derive(Clone, Copy, Default)]
pub struct Edge {
    /// The other end.
    pub node: u32,
    /// The least distance between the two issues.
    pub delay: i32,
}

#[derive(Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    predecessor_starts: Vec<u32>,
    predecessors: Vec<Edge>,
    successor_starts: Vec<u32>,
    successors: Vec<Edge>,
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
    /// In node order, and within a node the reads first.
    pub value_accesses: Vec<ValueAccess>,
}

impl Graph {
    #[inline]
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn edge_count(&self) -> usize {
        self.predecessors.len()
    }

    #[inline]
    pub fn node(&self, node: u32) -> &Node {
        &self.nodes[node as usize]
    }

    #[inline]
    pub fn predecessors(&self, node: u32) -> &[Edge] {
        let starts = &self.predecessor_starts[node as usize..][..2];
        &self.predecessors[starts[0] as usize..starts[1] as usize]
    }

    #[inline]
    pub fn successors(&self, node: u32) -> &[Edge] {
        let starts = &self.successor_starts[node as usize..][..2];
        &self.successors[starts[0] as usize..starts[1] as usize]
    }

    #[inline]
    pub fn has(&self, flag: u16) -> bool {
        self.flags & flag != 0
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

    /// Fills the successor lists, given each node's number of successors.
    fn link_successors(&mut self, counts: impl Iterator<Item = u32>) {
        let mut end = 0;
        self.successor_starts.clear();
        self.successor_starts.extend(counts.chain([0]).map(|count| {
            end += count;
            end
        }));
        self.successors.clear();
        self.successors.resize(self.predecessors.len(), Edge::default());
        for (node, starts) in self.predecessor_starts.windows(2).enumerate().rev() {
            for edge in &self.predecessors[starts[0] as usize..starts[1] as usize] {
                let slot = &mut self.successor_starts[edge.node as usize];
                *slot -= 1;
                self.successors[*slot as usize] = Edge { node: node as u32, delay: edge.delay };
            }
        }
    }
}
