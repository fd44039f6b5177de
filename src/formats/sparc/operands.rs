//! Finds the registers in an instruction's operands, and their roles in the opcode's form.

use sched_desc::tables::{Form, Opcode, Span};

use super::lexer::is_symbol_byte;
use crate::error::Error;
use crate::formats::collector::Collector;
use crate::formats::jumps::Target;
use crate::ir::{Operand, Place};
use crate::machine::Machine;

/// More than any form has. Splitting stops here, and the count is then reported as wrong.
const MOST_OPERANDS: usize = 32;

/// At the commas outside brackets and comments.
pub fn split(text: &str) -> Vec<&str> {
    let mut depth = 0;
    let comments: Vec<_> = comments(text).collect();
    let mut operands = Vec::new();
    let mut start = 0;
    for (at, c) in text.bytes().enumerate().filter(|(at, _)| !is_inside(&comments, *at)) {
        depth += i32::from(b"([".contains(&c)) - i32::from(b")]".contains(&c));
        if c == b',' && depth == 0 {
            operands.push(text[start..at].trim());
            start = at + 1;
        }
        if operands.len() == MOST_OPERANDS {
            break;
        }
    }
    operands.extend(Some(text[start..].trim()).filter(|last| start > 0 || !last.is_empty()));
    operands
}

fn comments(text: &str) -> impl Iterator<Item = std::ops::Range<usize>> {
    let mut from = 0;
    std::iter::from_fn(move || {
        let start = from + text[from..].find("/*")?;
        from = text[start + 2..].find("*/").map_or(text.len(), |length| start + length + 4);
        Some(start..from)
    })
}

fn is_inside(ranges: &[std::ops::Range<usize>], at: usize) -> bool {
    ranges
        .get(ranges.partition_point(|range| range.end <= at))
        .is_some_and(|range| range.contains(&at))
}

/// The names after `%`, less operators such as `%hi(`.
pub fn register_names(operand: &str) -> impl Iterator<Item = &str> {
    let comments: Vec<_> = comments(operand).collect();
    operand.match_indices('%').filter(move |(at, _)| !is_inside(&comments, *at)).filter_map(
        |(at, _)| {
            let rest = &operand[at + 1..];
            let (name, after) = rest.split_at(
                rest.bytes().take_while(|c| c.is_ascii_alphanumeric() || *c == b'_').count(),
            );
            (name.starts_with(|c: char| c.is_ascii_alphabetic())
                && !after.trim_start().starts_with('('))
            .then_some(name)
        },
    )
}

pub fn symbols(operand: &str) -> impl Iterator<Item = &str> {
    operand
        .split(|c: char| c.is_ascii() && !is_symbol_byte(c as u8))
        .filter(|word| !word.is_empty())
}

pub fn target(operand: &str) -> Target<'_> {
    let number = operand
        .strip_suffix(['b', 'f'])
        .filter(|it| !it.is_empty() && it.bytes().all(|c| c.is_ascii_digit()));
    match number {
        Some(number) if operand.ends_with('b') => Target::Previous(number),
        Some(number) => Target::Next(number),
        None if operand.bytes().all(is_symbol_byte) => Target::Label(operand),
        None => Target::Unknown,
    }
}

/// Adds the operands to the instruction being read.
pub fn add<'m>(
    out: &mut Collector<'_>,
    machine: &Machine,
    opcode: &'m Opcode,
    code: &str,
    operands: &[&str],
) -> Result<&'m Form, Error> {
    let form_of = |count: usize| opcode.form_for(count);
    // A last operand such as `%gdop(x)` only tells the linker about the instruction.
    let is_annotation =
        |last: &&&str| last.starts_with('%') && register_names(last).next().is_none();
    let annotated =
        || operands.last().filter(is_annotation).and_then(|_| form_of(operands.len() - 1));
    let Some(form) = form_of(operands.len()).or_else(annotated) else {
        let counts: Vec<_> =
            opcode.forms.iter().map(|form| form.operands.len().to_string()).collect();
        let cause = format!(
            "`{}` takes {} operands, not {}",
            opcode.name,
            counts.join(" or "),
            operands.len()
        );
        return Err(out.error(code, cause));
    };
    for (operand, slot) in operands.iter().zip(form.each()) {
        let is_address = operand.contains('[');
        if (slot.role.is_written() || operand.is_empty())
            && (is_address || register_names(operand).next().is_none())
        {
            return Err(out.error(operand, "expected a register"));
        }
        for name in register_names(operand) {
            let register = machine
                .tables()
                .register(name)
                .ok_or_else(|| out.error(name, machine.unknown_register(name)))?;
            let count = if is_address { 1 } else { u32::from(slot.registers) };
            let place = Place::of_span(Span {
                end: register.start + count * (register.end - register.start),
                ..register
            });
            for (is_wanted, operand) in [
                (slot.role.is_read(), Operand::read(place)),
                (slot.role.is_written(), Operand::write(place)),
            ] {
                if is_wanted {
                    out.operand(machine, operand, name)?;
                }
            }
        }
    }
    form.implied.iter().try_for_each(|it| {
        out.operand(machine, Operand::new(Place::of_span(it.span), it.access), code)
    })?;
    Ok(form)
}
