//! The layer between an application and its GPU driver, for `gensched run` and `gensched tune`.
//!
//! It is a shared library that `build.rs` compiles and the command carries within itself. It schedules
//! nothing: it sends each program binary to the command (`link`), and loads what comes back. No work of the
//! scheduler therefore happens in the application's process. It uses only the standard library.

#![cfg(all(target_os = "linux", target_env = "gnu", target_arch = "x86_64"))]
// The whole library consists of C functions that call other C functions, with the application's pointers. Each
// is as safe as the application's own call, and the names are those of the two interfaces.
#![allow(unsafe_code, non_snake_case, clippy::too_many_arguments)]

mod level_zero;
mod link;
mod opencl;
mod turns;
// Each side leaves some of this unused.
#[allow(dead_code)]
mod wire;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// One of the driver's objects, or 0 for none.
type Handle = usize;

/// Intel's number among the makers of PCI devices.
const INTEL: u32 = 0x8086;
const OTHER_VENDOR: &str = "its programs are unchanged, as it is not an Intel GPU";
/// Each version would have its own copy of them, which the others and the application do not see.
const HAS_VARIABLES: &str = "a program is unchanged: it has variables of its own in global memory";
const NOT_LOADED: &str =
    "a program is unchanged: the driver did not load the scheduled binary as it is";

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs work that the application can do without. A panic in it gives `None`.
fn guarded<T>(work: impl FnOnce() -> Option<T>) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok().flatten()
}
