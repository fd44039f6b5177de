//! The analyses that span blocks: control flow, loop depth, liveness and interference.
//!
//! There are two kinds of liveness. `values` follows virtual registers before allocation, and sums up
//! each block's edges in a `Boundary`, so that blocks can be scheduled one at a time. `registers`
//! follows physical registers for renaming, by byte and by lane, because a masked write kills a byte
//! only in the lanes that run.
//!
//! This module may import the layers up to `effects`.

mod boundary;
mod control;
mod flow;
mod interference;
mod levels;
mod live_bytes;
mod loops;
mod registers;
mod values;

pub use boundary::{Boundary, Crossing, StatedBoundary};
pub use control::{Control, Frame};
pub use flow::{BlockId, Flow};
pub use interference::{Excerpt, ValueCopy, copy_at, interferences};
pub use levels::{
    FILES, GENERAL, Levels, Pressure, TUPLES, counts_tuples, highest, is_within, raised, sum,
    with_level,
};
pub use live_bytes::{LiveBytes, NOBODY};
pub use loops::{USUAL_TRIPS, loop_depths, weighted, weights};
pub use registers::RegisterLiveness;
pub use values::ValueLiveness;
