//! Shows why a block takes the cycles that it does: as text, as a page, or as a graph.

mod drawing;
mod flow;
mod graph;
mod html;
mod labels;
mod text;
mod timeline;

pub use drawing::{GraphFormat, draw};
pub use flow::flow;
pub use graph::graph;
pub use html::page;
pub use text::text;
pub use timeline::Subject;
