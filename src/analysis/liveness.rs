//! The public face of the analyses.

use super::Solver;
use super::pressure::{Meter, Model, Pressure};
use crate::graph::Builder;
use crate::{Blocks, Error, Instructions, Machine, Place};

/// Which virtual registers are live where, over a whole kernel.
///
/// A value is live while one of its bytes may still be read, if it is an input or may have been
/// written. An input is a value that the kernel reads before it writes it, in block order.
/// Predicated and partial writes end no lifetime; a `kill` does.
///
/// ```
/// use gensched::machines::gen7;
/// use gensched::{Kernel, Liveness, Place, block};
///
/// let [x, y] = [0, 1].map(|index| Place::value(index, 64));
/// let mut kernel = Kernel::new();
/// kernel.push(block! { gen7; %x = MOV(16) 1; }, [1]);
/// kernel.push(block! { gen7; %y = ADD(16) %x, 1; UNTYPED_WRITE(16) %x, %y; }, []);
///
/// let liveness = Liveness::new(&gen7::MACHINE, &kernel)?;
/// assert_eq!(liveness.live_out(0), [x]);
/// assert_eq!(liveness.pressure(1)?[0].registers(), 4);
/// assert!(liveness.interfere(x, y)?);
/// # Ok::<(), gensched::Error>(())
/// ```
pub struct Liveness<'k, K> {
    pub(super) machine: Machine,
    pub(super) kernel: &'k K,
    pub(super) solver: Solver,
}

impl<'k, K: Blocks> Liveness<'k, K> {
    /// Analyses `kernel`.
    pub fn new(
        machine: &Machine<<K::Block as Instructions>::Opcode>,
        kernel: &'k K,
    ) -> Result<Self, Error> {
        let mut solver = Solver::default();
        solver.keeps_all = true;
        solver.solve(machine.tables(), kernel)?;
        Ok(Self { machine: machine.erase(), kernel, solver })
    }

    fn values(
        &self,
        block: usize,
        is_wanted: impl Fn(&super::pressure::Crossing) -> bool,
    ) -> Vec<Place> {
        let crossings =
            (block < self.kernel.block_count()).then(|| self.solver.boundary(block).crossings);
        let wanted = crossings.into_iter().flatten().filter(|crossing| is_wanted(crossing));
        let mut places: Vec<_> =
            wanted.filter_map(|crossing| self.solver.place(crossing.value)).collect();
        places.dedup();
        places
    }

    /// The whole values that are live where `block` starts, by rising number.
    pub fn live_in(&self, block: usize) -> Vec<Place> {
        self.values(block, |crossing| crossing.is_live_in)
    }

    /// The whole values that are live where `block` ends, by rising number.
    pub fn live_out(&self, block: usize) -> Vec<Place> {
        self.values(block, |crossing| crossing.live_out != 0)
    }

    /// The pressure at each instruction of `block`: its results, and all that is live after it.
    pub fn pressure(&self, block: usize) -> Result<Vec<Pressure>, Error> {
        if block >= self.kernel.block_count() {
            return Err(Error::general(format!("the kernel has no block {block}")));
        }
        self.pressure_in_order(block, None)
    }

    /// `order` is a legal order of the block's instructions.
    pub(crate) fn pressure_in_order(
        &self,
        block: usize,
        order: Option<&[u32]>,
    ) -> Result<Vec<Pressure>, Error> {
        let (tables, instructions) = (self.machine.tables(), self.kernel.block(block));
        let (mut builder, mut model, mut meter) =
            (Builder::new(tables), Model::default(), Meter::default());
        builder.build(tables, instructions).map_err(|error| error.in_block(block))?;
        model.build(&builder, &self.solver.boundary(block))?;
        meter.reset(&model, false);
        let mut nodes = vec![None; instructions.instruction_count()];
        (0..)
            .zip(&builder.graph.nodes)
            .for_each(|(at, node)| nodes[node.instruction as usize] = Some(at));
        let count = order.map_or(nodes.len(), <[u32]>::len);
        let at_instruction = |at: usize| match nodes[order.map_or(at, |order| order[at] as usize)] {
            Some(node) => Pressure::new(tables, meter.step::<false>(&model, node)),
            None => Pressure::new(tables, meter.levels),
        };
        Ok((0..count).map(at_instruction).collect())
    }

    /// Whether two values need different registers: both are inputs, or one is written while the
    /// other is live, other than by a copy from it.
    pub fn interfere(&self, one: Place, other: Place) -> Result<bool, Error> {
        match one.value_index().zip(other.value_index()) {
            Some((one, other)) => {
                let family = |value: u32| (value == one || value == other).then_some(0);
                Ok(!self.interferences(family, |_, _| true)?.is_empty())
            }
            None => Err(Error::general("only virtual registers interfere")),
        }
    }
}
