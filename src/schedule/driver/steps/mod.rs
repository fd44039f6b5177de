//! The steps that `block` takes, a file each. They are methods of one [`Search`].

mod fit;
mod hoist;
mod named;
mod plain;
mod prove;
mod search;

pub use plain::{LONG_BLOCK, SHORT_BLOCK};
pub use search::{Memory, Search};
