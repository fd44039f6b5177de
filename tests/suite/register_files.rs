//! Limits and peaks of the files beside the general one.

use gensched::machines::gen9;
use gensched::{Options, Scheduler, block};
use pretty_assertions::assert_eq;
use serde_json::json;

use crate::command_line::Folder;

const MACHINE: &str = "format = 2\nname = 'two'\nextends = 'gen9'\n\
    registers.s = { count = 106, bytes = 4, class = 'scalar', allocatable = 106 }\n";

/// Loads 40 values of 8 scalar registers, and then uses each.
fn scalar_file(description: &str, options: &str) -> serde_json::Value {
    let each = |line: fn(usize) -> String| (0..40).map(line).collect::<String>();
    let text = format!(
        "kernel k simd 16\nvalue %a 32\n{}block b\n{}{}store.global(16) %a\n",
        each(|at| format!("value %s{at} 32 scalar\n")),
        each(|at| format!("%s{at} = load.const(1)\n")),
        each(|at| format!("%a = add(8) %a, %s{at}\n")),
    );
    let folder =
        Folder::with(&[("k.sched", &text), ("m.toml", &format!("{MACHINE}{description}"))]);
    folder.ok(format!("schedule k.sched -m m.toml --stats s.json {options}").trim_end());
    let stats = folder.json("s.json");
    let mut file = stats["kernels"][0]["files"]["scalar"].clone();
    file["optimal"] = stats["blocks_optimal"].clone();
    file
}

#[test]
fn a_second_file_is_brought_within_its_limit() {
    let mode = "modes.m = { registers = 128, threads = 8, limits = { s = 48 } }";
    for (description, options, limit) in [
        ("", "", 106),
        ("", "--effort fast", 106),
        ("", "--registers scalar=40", 40),
        ("", "--registers 64,s=16", 16),
        (mode, "", 48),
    ] {
        let file = scalar_file(description, options);
        assert_eq!([&file["limit"], &file["peak_before"]], [limit, 320]);
        assert!(file["peak_after"].as_u64().unwrap() <= limit, "{options}: {file}");
    }
}

#[test]
fn the_pressure_goal_lowers_a_second_file_and_proves_it() {
    assert_eq!(
        scalar_file("", "--goal pressure --effort optimal"),
        json!({ "limit": 106, "peak_before": 320, "peak_after": 8, "peak_bound": 8, "optimal": 1 })
    );
    assert_eq!(scalar_file("", "--strategy critical-path --goal pressure")["optimal"], 0);
}

#[test]
fn a_mode_is_chosen_for_a_second_file_too() {
    let modes = "modes.small = { registers = 64, threads = 8, limits = { s = 4 } }\n\
                 modes.large = { registers = 64, threads = 4, limits = { s = 96 } }";
    assert_eq!(scalar_file(modes, "")["limit"], 96);
}

#[test]
fn flags_cost_cycles_only_as_far_as_a_spill_would() {
    let flags = |between: &str, options: &str| {
        let each = |line: &dyn Fn(usize) -> String| (0..3).map(line).collect::<String>();
        let text = format!(
            "machine gen9\nkernel k simd 16\n{}block b\n{}{}",
            each(&|at| format!("value %p{at} 4 flag\nvalue %x{at} 64\n")),
            each(&|at| format!("%p{at} = cmp(16) r1\n%x{at} = {between}(16) r1, %p{at}\n")),
            each(&|at| format!("%x{at} = sel(16) %x{at}, %p{at}\n")),
        );
        let folder = Folder::with(&[("k.sched", &text)]);
        folder.ok(format!("schedule k.sched --stats s.json {options}").trim_end());
        folder.json("s.json")["kernels"][0]["files"]["flag"]["peak_after"].clone()
    };
    assert_eq!(
        [flags("add", ""), flags("load.global", ""), flags("load.global", "--registers f=2")],
        [2, 3, 2]
    );
}

#[test]
fn a_limit_on_a_file_that_is_not_allocated_is_an_error() {
    let options = Options::new().registers_in_file_of(gen9::acc(0), 1);
    let error = Scheduler::new(&gen9::MACHINE).schedule(&block! { gen9; }, &options).unwrap_err();
    assert_eq!(error.to_string(), "a limit names a file that gen9 does not allocate");
    let folder = Folder::with(&[("k.sched", crate::command_line::SLOW)]);
    assert!(
        folder
            .fails("schedule k.sched --registers flags=1")
            .contains("no file `flags`, only: general, ")
    );
}
