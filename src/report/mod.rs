//! Shows why a block takes the cycles that it does: as text, as a page, or as a graph.

mod block;
mod drawing;
mod flow;
mod graph;
mod html;
mod kernel;
mod labels;
mod summary;
mod text;

pub use drawing::{GraphFormat, draw};
pub use flow::flow;
pub use graph::graph;
pub use html::page;
pub use kernel::{Selection, Subject};
pub use text::text;
