//! Predicts how many general registers an allocator will take for a kernel, with the gaps that it leaves.
//!
//! The peak pressure is only a lower bound, because a value of several registers needs them side by side. This
//! model hands out registers as LLVM's greedy allocator does. A value that is copied from or to a physical
//! register goes first. Then come the long-lived values, and then the others in the order of the code. In both
//! groups larger values go first. Each takes the lowest registers that are free wherever its own are live.

use std::cmp::Reverse;
use std::ops::Range;

use rustc_hash::FxHashMap;
use sched_desc::tables::{Span, Tables, Trait};

use super::parts::live_runs;
use crate::analysis::{BlockId, GENERAL, ValueLiveness};
use crate::effects::{Effects, Lowered};
use crate::index::Id;
use crate::ir::Step;
use crate::place::low_bits;

/// A value of this many registers is allocated with the long-lived ones.
const LARGE_VALUE: u32 = 16;

/// What is assumed of the code that the allocator gets.
#[derive(Clone, Copy)]
pub struct Guess {
    /// Each life counts this many times its length. The allocator also counts the places from which earlier
    /// passes have moved or removed instructions, unless those have been cleared away.
    pub stretch: u32,
    /// Whether the clauses that may be replayed keep their sources. LLVM gives that up where registers are short.
    pub keeps_clause_sources: bool,
    /// Whether a value takes the registers of one that it is copied from or to, if they are free.
    pub follows_copies: bool,
}

/// One register of a value: the value's number, and the register's position within it.
type Part = (u32, u32);

/// A run of moments at which a part is live. A block has one moment at its start, and one after each instruction.
struct Life {
    part: Part,
    moments: Range<u32>,
}

pub struct FirstFit<'a> {
    tables: &'a Tables,
    effects: &'a Effects,
    liveness: &'a ValueLiveness,
    /// The parts that are live out of each block.
    leaving: Vec<Vec<Part>>,
    /// The register for each value that is copied from or to a physical one, as an argument is.
    wishes: FxHashMap<u32, u32>,
    /// The pairs of values of which one is copied to the same bytes of the other, both ways round, sorted.
    copies: Vec<(u32, u32)>,
}

impl<'a> FirstFit<'a> {
    pub fn new(tables: &'a Tables, effects: &'a Effects, liveness: &'a ValueLiveness) -> Self {
        let mut this = Self {
            tables,
            effects,
            liveness,
            leaving: Vec::new(),
            wishes: FxHashMap::default(),
            copies: Vec::new(),
        };
        let (code, size) = (effects.whole(), tables.files[GENERAL].bytes);
        for (_, copy) in code.code().filter(|it| it.1.opcode(tables).is(Trait::Copy)) {
            let mut places = code
                .effects_of(copy)
                .iter()
                .map(|it| it.place)
                .filter(|it| usize::from(it.file) == GENERAL);
            let Some((from, to)) = places.next().zip(places.next()) else { continue };
            let (value, other) = if from.is_virtual { (from, to) } else { (to, from) };
            if other.is_virtual
                && (value.start, value.value_bytes) == (other.start, other.value_bytes)
            {
                this.copies.extend([(value.value, other.value), (other.value, value.value)]);
            } else if value.is_virtual && !other.is_virtual && other.start >= value.start {
                this.wishes.entry(value.value).or_insert((other.start - value.start) / size);
            }
        }
        this.copies.sort_unstable();
        let mut crossing = FxHashMap::<u32, Vec<Part>>::default();
        for at in 0..effects.blocks().len() {
            let own = liveness.boundary(at).crossings.iter();
            let own: Vec<Part> = own
                .flat_map(|it| live_runs(it).flat_map(|run| this.parts(it.value, run)))
                .collect();
            for part in &own {
                let parts = crossing.entry(part.0).or_default();
                parts.extend(Some(part).filter(|it| !parts.contains(it)));
            }
            this.leaving.push(own);
        }
        // A value that only passes through a block keeps each part that leaves any other block.
        for (at, own) in this.leaving.iter_mut().enumerate() {
            let passing =
                liveness.all_crossings(at).into_iter().skip(liveness.boundary(at).crossings.len());
            for it in passing {
                own.extend(crossing.get(&it.value).into_iter().flatten());
            }
        }
        this
    }

