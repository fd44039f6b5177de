//! The C interface, over the public Rust one. `include/gensched.h` is made from this.
//!
//! C needs unmangled names and passes raw pointers, so this is the one crate with `unsafe`. Objects
//! come as references and boxes, and only `arguments` follows a raw pointer.

#![allow(clippy::missing_safety_doc, reason = "the top of the header has the rules, once")]

mod arguments;
pub mod code;
pub mod error;
pub mod explain;
pub mod kernel;
pub mod machine;
pub mod result;
pub mod scheduler;
