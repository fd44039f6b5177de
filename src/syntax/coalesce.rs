//! Rewrites kernel text without the copies that can go.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Listing;
use super::kernel_text::is_name_character;
use crate::analysis::coalesce;
use crate::{Error, Liveness};

/// Whether the line holds nothing that the operands do not show: no immediate, and no attribute
/// of the back end's own, which is how it marks a move that converts.
fn is_plain_move(code: &str) -> bool {
    let mut attributes = code.split('@').skip(1);
    !code.contains(',') && attributes.all(|it| it.starts_with("lane=") || it.starts_with("bytes="))
}

impl Listing<'_> {
    /// The new text, the number of copies removed, and the number that there were.
    pub fn coalesce(&self) -> Result<(String, usize, usize), Error> {
        let mut edits: Vec<(Range<usize>, &str)> = Vec::new();
        let (mut removed, mut copies) = (0, 0);
        for (index, listed) in self.kernels.iter().enumerate() {
            let result = Liveness::new(&listed.machine, &listed.kernel)
                .and_then(|liveness| {
                    coalesce(&liveness, |block, at| is_plain_move(self.code(index, block, at)))
                })
                .map_err(|error| self.locate(index, error))?;
            (removed, copies) = (removed + result.removed.len(), copies + result.copies);

            // The one declaration that stays must be the earliest.
            let mut names = FxHashMap::default();
            let mut first_declared = FxHashMap::default();
            for (number, value) in (0..).zip(&listed.values) {
                let kept = result.renamed.get(&number).copied().unwrap_or(number);
                let name = listed.values[kept as usize].name;
                names.extend((kept != number).then_some((value.name, name)));
                match *first_declared.entry(kept).or_insert(number) == number {
                    true => edits.push((self.range(value.name), name)),
                    false => edits.push((self.removal(value.declaration.clone()), "")),
                }
            }
            for (block, text) in listed.blocks.iter().enumerate() {
                for (at, code) in text.lines.iter().map(|line| line.code()).enumerate() {
                    if result.removed.binary_search(&(block, at)).is_ok() {
                        edits.push((self.removal(code), ""));
                        continue;
                    }
                    for (offset, _) in self.text[code.clone()].match_indices('%') {
                        let rest = &self.text[code.start + offset..code.end];
                        let name = &rest[..rest[1..]
                            .find(|c| !is_name_character(c))
                            .map_or(rest.len(), |end| end + 1)];
                        edits.extend(names.get(name).map(|new| (self.range(name), *new)));
                    }
                }
            }
        }
        edits.sort_by_key(|(range, _)| range.start);
        let (mut out, mut copied) = (String::new(), 0);
        for (range, replacement) in edits {
            out.extend([&self.text[copied..range.start], replacement]);
            copied = range.end;
        }
        Ok((out + &self.text[copied..], removed, copies))
    }

    /// The whole line of `code`, unless it has a comment to keep.
    fn removal(&self, code: Range<usize>) -> Range<usize> {
        let start = self.text[..code.start].rfind('\n').map_or(0, |at| at + 1);
        let end = self.text[code.end..].find('\n').map_or(self.text.len(), |at| code.end + at + 1);
        self.text[code.end..end]
            .find("//")
            .map_or(start..end, |comment| code.start..code.end + comment)
    }
}
