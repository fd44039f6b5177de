//! Links the webs of each block into webs of the whole kernel, and merges the two sides of copies.

use rustc_hash::FxHashMap;
use sched_desc::tables::Tables;

use super::lives::{Life, find_lives};
use super::movable::Movable;
use super::webs::{InPlace, Piece, PieceId, Touch, Web, WebId, Webs};
use crate::analysis::{Control, RegisterLiveness};
use crate::effects::Effects;
use crate::index::{ById, Id};

/// Two webs are not merged if that takes more comparisons than this.
const MOST_COMPARISONS: usize = 1 << 16;

/// A piece of one block's web.
#[derive(Clone, Copy)]
struct Part {
    group: WebId,
    register: u32,
    /// An empty block gives it none.
    life: Option<Life>,
}

impl Part {
    fn meets(&self, other: &Self) -> bool {
        self.life.zip(other.life).is_some_and(|(own, other)| own.meets(&other))
    }
}

/// The parts that must move together.
#[derive(Clone, Default)]
struct Group {
    file: u8,
    is_fixed: bool,
    /// Whether it holds a value that enters or leaves the kernel.
    is_open: bool,
    alignment: u32,
    parts: Vec<PieceId>,
}

/// The webs of a kernel. Instructions and half steps count through all its blocks.
#[derive(Clone, Default)]
pub struct Linked {
    parts: ById<PieceId, Part>,
    groups: ById<WebId, Group>,
    touches: Vec<Touch>,
    in_place: Vec<InPlace>,
}

impl Linked {
    /// The kernel must have no wall. `orders` has a new order for each block, or is empty.
    pub fn new(
        tables: &Tables,
        effects: &Effects,
        control: &Control,
        liveness: &RegisterLiveness,
        movable: &Movable,
        orders: &[Vec<u32>],
    ) -> Self {
        let (mut linked, mut webs, mut lives) = (Self::default(), Webs::default(), ById::default());
        // The parts that are live into each block, and out of it, by file and register.
        let mut edges: Vec<[FxHashMap<(u8, u32), PieceId>; 2]> = Vec::new();
        let is_reached = control.flow.reach(vec![0]);
        for (at, block) in effects.blocks().enumerate() {
            // Code that never runs keeps its registers, and takes up none.
            let block = if is_reached[at] { block } else { block.part(0..0) };
            webs.find_open(tables, &block, movable, &mut liveness.live_out[at].clone());
            let mut positions = Vec::from_iter(0..block.instructions.len() as u32);
            for (position, &index) in
                (0..).zip(orders.get(at).filter(|_| is_reached[at]).into_iter().flatten())
            {
                positions[index as usize] = position;
            }
            find_lives(&webs, &positions, &mut lives);
            let first =
                linked.add_block(&webs, &lives, block.id_of(0).0, block.instructions.is_empty());
            let is_open = [
                at == 0 || !is_reached[at],
                !is_reached[at] || control.stops[at] || block.ends_thread(tables),
            ];
            let mut ends = [FxHashMap::default(), FxHashMap::default()];
            for (id, piece) in webs.pieces.entries() {
                let (part, key) =
                    (PieceId(first + id.0), (webs.webs[piece.web].file, piece.register));
                for end in (0..2).filter(|&end| [piece.is_live_in, piece.is_live_out][end]) {
                    linked.group_of(part).is_fixed |= is_open[end];
                    linked.group_of(part).is_open |= is_open[end];
                    linked.join(part, *ends[end].entry(key).or_insert(part));
                }
            }
            edges.push(ends);
        }
        let branches =
            (0..edges.len()).flat_map(|at| control.successors(at).map(move |next| (at, next)));
        let held =
            liveness.waits.iter().flat_map(|(blocks, point)| blocks.clone().map(|at| (at, *point)));
        for (from, to) in branches.chain(held) {
            let pairs = edges[to][0]
                .iter()
                .filter_map(|(key, part)| Some((*part, *edges[from][1].get(key)?)));
            pairs.for_each(|(one, other)| linked.join(one, other));
        }
        linked
    }

