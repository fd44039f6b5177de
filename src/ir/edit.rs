//! Defines the form of a result, which is a list of edits to the input kernel.

use super::line::Annotation;

crate::index::id!(
    /// Names an instruction anywhere in its kernel. Ids count through the input's blocks in their order,
    /// and no edit changes an id.
    InstructionId
);

/// One change to a kernel. A block that no edit rewrites stays exactly as it came in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edit {
    /// Empties the block at this index. The edits that follow append its new lines.
    Rewrite(usize),
    /// Appends one of the input's instructions.
    Append(InstructionId, Annotation),
    /// Appends the machine's filler instruction.
    AppendFiller(Annotation),
    /// Appends a line that only waits.
    AppendWait(Annotation),
    /// Moves an operand to other registers of its file, by a whole number of registers.
    Rename { instruction: InstructionId, operand: u16, file: u8, bytes: i32 },
    /// Gives an instruction the exact form at this position in the description.
    Reform(InstructionId, u8),
    /// Removes a copy, whose two sides now share their registers.
    Remove(InstructionId),
    /// Gives the kernel the smaller mode that has this many general registers.
    Shrink(u32),
}
