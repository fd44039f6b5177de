//! Finds the instructions that must stay put, or stay together, because of their neighbours.

use sched_desc::tables::{Access, Keeps, Span, Tables};

use super::operand::Written;
use super::pattern::Subject;
use super::statement::Statement;
use crate::formats::collector::Collector;
use crate::ir::{Instruction, Instructions, Operand, Place};
use crate::machine::AnyOpcode;

const PROLOGUE_WARNING: &str = "offsets into the prologue must be recomputed after assembly";
const ADDRESS_WARNING: &str = "offsets from `ip` must be recomputed after assembly";
/// What the disassembler calls the entry, whether or not a prologue starts there.
const DISASSEMBLED_ENTRY: &str = "L0";

#[derive(Default)]
pub struct Chains {
    has_prologue: bool,
    pub has_address: bool,
    in_prologue: bool,
    may_be_prologue: bool,
    /// From a read of the instruction pointer to the end of its block, distances matter.
    counting_bytes: bool,
    pins_next: bool,
    pins_block: bool,
    /// Results whose first reader has not come yet.
    awaited: Vec<Place>,
    /// Registers whose dependence check is off, from `NoDDClr` to the closing `NoDDChk`.
    unchecked: Vec<Span>,
    /// Whether the latest instruction is joined to the next for that reason, or by a placement rule.
    joins_next: bool,
}

fn registers(statement: &Statement<'_>) -> impl Iterator<Item = Span> {
    statement.operands.iter().filter_map(Written::register)
}

/// Pins up to `count` instructions, at the end of the block being read.
fn pin_last(out: &mut Collector<'_>, count: usize) {
    if let Some(block) = out.block() {
        for index in (0..block.instruction_count()).rev().take(count) {
            block.instruction_mut(index).pinned = true;
        }
    }
}

impl Chains {
    pub fn label(&mut self, tables: &Tables, name: &str) {
        let Some(prologue) = &tables.assembly.prologue else { return };
        self.in_prologue = name == prologue.label || (self.in_prologue && name.contains("prolog"));
        self.may_be_prologue = name == DISASSEMBLED_ENTRY;
    }

    pub fn end_block(&mut self, out: &mut Collector<'_>) {
        if std::mem::take(&mut self.joins_next)
            && let Some(block) = out.block()
        {
            // The chain goes on in the next block.
            let last = block.instruction_mut(block.instruction_count() - 1);
            (last.joined_to_next, last.pinned) = (false, true);
        }
        if std::mem::take(&mut self.pins_block) {
            pin_last(out, usize::MAX);
        }
        self.unchecked.clear();
        (self.counting_bytes, self.may_be_prologue) = (false, false);
    }

    /// Returns how many instructions, up to this one, turn out to lie at offsets that must not change.
    pub fn constrain(
        &mut self,
        out: &mut Collector<'_>,
        tables: &Tables,
        subject: &Subject<'_, '_>,
        instruction: &mut Instruction<AnyOpcode>,
    ) -> usize {
        let statement = subject.statement;
        instruction.pinned |= self.place(out, tables, subject);
        if registers(statement).any(|register| {
            register.file != 0
                && tables.files[usize::from(register.file)].class == "program-counter"
        }) {
            self.take_address();
        }
        let mut fixed = usize::from(self.counting_bytes || self.in_prologue);
        if (self.in_prologue || self.may_be_prologue) && self.prologue(out, tables, statement) {
            fixed = usize::MAX;
        }
        instruction.pinned |= fixed > 0;
        instruction.pinned |= self.dependence_checks(statement);
        instruction.joined_to_next = statement.has_option("Atomic");
        self.joins_next =
            !instruction.joined_to_next && (self.joins_next || !self.unchecked.is_empty());
        instruction.joined_to_next |= self.joins_next;
        fixed
    }

    /// The rest of the block may count bytes from here.
    pub fn take_address(&mut self) {
        (self.counting_bytes, self.has_address) = (true, true);
    }

    /// What the user must know if instructions change their sizes.
    pub fn warnings(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.has_prologue
            .then_some(PROLOGUE_WARNING)
            .into_iter()
            .chain(self.has_address.then_some(ADDRESS_WARNING))
    }

    /// Applies the placement rules, and returns whether the instruction itself stays.
    fn place(
        &mut self,
        out: &mut Collector<'_>,
        tables: &Tables,
        subject: &Subject<'_, '_>,
    ) -> bool {
        let (mut stays, awaited) = (std::mem::take(&mut self.pins_next), self.awaited.len());
        self.joins_next = false;
        let touches = |result: &Place, it: &Operand| it.place.overlaps(&result.span());
        self.awaited.retain(|result| !out.operands.iter().any(|it| touches(result, it)));
        // The usual reader is a memory barrier already, and that is enough.
        stays |= self.awaited.len() < awaited && Some(subject.opcode) != tables.assembly.fence_wait;
        for rule in tables.assembly.placement.iter().filter(|rule| subject.matches(&rule.matches)) {
            match rule.keeps {
                Keeps::Nothing | Keeps::Itself => {}
                Keeps::Next => self.pins_next = true,
                Keeps::Together => self.joins_next = true,
                Keeps::Previous => pin_last(out, 1),
                Keeps::Block => self.pins_block = true,
                Keeps::FirstReader => {
                    let results = out.operands.iter().filter(|it| it.access == Access::Write);
                    self.awaited.extend(results.map(|it| it.place));
                }
            }
            stays |= !matches!(rule.keeps, Keeps::FirstReader | Keeps::Together);
        }
        stays
    }

    /// Returns whether all of the block so far has turned out to be one.
    fn prologue(
        &mut self,
        out: &mut Collector<'_>,
        tables: &Tables,
        statement: &Statement<'_>,
    ) -> bool {
        self.has_prologue |= self.in_prologue;
        let until = tables.assembly.prologue.as_ref().map(|prologue| prologue.until);
        if !registers(statement).any(|register| Some(register) == until) {
            return false;
        }
        if self.may_be_prologue {
            pin_last(out, usize::MAX);
        }
        self.in_prologue = false;
        std::mem::take(&mut self.may_be_prologue)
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
