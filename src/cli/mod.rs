//! The `gensched` command.

mod arguments;
mod input;
mod inspect;
mod machine;
mod output;
mod progress;
mod schedule;
mod statistics;

use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::Error;
use arguments::{Arguments, Command};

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
        Command::Verify { before, after, reading } => inspect::verify(&before, &after, &reading),
        Command::Report { files, tuning } => inspect::report(&files, &tuning),
        Command::Graph { files, format, choice } => inspect::graph(&files, format, &choice),
        Command::Coalesce(files) => inspect::coalesce(&files),
        Command::Machine(command) => machine::run(&command),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "gensched", &mut script);
            output::print(&String::from_utf8_lossy(&script))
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
