//! Reads Intel GPU assembly, as the compiler dumps it or `iga64 -d` prints it.

mod chains;
mod footprint;
mod message;
mod operand;
mod statement;

use rustc_hash::FxHashSet;
use sched_desc::tables::{self, Access, Barrier, Trait};

use super::collector::Collector;
use super::cursor::Cursor;
use crate::{AnyOpcode, Error, Instruction, Machine};
use chains::Chains;
use footprint::{Classes, Footprints, has_destination, is_null};
use operand::Base;
use statement::Statement;

const SCOREBOARD_WARNING: &str =
    "scoreboard annotations were removed; assemble with `iga64 -Xauto-deps`";
const DISPATCH_WIDTH: u16 = 16;

pub fn read(out: &mut Collector<'_>, machine: Option<&Machine>) -> Result<(), Error> {
    let mut cursor = Cursor { text: out.text(), at: 0 };
    let mut reader = Reader {
        out,
        is_chosen: machine.is_some(),
        machine: machine.cloned(),
        kernel_name: "",
        label: "",
        in_block: false,
        chains: Chains::default(),
        labels: FxHashSet::default(),
        labels_as_values: Vec::new(),
    };
    let mut statement = Statement::default();
    let mut kernel = None;
    while !cursor.rest().is_empty() {
        let start = cursor.at;
        cursor.skip_space();
        if cursor.at_line_end() {
            let comment = cursor.at;
            cursor.skip_line();
            if reader.header(cursor.since(comment))? {
                kernel = None;
            }
            continue;
        } else if cursor.take(b';') {
            continue;
        }
        let (machine, classes) = match &kernel {
            Some(kernel) => kernel,
            None => kernel.insert(reader.begin_kernel(&cursor)?),
        };
        if !reader.label(&mut cursor, machine) {
            statement.read(&mut cursor, machine)?;
            cursor.take(b';');
            let mut ahead = cursor;
            ahead.skip_space();
            if ahead.at_line_end() {
                ahead.skip_line();
                cursor = ahead;
            }
            reader.instruction(machine, *classes, &statement, cursor.since(start))?;
        }
    }
    reader.end_block();
    reader.check_labels()
}

struct Reader<'a, 't> {
    out: &'a mut Collector<'t>,
    /// Whether `machine` overrides the `//.platform` lines.
    is_chosen: bool,
    machine: Option<Machine>,
    kernel_name: &'t str,
    label: &'t str,
    /// Blocks begin at their first instruction, so none is empty.
    in_block: bool,
    chains: Chains,
    labels: FxHashSet<&'t str>,
    /// Names that stand where a register might: each must turn out to be a label.
    labels_as_values: Vec<&'t str>,
}

