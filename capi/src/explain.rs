//! Why a result takes the cycles that it does.

use std::mem::MaybeUninit;

use engine::{Blocks, Dependence, DependenceKind, Issue, Schedule, Stall};

use crate::arguments::{given, put, unknown};
use crate::code::GenschedPlace;
use crate::error::{GenschedError, attempt, or_none};
use crate::result::{GenschedResult, Outcome};

pub const GENSCHED_CAUSE_NONE: u32 = 0;
pub const GENSCHED_CAUSE_READ_AFTER_WRITE: u32 = 1;
pub const GENSCHED_CAUSE_WRITE_AFTER_WRITE: u32 = 2;
pub const GENSCHED_CAUSE_WRITE_AFTER_READ: u32 = 3;
pub const GENSCHED_CAUSE_MEMORY_READ_AFTER_WRITE: u32 = 4;
pub const GENSCHED_CAUSE_MEMORY_WRITE_AFTER_WRITE: u32 = 5;
pub const GENSCHED_CAUSE_MEMORY_WRITE_AFTER_READ: u32 = 6;
/// One of the two instructions is a branch.
pub const GENSCHED_CAUSE_CONTROL: u32 = 7;
pub const GENSCHED_CAUSE_BARRIER: u32 = 8;
/// You have stated `GENSCHED_BEFORE`.
pub const GENSCHED_CAUSE_STATED: u32 = 9;
/// A scoreboard wait, or a token that is in use.
pub const GENSCHED_CAUSE_WAIT: u32 = 10;
/// A unit or an issue slot is busy, or a clause starts.
pub const GENSCHED_CAUSE_RESOURCE: u32 = 11;

fn cause_of(kind: DependenceKind) -> u32 {
    match kind {
        DependenceKind::ReadAfterWrite => GENSCHED_CAUSE_READ_AFTER_WRITE,
        DependenceKind::WriteAfterWrite => GENSCHED_CAUSE_WRITE_AFTER_WRITE,
        DependenceKind::WriteAfterRead => GENSCHED_CAUSE_WRITE_AFTER_READ,
        DependenceKind::MemoryReadAfterWrite => GENSCHED_CAUSE_MEMORY_READ_AFTER_WRITE,
        DependenceKind::MemoryWriteAfterWrite => GENSCHED_CAUSE_MEMORY_WRITE_AFTER_WRITE,
        DependenceKind::MemoryWriteAfterRead => GENSCHED_CAUSE_MEMORY_WRITE_AFTER_READ,
        DependenceKind::Control => GENSCHED_CAUSE_CONTROL,
        DependenceKind::Stated => GENSCHED_CAUSE_STATED,
        _ => GENSCHED_CAUSE_BARRIER,
    }
}

/// When a line issues, and why no sooner. Cycles count from the start of its block.
#[repr(C)]
pub struct GenschedIssue {
    /// The instruction that it stalls for, or `GENSCHED_NONE`.
    pub awaited: i64,
    pub cycle: u32,
    /// For how many cycles nothing else can start, and how many of those a bank conflict takes.
    pub length: u32,
    pub bank_cycles: u32,
    /// The latest of these is the block's cycles.
    pub done: u32,
    /// The idle cycles before it.
    pub stall: u32,
    /// A `GENSCHED_CAUSE_` constant.
    pub cause: u32,
}

impl From<&Issue> for GenschedIssue {
    fn from(&Issue { cycle, length, bank_cycles, done, stall, cause, .. }: &Issue) -> Self {
        let (cause, awaited) = match cause {
            None => (GENSCHED_CAUSE_NONE, None),
            Some(Stall::Dependence(edge)) => (cause_of(edge.kind), Some(edge.from)),
            Some(Stall::Wait(index)) => (GENSCHED_CAUSE_WAIT, Some(index)),
            Some(_) => (GENSCHED_CAUSE_RESOURCE, None),
        };
        Self { awaited: or_none(awaited), cycle, length, bank_cycles, done, stall, cause }
    }
}

fn timelines(result: &GenschedResult) -> Result<Vec<Vec<Issue>>, engine::Error> {
    let (code, (first, blocks)) = (&*result.code, result.outcome.blocks());
    let machine = &code.numbered.machine;
    let plain =
        |(at, it): (usize, &Schedule)| engine::timeline(machine, code.block(at), it.order());
    match &result.outcome {
        Outcome::Waits(waits) => engine::timeline_with_waits(machine, code, waits),
        Outcome::Renamed(renamed) => engine::timeline_renamed(machine, code, renamed),
        _ => (first..).zip(blocks).map(plain).collect(),
    }
}

/// For a line as in `gensched_result_line`.
#[unsafe(no_mangle)]
pub extern "C" fn gensched_result_issue(
    result: Option<&GenschedResult>,
    block: usize,
    line: usize,
    out: Option<&mut MaybeUninit<GenschedIssue>>,
) -> Option<Box<GenschedError>> {
    attempt(|| {
        let result = given(result, "result")?;
        let all =
            result.timelines.get_or_init(|| timelines(result)).as_ref().map_err(Clone::clone)?;
        put(
            out,
            all[result.position(block)?].get(line).ok_or_else(|| unknown("line", line))?.into(),
        )
    })
}

/// Instruction `to` must follow instruction `from`, by at least `delay` cycles.
#[repr(C)]
pub struct GenschedDependence {
    pub from: usize,
    pub to: usize,
    pub delay: u32,
    /// A `GENSCHED_CAUSE_` constant.
    pub cause: u32,
    /// What the later one touches, if that is the cause. Otherwise zeros.
    pub place: GenschedPlace,
}

fn dependences(result: &GenschedResult, block: usize) -> Result<&[Dependence], GenschedError> {
    let find = || engine::dependences(&result.code.numbered.machine, result.code.block(block));
    let found = result.dependences[result.position(block)?].get_or_init(find);
    found.as_deref().map_err(|error| GenschedError::in_block(error.clone(), block))
}

/// How many dependences a block has, with the registers that it came with.
#[unsafe(no_mangle)]
pub extern "C" fn gensched_result_dependence_count(
    result: Option<&GenschedResult>,
    block: usize,
    out: Option<&mut MaybeUninit<usize>>,
) -> Option<Box<GenschedError>> {
    attempt(|| put(out, dependences(given(result, "result")?, block)?.len()))
}

/// They are sorted by their later instruction. One that others imply may be left out.
#[unsafe(no_mangle)]
pub extern "C" fn gensched_result_dependence(
    result: Option<&GenschedResult>,
    block: usize,
    index: usize,
    out: Option<&mut MaybeUninit<GenschedDependence>>,
) -> Option<Box<GenschedError>> {
    attempt(|| {
        let found = dependences(given(result, "result")?, block)?.get(index);
        let &Dependence { from, to, kind, delay, place, .. } =
            found.ok_or_else(|| unknown("dependence", index))?;
        let place = place.map(Into::into).unwrap_or_default();
        put(out, GenschedDependence { from, to, delay, cause: cause_of(kind), place })
    })
}
