//! An instruction scheduler generated from declarative machine descriptions.
//!
//! Fill a [`Block`], or implement [`Instructions`] for your own type, and hand it to a [`Scheduler`].
//! A [`Kernel`] holds several blocks, so that waits, renaming and liveness can reach across them.
//! [`check`] confirms that an order is legal, however it was found, and [`timeline`] says where and why
//! an order stalls. All cycle counts come from a model of the machine, not from measurement.
//!
//! ```
//! use gensched::machines::gen7;
//! use gensched::{Options, Scheduler, block, check};
//!
//! let block = block! { gen7 simd 8;
//!     r2 = ADD(8) r1, 1;
//!     r3 = MUL(8) r2, r2;
//!     r4 = UNTYPED_READ(8) r5;
//! };
//! let mut scheduler = Scheduler::new(&gen7::MACHINE);
//! let schedule = scheduler.schedule(&block, &Options::new())?;
//! assert_eq!((schedule.cycles_before(), schedule.cycles_after()), (185, 161));
//! check(&gen7::MACHINE, &block, schedule.order())?;
//! # Ok::<(), gensched::Error>(())
//! ```

#![warn(missing_docs)]
// Reports, comparisons and tuning are reached from the command line only, and tuning only where the layer is built.
#![cfg_attr(not(has_layer), allow(dead_code, unused_imports))]

mod analysis;
mod api;
mod check;
#[cfg(feature = "cli")]
mod cli;
mod effects;
mod error;
mod explain;
mod graph;
mod hooks;
mod index;
mod ir;
mod limits;
mod machine;
mod model;
mod passes;
#[allow(missing_docs, reason = "reached only through `__private`")]
mod pipeline;
mod place;
#[cfg(feature = "cli")]
mod report;
mod schedule;
mod scratch;
#[allow(missing_docs, reason = "reached only through `__private`")]
mod targets;
#[allow(missing_docs, reason = "reached only through `__private`")]
mod text;

pub use analysis::Pressure;
pub use api::{
    KernelWaits, Liveness, Renamed, Scheduler, check_renamed, check_waits, dependences, timeline,
    timeline_renamed, timeline_with_waits,
};
pub use check::check;
pub use error::{Error, ErrorKind};
pub use explain::{Dependence, Issue, Stall};
pub use graph::DependenceKind;
pub use ir::{
    Block, BlockViews, Blocks, Instruction, Instructions, Kernel, Operand, Relation, Step,
};
pub use machine::{AnyOpcode, Machine, MachineOpcode, Pipe, RegisterFile};
pub use model::Pace;
pub use place::Place;
pub use schedule::{Effort, Goal, KernelSchedule, Objective, Options, Schedule, Strategy};
pub use targets::intel::{Pipes, Wait, WaitedStep};
pub use targets::{block_text, kernel_text, read_kernel_text};

/// The built-in machines: a module for each file in `machine/`.
pub mod machines {
    include!(concat!(env!("OUT_DIR"), "/modules.rs"));
}

include!(concat!(env!("OUT_DIR"), "/macro.rs"));

/// Writes a [`Block`] in the notation of kernel text, with typed opcodes and registers.
///
/// The machine's module comes first, then optionally the dispatch width. `%x` is the Rust
/// variable `x`, which holds a [`Place`].
///
/// ```
/// use gensched::machines::gen7;
/// use gensched::{Instructions, Place, block};
///
/// let x = Place::value(0, 64);
/// let block = block! { gen7 simd 16;
///     %x, f0[0:2] = CMP(16) r2[0:64], 0;
///     r6[0:64] = MOV(16) %x if f0[0:2];
/// };
/// assert_eq!(block.instruction(1).opcode(), gen7::Opcode::Mov);
/// ```
#[macro_export]
macro_rules! block {
    ($($text:tt)*) => { $crate::__private::block!($crate, $($text)*) };
}

/// The items that generated code, the `gensched` binary, the C interface and this project's tests need.
/// They are not a
/// stable interface.
#[doc(hidden)]
pub mod __private {
    pub use crate::api::{issue_cycles_along, llvm};
    #[cfg(feature = "cli")]
    pub use crate::cli::main;
    pub use crate::effects::touched_bytes;
    pub use crate::machine::{Description, opcode};
    pub use crate::pipeline::{finish_kernel, render};
    pub use crate::place::register;
    pub use crate::schedule::{Pruning, renaming, without};
    pub use crate::targets::intel::INTEL;
    #[cfg(feature = "cli")]
    pub use crate::targets::intel::zebin::Container;
    pub use crate::targets::{KERNEL_TEXT, MIR, SPARC, format_of_path};
    pub use crate::text::{Format, Listing, Outcome};
    pub use sched_desc::tables;
    pub use sched_macros::{block, machine};
}
