//! Spreads an instruction's waits over its own line, free room on the lines before it, and new sync
//! lines.

use sched_desc::tables::{self, MAX_PIPES, MAX_TOKENS};

use super::operations::Numbers;
use super::tokens::{Set, Tokens};
use crate::index::bits;
use crate::ir::Step;
use crate::machine::Pipe;
use crate::targets::intel::scoreboard::{Pipes, Program, SyncForm, WAIT_CYCLES, Wait, WaitedStep};

/// The most lines by which a wait moves up. It is limited because real latencies are longer than the
/// model's.
const REACH: usize = 8;

/// Everything that an instruction must wait for, before it is spread over lines.
#[derive(Clone, Copy, Default)]
pub struct Need {
    /// A bit for each in-order pipe that must be waited for.
    pub pipes: u8,
    /// For each pipe in `pipes`, the number of the instruction that must be done.
    pub numbers: Numbers,
    /// Whether the first line must wait for all pipes, whatever is in them.
    pub drains: bool,
    pub results: Set,
    pub sources: Set,
    /// Tokens whose holders must be done, or else have their sources read again.
    pub rereads: Set,
}

/// The properties of a line that limit which waits it can hold.
#[derive(Clone, Copy, Default)]
pub struct Carrier<'a> {
    /// The line's pipe, if that pipe has tokens.
    pub pipe: Option<&'a tables::Pipe>,
    pub token: Option<u8>,
    pub implied: u8,
    /// Whether a rule says that the line's waits may be skipped. No later wait is moved onto such a line.
    pub is_unsure: bool,
}

/// The facts about a recent line that decide whether a later wait can move onto it.
#[derive(Clone, Copy, Default)]
struct Open<'a> {
    start: i32,
    carrier: Carrier<'a>,
    /// The in-order pipe whose count of instructions the line raised, if any.
    counted: Option<u8>,
}

/// One way to write a `Need`: the instruction's own wait, and up to three sync lines before it. Those
/// hold a distance, a list of results and a list of sources.
#[derive(Clone, Copy, Default)]
struct Spelling {
    /// The wait of each sync line, with the cycle in which that wait ends.
    syncs: [(i32, Wait); 3],
    count: usize,
    own: Wait,
    start: i32,
}

/// The state of the walk through one block.
pub struct Encoder<'a> {
    pub program: &'a Program<'a>,
    pub tokens: Tokens,
    pub numbers: Numbers,
    /// For each pipe, the number up to which all instructions are known to be done.
    pub done: Numbers,
    /// For each pipe and number, the cycle in which the model has that instruction done. Instructions
    /// of earlier blocks count as done in cycle 0.
    pub due: [Vec<i32>; MAX_PIPES],
    /// The value of `numbers` at the start of the block.
    pub first_numbers: Numbers,
    pub lines: Vec<WaitedStep>,
    pub now: i32,
    /// A bit for each in-order pipe.
    in_order: u8,
    /// A bit for each in-order pipe that may have an instruction in flight.
    pub unfinished: u8,
    /// The latest lines, in a ring.
    open: [Open<'a>; REACH],
    /// The first line that a wait may still be put on.
    first_open: usize,
    /// For each token, the first line after its holder.
    taken_before: [usize; MAX_TOKENS],
}

impl<'a> Encoder<'a> {
    pub fn new(program: &'a Program<'a>, counts: Numbers) -> Self {
        Self {
            program,
            tokens: Tokens::default(),
            numbers: Numbers::default(),
            done: [0; MAX_PIPES],
            due: counts.map(|count| vec![0; count as usize + 1]),
            first_numbers: [0; MAX_PIPES],
            lines: Vec::new(),
            now: 0,
            unfinished: 0,
            in_order: program.board.in_order_pipes,
            open: Default::default(),
            first_open: 0,
            taken_before: [0; MAX_TOKENS],
        }
    }

    pub fn start_block(&mut self, numbers: Numbers, done: Numbers, lines: Vec<WaitedStep>) {
        (self.numbers, self.first_numbers, self.done, self.lines, self.now) =
            (numbers, numbers, done, lines, 0);
        self.lines.clear();
        self.unfinished = self.in_order;
        self.taken_before = [0; MAX_TOKENS];
        self.close_lines();
    }

