//! The model of a full execution unit, and the edits that aim at it.

use gensched::__private::INTEL;
use gensched::Error;
use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use crate::command_line::Folder;

const END: &str = "(W) mov (16|M0) r126.0<1>:ud r0.0<1;1,0>:ud\n(W) send.gtwy (1|M0) null r126 null:0 0x0 0x02000010 {EOT}\n";
const KEEP_DENORMALS: &str = "(W) or (1|M0) cr0.0<1>:ud cr0.0<0;1,0>:ud 0x4C0:uw\n";

const TIMED: &str = "--objective full-unit";

fn kernel(body: &str) -> String {
    format!("//.platform XE2\n{body}\n{END}")
}

fn store(register: usize) -> String {
    format!("send.ugm (16|M0) null r2 r{register}:1 0x0 0x04000584\n")
}

fn repeated(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|at| line(at) + "\n").collect()
}

/// Returns the new text and the kernel's pace.
fn scheduled(body: &str, options: &str) -> (String, Value) {
    let folder = Folder::with(&[("k.asm", &kernel(body))]);
    let output = folder
        .run(format!("schedule k.asm -q -o out.asm --stats s.json --strict {options}").trim_end());
    assert_eq!(
        (output.status.code(), String::from_utf8_lossy(&output.stderr)),
        (Some(0), "".into())
    );
    folder.ok("verify k.asm out.asm");
    (folder.read("out.asm"), folder.json("s.json")["kernels"][0]["pace"].clone())
}

fn verdict(before: &str, after: &str) -> Result<(), Error> {
    INTEL.parse(&kernel(before), None).unwrap().verify(&INTEL.parse(&kernel(after), None)?)
}

fn integer_work(count: usize) -> String {
    repeated(count, |at| format!("add (16|M0) r{0}.0<1>:d r{0}.0<1;1,0>:d 1:w", 60 + at % 16))
}

fn float_work(count: usize) -> String {
    repeated(count, |at| {
        format!("add (16|M0) r{0}.0<1>:f r{0}.0<1;1,0>:f r4.0<0;1,0>:f", 80 + at % 16)
    })
}

fn counted_loop(trips: usize, body: &str) -> String {
    format!(
        "(W) mov (1|M0) r5.0<1>:d 0:w\nagain:\n{body}(W) add (1|M0) r5.0<1>:d r5.0<0;1,0>:d 2:w\n\
         (W) cmp (1|M0) (lt)f0.0 null<1>:d r5.0<0;1,0>:d {}:w\n(W&f0.0) jmpi again\n",
        2 * trips
    )
}

fn full_unit(pace: &Value) -> f64 {
    pace["full_unit"][1].as_f64().unwrap()
}

#[test]
fn a_full_unit_takes_the_work_of_its_busiest_pipe() {
    let (_, pace) = scheduled(&(integer_work(400) + &float_work(100)), TIMED);
    assert_eq!((&pace["bound_by"], &pace["threads"]), (&json!("the integer pipe"), &json!(8)));
    assert!((400.0..430.0).contains(&full_unit(&pace)), "{pace}");
    assert!(pace["one_thread"][1].as_u64() >= Some(1000), "{pace}");
}

#[test]
fn a_chain_of_loads_is_bound_by_latency_and_the_more_if_they_miss() {
    let (_, pace) = scheduled(&"send.ugm (16|M0) r2 r2 null:0 0x0 0x04200780\n".repeat(4), TIMED);
    assert_eq!(pace["bound_by"], "latency");
    assert!((75.0..105.0).contains(&full_unit(&pace)), "{pace}");
    assert!((225..305).contains(&pace["full_unit_missing"][1].as_u64().unwrap()), "{pace}");
}

#[test]
fn trips_come_from_the_user_or_else_from_the_code() {
    let trips = |body: &str, options: &str| {
        (full_unit(&scheduled(body, &format!("{TIMED} {options}")).1) / 202.0).round()
    };
    let counted = counted_loop(5, &integer_work(200));
    let unknown = counted.replace(" 10:w", " r6.0<0;1,0>:d");
    assert_eq!(
        [trips(&counted, ""), trips(&counted, "--trips 3"), trips(&counted, "--trips again=2")],
        [5.0, 5.0, 2.0]
    );
    assert_eq!([trips(&unknown, ""), trips(&unknown, "--trips 3")], [8.0, 3.0]);
    let folder = Folder::with(&[("k.asm", &kernel(&counted))]);
    let warning = folder.run("schedule k.asm --trips agian=2").stderr;
    assert!(
        String::from_utf8(warning)
            .unwrap()
            .contains("--trips names `agian`, which starts no block")
    );
}

