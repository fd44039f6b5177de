//! Keeps any order within register limits, by way of a reference order that is within them.
//!
//! A node may jump ahead of its position in the reference order only if the rest of that order would then
//! still fit. The *front*, which is the first node of that order not yet placed, may therefore always go
//! next, and no choice ever has to be taken back.

use crate::analysis::{FILES, Levels, highest, raised, sum};
use crate::graph::{DOWN, NodeId, ValueId};
use crate::index::{ById, bits};
use crate::model::{Meter, Problem, TouchId};
use crate::scratch::{copy, refill};

crate::index::id!(LifeId);

/// The position of a node that is placed, and the end of a life that outlasts the block.
const NOWHERE: u32 = u32::MAX;
/// How many earlier uses are looked at to tell whether a use is the only one left.
const LOOK_BACK: usize = 8;
/// The number of positions that are tested at once, which the compiler turns into vector instructions.
const CHUNK: usize = 32;

/// A live range: a stretch of the reference order over which a value adds to the pressure.
#[derive(Clone, Copy)]
struct Life {
    start: u32,
    end: u32,
    /// The life's last use that is not yet placed.
    last: TouchId,
    begun: bool,
}

/// A touch, as an entry in the linked list of its life's uses.
#[derive(Clone, Copy)]
struct Use {
    life: LifeId,
    previous: TouchId,
    /// Where the life would end if this were its last use.
    end: u32,
    done: bool,
}

#[derive(Default)]
pub struct Guard {
    reference: Vec<NodeId>,
    positions: ById<NodeId, u32>,
    /// For each file, the pressure at each position if the remaining nodes were placed in the reference
    /// order.
    profiles: [Vec<i32>; FILES],
    lives: ById<LifeId, Life>,
    uses: ById<TouchId, Use>,
    current_lives: ById<ValueId, LifeId>,
    meter: Meter,
    /// The pressure after the nodes that are placed so far.
    levels: Levels,
    limits: Levels,
    /// The first position whose node is not yet placed.
    front: usize,
    has_refused: bool,
    /// For each file, the position that most recently had no room for a jump. It is likely to stop the
    /// next jump too, so it is tested first.
    obstacles: [usize; FILES],
}
crate::scratch::reserves!(Guard: reference, positions, profiles, lives, uses, current_lives, meter);

impl Guard {
    /// Starts over with a new reference order, and works out its lives and its pressure at each position.
    pub fn follow(&mut self, problem: &Problem<'_>, reference: &[NodeId], limits: Levels) {
        debug_assert!(problem.is_whole_order(reference));
        let model = problem.pressure;
        copy(&mut self.reference, reference);
        refill(&mut self.positions, reference.len(), 0);
        let unused = Use { life: LifeId::NONE, previous: TouchId::NONE, end: 0, done: false };
        refill(&mut self.uses, model.touches.len(), unused);
        refill(&mut self.current_lives, problem.pressure.value_count(), LifeId::NONE);
        self.lives.clear();
        self.profiles.iter_mut().for_each(|profile| profile.resize(reference.len(), 0));
        self.meter.go_to_start(model);
        (self.levels, self.limits) = (model.entry_levels, limits);
        (self.front, self.has_refused, self.obstacles) = (0, false, [0; FILES]);
        for (position, &node) in (0..).zip(reference) {
            self.positions[node] = position;
            let levels = self.meter.forward_telling(model, node, |at, touch, begun, goes_on| {
                if !(begun || goes_on || touch.writes) {
                    return;
                }
                let current = &mut self.current_lives[touch.value];
                if *current == LifeId::NONE || !begun {
                    *current = self.lives.next_id();
                    self.lives.push(Life {
                        start: position,
                        end: NOWHERE,
                        last: TouchId::NONE,
                        begun,
                    });
                }
                let (life, end) = (&mut self.lives[*current], position + u32::from(touch.writes));
                self.uses[at] = Use { life: *current, previous: life.last, end, done: false };
                (life.last, life.end) = (at, if goes_on { NOWHERE } else { end });
            });
            for (profile, level) in self.profiles.iter_mut().zip(levels) {
                profile[position as usize] = level;
            }
        }
    }

    /// Returns the first node of the reference order that is not yet placed.
    pub fn front(&self) -> Option<NodeId> {
        self.reference.get(self.front).copied()
    }

    /// Says whether a node has been held back for lack of registers.
    pub fn has_refused(&self) -> bool {
        self.has_refused
    }

    /// Returns how many positions `node` would jump if it went next.
    #[inline]
    pub fn distance(&self, node: NodeId) -> usize {
        self.positions[node] as usize - self.front
    }

