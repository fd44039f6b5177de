//! Reads kernel text (`.sched`).

use rustc_hash::FxHashMap;
use sched_desc::tables::Access;

use super::collector::Collector;
use super::format::Format;
use super::listing::{ListedValue, Style};
use crate::error::{Error, quoted};
use crate::ir::{Instruction, Operand, Place};
use crate::limits;
use crate::machine::{AnyOpcode, Machine};

pub static KERNEL_TEXT: Format = Format {
    names: &["sched"],
    about: "Kernel text",
    extension: "sched",
    headers: &["machine", "kernel"],
    style: Style {
        filler: ["    ", "(1)"],
        comment: "//",
        is_directive: |_| false,
        is_contiguous: false,
        shows_all_flow: true,
        source_markers: &[],
        repeated_marker: |line| line,
        labels_are_addresses: false,
        can_be_coalesced: true,
        waits: None,
    },
    read,
};

fn read(out: &mut Collector<'_>, machine: Option<&Machine>) -> Result<(), Error> {
    let mut reader = Reader {
        chosen: machine,
        machine: machine.cloned(),
        out,
        dispatch_width: 0,
        values: FxHashMap::default(),
        value_count: 0,
        blocks: FxHashMap::default(),
        edges: Vec::new(),
        declarations: Vec::new(),
    };
    let mut kernel_machine = None;
    for line in reader.out.text().split_inclusive('\n') {
        let code = line.split_once("//").map_or(line, |(code, _)| code).trim();
        let (keyword, rest) = first_word(code);
        match (keyword, &kernel_machine) {
            ("", _) => {}
            ("machine", _) => {
                reader.end_kernel()?;
                reader.machine(rest)?;
                kernel_machine = None;
            }
            ("kernel", _) => kernel_machine = Some(reader.kernel(code, rest)?),
            ("value", Some(machine)) => reader.value(machine, rest, line)?,
            ("block", Some(_)) => reader.block(rest)?,
            (_, Some(machine)) => reader.instruction(machine, code, line)?,
            (_, None) => {
                let cause = format!(
                    "expected `machine NAME` or `kernel NAME simd WIDTH`, found {}",
                    quoted(code)
                );
                return Err(reader.out.error(code, cause));
            }
        }
    }
    reader.end_kernel()
}

struct Reader<'a, 't> {
    out: &'a mut Collector<'t>,
    /// Overrides the `machine` lines.
    chosen: Option<&'a Machine>,
    machine: Option<Machine>,
    dispatch_width: u16,
    values: FxHashMap<&'t str, Place>,
    value_count: usize,
    blocks: FxHashMap<&'t str, usize>,
    /// Blocks and their successors' names, which may come later.
    edges: Vec<(usize, &'t str)>,
    /// The `value` lines since the last instruction.
    declarations: Vec<&'t str>,
}

fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_at(text.find(char::is_whitespace).unwrap_or(text.len()));
    (word, rest.trim_start())
}

fn is_name_character(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '.'
}

fn is_immediate(text: &str) -> bool {
    let digits = text.trim_start_matches(['-', '+']);
    let hex = digits.strip_prefix("0x").or_else(|| digits.strip_prefix("0X"));
    hex.map_or(digits.parse::<f64>().is_ok(), |hex| {
        !hex.is_empty() && hex.bytes().all(|c| c.is_ascii_hexdigit())
    })
}

