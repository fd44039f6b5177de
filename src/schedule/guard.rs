//! Keeps any order within register limits, by way of a reference order that is within them.
//!
//! A node may jump the queue only if the rest of the reference order would then still fit. The
//! front of that order therefore always may, and nothing ever has to be taken back.

use sched_desc::tables::MAX_ALLOCATABLE_FILES as FILES;

use super::list::{DOWN, group};
use super::problem::Problem;
use crate::analysis::pressure::{Levels, Meter};
use crate::graph::NONE;
use crate::scratch::refill;

/// A stretch of the reference order over which a value counts.
#[derive(Clone, Copy)]
struct Life {
    /// Positions. `start` is 0 once it has begun, and `end` is `NONE` if it is live out.
    start: u32,
    end: u32,
    /// Its last use that is still to come.
    last: u32,
    begun: bool,
}

/// A touch, in its life's list of uses.
#[derive(Clone, Copy)]
struct Use {
    life: u32,
    previous: u32,
    /// Where the life would end if this were its last use.
    end: u32,
    done: bool,
}

#[derive(Default)]
pub struct Guard {
    reference: Vec<u32>,
    positions: Vec<u32>,
    /// The pressure at each position, if what remains were done in the reference order.
    profiles: [Vec<i32>; FILES],
    lives: Vec<Life>,
    uses: Vec<Use>,
    current_lives: Vec<u32>,
    meter: Meter,
    levels: Levels,
    limits: Levels,
    front: usize,
    /// For each file, some bytes that do not fit at a position. Valid until the next node.
    refusals: [(i32, usize); FILES],
}
crate::scratch::reserves!(Guard: reference, positions, profiles, lives, uses, current_lives, meter);

impl Guard {
    pub fn follow(&mut self, problem: &Problem<'_>, reference: &[u32], limits: Levels) {
        let model = problem.model;
        self.reference.clear();
        self.reference.extend(reference);
        refill(&mut self.positions, reference.len(), 0);
        refill(
            &mut self.uses,
            model.touches.len(),
            Use { life: NONE, previous: NONE, end: 0, done: false },
        );
        refill(&mut self.current_lives, model.entry_states.len(), NONE);
        self.lives.clear();
        self.profiles.iter_mut().for_each(Vec::clear);
        self.meter.reset(model, false);
        (self.levels, self.limits, self.front) = (model.entry_levels, limits, 0);
        self.refusals = [(i32::MAX, 0); FILES];
        for (position, &node) in (0..).zip(reference) {
            self.positions[node as usize] = position;
            for (at, touch) in model.touch_range(node).zip(model.touches_of(node)) {
                let state = self.meter.states[touch.value as usize];
                let (begun, goes_on) = (state.counts(), state.after(touch, 1).counts());
                if !(begun || goes_on || touch.writes) {
                    continue;
                }
                let current = &mut self.current_lives[touch.value as usize];
                if *current == NONE || !begun {
                    *current = self.lives.len() as u32;
                    self.lives.push(Life { start: position, end: NONE, last: NONE, begun });
                }
                let (life, end) =
                    (&mut self.lives[*current as usize], position + u32::from(touch.writes));
                self.uses[at] = Use { life: *current, previous: life.last, end, done: false };
                (life.last, life.end) = (at as u32, if goes_on { NONE } else { end });
            }
            let levels = self.meter.step::<false>(model, node);
            self.profiles.iter_mut().zip(levels).for_each(|(profile, level)| profile.push(level));
        }
    }

    /// The first node of the reference order that is still to come.
    pub fn front(&self) -> Option<u32> {
        self.reference.get(self.front).copied()
    }

    /// How many positions `node` would jump.
    #[inline]
    pub fn distance(&self, node: u32) -> usize {
        self.positions[node as usize] as usize - self.front
    }

    /// Whether the group of `leader` may go next. One that adds registers may jump at most `reach`.
    #[inline]
    pub fn allows(&mut self, problem: &Problem<'_>, leader: u32, reach: usize) -> bool {
        let position = self.positions[leader as usize] as usize;
        if position == self.front {
            return true;
        }
        let (mut lasting, mut briefly) = ([0; FILES], [0; FILES]);
        for node in group::<DOWN>(problem.graph, leader) {
            let mut dead = [0; FILES];
            for (at, touch) in problem.model.touch_range(node).zip(problem.model.touches_of(node)) {
                let own = self.uses[at];
                let Some(life) = self.lives.get(own.life as usize) else { continue };
                let ends = life.end != NONE && life.last == at as u32 && self.is_first(&own);
                let (file, bytes) = (usize::from(touch.file) % FILES, i32::from(touch.bytes));
                lasting[file] += bytes * (i32::from(!life.begun) - i32::from(ends));
                dead[file] += bytes * i32::from(ends && touch.writes);
            }
            briefly = std::array::from_fn(|file| briefly[file].max(lasting[file] + dead[file]));
        }
        (0..FILES).all(|file| {
            let fits_now =
                briefly[file] == 0 || self.levels[file] + briefly[file] <= self.limits[file];
            fits_now
                && (lasting[file] <= 0
                    || position - self.front <= reach && self.fits(file, lasting[file], position))
        })
    }

    /// Whether the uses before this one are done. Looks only so far, and then says no.
    #[inline]
    fn is_first(&self, own: &Use) -> bool {
        let mut at = own.previous;
        for _ in 0..8 {
            match self.uses.get(at as usize) {
                None => return true,
                Some(earlier) if (earlier.end as usize) < self.front => return true,
                Some(earlier) if earlier.done => at = earlier.previous,
                Some(_) => return false,
            }
        }
        false
    }

    fn fits(&mut self, file: usize, bytes: i32, position: usize) -> bool {
        let (refused_bytes, refused_at) = self.refusals[file];
        if bytes >= refused_bytes && position > refused_at {
            return false;
        }
        let most = self.limits[file] - bytes;
        let mut chunks = self.profiles[file][self.front..position].chunks(32);
        let over =
            chunks.position(|chunk| chunk.iter().fold(false, |over, &level| over | (level > most)));
        over.inspect(|chunk| {
            self.refusals[file] = (bytes, (self.front + 32 * chunk + 32).min(position) - 1)
        })
        .is_none()
    }

    #[inline]
    pub fn place(&mut self, problem: &Problem<'_>, node: u32) {
        let front = self.front;
        for (at, touch) in problem.model.touch_range(node).zip(problem.model.touches_of(node)) {
            self.uses[at].done = true;
            let Some(life) = self.lives.get_mut(self.uses[at].life as usize) else { continue };
            let (file, bytes) = (usize::from(touch.file) % FILES, i32::from(touch.bytes));
            let profile = &mut self.profiles[file];
            if !std::mem::replace(&mut life.begun, true) {
                self.levels[file] += bytes;
                profile[front..life.start as usize].iter_mut().for_each(|level| *level += bytes);
            }
            if life.last == at as u32 && life.end != NONE {
                while let Some(done) = self.uses.get(life.last as usize).filter(|it| it.done) {
                    life.last = done.previous;
                }
                let end = self.uses.get(life.last as usize).map_or(front as u32, |last| last.end);
                profile[end as usize..life.end as usize]
                    .iter_mut()
                    .for_each(|level| *level -= bytes);
                life.end = end;
                self.levels[file] -= if life.last == NONE { bytes } else { 0 };
            }
        }
        self.positions[node as usize] = NONE;
        while self.front().is_some_and(|node| self.positions[node as usize] == NONE) {
            self.front += 1;
        }
        self.refusals = [(i32::MAX, 0); FILES];
    }
}
