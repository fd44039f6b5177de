//! Text in and out. A reader only turns text into table look-ups, and the writer only moves lines.

mod collector;
mod compare;
mod cursor;
mod fixtures;
mod flags;
mod format;
mod given;
mod intel;
mod jumps;
mod kernel_text;
mod listing;
mod mir;
mod names;
mod pair;
mod registry;
mod rewrite;
mod source_lines;
mod sparc;
mod writer;
#[cfg(feature = "cli")]
pub mod zebin;

pub use format::Format;
pub use intel::INTEL;
pub use kernel_text::{KERNEL_TEXT, block_text, kernel_text, read_kernel_text};
pub use listing::{ListedKernel, Listing};
pub use mir::MIR;
pub use registry::{FORMATS, format_of_path, format_of_text};
pub use source_lines::{SourceLine, SourceLines};
pub use sparc::SPARC;
pub use writer::{NewName, Outcome};
