//! Matches an instruction against the patterns of the description, whatever input it came from.
//!
//! Assembly shows an instruction's types, options and operand positions. Kernel text and the
//! library do not. There a type is known by its size, an instruction has no options, and sources
//! count among the general registers that it reads. A test that still cannot be decided is taken
//! to hold, so that the rule applies.

use sched_desc::tables::{Operands, Pattern, Property, Span, TYPES, Tables, Tests};

use super::copies::PlainCopy;
use super::effect::{Effect, Lowered, LoweredBlock};
use crate::index::bits;
use crate::ir::{Details, Instruction, POSITIONS, Site};
use crate::machine::AnyOpcode;
use crate::place::Place;

/// An instruction to match, with its effects and its position in the kernel.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub tables: &'a Tables,
    pub site: Site,
    pub instruction: &'a Instruction<AnyOpcode>,
    pub effects: &'a [Effect],
    /// A bit for each [`Property`] that follows from the instruction's position and its neighbours.
    pub context: u16,
}

/// Lists the instructions of these blocks that emit code, without the fillers that a new order may drop.
/// `starts_kernel` says that the first block is a kernel's entry.
pub fn subjects<'a>(
    tables: &'a Tables,
    blocks: impl Iterator<Item = LoweredBlock<'a>>,
    starts_kernel: bool,
) -> impl Iterator<Item = Subject<'a>> {
    let each = blocks.enumerate().flat_map(move |(at, block)| {
        block.code().map(move |(index, _)| Subject::new(tables, &block, Site::new(at, index)))
    });
    each.scan(None, move |previous: &mut Option<Subject<'a>>, subject| {
        *previous = Some(subject.after(previous.as_ref(), starts_kernel));
        *previous
    })
}

/// Says whether the instruction may match one of the patterns. This is a quick test that most
/// instructions fail, and that every matching instruction passes.
#[inline(always)]
pub fn may_match(
    tables: &Tables,
    patterns: &[Pattern],
    block: &LoweredBlock<'_>,
    lowered: &Lowered,
) -> bool {
    let Instruction { details, leaves_flag, .. } = &lowered.instruction;
    let may_write = |register: &Span| {
        block.effects_of(lowered).iter().any(|it| it.place.file == register.file)
            || tables.files[usize::from(register.file)].null.is_some()
    };
    patterns.iter().any(|Pattern { tests, .. }| {
        tests.option & !details.as_ref().map_or(0, |it| it.options) == 0
            && (*leaves_flag || tests.properties & Property::LeavesFlag.bit() == 0)
            && tests.destination.as_ref().is_none_or(may_write)
    })
}

/// Returns the bits of the properties that hold.
#[inline]
pub fn property_bits<const N: usize>(properties: [(Property, bool); N]) -> u16 {
    properties.into_iter().fold(0, |all, (it, holds)| all | if holds { it.bit() } else { 0 })
}

impl<'a> Subject<'a> {
    /// Makes the subject for the instruction of `block` at `site`, with no context yet.
    #[inline]
    pub fn new(tables: &'a Tables, block: &LoweredBlock<'a>, site: Site) -> Self {
        let lowered = &block.instructions[site.index as usize];
        Self {
            tables,
            site,
            instruction: &lowered.instruction,
            effects: block.effects_of(lowered),
            context: 0,
        }
    }

    /// Gives the subject the properties that follow from the instruction before it.
    #[inline]
    pub fn after(self, previous: Option<&Self>, starts_kernel: bool) -> Self {
        let properties = [
            (Property::First, previous.is_none() && starts_kernel),
            (Property::Entered, previous.is_none_or(|it| it.site.block != self.site.block)),
            (Property::Grouped, previous.is_some_and(|it| it.instruction.joined_to_next)),
            (Property::Repeated, previous.is_some_and(|it| self.repeats(it))),
        ];
        Self { context: property_bits(properties), ..self }
    }

