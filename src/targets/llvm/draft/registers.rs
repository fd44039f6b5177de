//! Finds the register files behind LLVM's classes, and gives each of LLVM's registers its place.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use sched_desc::tables::{MAX_ALIASES, MAX_ALLOCATABLE_FILES};

use super::spelling::{list, patterns};
use super::tables::{Class, LlvmTables, Register};

/// The files have names of their own, so that no name of LLVM's can mean another register by chance.
const FILE_NAMES: [&str; MAX_ALLOCATABLE_FILES] = ["general", "second", "third", "fourth"];

pub struct Files<'a> {
    tables: &'a LlvmTables,
    /// For each allocatable file, the class whose members are its registers.
    bases: Vec<&'a Class>,
    /// The file and the register that hold each unit.
    homes: BTreeMap<u32, (&'static str, usize)>,
    /// The number of registers in the file `state`, which has those that instructions touch unnamed.
    states: usize,
}

impl<'a> Files<'a> {
    pub fn new(tables: &'a LlvmTables) -> Result<Self, String> {
        let units = |class: &'a Class| {
            class.members.iter().flat_map(|&it| tables.registers[it].units.iter().copied())
        };
        let is_disjoint =
            |class: &&'a Class| units(class).collect::<BTreeSet<_>>().len() == units(class).count();
        let mut candidates: Vec<&Class> =
            tables.classes.iter().filter(|it| it.is_used).filter(is_disjoint).collect();
        // A register that is just several registers of a narrower class is a tuple, and defines no file.
        let is_tuple = |class: &Class| {
            let own = &tables.registers[class.members[0]].units;
            candidates.iter().any(|narrow| {
                let inside = narrow.members.iter().map(|&it| &tables.registers[it].units);
                let sizes: Vec<usize> = inside
                    .filter(|it| it.iter().all(|unit| own.contains(unit)))
                    .map(Vec::len)
                    .collect();
                sizes.len() > 1 && sizes.iter().sum::<usize>() == own.len()
            })
        };
        candidates = candidates.iter().copied().filter(|it| !is_tuple(it)).collect();
        candidates.sort_by_key(|it| Reverse((it.bits, it.members.len())));
        let mut bases = Vec::<&Class>::new();
        for class in candidates {
            let taken: BTreeSet<u32> = bases.iter().flat_map(|it| units(it)).collect();
            bases.extend(units(class).all(|it| !taken.contains(&it)).then_some(class));
        }
        bases.sort_by_key(|it| (!it.holds_pointers, Reverse(it.members.len())));
        bases.truncate(MAX_ALLOCATABLE_FILES);
        if bases.is_empty() {
            return Err("LLVM allocates no registers for this target".into());
        }

