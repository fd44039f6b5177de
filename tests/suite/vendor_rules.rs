//! The rules of a description: each of the vendor's own, and the general form for every input.

use gensched::__private::{INTEL, finish_kernel, renaming, render};
use gensched::{Block, Instruction, Machine, Operand, Options, Scheduler, check};
use pretty_assertions::assert_eq;

use crate::command_line::Folder;
use crate::support::{block, files_in, lines, machine, repository, schedule, steps};

/// Divides a case in `tests/rules/` into its input, and a result that breaks only its rule.
const WRONG: &str = "//.kernel wrong\n";
const MACHINES: [&str; 9] =
    ["gen8", "gen9", "gen11", "xe-lp", "xe-hpg", "xe-lpg", "xe-hpc", "xe2", "xe3"];

fn child(parent: &str, keys: &str) -> Machine {
    Machine::from_toml(&format!("format = 2\nname = 'm'\nextends = '{parent}'\n{keys}")).unwrap()
}

/// Each rule's name, with its `must`.
fn rules_of(name: &str) -> Vec<(String, String)> {
    let shown = Folder::with(&[]).ok(&format!("machine show {name}"));
    let rule = |line: &str| {
        let (name, rest) = line.split_once(".must = \"")?;
        Some((name.to_owned(), rest.split('"').next()?.to_owned()))
    };
    shown.lines().filter_map(rule).collect()
}

/// The result, which has been read back and verified.
fn finished(machine: &Machine, text: &str, options: &Options) -> String {
    let listing = INTEL.parse(text, Some(machine)).unwrap_or_else(|it| panic!("{it}\n{text}"));
    let result = finish_kernel(&listing, 0, &mut Scheduler::new(machine), options);
    let output = render(&listing, &[result.unwrap_or_else(|it| panic!("{it}\n{text}"))]);
    let again = INTEL.parse(&output, Some(machine)).unwrap();
    listing.verify(&again).unwrap_or_else(|it| panic!("{it}\n{output}"));
    output
}

/// A case without a wrong result is of a rule that allows something.
#[test]
fn each_rule_decides_its_own_case() {
    for path in files_in(&repository("tests/rules")) {
        let (rule, text) = (path.file_stem().unwrap().display(), std::fs::read_to_string(&path));
        let text = text.unwrap();
        let (input, wrong) = text.split_once(WRONG).map_or((&*text, None), |it| (it.0, Some(it.1)));
        let with = INTEL.parse(input, None).unwrap().kernels[0].machine.clone();
        let without = child(with.name(), &format!("rules.{rule}.must = 'nothing'"));
        let is_accepted = |machine: &Machine| {
            let input = INTEL.parse(input, Some(machine)).unwrap();
            match wrong {
                Some(wrong) => input.verify(&INTEL.parse(wrong, Some(machine)).unwrap()).is_ok(),
                None => input.verify_alone().is_ok(),
            }
        };
        let verdicts = [&with, &without].map(is_accepted);
        assert_eq!(verdicts, [wrong.is_none(), wrong.is_some()], "{rule}");
        for options in [Options::new(), renaming(Options::new())] {
            finished(&with, input, &options);
        }
    }
}

#[test]
fn each_rule_has_a_case_and_the_manual_names_its_machines() {
    let page = std::fs::read_to_string(repository("docs/vendor-rules.md")).unwrap();
    for name in MACHINES {
        let rules = rules_of(name);
        assert!(!rules.is_empty(), "{name}");
        for (rule, _) in rules.iter().filter(|it| it.1 != "nothing") {
            assert!(repository(&format!("tests/rules/{rule}.asm")).exists(), "{rule} has no case");
            assert!(page.contains(&format!("`{rule}`")), "the manual lacks {rule}");
        }
    }
}

