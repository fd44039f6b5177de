//! Walks the text, and turns it into kernels, blocks and instructions.

use rustc_hash::FxHashSet;
use sched_desc::tables::{
    Access, Barrier, Form, FormOperand, Opcode, Property, Role, Tables, Trait,
};

use super::chains::{Chains, fix_from};
use super::denormals::Denormals;
use super::details::details;
use super::footprint::{Classes, Footprints, is_null};
use super::gather::RegisterLists;
use super::gatherer::Gatherer;
use super::operand::{Base, Written};
use super::statement::Statement;
use super::trips::Counters;
use super::{annotations, copies, rereads, source_lines};
use crate::effects::{Effect, Subject, property_bits};
use crate::error::Error;
use crate::ir::{Instruction, Instructions, Site};
use crate::machine::{AnyOpcode, Machine};
use crate::targets::intel::scoreboard::{Wait, WaitedStep};
use crate::text::{Collector, Cursor, Format, Jumps, Style, Target, WaitStyle};

pub static INTEL: Format = Format {
    names: &["intel"],
    about: "Intel GPU assembly",
    extension: "asm",
    headers: &["//.platform"],
    style: Style {
        filler: ["        ", ""],
        comment: "//",
        is_directive: |comment| comment.starts_with("//."),
        is_contiguous: true,
        shows_all_flow: true,
        source_markers: &["// File:", "// Line "],
        repeated_marker: |line| line,
        source_lines: source_lines::in_comments,
        labels_are_addresses: true,
        can_be_coalesced: true,
        waits: Some(WaitStyle {
            annotate: |tables, line, out| {
                annotations::annotate(tables, &WaitedStep::decoded(line).wait, out)
            },
            wait_line: |tables, line, newline, out| {
                annotations::write_sync(tables, &WaitedStep::decoded(line), newline, out)
            },
        }),
        flags: None,
        forms: Some(copies::FORMS),
    },
    read,
};

const SCOREBOARD_WARNING: &str =
    "scoreboard annotations were removed; assemble with `iga64 -Xauto-deps`";
const DISPATCH_WIDTH: u16 = 16;

fn read(out: &mut Collector<'_>, machine: Option<&Machine>) -> Result<(), Error> {
    let mut cursor = Cursor { text: out.text(), at: 0 };
    let mut reader = Reader {
        out,
        is_chosen: machine.is_some(),
        machine: machine.cloned(),
        kernel_name: "",
        registers: None,
        label: "",
        in_block: false,
        chains: Chains::default(),
        lists: RegisterLists::default(),
        waits: None,
        previous: None,
        callee: None,
        jumps: Jumps::default(),
        counters: Counters::default(),
        denormals: Denormals::default(),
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
        if !reader.label(&mut cursor, machine)? {
            statement.read_line(&mut cursor, machine)?;
            let mut line = Cursor { at: start, ..cursor };
            if rereads::may_start(machine.tables(), &statement)
                && let Some(run) = rereads::read(&mut line, machine)
            {
                run.into_iter().for_each(|(step, lines)| reader.sync(step, &lines));
                cursor = line;
                continue;
            }
            reader.instruction(machine, *classes, &statement, cursor.since(start))?;
        }
    }
    reader.end_block();
    reader.check_labels()?;
    reader.end_kernel()
}

struct Reader<'a, 't> {
    out: &'a mut Collector<'t>,
    /// Whether `machine` overrides the `//.platform` lines.
    is_chosen: bool,
    machine: Option<Machine>,
    kernel_name: &'t str,
    /// The number of registers that the header of the next kernel states.
    registers: Option<u32>,
    label: &'t str,
    /// Whether a block is open. A block begins at its first instruction, so no block is empty.
    in_block: bool,
    chains: Chains,
    lists: RegisterLists,
    /// The waits of the kernel being read, if the description has a scoreboard.
    waits: Option<Gatherer>,
    /// The text of the kernel's latest instruction.
    previous: Option<&'t str>,
    /// The label that the latest instruction calls, if it is a call.
    callee: Option<&'t str>,
    jumps: Jumps<'t>,
    counters: Counters,
    denormals: Denormals,
    labels: FxHashSet<&'t str>,
    /// Names that stand where a register might. Each must turn out to be a label.
    labels_as_values: Vec<&'t str>,
}

