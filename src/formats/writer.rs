//! Writes the input again, with each block's lines in their new order.

use std::ops::Range;

use super::listing::{Line, ListedBlock, ListedKernel, Listing};
use crate::ir::Step;

impl Listing<'_> {
    /// `order_of(kernel, block)` must have passed the checker.
    pub fn render<'o>(&self, order_of: impl Fn(usize, usize) -> &'o [Step]) -> String {
        let is_crlf = self.text.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r'));
        let out = String::with_capacity(self.text.len() + 256);
        let newline = if is_crlf { "\r\n" } else { "\n" };
        let markers =
            self.style.source_markers.iter().map(|start| Markers::of(self.text, start)).collect();
        let mut writer = Writer { listing: self, out, newline, copied_to: 0, markers };
        let mut copied = self.header_end;
        writer.copy(0..copied);
        for warning in self.warnings.iter().filter(|warning| !self.text.contains(**warning)) {
            writer.end_line();
            writer.out.extend([self.style.comment, " gensched: ", warning, writer.newline]);
        }
        for (kernel_index, kernel) in self.kernels.iter().enumerate() {
            for (index, block) in kernel.blocks.iter().enumerate() {
                let Some((first, last)) = block.lines.first().zip(block.lines.last()) else {
                    continue;
                };
                writer.copy(copied..first.start as usize);
                writer.block(kernel, block, order_of(kernel_index, index));
                copied = last.end as usize;
            }
        }
        writer.copy(copied..self.text.len());
        writer.out
    }
}

/// The lines of one kind that name the source of the instructions after them.
struct Markers<'t> {
    /// Each with its offset.
    all: Vec<(usize, &'t str)>,
    /// The one that the output so far ends under.
    current: &'t str,
}

impl<'t> Markers<'t> {
    fn of(text: &'t str, start: &str) -> Self {
        let is_marker = |&at: &usize| {
            let is_first =
                matches!(text[..at].trim_end_matches([' ', '\t']).as_bytes(), [] | [.., b'\n']);
            is_first
                && (start.ends_with([' ', ':'])
                    || text[at + start.len()..].starts_with([' ', '\t']))
        };
        let found = memchr::memmem::find_iter(text.as_bytes(), start).filter(is_marker);
        Self {
            all: found.map(|at| (at, text[at..].lines().next().unwrap_or_default())).collect(),
            current: "",
        }
    }

    fn last_before(&self, offset: usize) -> Option<(usize, &'t str)> {
        self.all[..self.all.partition_point(|it| it.0 < offset)].last().copied()
    }
}

struct Writer<'a, 't> {
    listing: &'a Listing<'t>,
    out: String,
    newline: &'static str,
    /// Where the text that was copied last ends.
    copied_to: usize,
    markers: Vec<Markers<'t>>,
}

impl Writer<'_, '_> {
    /// Text that was not together in the input does not share a line.
    fn copy(&mut self, range: Range<usize>) {
        if std::mem::replace(&mut self.copied_to, range.end) != range.start {
            self.end_line();
        }
        self.append(range);
    }

    fn append(&mut self, range: Range<usize>) {
        for markers in &mut self.markers {
            let last = markers.last_before(range.end).filter(|it| it.0 >= range.start);
            markers.current = last.map_or(markers.current, |it| it.1);
        }
        self.listing.for_each_kept(range, |piece| self.out.push_str(piece));
    }

    fn end_line(&mut self) {
        if !self.out.is_empty() && !self.out.ends_with('\n') {
            self.out.push_str(if self.out.ends_with('\r') { "\n" } else { self.newline });
        }
    }

    fn line(&mut self, line: &Line) {
        for kind in 0..self.markers.len() {
            let (markers, repeated) = (&mut self.markers[kind], self.listing.style.repeated_marker);
            let Some((at, own)) = markers.last_before(line.code().start) else { continue };
            if at < line.start as usize && repeated(own) != repeated(markers.current) {
                markers.current = own;
                self.end_line();
                self.out.extend([repeated(own), self.newline]);
            }
        }
        self.copy(line.start as usize..line.end as usize);
    }

    fn block(&mut self, kernel: &ListedKernel<'_>, block: &ListedBlock<'_>, order: &[Step]) {
        for declaration in &block.hoisted {
            self.out.push_str(&self.listing.text[declaration.clone()]);
        }
        let mut dropped = vec![true; block.lines.len()];
        for step in order {
            if let Step::Instruction(index) = step {
                dropped[*index] = false;
            }
        }
        let mut old_fillers =
            block.lines.iter().zip(dropped).filter_map(|(line, is)| is.then_some(line));
        for step in order {
            match step {
                Step::Instruction(index) => self.line(&block.lines[*index]),
                Step::Filler => match old_fillers.next() {
                    Some(line) => self.line(line),
                    None => self.new_filler(kernel),
                },
            }
        }
        old_fillers.for_each(|line| self.comments_of(line));
    }

    fn new_filler(&mut self, kernel: &ListedKernel<'_>) {
        let tables = kernel.machine.tables();
        let name = tables.filler.map_or("", |opcode| &tables.opcodes[usize::from(opcode)].name);
        let [indent, width] = self.listing.style.filler;
        self.end_line();
        self.out.extend([indent, name, width, self.newline]);
    }

    /// What remains of a line whose instruction is gone.
    fn comments_of(&mut self, line: &Line) {
        self.end_line();
        let before = self.out.len();
        self.copy(line.start as usize..line.code().start);
        let trailing = self.listing.text[line.code().end..line.end as usize].trim();
        if (self.listing.style.is_directive)(trailing) {
            self.out.extend([self.listing.style.comment, " was: "]);
        }
        self.append(line.code().end..line.end as usize);
        match self.out[before..].trim().is_empty() {
            true => self.out.truncate(before),
            false => self.end_line(),
        }
    }
}
