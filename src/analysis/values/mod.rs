//! Liveness of virtual registers. Its time and memory follow what the blocks mention, however many
//! values pass through them.

mod dataflow;
mod liveness;
mod mentions;
mod sets;

pub use liveness::ValueLiveness;
