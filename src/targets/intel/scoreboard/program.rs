//! Holds the facts about a lowered kernel and its scoreboard that the writer and the checker of waits
//! both use.

use std::rc::Rc;

use sched_desc::tables::{Must, Pairs, Pipe, PipeKind, Scoreboard, Tables, Trait};

use super::given::{Given, Marks};
use super::pair_waits::PairWaits;
use super::wait::Wait;
use crate::analysis::{BlockId, Flow};
use crate::effects::{Effect, Effects, Lowered, Role};
use crate::error::Error;
use crate::hooks::AllocatedKernel;
use crate::index::{Id, bits};
use crate::ir::Exit;

/// An allocated kernel, with its machine's scoreboard and the waits of its input.
pub struct Program<'a> {
    pub tables: &'a Tables,
    pub board: &'a Scoreboard,
    pub effects: &'a Effects,
    pub given: &'a Given,
    pub flow: &'a Flow,
    pub pair_waits: Rc<PairWaits<'a>>,
    /// How control leaves each block. It is empty if that is not known.
    pub exits: &'a [Exit],
    /// A bit for each file that some special wait names in its `reads` or `writes`.
    ruled_files: u64,
    /// A bit for each special wait that names no file.
    plain_rules: u16,
}

/// The size of an instruction that is not compacted.
pub const FULL_BYTES: u8 = 16;

impl<'a> Program<'a> {
    pub fn new(kernel: AllocatedKernel<'a>, given: &'a Given) -> Result<Self, Error> {
        let AllocatedKernel { tables, effects, flow, exits } = kernel;
        let lacking = || Error::general(format!("{} has no scoreboard", tables.name));
        let board = tables.scoreboard.as_ref().ok_or_else(lacking)?;
        if effects.has_values() {
            return Err(Error::general("waits are written after register allocation"));
        }
        for (at, block) in effects.blocks().enumerate() {
            let has_pipe = |it: &Lowered| {
                it.role == Role::Dummy
                    || stated_pipe(board, it)
                        .is_some_and(|pipe| usize::from(pipe) < board.pipes.len())
            };
            if let Some(index) = block.instructions.iter().position(|it| !has_pipe(it)) {
                return Err(Error::at_instruction(
                    index,
                    "its pipe does not follow from its opcode, and is not stated",
                )
                .in_block(at));
            }
        }
        let ruled_files = board.rules.iter().fold(0, |all, rule| all | rule.reads | rule.writes);
        let plain_rules = (0..)
            .zip(board.rules.iter())
            .fold(0, |all, (at, rule)| all | u16::from(rule.reads | rule.writes == 0) << at);
        Ok(Self {
            tables,
            board,
            effects,
            given,
            pair_waits: Rc::new(PairWaits::new(tables, effects, given, (flow, exits))),
            flow,
            exits,
            ruled_files,
            plain_rules,
        })
    }

    /// Returns the same kernel with other effects, such as those of renamed registers.
    pub fn with_effects<'b>(&'b self, effects: &'b Effects) -> Program<'b> {
        // The rules match on pipes and neighbours, which new registers alone do not change.
        let pair_waits = match effects.blocks().any(|block| block.is_reshaped()) {
            true => {
                Rc::new(PairWaits::new(self.tables, effects, self.given, (self.flow, self.exits)))
            }
            false => self.pair_waits.clone(),
        };
        Program { effects, pair_waits, ..*self }
    }

    /// Returns what the text shows of an instruction. A new form has the types of its own pipe, and the
    /// full encoding.
    pub fn marks(&self, block: usize, index: usize) -> Marks {
        let (marks, instruction) = (
            self.given.marks(block, index),
            &self.effects.block(block).instructions[index].instruction,
        );
        match instruction.pipe.filter(|_| instruction.has_new_form && !self.given.lines.is_empty())
        {
            Some(pipe) => Marks { implied: 1 << pipe.0, bytes: FULL_BYTES, ..marks },
            None => marks,
        }
    }

    pub fn successors(&self, block: usize) -> impl Iterator<Item = usize> {
        self.flow.successors.get(BlockId::at(block)).iter().map(|it| it.index())
    }

    /// Says whether the next block in the text is a successor of `block`.
    pub fn runs_on(&self, block: usize) -> bool {
        self.successors(block).any(|next| next == block + 1)
    }

    /// Says whether control can fall through from `block` into the next block. Only then can in-order
    /// instructions still be in flight there, because a jump takes longer than they do.
    pub fn reaches_next_without_a_jump(&self, block: usize) -> bool {
        let last = self.effects.block(block).last_emitted();
        self.runs_on(block)
            && !last.is_some_and(|it| {
                it.opcode(self.tables).is(Trait::Call) && !it.instruction.predicated
            })
    }

