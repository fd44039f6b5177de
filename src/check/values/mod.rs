//! Checks that a kernel with new registers, new forms and fewer copies computes the same as the original.
//!
//! `numbering` runs both versions of a block on symbols, and `kernel` checks that every read sees the
//! same value in both. A copy passes its symbols on, so removing one changes no read. `follow` finds which
//! bytes of the two versions are equal where each block starts, and keeps those facts as `equalities`.
//! `placement` checks the changes against the machine's rules. When the two versions come as separate
//! texts, `matching` first pairs up their instructions.
//!
//! The check never sees the renamer's webs, and uses liveness only to choose which facts to keep. It
//! compares values as 64-bit hashes. It takes the description's word that each of its forms is exact.
//!
//! This folder may import the order checker, and the same layers as the rest of `check`.

mod equalities;
mod file;
mod follow;
mod kernel;
mod matching;
mod numbering;
mod placement;

pub use follow::follow;
pub use kernel::{Versions, check_all_but_values, check_values, compare_reads};
pub use matching::match_instructions;
pub use placement::Rules;
