//! Which bytes of the physical registers may still be read, at the edges of each block.
//!
//! With SIMD control flow a masked write ends a byte's life for the lanes that run, and no others.
//! So two sets flow backwards: bytes that a masked read may see, which any sure write ends, and
//! bytes that an unmasked read may see, which only an unmasked one ends. Lanes that wait at a join,
//! or for a call to return, keep all that is live there while the others run.

use sched_desc::tables::{Access, Barrier, Tables, Trait};

use super::flow::{BlockId, Flow};
use crate::effects::{Effects, LoweredBlock};
use crate::error::Error;
use crate::index::{ById, Id};
use crate::ir::{CELL_BYTES, CELL_SHIFT, Exit, Place};
use crate::limits;
use crate::scratch::refill;

/// A bit for each byte of every register file.
#[derive(Clone, PartialEq, Eq)]
struct Bytes(Vec<u64>);

impl Bytes {
    fn add(&mut self, other: &Self) -> bool {
        let mut grew = false;
        for (own, more) in self.0.iter_mut().zip(&other.0) {
            grew |= more & !*own != 0;
            *own |= more;
        }
        grew
    }
}

#[derive(Clone, PartialEq, Eq)]
struct Live {
    by_lane: Bytes,
    unmasked: Bytes,
}

impl Live {
    fn add(&mut self, other: &Self) -> bool {
        self.by_lane.add(&other.by_lane) | self.unmasked.add(&other.unmasked)
    }
}

pub struct RegisterLiveness<'a> {
    tables: &'a Tables,
    /// Where each register file starts in a set, in words.
    first_words: Vec<usize>,
    everything: Bytes,
    live_in: ById<BlockId, Live>,
    live_out: ById<BlockId, Live>,
}

impl<'a> RegisterLiveness<'a> {
    pub fn new(
        tables: &'a Tables,
        effects: &Effects,
        flow: &Flow,
        exits: &[Exit],
    ) -> Result<Self, Error> {
        debug_assert_eq!(exits.len(), flow.postorder.len());
        let (mut first_words, mut words) = (Vec::new(), 0);
        for file in tables.files.iter().filter(|file| !file.memory) {
            first_words.push(words);
            words += file.total_bytes().div_ceil(CELL_BYTES) as usize;
        }
        if words * exits.len() > limits::LIVE_REGISTER_WORDS {
            return Err(Error::general(
                "too many blocks to follow this machine's registers through",
            ));
        }
        let nothing = Live { by_lane: Bytes(vec![0; words]), unmasked: Bytes(vec![0; words]) };
        let (live_in, live_out) = Default::default();
        let mut liveness = Self {
            tables,
            first_words,
            everything: Bytes(vec![u64::MAX; words]),
            live_in,
            live_out,
        };
        refill(&mut liveness.live_in, exits.len(), nothing.clone());
        refill(&mut liveness.live_out, exits.len(), nothing.clone());
        let (callers, mut steps) = (Callers::find(flow, exits), 0);
        let mut spend = |blocks: usize| {
            steps += words * blocks;
            let too_long = || Error::general("too many registers are live across too many blocks");
            if steps > limits::LIVENESS_STEPS { Err(too_long()) } else { Ok(()) }
        };
        while liveness.sweep(effects, flow, exits, &callers, &nothing) {
            spend(exits.len())?;
        }
        for (meanwhile, target) in waiting_lanes(flow, exits) {
            spend(meanwhile.len())?;
            let kept = liveness.live_in[target].by_lane.clone();
            meanwhile.for_each(|block| liveness.keep(BlockId::at(block), &kept));
        }
        let kept = liveness.after_calls(&callers, &nothing).by_lane;
        callers
            .is_called
            .entries()
            .filter(|it| *it.1)
            .for_each(|(block, _)| liveness.keep(block, &kept));
        Ok(liveness)
    }

    fn keep(&mut self, block: BlockId, bytes: &Bytes) {
        self.live_in[block].by_lane.add(bytes);
        self.live_out[block].by_lane.add(bytes);
    }

    fn after_calls(&self, callers: &Callers, nothing: &Live) -> Live {
        let mut live = nothing.clone();
        callers.return_points.iter().for_each(|&point| _ = live.add(&self.live_in[point]));
        live
    }

    /// The registers of `file` of which some byte is live where `block` starts.
    pub fn live_in(&self, block: BlockId, file: u8) -> impl Iterator<Item = u32> {
        self.registers(&self.live_in[block], file)
    }

    pub fn live_out(&self, block: BlockId, file: u8) -> impl Iterator<Item = u32> {
        self.registers(&self.live_out[block], file)
    }

    fn registers(&self, live: &Live, file: u8) -> impl Iterator<Item = u32> {
        let (first, file) =
            (self.first_words[usize::from(file)], &self.tables.files[usize::from(file)]);
        let is_live = move |byte: u32| {
            let word = first + (byte >> CELL_SHIFT) as usize;
            (live.by_lane.0[word] | live.unmasked.0[word]) >> (byte % CELL_BYTES) & 1 == 1
        };
        (0..file.count)
            .filter(move |number| (number * file.bytes..(number + 1) * file.bytes).any(is_live))
    }

