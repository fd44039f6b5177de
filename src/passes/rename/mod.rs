//! Gives the temporaries of a stretch of a block other registers.
//!
//! [`Webs`] finds the accesses that must share registers, [`Lifted`] turns them into values for the
//! scheduler, and [`Packer`] finds registers for those in the new order.

mod homes;
mod lift;
mod pack;
mod stretches;
mod timeline;
mod webs;

pub use homes::Homes;
pub use lift::Lifted;
pub use pack::{Fit, Packer};
pub use stretches::stretches;
pub use webs::Webs;
