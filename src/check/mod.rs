//! The checkers, which confirm that a result does what its input did.
//!
//! They share the lowering with the scheduler, and no logic: they never see the dependence graph or
//! the renamer's webs. `edits` rebuilds the result from the scheduler's list of edits. `order`
//! replays a block's new order byte by byte, `rules` looks for matches of the description's rules,
//! `values` checks new registers, and `merges` checks coalescing. Each target checks its own waits.
//!
//! The checkers read the same description as the scheduler, so they cannot find an effect or a rule
//! that the description leaves out. They prove nothing about speed.
//!
//! This module may import the layers up to `passes`, and nothing from `schedule`.

mod bytes;
mod edits;
mod facts;
mod fall_through;
mod layout;
mod merges;
mod order;
mod relations;
mod rules;
mod values;

pub use edits::{Replayed, replay};
pub use fall_through::check_fall_through;
pub use merges::check_merges;
pub use order::{check, check_lowered};
pub use rules::check_kernel_rules;
pub use values::{
    Rules, Versions, check_all_but_values, check_values, compare_reads, follow, match_instructions,
};
