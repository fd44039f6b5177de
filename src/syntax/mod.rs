//! Text in and out. Readers only turn text into table look-ups; the writer reorders whole lines.

mod coalesce;
mod collector;
mod compare;
mod cursor;
mod gnu;
mod intel;
mod kernel_text;
mod writer;

use std::ops::Range;

use sched_desc::tables;

use crate::error::{Fault, quoted};
use crate::ir::effects::{for_each_effect, opcode_of};
use crate::{Blocks, Error, Instructions, Kernel, Machine, Place, Step, limits};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Syntax {
    /// Kernel text (.sched)
    Sched,
    /// Intel GPU assembly (.asm)
    Intel,
    /// GNU assembly (.s)
    Gnu,
}

impl Syntax {
    pub fn of_path(path: &std::path::Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_lowercase().as_str() {
            "sched" => Some(Self::Sched),
            "s" => Some(Self::Gnu),
            other if other.trim_end_matches(|c: char| c.is_ascii_digit()) == "asm" => {
                Some(Self::Intel)
            }
            _ => None,
        }
    }

    /// For text without a telling name: by its header, or else by its machine.
    pub fn of_text(text: &str, machine: Option<&Machine>) -> Self {
        let mut keywords = text
            .trim_start_matches('\u{feff}')
            .lines()
            .filter_map(|line| line.split_whitespace().next());
        let header = keywords.find(|word| matches!(*word, "machine" | "kernel" | "//.platform"));
        match (header, machine.and_then(|machine| machine.tables().assembly.syntax)) {
            (Some("//.platform"), _) | (None, Some(tables::Syntax::Intel)) => Self::Intel,
            (None, Some(tables::Syntax::Gnu)) => Self::Gnu,
            _ => Self::Sched,
        }
    }
}

/// A parsed file, which still knows where each instruction stands in the text.
pub struct Listing<'t> {
    text: &'t str,
    syntax: Syntax,
    pub kernels: Vec<ListedKernel<'t>>,
    /// Text that is not copied with the line it stands in. Sorted.
    cuts: Vec<Range<usize>>,
    /// What the user must know before using the output, which says it too.
    pub warnings: Vec<&'static str>,
    /// Where the output says it.
    header_end: usize,
    /// Whether some cut is a scoreboard annotation.
    annotated: bool,
}

pub struct ListedKernel<'t> {
    pub name: &'t str,
    pub machine: Machine,
    pub kernel: Kernel,
    pub(crate) blocks: Vec<ListedBlock<'t>>,
    pub(crate) values: Vec<ListedValue<'t>>,
}

impl ListedKernel<'_> {
    /// Whether `next`, from the following block, may come directly after instruction `last` of
    /// this one. `None` unless `last` comes first in an adjacency rule.
    fn may_fall_through(&self, block: usize, last: usize, next: Option<Step>) -> Option<bool> {
        let tables = self.machine.tables();
        let opcode = |block: usize, index: usize| {
            opcode_of(tables, &self.kernel.block(block).instruction(index), index).ok()
        };
        let leads = opcode(block, last).map(|opcode| opcode.leads).filter(|&leads| leads != 0)?;
        let Some(Step::Instruction(next)) = next else { return Some(true) };
        let opcode = opcode(block + 1, next)?;
        let summary =
            for_each_effect(tables, self.kernel.block(block + 1), next, opcode, drop).ok()?;
        Some(
            leads & summary.follows == 0
                || self.kernel.block(block + 1).instruction(next).opcode.index == tables.filler?,
        )
    }
}

pub(crate) struct ListedBlock<'t> {
    pub name: &'t str,
    pub lines: Vec<Line>,
    /// Declarations from among its instructions. They are written before all of them.
    hoisted: Vec<Range<usize>>,
}

pub(crate) struct ListedValue<'t> {
    pub name: &'t str,
    pub place: Place,
    pub declaration: Range<usize>,
}

/// The text that moves with an instruction: the comments above it, and its own line.
#[derive(Clone, Copy)]
pub(crate) struct Line {
    start: u32,
    code_start: u32,
    code_end: u32,
    end: u32,
}

impl Line {
    pub fn code(&self) -> Range<usize> {
        self.code_start as usize..self.code_end as usize
    }
}