    /// Returns the number of the block's first part.
    fn add_block(
        &mut self,
        webs: &Webs,
        lives: &ById<PieceId, Life>,
        first_instruction: u32,
        is_empty: bool,
    ) -> u32 {
        let (first, first_group, start) =
            (self.parts.len() as u32, self.groups.len() as u32, 2 * first_instruction);
        let part = |id: PieceId| PieceId(first + id.0);
        self.groups.extend(webs.webs.iter().map(|Web { file, is_fixed, alignment, pieces }| {
            Group {
                file: *file,
                is_fixed: *is_fixed,
                is_open: false,
                alignment: *alignment,
                parts: pieces.clone().map(|it| part(PieceId(it))).collect(),
            }
        }));
        self.parts.extend(webs.pieces.iter().zip(lives.iter()).map(|(piece, life)| Part {
            group: WebId(first_group + piece.web.0),
            register: piece.register,
            life: (!is_empty).then_some(Life {
                first: start + life.first,
                last: start + life.last,
                ..*life
            }),
        }));
        let shifted = |it: &Touch| Touch {
            instruction: first_instruction + it.instruction,
            piece: part(it.piece),
            ..*it
        };
        self.touches.extend(webs.touches.iter().map(shifted));
        self.in_place.extend(
            webs.in_place_pairs().iter().map(|it| InPlace { pieces: it.pieces.map(part), ..*it }),
        );
        first
    }

    fn group_of(&mut self, part: PieceId) -> &mut Group {
        &mut self.groups[self.parts[part].group]
    }

    /// Puts two parts in one group, each at the register that it has.
    fn join(&mut self, one: PieceId, other: PieceId) {
        let mut both = [one, other].map(|it| self.parts[it].group);
        both.sort_by_key(|&it| self.groups[it].parts.len());
        if both[0] != both[1] {
            self.absorb(both[1], both[0], 0);
        }
    }

    fn absorb(&mut self, target: WebId, mover: WebId, shift: i32) {
        let Group { is_fixed, is_open, alignment, parts, .. } =
            std::mem::take(&mut self.groups[mover]);
        for &part in &parts {
            let part = &mut self.parts[part];
            (part.group, part.register) = (target, part.register.wrapping_add_signed(shift));
        }
        let target = &mut self.groups[target];
        (target.is_fixed, target.alignment) =
            (target.is_fixed | is_fixed, target.alignment.max(alignment));
        target.is_open |= is_open;
        target.parts.extend(parts);
    }

    fn touches_of(&self, instruction: u32) -> &[Touch] {
        let later =
            &self.touches[self.touches.partition_point(|it| it.instruction < instruction)..];
        &later[..later.iter().take_while(|it| it.instruction == instruction).count()]
    }

    /// Keeps every operand of an instruction in its register.
    pub fn fix(&mut self, instruction: u32) {
        for Touch { piece, .. } in self.touches_of(instruction).to_vec() {
            self.group_of(piece).is_fixed = true;
        }
    }

    /// Returns the same webs with only those of the general file free to move, if that fixes any.
    pub fn with_only_general(&self) -> Option<Self> {
        let mut linked = self.clone();
        linked.groups.iter_mut().for_each(|it| it.is_fixed |= it.file != 0);
        self.groups.iter().any(|it| it.file != 0 && !it.is_fixed).then_some(linked)
    }

    /// Lowers the fixed webs that reach past the first `kept` general registers, by `distance` registers.
    /// They keep their banks, and their distances from each other. Returns whether there was room for them.
    pub fn lower_fixed(&mut self, kept: u32, distance: u32, movable: &Movable) -> bool {
        let is_fixed = |&it: &WebId| {
            let Group { is_fixed, file, parts, .. } = &self.groups[it];
            *is_fixed && *file == 0 && parts.iter().any(|&it| self.parts[it].life.is_some())
        };
        let (lowered, others): (Vec<WebId>, Vec<WebId>) =
            self.groups.ids().filter(is_fixed).partition(|&it| self.extent(it).end > kept);
        let parts = |groups: &[WebId]| {
            Vec::from_iter(groups.iter().flat_map(|&it| self.groups[it].parts.clone()))
        };
        let (moved, staying) = (parts(&lowered), parts(&others));
        let has_room = |&id: &PieceId| {
            let (own, register) = (&self.parts[id], self.parts[id].register.wrapping_sub(distance));
            let mut others =
                staying.iter().map(|&it| &self.parts[it]).filter(|it| it.register == register);
            movable.0[0].contains(register) && !others.any(|it| it.meets(own))
        };
        if lowered.iter().any(|&it| self.groups[it].is_open) || !moved.iter().all(has_room) {
            return false;
        }
        moved.iter().for_each(|&it| self.parts[it].register -= distance);
        true
    }

    /// Gives the source and the result of a copy the same registers, unless they interfere. Returns
    /// whether they now have them.
    pub fn merge_sides(&mut self, copy: u32, movable: &Movable) -> bool {
        let side = |writes: bool| {
            self.touches_of(copy)
                .iter()
                .find(|it| it.writes == writes)
                .map(|it| self.parts[it.piece])
        };
        let Some((source, result)) = side(false).zip(side(true)) else { return false };
        // A result that nothing reads is there for the sake of a wait.
        if !result.life.is_some_and(|it| it.is_read) {
            return false;
        }
        let mut sides = [source, result];
        sides.sort_by_key(|it| (self.groups[it.group].is_fixed, self.extent(it.group).len()));
        let [mover, target] = sides;
        let shift = target.register as i32 - mover.register as i32;
        if mover.group == target.group || self.groups[mover.group].is_fixed {
            return shift == 0;
        }
        let fits = self.fits(mover.group, target.group, shift, movable);
        fits.then(|| self.absorb(target.group, mover.group, shift)).is_some()
    }

