//! Nodes by the cycle in which they become ready. Most are due soon, and those need no heap.

use super::Pending;
use crate::graph::NONE;
use crate::scratch::reserves;

const DAYS: i32 = u64::BITS as i32;

pub struct Calendar {
    /// Everything due by this cycle has been taken.
    today: i32,
    /// Bit `n` is set if something is due at `today + 1 + n`.
    due: u64,
    /// For each cycle, modulo the days, its first node.
    firsts: [u32; DAYS as usize],
    nexts: Vec<u32>,
    later: Pending,
}
reserves!(Calendar: nexts, later);

impl Default for Calendar {
    fn default() -> Self {
        Self {
            today: 0,
            due: 0,
            firsts: [NONE; DAYS as usize],
            nexts: Vec::new(),
            later: Pending::default(),
        }
    }
}

impl Calendar {
    /// It must be empty.
    pub fn restart(&mut self, nodes: usize) {
        self.today = 0;
        self.nexts.resize(nodes.max(self.nexts.len()), NONE);
    }

    #[inline(always)]
    pub fn push(&mut self, node: u32, ready: i32) {
        let ahead = (ready - self.today - 1) as u32;
        if ahead < DAYS as u32 {
            self.nexts[node as usize] =
                std::mem::replace(&mut self.firsts[ready as usize % DAYS as usize], node);
            self.due |= 1 << ahead;
        } else {
            self.later.push(node, ready);
        }
    }

    #[inline(always)]
    pub fn soonest(&self) -> Option<i32> {
        let near = (self.due != 0).then(|| self.today + 1 + self.due.trailing_zeros() as i32);
        near.into_iter().chain(self.later.soonest()).min()
    }

    /// Takes every node that is due by `now`.
    #[inline(always)]
    pub fn take_due(&mut self, now: i32, mut take: impl FnMut(u32)) {
        let passed = (now - self.today).max(0) as u32;
        let mut days = self.due & !u64::MAX.unbounded_shl(passed);
        while days != 0 {
            let day = (self.today + 1) as usize + days.trailing_zeros() as usize;
            let mut node = std::mem::replace(&mut self.firsts[day % DAYS as usize], NONE);
            while let Some(&next) = self.nexts.get(node as usize) {
                take(node);
                node = next;
            }
            days &= days - 1;
        }
        (self.today, self.due) = (self.today.max(now), self.due.unbounded_shr(passed));
        while let Some(node) = self.later.pop_ready(now) {
            take(node);
        }
    }
}
