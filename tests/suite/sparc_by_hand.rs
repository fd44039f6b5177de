//! SPARC assembly as people write it, and compilers do not.

use std::process::Command;

use pretty_assertions::assert_eq;

use crate::command_line::Folder;
use crate::sparc::scheduled;
use crate::support::{files_in, is_installed, repository};

/// Changes whenever it is allowed to.
const MOVABLE: &str = ".align 8|movable:|mov 1, %o0|retl|nop";

/// What is said on standard error of a file that comes out as it went in, movable code and all.
fn why_held(code: &str) -> String {
    let text = format!("{code}|{MOVABLE}|").replace('|', "\n");
    let output = Folder::with(&[("k.s", &text)]).run("schedule -q k.s");
    let warning = String::from_utf8(output.stderr).unwrap();
    assert_eq!(String::from_utf8(output.stdout).unwrap(), text, "{warning}");
    assert_eq!(warning.matches("so nothing in the file is moved").count(), 1, "{code}");
    warning
}

#[test]
fn work_on_locals_crosses_only_a_call_that_keeps_the_convention() {
    let crosses = |call: &str, callee: &str| {
        let text = |middle: String| {
            format!("f:|save %sp, -176, %sp|{middle}|ret|restore|{callee}").replace('|', "\n")
        };
        let (before, after) =
            (text(format!("{call}|nop|inc %l0")), text(format!("inc %l0|{call}|nop")));
        Folder::with(&[("a.s", &before), ("b.s", &after)]).run("verify a.s b.s").status.success()
    };
    let keeping = [
        "",
        "g:|retl|add %o0, 1, %o0",
        "g:|save %sp, -176, %sp|add %i0, 1, %l0|ret|restore %l0, 0, %o0",
        "g:|save %sp, -176, %sp|call h|nop|return %i7+8|nop|h:|retl|inc %l0",
        "g:|save %sp, -176, %sp|call other|restore|.L1:|retl|inc %l0",
    ];
    keeping.into_iter().for_each(|callee| assert!(crosses("call g", callee), "{callee}"));
    let private = [
        "g:|retl|add %l0, %l0, %l0",
        "g:|retl|mov %i3, %o0",
        "g:|inc %o0|h:|retl|inc %l0",
        "g:|brz %o0, h|nop|retl|nop|h:|retl|inc %l0",
        "g:|mov %o7, %g1|call h|mov %g1, %o7|h:|retl|inc %l0",
        "g:|save %sp, -176, %sp|ret|restore %g0, 1, %l0",
        "g:|save %sp, -176, %sp|return %i7+8|inc %l0",
        "g:|save %l0, -176, %sp|ret|restore",
        "g:|ret|restore",
        "g:|retl|add %sp, 16, %sp",
        "g:|.word 0xa0042001|retl|nop",
        "g:|flushw|retl|nop",
        "g = h|h:|retl|inc %l0",
        ".macro entry name|\\name:|.endm|entry g|retl|inc %l0",
        ".section .other|g:|nop|.data|.word 1|.previous|retl|inc %l0",
    ];
    private.into_iter().for_each(|callee| assert!(!crosses("call g", callee), "{callee}"));
    assert!(crosses("call %g1", "g:|retl|inc %l0"));
    assert!(!crosses("call %g1", "g:|retl|inc %l0|.data|.xword g"));
}

#[test]
fn what_an_offset_spans_stays_and_the_rest_moves() {
    let cases = [
        "ba .+16|nop|named:|mov 1, %o0|retl|nop",
        "call g+12|nop|retl|nop|g:|mov 1, %o0|bne 1f|nop|1:|retl|nop",
        "STEP = 4|g:|mov 1, %o0|bne 1f|nop|1:|retl|nop|.data|.xword g+3*STEP|.text",
        "g:|mov 1, %o0|bne h|nop|h:|ba h-12|nop",
        "g:|mov 1, %o0|bne h|nop|h:|set g+12, %o1|jmp %o1|nop",
        "call g|nop|mov 1, %o0|call other|nop|g:|jmp %o7+16|nop",
        "1:|call .+8|add %o7, table-1b, %o0|table:|.word 7|nop",
        "mov 1, %o0|call other|.section .rodata|.word 1|.previous|nop",
        ".if X|call a|.else|call b|.endif|add %o1, 1, %o1|mulx %o2, %o2, %o2",
    ];
    for code in cases {
        let code = format!("{code}|{MOVABLE}");
        let result = scheduled(&code).replace("retl|mov 1, %o0", "mov 1, %o0|retl|nop");
        assert_eq!(result, code);
        assert!(scheduled(&code).ends_with("retl|mov 1, %o0"), "{code}");
    }
}

