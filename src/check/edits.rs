//! Replays a list of edits on the input kernel.
//!
//! The result of this replay is the code that is checked and then written. Nothing else that the
//! scheduler worked out reaches the output.

use crate::effects::Effects;
use crate::error::Error;
use crate::ir::{Changes, Edit, Line, Move, Step};

/// A kernel after its edits. Each list has an entry for each block.
pub struct Replayed {
    pub lines: Vec<Vec<Line>>,
    pub changes: Vec<Changes>,
    /// The general registers of the kernel's new mode, if it has one.
    pub smaller_mode: Option<u32>,
}

impl Replayed {
    /// Returns each block's order, without the lines that only wait.
    pub fn orders(&self) -> Vec<Vec<Step>> {
        self.lines.iter().map(|lines| lines.iter().filter_map(|it| it.step).collect()).collect()
    }
}

/// Applies `edits` to the input kernel. `input_lines` has the lines that each block came with, or is
/// empty if the input states no waits.
///
/// Fails if an edit names something that the kernel lacks. The other checkers decide whether the
/// result is legal.
pub fn replay(
    input: &Effects,
    input_lines: &[Vec<Line>],
    edits: &[Edit],
) -> Result<Replayed, Error> {
    let refuse = |cause: &str| Error::general(format!("an edit {cause}")).into_illegal();
    let site_of =
        |id| input.site_of(id).ok_or_else(|| refuse("names no instruction of the kernel"));
    let count = input.blocks().len();
    let (mut rewritten, mut changes) = (vec![None; count], vec![Changes::default(); count]);
    let mut open: Option<(usize, &mut Vec<Line>)> = None;
    let mut smaller_mode = None;
    for &edit in edits {
        let (step, wait) = match edit {
            Edit::Rewrite(block) => {
                let lines = rewritten.get_mut(block).ok_or_else(|| refuse("names no block"))?;
                open = Some((block, lines.insert(Vec::new())));
                continue;
            }
            Edit::Rename { instruction, operand, file, bytes } => {
                let site = site_of(instruction)?;
                let moved = Move { instruction: site.index, operand, file, bytes };
                changes[site.block as usize].moves.0.push(moved);
                continue;
            }
            Edit::Reform(instruction, form) => {
                let site = site_of(instruction)?;
                changes[site.block as usize].forms.push((site.index, form));
                continue;
            }
            Edit::Remove(instruction) => {
                let site = site_of(instruction)?;
                changes[site.block as usize].removed.push(site.index);
                continue;
            }
            Edit::Shrink(registers) => {
                smaller_mode = Some(registers);
                continue;
            }
            Edit::Append(id, wait) => {
                let site = site_of(id)?;
                if open.as_ref().is_some_and(|(block, _)| *block != site.block as usize) {
                    return Err(refuse("takes an instruction out of its block"));
                }
                (Some(Step::Instruction(site.index as usize)), wait)
            }
            Edit::AppendFiller(wait) => (Some(Step::Filler), wait),
            Edit::AppendWait(wait) => (None, wait),
        };
        open.as_mut().ok_or_else(|| refuse("appends to no block"))?.1.push(Line { step, wait });
    }
    for Changes { moves, forms, removed } in &mut changes {
        moves.0.sort_unstable();
        forms.sort_unstable();
        removed.sort_unstable();
    }
    let as_it_came = |block: usize| {
        let steps = (0..input.block(block).instructions.len()).map(Step::Instruction);
        input_lines.get(block).cloned().unwrap_or_else(|| steps.map(Line::plain).collect())
    };
    let lines =
        rewritten.into_iter().enumerate().map(|(at, it)| it.unwrap_or_else(|| as_it_came(at)));
    Ok(Replayed { lines: lines.collect(), changes, smaller_mode })
}
