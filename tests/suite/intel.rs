//! Reading and writing Intel assembly.

use pretty_assertions::assert_eq;

use crate::command_line::Folder;
use crate::footprints::iga;
use crate::support::{INTEL, assembly_files, is_installed};

const POWER: &str = "math.pow (16|M0) r10.0<1>:f r2.0<8;8,1>:f r4.0<8;8,1>:f\n";
const WIDE: &str = "add (16|M0) r20.0<1>:f r10.0<8;8,1>:f 1.0:f\n";
const NARROW: &str = "mov (8|M0) r30.0<1>:f 0.0:f\n";

fn scheduled(machine: &str, text: &str) -> String {
    let folder = Folder::with(&[("in.asm", text)]);
    folder.ok(&format!("schedule in.asm -o out.asm --machine {machine}"));
    folder.ok(&format!("verify in.asm out.asm --machine {machine}"));
    folder.read("out.asm")
}

#[test]
fn a_nop_parts_a_power_from_a_wide_write_only_where_needed() {
    let padded = format!("{POWER}nop\n{WIDE}");
    assert_eq!(scheduled("gen9", &padded), padded);
    assert_eq!(scheduled("gen9", &format!("{POWER}{WIDE}")), format!("{POWER}        nop\n{WIDE}"));
    assert_eq!(scheduled("gen9", &format!("{padded}{NARROW}")), format!("{POWER}{NARROW}{WIDE}"));
    assert_eq!(scheduled("gen11", &format!("{POWER}{WIDE}")), format!("{POWER}{WIDE}"));
}

#[test]
fn the_rule_holds_across_a_label_and_for_an_indirect_write() {
    let indirect = "mov (1|M0) r[a0.0]<1>:f r10.0<0;1,0>:f\n";
    assert_eq!(
        scheduled("gen9", &format!("{POWER}{indirect}")),
        format!("{POWER}        nop\n{indirect}")
    );
    let across = format!("{POWER}next:\n{WIDE}");
    assert_eq!(scheduled("gen9", &across), format!("{POWER}        nop\nnext:\n{WIDE}"));
    assert_eq!(
        scheduled("gen9", &format!("{POWER}nop\nnext:\n{NARROW}")),
        format!("{POWER}next:\n{NARROW}")
    );
    assert!(
        Folder::with(&[("a.asm", &across)])
            .fails("verify a.asm a.asm -m gen9")
            .contains("a filler must part")
    );
}

#[test]
fn padding_is_never_mistaken_for_a_hazard_nop() {
    let once = scheduled("gen9", &format!("{POWER}nop\nnop\n{WIDE}"));
    assert_eq!(once, format!("{POWER}nop\nnop\n{WIDE}"));
}

/// A description that says that there is a scoreboard, and no more.
const BLIND: (&str, &str) = (
    "m.toml",
    "name = 'm'\nextends = 'gen11'\nassembly.scoreboard = true\n\
    opcodes.'sync.nop' = { family = 'logic', aliases = ['sync.allrd'], traits = ['scoreboard'] }",
);

#[test]
fn an_undescribed_scoreboard_is_removed_and_the_user_is_told_once() {
    let text = "//.platform TGLLP\n\
        mov (8|M0) r1.0<1>:d 0:w   {@1} // one\n\
        sync.nop null {$2.dst} // gone\n\
        mov (8|M0) r2.0<1>:d 0:w {Compacted,I@2,$3.src}\n\
        sync.allrd ($1,$2)\n\
        mov (8|M0) r3.0<1>:d 0:w {$1, Compacted, @2, AccWrEn}\n";
    let expected = "//.platform TGLLP\n\
        // gensched: scoreboard annotations were removed; assemble with `iga64 -Xauto-deps`\n\
        mov (8|M0) r1.0<1>:d 0:w // one\n\
        mov (8|M0) r2.0<1>:d 0:w {Compacted}\n\
        mov (8|M0) r3.0<1>:d 0:w {Compacted, AccWrEn}\n";
    let folder = Folder::with(&[("a.asm", text), ("b.asm", expected), BLIND]);
    let output = folder.run("schedule a.asm b.asm -m m.toml");
    assert_eq!(String::from_utf8(output.stdout).unwrap(), expected.repeat(2));
    assert_eq!(String::from_utf8(output.stderr).unwrap().matches("-Xauto-deps").count(), 1);
}

#[test]
fn verify_refuses_stale_annotations() {
    let (first, second) = ("mov (8|M0) r1.0<1>:d 0:w {@1}\n", "mov (8|M0) r2.0<1>:d 0:w\n");
    let folder = Folder::with(&[
        ("a.asm", &format!("{first}{second}")),
        ("b.asm", &format!("{second}{first}")),
        BLIND,
    ]);
    assert!(folder.fails("verify a.asm b.asm -m m.toml").contains("are stale"));
}

#[test]
fn unusual_layouts_survive() {
    let text = "start: mov (8) r2:f r1:f /* first\nof two */\n\
        add (8 | M0) /* x */ (sat)r3.0 <1> :f -(abs)r2.0<8;8,1>:f -inf:f; send (8|M0) r9 r8 0xC 0x02106E00";
    let expected = "start:\n send (8|M0) r9 r8 0xC 0x02106E00\n mov (8) r2:f r1:f /* first\nof two */\n\
        add (8 | M0) /* x */ (sat)r3.0 <1> :f -(abs)r2.0<8;8,1>:f -inf:f;\n";
    assert_eq!(scheduled("gen9", text), expected);
}

