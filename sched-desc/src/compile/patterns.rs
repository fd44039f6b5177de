//! Rules that know an instruction by its form: what keeps its place, and what must stay apart.

use super::flatten::{Flattener, text, texts};
use super::schema;
use crate::tables::{Hazard, Keeps, List, Pattern, Placement};

impl Flattener<'_> {
    pub fn placement(&mut self) -> List<Placement> {
        let mut rules = Vec::new();
        for rule in self.description.placement.values().filter(|it| it.keeps != Keeps::Nothing) {
            rules.push(Placement { matches: self.pattern(&rule.matches), keeps: rule.keeps });
        }
        for short in &self.description.assembly.workarounds {
            let matches = Pattern {
                opcodes: Some(self.opcode_named(&short.opcode).into_iter().collect()),
                width: Some(short.width),
                destination: self.register_span(&short.register),
                ..Pattern::default()
            };
            rules.push(Placement { matches, keeps: Keeps::Next });
        }
        rules.into()
    }

    pub fn hazards(&mut self) -> List<Hazard> {
        let rules = self.description.hazards.values().filter(|rule| !rule.one.is_empty());
        let hazard = |rule: &schema::Hazard| {
            let [pipe, one, other] =
                [&rule.pipe, &rule.one, &rule.other].map(|patterns| match &patterns[..] {
                    [] => vec![Pattern::default()].into(),
                    patterns => patterns.iter().map(|pattern| self.pattern(pattern)).collect(),
                });
            Hazard {
                pipe,
                one,
                other,
                shares_source: rule.shares_source,
                distance: rule.distance.unwrap_or(1),
            }
        };
        rules.map(hazard).collect()
    }

    pub fn pattern(&mut self, pattern: &schema::Pattern) -> Pattern {
        let named: Vec<u16> =
            pattern.opcodes.iter().filter_map(|it| self.opcode_named(it)).collect();
        let families: Vec<u16> =
            pattern.families.iter().filter_map(|it| self.family_index(it)).collect();
        let opcodes = (0..).zip(self.tables.opcodes.iter()).filter(|(index, opcode)| {
            named.contains(index)
                || (opcode.supported && families.contains(&opcode.family))
                || pattern.traits.iter().any(|&property| opcode.is(property))
        });
        let takes_any = named.is_empty() && families.is_empty() && pattern.traits.is_empty();
        Pattern {
            opcodes: (!takes_any).then(|| opcodes.map(|(index, _)| index).collect()),
            width: pattern.width,
            option: pattern.option.as_deref().map(text),
            predicated: pattern.predicated,
            unmasked: pattern.unmasked,
            first: pattern.first,
            entered: pattern.entered,
            repeated: pattern.repeated,
            same_operands: pattern.same_operands,
            destination: pattern.destination.as_ref().and_then(|it| self.register_span(it)),
            destination_types: texts(&pattern.destination_types),
            source_types: texts(&pattern.source_types),
            operand_types: texts(&pattern.operand_types),
        }
    }
}
