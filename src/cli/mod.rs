//! The `gensched` command.

mod arguments;
mod input;
mod output;
mod progress;
mod schedule;
mod statistics;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;

use crate::Error;
use arguments::{Arguments, Command, Reading};
use input::Input;

/// A message for standard error, after which the exit status is 1.
struct Failure(String);

impl Failure {
    fn at(path: &Path, cause: impl std::fmt::Display) -> Self {
        Self(format!("error: {}: {cause}", path.display()))
    }

    fn in_file(path: &Path, error: &Error) -> Self {
        let separator = if error.position().is_some() { "" } else { " " };
        Self(format!("error: {}:{separator}{error}", path.display()))
    }
}

/// Errors in a description come with their own prefixes; an unreadable one does not.
fn description_failure(errors: impl std::fmt::Display) -> Failure {
    Failure(format!("error: {}", errors.to_string().trim_start_matches("error: ")))
}

/// A closed standard error is no reason to stop.
fn tell(message: &str) {
    let _ = writeln!(std::io::stderr(), "{message}");
}

/// Runs the command line of this process.
pub fn main() -> ExitCode {
    let outcome = match Arguments::parse().command {
        Command::Schedule(arguments) => schedule::run(&arguments),
        Command::Verify { before, after, reading } => verify(&before, &after, &reading),
        Command::Coalesce { input, output, reading } => {
            coalesce(input, output.as_deref(), &reading)
        }
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(Failure(message)) => {
            tell(&message);
            ExitCode::FAILURE
        }
    }
}

fn verify(before: &Path, after: &Path, reading: &Reading) -> Result<(), Failure> {
    let machine = reading.machine()?;
    let (before, after) = (Input::read(before)?, Input::read(after)?);
    let syntax = before.syntax(reading, machine.as_ref());
    let (old, new) =
        (before.parse(syntax, machine.as_ref())?, after.parse(syntax, machine.as_ref())?);
    old.verify(&new).map_err(|error| after.failure(&error))?;
    output::print(&format!(
        "{} is a legal reordering of {}\n",
        after.label.display(),
        before.label.display()
    ))
}

fn coalesce(path: PathBuf, output: Option<&Path>, reading: &Reading) -> Result<(), Failure> {
    let machine = reading.machine()?;
    let input = Input::read(&path)?;
    let listing = input.parse(input.syntax(reading, machine.as_ref()), machine.as_ref())?;
    let (text, removed, copies) = listing.coalesce().map_err(|error| input.failure(&error))?;
    output::write(output::destinations(std::slice::from_ref(&path), output)?[0].as_deref(), &text)?;
    if copies > 0 {
        tell(&format!("removed {removed} of {copies} copies"));
    }
    Ok(())
}