    #[inline]
    pub fn matches_any(&self, patterns: &[Pattern]) -> bool {
        patterns.iter().any(|Pattern { tests, except }| {
            self.passes(tests, true) && !except.as_ref().is_some_and(|it| self.passes(it, false))
        })
    }

    /// Says whether the instruction passes all the tests. `in_doubt` is the answer for a test that the
    /// input cannot decide.
    #[inline]
    fn passes(&self, tests: &Tests, in_doubt: bool) -> bool {
        let Instruction { opcode, width, details, .. } = self.instruction;
        tests.option & !details.map_or(0, |it| it.options) == 0
            && tests.width.is_none_or(|it| it == *width)
            && (tests.properties == 0 || self.has_properties(tests.properties))
            && tests.opcodes.as_ref().is_none_or(|it| it.binary_search(&opcode.index).is_ok())
            && self.passes_operand_tests(tests, in_doubt)
    }

    fn passes_operand_tests(&self, tests: &Tests, in_doubt: bool) -> bool {
        let has_type = |position: usize, types: u64| self.has_type(position, types, in_doubt);
        (tests.pipes == 0 || self.pipe().map_or(in_doubt, |pipe| tests.pipes >> pipe & 1 != 0))
            && tests.destination_types.is_none_or(|types| has_type(0, types))
            && tests.source_types.is_none_or(|types| has_type(1, types))
            && tests.operand_types.is_none_or(|types| (0..POSITIONS).any(|it| has_type(it, types)))
            && tests.flat_source.is_none_or(|source| self.is_flat(source))
            && tests.destination.is_none_or(|register| self.writes(register))
    }

    fn has_properties(&self, wanted: u16) -> bool {
        let Instruction { predicated, is_unmasked, first_lane, joined_to_next, details, .. } =
            *self.instruction;
        let asks_of_operands = details.is_none() && wanted & Property::SameOperands.bit() != 0;
        let own = property_bits([
            (Property::Predicated, predicated),
            (Property::Unmasked, is_unmasked),
            (Property::UpperLanes, first_lane > 0),
            (Property::Joined, joined_to_next),
            (Property::Grouped, joined_to_next),
            (Property::LeavesFlag, self.instruction.leaves_flag),
            (Property::PlainChoice, self.instruction.is_plain_choice),
            (
                Property::PlainCopy,
                wanted & Property::PlainCopy.bit() != 0
                    && PlainCopy::of(self.tables, self.instruction, self.effects).is_some(),
            ),
            (Property::Immediate, details.is_none() && self.effects.iter().all(Effect::writes)),
            (Property::SameOperands, asks_of_operands && self.has_same_operands()),
        ]);
        wanted & !(own | self.context | details.map_or(0, |it| it.properties)) == 0
    }

    fn has_same_operands(&self) -> bool {
        let start = |it: &Effect| (it.place.value_index(), it.place.start);
        let first = self.at(0).next().filter(|it| it.place.file == 0).map(start);
        self.general_sources().next().is_some()
            && self.general_sources().all(|it| Some(start(it)) == first)
    }

    /// Says whether the instruction is the same as `previous`. This is always false for assembly, whose
    /// reader compares the lines themselves, as they also show immediates.
    #[inline]
    fn repeats(&self, previous: &Self) -> bool {
        let places = |subject: &Self| subject.effects.iter().map(|it| it.place);
        self.instruction.details.is_none()
            && places(self).eq(places(previous))
            && self.instruction == previous.instruction
    }

    fn pipe(&self) -> Option<u8> {
        let of_opcode = || self.tables.pipe_of(self.instruction.opcode.index);
        self.instruction.pipe.map(|it| it.0).or_else(of_opcode)
    }

