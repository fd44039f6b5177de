//! The equalities between the bytes of two versions of a kernel that hold where a block starts.
//!
//! They are a partition of the bytes into classes. It starts as coarse as the first path into the block
//! allows, and every further path can only split classes.

use std::hash::Hash;

use rustc_hash::FxHashMap;
use sched_desc::tables::Tables;

use super::numbering::{Byte, MANY_LANES, NO_LANE, Number, State, mix};
use crate::analysis::LiveBytes;
use crate::ir::{Lane, Masking};

/// The two versions' registers. Entry 0 is the original's, and entry 1 is the new version's.
pub type States<'a> = [State<'a>; 2];

/// One byte that takes part in an equality.
#[derive(Clone, Copy)]
struct Member {
    offset: u32,
    side: u8,
    file: u8,
    /// The lane that the byte belongs to. It is [`MANY_LANES`] once two paths have disagreed.
    lane: Lane,
    /// Whether `lane` is the only lane that is expected to read the byte, and so stays whatever the paths say.
    is_settled: bool,
    /// Bytes with the same `running` are equal while their lane runs. Without a lane they always are.
    running: u32,
    /// Bytes with the same `always` are equal whichever lanes run. They have the same `running` too.
    always: u32,
}

impl Member {
    fn has_lane(&self) -> bool {
        self.lane != NO_LANE && self.lane != MANY_LANES
    }

    fn byte(&self, states: &States<'_>) -> Byte {
        states[usize::from(self.side)].files[usize::from(self.file)].get(self.offset)
    }
}

/// Numbers keys as they first appear.
struct Classes<K>(FxHashMap<K, u32>);

impl<K: Hash + Eq> Classes<K> {
    fn new(size: usize) -> Self {
        Self(FxHashMap::with_capacity_and_hasher(size, Default::default()))
    }

    fn of(&mut self, key: K) -> u32 {
        let next = self.0.len() as u32;
        *self.0.entry(key).or_insert(next)
    }
}

pub struct Equalities {
    members: Vec<Member>,
    /// How many classes there are by `running`, and by `always`.
    counts: [usize; 2],
}

impl Equalities {
    /// Takes the equalities of `states` among the registers that `live` needs, and their equals in the new
    /// version. `running` has the needs of the running lanes alone. Both only choose which facts to keep, so
    /// they need not be trusted. If `stays`, a byte is only ever compared with the same byte of the other version.
    pub fn of(
        tables: &Tables,
        states: &States<'_>,
        [live, running]: [&LiveBytes; 2],
        stays: bool,
    ) -> Self {
        let mut members = Vec::new();
        for file in (0..tables.allocatable_files().count() as u8).filter(|&it| tables.renames(it)) {
            let size = tables.files[usize::from(file)].bytes;
            let (needs, mut readers) = (&running.bytes[running.file(file)], FxHashMap::default());
            let needed = || live.registers(tables, file).flat_map(|it| it * size..(it + 1) * size);
            let [old, new] = states.each_ref().map(|it| &it.files[usize::from(file)]);
            let count = live.registers(tables, file).count() * size as usize;
            readers.reserve(count);
            members.reserve(2 * count);
            for (at, need) in needed().map(|at| (at, needs[at as usize])) {
                let reader = readers.entry(old.get(at).running).or_insert(need);
                *reader = if *reader == need { *reader } else { MANY_LANES };
            }
            let member = |side: u8, offset: u32, byte: Byte| {
                let running = if stays { u32::from(file) << 28 | offset } else { 0 };
                let reader = *readers.get(&byte.running)?;
                let is_settled = reader != NO_LANE && reader != MANY_LANES;
                let lane = if is_settled { reader } else { NO_LANE };
                Some(Member { offset, side, file, lane, is_settled, running, always: 0 })
            };
            members.extend(needed().filter_map(|at| member(0, at, old.get(at))));
            members.extend(
                new.offsets_for(readers.keys().copied())
                    .filter_map(|at| member(1, at, new.get(at))),
            );
        }
        let mut equalities = Self { members, counts: [0; 2] };
        equalities.meet(states);
        equalities
    }

    /// Returns the memory that they take.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.members[..])
    }

    /// Keeps only the equalities that also hold in `states`. Returns whether any was lost.
    pub fn meet(&mut self, states: &States<'_>) -> bool {
        self.split(|member| {
            let byte = member.byte(states);
            let is_conflict = member.has_lane() && byte.lane != NO_LANE && byte.lane != member.lane;
            let (lane, running) = match member.lane {
                NO_LANE => (byte.lane, byte.running),
                MANY_LANES => (MANY_LANES, byte.always()),
                lane if member.is_settled || !is_conflict => (lane, byte.seen_by(lane)),
                // The earlier paths count for other lanes only with what holds whichever lanes run.
                _ => (MANY_LANES, mix(byte.always(), member.always.into())),
            };
            (lane, running, byte.always())
        })
    }

    /// Keeps only the equalities that survive a block which runs while lanes wait here. `states` is the
    /// end of that block. An equality survives if the block leaves both bytes alone, or leaves them equal
    /// whichever lanes ran. A write by a waiting lane does not happen, so it leaves that lane's byte alone.
    pub fn outlast(&mut self, states: &States<'_>) -> bool {
        const LEFT_ALONE: Number = 0;
        self.split(|member| {
            let byte = member.byte(states);
            let always = if byte.writer == NO_LANE { LEFT_ALONE } else { byte.always() };
            let is_own =
                member.has_lane() && byte.writer == member.lane && !Masking::is_shared(member.lane);
            (member.lane, if is_own { LEFT_ALONE } else { always }, always)
        })
    }

    /// Splits the classes by the lane and the two numbers that `keys` gives for each member.
    fn split(&mut self, keys: impl Fn(&Member) -> (Lane, Number, Number)) -> bool {
        let size = self.members.len() / 2;
        let (mut running, mut always, mut has_new_lane) =
            (Classes::new(size), Classes::new(size), false);
        for member in &mut self.members {
            let (lane, while_running, regardless) = keys(member);
            has_new_lane |= std::mem::replace(&mut member.lane, lane) != lane;
            member.running = running.of((member.running, while_running));
            if member.has_lane() {
                member.always = always.of((member.running, member.always, lane, regardless));
            }
        }
        let counts = [running.0.len(), always.0.len()];
        std::mem::replace(&mut self.counts, counts) != counts || has_new_lane
    }

    /// Returns states in which exactly these equalities hold, in the files that may be renamed.
    pub fn states<'a>(&self, tables: &'a Tables) -> States<'a> {
        let mut states = [1, 2].map(|side| State::new(tables, side));
        for member @ &Member { offset, side, file, lane, running, always, .. } in &self.members {
            let (running, idle) = (mix(1, running.into()), mix(2, always.into()));
            *states[usize::from(side)].files[usize::from(file)].get_mut(offset) =
                match member.has_lane() {
                    true => Byte::of_lane(lane, running, idle),
                    false => Byte::plain(running),
                };
        }
        states
    }
}