    /// Stops any later wait from moving onto the lines written so far.
    pub fn close_lines(&mut self) {
        self.first_open = self.lines.len();
    }

    /// Records that the latest line is instruction `number` of an in-order pipe, and is done in cycle
    /// `due`.
    #[inline]
    pub fn count(&mut self, pipe: u8, number: u32, due: i32) {
        let at = usize::from(pipe);
        self.open[(self.lines.len() - 1) % REACH].counted =
            (self.numbers[at] != number).then_some(pipe);
        (self.numbers[at], self.due[at][number as usize]) = (number, due);
        // A joined instruction shares its number with the one before, and that number may already
        // have been waited for.
        self.done[at] = self.done[at]
            .min(number - 1)
            .max(number.saturating_sub(self.program.board.pipes[at].in_flight.into()));
        self.unfinished |= 1 << pipe;
    }

    fn is_single_pipe(&self) -> bool {
        self.program.board.all_letter.is_empty()
    }

    fn pipes_of(&self, wait: &Wait, implied: u8) -> u32 {
        match wait.distance {
            None => 0,
            Some((Pipes::One(Pipe(pipe)), _)) => 1 << pipe,
            Some((Pipes::Implied, _)) if !self.is_single_pipe() => {
                u32::from(implied) * u32::from(implied.is_power_of_two())
            }
            Some(_) => self.in_order.into(),
        }
    }

    /// Returns the cycle in which the model lets a line with this wait issue, if the line comes after
    /// the instructions up to `numbers`.
    #[inline]
    fn due(&self, wait: &Wait, implied: u8, numbers: &Numbers) -> i32 {
        let due = &self.tokens.due;
        let results =
            bits(wait.finished_tokens() & self.tokens.busy()).map(|token| due[token].result);
        let mut latest = results
            .chain(bits(wait.sources & self.tokens.reading()).map(|token| due[token].sources))
            .fold(0, i32::max);
        let distance = wait.distance.map_or(0, |it| u32::from(it.1));
        for pipe in bits(self.pipes_of(wait, implied)) {
            let number = (numbers[pipe] + 1).saturating_sub(distance);
            if number > self.first_numbers[pipe] {
                latest = latest.max(self.due[pipe][number as usize]);
            }
        }
        latest
    }

    /// Returns the earliest cycle in which all of `need` is met.
    pub fn due_of(&self, need: &Need) -> i32 {
        let tokens = Wait { results: need.results, sources: need.sources, ..Wait::default() };
        let each = bits(need.pipes).map(|pipe| self.distance(need, 1 << pipe, &self.numbers));
        each.chain([tokens]).map(|wait| self.due(&wait, 0, &self.numbers)).fold(0, i32::max)
    }

    /// Returns a wait with the one distance that covers `need` in all of `pipes`.
    #[inline]
    pub fn distance(&self, need: &Need, pipes: u8, numbers: &Numbers) -> Wait {
        let nearest = bits(pipes).map(|pipe| numbers[pipe] + 1 - need.numbers[pipe]).min();
        let scope = match pipes.is_power_of_two() {
            _ if self.is_single_pipe() => Pipes::Implied,
            true => Pipes::One(Pipe(pipes.trailing_zeros() as u8)),
            false => Pipes::All,
        };
        let distance =
            nearest.map(|it| (scope, it.min(self.program.board.longest_distance.into()) as u8));
        Wait { distance, ..Wait::default() }
    }

    /// Returns `wait` in a form that the line can hold, or `None` if there is none. If necessary, the
    /// distance is spelled for the implied pipe or for all pipes.
    #[inline]
    fn fitted(&self, wait: Wait, carrier: &Carrier<'_>) -> Option<Wait> {
        let fits = |wait: &Wait| match carrier.pipe {
            // Even when such a line takes no token, it can safely hold only the waits that it could
            // hold beside one.
            Some(pipe) if wait.token.is_none() && !pipe.chains_share_token => {
                self.program.can_encode(Some(pipe), &Wait { token: Some(0), ..*wait })
            }
            pipe => self.program.can_encode(pipe, wait),
        };
        if fits(&wait) {
            return Some(wait);
        }
        let (pipes, distance) = wait.distance?;
        let is_implied = pipes.bit() == u16::from(carrier.implied);
        let spellings =
            [is_implied.then_some(Pipes::Implied), (!self.is_single_pipe()).then_some(Pipes::All)];
        spellings
            .into_iter()
            .flatten()
            .map(|pipes| Wait { distance: Some((pipes, distance)), ..wait })
            .find(fits)
    }

