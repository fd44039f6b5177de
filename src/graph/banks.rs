//! What an instruction loses by reading several registers of one bank.

use sched_desc::tables::{Access, Banks, Tables};

use crate::effects::Effect;

/// More than any instruction that banks matter to has.
const MOST_SOURCES: usize = 4;

/// Only the first register of each source counts, as later ones keep step.
#[inline]
pub fn conflict_cycles(tables: &Tables, effects: &[Effect]) -> i32 {
    let Some(Banks { count, run, bundles, ports, cycles }) = tables.banks else { return 0 };
    let (mut registers, mut found) = ([0; MOST_SOURCES], 0);
    let sources = effects
        .iter()
        .filter(|it| it.access == Access::Read && it.place.file == 0 && !it.place.is_virtual);
    for register in sources.take(MOST_SOURCES).map(|it| it.place.start / tables.files[0].bytes) {
        if !registers[..found].contains(&register) {
            (registers[found], found) = (register, found + 1);
        }
    }
    // All three are powers of two, so the bank and the bundle are bits of the number.
    let (bank, bundle) = (run * (count - 1), run * (count * bundles - 1));
    let sharing = |at: usize, mask: u32| {
        registers[..at].iter().filter(|&&other| (other ^ registers[at]) & mask == 0).count()
    };
    let conflicts =
        (1..found).any(|at| sharing(at, bundle) > 0 || sharing(at, bank) >= ports.into());
    if conflicts { cycles.into() } else { 0 }
}
