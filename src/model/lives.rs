//! Finds the moments at which each register of each general value is live, for one order of a kernel.

use std::ops::Range;

use rustc_hash::FxHashMap;
use sched_desc::tables::{Tables, Trait};

use super::parts::live_runs;
use crate::analysis::{GENERAL, ValueLiveness};
use crate::effects::{Effects, Lowered, LoweredBlock};
use crate::ir::Step;

/// A run of moments at which one register of a value is live. A block has one moment at its start, and one
/// after each instruction.
#[derive(Clone, Default)]
pub struct Life {
    /// The register's position within its value.
    pub part: u32,
    pub moments: Range<u32>,
}

/// A value of the general file.
pub struct Value {
    pub number: u32,
    /// The value's registers, in a count that runs through all values.
    parts: Range<u32>,
}

impl Value {
    pub fn size(&self) -> u32 {
        self.parts.len() as u32
    }
}

/// The facts about a kernel's general values that hold in every order.
pub struct Values<'a> {
    tables: &'a Tables,
    effects: &'a Effects,
    pub all: Vec<Value>,
    /// The index in `all` for each value's number.
    pub indices: FxHashMap<u32, usize>,
    /// The index of the value that each part belongs to.
    owners: Vec<u32>,
    /// The parts that are live out of each block.
    leaving: Vec<Vec<u32>>,
}

/// The lives of all values in one order.
pub struct Lives {
    /// The first moment of each block, and then the moment after the last block.
    pub block_starts: Vec<u32>,
    pub calls: Vec<u32>,
    /// The lives of one value after another. Each value's start with its earliest.
    all: Vec<Life>,
    value_starts: Vec<usize>,
}

impl Lives {
    pub fn of(&self, value: usize) -> &[Life] {
        &self.all[self.value_starts[value]..self.value_starts[value + 1]]
    }
}

/// Lists the instructions of a block in an order, each with its position.
pub fn in_order<'a>(block: &LoweredBlock<'a>, order: &[Step]) -> Vec<(u32, &'a Lowered)> {
    let instruction = |(position, step): (u32, &Step)| match *step {
        Step::Instruction(index) => Some((position, &block.instructions[index])),
        Step::Filler => None,
    };
    (0..).zip(order).filter_map(instruction).filter(|it| !it.1.role.is_dropped()).collect()
}

/// Cuts code into its clauses. An instruction of a family that forms no clauses stands alone.
pub fn clauses<'c, 'a>(
    tables: &Tables,
    code: &'c [(u32, &'a Lowered)],
) -> impl Iterator<Item = &'c [(u32, &'a Lowered)]> {
    let family = |it: &(u32, &Lowered)| usize::from(it.1.opcode(tables).family);
    code.chunk_by(move |one, other| {
        family(one) == family(other) && tables.families[family(one)].clause_cycles > 0
    })
}

impl<'a> Values<'a> {
    pub fn new(tables: &'a Tables, effects: &'a Effects, liveness: &ValueLiveness) -> Self {
        let (all, indices, owners, leaving) = Default::default();
        let mut this = Self { tables, effects, all, indices, owners, leaving };
        let code = effects.whole();
        for place in code.code().flat_map(|it| code.effects_of(it.1)).map(|it| it.place) {
            if place.is_virtual && usize::from(place.file) == GENERAL {
                this.indices.entry(place.value).or_insert_with(|| {
                    let bytes = liveness.place(place.value).map_or(0, |it| it.end);
                    let (index, first) = (this.all.len(), this.owners.len() as u32);
                    let end = first + bytes.div_ceil(tables.files[GENERAL].bytes);
                    this.all.push(Value { number: place.value, parts: first..end });
                    this.owners.resize(end as usize, index as u32);
                    index
                });
            }
        }
        let mut leaves_any_block = vec![false; this.owners.len()];
        for at in 0..effects.blocks().len() {
            let own = liveness.boundary(at).crossings.iter();
            let own: Vec<u32> = own
                .flat_map(|it| live_runs(it).flat_map(|run| this.parts(it.value, run)))
                .collect();
            own.iter().for_each(|&part| leaves_any_block[part as usize] = true);
            this.leaving.push(own);
        }
        // A value that only passes through a block keeps each part that leaves any other block.
        for at in 0..effects.blocks().len() {
            for it in &liveness.all_crossings(at)[liveness.boundary(at).crossings.len()..] {
                let parts = this.parts(it.value, 0..u32::MAX);
                this.leaving[at].extend(parts.filter(|&part| leaves_any_block[part as usize]));
            }
        }
        this
    }

