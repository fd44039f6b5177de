//! Intel's program binaries, as `ocloc` writes them.

use std::ffi::OsString;
use std::process::{Command, Output};

use gensched::__private::Container;
use object::{Object, ObjectSection, ObjectSymbol};
use pretty_assertions::assert_eq;

use crate::command_line::Folder;
use crate::lanes::Dice;
use crate::support::{is_installed, repository};

/// `kernels/saxpy.cl`, for DG2.
const SAXPY: &[u8] = include_bytes!("../fuzz-seeds/saxpy.bin");

/// Debian's stable one from the `PATH`, or the one that `scripts/current-igc` gets.
#[derive(Clone, Copy)]
pub enum Compiler {
    Stable,
    Current,
}

impl Compiler {
    fn path(self) -> OsString {
        let own = matches!(self, Self::Current).then(|| repository("target/current-igc/bin"));
        let usual = std::env::var_os("PATH").unwrap();
        std::env::join_paths(own.into_iter().chain(std::env::split_paths(&usual))).unwrap()
    }

    pub fn command(self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env("PATH", self.path());
        command
    }

    /// `None` if the compiler is missing. A `+` is a space within one option.
    pub fn compile(self, source: &str, options: &str) -> Option<Program> {
        let is_there = match self {
            Self::Stable => is_installed("ocloc") && is_installed("iga64"),
            Self::Current => is_installed(repository("target/current-igc/bin/ocloc").to_str()?),
        };
        let folder = is_there.then(|| Folder::with(&[]))?;
        let mut command = self.command("ocloc");
        command.args(["compile", "-q", "-output", "k", "-output_no_suffix", "-file"]);
        command
            .arg(repository(&format!("kernels/{source}.cl")))
            .args(options.split(' ').map(|it| it.replace('+', " ")));
        let output = command.current_dir(folder.0.path()).output().unwrap();
        assert!(output.status.success(), "{source} {options}: {output:?}");
        // Only the current compiler adds the suffix all the same.
        if folder.has("k") {
            std::fs::rename(folder.0.path().join("k"), folder.0.path().join("k.bin")).unwrap();
        }
        Some(Program { folder, compiler: self })
    }
}

/// It is in `k.bin`.
pub struct Program {
    pub folder: Folder,
    pub compiler: Compiler,
}

pub fn holding(bytes: &[u8]) -> Program {
    let folder = Folder::with(&[]);
    std::fs::write(folder.0.path().join("k.bin"), bytes).unwrap();
    Program { folder, compiler: Compiler::Stable }
}

impl Program {
    pub fn bytes(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.folder.0.path().join(name)).unwrap()
    }

    /// With its compiler's assembler.
    pub fn run(&self, arguments: &str) -> Output {
        self.folder.command(arguments).env("PATH", self.compiler.path()).output().unwrap()
    }

    /// Standard error of a run that succeeds.
    pub fn ok(&self, arguments: &str) -> String {
        let output = self.run(arguments);
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success(), "{arguments}: {said}");
        said
    }

    /// Standard error.
    pub fn schedule(&self) -> String {
        let said = self.ok("schedule k.bin -o fast.bin --rename --strict --stats s.json");
        self.ok("verify k.bin fast.bin");
        said
    }
}

pub fn replaced(bytes: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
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
            let Some(program) = Compiler::Stable.compile(source, &options) else { return };
            let (said, stats) = (program.schedule(), program.folder.json("s.json"));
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
    let Some(program) = Compiler::Stable.compile("extra/relocations", "-device dg2 --format zebin")
    else {
        return;
    };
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
    let mut input = program.bytes("k.bin");
    let file = object::File::parse(&input[..]).unwrap();
    let start = file.section_by_name(".text.count_digits").unwrap().file_range().unwrap().0;
    for (mark, (offset, _)) in (0xa0..).zip(marked(&input)) {
        input[(start + offset) as usize..][..4].fill(mark);
    }
    let program = holding(&input);
    program.schedule();
    let fast = program.bytes("fast.bin");
    let (before, after) = (marked(&input), marked(&fast));
    assert!(before.len() == 2 && before[0].0 != after[0].0);
    assert_eq!([&before[0].1, &before[1].1], [&after[0].1, &after[1].1]);

    let [stale, new] = [&before, &after].map(|it| it[0].0.to_le_bytes());
    std::fs::write(program.folder.0.path().join("stale.bin"), replaced(&fast, &new, &stale))
        .unwrap();
    assert!(program.folder.fails("verify k.bin stale.bin").contains("count_digits"));
}

