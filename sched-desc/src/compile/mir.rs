//! Builds the tables that the reader of LLVM's MIR needs.

use std::cmp::Reverse;

use super::flatten::{Flattener, text, texts};
use super::schema::{self, Name};
use crate::tables::{AddressSpace, Attribute, Class, List, Mir, Number, SubRegister, Syntax};

/// Returns a pattern's sort key. The more of a name a pattern spells out, the earlier it is tried.
fn precedence(pattern: &str) -> Reverse<usize> {
    Reverse(pattern.chars().filter(|&c| c != '*').count())
}

/// Says whether one name could fit both patterns, judging by how they start and end.
fn may_overlap(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(|it| it.split(['*', '#']).collect::<Vec<_>>());
    let (starts, ends) = ([one[0], other[0]], [one[one.len() - 1], other[other.len() - 1]]);
    (starts[0].starts_with(starts[1]) || starts[1].starts_with(starts[0]))
        && (ends[0].ends_with(ends[1]) || ends[1].ends_with(ends[0]))
}

fn attributes(stated: &[schema::Attribute]) -> List<Attribute> {
    let attribute = |it: &schema::Attribute| Attribute {
        name: text(&it.name),
        field: it.field.unwrap_or(0),
        per: it.per.unwrap_or(1).max(1),
        default: it.default,
    };
    stated.iter().map(attribute).collect()
}

impl Flattener<'_> {
    pub fn mir(&mut self) {
        let mir = &self.description.llvm;
        if let (Some(Syntax::Mir), None, Some(name)) =
            (self.description.syntax, &mir.boundary, &self.description.name)
        {
            self.report.error(name.span(), "a machine for MIR needs `llvm.boundary`");
        }
        let sub_register = |(pattern, it): (&Name, &schema::SubRegister)| SubRegister {
            pattern: text(pattern),
            start: it.start.unwrap_or(0),
            bytes: it.bytes,
        };
        self.tables.callee_saved =
            mir.callee_saved.iter().filter_map(|it| self.register_span(it)).collect();
        self.tables.mir = Mir {
            opcodes: self.opcode_patterns(),
            features: texts(&mir.features),
            boundary: mir.boundary.as_ref().and_then(|name| self.opcode_named(name)),
            boundary_registers: (mir.boundary_registers.iter())
                .filter_map(|name| self.register_span(name))
                .collect(),
            classes: self.classes(),
            sub_registers: mir.sub_registers.iter().map(sub_register).collect(),
            suffixes: texts(&mir.suffixes),
            implicit_names: mir.implicit_names.iter().map(|it| self.implicit_name(it)).collect(),
            address_spaces: mir.address_spaces.iter().map(|it| self.address_space(it)).collect(),
            unclobbered: texts(&mir.unclobbered),
            distinct_objects: mir.distinct_objects,
            most_threads: mir.most_threads.as_deref().map(text),
            is_entry: mir.is_entry.as_deref().map(text),
            least_threads: attributes(&mir.least_threads),
            most_registers: attributes(&mir.most_registers),
        };
    }

    /// Lists the name patterns in the order in which they are tried. The strongest barrier comes
    /// first, so that no broad pattern can turn a branch into an ordinary opcode.
    fn opcode_patterns(&self) -> List<Number> {
        let mut patterns = Vec::new();
        for (name, opcode) in &self.description.opcodes {
            let Some(&index) = self.opcode_index.get(name.as_str()) else { continue };
            let file = self.report.locate(name.span().start).0;
            let rank = |it: &str| (Reverse(opcode.barrier), precedence(it));
            patterns.extend(opcode.llvm.names.iter().map(|it| (rank(it), it, index, file)));
        }
        // A child's pattern wins a tie with one that it inherits. Otherwise the file does not count, so that a
        // description gives the same tables when it is written out whole.
        patterns.sort();
        for tied in patterns.chunk_by_mut(|one, other| one.0 == other.0) {
            let all = tied.to_vec();
            tied.sort_by_cached_key(|&(_, name, _, file)| {
                let has_rival = all.iter().any(|it| it.3 != file && may_overlap(name, it.1));
                has_rival.then_some(file)
            });
        }
        patterns.iter().map(|it| Number { name: text(it.1), value: it.2.into() }).collect()
    }

    fn classes(&mut self) -> List<Class> {
        let mut classes = Vec::new();
        for class in self.description.llvm.classes.values() {
            let Some(file) = self.register_span(&class.file).map(|span| span.file) else {
                continue;
            };
            if self.tables.files[usize::from(file)].allocatable == 0 {
                self.report.error(class.file.span(), "this file is not allocatable");
            }
            let alignment = class.alignment.unwrap_or(1).max(1);
            classes.extend(class.matches.iter().map(|it| Class {
                pattern: text(it),
                file,
                alignment,
                registers: class.registers.unwrap_or(1),
            }));
        }
        classes.sort_by_key(|class| precedence(&class.pattern));
        classes.into()
    }

    fn implicit_name(&mut self, (long, short): (&Name, &String)) -> Number {
        if !long.starts_with(short) || self.tables.register(short).is_none() {
            self.report.error(long.span(), "expected a register with which this name starts");
        }
        Number { name: text(long), value: short.len() as u32 }
    }

    fn address_space(&mut self, (number, spaces): (&Name, &Vec<Name>)) -> AddressSpace {
        if number.parse::<u32>().is_err() {
            self.report.error(number.span(), "expected the number of an address space");
        }
        let (known, first) = (&self.description.memory, self.description.registers.len());
        let found = spaces.iter().filter_map(|it| self.look_up("memory space", it, known.keys()));
        AddressSpace {
            number: text(number),
            files: found.fold(0, |all, at| all | 1 << (first + at)),
        }
    }
}