    /// Returns the parts that hold these bytes of a value. A value of another file has none.
    fn parts(&self, number: u32, bytes: Range<u32>) -> Range<u32> {
        let register = self.tables.files[GENERAL].bytes;
        self.indices.get(&number).map_or(0..0, |&index| {
            let Range { start, end } = self.all[index].parts;
            start + bytes.start / register
                ..end.min(start.saturating_add(bytes.end.div_ceil(register)))
        })
    }

    /// Finds the lives in these orders. The sources of a clause stay live until its end, which comes after at
    /// most `longest_clause` instructions.
    pub fn lives(&self, orders: &[&[Step]], longest_clause: u32) -> Lives {
        let mut block_starts = vec![0];
        for (at, order) in orders.iter().enumerate() {
            block_starts.push(block_starts[at] + order.len() as u32 + 1);
        }
        // The code is walked backwards. `ends` has the moment at which each part's life ends, or 0 if it is
        // not live.
        let (mut found, mut calls, mut ends) = (Vec::new(), Vec::new(), vec![0; self.owners.len()]);
        for (at, order) in orders.iter().enumerate().rev() {
            let (block, start) = (self.effects.block(at), block_starts[at]);
            let (code, mut opened) = (in_order(&block, order), self.leaving[at].clone());
            opened.iter().for_each(|&part| ends[part as usize] = block_starts[at + 1]);
            let clauses: Vec<_> = clauses(self.tables, &code)
                .flat_map(|it| it.chunks(longest_clause.max(1) as usize))
                .collect();
            for (clause, &(position, lowered)) in
                clauses.iter().flat_map(|clause| clause.iter().map(move |it| (clause, it))).rev()
            {
                let (opcode, moment) = (lowered.opcode(self.tables), start + 1 + position);
                calls.extend(opcode.is(Trait::Call).then_some(moment));
                let outlives_results = clause.len() > 1 || opcode.is(Trait::WritesEarly);
                let last_read =
                    start + 1 + clause[clause.len() - 1].0 + u32::from(outlives_results);
                for effect in
                    block.effects_of(lowered).iter().rev().filter(|it| it.place.is_virtual)
                {
                    for part in self.parts(effect.place.value, effect.place.byte_range()) {
                        let end = &mut ends[part as usize];
                        if !effect.writes() {
                            opened.extend((*end == 0).then_some(part));
                            *end = last_read.max(*end);
                        } else if effect.is_sure || *end == 0 {
                            found.push((part, moment..std::mem::take(end).max(moment + 1)));
                        }
                    }
                }
            }
            for part in opened {
                if let end @ 1.. = std::mem::take(&mut ends[part as usize]) {
                    found.push((part, start..end));
                }
            }
        }

        let mut value_starts = vec![0; self.all.len() + 1];
        found.iter().for_each(|it| value_starts[self.owners[it.0 as usize] as usize] += 1);
        (1..value_starts.len()).for_each(|at| value_starts[at] += value_starts[at - 1]);
        let mut all = vec![Life::default(); found.len()];
        for (part, moments) in found {
            let owner = self.owners[part as usize] as usize;
            value_starts[owner] -= 1;
            all[value_starts[owner]] = Life { part: part - self.all[owner].parts.start, moments };
        }
        Lives { block_starts, calls, all, value_starts }
    }
}
