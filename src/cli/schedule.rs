//! `gensched schedule`.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::Path;

use indicatif::ProgressBar;
use rayon::prelude::*;

use super::arguments::{ScheduleArguments, Tuning};
use super::destinations::{Destinations, refuse_to_empty};
use super::input::Input;
use super::messages::{Failure, doubts, tell, warn};
use super::output;
use super::progress::with_progress;
use super::statistics::{Row, Statistics};
use crate::formats::Listing;
use crate::pipeline::{Finished, finish_kernel};
use crate::{Error, Machine, Scheduler};

/// What one input leaves to be reported, in the order of the inputs.
struct Done {
    rows: Vec<Row>,
    warnings: Vec<String>,
    /// The result, if it is for standard output.
    text: String,
}

pub fn run(arguments: &ScheduleArguments) -> Result<(), Failure> {
    let (machine, descriptions) = arguments.reading.machine()?;
    let mut files = Destinations::new(&arguments.inputs, &descriptions);
    let destinations = files.of_results(&arguments.inputs, arguments.output.as_deref())?;
    let stats = arguments.stats.as_deref();
    stats.map_or(Ok(()), |path| files.check_statistics(path))?;
    let threads = rayon::ThreadPoolBuilder::new()
        .num_threads(arguments.jobs.map_or(0, usize::from))
        .use_current_thread();
    let pool = threads
        .build()
        .map_err(|error| Failure(format!("error: cannot start threads: {error}")))?;
    let outcomes: Vec<_> = with_progress(destinations.len(), !arguments.quiet, |bar| {
        let jobs = arguments.inputs.par_iter().zip(&destinations).with_max_len(1);
        pool.install(|| {
            jobs.map(|(input, to)| {
                schedule_file(input, to.as_deref(), machine.as_ref(), arguments, bar)
            })
            .collect()
        })
    });

    let (mut statistics, mut warnings, mut failures) =
        (Statistics::default(), BTreeSet::new(), Vec::new());
    for outcome in outcomes {
        match outcome.and_then(|done| output::print(&done.text).map(|()| done)) {
            Ok(done) => {
                done.rows.into_iter().for_each(|row| statistics.push(row));
                warnings.extend(done.warnings);
            }
            Err(Failure(message)) => failures.push(message),
        }
    }
    warn(warnings);
    for row in statistics.kernels.iter().filter(|row| row.needs_larger_mode) {
        tell(&format!(
            "note: {}: run `{}` with {} registers",
            row.file,
            row.kernel.escape_debug(),
            row.registers
        ));
    }
    if let Some(path) = stats.filter(|_| failures.len() < destinations.len()) {
        let json =
            serde_json::to_string_pretty(&statistics).map_err(|error| Failure::at(path, error))?;
        failures.extend(output::write(Some(path), &(json + "\n")).err().map(|failure| failure.0));
    }
    if !arguments.quiet && statistics.totals.instructions > 0 && !output::pipe_was_closed() {
        tell(&statistics.summary(arguments.tuning.choice.is_all()));
    }
    if failures.is_empty() { Ok(()) } else { Err(Failure(failures.join("\n"))) }
}

fn schedule_file(
    path: &Path,
    destination: Option<&Path>,
    machine: Option<&Machine>,
    arguments: &ScheduleArguments,
    bar: &ProgressBar,
) -> Result<Done, Failure> {
    let input = Input::read(path)?;
    refuse_to_empty(&input, destination)?;
    let listing = input.parse(input.format(&arguments.reading, machine), machine)?;
    bar.inc_length(listing.kernels.len().saturating_sub(1) as u64);
    let firsts = listing.first_block_numbers();
    let each = (0..listing.kernels.len())
        .into_par_iter()
        .map(|kernel| schedule_kernel(&listing, kernel, &arguments.tuning, firsts[kernel]));
    let results: Vec<_> = each.inspect(|_| bar.inc(1)).collect();
    let results = results
        .into_iter()
        .collect::<Result<Vec<_>, _>>()
        .map_err(|error| input.failure(&error))?;
    let rows = listing
        .kernels
        .iter()
        .zip(&results)
        .map(|(listed, result)| Row::new(input.label, listed, result));
    let mut text = listing.render(|kernel| results[kernel].outcome());
    if destination.is_some() {
        output::write(destination, &std::mem::take(&mut text))?;
    }
    let mut warnings = arguments.tuning.warnings(input.label, &listing);
    warnings.extend(
        listing.warnings.iter().map(|it| it.to_string()).chain(doubts(input.label, &listing)),
    );
    Ok(Done { rows: rows.collect(), warnings, text })
}

thread_local! {
    /// One for each machine met so far, so that its memory serves many kernels.
    static SCHEDULERS: RefCell<Vec<(Machine, Scheduler)>> = const { RefCell::new(Vec::new()) };
}

/// Frees this thread's.
pub fn forget_schedulers() {
    SCHEDULERS.take();
}

/// `first_block` is the number in the file of the kernel's first block.
pub fn schedule_kernel(
    listing: &Listing<'_>,
    kernel: usize,
    tuning: &Tuning,
    first_block: usize,
) -> Result<Finished, Error> {
    let machine = &listing.kernels[kernel].machine;
    let options = tuning.options(machine, first_block)?;
    SCHEDULERS.with_borrow_mut(|schedulers| {
        let known =
            schedulers.iter().position(|(known, _)| known == machine).unwrap_or_else(|| {
                schedulers.push((machine.clone(), Scheduler::new(machine)));
                schedulers.len() - 1
            });
        finish_kernel(listing, kernel, &mut schedulers[known].1, &options)
    })
}
