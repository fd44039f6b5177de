//! Which values may share a register, and which copies can therefore go.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use sched_desc::tables::{Access, Tables, Trait};

use super::Liveness;
use super::solver::for_each_value;
use crate::graph::VALUE_SHIFT;
use crate::ir::effects::opcode_of;
use crate::{Blocks, Error, Instructions, Operand, limits};

/// The destination and source of an unconditional copy between two whole values of one size.
fn copy<B: Instructions>(tables: &Tables, block: &B, index: usize) -> Option<(u32, u32)> {
    let instruction = block.instruction(index);
    opcode_of(tables, &instruction, index).ok().filter(|opcode| opcode.is(Trait::Copy))?;
    let mut operands = block.operands(index);
    let (mut to, mut from) = (operands.next()?, operands.next()?);
    if from.access == Access::Write {
        (to, from) = (from, to);
    }
    let whole = to.place.whole_value();
    let moved = u32::from(instruction.width) * u32::from(instruction.element_bytes);
    let is_copy = (to, from)
        == (
            Operand::write(whole),
            Operand::read(crate::Place { value: from.place.value, ..whole }),
        )
        && operands.next().is_none()
        && moved >= whole.end
        && !(instruction.predicated || instruction.pinned || instruction.first_lane != 0);
    is_copy.then_some((to.place.value, from.place.value))
}

/// The live cells of each family of values, with their live bytes.
type Live = FxHashMap<u32, FxHashMap<(u32, u32), u64>>;

impl<K: Blocks> Liveness<'_, K> {
    /// The pairs that interfere, among values of the same `family`. `may_copy` can rule out that
    /// an instruction of a block is a copy.
    pub(super) fn interferences(
        &self,
        family: impl Fn(u32) -> Option<u32>,
        may_copy: impl Fn(usize, usize) -> bool,
    ) -> Result<FxHashSet<(u32, u32)>, Error> {
        let tables = self.machine.tables();
        let mut pairs = FxHashSet::default();
        let mut inputs: FxHashMap<u32, BTreeSet<u32>> = FxHashMap::default();
        let mut steps = 0;
        let mut clash = |one: u32, other: u32| {
            pairs.extend((one != other).then_some((one.min(other), one.max(other))));
            steps += 1;
            if steps > limits::BLOCK_EDGES {
                Err("too many copies are live at once")
            } else {
                Ok(())
            }
        };
        for at in 0..self.kernel.block_count() {
            let block = self.kernel.block(at);
            let mut live = Live::default();
            // The first instruction after which each value may have been written.
            let mut born = FxHashMap::default();
            for crossing in self.solver.boundary(at).crossings {
                let Some(family) = family(crossing.value) else { continue };
                born.extend(crossing.written_on_entry.then_some((crossing.value, 0)));
                if crossing.live_out != 0 {
                    live.entry(family)
                        .or_default()
                        .insert((crossing.value, crossing.cell.into()), crossing.live_out);
                }
            }
            let mut operands = Vec::new();
            for index in 0..block.instruction_count() {
                for_each_value(tables, block, index, |operand, marks| {
                    let value = operand.place.value;
                    let Some(family) = family(value) else { return Ok(()) };
                    operands.push((index, family, operand));
                    if operand.access >= Access::Write && !marks {
                        born.entry(value).or_insert(index);
                    } else if self.solver.is_input(value)
                        && inputs.entry(family).or_default().insert(value)
                    {
                        inputs[&family].iter().try_for_each(|&other| clash(value, other))?;
                    }
                    Ok(())
                })?;
            }
            for own in operands.chunk_by(|a, b| a.0 == b.0).rev() {
                let index = own[0].0;
                let source = copy(tables, block, index)
                    .filter(|_| may_copy(at, index))
                    .map(|(_, from)| from);
                let results = || own.iter().filter(|(.., operand)| operand.access >= Access::Write);
                for (_, family, result) in results() {
                    let others = live
                        .get(family)
                        .into_iter()
                        .flat_map(|cells| cells.keys())
                        .map(|key| key.0);
                    let others = others.filter(|&other| {
                        Some(other) != source && born.get(&other).is_some_and(|&at| at <= index)
                    });
                    let beside = results()
                        .filter(|other| other.1 == *family)
                        .map(|other| other.2.place.value);
                    others
                        .chain(beside)
                        .try_for_each(|other| clash(result.place.value, other))
                        .map_err(Error::general)?;
                }
                own.iter().rev().for_each(|(_, family, operand)| {
                    step_back(live.entry(*family).or_default(), operand)
                });
            }
        }
        Ok(pairs)
    }
}

