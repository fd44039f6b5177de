//! Converts the MIR instructions of one function to the engine's instructions and operands.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use sched_desc::tables::{Access, Span, Trait};

use super::history::{History, Write};
use super::lexer::{Parts, Register, list, parts};
use super::memory::Memory;
use crate::error::{Error, quoted};
use crate::ir::{Instruction, Operand};
use crate::limits;
use crate::machine::{AnyOpcode, Machine};
use crate::place::Place;
use crate::targets::llvm::names::{self, BOUNDARIES};
use crate::text::{Collector, Flagged, ListedValue, Storage, Use};

/// The prefixes of operands that pin an instruction. They either tie it to its address, or stand for a
/// set of registers that it clobbers.
const BINDING_OPERANDS: [&str; 5] =
    ["csr_", "CustomRegMask", "liveout(", "pre-instr-symbol", "post-instr-symbol"];

/// The names that the description lacks, in the order in which they are met.
#[derive(Default)]
pub struct Unknowns<'t> {
    pub opcodes: Vec<&'t str>,
    pub registers: Vec<&'t str>,
    pub classes: Vec<&'t str>,
}

/// A cache of what the description says of each name met so far, as matching its patterns is slow.
#[derive(Default)]
struct Known<'t> {
    opcodes: FxHashMap<&'t str, Option<u16>>,
    classes: FxHashMap<&'t str, Option<Place>>,
    sub_registers: FxHashMap<&'t str, Option<Range<u32>>>,
    registers: FxHashMap<&'t str, Option<Rc<[Span]>>>,
}

/// The state of the reader within one function.
pub struct Function<'t> {
    machine: Machine,
    known: Known<'t>,
    /// The register class of each virtual register, by the register's name without its `%`.
    pub classes: FxHashMap<&'t str, &'t str>,
    values: FxHashMap<&'t str, Place>,
    pub memory: Memory<'t>,
    history: History,
    /// This field and the next two belong to the instruction being read.
    is_pinned: bool,
    flagged: Vec<Flagged>,
    accesses: Vec<Operand>,
}

impl<'t> Function<'t> {
    pub fn new(machine: Machine) -> Self {
        let (known, classes, values, memory, history, is_pinned, flagged, accesses) =
            Default::default();
        Self { machine, known, classes, values, memory, history, is_pinned, flagged, accesses }
    }

    pub fn machine(&self) -> &Machine {
        &self.machine
    }

    pub fn begin_block(&mut self) {
        self.history = History::default();
        self.memory.begin_block();
    }