    /// One pass from the last block to the first. Returns whether any set grew.
    fn sweep(
        &mut self,
        effects: &Effects,
        flow: &Flow,
        exits: &[Exit],
        callers: &Callers,
        nothing: &Live,
    ) -> bool {
        let after_calls = self.after_calls(callers, nothing);
        let mut grew = false;
        for (at, exit) in exits.iter().enumerate().rev() {
            let (block, mut live) = (BlockId::at(at), nothing.clone());
            let callees = exit.callees.iter().map(|&callee| BlockId::at(callee));
            flow.successors
                .get(block)
                .iter()
                .copied()
                .chain(callees)
                .for_each(|next| _ = live.add(&self.live_in[next]));
            if exit.escapes || (exit.returns && !callers.is_only_called[block]) {
                live.unmasked.add(&self.everything);
            } else if exit.returns {
                live.add(&after_calls);
            }
            grew |= self.live_out[block].add(&live);
            self.step_back(&effects.block(at), &mut live);
            grew |= self.live_in[block].add(&live);
        }
        grew
    }

    fn step_back(&self, block: &LoweredBlock<'_>, live: &mut Live) {
        for (_, lowered) in block.code().rev() {
            // What stops all motion without being a branch, a message or padding does so because its
            // effects are not all stated.
            let opcode = lowered.opcode(self.tables);
            let is_explained = opcode.is(Trait::Branch)
                || opcode.is(Trait::Message)
                || self.tables.filler == Some(lowered.instruction.opcode.index);
            let is_opaque = opcode.barrier == Barrier::Full && !is_explained;
            for effect in block.effects_of(lowered).iter().rev() {
                let is_read = effect.access <= Access::MayRead;
                self.for_each_word(&effect.place, |word, mask| match (is_read, effect.is_masked) {
                    (true, true) => live.by_lane.0[word] |= mask,
                    (true, false) => live.unmasked.0[word] |= mask,
                    (false, _) if !effect.is_sure => {}
                    (false, true) => live.by_lane.0[word] &= !mask,
                    (false, false) => {
                        live.by_lane.0[word] &= !mask;
                        live.unmasked.0[word] &= !mask;
                    }
                });
            }
            if is_opaque {
                live.unmasked.add(&self.everything);
            }
        }
    }

    fn for_each_word(&self, place: &Place, mut visit: impl FnMut(usize, u64)) {
        if let Some(first) =
            self.first_words.get(usize::from(place.file)).filter(|_| !place.is_virtual)
        {
            place.for_each_cell(CELL_SHIFT, |cell, mask| visit(first + cell as usize, mask));
        }
    }
}

/// The blocks that may run while lanes wait at a later one, in rising order of that one. Blocks run
/// in the order of the text: from a forward branch to its target, and all through a loop for the
/// lanes that have left it.
fn waiting_lanes(
    flow: &Flow,
    exits: &[Exit],
) -> impl Iterator<Item = (std::ops::Range<usize>, BlockId)> {
    let mut firsts: Vec<usize> = (0..exits.len()).collect();
    for (at, _) in exits.iter().enumerate().filter(|(_, exit)| exit.diverges) {
        let targets = flow.successors.get(BlockId::at(at)).iter().map(|target| target.index());
        let first = targets.clone().fold(at + 1, usize::min);
        targets
            .filter(|&target| target > at)
            .for_each(|target| firsts[target] = firsts[target].min(first));
    }
    firsts.into_iter().enumerate().map(|(target, first)| (first..target, BlockId::at(target)))
}

/// A return is taken to go back to any call.
struct Callers {
    return_points: Vec<BlockId>,
    is_called: ById<BlockId, bool>,
    /// Not also reached from the entry, where the caller is unknown.
    is_only_called: ById<BlockId, bool>,
}

impl Callers {
    fn find(flow: &Flow, exits: &[Exit]) -> Self {
        let reach = |mut work: Vec<BlockId>| {
            let mut is_reached: ById<BlockId, bool> = ById::default();
            refill(&mut is_reached, exits.len(), false);
            while let Some(block) = work.pop() {
                if !std::mem::replace(&mut is_reached[block], true) {
                    work.extend(flow.successors.get(block));
                }
            }
            is_reached
        };
        let is_called =
            reach(exits.iter().flat_map(|exit| &exit.callees).map(|&it| BlockId::at(it)).collect());
        let mut is_only_called = reach(Vec::from_iter((!exits.is_empty()).then_some(BlockId(0))));
        is_only_called
            .iter_mut()
            .zip(is_called.iter())
            .for_each(|(it, is_called)| *it = *is_called && !*it);
        let calls = is_called.ids().filter(|block| {
            !exits[block.index()].callees.is_empty() || exits[block.index()].escapes
        });
        let return_points = calls.flat_map(|block| flow.successors.get(block)).copied().collect();
        Self { return_points, is_called, is_only_called }
    }
}
