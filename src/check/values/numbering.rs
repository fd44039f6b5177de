//! Runs a block on symbols: each byte holds a number that stands for how it was computed.
//!
//! The numbers are 64-bit hashes, so two different values are mistaken for the same value once in 2^64.

use sched_desc::tables::{Access, Barrier, Span, Tables, Trait};

use super::file::File;
use crate::effects::{Effect, LoweredBlock};
use crate::ir::{Lane, Masking};

pub type Number = u64;

/// The lane of a byte that looks the same to every reader.
pub const NO_LANE: Lane = 0;
/// Stands for several lanes, or for none in particular.
pub const MANY_LANES: Lane = Lane::MAX;
/// The number that every clobber writes. All use the same number, so that two clobbers may swap.
const RUBBISH: Number = 1;

/// Hashes two numbers into one, with SplitMix64's finaliser.
#[inline(always)]
pub fn mix(one: Number, other: u64) -> Number {
    let mut bits = one.rotate_left(23).wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(other);
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

/// Returns the lane that owns the byte at `offset` in an operand.
#[inline(always)]
pub fn lane_at(masking: Masking, offset: u32) -> Lane {
    if let Masking::ByLane(lanes) = masking { lanes.at(offset) } else { NO_LANE }
}

/// The symbolic contents of one byte of a register.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Byte {
    /// The byte's value if `lane` runs. `idle` is its value if that lane does not run. Without a lane
    /// the two are the same.
    pub running: Number,
    idle: Number,
    pub lane: Lane,
    /// The lane that has written the byte in this block, if any has.
    pub writer: Lane,
}

impl Byte {
    #[inline(always)]
    pub fn plain(number: Number) -> Self {
        Self::of_lane(NO_LANE, number, number)
    }

    #[inline(always)]
    pub fn of_lane(lane: Lane, running: Number, idle: Number) -> Self {
        Self { running, idle, lane, writer: NO_LANE }
    }

    /// Returns a number for the byte's value that holds whichever lanes run.
    #[inline(always)]
    pub fn always(&self) -> Number {
        self.seen_by(NO_LANE)
    }

    #[inline(always)]
    pub fn seen_by(&self, lane: Lane) -> Number {
        match lane == self.lane || self.lane == NO_LANE {
            true => self.running,
            false => mix(mix(self.idle, self.lane.into()), self.running),
        }
    }

    #[inline(always)]
    fn write(&mut self, value: Number, lane: Lane, is_sure: bool, is_unmasked: bool) {
        let old = self.seen_by(lane);
        let is_replaced = is_sure && (is_unmasked || lane != NO_LANE);
        let running = if is_replaced { value } else { mix(old, value) };
        let is_alone = lane != NO_LANE && (self.writer == NO_LANE || self.writer == lane);
        let idle = match lane {
            NO_LANE => running,
            _ if lane == self.lane => self.idle,
            _ => old,
        };
        *self = Self { running, idle, lane, writer: if is_alone { lane } else { MANY_LANES } };
    }
}

/// The symbolic contents of every register of a machine.
#[derive(Clone)]
pub struct State<'a> {
    tables: &'a Tables,
    /// The bytes of each register file. Memory spaces are left out, because the order checker covers
    /// them.
    pub files: Vec<File>,
    /// The number of full barriers passed so far.
    pub barriers: u64,
}

/// The values that one instruction reads, with one number for each effect. If the instruction may
/// read any register, one more number stands for all registers.
pub type Inputs = Vec<Number>;

impl<'a> State<'a> {
    /// Returns a state in which every byte has a number of its own. Two states with different values of
    /// `version` agree only in the files that are never renamed.
    pub fn new(tables: &'a Tables, version: u64) -> Self {
        let file = |(at, file): (u64, &sched_desc::tables::File)| {
            let first =
                (if tables.renames(at as u8) { version << 8 } else { 0 } | (at + 1)) << u32::BITS;
            File::new(first, file.total_bytes())
        };
        let files =
            (0..).zip(tables.files.iter()).take_while(|(_, it)| !it.memory).map(file).collect();
        Self { tables, files, barriers: 0 }
    }

    /// Fills `inputs` with the values that instruction `index` reads. An instruction with a delay
    /// slot runs twice: before the slot, and with `is_late` after it.
    pub fn read(&self, block: &LoweredBlock<'_>, index: usize, is_late: bool, inputs: &mut Inputs) {
        let lowered = &block.instructions[index];
        let number = |effect: &Effect| {
            let file =
                self.files.get(usize::from(effect.place.file)).filter(|_| !effect.place.is_virtual);
            let Some(file) = file
                .filter(|_| !effect.writes() && !effect.is_assumed && effect.is_late == is_late)
            else {
                return 0;
            };
            let (masking, start) = (effect.masking_in(&lowered.instruction), effect.place.start);
            let term = |at: u32| {
                mix(file.get(at).seen_by(lane_at(masking, at - start)), (at - start).into())
            };
            // The terms are summed and not chained, so that the processor can hash the bytes in
            // parallel.
            effect.place.runs().flatten().map(term).fold(0, Number::wrapping_add)
        };
        inputs.clear();
        inputs.extend(block.effects_of(lowered).iter().map(number));
        if self.transfers(block, index, is_late) && block.is_opaque(self.tables, index) {
            let bytes = self.files.iter().flat_map(|file| (0..file.length).map(|at| file.get(at)));
            inputs.push(bytes.fold(0, |all, byte| mix(all, byte.always())));
        }
    }

