//! Defines an instruction and its operands.

use sched_desc::tables::Access;

use super::details::Details;
use super::lanes::Masking;
use crate::machine::{AnyOpcode, MachineOpcode, Pipe};
use crate::place::Place;

/// An opcode and the facts that its timing and ordering depend on.
///
/// Memory accesses, barriers and hidden register effects are not stated here: they belong to the
/// opcode, and the machine description has them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction<O> {
    pub(crate) opcode: O,
    pub(crate) width: u16,
    pub(crate) first_lane: u16,
    /// The latency that replaces the one of the opcode's family, or 0 if none is stated.
    pub(crate) latency: u16,
    pub(crate) element_bytes: u8,
    /// How often the instruction repeats its operation, as a matrix instruction does, or 0 if not stated.
    pub(crate) repeats: u8,
    pub(crate) predicated: bool,
    pub(crate) pinned: bool,
    pub(crate) joined_to_next: bool,
    /// The instruction keeps its order with every other instruction of its block that has this flag.
    pub(crate) keeps_order: bool,
    /// The scheduler treats the instruction as if it had `keeps_order`, so that no pair which a rule
    /// forbids can arise. The checker ignores this flag, and looks for the forbidden pairs themselves.
    pub(crate) is_spacer: bool,
    /// The instruction has the property `leaves-flag`. This is worked out only if a rule asks for it.
    pub(crate) leaves_flag: bool,
    pub(crate) pipe: Option<Pipe>,
    /// Control may enter or leave here in a way that the edges do not show, so every register must hold
    /// the same contents as in the input.
    pub(crate) is_opaque: bool,
    /// Some code counts the bytes up to or past this instruction, so no filler may be added after it.
    pub(crate) has_fixed_offset: bool,
    /// The instruction is the dummy of a workaround, which needs no values and changes none.
    pub(crate) changes_nothing: bool,
    pub(crate) details: Option<Details>,
    pub(crate) is_unmasked: bool,
    /// The operands list all of the instruction's memory accesses, so those of its opcode are ignored.
    pub(crate) lists_memory: bool,
    pub(crate) is_debug: bool,
    pub(crate) is_exact_copy: bool,
    /// It has the property `plain-choice`, which only a reader can tell.
    pub(crate) is_plain_choice: bool,
    /// It has been given one of the description's exact forms, so its text is no longer the input's.
    pub(crate) has_new_form: bool,
}

impl<O: Copy> Instruction<O> {
    /// Makes an instruction of `width` lanes.
    pub const fn new(opcode: O, width: u16) -> Self {
        let (predicated, pinned, joined_to_next) = (false, false, false);
        Self {
            opcode,
            width,
            first_lane: 0,
            latency: 0,
            element_bytes: 4,
            repeats: 0,
            predicated,
            pinned,
            joined_to_next,
            keeps_order: false,
            is_spacer: false,
            leaves_flag: false,
            pipe: None,
            is_opaque: false,
            has_fixed_offset: false,
            changes_nothing: false,
            details: None,
            is_unmasked: false,
            lists_memory: false,
            is_debug: false,
            is_exact_copy: false,
            is_plain_choice: false,
            has_new_form: false,
        }
    }

    /// Returns the opcode.
    pub const fn opcode(&self) -> O {
        self.opcode
    }

    /// Marks the instruction as predicated, so its destinations may keep their old bytes. List the
    /// predicate as a source.
    #[must_use]
    pub const fn predicated(self) -> Self {
        Self { predicated: true, ..self }
    }

    /// Marks an instruction that ignores the mask of running lanes, or that reads other lanes' bytes.
    /// Renaming needs this mark on every such instruction.
    #[must_use]
    pub const fn unmasked(self) -> Self {
        Self { is_unmasked: true, ..self }
    }

    /// Pins the instruction, so that nothing moves across it.
    #[must_use]
    pub const fn pinned(self) -> Self {
        Self { pinned: true, ..self }
    }

    /// Keeps the next instruction directly after this one.
    #[must_use]
    pub const fn joined_to_next(self) -> Self {
        Self { joined_to_next: true, ..self }
    }

    /// States the pipe that the instruction runs in, on a machine with a scoreboard. Writing waits needs
    /// this wherever the opcode alone does not decide the pipe.
    #[must_use]
    pub const fn in_pipe(self, pipe: Pipe) -> Self {
        Self { pipe: Some(pipe), ..self }
    }

    /// Sets the instruction's first lane, by default 0. This shows which messages are the parts of a
    /// split message.
    #[must_use]
    pub const fn with_first_lane(self, first_lane: u16) -> Self {
        Self { first_lane, ..self }
    }

    /// Sets the size in bytes of the destination's elements, by default 4.
    #[must_use]
    pub const fn with_element_bytes(self, element_bytes: u8) -> Self {
        Self { element_bytes, ..self }
    }

