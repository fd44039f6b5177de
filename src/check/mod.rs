//! The checker: is this order a legal one for that block?
//!
//! It replays the new order and keeps, for every byte, the latest instruction of the *old* order
//! that has read, written or clobbered it so far. An instruction that meets a conflicting one from
//! later in the old order has been overtaken. If none does, every read sees the write that it saw
//! before, and every byte ends as it did.
//!
//! It never sees the dependence graph. It does read the same description as the scheduler, so it
//! cannot find an effect that the description leaves out.

mod bytes;
mod layout;

use sched_desc::tables::{Opcode, Tables, Trait};

use crate::error::Fault;
use crate::ir::effects::{self, Effect, Summary};
use crate::{Error, Instructions, Machine, Place, Step, limits};

/// Confirms that `order` does what `block` does.
///
/// It covers registers and memory byte by byte, barriers, groups, delay slots and the fillers that
/// hazards need. The error names both instructions, and the bytes that they share.
///
/// ```
/// use gensched::{Step, block, check, machines::gen7};
///
/// let block = block! { gen7; r2 = MOV(8) r1; r3 = MOV(8) r2[4:8]; };
/// let error = check(&gen7::MACHINE, &block, &[1, 0].map(Step::Instruction)).unwrap_err();
/// assert_eq!(error.to_string(), "instruction 1 moved above instruction 0: both use r2[4:8]");
/// ```
pub fn check<B: Instructions>(
    machine: &Machine<B::Opcode>,
    block: &B,
    order: &[Step],
) -> Result<(), Error> {
    let tables = machine.tables();
    let facts = Facts::gather(tables, block)?;
    facts.check_each_once(order)?;
    let emits_code =
        |step: &&Step| facts.opcode(**step).is_none_or(|opcode| !opcode.is(Trait::Dummy));
    let order: Vec<Step> = order.iter().filter(emits_code).copied().collect();
    let events = layout::events(&facts, &order)?;
    layout::check_barriers(&facts, &events)?;
    bytes::replay(&facts, &events)?;
    layout::check_groups(&facts, &order)?;
    layout::check_neighbours(&facts, &order)
}

/// What the checker knows of one instruction.
struct Fact<'m> {
    opcode: &'m Opcode,
    summary: Summary,
    effects: std::ops::Range<usize>,
    is_spare: bool,
    joined_to_next: bool,
    issue: i32,
    /// The cycles that its result takes, if the hardware does not wait for it.
    unguarded_latency: Option<i32>,
}

struct Facts<'m> {
    tables: &'m Tables,
    instructions: Vec<Fact<'m>>,
    effects: Vec<Effect>,
}

impl<'m> Facts<'m> {
    fn gather<B: Instructions>(tables: &'m Tables, block: &B) -> Result<Self, Error> {
        let mut facts = Self { tables, instructions: Vec::new(), effects: Vec::new() };
        if block.instruction_count() > limits::BLOCK_INSTRUCTIONS {
            return Err(Error::at_instruction(limits::BLOCK_INSTRUCTIONS, "the block is too long"));
        }
        for index in 0..block.instruction_count() {
            let instruction = block.instruction(index);
            let opcode = effects::opcode_of(tables, &instruction, index)?;
            let first = facts.effects.len();
            let summary = effects::for_each_effect(tables, block, index, opcode, |it| {
                facts.effects.push(it)
            })?;
            if facts.effects.len() > limits::BLOCK_CELLS {
                return Err(Error::at_instruction(index, "the block has too many operands"));
            }
            let family = &tables.families[usize::from(opcode.family)];
            let (latency, issue) = crate::machine::timing(
                tables,
                family,
                &instruction,
                block.dispatch_width(),
                summary.written_files,
            );
            facts.instructions.push(Fact {
                opcode,
                summary,
                effects: first..facts.effects.len(),
                is_spare: effects::is_spare_filler(tables, block, index),
                joined_to_next: instruction.joined_to_next,
                issue,
                unguarded_latency: (!family.interlocked).then_some(latency),
            });
        }
        facts.pin_mixed_files();
        Ok(facts)
    }

    fn pin_mixed_files(&mut self) {
        let mut mixed = effects::MixedFiles::default();
        let values = self.effects.iter().filter(|effect| effect.place.is_virtual);
        values.for_each(|effect| mixed.note_value(effect.place.file));
        for fact in &mut self.instructions {
            if self.effects[fact.effects.clone()]
                .iter()
                .any(|effect| mixed.pins(self.tables, effect))
            {
                fact.summary.barrier = sched_desc::tables::Barrier::Full;
            }
        }
    }

    /// `None` for a filler, new or old.
    fn index(&self, step: Step) -> Option<usize> {
        match step {
            Step::Instruction(index) if !self.instructions[index].is_spare => Some(index),
            _ => None,
        }
    }

    fn opcode(&self, step: Step) -> Option<&'m Opcode> {
        self.index(step).map(|index| self.instructions[index].opcode)
    }

    fn check_each_once(&self, order: &[Step]) -> Result<(), Error> {
        let mut seen = vec![false; self.instructions.len()];
        for step in order {
            match *step {
                Step::Filler if self.tables.filler.is_none() => {
                    return Err(Error::general("this machine has no filler instruction"));
                }
                Step::Filler => {}
                Step::Instruction(index) => match seen.get_mut(index) {
                    None => {
                        return Err(Error::general(format!(
                            "the block has no instruction {index}"
                        )));
                    }
                    Some(true) => return Err(Error::at_instruction(index, "it appears twice")),
                    Some(seen) => *seen = true,
                },
            }
        }
        let missing =
            seen.iter().zip(&self.instructions).position(|(seen, fact)| !seen && !fact.is_spare);
        missing.map_or(Ok(()), |index| {
            Err(Error::at_instruction(index, "it is missing from the new order"))
        })
    }
}

fn misplaced(
    moved: usize,
    relation: &'static str,
    other: usize,
    reason: &str,
    shared: Option<Place>,
) -> Error {
    Error::new(Fault::Order { moved, relation, other, reason: reason.into(), shared })
}
