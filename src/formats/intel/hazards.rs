//! Keeps the pairs that a hazard names as far apart as the input has them.
//!
//! Each instruction that has a partner nearby keeps its order with the others, and so do the next
//! few of its pipe. Those then stand between any two partners, in every order.

use rustc_hash::FxHashMap;
use sched_desc::tables::{Hazard, Span, Tables};

use super::operand::Written;
use super::pattern::Subject;
use crate::ir::Kernel;

/// What two partners have in common: a source's position, register and type, or just the rule.
type Key<'t> = Option<(usize, Span, &'t str)>;

/// An instruction in the pipe of a hazard.
struct Member<'t> {
    block: usize,
    index: usize,
    /// Its block's number among those that have members.
    rank: usize,
    /// Whether it matches `one`, and `other`.
    sides: [bool; 2],
    keys: Vec<Key<'t>>,
}

/// For each hazard, its members in the kernel being read.
#[derive(Default)]
pub struct Hazards<'t>(Vec<Vec<Member<'t>>>);

impl<'t> Hazards<'t> {
    /// Returns whether another value in its sources' registers could make a new pair.
    pub fn note(
        &mut self,
        tables: &Tables,
        subject: &Subject<'_, 't>,
        block: usize,
        index: usize,
    ) -> bool {
        let mut reserves = false;
        self.0.resize_with(tables.assembly.hazards.len(), Vec::new);
        let rules = tables.assembly.hazards.iter().zip(&mut self.0);
        for (rule, members) in rules.filter(|(rule, _)| subject.matches_any(&rule.pipe)) {
            let key =
                |(at, it): (usize, &Written<'t>)| Some(Some((at, it.register()?, it.type_name)));
            let sources = subject.statement.operands.iter().enumerate().skip(1);
            reserves |= rule.shares_source && subject.matches_any(&rule.one);
            members.push(Member {
                block,
                index,
                rank: members.last().map_or(0, |last| last.rank + usize::from(last.block != block)),
                sides: [&rule.one, &rule.other].map(|side| subject.matches_any(side)),
                keys: if rule.shares_source {
                    sources.filter_map(key).collect()
                } else {
                    vec![None]
                },
            });
        }
        reserves
    }

    pub fn apply(self, tables: &Tables, kernel: &mut Kernel) {
        for (rule, members) in tables.assembly.hazards.iter().zip(&self.0) {
            let mut kept_until = 0;
            for (at, (member, has_partner)) in
                members.iter().zip(partnered(rule, members)).enumerate()
            {
                if has_partner {
                    kept_until = at + 1 + usize::from(rule.distance);
                }
                kernel.blocks[member.block].0.instruction_mut(member.index).keeps_order |=
                    at < kept_until;
            }
        }
    }
}

/// For each member, whether some order could bring it too near to a partner.
fn partnered(rule: &Hazard, members: &[Member<'_>]) -> impl Iterator<Item = bool> {
    let mut counts: FxHashMap<(Key<'_>, usize), [u32; 2]> = FxHashMap::default();
    for member in members {
        for key in &member.keys {
            let count = counts.entry((*key, member.rank)).or_default();
            (0..2).for_each(|side| count[side] += u32::from(member.sides[side]));
        }
    }
    let reach = usize::from(rule.distance);
    members.iter().map(move |member| {
        let is_partner_in = |key: Key<'_>, rank: usize| {
            let count = counts.get(&(key, rank)).copied().unwrap_or_default();
            let own = |side: usize| u32::from(rank == member.rank && member.sides[side]);
            (0..2).any(|side| member.sides[1 - side] && count[side] > own(side))
        };
        let ranks = member.rank.saturating_sub(reach)..=member.rank + reach;
        member.keys.iter().any(|key| ranks.clone().any(|rank| is_partner_in(*key, rank)))
    })
}