#[test]
fn where_the_layout_may_matter_nothing_moves_and_one_warning_says_where() {
    let entries = "a:|mov 1, %o0|retl|nop|b:|mov 2, %o0|retl|nop";
    let computed = [
        "set a, %g1|add %g1, %o0, %g1|jmp %g1|nop",
        "sethi %hi(a), %g1|or %g1, %lo(a), %g1|jmp %g1+%o0|nop",
        "sethi %hi(a), %g1|add %g1, %o0, %g1|jmp %g1+%lo(a)|nop",
        "base:|rd %pc, %g1|add %g1, a-base, %g1|add %g1, %o0, %g1|call %g1|nop",
        "rd %pc, %g1|jmp %g1+24|nop",
        "set a, %o0|save %sp, -176, %sp|1:|deccc %i1|bg,a 1b|add %i0, 12, %i0|jmp %i0|restore",
        "set p, %g1|ldx [%g1], %g1|add %g1, %o0, %g1|jmpl %g1, %g0|nop|.data|p:|.xword a|.text",
        "call g|nop|retl|nop|g:|add %o7, %o0, %o7|retl|nop",
        "call g|nop|jmp %o0|nop|g:|set a, %g1|retl|add %g1, %o0, %o0",
    ];
    for code in computed {
        assert!(why_held(&format!("{code}|{entries}")).contains("computed address"), "{code}");
    }
    let others = [
        ("retl|nop|mov 1, %o0|retl|nop", "3:1: no label or branch leads"),
        ("call .+8|nop|ld [%o7+20], %o0", "3:1: this accesses the code as data"),
        ("set movable, %g1|st %o0, [%g1]", "2:1: this accesses the code as data"),
        ("set movable, %g1|add %g1, %o0, %g1|stx %g1, [%o1]", "3:1: this stores an address"),
        ("nop|.word 0x10800003|nop", "2:1: this data runs as code"),
        ("f:|.word 0x40000000 + OTHER|nop", "2:1: this data runs as code"),
        ("ba .+16|nop", "1:4: this offset reaches over padding"),
        ("ba movable+OTHER|nop", "1:4: this target is not a label"),
        ("set (movable-f)/4, %o0|f:|nop", "1:5: this expression computes"),
        ("ba a|ba b", "2:1: this branch is in the delay slot"),
        (".macro skip|ba .+16|.endm|skip|nop", "4:1: this is not expanded"),
        (".rept 2|jmp %g1+%o0|nop|.endr", "1:1: this is not expanded"),
        (".include \"macros.s\"|unheard_of 1", "1:1: the included file"),
        ("#define tmp %o1|add tmp, 1, %o2", "1:1: this file has not been through"),
        ("nop|.org 64", "2:1: this places something"),
    ];
    for (code, expected) in others {
        let warning = why_held(code);
        assert!(warning.contains(&format!("k.s:{expected}")), "{code}: {warning}");
    }
}

#[test]
fn whole_addresses_tables_and_plain_words_hold_nothing_up() {
    let cases = [
        "set movable, %g1|brz %o0, 1f|nop|mov %o1, %g1|1:|jmp %g1|nop",
        "set table, %g2|ldsw [%g2+%o0], %g1|jmp %g1+%g2|nop|table:|.word movable-table",
        "set movable, %g1|xor %g1, %o0, %g1|mov 0, %o0|retl|movrz %g1, 1, %o0",
        "nop|.word 0x81b00000 + (3 << 25), 0x01000000|nop",
        "call abort|nop|message:|.asciz \"no\"",
        "ba movable|nop|ret|restore",
        "brz %o0, 1f|mov %o1, %o7|call abort|nop|.align 32|1:|retl|ld [%o7], %o0",
        ".section .debug_loc|.xword movable-1|.text",
        ".if 0|not assembly at all ]|.endif",
        "#APP|ba .+8|nop|nop|#NO_APP",
    ];
    for code in cases {
        assert!(scheduled(&format!("{code}|{MOVABLE}")).ends_with("retl|mov 1, %o0"), "{code}");
    }
}

#[test]
fn the_call_of_a_macro_is_a_barrier_even_under_the_name_of_an_opcode() {
    for name in ["step", "add"] {
        let code = format!(
            ".macro {name} x, y, z|sub \\x, \\y, %o0|.endm|mov 5, %o1|{name} %g1, %o1, %g2|retl|nop"
        );
        assert_eq!(scheduled(&code), code);
    }
}

#[test]
fn other_spellings_name_the_same_registers() {
    for reader in [
        "add %9, 1, %o2",
        "ADD % o1, 1, %o2",
        "add %r9, 7%3, %o2",
        "add %o1, ',', %o2",
        "srln %o1, '!, %o2",
    ] {
        let code = format!("{reader}|mulx %o3, %o3, %o1|mulx %o1, %o1, %o1");
        assert_eq!(scheduled(&code), code);
    }
}

