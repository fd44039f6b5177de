//! Allocates a whole kernel's registers again, for a given order of its instructions.
//!
//! The new registers avoid bank conflicts, leave room between two uses of a register, and make copies needless.

use std::cmp::Reverse;

use sched_desc::tables::{Tables, Trait};

use super::linked::Linked;
use super::movable::Movable;
use super::pack::Packer;
use super::regions::regions;
use crate::analysis::{Control, RegisterLiveness};
use crate::effects::{Effects, LoweredBlock, new_matches_in_place};
use crate::graph::Costs;
use crate::ir::{Changes, InstructionId, Move, Site};

/// A longer kernel keeps the registers of the values that cross its blocks, to bound the time.
const LONGEST_KERNEL: usize = 30_000;
/// How many times the instructions of forbidden pairs are given their old registers back.
const ROUNDS: usize = 4;

pub struct Reallocation<'a> {
    pub tables: &'a Tables,
    pub effects: &'a Effects,
    pub control: &'a Control,
    pub movable: &'a Movable,
    /// How often each block is taken to run.
    pub weights: &'a [u64],
    pub costs: Costs,
}

impl Reallocation<'_> {
    /// Returns the kernel's liveness, or `None` if the kernel must keep the registers that cross its blocks.
    pub fn liveness(&self) -> Option<RegisterLiveness> {
        let Self { tables, effects, control, .. } = *self;
        let has_wall = |(block, is_reached): (LoweredBlock<'_>, bool)| {
            is_reached && regions(tables, &block, usize::MAX).iter().any(|it| it.is_wall)
        };
        let length: usize = effects.blocks().map(|it| it.instructions.len()).sum();
        if !(1..=LONGEST_KERNEL).contains(&length)
            || control.hides_paths()
            || effects.blocks().zip(control.flow.reach(vec![0])).any(has_wall)
        {
            return None;
        }
        RegisterLiveness::new(tables, effects, control).ok()
    }

    /// Packs the kernel into the first `registers` general registers, for new `orders` of its blocks.
    /// Returns the changes to each block, or `None` if the values do not fit.
    pub fn run_within(
        &self,
        liveness: &RegisterLiveness,
        orders: &[Vec<u32>],
        registers: u32,
    ) -> Option<Vec<Changes>> {
        let Self { tables, effects, control, movable, .. } = *self;
        let (mut linked, movable) = (
            Linked::new(tables, effects, control, liveness, movable, orders),
            &Movable::new(tables, effects, registers),
        );
        let has_room = linked.lower_fixed(registers, control.registers - registers, movable);
        has_room.then(|| Reallocation { movable, ..*self }.pack(linked, &[]))?
    }

    /// Returns the changes to each block, or `None` if the kernel must keep its registers or they do not pack.
    pub fn run(&self) -> Option<Vec<Changes>> {
        let Self { tables, effects, control, movable, .. } = *self;
        let mut linked = Linked::new(tables, effects, control, &self.liveness()?, movable, &[]);
        for _ in 0..ROUNDS {
            // Each web takes whole registers, so a small file may not hold what the allocator put in it.
            let changes = (self.pack(linked.clone(), &self.copies()))
                .or_else(|| self.pack(linked.with_only_general()?, &self.copies()))
                .or_else(|| self.pack(linked.with_only_general().unwrap_or(linked.clone()), &[]))?;
            let offenders =
                new_matches_in_place(tables, [effects, &effects.changed(tables, &changes)]);
            if offenders.is_empty() {
                return Some(changes);
            }
            offenders.iter().flatten().for_each(|&site| linked.fix(self.id_of(site)));
        }
        None
    }

    fn id_of(&self, site: Site) -> u32 {
        self.effects.block(site.block as usize).id_of(site.index as usize).0
    }

    fn site_of(&self, id: u32) -> Site {
        self.effects.site_of(InstructionId(id)).unwrap_or(Site::new(0, 0))
    }

    /// Lists the copies that could be removed, the most often run first. A rule may need some line between
    /// two branches, so a block that has nothing but copies keeps its first.
    fn copies(&self) -> Vec<Site> {
        let (tables, mut copies) = (self.tables, Vec::new());
        for (at, block) in self.effects.blocks().enumerate() {
            let is_copy = |&index: &usize| {
                let sides = block.duplicate_at(tables, index);
                block.is_loose(index)
                    && !block.instructions[index].instruction.is_spacer
                    && sides.is_some_and(|[from, to]| from.place != to.place)
            };
            let lines = || {
                block.code().filter(|(_, it)| !it.opcode(tables).is(Trait::Branch)).map(|it| it.0)
            };
            let kept = usize::from(lines().all(|it| is_copy(&it)));
            copies.extend(lines().filter(is_copy).skip(kept).map(|index| Site::new(at, index)));
        }
        copies.sort_by_key(|it| Reverse(self.weights[it.block as usize]));
        copies
    }

    fn pack(&self, mut linked: Linked, copies: &[Site]) -> Option<Vec<Changes>> {
        let (tables, code, mut packer) =
            (self.tables, self.effects.whole(), Packer::new(self.costs));
        let ids = copies.iter().map(|&site| self.id_of(site));
        let mut removed: Vec<u32> =
            ids.filter(|&it| linked.merge_sides(it, self.movable)).collect();
        removed.sort_unstable();
        let (webs, lives) = linked.webs(self.movable, |it| removed.binary_search(&it).is_ok());
        let weight_of = |id: u32| self.weights[self.site_of(id).block as usize];
        if !packer.pack_kernel(tables, &code, (&webs, &lives), &weight_of) {
            return None;
        }
        let mut changes = vec![Changes::default(); self.weights.len()];
        for moved in packer.moves(tables, &code, &webs).0 {
            let site = self.site_of(moved.instruction);
            changes[site.block as usize].moves.0.push(Move { instruction: site.index, ..moved });
        }
        removed
            .iter()
            .map(|&id| self.site_of(id))
            .for_each(|it| changes[it.block as usize].removed.push(it.index));
        Some(changes)
    }
}
