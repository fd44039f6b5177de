//! Chooses each instruction's token and waits, by a forward dataflow analysis.
//!
//! It walks the control flow until the set of instructions that may be in flight at each block's
//! start stops growing. A block is written again each time that its set grows, and each instruction
//! keeps the token that it first got.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use sched_desc::tables::{MAX_PIPES, MAX_TOKENS};

use super::encode::{Carrier, Encoder, Need};
use super::operations::{Operation, Operations, Tracking};
use super::padding::pad;
use super::tokens::{Arrival, Due, Set};
use crate::graph::{NodeId, TimedBlocks};
use crate::index::{Id, bits};
use crate::ir::{Site, Step};
use crate::scratch::refill;
use crate::targets::intel::scoreboard::{Demand, Program, SyncForm, WAIT_CYCLES, WaitedStep};

/// How often a block is written before the walk assumes the worst about the tokens in flight at its
/// start. This bounds the work.
const PATIENCE: u8 = 6;

/// The decisions that the caller has made before the waits are written.
pub struct Plan<'a> {
    /// The order of each block.
    pub orders: &'a [&'a [Step]],
    pub loop_depths: &'a [u32],
    /// For each block, the tokens whose results and the tokens whose sources it waits for as it ends.
    /// It is empty if no wait is moved out of a loop.
    pub early_waits: &'a [(Set, Set)],
}

/// The instructions that may be in flight at the start of a block.
#[derive(Clone, Default)]
struct Entry {
    tokens: Arrival,
    /// For each pipe, how many of its latest instructions may not be done.
    in_flight: [u32; MAX_PIPES],
    /// Whether the first line must wait for all pipes.
    drains: bool,
    visits: u8,
}

/// How far back the instructions may lie that an operation still has to wait for.
#[derive(Clone, Copy)]
enum Since {
    Anywhere,
    /// The operation is a later member of a chain. The chain's first member has already waited for
    /// everything outside the chain.
    ChainStart {
        has_used_pipe: bool,
    },
}

/// The state of the walk over the whole kernel.
pub(super) struct Walk<'a> {
    pub program: &'a Program<'a>,
    timings: &'a TimedBlocks,
    plan: &'a Plan<'a>,
    pub operations: &'a Operations,
    pub encoder: Encoder<'a>,
    /// Whether moves that read sources again may be added.
    pub may_reread: bool,
    /// The token of each operation, once it is chosen.
    tokens: Vec<Option<u8>>,
    /// The token of each instruction that some demand waits for, by block and index.
    demanded: FxHashMap<(u32, u32), Option<u8>>,
    token_count: u8,
    /// For each token, 1 more than the index of the operation that took it last, or 0 if none has.
    last_takers: [usize; MAX_TOKENS],
    /// Whether the next line must wait for all pipes.
    drains_next: bool,
    /// The cycle in which each instruction of the current block issues.
    starts: Vec<i32>,
    end: i32,
}