    /// Says whether a line after the block's last instruction runs on every path from this block to
    /// the next. It does not if the block can also jump there.
    pub fn only_runs_on(&self, block: usize) -> bool {
        let ends_in_branch = || {
            self.effects
                .block(block)
                .last_emitted()
                .is_some_and(|it| it.opcode(self.tables).is(Trait::Branch))
        };
        self.exits.get(block).map_or_else(|| !ends_in_branch(), |exit| !exit.jumps_to_next)
    }

    /// Returns the number and the description of an instruction's pipe, or `None` if the instruction
    /// is never waited for.
    #[inline]
    pub fn pipe(&self, lowered: &Lowered) -> Option<(usize, &'a Pipe)> {
        let number =
            usize::from(stated_pipe(self.board, lowered).filter(|_| lowered.role != Role::Dummy)?);
        Some((number, &self.board.pipes[number])).filter(|it| it.1.kind != PipeKind::Uncounted)
    }

    /// Says whether the instruction ends the thread. Nothing comes after such an instruction to wait
    /// for it, so it may go without a token.
    pub fn ends_thread(&self, lowered: &Lowered) -> bool {
        Some(lowered.instruction.opcode.index) == self.tables.end_of_thread
    }

    /// Returns a bit for each special wait that applies to the instruction.
    #[inline]
    pub fn rules(&self, lowered: &Lowered, effects: &[Effect]) -> u16 {
        let possible = self.board.by_opcode[usize::from(lowered.instruction.opcode.index)].rules;
        if effects.iter().all(|it| self.ruled_files >> it.place.file & 1 == 0) {
            return possible & self.plain_rules;
        }
        let mut files = [0u64; 2];
        for effect in effects {
            files[usize::from(effect.writes())] |= self.ruled_files & 1 << effect.place.file;
        }
        let applies = |&at: &usize| {
            let rule = &self.board.rules[at];
            rule.reads | rule.writes == 0 || rule.reads & files[0] | rule.writes & files[1] != 0
        };
        bits(possible).filter(applies).fold(0, |all, at| all | 1 << at)
    }

    /// Returns the pipe of the moves that read sources again, and the latency of one such move.
    pub fn reread_timing(&self) -> (u8, i32) {
        let rule = self.pair_waits.rules.iter().find(|it| it.must == Must::RereadSources);
        let opcode = self.tables.fence_wait.map(|it| &self.tables.opcodes[usize::from(it)]);
        let latency =
            opcode.map_or(1, |it| self.tables.families[usize::from(it.family)].latency[0]);
        (rule.map_or(0, |it| it.pipe), latency.into())
    }

    /// Returns how many tokens the kernel may use. That is the count of the smallest mode that has
    /// room for the kernel's registers and for the tokens that its input uses.
    pub fn token_count(&self) -> u8 {
        let (tables, usual) = (self.tables, self.board.tokens);
        if tables.modes.iter().all(|mode| mode.tokens.is_none()) {
            return usual;
        }
        let highest = self.effects.highest_register(tables);
        let used =
            self.given.lines.iter().flatten().filter_map(|line| line.wait.token).max().unwrap_or(0);
        let modes = tables
            .modes
            .iter()
            .filter(|mode| mode.registers[0].is_none_or(|count| highest < count));
        modes
            .map(|mode| mode.tokens.unwrap_or(usual))
            .find(|&tokens| used < tokens)
            .unwrap_or(usual)
    }

    /// Says whether one line can hold all of `wait`. `pipe` is the line's own pipe, if that pipe has
    /// tokens.
    #[inline]
    pub fn can_encode(&self, pipe: Option<&Pipe>, wait: &Wait) -> bool {
        let Pairs { set, result, sources } = pipe.map_or(self.board.pairs, |pipe| pipe.pairs);
        let beside = match (wait.token, wait.results.count_ones(), wait.sources.count_ones()) {
            (None, 0, 0) => return true,
            (Some(_), 0, 0) if pipe.is_some() => set,
            (None, 1, 0) => result,
            (None, 0, 1) => sources,
            _ => return false,
        };
        wait.distance.is_none_or(|(pipes, _)| beside & pipes.bit() != 0)
    }
}

#[inline]
fn stated_pipe(board: &Scoreboard, lowered: &Lowered) -> Option<u8> {
    let instruction = &lowered.instruction;
    instruction
        .pipe
        .map(|pipe| pipe.0)
        .or_else(|| board.by_opcode[usize::from(instruction.opcode.index)].pipe)
}
