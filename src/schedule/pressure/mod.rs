//! Passes that take an order and lower its peak.

mod polish;
mod squeeze;

pub use polish::Polish;
pub use squeeze::Squeeze;
