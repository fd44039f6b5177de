//! Cuts a block's values into the parts whose lives are followed apart.
//!
//! Some allocators give a dead register of a larger value to another value. For them a value is cut at each
//! register where an access, or its live bytes at the block's end, begin or end.

use std::ops::Range;

use sched_desc::tables::Tables;

use crate::analysis::Crossing;
use crate::effects::LoweredBlock;
use crate::graph::{Value, ValueId, Values};
use crate::index::{ById, Id, bits};
use crate::place::{CELL_BYTES, Place};
use crate::scratch::{refill, reserves};

/// The parts of a block's values. Each part stands in for a value of its own.
#[derive(Default)]
pub struct Parts {
    pub all: ById<ValueId, Value>,
    /// The offset of each part within its value.
    offsets: ById<ValueId, u32>,
    /// Where each value's parts start, and then where the last value's parts end.
    starts: Vec<u32>,
    /// For each value, a bit for each register before which it is cut. Beyond 64 registers it is never cut.
    cuts: ById<ValueId, u64>,
}
reserves!(Parts: all, offsets, starts, cuts);

impl Parts {
    pub fn cut(
        &mut self,
        tables: &Tables,
        values: &Values,
        block: &LoweredBlock<'_>,
        crossings: &[Crossing],
    ) {
        let Self { all, offsets, starts, cuts } = self;
        let register_bytes = |value: &Value| tables.files[usize::from(value.file)].bytes;
        refill(cuts, values.all.len(), 1);
        let accessed = block.code().flat_map(|(_, lowered)| block.value_effects(lowered));
        let accessed = accessed.map(|it| (it.place.value, it.place.byte_range()));
        let leaving = crossings.iter().flat_map(|it| live_runs(it).map(|run| (it.value, run)));
        for (number, bytes) in accessed.chain(leaving) {
            let Some((id, value)) = values.find(number) else { continue };
            let size = register_bytes(&value);
            for register in [bytes.start / size, bytes.end.div_ceil(size)] {
                cuts[id] |= 1u64.checked_shl(register).unwrap_or(0);
            }
        }
        all.clear();
        offsets.clear();
        refill(starts, 1, 0);
        for (value, &cuts) in values.all.iter().zip(cuts.iter()) {
            let whole = u32::from(value.bytes);
            let edges = bits(cuts).map(|it| it as u32 * register_bytes(value));
            let mut start = 0;
            for end in edges.filter(|it| (1..whole).contains(it)).chain([whole]) {
                let first_cell = all.last().map_or(0, |last| last.first_cell + last.cells());
                all.push(Value { first_cell, bytes: (end - start) as u16, ..*value });
                offsets.push(std::mem::replace(&mut start, end));
            }
            starts.push(all.len() as u32);
        }
    }

    /// Lists the parts that these `bytes` of a value touch, each with the touched bytes as a place within it.
    pub fn touched(
        &self,
        value: ValueId,
        bytes: Range<u32>,
    ) -> impl Iterator<Item = (ValueId, Value, Place)> {
        (self.starts[value.index()]..self.starts[value.index() + 1]).map(ValueId).filter_map(
            move |id| {
                let (part, offset) = (self.all[id], self.offsets[id]);
                let start = bytes.start.saturating_sub(offset);
                let end = bytes.end.saturating_sub(offset).min(part.bytes.into());
                (start < end)
                    .then(|| (id, part, Place::value(part.number, part.bytes).bytes(start..end)))
            },
        )
    }
}

/// Lists the runs of a value's bytes that a crossing says are live out.
pub fn live_runs(crossing: &Crossing) -> impl Iterator<Item = Range<u32>> + use<> {
    let (mask, first) = (crossing.live_out, u32::from(crossing.cell) * CELL_BYTES);
    bits(mask & !(mask << 1)).map(move |at| {
        let start = first + at as u32;
        start..start + (mask >> at).trailing_ones()
    })
}
