//! The sets of nodes that the search has finished with, and the states that it reached them in.

use rustc_hash::FxHashMap;

use crate::graph::NONE;
use crate::schedule::clock::Clock;

/// States kept for one set.
const MOST_STATES: usize = 16;

struct State {
    clock: Clock,
    /// Its range of `arrivals`.
    arrivals: std::ops::Range<usize>,
    previous: u32,
}

#[derive(Default)]
pub struct History {
    /// Sets go by a 128-bit hash, which makes a false match far less likely than a hardware fault.
    latest: FxHashMap<u128, u32>,
    states: Vec<State>,
    /// Nodes whose operands were still on their way, and when those arrive.
    arrivals: Vec<(u32, i32)>,
}

fn key(nodes: &[u32]) -> u128 {
    let mix = |mut word: u64| {
        for _ in 0..2 {
            word = (word ^ word >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        }
        u128::from(word ^ word >> 29)
    };
    nodes
        .iter()
        .map(|&node| 2 * u64::from(node) + 1)
        .fold(0, |key, word| key ^ mix(word) << 64 ^ mix(word + 1))
}

impl History {
    pub fn clear(&mut self) {
        self.latest.clear();
        self.states.clear();
        self.arrivals.clear();
    }

    /// Adds the set, and returns whether it was there.
    pub fn has_seen(&mut self, nodes: &[u32]) -> bool {
        self.latest.insert(key(nodes), NONE).is_some()
    }

    /// Whether the set was reached before with nothing later than now; if not, adds this state.
    ///
    /// A stored state says nothing of its cost: it counts only while its own results arrive before
    /// `best`, since otherwise it may have failed for what its prefix did.
    pub fn has_better(
        &mut self,
        nodes: &[u32],
        clock: &Clock,
        heads: &[i32],
        best: i32,
        arrivals: &[(u32, i32)],
    ) -> bool {
        let latest = self.latest.entry(key(nodes)).or_insert(NONE);
        let earlier = std::iter::successors(self.states.get(*latest as usize), |state| {
            self.states.get(state.previous as usize)
        });
        let is_as_good = |state: &State| {
            let old = &state.clock;
            (old.now <= clock.now && old.end < best && old.leads & !clock.leads == 0)
                && old.units.iter().zip(&clock.units).all(|(&old, &new)| old <= new.max(clock.now))
                && self.arrivals[state.arrivals.clone()]
                    .iter()
                    .all(|&(node, ready)| ready <= heads[node as usize])
        };
        if earlier.take(MOST_STATES).any(is_as_good) {
            return true;
        }
        let start = self.arrivals.len();
        self.arrivals.extend(arrivals);
        let previous = std::mem::replace(latest, self.states.len() as u32);
        self.states.push(State { clock: *clock, arrivals: start..self.arrivals.len(), previous });
        false
    }
}
