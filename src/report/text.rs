//! The report as plain text.

use super::timeline::BlockReport;

pub fn text(blocks: &[BlockReport<'_>]) -> String {
    blocks.iter().map(block).collect::<Vec<_>>().join("\n")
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

fn block(block: &BlockReport<'_>) -> String {
    let mut lines = vec![format!("{}: {}", block.title, headline(block))];
    if !block.critical_path.is_empty() {
        lines.push("  critical path, by earliest cycle:".into());
    }
    lines.extend(
        block
            .critical_path
            .iter()
            .map(|&(index, cycle)| format!("  {cycle:>7}  {}", block.code[index])),
    );
    let stalls: Vec<_> = block.after.iter().filter(|row| row.stall > 0).collect();
    lines.push(
        if stalls.is_empty() { "  no stalls" } else { "  stalls, by cycle of issue:" }.into(),
    );
    lines.extend(stalls.iter().map(|row| {
        format!(
            "  {:>7}  `{}` waits {} for {}",
            row.start,
            block.code_of(row),
            row.stall,
            block.cause(row)
        )
    }));
    lines.join("\n") + "\n"
}
