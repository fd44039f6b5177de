//! Intel's program binaries, as `ocloc` writes them.

use std::process::Command;

use gensched::__private::Container;
use object::{Object, ObjectSection, ObjectSymbol};
use pretty_assertions::assert_eq;

use crate::command_line::Folder;
use crate::lanes::Dice;
use crate::support::{is_installed, repository};

/// `kernels/saxpy.cl`, for DG2.
const SAXPY: &[u8] = include_bytes!("../fuzz-seeds/saxpy.bin");

fn holding(bytes: &[u8]) -> Folder {
    let folder = Folder::with(&[]);
    std::fs::write(folder.0.path().join("k.bin"), bytes).unwrap();
    folder
}

fn bytes(folder: &Folder, name: &str) -> Vec<u8> {
    std::fs::read(folder.0.path().join(name)).unwrap()
}

/// A folder with the program in `k.bin`, or none if the compiler is missing.
fn compiled(source: &str, options: &str) -> Option<Folder> {
    let folder = (is_installed("ocloc") && is_installed("iga64")).then(|| Folder::with(&[]))?;
    let mut command = Command::new("ocloc");
    command.args(["compile", "-q", "-output", "k", "-output_no_suffix", "-file"]);
    command.arg(repository(&format!("kernels/{source}.cl"))).args(options.split(' '));
    assert!(command.current_dir(folder.0.path()).output().unwrap().status.success());
    std::fs::rename(folder.0.path().join("k"), folder.0.path().join("k.bin")).unwrap();
    Some(folder)
}

/// Standard error.
fn schedule(folder: &Folder) -> String {
    let output = folder.run("schedule k.bin -o fast.bin --rename --stats s.json");
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{said}");
    folder.ok("verify k.bin fast.bin");
    said
}

fn replaced(bytes: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    let at = bytes.windows(old.len()).position(|it| it == old).unwrap();
    [&bytes[..at], new, &bytes[at + old.len()..]].concat()
}

#[test]
fn every_kernel_with_loops_calls_or_spills_is_taken_through() {
    for device in ["skl", "tgllp", "dg2", "pvc"] {
        for source in ["extra/calls", "extra/relocations", "extra/spills", "conv_3x3"] {
            // That part has no images, or none that are both read and written.
            if (device, source) == ("pvc", "extra/calls") {
                continue;
            }
            let options = format!("-device {device} --format zebin -options -cl-std=CL2.0");
            let Some(folder) = compiled(source, &options) else { return };
            let (said, stats) = (schedule(&folder), folder.json("s.json"));
            assert!(!said.contains("is unchanged"), "{device} {source}: {said}");
            let is_faster = stats["cycles_after"].as_u64() < stats["cycles_before"].as_u64();
            // The kernel that spills has no register to spare.
            assert!(is_faster || source == "extra/spills", "{device} {source}: {said}");
            let rows = said.lines().filter(|line| line.starts_with("k.bin: ")).count();
            assert_eq!(rows, stats["kernels"].as_array().unwrap().len());
        }
    }
}

#[test]
fn a_relocation_follows_its_instruction_and_a_symbol_its_code() {
    let Some(folder) = compiled("extra/relocations", "-device dg2 --format zebin") else { return };
    let marked = |bytes: &[u8]| -> Vec<(u64, Vec<u8>)> {
        let file = object::File::parse(bytes).unwrap();
        let code = file.section_by_name(".text.count_digits").unwrap();
        let size = file.symbol_by_name("count_digits").unwrap().size() as usize;
        let (used, padding) = code.data().unwrap().split_at(size);
        assert!(used[size - 16..].iter().any(|&it| it != 0) && padding.iter().all(|&it| it == 0));
        let field = |(offset, _)| (offset, used[offset as usize..][..4].to_vec());
        code.relocations().map(field).collect()
    };
    // The loader overwrites these fields, so they can hold marks.
    let mut program = bytes(&folder, "k.bin");
    let file = object::File::parse(&program[..]).unwrap();
    let start = file.section_by_name(".text.count_digits").unwrap().file_range().unwrap().0;
    for (mark, (offset, _)) in (0xa0..).zip(marked(&program)) {
        program[(start + offset) as usize..][..4].fill(mark);
    }
    let folder = holding(&program);
    schedule(&folder);
    let fast = bytes(&folder, "fast.bin");
    let (before, after) = (marked(&program), marked(&fast));
    assert!(before.len() == 2 && before[0].0 != after[0].0);
    assert_eq!([&before[0].1, &before[1].1], [&after[0].1, &after[1].1]);

    let [stale, new] = [&before, &after].map(|it| it[0].0.to_le_bytes());
    std::fs::write(folder.0.path().join("stale.bin"), replaced(&fast, &new, &stale)).unwrap();
    assert!(folder.fails("verify k.bin stale.bin").contains("count_digits"));
}

