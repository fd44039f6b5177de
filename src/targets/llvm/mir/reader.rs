//! Walks the file: the IR at its top, then each function's header and its blocks.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use sched_desc::tables::{Must, Tables, Trait};

use super::flags::{new_flags, verify_flags};
use super::instruction::{Function, Unknowns};
use super::lexer::{code, stated_classes, word};
use super::module::Module;
use super::source_lines;
use crate::error::{Error, quoted};
use crate::ir::Instructions;
use crate::machine::Machine;
use crate::targets::llvm::limits::{self, field};
use crate::targets::llvm::names;
use crate::text::{Collector, FlagStyle, Format, Style};

pub static MIR: Format = Format {
    names: &["mir"],
    about: "LLVM's machine IR",
    extension: "mir",
    headers: &["---"],
    style: Style {
        filler: ["    ", ""],
        comment: "#",
        is_directive: |_| false,
        is_contiguous: false,
        shows_all_flow: false,
        source_markers: &[],
        repeated_marker: |line| line,
        source_lines: source_lines::in_metadata,
        labels_are_addresses: false,
        can_be_coalesced: false,
        waits: None,
        flags: Some(FlagStyle { update: new_flags, verify: verify_flags }),
        forms: None,
    },
    read,
};

/// How many unknown names of a kind a warning lists.
const MOST_LISTED: usize = 8;

fn read(out: &mut Collector<'_>, chosen: Option<&Machine>) -> Result<(), Error> {
    let text = out.text();
    let (module, function, section, early_lines, unknowns, flow) = Default::default();
    let mut reader = Reader {
        out,
        chosen,
        module,
        function,
        section,
        early_lines,
        unknowns,
        flow,
        asked_order: None,
    };
    let mut lines = text.split_inclusive('\n');
    while let Some(line) = lines.next() {
        match line.trim() {
            "" => {}
            _ if line.starts_with('#') => {}
            _ if !line.starts_with([' ', '\t']) => reader.key(line.trim())?,
            _ if reader.section == "body" => reader.body_line(line, &mut lines)?,
            trimmed => reader.header_line(trimmed)?,
        }
    }
    reader.end_function()?;
    reader.warn();
    Ok(())
}

struct Reader<'a, 't> {
    out: &'a mut Collector<'t>,
    chosen: Option<&'a Machine>,
    module: Module<'t>,
    function: Option<Function<'t>>,
    /// The top-level YAML key that the current indented lines belong to.
    section: &'t str,
    /// The lines before the first function. They become fixtures of that function once it begins.
    early_lines: Vec<&'t str>,
    unknowns: Unknowns<'t>,
    flow: Flow<'t>,
    /// The first instruction by which the author asks for an order of its block.
    asked_order: Option<&'t str>,
}

/// The edges of the function being read.
#[derive(Default)]
struct Flow<'t> {
    /// The index of each block, by the number in its `bb.N` label.
    blocks: FxHashMap<&'t str, usize>,
    edges: Vec<(usize, &'t str)>,
    /// For each block, whether it has a `successors:` line.
    is_stated: Vec<bool>,
    /// For each block, whether it may fall through. This counts only if the block does not list its
    /// successors.
    runs_on: Vec<bool>,
}

/// Says whether a rule keeps the whole block of such an instruction in its order.
fn holds_block(tables: &Tables, opcode: u16) -> bool {
    let mut rules = tables.rules_by_opcode[usize::from(opcode)].iter();
    rules.any(|&at| tables.rules[usize::from(at)].must == Must::StayWithBlock)
}

