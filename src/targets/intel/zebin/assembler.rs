//! Runs Intel's assembler and disassembler, `iga64`.
//!
//! Starting it takes longer than its work on a small kernel, so one run takes many kernels. It then writes their
//! results one after the other, and they are split here.

use std::io::ErrorKind;
use std::process::Command;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::error::{Error, quoted};

pub const PROGRAM: &str = "iga64";
/// The most inputs of one run, which keeps its command line short.
const BATCH: usize = 256;
/// This line starts the disassembly of each input.
const FIRST_LABEL: &[u8] = b"L0:\n";
/// This instruction is added to each text of a run, to mark where its code ends. Any would do that kernels lack.
const LAST_LINE: &[u8] = b"\nmov (1|M0) r1.0<1>:ud 0x9E3779B1:ud\n";
const INSTRUCTION_BYTES: usize = 16;

/// The result for one input, or what the assembler said against it.
pub type Answer = Result<Arc<[u8]>, String>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Direction {
    ToText,
    ToCode,
}

type Known = FxHashMap<(Direction, String), FxHashMap<Arc<[u8]>, Answer>>;

/// Remembers each answer, so that no input goes through `iga64` twice.
#[derive(Default)]
pub struct Assembler {
    known: Mutex<Known>,
}

impl Assembler {
    /// Disassembles each piece of code. Each instruction's line starts with its offset, and floats are in
    /// hexadecimal so that they keep all their bits.
    pub fn disassemble(&self, platform: &str, codes: &[&[u8]]) -> Result<Vec<Answer>, Error> {
        self.answers(Direction::ToText, platform, codes)
    }

    pub fn assemble(&self, platform: &str, texts: &[&[u8]]) -> Result<Vec<Answer>, Error> {
        self.answers(Direction::ToCode, platform, texts)
    }

    /// Disassembles code that `assemble` has made. It holds nothing that a text cannot say, so its listing is
    /// taken to give the same bytes again.
    pub fn disassemble_own(&self, platform: &str, codes: &[&[u8]]) -> Result<Vec<Answer>, Error> {
        let listings = self.disassemble(platform, codes)?;
        let pairs = listings.iter().zip(codes);
        let pairs = pairs.filter_map(|(it, &code)| Some((it.clone().ok()?, Ok(code.into()))));
        self.known().entry((Direction::ToCode, platform.into())).or_default().extend(pairs);
        Ok(listings)
    }

    fn known(&self) -> MutexGuard<'_, Known> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn answers(
        &self,
        direction: Direction,
        platform: &str,
        inputs: &[&[u8]],
    ) -> Result<Vec<Answer>, Error> {
        let (key, mut new) = ((direction, platform.to_owned()), inputs.to_vec());
        self.known().get(&key).inspect(|known| new.retain(|it| !known.contains_key(*it)));
        // Each thread gets large inputs as well as small ones.
        new.sort_unstable_by_key(|it| (it.len(), *it));
        new.dedup();
        let runs = new.len().div_ceil(BATCH).max(rayon::current_num_threads()).min(new.len());
        let batch = |first: usize| {
            let batch: Vec<&[u8]> = new[first..].iter().copied().step_by(runs).collect();
            Ok(batch
                .iter()
                .map(|&it| it.into())
                .zip(run_batch(direction, platform, &batch)?)
                .collect())
        };
        let found: Vec<Vec<_>> =
            (0..runs).into_par_iter().map(batch).collect::<Result<_, Error>>()?;
        let mut known = self.known();
        let known = known.entry(key).or_default();
        known.extend(found.into_iter().flatten());
        Ok(inputs.iter().map(|it| known[*it].clone()).collect())
    }
}

/// Answers the inputs in one run. If that fails, each half is tried apart, until the refused inputs are alone.
fn run_batch(direction: Direction, platform: &str, inputs: &[&[u8]]) -> Result<Vec<Answer>, Error> {
    if let [_] = inputs {
        return Ok(vec![run(direction, platform, inputs, b"")?.map(Arc::from)]);
    }
    let suffix = if direction == Direction::ToCode { LAST_LINE } else { b"" };
    let output = run(direction, platform, inputs, suffix)?.unwrap_or_default();
    match split(direction, &output) {
        Some(parts) if parts.len() == inputs.len() => {
            Ok(parts.into_iter().map(|it| Ok(it.into())).collect())
        }
        _ => {
            let (first, second) = inputs.split_at(inputs.len() / 2);
            Ok([run_batch(direction, platform, first)?, run_batch(direction, platform, second)?]
                .concat())
        }
    }
}

/// Cuts the output of a run into the results of its inputs.
fn split(direction: Direction, output: &[u8]) -> Option<Vec<&[u8]>> {
    let find = |mark| memchr::memmem::find_iter(output, mark);
    match direction {
        Direction::ToText => {
            let starts = find(FIRST_LABEL).chain([output.len()]).collect::<Vec<_>>();
            (starts[0] == 0).then(|| starts.windows(2).map(|it| &output[it[0]..it[1]]).collect())
        }
        Direction::ToCode => {
            let mut start = 0;
            let part = |end| &output[std::mem::replace(&mut start, end + INSTRUCTION_BYTES)..end];
            Some(find(output.last_chunk::<INSTRUCTION_BYTES>()?).map(part).collect())
        }
    }
}

/// Runs the assembler on a file for each input, with `suffix` after it. The inner error is its refusal.
fn run(
    direction: Direction,
    platform: &str,
    inputs: &[&[u8]],
    suffix: &[u8],
) -> Result<Result<Vec<u8>, String>, Error> {
    let no_file = |error| Error::general(format!("cannot use a temporary file: {error}"));
    let (folder, mut command) = (tempfile::tempdir().map_err(no_file)?, Command::new(PROGRAM));
    command.arg(format!("-p={platform}")).args(match direction {
        Direction::ToText => &["-d", "-Xprint-pc", "-Xprint-hex-floats"][..],
        // The assembler's checks refuse code that IGC ships, such as a `madm` that reads an accumulator.
        Direction::ToCode => &["-a", "-Wnone"],
    });
    for (at, input) in inputs.iter().enumerate() {
        let path = folder.path().join(at.to_string());
        std::fs::write(&path, [input, suffix].concat()).map_err(no_file)?;
        command.arg(path);
    }
    let done = command.output().map_err(|error| {
        Error::general(match error.kind() {
            ErrorKind::NotFound => format!(
                "program binaries need Intel's assembler, and `{PROGRAM}` is not on the PATH; Debian and Ubuntu have it in the package libigc-tools"
            ),
            _ => format!("cannot run `{PROGRAM}`: {error}"),
        })
    })?;
    let said = String::from_utf8_lossy(&done.stderr);
    let first = said.lines().find(|line| line.contains("error")).unwrap_or(&said);
    Ok(done
        .status
        .success()
        .then_some(done.stdout)
        .ok_or_else(|| format!("{PROGRAM} says {}", quoted(first))))
}
