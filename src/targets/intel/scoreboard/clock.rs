//! Times the scoreboard's waits in the simulator.

use sched_desc::tables::{MAX_PIPES, MAX_TOKENS};

use super::program::Program;
use super::wait::{Pipes, SyncForm, WaitedStep};
use crate::index::bits;
use crate::ir::Line;
use crate::machine::Pipe;
use crate::model::{NextLine, WaitClock};

/// The cycles that a `sync` instruction takes.
pub const WAIT_CYCLES: i32 = 1;

/// The cycle in which each event that a line can wait for happens.
pub struct ScoreboardClock<'a> {
    program: &'a Program<'a>,
    block: usize,
    /// For each in-order pipe, the cycle in which each instruction that it has issued so far is done.
    done: [Vec<i32>; MAX_PIPES],
    /// For each token, the cycle in which its holder has its result.
    results: [i32; MAX_TOKENS],
    /// For each token, the cycle in which its holder has read its sources.
    sources: [i32; MAX_TOKENS],
}

impl<'a> ScoreboardClock<'a> {
    pub fn new(program: &'a Program<'a>) -> Self {
        let (done, results, sources) = Default::default();
        Self { program, block: 0, done, results, sources }
    }
}

impl WaitClock for ScoreboardClock<'_> {
    fn reset(&mut self) {
        self.done.iter_mut().for_each(Vec::clear);
        (self.results, self.sources) = Default::default();
    }

    fn enter(&mut self, block: usize) {
        self.block = block;
    }

    fn release(&mut self, next: &NextLine<'_>) -> i32 {
        let wait = WaitedStep::decoded(next.line).wait;
        let results = bits(wait.finished_tokens()).map(|it| self.results[it]);
        let tokens = results.chain(bits(wait.sources).map(|it| self.sources[it])).fold(0, i32::max);
        let Some((pipes, distance)) = wait.distance else { return tokens };
        let index = next.line.instruction().filter(|_| pipes == Pipes::Implied);
        let implied = index.map_or(0, |index| self.program.marks(self.block, index).implied);
        let awaited = |pipe: usize| {
            self.done[pipe].get(self.done[pipe].len().checked_sub(distance.into())?).copied()
        };
        let pipes = bits(wait.pipes(self.program.board, implied));
        pipes.filter_map(awaited).fold(tokens, i32::max)
    }

    fn length(&self, line: &Line) -> i32 {
        WAIT_CYCLES * i32::from(WaitedStep::decoded(line).form.instruction_count())
    }

    fn issue(&mut self, next: &NextLine<'_>, start: i32) -> i32 {
        let line = WaitedStep::decoded(next.line);
        match (next.node, line.wait.token.map(usize::from)) {
            (Some((_, node)), Some(token)) => {
                (self.results[token], self.sources[token]) =
                    (start + node.latency + next.lateness, start + node.issue)
            }
            (Some((_, node)), None) => {
                if let Some(Pipe(pipe)) = node.pipe {
                    self.done[usize::from(pipe)].push(start + node.latency);
                }
            }
            (None, _) if matches!(line.form, SyncForm::Rereads(_)) => {
                let ((pipe, latency), end) =
                    (self.program.reread_timing(), start + self.length(next.line));
                self.done[usize::from(pipe)].extend((start..end).map(|it| it + latency));
            }
            (None, _) => {}
        }
        0
    }
}