#[test]
fn each_member_of_an_archive_is_scheduled_for_its_own_device() {
    let Some(folder) = compiled("conv_3x3", "-device skl,tgllp --format zebin") else { return };
    schedule(&folder);
    let stats = folder.json("s.json");
    for (row, machine) in stats["kernels"].as_array().unwrap().iter().zip(["gen9", "xe-lp"]) {
        assert_eq!(row["machine"], machine);
    }
    let new = holding(&bytes(&folder, "fast.bin"));
    new.ok("schedule k.bin -o again.bin --stats s.json");
    assert_eq!(new.json("s.json")["cycles_before"], stats["cycles_after"]);
    assert!(folder.ok("report k.bin").contains("conv_3x3"));
}

#[test]
fn code_with_debug_tables_stays_as_it_is() {
    let Some(folder) = compiled("conv_3x3", "-device dg2 --format zebin") else { return };
    let program = bytes(&folder, "k.bin");
    let folder =
        holding(&replaced(&program, b".note.intelgt.metrics", b".debug_line\0\0\0\0\0\0\0\0\0\0"));
    assert!(schedule(&folder).contains("`conv_3x3` is unchanged: its debug information"));
    assert!(bytes(&folder, "fast.bin") == bytes(&folder, "k.bin"));
}

#[test]
fn the_older_container_gets_the_flag_that_avoids_it() {
    let Some(folder) = compiled("saxpy", "-device skl --format patchtokens") else { return };
    assert!(folder.fails("schedule k.bin -o fast.bin").contains("--format zebin"));
    assert!(!folder.has("fast.bin"));
}

#[test]
fn a_missing_assembler_is_named_with_its_package() {
    let folder = holding(SAXPY);
    let output = folder.command("schedule k.bin -o fast.bin").env("PATH", "").output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(said.contains("`iga64`") && said.contains("libigc-tools"), "{said}");
    assert!(!output.status.success() && !folder.has("fast.bin"));
}

#[test]
fn a_broken_file_gets_an_error_and_no_output() {
    let cases = [
        (SAXPY[..SAXPY.len() / 2].to_vec(), "the zebin is damaged"),
        (replaced(SAXPY, b".ze_info", b".ze_inf0"), "no zebin"),
        (replaced(SAXPY, b"execution_env:", b"execution_env["), ".ze_info is damaged"),
        (replaced(SAXPY, b".text.saxpy", b".text.other"), "kernel `saxpy` has no code"),
        (b"!<arch>\nshort".to_vec(), "the archive is damaged"),
    ];
    for (bytes, cause) in cases {
        let folder = holding(&bytes);
        let said = folder.fails("schedule k.bin -o fast.bin");
        assert!(said.contains("k.bin") && said.contains(cause), "{said}");
        assert!(!folder.has("fast.bin"));
    }
}

#[test]
fn a_file_with_wrong_bytes_is_refused_or_written_back_whole() {
    let (mut dice, mut refused) = (Dice(1), 0);
    for _ in 0..3000 {
        let mut bytes = SAXPY.to_vec();
        // Most of what is read is in the tables at the end.
        for reach in [bytes.len(), 1024] {
            bytes[SAXPY.len() - 1 - dice.below(reach)] = dice.below(256) as u8;
        }
        let Ok(program) = Container::read(&bytes, None) else {
            refused += 1;
            continue;
        };
        assert!(program.write_kernels(&[]) == bytes);
    }
    assert!((300..2700).contains(&refused), "{refused}");
}