#[test]
fn constants_move_to_the_idle_pipe_with_their_bits() {
    let constants = repeated(8, |at| {
        format!("mov (16|M0) r{}.0<1>:d -2:w {{Compacted}}\n{}", 10 + at, store(10 + at))
    });
    let (text, pace) = scheduled(&(integer_work(64) + &constants), "--rename");
    assert_eq!(text.matches(":f 0xfffffffe:f {NoCompact").count(), 8, "{text}");
    assert!(pace["full_unit"][1].as_u64() < pace["full_unit"][0].as_u64());
    assert!(!scheduled(&(integer_work(64) + &constants), "").0.contains(":f"));
}

#[test]
fn a_selection_changes_its_pipe_only_where_denormals_are_kept() {
    let choices = repeated(8, |at| {
        format!(
            "(f0.0) sel (16|M0) r{}.0<1>:f r6.0<1;1,0>:f r7.0<1;1,0>:f\n{}",
            10 + at,
            store(10 + at)
        )
    });
    let retyped = |before: &str, after: &str| {
        let (text, _) =
            scheduled(&format!("{before}{}{choices}{after}", float_work(64)), "--rename");
        text.lines().filter(|it| it.contains("sel") && it.contains(":ud")).count()
    };
    let cleared = "(W) and (1|M0) cr0.0<1>:ud cr0.0<0;1,0>:ud 0xFFFFFF7F:ud\n";
    assert_eq!(
        [retyped(KEEP_DENORMALS, ""), retyped("", ""), retyped(KEEP_DENORMALS, cleared)],
        [8, 0, 0]
    );
}

#[test]
fn verify_takes_only_forms_that_are_exact_and_that_the_pipe_allows() {
    let is_taken = |before: &str, after: &str| {
        let [before, after] = [before, after].map(|it| format!("{it}\n{}", store(10)));
        verdict(&before, &after).is_ok()
    };
    assert!(is_taken(
        "mov (16|M0) r10.0<1>:d r6.0<1;1,0>:d",
        "mov (16|M0) r10.0<1>:f r6.0<1;1,0>:f"
    ));
    assert!(is_taken("mov (16|M0) r10.0<1>:d -1:w", "mov (16|M0) r10.0<1>:f 0xFFFFFFFF:f"));
    for (before, after) in [
        ("mov (16|M0) r10.0<1>:d -1:w", "mov (16|M0) r10.0<1>:f 0xFFFF:f"),
        ("mov (16|M0) r10.0<1>:d 1:w", "mov (16|M0) r10.0<1>:f 1.0:f"),
        ("mov (16|M0) r10.0<1>:d -r6.0<1;1,0>:d", "mov (16|M0) r10.0<1>:f -r6.0<1;1,0>:f"),
        ("mov (16|M0) r10.0<1>:d r6.0<1;1,0>:d", "mov (16|M0) r10.0<1>:f r6.0<1;1,0>:d"),
        ("mov (16|M0) r10.0<1>:d r6.0<2;1,0>:d", "mov (16|M0) r10.0<1>:f r6.0<2;1,0>:f"),
        ("mov (16|M0) r10.0<2>:d r6.0<1;1,0>:d", "mov (16|M0) r10.0<2>:f r6.0<1;1,0>:f"),
        ("mov (8|M0) r10.0<1>:d r6.8<1;1,0>:d", "mov (8|M0) r10.0<1>:f r6.8<1;1,0>:f"),
        ("(f0.0) mov (16|M0) r10.0<1>:d 0:w", "(~f0.0) mov (16|M0) r10.0<1>:f 0x0:f"),
        (
            "(f0.0) sel (16|M0) r10.0<1>:d r6.0<1;1,0>:d 0:w",
            "(f0.0) sel (16|M0) r10.0<1>:f r6.0<1;1,0>:f 0x0:f",
        ),
    ] {
        assert!(!is_taken(before, after), "{after}");
    }
}

