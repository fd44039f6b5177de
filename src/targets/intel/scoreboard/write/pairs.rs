//! Adds the waits that the description's rules ask for between a pair of instructions.

use std::ops::Range;

use sched_desc::tables::Must;

use super::assign::Walk;
use super::encode::{Carrier, Need};
use super::operations::{Numbers, Operation};
use super::tokens::Set;
use crate::index::bits;
use crate::machine::Pipe;
use crate::targets::intel::scoreboard::{Pipes, SyncForm, WAIT_CYCLES, Wait, WaitedStep};

impl Walk<'_> {
    /// Adds to `need` the waits that the rules about shared registers ask for, where `operation` is
    /// their second.
    pub(super) fn add_pair_needs(&self, need: &mut Need, operation: &Operation) {
        let (waits, encoder) = (&self.program.pair_waits, &self.encoder);
        for rule in bits(operation.roles.second & waits.on_registers) {
            let [first_writes, second_writes] = waits.shares_results(rule);
            let touches =
                self.operations.touches(operation).iter().filter(|it| it.writes == second_writes);
            let firsts = encoder.tokens.firsts_of(1 << rule);
            let found = if firsts == 0 {
                0
            } else {
                firsts & encoder.tokens.users_of(touches.clone(), first_writes)
            };
            match waits.rules[rule].must {
                Must::WaitForSources => need.sources |= found,
                Must::RereadSources if !first_writes => need.rereads |= found,
                _ => need.results |= found,
            }
            let is_first = |earlier: &Operation| {
                let theirs =
                    self.operations.touches(earlier).iter().filter(|it| it.writes == first_writes);
                earlier.roles.first >> rule & 1 != 0
                    && theirs.map(|it| it.registers()).any(|theirs| {
                        touches
                            .clone()
                            .map(|it| it.registers())
                            .any(|own| own.start < theirs.end && theirs.start < own.end)
                    })
            };
            for pipe in bits(self.operations.pipes_with_firsts(rule)) {
                let unfinished = encoder.done[pipe] + 1..encoder.numbers[pipe] + 1;
                if let Some(number) = self.operations.latest(pipe, unfinished, is_first) {
                    (need.pipes, need.numbers[pipe]) =
                        (need.pipes | 1 << pipe, need.numbers[pipe].max(number));
                }
            }
        }
    }

    /// Meets `need.rereads`, either by moves that read the sources again or by a wait for the result.
    /// The wait is the better choice if the result is due by the time that the moves would be done.
    pub(super) fn reread(&mut self, need: &mut Need, ready: i32) {
        let tokens = std::mem::take(&mut need.rereads) & !need.results;
        if tokens == 0 {
            return;
        }
        let ((pipe, latency), encoder) = (self.program.reread_timing(), &mut self.encoder);
        let (start, mut has_moves) = (ready.max(encoder.now).max(encoder.due_of(need)), false);
        for token in bits(tokens) {
            let is_late = self.may_reread && encoder.tokens.due[token].result > start + latency;
            let Some(registers) = encoder.tokens.rereadable(token).filter(|_| is_late) else {
                need.results |= 1 << token;
                continue;
            };
            if need.drains && !has_moves {
                encoder.encode(
                    None,
                    Need { drains: true, ..Need::default() },
                    Carrier::default(),
                    0,
                );
            }
            let wait = Wait { sources: 1 << token, ..Wait::default() };
            let line =
                WaitedStep { form: SyncForm::Rereads(registers), ..WaitedStep::new(None, wait) };
            encoder.push(line, Carrier::default(), encoder.now);
            encoder.now += WAIT_CYCLES * i32::from(line.form.instruction_count());
            (need.sources, has_moves) = (need.sources & !wait.sources, true);
        }
        if has_moves {
            let drain = Wait { distance: Some((Pipes::One(Pipe(pipe)), 1)), ..Wait::default() };
            encoder.now += latency - WAIT_CYCLES;
            encoder.close_lines();
            encoder.push(WaitedStep::new(None, drain), Carrier::default(), encoder.now);
            encoder.close_lines();
            encoder.now += WAIT_CYCLES;
            need.pipes &= !(1 << pipe);
        }
    }

    /// Returns the tokens that this operation may not wait for merely by taking them, because it may
    /// be skipped while their holders still use a register.
    pub(super) fn unsafe_to_take(&self, operation: &Operation) -> Set {
        let (waits, tokens) = (&self.program.pair_waits, &self.encoder.tokens);
        let rules = operation.roles.second & (waits.own_line | waits.free_first);
        self.guarded(rules) & (tokens.writing() | tokens.reading())
    }

    /// Returns the tokens whose holders may be the first of one of `rules`. A holder from an earlier
    /// block may have run although this block's lanes are all off, so it counts as a first too.
    pub(super) fn guarded(&self, rules: u8) -> Set {
        let tokens = &self.encoder.tokens;
        if rules == 0 { 0 } else { tokens.firsts_of(rules) | tokens.from_earlier & tokens.busy() }
    }

    /// Adds a sync line that waits until the holder of `token` is done with its registers, if
    /// `operation` may not rely on taking the token for that.
    pub(super) fn free_token(
        &mut self,
        need: &mut Need,
        operation: &Operation,
        token: u8,
        ready: i32,
    ) {
        let bit = self.unsafe_to_take(operation) & 1 << token;
        if bit == 0 {
            return;
        }
        let tokens = &self.encoder.tokens;
        // Taking the token waits for the result if the line runs, so this wait costs no more.
        let is_plain = bit & (tokens.writing() | tokens.distrusted()) == 0;
        let (results, sources) = if is_plain { (0, bit) } else { (bit, 0) };
        let own = Need { drains: need.drains, results, sources, ..Need::default() };
        self.encoder.encode(None, own, Carrier::default(), ready.min(self.encoder.now));
        (need.results, need.sources, need.rereads) =
            (need.results & !results, need.sources & !bit, need.rereads & !bit);
    }

    /// Moves all of `need` to sync lines before a chain, if a rule forbids its first member to hold some
    /// part of it.
    pub(super) fn wait_on_own_line(&mut self, need: &mut Need, chain: Range<usize>) {
        let (waits, operation) = (&self.program.pair_waits, &self.operations.all[chain.start]);
        let rules = operation.roles.second & waits.own_line;
        if rules == 0 {
            return;
        }
        let (encoder, tokens) = (&self.encoder, need.results | need.sources);
        // Only for a plain instruction is it known which of the unfinished instructions it needs.
        let is_plain = chain.len() == 1 && operation.roles.second & waits.on_registers == 0;
        let needs_a_first = |pipe: usize| {
            let mut firsts =
                self.firsts_among(rules, pipe, encoder.done[pipe] + 1..need.numbers[pipe] + 1);
            firsts.any(|it| {
                !is_plain
                    || self.operations.latest_conflict(pipe, it..it + 1, chain.start).is_some()
            })
        };
        if need.drains || tokens & self.guarded(rules) != 0 || bits(need.pipes).any(needs_a_first) {
            self.encoder.encode(None, std::mem::take(need), Carrier::default(), 0);
        }
    }

    /// Takes back what the wait of `operation` has shown to be done, from the earliest instruction that
    /// may run although the operation is skipped. `before` is what was known to be done until then.
    pub(super) fn distrust_wait(&mut self, operation: &Operation, before: Numbers) {
        let rules = operation.roles.second & self.program.pair_waits.own_line;
        for (pipe, before) in before.into_iter().enumerate().filter(|_| rules != 0) {
            let first =
                self.firsts_among(rules, pipe, before + 1..self.encoder.done[pipe] + 1).next();
            first.inspect(|it| self.encoder.done[pipe] = it - 1);
        }
    }

    /// Lists those `numbers` of a pipe that may be the first of one of `rules`, or are of an earlier block.
    fn firsts_among(
        &self,
        rules: u8,
        pipe: usize,
        numbers: Range<u32>,
    ) -> impl Iterator<Item = u32> {
        numbers.filter(move |&number| {
            number <= self.encoder.first_numbers[pipe]
                || self
                    .operations
                    .latest(pipe, number..number + 1, |it| it.roles.first & rules != 0)
                    .is_some()
        })
    }
}
