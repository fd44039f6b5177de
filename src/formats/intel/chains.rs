//! Finds the instructions that must stay put, or stay together, because of their neighbours.

use sched_desc::tables::{Span, Tables};

use super::operand::Base;
use super::statement::Statement;
use crate::formats::collector::Collector;
use crate::ir::{Instruction, Instructions};
use crate::machine::AnyOpcode;

const PROLOGUE_WARNING: &str = "offsets into the prologue must be recomputed after assembly";
const ADDRESS_WARNING: &str = "offsets from `ip` must be recomputed after assembly";
/// What the disassembler calls the entry, whether or not a prologue starts there.
const DISASSEMBLED_ENTRY: &str = "L0";

#[derive(Default)]
pub struct Chains {
    in_prologue: bool,
    may_be_prologue: bool,
    /// From a read of the instruction pointer to the end of its block, distances matter.
    counting_bytes: bool,
    after_workaround: bool,
    /// Registers whose dependence check is off, from `NoDDClr` to the closing `NoDDChk`.
    unchecked: Vec<Span>,
    /// Whether the latest instruction is joined to the next for that reason alone.
    joined_while_unchecked: bool,
}

fn registers(statement: &Statement<'_>) -> impl Iterator<Item = Span> {
    statement.operands.iter().filter_map(|operand| match operand.base {
        Base::Register(register) => Some(register),
        _ => None,
    })
}

impl Chains {
    pub fn label(&mut self, tables: &Tables, name: &str) {
        let Some(prologue) = &tables.assembly.prologue else { return };
        self.in_prologue = name == prologue.label || (self.in_prologue && name.contains("prolog"));
        self.may_be_prologue = name == DISASSEMBLED_ENTRY;
    }

    pub fn end_block(&mut self, out: &mut Collector<'_>) {
        if std::mem::take(&mut self.joined_while_unchecked)
            && let Some(block) = out.block()
        {
            // The chain goes on in the next block.
            let last = block.instruction_mut(block.instruction_count() - 1);
            (last.joined_to_next, last.pinned) = (false, true);
        }
        self.unchecked.clear();
        (self.counting_bytes, self.may_be_prologue) = (false, false);
    }

    pub fn constrain(
        &mut self,
        out: &mut Collector<'_>,
        tables: &Tables,
        statement: &Statement<'_>,
        instruction: &mut Instruction<AnyOpcode>,
    ) {
        let is_workaround = tables.assembly.workarounds.iter().any(|workaround| {
            (workaround.opcode, workaround.width) == (instruction.opcode.index, instruction.width)
                && registers(statement).all(|register| register == workaround.register)
        });
        instruction.pinned |=
            std::mem::replace(&mut self.after_workaround, is_workaround) || is_workaround;
        if registers(statement).any(|register| {
            register.file != 0
                && tables.files[usize::from(register.file)].class == "program-counter"
        }) {
            self.counting_bytes = true;
            if tables.assembly.scoreboard {
                out.warn(ADDRESS_WARNING);
            }
        }
        instruction.pinned |= self.counting_bytes || self.in_prologue;
        if self.in_prologue || self.may_be_prologue {
            self.prologue(out, tables, statement);
        }
        instruction.pinned |= self.dependence_checks(statement);
        instruction.joined_to_next = statement.has_option("Atomic");
        self.joined_while_unchecked = !instruction.joined_to_next && !self.unchecked.is_empty();
        instruction.joined_to_next |= self.joined_while_unchecked;
    }

    fn prologue(&mut self, out: &mut Collector<'_>, tables: &Tables, statement: &Statement<'_>) {
        if self.in_prologue && tables.assembly.scoreboard {
            out.warn(PROLOGUE_WARNING);
        }
        let until = tables.assembly.prologue.as_ref().map(|prologue| prologue.until);
        if !registers(statement).any(|register| Some(register) == until) {
            return;
        }
        if let Some(block) = out.block().filter(|_| self.may_be_prologue) {
            (0..block.instruction_count())
                .for_each(|index| block.instruction_mut(index).pinned = true);
        }
        (self.in_prologue, self.may_be_prologue) = (false, false);
    }

    /// Whether the instruction closes a chain that this block did not open.
    fn dependence_checks(&mut self, statement: &Statement<'_>) -> bool {
        let (opens, continues) = (statement.has_option("NoDDClr"), statement.has_option("NoDDChk"));
        let Some(destination) = registers(statement).next().filter(|_| opens || continues) else {
            return false;
        };
        let was_open = self.unchecked.contains(&destination);
        self.unchecked.retain(|register| *register != destination);
        self.unchecked.extend(opens.then_some(destination));
        continues && !was_open
    }
}