    /// Returns the registers from a group's lowest to its highest.
    fn extent(&self, group: WebId) -> std::ops::Range<u32> {
        let registers = self.groups[group].parts.iter().map(|&it| self.parts[it].register);
        registers.clone().min().unwrap_or(0)..registers.max().map_or(0, |it| it + 1)
    }

    fn fits(&self, mover: WebId, target: WebId, shift: i32, movable: &Movable) -> bool {
        let (own, Group { file, is_fixed, .. }) = (&self.groups[mover], &self.groups[target]);
        // A web that joins a fixed one must also keep clear of every other fixed web.
        let is_near = |group: WebId| {
            group == target
                || (*is_fixed && self.groups[group].is_fixed && self.groups[group].file == *file)
        };
        let (extent, own_extent) = (self.extent(target), self.extent(mover));
        let new_extent =
            own_extent.start.wrapping_add_signed(shift)..own_extent.end.wrapping_add_signed(shift);
        let has_room = |it: u32| {
            if *is_fixed {
                movable.0[usize::from(*file)].contains(it)
            } else {
                extent.contains(&it)
            }
        };
        if new_extent.is_empty()
            || !new_extent.clone().all(has_room)
            || shift % own.alignment as i32 != 0
        {
            return false;
        }
        let near_groups = if *is_fixed {
            self.groups.ids().filter(|&it| is_near(it)).collect()
        } else {
            vec![target]
        };
        let near =
            near_groups.iter().flat_map(|&it| &self.groups[it].parts).map(|&it| &self.parts[it]);
        let near: Vec<&Part> = near.filter(|it| new_extent.contains(&it.register)).collect();
        let moved = |part: &Part| part.register.wrapping_add_signed(shift);
        let interferes =
            |own: &Part| near.iter().any(|it| it.register == moved(own) && own.meets(it));
        let is_askew = |pair: &InPlace| {
            let [one, other] = pair.pieces.map(|it| &self.parts[it]);
            [(one, other), (other, one)].iter().any(|(own, other)| {
                own.group == mover
                    && is_near(other.group)
                    && pair.is_askew(moved(own), other.register)
            })
        };
        near.len() * own.parts.len() <= MOST_COMPARISONS
            && !own.parts.iter().any(|&it| interferes(&self.parts[it]))
            && !self.in_place.iter().any(is_askew)
    }

    /// Returns the webs in the form that the packer takes, and the lives of their pieces. The instructions
    /// for which `is_removed` holds touch nothing.
    pub fn webs(
        &self,
        movable: &Movable,
        is_removed: impl Fn(u32) -> bool,
    ) -> (Webs, Vec<(PieceId, Life)>) {
        let (mut webs, mut lives) = (Webs::default(), Vec::new());
        webs.usable = movable.0;
        let mut piece_of = vec![PieceId::NONE; self.parts.len()];
        // The order in which groups were joined must not show in the result.
        let mut groups: Vec<&Group> =
            self.groups.iter().filter(|it| !it.parts.is_empty()).collect();
        groups.sort_by_cached_key(|it| it.parts.iter().min());
        for &Group { file, is_fixed, alignment, ref parts, .. } in groups {
            let (mut parts, first) = (parts.clone(), webs.pieces.len() as u32);
            parts.sort_unstable_by_key(|&it| (self.parts[it].register, it));
            for alike in parts
                .chunk_by(|&one, &other| self.parts[one].register == self.parts[other].register)
            {
                let (id, register) = (webs.pieces.next_id(), self.parts[alike[0]].register);
                webs.pieces.push(Piece {
                    web: webs.webs.next_id(),
                    register,
                    is_live_in: false,
                    is_live_out: false,
                });
                alike.iter().for_each(|it| piece_of[it.index()] = id);
                lives.extend(alike.iter().filter_map(|&it| Some((id, self.parts[it].life?))));
            }
            webs.webs.push(Web {
                file,
                is_fixed,
                alignment,
                pieces: first..webs.pieces.len() as u32,
            });
        }
        let kept = self.touches.iter().filter(|it| !is_removed(it.instruction));
        webs.touches.extend(kept.map(|it| Touch { piece: piece_of[it.piece.index()], ..*it }));
        (webs, lives)
    }
}