#[test]
fn another_machines_assembly_is_refused_as_such() {
    for code in ["str %o2, [%o1, 8]!", "st %o2, [%o1+8]!", "addi a0, a0, 1", "add x0, x1, x2"] {
        let message = Folder::with(&[("k.s", code)]).fails("schedule k.s");
        assert!(message.contains("this is not SPARC assembly"), "{message}");
    }
}

#[test]
fn each_instruction_keeps_its_source_line() {
    let code = ".loc 1 1 0 view .LVU1|mov 1, %o0|.loc 1 2 0|call f|nop";
    assert_eq!(scheduled(code), ".loc 1 1 0 view .LVU1|.loc 1 2 0|call f|.loc 1 1 0|mov 1, %o0");
}

#[test]
fn verify_compares_all_that_is_not_an_instruction() {
    let before = "f:|mov 1, %o0|#APP|st %g0, [%o1]|#NO_APP|retl|nop|x:|.word 1, 2|.ascii \"a b\"";
    let edits = [
        (
            ".word 1, 2",
            ".word 12",
            "9:1: `.word 12` stands where the original has `.word 1, 2`, on line 9",
        ),
        ("a b", "ab", "10:1: "),
        ("st %g0, [%o1]|", "", "4:1: `#NO_APP` stands where"),
        ("x:", "y:", "8:1: `y` stands where"),
        ("|.ascii \"a b\"", "", "9:11: `.ascii \"a b\"` is missing, from line 10"),
        ("f:|mov 1, %o0", "mov 1, %o0|f:", "2:1: the blocks before `f`"),
    ];
    let verify = |after: &str| {
        Folder::with(&[("a.s", &before.replace('|', "\n")), ("b.s", &after.replace('|', "\n"))])
            .run("verify a.s b.s")
    };
    for (old, new, expected) in edits {
        let message = String::from_utf8(verify(&before.replace(old, new)).stderr).unwrap();
        assert!(message.starts_with(&format!("error: b.s:{expected}")), "{message}");
    }
    assert!(verify(&before.replace("1, 2", "1,2 ! two")).status.success());
}

fn run(folder: &Folder, line: &str) -> std::process::Output {
    let mut words = line.split_whitespace();
    Command::new(words.next().unwrap()).args(words).current_dir(folder.0.path()).output().unwrap()
}

/// Each program says in its first line what `f(0)` to `f(3)` are.
#[test]
fn programs_by_hand_give_their_answers() {
    if !(is_installed("sparc64-linux-gnu-gcc") && is_installed("qemu-sparc64")) {
        return;
    }
    let main = "#include <stdio.h>\nlong f(long);\nint main() { for (int i = 0; i < 4; i++) printf(\" %ld\", f(i)); }";
    for path in files_in(&repository("tests/assembly/sparc-v9")) {
        let text = std::fs::read_to_string(&path).unwrap();
        let folder = Folder::with(&[("main.c", main), ("before.s", &text)]);
        folder.ok("schedule before.s -o after.s");
        folder.ok("verify before.s after.s");
        for file in ["before.s", "after.s"] {
            assert!(run(&folder, &format!("sparc64-linux-gnu-gcc -mcpu=ultrasparc -static -fno-pie -no-pie main.c {file} -o program")).status.success());
            let answers = String::from_utf8(run(&folder, "qemu-sparc64 ./program").stdout).unwrap();
            assert_eq!(
                format!("!{answers}"),
                text.lines().next().unwrap(),
                "{} {file}",
                path.display()
            );
        }
    }
}

/// The disassembler spells every opcode that random words hold.
#[test]
fn every_instruction_that_the_disassembler_prints_is_read() {
    if !is_installed("sparc64-linux-gnu-objdump") {
        return;
    }
    let mut words = String::new();
    for operation in 0..128u32 {
        for function in 0..512u32 {
            let (kind, registers) =
                (2 + operation / 64, (function % 3 * 4) << 25 | (function % 2 * 8) << 14 | 16);
            words += &format!(
                ".word {}\n",
                kind << 30 | (operation % 64) << 19 | function << 5 | registers
            );
        }
    }
    let folder = Folder::with(&[("words.s", &words)]);
    assert!(run(&folder, "sparc64-linux-gnu-as -64 words.s -o words.o").status.success());
    let listing =
        run(&folder, "sparc64-linux-gnu-objdump -d -m sparc:v9m8 --no-show-raw-insn words.o")
            .stdout;
    let listing = String::from_utf8(listing).unwrap();
    let lines = listing.lines().filter_map(|line| Some(line.split_once(":\t")?.1));
    let known = |line: &&str| {
        !["unknown", "impdep", "%resv", "%reserved"].iter().any(|it| line.contains(it))
    };
    let lines: std::collections::BTreeSet<&str> = lines.filter(known).collect();
    assert!(lines.len() > 10_000);
    let text: String = lines.iter().map(|line| format!("1: {line}\nnop\n")).collect();
    assert_eq!(Folder::with(&[("k.s", &text)]).ok("schedule -q k.s"), text);
}