/// Returns the lines of each block, with their waits. The orders must hold no dummies.
pub fn assign_waits(
    program: &Program<'_>,
    timings: &TimedBlocks,
    plan: &Plan<'_>,
) -> Vec<Vec<WaitedStep>> {
    let operations = Operations::new(program, plan.orders);
    let demands = program.given.demands.iter().filter_map(|&(site, demand)| match demand {
        Demand::Result(producer) | Demand::Sources(producer) => Some((site, producer)),
        Demand::Literal(_) => None,
    });
    let producers = demands.clone().map(|(_, it)| ((it.block, it.index), None));
    // A demand may name an instruction from the previous iteration of a loop, whose token is chosen
    // later. So the demand's block is written again once the producer's block has been written.
    let mut late_demands: FxHashMap<usize, Vec<usize>> = FxHashMap::default();
    for (site, producer) in demands.filter(|(site, producer)| site <= producer) {
        late_demands.entry(producer.block as usize).or_default().push(site.block as usize);
    }
    let mut walk = Walk {
        program,
        timings,
        plan,
        operations: &operations,
        encoder: Encoder::new(program, operations.counts()),
        may_reread: program.given.has_rereads(),
        tokens: vec![None; operations.all.len()],
        demanded: producers.collect(),
        token_count: program.token_count(),
        last_takers: [0; MAX_TOKENS],
        drains_next: false,
        starts: Vec::new(),
        end: 0,
    };
    let count = plan.orders.len();
    let mut entries = vec![Entry::default(); count];
    let mut blocks: Vec<Vec<WaitedStep>> =
        plan.orders.iter().map(|order| Vec::with_capacity(order.len() + order.len() / 8)).collect();
    // The earliest block goes first, so that a loop settles before the code after it is written.
    let (mut again, mut unwritten) = (BTreeSet::new(), 0..count);
    while let Some(block) = again.pop_first().or_else(|| unwritten.next()) {
        let entry = &mut entries[block];
        entry.visits = entry.visits.saturating_add(1);
        if entry.visits > PATIENCE {
            entry.tokens.widen(operations.registers);
        }
        walk.block(block, entry, std::mem::take(&mut blocks[block]));
        again.extend(late_demands.remove(&block).into_iter().flatten());
        let only_runs_on = program.only_runs_on(block);
        let jumps = program.successors(block).filter(|&next| next != block + 1 || !only_runs_on);
        again.extend(jumps.filter(|&next| {
            walk.encoder.tokens.join(&mut entries[next].tokens, walk.end, next <= block)
                && next < unwritten.start
        }));
        walk.end_block(block);
        if program.runs_on(block)
            && walk.run_on(block, &mut entries[block + 1])
            && block + 1 < unwritten.start
        {
            again.insert(block + 1);
        }
        blocks[block] = std::mem::take(&mut walk.encoder.lines);
    }
    // In a divergent block, a masked line may be skipped together with its waits. So the sync lines
    // there are unmasked.
    for (lines, _) in blocks.iter_mut().zip(&program.pair_waits.divergent).filter(|it| *it.1) {
        let syncs = lines.iter_mut().filter(|it| it.step.is_none() && it.form == SyncForm::Usual);
        syncs.for_each(|line| line.form = SyncForm::Unmasked);
    }
    pad(program, &mut blocks);
    blocks
}

impl<'a> Walk<'a> {
    /// Writes the lines of one block, starting from the state `entry`. `lines` is a buffer to reuse.
    fn block(&mut self, block: usize, entry: &Entry, lines: Vec<WaitedStep>) {
        let (range, numbers) = self.operations.blocks[block].clone();
        self.encoder.start_block(
            numbers,
            std::array::from_fn(|pipe| numbers[pipe] - entry.in_flight[pipe]),
            lines,
        );
        self.encoder.tokens.start(&entry.tokens, self.operations.registers);
        refill(&mut self.starts, self.program.effects.block(block).instructions.len(), 0);
        (self.drains_next, self.end) = (entry.drains, 0);
        let (mut at, mut given) = (range.start, 0);
        let own_line = self.program.pair_waits.own_line;
        let is_ordinary = |it: &Operation| {
            it.rules == 0
                && it.roles.second & own_line == 0
                && !(it.is_joined_to_next
                    | it.marks.is_fixed
                    | it.is_demanding
                    | matches!(it.tracking, Tracking::Token { .. }))
        };
        while at < range.end {
            if at + 1 < range.end && !self.drains_next && is_ordinary(&self.operations.all[at]) {
                self.ordinary(block, at);
                at += 1;
                continue;
            }
            let joined = self.operations.all[at..range.end]
                .iter()
                .take_while(|it| it.is_joined_to_next)
                .count();
            let last = (at + joined).min(range.end - 1);
            if self.program.given.keeps_fixed_lines
                && self.operations.all[at..=last].iter().all(|it| it.marks.is_fixed)
            {
                self.copy_given(block, at..last + 1, &mut given);
            } else {
                self.chain(block, at..last + 1, last + 1 == range.end);
            }
            at = last + 1;
        }
    }

