//! Picks an instruction's figures from its family.

use sched_desc::tables::{Family, Tables, WidthOf};

use crate::Instruction;

/// `(latency, issue)`. `written_files` has a bit for each file among the listed destinations.
#[inline]
pub fn timing<O>(
    tables: &Tables,
    family: &Family,
    instruction: &Instruction<O>,
    dispatch_width: u16,
    written_files: u64,
) -> (i32, i32) {
    let width = match tables.width_of {
        WidthOf::Instruction => instruction.width,
        WidthOf::Dispatch => dispatch_width,
    };
    // Columns past the last width repeat it.
    let column =
        tables.widths.iter().filter(|&&most| most < width).count().min(family.issue.len() - 1);
    let (mut latency, mut issue) = (&family.latency, &family.issue);
    for variant in family.variants.iter() {
        if (variant.writes == 0 || variant.writes & written_files != 0)
            && variant.element_bytes.is_none_or(|bytes| bytes == instruction.element_bytes)
        {
            latency = variant.latency.as_ref().unwrap_or(latency);
            issue = variant.issue.as_ref().unwrap_or(issue);
        }
    }
    (latency[column].into(), issue[column].into())
}