/// Either would let a comment swallow the lines after it without a word.
fn refuse_stray_bytes(text: &str) -> Result<(), Error> {
    let bytes = text.as_bytes();
    for at in memchr::memchr2_iter(b'\r', 0, bytes) {
        let cause = match bytes[at..] {
            [0, ..] => "a NUL byte, so this is not UTF-8 text; save the file as UTF-8",
            [_] | [_, b'\n' | b'\r', ..] => continue,
            _ => {
                "a line ends in a bare carriage return; save the file with LF or CRLF line endings"
            }
        };
        return Err(Error::in_text(text, at, cause));
    }
    Ok(())
}

impl<'t> Listing<'t> {
    /// `machine` overrides the one that the text names.
    pub fn parse(text: &'t str, syntax: Syntax, machine: Option<&Machine>) -> Result<Self, Error> {
        if text.len() > limits::FILE_BYTES {
            return Err(Error::general(format!(
                "a file may be at most {} MiB",
                limits::FILE_BYTES >> 20
            )));
        }
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        refuse_stray_bytes(text)?;
        let mut collector = collector::Collector::new(text, syntax);
        match syntax {
            Syntax::Sched => kernel_text::read(&mut collector, machine)?,
            Syntax::Gnu => gnu::read(&mut collector, machine)?,
            Syntax::Intel => intel::read(&mut collector, machine)?,
        }
        Ok(collector.listing)
    }

    /// For each kernel, how many blocks the file has before it.
    pub fn first_block_numbers(&self) -> Vec<usize> {
        let first = |count: &mut usize, kernel: &ListedKernel<'_>| {
            Some(std::mem::replace(count, *count + kernel.blocks.len()))
        };
        self.kernels.iter().scan(0, first).collect()
    }

    pub fn code(&self, kernel: usize, block: usize, instruction: usize) -> &'t str {
        &self.text[self.kernels[kernel].blocks[block].lines[instruction].code()]
    }

    /// Where a slice of the text lies in it.
    fn range(&self, piece: &str) -> Range<usize> {
        let start =
            piece.as_ptr().addr().wrapping_sub(self.text.as_ptr().addr()).min(self.text.len());
        start..start + piece.len()
    }

    /// Calls `visit` with the pieces of `range` that are not cut.
    fn for_each_kept(&self, range: Range<usize>, mut visit: impl FnMut(&str)) {
        let mut start = range.start;
        let later = &self.cuts[self.cuts.partition_point(|cut| cut.end <= range.start)..];
        for cut in later.iter().take_while(|cut| cut.start < range.end) {
            visit(&self.text[start..cut.start.max(start)]);
            start = cut.end.min(range.end);
        }
        visit(&self.text[start..range.end]);
    }

    /// As kernel text spells it.
    pub(crate) fn spell(&self, kernel: usize, place: &Place) -> String {
        let kernel = &self.kernels[kernel];
        match place.value_index() {
            Some(value) => {
                format!("{}[{}:{}]", kernel.values[value as usize].name, place.start, place.end)
            }
            None => place.spell(kernel.machine.tables()),
        }
    }

    /// Restates an error about a kernel's blocks in terms of the text.
    pub fn locate(&self, kernel: usize, error: Error) -> Error {
        let Fault::InBlock { index: block, error: inner } = &*error.0 else { return error };
        match self.restate(kernel, *block, inner) {
            Some((index, cause)) => self.error_at(kernel, *block, index, cause),
            None => error,
        }
    }

    fn error_at(&self, kernel: usize, block: usize, instruction: usize, cause: String) -> Error {
        Error::in_text(
            self.text,
            self.kernels[kernel].blocks[block].lines[instruction].code().start,
            cause,
        )
    }

    /// The instruction at fault, and the cause.
    fn restate(&self, kernel: usize, block: usize, error: &Error) -> Option<(usize, String)> {
        let code = |index: usize| quoted(self.code(kernel, block, index));
        match &*error.0 {
            Fault::Instruction { index, cause } => {
                Some((*index, format!("{}: {cause}", code(*index))))
            }
            Fault::Order { moved, relation, other, reason, shared } => {
                let shared = shared.map(|place| format!(" {}", self.spell(kernel, &place)));
                let (first, second) = (code(*moved), code(*other));
                Some((
                    *moved,
                    format!("{first} {relation} {second}: {reason}{}", shared.unwrap_or_default()),
                ))
            }
            _ => None,
        }
    }
}
