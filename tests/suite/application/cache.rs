//! The cache of `gensched run`.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::process::Stdio;

use super::{Bench, Printed};

const RUN: &str = "gensched run ./launcher k.bin 9";

/// Says whether the program is in the cache. Without the assembler, nothing else can give our code.
fn is_warm(bench: &Bench, line: &str) -> bool {
    bench.ok(&format!("PATH=/absent {line}")).ran_only("scheduled")
}

#[test]
fn an_entry_serves_only_its_own_binary_and_options() {
    let Some(bench) = Bench::scripted() else { return };
    assert!(!is_warm(&bench, RUN) && bench.ok(RUN).ran_only("scheduled") && is_warm(&bench, RUN));
    for option in ["--no-rename", "--effort fast", "--objective one-thread", "--cache other"] {
        assert!(!is_warm(&bench, &RUN.replace("run", &format!("run {option}"))), "{option}");
    }
    fs::write(
        bench.folder.path("k.bin"),
        [fs::read(bench.folder.path("k.bin")).unwrap(), vec![0]].concat(),
    )
    .unwrap();
    assert!(!is_warm(&bench, RUN));
}

#[test]
fn a_damaged_entry_is_dropped() {
    let Some(bench) = Bench::scripted() else { return };
    let first = bench.ok(RUN);
    let path = &bench.stored("programs")[0];
    let whole = fs::read(path).unwrap();
    let flipped = |at: usize| [&whole[..at], &[!whole[at]], &whole[at + 1..]].concat();
    for damaged in [
        vec![],
        whole[..whole.len() / 2].to_vec(),
        flipped(15),
        flipped(70),
        flipped(whole.len() - 2000),
    ] {
        fs::write(path, damaged).unwrap();
        fs::write(&bench.stored("layers")[0], "half a library").unwrap();
        assert!(bench.ok("gensched cache list").out.contains("damaged"));
        assert_eq!(bench.ok(RUN).out, first.out);
        assert!(fs::read(path).unwrap() == whole);
    }
}

#[test]
fn many_processes_share_it_and_any_may_be_killed() {
    let Some(bench) = Bench::scripted() else { return };
    let start =
        |_| bench.command(RUN).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut outputs = Vec::new();
    for (at, mut child) in (0..12).map(start).collect::<Vec<_>>().into_iter().enumerate() {
        if at < 6 {
            std::thread::sleep(std::time::Duration::from_millis(15));
            child.kill().unwrap();
        }
        outputs.push(child.wait_with_output().unwrap());
    }
    for run in outputs.drain(6..).map(Printed::of) {
        assert!(run.ran_only("scheduled") && !run.said.contains("warning"), "{run:?}");
    }
    assert!(is_warm(&bench, RUN));
}

#[test]
fn only_its_owner_can_write_it() {
    let Some(bench) = Bench::scripted() else { return };
    bench.ok("gensched tune ./launcher k.bin 9");
    let shelves = ["", "programs", "winners", "layers"]
        .map(|it| bench.folder.path(&format!("home/gensched/{it}")));
    let files = ["programs", "winners", "layers"].map(|it| bench.stored(it)).concat();
    assert!(shelves.iter().chain(&files).all(|it| it.metadata().unwrap().mode() & 0o077 == 0));

    bench.ok("gensched cache clear");
    bench.ok(RUN);
    fs::set_permissions(&bench.stored("programs")[0], Permissions::from_mode(0o666)).unwrap();
    assert!(!is_warm(&bench, RUN));
    for folder in &shelves[..2] {
        fs::set_permissions(folder, Permissions::from_mode(0o777)).unwrap();
        let run = bench.ok(RUN);
        assert!(
            run.ran_only("scheduled") && run.said.contains("other users can write to it"),
            "{run:?}"
        );
        fs::set_permissions(folder, Permissions::from_mode(0o700)).unwrap();
    }
}

#[test]
fn the_entry_that_was_used_longest_ago_makes_room() {
    let Some(bench) = Bench::scripted() else { return };
    bench.ok(RUN);
    let size = bench.stored("programs")[0].metadata().unwrap().len();
    let run = |option: &str| {
        format!("gensched run --cache-size {} {option} ./launcher k.bin 9", size * 5 / 2)
    };
    bench.ok(&run("--no-rename"));
    bench.ok(RUN);
    bench.ok(&run("--objective one-thread"));
    assert!(
        bench.stored("programs").len() == 2
            && is_warm(&bench, RUN)
            && !is_warm(&bench, &run("--no-rename"))
    );

    bench.ok("SCRIPT_FAST=1 gensched tune ./launcher k.bin 6000");
    let small = bench.ok("gensched run --cache-size 1K ./launcher k.bin 9");
    assert!(
        small.said.contains("1 of them tuned") && small.said.contains("raise --cache-size"),
        "{small:?}"
    );
    assert_eq!(bench.stored("winners").len(), 1);
}

#[test]
fn it_is_listed_and_cleared() {
    let Some(bench) = Bench::scripted() else { return };
    assert!(bench.ok("gensched cache").out.contains("holds nothing"));
    bench.ok("gensched tune ./launcher k.bin 9");
    fs::write(bench.folder.path("home/gensched/programs/notes.txt"), "mine").unwrap();
    let list = bench.ok("gensched cache list").out;
    assert!(
        list.contains("Scripted: 1 of 1 kernel with new code (blend)")
            && list.contains("1 program and 1 tuning result"),
        "{list}"
    );
    assert!(
        bench
            .ok("gensched cache clear --keep-winners")
            .out
            .starts_with("removed 1 program and 0 tuning")
    );
    assert!(
        bench
            .ok("gensched cache clear --cache home/gensched")
            .out
            .starts_with("removed 0 programs and 1 tuning")
    );
    assert!(bench.stored("winners").is_empty() && bench.stored("programs").len() == 1);
}

#[test]
fn its_path_may_have_a_space() {
    let Some(bench) = Bench::scripted() else { return };
    let run = Printed::of(
        bench
            .command("gensched run --cache")
            .args(["my cache", "./launcher", "k.bin", "9"])
            .output()
            .unwrap(),
    );
    assert!(run.ran_only("scheduled") && run.said.lines().count() == 1, "{run:?}");
}

#[test]
fn a_scheduled_binary_is_not_scheduled_again() {
    let Some(bench) = Bench::scripted() else { return };
    bench.ok("gensched schedule k.bin -o once.bin");
    assert!(bench.ok("readelf --notes once.bin").out.contains("gensched"));
    let again = bench.ok("gensched schedule once.bin --rename --strict -o twice.bin");
    let [once, twice] =
        ["once.bin", "twice.bin"].map(|it| fs::read(bench.folder.path(it)).unwrap());
    assert!(once == twice && again.said.contains("has been scheduled before"), "{again:?}");
    assert_eq!(
        bench.ok("gensched run ./launcher once.bin 9").out,
        bench.ok("./launcher once.bin 9").out
    );
}
