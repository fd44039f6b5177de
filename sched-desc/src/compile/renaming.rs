//! Builds the tables for `[renaming]` and `[spills]`.

use super::flatten::Flattener;
use super::schema;
use crate::tables::{List, Renaming};

impl Flattener<'_> {
    /// Builds the renaming table. Without `[renaming]`, the general file is renamed, unless the
    /// machine has an assembly syntax. Assembly has rules that only its description can state, so no
    /// file is renamed there by default.
    pub fn renaming(&mut self) {
        let (description, unstated) = (self.description, schema::Renaming::default());
        let stated = description.renaming.as_ref().unwrap_or(&unstated);
        let takes_general = description.renaming.is_none() && description.syntax.is_none();
        let mut files = u64::from(takes_general && self.is_allocatable(0));
        for name in &stated.files {
            match self.register_span(name) {
                Some(span) if self.is_allocatable(span.file) => files |= 1 << span.file,
                Some(_) => self.report.error(name.span(), "this file is not allocatable"),
                None => {}
            }
        }
        if let Some(alignment) = stated.alignment.as_ref().filter(|it| !it.is_power_of_two()) {
            self.report.error(alignment.span(), "expected a power of two");
        }
        self.tables.renaming = Renaming {
            files,
            avoided: stated.avoid.iter().filter_map(|name| self.register_span(name)).collect(),
            alignment: stated.alignment.as_deref().copied().unwrap_or(u32::MAX),
            mask_files: self.files(&stated.mask_files),
            in_place: self.opcodes_of(&stated.in_place),
            described: self.opcodes_of(&stated.described),
            takes_smaller_mode: stated.takes_smaller_mode,
            ties_to_mode: stated
                .ties_to_mode
                .iter()
                .filter_map(|it| self.register_span(it))
                .collect(),
        };
    }

    pub fn spills(&mut self) {
        if let Some(stated) = &self.description.spills {
            self.tables.spill_stores = self.opcodes_of(&stated.stores);
            self.tables.spill_loads = self.opcodes_of(&stated.loads);
        }
    }

    fn is_allocatable(&self, file: u8) -> bool {
        self.tables.files.get(usize::from(file)).is_some_and(|it| it.allocatable > 0)
    }

    fn opcodes_of(&mut self, pattern: &Option<schema::Pattern>) -> List<u16> {
        pattern.as_ref().and_then(|it| self.opcodes_in(it)).unwrap_or_default()
    }
}
