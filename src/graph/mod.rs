//! The dependence graph of one block, and its one builder.

pub mod banks;
mod build;
mod delays;
mod edges;
mod node;
mod reason;
mod stated;
mod tracker;
mod values;

pub use build::Builder;
pub use edges::{DOWN, Edge, Graph, Link, SOFT, UP};
pub use node::{Node, NodeId};
pub use reason::{DependenceKind, Reason};
pub use values::{Value, ValueId};
