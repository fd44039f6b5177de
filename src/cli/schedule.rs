//! `gensched schedule`.

use std::collections::BTreeSet;
use std::io::IsTerminal;
use std::path::Path;

use indicatif::ProgressBar;
use rayon::prelude::*;

use super::arguments::ScheduleArguments;
use super::destinations::{Destinations, refuse_to_empty};
use super::input::Input;
use super::job::{Done, Job, schedule_kernel};
use super::messages::{Failure, doubts, tell, warn};
use super::progress::with_progress;
use super::statistics::{Row, Statistics};
use super::{output, program};
use crate::pipeline::render;
use crate::{Machine, Options};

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
    let mut table = Vec::new();
    for outcome in outcomes {
        match outcome.and_then(|done| output::write(None, &done.bytes).map(|()| done)) {
            Ok(done) => {
                table.extend(done.rows.iter().filter(|_| done.is_program).map(Row::summary));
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
        failures.extend(output::write(Some(path), json + "\n").err().map(|failure| failure.0));
    }
    if !arguments.quiet && statistics.totals.instructions > 0 && !output::pipe_was_closed() {
        table.iter().for_each(|row| tell(row));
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
    let input = &Input::read(path)?;
    refuse_to_empty(input, destination)?;
    let job = Job { input, machine, arguments, bar };
    let mut done = match input.program(machine)? {
        Some(_)
            if destination.is_none()
                && (arguments.inputs.len() > 1 || std::io::stdout().is_terminal()) =>
        {
            return Err(Failure::at(
                input.label,
                "a program binary needs a file to be written to; pass -o",
            ));
        }
        Some(program) => program::schedule(job, &program).map_err(|error| input.failure(&error))?,
        None => schedule_text(job)?,
    };
    if destination.is_some() {
        output::write(destination, std::mem::take(&mut done.bytes))?;
    }
    Ok(done)
}

fn schedule_text(job @ Job { input, machine, arguments, bar }: Job<'_>) -> Result<Done, Failure> {
    let format = input.format(&arguments.reading, machine);
    let listing = input.parse(format, machine)?;
    bar.inc_length(listing.kernels.len().saturating_sub(1) as u64);
    let firsts = listing.first_block_numbers();
    let schedule_all = |renames: bool| {
        let each = listing.kernels.par_iter().enumerate().map(|(kernel, listed)| {
            schedule_kernel(
                &listing,
                kernel,
                &Options { renames, ..job.options(&listed.machine, firsts[kernel])? },
            )
        });
        let results: Vec<_> = each.inspect(|_| bar.inc(1)).collect();
        let results = results
            .into_iter()
            .collect::<Result<Vec<_>, _>>()
            .map_err(|error| input.failure(&error))?;
        Ok((render(&listing, &results), results))
    };
    let mut warnings = arguments.tuning.warnings(input.label, &[&listing], arguments.rename);
    let (mut text, mut results) = schedule_all(arguments.rename)?;
    // The checker has seen the new registers, but not how they were spelled.
    if results.iter().any(|it| it.has_moves)
        && let Err(error) = format.parse(&text, machine).and_then(|new| listing.verify(&new))
    {
        warnings.push(format!(
            "{}: it keeps its registers, as the renamed text fails the check: {error}",
            input.label.display()
        ));
        (text, results) = schedule_all(false)?;
    }
    warnings.extend(
        listing.warnings.iter().map(|it| it.to_string()).chain(doubts(input.label, &listing)),
    );
    let label = input.label.display().to_string();
    let rows = listing
        .kernels
        .iter()
        .zip(&results)
        .map(|(listed, result)| Row::new(&label, listed, result));
    Ok(Done { rows: rows.collect(), warnings, bytes: text.into_bytes(), is_program: false })
}