#[test]
fn temporaries_stay_out_of_reserved_registers() {
    let load = |offset: u32| {
        format!(
            "add (8|M0) r20.0<1>:d r10.0<8;8,1>:d {offset}:w\nsend (8|M0) r21 r20 0xC 0x02106E00\n\
             add (8|M0) r11.0<1>:f r11.0<8;8,1>:f r21.0<8;8,1>:f\n"
        )
    };
    let end = "sends (8|M0) null r10 r11 0x4C 0x02026E01\n(W) mov (8|M0) r127:ud r0:ud\n\
               (W) send (8|M0) null r127 0x27 0x02000010 {EOT}\n";
    let text = [4, 8, 12, 16].map(load).concat() + end;
    for (name, reserved) in [("gen8", &[" r1"][..]), ("gen9", &[" r1"]), ("gen11", &[" r1", " r2"])]
    {
        let text = text.replace(
            "sends (8|M0) null r10 r11 0x4C 0x02026E01",
            "send (8|M0) null r10 0xC 0x04026E01",
        );
        let output = finished(&machine(name), &text, &renaming(Options::new()));
        assert_ne!(output.matches("r21").count(), text.matches("r21").count(), "{output}");
        for register in reserved {
            let is_named = |end| output.contains(&format!("{register}{end}"));
            assert!(!is_named('.') && !is_named(' '), "{name}\n{output}");
            let wrong = text.replace(" r20", register);
            let [old, new] =
                [&text, &wrong].map(|it| INTEL.parse(it, Some(&machine(name))).unwrap());
            assert!(old.verify(&new).is_err(), "{name}{register}");
        }
    }
    for name in ["xe-lp", "xe-hpg", "xe-lpg", "xe3"] {
        let shown = Folder::with(&[]).ok(&format!("machine show {name}"));
        assert!(shown.lines().any(|it| it.starts_with("avoid") && it.contains("\"r1\"")), "{name}");
    }
}

#[test]
fn what_todays_compiler_writes_is_read_with_its_waits() {
    let cases = [
        // An offset beside the descriptor's register.
        (
            "xe2",
            "(W) mov (1|M0) a0.2<1>:ud r3.0<0;1,0>:ud\n(W) send.ugm (1|M0) r8 r6 null:0 0x400000:a0.2 0x4210D500 {A@1,$1}",
        ),
        // The payload is as long as it says, though its descriptor is in a register.
        (
            "xe2",
            "send.ugm (16|M0) null r8 r12:2 a0.0 0x22000504 {$4}\nmov (16|M0) r14.0<1>:ud 0:uw",
        ),
        // On a double, a distance with `.dst` takes the token.
        (
            "xe-lpg",
            "mov (1|M0) r4.0<1>:f 1.0:f\nmov (1|M0) r6.0<1>:df r4.0<0;1,0>:f {@1,$5.dst}\nmov (1|M0) r7.0<1>:d r6.0<0;1,0>:d {$5.dst}",
        ),
        // A predicate is overwritten from another pipe.
        (
            "xe3",
            "(f0.0) mov (16|M0) r4.0<1>:f 1.0:f\ncmp (16|M0) (lt)f0.0 null<1>:d r6.0<1;1,0>:d 0:w {I@1}",
        ),
        // A gathered send reads the registers that the scalar register lists, and no other.
        (
            "xe3",
            "(W) mov (1|M0) s0.0<1>:uq 0x0C0A:uq\nsend.smpl (16|M0) r30 r[s0.0] a0.0 0x044280FC {ExBSO,A@1,$2}\nmov (16|M0) r11.0<1>:ud 0:uw",
        ),
        // A descriptor is one doubleword of its register.
        (
            "xe2",
            "send.ugm (16|M0) null r8 r12:2 a0.0 0x22000504 {$4}\n(W) mov (1|M0) a0.2<1>:ud 0:uw",
        ),
    ];
    let is_complete =
        |name: &str, text: &str| INTEL.parse(text, Some(&machine(name))).unwrap().verify_alone();
    for (name, text) in cases {
        is_complete(name, text).unwrap_or_else(|it| panic!("{it}\n{text}"));
        finished(&machine(name), text, &renaming(Options::new()));
    }
    assert!(is_complete("xe2", &cases[1].1.replace("r14", "r13")).is_err());
    assert!(is_complete("xe3", &cases[4].1.replace("r11", "r12")).is_err());
    assert!(is_complete("xe2", cases[3].1).is_err());
    assert!(is_complete("xe2", &cases[5].1.replace("a0.2", "a0.0")).is_err());
}

