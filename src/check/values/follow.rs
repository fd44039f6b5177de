//! Follows two versions of a kernel along its control flow, until it is known for each block which of
//! their bytes are equal where it starts.

use sched_desc::tables::Tables;

use super::equalities::{Equalities, States};
use super::numbering::{MANY_LANES, NO_LANE, State, lane_at};
use crate::analysis::{Control, RegisterLiveness};
use crate::effects::Effects;
use crate::error::Error;
use crate::ir::Lane;
use crate::limits;
use crate::place::register;

/// Calls `run` to take both versions' states from the start of a block to its end. A block is run again
/// whenever an equality at its start turns out not to hold, so its last run rests only on true ones.
///
/// Fails if `run` does, or if a byte differs where code that we cannot see may read it.
pub fn follow(
    tables: &Tables,
    control: &Control,
    original: &Effects,
    mut run: impl FnMut(usize, &mut States<'_>) -> Result<(), Error>,
) -> Result<(), Error> {
    let (count, liveness) =
        (control.exits.len(), RegisterLiveness::of_running_lanes(tables, original, control)?);
    let (readers, live_in) = (liveness.live_in.clone(), liveness.with_waiting_lanes().live_in);
    let (passed, writers) = (Passed::new(tables, control)?, writers(tables, control, original));
    // Code that we cannot follow expects every value where it was.
    let stays = control.hides_paths();
    let arrive =
        |entries: &mut [Option<Equalities>], at: usize, states: &States<'_>| match &mut entries[at]
        {
            Some(known) => known.meet(states),
            entry => entry
                .replace(Equalities::of(tables, states, [&live_in[at], &readers[at]], stays))
                .is_none(),
        };
    let alike = || [(); 2].map(|()| State::new(tables, 0));
    let (mut entries, mut is_due) = (Vec::from_iter((0..count).map(|_| None)), vec![false; count]);
    // The entry comes first. A block that it does not reach may be entered from anywhere.
    while let Some(entry) = entries.iter().position(Option::is_none) {
        is_due[entry] = arrive(&mut entries, entry, &alike());
        passed.by_point[entry].iter().for_each(|&block| is_due[block] = true);
        while let Some(at) = is_due.iter().position(|&it| it) {
            is_due[at] = false;
            let Some(mut states) = entries[at].as_ref().map(|it| it.states(tables)) else {
                continue;
            };
            run(at, &mut states)?;
            check_exit(tables, control, at, &states, &writers).map_err(|cause| {
                let last = original.block(at).instructions.len().checked_sub(1);
                last.map_or(Error::general(&cause), |it| Error::at_instruction(it, &cause))
                    .in_block(at)
            })?;
            for next in control.next_blocks(at) {
                if entries[next].is_none() {
                    passed.by_point[next].iter().for_each(|&block| is_due[block] = true);
                }
                is_due[next] |= arrive(&mut entries, next, &states);
            }
            if entries.iter().flatten().map(Equalities::bytes).sum::<usize>()
                > 4 * limits::FOLLOWED_BYTES
            {
                return Err(Error::general("too many blocks to follow the registers through"));
            }
            for &point in &passed.by_block[at] {
                is_due[point] |= entries[point].as_mut().is_some_and(|it| it.outlast(&states));
            }
        }
    }
    Ok(())
}

/// Fails if the versions differ in a byte that may be needed after the code leaves block `at`.
fn check_exit(
    tables: &Tables,
    control: &Control,
    at: usize,
    [old, new]: &States<'_>,
    writers: &[Vec<Lane>],
) -> Result<(), String> {
    let escapes = control.exits[at].escapes;
    let files = if escapes || control.stops[at] { writers } else { &[] };
    for (file, writers) in files.iter().enumerate().filter(|it| tables.renames(it.0 as u8)) {
        let differs = |&byte: &usize| {
            let (old, new) = (old.files[file].get(byte as u32), new.files[file].get(byte as u32));
            match if escapes { MANY_LANES } else { writers[byte] } {
                NO_LANE => false,
                MANY_LANES => old.always() != new.always(),
                lane => old.seen_by(lane) != new.seen_by(lane),
            }
        };
        if let Some(byte) = (0..writers.len()).find(differs) {
            let place = register(file as u8, 0, u32::MAX, 1, byte as u32).spell(tables);
            return Err(format!(
                "{place} no longer holds the same value after this block, and may be needed"
            ));
        }
    }
    Ok(())
}

/// Finds the lane that writes each byte of each allocatable file. Where code stops without ending its
/// thread, any such byte may be a result.
fn writers(tables: &Tables, control: &Control, original: &Effects) -> Vec<Vec<Lane>> {
    let files = tables.allocatable_files();
    let mut writers: Vec<_> =
        files.map(|file| vec![NO_LANE; file.total_bytes() as usize]).collect();
    let stops = control.stops.contains(&true);
    for block in original.blocks().filter(|_| stops) {
        for lowered in block.instructions {
            let effects = block.effects_of(lowered).iter();
            for effect in effects.filter(|it| it.writes() && !it.is_assumed && !it.place.is_virtual)
            {
                let Some(file) = writers.get_mut(usize::from(effect.place.file)) else { continue };
                let masking = effect.masking_in(&lowered.instruction);
                for at in effect.place.runs().flatten() {
                    let (writer, lane) =
                        (&mut file[at as usize], lane_at(masking, at - effect.place.start));
                    let is_alone = lane != NO_LANE && (*writer == NO_LANE || *writer == lane);
                    *writer = if is_alone { lane } else { MANY_LANES };
                }
            }
        }
    }
    writers
}

/// Says which blocks may run while lanes wait at which other blocks.
struct Passed {
    /// For each block at which lanes may wait, the blocks that may run meanwhile.
    by_point: Vec<Vec<usize>>,
    /// For each block, the blocks at which lanes may be waiting while it runs.
    by_block: Vec<Vec<usize>>,
}

impl Passed {
    fn new(tables: &Tables, control: &Control) -> Result<Self, Error> {
        let count = control.exits.len();
        let [mut branches, mut by_point, mut by_block] = [(); 3].map(|()| vec![Vec::new(); count]);
        (0..count)
            .for_each(|at| control.waiting_points(at).for_each(|point| branches[point].push(at)));
        let (mut seen_for, mut visits) = (vec![usize::MAX; count], 0);
        let most = limits::FOLLOWING_STEPS / tables.files[0].total_bytes() as usize;
        for (point, branches) in branches.into_iter().enumerate() {
            // All lanes follow a branch that cannot diverge. After any other branch, the lanes that
            // wait at the earliest block run next.
            let onward = |at: usize| {
                let exit = &control.exits[at];
                let is_taken = move |next: &usize| {
                    *next < point || !(exit.diverges || exit.skips.contains(next))
                };
                let next_in_text = Some(at + 1).filter(|&next| exit.diverges && next < point);
                control
                    .successors(at)
                    .filter(is_taken)
                    .chain(next_in_text)
                    .filter(move |&next| next != point)
            };
            let mut work = Vec::from_iter(branches.into_iter().flat_map(onward));
            while let Some(at) = work.pop() {
                if std::mem::replace(&mut seen_for[at], point) != point {
                    by_point[point].push(at);
                    by_block[at].push(point);
                    work.extend(onward(at));
                }
            }
            visits += by_point[point].len();
            if visits > most {
                return Err(Error::general("too many blocks to follow the registers through"));
            }
        }
        Ok(Self { by_point, by_block })
    }
}