impl<'t> Reader<'_, 't> {
    fn fixture(&mut self, line: &'t str) -> Result<(), Error> {
        if self.out.listing.kernels.is_empty() {
            self.early_lines.push(line);
            return Ok(());
        }
        self.out.fixture(line)
    }

    /// Reads a line that is not indented: a YAML document marker, or a top-level key.
    fn key(&mut self, line: &'t str) -> Result<(), Error> {
        if line.starts_with("---") || line == "..." {
            self.end_function()?;
            self.section = if line.ends_with('|') { "module" } else { "" };
        } else if let Some((key, value)) = line.split_once(':') {
            self.section = key;
            if key == "name" {
                self.begin_function(value.trim().trim_matches(['\'', '"']))?;
            } else if key == "body" {
                self.gather_classes(line)?;
            }
        } else if !line.starts_with('-') || self.section == "body" {
            let cause = format!(
                "expected `---` or `KEY:`, as `llc -stop-before` writes, found {}",
                quoted(line)
            );
            return Err(self.out.error(line, cause));
        }
        self.fixture(line)
    }

    fn begin_function(&mut self, name: &'t str) -> Result<(), Error> {
        self.end_function()?;
        let features = self.module.attribute(name, "target-features").unwrap_or_default();
        let machine = match (self.chosen, self.module.cpu(name)) {
            (Some(machine), _) => machine.clone(),
            (None, Some(cpu)) => names::machine(cpu, features).ok_or_else(|| {
                self.out.error(
                    cpu,
                    format!("no machine is for {}; describe it, and pass --machine", quoted(cpu)),
                )
            })?,
            _ => {
                return Err(self
                    .out
                    .error(name, "the module names no `target-cpu`; pass --machine"));
            }
        };
        if !MIR.is_for(&machine) {
            return Err(self
                .out
                .error(name, format!("{} is not described for MIR", machine.name())));
        }
        self.out.begin_kernel(name, machine.clone())?;
        std::mem::take(&mut self.early_lines)
            .into_iter()
            .try_for_each(|it| self.out.fixture(it))?;
        let occupancy =
            limits::of_attributes(machine.tables(), |it| self.module.attribute(name, it));
        self.out.listing.kernels.last_mut().into_iter().for_each(|it| it.occupancy = occupancy);
        self.function.insert(Function::new(machine)).memory.has_aliases = self.module.has_aliases;
        Ok(())
    }

    /// Collects the register classes from the whole body that follows `key`. This is done before the
    /// body is read, as a value's class may be stated at any of its mentions.
    fn gather_classes(&mut self, key: &'t str) -> Result<(), Error> {
        let Some(function) = &mut self.function else { return Ok(()) };
        let later = self.out.text()[self.out.range(key).end..].lines();
        let body = later.take_while(|it| it.starts_with([' ', '\t', '#']) || it.trim().is_empty());
        for (name, class) in
            body.filter(|it| !it.starts_with('#')).map(code).flat_map(stated_classes)
        {
            let earlier = *function.classes.entry(name).or_insert(class);
            if earlier != class {
                let cause = format!("this value already has the class {}", quoted(earlier));
                return Err(self.out.error(class, cause));
            }
        }
        Ok(())
    }

    fn header_line(&mut self, line: &'t str) -> Result<(), Error> {
        match (self.section, &mut self.function, self.out.listing.kernels.last_mut()) {
            ("module", ..) => self.module.read_line(line),
            ("registers", Some(function), _) => {
                function.classes.extend(field(line, "id").zip(field(line, "class")));
            }
            ("machineFunctionInfo", Some(function), Some(kernel)) => {
                limits::read_info(function.machine().tables(), line, &mut kernel.occupancy);
            }
            _ => {}
        }
        self.fixture(line)
    }

    /// Reads one line of a function's body: a block's label, its `successors:` or `liveins:`, or an
    /// instruction. The further lines of a bundle are taken from `later`.
    fn body_line(
        &mut self,
        line: &'t str,
        later: &mut impl Iterator<Item = &'t str>,
    ) -> Result<(), Error> {
        let (own, block) = (code(line), self.out.block_count().checked_sub(1));
        let Some(function) = &mut self.function else {
            return Err(self.out.error(own, "a `body:` must follow its function's `name:`"));
        };
        if let Some(number) = own.strip_prefix("bb.").map(word) {
            if self.flow.blocks.insert(number, self.flow.runs_on.len()).is_some() {
                return Err(self.out.error(own, format!("block {number} is declared twice")));
            }
            self.flow.runs_on.push(true);
            self.flow.is_stated.push(false);
            function.begin_block();
            self.out.fixture(own)?;
            return self.out.begin_block(&own[.."bb.".len() + number.len()], 1);
        } else if own.is_empty() {
            return Ok(());
        }
        let block =
            block.ok_or_else(|| self.out.error(own, "expected a block, such as `bb.0:`"))?;
        let is_header = own.starts_with("successors:") || own.starts_with("liveins:");
        if own.starts_with("successors:") || !self.flow.is_stated[block] {
            self.flow.edges.extend(own.split("%bb.").skip(1).map(|it| (block, word(it))));
        }
        self.flow.is_stated[block] |= own.starts_with("successors:");
        if is_header {
            let is_late = self.out.block().is_some_and(|it| it.instruction_count() > 0);
            return if is_late {
                Err(self.out.error(own, "this must come before the block's instructions"))
            } else {
                self.out.fixture(own)
            };
        }
        let (mut codes, mut last) = (vec![own], line);
        if let Some(head) = own.strip_suffix('{') {
            codes[0] = head.trim_end();
            while code(last) != "}" {
                last = later.next().ok_or_else(|| self.out.error(own, "this bundle has no `}`"))?;
                codes.extend(Some(code(last)).filter(|it| !it.is_empty() && *it != "}"));
            }
        }
        let instruction = function.read(self.out, &mut self.unknowns, &codes)?;
        let opcode = &function.machine().tables().opcodes[usize::from(instruction.opcode.index)];
        if holds_block(function.machine().tables(), instruction.opcode.index) {
            self.asked_order.get_or_insert(own);
        }
        self.flow.runs_on[block] &= !opcode.is(Trait::Unconditional);
        let span = |first: &str, last: &str| {
            &self.out.text()[self.out.range(first).start..self.out.range(last).end]
        };
        let (whole_code, whole_line) = (span(own, code(last)), span(line, last));
        self.out.push(instruction, whole_code, whole_line)
    }

    /// Resolves the function's edges, and gives each block its successors.
    fn end_function(&mut self) -> Result<(), Error> {
        let (Flow { blocks, edges, is_stated, runs_on }, _) =
            (std::mem::take(&mut self.flow), self.function.take());
        let known = |&(block, number): &(usize, &str)| {
            let unknown =
                || self.out.error(number, format!("there is no block {}", quoted(number)));
            Ok((block, *blocks.get(number).ok_or_else(unknown)?))
        };
        let edges = edges.iter().map(known).collect::<Result<Vec<_>, Error>>()?;
        let onward = (1..runs_on.len()).map(|next| (next - 1, next));
        if let Some(listed) = self.out.listing.kernels.last_mut() {
            for (block, next) in
                edges.into_iter().chain(onward.filter(|it| runs_on[it.0] && !is_stated[it.0]))
            {
                listed.kernel.blocks[block].1.push(next);
            }
        }
        Ok(())
    }

    /// Adds one warning for orders that are asked for, and one for each kind of unknown name.
    fn warn(&mut self) {
        if let Some(code) = self.asked_order {
            let cause = "this asks for an order that only LLVM's scheduler makes, so such a block keeps its order; \
                         use the plug-in, or take the MIR from after that scheduler and pass --goal refine";
            let warning = self.out.error(code, cause);
            self.out.listing.unknowns.push(warning);
        }
        let Unknowns { opcodes, registers, classes } = &self.unknowns;
        let kinds = [
            (opcodes, "no opcode matches", "nothing moves across such an instruction"),
            (registers, "the description has no register", "nothing moves across its use"),
            (classes, "no register class matches", "such a value counts as one general register"),
        ];
        for (names, cause, outcome) in kinds {
            let Some(first) = names.first() else { continue };
            let all: BTreeSet<&str> = names.iter().copied().collect();
            let mut listed: Vec<String> =
                all.iter().take(MOST_LISTED).map(|it| quoted(it)).collect();
            listed.extend(
                (all.len() > MOST_LISTED).then(|| format!("and {} more", all.len() - MOST_LISTED)),
            );
            let warning =
                self.out.error(first, format!("{cause} {}, so {outcome}", listed.join(", ")));
            self.out.listing.unknowns.push(warning);
        }
    }
}
