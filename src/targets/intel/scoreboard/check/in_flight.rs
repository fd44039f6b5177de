//! Computes which instructions may be in flight before each line, by a forward dataflow analysis.

use std::collections::{BTreeSet, VecDeque};

use sched_desc::tables::{MAX_PIPES, PipeKind};

use super::conflicts::{Precision, Subject};
use crate::error::Error;
use crate::index::bits;
use crate::ir::Site;
use crate::limits;
use crate::targets::intel::scoreboard::{Program, SyncForm, WaitedStep};

/// An instruction that holds a token.
#[derive(Clone, Copy)]
pub struct Holder<'a> {
    pub subject: Subject<'a>,
    pub token: u8,
    pub is_reading: bool,
    /// Whether no move has yet read the holder's sources again.
    pub is_exposed: bool,
    /// Whether some lane can come here from the holder. It is false if only a thread with no lane
    /// running can.
    pub is_reached_by_a_lane: bool,
    /// The tokens of later instructions that read their sources after this holder has read its own.
    followers: u32,
}

#[derive(Clone, Default)]
pub struct Holders<'a> {
    /// The instructions that may hold a token, sorted by site.
    pub all: Vec<Holder<'a>>,
    /// The tokens whose results, and the tokens whose sources, have been waited for on some path. Any
    /// other token may be held by code from before the kernel's entry.
    pub known: [u32; 2],
}

/// The pair rules that say that a line may be skipped, so that its waits cannot be relied on.
#[derive(Clone, Copy, Default)]
pub struct Doubt {
    block: u32,
    /// The rules for whose firsts the line's waits do not count.
    waits: u8,
    /// The rules for whose firsts the line's taking of a token does not count as a wait.
    token: u8,
}

impl Doubt {
    /// Says whether a wait under these rules may be skipped although `earlier` has run.
    fn spares(&self, rules: u8, earlier: &Subject<'_>) -> bool {
        rules & earlier.roles.first != 0 || (rules != 0 && earlier.site.block != self.block)
    }
}

impl<'a> Holders<'a> {
    fn wait(&mut self, program: &Program<'_>, line: &WaitedStep, doubt: Doubt) {
        let wait = &line.wait;
        let (finished, read) = (wait.finished_tokens(), wait.finished_tokens() | wait.sources);
        if read == 0 {
            return;
        }
        self.all.retain(|holder| {
            let Holder { subject, token, is_reading, .. } = holder;
            let is_harmless = !(*is_reading || subject.has_result(program));
            let is_taken =
                wait.token == Some(*token) && (is_harmless || !doubt.spares(doubt.token, subject));
            !(is_taken || (wait.results >> token & 1 != 0 && !doubt.spares(doubt.waits, subject)))
        });
        for holder in &mut self.all {
            let unsure = |rules: u8, tokens: u32| {
                if doubt.spares(rules, &holder.subject) { tokens } else { 0 }
            };
            let sure =
                read & !unsure(doubt.waits, read) & !unsure(doubt.token, finished & !wait.results);
            holder.is_reading &= sure & (holder.followers | 1 << holder.token) == 0;
        }
        if let SyncForm::Rereads([_, last]) = line.form {
            self.reread(program, wait.sources, last.into());
        }
        self.known = [self.known[0] | finished, self.known[1] | read];
    }