#[test]
fn a_source_is_read_again_before_it_is_overwritten_if_the_input_does_so() {
    let text = "send.ugm (8|M0) r40 r20 null:0 0x0 0x02100580 {$1}
        (W) mov (1|M0) null<1>:ud 0x30433:ud {$1.src}
        (W) mov (1|M0) null<1>:ud r20.0<0;1,0>:ud
        sync.nop null {I@1}
        mov (16|M0) r20.0<1>:f 0.0:f
        add (16|M0) r21.0<1>:f r20.0<1;1,0>:f 1.0:f {F@1}
        send.ugm (16|M0) r30 r12 null:0 0x0 0x04100580 {$2}
        add (16|M0) r31.0<1>:f r30.0<1;1,0>:f 1.0:f {$2.dst}\n";
    let output = finished(&machine("xe-hpc"), text, &Options::new());
    let line = |part: &str| output.lines().position(|it| it.contains(part)).unwrap();
    assert!(line("r30 r12") < line("0.0:f"), "{output}");
    assert!(line(".src") < line("r20.0<0;1,0>:ud") && line("r20.0<0;1,0>:ud") < line("0.0:f"));
}

#[test]
fn a_load_that_may_be_skipped_does_not_stand_for_an_earlier_store() {
    let text = "send.dc1 (8|M0) null r8 r4 0x40 0x02026EFE
        (f0.0) goto (8|M0) done done
        send.dc1 (8|M0) r4 r9 null 0x0 0x02106EFE
        add (8|M0) r4.0<1>:f r4.0<8;8,1>:f 1.0:f
        done:
        join (8|M0) end
        end:
        (W) mov (8|M0) r4.0<1>:d 0:w\n";
    assert!(finished(&machine("xe-lp"), text, &Options::new()).contains("sync."));
}

#[test]
fn a_source_that_onednn_guards_in_its_own_way_is_waited_for_in_full() {
    let guards = [
        "(W) mov (1|M0) null<1>:ud 0x0:ud {$1.src}
         (W) mov (1|M0) null<1>:ud r21.0<0;1,0>:ud
         (W) mov (1|M0) null<1>:ud r20.0<0;1,0>:ud
         (W) mov (16|M0) r20.0<1>:d 0:w",
        "(W) add (16|M0) r20.0<1>:d r20.0<1;1,0>:d 1:w {$1.src}",
    ];
    let waits_in_full = |guard: &str| {
        let text = format!(
            "(W) send.ugm (16|M0) r40 r20 null:0 0x0 0x04100580 {{$1}}
            {guard}
            (W) math.inv (16|M0) r50.0<1>:f r10.0<1;1,0>:f
            (W) send.ugm (16|M0) r30 r12 null:0 0x0 0x04100580 {{$2}}
            (W) add (16|M0) r31.0<1>:f r30.0<1;1,0>:f 1.0:f {{$2.dst}}
            (W) send.ugm (16|M0) r32 r14 null:0 0x0 0x04100580 {{$3}}
            (W) add (16|M0) r33.0<1>:f r32.0<1;1,0>:f 1.0:f {{$3.dst}}\n"
        );
        let output = finished(&machine("xe-hpc"), &text, &Options::new());
        let token = output.lines().find(|it| it.contains("r40 r20")).unwrap().split('$').nth(1);
        let wait = format!("${}.dst", token.unwrap().trim_end_matches('}'));
        output.find(&wait).is_some_and(|at| at < output.find("r20.0<1>:d").unwrap() + 60)
    };
    assert!(guards.into_iter().all(waits_in_full));
    assert!(!waits_in_full("(W) mov (16|M0) r20.0<1>:d 0:w {$1.src}"));
}

