//! Turns a sequence of nodes into the caller's instructions.

use crate::effects::{LoweredBlock, Role};
use crate::graph::{Graph, NodeId};
use crate::ir::Step;

/// A dummy is not in the graph, and keeps the number of instructions before it.
pub fn write_steps(
    block: &LoweredBlock<'_>,
    graph: &Graph,
    sequence: &[NodeId],
    steps: &mut Vec<Step>,
) {
    let step = |&node: &NodeId| match graph.nodes.get(node) {
        Some(node) => Step::Instruction(node.instruction as usize),
        None => Step::Filler,
    };
    steps.clear();
    let mut rest = sequence.iter().map(step);
    let has_others = graph.len() < block.instructions.len();
    for (index, lowered) in block.instructions.iter().enumerate().take_while(|_| has_others) {
        match lowered.role {
            Role::Code => steps.extend(rest.next()),
            Role::Dummy => steps.push(Step::Instruction(index)),
            Role::SpareFiller => {}
        }
    }
    steps.extend(rest);
}
