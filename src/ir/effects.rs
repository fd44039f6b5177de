//! Everything that an instruction touches: its operands, and what the tables add to them.
//!
//! The graph, liveness and the checker all start here, and share nothing else.

use sched_desc::tables::{Access, Barrier, File, Opcode, Span, Tables, Trait};

use super::{Instruction, Instructions, Operand, Place};
use crate::{AnyOpcode, Block, Error, Machine, MachineOpcode, limits};

#[derive(Clone, Copy)]
pub struct Effect {
    /// In a memory space it counts granules, not bytes.
    pub place: Place,
    pub access: Access,
    /// The bytes may keep their old contents.
    pub partial: bool,
    /// Happens after the delay slot.
    pub late: bool,
    /// Its position among the listed sources.
    pub source: u8,
}

/// What is known of an instruction once all its operands have been seen.
#[derive(Clone, Copy, Default)]
pub struct Summary {
    pub barrier: Barrier,
    /// A bit for each file among the listed destinations.
    pub written_files: u64,
    /// A bit for each adjacency rule that it comes first in. None applies before allocation.
    pub leads: u8,
    /// A bit for each adjacency rule that it would break as the second.
    pub follows: u8,
}

#[inline]
pub fn opcode_of<'m, O: MachineOpcode>(
    tables: &'m Tables,
    instruction: &Instruction<O>,
    index: usize,
) -> Result<&'m Opcode, Error> {
    let erased = instruction.opcode.erase();
    let known = tables.opcodes.get(usize::from(erased.index));
    let cause = match known.filter(|_| erased.fingerprint == tables.fingerprint) {
        Some(opcode) if opcode.supported => return Ok(opcode),
        Some(opcode) => format!("{} does not support `{}`", tables.name, opcode.name),
        None => format!("its opcode belongs to a machine other than {}", tables.name),
    };
    Err(Error::at_instruction(index, cause))
}

/// Whether the instruction is a filler that is there only for a hazard or an empty delay slot.
/// Those are dropped, and made again where the new order needs them.
#[inline]
pub fn is_spare_filler<B: Instructions>(tables: &Tables, block: &B, index: usize) -> bool {
    let instruction = block.instruction(index);
    if tables.filler != Some(instruction.opcode.erase().index) || instruction.pinned {
        return false;
    }
    let previous = index.checked_sub(1).map(|at| block.instruction(at));
    let opcode_at = |at: usize| opcode_of(tables, &block.instruction(at), at).ok();
    let in_slot =
        || index.checked_sub(1).and_then(opcode_at).is_some_and(|it| it.is(Trait::DelaySlot));
    let emits_code =
        |&at: &usize| opcode_at(at).is_none_or(|it| !it.is(Trait::Marker) && !it.is(Trait::Dummy));
    let leads = |at: usize| {
        opcode_at(at).is_some_and(|it| it.leads != 0)
            && block.operands(at).all(|it| !it.place.is_virtual)
    };
    let joined = instruction.joined_to_next && !previous.is_some_and(|it| it.joined_to_next);
    let needs_padding = || tables.families.iter().any(|family| !family.interlocked);
    !joined
        && (in_slot() || (0..index).rev().find(emits_code).is_some_and(leads) || needs_padding())
}

/// Why `place` is not one that the machine has, if it is not.
#[inline]
pub fn validate<'m>(tables: &'m Tables, place: &Place) -> Result<&'m File, String> {
    let file = tables.files.get(usize::from(place.file));
    let fits = |file: &&File| match place.is_virtual {
        true => {
            place.end <= place.value_bytes.into()
                && file.allocatable > 0
                && place.value < limits::VALUE_INDEX
        }
        false => place.end <= file.total_bytes() || file.memory,
    };
    file.filter(fits).filter(|_| place.start < place.end).ok_or_else(|| misfit(file, place))
}

#[cold]
fn misfit(file: Option<&File>, place: &Place) -> String {
    let Some(file) = file else { return "an operand belongs to another machine".into() };
    if !place.is_virtual && place.end > file.total_bytes() {
        format!("an operand runs past the last register, {}{}", file.name, file.count - 1)
    } else if place.start >= place.end {
        "an operand covers no bytes".into()
    } else if file.allocatable == 0 {
        format!("virtual registers cannot live in the {} file", file.class)
    } else if place.value >= limits::VALUE_INDEX {
        format!("virtual registers are numbered below {}", limits::VALUE_INDEX)
    } else {
        format!("an operand ends at byte {} of a {}-byte value", place.end, place.value_bytes)
    }
}

