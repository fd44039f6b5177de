//! The report as plain text.

use super::timeline::{BlockReport, Subject};
use crate::error::Error;

pub fn text(subject: &Subject<'_>, emit: &mut dyn FnMut(&str)) -> Result<(), Error> {
    let mut gap = "";
    subject.explain(|report| {
        emit(std::mem::replace(&mut gap, "\n"));
        block(report, emit);
    })
}

/// The figures of a block, on one line.
pub fn headline(block: &BlockReport<'_>) -> String {
    let schedule = block.schedule;
    let (before, after, bound) =
        (schedule.cycles_before(), schedule.cycles_after(), schedule.lower_bound());
    let mut line = format!("{before} -> {after} modelled cycles, lower bound {bound}");
    if block.has_values() {
        let (before, after) =
            (schedule.peak_before().registers(), schedule.peak_after().registers());
        line +=
            &format!(", peak pressure {before} -> {after} of {} registers", block.register_limit);
    }
    line + if schedule.is_optimal() { ", optimal" } else { "" }
}

fn block(block: &BlockReport<'_>, emit: &mut dyn FnMut(&str)) {
    emit(&format!("{}: {}\n", block.title, headline(block)));
    if !block.critical_path.is_empty() {
        emit("  critical path, by earliest cycle:\n");
    }
    for &(index, cycle) in &block.critical_path {
        emit(&format!("  {cycle:>7}  {}\n", block.code[index]));
    }
    let mut stalls = block.after.iter().filter(|row| row.stall > 0).peekable();
    emit(if stalls.peek().is_none() { "  no stalls\n" } else { "  stalls, by cycle of issue:\n" });
    for row in stalls {
        let (code, cause) = (block.code_of(row), block.cause(row));
        emit(&format!("  {:>7}  `{code}` waits {} for {cause}\n", row.start, row.stall));
    }
}
