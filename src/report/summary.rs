//! Puts the figures of a kernel and of a block into words, for both the text report and the web page.

use super::block::{BlockReport, Row};
use super::kernel::KernelReport;
use super::labels::{shortened, tidy};
use crate::schedule::Schedule;
use crate::text::SourceLine;

/// How many loops are listed. Any further loops are only counted.
const MOST_LOOPS: usize = 8;

/// Returns a number with its noun, in the singular or the plural.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

fn spill_code([stores, loads]: [usize; 2]) -> Option<String> {
    (stores + loads > 0)
        .then(|| format!("spill code: {}, {}", count(stores, "store"), count(loads, "load")))
}

pub fn spell_source(SourceLine { file, line }: SourceLine<'_>) -> String {
    if file.is_empty() {
        format!("line {line}")
    } else {
        format!("{}:{line}", shortened(&tidy(file), 80))
    }
}

impl KernelReport<'_> {
    pub fn title(&self) -> String {
        let name = shortened(&tidy(self.listed.name), 200);
        format!("{}, on {}", format!("kernel {name}").trim_end(), self.tables().name)
    }

    pub fn headline(&self) -> String {
        let [before, after, bound] =
            [Schedule::cycles_before, Schedule::cycles_after, Schedule::lower_bound]
                .map(|it| self.cycles(it));
        format!("{before} -> {after} modelled cycles, lower bound {bound}")
    }

    /// Returns a line for each figure that applies to this kernel.
    pub fn facts(&self) -> Vec<String> {
        let blocks = 0..self.weights.len();
        let [before, after] =
            [Schedule::cycles_before, Schedule::cycles_after].map(|it| self.weighted_cycles(it));
        let weighted =
            format!("with each block weighted by how often it runs: {before} -> {after}");
        let [old_conflicts, conflicts] = self.bank_conflicts();
        let is_counted = self.listed.waits.is_some() || self.effects()[0].counts_banks;
        let counting = if is_counted { "" } else { " (the cycles count them only with --rename)" };
        let old_syncs =
            self.listed.input_waits().into_iter().flat_map(|it| it.lines.iter().flatten());
        let old_syncs = old_syncs.filter(|line| line.step.is_none()).count();
        let spills = blocks
            .map(|it| self.spills(it))
            .fold([0; 2], |all, it| [all[0] + it[0], all[1] + it[1]]);
        let facts = [
            self.weights.iter().any(|&it| it != 1).then_some(weighted),
            self.loop_list(),
            Some(self.register_use()),
            (old_conflicts + conflicts > 0)
                .then(|| format!("bank conflicts: {old_conflicts} -> {conflicts}{counting}")),
            self.result
                .syncs()
                .map(|syncs| format!("lines that only wait: {old_syncs} -> {syncs}")),
            spill_code(spills),
        ];
        let findings =
            self.result.paces.iter().flat_map(|it| super::pace::findings(self.tables(), it));
        findings.chain(facts.into_iter().flatten()).collect()
    }

    fn loop_list(&self) -> Option<String> {
        let loops = self.loops();
        let spell = |(header, latches): &(usize, Vec<usize>)| {
            let [first, last] = [*header, latches.iter().copied().fold(*header, usize::max)]
                .map(|it| self.first_block + it);
            let blocks = if first == last {
                format!("block {first}")
            } else {
                format!("blocks {first}-{last}")
            };
            format!("{blocks} (depth {})", self.depths[*header])
        };
        let mut list: Vec<String> = loops.iter().take(MOST_LOOPS).map(spell).collect();
        list.extend(
            (loops.len() > MOST_LOOPS).then(|| format!("and {} more", loops.len() - MOST_LOOPS)),
        );
        (!list.is_empty()).then(|| format!("loops: {}", list.join(", ")))
    }

    fn register_use(&self) -> String {
        let (limit, schedule) = (self.register_limit(), &self.result.schedule);
        let threads = self
            .threads()
            .map_or(String::new(), |it| format!(", for {}", count(it as usize, "thread")));
        if self.values.is_some() {
            let [before, after] =
                [schedule.peak_before(), schedule.peak_after()].map(|it| it.registers());
            let over = if after > limit {
                format!("; {} would spill", after - limit)
            } else {
                String::new()
            };
            return format!(
                "registers: {before} -> {after} live at once, of {limit}{threads}{over}"
            );
        }
        let [before, after] = self.effects().map(|it| it.registers_named(self.tables()));
        format!("registers: {before} -> {after} in use, of {limit}{threads}")
    }

    /// Returns a block's share of `total`, the kernel's weighted cycles, rounded to a whole per cent.
    pub fn share_of(&self, block: usize, total: u128) -> u128 {
        (200 * self.cost(block) + total) / (2 * total).max(1)
    }

    /// Returns a note that says how many blocks are shown, if the ranking leaves any out.
    pub fn ranking_note(&self, shown: usize) -> Option<String> {
        let all = self.weights.len();
        (shown < all)
            .then(|| format!("the {shown} of {all} blocks that count most; --all shows the others"))
    }
}

impl BlockReport<'_> {
    pub fn headline(&self) -> String {
        let schedule = self.schedule;
        let (before, after, bound) =
            (schedule.cycles_before(), schedule.cycles_after(), schedule.lower_bound());
        let verdict = if schedule.is_optimal() { ", optimal" } else { "" };
        format!("{before} -> {after} modelled cycles, lower bound {bound}{verdict}")
    }

    /// Returns a phrase for each figure that applies to this block.
    pub fn facts(&self) -> Vec<String> {
        let (kernel, at, sides) = (self.kernel, self.at, [&self.before, &self.after]);
        let (depth, weight) = (kernel.depths[at], kernel.weights[at]);
        let peaks = match kernel.values {
            Some(_) => [self.schedule.peak_before(), self.schedule.peak_after()]
                .map(|it| Some(it.registers())),
            None => sides.map(|rows| rows.iter().filter_map(|row| row.live).max()),
        };
        let [old_conflicts, conflicts] =
            sides.map(|rows| rows.iter().filter(|row| row.has_conflict).count());
        let facts = [
            (depth > 0).then(|| format!("loop depth {depth}")),
            (weight != 1).then(|| format!("weight {weight}")),
            source_range(&self.after),
            peaks[0]
                .zip(peaks[1])
                .map(|(before, after)| format!("{before} -> {after} registers live at once")),
            (old_conflicts + conflicts > 0)
                .then(|| format!("bank conflicts: {old_conflicts} -> {conflicts}")),
            spill_code(kernel.spills(at)),
        ];
        facts.into_iter().flatten().collect()
    }
}

/// Spells the range of source lines that the rows cover, in the source file that most of them come from.
fn source_range(rows: &[Row<'_>]) -> Option<String> {
    let mut sources: Vec<_> = rows.iter().filter_map(|row| row.source).collect();
    sources.sort_unstable();
    let lines = sources.chunk_by(|one, other| one.file == other.file).max_by_key(|it| it.len())?;
    let (first, last) = (*lines.first()?, lines.last()?.line);
    Some(spell_source(first) + &if last == first.line { String::new() } else { format!("-{last}") })
}
