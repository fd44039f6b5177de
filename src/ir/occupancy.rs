//! Works out which register modes a kernel may run in.

use sched_desc::tables::{Mode, Span, Tables};

/// The limits on threads and registers that a kernel states for itself.
#[derive(Clone, Copy, Debug, Default)]
pub struct Occupancy {
    /// No more threads than this run at once, so the kernel gains nothing from a mode that allows more.
    pub most_threads: Option<u32>,
    /// The fewest threads that must run. The allocator spills rather than break this limit or
    /// `most_registers`.
    pub least_threads: Option<u32>,
    pub most_registers: Option<u32>,
    /// Other code calls the kernel, so a callee-saved register costs as much as a spill.
    pub is_callee: bool,
    /// The registers of each mode that other files of the same pool take.
    pub pooled: u32,
}

impl Occupancy {
    /// Returns the modes that are worth choosing from, with the fewest registers first.
    pub fn modes(&self, tables: &Tables) -> Vec<Mode> {
        let modes = &tables.modes;
        let enough = |threads: Option<u32>| {
            threads.map(|least| modes.iter().rposition(|it| it.threads >= least).unwrap_or(0))
        };
        let end = enough(self.least_threads).map_or(modes.len(), |last| last + 1).min(modes.len());
        let first = enough(self.most_threads).unwrap_or(0).min(end.saturating_sub(1));
        let mut modes = modes[first..end].to_vec();
        let saved = tables.callee_saved.iter().filter(|it| self.is_callee && it.file == 0);
        let size = tables.files[0].bytes;
        for general in modes.iter_mut().filter_map(|mode| mode.registers[0].as_mut()) {
            let count = general.saturating_sub(self.pooled).min(tables.files[0].count);
            let count = self.most_registers.map_or(count, |most| most.min(count));
            let within = |it: &Span| (it.end / size).min(count).saturating_sub(it.start / size);
            *general = count.saturating_sub(saved.clone().map(within).sum());
        }
        modes.dedup_by_key(|mode| mode.registers);
        modes
    }
}
