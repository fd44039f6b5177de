//! Our footprints against those of Intel's assembler: ours must cover its.

use std::collections::HashSet;
use std::process::Command;

use gensched::__private::touched_bytes;
use gensched::Blocks;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::support::{INTEL, assembly_files, is_installed, machine};

pub fn iga(platform: &str, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>, String> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("in"), input).unwrap();
    let mut command = Command::new("iga64");
    command
        .current_dir(&folder)
        .arg(format!("-p={platform}"))
        .args(arguments)
        .args(["in", "-o", "out"]);
    let output = command.output().unwrap();
    match output.status.success() {
        true => Ok(std::fs::read(folder.path().join("out")).unwrap()),
        false => Err(String::from_utf8_lossy(&output.stderr).into()),
    }
}

/// The bytes in `r4[0-3,8],r5,acc0:2`.
fn bytes_of(list: &str, register_bytes: u32) -> Vec<(String, u32)> {
    let mut bytes = Vec::new();
    let starts: Vec<_> = (0..list.len())
        .filter(|&at| {
            (at == 0 || list.as_bytes()[at - 1] == b',')
                && list.as_bytes()[at].is_ascii_alphabetic()
        })
        .chain([list.len() + 1])
        .collect();
    for item in starts.windows(2).map(|pair| &list[pair[0]..pair[1] - 1]) {
        let (file, rest) = item.split_at(item.find(|c: char| c.is_ascii_digit()).unwrap());
        let (number, extent) = rest.split_at(rest.find([':', '[']).unwrap_or(rest.len()));
        let size = match file {
            "f" => 4,
            "a" => 32,
            _ => register_bytes,
        };
        let parse = |digits: &str| digits.parse::<u32>().unwrap();
        let offsets: Vec<u32> = match extent.strip_prefix('[') {
            Some(spans) => (spans.trim_end_matches(']').split(','))
                .map(|span| span.split_once('-').unwrap_or((span, span)))
                .flat_map(|(first, last)| parse(first)..=parse(last))
                .collect(),
            None => (0..size * extent.strip_prefix(':').map_or(1, parse)).collect(),
        };
        bytes.extend(offsets.iter().map(|offset| (file.to_owned(), parse(number) * size + offset)));
    }
    bytes
}

fn assert_covered(name: &str, platform: &str, text: &str) {
    let binary = iga(platform, &["-a"], text.as_bytes()).unwrap();
    let printed =
        String::from_utf8(iga(platform, &["-d", "-Xprint-deps"], &binary).unwrap()).unwrap();
    let (mut theirs, mut notes) = (Vec::new(), String::new());
    for line in printed.lines().filter(|line| !line.is_empty() && !line.ends_with(':')) {
        if let Some(note) = line.strip_prefix("//") {
            notes += note;
        } else if !["sync.nop", "sync.allrd", "sync.allwr"].iter().any(|it| line.contains(it)) {
            theirs.push((line, std::mem::take(&mut notes)));
        }
    }
    let machine = machine(name);
    let register_bytes = if name == "xe-hpc" { 64 } else { 32 };
    // What the disassembler prints must be readable too.
    for text in [text, &printed] {
        let listing = gensched::__private::INTEL.parse(text, Some(&machine)).unwrap();
        let kernel = &listing.kernels[0].kernel;
        let blocks = (0..kernel.block_count()).map(|index| kernel.block(index));
        let ours: Vec<_> =
            blocks.flat_map(|block| touched_bytes(&machine, block).unwrap()).collect();
        assert_eq!(ours.len(), theirs.len());
        for (bytes, (line, notes)) in ours.into_iter().zip(&theirs) {
            let covered: HashSet<_> =
                bytes.iter().map(|it| (it.file, it.offset, it.is_written)).collect();
            for (role, list) in notes.split('}').filter_map(|entry| entry.split_once(":{")) {
                let role = role.trim_start_matches([',', ' ']);
                // The assembler is wrong here: `csel` leaves its flag alone.
                if role == "d-fl" && line.contains("csel") {
                    continue;
                }
                for (file, byte) in bytes_of(list, register_bytes) {
                    let exists = file == "f"
                        || machine.register(&format!("{file}{}", byte / register_bytes)).is_some();
                    let is_covered = covered.contains(&(&file, byte, role.starts_with('d')));
                    assert!(
                        is_covered || !exists,
                        "{name}: {line}: misses byte {byte} of {role}:{{{list}}}"
                    );
                }
            }
        }
    }
}

#[test]
fn compiler_output_is_covered() {
    if !is_installed("iga64") {
        return;
    }
    for (name, platform) in INTEL {
        for path in assembly_files(name) {
            assert_covered(name, platform, &std::fs::read_to_string(path).unwrap());
        }
    }
}

