//! The checker. It shares the lowering with the scheduler, and no logic.

mod bytes;
mod facts;
mod layout;
mod order;
mod seams;

pub use order::check;
pub use seams::check_seams;
