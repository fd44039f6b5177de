//! The most urgent node that the [`Guard`] allows.

use super::Pending;
use crate::graph::NONE;
use crate::schedule::clock::Clock;
use crate::schedule::guard::Guard;
use crate::schedule::list::Rule;
use crate::schedule::problem::Problem;
use crate::scratch::refill;

/// How many nodes are tried before falling back on the front of the reference order.
const TRIES: usize = 12;
/// No node jumps further, which keeps each step short.
pub const LONGEST_JUMP: usize = 2048;

/// A set of ranks that can be walked in order.
#[derive(Default)]
struct RankSet {
    words: Vec<u64>,
    /// A bit for each word that is not empty.
    summary: Vec<u64>,
}
crate::scratch::reserves!(RankSet: words, summary);

impl RankSet {
    fn reset(&mut self, count: usize) {
        refill(&mut self.words, count / 64 + 1, 0);
        refill(&mut self.summary, count / 4096 + 1, 0);
    }

    fn contains(&self, rank: u32) -> bool {
        self.words[rank as usize / 64] >> (rank % 64) & 1 == 1
    }

    #[inline]
    fn toggle(&mut self, rank: u32) {
        let word = rank as usize / 64;
        self.words[word] ^= 1 << (rank % 64);
        self.summary[word / 64] = self.summary[word / 64] & !(1 << (word % 64))
            | u64::from(self.words[word] != 0) << (word % 64);
    }

    #[inline]
    fn iter(&self) -> impl Iterator<Item = u32> {
        let words = self.summary.iter().enumerate().flat_map(|(at, &word)| bits(at, word));
        words.flat_map(|at| bits(at, self.words[at])).map(|rank| rank as u32)
    }
}

#[inline]
fn bits(word_index: usize, mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(64 * word_index + bit)
    })
}

#[derive(Default)]
pub struct Scratch {
    pub guard: Guard,
    /// The nodes, most urgent first.
    pub by_urgency: Vec<u32>,
    ranks: Vec<u32>,
    available: RankSet,
    pending: Pending,
}
crate::scratch::reserves!(Scratch: guard, by_urgency, ranks, available, pending);

pub struct Guarded<'a> {
    problem: Problem<'a>,
    scratch: &'a mut Scratch,
    /// `None` if time is to be ignored.
    clock: Option<Clock>,
    reach: usize,
}

impl<'a> Guarded<'a> {
    /// The guard must be following its reference order, and `by_urgency` be filled.
    pub fn new(
        problem: Problem<'a>,
        scratch: &'a mut Scratch,
        is_timed: bool,
        reach: usize,
    ) -> Self {
        refill(&mut scratch.ranks, problem.graph.len(), NONE);
        (0..)
            .zip(&scratch.by_urgency)
            .for_each(|(rank, &node)| scratch.ranks[node as usize] = rank);
        scratch.available.reset(problem.graph.len());
        scratch.pending.clear();
        Self { problem, scratch, clock: is_timed.then(Clock::default), reach }
    }

    pub fn cycles(&self) -> Option<i32> {
        self.clock.as_ref().map(|clock| clock.end)
    }
}

impl Rule for Guarded<'_> {
    #[inline]
    fn offer(&mut self, node: u32, ready: i32) {
        match self.clock.as_ref().is_some_and(|clock| ready > clock.now) {
            true => self.scratch.pending.push(node, ready),
            false => self.scratch.available.toggle(self.scratch.ranks[node as usize]),
        }
    }

    fn pick(&mut self) -> Option<u32> {
        let Scratch { guard, by_urgency, ranks, available, pending } = &mut *self.scratch;
        let front = guard.front()?;
        let mut allows = |node: &u32| {
            guard.distance(*node) <= LONGEST_JUMP && guard.allows(&self.problem, *node, self.reach)
        };
        while let Some(node) = pending.pop_ready(self.clock.as_ref().map_or(0, |clock| clock.now)) {
            available.toggle(ranks[node as usize]);
        }
        let mut choice =
            available.iter().take(TRIES).map(|rank| by_urgency[rank as usize]).find(&mut allows);
        choice = choice.or(available.contains(ranks[front as usize]).then_some(front));
        // A stall: only what arrives can change the answer.
        while choice.is_none() {
            let now = pending.soonest()?;
            while let Some(node) = pending.pop_ready(now) {
                available.toggle(ranks[node as usize]);
                if choice.is_none_or(|best| ranks[node as usize] < ranks[best as usize])
                    && allows(&node)
                {
                    choice = Some(node);
                }
            }
        }
        choice.inspect(|&node| available.toggle(ranks[node as usize]))
    }

    #[inline]
    fn place(&mut self, node: u32, ready: i32) -> i32 {
        let Problem { tables, graph, .. } = self.problem;
        self.scratch.guard.place(&self.problem, node);
        let Some(clock) = &mut self.clock else { return 0 };
        let start = clock.start(tables, graph, graph.node(node), ready);
        clock.issue(tables, graph.node(node), start);
        start
    }
}
