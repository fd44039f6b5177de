//! Describes the values that are live into, out of or through a block.

use sched_desc::tables::Tables;

use super::levels::Levels;
use crate::effects::{LoweredBlock, validate};
use crate::error::Error;
use crate::limits;
use crate::place::{CELL_SHIFT, Place};
use crate::scratch::assign;

/// One fact about a value at the edges of a block. A value may have several.
#[derive(Clone, Copy, Default)]
pub struct Crossing {
    /// The bytes of `cell` that are live out, with one bit for each.
    pub live_out: u64,
    /// The value's number, as the caller gave it.
    pub value: u32,
    pub cell: u16,
    /// Whether the value may have been written when the block starts. Inputs count as written.
    pub written_on_entry: bool,
    pub is_live_in: bool,
}

impl Crossing {
    /// Returns the crossing of a value that is live throughout a block which does not mention it. The
    /// value's first byte stands for all its live bytes.
    pub fn passing(value: u32) -> Self {
        Self { live_out: 1, value, cell: 0, written_on_entry: true, is_live_in: true }
    }
}

/// The liveness of values at the edges of one block.
#[derive(Clone, Copy, Default)]
pub struct Boundary<'a> {
    /// The bytes of the values that are live throughout the block and that it does not mention.
    pub through: Levels,
    pub crossings: &'a [Crossing],
    /// Whether a value that the block reads before any write is taken to be live in.
    pub assumes_inputs: bool,
}

/// Fails if too many bytes are live in a file. The limit keeps every sum of live bytes within an `i32`.
pub fn check_live_bytes(levels: Levels) -> Result<Levels, Error> {
    let cause = || format!("fewer than {} bytes may be live at once", limits::LIVE_BYTES);
    let is_within = levels.iter().all(|&level| level < limits::LIVE_BYTES);
    if is_within { Ok(levels) } else { Err(Error::general(cause())) }
}

/// Builds a boundary from the live sets that the caller states.
#[derive(Default)]
pub struct StatedBoundary {
    crossings: Vec<Crossing>,
    /// The values that are live out, sorted by number, each with whether the block mentions it.
    leaving: Vec<(Place, bool)>,
}

impl StatedBoundary {
    pub fn read(
        &mut self,
        tables: &Tables,
        block: &LoweredBlock<'_>,
        live_in: &[Place],
        live_out: &[Place],
    ) -> Result<Boundary<'_>, Error> {
        let [live_in, live_out] =
            [live_in, live_out].map(|places| places.iter().filter(|it| it.is_virtual));
        for place in live_in.clone().chain(live_out.clone()) {
            validate(tables, place)
                .map_err(|cause| Error::general(format!("among the live values, {cause}")))?;
        }
        let entering = |place: &Place| Crossing {
            value: place.value,
            written_on_entry: true,
            ..Crossing::default()
        };
        assign(&mut self.crossings, live_in.map(entering));
        for place in live_out.clone() {
            place.for_each_cell(CELL_SHIFT, |cell, live_out| {
                self.crossings.push(Crossing {
                    value: place.value,
                    cell: cell as u16,
                    live_out,
                    ..Crossing::default()
                });
            });
        }
        assign(&mut self.leaving, live_out.map(|place| (*place, false)));
        self.leaving.sort_unstable_by_key(|(place, _)| place.value);
        self.leaving.dedup_by(|(later, _), (kept, _)| {
            let is_same = later.value == kept.value;
            if is_same {
                (kept.start, kept.end) = (kept.start.min(later.start), kept.end.max(later.end));
            }
            is_same
        });
        for effect in block.code().flat_map(|(_, lowered)| block.value_effects(lowered)) {
            if let Ok(at) =
                self.leaving.binary_search_by_key(&effect.place.value, |(place, _)| place.value)
            {
                self.leaving[at].1 = true;
            }
        }
        let mut through = Levels::default();
        for (place, _) in self.leaving.iter().filter(|(_, is_mentioned)| !is_mentioned) {
            let live = if tables.counts_parts {
                place.end - place.start
            } else {
                place.value_bytes.into()
            };
            through[place.file_index()] += live as i32;
            check_live_bytes(through)?;
        }
        Ok(Boundary { through, crossings: &self.crossings, assumes_inputs: false })
    }
}