#[test]
fn a_barrier_is_signalled_only_after_the_loads_from_local_memory() {
    let text = "(W) send.slm (16|M0) r10 r4 null 0x0 0x04200500
        (W) add (16|M0) r20.0<1>:f r20.0<1;1,0>:f r10.0<1;1,0>:f
        (W) send.gtwy (1|M0) null r3 null 0x0 0x02000004
        (W) sync.bar null
        (W) send.ugm (16|M0) r30 r6 null 0x0 0x08200580
        (W) add (16|M0) r32.0<1>:f r30.0<1;1,0>:f 1.0:f\n";
    let output = finished(&machine("xe-hpg"), text, &Options::new());
    let until_barrier = output.split("sync.bar").next().unwrap();
    // It may wait by naming the load's token, or by taking it.
    assert_eq!(until_barrier.matches("$0").count(), 2, "{output}");
    assert!(!until_barrier.contains(".src"), "{output}");
}

#[test]
fn a_masked_load_under_a_branch_does_not_wait_by_taking_a_token() {
    let kernel = |wait: &str| {
        format!(
            "(W) send.ugm (1|M0) r10 r20 null:0 0x0 0x0210C580 {{$0}}
            (f0.0) goto (32|M0) done done
            {wait}send.ugm (16|M0) r30 r14 null:0 0x0 0x04100580 {{$0}}
            add (16|M16) r12.0<1>:f r10.0<0;1,0>:f 1.0:f
            done:\njoin (32|M0) end\nend:\nnop\n"
        )
    };
    let (right, wrong, xe2) = (kernel("sync.nop null {$0.dst}\n"), kernel(""), machine("xe2"));
    let [right, wrong] = [&right, &wrong].map(|it| INTEL.parse(it, Some(&xe2)).unwrap());
    assert!(right.verify(&wrong).is_err());
}

#[test]
fn a_wait_with_no_instruction_or_no_pipe_is_kept() {
    let result = |text: &str| finished(&machine("xe-hpc"), text, &Options::new());
    assert_eq!(result("sync.nop null {$2.dst}\n"), "sync.nop null {$2.dst}\n");
    let moved = result("sync.nop null {@1}\nmov (16|M0) r4.0<1>:f 1.0:f\n");
    assert_eq!(moved, "mov (16|M0) r4.0<1>:f 1.0:f {A@1}\n");
}

#[test]
fn a_token_that_math_takes_again_does_not_cover_part_of_a_register() {
    let text = "math.inv (8|M0) r10.0<1>:f r30.0<8;8,1>:f {$0}
        math.fdiv (8|M0) r10.0<1>:f r10.0<8;8,1>:f r4.2<0;1,0>:f {$0}
        math.fdiv (8|M0) r11.0<1>:f r31.0<8;8,1>:f r4.0<0;1,0>:f {$1}
        add (8|M0) r12.0<1>:f r10.0<8;8,1>:f 1.0:f {$0.dst}
        (W) mov (1|M0) r4.2<1>:f 2.0:f\n";
    let unwaited: String =
        text.lines().map(|it| format!("{}\n", it.split('{').next().unwrap())).collect();
    assert!(finished(&machine("xe-lp"), &unwaited, &Options::new()).contains("$"));
    finished(&machine("xe-lp"), text, &Options::new());
}

#[test]
fn a_filler_stays_for_a_latency_that_reaches_past_a_label() {
    let slow = child("gen9", "families.math = { latency = 6, uninterlocked_latency = 6 }");
    let text =
        "math.inv (8|M0) r8.0<1>:f r6.0<8;8,1>:f\nnop\nnext:\nmov (8|M0) r9.0<1>:f r8.0<8;8,1>:f\n";
    assert!(finished(&slow, text, &Options::new()).contains("nop"));
}