    /// Merges the state at the end of `block` into the entry of the block that it falls into. Returns
    /// whether that next block must be written again.
    fn run_on(&self, block: usize, next: &mut Entry) -> bool {
        let (before, Encoder { numbers, done, tokens, .. }) =
            ((next.in_flight, next.drains), &self.encoder);
        let pipes = self.program.board.pipes.iter().enumerate();
        for (at, pipe) in pipes.filter(|_| self.program.reaches_next_without_a_jump(block)) {
            next.in_flight[at] =
                next.in_flight[at].max((numbers[at] - done[at]).min(pipe.in_flight.into()));
        }
        next.drains |= self.drains_next;
        tokens.join(&mut next.tokens, self.end, false) | (before != (next.in_flight, next.drains))
    }

    /// Adds the waits that stand after the block's last instruction.
    fn end_block(&mut self, block: usize) {
        let (mut need, given) = (Need::default(), self.program.given);
        self.add_demands(&mut need, Site::new(block, self.starts.len()));
        if need.drains || need.results | need.sources != 0 {
            need.drains |= std::mem::take(&mut self.drains_next);
            self.encoder.close_lines();
            self.encoder.encode(None, need, Carrier::default(), 0);
        }
        let lines = given
            .lines
            .get(block)
            .filter(|_| given.keeps_fixed_lines)
            .map_or(&[][..], Vec::as_slice);
        let trailing =
            &lines[lines.iter().rposition(|line| line.step.is_some()).map_or(0, |at| at + 1)..];
        trailing
            .iter()
            .filter(|line| line.is_fixed)
            .for_each(|&line| self.encoder.push(line, Carrier::default(), self.encoder.now));
    }

    /// Copies a chain of fixed lines with the waits that it has in the input. Those waits know
    /// nothing of the tokens that we chose, so everything in flight is waited for before the fixed
    /// code starts.
    fn copy_given(&mut self, block: usize, chain: std::ops::Range<usize>, cursor: &mut usize) {
        let (all, lines) = (&self.operations.all, &self.program.given.lines[block]);
        if chain.start > 0 && !all[chain.start - 1].marks.is_fixed {
            let need =
                Need { drains: true, results: self.encoder.tokens.busy(), ..Need::default() };
            self.encoder.encode(None, need, Carrier::default(), 0);
        }
        let mut shared = None;
        for at in chain.clone() {
            let own = *cursor
                + lines[*cursor..]
                    .iter()
                    .take_while(|line| line.step != Some(all[at].step))
                    .count();
            let first =
                own - lines[..own].iter().rev().take_while(|line| line.step.is_none()).count();
            for &line in &lines[first..=own] {
                let carrier = Carrier {
                    implied: line.step.map_or(0, |_| all[at].marks.implied),
                    ..Carrier::default()
                };
                self.encoder.push(line, carrier, self.encoder.now);
            }
            *cursor = own + 1;
            self.tokens[at] = lines[own].wait.token;
            shared = self.tokens[at].or(shared);
            if let Some(token) = self.tokens[at] {
                self.encoder.tokens.take(token, None);
            }
            self.issue(block, at, self.encoder.now);
        }
        // Members of the chain that name no token share the last token that it names.
        for at in chain {
            if let (Some(token), None, true) = (shared, self.tokens[at], all[at].takes_token()) {
                self.hold(token, &all[at], None);
            }
        }
    }

