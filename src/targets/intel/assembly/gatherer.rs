//! Gathers the waits that a kernel's text has, and works out what they mean.

use std::ops::Range;

use crate::analysis::Flow;
use crate::effects::Effects;
use crate::error::Error;
use crate::hooks::{AllocatedKernel, MissingWait, Rigour};
use crate::ir::{Instructions, Site, Step};
use crate::targets::intel::scoreboard::{
    Given, Marks, Program, Scoreboard, Wait, WaitedStep, check_lines, explicit_waits,
    unguarded_sources,
};
use crate::text::ListedKernel;

/// The waits so far of the kernel being read.
pub struct Gatherer {
    given: Given,
    /// The text of each line's waits, parallel to the lines.
    texts: Vec<Vec<Range<usize>>>,
    /// Sync lines that are held back until it is known which block they belong to.
    loose: Vec<(WaitedStep, Range<usize>)>,
}

impl Gatherer {
    /// Creates an empty gatherer. `sync_bytes` gives the size that a new sync line will have.
    pub fn new(sync_bytes: fn(&WaitedStep) -> u8) -> Self {
        let given = Given { sync_bytes: Some(sync_bytes), ..Given::default() };
        Self { given, texts: Vec::new(), loose: Vec::new() }
    }

    pub fn sync(&mut self, line: WaitedStep, text: Range<usize>) {
        self.loose.push((line, text));
    }

    pub fn has_loose_lines(&self) -> bool {
        !self.loose.is_empty()
    }

    /// Adds the loose sync lines to the latest block. At a label that is the block above, because
    /// waits before a label run only on the fall-through from there.
    pub fn label(&mut self) {
        if let Some((lines, texts)) = self.given.lines.last_mut().zip(self.texts.last_mut()) {
            for (line, text) in self.loose.drain(..) {
                lines.push(line);
                texts.push(text);
            }
        }
    }

    pub fn instruction(&mut self, site: Site, wait: Wait, marks: Marks, text: Range<usize>) {
        if site.index == 0 {
            self.given.lines.push(Vec::new());
            self.given.marks.push(Vec::new());
            self.texts.push(Vec::new());
        }
        self.label();
        let block = site.block as usize;
        self.given.lines[block]
            .push(WaitedStep::new(Some(Step::Instruction(site.index as usize)), wait));
        self.given.marks[block].push(marks);
        self.texts[block].push(text);
    }

    /// Checks the gathered waits, stores them in `listed`, and returns the first wait that the input
    /// lacks.
    ///
    /// The kernel must already have its edges. An instruction with a wait that nothing explains is
    /// pinned.
    pub fn finish(mut self, listed: &mut ListedKernel<'_>) -> Result<Option<MissingWait>, Error> {
        self.label();
        let Self { mut given, texts, .. } = self;
        for (marks, (block, _)) in given.marks.iter_mut().zip(&listed.kernel.blocks) {
            for (index, marks) in marks.iter_mut().enumerate() {
                marks.is_fixed = block.instruction(index).has_fixed_offset;
            }
        }
        let mut is_fixed = false;
        for (block, (lines, texts)) in given.lines.iter_mut().zip(texts).enumerate().rev() {
            for (line, text) in lines.iter_mut().zip(texts).rev() {
                is_fixed =
                    line.instruction().map_or(is_fixed, |index| given.marks[block][index].is_fixed);
                line.is_fixed = is_fixed;
                listed.fixed_text.extend(is_fixed.then_some(text));
            }
        }
        listed.fixed_text.reverse();
        let (tables, mut missing) = (listed.machine.tables(), None);
        if given.has_waits() {
            let effects = Effects::of_kernel(tables, &listed.kernel)?;
            let (flow, exits) = (&Flow::of(&listed.kernel)?, &listed.exits);
            let program =
                Program::new(AllocatedKernel { tables, effects: &effects, flow, exits }, &given)?;
            missing = check_lines(&program, &given.lines, Rigour::Foreign)?;
            let demands = explicit_waits(&program, &given.lines)?;
            let excused = match given.has_rereads() {
                true => Vec::new(),
                false => unguarded_sources(&program, &given.lines)?,
            };
            given.demands = demands;
            given.keeps_fixed_lines =
                missing.as_ref().is_none_or(|it| given.last_fixed() < Some(it.at));
            for Site { block, index } in excused {
                given.marks[block as usize][index as usize].is_excused = true;
            }
        }
        // In a kernel without blocks, sync lines belong to no block. It counts as complete, so that
        // it is copied and keeps them.
        let is_complete = (given.has_waits() && missing.is_none()) || given.lines.is_empty();
        for (Site { block, index }, _) in &given.demands {
            if given.marks[*block as usize].len() > *index as usize {
                listed.kernel.blocks[*block as usize].0.instruction_mut(*index as usize).pinned =
                    true;
            }
        }
        listed.waits = Some(Box::new(Scoreboard::new(given, is_complete)));
        Ok(missing)
    }
}