impl<'t> Reader<'_, 't> {
    /// Whether this comment starts another kernel.
    fn header(&mut self, comment: &'t str) -> Result<bool, Error> {
        let Some(directive) = comment.strip_prefix("//.") else { return Ok(false) };
        let mut words = directive.split_whitespace();
        match (words.next(), words.next()) {
            (Some("kernel"), Some(name)) => self.kernel_name = name,
            (Some("platform"), Some(platform)) => {
                if self.out.listing.kernels.is_empty() {
                    self.out.listing.header_end = self.out.range(comment).end;
                }
                if !self.is_chosen {
                    let serves = |machine: &Machine| {
                        machine
                            .tables()
                            .platforms
                            .iter()
                            .any(|it| it.eq_ignore_ascii_case(platform))
                    };
                    let cause = || {
                        format!(
                            "no built-in machine has the platform {}; pass --machine",
                            crate::error::quoted(platform)
                        )
                    };
                    let unknown = || self.out.error(platform, cause());
                    self.machine = Some(Machine::all_built_in().find(serves).ok_or_else(unknown)?);
                }
            }
            _ => return Ok(false),
        }
        self.end_block();
        Ok(true)
    }

    fn begin_kernel(&mut self, cursor: &Cursor<'_>) -> Result<(Machine, Classes), Error> {
        let missing =
            || cursor.error("no machine: there is no `//.platform` line above, so pass --machine");
        let machine = self.machine.clone().ok_or_else(missing)?;
        let assembly = &machine.tables().assembly;
        if assembly.syntax != Some(tables::Syntax::Intel) {
            return Err(
                cursor.error(format!("{} is not written in Intel assembly", machine.name()))
            );
        } else if assembly.scoreboard {
            self.out.warn(SCOREBOARD_WARNING);
        }
        self.out.begin_kernel(self.kernel_name, machine.clone())?;
        (self.label, self.chains) = ("", Chains::default());
        let classes = Classes::of(machine.tables());
        Ok((machine, classes))
    }

    fn end_block(&mut self) {
        self.chains.end_block(self.out);
        self.in_block = false;
    }

    fn label(&mut self, cursor: &mut Cursor<'t>, machine: &Machine) -> bool {
        let mut ahead = *cursor;
        let name = ahead.word();
        let is_label = !name.is_empty() && ahead.eat(b':');
        if is_label {
            self.end_block();
            self.chains.label(machine.tables(), name);
            self.labels.insert(name);
            (self.label, *cursor) = (name, ahead);
        }
        is_label
    }

    fn check_labels(&self) -> Result<(), Error> {
        let unknown = self.labels_as_values.iter().find(|name| !self.labels.contains(**name));
        match unknown.zip(self.machine.as_ref()) {
            Some((name, machine)) => Err(self.out.error(name, machine.unknown_register(name))),
            None => Ok(()),
        }
    }

    fn instruction(
        &mut self,
        machine: &Machine,
        classes: Classes,
        statement: &Statement<'t>,
        line: &'t str,
    ) -> Result<(), Error> {
        let tables = machine.tables();
        let written = written_opcode(machine, statement.mnemonic);
        let entry = written.map(|opcode| &tables.opcodes[usize::from(opcode.index)]);
        if entry.is_some_and(|entry| entry.is(Trait::Scoreboard)) {
            self.out.listing.annotated = true;
            self.out.cut(line);
            return Ok(());
        } else if !std::mem::replace(&mut self.in_block, true) {
            self.out.begin_block(self.label, DISPATCH_WIDTH)?;
        }
        let mut footprints = Footprints { out: self.out, machine, classes, statement };
        footprints.predicate()?;
        let mut element = 4;
        let real = match entry {
            None => footprints.load_or_store()?,
            Some(_) if statement.address.is_some() => {
                return Err(self
                    .out
                    .error(statement.mnemonic, "this instruction takes no address"));
            }
            Some(entry) if entry.is(Trait::Send) => footprints.send()?,
            Some(entry) => {
                element = footprints.ordinary(entry)?;
                self.check_operands(entry, statement)?;
                let is_silent =
                    || self.out.operands.iter().all(|operand| operand.access != Access::Write);
                let waits = entry.is(Trait::WaitsOnNull)
                    && statement.operands.first().is_some_and(|it| is_null(tables, it));
                tables.assembly.fence_wait.filter(|_| waits && is_silent())
            }
        };
        let opcode = match real.map(|index| machine.opcode_at(index)).or(written) {
            Some(opcode) => opcode,
            None => {
                let cause = machine.supported_opcode(statement.mnemonic).err();
                let cause = cause.unwrap_or_else(|| {
                    format!("`{}` exists in kernel text only", statement.mnemonic)
                });
                return Err(self.out.error(statement.mnemonic, cause));
            }
        };
        let mut instruction =
            Instruction::new(opcode, statement.width as u16).with_element_bytes(element as u8);
        instruction.predicated = statement.predicate.is_some();
        instruction.pinned =
            real.is_some() && entry.is_some_and(|entry| entry.barrier == Barrier::Full);
        self.chains.constrain(self.out, tables, statement, &mut instruction);
        for annotation in &statement.annotations {
            self.out.listing.annotated = true;
            self.out.cut(&self.out.text()[annotation.clone()]);
        }
        self.out.push(instruction, statement.code, line)?;
        if entry.is_some_and(|entry| entry.is(Trait::Branch)) {
            self.end_block();
        }
        Ok(())
    }

    fn check_operands(
        &mut self,
        opcode: &tables::Opcode,
        statement: &Statement<'t>,
    ) -> Result<(), Error> {
        if has_destination(opcode) && statement.operands.len() < 2 {
            return Err(self.out.error(statement.mnemonic, "expected a destination and a source"));
        }
        for operand in &statement.operands {
            match (operand.base, opcode.is(Trait::Branch)) {
                (Base::Label, false) => {
                    let name = operand.text.trim_start_matches(['-', '~']);
                    self.labels_as_values.extend(name.split(':').next());
                }
                (Base::Immediate(_), true) if !opcode.is(Trait::Absolute) => {
                    let cause = "a numeric branch target would go stale; write a label";
                    return Err(self.out.error(operand.text, cause));
                }
                _ => {}
            }
        }
        Ok(())
    }
}

/// A suffix is part of the opcode, as in `math.inv`, or an argument of it, as in `send.dc0`.
fn written_opcode(machine: &Machine, mnemonic: &str) -> Option<AnyOpcode> {
    let entry = |opcode: &AnyOpcode| &machine.tables().opcodes[usize::from(opcode.index)];
    // A message's own opcode says nothing of its payloads, so it is never written.
    let is_written = |opcode: &AnyOpcode| {
        entry(opcode).supported
            && (entry(opcode).is(Trait::Send) || !entry(opcode).is(Trait::Message))
    };
    let with_argument = || {
        let (name, suffix) = mnemonic.split_once('.')?;
        let is_value = suffix.starts_with(|c: char| c == '(' || c.is_ascii_digit());
        machine
            .opcode(name)
            .filter(|it| is_value || entry(it).is(Trait::Send) || entry(it).is(Trait::Branch))
    };
    machine.opcode(mnemonic).or_else(with_argument).filter(is_written)
}