    /// Does the work of `chain` for the usual case: one instruction that takes no token and has no
    /// special wait.
    #[inline]
    fn ordinary(&mut self, block: usize, at: usize) {
        let (operation, mut need) = (&self.operations.all[at], Need::default());
        self.add_register_needs(&mut need, at);
        let (ready, implied) = (self.ready(block, operation), operation.marks.implied);
        if need.rereads != 0 {
            self.reread(&mut need, ready);
        }
        let start =
            if need.results | need.sources == 0 && need.pipes & need.pipes.wrapping_sub(1) == 0 {
                let pipe = bits(need.pipes).next().map(|pipe| (pipe, need.numbers[pipe]));
                self.encoder.encode_in_order(operation.step, pipe, implied, ready)
            } else {
                self.encoder.encode(
                    Some(operation.step),
                    need,
                    Carrier { implied, ..Carrier::default() },
                    ready,
                )
            };
        self.issue(block, at, start);
    }

    /// Writes the lines for a chain of joined instructions, or for a single instruction. Nothing may
    /// stand between the members, so the first member waits on behalf of all of them.
    #[inline]
    fn chain(&mut self, block: usize, chain: std::ops::Range<usize>, ends_block: bool) {
        let (all, pipes) = (&self.operations.all, &self.program.board.pipes);
        let (mut need, mut ready) = (
            Need { drains: self.drains_next, ..Need::default() },
            self.ready(block, &all[chain.start]),
        );
        chain.clone().for_each(|at| self.add_needs(&mut need, block, at, Since::Anywhere));
        if let Some((results, sources)) = self.plan.early_waits.get(block).filter(|_| ends_block) {
            need.results |= results & self.encoder.tokens.busy();
            need.sources |= sources & self.encoder.tokens.reading();
        }
        let pipe_of = |at: usize| {
            if let Tracking::Token { pipe, .. } = all[at].tracking {
                Some(&pipes[usize::from(pipe)])
            } else {
                None
            }
        };
        let shares = |at: usize| {
            at > chain.start
                && pipe_of(at).is_some_and(|it| {
                    it.chains_share_token
                        && pipe_of(at - 1).is_some_and(|other| std::ptr::eq(it, other))
                })
        };
        let is_last_sharer = |at: usize| at + 1 == chain.end || !shares(at + 1);
        for at in chain.clone().filter(|&at| pipe_of(at).is_some() && !all[at].goes_without_token) {
            if self.tokens[at].is_none() {
                self.tokens[at] = if shares(at) {
                    self.tokens[at - 1]
                } else {
                    Some(self.choose_token(block, at, &need, ready))
                };
            }
            if let Some(token) = self.tokens[at].filter(|_| at > chain.start || !is_last_sharer(at))
            {
                need.results |= self.encoder.tokens.busy() & 1 << token;
            }
        }
        for at in chain.clone() {
            self.tokens[at].inspect(|&token| self.free_token(&mut need, &all[at], token, ready));
        }
        self.reread(&mut need, ready);
        self.wait_on_own_line(&mut need, chain.clone());
        let mut has_used_pipe = false;
        for at in chain.clone() {
            let operation = &all[at];
            if at > chain.start {
                self.encoder.close_lines();
                (need, ready) = (
                    Need { drains: self.drains_next, ..Need::default() },
                    self.ready(block, operation),
                );
                has_used_pipe |= matches!(all[at - 1].tracking, Tracking::InOrder { .. });
                self.add_needs(&mut need, block, at, Since::ChainStart { has_used_pipe });
                let own = self.tokens[at].filter(|_| shares(at)).map_or(0, |token| 1 << token);
                (need.results, need.sources) =
                    ((need.results | need.rereads) & !own, need.sources & !own);
            }
            let token = self.tokens[at].filter(|_| is_last_sharer(at));
            let is_unsure = operation.roles.second & self.program.pair_waits.own_line != 0;
            let carrier =
                Carrier { pipe: pipe_of(at), token, implied: operation.marks.implied, is_unsure };
            let done = self.encoder.done;
            let start = self.encoder.encode(Some(operation.step), need, carrier, ready);
            self.distrust_wait(operation, done);
            if let (Some(token), Tracking::Token { key, .. }) =
                (self.tokens[at], operation.tracking)
            {
                match shares(at) {
                    true => self.encoder.tokens.resume(token),
                    false => self.encoder.tokens.take(token, key),
                }
                self.encoder.note_holder(token);
            }
            self.issue(block, at, start);
        }
        if chain.len() > 1 {
            self.encoder.close_lines();
        }
    }

