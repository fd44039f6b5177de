//! SPARC: delay slots, GNU assembly, and running the result.

use std::process::Command;

use gensched::{Machine, Options};
use pretty_assertions::assert_eq;

use crate::command_line::Folder;
use crate::support::{block, files_in, is_installed, lines, machine, repository, schedule, steps};

/// Lines are written with `|` between them.
fn scheduled_for(description: &str, code: &str) -> String {
    let text = code.replace('|', "\n") + "\n";
    let folder = Folder::with(&[
        ("in.s", &text),
        ("m.toml", &format!("name = 'm'\nextends = 'sparc-v9'\n{description}")),
    ]);
    folder.ok("schedule in.s -o out.s -m m.toml");
    folder.ok("verify in.s out.s -m m.toml");
    folder.read("out.s").lines().map(str::trim).collect::<Vec<_>>().join("|")
}

pub fn scheduled(code: &str) -> String {
    scheduled_for("", code)
}

#[test]
fn slots_are_filled_from_above() {
    assert_eq!(scheduled("mov 1, %o0|call f, 0|nop"), "call f, 0|mov 1, %o0");
    assert_eq!(
        scheduled("add %l0, 1, %l0|cmp %o0, 1|be,pt %icc, .L1|nop ! why"),
        "cmp %o0, 1|be,pt %icc, .L1|add %l0, 1, %l0|! why"
    );
}

#[test]
fn what_cannot_go_into_a_slot_stays() {
    let cases = [
        "add %o7, 4, %o1|call f|nop",
        "cmp %o0, 1|be .L1|nop",
        "mov %o0, %g1|call %g1|nop",
        "mov 1, %i0|return %i7+8|nop",
        "set 0x12345678, %o0|call f|nop",
        "mov 1, %o0|bne,a .L1|nop",
        "mov 1, %o0|bne,a .L1|mov 2, %o1",
        "mov 1, %o0|ba .L1|.L2:|nop",
        "mov 1, %o0|ba,a .L1|nop",
        "mov 1, %o0|call __tls_get_addr, %tgd_call(x)|nop",
        "add %sp, 96, %sp|.cfi_def_cfa_offset 0|retl|nop",
        "sethi %hi(_GLOBAL_OFFSET_TABLE_-8), %l7|add %l7, %lo(_GLOBAL_OFFSET_TABLE_-4), %l7|call thunk|nop",
        "bne .+20|nop|mov 1, %o0|call f|nop",
        "ba .L1+8|nop|.L1:|mov 1, %o0|call f|nop",
        "#APP|mov 1, %o0|call f|nop|anything at all|#NO_APP",
    ];
    for code in cases {
        assert_eq!(scheduled(code), code);
    }
}

#[test]
fn errata_are_stated_in_the_description() {
    let divide = "fdivs %f4, %f0, %f2|st %f8, [%o0]|ba .L1|nop";
    let alone = "fmovs %f4, %f2|ba .L1|nop";
    assert_eq!(scheduled(alone), "ba .L1|fmovs %f4, %f2");
    assert_eq!(scheduled_for("opcodes.fmovs.traits = ['not-in-slot']", alone), alone);
    assert_eq!(
        scheduled_for("opcodes.fdivs.traits = ['not-in-slot']", divide),
        "fdivs %f4, %f0, %f2|ba .L1|st %f8, [%o0]"
    );
    let gap = "adjacency.stores = { first = ['std'], second = ['st', 'std'] }";
    assert_eq!(
        scheduled_for(gap, "std %o0, [%l0]|st %o2, [%l1]"),
        "std %o0, [%l0]|nop|st %o2, [%l1]"
    );
}

#[test]
fn nothing_crosses_a_call_where_control_may_come_back_otherwise() {
    let code = "call f|mov 1, %o0|mulx %l0, %l0, %l1|fitod %f0, %f2";
    for cause in [".cfi_lsda 0x1b, .LLSDA0", "call setjmp|nop|.L1:"] {
        assert!(
            scheduled(&format!("{cause}|{code}"))
                .starts_with(&format!("{cause}|call f|mov 1, %o0"))
        );
    }
}

#[test]
fn data_strings_and_comments_survive() {
    let code = ".asciz \"a ! b ; \\\" /* c\"|x = . + 4|1: /* a, %o9 */ mov 1 /* , %o9 */, %o0; mov 2, %o1 ! two|# 3 \"x.c\"";
    assert_eq!(scheduled(code), code);
}