    /// Lists the guesses that may give different results, for code whose old places have been cleared away.
    pub fn guesses(&self) -> Vec<Guess> {
        let likeliest = Guess { stretch: 1, keeps_clause_sources: true, follows_copies: true };
        let others = [
            (self.tables.replayed_clause > 0)
                .then_some(Guess { keeps_clause_sources: false, ..likeliest }),
            (!self.copies.is_empty()).then_some(Guess { follows_copies: false, ..likeliest }),
        ];
        [likeliest].into_iter().chain(others.into_iter().flatten()).collect()
    }

    /// Returns, for each block in its order, the number of general registers up to the highest in use there.
    pub fn registers_taken(&self, orders: &[&[Step]], guess: Guess) -> Vec<u32> {
        let longest_clause =
            if guess.keeps_clause_sources { self.tables.replayed_clause } else { 0 };
        let (mut lives, mut starts, mut calls) = (Vec::new(), vec![0], Vec::new());
        for (at, order) in orders.iter().enumerate() {
            starts.push(starts[at] + order.len() as u32 + 1);
            self.add_lives((at, order), starts[at], longest_clause, &mut lives);
            let is_call = |it: &(u32, &Lowered)| it.1.opcode(self.tables).is(Trait::Call);
            calls.extend(self.code((at, order), starts[at]).filter(is_call).map(|it| it.0));
        }
        lives.sort_unstable_by_key(|it| (it.part.0, it.moments.start));
        let branches: Vec<u32> =
            (1..orders.len()).filter(|&at| !self.only_runs_on(at)).map(|at| starts[at]).collect();
        let mut values: Vec<&[Life]> =
            lives.chunk_by(|one, other| one.part.0 == other.part.0).collect();
        values.sort_by_cached_key(|own| {
            let (first, mut last, mut length) = (own[0].moments.start, 0, 0);
            for Life { moments, .. } in *own {
                length += moments.end.saturating_sub(moments.start.max(last));
                last = last.max(moments.end);
            }
            let crosses = branches
                .get(branches.partition_point(|&it| it <= first))
                .is_some_and(|&it| it < last);
            let value = own[0].part.0;
            let is_long = crosses
                || length * guess.stretch > 2 * self.tables.files[GENERAL].allocatable
                || self.size(value) >= LARGE_VALUE;
            (
                !self.wishes.contains_key(&value),
                !is_long,
                Reverse(self.size(value)),
                Reverse(is_long.then_some(length)),
                first,
            )
        });

        let mut file =
            File { words: starts[orders.len()].div_ceil(u64::BITS) as usize, busy: Vec::new() };
        let mut bases = FxHashMap::default();
        for own in values {
            let step =
                if self.size(own[0].part.0) > 1 { self.tables.register_alignment } else { 1 };
            let fits = |base: &u32| {
                own.iter().all(|Life { part, moments }| {
                    let next_call = calls.get(calls.partition_point(|&it| it < moments.start));
                    file.is_free(base + part.1, moments)
                        && (next_call.is_none_or(|it| !moments.contains(it))
                            || self.outlasts_calls(base + part.1))
                })
            };
            let value = own[0].part.0;
            let copies = &self.copies[self.copies.partition_point(|it| it.0 < value)..];
            let partners = copies.iter().take_while(|it| it.0 == value && guess.follows_copies);
            let wishes = self
                .wishes
                .get(&value)
                .into_iter()
                .chain(partners.filter_map(|it| bases.get(&it.1)));
            let base = wishes.copied().chain((0..).step_by(step as usize)).find(fits).unwrap_or(0);
            bases.insert(value, base);
            own.iter().for_each(|it| file.take(base + it.part.1, &it.moments));
        }
        let highest =
            |block: &[u32]| (0..file.count()).rfind(|&it| !file.is_free(it, &(block[0]..block[1])));
        starts.windows(2).map(|it| highest(it).map_or(0, |register| register + 1)).collect()
    }

    /// Lists the instructions of a block in an order, each with its moment. `start` is the block's first moment.
    fn code(
        &self,
        (at, order): (usize, &[Step]),
        start: u32,
    ) -> impl Iterator<Item = (u32, &'a Lowered)> {
        let instructions = self.effects.block(at).instructions;
        (start + 1..).zip(order).filter_map(move |(moment, step)| match *step {
            Step::Instruction(index) if !instructions[index].role.is_dropped() => {
                Some((moment, &instructions[index]))
            }
            _ => None,
        })
    }

