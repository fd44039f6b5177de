//! The commands that look at one input: `report`, `graph`, `verify` and `coalesce`.

use std::path::Path;

use super::arguments::{BlockChoice, OneInput, Reading, Tuning};
use super::input::Input;
use super::messages::{Failure, tell};
use super::output;
use super::schedule::schedule_kernel;
use crate::Error;
use crate::formats::Listing;
use crate::report::{self, GraphFormat};

fn make<T>(
    arguments: &OneInput,
    from: impl FnOnce(&Listing<'_>) -> Result<T, Error>,
) -> Result<T, Failure> {
    let machine = arguments.reading.machine()?;
    let input = Input::read(&arguments.input)?;
    let listing =
        input.parse(input.format(&arguments.reading, machine.as_ref()), machine.as_ref())?;
    from(&listing).map_err(|error| input.failure(&error))
}

/// For output that must not take its input's place.
fn write_beside(arguments: &OneInput, text: &str) -> Result<(), Failure> {
    if let Some(path) = &arguments.output {
        output::refuse_to_overwrite(path, [&arguments.input])?;
    }
    output::write(arguments.output.as_deref(), text)
}

pub fn report(arguments: &OneInput, tuning: &Tuning) -> Result<(), Failure> {
    let extension = arguments.output.as_deref().and_then(Path::extension);
    let is_page = extension
        .is_some_and(|it| it.eq_ignore_ascii_case("html") || it.eq_ignore_ascii_case("htm"));
    let text = make(arguments, |listing| {
        let firsts = listing.first_block_numbers();
        let schedule = |(kernel, &first)| schedule_kernel(listing, kernel, tuning, first);
        let results = firsts.iter().enumerate().map(schedule).collect::<Result<Vec<_>, _>>()?;
        let mut blocks = Vec::new();
        for (kernel, result) in results.iter().enumerate() {
            let explained =
                report::explain(listing, (kernel, firsts[kernel]), &result.schedule, |it| {
                    tuning.choice.includes(it)
                });
            blocks.extend(explained.map_err(|error| listing.locate(kernel, error))?);
        }
        let title = arguments.input.file_name().unwrap_or_default().to_string_lossy();
        Ok(if is_page { report::page(&title, &blocks) } else { report::text(&blocks) })
    })?;
    write_beside(arguments, &text)
}

pub fn graph(
    arguments: &OneInput,
    format: GraphFormat,
    is_flow: bool,
    choice: &BlockChoice,
) -> Result<(), Failure> {
    let text = make(arguments, |listing| match is_flow {
        true => report::flow(listing, format),
        false => report::graph(listing, format, |it| choice.includes(it)),
    })?;
    write_beside(arguments, &text)
}

pub fn coalesce(arguments: &OneInput) -> Result<(), Failure> {
    let result = make(arguments, |listing| listing.coalesce())?;
    let destinations =
        output::destinations(std::slice::from_ref(&arguments.input), arguments.output.as_deref())?;
    output::write(destinations[0].as_deref(), &result.text)?;
    if result.copies > 0 && !output::pipe_was_closed() {
        tell(&format!("removed {} of {} copies", result.removed, result.copies));
    }
    Ok(())
}

pub fn verify(before: &Path, after: &Path, reading: &Reading) -> Result<(), Failure> {
    let machine = reading.machine()?;
    let (before, after) = (Input::read(before)?, Input::read(after)?);
    let format = before.format(reading, machine.as_ref());
    let (old, new) =
        (before.parse(format, machine.as_ref())?, after.parse(format, machine.as_ref())?);
    old.verify(&new).map_err(|error| after.failure(&error))?;
    output::print(&format!(
        "{} is a legal reordering of {}\n",
        after.label.display(),
        before.label.display()
    ))
}
