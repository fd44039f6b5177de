//! Waiting by counter: an instruction waits until no more than so many results are under way.

use sched_desc::tables::{Family, MAX_COUNTERS};

#[derive(Clone, Copy, Default)]
struct Counter {
    /// When its last result so far arrives.
    done: i32,
    /// Whether one that may overtake has not been waited for.
    is_unordered: bool,
    /// All that issued before this cycle have been waited for.
    cleared: i32,
}

#[derive(Default)]
pub struct Counters([Counter; MAX_COUNTERS]);

impl Counters {
    /// Notes an issue, and returns how much later than its own latency its result arrives.
    pub fn issue(&mut self, family: &Family, start: i32, latency: i32) -> i32 {
        let Some(counter) = family.counter.map(|it| &mut self.0[usize::from(it)]) else { return 0 };
        counter.done = counter.done.max(start + latency);
        counter.is_unordered |= family.overtakes;
        if family.overtakes { 0 } else { counter.done - start - latency }
    }

    /// Until when the wait holds for a result that issued at `start`. `now` is no earlier than the
    /// end of every issue so far.
    pub fn wait(&mut self, family: &Family, start: i32, now: i32) -> i32 {
        match family.counter.map(|it| &mut self.0[usize::from(it)]) {
            Some(counter) if counter.is_unordered && start >= counter.cleared => {
                (counter.is_unordered, counter.cleared) = (false, now);
                counter.done
            }
            _ => 0,
        }
    }
}
