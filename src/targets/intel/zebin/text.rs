//! Turns a kernel's code into assembly and back.
//!
//! Everything that refers to the code travels in the text, so that it follows the instructions: a
//! symbol as two labels, and a relocation as a comment within its instruction. Comments also carry
//! the bits of a branch that the assembler sets differently from the compiler, and the source
//! position that the debug tables give each instruction.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use sched_desc::tables::Trait;

use super::assembler::{Answer, Assembler};
use super::debug::{Placement, Unit};
use super::elf::{Code, ENTRY_SYMBOL, Relocation, Zebin};
use crate::error::{Error, Fault, quoted};

const START_LABEL: &str = "symbol_start_";
const END_LABEL: &str = "symbol_end_";
const FRAME_LABEL: &str = "frame_change_";
/// In a debug build, this comment ends each instruction's line, followed by the offset that the
/// instruction came from.
const OLD_OFFSET: &str = " // was at ";
const RELOCATION: &str = "/* relocation ";
const NOT_FAITHFUL: &str = "the assembler does not give its bytes back as they are";
const BITS: &str = "/* bits ";

/// A kernel's code as assembly.
pub struct Decoded {
    pub text: String,
    /// For each line of the text, the offset of the instruction on it, or else of the next instruction.
    offsets: Vec<u64>,
    /// The size of the code, without the padding.
    pub(super) length: usize,
}

/// The scheduled form of a [`Decoded`] text.
#[derive(Clone, PartialEq)]
pub struct NewText {
    pub text: String,
    /// The general registers of the kernel's new mode, if it has one.
    pub smaller_mode: Option<u32>,
}

/// A kernel's new code, with the new place of each of its symbols and relocations.
pub struct Encoded {
    pub(super) code: Vec<u8>,
    pub(super) old_length: usize,
    pub(super) symbols: Vec<Range<u64>>,
    pub(super) relocations: Vec<u64>,
    pub(super) placement: Placement,
    /// The general registers of the kernel's new mode, if it has one.
    pub(super) smaller_mode: Option<u32>,
}

/// The outcome for each of some kernels. An inner error leaves only that kernel as it is, and says why.
type Attempts<T> = Result<Vec<Result<T, String>>, Error>;

/// What two passes of the assembler made of one input, one after the other.
type Passes = [Arc<[u8]>; 2];

/// Hands the answers of one pass of the assembler to another, and returns the pair for each input.
fn then(
    first: Vec<Answer>,
    pass: impl FnOnce(&[&[u8]]) -> Result<Vec<Answer>, Error>,
) -> Attempts<Passes> {
    let mut second =
        pass(&first.iter().flatten().map(|it| &it[..]).collect::<Vec<_>>())?.into_iter();
    Ok(first
        .into_iter()
        .map(|it| Ok([it?, second.next().expect("each input has an answer")?]))
        .collect())
}

fn as_text(listing: &[u8]) -> Result<&str, String> {
    str::from_utf8(listing).map_err(|error| format!("its disassembly is no text: {error}"))
}

/// Splits a line of disassembly into the offset that starts it, and the rest.
fn split_offset(line: &str) -> Option<(u64, &str)> {
    let (offset, rest) = line.strip_prefix("/* [")?.split_once(']')?;
    Some((u64::from_str_radix(offset, 16).ok()?, rest.split_once("*/")?.1))
}

/// Returns the comment that stands for a relocation of the instruction at `start`. The comment is the
/// same wherever the instruction moves, and differs from that of another relocation.
fn tag(Relocation { offset, target: (info, addend), .. }: &Relocation, start: u64) -> String {
    format!("{RELOCATION}{} {info:x} {addend} */", offset - start)
}