    /// Adds the lines for `step`, whose operands are there in cycle `ready`, and returns the cycle in
    /// which it issues. Without a `step`, it adds only sync lines.
    #[inline]
    pub fn encode(
        &mut self,
        step: Option<Step>,
        mut need: Need,
        carrier: Carrier<'a>,
        ready: i32,
    ) -> i32 {
        let taken = carrier.token.map_or(0, |token| 1 << token);
        if need.results != Set::MAX {
            (need.results, need.sources) =
                (need.results & !taken, need.sources & !taken & !need.results);
        }
        let ready = ready.max(self.now);
        let plain = Wait {
            token: carrier.token,
            results: need.results,
            sources: need.sources,
            ..self.distance(&need, need.pipes, &self.numbers)
        };
        let direct = self.fitted(plain, &carrier).filter(|_| !need.drains && step.is_some());
        let start = direct.map(|wait| ready.max(self.due(&wait, carrier.implied, &self.numbers)));
        let (own, start) = match direct.zip(start) {
            // A distance in all pipes may wait for more than it must.
            Some((wait, start))
                if start == ready || !matches!(wait.distance, Some((Pipes::All, _))) =>
            {
                (wait, start)
            }
            _ => self.spread(need, &carrier, step.is_some(), ready),
        };
        if step.is_some() {
            self.push(WaitedStep::new(step, own), carrier, start);
        }
        start
    }

    /// Moves parts of `need` onto earlier lines where that helps, and adds sync lines for the parts
    /// that the instruction cannot hold. Returns the instruction's own wait and the cycle in which it
    /// issues.
    #[inline(never)]
    fn spread(
        &mut self,
        mut need: Need,
        carrier: &Carrier<'a>,
        has_line: bool,
        ready: i32,
    ) -> (Wait, i32) {
        let mut best = self.best_spelling(&need, carrier, has_line, ready);
        while (best.count > 0 || best.start > ready.max(self.due_of(&need)))
            && !need.drains
            && self.move_one_up(&mut need)
        {
            best = self.best_spelling(&need, carrier, has_line, ready);
        }
        for &(due, wait) in &best.syncs[..best.count] {
            let start = self.now.max(due);
            self.push(WaitedStep::new(None, wait), Carrier::default(), start);
            self.now = start + WAIT_CYCLES;
        }
        (best.own, best.start)
    }

    /// Appends a line, and records which instructions are known to be done once it has issued.
    #[inline]
    pub fn push(&mut self, line: WaitedStep, carrier: Carrier<'a>, start: i32) {
        let at = self.lines.len();
        if line.wait != Wait::default() {
            self.learn(&line.wait, carrier.implied, &{ self.numbers });
        }
        if let SyncForm::Rereads(_) = line.form {
            self.tokens.release(line.wait.sources);
        }
        if let Some(token) = line.wait.token {
            self.taken_before[usize::from(token)] = at + 1;
        }
        self.open[at % REACH] = Open { start, carrier, counted: None };
        self.first_open = if line.is_fixed { at + 1 } else { self.first_open };
        self.lines.push(line);
    }

    /// Does the work of `encode` for the usual case: a line that neither takes a token nor waits for
    /// one. `need` is the pipe and the number of the one instruction that it waits for, if any.
    #[inline]
    pub fn encode_in_order(
        &mut self,
        step: Step,
        need: Option<(usize, u32)>,
        implied: u8,
        ready: i32,
    ) -> i32 {
        let (mut wait, mut start) = (Wait::default(), ready.max(self.now));
        if let Some((pipe, number)) = need {
            let next = self.numbers[pipe] + 1;
            let distance = (next - number).min(self.program.board.longest_distance.into());
            let scope =
                if self.is_single_pipe() { Pipes::Implied } else { Pipes::One(Pipe(pipe as u8)) };
            (wait.distance, self.done[pipe]) = (Some((scope, distance as u8)), next - distance);
            if self.done[pipe] > self.first_numbers[pipe] {
                start = start.max(self.due[pipe][self.done[pipe] as usize]);
            }
            self.unfinished &= !(u8::from(distance == 1) << pipe);
        }
        self.open[self.lines.len() % REACH] =
            Open { start, carrier: Carrier { implied, ..Carrier::default() }, counted: None };
        self.lines.push(WaitedStep::new(Some(step), wait));
        start
    }

