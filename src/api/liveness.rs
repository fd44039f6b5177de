//! The public interface to the liveness, pressure and interference of virtual registers.

use crate::analysis::{Crossing, Excerpt, Pressure, ValueLiveness};
use crate::effects::Effects;
use crate::error::Error;
use crate::graph::Builder;
use crate::ir::{BlockViews, Site};
use crate::machine::Machine;
use crate::model::{Meter, PressureModel};
use crate::place::Place;

/// The liveness of virtual registers over a whole kernel.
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
    /// A sorted list that pairs each value with each instruction that mentions it.
    sites: Vec<(u32, Site)>,
}

impl<'k, K: BlockViews> Liveness<'k, K> {
    /// Analyses `kernel`.
    pub fn new(machine: &Machine<K::Opcode>, kernel: &'k K) -> Result<Self, Error> {
        let (effects, mut values) =
            (Effects::of_kernel(machine.tables(), kernel)?, ValueLiveness::default());
        values.solve(machine.tables(), kernel, &effects)?;
        let mut sites = Vec::new();
        for (at, block) in effects.blocks().enumerate() {
            for (index, lowered) in block.code() {
                sites.extend(
                    block.value_effects(lowered).map(|it| (it.place.value, Site::new(at, index))),
                );
            }
        }
        sites.sort_unstable();
        Ok(Self { machine: machine.erase(), kernel, effects, values, sites })
    }

    fn values(&self, block: usize, is_wanted: impl Fn(&Crossing) -> bool) -> Vec<Place> {
        let crossings =
            (block < self.kernel.view_count()).then(|| self.values.all_crossings(block));
        let wanted = crossings.into_iter().flatten().filter(is_wanted);
        let mut places: Vec<_> =
            wanted.filter_map(|crossing| self.values.place(crossing.value)).collect();
        places.sort_by_key(|place| place.value);
        places.dedup();
        places
    }

    /// Returns the whole values that are live where `block` starts, sorted by number.
    pub fn live_in(&self, block: usize) -> Vec<Place> {
        self.values(block, |crossing| crossing.is_live_in)
    }

    /// Returns the whole values that are live where `block` ends, sorted by number.
    pub fn live_out(&self, block: usize) -> Vec<Place> {
        self.values(block, |crossing| crossing.live_out != 0)
    }

    /// Returns the pressure at each instruction of `block`, which counts the instruction's results
    /// and every value that is live after it.
    pub fn pressure(&self, block: usize) -> Result<Vec<Pressure>, Error> {
        if block >= self.kernel.view_count() {
            return Err(Error::general(format!("the kernel has no block {block}")));
        }
        let (tables, lowered) = (self.machine.tables(), self.effects.block(block));
        let (mut builder, mut model, mut meter) =
            (Builder::new(tables, None), PressureModel::default(), Meter::default());
        let graph = builder.build(tables, &lowered).map_err(|error| error.in_block(block))?;
        model.build(tables, graph, &lowered, &self.values.boundary(block));
        meter.go_to_start(&model);
        let mut nodes = graph.nodes.entries().filter(|_| !graph.values.all.is_empty()).peekable();
        let at_instruction =
            |index: usize| match nodes.next_if(|(_, node)| node.instruction as usize == index) {
                Some((node, _)) => Pressure::new(tables, meter.forward(&model, node)),
                None => Pressure::new(tables, meter.levels),
            };
        Ok((0..lowered.instructions.len()).map(at_instruction).collect())
    }

    /// Returns whether two values need different registers. They do if both are inputs, or if one is
    /// written while the other is live, unless that write is a copy of the other. Only the
    /// instructions that name the two values are examined.
    pub fn interfere(&self, one: Place, other: Place) -> Result<bool, Error> {
        let Some(both) = one.value_index().zip(other.value_index()).map(<[u32; 2]>::from) else {
            return Err(Error::general("only virtual registers interfere"));
        };
        let sites_of = |&value: &u32| {
            let onward = &self.sites[self.sites.partition_point(|it| it.0 < value)..];
            onward.iter().take_while(move |it| it.0 == value).map(|it| it.1)
        };
        let mut sites: Vec<Site> = both.iter().flat_map(sites_of).collect();
        sites.sort_unstable();
        sites.dedup();
        let mut clashes = both[0] != both[1] && both.iter().all(|&it| self.values.is_input(it));
        for sites in sites.chunk_by(|one, other| one.block == other.block) {
            let at = sites[0].block as usize;
            let crossings = both.iter().flat_map(|&value| self.values.crossings_of(at, value));
            let excerpt = Excerpt {
                tables: self.machine.tables(),
                block: self.effects.block(at),
                crossings: &crossings.collect::<Vec<_>>(),
                indices: &sites.iter().map(|it| it.index as usize).collect::<Vec<_>>(),
            };
            let family = |value: u32| both.contains(&value).then_some(0);
            excerpt.find_clashes(
                family,
                |_| true,
                |written, live| {
                    clashes |= written != live;
                    Ok(())
                },
            )?;
        }
        Ok(clashes)
    }
}
