//! What the caller gets back.

use super::measure::FILLER;
use crate::Pressure;
use crate::analysis::pressure::highest;
use crate::graph::Graph;

/// One line of a scheduled block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// The block's instruction at this index.
    Instruction(usize),
    /// The machine's filler instruction, which a hazard or an empty delay slot needs here.
    Filler,
}

/// An order for one block, with its modelled cost.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Schedule {
    pub(crate) order: Vec<Step>,
    pub(crate) cycles_before: u64,
    pub(crate) cycles_after: u64,
    pub(crate) lower_bound: u64,
    pub(crate) optimal: bool,
    pub(crate) peak_before: Pressure,
    pub(crate) peak_after: Pressure,
    pub(crate) accumulator_pairs: Option<(u32, u32)>,
}

impl Schedule {
    /// The new block. Every instruction appears once, except fillers that the old order needed:
    /// those are left out, and [`Step::Filler`] stands where the new order needs one.
    pub fn order(&self) -> &[Step] {
        &self.order
    }

    /// The modelled cycles of the input order.
    pub fn cycles_before(&self) -> u64 {
        self.cycles_before
    }

    /// The modelled cycles of the new order.
    pub fn cycles_after(&self) -> u64 {
        self.cycles_after
    }

    /// Cycles that no legal order beats. At [`Effort::Optimal`](crate::Effort::Optimal) before
    /// allocation, that is among the orders within the register limit.
    pub fn lower_bound(&self) -> u64 {
        self.lower_bound
    }

    /// Whether it is proved that no order is better for the goal, under the model.
    pub fn is_optimal(&self) -> bool {
        self.optimal
    }

    /// The highest pressure of the input order.
    pub fn peak_before(&self) -> Pressure {
        self.peak_before
    }

    /// The highest pressure of the new order.
    pub fn peak_after(&self) -> Pressure {
        self.peak_after
    }

    /// With [`Strategy::Accumulator`](crate::Strategy::Accumulator): how many results were directly
    /// before their only use, and how many are now.
    pub fn accumulator_pairs(&self) -> Option<(u32, u32)> {
        self.accumulator_pairs
    }

    /// Takes a padded sequence of nodes, and puts back the instructions left out of the graph.
    pub(crate) fn set_order(&mut self, graph: &Graph, dummies: &[(u32, u32)], sequence: &[u32]) {
        let step = |&node: &u32| match node {
            FILLER => Step::Filler,
            _ => Step::Instruction(graph.node(node).instruction as usize),
        };
        self.order.clear();
        let mut done = 0;
        for &(instruction, nodes_before) in dummies {
            self.order.extend(sequence[done..nodes_before as usize].iter().map(step));
            self.order.push(Step::Instruction(instruction as usize));
            done = nodes_before as usize;
        }
        self.order.extend(sequence[done..].iter().map(step));
    }
}

/// An order for each block of a kernel.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KernelSchedule {
    pub(crate) blocks: Vec<Schedule>,
    pub(crate) registers: u32,
}

impl KernelSchedule {
    /// In the order of the kernel's blocks.
    pub fn blocks(&self) -> &[Schedule] {
        &self.blocks
    }

    /// The register limit that it was made for: the caller's, or that of the mode chosen.
    pub fn registers(&self) -> u32 {
        self.registers
    }

    /// The highest pressure of the input.
    pub fn peak_before(&self) -> Pressure {
        self.peak(Schedule::peak_before)
    }

    /// The highest pressure of the result.
    pub fn peak_after(&self) -> Pressure {
        self.peak(Schedule::peak_after)
    }

    fn peak(&self, of: fn(&Schedule) -> Pressure) -> Pressure {
        let higher = |mut one: Pressure, other: Pressure| {
            one.levels = highest(one.levels, other.levels);
            one
        };
        self.blocks.iter().map(of).reduce(higher).unwrap_or_default()
    }
}