    /// Records which instructions are known to be done once `wait` has ended.
    #[inline]
    fn learn(&mut self, wait: &Wait, implied: u8, numbers: &Numbers) {
        self.tokens.wait(wait.finished_tokens(), wait.sources);
        let distance = wait.distance.map_or(0, |it| u32::from(it.1));
        for pipe in bits(self.pipes_of(wait, implied)) {
            self.done[pipe] = self.done[pipe].max((numbers[pipe] + 1).saturating_sub(distance));
        }
    }

    /// Records that the latest line is the last holder of `token` so far. Several instructions of a
    /// chain may share one token.
    pub fn note_holder(&mut self, token: u8) {
        self.taken_before[usize::from(token)] = self.lines.len();
    }

    /// Tries each choice of the waits that the instruction holds itself, and returns the cheapest
    /// spelling.
    fn best_spelling(
        &self,
        need: &Need,
        carrier: &Carrier<'_>,
        has_line: bool,
        ready: i32,
    ) -> Spelling {
        let due = &self.tokens.due;
        let last_result = bits(need.results)
            .max_by_key(|&token| due[token].result)
            .map(|token| 1 << token)
            .filter(|_| need.results != Set::MAX);
        let last_source = bits(need.sources)
            .max_by_key(|&token| due[token].sources)
            .map(|token| 1 << token)
            .filter(|_| need.sources != Set::MAX);
        let may_wait = has_line && carrier.token.is_none();
        let tokens = [
            last_result.map(|it| (it, 0)),
            last_source.map(|it| (0, it)),
            last_source.map(|it| (it, 0)),
        ];
        let tokens = tokens.into_iter().flatten().filter(|_| may_wait).chain([(0, 0)]);
        let singles =
            bits(need.pipes).map(|pipe| 1 << pipe).filter(|&it| it != need.pipes && !need.drains);
        let all_pipes = if need.drains { self.in_order } else { need.pipes };
        let pipes =
            [all_pipes].into_iter().chain(singles).filter(|&it| it != 0 && has_line).chain([0]);
        let each = pipes.flat_map(|pipes| {
            tokens
                .clone()
                .filter_map(move |tokens| self.spelling(need, carrier, pipes, tokens, ready))
        });
        // The last choice puts no wait on the instruction, and so always fits. A sync line is charged
        // for its size as well as for its time.
        each.min_by_key(|it| (it.start + it.count as i32, it.count)).unwrap_or_default()
    }

    /// Returns the spelling in which the instruction holds the distance for `pipes` and the given
    /// token waits, and sync lines hold the rest. Returns `None` if that is not possible.
    fn spelling(
        &self,
        need: &Need,
        carrier: &Carrier<'_>,
        pipes: u8,
        (results, sources): (Set, Set),
        ready: i32,
    ) -> Option<Spelling> {
        let (numbers, nothing) = (&self.numbers, Wait::default());
        let drain = Wait {
            distance: Some((if self.is_single_pipe() { Pipes::Implied } else { Pipes::All }, 1)),
            ..nothing
        };
        let (held, mut rest) = match (need.drains, pipes) {
            (true, 0) => (nothing, drain),
            (true, _) => (drain, nothing),
            (false, _) => (
                self.distance(need, pipes, numbers),
                self.distance(need, need.pipes & !pipes, numbers),
            ),
        };
        let own = self.fitted(Wait { token: carrier.token, results, sources, ..held }, carrier)?;
        let own_due = ready.max(self.due(&own, carrier.implied, numbers));
        let mut lists = [
            Wait { results: need.results & !results, ..nothing },
            Wait { sources: need.sources & !(results | sources), ..nothing },
        ];
        // One list of results can replace both lists, if waiting for all those holders to be done
        // causes no further delay.
        let merged = Wait { results: lists[0].results | lists[1].sources, ..nothing };
        if lists[0].results != 0
            && self.due(&merged, 0, numbers)
                <= self.due(&lists[0], 0, numbers).max(own_due - WAIT_CYCLES)
        {
            lists = [merged, nothing];
        }
        let mut spelling = Spelling { own, ..Spelling::default() };
        for list in lists.into_iter().filter(|list| *list != nothing) {
            let both = Wait { distance: rest.distance, ..list };
            let line = if self.fits_sync(&both) { both } else { list };
            rest.distance = rest.distance.filter(|_| line.distance.is_none());
            spelling.syncs[spelling.count] = (self.due(&line, 0, numbers), line);
            spelling.count += 1;
        }
        if rest != nothing {
            spelling.syncs[spelling.count] = (self.due(&rest, 0, numbers), rest);
            spelling.count += 1;
        }
        if need.drains && pipes != 0 && spelling.count > 0 {
            return None;
        }
        let syncs = &mut spelling.syncs[..spelling.count];
        syncs.sort_unstable_by_key(|(due, wait)| (!(need.drains && wait.distance.is_some()), *due));
        spelling.start =
            own_due.max(syncs.iter().fold(self.now, |now, (due, _)| now.max(*due) + WAIT_CYCLES));
        Some(spelling)
    }