#[test]
fn each_member_of_an_archive_is_scheduled_for_its_own_device() {
    let Some(program) = Compiler::Stable.compile("conv_3x3", "-device skl,tgllp --format zebin")
    else {
        return;
    };
    program.schedule();
    let stats = program.folder.json("s.json");
    for (row, machine) in stats["kernels"].as_array().unwrap().iter().zip(["gen9", "xe-lp"]) {
        assert_eq!(row["machine"], machine);
    }
    let new = holding(&program.bytes("fast.bin"));
    new.ok("schedule k.bin -o again.bin --stats s.json");
    assert_eq!(new.folder.json("s.json")["cycles_before"], stats["cycles_after"]);
    assert!(program.folder.ok("report k.bin").contains("conv_3x3"));
}

#[test]
fn all_that_todays_compiler_makes_is_taken_through() {
    let sources = ["relocations", "spills", "print", "tiles", "matrix", "doubles", "shuffle"];
    for (at, device) in
        ["tgllp", "dg2", "mtl", "arl-h", "pvc", "lnl", "bmg", "ptl"].iter().enumerate()
    {
        let has = |source: &&str| match *source {
            "tiles" => at >= 4,
            "matrix" => !matches!(*device, "tgllp" | "mtl"),
            "doubles" => at >= 2,
            _ => true,
        };
        // Half of the sources for each device, which keeps the test short.
        for source in sources.into_iter().skip(at % 2).step_by(2).filter(has) {
            let flags = match source {
                "tiles" => "-cl-intel-256-GRF-per-thread",
                "matrix" if at < 4 => "-DLANES=8+-DROWS=int8",
                _ => "-DLANES=16+-DROWS=short8",
            };
            let options = format!("-device {device} --format zebin -options {flags}");
            let Some(program) = Compiler::Current.compile(&format!("extra/{source}"), &options)
            else {
                return;
            };
            let said = program.schedule();
            assert!(
                !said.contains("lacks") && !said.contains("keeps its"),
                "{device} {source}: {said}"
            );
        }
    }
}

#[test]
fn what_is_newer_than_the_audit_gets_a_warning() {
    let Some(program) = Compiler::Current.compile("saxpy", "-device ptl") else { return };
    let note = |kind: u8, value: &[u8]| [&[kind, 0, 0, 0][..], b"IntelGT\0", value].concat();
    let original = program.bytes("k.bin");
    let with = |kind: u8, value: &[u8]| {
        let at = original.windows(12).position(|it| it == note(kind, &[])).unwrap() + 12;
        let bytes = [&original[..at], value, &original[at + value.len()..]].concat();
        Program { compiler: Compiler::Current, ..holding(&bytes) }
    };
    let version =
        |architecture: u32, release: u32| (architecture << 22 | release << 14).to_le_bytes();
    assert!(!with(4, b"1.73").schedule().contains("warning"));
    assert!(
        with(4, b"1.99").schedule().contains("its compiler, which writes zebin 1.99, is newer")
    );
    assert!(with(6, &version(30, 9)).schedule().contains("its device, of version 30.9, is newer"));

    let unknown = with(1, &1999u32.to_le_bytes());
    let warning = "its product family, 1999, is newer than any that has been audited";
    assert!(unknown.ok("schedule k.bin -o fast.bin").contains(warning));
    assert!(unknown.bytes("fast.bin") == unknown.bytes("k.bin"));
    assert!(unknown.folder.fails("schedule k.bin -o strict.bin --strict").contains(warning));
    assert!(unknown.ok("schedule k.bin -o fast.bin --strict -m xe3").contains(warning));
}

#[test]
fn a_kernel_that_is_left_alone_shows_no_gain_and_fails_strict() {
    let Some(program) = Compiler::Stable.compile("conv_3x3", "-device dg2 --format zebin") else {
        return;
    };
    let name = b".gtpin_info\0\0\0\0\0\0\0\0\0\0";
    let held = holding(&replaced(&program.bytes("k.bin"), b".note.intelgt.metrics", name));
    for (program, is_faster) in [(&program, true), (&held, false)] {
        program.ok("schedule k.bin -o fast.bin --rename --stats s.json");
        let stats = program.folder.json("s.json");
        let (before, after) = (&stats["cycles_before"], &stats["cycles_after"]);
        assert_eq!(after.as_u64() < before.as_u64(), is_faster);
        let report = program.folder.ok("report k.bin --rename --jobs 1");
        assert!(report.contains(&format!("{before} -> {after} ")), "{report}");
    }
    for command in ["schedule k.bin -o strict.bin --strict", "report k.bin --strict"] {
        let said = held.folder.fails(command);
        assert!(said.starts_with("error: k.bin: kernel `conv_3x3` is unchanged"), "{said}");
    }
    assert!(!held.folder.has("strict.bin"));
}

