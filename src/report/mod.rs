//! Shows why a kernel takes the cycles that it does: as text, as a web page, or as a graph.
//!
//! `kernel` and `block` work out the figures, by running the old and the new order through the machine
//! model. `summary` puts the figures into words, and `text` and `html` lay them out. `graph` and `flow`
//! build the dependence and control-flow graphs of the input, which `drawing` prints.
//!
//! This folder may import every module except `cli`.

mod block;
mod drawing;
mod flow;
mod graph;
mod html;
mod kernel;
mod labels;
pub mod pace;
mod summary;
mod text;

pub use drawing::{GraphFormat, draw};
pub use flow::flow;
pub use graph::graph;
pub use html::page;
pub use kernel::{Selection, Subject};
pub use summary::count;
pub use text::text;
