//! The C interface, which wraps the public Rust interface. `include/gensched.h` is generated from this
//! crate, with its doc comments.
//!
//! C needs unmangled names and passes raw pointers, so this crate has `unsafe` code.
//! Objects arrive as references and boxes. Arrays and strings arrive as raw pointers, which only
//! `arguments` reads through.

#![allow(clippy::missing_safety_doc, reason = "the top of the header has the rules, once")]

mod arguments;
pub mod code;
pub mod error;
pub mod explain;
pub mod kernel;
pub mod llvm;
pub mod machine;
pub mod result;
pub mod rewrite;
pub mod scheduler;
