//! Runs random accesses to parts of MIR values, before and after scheduling. It shares nothing with
//! the reader, so it also sees what `verify` would misread.

use std::collections::BTreeMap;

use proptest::prelude::*;

use crate::command_line::Folder;
use crate::random::seeded;

const VALUES: usize = 2;
const PARTS: usize = 4;

/// `#` stands for the instruction's own number, by which it is known in any order.
fn instruction() -> impl Strategy<Value = String> {
    let part = || (0..VALUES, 0..PARTS).prop_map(|(value, part)| format!("%{value}.sub{part}"));
    let opcode = prop::sample::select(&["V_ADD_U32_e32", "GLOBAL_LOAD_DWORD", "DS_READ_B32"][..]);
    (prop::bool::weighted(0.3), part(), opcode, prop::option::of(part())).prop_map(
        |(is_undef, result, opcode, source)| {
            let flag = if is_undef { "undef " } else { "" };
            format!("{flag}{result} = {opcode} #, {}", source.unwrap_or("0".into()))
        },
    )
}

/// For each read, and each part at the end, the instruction that wrote it. What an `undef` has
/// emptied is left out, as anything will do there.
fn run(function: &str) -> BTreeMap<String, String> {
    let all = (0..VALUES * PARTS).map(|at| format!("%{}.sub{}", at / PARTS, at % PARTS));
    let mut parts: BTreeMap<String, String> = all.map(|it| (it, "entry".into())).collect();
    let mut reads = BTreeMap::new();
    for (left, right) in function.lines().filter_map(|it| it.trim().split_once(" = ")) {
        let [_, number, source] = right.split(' ').collect::<Vec<_>>()[..] else { panic!() };
        reads.extend(parts.get(source).map(|writer| (number.to_owned(), writer.clone())));
        if let Some((value, _)) = left.strip_prefix("undef ").and_then(|it| it.split_once('.')) {
            parts.retain(|name, _| !name.starts_with(value));
        }
        parts.insert(left.trim_start_matches("undef ").into(), number.into());
    }
    reads.into_iter().chain(parts).collect()
}

fn function((name, lines): (usize, &Vec<String>)) -> String {
    let registers: String =
        (0..VALUES).map(|id| format!("  - {{ id: {id}, class: vreg_128 }}\n")).collect();
    let numbered =
        |(at, line): (usize, &String)| format!("    {}\n", line.replace('#', &at.to_string()));
    let body: String = lines.iter().enumerate().map(numbered).collect();
    let end = "    S_ENDPGM 0, implicit %0, implicit %1\n";
    format!("---\nname: k{name}\nregisters:\n{registers}body: |\n  bb.0:\n{body}{end}...\n")
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn every_part_keeps_its_writer(
        functions in prop::collection::vec(prop::collection::vec(instruction(), 2..9), 1..200),
    ) {
        let text: String = functions.iter().enumerate().map(function).collect();
        let folder = Folder::with(&[("k.mir", &text)]);
        for options in ["", " --strategy lifo", " --goal pressure"] {
            folder.ok(&format!("schedule k.mir -o new.mir -m gfx1030{options}"));
            for (old, new) in text.split("---").zip(folder.read("new.mir").split("---")) {
                let after = run(new);
                for (place, writer) in run(old) {
                    prop_assert_eq!(after.get(&place), Some(&writer), "{}{}", old, new);
                }
            }
            folder.ok("verify k.mir new.mir -m gfx1030");
        }
    }
}
