//! A machine, as the engine sees it.

mod file;
mod find;
mod handle;
mod opcode;
mod timing;

pub use file::RegisterFile;
#[cfg(feature = "cli")]
pub use find::library;
pub use handle::{Description, Machine};
pub use opcode::{AnyOpcode, MachineOpcode, opcode};
pub use timing::{Timing, bypass, stated_latency, timing, worst_latency};
