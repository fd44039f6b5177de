//! `gensched tune` against the scripted device.

use super::Bench;
use crate::support::repository;

fn on_level_zero() -> Option<Bench> {
    let bench = Bench::new()?.building("level_zero_driver", "libze_loader.so.1 -shared -fPIC -lm");
    Some(bench.for_level_zero().with("LD_LIBRARY_PATH", "."))
}

fn finds_a_planted_gain(bench: &Bench, application: &str) {
    let model = bench.ok(&format!("gensched run {application} 9"));
    assert!(model.ran_only("scheduled"));
    assert!(bench.ok(&format!("gensched run --winners-only {application} 9")).ran_only("original"));

    let tune = bench.ok(&format!("SCRIPT_FAST=2 gensched tune --json t.json {application} 6000"));
    assert!(tune.out.contains("6000 launches") && tune.ran().len() > 2, "{tune:?}");
    let row = &bench.folder.json("t.json")["kernels"][0];
    let (winner, other) = (&row["versions"][1], &row["versions"][0]);
    assert_eq!(
        (&row["winner"], row["launches"].as_u64(), row["share"].as_f64()),
        (&winner["version"], Some(6000), Some(1.0))
    );
    for (version, truth) in [(winner, -0.03), (other, 0.0)] {
        let [change, low, high] =
            [&version["change"], &version["interval"][0], &version["interval"][1]]
                .map(|it| it.as_f64().unwrap());
        assert!(
            (change - truth).abs() < 0.015 && low < change && change < high && high - low < 0.03,
            "{version}"
        );
        assert!(version["model"]["one_thread"].as_f64() < Some(0.0));
    }
    assert!(
        tune.said.contains(winner["version"].as_str().unwrap()) && tune.said.contains("blend"),
        "{tune:?}"
    );

    for options in ["run", "run --winners-only", "run --no-rename --effort fast"] {
        let run = bench.ok(&format!("gensched {options} {application} 9"));
        assert!(run.ran() == [tune.ran()[2]] && run.ran() != model.ran(), "{run:?}");
    }
}

#[test]
fn a_planted_gain_is_found_and_used_in_opencl() {
    Bench::scripted().inspect(|it| finds_a_planted_gain(it, "./launcher k.bin"));
}

#[test]
fn a_planted_gain_is_found_and_used_in_level_zero() {
    for application in ["./linked k.bin blend", "./opening k.bin blend"] {
        on_level_zero().inspect(|it| finds_a_planted_gain(it, application));
    }
}

#[test]
fn level_zero_falls_back_to_the_drivers_code() {
    let Some(bench) = on_level_zero() else { return };
    for (step, subcommand) in [("load", "run"), ("load", "tune"), ("launch", "tune")] {
        let run = bench
            .ok(&format!("SCRIPT_REFUSES={step} gensched {subcommand} ./linked k.bin blend 60"));
        assert!(run.ran_only("original") && run.out.contains("60 launches"), "{run:?}");
    }
}

#[test]
fn noise_is_taken_for_a_gain_in_under_one_run_in_twenty() {
    let Some(bench) = Bench::scripted() else { return };
    let finds_gain = |seed: &u32| {
        bench.ok(&format!(
            "SCRIPT_SEED={seed} gensched tune --json t.json ./launcher k.bin {}",
            120 + seed * 5
        ));
        let row = &bench.folder.json("t.json")["kernels"][0];
        assert!(row["versions"][0]["change"].is_number());
        row["winner"].is_string() && row["is_earlier_winner"] == false
    };
    assert!((0..100).filter(finds_gain).count() < 5);
}

#[test]
fn a_winner_stays_until_times_contradict_it() {
    let Some(bench) = Bench::scripted() else { return };
    let runs = |kind| bench.ok("gensched run ./launcher k.bin 9").ran_only(kind);
    assert!(
        bench.ok("gensched tune ./launcher k.bin 9").said.contains("too few launches")
            && runs("original")
    );
    bench.ok("SCRIPT_FAST=1 gensched tune ./launcher k.bin 6000");
    assert!(
        bench.ok("gensched tune ./launcher k.bin 9").said.contains("(from before)")
            && runs("scheduled")
    );
    let again = bench.ok("gensched tune ./launcher k.bin 60000");
    assert!(!again.said.contains("(from before)") && runs("original"), "{again:?}");
}

/// A bench whose cache has the tuning results of format 1 for `k.bin`, after `edit`.
fn with_stored_winners(edit: impl Fn(String) -> String) -> Option<Bench> {
    let (bench, released) = (Bench::scripted()?, repository("tests/released/tuning-1"));
    std::fs::copy(released.join("blend.bin"), bench.folder.path("k.bin")).unwrap();
    bench.ok("gensched run true");
    let file = crate::support::files_in(&released.join("winners")).remove(0);
    let place = bench.folder.path("home/gensched/winners").join(file.file_name().unwrap());
    std::fs::write(&place, edit(std::fs::read_to_string(&file).unwrap())).unwrap();
    std::fs::set_permissions(place, std::os::unix::fs::PermissionsExt::from_mode(0o600)).unwrap();
    Some(bench)
}

#[test]
fn stored_winners_of_format_1_are_used_however_they_were_saved() {
    for edit in [|it| it, |it: String| format!("\u{feff}{}", it.replace('\n', "\r\n"))] {
        let Some(bench) = with_stored_winners(edit) else { return };
        let run = bench.ok("gensched run --winners-only ./launcher k.bin 9");
        assert!(run.ran_only("scheduled") && !run.said.contains("warning"), "{run:?}");
    }
}

#[test]
fn a_stored_winner_is_checked_before_it_runs() {
    let Some(bench) = with_stored_winners(|it| it.replacen(" add ", " mul ", 1)) else { return };
    let run = bench.ok("gensched run ./launcher k.bin 9");
    assert!(run.ran_only("original") && run.said.contains("fails the check"), "{run:?}");
}

#[test]
fn damaged_results_are_replaced_and_newer_ones_are_left_alone() {
    let newer = |it: String| it.replace("\"format\": 1", "\"format\": 2");
    let cut = |it: String| it[..100].to_owned();
    for (edit, cause, stays) in
        [(&newer as &dyn Fn(_) -> _, "needs a newer gensched", true), (&cut, "are damaged", false)]
    {
        let Some(bench) = with_stored_winners(edit) else { return };
        let run = bench.ok("gensched run --winners-only ./launcher k.bin 9");
        assert!(run.ran_only("original") && run.said.contains(cause), "{run:?}");
        let read = || std::fs::read(&bench.stored("winners")[0]).unwrap();
        let before = read();
        bench.ok("gensched tune ./launcher k.bin 9");
        assert_eq!(read() == before, stays);
    }
}

#[test]
fn results_that_others_can_write_are_neither_used_nor_replaced() {
    let Some(bench) = with_stored_winners(|it| it) else { return };
    let path = &bench.stored("winners")[0];
    let before = std::fs::read(path).unwrap();
    std::fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o666)).unwrap();
    assert!(bench.ok("gensched run --winners-only ./launcher k.bin 9").ran_only("original"));
    for subcommand in ["run", "tune"] {
        let run = bench.ok(&format!("gensched {subcommand} ./launcher k.bin 9"));
        assert!(run.said.contains("only you can write them"), "{run:?}");
    }
    assert!(std::fs::read(path).unwrap() == before);
}
