//! Reads the limits on threads and registers that LLVM states for a function.

use sched_desc::tables::{Attribute, Tables, Text};

use crate::ir::Occupancy;

/// Returns the value of a string attribute in a list such as `nounwind "target-cpu"="gfx942"`.
pub fn attribute<'t>(attributes: &'t str, name: &str) -> Option<&'t str> {
    let (_, rest) = attributes.split_once(&format!("\"{name}\"=\""))?;
    Some(rest.split_once('"')?.0)
}

/// Returns the value of `key` in a line of YAML such as `- { id: 0, class: gpr }`.
pub fn field<'t>(line: &'t str, key: &str) -> Option<&'t str> {
    let mut fields = line.split(['{', ',', '}']).filter_map(|it| it.split_once(':'));
    fields.find(|it| it.0.trim() == key).map(|it| it.1.trim().trim_matches('\''))
}

/// Returns the limits that a function's attributes state. `value_of` looks an attribute up by its name.
pub fn of_attributes<'t>(tables: &Tables, value_of: impl Fn(&str) -> Option<&'t str>) -> Occupancy {
    let number = |it: &Attribute| {
        let field = value_of(&it.name).and_then(|all| all.split(',').nth(it.field.into()));
        let number: u32 = field.and_then(|it| it.trim().parse().ok()).or(it.default)?;
        Some(number.div_ceil(it.per)).filter(|&it| it > 0)
    };
    Occupancy {
        least_threads: tables.mir.least_threads.iter().filter_map(number).max(),
        most_registers: tables.mir.most_registers.iter().filter_map(number).min(),
        is_callee: tables.mir.is_entry.is_none(),
        ..Occupancy::default()
    }
}

/// Adds what one line of a function's `machineFunctionInfo` states.
pub fn read_info(tables: &Tables, line: &str, occupancy: &mut Occupancy) {
    let value = |key: &Option<Text>| field(line, key.as_ref()?);
    let threads = value(&tables.mir.most_threads).and_then(|it| it.parse().ok());
    occupancy.most_threads = threads.filter(|&it| it > 0).or(occupancy.most_threads);
    occupancy.is_callee |= value(&tables.mir.is_entry) == Some("false");
}
