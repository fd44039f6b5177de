//! Takes one kernel of a listing from its parsed form to its output: schedules it, checks the result,
//! and works out the changes to its text.

use std::borrow::Borrow;
use std::time::{Duration, Instant};

use crate::analysis::{Control, Flow, weights};
use crate::api::Scheduler;
use crate::check::{Replayed, Versions, check_all_but_values, check_values, replay};
use crate::effects::Effects;
use crate::error::Error;
use crate::hooks::Rigour;
use crate::ir::{Blocks, Changes, Line, Step};
use crate::model::Pace;
use crate::passes::{drop_last_fillers, drop_needless_fillers};
use crate::schedule::{self, Job, KernelSchedule, Options};
use crate::text::{ListedKernel, Listing, NewName, Outcome};

/// After a kernel with more instructions than this, the scheduler frees its memory, so that the checker
/// can use it.
const HUGE_KERNEL: usize = 100_000;

/// A kernel that has been scheduled and checked, with everything that is needed to write it out.
pub struct Finished {
    pub schedule: KernelSchedule,
    /// The order in which each block is written.
    orders: Vec<Vec<Step>>,
    /// The lines of each block with their waits, if gensched writes this kernel's waits.
    lines: Option<Vec<Vec<Line>>>,
    /// The replacements in the text for renamed registers, or for operand flags that the new order changes.
    pub(crate) names: Vec<NewName>,
    /// The changes to each block, apart from its order and its waits.
    pub(crate) changes: Vec<Changes>,
    /// The general registers of the kernel's new mode, if it has one.
    pub(crate) smaller_mode: Option<u32>,
    /// How often each block is taken to run.
    pub(crate) weights: Vec<u64>,
    /// The pace of the input and of the result, if they have been timed.
    pub(crate) paces: Option<[Pace; 2]>,
    /// Whether the kernel is faster when its blocks are weighted by their loops, and also no slower
    /// when they are not weighted.
    pub(crate) is_faster: bool,
    is_unchanged: bool,
    /// The time that scheduling took, including waits and renaming but not the checks.
    pub time: Duration,
}

impl Finished {
    /// Returns the result in the form that the writer takes.
    pub fn outcome(&self) -> Outcome<'_> {
        match &self.lines {
            _ if self.is_unchanged => Outcome::Unchanged,
            Some(lines) => Outcome::Lines(lines),
            None => Outcome::Orders(&self.orders),
        }
    }

    /// Discards the result, so that the kernel is written and reported as it came in.
    pub(crate) fn given_up(mut self, listed: &ListedKernel<'_>) -> Self {
        self.schedule.blocks.iter_mut().for_each(|block| block.cycles_after = block.cycles_before);
        self.changes.fill(Changes::default());
        let lines = listed.input_waits().map(|it| it.lines.clone());
        Self {
            is_unchanged: true,
            smaller_mode: None,
            paces: self.paces.map(|[input, _]| [input; 2]),
            names: Vec::new(),
            lines,
            ..self
        }
    }

    /// Adjusts the text positions for a listing in which the kernel starts `bytes` later.
    pub(crate) fn shifted(mut self, bytes: usize) -> Self {
        self.names.iter_mut().for_each(|(at, _)| *at = at.start + bytes..at.end + bytes);
        self
    }

    /// Counts the lines that only wait. Returns `None` if gensched does not write this kernel's waits.
    pub fn syncs(&self) -> Option<usize> {
        Some(self.lines.as_ref()?.iter().flatten().filter(|line| line.step.is_none()).count())
    }
}

/// Returns the output text of the whole listing. `results` has an entry for each kernel.
pub fn render<F: Borrow<Finished>>(listing: &Listing<'_>, results: &[F]) -> String {
    let names: Vec<&NewName> = results.iter().flat_map(|it| &it.borrow().names).collect();
    listing.render_renamed(|kernel| results[kernel].borrow().outcome(), &names)
}

/// Schedules one kernel of the listing, replays the scheduler's edits, and checks the resulting orders,
/// registers and waits. `scheduler` must be for the kernel's machine.
pub fn finish_kernel(
    listing: &Listing<'_>,
    kernel: usize,
    scheduler: &mut Scheduler,
    options: &Options,
) -> Result<Finished, Error> {
    let (listed, locate) = (&listing.kernels[kernel], |error| listing.locate(kernel, error));
    let (tables, frame) = (listed.machine.tables(), listing.frame(kernel));
    let renames = options.renames && listed.values.is_empty();
    let (reallocates, reforms) =
        (options.reallocates && renames, options.reforms && listing.style.forms.is_some());
    let options =
        &Options { occupancy: listed.occupancy, renames, reallocates, reforms, ..options.clone() };
    let (job, started) = (Job { options, frame, waits: listed.waits.as_deref() }, Instant::now());
    let schedule::Outcome { schedule, edits } =
        scheduler.run(&listed.kernel, &job).map_err(locate)?;
    let (time, is_unchanged) = (started.elapsed(), edits.is_empty() && listed.waits.is_some());
    if listed.blocks.iter().map(|block| block.lines.len()).sum::<usize>() > HUGE_KERNEL {
        *scheduler = Scheduler::new(&listed.machine);
    }

    let original = &Effects::of_kernel(tables, &listed.kernel).map_err(locate)?;
    let input_lines = listed.input_waits().map_or(&[][..], |it| &it.lines);
    let replayed = replay(original, input_lines, &{ edits })?;
    let (mut orders, Replayed { lines, changes, smaller_mode }) = (replayed.orders(), replayed);
    let lines = listed.waits.as_ref().map(|_| lines);
    for (at, order) in
        orders.iter_mut().enumerate().filter(|(at, _)| listing.ends_kernel(kernel, *at))
    {
        drop_last_fillers(tables, listed.kernel.block(at), order);
    }
    let control = &Control::new(tables, Flow::of(&listed.kernel)?, original, &frame);
    let check = if options.is_read_back { check_all_but_values } else { check_values };
    let moved = check(&Versions {
        tables,
        control,
        original,
        changes: &changes,
        smaller_mode,
        orders: &orders.iter().map(Vec::as_slice).collect::<Vec<_>>(),
        is_followed: &|block| !listing.ends_kernel(kernel, block),
        spelling: &|_, index| index as u64,
    })
    .map_err(locate)?;
    let effects = moved.as_ref().unwrap_or(original);
    if let Some(lines) = lines.as_ref().filter(|_| !is_unchanged) {
        listing.confirm_waits(kernel, [effects; 2], lines, Rigour::Ours)?;
    } else if listing.style.is_contiguous
        && orders.iter().any(|order| order.last() == Some(&Step::Filler))
    {
        drop_needless_fillers(tables, effects, &mut orders);
    }
    let names = if moved.is_some() {
        listing.new_names(kernel, original.blocks().zip(&changes))
    } else {
        listing.style.flags.map_or(Vec::new(), |flags| (flags.update)(listing, kernel, &orders))
    };
    let weights = weights(&control.flow, original, |block| options.trips(frame.exits, block));
    let paces = schedule.paces();
    let is_faster =
        paces.is_some_and(|[input, result]| input != result) || schedule.is_faster(&weights);
    Ok(Finished {
        schedule,
        orders,
        lines,
        names,
        changes,
        smaller_mode,
        weights,
        paces,
        is_faster,
        is_unchanged,
        time,
    })
}
