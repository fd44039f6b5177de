//! The parts of scheduling one input that text and program binaries share.

use std::cell::RefCell;
use std::path::Path;

use indicatif::ProgressBar;

use super::arguments::Tuning;
use super::fallback::{Freedom, Settled};
use super::messages::Failure;
use super::statistics::Row;
use crate::pipeline::{Finished, finish_kernel};
use crate::text::{ListedKernel, Listing};
use crate::{Error, Machine, Options, Scheduler};

/// One input, with the settings that it is scheduled under.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    /// The name of the input in messages.
    pub label: &'a Path,
    pub machine: Option<&'a Machine>,
    pub tuning: &'a Tuning,
    pub bar: &'a ProgressBar,
}

impl Job<'_> {
    /// Returns the scheduler's options for one kernel, restricted to `freedom`. `first_block` is the
    /// number of the kernel's first block, counted through its file.
    pub fn options(
        &self,
        listed: &ListedKernel<'_>,
        first_block: usize,
        freedom: Freedom,
    ) -> Result<Options, Error> {
        let options = self.tuning.options(listed, first_block)?;
        Ok(match freedom {
            Freedom::Nothing => Options { blocks: Some(0..0), ..options },
            _ => Options { renames: freedom == Freedom::Rename, ..options },
        })
    }
}

/// The output, the statistics and the messages from scheduling one input.
#[derive(Default)]
pub struct Done {
    pub rows: Vec<Row>,
    pub warnings: Vec<String>,
    /// A message for each kernel that is left unchanged for a reason other than having nothing to gain.
    pub left_alone: Vec<String>,
    /// The output. It is taken out of here once it is written to a file.
    pub bytes: Vec<u8>,
    pub is_program: bool,
}

impl Done {
    /// Records a message if the kernel had to fall back to less freedom.
    pub fn note_setback<T>(&mut self, title: &str, label: &str, kernel: &Settled<T>) {
        if let Some((message, is_left_alone)) = kernel.setback() {
            let messages = if is_left_alone { &mut self.left_alone } else { &mut self.warnings };
            messages.push(format!("{label}: {title} {message}"));
        }
    }

    /// Turns the messages in `left_alone` into a failure under `--strict`, and into warnings otherwise.
    pub fn judged(mut self, tuning: &Tuning) -> Result<Self, Failure> {
        if tuning.strict && !self.left_alone.is_empty() {
            let errors: Vec<_> = self.left_alone.iter().map(|it| format!("error: {it}")).collect();
            return Err(Failure(errors.join("\n")));
        }
        self.warnings.append(&mut self.left_alone);
        Ok(self)
    }
}

thread_local! {
    /// This thread's scheduler for each machine met so far. They are kept so that many kernels reuse
    /// their memory.
    static SCHEDULERS: RefCell<Vec<(Machine, Scheduler)>> = const { RefCell::new(Vec::new()) };
}

/// Frees the schedulers of every thread in the pool.
pub fn forget_schedulers() {
    rayon::broadcast(|_| drop(SCHEDULERS.take()));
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
