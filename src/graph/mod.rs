//! The dependence graph of one block, and the only code that builds such a graph.
//!
//! A node is an instruction with its times. An edge says that one node must issue a given number of
//! cycles after another. `build` makes one pass over the block's effects. For each effect, `tracker`
//! finds the earlier nodes that conflict with it, byte by byte, and `delays` turns each conflict into an
//! edge. Every edge runs forward, so the nodes are already in topological order.
//!
//! The number of edges stays linear in the block. Where that takes edges which forbid some legal orders,
//! the graph is marked as *narrowed*, and no lower bound may rest on its edges.
//!
//! This folder may import the top-level modules from `scratch` to `analysis`.

mod build;
mod costs;
mod delays;
mod edges;
mod node;
mod reason;
mod stated;
mod timed;
mod tracker;
mod values;

pub use build::Builder;
pub use costs::{BANKED_SOURCES, Costs, OperandCosts, is_banked};
pub use edges::{DOWN, Edge, Graph, Link, SOFT, UP};
pub use node::{Flags, Node, NodeId};
pub use reason::{DependenceKind, Reason};
pub use timed::{TimedBlock, TimedBlocks, in_graph_order};
pub use values::{Value, ValueId, Values};
