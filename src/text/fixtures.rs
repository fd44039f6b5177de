//! Compares everything in two listings except their instructions: blocks, values, labels, directives
//! and data.

use rustc_hash::FxHashMap;

use super::listing::{ListedKernel, Listing};
use crate::error::{Error, quoted};
use crate::ir::{Blocks, Instructions};

/// Puts the statements of one kernel into a normal form, so that two statements that mean the same
/// compare equal.
pub struct Speller<'t> {
    /// The position of each label among the kernel's fixtures. This is filled only if the format names
    /// labels by their addresses, as such names change when code moves.
    labels: FxHashMap<&'t str, usize>,
}

impl<'t> Speller<'t> {
    pub fn of(listing: &Listing<'t>, kernel: usize) -> Self {
        let labels =
            listing.kernels[kernel].fixtures.iter().filter(|_| listing.style.labels_are_addresses);
        Self { labels: labels.map(|it| it.1).zip(0..).collect() }
    }

    /// Appends the normal form of `text` to `out`. White space is kept only within quotes and between
    /// two words, and each label in `labels` is replaced by its position.
    pub fn spell(&self, text: &str, out: &mut String) {
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let (mut rest, mut is_quoted) = (text, false);
        out.reserve(text.len());
        while let Some(first) = rest.chars().next() {
            // Most of a disassembled line is padding and punctuation, which need no more than this.
            if first == ' ' && !is_quoted {
                rest = rest.trim_ascii_start();
                continue;
            } else if first.is_ascii_punctuation() && !matches!(first, '_' | '"' | '\'' | '\\') {
                out.push(first);
                rest = &rest[1..];
                continue;
            }
            let length = match first {
                '\\' | '\'' => rest.chars().take(2).map(char::len_utf8).sum(),
                _ if is_word(first) => rest.find(|c| !is_word(c)).unwrap_or(rest.len()),
                _ => first.len_utf8(),
            };
            let piece;
            (piece, rest) = rest.split_at(length);
            is_quoted ^= first == '"';
            if is_word(first) && out.ends_with(is_word) {
                out.push(' ');
            }
            match is_word(first).then(|| self.labels.get(piece)).flatten() {
                Some(position) => out.push_str(&format!("<label {position}>")),
                None if first.is_whitespace() && !is_quoted => {}
                None => out.push_str(piece),
            }
        }
    }

    fn spelled(&self, text: &str) -> String {
        let mut out = String::new();
        self.spell(text, &mut out);
        out
    }
}

impl Listing<'_> {
    /// Makes an error that points at `piece`, which is a slice of the text.
    fn error_in(&self, piece: &str, cause: String) -> Error {
        Error::in_text(self.text, self.range(piece).start, cause)
    }

    /// Confirms that a kernel has the same name, machine, fixtures, blocks and values in both listings.
    /// Positions in the error refer to `after`.
    pub(crate) fn compare_fixtures(
        &self,
        after: &Listing<'_>,
        kernel: usize,
        spellers: &[Speller<'_>; 2],
    ) -> Result<(), Error> {
        let (old, new) = (&self.kernels[kernel], &after.kernels[kernel]);
        let line_of = |piece| self.error_in(piece, String::new()).position().map_or(0, |it| it.0);
        if old.machine != new.machine || old.name != new.name {
            let (name, machine) = (quoted(old.name), old.machine.name());
            return Err(Error::general(format!(
                "kernel {} is not the original's {name} for {machine}",
                quoted(new.name)
            )));
        }
        for at in 0..old.fixtures.len().max(new.fixtures.len()) {
            let (place, cause) = match (old.fixtures.get(at), new.fixtures.get(at)) {
                (Some(was), Some(is))
                    if spellers[0].spelled(was.1) != spellers[1].spelled(is.1) =>
                {
                    (
                        is.1,
                        format!(
                            "{} stands where the original has {}, on line {}",
                            quoted(is.1),
                            quoted(was.1),
                            line_of(was.1)
                        ),
                    )
                }
                (Some(was), Some(is)) if was.0 != is.0 => (
                    is.1,
                    format!(
                        "the blocks before {} are not those before line {} of the original",
                        quoted(is.1),
                        line_of(was.1)
                    ),
                ),
                (Some(was), None) => (
                    &after.text[after.text.trim_end().len()..],
                    format!(
                        "{} is missing, from line {} of the original",
                        quoted(was.1),
                        line_of(was.1)
                    ),
                ),
                (None, Some(is)) => (is.1, format!("{} is not in the original", quoted(is.1))),
                _ => continue,
            };
            return Err(after.error_in(place, cause));
        }
        let is_same = |at: usize| {
            (old.blocks[at].name == new.blocks[at].name || self.style.labels_are_addresses)
                && old.kernel.successors(at).eq(new.kernel.successors(at))
                && old.kernel.block(at).dispatch_width() == new.kernel.block(at).dispatch_width()
        };
        let shared = old.blocks.len().min(new.blocks.len());
        if let Some(at) = (0..shared)
            .find(|&at| !is_same(at))
            .or((old.blocks.len() != new.blocks.len()).then_some(shared))
        {
            let start = new.blocks.get(at).map(|block| {
                block.lines.first().map_or(block.name, |line| &after.text[line.code()])
            });
            let place = start.unwrap_or(&after.text[after.text.trim_end().len()..]);
            return Err(after.error_in(
                place,
                format!(
                    "kernel {}: its blocks differ from the original, from here on",
                    quoted(old.name)
                ),
            ));
        }
        let (was, is) = (values(old), values(new));
        let changed =
            new.values.iter().chain(&old.values).find(|it| was.get(it.name) != is.get(it.name));
        changed.map_or(Ok(()), |value| {
            let cause = format!(
                "kernel {}: its values differ from the original, as {} does",
                quoted(old.name),
                quoted(value.name)
            );
            Err(if is.contains_key(value.name) {
                after.error_in(value.name, cause)
            } else {
                Error::general(cause)
            })
        })
    }
}

/// Returns the size and the file of each value, by its name.
fn values<'t>(kernel: &ListedKernel<'t>) -> FxHashMap<&'t str, (u16, u8)> {
    kernel
        .values
        .iter()
        .map(|value| (value.name, (value.place.value_bytes, value.place.file)))
        .collect()
}
