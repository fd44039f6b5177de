//! Gives new registers to the temporaries in a region of a block, or to all values of a kernel.
//!
//! A register allocator reuses a register as soon as it is free, which adds false dependences.
//! Renaming undoes the allocation within one region, so that the region can be scheduled as if it
//! came before allocation.
//!
//! [`Webs`] finds the accesses that must share registers, [`Lifted`] turns them into values for the
//! scheduler, and [`Packer`] finds registers for those values in the new order.
//!
//! [`Reallocation`] instead links the webs of all blocks, and packs them for a given order. That also
//! moves the values that cross blocks, removes copies, and can fit a kernel into a smaller mode.
//!
//! This folder may import the layers up to `hooks`. The code that drives it is in `schedule`.

mod kernel;
mod lift;
mod linked;
mod lives;
mod movable;
mod pack;
mod regions;
mod timeline;
mod webs;

pub use kernel::Reallocation;
pub use lift::Lifted;
pub use movable::Movable;
pub use pack::Packer;
pub use regions::{Region, regions};
pub use webs::Webs;
