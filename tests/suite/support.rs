//! Helpers that several test files share.

use std::io::Write;
use std::path::{Path, PathBuf};

use gensched::__private::KERNEL_TEXT;
use gensched::{Block, Blocks, Machine, Options, Schedule, Scheduler, Step, check};

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    let mut files: Vec<_> =
        std::fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).collect();
    files.sort();
    assert!(!files.is_empty(), "{} is empty", folder.display());
    files
}

/// A built-in machine, or one of `tests/machines/`.
pub fn machine(name: &str) -> Machine {
    let load = || Machine::load(repository(&format!("tests/machines/{name}.toml"))).unwrap();
    Machine::built_in(name).unwrap_or_else(load)
}

/// Kernel text for one block; `body` may start with `value` lines.
pub fn kernel_text(body: &str) -> String {
    format!("kernel k simd 16\nblock b\n{body}\n")
}

pub fn block(machine: &Machine, body: &str) -> Block {
    let text = kernel_text(body);
    let listing =
        KERNEL_TEXT.parse(&text, Some(machine)).unwrap_or_else(|it| panic!("{it}\n{text}"));
    listing.kernels[0].kernel.block(0).clone()
}

/// Schedules and checks.
pub fn schedule(machine: &Machine, block: &Block, options: &Options) -> Schedule {
    let schedule = Scheduler::new(machine).schedule(block, options).unwrap().clone();
    check(machine, block, schedule.order()).unwrap();
    schedule
}

pub fn steps(indices: impl IntoIterator<Item = usize>) -> Vec<Step> {
    indices.into_iter().map(Step::Instruction).collect()
}

/// Line numbers from 1, with 0 for a filler.
pub fn lines(schedule: &Schedule) -> Vec<usize> {
    let line = |step: &Step| if let Step::Instruction(index) = step { index + 1 } else { 0 };
    schedule.order().iter().map(line).collect()
}

/// Every order of `count` items in which each of `edges` points forward.
pub fn orders(count: usize, edges: &[(usize, usize)]) -> Vec<Vec<usize>> {
    let mut found = vec![vec![]];
    for _ in 0..count {
        let longer = |order: &Vec<usize>| -> Vec<Vec<usize>> {
            let is_free = |next: &usize| {
                !order.contains(next)
                    && edges.iter().all(|(from, to)| to != next || order.contains(from))
            };
            (0..count).filter(is_free).map(|next| [order.as_slice(), &[next]].concat()).collect()
        };
        found = found.iter().flat_map(longer).collect();
    }
    found
}

/// Whether an outside program is there to test against. In CI it must be.
pub fn is_installed(program: &str) -> bool {
    let found = std::process::Command::new(program).arg("--version").output().is_ok();
    assert!(found || std::env::var_os("CI").is_none(), "{program} is not installed");
    if !found {
        // The harness hides what `eprintln!` prints in a test that passes, but not this.
        let test = std::thread::current().name().unwrap_or("a test").to_owned();
        let notice = format!("SKIPPED {test}: {program} is not installed\n");
        std::io::stderr().write_all(notice.as_bytes()).unwrap();
    }
    found
}

/// Intel assembly by machine: the project's own, and `$GENSCHED_CORPUS/MACHINE/` if that is set.
pub fn assembly_files(machine: &str) -> Vec<PathBuf> {
    let corpus = std::env::var_os("GENSCHED_CORPUS").map(PathBuf::from);
    let folders = corpus.into_iter().chain([repository("tests/assembly")]);
    folders
        .flat_map(|folder| files_in(&folder.join(machine)))
        .filter(|path| path.is_file())
        .collect()
}

/// Each machine, and the assembler's name for it.
pub const INTEL: [(&str, &str); 6] = [
    ("gen8", "8"),
    ("gen9", "9"),
    ("gen11", "11"),
    ("xe-lp", "12p1"),
    ("xe-hpg", "12p71"),
    ("xe-hpc", "12p72"),
];