    /// Reads one instruction, or all the instructions of a bundle. A bundle becomes a single pinned
    /// instruction.
    pub fn read(
        &mut self,
        out: &mut Collector<'t>,
        unknowns: &mut Unknowns<'t>,
        codes: &[&'t str],
    ) -> Result<Instruction<AnyOpcode>, Error> {
        let (machine, mut first, mut lists_memory) = (self.machine.clone(), None, false);
        let tables = machine.tables();
        self.is_pinned = codes.len() > 1;
        for &code in codes {
            let unreadable =
                || out.error(code, format!("expected an instruction, found {}", quoted(code)));
            let parts = parts(code).ok_or_else(unreadable)?;
            let index = self.opcode(parts.opcode, unknowns).or(tables.mir.boundary).unwrap_or(0);
            first.get_or_insert(index);
            self.registers(out, unknowns, &parts, index)?;
            lists_memory = self.memory.read(tables, parts.memory, &mut self.accesses);
            self.accesses.drain(..).try_for_each(|it| out.operand(&machine, it, parts.memory))?;
        }
        let opcode = machine.opcode_at(first.unwrap_or(0));
        // After allocation the code may already have counter waits, which rely on the order of the accesses.
        let family = tables.opcodes[usize::from(opcode.index)].family;
        let keeps_order = self.classes.is_empty()
            && self.values.is_empty()
            && tables.families[usize::from(family)].counter.is_some();
        Ok(Instruction {
            pinned: self.is_pinned,
            lists_memory,
            keeps_order,
            ..Instruction::new(opcode, 1)
        })
    }

    /// Looks an opcode up. If it is unknown or a boundary, pins the instruction and returns `None`.
    fn opcode(&mut self, name: &'t str, unknowns: &mut Unknowns<'t>) -> Option<u16> {
        let found = *self.known.opcodes.entry(name).or_insert_with(|| {
            let found = names::opcode(self.machine.tables(), name);
            let is_boundary = BOUNDARIES.contains(&name);
            unknowns.opcodes.extend((found.is_none() && !is_boundary).then_some(name));
            found
        });
        self.is_pinned |= found.is_none();
        found
    }

    /// Reads the register operands of one instruction, and records where their flags stand in the text.
    fn registers(
        &mut self,
        out: &mut Collector<'t>,
        unknowns: &mut Unknowns<'t>,
        parts: &Parts<'t>,
        opcode: u16,
    ) -> Result<(), Error> {
        let opcode = &self.machine.tables().opcodes[usize::from(opcode)];
        let (is_dummy, is_copy) = (opcode.is(Trait::Dummy), opcode.is(Trait::Copy));
        self.flagged.clear();
        let results = list(parts.results).map(|it| (it, true));
        for (text, is_result) in results.chain(list(parts.operands).map(|it| (it, false))) {
            let Some(register) = Register::of(text) else {
                if is_result {
                    return Err(
                        out.error(text, format!("expected a register, found {}", quoted(text)))
                    );
                }
                self.is_pinned |= BINDING_OPERANDS.iter().any(|it| text.starts_with(it));
                continue;
            };
            let rest = register.rest.trim_start();
            if !(rest.is_empty() || rest.starts_with('(') || rest.starts_with("/*")) {
                let cause = format!("expected `,` after a register, found {}", quoted(rest));
                return Err(out.error(rest, cause));
            } else if register.flags.lacks_space {
                return Err(out.error(register.name, "expected a space before this register"));
            }
            let writes = is_result || register.flags.defines;
            let flag = if writes { register.flags.undef } else { register.flags.killed };
            let text = flag.map(|it| out.range(it));
            out.listing.flag_texts.extend(text);
            let after_undef = register.flags.after_undef.unwrap_or(register.name);
            let flag = out.range(flag.unwrap_or(&after_undef[..0]));
            let mention = Mention {
                register,
                parts,
                writes,
                is_dummy,
                flag: flag.start as u32..flag.end as u32,
            };
            match mention.register.name.starts_with('%') {
                true => self.value(out, unknowns, &mention)?,
                false => self.physical(out, unknowns, &mention, is_copy)?,
            }
        }
        if is_dummy {
            self.is_pinned = false;
        } else if let Some(block) =
            out.listing.kernels.last_mut().and_then(|it| it.blocks.last_mut())
        {
            let instruction = block.lines.len() as u32;
            // An instruction reads before it writes.
            self.flagged.sort_by_key(|it| it.kind != Use::Read);
            let values = self.flagged.iter().filter(|it| it.storage.0.is_none());
            self.history.end_instruction(values.map(|it| it.storage.1));
            block.flagged.extend(self.flagged.drain(..).map(|it| Flagged { instruction, ..it }));
        }
        Ok(())
    }

    fn note(&mut self, storage: Storage, kind: Use, mention: &Mention<'_, '_>) {
        self.flagged.push(Flagged { instruction: 0, storage, kind, flag: mention.flag.clone() });
    }

    /// Returns the whole place of a virtual register, and declares the value if this is its first mention.
    fn declared(
        &mut self,
        out: &mut Collector<'t>,
        unknowns: &mut Unknowns<'t>,
        register: &Register<'t>,
    ) -> Result<Place, Error> {
        if let Some(&place) = self.values.get(register.name) {
            return Ok(place);
        }
        out.within(self.values.len() + 1, limits::FILE_VALUES, "values", register.name)?;
        let tables = self.machine.tables();
        let class = self.classes.get(&register.name[1..]).copied().unwrap_or_default();
        let shape = self.known.classes.entry(class).or_insert_with(|| names::class(tables, class));
        let shape = shape.unwrap_or_else(|| {
            unknowns.classes.push(if class.is_empty() { register.name } else { class });
            Place::value(0, tables.files[0].bytes as u16)
        });
        let place = Place { value: self.values.len() as u32, ..shape };
        self.values.insert(register.name, place);
        if let Some(kernel) = out.listing.kernels.last_mut() {
            kernel.values.push(ListedValue { name: register.name, place, declaration: 0..0 });
        }
        Ok(place)
    }

    /// Adds the operand for a virtual register. An access to a sub-register covers only that part where
    /// this is safe, and otherwise the whole value.
    fn value(
        &mut self,
        out: &mut Collector<'t>,
        unknowns: &mut Unknowns<'t>,
        mention @ Mention { register, writes, .. }: &Mention<'_, 't>,
    ) -> Result<(), Error> {
        let whole = self.declared(out, unknowns, register)?;
        let (is_part, is_undef) =
            (!register.sub_register.is_empty(), register.flags.undef.is_some());
        let bytes = self
            .known
            .sub_registers
            .entry(register.sub_register)
            .or_insert_with_key(|it| names::sub_register(self.machine.tables(), it));
        let part = bytes.clone().filter(|it| it.end <= whole.end).map(|it| whole.bytes(it));
        let as_whole = |operand: Operand| (operand, Write::Whole(whole.value));
        if !writes {
            if is_undef {
                return Ok(());
            }
            let part = part.filter(|it| mention.is_dummy || !self.history.is_empty(it));
            self.note((None, whole.value), Use::Read, mention);
            return out.operand(&self.machine, Operand::read(part.unwrap_or(whole)), register.name);
        }
        // An `undef` can move to another write only if it is on the value's first access in the block.
        let stays_first = || self.history.has_touched(whole.value) || mention.is_repeated();
        let (operand, write) = match part {
            _ if !is_part || (is_undef && stays_first()) => as_whole(Operand::write(whole)),
            // A `dead` write of a part counts for the whole value, as moving it across a write of
            // another part could make it live.
            Some(part) if !register.flags.is_dead => (
                Operand::write(part),
                if is_undef { Write::FirstPart(part) } else { Write::Part(part) },
            ),
            _ => as_whole(Operand::may_write(whole)),
        };
        if !mention.is_dummy {
            self.history.note(write);
        }
        let kind = if is_part { Use::PartialWrite } else { Use::Write };
        self.note((None, whole.value), kind, mention);
        out.operand(&self.machine, operand, register.name)
    }

    /// Adds the operands for a physical register. It pins the instruction if the register is unknown,
    /// or if nothing may move across this access to it.
    fn physical(
        &mut self,
        out: &mut Collector<'t>,
        unknowns: &mut Unknowns<'t>,
        mention @ Mention { register, writes, .. }: &Mention<'_, 't>,
        is_copy: bool,
    ) -> Result<(), Error> {
        let (machine, mut name) = (self.machine.clone(), &register.name[1..]);
        let (tables, is_implicit) = (machine.tables(), register.flags.is_implicit);
        if let Some(it) = tables.mir.implicit_names.iter().find(|it| is_implicit && it.name == name)
        {
            out.cut(&name[it.value as usize..]);
            name = &name[..it.value as usize];
        }
        if name == "noreg" || (!writes && register.flags.undef.is_some()) {
            return Ok(());
        }
        let spans = self
            .known
            .registers
            .entry(name)
            .or_insert_with(|| names::physical(tables, name).map(Rc::from));
        let Some(spans) = spans.clone() else {
            unknowns.registers.push(register.name);
            self.is_pinned = true;
            return Ok(());
        };
        let (access, kind) = match writes {
            true if is_implicit && register.flags.is_dead => (Access::Clobber, Use::Write),
            true => (Access::Write, Use::Write),
            false => (Access::Read, Use::Read),
        };
        for span @ Span { file, start, end } in spans.iter().copied() {
            let (place, own) = (Place::of_span(span), &tables.files[usize::from(file)]);
            // An argument or a call's result occupies a physical register until it is copied to a
            // value. The pressure does not count that register, so the copy is pinned.
            let is_argument = is_copy && !self.classes.is_empty();
            self.is_pinned |= match writes {
                true => tables.mir.boundary_registers.iter().any(|it| place.overlaps(it)),
                false => is_argument && names::is_allocatable(tables, place),
            };
            (start / own.bytes..end.div_ceil(own.bytes))
                .for_each(|it| self.note((Some(file), it), kind, mention));
            out.operand(&machine, Operand::new(place, access), register.name)?;
        }
        Ok(())
    }
}

/// One register operand, with what is known of its instruction.
struct Mention<'a, 't> {
    register: Register<'t>,
    /// The parts of the operand's instruction.
    parts: &'a Parts<'t>,
    writes: bool,
    is_dummy: bool,
    /// The position of the operand's flag in the text, as in [`Flagged`].
    flag: Range<u32>,
}

impl Mention<'_, '_> {
    /// Returns whether another operand of the instruction names the same register.
    fn is_repeated(&self) -> bool {
        let all = list(self.parts.results).chain(list(self.parts.operands));
        all.filter_map(Register::of).filter(|it| it.name == self.register.name).count() > 1
    }
}