impl Code<'_> {
    /// Returns the size of the code without its padding, if its symbols state that.
    pub(super) fn stated_length(&self) -> Option<u64> {
        self.symbols.iter().map(|it| it.bytes.end).max().filter(|&it| it > 0)
    }

    /// Returns how many bytes at the start of the code must keep their places: those before the last
    /// entry offset.
    pub(super) fn prologue(&self) -> u64 {
        self.entries.iter().copied().max().unwrap_or(0)
    }

    /// Says whether the last entry is only the symbol that marks the end of the prologue. No thread starts there.
    fn marks_body(&self) -> bool {
        let is_last = |offset: u64| offset == self.prologue();
        self.symbols.iter().any(|it| it.name == ENTRY_SYMBOL && is_last(it.bytes.start))
            && self.entries.iter().filter(|&&it| is_last(it)).count() == 1
    }

    /// Returns, by offset, the labels for the starts and ends of symbols and for the changes of frame
    /// that may move. `starts` has the offset of each instruction, and of the end of the code.
    fn labels(&self, starts: &[u64], debug: Option<&Unit>) -> BTreeMap<u64, Vec<String>> {
        let length = starts.last().copied().unwrap_or(0);
        let edges = self.symbols.iter().flat_map(|it| {
            [(START_LABEL, it.number, it.bytes.start), (END_LABEL, it.number, it.bytes.end)]
        });
        // IGC may put a change of frame in the middle of the instruction that makes it.
        let next_start = |address| starts.get(starts.partition_point(|&it| it < address)).copied();
        let changes =
            debug.into_iter().flat_map(Unit::frame_changes).filter_map(next_start).enumerate();
        let mut labels = BTreeMap::<u64, Vec<String>>::new();
        for (label, number, offset) in edges.chain(changes.map(|it| (FRAME_LABEL, it.0, it.1))) {
            if self.prologue() < offset && offset < length {
                labels.entry(offset).or_default().push(format!("{label}{number}"));
            }
        }
        labels
    }
}