#[test]
fn no_filler_is_added_to_code_that_is_addressed_by_offset() {
    let text = "//.platform SKL\n(W) add (1|M0) r3.0<1>:d ip 48:w\nmath.fdiv (8|M0) r8.0<1>:f ip r6.0<8;8,1>:f\n\
                add (16|M0) r10.0<1>:f r8.0<8;8,1>:f 1.0:f\n";
    let folder = Folder::with(&[("k.asm", text)]);
    let said = folder.fails("schedule k.asm -o out.asm");
    assert!(said.contains("k.asm:3:") && said.contains("addressed by its offset"), "{said}");
}

/// Each keeps a multiply after the add before it, in the way of one release or another.
const SAME_RULE: [&str; 4] = [
    "rules.r = { matches.opcodes = ['mul'], must = 'stay' }",
    "placement.r = { matches.opcodes = ['mul'], keeps = 'itself' }",
    "rules.r = { matches.opcodes = ['mul'], second.opcodes = ['mul'], within = 1, must = 'not-arise' }",
    "hazards.r = { one = [{ opcodes = ['mul'] }], other = [{ opcodes = ['mul'] }], distance = 1 }",
];

#[test]
fn a_rule_holds_for_kernel_text_and_the_library() {
    let parent = std::fs::read_to_string(repository("tests/machines/toy.toml")).unwrap();
    let body = "r1 = mul(1) r9\nr2 = add(1) r8\nr3 = mul(1) r7\nr4 = add(1) r3";
    let free = machine("toy");
    assert_eq!(lines(&schedule(&free, &block(&free, body), &Options::new()))[..2], [3, 1]);
    for keys in SAME_RULE {
        let description = format!("format = 2\nname = 'm'\nextends = 'toy'\n{keys}");
        let folder = Folder::with(&[("toy.toml", &parent), ("m.toml", &description)]);
        let bound = Machine::load(folder.0.path().join("m.toml")).unwrap();
        let mut built = Block::new();
        for (opcode, from, to) in [("mul", 9, 1), ("add", 8, 2), ("mul", 7, 3), ("add", 3, 4)] {
            let register = |number| bound.register(&format!("r{number}")).unwrap();
            let operands = [Operand::write(register(to)), Operand::read(register(from))];
            built.push(Instruction::new(bound.opcode(opcode).unwrap(), 1), operands);
        }
        for block in [block(&bound, body), built] {
            assert_eq!(lines(&schedule(&bound, &block, &Options::new())), [1, 2, 3, 4], "{keys}");
            assert!(check(&bound, &block, &steps([2, 0, 1, 3])).is_err(), "{keys}");
        }
    }
}

#[test]
fn a_stored_description_still_changes_one_key_of_a_built_in_rule() {
    let pairs = [
        ("placement.entry.keeps = 'nothing'", "rules.entry.must = 'nothing'"),
        ("hazards.systolic.distance = 2", "rules.systolic_apart.within = 2"),
        ("hazards.systolic.one = []", "rules.systolic_apart.matches = []"),
    ];
    for (old, new) in pairs {
        assert_eq!(child("xe-hpg", old), child("xe-hpg", new), "{old}");
        assert_ne!(child("xe-hpg", old), child("xe-hpg", ""), "{old}");
    }
}

/// With fused threads a masked line may be skipped with its wait, which matters only for unmasked work.
#[test]
fn a_masked_line_holds_its_own_wait_unless_it_needs_unmasked_work() {
    let syncs = |source: usize| {
        let text = format!(
            "(f0.0) goto (16|M0) done done
            (W) add (1|M0) r8.0<1>:f r4.0<0;1,0>:f r4.0<0;1,0>:f
            add (8|M0) r10.0<1>:f r6.0<1;1,0>:f r6.0<1;1,0>:f
            add (8|M0) r12.0<1>:f r10.0<1;1,0>:f r{source}.0<0;1,0>:f
            done:\njoin (16|M0) end\nend:\nnop\n"
        );
        finished(&machine("xe-hpg"), &text, &Options::new()).matches("sync").count()
    };
    assert_eq!([syncs(4), syncs(8)], [0, 1]);
}