/// Calls `visit` with each effect of the instruction at `index`.
pub fn for_each_effect<B: Instructions>(
    tables: &Tables,
    block: &B,
    index: usize,
    opcode: &Opcode,
    mut visit: impl FnMut(Effect),
) -> Result<Summary, Error> {
    let mut resolver = Resolver::new(tables, opcode, &block.instruction(index));
    for operand in block.operands(index) {
        resolver
            .operand(operand, &mut visit)
            .map_err(|cause| Error::at_instruction(index, cause))?;
    }
    Ok(resolver.finish(&mut visit))
}

/// As [`for_each_effect`], for an instruction taken without its operands.
pub fn for_each_hidden_effect(
    tables: &Tables,
    instruction: &Instruction<AnyOpcode>,
    opcode: &Opcode,
    mut visit: impl FnMut(Effect),
) {
    Resolver::new(tables, opcode, instruction).hidden_effects(&mut visit);
}

/// Each byte that an instruction touches, as its file's name, its offset there, and whether it is
/// written.
pub fn touched_bytes<'m>(
    machine: &'m Machine,
    block: &Block,
    index: usize,
) -> Result<Vec<(&'m str, u32, bool)>, Error> {
    let (tables, mut bytes) = (machine.tables(), Vec::new());
    let opcode = opcode_of(tables, &block.instruction(index), index)?;
    for_each_effect(tables, block, index, opcode, |Effect { place, access, .. }| {
        let file = tables.files[usize::from(place.file)].name.as_ref();
        place.for_each_cell(0, |byte, _| bytes.push((file, byte, access == Access::Write)));
    })?;
    Ok(bytes)
}

/// Finds the effects of one instruction, an operand at a time.
struct Resolver<'m> {
    tables: &'m Tables,
    opcode: &'m Opcode,
    instruction: Instruction<AnyOpcode>,
    summary: Summary,
    sources: u8,
    /// The longest destination, counted from the start of its first register.
    widest_write: u32,
    /// For each kind of access, the spaces in which an operand gave the bytes.
    narrowed: [u64; 4],
    orders_memory: bool,
}

impl<'m> Resolver<'m> {
    fn new<O: MachineOpcode>(
        tables: &'m Tables,
        opcode: &'m Opcode,
        instruction: &Instruction<O>,
    ) -> Self {
        let barrier = if instruction.pinned { Barrier::Full } else { opcode.barrier };
        Self {
            tables,
            opcode,
            instruction: instruction.erase(),
            summary: Summary { barrier, written_files: 0, leads: opcode.leads, follows: 0 },
            sources: 0,
            widest_write: 0,
            narrowed: [0; 4],
            orders_memory: opcode.barrier == Barrier::Memory,
        }
    }

    /// `offset` is where the place starts within its first register.
    fn note_write(&mut self, place: &Place, offset: u32) {
        self.summary.written_files |= 1 << place.file;
        if !place.is_virtual {
            self.widest_write = self.widest_write.max(offset + place.end - place.start);
        } else if self.opcode.is(Trait::Overruns) && place.file == 0 {
            let written =
                u32::from(self.instruction.width) * u32::from(self.instruction.element_bytes);
            if written > place.value_bytes.into() {
                self.summary.barrier = Barrier::Full;
            }
        }
    }

    fn operand(&mut self, operand: Operand, visit: &mut impl FnMut(Effect)) -> Result<(), String> {
        let Operand { place, access, partial } = operand;
        let partial =
            partial || self.instruction.predicated || self.opcode.is(Trait::KeepsDestinations);
        let file = validate(self.tables, &place)?;
        self.summary.leads = if place.is_virtual { 0 } else { self.summary.leads };
        let effect = Effect { place, access, partial, late: false, source: self.sources };
        if access == Access::Read {
            self.sources = self.sources.saturating_add(1);
            if place.is_virtual && self.opcode.is(Trait::ReadsWholeSources) {
                visit(Effect { place: place.whole_value(), access: Access::MayRead, ..effect });
            }
            if self.opcode.is(Trait::ClobbersSources) && file.plain {
                visit(Effect { access: Access::Clobber, ..effect });
            }
        }
        if file.plain || self.admit(file, effect, visit) {
            if access == Access::Write {
                self.note_write(&place, place.start % file.bytes);
            }
            visit(effect);
        }
        Ok(())
    }

    /// Visits the effects that no operand names.
    fn finish(&mut self, visit: &mut impl FnMut(Effect)) -> Summary {
        if !self.opcode.effects.is_empty() {
            self.hidden_effects(visit);
        }
        if self.orders_memory {
            self.order_memory(visit);
        }
        if self.opcode.follows != 0 {
            // A filler that is kept must not be taken for one that the rule put there.
            let is_filler = self.tables.filler == Some(self.instruction.opcode.index);
            for (rule, &bytes) in self.tables.adjacency_bytes.iter().enumerate() {
                let applies = self.widest_write >= bytes || is_filler;
                self.summary.follows |= self.opcode.follows & (u8::from(applies) << rule);
            }
        }
        self.summary
    }