impl<'t> Reader<'_, 't> {
    /// Reads a comment that may be a directive, such as `//.kernel`. Returns whether it starts
    /// another kernel.
    fn header(&mut self, comment: &'t str) -> Result<bool, Error> {
        let Some(directive) = comment.strip_prefix("//.") else { return Ok(false) };
        let mut words = directive.split_whitespace();
        match (words.next(), words.next()) {
            (Some("kernel"), Some(name)) => (self.kernel_name, self.registers) = (name, None),
            (Some("thread_config"), Some(setting)) => {
                self.registers = setting
                    .strip_prefix("numGRF=")
                    .and_then(|it| it.trim_end_matches(',').parse().ok());
                return Ok(false);
            }
            (Some("entry"), what @ (None | Some("body"))) => {
                // A byte offset refers to this place.
                fix_from(self.out, Site::new(0, 0));
                // A sync line keeps its place only if the instruction after it does.
                if what.is_some() && !self.waits.as_ref().is_some_and(Gatherer::has_loose_lines) {
                    self.chains.leave_prologue();
                }
                return Ok(false);
            }
            (Some("platform"), Some(platform)) => {
                if self.out.listing.kernels.is_empty() {
                    self.out.listing.header_end = self.out.range(comment).end;
                }
                self.platform(platform)?;
            }
            _ => return Ok(false),
        }
        self.end_block();
        Ok(true)
    }

    fn platform(&mut self, name: &'t str) -> Result<(), Error> {
        let serves = |machine: &Machine| {
            machine.tables().platforms.iter().any(|it| it.eq_ignore_ascii_case(name))
        };
        let (built_in, quoted) = (Machine::all_built_in().find(serves), crate::error::quoted(name));
        match (self.machine.as_ref().filter(|_| self.is_chosen), built_in) {
            (None, None) => {
                let cause =
                    format!("no built-in machine has the platform {quoted}; pass --machine");
                return Err(self.out.error(name, cause));
            }
            (None, built_in) => self.machine = built_in,
            (Some(chosen), None) if !serves(chosen) => {
                let cause = format!(
                    "the platform {quoted} may be newer than any that has been audited, with rules that the result breaks"
                );
                let doubt = self.out.error(name, cause);
                self.out.listing.unknowns.push(doubt);
            }
            _ => {}
        }
        Ok(())
    }

    fn begin_kernel(&mut self, cursor: &Cursor<'_>) -> Result<(Machine, Classes), Error> {
        let missing =
            || cursor.error("no machine: there is no `//.platform` line above, so pass --machine");
        let machine = self.machine.clone().ok_or_else(missing)?;
        let assembly = &machine.tables().assembly;
        if !INTEL.is_for(&machine) {
            return Err(
                cursor.error(format!("{} is not written in Intel assembly", machine.name()))
            );
        } else if assembly.scoreboard && machine.tables().scoreboard.is_none() {
            self.out.warn(SCOREBOARD_WARNING);
        }
        self.end_kernel()?;
        self.out.begin_kernel(self.kernel_name, machine.clone())?;
        if let Some(kernel) = self.out.listing.kernels.last_mut() {
            kernel.registers = self.registers.take();
        }
        self.waits =
            machine.tables().scoreboard.as_ref().map(|_| Gatherer::new(annotations::sync_bytes));
        (self.label, self.chains, self.previous) = ("", Chains::default(), None);
        let classes = Classes::of(machine.tables());
        Ok((machine, classes))
    }

    fn end_kernel(&mut self) -> Result<(), Error> {
        let listing = &mut self.out.listing;
        let Some(kernel) = listing.kernels.len().checked_sub(1) else { return Ok(()) };
        let listed = &mut listing.kernels[kernel];
        std::mem::take(&mut self.jumps).finish(listed, false);
        std::mem::take(&mut self.counters).finish(listed);
        std::mem::take(&mut self.denormals).finish(listed);
        let missing = self.waits.take().map_or(Ok(None), |waits| waits.finish(listed));
        let keeps_sizes = listed
            .input_waits()
            .map_or(!listed.machine.tables().assembly.scoreboard, |it| it.keeps_verbatim_lines);
        let missing = missing.map_err(|error| listing.locate(kernel, error))?;
        listing.counts_bytes |= self.chains.has_loose_address;
        listing.lacking.extend(
            missing.map(|it| listing.missing_wait(kernel, &it, |site| site.index as usize)),
        );
        self.chains.warnings().filter(|_| !keeps_sizes).for_each(|warning| self.out.warn(warning));
        Ok(())
    }

    fn end_block(&mut self) {
        self.chains.end_block(self.out);
        self.lists.forget();
        self.in_block = false;
    }

    /// Reads a label if one stands at the cursor, and returns whether one did.
    fn label(&mut self, cursor: &mut Cursor<'t>, machine: &Machine) -> Result<bool, Error> {
        let mut ahead = *cursor;
        let name = ahead.word();
        let is_label = !name.is_empty() && ahead.eat(b':');
        if is_label {
            self.end_block();
            self.chains.label(machine.tables(), name);
            if self.callee == Some(name) {
                // A call to the very next instruction is there to take its address.
                self.chains.take_address();
            }
            self.labels.insert(name);
            self.waits.iter_mut().for_each(Gatherer::label);
            self.out.fixture(name)?;
            self.jumps.label(name, self.out.block_count());
            (self.label, *cursor) = (name, ahead);
        }
        Ok(is_label)
    }

    fn check_labels(&self) -> Result<(), Error> {
        let unknown = self.labels_as_values.iter().find(|name| !self.labels.contains(**name));
        match unknown.zip(self.machine.as_ref()) {
            Some((name, machine)) => Err(self.out.error(name, machine.unknown_register(name))),
            None => Ok(()),
        }
    }

    /// Adds a parsed statement to the kernel, as an instruction or as a sync line. `line` is its
    /// whole text.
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
        let wait =
            tables.scoreboard.as_ref().map(|board| annotations::read(board, statement)).transpose();
        let wait = wait.map_err(|(at, cause)| self.out.error(at, cause))?.unwrap_or_default();
        if entry.is_some_and(|entry| entry.has(Role::Tokens)) {
            self.sync(
                WaitedStep { bytes: statement.bytes(), ..WaitedStep::new(None, wait) },
                &[line],
            );
            return Ok(());
        } else if !std::mem::replace(&mut self.in_block, true) {
            self.out.begin_block(self.label, DISPATCH_WIDTH)?;
        }
        let form = entry.map(|entry| self.form(entry, statement)).transpose()?;
        let mut footprints = Footprints::new(self.out, machine, classes, &self.lists, statement);
        footprints.predicate()?;
        let mut element = 4;
        let real = match entry.zip(form) {
            None => footprints.load_or_store()?,
            Some((entry, form)) if entry.has(Role::Descriptor) => footprints.send(form)?,
            Some((entry, form)) => {
                element = footprints.ordinary(entry, form)?;
                let is_silent =
                    || self.out.operands.iter().all(|operand| operand.access != Access::Write);
                let mut operands = statement.operands.iter().zip(form.each());
                let waits = entry.has(Role::Sink)
                    && operands.any(|(it, slot)| slot.role == Role::Sink && is_null(tables, it));
                tables.fence_wait.filter(|_| waits && is_silent())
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
        (instruction.first_lane, instruction.is_unmasked) =
            (statement.first_lane as u16, statement.is_unmasked);
        instruction.repeats = statement.shape().map_or(0, |shape| shape.repeats);
        let chooses = entry.is_some_and(|entry| entry.is(Trait::ChoosesByPredicate));
        instruction.predicated = statement.predicate.is_some() && !chooses;
        instruction.pinned =
            real.is_some() && entry.is_some_and(|entry| entry.barrier == Barrier::Full);
        let (block, index) =
            (self.out.block_count() - 1, self.out.block().map_or(0, |it| it.instruction_count()));
        let is_copy = entry.is_some_and(|entry| entry.is(Trait::Copy));
        instruction.is_exact_copy =
            is_copy && real.is_none() && copies::is_exact_copy(tables, statement);
        self.counters.note(block, statement);
        let previous = self.previous.replace(statement.code);
        instruction.details = Some(details(self.out, tables, statement, previous));
        let site = Site::new(block, index);
        self.denormals.note(tables, site, statement, entry);
        let is_computed = |(it, slot): (&Written<'_>, &FormOperand)| {
            slot.role.is_target() && !matches!(it.base, Base::Label)
        };
        let calls_by_register = entry.zip(form).is_some_and(|(entry, form)| {
            entry.is(Trait::Branch)
                && !entry.is(Trait::Return)
                && statement.operands.iter().zip(form.each()).any(is_computed)
        });
        self.chains.constrain(
            self.out,
            tables,
            (site, statement),
            calls_by_register,
            &mut instruction,
        );
        self.note_wait(tables, (site, statement), wait, &mut instruction);
        if let Some(file) = classes.scalar {
            self.lists.note(tables.whole(file), statement, &self.out.operands, is_copy);
        }
        let is_call = entry.is_some_and(|entry| entry.is(Trait::Call));
        self.callee = statement.operands.last().filter(|_| is_call).map(label_name);
        let is_annotated = tables.scoreboard.is_some() || !statement.waits.is_empty();
        for annotation in statement.annotations.iter().filter(|_| is_annotated) {
            self.out.cut_wait(&self.out.text()[annotation.clone()]);
        }
        self.out.push(instruction, statement.code, line)?;
        if Some(opcode.index) == tables.end_of_thread && !instruction.predicated {
            self.jumps.end(block);
        }
        if let Some((entry, form)) = entry.zip(form).filter(|(entry, _)| entry.is(Trait::Branch)) {
            let targets = statement
                .operands
                .iter()
                .zip(form.each())
                .filter(|(_, slot)| slot.role.is_target());
            let target = |(it, slot): (&Written<'t>, &FormOperand)| match (it.base, slot.role) {
                (Base::Label, Role::Skip) => Target::Skip(label_name(it)),
                (Base::Label, Role::End) => Target::End(label_name(it)),
                (Base::Label, _) => Target::Label(label_name(it)),
                _ => Target::Unknown,
            };
            // A byte distance that is used within fixed code stays true, but any other distance may not.
            self.out.listing.counts_bytes |=
                calls_by_register && !entry.has(Role::Address) && !instruction.has_fixed_offset;
            self.jumps.branch(block, entry, instruction.predicated, targets.map(target));
            self.end_block();
        }
        Ok(())
    }

    /// Records a line that only waits. `lines` are the lines of the text that spell it.
    fn sync(&mut self, step: WaitedStep, lines: &[&'t str]) {
        let text = self.out.range(lines[0]).start..self.out.range(lines[lines.len() - 1]).end;
        self.waits.iter_mut().for_each(|waits| waits.sync(step, text.clone()));
        lines.iter().for_each(|line| self.out.cut_wait(line));
    }

    /// Gives the instruction being read its pipe, and notes its wait.
    fn note_wait(
        &mut self,
        tables: &Tables,
        (site, statement): (Site, &Statement<'t>),
        wait: Wait,
        instruction: &mut Instruction<AnyOpcode>,
    ) {
        let Some((board, waits)) = tables.scoreboard.as_ref().zip(self.waits.as_mut()) else {
            return;
        };
        // The only operand that a pattern of the scoreboard looks at is the destination.
        let position = instruction.details.map_or(0, |it| it.operands[0]);
        let destination = self.out.operands.get(usize::from(position));
        let destination = destination.map(|it| Effect::plain(it.place, it.access, position.into()));
        let context = property_bits([
            (Property::First, site == Site::new(0, 0)),
            (Property::Entered, site.index == 0),
        ]);
        let subject =
            Subject { tables, site, instruction, effects: destination.as_slice(), context };
        let (pipe, marks) =
            (annotations::pipe(board, &subject), annotations::marks(board, statement, &subject));
        let wait = annotations::as_the_hardware_reads(board, pipe, wait);
        waits.instruction(site, wait, marks, self.out.range(statement.code));
        instruction.pipe = pipe;
    }

    /// Returns the form of `opcode` that fits the statement's operands.
    fn form<'m>(
        &mut self,
        opcode: &'m Opcode,
        statement: &Statement<'t>,
    ) -> Result<&'m Form, Error> {
        let count = statement.operands.len();
        let cause = match opcode.form_for(count) {
            _ if statement.address.is_some() => "this instruction takes no address",
            Some(form) => return self.check_names(form, statement).map(|()| form),
            None if opcode.has(Role::Descriptor) => {
                "expected a destination, one or two payloads and two descriptors"
            }
            None if count < 2 => "expected a destination and a source",
            None => "too many operands",
        };
        Err(self.out.error(statement.mnemonic, cause))
    }

    fn check_names(&mut self, form: &Form, statement: &Statement<'t>) -> Result<(), Error> {
        for (operand, slot) in statement.operands.iter().zip(form.each()) {
            match (operand.base, slot.role) {
                (Base::Immediate(_), Role::Target) => {
                    return Err(self.out.error(
                        operand.text,
                        "a numeric branch target would go stale; write a label",
                    ));
                }
                (Base::Label, role) if !role.is_target() => {
                    self.labels_as_values.push(label_name(operand))
                }
                _ => {}
            }
        }
        Ok(())
    }
}