#[test]
fn the_checker_understands_slots() {
    let verdict = |before: &str, after: &str| {
        let folder = Folder::with(&[
            ("a.s", &before.replace('|', "\n")),
            ("b.s", &after.replace('|', "\n")),
        ]);
        folder.fails("verify a.s b.s -m sparc-v9")
    };
    assert!(verdict("cmp %o0, 1|be .L1|nop", "be .L1|cmp %o0, 1").contains("both use cc0"));
    assert!(
        verdict("add %o7, 4, %o1|call f|nop", "call f|add %o7, 4, %o1").contains("both use r15")
    );
    assert!(
        verdict("mov 1, %l0|ba .L1|mov 2, %l1", "mov 2, %l1|ba .L1|mov 1, %l0")
            .contains("left the delay slot")
    );
    assert!(verdict("call f|nop|mov %o0, %l0", "call f|mov %o0, %l0").contains("both use r8"));
    assert!(
        verdict("set 99999, %l0|ba .L1|nop", "ba .L1|set 99999, %l0")
            .contains("does not allow it in a slot")
    );
}

#[test]
fn bad_assembly_gets_a_place_and_a_cause() {
    let cases = [
        ("ad %o0, 1, %o0", "1:1: unknown sparc-v9 opcode `ad`"),
        ("add %o0, 1", "1:1: `add` takes 3 operands, not 2"),
        ("add %o8, 1, %o0", "1:6: unknown register `o8`"),
        ("add %o0, 1, 2", "1:13: expected a register"),
        (".ascii \"open", "1:8: this string is never closed"),
    ];
    for (line, expected) in cases {
        let message = Folder::with(&[("k.s", line)]).fails("schedule k.s -m sparc-v9");
        assert!(message.contains(&format!("k.s:{expected}")), "{line}: {message}");
    }
}

#[test]
fn a_compare_and_its_branch_share_a_cycle_in_order() {
    let machine = machine("sparc-v9");
    let result =
        schedule(&machine, &block(&machine, "cmp(1) o0\nbne(1) icc\nnop(1)"), &Options::new());
    assert_eq!((lines(&result), result.cycles_after()), (vec![1, 2, 0], 1));
}

#[test]
fn a_result_without_interlock_is_waited_for_with_fillers() {
    let toy = std::fs::read_to_string(repository("tests/machines/toy.toml")).unwrap();
    let machine = Machine::from_toml(
        &toy.replace("slow = { latency = 6 }", "slow = { latency = 2, uninterlocked_latency = 4 }"),
    )
    .unwrap();
    let order = |body| lines(&schedule(&machine, &block(&machine, body), &Options::new()));
    assert_eq!(order("r1 = mul(1) r2\nr3 = add(1) r1"), [1, 0, 0, 0, 2]);
    assert_eq!(
        order("r1 = mul(1) r2\nnop(1)\nnop(1)\nnop(1)\nr3 = add(1) r1\nr4 = add(1) r2"),
        [1, 6, 0, 0, 5]
    );
    assert_eq!(order("r1 = mul(1) r2\njump(1)"), [1, 0, 0, 0, 2]);
    assert_eq!(order("r1 = mul(1) r2"), [1, 0, 0, 0]);
    let bare = block(&machine, "r1 = mul(1) r2\nr3 = add(1) r1\nadd(1)\nadd(1)");
    assert!(
        gensched::check(&machine, &bare, &steps(0..4))
            .unwrap_err()
            .to_string()
            .contains("comes too soon after")
    );
}

#[test]
fn programs_run_alike_after_scheduling() {
    if !(is_installed("sparc64-linux-gnu-gcc") && is_installed("qemu-sparc64")) {
        return;
    }
    let unscheduled = "-fno-schedule-insns -fno-schedule-insns2 -fno-delayed-branch";
    let folder = Folder::with(&[]);
    let run = |line: &str| {
        let mut words = line.split_whitespace();
        let output = Command::new(words.next().unwrap())
            .args(words)
            .current_dir(folder.0.path())
            .output()
            .unwrap();
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    };
    let output_of = |assembly: &str, level: &str| {
        run(&format!(
            "sparc64-linux-gnu-gcc -mcpu=ultrasparc {level} -static -no-pie {assembly} -o program -lm"
        ));
        run("qemu-sparc64 ./program")
    };
    for source in files_in(&repository("tests/programs")) {
        std::fs::copy(&source, folder.0.path().join("program.c")).unwrap();
        for level in [
            "-O0 -fno-pie",
            "-O1 -fpie -g",
            "-O2 -fPIC -fasynchronous-unwind-tables",
            "-O3 -fno-pie",
        ] {
            for (order, flag) in [("", " --rename"), (unscheduled, ""), (unscheduled, " --rename")]
            {
                run(&format!(
                    "sparc64-linux-gnu-gcc -mcpu=ultrasparc {level} {order} -S program.c -o before.s"
                ));
                folder.ok(&format!("schedule -m sparc-v9 before.s -o after.s{flag}"));
                folder.ok("verify -m sparc-v9 before.s after.s");
                assert!(
                    order.is_empty() || folder.read("before.s") != folder.read("after.s"),
                    "{} {level}",
                    source.display()
                );
                assert_eq!(
                    output_of("before.s", level),
                    output_of("after.s", level),
                    "{} {level} {order}",
                    source.display()
                );
            }
        }
    }
}
