//! Turns a description into tables section by section, replacing names with indices and reporting
//! invalid keys.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::diagnostics::Report;
use super::schema::{self, Description, Name};
use crate::tables::{List, MAX_ALIASES, Tables, Target, Text};

const MAX_NAME_BYTES: usize = 64;

/// The state of turning one description into tables. Each section's file adds its own methods.
pub struct Flattener<'a> {
    pub description: &'a Description,
    pub report: &'a mut Report,
    pub tables: Tables,
    /// The index of each opcode, by its name and by each alias.
    pub opcode_index: HashMap<String, u16>,
}

pub fn flatten(description: &Description, report: &mut Report) -> Tables {
    let tables = Tables::default();
    let mut flattener = Flattener { description, report, tables, opcode_index: HashMap::new() };
    flattener.name();
    if flattener.sizes_are_within_limits() {
        flattener.registers();
        flattener.timing();
        flattener.opcodes();
        flattener.assembly();
        flattener.scoreboard();
        flattener.rules();
        flattener.banks();
        flattener.renaming();
        flattener.spills();
        flattener.throughput();
        flattener.exact_forms();
        flattener.mir();
    }
    let mut tables = flattener.tables;
    // The fingerprint covers only the opcodes' names, which give an index its meaning. So opcodes
    // carry over to a machine that differs only in timing.
    let mut hasher = DefaultHasher::new();
    tables.opcodes.iter().for_each(|opcode| opcode.name.hash(&mut hasher));
    tables.fingerprint = hasher.finish() as u16;
    tables
}

pub fn text(name: &str) -> Text {
    name.to_owned().into()
}

pub fn texts(names: &[String]) -> List<Text> {
    names.iter().map(|name| text(name)).collect()
}

impl Flattener<'_> {
    fn name(&mut self) {
        let Some(name) = &self.description.name else {
            return self.report.error(0..0, "missing key `name`");
        };
        self.check_spelling(name, "a machine's name");
        if matches!(name.to_lowercase().as_str(), "self" | "super" | "crate") {
            self.report.error(name.span(), format!("`{name}` cannot name a Rust module"));
        }
        self.tables.name = text(name);
        self.tables.syntax = self.description.syntax;
        self.tables.platforms = texts(&self.description.platforms);
        let target =
            |it: &schema::Target| Target { product: it.product, assembler: text(&it.assembler) };
        self.tables.targets = self.description.intel.devices.iter().map(target).collect();
    }

    fn sizes_are_within_limits(&mut self) -> bool {
        let all = self.description;
        let first_beyond = [
            (all.registers.keys().nth(48), "48 register files"),
            (all.memory.keys().nth(16), "16 memory spaces"),
            (all.aliases.keys().nth(MAX_ALIASES), "256 aliases"),
            (all.families.keys().nth(1024), "1,024 families"),
            (all.bypasses.keys().nth(256), "256 bypasses"),
            (all.opcodes.keys().nth(8192), "8,192 opcodes"),
            (all.modes.keys().nth(64), "64 modes"),
            (all.intel.extents.keys().nth(256), "256 extents"),
            (all.intel.messages.keys().nth(256), "256 message rules"),
            (all.intel.lengths.keys().nth(256), "256 length rules"),
            (all.intel.layouts.keys().nth(256), "256 layouts"),
            (all.rules.keys().nth(512), "512 rules"),
            (all.llvm.classes.keys().nth(256), "256 register classes"),
            (all.llvm.sub_registers.keys().nth(256), "256 sub-registers"),
        ];
        for (name, limit) in first_beyond {
            if let Some(name) = name {
                self.report.error(name.span(), format!("a machine has at most {limit}"));
            }
        }
        first_beyond.iter().all(|(name, _)| name.is_none())
    }

    /// Checks that a name can be used in kernel text and in Rust.
    pub fn check_spelling(&mut self, name: &Name, what: &str) {
        let allowed = |c: char| c.is_ascii_alphanumeric() || "_.-".contains(c);
        let starts_well = name.starts_with(|c: char| c.is_ascii_alphabetic());
        if !starts_well || !name.chars().all(allowed) || name.len() > MAX_NAME_BYTES {
            let rule = format!("a letter, then letters, digits or `_.-`, {MAX_NAME_BYTES} at most");
            self.report.error(name.span(), format!("{what} is {rule}"));
        }
    }

    /// Returns the position of `name` among `known`. Reports an error if the name is not there.
    pub fn look_up<'k>(
        &mut self,
        what: &str,
        name: &Name,
        known: impl Iterator<Item = &'k Name> + Clone,
    ) -> Option<usize> {
        let found = known.clone().position(|other| other == name);
        if found.is_none() {
            self.report.unknown(name.span(), what, name, known.map(|other| other.as_str()));
        }
        found
    }
}