        let mut homes = BTreeMap::new();
        for (name, base) in FILE_NAMES.into_iter().zip(&bases) {
            for (at, &member) in base.members.iter().enumerate() {
                homes.extend(tables.registers[member].units.iter().map(|&unit| (unit, (name, at))));
            }
        }
        let (implicit, mut states) = (tables.opcodes.iter().flat_map(|it| &it.implicit), 0);
        for register in implicit.chain([&tables.stack_pointer]).map(|&it| &tables.registers[it]) {
            if !register.units.is_empty() && register.units.iter().all(|it| !homes.contains_key(it))
            {
                homes.extend(register.units.iter().map(|&unit| (unit, ("state", states))));
                states += 1;
            }
        }
        Ok(Self { tables, bases, homes, states })
    }

    /// Returns the registers that one of LLVM's lies in, if all of it lies in some.
    fn homes_of(&self, register: &Register) -> Option<BTreeSet<(&'static str, usize)>> {
        register.units.iter().map(|it| self.homes.get(it).copied()).collect()
    }

    /// Spells those registers of a file that have a property.
    fn those(&self, file: usize, has: fn(&Register) -> bool) -> Vec<String> {
        let members = self.bases[file].members.iter().enumerate();
        members
            .filter(|it| has(&self.tables.registers[*it.1]))
            .map(|it| format!("{}{}", FILE_NAMES[file], it.0))
            .collect()
    }

    /// Returns the tables for the registers, their names and the allocator.
    pub fn registers(&self) -> String {
        let mut text = String::from("[registers]\n");
        for (at, (name, Class { name: class, bits, members, .. })) in
            FILE_NAMES.into_iter().zip(&self.bases).enumerate()
        {
            let (count, bytes, reserved) =
                (members.len(), bits.div_ceil(8), list(self.those(at, |it| it.is_reserved)));
            let null = members.iter().position(|&it| self.tables.registers[it].is_constant);
            let null = null.map(|it| format!(", null = {it}")).unwrap_or_default();
            text += &format!(
                "# These are the registers of the class {class}.\n\
                 {name} = {{ count = {count}, bytes = {bytes}, class = {name:?}, allocatable = {count}{null}, reserved = {reserved} }}\n"
            );
        }
        if self.states > 0 {
            text += &format!(
                "# Instructions touch these without naming them.\nstate = {{ count = {}, bytes = 1 }}\n",
                self.states
            );
        }
        text += "\n# Nothing moves across an instruction that names a register which is not here.\n[aliases]\n";
        text += &self.aliases();
        let free = self.those(0, |it| !it.is_reserved).len().max(1);
        text + &format!(
            "\n# UNKNOWN: how many threads run with how many registers. A GPU needs a mode for each step.\n\
             [modes]\nonly = {{ registers = {free}, threads = 1 }}\n\n[allocator]\nsees_registers = true\n"
        )
    }

    /// Returns an alias for each of LLVM's names that lies in one register. Names that count up from 0, as the
    /// registers do, share one alias.
    fn aliases(&self) -> String {
        let place = |it: &'a Register| match Vec::from_iter(self.homes_of(it)?)[..] {
            [home] => Some((it.name.as_str(), home)),
            _ => None,
        };
        let mut names: BTreeMap<&str, (&str, usize)> =
            self.tables.registers.iter().filter_map(place).collect();
        let mut lines = Vec::new();
        for (name, (file, first)) in names.clone() {
            let Some(stem) = name
                .strip_suffix('0')
                .filter(|it| it.ends_with(char::is_alphabetic) && !names.contains_key(it))
            else {
                continue;
            };
            let count = (0..)
                .take_while(|at| {
                    names.get(format!("{stem}{at}").as_str()) == Some(&(file, first + at))
                })
                .count();
            let base = FILE_NAMES.iter().position(|it| *it == file).map(|at| self.bases[at]);
            let bytes = base.map_or(1, |it| it.bits.div_ceil(8) as usize);
            lines.push(format!("{stem} = \"{file}{first}[0:{}]\"\n", count * bytes));
            (0..count).for_each(|at| _ = names.remove(format!("{stem}{at}").as_str()));
        }
        lines.extend(names.iter().map(|(name, (file, at))| format!("{name} = \"{file}{at}\"\n")));
        if lines.len() > MAX_ALIASES {
            lines.truncate(MAX_ALIASES);
            lines.push(
                "# UNKNOWN: the other registers. A description has no room for their names.\n"
                    .into(),
            );
        }
        lines.concat()
    }

    /// Returns the tables under `llvm`.
    pub fn classes(&self) -> String {
        let mut shapes = BTreeMap::<_, BTreeSet<&str>>::new();
        let all = Vec::from_iter(
            self.tables.classes.iter().map(|it| it.name.as_str()).collect::<BTreeSet<_>>(),
        );
        for Class { name, members, .. } in &self.tables.classes {
            let homes = self.homes_of(&self.tables.registers[members[0]]).unwrap_or_default();
            if let Some((file, _)) = homes.first().filter(|it| it.0 != "state") {
                shapes.entry((*file, homes.len())).or_default().insert(name);
            }
        }
        let stack_pointer = Some(&self.tables.registers[self.tables.stack_pointer]);
        let stack_pointer = stack_pointer.and_then(|it| self.homes_of(it)).into_iter().flatten();
        let mut text = format!(
            "[llvm]\nboundary = \"boundary\"\n\
             # UNKNOWN: which writes, besides those of the stack pointer, nothing may move across.\n\
             boundary_registers = {}\ndistinct_objects = true\ncallee_saved = {}\n\n\
             # UNKNOWN: where each sub-register lies. An access to one counts for the whole value.\n[llvm.classes]\n",
            list(stack_pointer.map(|(file, at)| format!("{file}{at}"))),
            list(self.those(0, |it| it.is_saved && !it.is_reserved)),
        );
        for ((file, count), names) in shapes {
            text += &format!(
                "{file}_{count} = {{ file = {file:?}, registers = {count}, matches = {} }}\n",
                list(patterns(names, &all))
            );
        }
        text
    }
}