    /// Says whether one sync line can hold `wait`. Several tokens are written as a list among the
    /// operands, which leaves the annotation free for any distance.
    fn fits_sync(&self, wait: &Wait) -> bool {
        let is_list = (wait.results == 0 || wait.sources == 0)
            && (wait.results | wait.sources).count_ones() > 1;
        is_list || self.program.can_encode(None, wait)
    }

    /// Moves one part of `need` onto an earlier line that has room for it and is not delayed by it.
    /// Returns whether a part has moved.
    fn move_one_up(&mut self, need: &mut Need) -> bool {
        if need.results == Set::MAX || need.sources == Set::MAX {
            return false;
        }
        let mut numbers = self.numbers;
        for line in
            (self.first_open.max(self.lines.len().saturating_sub(REACH))..self.lines.len()).rev()
        {
            let (open, old) = (self.open[line % REACH], self.lines[line].wait);
            open.counted.inspect(|&pipe| numbers[usize::from(pipe)] -= 1);
            let taken = |token: &usize| self.taken_before[*token] <= line;
            let results = bits(need.results)
                .filter(taken)
                .map(|token| Wait { results: old.results | 1 << token, ..old });
            let sources = bits(need.sources)
                .filter(taken)
                .map(|token| Wait { sources: old.sources | 1 << token, ..old });
            let issued = bits(need.pipes).filter(|&pipe| need.numbers[pipe] <= numbers[pipe]);
            let distances = issued.filter_map(|pipe| {
                let new = self.distance(need, 1 << pipe, &numbers).distance?;
                let covers_old = old.distance.is_none_or(|it| {
                    self.pipes_of(&old, open.carrier.implied) == 1 << pipe && new.1 <= it.1
                });
                covers_old.then_some(Wait { distance: Some(new), ..old })
            });
            let fit = |wait: Wait| match self.lines[line].step {
                None => self.fits_sync(&wait).then_some(wait),
                Some(_) => self.fitted(wait, &open.carrier).filter(|_| !open.carrier.is_unsure),
            };
            // Only the added wait is timed, as the line's own token has a new holder by now.
            let is_free = |wait: &Wait| {
                self.due(
                    &Wait {
                        token: None,
                        results: wait.results & !old.results,
                        sources: wait.sources & !old.sources,
                        ..*wait
                    },
                    open.carrier.implied,
                    &numbers,
                ) <= open.start
            };
            let Some(wait) = results
                .chain(sources)
                .chain(distances)
                .filter(|it| *it != old)
                .filter_map(fit)
                .find(is_free)
            else {
                continue;
            };
            self.lines[line].wait = wait;
            let added = Wait {
                token: None,
                results: wait.results & !old.results,
                sources: wait.sources & !old.sources,
                ..wait
            };
            self.learn(&added, open.carrier.implied, &numbers);
            (need.results, need.sources) =
                (need.results & !added.results, need.sources & !added.sources);
            need.pipes = bits(need.pipes)
                .filter(|&pipe| need.numbers[pipe] > self.done[pipe])
                .fold(0, |all, pipe| all | 1 << pipe);
            return true;
        }
        false
    }
}