    /// Returns the cycle in which the operation's dependences within the block let it issue.
    #[inline]
    fn ready(&self, block: usize, operation: &Operation) -> i32 {
        let Step::Instruction(index) = operation.step else { return 0 };
        let block = self.timings.block(block);
        let edges = block.stalling_edges(NodeId::at(index));
        edges.fold(0, |ready, edge| ready.max(self.starts[edge.node.index()] + edge.delay))
    }

    /// Adds to `need` every kind of wait that the operation at `at` has.
    #[inline]
    fn add_needs(&self, need: &mut Need, block: usize, at: usize, since: Since) {
        let (operation, tokens) = (&self.operations.all[at], &self.encoder.tokens);
        let mut special = Need::default();
        for rule in bits(operation.rules) {
            let stated = &self.program.board.rules[rule];
            special.drains |= stated.pipes;
            need.results |= if stated.tokens { tokens.busy() } else { tokens.awaited_by(rule) };
        }
        if let (Step::Instruction(index), true) = (operation.step, operation.is_demanding) {
            self.add_demands(&mut special, Site::new(block, index));
        }
        // Unknown code that the block leaves for expects that no token is held.
        let is_last = at + 1 == self.operations.blocks[block].0.end;
        if is_last && self.program.exits.get(block).is_some_and(|exit| exit.leaves) {
            need.results |= tokens.busy();
        }
        self.add_register_needs(need, at);
        match since {
            Since::Anywhere => {
                need.drains |= special.drains;
                need.results |= special.results;
                need.sources |= special.sources;
            }
            Since::ChainStart { has_used_pipe } => need.drains |= special.drains && has_used_pipe,
        }
    }

    #[inline]
    fn add_register_needs(&self, need: &mut Need, at: usize) {
        let (Encoder { numbers, done, tokens, unfinished, .. }, operation) =
            (&self.encoder, &self.operations.all[at]);
        let key = if let Tracking::Token { key, .. } = operation.tracking { key } else { None };
        let (results, sources) = tokens.in_the_way(self.operations.touches(operation), key);
        (need.results, need.sources) = (need.results | results, need.sources | sources);
        for pipe in bits(*unfinished).filter(|&pipe| done[pipe] < numbers[pipe]) {
            if let Some(number) =
                self.operations.latest_conflict(pipe, done[pipe] + 1..numbers[pipe] + 1, at)
            {
                (need.pipes, need.numbers[pipe]) =
                    (need.pipes | 1 << pipe, need.numbers[pipe].max(number));
            }
        }
        if operation.roles.second & self.program.pair_waits.on_registers != 0 {
            self.add_pair_needs(need, operation);
        }
    }

    fn add_demands(&self, need: &mut Need, site: Site) {
        let tokens = &self.encoder.tokens;
        let token_of =
            |site: Site| self.demanded[&(site.block, site.index)].map_or(0, |token| 1 << token);
        for demand in self.program.given.demands_at(site) {
            match demand {
                Demand::Result(producer) => need.results |= token_of(producer) & tokens.busy(),
                Demand::Sources(producer) => need.sources |= token_of(producer) & tokens.reading(),
                Demand::Literal(wait) => {
                    need.drains |= wait.distance.is_some();
                    (need.results, need.sources) =
                        (need.results | wait.results, need.sources | wait.sources);
                }
            }
        }
    }