    /// Says whether the group of `leader` may go next. A group that adds to the pressure may jump at most
    /// `reach` positions.
    #[inline]
    pub fn allows(&mut self, problem: &Problem<'_>, leader: NodeId, reach: usize) -> bool {
        let position = self.positions[leader] as usize;
        if position == self.front {
            return true;
        }
        // `lasting` is the pressure that the group adds until its old position, and `briefly` is the most
        // that it adds while it runs.
        let (mut lasting, mut briefly) = ([0; FILES], [0; FILES]);
        for node in problem.group::<DOWN>(leader) {
            let mut dead_results = [0; FILES];
            for (at, touch) in problem.pressure.numbered_touches_of(node) {
                let own = self.uses[at];
                let Some(life) = self.lives.get(own.life) else { continue };
                let ends = life.end != NOWHERE && life.last == at && self.is_first(&own);
                let change = touch.bytes() * (i32::from(!life.begun) - i32::from(ends));
                lasting = raised(lasting, touch.files, change);
                dead_results = raised(
                    dead_results,
                    touch.files,
                    touch.bytes() * i32::from(ends && touch.writes),
                );
            }
            briefly = highest(briefly, sum(lasting, dead_results));
        }
        let fits = (0..FILES).all(|file| {
            let fits_now =
                briefly[file] == 0 || self.levels[file] + briefly[file] <= self.limits[file];
            fits_now
                && (lasting[file] <= 0
                    || position - self.front <= reach && self.fits(file, lasting[file], position))
        });
        self.has_refused |= !fits;
        fits
    }

    /// Says whether all the uses before `own` are placed. It looks at only `LOOK_BACK` uses, and says no
    /// if those do not settle it.
    #[inline]
    fn is_first(&self, own: &Use) -> bool {
        let mut at = own.previous;
        for _ in 0..LOOK_BACK {
            match self.uses.get(at) {
                None => return true,
                Some(earlier) if (earlier.end as usize) < self.front => return true,
                Some(earlier) if earlier.done => at = earlier.previous,
                Some(_) => return false,
            }
        }
        false
    }

    /// Says whether `file` has room for `bytes` more at every position from the front up to `position`.
    #[inline(always)]
    fn fits(&mut self, file: usize, bytes: i32, position: usize) -> bool {
        let (most, way) = (self.limits[file] - bytes, &self.profiles[file][self.front..position]);
        if way.get(self.obstacles[file].wrapping_sub(self.front)).is_some_and(|&level| level > most)
        {
            return false;
        }
        first_over(way, most).map(|at| self.obstacles[file] = self.front + at).is_none()
    }

    /// Places `node` next. The lives that it begins now start at the front, and the lives that it was the
    /// last use of end sooner.
    #[inline]
    pub fn place(&mut self, problem: &Problem<'_>, node: NodeId) {
        let front = self.front;
        for (at, touch) in problem.pressure.numbered_touches_of(node) {
            self.uses[at].done = true;
            let Some(life) = self.lives.get_mut(self.uses[at].life) else { continue };
            let mut add = |positions: std::ops::Range<usize>, bytes: i32| {
                for file in bits(touch.files) {
                    self.profiles[file][positions.clone()]
                        .iter_mut()
                        .for_each(|level| *level += bytes);
                }
            };
            if !std::mem::replace(&mut life.begun, true) {
                self.levels = raised(self.levels, touch.files, touch.bytes());
                add(front..life.start as usize, touch.bytes());
            }
            if life.last == at && life.end != NOWHERE {
                while let Some(done) = self.uses.get(life.last).filter(|it| it.done) {
                    life.last = done.previous;
                }
                let end = self.uses.get(life.last).map_or(front as u32, |last| last.end);
                add(end as usize..life.end as usize, -touch.bytes());
                life.end = end;
                let freed = if life.last == TouchId::NONE { touch.bytes() } else { 0 };
                self.levels = raised(self.levels, touch.files, -freed);
            }
        }
        self.positions[node] = NOWHERE;
        while self.front().is_some_and(|node| self.positions[node] == NOWHERE) {
            self.front += 1;
        }
    }
}

/// Finds a position whose level is above `most`, in the first chunk that has such a position.
#[inline(never)]
fn first_over(levels: &[i32], most: i32) -> Option<usize> {
    let is_over = |chunk: &&[i32]| chunk.iter().fold(false, |over, &level| over | (level > most));
    let (at, chunk) = levels.chunks(CHUNK).enumerate().find(|(_, chunk)| is_over(chunk))?;
    // The last such position is the most useful obstacle, as the front takes longest to pass it.
    Some(CHUNK * at + chunk.iter().rposition(|&level| level > most)?)
}