fn random_instruction(is_xe: bool) -> impl Strategy<Value = String> {
    let pick = |words: &'static str| select(words.split(' ').collect::<Vec<_>>());
    let base = || (1..100u32, 0..4u32).prop_map(|(register, part)| format!("r{register}.{part}"));
    let source = move || {
        let regions = "<0;1,0> <1;1,0> <8;8,1> <16;8,2> <4;2,1> <2;1,0> <0;4,1> <8;2,2> <4;4,0> <16;4,4> <1;2,1>";
        (pick("- (abs)  "), base(), pick(regions))
            .prop_map(|(modifier, base, region)| format!("{modifier}{base}{region}"))
    };
    let head = (
        pick("   (W) (f0.1) (~f1.0) (W&f0.0.any8h)"),
        pick("1|M0 2|M0 4|M4 8|M0 8|M8 16|M0 32|M0"),
    );
    let types = (pick("b uw w d ud f hf"), pick("ub w d f"));
    let binary = (
        pick("add mul sel cmp mac mach addc shl"),
        pick("  (lt)f0.0"),
        base(),
        pick("1 1 2 4"),
        source(),
        source(),
        pick("  {AccWrEn}"),
    );
    let binary = (head.clone(), types, binary).prop_map(|((predicate, size), (to, from), (opcode, flag, result, stride, a, b, option))| {
        format!("{predicate} {opcode} ({size}) {flag} {result}<{stride}>:{to} {a}:{from} {b}:{from} {option}")
    });
    let rows = move || {
        (1..100u32, pick(if is_xe { "<0;0> <1;0> <4;0> <8;1> <4;2>" } else { "<0;0> <2;1>" }))
    };
    let ternary = (head.clone(), rows(), rows(), pick("0 1")).prop_map(
        |((predicate, size), a, b, stride)| {
            format!(
                "{predicate} mad ({size}) r2.0<1>:f r{}.0{}:f r{}.0{}:f r8.0<{stride}>:f",
                a.0, a.1, b.0, b.1
            )
        },
    );
    let send = (head, 1..5u32, 0..5u32, pick(":w :f :d")).prop_map(
        move |((predicate, size), payload, result, kind)| {
            let descriptor = payload << 25 | result << 20 | 0x5E01;
            match is_xe {
                true => format!("{predicate} send.dc1 ({size}) r20 r40 null 0x0 {descriptor:#x}"),
                false => {
                    format!("{predicate} send ({size}) r20{kind} r40{kind} 0xC {descriptor:#x}")
                }
            }
        },
    );
    prop_oneof![6 => binary, 2 => ternary, 1 => send]
}

#[test]
fn random_instructions_are_covered() {
    if !is_installed("iga64") {
        return;
    }
    for (name, platform) in INTEL {
        let mut runner = TestRunner::new(crate::random::seeded(1));
        let strategy = random_instruction(name.starts_with("xe"));
        let mut lines: Vec<_> =
            (0..800).map(|_| strategy.new_tree(&mut runner).unwrap().current()).collect();
        // Drop those that the assembler refuses.
        while let Err(errors) = iga(platform, &["-a"], lines.join("\n").as_bytes()) {
            let line =
                |error: &str| error.strip_prefix("line ")?.split('.').next()?.parse::<usize>().ok();
            let refused: HashSet<_> =
                errors.lines().filter(|it| it.contains("error")).filter_map(line).collect();
            assert!(!refused.is_empty(), "{errors}");
            lines = (1..)
                .zip(lines)
                .filter(|(at, _)| !refused.contains(at))
                .map(|(_, it)| it)
                .collect();
        }
        assert!(lines.len() > 300, "{name}: only {} assemble", lines.len());
        assert_covered(name, platform, &lines.join("\n"));
    }
}

#[test]
fn every_opcode_that_the_assembler_lists_is_described() {
    if !is_installed("iga64") {
        return;
    }
    for (name, platform) in INTEL {
        let listed =
            Command::new("iga64").args([&format!("-p={platform}"), "-Xlist-ops"]).output().unwrap();
        let (listed, machine) = (String::from_utf8(listed.stdout).unwrap(), machine(name));
        let mnemonics: Vec<_> =
            listed.lines().skip(1).filter_map(|line| line.split(' ').next()).collect();
        assert!(mnemonics.len() > 50);
        for mnemonic in mnemonics.into_iter().filter(|it| !it.is_empty()) {
            crate::support::block(&machine, &format!("{mnemonic}(8)"));
        }
    }
}
