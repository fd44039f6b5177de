//! All the code that belongs to one vendor or one input format.
//!
//! A target may provide a `Format`, which reads its text, and hooks for the mechanisms that a
//! description's tables cannot express. `formats` lists the formats, and `target_of` picks a machine's
//! hooks by the tables that its description has, not by its name.
//!
//! This folder may import `text` and all that lies below it. No target imports another target.

mod formats;
pub mod intel;
mod kernel_text;
pub mod llvm;
mod sparc;
#[cfg(all(test, feature = "load"))]
mod stall_counts;

pub use formats::{FORMATS, format_of_path, format_of_text};
pub use kernel_text::{KERNEL_TEXT, block_text, kernel_text, read_kernel_text};
pub use llvm::MIR;
pub use sparc::SPARC;

use crate::hooks::Target;

/// Returns the hooks that a machine needs, judging by the tables that its description has.
pub fn target_of(tables: &sched_desc::tables::Tables) -> Target {
    let mut target = Target::default();
    for equip in [intel::equip, llvm::equip] {
        equip(tables, &mut target);
    }
    target
}
