//! Inheritance, and what a wrong description is told.

use gensched::{Machine, Options};

use crate::support::{block, machine, schedule};

fn errors(text: &str) -> String {
    Machine::from_toml(text).unwrap_err().to_string()
}

#[test]
fn wrong_programs_do_not_compile() {
    // The cases are built as a crate of their own, and `machine!` looks beside its manifest.
    let target =
        std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("tests/trybuild/gensched");
    std::fs::create_dir_all(&target).unwrap();
    for path in crate::support::files_in(&crate::support::repository("tests/compile-fail")) {
        if path.extension().unwrap() == "toml" {
            std::fs::copy(&path, target.join(path.file_name().unwrap())).unwrap();
        }
    }
    trybuild::TestCases::new().compile_fail("tests/compile-fail/*.rs");
}

#[test]
fn a_child_states_only_what_differs() {
    let cycles = |machine: &Machine| {
        schedule(machine, &block(machine, "r1 = ADD(16) r2"), &Options::new()).cycles_after()
    };
    assert_eq!(
        cycles(&Machine::from_toml("name = 'same'\nextends = 'gen7'").unwrap()),
        cycles(&machine("gen7"))
    );
    let faster =
        Machine::from_toml("name = 'faster'\nextends = 'gen7'\nfamilies.Binary.latency = 5")
            .unwrap();
    assert_eq!(cycles(&faster), 5 + 4);
}

#[test]
fn an_unsupported_opcode_needs_no_timing_and_cannot_be_scheduled() {
    let untimed = "name = 'q'\nextends = 'gen7'\n[opcodes]\ndpas = {}";
    assert!(errors(untimed).contains("`dpas` has no timing on q"));
    assert!(errors(untimed).contains("<description>:4:1"));
    let machine = Machine::from_toml(&untimed.replace("{}", "{ unsupported = true }")).unwrap();
    let mut block = gensched::Block::new();
    block.push(gensched::Instruction::new(machine.opcode("dpas").unwrap(), 8), []);
    let error = gensched::Scheduler::new(&machine).schedule(&block, &Options::new()).unwrap_err();
    assert_eq!(error.to_string(), "instruction 0: q does not support `dpas`");
}

#[test]
fn each_kind_of_fault_is_named() {
    let cases = [
        ("format = 4", "reads formats 1 to 3"),
        (
            "format = 3\nremove = ['opcodes.MOVE']",
            "unknown inherited key `MOVE`; did you mean `MOV`?",
        ),
        ("format = 3\nremove = ['a b']", "expected a key"),
        ("format = 3\nregisters.f.shares_pool = true", "can share the general file's pool if"),
        ("format = 3\nmir.suffixes = []", "unknown key `mir`"),
        (
            "format = 3\nrules.a = { matches = {}, second = {}, within = 1, must = 'filler-between', matches2 = 1 }",
            "unknown key `matches2`",
        ),
        (
            "format = 3\nrules.a = { matches.destination_registers = 2 }",
            "only the `second` of a `filler-between` rule",
        ),
        ("format = 2\nopcodes.MOV.traits = ['send']", "later ones state it in `forms`"),
        ("opcodes.MOV.forms = ['w:wide,r']", "unknown extent `wide`"),
        ("opcodes.MOV.forms = ['w*,r']", "only the last operand"),
        ("opcodes.MOV.forms = ['result,payload']", "two of `descriptor`"),
        (
            "modes.m = { registers = 8, threads = 1, limits = { acc = 1 } }",
            "another allocatable file",
        ),
        ("registers.r.count = 4000000000", "`count` times `bytes` must be"),
        ("registers.x = { count = 1, bytes = 4, class = 'flag' }", "duplicate class `flag`"),
        ("memory.m = { granule = 3 }", "`granule` must be a power of two"),
        ("families.Unary.issue = [1, 2, 3]", "one for each of the 2 widths"),
        ("families.Unary.latency = -1", "expected cycles from 0 to 65535"),
        ("families.Unary.units = { alu = 1 }", "unknown unit `alu`"),
        ("families.Unary.uninterlocked_latency = 3", "needs single issue and a `filler`"),
        ("opcodes.MOV.reads = ['f0[4:2]']", "expected `REG[START:END]`"),
        ("opcodes.MOV.traits = ['cpy']", "unknown value `cpy`; did you mean `copy`?"),
        ("opcodes.MOV.aliases = ['ADD']", "duplicate opcode"),
        ("opcodes.MOV.forms = ['r,x']", "`x` is not"),
        ("opcodes.'a b' = { family = 'Unary' }", "an opcode is a letter, then"),
        ("modes.big = { registers = 999, threads = 4 }", "mode `big` needs"),
        ("timing.issue_width = 0", "expected at least 1"),
        ("assembly.descriptor.payload = '40:2'", "expected bits"),
        (
            "messages.a = { functions = ['f'], opcode = 'MOV' }\nmessages.b = { functions = ['f'], opcode = 'ADD' }",
            "can both match",
        ),
        ("[opcodes", "<description>:3:"),
    ];
    for (line, expected) in cases {
        let errors = errors(&format!("name = 'x'\nextends = 'gen7'\n{line}"));
        assert!(errors.contains(expected), "{line}\n{errors}");
    }
    assert!(errors("").contains("missing key `name`"));
}

#[test]
fn inheritance_has_a_depth_limit() {
    let folder = tempfile::tempdir().unwrap();
    for depth in 0..40 {
        let text = format!("name = 'm{depth}'\nextends = 'm{}'", depth + 1);
        std::fs::write(folder.path().join(format!("m{depth}.toml")), text).unwrap();
    }
    let error = Machine::load(folder.path().join("m0.toml")).unwrap_err();
    assert!(error.to_string().contains("deeper than 32 files"), "{error}");
}

#[test]
fn a_register_may_have_any_name_and_a_machine_many_modes() {
    let modes: String = (1..=64)
        .map(|at| format!("modes.m{at} = {{ registers = {at}, threads = {} }}\n", 65 - at))
        .collect();
    let names = "aliases = { t3 = 'r28', link_register = 'r1', x86 = 'r2' }";
    let machine =
        gensched::Machine::from_toml(&format!("name = 'm'\nextends = 'gen9'\n{names}\n{modes}"))
            .unwrap();
    assert_eq!(
        ["t3", "link_register", "x86"].map(|it| machine.register(it)),
        ["r28", "r1", "r2"].map(|it| machine.register(it))
    );
}

#[test]
fn a_child_may_remove_what_its_parent_has() {
    let child = |keys: &str| {
        gensched::Machine::from_toml(&format!("format = 3\nname = 'm'\nextends = 'gen9'\n{keys}"))
            .unwrap()
    };
    let machine =
        child("remove = ['opcodes.\"math.sin\"', 'opcodes.lrp']\nopcodes.lrp.family = 'logic'");
    assert!(machine.opcode("math.sin").is_none() && machine.opcode("math.cos").is_some());
    assert_eq!(
        child("remove = ['opcodes.mac']\nopcodes.mac.family = 'logic'"),
        child("opcodes.mac = { family = 'logic', reads = [], intel.lane_elements = 0 }")
    );
}
