//! Walks the text. Blocks end at labels, directives and the slots of branches.

use sched_desc::tables::Trait;

use super::lexer::{self, Item};
use super::operands;
use super::pins::{self, Pins};
use crate::error::Error;
use crate::formats::collector::Collector;
use crate::formats::cursor::Cursor;
use crate::formats::format::Format;
use crate::formats::jumps::Jumps;
use crate::formats::listing::Style;
use crate::ir::Instruction;
use crate::machine::Machine;

pub static SPARC: Format = Format {
    names: &["sparc", "gnu"],
    about: "SPARC assembly",
    extension: "s",
    headers: &[],
    style: Style {
        filler: ["\t ", ""],
        comment: "!",
        is_directive: |comment| comment.starts_with('!') && comment.ends_with("APP"),
        is_contiguous: false,
    },
    read,
};

fn read(out: &mut Collector<'_>, machine: Option<&Machine>) -> Result<(), Error> {
    let mut cursor = Cursor { text: out.text(), at: 0 };
    let is_sparc = |machine: &Machine| SPARC.is_for(machine);
    let candidates: Vec<Machine> = Machine::all_built_in().filter(is_sparc).collect();
    let machine = match (machine, &candidates[..]) {
        (Some(machine), _) | (None, [machine]) if is_sparc(machine) => machine,
        (Some(machine), _) => {
            return Err(
                cursor.error(format!("{} is not written in SPARC assembly", machine.name()))
            );
        }
        _ => {
            return Err(cursor.error("SPARC assembly does not name its machine, so pass --machine"));
        }
    };
    out.begin_kernel("", machine.clone())?;
    let mut reader = Reader {
        out,
        machine,
        pins: Pins::default(),
        jumps: Jumps::default(),
        label: "",
        in_block: false,
        next: Next::Anything,
    };
    while let Some(item) = lexer::next(&mut cursor)? {
        match item {
            Item::Label(name) => reader.label(name),
            Item::Directive(code) => reader.directive(code),
            Item::Opaque => reader.in_block = false,
            Item::Instruction { code, line } => reader.instruction(code, line)?,
        }
    }
    if let Some(listed) = reader.out.listing.kernels.last_mut() {
        reader.pins.apply(&mut listed.kernel);
        reader.jumps.finish(listed, true);
    }
    Ok(())
}

/// What is known of the next instruction.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Next {
    Anything,
    Slot {
        is_annulled: bool,
        ends_block: bool,
    },
    /// It follows data, which may encode a branch.
    PerhapsSlot,
}

struct Reader<'a, 't> {
    out: &'a mut Collector<'t>,
    machine: &'a Machine,
    pins: Pins,
    jumps: Jumps<'t>,
    label: &'t str,
    /// Blocks begin at their first instruction, so none is empty.
    in_block: bool,
    next: Next,
}

impl<'t> Reader<'_, 't> {
    fn label(&mut self, name: &'t str) {
        (self.label, self.in_block) = (name, false);
        self.jumps.label(name, self.out.block_count());
        if !pins::is_local(name) {
            self.pins.end_function();
            self.next = if self.next == Next::PerhapsSlot { Next::Anything } else { self.next };
        }
    }

    fn directive(&mut self, code: &str) {
        let name = code.split_whitespace().next().unwrap_or(code);
        // A source line moves with its instruction, unless it asserts something of its address.
        if name == ".loc" && !code.ends_with("view 0") {
            return;
        }
        self.pins.calls_are_barriers |= name == ".cfi_lsda" || code.contains(".gcc_except_table");
        if name.starts_with(".cfi_") && self.in_block {
            // It describes the instruction before it.
            self.pins.pin(self.pins.count - 1..self.pins.count);
        }
        if matches!(name, ".word" | ".long" | ".uaword" | ".byte" | ".endr" | ".endif" | ".else")
            && self.next == Next::Anything
        {
            self.next = Next::PerhapsSlot;
        }
        self.in_block = false;
    }

    fn instruction(&mut self, code: &'t str, line: &'t str) -> Result<(), Error> {
        let tables = self.machine.tables();
        let (name, mut rest) =
            code.split_at(code.bytes().take_while(|&c| lexer::is_symbol_byte(c)).count());
        let mut is_annulled = false;
        while let Some(suffix) = rest.trim_start().strip_prefix(',').map(str::trim_start) {
            let word;
            (word, rest) =
                suffix.split_at(suffix.bytes().take_while(u8::is_ascii_lowercase).count());
            is_annulled |= word == "a";
            if !matches!(word, "a" | "pt" | "pn") {
                return Err(self.out.error(word, "expected `a`, `pt` or `pn` after the comma"));
            }
        }
        let operands = operands::split(rest);
        let in_memory =
            rest.contains('[').then(|| self.machine.opcode(&format!("{name}.memory"))).flatten();
        let opcode = in_memory.map_or_else(|| self.machine.supported_opcode(name), Ok);
        let opcode = opcode.map_err(|cause| self.out.error(name, cause))?;
        let entry = &tables.opcodes[usize::from(opcode.index)];
        let form = operands::add(self.out, self.machine, entry, code, &operands)?;
        let target = operands
            .iter()
            .zip(form.each())
            .find(|(_, slot)| slot.role.is_target())
            .map(|it| *it.0);
        self.pins.instruction(tables, entry, &operands, target, &self.out.operands);

        let mut instruction = Instruction::new(opcode, 1);
        let role = std::mem::replace(&mut self.next, Next::Anything);
        instruction.pinned = match role {
            Next::Anything => false,
            // An annulled slot runs on one path only, so nothing may take a filler's place there.
            Next::Slot { is_annulled, .. } => is_annulled || !self.in_block,
            Next::PerhapsSlot => true,
        };
        instruction.predicated = matches!(role, Next::Slot { is_annulled: true, .. });
        if !std::mem::replace(&mut self.in_block, true) {
            self.out.begin_block(self.label, 1)?;
        }
        self.out.push(instruction, code, line)?;
        if entry.is(Trait::Branch) || entry.is(Trait::Call) {
            // A slot that has a label is the next block, and so is run on into.
            let has_slot = entry.is(Trait::DelaySlot) && !is_annulled;
            let runs_on =
                has_slot && lexer::starts_with_label(&self.out.text()[self.out.range(line).end..]);
            self.jumps.branch(
                self.out.block_count() - 1,
                entry,
                runs_on,
                target.map(operands::target),
            );
        }
        if entry.is(Trait::DelaySlot) {
            if role != Next::Anything {
                // A branch in a slot runs one instruction of the other's target, wherever that is.
                self.pins.pin(if role == Next::PerhapsSlot {
                    self.pins.count..self.pins.count + 1
                } else {
                    0..usize::MAX
                });
            }
            match is_annulled && entry.is(Trait::Unconditional) {
                true => self.in_block = false,
                false => self.next = Next::Slot { is_annulled, ends_block: !entry.is(Trait::Call) },
            }
        } else if entry.is(Trait::Branch) || matches!(role, Next::Slot { ends_block: true, .. }) {
            self.in_block = false;
        }
        Ok(())
    }
}
