//! Finds the liveness of physical registers at the start and end of each block.
//!
//! Needs flow backwards along the control-flow edges, because each lane follows those edges. But the
//! thread runs blocks in the order of the text. Lanes that wait at a later block therefore keep all
//! that they need there live in every block that runs in the meantime.

use std::ops::Range;

use sched_desc::tables::Tables;

use super::control::Control;
use super::live_bytes::LiveBytes;
use crate::effects::Effects;
use crate::error::Error;
use crate::limits;

pub struct RegisterLiveness {
    /// The needs at the start of each block. `live_out` has those at the end.
    pub live_in: Vec<LiveBytes>,
    pub live_out: Vec<LiveBytes>,
    /// Each block at which lanes may wait, after the range of blocks that may run meanwhile.
    pub waits: Vec<(Range<usize>, usize)>,
}

/// The budget of work that is left, counted in live sets read.
struct Steps {
    left: usize,
}

impl Steps {
    fn spend(&mut self, sets: usize) -> Result<(), Error> {
        let too_long = || Error::general("too many registers are live across too many blocks");
        self.left = self.left.checked_sub(sets).ok_or_else(too_long)?;
        Ok(())
    }
}

impl RegisterLiveness {
    /// Finds the needs of all lanes, those that run and those that wait.
    pub fn new(tables: &Tables, effects: &Effects, control: &Control) -> Result<Self, Error> {
        Self::of_running_lanes(tables, effects, control).map(Self::with_waiting_lanes)
    }

    pub fn with_waiting_lanes(mut self) -> Self {
        let Self { live_in, live_out, waits } = &mut self;
        let kept: Vec<LiveBytes> = waits.iter().map(|(_, point)| live_in[*point].clone()).collect();
        for ((blocks, _), kept) in waits.iter().zip(&kept) {
            for block in blocks.clone() {
                live_in[block].hold(kept);
                live_out[block].hold(kept);
            }
        }
        self
    }

    /// Leaves out the needs of waiting lanes, except for the bytes that other lanes write meanwhile.
    pub fn of_running_lanes(
        tables: &Tables,
        effects: &Effects,
        control: &Control,
    ) -> Result<Self, Error> {
        let (count, nothing) = (control.exits.len(), LiveBytes::none(tables));
        if nothing.bytes.len() * count > limits::FOLLOWED_BYTES {
            return Err(Error::general(
                "too many blocks to follow this machine's registers through",
            ));
        }
        let mut steps = Steps { left: limits::FOLLOWING_STEPS / nothing.bytes.len() };
        let mut liveness = Self {
            live_in: vec![nothing.clone(); count],
            live_out: vec![nothing.clone(); count],
            waits: Vec::new(),
        };
        let results =
            if control.stops.contains(&true) { written(effects, nothing) } else { nothing };
        for (at, live) in liveness.live_out.iter_mut().enumerate() {
            if control.exits[at].escapes {
                live.hold_everything();
            } else if control.stops[at] {
                live.add(&results);
            }
        }
        let mut is_first = true;
        while liveness.sweep(tables, effects, control, std::mem::take(&mut is_first), &mut steps)? {
        }

        let waits = waiting_lanes(control, &mut steps)?;
        while liveness.expose_to_other_lanes(effects, &waits, &mut steps)? {
            let mut is_first = true;
            while liveness.sweep(
                tables,
                effects,
                control,
                std::mem::take(&mut is_first),
                &mut steps,
            )? {}
        }
        steps.spend(waits.iter().map(|it| 2 * it.0.len()).sum())?;
        Ok(Self { waits, ..liveness })
    }

    /// Finds the bytes that a waiting lane needs, and that a block which runs meanwhile writes for other
    /// lanes. They then mix several lanes' values, so all lanes need them. Returns whether any is new.
    fn expose_to_other_lanes(
        &mut self,
        effects: &Effects,
        waits: &[(Range<usize>, usize)],
        steps: &mut Steps,
    ) -> Result<bool, Error> {
        let mut grew = false;
        for (at, point) in
            waits.iter().flat_map(|(blocks, point)| blocks.clone().map(|at| (at, *point)))
        {
            let block = effects.block(at);
            steps.spend(1 + block.instructions.len() / TYPICAL_INSTRUCTIONS_PER_SET)?;
            for (_, lowered) in block.code() {
                for effect in block.effects_of(lowered).iter().filter(|it| it.writes()) {
                    grew |= self.live_out[at].expose(
                        &self.live_in[point],
                        effect,
                        effect.masking_in(&lowered.instruction),
                    );
                }
            }
        }
        Ok(grew)
    }

    /// Makes one pass from the last block to the first, and returns whether any set grew.
    fn sweep(
        &mut self,
        tables: &Tables,
        effects: &Effects,
        control: &Control,
        is_first: bool,
        steps: &mut Steps,
    ) -> Result<bool, Error> {
        let (mut grew, mut live) = (false, LiveBytes::default());
        for at in (0..self.live_in.len()).rev() {
            let mut is_stale = is_first;
            for next in control.next_blocks(at) {
                steps.spend(1)?;
                is_stale |= self.live_out[at].add(&self.live_in[next]);
            }
            if is_stale {
                let block = effects.block(at);
                steps.spend(1 + block.instructions.len() / TYPICAL_INSTRUCTIONS_PER_SET)?;
                live.clone_from(&self.live_out[at]);
                block
                    .code()
                    .rev()
                    .for_each(|(index, _)| live.step_back(tables, &block, index, |_, _, _| {}));
                grew |= self.live_in[at].add(&live);
            }
        }
        Ok(grew)
    }
}

/// The number of instructions that take about as long to step over as adding one set to another.
const TYPICAL_INSTRUCTIONS_PER_SET: usize = 4;

/// Adds every byte that the kernel writes to `needs`, for the lanes that write it.
fn written(effects: &Effects, mut needs: LiveBytes) -> LiveBytes {
    for block in effects.blocks() {
        for (_, lowered) in block.code() {
            for effect in block.effects_of(lowered).iter().filter(|it| it.writes()) {
                needs.add_bytes_of(effect, effect.masking_in(&lowered.instruction));
            }
        }
    }
    needs
}

/// Finds the blocks at which lanes may wait. Each entry has the range of blocks that may run while
/// they wait, and then the block at which they wait.
fn waiting_lanes(
    control: &Control,
    steps: &mut Steps,
) -> Result<Vec<(Range<usize>, usize)>, Error> {
    let count = control.exits.len();
    let mut firsts: Vec<usize> = (0..count).collect();
    for at in 0..count {
        let first = control.successors(at).fold(at + 1, usize::min);
        control.waiting_points(at).for_each(|point| firsts[point] = firsts[point].min(first));
    }
    let mut waits = Vec::new();
    for (point, mut first) in firsts.into_iter().enumerate().filter(|(point, first)| first < point)
    {
        // A loop may go back to before the branch, and a jump that all lanes take may pass the
        // waiting point.
        let (mut at, mut is_passed) = (point, false);
        while at > first {
            at -= 1;
            first = control.successors(at).fold(first, usize::min);
            let exit = &control.exits[at];
            is_passed |= !exit.diverges
                && control.successors(at).any(|it| it > point && !exit.skips.contains(&it));
        }
        steps.spend(point - first)?;
        waits.push((if is_passed { 0..count } else { first..point }, point));
    }
    Ok(waits)
}