    /// Says whether a callee keeps a register. One beyond the file stands for a spill, which also outlasts it.
    fn outlasts_calls(&self, register: u32) -> bool {
        let file = &self.tables.files[GENERAL];
        let holds = |it: &Span| {
            usize::from(it.file) == GENERAL && (it.start..it.end).contains(&(register * file.bytes))
        };
        register >= file.count
            || self.tables.callee_saved.is_empty()
            || self.tables.callee_saved.iter().any(holds)
    }

    /// Walks a block backwards from its end, and adds the lives within it. `start` is its first moment.
    fn add_lives(
        &self,
        (at, order): (usize, &[Step]),
        start: u32,
        longest_clause: u32,
        lives: &mut Vec<Life>,
    ) {
        let (block, end) = (self.effects.block(at), start + order.len() as u32 + 1);
        let code: Vec<_> = self.code((at, order), start).collect();
        let family = |it: &(u32, &Lowered)| usize::from(it.1.opcode(self.tables).family);
        let runs = code.chunk_by(|one, other| {
            family(one) == family(other) && self.tables.families[family(one)].clause_cycles > 0
        });
        let clauses: Vec<_> =
            runs.flat_map(|run| run.chunks(longest_clause.max(1) as usize)).collect();
        // This has the moment at which each live part's life ends.
        let mut open: FxHashMap<Part, u32> =
            self.leaving[at].iter().map(|&part| (part, end)).collect();
        for (clause, &(moment, lowered)) in
            clauses.iter().flat_map(|clause| clause.iter().map(move |it| (clause, it))).rev()
        {
            let outlives_results =
                clause.len() > 1 || lowered.opcode(self.tables).is(Trait::WritesEarly);
            let last_read = clause[clause.len() - 1].0 + u32::from(outlives_results);
            for effect in block.effects_of(lowered).iter().rev().filter(|it| it.place.is_virtual) {
                for part in self.parts(effect.place.value, effect.place.byte_range()) {
                    if !effect.writes() {
                        open.entry(part)
                            .and_modify(|end| *end = last_read.max(*end))
                            .or_insert(last_read);
                    } else if effect.is_sure || !open.contains_key(&part) {
                        lives.push(Life {
                            part,
                            moments: moment..open.remove(&part).unwrap_or(moment + 1),
                        });
                    }
                }
            }
        }
        lives.extend(open.drain().map(|(part, end)| Life { part, moments: start..end }));
    }

    /// Returns the number of general registers of a value, which is 0 for a value of another file.
    fn size(&self, value: u32) -> u32 {
        let whole = self.liveness.place(value).filter(|it| usize::from(it.file) == GENERAL);
        whole.map_or(0, |it| it.end.div_ceil(self.tables.files[GENERAL].bytes))
    }

    fn parts(&self, value: u32, bytes: Range<u32>) -> impl Iterator<Item = Part> + use<> {
        let register = self.tables.files[GENERAL].bytes;
        (bytes.start / register..bytes.end.div_ceil(register).min(self.size(value)))
            .map(move |it| (value, it))
    }

    /// Says whether a block and the one before it are joined by an edge that is the only one of both.
    fn only_runs_on(&self, at: usize) -> bool {
        let (flow, [previous, own]) = (&self.liveness.flow, [at - 1, at].map(BlockId::at));
        flow.successors.get(previous) == [own] && flow.predecessors.get(own) == [previous]
    }
}

/// The moments at which each register is in use, as a row of bits for each register.
struct File {
    words: usize,
    busy: Vec<u64>,
}

impl File {
    fn count(&self) -> u32 {
        (self.busy.len() / self.words) as u32
    }

    /// Lists the words of a register's row that these moments touch, each with the mask of those moments.
    fn masks(
        &self,
        register: u32,
        moments: &Range<u32>,
    ) -> impl Iterator<Item = (usize, u64)> + use<> {
        let (row, Range { start, end }) = (register as usize * self.words, moments.clone());
        (start / u64::BITS..end.div_ceil(u64::BITS)).map(move |word| {
            let (low, high) = (start.max(word * u64::BITS), end.min((word + 1) * u64::BITS));
            (row + word as usize, low_bits(high - low) << (low % u64::BITS))
        })
    }

    fn is_free(&self, register: u32, moments: &Range<u32>) -> bool {
        self.masks(register, moments)
            .all(|(at, mask)| self.busy.get(at).is_none_or(|it| it & mask == 0))
    }

    fn take(&mut self, register: u32, moments: &Range<u32>) {
        self.busy.resize(self.busy.len().max((register as usize + 1) * self.words), 0);
        self.masks(register, moments).for_each(|(at, mask)| self.busy[at] |= mask);
    }
}
