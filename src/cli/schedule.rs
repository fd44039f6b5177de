//! `gensched schedule`.

use std::path::Path;
use std::time::Instant;

use super::arguments::ScheduleArguments;
use super::input::Input;
use super::statistics::{Row, Statistics, Totals};
use super::{Failure, output, tell};
use crate::{Blocks, Instructions, Machine, Scheduler, check};

pub(super) fn run(arguments: &ScheduleArguments) -> Result<(), Failure> {
    let machine = arguments.reading.machine()?;
    let destinations = output::destinations(&arguments.inputs, arguments.output.as_deref())?;
    let mut statistics = Statistics::default();
    let mut schedulers = Schedulers::default();
    let mut warnings = std::collections::BTreeSet::new();
    let mut failures = Vec::new();
    for (input, destination) in arguments.inputs.iter().zip(&destinations) {
        match schedule_file(
            input,
            destination.as_deref(),
            machine.as_ref(),
            arguments,
            &mut schedulers,
        ) {
            Ok((rows, more)) => {
                rows.into_iter().for_each(|row| statistics.push(row));
                warnings.extend(more);
            }
            Err(Failure(message)) => failures.push(message),
        }
    }
    warnings.iter().for_each(|warning| tell(&format!("warning: {warning}")));
    if let Some(path) = arguments.stats.as_deref().filter(|_| failures.len() < destinations.len()) {
        let json =
            serde_json::to_string_pretty(&statistics).map_err(|error| Failure::at(path, error))?;
        output::write(Some(path), &(json + "\n"))?;
    }
    if !arguments.quiet && arguments.output.is_some() && statistics.totals.instructions > 0 {
        tell(&statistics.summary());
    }
    if failures.is_empty() { Ok(()) } else { Err(Failure(failures.join("\n"))) }
}

fn schedule_file(
    path: &Path,
    destination: Option<&Path>,
    machine: Option<&Machine>,
    arguments: &ScheduleArguments,
    schedulers: &mut Schedulers,
) -> Result<(Vec<Row>, Vec<&'static str>), Failure> {
    let input = Input::read(path)?;
    let listing = input.parse(input.syntax(&arguments.reading, machine), machine)?;
    let options = arguments.tuning.options();
    let (mut rows, mut schedules) = (Vec::new(), Vec::new());
    for (index, listed) in listing.kernels.iter().enumerate() {
        let blocks = (0..listed.kernel.block_count()).map(|block| listed.kernel.block(block));
        let fail = |block, error: crate::Error| {
            input.failure(&listing.locate(index, error.in_block(block)))
        };
        let scheduler = schedulers.for_machine(&listed.machine);
        let started = Instant::now();
        let results = scheduler.schedule_kernel(&listed.kernel, &options);
        let time = started.elapsed();
        let results = results.map_err(|error| input.failure(&listing.locate(index, error)))?;
        let totals = Totals::of(
            blocks.clone().map(Instructions::instruction_count).zip(results.blocks()),
            time,
        );
        for (at, (block, schedule)) in blocks.zip(results.blocks()).enumerate() {
            check(&listed.machine, block, schedule.order()).map_err(|error| fail(at, error))?;
        }
        let (file, machine) = (input.label.display().to_string(), listed.machine.name().into());
        rows.push(Row {
            file,
            kernel: listed.name.into(),
            machine,
            totals,
            registers: results.registers(),
            peak_before: results.peak_before().registers(),
            peak_after: results.peak_after().registers(),
        });
        schedules.push(results);
    }
    output::write(
        destination,
        &listing.render(|kernel, block| schedules[kernel].blocks()[block].order()),
    )?;
    Ok((rows, listing.warnings))
}

/// A scheduler for each machine met so far, so that its memory serves many kernels.
#[derive(Default)]
pub struct Schedulers(Vec<(Machine, Scheduler)>);

impl Schedulers {
    pub fn for_machine(&mut self, machine: &Machine) -> &mut Scheduler {
        let known = self.0.iter().position(|(other, _)| other == machine).unwrap_or_else(|| {
            self.0.push((machine.clone(), Scheduler::new(machine)));
            self.0.len() - 1
        });
        &mut self.0[known].1
    }
}