#[test]
fn a_copy_goes_unless_its_two_sides_interfere() {
    let body = |between: &str| {
        format!(
            "add (16|M0) r10.0<1>:d r6.0<1;1,0>:d 1:w\nmov (16|M0) r11.0<1>:d r10.0<1;1,0>:d\n{between}"
        ) + &counted_loop(4, &format!("add (16|M0) r11.0<1>:d r11.0<1;1,0>:d 1:w\n{}", store(11)))
    };
    let copies = |body: &str| {
        scheduled(body, "--rename").0.lines().filter(|it| it.starts_with("mov")).count()
    };
    assert_eq!([copies(&body("")), copies(&(body("") + &store(10)))], [0, 1]);
    let without = |body: &str| {
        body.replace("mov (16|M0) r11.0<1>:d r10.0<1;1,0>:d\n", "").replace("r10", "r11")
    };
    assert!(verdict(&body(""), &without(&body(""))).is_ok());
    assert!(verdict(&(body("") + &store(10)), &without(&(body("") + &store(10)))).is_err());
}

#[test]
fn values_that_cross_blocks_leave_their_bank_conflicts() {
    let sources =
        repeated(3, |at| format!("add (32|M0) r{}.0<1>:f r6.0<1;1,0>:f {at}.5:f", 10 + 2 * at));
    let products = "mad (32|M0) r10.0<1>:f r10.0<1;0>:f r12.0<1;0>:f r14.0<1>:f\n".repeat(8);
    let folder =
        Folder::with(&[("k.asm", &kernel(&(sources + &counted_loop(16, &products) + &store(10))))]);
    let report = folder.ok("report k.asm --rename");
    assert!(report.contains("bank conflicts: 8 -> 0"), "{report}");
    assert!(report.lines().nth(1).unwrap().contains("bound by"), "{report}");
}

/// Lanes that skip the middle block wait at `after`, and still need the value that was made before it.
#[test]
fn verify_follows_a_value_past_the_code_that_runs_while_its_lanes_wait() {
    let body = |value: usize, scratch: &str| {
        format!(
            "{KEEP_DENORMALS}add (16|M0) r{value}.0<1>:d r6.0<1;1,0>:d 1:w\n(f0.0) goto (16|M0) after after\n\
             {scratch} r20.0<1>:d 7:w\n{}add (16|M0) r{value}.0<1>:d r6.0<1;1,0>:d 2:w\n\
             after:\njoin (16|M0) end\nend:\n{}",
            store(20),
            store(value)
        )
    };
    let moved =
        |value: usize, scratch: &str| verdict(&body(10, scratch), &body(value, scratch)).is_ok();
    let (masked, unmasked) = ("mov (16|M0)", "(W) mov (16|M0)");
    assert_eq!(
        [moved(30, masked), moved(30, unmasked), moved(20, masked), moved(20, unmasked)],
        [true, true, true, false]
    );
    let half_moved = body(10, masked).replacen("r10", "r30", 1);
    assert!(verdict(&body(10, masked), &half_moved).is_err());
}

#[test]
fn no_objective_loses_at_the_other() {
    let text =
        std::fs::read_to_string(crate::support::repository("examples/gen9-conv_3x3.asm")).unwrap();
    let folder = Folder::with(&[("k.asm", &text)]);
    let [full, one] = ["full-unit", "one-thread"].map(|objective| {
        folder.ok(&format!("schedule k.asm --rename --objective {objective} --stats s.json"));
        folder.json("s.json")["kernels"][0]["pace"].clone()
    });
    for (pace, key) in [&full, &one]
        .into_iter()
        .flat_map(|it| ["full_unit", "full_unit_missing", "one_thread"].map(|key| (it, key)))
    {
        assert!(pace[key][1].as_f64().unwrap() <= 1.004 * pace[key][0].as_f64().unwrap(), "{pace}");
    }
    assert!(one["one_thread"][1].as_u64() < one["one_thread"][0].as_u64(), "{one}");
}

