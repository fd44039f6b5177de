//! Reads one operand as it is written, before its bytes are worked out.

use sched_desc::tables::Span;

use crate::error::Error;
use crate::formats::cursor::Cursor;
use crate::machine::Machine;

#[derive(Clone, Copy)]
pub enum Base {
    Register(Span),
    /// `r[a0.2]`, which may be any general register.
    Indirect,
    /// With its value, if it is a plain integer.
    Immediate(Option<u32>),
    Label,
}

#[derive(Clone, Copy)]
pub enum Region {
    Unstated,
    /// `<H>`
    Stride(u32),
    /// `<V;H>`, in three-source forms.
    Rows(u32, u32),
    /// `<V;W,H>`
    Full(u32, u32, u32),
}

#[derive(Clone, Copy)]
pub struct Written<'t> {
    pub text: &'t str,
    pub base: Base,
    pub sub_register: u32,
    pub region: Region,
    pub type_name: &'t str,
    /// 4 if there is no type.
    pub element: u32,
    /// `:N` in place of a type: a payload's registers.
    pub length: Option<u32>,
    /// `.mme3` in place of a sub-register.
    pub math_macro: Option<Span>,
}

impl Written<'_> {
    pub fn register(&self) -> Option<Span> {
        match self.base {
            Base::Register(register) => Some(register),
            _ => None,
        }
    }
}

/// Packed vectors and types below a byte count as the bytes that one lane may touch.
fn element_bytes(type_name: &str) -> Option<u32> {
    Some(match type_name {
        "d" | "ud" | "f" | "v" | "uv" | "vf" | "tf32" | "s32" | "u32" | "f32" => 4,
        "w" | "uw" | "hf" | "bf" | "s16" | "u16" | "f16" => 2,
        "q" | "uq" | "df" | "nf" | "s64" | "u64" | "f64" => 8,
        "b" | "ub" | "bf8" | "hf8" | "qf" | "s8" | "u8" | "s4" | "u4" | "s2" | "u2" | "s1"
        | "u1" => 1,
        _ => return None,
    })
}

pub fn read<'t>(cursor: &mut Cursor<'t>, machine: &Machine) -> Result<Written<'t>, Error> {
    let start = cursor.at;
    let mut operand = Written {
        text: "",
        base: Base::Immediate(None),
        sub_register: 0,
        region: Region::Unstated,
        type_name: "",
        element: 4,
        length: None,
        math_macro: None,
    };
    skip_modifiers(cursor);
    if cursor.peek().is_ascii_alphabetic() || cursor.peek() == b'_' {
        named(cursor, machine, &mut operand)?;
    } else {
        constant(cursor)?;
        let digits = cursor.since(start);
        let hex = digits.strip_prefix("0x").or_else(|| digits.strip_prefix("0X"));
        operand.base =
            Base::Immediate(hex.map_or(digits.parse(), |hex| u32::from_str_radix(hex, 16)).ok());
    }
    if cursor.eat(b':') {
        cursor.skip_space();
        let before = *cursor;
        if cursor.peek().is_ascii_digit() {
            operand.length = Some(cursor.number()?);
        } else {
            operand.type_name = cursor.word();
            operand.element =
                element_bytes(operand.type_name).ok_or_else(|| before.expected("a type"))?;
        }
    }
    if cursor.at == start {
        return Err(cursor.expected("an operand"));
    }
    operand.text = cursor.since(start);
    Ok(operand)
}

fn skip_modifiers(cursor: &mut Cursor<'_>) {
    loop {
        match cursor.rest() {
            [b'-' | b'~', ..] => cursor.at += 1,
            [b'(', b'a', b'b', b's', b')', ..] | [b'(', b's', b'a', b't', b')', ..] => {
                cursor.at += 5
            }
            _ => return,
        }
        cursor.skip_space();
    }
}

/// A number or a constant expression. One with spaces in it reads as several.
fn constant(cursor: &mut Cursor<'_>) -> Result<(), Error> {
    loop {
        match cursor.rest() {
            [b'(', ..] => cursor.skip_bracketed(b'(', b')')?,
            [b'/', b'/' | b'*', ..] => return Ok(()),
            [c, ..] if c.is_ascii_alphanumeric() || b"._+-*/%&|^~<>".contains(c) => cursor.at += 1,
            _ => return Ok(()),
        }
    }
}

fn named<'t>(
    cursor: &mut Cursor<'t>,
    machine: &Machine,
    operand: &mut Written<'t>,
) -> Result<(), Error> {
    let start = *cursor;
    let name = cursor.word();
    if name == "r" && cursor.peek() == b'[' {
        cursor.skip_bracketed(b'[', b']')?;
        operand.base = Base::Indirect;
        if cursor.eat(b'<') {
            cursor.at -= 1;
            cursor.skip_bracketed(b'<', b'>')?;
        }
        return Ok(());
    } else if matches!(name, "inf" | "nan" | "qnan" | "snan") {
        return constant(cursor);
    }
    let Some(register) = register(machine, name) else {
        if matches!(cursor.peek(), b'.' | b'<') {
            return Err(start.error(machine.unknown_register(name)));
        }
        operand.base = Base::Label;
        return Ok(());
    };
    operand.base = Base::Register(register);
    if cursor.take(b'.') {
        let before = *cursor;
        if cursor.peek().is_ascii_digit() {
            operand.sub_register = cursor.number()?;
        } else if let name = cursor.word()
            && name != "nomme"
            && name != "noacc"
        {
            operand.math_macro = Some(
                self::register(machine, name).ok_or_else(|| before.expected("a sub-register"))?,
            );
        }
    }
    if cursor.eat(b'<') {
        let first = cursor.number()?;
        operand.region = Region::Stride(first);
        if cursor.eat(b';') {
            let second = cursor.number()?;
            operand.region = match cursor.eat(b',') {
                true => Region::Full(first, second, cursor.number()?),
                false => Region::Rows(first, second),
            };
        }
        cursor.expect(b'>')?;
    }
    Ok(())
}

/// An older spelling counts the math-macro registers on from the accumulators.
fn register(machine: &Machine, name: &str) -> Option<Span> {
    let tables = machine.tables();
    tables.register(name).or_else(|| {
        let accumulators = &tables.files[usize::from(tables.file_of_class("accumulator")?)];
        let number = name.strip_prefix(accumulators.name.as_ref())?.parse::<u32>().ok()?;
        let macros = &tables.files[usize::from(tables.file_of_class("math-macro")?)];
        tables.register(&format!("{}{}", macros.name, number.checked_sub(accumulators.count)?))
    })
}
