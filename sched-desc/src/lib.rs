//! Machine descriptions: TOML in, flat [`tables`] out.
//!
//! The build script, the macros and the run-time loader all come through [`compile`], so they
//! agree. This crate is an internal part of `gensched` and promises no stable interface.

mod suggest;
pub mod tables;

#[cfg(feature = "compile")]
mod compile;
#[cfg(feature = "generate")]
pub mod generate;

#[cfg(feature = "compile")]
pub use compile::*;
pub use suggest::unknown;
