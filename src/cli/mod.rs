//! The `gensched` command.
//!
//! `arguments` defines the options, and `schedule`, `inspect` and `machine` run the subcommands. An
//! input is either text or a program binary, which `text` and `program` take through the scheduler.
//! Both go through `fallback`, which reads each result back and checks it against its input before
//! anything is written. `application` has the commands that work inside a running application.
//!
//! This folder is the top layer, and may import every other module.

#[cfg(has_layer)]
mod application;
mod arguments;
mod destinations;
mod fallback;
mod input;
mod inspect;
mod job;
mod machine;
mod messages;
mod output;
mod program;
mod progress;
mod schedule;
mod statistics;
mod text;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use arguments::{Arguments, Command};
use messages::{Failure, tell};

/// Runs the command line of this process.
pub fn main() -> ExitCode {
    let outcome = match Arguments::parse().command {
        Command::Schedule(arguments) => schedule::run(&arguments),
        #[cfg(has_layer)]
        Command::Run(arguments) => return application::run(&arguments),
        #[cfg(has_layer)]
        Command::Tune(arguments) => return application::tune(&arguments),
        #[cfg(has_layer)]
        Command::Cache(arguments) => application::manage_cache(&arguments),
        Command::Verify { before, after, reading } => {
            inspect::verify(&before, after.as_deref(), &reading)
        }
        Command::Report { files, all, tuning } => inspect::report(&files, &tuning, all),
        Command::Graph { files, format, flow, choice } => {
            inspect::graph(&files, format, flow, &choice)
        }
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