    /// Records that a move has read `register` again, after a wait for the sources of `tokens`. If
    /// the register is a source of a holder of those tokens, that holder and all holders before it
    /// have read all their sources.
    fn reread(&mut self, program: &Program<'_>, tokens: u32, register: u32) {
        let reads_it = |holder: &&Holder<'_>| {
            let mut sources =
                holder.subject.effects.iter().filter(|it| !it.writes() && it.place.file == 0);
            tokens >> holder.token & 1 != 0
                && sources.any(|it| it.registers(program.tables).contains(&register))
        };
        let latest = self.all.iter().filter(reads_it).map(|it| it.subject.site).max();
        for holder in self.all.iter_mut().filter(|it| Some(it.subject.site) <= latest) {
            holder.is_exposed = false;
        }
    }

    fn add(&mut self, program: &Program<'_>, subject: Subject<'a>, token: u8) {
        for holder in
            self.all.iter_mut().filter(|it| it.is_reading && it.subject.has_queue_of(&subject))
        {
            let (sources, files) = ((&holder.subject, false), program.board.waited_files);
            let shares = |writes| {
                subject.shares(program, writes, sources, files, Precision::Possible).is_some()
            };
            holder.followers |= u32::from(shares(false) || shares(true)) << token;
        }
        let holder = Holder {
            subject,
            token,
            is_reading: true,
            is_exposed: true,
            is_reached_by_a_lane: true,
            followers: 0,
        };
        match self.all.binary_search_by_key(&subject.site, |it| it.subject.site) {
            Ok(at) => self.all[at] = holder,
            Err(at) => self.all.insert(at, holder),
        }
    }

    /// Merges the holders of `other` into this set, and returns whether the set has grown. `is_skip`
    /// says that they arrive by an edge that is taken only while no lane runs.
    fn include(&mut self, other: &Self, is_skip: bool) -> bool {
        let known = [0, 1].map(|at| self.known[at] | other.known[at]);
        let mut has_grown = std::mem::replace(&mut self.known, known) != known;
        for new in other
            .all
            .iter()
            .map(|it| Holder { is_reached_by_a_lane: it.is_reached_by_a_lane && !is_skip, ..*it })
        {
            let at = self.all.partition_point(|it| it.subject.site < new.subject.site);
            let Some(old) = self.all.get_mut(at).filter(|it| it.subject.site == new.subject.site)
            else {
                self.all.insert(at, new);
                has_grown = true;
                continue;
            };
            let before = (old.is_reading, old.is_reached_by_a_lane, old.followers, old.is_exposed);
            old.is_exposed |= new.is_exposed;
            if new.is_reading {
                old.followers =
                    if old.is_reading { old.followers & new.followers } else { new.followers };
            }
            (old.is_reading, old.is_reached_by_a_lane) = (
                old.is_reading | new.is_reading,
                old.is_reached_by_a_lane | new.is_reached_by_a_lane,
            );
            has_grown |=
                before != (old.is_reading, old.is_reached_by_a_lane, old.followers, old.is_exposed);
        }
        has_grown
    }
}

