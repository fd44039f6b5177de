//! Takes one kernel of a listing to the orders that are written: schedule, check, finish.

use std::time::{Duration, Instant};

use crate::check::check_followed;
use crate::effects::Effects;
use crate::error::Error;
use crate::formats::Listing;
use crate::ir::{Blocks, Step};
use crate::passes::{drop_last_fillers, drop_needless_fillers};
use crate::schedule::{KernelSchedule, Options, Scheduler};

pub struct Finished {
    pub schedule: KernelSchedule,
    /// For each block, what is written.
    pub orders: Vec<Vec<Step>>,
    /// What scheduling alone took.
    pub time: Duration,
}

/// `scheduler` must be for the kernel's machine.
pub fn finish_kernel(
    listing: &Listing<'_>,
    kernel: usize,
    scheduler: &mut Scheduler,
    options: &Options,
) -> Result<Finished, Error> {
    let (listed, locate) = (&listing.kernels[kernel], |error| listing.locate(kernel, error));
    let started = Instant::now();
    let schedule = scheduler.schedule_kernel(&listed.kernel, options).map_err(locate)?;
    let time = started.elapsed();
    let mut orders: Vec<Vec<Step>> =
        schedule.blocks().iter().map(|block| block.order().to_vec()).collect();
    for (at, order) in orders.iter_mut().enumerate() {
        let (block, is_last) = (listed.kernel.block(at), listing.ends_kernel(kernel, at));
        if is_last {
            drop_last_fillers(listed.machine.tables(), block, order);
        }
        check_followed(&listed.machine, block, order, !is_last)
            .map_err(|error| locate(error.in_block(at)))?;
    }
    if listing.style.is_contiguous && orders.iter().any(|order| order.last() == Some(&Step::Filler))
    {
        let tables = listed.machine.tables();
        drop_needless_fillers(tables, &Effects::of_kernel(tables, &listed.kernel)?, &mut orders);
    }
    Ok(Finished { schedule, orders, time })
}