#[test]
fn bad_assembly_gets_a_place_and_a_cause() {
    let cases = [
        ("mvo (8|M0) r1:f r2:f", "2:1: unknown gen9 opcode `mvo`; did you mean `mov`?"),
        ("mov (8|M0) r128.0<1>:f r2:f", "2:12: gen9 has no `r128`"),
        ("mov (8|M0) r1:f rr2:f", "2:17: unknown register `rr2`"),
        ("mov (8|M0) r1:x r2:f", "2:15: expected a type"),
        ("mov (7|M0) r1:f r2:f", "2:6: expected an execution size"),
        ("mov (8|M0) r1.0<1", "2:18: expected `>`"),
        ("mov (8|M0) r1:f", "2:1: expected a destination and a source"),
        (
            "mov (8|M0) r1:f r2:f {Atomic}",
            "2:1: `mov (8|M0) r1:f r2:f {Atomic}`: it must be directly followed",
        ),
        ("send (8|M0) r1 r2", "2:1: expected a destination, one or two payloads"),
        ("jmpi 32", "2:6: a numeric branch target would go stale"),
        ("/* never closed", "2:1: expected an instruction or a label"),
    ];
    for (line, expected) in cases {
        let message = Folder::with(&[("k.asm", &format!("//.platform SKL\n{line}\n"))])
            .fails("schedule k.asm");
        assert!(message.contains(&format!("k.asm:{expected}")), "{line}: {message}");
    }
    assert!(Folder::with(&[("k.asm", NARROW)]).fails("schedule k.asm").contains("pass --machine"));
}

fn without_comments(text: &str) -> String {
    let code = text.lines().map(|line| line.split("//").next().unwrap().trim());
    code.filter(|code| !code.is_empty()).map(|code| format!("{code}\n")).collect()
}

#[test]
fn comments_change_no_order_and_results_assemble() {
    let has_assembler = is_installed("iga64");
    for (name, platform) in INTEL {
        for path in assembly_files(name) {
            let text = std::fs::read_to_string(&path).unwrap();
            let folder =
                Folder::with(&[("full.asm", &text), ("bare.asm", &without_comments(&text))]);
            let (full, bare) = (
                folder.ok("schedule full.asm"),
                folder.ok(&format!("schedule bare.asm -m {name}")),
            );
            assert!(without_comments(&full) == without_comments(&bare), "{}", path.display());
            if has_assembler {
                iga(platform, &["-a"], full.as_bytes()).unwrap();
            }
        }
    }
}

#[test]
fn the_comment_of_a_dropped_nop_stays_a_plain_comment() {
    let output = scheduled("gen9", &format!("{POWER}nop//.platform X\n{NARROW}"));
    assert_eq!(output, format!("{POWER}{NARROW}// was: //.platform X\n"));
}

#[test]
fn each_instruction_keeps_its_source_line() {
    let text = "//.platform ADL\n// File: k.cl\n// Line 1: a\nadd (8|M0) r2.0<1>:d r3.0<1;1,0>:d 1:w\n\
        // Line 2: b\nadd (8|M0) r4.0<1>:d r2.0<1;1,0>:d 1:w\nsend.dc1 (8|M0) r30 r10 null 0x0 0x02106E00\n\
        next:\nadd (8|M0) r5.0<1>:d r3.0<1;1,0>:d 1:w\n";
    let lines_of = |text: &str| {
        let (mut line, mut pairs) = (String::new(), Vec::new());
        for it in text.lines() {
            match it.strip_prefix("// Line ") {
                Some(number) => line = number.into(),
                None => {
                    let code = it.split(" {").next().unwrap().to_owned();
                    pairs.extend(it.contains("M0").then(|| (code, line.clone())))
                }
            }
        }
        pairs
    };
    let (mut before, mut after) =
        (lines_of(text), lines_of(&Folder::with(&[("k.asm", text)]).ok("schedule k.asm")));
    assert_ne!(before, after);
    before.sort();
    after.sort();
    assert_eq!(before, after);
}

#[test]
fn verify_knows_labels_by_their_position() {
    let text = |first: &str, second: &str, target: &str| {
        format!(
            "//.platform SKL\n(W&f0.0) jmpi {target}\n{first}:\nmov (8|M0) r2.0<1>:d 1:w\n{second}:\nmov (8|M0) r3.0<1>:d 1:w\n"
        )
    };
    let folder = Folder::with(&[
        ("a.asm", &text("L16", "L32", "L32")),
        ("b.asm", &text("L8", "L16", "L16")),
        ("c.asm", &text("L32", "L40", "L32")),
    ]);
    folder.ok("verify a.asm b.asm");
    assert!(folder.fails("verify a.asm c.asm").starts_with("error: c.asm:2:1: "));
}

#[test]
fn an_opcode_with_a_barrier_keeps_its_destination() {
    let code =
        "add (8|M0) r10.0<1>:d r2.0<8;8,1>:d 1:w\nmath.inv (8|M0) r11.0<1>:f r10.0<8;8,1>:f\n";
    let folder = Folder::with(&[
        ("k.asm", code),
        ("m.toml", "name = 'm'\nextends = 'gen9'\nopcodes.add.barrier = 'memory'"),
    ]);
    assert!(folder.ok("graph k.asm -m m.toml --format text").contains("-> 1: RAW r10"));
}

#[test]
fn a_samples_header_does_not_reach_into_the_next_register() {
    let sample = |result: u32| format!("sends (16|M0) r{result}:w r39 r122 0x102 0x022D8003\n");
    let folder = Folder::with(&[("k.asm", &(sample(40) + &sample(42)))]);
    assert!(folder.ok("report k.asm -m gen9").contains("304 -> 304"));
}
