//! Descriptions of format 1, as released.

use gensched::Machine;
use pretty_assertions::assert_eq;

use crate::command_line::Folder;
use crate::support::{INTEL, files_in, repository};

fn released(name: &str) -> String {
    repository(&format!("tests/released/machine/{name}.toml")).display().to_string()
}

#[test]
fn each_released_description_shows_as_format_2_with_equal_tables() {
    for path in files_in(&repository("tests/released/machine")) {
        let folder = Folder::with(&[]);
        let shown = folder.command("machine show").arg(&path).output().unwrap().stdout;
        let shown = String::from_utf8(shown).unwrap();
        assert!(shown.contains("format = 2"));
        assert_eq!(Machine::from_toml(&shown).unwrap(), Machine::load(&path).unwrap());
    }
    // All that the built-in one has gained since is at its end.
    let today = std::fs::read_to_string(repository("machine/gen7.toml")).unwrap();
    let as_released = Machine::from_toml(today.split_once("[assembly]").unwrap().0);
    assert_eq!(Machine::load(released("gen7")).unwrap(), as_released.unwrap());
}

#[test]
fn each_retired_trait_equals_its_form() {
    let cases = [
        (
            "'send'",
            "forms = ['result,payload,descriptor,descriptor', 'result,payload,payload,descriptor,descriptor']",
        ),
        ("'scoreboard'", "forms = ['tokens*']"),
        ("'systolic'", "forms = ['w:rows,r:rows,r:weights,r:inputs*']"),
        ("'names-flag'", "condition_flag = 'untouched'"),
        ("'wide-product'", "forms = ['w:product,r,r*']"),
        ("'coefficients', 'paired-source'", "forms = ['w,r:coefficients,r:pair*']"),
        ("'paired-result'", "forms = ['w:pair,r,r*']"),
        ("'whole-registers'", "forms = ['w:registers,r:registers,r:registers*']"),
        ("'waits-on-null', 'copy'", "forms = ['sink,r,r*'], traits = ['copy']"),
        ("'branch', 'call', 'absolute'", "forms = ['w,address'], traits = ['branch', 'call']"),
    ];
    let machine = |format: u32, keys: &str| {
        let opcode = format!("opcodes.new = {{ family = 'logic', {keys} }}");
        Machine::from_toml(&format!("format = {format}\nname = 'm'\nextends = 'gen9'\n{opcode}"))
            .unwrap()
    };
    for (traits, keys) in cases {
        assert_eq!(machine(1, &format!("traits = [{traits}]")), machine(2, keys), "{traits}");
    }
}

#[test]
fn a_list_of_traits_still_replaces_the_parents() {
    let child =
        |keys: &str| Machine::from_toml(&format!("name = 'm'\nextends = 'gen9'\n{keys}")).unwrap();
    assert_eq!(
        child("opcodes.pln.traits = []\nopcodes.csel.traits = []"),
        child("format = 2\nopcodes.pln.forms = []\nopcodes.csel.condition_flag = 'written'")
    );
}

#[test]
fn released_descriptions_give_the_cycles_that_the_release_gave() {
    let assembly = INTEL.map(|(name, _)| (name, format!("tests/assembly/{name}")));
    let mut cycles = Vec::new();
    for (name, inputs) in assembly.into_iter().chain([("sparc-v9", "tests/released/sparc".into())])
    {
        let folder = Folder::with(&[]);
        let mut command = folder.command("schedule -q -o out/ --stats s.json -m");
        assert!(
            command
                .arg(released(name))
                .args(files_in(&repository(&inputs)))
                .output()
                .unwrap()
                .status
                .success()
        );
        cycles.push(folder.json("s.json")["cycles_after"].as_u64().unwrap());
    }
    assert_eq!(cycles, [1034, 1650, 1464, 516, 17928, 6008, 140]);
}

#[test]
fn a_childs_message_rule_beats_one_that_its_parent_has_gained() {
    let rule = "messages.mine = { functions = ['dc0'], bits = { '18:14' = [7], '7:0' = [254] }, opcode = 'sample' }";
    let folder = Folder::with(&[
        ("m.toml", &format!("name = 'm'\nextends = 'xe-lp'\n{rule}")),
        ("k.asm", "send.dc0 (8|M0) r2 r0 null 0x0 0x0219E0FE\n"),
    ]);
    assert!(folder.ok("report k.asm -m m.toml").contains("214 -> 214"));
}
