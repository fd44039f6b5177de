//! The public face of the analyses of virtual registers.

use super::boundary::Crossing;
use super::interference::interferences;
use super::values::ValueLiveness;
use crate::effects::Effects;
use crate::error::Error;
use crate::graph::Builder;
use crate::ir::{Blocks, Instructions, Place};
use crate::machine::Machine;
use crate::model::{Meter, Pressure, PressureModel};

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
    machine: Machine,
    kernel: &'k K,
    effects: Effects,
    values: ValueLiveness,
}

impl<'k, K: Blocks> Liveness<'k, K> {
    /// Analyses `kernel`.
    pub fn new(
        machine: &Machine<<K::Block as Instructions>::Opcode>,
        kernel: &'k K,
    ) -> Result<Self, Error> {
        let (effects, mut values) =
            (Effects::of_kernel(machine.tables(), kernel)?, ValueLiveness::default());
        values.solve_keeping(machine.tables(), kernel, &effects, |_, _| true)?;
        Ok(Self { machine: machine.erase(), kernel, effects, values })
    }

    fn values(&self, block: usize, is_wanted: impl Fn(&Crossing) -> bool) -> Vec<Place> {
        let crossings =
            (block < self.kernel.block_count()).then(|| self.values.boundary(block).crossings);
        let wanted = crossings.into_iter().flatten().filter(|crossing| is_wanted(crossing));
        let mut places: Vec<_> =
            wanted.filter_map(|crossing| self.values.place(crossing.value)).collect();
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
        let (tables, lowered) = (self.machine.tables(), self.effects.block(block));
        let (mut builder, mut model, mut meter) =
            (Builder::new(tables), PressureModel::default(), Meter::default());
        let graph = builder.build(tables, &lowered).map_err(|error| error.in_block(block))?;
        model.build(graph, &lowered, &self.values.boundary(block));
        meter.go_to_start(&model);
        let mut nodes = graph.nodes.entries().filter(|_| !graph.values.all.is_empty()).peekable();
        let at_instruction =
            |index: usize| match nodes.next_if(|(_, node)| node.instruction as usize == index) {
                Some((node, _)) => Pressure::new(tables, meter.forward(&model, node)),
                None => Pressure::new(tables, meter.levels),
            };
        Ok((0..lowered.instructions.len()).map(at_instruction).collect())
    }

    /// Whether two values need different registers: both are inputs, or one is written while the
    /// other is live, other than by a copy from it.
    pub fn interfere(&self, one: Place, other: Place) -> Result<bool, Error> {
        match one.value_index().zip(other.value_index()) {
            Some((one, other)) => {
                let family = |value: u32| (value == one || value == other).then_some(0);
                Ok(!interferences(
                    self.machine.tables(),
                    &self.effects,
                    &self.values,
                    family,
                    |_, _| true,
                )?
                .is_empty())
            }
            None => Err(Error::general("only virtual registers interfere")),
        }
    }
}
