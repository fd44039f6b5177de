//! Matches an instruction against a pattern of the description.

use sched_desc::tables::{Pattern, Text};

use super::operand::{Base, Written};
use super::statement::Statement;

pub struct Subject<'a, 't> {
    pub statement: &'a Statement<'t>,
    /// For a message, the one that its descriptor gives.
    pub opcode: u16,
    /// The text of the instruction before it in its kernel.
    pub previous: Option<&'t str>,
    pub starts_block: bool,
}

impl Subject<'_, '_> {
    pub fn matches_any(&self, patterns: &[Pattern]) -> bool {
        patterns.iter().any(|pattern| self.matches(pattern))
    }

    #[inline]
    pub fn matches(&self, pattern: &Pattern) -> bool {
        pattern.opcodes.as_ref().is_none_or(|opcodes| opcodes.binary_search(&self.opcode).is_ok())
            && self.has_form(pattern)
    }

    fn has_form(&self, pattern: &Pattern) -> bool {
        let Statement { operands, width, .. } = self.statement;
        let has_type = |at: usize, types: &[Text]| {
            types.is_empty()
                || operands.get(at).is_some_and(|it| types.iter().any(|name| name == it.type_name))
        };
        pattern.width.is_none_or(|wanted| u32::from(wanted) == *width)
            && pattern.option.as_ref().is_none_or(|option| self.statement.has_option(option))
            && (!pattern.predicated || self.statement.predicate.is_some())
            && (!pattern.unmasked || self.statement.is_unmasked)
            && (!pattern.first || self.previous.is_none())
            && (!pattern.entered || self.starts_block)
            && (!pattern.repeated
                || self.previous.map(without_options) == Some(without_options(self.statement.code)))
            && (!pattern.same_operands
                || (operands.len() > 1 && operands.windows(2).all(|it| are_alike(&it[0], &it[1]))))
            && pattern
                .destination
                .is_none_or(|wanted| operands.first().and_then(Written::register) == Some(wanted))
            && has_type(0, &pattern.destination_types)
            && has_type(1, &pattern.source_types)
            && (0..operands.len().max(1)).any(|at| has_type(at, &pattern.operand_types))
    }
}

fn without_options(code: &str) -> &str {
    code.split('{').next().unwrap_or(code).trim_end()
}

fn are_alike(one: &Written<'_>, other: &Written<'_>) -> bool {
    matches!((one.base, other.base), (Base::Register(one), Base::Register(other)) if one == other && one.file == 0)
        && (one.sub_register, one.type_name) == (other.sub_register, other.type_name)
}
