//! Cuts one instruction into its results, its opcode, its operands and its memory operands.

/// Each character outside strings, comments and brackets, with its offset. An outermost bracket is
/// among them.
fn outermost(text: &str) -> impl Iterator<Item = (usize, u8)> {
    let (bytes, mut at, mut depth) = (text.as_bytes(), 0, 0usize);
    std::iter::from_fn(move || {
        loop {
            let (start, byte) = (at, *bytes.get(at)?);
            let past = |end: &str| {
                text[start + 1..].find(end).map_or(text.len(), |it| start + 1 + it + end.len())
            };
            at = match byte {
                b'"' => past("\""),
                b'`' => past("`"),
                b'/' if bytes.get(at + 1) == Some(&b'*') => past("*/"),
                _ => at + 1,
            };
            depth = depth.saturating_sub(usize::from(byte == b')'));
            let is_outermost = depth == 0;
            depth += usize::from(byte == b'(');
            if is_outermost {
                return Some((start, byte));
            }
        }
    })
}

/// The trimmed pieces between the outermost commas.
pub fn list(text: &str) -> impl Iterator<Item = &str> {
    let commas = outermost(text).filter(|it| it.1 == b',').map(|it| it.0).chain([text.len()]);
    let pieces =
        commas.scan(0, |start, end| Some(text[std::mem::replace(start, end + 1)..end].trim()));
    pieces.filter(|it| !it.is_empty())
}

/// Without a comment at its end.
pub fn code(line: &str) -> &str {
    let comment = line.contains(';').then(|| outermost(line).find(|it| it.1 == b';')).flatten();
    line[..comment.map_or(line.len(), |it| it.0)].trim()
}

pub struct Parts<'t> {
    pub results: &'t str,
    pub opcode: &'t str,
    pub operands: &'t str,
    pub memory: &'t str,
}

/// An opcode is the first word to start with a capital, as flags are in lower case.
pub fn parts(code: &str) -> Option<Parts<'_>> {
    let (bytes, mut results, mut opcode) = (code.as_bytes(), &code[..0], None);
    let mut end = code.len();
    for (at, byte) in outermost(code) {
        let starts_word = at == 0 || bytes[at - 1].is_ascii_whitespace();
        match (byte, opcode) {
            (b'=', None) => results = &code[..at],
            (b'A'..=b'Z', None) if starts_word => opcode = Some(at),
            // Some targets' opcodes start in lower case, but then have a capital.
            (b'a'..=b'z', None)
                if starts_word && word(&code[at..]).contains(char::is_uppercase) =>
            {
                opcode = Some(at);
            }
            (b':', Some(_)) if starts_word && bytes.get(at + 1) == Some(&b':') => {
                end = at;
                break;
            }
            _ => {}
        }
    }
    let (opcode, operands) = code[opcode?..end].split_at(word(&code[opcode?..]).len());
    Some(Parts { results, opcode, operands, memory: code[end..].trim_start_matches(':') })
}

/// The letters, digits and `_` that `text` starts with.
pub fn word(text: &str) -> &str {
    &text[..text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(text.len())]
}

/// The virtual registers that `code` gives a class, each by its name without the `%`.
pub fn stated_classes(code: &str) -> impl Iterator<Item = (&str, &str)> {
    let signs = outermost(code).filter(|it| it.1 == b'%');
    let registers = signs.filter_map(|(at, _)| Register::of(&code[at..]));
    registers.filter(|it| !it.class.is_empty()).map(|it| (&it.name[1..], it.class))
}

/// A register operand, such as `implicit-def dead $scc` or `undef %5.sub0:vreg_64`.
pub struct Register<'t> {
    /// All before the `%` or `$`.
    pub flags: &'t str,
    /// With its `%` or `$`.
    pub name: &'t str,
    pub sub_register: &'t str,
    pub class: &'t str,
}

/// What else may follow a `%`, before a full stop.
const NOT_REGISTERS: [&str; 8] =
    ["bb.", "stack.", "fixed-stack.", "const.", "jump-table.", "ir.", "ir-block.", "subreg."];

impl<'t> Register<'t> {
    /// `None` for an operand of any other kind.
    pub fn of(operand: &'t str) -> Option<Self> {
        let is_flag = |c: char| c.is_ascii_lowercase() || c == '-' || c.is_ascii_whitespace();
        let (flags, rest) = operand.split_at(operand.find(|c| !is_flag(c))?);
        let after_sign = rest.strip_prefix(['%', '$'])?;
        if rest.starts_with('%') && NOT_REGISTERS.iter().any(|it| after_sign.starts_with(it)) {
            return None;
        }
        let (name, rest) = rest.split_at(1 + word(after_sign).len());
        let sub_register = rest.strip_prefix('.').map_or("", word);
        let rest = &rest[sub_register.len() + usize::from(rest.starts_with('.'))..];
        Some(Self { flags, name, sub_register, class: rest.strip_prefix(':').map_or("", word) })
    }

    pub fn has(&self, flag: &str) -> bool {
        self.flag(flag).is_some()
    }

    /// With the space after it.
    pub fn flag(&self, flag: &str) -> Option<&'t str> {
        self.flags.split_inclusive(' ').find(|it| it.trim() == flag)
    }
}
