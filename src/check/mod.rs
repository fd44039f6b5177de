//! The checker. It shares the lowering with the scheduler, and no logic.

mod bytes;
mod facts;
mod layout;
mod merges;
mod order;
mod seams;
mod waits;

pub use merges::check_merges;
pub use order::{check, check_followed};
pub use seams::check_seams;
pub use waits::{Missing, Rigour, check_lines, check_waits, explicit_waits};