impl<'t> Reader<'_, 't> {
    fn number(&self, text: &str, what: &str, least: u32, most: u32) -> Result<u32, Error> {
        let number = text.trim().parse().ok().filter(|number| (least..=most).contains(number));
        number.ok_or_else(|| {
            self.out.error(
                text,
                format!("expected {what} from {least} to {most}, found {}", quoted(text)),
            )
        })
    }

    fn machine(&mut self, name: &str) -> Result<(), Error> {
        if self.chosen.is_none() {
            let unknown = || self.out.error(name, Machine::unknown(name));
            self.machine = Some(Machine::built_in(name).ok_or_else(unknown)?);
        }
        Ok(())
    }

    fn kernel(&mut self, code: &str, rest: &'t str) -> Result<Machine, Error> {
        self.end_kernel()?;
        let (name, rest) = first_word(rest);
        let ("simd", width) = first_word(rest) else {
            return Err(self.out.error(code, "expected `kernel NAME simd WIDTH`"));
        };
        self.dispatch_width = self.number(width, "a width", 1, limits::WIDTH)? as u16;
        let missing =
            || self.out.error(code, "no machine: add a `machine NAME` line, or pass --machine");
        let machine = self.machine.clone().ok_or_else(missing)?;
        self.out.begin_kernel(name, machine.clone())?;
        Ok(machine)
    }

    fn end_kernel(&mut self) -> Result<(), Error> {
        for (block, name) in std::mem::take(&mut self.edges) {
            let unknown = || {
                self.out
                    .error(name, sched_desc::unknown("block", name, self.blocks.keys().copied()))
            };
            let successor = *self.blocks.get(name).ok_or_else(unknown)?;
            if let Some(kernel) = self.out.listing.kernels.last_mut() {
                kernel.kernel.blocks[block].1.push(successor);
            }
        }
        // Fresh maps: clearing a large one for each small kernel would take quadratic time.
        (self.values, self.blocks) = Default::default();
        Ok(())
    }

    fn value(&mut self, machine: &Machine, rest: &'t str, line: &'t str) -> Result<(), Error> {
        let (name, rest) = first_word(rest);
        let (bytes, class) = first_word(rest);
        let is_name = |name: &str| !name.is_empty() && name.chars().all(is_name_character);
        if !name.strip_prefix('%').is_some_and(is_name) {
            return Err(self.out.error(name, "expected `value %NAME BYTES [FILE]`"));
        }
        let bytes = self.number(bytes, "a size in bytes", 1, limits::VALUE_BYTES)?;
        let files = &machine.tables().files;
        let holders =
            || files.iter().filter(|file| file.allocatable > 0).map(|file| file.class.as_ref());
        let file =
            if class.is_empty() { Some(0) } else { holders().position(|holder| holder == class) };
        let file = file.ok_or_else(|| {
            self.out.error(class, sched_desc::unknown("register file", class, holders()))
        })?;
        let place =
            Place { file: file as u8, ..Place::value(self.values.len() as u32, bytes as u16) };
        self.value_count += 1;
        if self.value_count > limits::FILE_VALUES {
            return Err(self
                .out
                .error(name, format!("a file may hold at most {} values", limits::FILE_VALUES)));
        } else if self.values.insert(name, place).is_some() {
            return Err(self.out.error(name, format!("`{name}` is declared twice")));
        }
        let declaration = self.out.range(line.split("//").next().unwrap_or(line).trim());
        if let Some(kernel) = self.out.listing.kernels.last_mut() {
            kernel.values.push(ListedValue { name, place, declaration });
        }
        self.declarations.push(line);
        Ok(())
    }

    fn block(&mut self, rest: &'t str) -> Result<(), Error> {
        let (name, successors) = rest.split_once("->").unwrap_or((rest, ""));
        let (name, extra) = first_word(name);
        if name.is_empty() || !extra.is_empty() {
            return Err(self.out.error(extra, "expected `block NAME [-> SUCCESSOR ...]`"));
        }
        let index = self.blocks.len();
        if self.blocks.insert(name, index).is_some() {
            return Err(self.out.error(name, format!("block {} is declared twice", quoted(name))));
        }
        for successor in successors.split_whitespace() {
            self.out.count_operand(successor)?;
            self.edges.push((index, successor));
        }
        self.out.begin_block(name, self.dispatch_width)
    }

    fn instruction(
        &mut self,
        machine: &Machine,
        code: &'t str,
        line: &'t str,
    ) -> Result<(), Error> {
        let shape =
            code.split_once('(').and_then(|(head, rest)| Some((head, rest.split_once(')')?)));
        let Some((head, (width, rest))) = shape else {
            let cause =
                format!("expected `[DST, ... =] OPCODE(WIDTH) [SRC, ...]`, found {}", quoted(code));
            return Err(self.out.error(code, cause));
        };
        let (results, name) =
            head.split_once('=').map_or((None, head), |(all, name)| (Some(all), name));
        let name = name.trim();
        let opcode = machine.supported_opcode(name).map_err(|cause| self.out.error(name, cause))?;
        let mut instruction =
            Instruction::new(opcode, self.number(width, "a width", 1, limits::WIDTH)? as u16);
        for result in results.iter().flat_map(|all| all.split(',')).map(str::trim) {
            self.operand(machine, Access::Write, result)?;
        }

        let (rest, attributes) = rest.split_at(rest.find('@').unwrap_or(rest.len()));
        let keyword = rest.split_whitespace().find(|word| *word == "if");
        let split =
            keyword.map(|keyword| rest.split_at(keyword.as_ptr().addr() - rest.as_ptr().addr()));
        let sources = split.map_or(rest, |(sources, _)| sources).trim();
        for source in sources.split(',').map(str::trim).filter(|_| !sources.is_empty()) {
            if source.starts_with(['%', 'r']) || !is_immediate(source) {
                self.operand(machine, Access::Read, source)?;
            }
        }
        if let Some(flag) = split.map(|(_, predicate)| predicate["if".len()..].trim()) {
            self.operand(machine, Access::Read, flag)?;
            instruction = instruction.predicated();
        }
        for attribute in attributes.split_whitespace() {
            instruction = self.attribute(instruction, attribute)?;
        }
        self.out.push(instruction, code, line)?;
        self.declarations.drain(..).for_each(|declaration| self.out.hoist(declaration));
        Ok(())
    }

    /// Keys that the scheduler has no use for are the back end's own, and pass through.
    fn attribute(
        &self,
        instruction: Instruction<AnyOpcode>,
        text: &str,
    ) -> Result<Instruction<AnyOpcode>, Error> {
        Ok(match text.strip_prefix('@').and_then(|text| text.split_once('=')) {
            Some(("lane", lane)) => {
                instruction.with_first_lane(self.number(lane, "a lane", 0, limits::WIDTH)? as u16)
            }
            Some(("bytes", bytes)) => {
                instruction.with_element_bytes(self.number(bytes, "a size", 1, 255)? as u8)
            }
            Some(("lanes", "all")) => instruction.unmasked(),
            Some((key, value)) if !key.is_empty() && !value.is_empty() => instruction,
            _ => {
                return Err(self
                    .out
                    .error(text, format!("expected `@KEY=VALUE`, found {}", quoted(text))));
            }
        })
    }

    fn operand(&mut self, machine: &Machine, access: Access, text: &str) -> Result<(), Error> {
        let (name, range) = text.split_at(text.find('[').unwrap_or(text.len()));
        let whole = match name.starts_with('%') {
            true => self.values.get(name).copied(),
            false => machine.tables().register(name).map(Place::of_span),
        };
        let whole = whole.ok_or_else(|| self.out.error(text, self.why_unknown(machine, name)))?;
        let place = if range.is_empty() { whole } else { self.part(whole, range)? };
        // A new name keeps the range, so the old one must be that of the first register alone.
        let size = machine.tables().files[usize::from(whole.file)].bytes;
        let is_fixed = whole.end - whole.start != size || place.start >= whole.end;
        self.out.operand(machine, Operand { is_fixed, ..Operand::new(place, access) }, text)
    }

    fn part(&self, whole: Place, range: &str) -> Result<Place, Error> {
        let malformed = || self.out.error(range, "expected [START:END] or [START:END:STEP:SIZE]");
        let mut fields = range[1..].strip_suffix(']').ok_or_else(malformed)?.split(':');
        let mut next = |what, least, most| {
            fields.next().map(|it| self.number(it, what, least, most)).transpose()
        };
        let start = next("a start", 0, limits::VALUE_BYTES)?.ok_or_else(malformed)?;
        let end = next("an end", start + 1, limits::VALUE_BYTES + 1)?.ok_or_else(malformed)?;
        let part = whole.bytes(start..end);
        match (
            next("a step", 1, limits::VALUE_BYTES)?,
            next("a size", 1, limits::VALUE_BYTES)?,
            fields.next(),
        ) {
            (None, ..) => Ok(part),
            (Some(step), Some(size), None) => Ok(part.strided(step as u16, size as u16)),
            _ => Err(malformed()),
        }
    }

    #[cold]
    fn why_unknown(&self, machine: &Machine, name: &str) -> String {
        if name.contains(char::is_whitespace) {
            format!("expected a comma between operands, found {}", quoted(name))
        } else if name.starts_with('%') {
            format!("{} is not declared: it needs a `value` line above its first use", quoted(name))
        } else if name.starts_with(|c: char| c.is_ascii_alphabetic()) {
            machine.unknown_register(name)
        } else {
            format!(
                "expected a register, found {}",
                if name.is_empty() { "nothing".into() } else { quoted(name) }
            )
        }
    }
}
