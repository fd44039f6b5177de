//! What an instruction loses by reading several registers of one bank.

use sched_desc::tables::{Access, Banks, PipeKind, Tables, Trait};

use crate::effects::{Effect, Lowered};

/// More than any instruction that banks matter to has.
pub const MOST_SOURCES: usize = 4;

/// Whether the registers that the instruction reads can conflict at all.
pub fn meets_banks(tables: &Tables, lowered: &Lowered) -> bool {
    let pipe = tables.scoreboard.as_ref().zip(lowered.instruction.pipe);
    match pipe.and_then(|(board, pipe)| board.pipes.get(usize::from(pipe.0))) {
        Some(pipe) => pipe.kind == PipeKind::InOrder,
        None => !lowered.opcode(tables).is(Trait::Message),
    }
}

#[inline]
pub fn is_banked(effect: &Effect) -> bool {
    effect.access == Access::Read && effect.place.file == 0 && !effect.place.is_virtual
}

/// Only the first register of each source counts, as later ones keep step.
#[inline]
pub fn conflict_cycles(tables: &Tables, effects: &[Effect]) -> i32 {
    let sources = effects.iter().filter(|it| is_banked(it)).take(MOST_SOURCES);
    let registers = sources.map(|it| it.place.start / tables.files[0].bytes);
    tables.banks.filter(|banks| conflict(banks, registers)).map_or(0, |banks| banks.cycles.into())
}

/// Of at most [`MOST_SOURCES`] registers.
#[inline]
pub fn conflict(banks: &Banks, sources: impl Iterator<Item = u32>) -> bool {
    let Banks { count, run, bundles, group, ports, .. } = *banks;
    let (mut registers, mut found) = ([0; MOST_SOURCES], 0);
    for register in sources {
        if !registers[..found].contains(&register) {
            (registers[found], found) = (register, found + 1);
        }
    }
    // All are powers of two, so the bank and the bundle are bits of the number.
    let bank = (run * (count - 1)) | group.wrapping_neg();
    let bundle = if bundles == 0 { u32::MAX } else { bank | (run * (count * bundles - 1)) };
    let sharing = |at: usize, mask: u32| {
        registers[..at].iter().filter(|&&other| (other ^ registers[at]) & mask == 0).count()
    };
    (1..found).any(|at| sharing(at, bundle) > 0 || sharing(at, bank) >= ports.into())
}