fn step_back(cells: &mut FxHashMap<(u32, u32), u64>, operand: &Operand) {
    operand.place.for_each_cell(VALUE_SHIFT, |cell, mask| {
        let key = (operand.place.value, cell);
        let old = cells.remove(&key).unwrap_or(0);
        let new = match operand.access >= Access::Write {
            true if operand.partial => old,
            true => old & !mask,
            false => old | mask,
        };
        cells.extend((new != 0).then_some((key, new)));
    });
}

/// Disjoint sets of values.
#[derive(Default)]
struct Sets(FxHashMap<u32, u32>);

impl Sets {
    fn find(&mut self, value: u32) -> u32 {
        let root = std::iter::successors(Some(value), |at| self.0.get(at).copied())
            .last()
            .unwrap_or(value);
        let mut at = value;
        while at != root {
            at = self.0.insert(at, root).unwrap_or(root);
        }
        root
    }
}

pub struct Coalescing {
    /// Each value that is gone, and the one that takes its place.
    pub renamed: FxHashMap<u32, u32>,
    /// The copies that are gone, by block and index.
    pub removed: Vec<(usize, usize)>,
    pub copies: usize,
}

/// Values that one block writes after a branch and reads after a further one. The write may be
/// skipped, and the block's edges cannot say so.
fn conditionally_written(tables: &Tables, kernel: &impl Blocks) -> Result<FxHashSet<u32>, Error> {
    let mut found = FxHashSet::default();
    for block in (0..kernel.block_count()).map(|at| kernel.block(at)) {
        let (mut branches, mut written_after) = (0, FxHashMap::default());
        for index in 0..block.instruction_count() {
            branches +=
                u32::from(opcode_of(tables, &block.instruction(index), index)?.is(Trait::Branch));
            for_each_value(tables, block, index, |operand, _| {
                let value = operand.place.value;
                match operand.access >= Access::Write {
                    true => _ = written_after.insert(value, branches),
                    false => found.extend(
                        written_after
                            .get(&value)
                            .filter(|at| (1..branches).contains(*at))
                            .map(|_| value),
                    ),
                }
                Ok(())
            })?;
        }
    }
    Ok(found)
}

/// Merges the two sides of each copy, in order, unless they interfere.
pub fn coalesce<K: Blocks>(
    liveness: &Liveness<'_, K>,
    may_copy: impl Fn(usize, usize) -> bool,
) -> Result<Coalescing, Error> {
    let (tables, kernel) = (liveness.machine.tables(), liveness.kernel);
    let positions = (0..kernel.block_count())
        .flat_map(|at| (0..kernel.block(at).instruction_count()).map(move |index| (at, index)));
    let copies = positions
        .filter_map(|(at, index)| Some((at, index, copy(tables, kernel.block(at), index)?)));
    let mut copies: Vec<_> = copies.filter(|&(at, index, _)| may_copy(at, index)).collect();
    let count = copies.len();
    let unsure = conditionally_written(tables, kernel)?;
    copies.retain(|(.., (to, from))| !unsure.contains(to) && !unsure.contains(from));

    let mut related = Sets::default();
    for &(.., (to, from)) in &copies {
        let (to, from) = (related.find(to), related.find(from));
        related.0.extend((to != from).then_some((to, from)));
    }
    let values = || copies.iter().flat_map(|&(.., (to, from))| [to, from]);
    let families: FxHashMap<u32, u32> =
        values().map(|value| (value, related.find(value))).collect();
    let mut rivals: FxHashMap<u32, Vec<u32>> = FxHashMap::default();
    for (one, other) in liveness.interferences(|value| families.get(&value).copied(), may_copy)? {
        rivals.entry(one).or_default().push(other);
        rivals.entry(other).or_default().push(one);
    }

    let (mut merged, mut removed) = (Sets::default(), Vec::new());
    for &(at, index, (to, from)) in &copies {
        let mut sides = [merged.find(to), merged.find(from)];
        sides.sort_by_key(|side| rivals.get(side).map_or(0, Vec::len));
        let [fewer, more] = sides;
        if rivals.get(&fewer).into_iter().flatten().any(|&rival| merged.find(rival) == more) {
            continue;
        } else if fewer != more {
            let inherited = rivals.remove(&fewer).unwrap_or_default();
            rivals.entry(more).or_default().extend(inherited);
            merged.0.insert(fewer, more);
        }
        removed.push((at, index));
    }

    // An input keeps its name; otherwise the first declared does.
    let mut names: FxHashMap<u32, (bool, u32)> = FxHashMap::default();
    for value in values() {
        let claim = (!liveness.solver.is_input(value), value);
        names
            .entry(merged.find(value))
            .and_modify(|name| *name = claim.min(*name))
            .or_insert(claim);
    }
    let renamed =
        values().map(|value| (value, names[&merged.find(value)].1)).filter(|(old, new)| old != new);
    Ok(Coalescing { renamed: renamed.collect(), removed, copies: count })
}
