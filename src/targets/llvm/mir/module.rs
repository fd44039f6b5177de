//! Reads each function's attributes from the LLVM IR at the top of a MIR file.

use rustc_hash::FxHashMap;

use super::lexer::word;
use crate::targets::llvm::limits::attribute;

#[derive(Default)]
pub struct Module<'t> {
    /// The rest of each function's `define` line, by its name.
    functions: FxHashMap<&'t str, &'t str>,
    /// The text of each `attributes #N` line, by its number.
    attribute_groups: FxHashMap<&'t str, &'t str>,
    first_cpu: Option<&'t str>,
    /// Whether the module has aliases, so that two global names may refer to one variable.
    pub has_aliases: bool,
}

impl<'t> Module<'t> {
    pub fn read_line(&mut self, line: &'t str) {
        let line = line.trim_start();
        if let Some((_, rest)) = line.strip_prefix("define ").and_then(|it| it.split_once('@')) {
            let (name, rest) = rest.split_once('(').unwrap_or((rest, ""));
            self.functions.insert(name.trim_matches('"'), rest);
        } else if let Some(rest) = line.strip_prefix("attributes #") {
            self.attribute_groups.insert(word(rest), rest);
            self.first_cpu = self.first_cpu.or(attribute(rest, "target-cpu"));
        } else if line.starts_with('@') {
            self.has_aliases |= line.contains(" alias ");
        }
    }

    pub fn attribute(&self, function: &str, name: &str) -> Option<&'t str> {
        let rest = *self.functions.get(function)?;
        let groups = rest.split(" #").skip(1).filter_map(|it| self.attribute_groups.get(word(it)));
        groups.copied().chain([rest]).find_map(|it| attribute(it, name))
    }

    /// Returns a function's `target-cpu`. A function without one takes the first that the module names.
    pub fn cpu(&self, function: &str) -> Option<&'t str> {
        self.attribute(function, "target-cpu").or(self.first_cpu)
    }
}
