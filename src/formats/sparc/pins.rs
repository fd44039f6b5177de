//! Pins the instructions whose meaning depends on where they stand.

use std::ops::Range;

use sched_desc::tables::{Access, Opcode, Span, Tables, Trait};

use super::operands::symbols;
use crate::ir::{Instructions, Kernel, Operand};

/// Instructions are counted through the whole file.
#[derive(Default)]
pub struct Pins {
    pub count: usize,
    frozen: Vec<Range<usize>>,
    calls: Vec<usize>,
    /// Where the latest call left its return address.
    link: Option<Span>,
    /// Whether control may come back into a function from inside a callee, other than by return.
    pub calls_are_barriers: bool,
    function_start: usize,
    freezes_function: bool,
    /// The instructions so far that measure their distance to one that takes its own address.
    measuring: Option<Range<usize>>,
    address_is_taken: bool,
}

impl Pins {
    pub fn pin(&mut self, instructions: Range<usize>) {
        self.frozen.push(instructions);
    }

    pub fn end_function(&mut self) {
        // With no address taken, the distance is to something unknown.
        let is_open = self.measuring.is_some() && !self.address_is_taken;
        self.frozen.extend(self.measuring.take());
        if std::mem::take(&mut self.freezes_function) || is_open {
            self.pin(self.function_start..self.count);
        }
        (self.function_start, self.address_is_taken) = (self.count, false);
    }

    fn measure(&mut self, instructions: Range<usize>) {
        let start = self.measuring.as_ref().map_or(instructions.start, |span| span.start);
        self.measuring = Some(start..instructions.end);
    }

    pub fn instruction(
        &mut self,
        tables: &Tables,
        opcode: &Opcode,
        operands: &[&str],
        target: Option<&str>,
        registers: &[Operand],
    ) {
        let at = self.count;
        self.count += 1;
        let mentions = |wanted: &str| {
            operands.iter().flat_map(|it| symbols(it)).any(|symbol| symbol == wanted)
        };
        let after_call =
            |distance: usize| self.calls.last().is_some_and(|call| call + distance == at);
        let (is_call_slot, is_after_slot) = (after_call(1), after_call(2));
        self.freezes_function |= mentions(".");
        let is_counter =
            |it: &Operand| tables.files[usize::from(it.place.file)].class == "program-counter";
        if contains_any(operands, &tables.assembly.pc_relative) {
            self.address_is_taken |= is_call_slot;
            self.measure(at - usize::from(is_call_slot)..at + 1);
        } else if registers.iter().any(is_counter) {
            self.address_is_taken = true;
            self.measure(at..at + 1);
        }
        // A slot that sets the return address makes a tail call.
        let writes_link = |it: &Operand| {
            it.access == Access::Write && self.link.is_some_and(|link| it.place.overlaps(&link))
        };
        let sets_link = is_call_slot && registers.iter().any(writes_link);
        if sets_link || (is_after_slot && opcode.is(Trait::FollowsCall)) {
            self.pin(at - 1 - usize::from(is_after_slot)..at - usize::from(is_after_slot));
        }
        if let Some(target) = target {
            self.transfer(tables, opcode, target, operands);
        }
    }

    fn transfer(&mut self, tables: &Tables, opcode: &Opcode, target: &str, operands: &[&str]) {
        let at = self.count - 1;
        if !target.contains('%')
            && target.contains(['+', '-'])
            && !symbols(target).any(|it| it == ".")
        {
            // A label and an offset: any instruction may be the target.
            self.pin(0..usize::MAX);
        }
        if !opcode.is(Trait::Call) {
            return;
        }
        self.calls.push(at);
        self.link = opcode
            .effects
            .iter()
            .find(|it| it.access == Access::Write && !it.late)
            .map(|it| it.span);
        self.calls_are_barriers |= tables.assembly.returns_twice.iter().any(|name| name == target);
        if self.measuring.is_some() && !std::mem::replace(&mut self.address_is_taken, true) {
            self.measure(at..at + 2);
        } else if contains_any(operands, &tables.assembly.linker_calls) {
            // The linker may rewrite a thread-local call and its slot.
            self.pin(at..at + 2);
        } else if is_local(target) || contains_any(&[target], &tables.assembly.private_callees) {
            // These need not follow the calling convention.
            self.pin(at..at + 1);
        }
    }

    pub fn apply(mut self, kernel: &mut Kernel) {
        self.end_function();
        self.frozen
            .extend(self.calls.iter().filter(|_| self.calls_are_barriers).map(|&at| at..at + 1));
        self.frozen.sort_by_key(|range| range.start);
        let (mut ranges, mut frozen_until, mut at) = (self.frozen.iter().peekable(), 0, 0);
        for (block, _) in &mut kernel.blocks {
            for index in 0..block.instruction_count() {
                while let Some(range) = ranges.next_if(|range| range.start <= at) {
                    frozen_until = frozen_until.max(range.end);
                }
                block.instruction_mut(index).pinned |= at < frozen_until;
                at += 1;
            }
        }
    }
}

fn contains_any(operands: &[&str], parts: &[sched_desc::tables::Text]) -> bool {
    operands.iter().any(|operand| parts.iter().any(|part| operand.contains(part.as_ref())))
}

pub fn is_local(label: &str) -> bool {
    label.starts_with(".L") || label.starts_with(|c: char| c.is_ascii_digit())
}
