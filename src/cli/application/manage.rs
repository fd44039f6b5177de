//! Runs `gensched cache`, which lists or clears the cache.

use std::fs;

use super::arguments::{CacheAction, CacheArguments};
use super::cache::{Cache, Shelf, Stored};
use super::entry::Entry;
use super::results::REPORT;
use super::winners::Winners;
use crate::cli::messages::Failure;
use crate::cli::output;
use crate::report::count;

/// A line of the list names at most this many kernels.
const NAMED_KERNELS: usize = 4;

pub fn manage_cache(CacheArguments { action, folder }: &CacheArguments) -> Result<(), Failure> {
    let failure = |cause| Failure(format!("error: {cause}"));
    let root = folder.path().map_err(failure)?;
    if !root.exists() {
        return output::print(&format!("{} holds nothing\n", root.display()));
    }
    let cache = Cache::open(&root, u64::MAX).map_err(failure)?;
    output::print(&match *action {
        None | Some(CacheAction::List) => list(&cache),
        Some(CacheAction::Clear { keep_winners }) => clear(&cache, keep_winners)?,
    })
}

fn kibibytes(bytes: u64) -> String {
    format!("{} KiB", bytes.div_ceil(1024))
}

fn total(programs: &[Stored], winners: &[Stored]) -> String {
    let bytes = kibibytes(programs.iter().chain(winners).map(|it| it.bytes).sum());
    format!(
        "{} and {}, {bytes}",
        count(programs.len(), "program"),
        count(winners.len(), "tuning result")
    )
}

fn describe(device: &str, kernels: Vec<&String>, changed: usize, change: &str) -> String {
    let names: Vec<_> =
        kernels.iter().take(NAMED_KERNELS).map(|it| it.escape_debug().to_string()).collect();
    let (more, all) =
        (if kernels.len() > NAMED_KERNELS { ", ..." } else { "" }, count(kernels.len(), "kernel"));
    format!(
        "{}: {changed} of {all} with {change} ({}{more})",
        device.escape_debug(),
        names.join(", ")
    )
}

fn describe_program(bytes: &[u8]) -> String {
    Entry::from_bytes(bytes).map_or(
        "damaged, or of another format".into(),
        |Entry { program, .. }| {
            let changed = program.kernels.iter().filter(|it| !it.versions.is_empty()).count();
            describe(
                &program.device,
                program.kernels.iter().map(|it| &it.name).collect(),
                changed,
                "new code",
            )
        },
    )
}

fn describe_winners(bytes: &[u8]) -> String {
    match Winners::from_bytes(bytes) {
        Ok(Winners { device, kernels, .. }) => describe(
            &device,
            kernels.keys().collect(),
            kernels.values().flatten().count(),
            "a winner",
        ),
        Err(unusable) => unusable.to_string(),
    }
}

fn list(cache: &Cache) -> String {
    let lines = |kind: &str, files: &[Stored], describe: fn(&[u8]) -> String| {
        let line = |it: &Stored| {
            let (name, content) = (
                it.path.file_stem().unwrap_or_default(),
                Cache::read(&it.path).unwrap_or_default(),
            );
            format!(
                "{kind:<8} {:.12} {:>10}  {}\n",
                name.to_string_lossy(),
                kibibytes(it.bytes),
                describe(&content)
            )
        };
        let mut lines: Vec<String> = files.iter().map(line).collect();
        lines.sort();
        lines.concat()
    };
    let (programs, winners) = (cache.files(Shelf::Programs), cache.files(Shelf::Winners));
    let all = lines("program", &programs, describe_program)
        + &lines("tuning", &winners, describe_winners);
    format!("{all}{} holds {}\n", cache.root.display(), total(&programs, &winners))
}

fn clear(cache: &Cache, keeps_winners: bool) -> Result<String, Failure> {
    let [programs, mut winners, layers] = Shelf::ALL.map(|it| cache.files(it));
    winners.retain(|_| !keeps_winners);
    let report = (!keeps_winners).then(|| cache.root.join(REPORT));
    for path in programs.iter().chain(&winners).chain(&layers).map(|it| &it.path).chain(&report) {
        if let Err(error) = fs::remove_file(path)
            && path.exists()
        {
            return Err(Failure::at(path, error));
        }
    }
    Ok(format!("removed {}\n", total(&programs, &winners)))
}