    /// Returns whether the instruction is a full barrier that takes effect at this event.
    pub fn transfers(&self, block: &LoweredBlock<'_>, index: usize, is_late: bool) -> bool {
        let lowered = &block.instructions[index];
        lowered.barrier == Barrier::Full
            && is_late == lowered.opcode(self.tables).is(Trait::DelaySlot)
    }

    /// Applies the writes of instruction `index`. `result` stands for the instruction and all that it
    /// read.
    pub fn write(&mut self, block: &LoweredBlock<'_>, index: usize, is_late: bool, result: Number) {
        let lowered = &block.instructions[index];
        if let Some([source, result]) = block.duplicate_at(self.tables, index) {
            self.duplicate(source, result, result.masking_in(&lowered.instruction));
        } else {
            self.compute(block, index, is_late, result);
        }
        self.barriers += u64::from(self.transfers(block, index, is_late));
        if lowered.ends_thread(self.tables) {
            // Whatever follows never runs, so the two versions count as alike there.
            self.files = Self::new(self.tables, 0).files;
        } else if block.changes_mask(self.tables, index) {
            self.files.iter_mut().for_each(File::forget_lanes);
        }
    }

    fn compute(&mut self, block: &LoweredBlock<'_>, index: usize, is_late: bool, result: Number) {
        let lowered = &block.instructions[index];
        for (position, effect) in (0..).zip(block.effects_of(lowered)) {
            let file = self
                .files
                .get_mut(usize::from(effect.place.file))
                .filter(|_| !effect.place.is_virtual);
            let Some(file) =
                file.filter(|_| effect.writes() && !effect.is_assumed && effect.is_late == is_late)
            else {
                continue;
            };
            let (masking, start) = (effect.masking_in(&lowered.instruction), effect.place.start);
            let first = mix(result, position);
            for at in effect.place.runs().flatten() {
                match effect.access {
                    Access::Clobber => file.get_mut(at).write(RUBBISH, NO_LANE, false, false),
                    _ => file.get_mut(at).write(
                        first.wrapping_add((at - start).into()),
                        lane_at(masking, at - start),
                        effect.is_sure,
                        masking == Masking::Unmasked,
                    ),
                }
            }
        }
    }

    /// A copy passes its source's numbers on, so a version that reads the source in its place sees the same.
    fn duplicate(&mut self, source: &Effect, result: &Effect, masking: Masking) {
        let file = &mut self.files[usize::from(source.place.file)];
        let bytes: Vec<Byte> =
            (source.place.start..source.place.end).map(|at| file.get(at)).collect();
        for ((offset, copied), at) in (0..).zip(bytes).zip(result.place.start..file.length) {
            let byte = file.get_mut(at);
            match (masking, lane_at(masking, offset)) {
                (Masking::Unmasked, _) => *byte = Byte { writer: MANY_LANES, ..copied },
                (_, lane) => byte.write(copied.seen_by(lane), lane, true, false),
            }
        }
    }
}

/// Lists the instructions of `order` as they take effect, each with whether the event comes after its
/// delay slot. A `None` in `order` is a filler.
pub fn events(
    tables: &Tables,
    block: &LoweredBlock<'_>,
    order: impl Iterator<Item = Option<usize>>,
) -> Vec<(usize, bool)> {
    let (mut events, mut branch) = (Vec::new(), None);
    for index in order {
        events.extend(index.map(|index| (index, false)));
        events.extend(branch.map(|branch| (branch, true)));
        branch =
            index.filter(|&index| block.instructions[index].opcode(tables).is(Trait::DelaySlot));
    }
    events.extend(branch.map(|branch| (branch, true)));
    events
}

/// Lists the events of a block in its own order.
pub fn own_events(tables: &Tables, block: &LoweredBlock<'_>) -> Vec<(usize, bool)> {
    let is_spare = |index: &usize| block.instructions[*index].role.is_dropped();
    events(
        tables,
        block,
        (0..block.instructions.len()).map(|index| Some(index).filter(|it| !is_spare(it))),
    )
}

/// How many stores back the search goes for a store that a load may see. The load is assumed to see
/// every store before those.
const STORES_SEARCHED: usize = 1024;

/// Numbers the operation of each instruction. Instructions that are spelled alike and see the same
/// memory get the same number, because with the same inputs they have the same results. `spelling`
/// hashes an instruction's text.
pub fn operations(
    tables: &Tables,
    block: &LoweredBlock<'_>,
    spelling: impl Fn(usize) -> u64,
) -> Vec<Number> {
    let (mut stores, mut barriers) = (Vec::<Span>::new(), 0);
    let operation = |index: usize| {
        let accesses = block
            .effects_at(index)
            .iter()
            .filter(|it| tables.files[usize::from(it.place.file)].memory);
        let forgotten = stores.len().saturating_sub(STORES_SEARCHED);
        let version = |it: &Effect| {
            stores[forgotten..]
                .iter()
                .rposition(|span| it.place.overlaps(span))
                .map_or(0, |at| at + 1)
        };
        let is_barrier = block.instructions[index].barrier == Barrier::Full;
        let memory = accesses.clone().map(|it| (forgotten + version(it)) as u64).max();
        barriers += u64::from(is_barrier);
        stores.extend(accesses.filter(|it| it.writes()).map(|it| it.place.span()));
        memory
            .or(is_barrier.then_some(0))
            .map_or(spelling(index), |it| mix(mix(spelling(index), barriers), it))
    };
    (0..block.instructions.len()).map(operation).collect()
}

pub fn result_of(operation: Number, inputs: &[Number]) -> Number {
    inputs.iter().fold(operation, |all, &input| mix(all, input))
}