impl Zebin<'_> {
    /// Disassembles the kernels at these `indices` of `self.code`.
    pub fn decode(&self, assembler: &Assembler, indices: &[usize]) -> Attempts<Decoded> {
        let bytes = |&index: &usize| {
            let code = &self.code[index];
            code.stated_length().map_or(code.bytes, |it| &code.bytes[..it as usize])
        };
        let listings = assembler
            .disassemble(&self.platform, &indices.iter().map(bytes).collect::<Vec<_>>())?;
        let pairs = then(listings, |it| assembler.assemble(&self.platform, it))?;
        let decode = |(pair, &index): (Result<Passes, String>, &usize)| {
            let ([listing, again], code) = (pair?, &self.code[index]);
            let (old, padding) = code.bytes.split_at_checked(again.len()).ok_or(NOT_FAITHFUL)?;
            if padding.iter().any(|&byte| byte != 0)
                || code.stated_length().is_some_and(|it| it != again.len() as u64)
            {
                return Err(NOT_FAITHFUL.into());
            }
            let wrong: Vec<u8> = again.iter().zip(old).map(|(new, old)| new ^ old).collect();
            let debug = self.debug.as_ref().map(|it| &it.units[index]);
            self.annotate(code, debug, as_text(&listing)?, &wrong)
        };
        Ok(pairs.into_par_iter().zip(indices).map(decode).collect())
    }

    /// Adds the headers, labels and comments to the disassembly `listing`. For each byte of the code,
    /// `wrong` has the bits that come out differently when `listing` is assembled.
    fn annotate(
        &self,
        code: &Code<'_>,
        debug: Option<&Unit>,
        listing: &str,
        wrong: &[u8],
    ) -> Result<Decoded, String> {
        let length = wrong.len();
        let name: String = code
            .name
            .chars()
            .map(|c| if c.is_control() || c.is_whitespace() { '_' } else { c })
            .collect();
        let platform = self.machine.tables().platforms.first().map_or("", |it| it);
        let mut decoded = Decoded { text: String::new(), offsets: Vec::new(), length };
        decoded.push(0, &format!("//.kernel {name}\n//.platform {platform}"));
        code.mode
            .registers()
            .inspect(|count| decoded.push(0, &format!("//.thread_config numGRF={count}")));
        let mut relocations: Vec<&Relocation> = code.relocations.iter().collect();
        relocations.sort_by_key(|it| std::cmp::Reverse((it.offset, it.target)));
        let starts: Vec<u64> = listing
            .lines()
            .filter_map(split_offset)
            .map(|it| it.0)
            .chain([length as u64])
            .collect();
        let (mut labels, mut has_entry) = (code.labels(&starts, debug), code.prologue() == 0);
        let mut sources = debug.map(|it| it.tags(&starts)).unwrap_or_default().into_iter();
        let mut bounds = &starts[..];
        for line in listing.lines() {
            let (Some((_, instruction)), &[start, end, ..]) = (split_offset(line), bounds) else {
                decoded.push(bounds[0], line);
                continue;
            };
            bounds = &bounds[1..];
            if start == code.prologue() && !std::mem::replace(&mut has_entry, true) {
                decoded.push(start, if code.marks_body() { "//.entry body" } else { "//.entry" });
            }
            labels
                .remove(&start)
                .into_iter()
                .flatten()
                .for_each(|label| decoded.push(start, &format!("{label}:")));
            let tags = std::iter::from_fn(|| relocations.pop_if(|it| it.offset < end));
            let mut tags: String =
                tags.map(|it| format!(" {}", tag(it, start.min(it.offset)))).collect();
            let wrong = wrong.get(start as usize..end as usize).ok_or(NOT_FAITHFUL)?;
            let mnemonic = instruction.split_whitespace().find(|word| !word.starts_with('('));
            for (byte, bits) in wrong.iter().enumerate().filter(|it| *it.1 != 0) {
                // A branch keeps its place and its registers, so its bits keep their meaning.
                mnemonic.filter(|it| self.is_branch(it)).ok_or(NOT_FAITHFUL)?;
                tags += &format!(" {BITS}{byte} {bits} */");
            }
            tags.extend(sources.next());
            let origin = debug.map_or(String::new(), |_| format!("{OLD_OFFSET}{start}"));
            // The tags go after the mnemonic, which follows any predicate.
            let cut = mnemonic
                .map_or(0, |word| word.as_ptr().addr() + word.len() - instruction.as_ptr().addr());
            decoded.push(
                start,
                &format!("{}{tags}{}{origin}", &instruction[..cut], &instruction[cut..]),
            );
        }
        match has_entry && labels.is_empty() && relocations.is_empty() {
            true => Ok(decoded),
            false => {
                Err("an entry, a symbol, a relocation or a change of frame is not at one of its instructions".into())
            }
        }
    }

    fn is_branch(&self, mnemonic: &str) -> bool {
        let opcode = self.machine.opcode(mnemonic);
        opcode.is_some_and(|it| {
            self.machine.tables().opcodes[usize::from(it.index)].is(Trait::Branch)
        })
    }

    /// Assembles new code for some kernels, each of which has its index, its old text and its new one.
    pub fn encode(
        &self,
        assembler: &Assembler,
        kernels: &[(usize, &Decoded, &NewText)],
    ) -> Attempts<Encoded> {
        let texts: Vec<_> = kernels.iter().map(|it| it.2.text.as_bytes()).collect();
        let codes = assembler.assemble(&self.platform, &texts)?;
        let pairs = then(codes, |it| assembler.disassemble_own(&self.platform, it))?;
        let encode =
            |(pair, &(index, old, new)): (Result<Passes, String>, &(usize, _, &NewText))| {
                let ([bytes, listing], code) = (pair?, &self.code[index]);
                let starts = as_text(&listing)?.lines().filter_map(split_offset).map(|it| it.0);
                let encoded = place_references(code, old, &new.text, starts, bytes.to_vec())
                    .ok_or("a symbol or a relocation was lost on the way")?;
                let prologue = ..code.prologue() as usize;
                if new.smaller_mode.is_none()
                    && encoded.code.get(prologue) != code.bytes.get(prologue)
                {
                    return Err("its entry offsets would change".into());
                }
                Ok(Encoded { smaller_mode: new.smaller_mode, ..encoded })
            };
        Ok(pairs.into_par_iter().zip(kernels).map(encode).collect())
    }
}

