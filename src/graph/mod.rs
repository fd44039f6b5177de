//! The dependence graph of one block, and its one builder.

pub mod banks;
mod build;
mod delays;
mod edges;
mod node;
mod reason;
mod tracker;
mod values;

pub use build::{Builder, dependences};
pub use edges::{DOWN, Edge, Graph, Link, SOFT, UP};
pub use node::{Node, NodeId};
pub use reason::{Dependence, Kind};
pub use values::{Value, ValueId};