#[test]
fn the_manuals_line_for_ocloc_works_with_both_compilers() {
    let readme = std::fs::read_to_string(repository("README.md")).unwrap();
    let lines = readme.lines().skip_while(|it| !it.starts_with("ocloc ")).take(2);
    let script =
        lines.collect::<Vec<_>>().join(" && ").replace("gensched", env!("CARGO_BIN_EXE_gensched"));
    let script =
        script.replace("kernels/conv_7x7.cl", repository("kernels/saxpy.cl").to_str().unwrap());
    for compiler in [Compiler::Stable, Compiler::Current] {
        let Some(Program { folder, .. }) = compiler.compile("saxpy", "-device dg2") else {
            continue;
        };
        let output = compiler.command("sh").args(["-c", &script]).current_dir(&folder.0).output();
        assert!(folder.has("fast.bin"), "{output:?}");
    }
}

#[test]
fn a_program_without_kernels_is_copied() {
    // This device has no two-dimensional blocks, so the source is empty.
    let Some(program) = Compiler::Current.compile("extra/tiles", "-device tgllp") else { return };
    program.schedule();
    assert!(program.bytes("fast.bin") == program.bytes("k.bin"));
}

#[test]
fn the_older_container_gets_the_flag_that_avoids_it() {
    let Some(program) = Compiler::Stable.compile("saxpy", "-device skl --format patchtokens")
    else {
        return;
    };
    assert!(program.folder.fails("schedule k.bin -o fast.bin").contains("--format zebin"));
    assert!(!program.folder.has("fast.bin"));
}

#[test]
fn a_missing_assembler_is_named_with_its_package() {
    let program = holding(SAXPY);
    let output =
        program.folder.command("schedule k.bin -o fast.bin").env("PATH", "").output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(said.contains("`iga64`") && said.contains("libigc-tools"), "{said}");
    assert!(!output.status.success() && !program.folder.has("fast.bin"));
}

#[test]
fn a_broken_file_gets_an_error_and_no_output() {
    let cases = [
        (SAXPY[..SAXPY.len() / 2].to_vec(), "the zebin is damaged"),
        (replaced(SAXPY, b".ze_info", b".ze_inf0"), "no zebin"),
        (replaced(SAXPY, b"execution_env:", b"execution_env["), ".ze_info is damaged"),
        (replaced(SAXPY, b".text.saxpy", b".text.other"), "kernel `saxpy` has no code"),
        (b"\x03\x02\x23\x07\0\x04\x01\0\xff".to_vec(), "this is SPIR-V"),
        (b"BC\xc0\xde".to_vec(), "this is LLVM bitcode"),
        (b"CTNI\x39\x04".to_vec(), "give its .bin file"),
        (b"!<arch>\nshort".to_vec(), "the archive is damaged"),
    ];
    for (bytes, cause) in cases {
        let program = holding(&bytes);
        let said = program.folder.fails("schedule k.bin -o fast.bin");
        assert!(said.contains("k.bin") && said.contains(cause), "{said}");
        assert!(!program.folder.has("fast.bin"));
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

#[test]
fn a_kernel_that_fits_a_smaller_mode_gets_it_with_its_threads() {
    let Some(program) = Compiler::Current.compile("keccak_f1600", "-device ptl") else { return };
    let said = program.schedule();
    let row = program.folder.json("s.json")["kernels"][0].clone();
    let (registers, threads) = (row["registers"].as_u64().unwrap(), &row["pace"]["threads"]);
    assert!(registers < 256 && threads.as_u64() == Some(1024 / registers), "{row}");
    assert!(said.contains(&format!("now {threads} threads of {registers} registers")), "{said}");
    let (fast, count) = (program.bytes("fast.bin"), format!("grf_count:       {registers}\n"));
    let stated = format!("eu_thread_count: {threads}\n");
    for (old, new, cause) in [
        (&stated, "eu_thread_count: 4\n", "another number of threads"),
        (&count, "grf_count:       256\n", "differs before an entry offset"),
    ] {
        std::fs::write(
            program.folder.0.path().join("wrong.bin"),
            replaced(&fast, old.as_bytes(), new.as_bytes()),
        )
        .unwrap();
        let output = program.run("verify k.bin wrong.bin");
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{output:?}");
    }
    program.ok("schedule k.bin -o plain.bin --stats s.json");
    assert!(String::from_utf8_lossy(&program.bytes("plain.bin")).contains("grf_count:       256"));
}
