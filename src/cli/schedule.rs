//! Runs `gensched schedule`: schedules the inputs in parallel, and then prints the warnings and statistics.

use std::collections::BTreeSet;
use std::io::IsTerminal;
use std::path::Path;

use indicatif::ProgressBar;
use rayon::prelude::*;

use super::arguments::ScheduleArguments;
use super::destinations::{Destinations, refuse_to_empty};
use super::input::Input;
use super::job::{Done, Job};
use super::messages::{Failure, tell, warn};
use super::progress::with_progress;
use super::statistics::{Row, Statistics};
use super::{output, program, text};
use crate::Machine;

pub fn run(arguments: &ScheduleArguments) -> Result<(), Failure> {
    let (machine, descriptions) = arguments.reading.machine()?;
    let mut files = Destinations::new(&arguments.inputs, &descriptions);
    let destinations = files.of_results(&arguments.inputs, arguments.output.as_deref())?;
    let stats = arguments.stats.as_deref();
    stats.map_or(Ok(()), |path| files.check_statistics(path))?;
    let pool = arguments.tuning.threads()?;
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
                table.extend(
                    done.rows
                        .iter()
                        .filter(|it| done.is_program || it.pace.is_some())
                        .map(Row::summary),
                );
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

/// Schedules one input, and writes the result to `destination`. A result for standard output is
/// returned instead, so that the results are printed in the order of the inputs.
fn schedule_file(
    path: &Path,
    destination: Option<&Path>,
    machine: Option<&Machine>,
    arguments: &ScheduleArguments,
    bar: &ProgressBar,
) -> Result<Done, Failure> {
    let input = &Input::read(path)?;
    refuse_to_empty(input, destination)?;
    let job = Job { label: input.label, machine, tuning: &arguments.tuning, bar };
    let done = match input.program(machine)? {
        Some(_)
            if destination.is_none()
                && (arguments.inputs.len() > 1 || std::io::stdout().is_terminal()) =>
        {
            return Err(Failure::at(
                input.label,
                "a program binary needs a file to be written to; pass -o",
            ));
        }
        Some(program) => program::schedule(job, &program).map(|it| it.done),
        None => {
            let format = input.format(&arguments.reading, machine);
            text::schedule(job, format, &input.parse(format, machine)?).map(|it| it.0)
        }
    };
    let mut done = done.map_err(|error| input.failure(&error))?.judged(&arguments.tuning)?;
    if destination.is_some() {
        output::write(destination, std::mem::take(&mut done.bytes))?;
    }
    Ok(done)
}
