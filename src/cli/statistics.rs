//! Gathers the figures for `--stats` and for the summary on standard error.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Serialize;

use crate::pipeline::Finished;
use crate::report::count;
use crate::report::pace::{bound_name, change};
use crate::schedule::Schedule;
use crate::text::ListedKernel;

#[derive(Clone, Copy, Default, Serialize)]
pub struct Totals {
    pub instructions: u64,
    pub blocks: u64,
    pub blocks_optimal: u64,
    pub instructions_optimal: u64,
    pub cycles_before: u64,
    pub cycles_after: u64,
    pub lower_bound: u64,
    pub schedule_ns: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub accumulator_pairs_before: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub accumulator_pairs_after: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub syncs_before: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub syncs_after: Option<u32>,
}

impl Totals {
    /// Adds up the figures of a kernel's blocks, given each block's instruction count and schedule.
    pub fn of<'a>(blocks: impl Iterator<Item = (usize, &'a Schedule)>, time: Duration) -> Self {
        let mut totals = Self { schedule_ns: time.as_nanos() as u64, ..Self::default() };
        for (instructions, schedule) in blocks {
            let optimal = u64::from(schedule.is_optimal());
            totals.add(&Self {
                instructions: instructions as u64,
                blocks: 1,
                blocks_optimal: optimal,
                instructions_optimal: optimal * instructions as u64,
                cycles_before: schedule.cycles_before(),
                cycles_after: schedule.cycles_after(),
                lower_bound: schedule.lower_bound(),
                accumulator_pairs_before: schedule.accumulator_pairs().map(|pairs| pairs.0),
                accumulator_pairs_after: schedule.accumulator_pairs().map(|pairs| pairs.1),
                ..Self::default()
            });
        }
        totals
    }

    fn add(&mut self, more: &Self) {
        self.instructions += more.instructions;
        self.blocks += more.blocks;
        self.blocks_optimal += more.blocks_optimal;
        self.instructions_optimal += more.instructions_optimal;
        self.cycles_before += more.cycles_before;
        self.cycles_after += more.cycles_after;
        self.lower_bound += more.lower_bound;
        self.schedule_ns += more.schedule_ns;
        let sum = |one: Option<u32>, other| one.into_iter().chain(other).reduce(|a, b| a + b);
        self.accumulator_pairs_before =
            sum(self.accumulator_pairs_before, more.accumulator_pairs_before);
        self.accumulator_pairs_after =
            sum(self.accumulator_pairs_after, more.accumulator_pairs_after);
        (self.syncs_before, self.syncs_after) =
            (sum(self.syncs_before, more.syncs_before), sum(self.syncs_after, more.syncs_after));
    }
}

/// One kernel's limit and peaks in one allocatable file, counted in registers of that file.
#[derive(Serialize)]
pub struct FileUse {
    limit: u32,
    peak_before: u32,
    peak_after: u32,
    peak_bound: u32,
    #[serde(skip)]
    is_worth_telling: bool,
}

/// A kernel's modelled cycles with its loops counted, before and after.
#[derive(Serialize)]
pub struct PaceRow {
    threads: u32,
    bound_by: String,
    full_unit: [u64; 2],
    full_unit_missing: [u64; 2],
    one_thread: [u64; 2],
}

/// The statistics of one kernel.
#[derive(Serialize)]
pub struct Row {
    pub file: String,
    pub kernel: String,
    pub machine: String,
    pub registers: u32,
    pub peak_before: u32,
    pub peak_after: u32,
    /// The use of each allocatable file, by the file's class.
    pub files: BTreeMap<String, FileUse>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pace: Option<PaceRow>,
    #[serde(flatten)]
    pub totals: Totals,
    #[serde(skip)]
    pub needs_larger_mode: bool,
    #[serde(skip)]
    has_smaller_mode: bool,
}

