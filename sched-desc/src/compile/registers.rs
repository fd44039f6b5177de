//! Builds the tables of register files, aliases, memory spaces and register modes.

use super::flatten::{Flattener, text};
use super::schema::{Allocator, Description, Name, RegisterFile, Space};
use crate::tables::{Alias, Barrier, File, List, MAX_ALLOCATABLE_FILES, MAX_TOKENS, Mode, Span};

const MAX_FILE_BYTES: u64 = 1 << 16;
const MAX_SPACE_GRANULES: u32 = 1 << 16;
const GENERAL: &str = "general";

impl Flattener<'_> {
    pub fn registers(&mut self) {
        let description = self.description;
        let is_general = |file: &RegisterFile| file.class.as_ref().is_some_and(|c| **c == GENERAL);
        let mut registers: Vec<_> = description.registers.iter().collect();
        registers.sort_by_key(|(_, file)| (!is_general(file), file.allocatable == 0));
        if !registers.first().is_some_and(|(_, file)| is_general(file)) {
            let span = description.name.as_ref().map_or(0..0, Name::span);
            self.report.error(span, "no register file has `class = \"general\"`");
        }
        for (name, file) in &registers {
            let file = self.register_file(name, file);
            self.tables.files.to_mut().push(file);
        }
        for (name, space) in &description.memory {
            let space = self.space(name, space);
            self.tables.files.to_mut().push(space);
        }
        self.aliases();
        for (at, (name, file)) in registers.iter().enumerate() {
            self.check_pool(at, name);
            let reserved = self.spans_within(at, &file.reserved);
            let guards_memory = self.spans_within(at, &file.guards_memory);
            let file = &mut self.tables.files.to_mut()[at];
            let special = file.null.is_some() || file.barrier != Barrier::None || file.indivisible;
            file.plain_bytes =
                if special || !guards_memory.is_empty() { 0 } else { file.total_bytes() };
            (file.reserved, file.guards_memory) = (reserved, guards_memory);
        }
        self.overlaps(registers.len());
        self.modes();
    }

    fn check_pool(&mut self, own: usize, name: &Name) {
        let (general, file) = (&self.tables.files[0], &self.tables.files[own]);
        if file.shares_pool && (own == 0 || file.allocatable == 0 || file.bytes != general.bytes) {
            let rule = "is another allocatable file, with registers of the same size";
            self.report.error(
                name.span(),
                format!("a file can share the general file's pool if it {rule}"),
            );
        }
    }

    /// Checks the name of a file, a memory space or an alias. Each such name becomes a Rust function.
    fn check_prefix(&mut self, name: &Name) {
        let spelled = name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        if !spelled {
            self.report.error(
                name.span(),
                format!("`{name}` must be a letter, then letters, digits or `_`"),
            );
        } else if matches!(name.as_str(), "self" | "Self" | "super" | "crate" | "MACHINE") {
            self.report.error(name.span(), format!("`{name}` cannot name a Rust function"));
        }
        self.tables.has_numbered_names |= name.ends_with(|c: char| c.is_ascii_digit());
        if self.tables.files.iter().any(|file| file.name == **name) {
            self.report.error(name.span(), format!("duplicate name `{name}`"));
        }
    }

    fn register_file(&mut self, name: &Name, file: &RegisterFile) -> File {
        self.check_prefix(name);
        let sized = (1..=MAX_FILE_BYTES).contains(&(u64::from(file.count) * u64::from(file.bytes)));
        if !sized {
            let rule = format!("`count` times `bytes` must be from 1 to {MAX_FILE_BYTES}");
            self.report.error(name.span(), format!("register file `{name}`: {rule}"));
        } else if file.allocatable > file.count || file.null.is_some_and(|at| at >= file.count) {
            self.report.error(name.span(), "`allocatable` and `null` must lie within `count`");
        }
        if file.spill_cycles.is_some() && self.tables.files.is_empty() {
            self.report.error(name.span(), "the general file has no `spill_cycles`");
        }
        if file.allocatable > 0 && self.tables.files.len() >= MAX_ALLOCATABLE_FILES {
            let message = format!("at most {MAX_ALLOCATABLE_FILES} files may be allocatable");
            self.report.error(name.span(), message);
        }
        if let Some(class) = &file.class
            && self.tables.file_of_class(class).is_some()
        {
            self.report.error(class.span(), format!("duplicate class `{class}`"));
        }
        let (count, bytes) = if sized { (file.count, file.bytes) } else { (256, 64) };
        File {
            name: text(name),
            class: text(file.class.as_ref().unwrap_or(name)),
            count,
            bytes,
            allocatable: file.allocatable,
            spill_cycles: file.spill_cycles,
            shares_pool: file.shares_pool,
            null: file.null,
            barrier: file.barrier,
            indivisible: file.indivisible,
            ..File::default()
        }
    }

    fn space(&mut self, name: &Name, space: &Space) -> File {
        self.check_prefix(name);
        let granule = space.granule.unwrap_or(1);
        let bytes = space.bytes.unwrap_or(granule);
        let granules = bytes.checked_div(granule).unwrap_or(0);
        if !granule.is_power_of_two() || !(1..=MAX_SPACE_GRANULES).contains(&granules) {
            let rule =
                format!("a power of two, and `bytes` from 1 to {MAX_SPACE_GRANULES} times it");
            self.report.error(name.span(), format!("`granule` must be {rule}"));
        }
        File {
            name: text(name),
            count: 1,
            bytes,
            memory: true,
            read_only: space.read_only,
            ordered_loads: space.ordered_loads,
            granule_shift: granule.trailing_zeros() as u8,
            ..File::default()
        }
    }

    fn aliases(&mut self) {
        let mut aliases = Vec::new();
        let Description { registers, memory, .. } = self.description;
        for (name, target) in &self.description.aliases {
            // A parent may gain an alias whose name a child has given to a file.
            let file_of = |name: &Name| self.report.locate(name.span().start).0;
            if registers
                .keys()
                .chain(memory.keys())
                .any(|own| own == name && file_of(own) < file_of(name))
            {
                continue;
            }
            self.check_prefix(name);
            aliases.extend(self.register_span(target).map(|span| Alias { name: text(name), span }));
        }
        self.tables.aliases = aliases.into();
    }

    fn spans_within(&mut self, file: usize, names: &[Name]) -> List<Span> {
        let span = |name: &Name| {
            let span = self.register_span(name)?;
            if usize::from(span.file) != file {
                self.report.error(name.span(), "this register is in another file");
            }
            Some(span)
        };
        names.iter().filter_map(span).collect()
    }

    fn overlaps(&mut self, first_space: usize) {
        let spaces = &self.description.memory;
        for (at, space) in spaces.values().enumerate() {
            for name in &space.overlaps {
                let Some(other) = self.look_up("memory space", name, spaces.keys()) else {
                    continue;
                };
                let files = self.tables.files.to_mut();
                for (from, to) in [(at, other), (other, at)] {
                    files[first_space + from].overlaps.to_mut().push((first_space + to) as u8);
                }
            }
        }
    }

    fn modes(&mut self) {
        let Allocator {
            spare,
            lendable,
            keeps_threads,
            sees_registers,
            counts_parts,
            alignment,
            replayed_clause,
        } = self.description.allocator;
        self.tables.lendable_registers = lendable.min(spare);
        self.tables.replayed_clause = replayed_clause;
        self.tables.allocator_sees_registers = sees_registers;
        (self.tables.counts_parts, self.tables.register_alignment) =
            (counts_parts, alignment.max(1));
        (self.tables.spare_registers, self.tables.keeps_threads) = (spare, keeps_threads);
        let files = self.tables.files.iter().enumerate();
        let pooled = files.filter(|(at, file)| *at == 0 || file.shares_pool);
        let registers = pooled.map(|(_, file)| file.count).fold(0, u32::saturating_add);
        for (name, mode) in &self.description.modes {
            if !(1..=registers).contains(&mode.registers) || !(1..=1024).contains(&mode.threads) {
                let rule =
                    format!("`registers` from 1 to {registers} and `threads` from 1 to 1024");
                self.report.error(name.span(), format!("mode `{name}` needs {rule}"));
            }
            let mut limits = [None; MAX_ALLOCATABLE_FILES];
            limits[0] = Some(mode.registers);
            for (key, &limit) in &mode.limits {
                let others =
                    self.tables.allocatable_files().enumerate().take(MAX_ALLOCATABLE_FILES).skip(1);
                match others.into_iter().find(|(_, file)| file.name == **key && limit <= file.count)
                {
                    Some((at, _)) => limits[at] = Some(limit),
                    None => {
                        let rule =
                            "the key of another allocatable file, with a limit within its `count`";
                        self.report.error(key.span(), format!("expected {rule}"));
                    }
                }
            }
            if let Some(tokens) = mode
                .intel
                .tokens
                .as_ref()
                .filter(|it| !(1..=MAX_TOKENS).contains(&usize::from(***it)))
            {
                self.report.error(tokens.span(), format!("expected 1 to {MAX_TOKENS} tokens"));
            }
            let tokens = mode.intel.tokens.as_deref().copied();
            self.tables.modes.to_mut().push(Mode {
                registers: limits,
                threads: mode.threads,
                tokens,
            });
        }
        self.tables.modes.to_mut().sort_by_key(|mode| mode.registers);
    }

    /// Finds the bytes of a memory space or a register by name.
    pub fn storage_span(&mut self, name: &Name) -> Option<Span> {
        match self.tables.files.iter().position(|file| file.name == **name) {
            Some(file) => Some(self.tables.whole(file as u8)),
            None => self.register_span(name),
        }
    }

    pub fn register_span(&mut self, name: &Name) -> Option<Span> {
        self.spelled_span(name, name)
    }

    /// Parses a register such as `f0`, or a part of one such as `f0[2:4]`. Errors point at `within`.
    pub fn spelled_span(&mut self, spelling: &str, within: &Name) -> Option<Span> {
        let (register, range) = spelling.split_once('[').unwrap_or((spelling, ""));
        let Some(span) = self.tables.register(register) else {
            let number = register.trim_start_matches(|c: char| !c.is_ascii_digit());
            let files = self.tables.files.iter().map(|file| &file.name);
            let stems = files.chain(self.tables.aliases.iter().map(|alias| &alias.name));
            let mut known: Vec<String> = stems.map(|stem| format!("{stem}{number}")).collect();
            known.retain(|name| number.is_empty() || self.tables.register(name).is_some());
            let known = known.iter().map(String::as_str);
            self.report.unknown(within.span(), "register", register, known);
            return None;
        };
        if register == spelling {
            return Some(span);
        }
        let offset = |digits: &str| span.start.checked_add(digits.parse().ok()?);
        let part = range.strip_suffix(']').and_then(|range| range.split_once(':'));
        let part = part.and_then(|(start, end)| Some((offset(start)?, offset(end)?)));
        match part {
            Some((start, end)) if start < end && end <= self.tables.whole(span.file).end => {
                Some(Span { start, end, ..span })
            }
            _ => {
                self.report.error(within.span(), "expected `REG[START:END]`, inside the file");
                None
            }
        }
    }
}