/// All the instructions that may be in flight at one point.
#[derive(Default)]
pub struct InFlight<'a> {
    pub holders: Holders<'a>,
    /// For each in-order pipe, its instructions in flight, oldest first. Each comes with its number
    /// in the pipe.
    pub pipes: [VecDeque<(u32, Subject<'a>)>; MAX_PIPES],
    counts: [u32; MAX_PIPES],
    /// For each in-order pipe, its latest instructions in the order of the text, whether they are
    /// done or not.
    pub lately: [VecDeque<Subject<'a>>; MAX_PIPES],
    /// The members so far of a chain that shares the token of its last member.
    chained: Vec<Subject<'a>>,
    /// The pipe of the latest instruction, if the next instruction is joined to it.
    joined_pipe: Option<usize>,
}

impl<'a> InFlight<'a> {
    fn wait(&mut self, program: &Program<'_>, line: &WaitedStep, implied: u8, doubt: Doubt) {
        self.holders.wait(program, line, doubt);
        let distance = line.wait.distance.map_or(0, |it| u32::from(it.1));
        for pipe in bits(line.wait.pipes(program.board, implied)) {
            self.pipes[pipe].retain(|(count, earlier)| {
                self.counts[pipe] - count + 1 < distance || doubt.spares(doubt.waits, earlier)
            });
        }
    }

    pub fn issue(&mut self, program: &Program<'_>, subject: Subject<'a>, token: Option<u8>) {
        let is_joined = subject.lowered.instruction.joined_to_next;
        let continues = std::mem::replace(
            &mut self.joined_pipe,
            subject.pipe.map(|it| it.0).filter(|_| is_joined),
        );
        match (subject.pipe, token) {
            (Some((at, pipe)), _) if pipe.kind == PipeKind::InOrder => {
                self.counts[at] += u32::from(continues != Some(at));
                self.pipes[at].push_back((self.counts[at], subject));
                self.lately[at].truncate(pipe.in_flight.into());
                self.lately[at].push_front(subject);
                self.pipes[at]
                    .retain(|&(count, _)| self.counts[at] - count < pipe.in_flight.into());
            }
            (Some(_), Some(token)) => self
                .chained
                .drain(..)
                .chain([subject])
                .for_each(|it| self.holders.add(program, it, token)),
            (Some((_, pipe)), None) if pipe.chains_share_token && is_joined => {
                self.chained.push(subject)
            }
            _ => {}
        }
    }
}

/// A kernel's lines, with the instructions that may hold a token at the start of each block.
pub struct Dataflow<'a> {
    pub program: &'a Program<'a>,
    pub lines: &'a [Vec<WaitedStep>],
    /// Whether to ignore the waits of a line that a rule says may be skipped.
    doubts_waits: bool,
    entries: Vec<Holders<'a>>,
}

/// A position in a walk, with the instructions that may be in flight there.
pub struct Point<'a, 'f> {
    pub block: usize,
    /// The index of the line. At the end of the block it is one past the last line.
    pub line: usize,
    pub subject: Option<Subject<'a>>,
    pub in_flight: &'f InFlight<'a>,
}

impl<'a> Dataflow<'a> {
    /// Propagates the holders of tokens along the control flow, calls included, until no block's
    /// entry grows.
    pub fn new(
        program: &'a Program<'a>,
        lines: &'a [Vec<WaitedStep>],
        doubts_waits: bool,
    ) -> Result<Self, Error> {
        let count = lines.len();
        // One extra entry gathers the holders at all returns, and leads to the block after each call
        // within the kernel.
        let (mut entries, returned) = (vec![Holders::default(); count + 1], count);
        // The entries after that one hold, for each block, the holders that reach it by a jump out of
        // the loop that it closes.
        let leaving = |block: usize| returned + 1 + block;
        if program.exits.iter().any(|it| it.leaves_loop) {
            entries.resize(leaving(count), Holders::default());
        }
        let exit = |block: usize| program.exits.get(block);
        let callees = |block: usize| exit(block).map_or(&[][..], |it| &it.callees[..]);
        let (mut waiting, mut steps): (BTreeSet<usize>, usize) = ((0..count).collect(), 0);
        while let Some(entry) = waiting.pop_first() {
            let (block, has_left) = (entry % leaving(0), entry > returned);
            let mut in_flight = InFlight { holders: entries[entry].clone(), ..InFlight::default() };
            let mut reach = |next: usize, holders: &Holders<'a>| {
                if exit(block).is_some_and(|it| it.end == Some(next)) || (has_left && next <= block)
                {
                    return;
                }
                let is_skip = exit(block).is_some_and(|it| {
                    it.skips.contains(&next) || (it.takes_every_lane && next == block + 1)
                });
                let leaves =
                    !is_skip && next > block + 1 && exit(block).is_some_and(|it| it.leaves_loop);
                let entry = if leaves && next != returned { leaving(next) } else { next };
                waiting.extend(entries[entry].include(holders, is_skip).then_some(entry))
            };
            if block == returned {
                (0..count)
                    .filter(|&it| !callees(it).is_empty() && program.runs_on(it))
                    .for_each(|call| reach(call + 1, &in_flight.holders));
                continue;
            }
            let (own, trailing) = split_trailing(&lines[block]);
            for line in own {
                in_flight.holders.wait(program, line, doubt(program, block, line, doubts_waits));
                let holds = |&index: &usize| {
                    program
                        .pipe(&program.effects.block(block).instructions[index])
                        .is_some_and(|it| it.1.kind == PipeKind::Tokens)
                };
                if let Some(index) = line.instruction().filter(holds) {
                    in_flight.issue(
                        program,
                        Subject::new(program, Site::new(block, index)),
                        line.wait.token,
                    );
                }
                steps += in_flight.holders.all.len();
            }
            steps += in_flight.holders.all.len() * program.successors(block).count();
            if steps > limits::WAIT_STEPS {
                return Err(Error::general("too many instructions may hold a token at once"));
            }
            let jumps = program
                .successors(block)
                .filter(|&next| next != block + 1 || !program.only_runs_on(block));
            let returns = exit(block).is_some_and(|it| it.returns).then_some(returned);
            jumps
                .chain(callees(block).iter().copied())
                .chain(returns)
                .for_each(|next| reach(next, &in_flight.holders));
            trailing
                .iter()
                .for_each(|line| in_flight.holders.wait(program, line, Doubt::default()));
            let is_skipped = || {
                own.last().and_then(WaitedStep::instruction).is_some_and(|it| {
                    program.effects.block(block).instructions[it].instruction.predicated
                })
            };
            if program.runs_on(block) && (callees(block).is_empty() || is_skipped()) {
                reach(block + 1, &in_flight.holders);
            }
        }
        for (block, left) in entries.split_off(leaving(0)).iter().enumerate() {
            entries[block].include(left, false);
        }
        Ok(Self { program, lines, doubts_waits, entries })
    }

    /// Visits each line in the order of the text, before its waits and after them, and each block's end.
    pub fn walk<E>(
        &self,
        mut visit: impl FnMut(Point<'a, '_>, Moment) -> Result<(), E>,
    ) -> Result<(), E> {
        let (program, mut in_flight) = (self.program, InFlight::default());
        for (block, lines) in self.lines.iter().enumerate() {
            in_flight.holders.clone_from(&self.entries[block]);
            if block == 0 || !program.reaches_next_without_a_jump(block - 1) {
                in_flight.pipes.iter_mut().for_each(VecDeque::clear);
            }
            for (line, it) in lines.iter().enumerate() {
                let subject =
                    it.instruction().map(|index| Subject::new(program, Site::new(block, index)));
                visit(Point { block, line, subject, in_flight: &in_flight }, Moment::BeforeWaits)?;
                let doubt = doubt(program, block, it, self.doubts_waits);
                in_flight.wait(program, it, subject.map_or(0, |it| it.marks.implied), doubt);
                visit(Point { block, line, subject, in_flight: &in_flight }, Moment::AfterWaits)?;
                subject.inspect(|&subject| in_flight.issue(program, subject, it.wait.token));
            }
            visit(
                Point { block, line: lines.len(), subject: None, in_flight: &in_flight },
                Moment::End,
            )?;
        }
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Moment {
    BeforeWaits,
    AfterWaits,
    End,
}

fn doubt(program: &Program<'_>, block: usize, line: &WaitedStep, doubts_waits: bool) -> Doubt {
    let waits = &program.pair_waits;
    let index = line.instruction().filter(|_| doubts_waits && !line.is_fixed);
    let rules = index.map_or(0, |index| waits.roles(Site::new(block, index)).second);
    let (own_line, free_first) = (rules & waits.own_line, rules & waits.free_first);
    Doubt { block: block as u32, waits: own_line, token: own_line | free_first }
}

/// Splits a block's lines into those up to its last instruction, and the sync lines after that.
fn split_trailing(lines: &[WaitedStep]) -> (&[WaitedStep], &[WaitedStep]) {
    lines.split_at(lines.iter().rposition(|line| line.step.is_some()).map_or(0, |at| at + 1))
}