#[test]
fn a_description_with_a_wrong_pipe_or_form_is_refused() {
    for (line, expected) in [
        ("throughput.pipes.float.lanes = 0", "needs `lanes`"),
        ("throughput.threads = 1000", "at most 8 pipes and 64 threads"),
        ("intel.forms.new = { pipe = 'float' }", "needs a `pipe` and an `operand_type`"),
        ("intel.forms.new = { pipe = 'flaot', operand_type = 'f' }", "flaot"),
        ("intel.forms.new = { pipe = 'float', operand_type = 'ff' }", "unknown type `ff`"),
    ] {
        let error = gensched::Machine::from_toml(&format!(
            "format = 3\nname = 'm'\nextends = 'xe2'\n{line}"
        ))
        .unwrap_err();
        assert!(error.to_string().contains(expected), "{error}");
    }
}

#[test]
fn code_outside_a_loop_is_balanced_for_itself_as_the_loop_may_not_run() {
    let constants =
        repeated(8, |at| format!("mov (16|M0) r{}.0<1>:f 0x0:f\n{}", 10 + at, store(10 + at)));
    let body = integer_work(128) + &constants + &counted_loop(64, &float_work(32));
    let text = scheduled(&body, "--rename").0;
    assert_eq!(text.lines().filter(|it| it.contains("(16|M0)") && it.contains("0x0:f")).count(), 8);
}

#[test]
fn flags_are_renamed_unless_an_instruction_cannot_name_another() {
    let choices = |options: &str| {
        let choice = |at: usize| {
            format!(
                "cmp (32|M0) (lt)f0.0 null<1>:d r{0}.0<1;1,0>:d 0:w{options}\n\
                 (f0.0) add (32|M0) r{0}.0<1>:d r{0}.0<1;1,0>:d 1:w",
                10 + 2 * at
            )
        };
        float_work(1) + &repeated(8, choice) + &repeated(8, |at| store(10 + 2 * at))
    };
    let uses_others = |options| scheduled(&choices(options), "--rename").0.contains("f1.0");
    assert_eq!([uses_others(""), uses_others(" {Compacted}")], [true, false]);
    let waited = scheduled(&choices(""), "--effort fast").0;
    let verdict = |renamed: usize| {
        let after = waited.replacen("f0.0", "f2.0", renamed);
        INTEL.parse(&waited, None).unwrap().verify(&INTEL.parse(&after, None).unwrap())
    };
    verdict(2).unwrap();
    assert!(verdict(1).is_err());
}

#[test]
fn verify_takes_a_smaller_mode_only_where_the_machine_and_the_code_allow_it() {
    let text = |platform: &str, registers: u32, (value, end): (u32, u32), more: &str| {
        format!(
            "//.platform {platform}\n//.thread_config numGRF={registers}\n{more}\n\
             add (16|M0) r{value}.0<1>:d r6.0<1;1,0>:d 1:w\n{}{}",
            store(value as usize),
            END.replace("r126", &format!("r{end}"))
        )
    };
    let is_taken = |platform: &str, (old, new): (u32, u32), places: (u32, u32), more: &str| {
        let texts =
            [text(platform, old, (old - 9, old - 2), more), text(platform, new, places, more)];
        // Scheduling the new text gives it its waits.
        let folder = Folder::with(&[("k.asm", &texts[1])]);
        folder.ok("schedule k.asm -q -o out.asm");
        let before = INTEL.parse(&texts[0], None).unwrap();
        before.verify(&INTEL.parse(&folder.read("out.asm"), None).unwrap()).is_ok()
    };
    assert!(is_taken("XE3", (128, 96), (20, 94), ""));
    assert!(is_taken("XE3", (256, 192), (20, 190), ""));
    for (why, platform, modes, places, more) in [
        ("a value is past the mode", "XE3", (128, 96), (119, 94), ""),
        ("the thread's end is past the mode", "XE3", (128, 96), (20, 126), ""),
        ("the thread's end moves by another distance", "XE3", (128, 96), (20, 90), ""),
        ("there is no such mode", "XE3", (128, 100), (20, 98), ""),
        ("the mode is larger", "XE3", (128, 160), (119, 126), ""),
        ("the machine has no such rule", "XE2", (256, 128), (20, 126), ""),
        (
            "it lacks that accumulator",
            "XE3",
            (256, 192),
            (20, 190),
            "mov (16|M0) acc4.0<1>:f 0x0:f",
        ),
    ] {
        assert!(!is_taken(platform, modes, places, more), "{why}");
    }
}
