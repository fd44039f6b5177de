//! Takes one kernel of a listing to the orders that are written: schedule, check, finish.

use std::time::{Duration, Instant};

use crate::check::{Rigour, check_followed};
use crate::effects::Effects;
use crate::error::Error;
use crate::formats::{Listing, Outcome};
use crate::ir::{Blocks, Step, WaitedStep};
use crate::passes::{drop_last_fillers, drop_needless_fillers};
use crate::schedule::{KernelSchedule, Options, Scheduler};

pub struct Finished {
    pub schedule: KernelSchedule,
    /// For each block, what is written.
    orders: Vec<Vec<Step>>,
    /// The same with the waits, where those are ours to write.
    lines: Option<Vec<Vec<WaitedStep>>>,
    is_unchanged: bool,
    /// What scheduling alone took, with the waits.
    pub time: Duration,
}

impl Finished {
    pub fn outcome(&self) -> Outcome<'_> {
        match &self.lines {
            _ if self.is_unchanged => Outcome::Unchanged,
            Some(lines) => Outcome::Lines(lines),
            None => Outcome::Orders(&self.orders),
        }
    }

    /// The lines that only wait.
    pub fn syncs(&self) -> Option<usize> {
        Some(self.lines.as_ref()?.iter().flatten().filter(|line| line.step.is_none()).count())
    }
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
    let (schedule, lines, is_unchanged) = match &listed.given {
        Some(given) => {
            let waits = scheduler
                .schedule_assembly(&listed.kernel, (given, &listed.exits), options)
                .map_err(locate)?;
            (waits.schedule, Some(waits.blocks), waits.is_unchanged)
        }
        None => (scheduler.schedule_kernel(&listed.kernel, options).map_err(locate)?, None, false),
    };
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
    if let Some(lines) = lines.as_ref().filter(|_| !is_unchanged) {
        listing.confirm_waits(
            kernel,
            &Effects::of_kernel(listed.machine.tables(), &listed.kernel)?,
            lines,
            Rigour::Full,
        )?;
    } else if listing.style.is_contiguous
        && orders.iter().any(|order| order.last() == Some(&Step::Filler))
    {
        let tables = listed.machine.tables();
        drop_needless_fillers(tables, &Effects::of_kernel(tables, &listed.kernel)?, &mut orders);
    }
    Ok(Finished { schedule, orders, lines, is_unchanged, time })
}
