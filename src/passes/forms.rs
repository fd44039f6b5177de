//! Chooses each copy's form, so that the busiest pipe has less work.

use std::cmp::Reverse;

use sched_desc::tables::{MAX_PIPES, Tables};

use crate::effects::{Effects, Subject};
use crate::ir::{Changes, Site};
use crate::model::Work;

/// Moves copies from the busiest pipe to another, for as long as that pipe stays the less busy. `weights`
/// says how often each block runs.
///
/// A loop may make far fewer trips than its weight says. So a copy is judged by the code that runs at least
/// about as often as it does, with each block counted once.
pub fn balance_pipes(tables: &Tables, effects: &Effects, weights: &[u64]) -> Vec<Changes> {
    let mut changes = vec![Changes::default(); weights.len()];
    let Some(unit) = tables.throughput.as_ref().filter(|_| !tables.exact_forms.is_empty()) else {
        return changes;
    };
    let load = |work: &Work| {
        Some((
            usize::from(work.pipe?),
            f64::from(work.cycles) / f64::from(unit.pipes[usize::from(work.pipe?)].count),
        ))
    };
    let level_of = |block: usize| weights[block].max(1).ilog2() as usize;
    let (mut levels, mut choices) = ([[0.0; MAX_PIPES]; u64::BITS as usize], Vec::new());
    for (at, block) in effects.blocks().enumerate().filter(|it| weights[it.0] > 0) {
        for (index, lowered) in block.code() {
            let subject = Subject::new(tables, &block, Site::new(at, index));
            let Some((from, cycles)) = load(&Work::of(tables, unit, &subject)) else { continue };
            levels[..=level_of(at)].iter_mut().for_each(|loads| loads[from] += cycles);
            // A spacer keeps two instructions of its pipe apart.
            for form in block.exact_forms(tables, index).filter(|_| !lowered.instruction.is_spacer)
            {
                let instruction = &lowered.instruction.in_form(tables, form);
                let other = load(&Work::of(tables, unit, &Subject { instruction, ..subject }));
                choices.extend(other.map(|other| (subject.site, form, (from, cycles), other)));
            }
        }
    }
    choices.sort_by_key(|it| Reverse(weights[it.0.block as usize]));
    for (site, form, (from, saved), (to, added)) in choices {
        let (level, forms) =
            (level_of(site.block as usize), &mut changes[site.block as usize].forms);
        let loads = levels[level];
        let is_busiest = loads.iter().all(|&it| it <= loads[from]);
        let is_open = forms.last().is_none_or(|it| it.0 != site.index);
        if is_busiest && is_open && loads[to] + added <= loads[from] - saved {
            for loads in &mut levels[..=level] {
                (loads[from], loads[to]) = (loads[from] - saved, loads[to] + added);
            }
            forms.push((site.index, form));
        }
    }
    changes
}