    /// Sets the cycles until the result may be read, in place of the description's latency, as for a load
    /// that is known to miss the cache. 0 restores the description's latency. A result that the hardware
    /// does not wait for always has the description's latency.
    #[must_use]
    pub const fn with_latency(self, latency: u16) -> Self {
        Self { latency, ..self }
    }

    /// Marks an instruction that only tells a debugger about its sources, and emits no code. It is placed
    /// after the writes of those sources, and does not affect the order of other instructions. Give it an
    /// opcode without hidden effects, such as a move.
    #[must_use]
    pub const fn debug(self) -> Self {
        Self { is_debug: true, ..self }
    }

    /// Leaves out the memory accesses of the instruction's opcode. The caller then states, with
    /// [`Relation::Before`](crate::Relation::Before), every order that memory needs.
    #[must_use]
    pub const fn with_stated_memory(self) -> Self {
        Self { lists_memory: true, ..self }
    }

    /// States that each lane of its destination gets exactly the bits of a constant, of a scalar source,
    /// or of the same lane of its source, with no conversion or modifier. Only such an instruction may be
    /// removed, or given another form, by [`Scheduler::rewrite`](crate::Scheduler::rewrite).
    #[must_use]
    pub const fn exact_copy(self) -> Self {
        Self { is_exact_copy: true, ..self }
    }
}

impl<O: MachineOpcode> Instruction<O> {
    #[inline]
    pub(crate) fn erase(&self) -> Instruction<AnyOpcode> {
        Instruction {
            opcode: self.opcode.erase(),
            width: self.width,
            first_lane: self.first_lane,
            latency: self.latency,
            element_bytes: self.element_bytes,
            repeats: self.repeats,
            predicated: self.predicated,
            pinned: self.pinned,
            joined_to_next: self.joined_to_next,
            keeps_order: self.keeps_order,
            is_spacer: self.is_spacer,
            leaves_flag: self.leaves_flag,
            pipe: self.pipe,
            is_opaque: self.is_opaque,
            has_fixed_offset: self.has_fixed_offset,
            changes_nothing: self.changes_nothing,
            details: self.details,
            is_unmasked: self.is_unmasked,
            lists_memory: self.lists_memory,
            is_debug: self.is_debug,
            is_exact_copy: self.is_exact_copy,
            is_plain_choice: self.is_plain_choice,
            has_new_form: self.has_new_form,
        }
    }
}

/// A place, and what an instruction does to it. Immediates are not operands.
///
/// An operand in a memory space narrows the opcode's own access of that kind to these bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operand {
    pub(crate) place: Place,
    pub(crate) access: Access,
    /// The place is an upper bound, so some of its bytes may keep their old contents.
    pub(crate) partial: bool,
    pub(crate) masking: Masking,
    /// The same text names this operand and the one before it, so both are renamed together.
    pub(crate) shares_name: bool,
    /// The operand cannot be renamed, as no text names its register in a way that could be changed.
    pub(crate) is_fixed: bool,
    /// The hardware does not use these bytes, but orders and waits are kept as if it did.
    pub(crate) is_assumed: bool,
}

impl Operand {
    pub(crate) const fn new(place: Place, access: Access) -> Self {
        let (partial, shares_name, is_fixed, is_assumed) = (false, false, false, false);
        Self {
            place,
            access,
            partial,
            masking: Masking::Unstated,
            shares_name,
            is_fixed,
            is_assumed,
        }
    }

    /// Makes a source.
    pub const fn read(place: Place) -> Self {
        Self::new(place, Access::Read)
    }

    /// Makes a destination.
    pub const fn write(place: Place) -> Self {
        Self::new(place, Access::Write)
    }

    /// Makes a destination of which only some bytes may be written, such as an indirect destination.
    pub const fn may_write(place: Place) -> Self {
        Self { partial: true, ..Self::write(place) }
    }

    /// Makes a destination that is left with undefined contents. Two clobbers may swap, but no clobber
    /// moves into a live range of its place.
    pub const fn clobber(place: Place) -> Self {
        Self::new(place, Access::Clobber)
    }

    /// Keeps the operand in its register during renaming.
    #[must_use]
    pub const fn fixed(self) -> Self {
        Self { is_fixed: true, ..self }
    }

    /// States that one field of the instruction names both this operand and the one before it, so
    /// renaming moves the two together.
    #[must_use]
    pub const fn tied_to_previous(self) -> Self {
        Self { shares_name: true, ..self }
    }

    /// Returns the bytes that the operand touches.
    pub const fn place(&self) -> Place {
        self.place
    }

    /// Says whether the instruction writes, may write or clobbers the operand's bytes.
    pub const fn is_destination(&self) -> bool {
        matches!(self.access, Access::Write | Access::Clobber)
    }
}