    /// Whether the effect is still to be visited as it stands.
    fn admit(&mut self, file: &File, effect: Effect, visit: &mut impl FnMut(Effect)) -> bool {
        let place = effect.place;
        let within =
            |null: u32| null * file.bytes <= place.start && place.end <= (null + 1) * file.bytes;
        if place.is_virtual {
            return true;
        } else if file.null.is_some_and(within) {
            return false;
        } else if file.memory {
            self.narrowed[effect.access as usize] |= 1 << place.file;
            self.memory(file, effect, visit);
            return false;
        }
        self.summary.barrier = self.summary.barrier.max(file.barrier);
        self.orders_memory |= file.barrier == Barrier::Memory;
        if effect.access == Access::Write {
            self.orders_memory |= file.guards_memory.iter().any(|span| place.overlaps(span));
        }
        if file.indivisible {
            let place = Place::of_span(self.tables.whole(place.file));
            visit(Effect { place, partial: true, ..effect });
        }
        true
    }

    fn granules(&self, space: u8, bytes: Option<&Place>) -> Place {
        let file = &self.tables.files[usize::from(space)];
        let inside = bytes.filter(|place| place.end <= file.total_bytes());
        let (start, end) = inside.map_or((0, file.total_bytes()), |place| (place.start, place.end));
        let end = ((end - 1) >> file.granule_shift) + 1;
        Place::of_span(Span { file: space, start: start >> file.granule_shift, end })
    }

    fn memory(&self, space: &File, effect: Effect, visit: &mut impl FnMut(Effect)) {
        visit(Effect { place: self.granules(effect.place.file, Some(&effect.place)), ..effect });
        if space.ordered_loads && effect.access == Access::Read {
            visit(Effect {
                place: self.granules(effect.place.file, None),
                access: Access::Write,
                ..effect
            });
        }
        let access = if effect.access >= Access::Write { Access::Clobber } else { Access::MayRead };
        for &other in space.overlaps.iter() {
            visit(Effect { place: self.granules(other, None), access, ..effect });
        }
    }

    fn hidden_effects(&mut self, visit: &mut impl FnMut(Effect)) {
        let Self { opcode, instruction, narrowed, .. } = *self;
        let lane_bytes = u32::from(instruction.element_bytes) * u32::from(opcode.lane_elements);
        let grown = lane_bytes * u32::from(instruction.width);
        for hidden in opcode.effects.iter() {
            let mut span = hidden.span;
            let file = &self.tables.files[usize::from(span.file)];
            if narrowed[hidden.access as usize] & (1 << span.file) != 0 {
                continue;
            }
            span.end = span.end.max(span.start.saturating_add(grown).min(file.total_bytes()));
            let (place, access, late) = (Place::of_span(span), hidden.access, hidden.late);
            let effect = Effect { place, access, partial: true, late, source: u8::MAX };
            if file.plain || self.admit(file, effect, visit) {
                visit(effect);
            }
        }
    }

    fn order_memory(&mut self, visit: &mut impl FnMut(Effect)) {
        self.summary.barrier = self.summary.barrier.max(Barrier::Memory);
        for (space, _) in (0..).zip(self.tables.files.iter()).filter(|(_, file)| file.memory) {
            for access in [Access::Read, Access::Write] {
                let place = self.granules(space, None);
                visit(Effect { place, access, partial: true, late: false, source: u8::MAX });
            }
        }
    }
}

/// Files in which a block uses both virtual registers and allocatable physical ones. The two
/// may turn out to be the same bytes, so a write of the physical one is a full barrier.
#[derive(Clone, Copy, Default)]
pub struct MixedFiles {
    with_values: u64,
    with_registers: u64,
}

impl MixedFiles {
    pub fn note_value(&mut self, file: u8) {
        self.with_values |= 1 << file;
    }

    pub fn note_written(&mut self, files: u64) {
        self.with_registers |= files;
    }

    pub fn any(&self) -> bool {
        self.with_values & self.with_registers != 0
    }

    pub fn pins(&self, tables: &Tables, effect: &Effect) -> bool {
        let place = &effect.place;
        let reserved = |span: &Span| span.start <= place.start && place.end <= span.end;
        self.with_values & (1 << place.file) != 0
            && !place.is_virtual
            && effect.access >= Access::Write
            && !tables.files[usize::from(place.file)].reserved.iter().any(reserved)
    }
}