impl Row {
    pub fn new(
        file: &str,
        listed: &ListedKernel<'_>,
        finished @ Finished { schedule: result, time, .. }: &Finished,
    ) -> Self {
        let lengths = listed.blocks.iter().map(|block| block.lines.len());
        let files = listed.machine.tables().allocatable_files().enumerate().map(|(at, file)| {
            let peaks = [Schedule::peak_before, Schedule::peak_after, Schedule::peak_bound]
                .map(|of| result.peak(of).levels[at]);
            let registers = |bytes: i32| (bytes as u32).div_ceil(file.bytes);
            let [peak_before, peak_after, peak_bound] = peaks.map(registers);
            let is_worth_telling =
                at > 0 && peaks[0] > if file.is_minimised() { 0 } else { result.limits[at] };
            let limit = registers(result.limits[at]);
            (
                file.class.to_string(),
                FileUse { limit, peak_before, peak_after, peak_bound, is_worth_telling },
            )
        });
        Self {
            file: file.into(),
            kernel: listed.name.into(),
            machine: listed.machine.name().into(),
            registers: result.registers(),
            peak_before: result.peak_before().registers(),
            peak_after: result.peak_after().registers(),
            files: files.collect(),
            pace: finished.paces.map(|both| PaceRow {
                threads: both[1].threads(),
                bound_by: bound_name(listed.machine.tables(), &both[1]),
                full_unit: both.map(|it| it.full_unit()),
                full_unit_missing: both.map(|it| it.full_unit_missing()),
                one_thread: both.map(|it| it.one_thread()),
            }),
            totals: Totals {
                syncs_before: listed.input_waits().map(|it| {
                    it.lines.iter().flatten().filter(|line| line.step.is_none()).count() as u32
                }),
                syncs_after: finished.syncs().map(|count| count as u32),
                ..Totals::of(lengths.zip(result.blocks()), *time)
            },
            needs_larger_mode: result.needs_larger_mode,
            has_smaller_mode: finished.smaller_mode.is_some(),
        }
    }

    pub fn summary(&self) -> String {
        let Totals { instructions, cycles_before, cycles_after, .. } = self.totals;
        let pace = self.pace.as_ref().map(|it| {
            let [full, one] =
                [it.full_unit, it.one_thread].map(|[before, after]| change(before, after));
            format!(
                "bound by {:<17} full unit {full:>6}, one thread {one:>6}; ",
                format!("{};", it.bound_by)
            )
        });
        let mode = self.pace.as_ref().filter(|_| self.has_smaller_mode);
        let mode = mode.map_or(String::new(), |it| {
            format!("; now {} threads of {} registers", it.threads, self.registers)
        });
        format!(
            "{}: {:<24} {:<7} {}{instructions:>6} instructions, {cycles_before:>7} -> {cycles_after:>7} modelled cycles{mode}",
            self.file.escape_debug(),
            self.kernel.escape_debug().to_string(),
            self.machine,
            pace.unwrap_or_default()
        )
    }
}

#[derive(Default, Serialize)]
pub struct Statistics {
    #[serde(flatten)]
    pub totals: Totals,
    pub kernels: Vec<Row>,
}

impl Statistics {
    pub fn push(&mut self, row: Row) {
        self.totals.add(&row.totals);
        self.kernels.push(row);
    }

    /// Returns the one-line summary. It shows the lower bound only if `has_every_bound` is set, as a
    /// block that `--blocks` leaves out has no bound.
    pub fn summary(&self, has_every_bound: bool) -> String {
        let Totals { instructions, blocks, cycles_before, cycles_after, lower_bound, .. } =
            self.totals;
        let mut summary = format!(
            "{} in {}: {cycles_before} -> {cycles_after} modelled cycles",
            count(instructions as usize, "instruction"),
            count(blocks as usize, "block")
        );
        if has_every_bound {
            summary += &format!(" (lower bound {lower_bound})");
        }
        let peak = |of: fn(&Row) -> u32| self.kernels.iter().map(of).max().unwrap_or(0);
        if let (before @ 1.., after) = (peak(|row| row.peak_before), peak(|row| row.peak_after)) {
            summary += &format!(", peak {before} -> {after} registers");
        }
        let mut others: BTreeMap<&str, (u32, u32)> = BTreeMap::new();
        for (class, file) in
            self.kernels.iter().flat_map(|row| &row.files).filter(|it| it.1.is_worth_telling)
        {
            let (before, after) = others.entry(class).or_default();
            (*before, *after) = (file.peak_before.max(*before), file.peak_after.max(*after));
        }
        summary.extend(
            others
                .iter()
                .map(|(class, (before, after))| format!(", {before} -> {after} {class} registers")),
        );
        if let Some((before, after)) =
            self.totals.accumulator_pairs_before.zip(self.totals.accumulator_pairs_after)
        {
            summary += &format!(", {before} -> {after} accumulator pairs");
        }
        summary
    }
}
