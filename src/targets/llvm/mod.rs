//! Support for the machines that are reached through LLVM.
//!
//! `mir` reads LLVM's machine IR for any target, and `names` and `limits` say what its words mean, there
//! and in the plug-in. `counters` and `clauses` are for AMD's GPUs, whose waits LLVM inserts after
//! scheduling: one predicts the cost of those waits, and the other gathers memory accesses into clauses.
//! `draft` writes a description from LLVM's tables.
//!
//! This folder may import `text` and all that lies below it, but no other target.

mod clauses;
mod counters;
#[cfg(feature = "cli")]
pub mod draft;
pub mod limits;
mod mir;
pub mod names;

pub use mir::MIR;
use sched_desc::tables::Tables;

use crate::hooks::Target;

/// Adds the hooks that a machine needs if its description has wait counters or clauses.
pub fn equip(tables: &Tables, target: &mut Target) {
    if tables.has_counters {
        target.later_waits = Some(|| Box::new(counters::Counters::default()));
        target.last_pass = Some(|| Box::new(clauses::Clauses::default()));
    }
}