/// Finds the new offsets of the symbols, relocations and instructions from the labels and comments in
/// `text`, and restores the noted bits of branches. Returns `None` if anything was lost.
///
/// `starts` are the offsets of the instructions of `text`.
fn place_references(
    code: &Code<'_>,
    old: &Decoded,
    text: &str,
    starts: impl Iterator<Item = u64>,
    mut bytes: Vec<u8>,
) -> Option<Encoded> {
    let (mut starts, length) = (starts.peekable(), bytes.len() as u64);
    let (mut labels, mut tags) = (FxHashMap::default(), FxHashMap::<&str, Vec<u64>>::default());
    // An added line, such as a wait, counts as part of the instruction after it. If a label comes
    // first, it counts as part of the instruction before.
    let (mut places, mut placed) = (Vec::<(u64, Range<u64>)>::new(), 0);
    for whole in text.lines() {
        let line = whole.split_once("//").map_or(whole, |it| it.0).trim();
        if line.is_empty() {
            continue;
        } else if let Some(label) = line.strip_suffix(':') {
            placed = starts.peek().copied().unwrap_or(length);
            labels.insert(label, placed);
            places.last_mut().into_iter().for_each(|last| last.1.end = placed);
            continue;
        }
        let start = starts.next()?;
        if let Some((_, old)) = whole.rsplit_once(OLD_OFFSET) {
            let end = starts.peek().copied().unwrap_or(length);
            places.push((old.parse().ok()?, std::mem::replace(&mut placed, end)..end));
        }
        for rest in line.split(BITS).skip(1) {
            let mut numbers = rest.split(' ').map(str::parse::<u8>);
            let (byte, bits) = (numbers.next()?.ok()?, numbers.next()?.ok()?);
            *bytes.get_mut(start as usize + usize::from(byte))? ^= bits;
        }
        for (at, _) in line.match_indices(RELOCATION) {
            tags.entry(line[at..].split_inclusive("*/").next()?).or_default().push(start);
        }
    }
    let edge = |label: &str, number: usize, offset: u64| match offset {
        _ if offset <= code.prologue() => Some(offset),
        _ if offset == old.length as u64 => Some(length),
        _ => labels.get(format!("{label}{number}").as_str()).copied(),
    };
    let symbols = code.symbols.iter().map(|it| {
        Some(
            edge(START_LABEL, it.number, it.bytes.start)?
                ..edge(END_LABEL, it.number, it.bytes.end)?,
        )
    });
    let relocations = code.relocations.iter().map(|it| {
        let start = old.offsets[old.offsets.partition_point(|&start| start <= it.offset) - 1];
        Some(tags.get_mut(tag(it, start).as_str())?.pop()? + it.offset - start)
    });
    let (symbols, relocations) =
        (symbols.collect::<Option<_>>()?, relocations.collect::<Option<_>>()?);
    starts.next().is_none().then_some(Encoded {
        code: bytes,
        old_length: old.length,
        symbols,
        relocations,
        placement: Placement::new(places),
        smaller_mode: None,
    })
}

impl Decoded {
    fn push(&mut self, offset: u64, lines: &str) {
        for line in lines.lines() {
            self.text.extend([line, "\n"]);
            self.offsets.push(offset);
        }
    }

    /// Returns the labels that mark the starts and ends of symbols, in the order of the text.
    pub(super) fn edges(&self) -> impl Iterator<Item = &str> {
        self.text
            .lines()
            .filter(|line| line.starts_with(START_LABEL) || line.starts_with(END_LABEL))
    }

    /// Returns each line that starts before `end`, with its offset and without the names of its registers.
    pub(super) fn shape_before(&self, end: u64) -> impl Iterator<Item = (u64, Vec<&str>)> {
        let is_register =
            |word: &&str| word.strip_prefix('r').is_some_and(|it| it.parse::<u32>().is_ok());
        let lines = self.offsets.iter().zip(self.text.lines()).take_while(move |it| *it.0 < end);
        let code = lines.map(|(&offset, line)| (offset, line.split("//").next().unwrap_or(line)));
        code.map(move |(offset, code)| {
            let words = code.split([' ', '.']).filter(|it| !it.is_empty() && !is_register(it));
            (offset, words.collect())
        })
    }

    /// Restates an error about a line of the text as one about a byte offset in the code.
    pub fn locate(&self, error: &Error) -> String {
        match &*error.0 {
            Fault::Text { line, cause, .. } => {
                format!(
                    "at byte {:#x}: {cause}",
                    self.offsets.get(line - 1).map_or(self.length as u64, |&it| it)
                )
            }
            _ => format!("as a whole: {error}"),
        }
    }
}

/// Returns the words with which a message names a kernel.
pub fn title(code: &Code<'_>) -> String {
    format!("kernel {}", quoted(&code.name))
}