    /// Chooses the token for the operation at `at`.
    ///
    /// Taking a token waits for its previous holder, which saves a line if that wait is needed
    /// anyway. Otherwise an idle token is best, and the one that was taken longest ago is the least
    /// likely to be wanted by a loop.
    fn choose_token(&mut self, block: usize, at: usize, need: &Need, ready: i32) -> u8 {
        let (encoder, operation) = (&self.encoder, &self.operations.all[at]);
        let start = ready.max(encoder.now).max(encoder.due_of(need));
        // In a loop, an operation that writes no register must not save a line this way. The next
        // iteration's load would then wait for a store to finish.
        let may_save = self.plan.loop_depths[block] == 0
            || self.operations.touches(operation).iter().any(|it| it.writes);
        let lone = |set: Set| if set.is_power_of_two() && may_save { set } else { 0 };
        let saves_line = (lone(need.results) | lone(need.sources & !need.results))
            & !self.unsafe_to_take(operation);
        let is_chained = at > 0 && self.operations.all[at - 1].is_joined_to_next;
        let cost = |&token: &u8| {
            let (bit, token) = (1 << token, usize::from(token));
            let is_busy = encoder.tokens.busy() & bit != 0;
            let stall = if is_busy { (encoder.tokens.due[token].result - start).max(0) } else { 0 };
            let is_of_chain = is_chained
                && self.last_takers[token] > 0
                && self
                    .operations
                    .all
                    .get(self.last_takers[token] - 1..at)
                    .is_some_and(|it| it.iter().all(|it| it.is_joined_to_next));
            (
                is_of_chain,
                stall - if saves_line & bit != 0 { 2 * WAIT_CYCLES } else { 0 },
                is_busy,
                self.last_takers[token],
            )
        };
        let (all, takers) =
            (Set::MAX >> (Set::BITS - u32::from(self.token_count)), &self.last_takers);
        let idlest = bits(all & !encoder.tokens.busy())
            .min_by_key(|&token| takers[token])
            .filter(|_| !is_chained);
        let choices = idlest.map_or(all, |token| 1 << token | saves_line & all);
        let token = bits(choices).map(|token| token as u8).min_by_key(cost).unwrap_or(0);
        self.last_takers[usize::from(token)] = at + 1;
        token
    }

    fn hold(&mut self, token: u8, operation: &Operation, key: Option<u32>) {
        let is_distrusted = operation.roles.first & self.program.pair_waits.distrust_sources != 0;
        let touches = self.operations.touches(operation);
        let spared = self.guarded(operation.roles.second & self.program.pair_waits.own_line);
        self.encoder.tokens.hold(token, (operation, touches), key, is_distrusted, spared);
    }

    /// Updates the clock, the pipes and the tokens for an operation that issues in cycle `start`.
    #[inline]
    fn issue(&mut self, block: usize, at: usize, start: i32) {
        let (operation, encoder) = (&self.operations.all[at], &mut self.encoder);
        self.drains_next = bits(operation.rules).any(|rule| self.program.board.rules[rule].next);
        let Step::Instruction(index) = operation.step else {
            return encoder.now = start + WAIT_CYCLES;
        };
        let times = &self.timings.block(block).nodes[index];
        (self.starts[index], encoder.now, self.end) =
            (start, start + times.issue, self.end.max(start + times.drain));
        match (operation.tracking, self.tokens[at]) {
            (Tracking::InOrder { pipe, number }, _) => {
                encoder.count(pipe, number, start + times.latency)
            }
            (Tracking::Token { key, .. }, Some(token)) => {
                encoder.tokens.due[usize::from(token)] =
                    Due { sources: encoder.now, result: start + times.latency };
                self.hold(token, operation, key);
                self.last_takers[usize::from(token)] =
                    self.last_takers[usize::from(token)].max(at + 1);
                if let Some(known) = self.demanded.get_mut(&(block as u32, index as u32)) {
                    *known = Some(token);
                }
            }
            _ => {}
        }
    }
}