    /// Says whether the operand at `position` has one of `types`, which has a bit for each entry of
    /// [`TYPES`].
    fn has_type(&self, position: usize, types: u64, in_doubt: bool) -> bool {
        let Instruction { details, element_bytes, width, .. } = *self.instruction;
        if let Some(details) = details {
            return types.unbounded_shr(details.types[position].into()) & 1 != 0;
        }
        let bytes = match (position, self.at(position).next()) {
            (0, _) => element_bytes.into(),
            (_, None) => return false,
            (_, Some(Effect { place, .. })) if place.step != 0 => place.size.into(),
            // A source that is too short for all lanes is taken to be one element.
            (_, Some(Effect { place, .. })) => match place.end - place.start {
                length if length < 2 * u32::from(width) => length,
                length => length / u32::from(width.max(1)),
            },
        };
        let mut sizes = bits(types as u32).chain(bits((types >> 32) as u32).map(|it| it + 32));
        in_doubt && sizes.any(|it| u32::from(TYPES[it].1) == bytes)
    }

    fn is_flat(&self, source: u8) -> bool {
        if let Some(details) = self.instruction.details {
            return details.flat_sources.unbounded_shr(source.into()) & 1 != 0;
        }
        let layout = |position: usize| {
            let Place { start, end, step, file, .. } = self.at(position).next()?.place;
            Some((start % self.tables.files[usize::from(file)].bytes, end - start, step))
        };
        self.instruction.width > 1
            && layout(0).is_some_and(|it| layout(1 + usize::from(source)) == Some(it))
    }

    fn writes(&self, register: Span) -> bool {
        let starts_there = |Effect { place, .. }: &Effect| {
            !place.is_virtual
                && place.file == register.file
                && (register.start..register.end).contains(&place.start)
        };
        match self.at(0).next() {
            Some(_) => self.at(0).any(starts_there),
            None => self.tables.files[usize::from(register.file)].null.is_some(),
        }
    }

    fn general_sources(&self) -> impl Iterator<Item = &'a Effect> + use<'a> {
        let is_source = |it: &&Effect| !it.writes() && it.operand != Effect::HIDDEN;
        self.effects.iter().filter(is_source).filter(|it| it.place.file == 0)
    }

    /// Lists the effects of the operand at `position`, where 0 is the destination. Immediates are not
    /// listed, so without details the last source also stands for the positions after it.
    fn at(&self, position: usize) -> impl Iterator<Item = &'a Effect> + use<'a> {
        let name = match (self.instruction.details, position) {
            (Some(details), _) => {
                let listed = details.operands.get(position).filter(|&&it| it != Details::NONE);
                listed.map(|&it| u16::from(it))
            }
            (None, 0) => {
                let results =
                    self.effects.iter().filter(|it| it.writes() && it.operand != Effect::HIDDEN);
                results.min_by_key(|it| (it.place.file != 0, it.operand)).map(|it| it.operand)
            }
            (None, _) => self.general_sources().take(position).last().map(|it| it.operand),
        };
        self.effects
            .iter()
            .filter(move |it| Some(it.operand) == name && it.writes() == (position == 0))
    }

    /// Lists the registers of these operands. If the rule compares source by source, each register also
    /// carries its operand's position and type.
    pub fn registers(&self, operands: Operands) -> impl Iterator<Item = Register> + use<'a> {
        let this = *self;
        let positions = match operands {
            Operands::Destination => 0..1,
            Operands::Source0 => 1..2,
            Operands::Source1 => 2..3,
            Operands::Source2 => 3..4,
            Operands::Sources | Operands::EachSource => 1..POSITIONS,
        };
        positions.flat_map(move |position| {
            let type_index = this.instruction.details.map_or(0, |it| it.types[position]);
            let role = (operands == Operands::EachSource).then_some((position as u8, type_index));
            this.at(position).filter(|it| !it.is_assumed).flat_map(move |effect| {
                let Place { file, is_virtual, value, .. } = effect.place;
                let numbers =
                    if is_virtual { value..value + 1 } else { effect.registers(this.tables) };
                numbers.map(move |number| Register { file, is_virtual, number, role })
            })
        })
    }
}

/// A physical register or a whole value, as one instruction uses it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Register {
    pub file: u8,
    pub is_virtual: bool,
    pub number: u32,
    role: Option<(u8, u8)>,
}
