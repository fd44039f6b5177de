//! One block, as every strategy sees it.

use sched_desc::tables::Tables;

use crate::analysis::pressure::Model;
use crate::graph::Graph;

#[derive(Clone, Copy)]
pub struct Problem<'a> {
    pub tables: &'a Tables,
    pub graph: &'a Graph,
    /// Meaningful only if the graph has values.
    pub model: &'a Model,
}

impl Problem<'_> {
    pub fn has_values(&self) -> bool {
        !self.graph.values.is_empty()
    }

    /// Bytes of general registers, rounded up to whole ones.
    pub fn whole_registers(&self, bytes: i32) -> i32 {
        (bytes as u32).next_multiple_of(self.tables.files[0].bytes) as i32
    }
}
