//! Looks LLVM's names up in the description.

use std::ops::Range;

use sched_desc::tables::{Span, Syntax, Tables, Text};

use crate::limits;
use crate::machine::Machine;
use crate::place::Place;

/// LLVM's generic opcodes that nothing may move across, because their position matters or because their
/// operands do not show their effects.
pub const BOUNDARIES: [&str; 9] = [
    "BUNDLE",
    "CFI_INSTRUCTION",
    "INLINEASM",
    "INLINEASM_BR",
    "PHI",
    "EH_LABEL",
    "GC_LABEL",
    "ANNOTATION_LABEL",
    "MEMBARRIER",
];

/// Returns the built-in machine for a `target-cpu` with these `target-features`.
pub fn machine(cpu: &str, features: &str) -> Option<Machine> {
    let is_on = |feature: &Text| {
        let last = features.rsplit(',').find(|it| it.get(1..) == Some(feature));
        last.is_some_and(|it| it.starts_with('+'))
    };
    let fits = |machine: &Machine| {
        let Tables { syntax, platforms, mir, .. } = machine.tables();
        *syntax == Some(Syntax::Mir)
            && platforms.iter().any(|it| it == cpu)
            && mir.features.iter().all(is_on)
    };
    Machine::all_built_in().filter(fits).max_by_key(|it| it.tables().mir.features.len())
}

/// Matches `name` against a pattern in which `*` is any text and `#` is a number. Returns `None` if it
/// does not match, and otherwise the number at the `#`, if there is one.
fn matches(pattern: &str, name: &str) -> Option<Option<u32>> {
    // Most patterns differ from the name within its first few letters.
    let mut pairs = pattern.bytes().zip(name.bytes());
    if pairs.find(|(wanted, found)| wanted != found).is_some_and(|it| !b"*#".contains(&it.0)) {
        return None;
    }
    let mut pieces = pattern.split('*');
    let (mut rest, mut number) = starts_with(pieces.next()?, name)?;
    let mut pieces = pieces.peekable();
    while let Some(piece) = pieces.next() {
        let is_last = pieces.peek().is_none();
        let mut starts = (0..=rest.len()).filter_map(|at| starts_with(piece, rest.get(at..)?));
        let (after, found) = starts.find(|it| !is_last || it.0.is_empty())?;
        (rest, number) = (after, number.or(found));
    }
    rest.is_empty().then_some(number)
}

/// Matches the start of `name` against a pattern without `*`. Returns the rest of the name, and the
/// number at the `#`.
fn starts_with<'n>(pattern: &str, name: &'n str) -> Option<(&'n str, Option<u32>)> {
    let Some((before, after)) = pattern.split_once('#') else {
        return Some((name.strip_prefix(pattern)?, None));
    };
    let digits = name.strip_prefix(before)?;
    let (digits, rest) =
        digits.split_at(digits.find(|c: char| !c.is_ascii_digit()).unwrap_or(digits.len()));
    Some((rest.strip_prefix(after)?, Some(digits.parse().ok()?)))
}

/// Returns the opcode that a name stands for, unless it is unknown or one of the [`BOUNDARIES`].
pub fn opcode(tables: &Tables, name: &str) -> Option<u16> {
    let found = tables.mir.opcodes.iter().find(|it| matches(&it.name, name).is_some());
    found.filter(|_| !BOUNDARIES.contains(&name)).map(|it| it.value as u16)
}

/// Returns the place of a value of this register class, with 0 as the value's number.
pub fn class(tables: &Tables, name: &str) -> Option<Place> {
    let (class, bits) =
        tables.mir.classes.iter().find_map(|it| Some((it, matches(&it.pattern, name)?)))?;
    let size = tables.files[usize::from(class.file)].bytes;
    let registers = bits
        .map_or(class.registers.into(), |bits| bits.div_ceil(8).div_ceil(size))
        .clamp(1, limits::VALUE_BYTES);
    let taken =
        registers.next_multiple_of(registers.next_power_of_two().min(class.alignment.into()));
    let whole = Place::value(0, u16::try_from(taken.checked_mul(size)?).ok()?);
    Some(Place { file: class.file, ..whole.bytes(0..registers * size) })
}

/// Returns the bytes that a sub-register covers within its value.
pub fn sub_register(tables: &Tables, name: &str) -> Option<Range<u32>> {
    let one = |name: &str| {
        tables.mir.sub_registers.iter().find_map(|it| {
            let (number, bytes) = (matches(&it.pattern, name)?.unwrap_or(0), u32::from(it.bytes));
            let start = number.checked_mul(bytes)?.checked_add(it.start.into())?;
            Some(start..start.checked_add(bytes)?)
        })
    };
    let joined = || {
        let mut parts = name.split('_').map(one);
        let first = parts.next()??;
        parts.try_fold(first, |all, part| {
            part.filter(|it| it.start == all.end).map(|it| all.start..it.end)
        })
    };
    one(name).or_else(joined).filter(|it| !it.is_empty())
}

/// Says whether the allocator could put a value into a physical register.
pub fn is_allocatable(tables: &Tables, register: Place) -> bool {
    let file = &tables.files[usize::from(register.file)];
    file.allocatable > 0 && !file.reserved.iter().any(|it| register.overlaps(it))
}

/// Returns the registers that a physical name such as `sgpr4_sgpr5` or `f10_d` covers.
pub fn physical(tables: &Tables, name: &str) -> Option<Vec<Span>> {
    if let Some(span) = tables.register(name) {
        return Some(vec![span]);
    }
    let mut spans = Vec::<Span>::new();
    for part in name.split('_').filter(|part| !tables.mir.suffixes.iter().any(|it| it == part)) {
        let span = tables.register(part)?;
        match spans.last_mut() {
            Some(last) if (last.file, last.end) == (span.file, span.start) => last.end = span.end,
            _ => spans.push(span),
        }
    }
    Some(spans).filter(|it| !it.is_empty())
}
