//! A machine, as the engine sees it.

mod find;
mod handle;
mod opcode;
mod timing;

#[cfg(feature = "cli")]
pub use find::library;
pub use handle::{Description, Machine};
pub use opcode::{AnyOpcode, MachineOpcode, opcode};
pub use timing::{Timing, bypass, timing, worst_latency};
