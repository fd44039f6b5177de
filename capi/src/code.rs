//! Defines places, operands and instructions as plain C structs, and converts them for the engine.

use engine::{AnyOpcode, Instruction, Operand, Pipe, Place};

use crate::arguments::{choose, unknown};
use crate::error::GenschedError;

/// A range of bytes in a register file, a virtual register or a memory space.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct GenschedPlace {
    /// The number of the file. The general file is 0, and `gensched_machine_register` gives the others.
    pub file: u32,
    /// The number of a virtual register. Number them densely from 0.
    pub value: u32,
    /// The size in bytes of the whole virtual register, or 0 for a physical place.
    pub value_bytes: u32,
    /// The place covers the bytes from `start` up to but not including `end`. They count from the start
    /// of the virtual register or, for a physical place, of the file.
    pub start: u32,
    pub end: u32,
    /// If `step` is not 0, the place covers only the first `size` bytes of every `step` bytes.
    pub step: u16,
    pub size: u16,
}

impl From<Place> for GenschedPlace {
    fn from(place: Place) -> Self {
        let (bytes, (step, size)) = (place.byte_range(), place.stride().unwrap_or_default());
        Self {
            file: place.file_index() as u32,
            value: place.value_index().unwrap_or(0),
            value_bytes: place.value_bytes().unwrap_or(0).into(),
            start: bytes.start,
            end: bytes.end,
            step,
            size,
        }
    }
}

impl GenschedPlace {
    pub(crate) fn read(&self, files: &[Place]) -> Result<Place, GenschedError> {
        let file = choose(files, self.file, "file")?;
        let whole = match u16::try_from(self.value_bytes) {
            Ok(0) => file,
            Ok(bytes) => Place::value(self.value, bytes).in_file_of(file),
            Err(_) => return Err(unknown("virtual register of size", self.value_bytes)),
        };
        let place = whole.bytes(self.start..self.end);
        Ok(if self.step == 0 { place } else { place.strided(self.step, self.size) })
    }
}

pub const GENSCHED_READ: u32 = 0;
pub const GENSCHED_WRITE: u32 = 1;
/// Some of the bytes may be written, as by an indirect destination.
pub const GENSCHED_MAY_WRITE: u32 = 2;
/// The bytes are left holding rubbish.
pub const GENSCHED_CLOBBER: u32 = 3;

/// Renaming leaves the operand in its register.
pub const GENSCHED_OPERAND_FIXED: u32 = 1;
/// One field of the instruction names both this operand and the one before it, so renaming moves the
/// two together.
pub const GENSCHED_OPERAND_TIED: u32 = 2;

/// One access of an instruction to a place. Immediates are not operands. An operand in a memory space
/// narrows the opcode's own access to that space.
#[repr(C)]
pub struct GenschedOperand {
    pub place: GenschedPlace,
    /// `GENSCHED_READ`, `GENSCHED_WRITE`, `GENSCHED_MAY_WRITE` or `GENSCHED_CLOBBER`.
    pub access: u32,
    /// Any of the `GENSCHED_OPERAND_` bits.
    pub flags: u32,
}

impl GenschedOperand {
    pub(crate) fn read(&self, files: &[Place]) -> Result<Operand, GenschedError> {
        let accesses = [Operand::read, Operand::write, Operand::may_write, Operand::clobber];
        let operand = choose(&accesses, self.access, "access")?(self.place.read(files)?);
        let marks = [
            (GENSCHED_OPERAND_FIXED, Operand::fixed as fn(_) -> _),
            (GENSCHED_OPERAND_TIED, Operand::tied_to_previous),
        ];
        marked(operand, self.flags, &marks)
    }
}

/// The instruction's destinations may keep their old bytes. List the predicate as a source.
pub const GENSCHED_PREDICATED: u32 = 1;
/// The instruction runs regardless of which lanes are on, or reads the bytes of other lanes. Renaming
/// relies on this flag being set on every such instruction.
pub const GENSCHED_UNMASKED: u32 = 2;
/// Nothing moves across the instruction.
pub const GENSCHED_PINNED: u32 = 4;
/// The next instruction stays directly after this one.
pub const GENSCHED_JOINED: u32 = 8;
/// The instruction only tells a debugger about its sources, and does not affect the order. Give it the
/// opcode of a move.
pub const GENSCHED_DEBUG: u32 = 16;
/// Each lane of the destination gets exactly the bits of a constant, of a scalar source, or of the same
/// lane of the source. Only such an instruction may be removed, or given another form, by `GENSCHED_REWRITE`.
pub const GENSCHED_EXACT_COPY: u32 = 32;
/// The opcode's memory accesses are left out. State every order that memory needs with `GENSCHED_BEFORE`.
pub const GENSCHED_STATED_MEMORY: u32 = 64;

/// An instruction without its operands.
#[repr(C)]
#[derive(Default)]
pub struct GenschedInstruction {
    /// The opcode's number, from `gensched_machine_opcode`.
    pub opcode: u32,
    /// Any of `GENSCHED_PREDICATED`, `_UNMASKED`, `_PINNED`, `_JOINED`, `_DEBUG`, `_EXACT_COPY` and
    /// `_STATED_MEMORY`.
    pub flags: u32,
    /// The pipe's number, from `gensched_machine_pipe`, or 0. Writing waits needs it wherever the
    /// opcode alone does not determine the pipe.
    pub pipe: u32,
    /// The number of SIMD lanes.
    pub width: u16,
    pub first_lane: u16,
    /// The cycles until the result may be read, or 0 for the latency in the description.
    pub latency: u16,
    /// The size in bytes of the destination's elements, or 0 for the default of 4.
    pub element_bytes: u8,
}

impl GenschedInstruction {
    pub(crate) fn read(
        &self,
        opcode: AnyOpcode,
        pipes: &[Pipe],
    ) -> Result<Instruction<AnyOpcode>, GenschedError> {
        let mut instruction = Instruction::new(opcode, self.width)
            .with_first_lane(self.first_lane)
            .with_latency(self.latency);
        if self.element_bytes != 0 {
            instruction = instruction.with_element_bytes(self.element_bytes);
        }
        if self.pipe != 0 {
            let pipe =
                pipes.get(self.pipe as usize - 1).ok_or_else(|| unknown("pipe", self.pipe))?;
            instruction = instruction.in_pipe(*pipe);
        }
        let marks = [
            (GENSCHED_PREDICATED, Instruction::predicated as fn(_) -> _),
            (GENSCHED_UNMASKED, Instruction::unmasked),
            (GENSCHED_PINNED, Instruction::pinned),
            (GENSCHED_JOINED, Instruction::joined_to_next),
            (GENSCHED_DEBUG, Instruction::debug),
            (GENSCHED_EXACT_COPY, Instruction::exact_copy),
            (GENSCHED_STATED_MEMORY, Instruction::with_stated_memory),
        ];
        marked(instruction, self.flags, &marks)
    }
}

/// Applies the function of each bit that is set in `flags`. An unknown bit is an error, so that a flag
/// from a later release is not silently ignored.
#[inline]
fn marked<T, F: Fn(T) -> T>(item: T, flags: u32, marks: &[(u32, F)]) -> Result<T, GenschedError> {
    if flags == 0 {
        return Ok(item);
    }
    match marks.iter().fold(flags, |left, (bit, _)| left & !bit) {
        0 => Ok(marks.iter().filter(|it| flags & it.0 != 0).fold(item, |item, it| it.1(item))),
        left => Err(unknown("flag", left)),
    }
}
