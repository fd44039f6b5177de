//! Finds the instructions whose text says that they must stay put, or stay together: those at
//! offsets that other code counts on, and those that an option ties to the next.

use sched_desc::tables::{Span, Tables};

use super::operand::Written;
use super::statement::Statement;
use crate::ir::{Instruction, Instructions, Site};
use crate::machine::AnyOpcode;
use crate::text::Collector;

const PROLOGUE_WARNING: &str = "offsets into the prologue must be recomputed after assembly";
const ADDRESS_WARNING: &str = "offsets from `ip` must be recomputed after assembly";
/// What the disassembler calls the entry, whether or not a prologue starts there.
const DISASSEMBLED_ENTRY: &str = "L0";

/// The state of the search for fixed and joined instructions in one kernel.
#[derive(Default)]
pub struct Chains {
    has_prologue: bool,
    has_address: bool,
    in_prologue: bool,
    may_be_prologue: bool,
    /// Whether byte distances matter here, as they do from a read of the instruction pointer to the
    /// end of its block.
    counting_bytes: bool,
    /// Whether the instruction pointer has been read, and no call through a register has followed
    /// yet. Such a read is there to compute that call's distance.
    pub has_loose_address: bool,
    /// Where the fixed code ends so far, if the latest read of the instruction pointer had no call
    /// through a register in its own block.
    counted_to: Option<Site>,
    /// Registers whose dependence check is off, from `NoDDClr` to the closing `NoDDChk`.
    unchecked: Vec<Span>,
    /// Whether the latest instruction is joined to the next because a dependence check is off.
    joins_next: bool,
}

fn registers(statement: &Statement<'_>) -> impl Iterator<Item = Span> {
    statement.operands.iter().filter_map(Written::register)
}

/// Fixes the offsets of the instructions that the current kernel has so far, from `first` on.
pub fn fix_from(out: &mut Collector<'_>, first: Site) {
    let Some(listed) = out.listing.kernels.last_mut() else { return };
    let blocks = listed.kernel.blocks.iter_mut().enumerate().skip(first.block as usize);
    for (at, (block, _)) in blocks {
        let start = if at == first.block as usize { first.index as usize } else { 0 };
        (start..block.instruction_count()).for_each(|index| fix(block.instruction_mut(index)));
    }
}

fn fix(instruction: &mut Instruction<AnyOpcode>) {
    (instruction.pinned, instruction.has_fixed_offset) = (true, true);
}

impl Chains {
    pub fn label(&mut self, tables: &Tables, name: &str) {
        let Some(prologue) = &tables.assembly.prologue else { return };
        self.in_prologue = name == prologue.label || (self.in_prologue && name.contains("prolog"));
        self.may_be_prologue = name == DISASSEMBLED_ENTRY;
    }

    pub fn leave_prologue(&mut self) {
        (self.in_prologue, self.may_be_prologue) = (false, false);
    }

    pub fn end_block(&mut self, out: &mut Collector<'_>) {
        if std::mem::take(&mut self.joins_next)
            && let Some(block) = out.block()
        {
            // The chain goes on in the next block.
            let last = block.instruction_mut(block.instruction_count() - 1);
            (last.joined_to_next, last.pinned) = (false, true);
        }
        if self.counting_bytes && self.has_loose_address {
            self.counted_to = Some(Site::new(out.block_count(), 0));
        }
        self.unchecked.clear();
        (self.counting_bytes, self.may_be_prologue) = (false, false);
    }

    /// Pins the instruction at `site`, fixes its offset or joins it to the next, as its text
    /// requires. `calls_by_register` says that it transfers control by a distance or an address that
    /// was computed.
    pub fn constrain(
        &mut self,
        out: &mut Collector<'_>,
        tables: &Tables,
        (site, statement): (Site, &Statement<'_>),
        calls_by_register: bool,
        instruction: &mut Instruction<AnyOpcode>,
    ) {
        if registers(statement).any(|register| {
            register.file != 0
                && tables.files[usize::from(register.file)].class == "program-counter"
        }) {
            self.take_address();
        }
        let mut is_fixed = self.counting_bytes || self.in_prologue;
        if (self.in_prologue || self.may_be_prologue) && self.ends_prologue(tables, statement) {
            fix_from(out, Site { index: 0, ..site });
            is_fixed = true;
        }
        if calls_by_register {
            self.has_loose_address = false;
            // With fused threads, one read of `ip` serves a call in each arm of a later branch.
            if let Some(first) = &mut self.counted_to {
                fix_from(out, std::mem::replace(first, site));
                is_fixed = true;
            }
        }
        if is_fixed {
            fix(instruction);
        }
        instruction.pinned |= self.dependence_checks(statement);
        instruction.joined_to_next = statement.has_option("Atomic");
        self.joins_next = !instruction.joined_to_next && !self.unchecked.is_empty();
        instruction.joined_to_next |= self.joins_next;
    }

    /// Records that the code takes its own address here, so that the rest of the block may count
    /// bytes from this point.
    pub fn take_address(&mut self) {
        (self.counting_bytes, self.has_address, self.has_loose_address) = (true, true, true);
        self.counted_to = None;
    }

    /// Returns the warnings that the user needs if instructions change their sizes.
    pub fn warnings(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.has_prologue
            .then_some(PROLOGUE_WARNING)
            .into_iter()
            .chain(self.has_address.then_some(ADDRESS_WARNING))
    }

    /// Returns whether all of the block so far has turned out to be a prologue.
    fn ends_prologue(&mut self, tables: &Tables, statement: &Statement<'_>) -> bool {
        self.has_prologue |= self.in_prologue;
        let until = tables.assembly.prologue.as_ref().map(|prologue| prologue.until);
        if !registers(statement).any(|register| Some(register) == until) {
            return false;
        }
        self.in_prologue = false;
        std::mem::take(&mut self.may_be_prologue)
    }

    /// Tracks the `NoDDClr` and `NoDDChk` options. Returns whether the instruction continues or
    /// closes a chain that this block did not open.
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
