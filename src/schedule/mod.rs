//! The scheduler itself, which takes a lowered kernel to a list of edits.
//!
//! `run` has the entry points. `kernel` chooses the register limits, and `block` schedules each block
//! within them. A block goes through the steps that its effort's table in `efforts` lists. Each step in
//! `steps/` calls passes that propose orders: those in `list/`, `pressure/` and `exact/`. Every proposal
//! is finished by `finish/`, timed, and scored by `budget`. The best one is kept, and the input is always
//! a candidate.
//!
//! For allocated code, `rename` and `region` look for a faster order with new registers, and `waits` has
//! the machine's scheme write the waits. Searches are limited by steps and not by time, so results are
//! reproducible.
//!
//! This folder may import the top-level modules from `scratch` to `check`, and so no target.

mod allocated;
mod block;
mod budget;
mod choice;
mod efforts;
mod exact;
mod finish;
mod kernel;
mod list;
mod options;
mod orders;
mod pacing;
mod pressure;
mod random;
mod refine;
mod region;
mod rename;
mod repack;
mod result;
mod run;
mod steps;
mod tighten;
mod versions;
mod waits;

pub use exact::Pruning;
pub use options::{Effort, Goal, Loads, Objective, Options, Strategy, renaming, without};
pub use result::{KernelSchedule, Schedule};
pub use run::{Engine, Job, Outcome};
