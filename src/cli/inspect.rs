//! The commands that look at one input: `report`, `graph`, `verify` and `coalesce`.

use std::path::Path;

use indicatif::ProgressBar;

use super::arguments::{BlockChoice, OneInput, Reading, Tuning};
use super::destinations::{Destinations, refuse_to_empty};
use super::input::Input;
use super::job::{Job, forget_schedulers};
use super::messages::{Failure, doubts, tell, warn};
use super::{output, program, text};
use crate::pipeline::Finished;
use crate::report::{self, GraphFormat, Selection, Subject};
use crate::targets::intel::INTEL;
use crate::text::Listing;
use crate::{Error, Machine};

/// Reads the input and the machine for a command whose output is not a kernel, and checks that the
/// output would destroy nothing.
fn read_to_describe(arguments: &OneInput) -> Result<(Input<'_>, Option<Machine>), Failure> {
    let ((machine, descriptions), path) =
        (arguments.reading.machine()?, arguments.output.as_deref());
    let files = Destinations::new(std::slice::from_ref(&arguments.input), &descriptions);
    path.map_or(Ok(()), |path| files.check_other(path))?;
    let input = Input::read(&arguments.input)?;
    refuse_to_empty(&input, path)?;
    Ok((input, machine))
}

/// Runs `gensched report`. The report shows what `schedule` would write, so this takes the same steps.
pub fn report(arguments: &OneInput, tuning: &Tuning, shows_all: bool) -> Result<(), Failure> {
    let (input, machine) = &read_to_describe(arguments)?;
    let (machine, failure) = (machine.as_ref(), |error| input.failure(&error));
    let job = Job { label: input.label, machine, tuning, bar: &ProgressBar::hidden() };
    let show = |warnings: Vec<String>, listing: &Listing<'_>, results: &[Finished]| {
        warn(warnings);
        forget_schedulers();
        let is_chosen = |number| tuning.choice.includes(number);
        let selection = match (tuning.choice.is_all(), shows_all) {
            (false, _) => Selection::Chosen(&is_chosen),
            (true, true) => Selection::All,
            (true, false) => Selection::Few,
        };
        let subject = Subject { listing, results, is_renamed: tuning.rename, selection };
        let title = arguments.input.file_name().unwrap_or_default().to_string_lossy();
        let extension = arguments.output.as_deref().and_then(Path::extension);
        let is_page = extension
            .is_some_and(|it| it.eq_ignore_ascii_case("html") || it.eq_ignore_ascii_case("htm"));
        output::write_pieces(arguments.output.as_deref(), |emit| {
            match is_page {
                true => report::page(&title, &subject, emit),
                false => report::text(&subject, emit),
            }
            .map_err(failure)
        })
    };
    tuning.threads()?.install(|| match input.program(machine)? {
        Some(program) => {
            let program::Scheduled { done, timed, .. } =
                program::schedule(job, &program).map_err(failure)?;
            let listing = INTEL.parse(&timed.text, machine).map_err(failure)?;
            show(done.judged(tuning)?.warnings, &listing, &timed.results)
        }
        None => {
            let format = input.format(&arguments.reading, machine);
            let listing = input.parse(format, machine)?;
            let (done, results) = text::schedule(job, format, &listing).map_err(failure)?;
            show(done.judged(tuning)?.warnings, &listing, &results)
        }
    })
}

pub fn graph(
    arguments: &OneInput,
    format: GraphFormat,
    is_flow: bool,
    choice: &BlockChoice,
) -> Result<(), Failure> {
    let (mut input, machine) = read_to_describe(arguments)?;
    if let Some(program) = input.program(machine.as_ref())? {
        let (text, warnings) =
            program::assembly(&program).map_err(|error| input.failure(&error))?;
        warn(warnings.iter().map(|it| format!("{}: {it}", input.label.display())));
        input.take_text(text);
    }
    let listing =
        &input.parse(input.format(&arguments.reading, machine.as_ref()), machine.as_ref())?;
    warn(doubts(input.label, listing).into_iter().chain(choice.warning(input.label, &[listing])));
    output::write_pieces(arguments.output.as_deref(), |emit| {
        let drawn = report::draw(format, emit, |add| match is_flow {
            true => report::flow(listing, add),
            false => report::graph(listing, |it| choice.includes(it), add),
        });
        drawn.map_err(|error| input.failure(&error))
    })
}

pub fn coalesce(arguments: &OneInput) -> Result<(), Failure> {
    let ((machine, descriptions), inputs) =
        (arguments.reading.machine()?, std::slice::from_ref(&arguments.input));
    let paths =
        Destinations::new(inputs, &descriptions).of_results(inputs, arguments.output.as_deref())?;
    let input = Input::read(&arguments.input)?;
    refuse_to_empty(&input, paths[0].as_deref())?;
    if input.program(machine.as_ref())?.is_some() {
        return Err(Failure::at(
            input.label,
            "a program binary has no virtual registers to coalesce",
        ));
    }
    let listing =
        input.parse(input.format(&arguments.reading, machine.as_ref()), machine.as_ref())?;
    let result = listing.coalesce().map_err(|error| input.failure(&error))?;
    output::write(paths[0].as_deref(), &result.text)?;
    if result.copies > 0 && !output::pipe_was_closed() {
        tell(&format!("removed {} of {} copies", result.removed, result.copies));
    }
    Ok(())
}

pub fn verify(before: &Path, after: Option<&Path>, reading: &Reading) -> Result<(), Failure> {
    let (machine, _) = reading.machine()?;
    let Some(after) = after else {
        let input = Input::read(before)?;
        let checked = match input.program(machine.as_ref())? {
            Some(program) => program.verify_alone(),
            None => input
                .parse(input.format(reading, machine.as_ref()), machine.as_ref())?
                .verify_alone(),
        };
        checked.map_err(|error| input.failure(&error))?;
        return output::print(&format!(
            "{} has every wait and filler that it needs\n",
            input.label.display()
        ));
    };
    let (before, after) = (Input::read(before)?, Input::read(after)?);
    let checked = match (before.program(machine.as_ref())?, after.program(machine.as_ref())?) {
        (Some(old), Some(new)) => old.verify(&new),
        (None, None) => {
            let format = before.format(reading, machine.as_ref());
            before.parse(format, machine.as_ref())?.verify(&after.parse(format, machine.as_ref())?)
        }
        _ => Err(Error::general("only one of the two files is a program binary")),
    };
    checked.map_err(|error| after.failure(&error))?;
    output::print(&format!(
        "{} is a legal reordering of {}\n",
        after.label.display(),
        before.label.display()
    ))
}