/// Returns an operand's text without its modifiers and its type.
fn label_name<'t>(operand: &Written<'t>) -> &'t str {
    operand.text.trim_start_matches(['-', '~']).split(':').next().unwrap_or_default()
}

/// Finds the opcode that a mnemonic names. A suffix is either part of the opcode, as in `math.inv`,
/// or an argument of it, as in `send.dc0`.
fn written_opcode(machine: &Machine, mnemonic: &str) -> Option<AnyOpcode> {
    let entry = |opcode: &AnyOpcode| &machine.tables().opcodes[usize::from(opcode.index)];
    // The opcode of a particular message says nothing of its payloads, so assembly never names it
    // directly.
    let is_written = |opcode: &AnyOpcode| {
        entry(opcode).supported
            && (entry(opcode).has(Role::Descriptor) || !entry(opcode).is(Trait::Message))
    };
    let with_argument = || {
        let (name, suffix) = mnemonic.split_once('.')?;
        let is_value = suffix.starts_with(|c: char| c == '(' || c.is_ascii_digit());
        machine
            .opcode(name)
            .filter(|it| is_value || entry(it).has(Role::Descriptor) || entry(it).is(Trait::Branch))
    };
    machine.opcode(mnemonic).or_else(with_argument).filter(is_written)
}
