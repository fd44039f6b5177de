//! Checks new registers against the rules that do not depend on values, such as alignment and overlap.

use sched_desc::tables::{Barrier, Span, Tables, Trait};

use crate::analysis::Control;
use crate::effects::{Effect, Effects, LoweredBlock};
use crate::error::Error;
use crate::ir::Changes;
use crate::place::Place;

/// The limits on where a renamed operand may be put.
pub struct Rules<'a> {
    pub tables: &'a Tables,
    /// The number of general registers that the kernel runs with.
    registers: u32,
    /// The number of general registers of its new mode, if it has one.
    smaller_mode: Option<u32>,
    /// The registers that no value may enter or leave.
    closed: Vec<Span>,
}

impl<'a> Rules<'a> {
    pub fn new(tables: &'a Tables, registers: u32, smaller_mode: Option<u32>) -> Self {
        let mut closed = tables.renaming.avoided.to_vec();
        for (file, it) in (0..).zip(tables.allocatable_files()) {
            let null = it.null.map(|null| Span {
                file,
                start: null * it.bytes,
                end: (null + 1) * it.bytes,
            });
            closed.extend(it.reserved.iter().copied().chain(null));
        }
        Self { tables, registers, smaller_mode, closed }
    }

    /// Checks that the new version of a kernel may run in its smaller mode, if it has one.
    pub fn check_mode(&self, control: &Control, new: &Effects) -> Result<(), Error> {
        let (tables, Some(count)) = (self.tables, self.smaller_mode) else { return Ok(()) };
        let is_mode = tables.modes.iter().any(|it| it.registers[0] == Some(count));
        if !(tables.renaming.takes_smaller_mode && is_mode && count < self.registers)
            || control.hides_paths()
        {
            let cause =
                format!("its mode may not change from {} registers to {count}", self.registers);
            return Err(Error::general(cause));
        }
        let is_lacking = |Effect { place, .. }: &&Effect| {
            (place.file == 0 && place.end > count * tables.files[0].bytes)
                || tables.renaming.ties_to_mode.iter().any(|span| place.overlaps(span))
        };
        for (at, block) in new.blocks().enumerate() {
            for (index, _) in block.code() {
                if let Some(effect) = block.effects_at(index).iter().find(is_lacking) {
                    let cause = format!(
                        "the mode of {count} registers lacks {}",
                        effect.place.spell(tables)
                    );
                    return Err(Error::at_instruction(index, cause).in_block(at));
                }
            }
        }
        Ok(())
    }

    /// Says whether an operand lay beyond the new mode, and keeps its distance from the end of the registers.
    fn follows_mode(&self, was: &Effect, is: &Effect) -> bool {
        let bytes = self.tables.files[0].bytes;
        self.smaller_mode.is_some_and(|count| {
            was.place.file == 0
                && was.place.end > count * bytes
                && was.place.start + count * bytes == is.place.start + self.registers * bytes
        })
    }

    /// Checks that each new form is one that its instruction may take, and that only copies are removed.
    pub fn check_forms_and_removals(
        &self,
        block: &LoweredBlock<'_>,
        changes: &Changes,
    ) -> Result<(), Error> {
        for &(index, form) in &changes.forms {
            if !block.exact_forms(self.tables, index as usize).any(|it| it == form) {
                return Err(Error::at_instruction(
                    index as usize,
                    "the description gives it no such form",
                ));
            }
        }
        // A rule may need some line between two branches.
        let keeps_line = block.code().any(|(index, it)| {
            !changes.removes(index) && !it.opcode(self.tables).is(Trait::Branch)
        });
        for index in changes.removed.iter().map(|&it| it as usize) {
            let sides = block
                .duplicate_at(self.tables, index)
                .filter(|_| block.is_loose(index) && keeps_line);
            if sides.is_none_or(|[source, result]| source.place == result.place) {
                return Err(Error::at_instruction(
                    index,
                    "it is missing, and is no copy that may be removed",
                ));
            }
        }
        Ok(())
    }

    /// Checks that instruction `index` of the original may be given the registers in `effects`.
    pub fn check_instruction(
        &self,
        old: &LoweredBlock<'_>,
        index: usize,
        effects: &[Effect],
    ) -> Result<(), Error> {
        let pairs = old.effects_at(index).iter().zip(effects);
        for (was, is) in pairs.clone().filter(|(was, is)| was.place.start != is.place.start) {
            let overlap =
                || pairs.clone().find_map(|other| self.new_overlap(old, index, (was, is), other));
            if let Some(cause) = self.misplacement(old, index, was, is).or_else(overlap) {
                let [from, to] = [was, is].map(|it| it.place.spell(self.tables));
                return Err(Error::at_instruction(
                    index,
                    format!("{from} may not become {to}: {cause}"),
                ));
            }
        }
        Ok(())
    }

    /// Returns the reason why the operand `was` may not move to `is`, if there is one.
    fn misplacement(
        &self,
        block: &LoweredBlock<'_>,
        index: usize,
        was: &Effect,
        is: &Effect,
    ) -> Option<&'static str> {
        let (tables, file) = (self.tables, &self.tables.files[usize::from(was.place.file)]);
        let count = tables.usable_registers(was.place.file.into(), self.registers);
        let is_joined = |index: usize| block.instructions[index].instruction.joined_to_next;
        let lowered = &block.instructions[index];
        let is_bound = lowered.barrier == Barrier::Full
            || lowered.opcode(tables).is(Trait::DelaySlot)
            || is_joined(index)
            || index.checked_sub(1).is_some_and(is_joined);
        let is_closed = |place: &Place| self.closed.iter().any(|span| place.overlaps(span));
        let step = was.alignment(tables) * file.bytes;
        let faults = [
            (!tables.renames(was.place.file), "registers of this file are not renamed"),
            (was.is_fixed, "the operand is fixed"),
            (
                is_bound && !self.follows_mode(was, is),
                "a barrier, a delayed branch or a joined instruction keeps its registers",
            ),
            (
                is.place.start >= is.place.end || is.place.end > count * file.bytes,
                "that is past the kernel's registers",
            ),
            (is_closed(&was.place) || is_closed(&is.place), "one of them is set aside"),
            (was.place.start % step != is.place.start % step, "it must keep its alignment"),
        ];
        faults.into_iter().find(|fault| fault.0).map(|fault| fault.1)
    }

    /// Returns a reason if two operands overlap in a new way. They may share a register only as they
    /// did before, or where a result takes exactly the bytes of a source and the opcode allows that.
    fn new_overlap(
        &self,
        block: &LoweredBlock<'_>,
        index: usize,
        (was, is): (&Effect, &Effect),
        (other_was, other_is): (&Effect, &Effect),
    ) -> Option<&'static str> {
        let (tables, opcode) = (self.tables, block.instructions[index].instruction.opcode.index);
        let (own, other) = (is.registers(tables), other_is.registers(tables));
        let meets =
            is.place.file == other_is.place.file && own.start < other.end && other.start < own.end;
        let distance =
            |one: &Effect, other: &Effect| one.place.start.wrapping_sub(other.place.start);
        let is_in_place = is.place == other_is.place
            && is.writes() != other_is.writes()
            && tables.renaming.in_place.contains(&opcode);
        let is_real = !is.is_assumed && !other_is.is_assumed;
        (meets && is_real && !is_in_place && distance(was, other_was) != distance(is, other_is))
            .then_some("it would overlap another operand")
    }
}
