//! What scheduling one input takes and leaves, be it text or a program binary.

use std::cell::RefCell;

use indicatif::ProgressBar;

use super::arguments::ScheduleArguments;
use super::input::Input;
use super::statistics::Row;
use crate::formats::Listing;
use crate::pipeline::{Finished, finish_kernel};
use crate::{Error, Machine, Options, Scheduler};

#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub input: &'a Input<'a>,
    pub machine: Option<&'a Machine>,
    pub arguments: &'a ScheduleArguments,
    pub bar: &'a ProgressBar,
}

impl Job<'_> {
    /// For a kernel whose first block has this number in its file.
    pub fn options(&self, machine: &Machine, first_block: usize) -> Result<Options, Error> {
        Ok(Options {
            renames: self.arguments.rename,
            ..self.arguments.tuning.options(machine, first_block)?
        })
    }
}

#[derive(Default)]
pub struct Done {
    pub rows: Vec<Row>,
    pub warnings: Vec<String>,
    /// The result, until it is written.
    pub bytes: Vec<u8>,
    pub is_program: bool,
}

thread_local! {
    /// One for each machine met so far, so that its memory serves many kernels.
    static SCHEDULERS: RefCell<Vec<(Machine, Scheduler)>> = const { RefCell::new(Vec::new()) };
}

/// Frees this thread's.
pub fn forget_schedulers() {
    SCHEDULERS.take();
}

pub fn schedule_kernel(
    listing: &Listing<'_>,
    kernel: usize,
    options: &Options,
) -> Result<Finished, Error> {
    let machine = &listing.kernels[kernel].machine;
    SCHEDULERS.with_borrow_mut(|schedulers| {
        let known =
            schedulers.iter().position(|(known, _)| known == machine).unwrap_or_else(|| {
                schedulers.push((machine.clone(), Scheduler::new(machine)));
                schedulers.len() - 1
            });
        finish_kernel(listing, kernel, &mut schedulers[known].1, options)
    })
}
