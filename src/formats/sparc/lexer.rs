//! Splits GNU assembly into labels, directives and instructions.

use crate::error::Error;
use crate::formats::cursor::Cursor;

pub enum Item<'t> {
    Label(&'t str),
    /// A directive or an assignment, whole.
    Directive(&'t str),
    /// Inline assembly or a macro's definition, which is not looked into.
    Opaque,
    /// `line` is the text around `code` that moves with it.
    Instruction {
        code: &'t str,
        line: &'t str,
    },
}

pub fn is_symbol_byte(c: u8) -> bool {
    c.is_ascii_alphanumeric() || b"_.$".contains(&c) || !c.is_ascii()
}

pub fn next<'t>(cursor: &mut Cursor<'t>) -> Result<Option<Item<'t>>, Error> {
    while !cursor.rest().is_empty() {
        let start = cursor.at;
        cursor.skip_space();
        let code_start = cursor.at;
        if matches!(cursor.peek(), b'!' | b'#') || cursor.at_line_end() {
            cursor.skip_line();
            if cursor.since(code_start).trim_start_matches(['!', '#']).trim() == "APP" {
                skip_through(cursor, |line| line.trim_start_matches(['!', '#']).trim() == "NO_APP");
                return Ok(Some(Item::Opaque));
            }
            continue;
        } else if cursor.take(b';') {
            continue;
        }
        let name = cursor.take_while(is_symbol_byte);
        if name.is_empty() {
            return Err(cursor.expected("an instruction, a label or a directive"));
        } else if cursor.eat(b':') {
            return Ok(Some(Item::Label(name)));
        }
        let is_directive = name.starts_with('.') || cursor.eat(b'=');
        let code = cursor.text[code_start..statement_end(cursor)?].trim_end();
        if name == ".macro" {
            skip_through(cursor, |line| line.starts_with(".endm"));
            return Ok(Some(Item::Opaque));
        }
        return Ok(Some(if is_directive {
            Item::Directive(code)
        } else {
            Item::Instruction { code, line: cursor.since(start) }
        }));
    }
    Ok(None)
}

pub fn starts_with_label(text: &str) -> bool {
    let mut cursor = Cursor { text, at: 0 };
    let mut items = std::iter::from_fn(|| next(&mut cursor).ok().flatten());
    matches!(items.find(|item| !matches!(item, Item::Directive(_))), Some(Item::Label(_)))
}

fn skip_through(cursor: &mut Cursor<'_>, is_last: impl Fn(&str) -> bool) {
    let mut start = cursor.at;
    while !cursor.rest().is_empty() && !is_last(cursor.since(start).trim()) {
        start = cursor.at;
        cursor.skip_line();
    }
}

/// Moves past the statement and any comment after it, and returns where its code ends.
fn statement_end(cursor: &mut Cursor<'_>) -> Result<usize, Error> {
    let mut end = cursor.at;
    loop {
        cursor.skip_space();
        if cursor.take(b';') {
            let mut ahead = *cursor;
            ahead.skip_space();
            if !(ahead.at_line_end() || ahead.peek() == b'!') {
                return Ok(end);
            }
        } else if cursor.at_line_end() || cursor.peek() == b'!' {
            cursor.skip_line();
            return Ok(end);
        } else {
            match cursor.rest() {
                [b'"', ..] => skip_string(cursor)?,
                [b'/', b'*', ..] => return Err(cursor.error("this comment is never closed")),
                [b'\'', b'!' | b';' | b'"', ..] => cursor.at += 2,
                [c, ..] if c.is_ascii() => cursor.at += 1,
                _ => _ = cursor.take_while(|c| !c.is_ascii()),
            }
            end = cursor.at;
        }
    }
}

fn skip_string(cursor: &mut Cursor<'_>) -> Result<(), Error> {
    let mut escaped = true;
    let closes = |&c: &u8| {
        let closes = c == b'"' && !escaped;
        escaped = c == b'\\' && !escaped;
        closes
    };
    let length = cursor.rest().iter().take_while(|&&c| c != b'\n').position(closes);
    cursor.at += length.ok_or_else(|| cursor.error("this string is never closed"))? + 1;
    Ok(())
}
