//! The application's status, signals and streams pass through.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, Stdio};

use crate::command_line::Folder;

fn shell(folder: &Folder, subcommand: &str, script: &str) -> Command {
    let mut command = folder.command(&format!("{subcommand} -q --cache c -- sh -c"));
    command.arg(script).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

#[test]
fn streams_and_status_pass_through() {
    let folder = Folder::with(&[]);
    for subcommand in ["run", "tune"] {
        let mut child = shell(&folder, subcommand, "cat; echo $0 $1 >&2; exit 7")
            .args(["-q", "--help"])
            .spawn()
            .unwrap();
        child.stdin.take().unwrap().write_all(b"\xff\0in").unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!(
            (output.status.code(), &*output.stdout, &*output.stderr),
            (Some(7), &b"\xff\0in"[..], &b"-q --help\n"[..])
        );
    }
}

#[test]
fn the_command_dies_of_the_applications_signal() {
    for signal in [2, 9, 11, 13, 15] {
        let output = shell(
            &Folder::with(&[]),
            "run",
            &format!("ulimit -c 0; exec env --default-signal sh -c 'kill -{signal} $$'"),
        )
        .output();
        assert_eq!(output.unwrap().status.signal(), Some(signal));
    }
}

#[test]
fn a_signal_to_the_command_reaches_the_application() {
    let folder = Folder::with(&[]);
    for signal in ["TERM", "HUP", "USR1"] {
        let trap = format!(
            "trap 'exit 42' {signal}; echo ready; for _ in $(seq 3000); do sleep 0.02; done"
        );
        // The tests themselves may have been started with a signal ignored.
        let mut command = folder.command("run --cache c env --default-signal sh -c");
        let mut child = command.arg(trap).stdout(Stdio::piped()).process_group(0).spawn().unwrap();
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
        Command::new("sh")
            .args(["-c", &format!("kill -{signal} {}", child.id())])
            .status()
            .unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(42));
    }
}

#[test]
fn the_application_inherits_the_signals_that_it_would_alone() {
    let states = |through: &[&str]| {
        let mut command = Command::new("env");
        command.args(["--ignore-signal=HUP", "--block-signal=USR2"]).args(through);
        let folder = Folder::with(&[]);
        let output =
            command.args(["grep", "^Sig[BI]", "/proc/self/status"]).current_dir(&folder.0).output();
        // The C library keeps two signals above these for itself.
        let low_bits = |line: &str| u64::from_str_radix(&line[8..], 16).unwrap() & 0x7fff_ffff;
        String::from_utf8(output.unwrap().stdout).unwrap().lines().map(low_bits).collect::<Vec<_>>()
    };
    assert_eq!(states(&[env!("CARGO_BIN_EXE_gensched"), "run", "--cache", "c"]), states(&[]));
    assert_eq!(states(&[]).len(), 2);
}

#[test]
fn the_layer_brings_no_library_that_the_application_may_have_its_own_of() {
    let output = shell(&Folder::with(&[]), "run", "cat /proc/self/maps").output().unwrap();
    let maps = String::from_utf8(output.stdout).unwrap();
    assert!(maps.contains("/c/layers/") && !maps.contains("libgcc"), "{maps}");
}

#[test]
fn a_missing_application_has_a_shells_status() {
    let output = Folder::with(&[]).run("run --cache c -- ./absent");
    assert_eq!(output.status.code(), Some(127));
    assert!(output.stderr.starts_with(b"error: cannot run ./absent: "));
}

#[test]
fn the_application_runs_even_if_nothing_can_be_set_up() {
    let folder = Folder::with(&[]);
    let output = shell(&folder, "run", "echo ran").env("TMPDIR", "/absent").output().unwrap();
    assert!(output.status.success() && output.stdout == b"ran\n");
    assert!(
        String::from_utf8(output.stderr)
            .unwrap()
            .contains("ran as it is, because there is no temporary folder")
    );
}
