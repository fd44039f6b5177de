//! Takes a scheduled kernel to finished code, on a machine with a scoreboard:
//!
//! 1. The new orders get their waits, and each block is timed with them.
//! 2. If a block got slower than it came in, or a loop has a line that waits for what came before
//!    the loop, the kernel is written again: with that block's old order, and that wait before the loop.
//! 3. The fastest of these and the input is the result, with blocks weighted by their loops.

use crate::analysis::{Program, loop_depths, weighted, weights};
use crate::ir::{Step, WaitedStep};
use crate::model::waited::{Timings, WaitedTimer};
use crate::passes::{Plan, write_waits};
use crate::schedule::options::{Effort, Options};
use crate::schedule::result::{KernelSchedule, KernelWaits};

/// A second try that could save less than one part in this many is not worth its time.
const SMALL_GAIN: u128 = 200;

struct Candidate {
    blocks: Vec<Vec<WaitedStep>>,
    cycles: Vec<i32>,
}

struct Finisher<'a> {
    program: &'a Program<'a>,
    timings: &'a Timings,
    depths: Vec<u32>,
    weights: Vec<u64>,
    timer: WaitedTimer,
}

pub fn add_waits(
    program: &Program<'_>,
    timings: &Timings,
    mut schedule: KernelSchedule,
    options: &Options,
) -> KernelWaits {
    let (mut finisher, given) = (Finisher::new(program, timings), program.given);
    let longest = program.effects.blocks().map(|block| block.instructions.len()).max().unwrap_or(0);
    let unchanged: Vec<Step> = (0..longest).map(Step::Instruction).collect();
    let old_orders: Vec<&[Step]> =
        program.effects.blocks().map(|block| &unchanged[..block.instructions.len()]).collect();
    let input = match given.is_complete {
        true => Candidate { cycles: finisher.time(&given.lines), blocks: Vec::new() },
        false => finisher.write(&old_orders, &[]),
    };

    let mut orders: Vec<&[Step]> = schedule.blocks.iter().map(|block| block.order()).collect();
    let best = finisher.write(&orders, &[]);
    let (early_waits, mut hope) = finisher.waits_to_take_out_of_loops(&best);
    // An old order may lack the fillers that a new one has.
    let may_go_back =
        |block: usize| !orders[block].contains(&Step::Filler) && orders[block] != old_orders[block];
    let slower: Vec<usize> = (0..orders.len())
        .filter(|&at| best.cycles[at] > input.cycles[at] && may_go_back(at))
        .collect();
    for &block in &slower {
        hope += finisher.weight(block) * (best.cycles[block] - input.cycles[block]) as u128;
        orders[block] = old_orders[block];
    }
    let best = finisher.try_again(best, &orders, &early_waits, hope, options.effort);

    let is_chosen =
        options.blocks.as_ref().is_none_or(|chosen| chosen.start < chosen.end.min(orders.len()));
    let needs_fillers = schedule.blocks.iter().any(|block| block.order().contains(&Step::Filler));
    // Fewer cycles in loops may cost a few outside them, but not more than they save there.
    let is_faster = finisher.cost(&best) < finisher.cost(&input) && total(&best) <= total(&input);
    let keeps_input = !(needs_fillers || (is_faster && is_chosen));
    let lacks_some = !given.is_complete && given.has_waits();
    let cycles_before = if lacks_some { finisher.time(&given.lines) } else { input.cycles.clone() };
    let Candidate { mut blocks, cycles } = if keeps_input { input } else { best };
    let is_unchanged = keeps_input && given.is_complete;
    if is_unchanged {
        blocks.clone_from(&given.lines);
    }
    for (block, cycles) in schedule.blocks.iter_mut().zip(cycles_before) {
        block.cycles_before = cycles as u64;
    }
    KernelWaits { is_unchanged, ..finished(schedule, Candidate { blocks, cycles }) }
}

/// For renamed code, which has no input order to go back to.
pub fn add_new_waits(
    program: &Program<'_>,
    timings: &Timings,
    schedule: KernelSchedule,
    options: &Options,
) -> KernelWaits {
    let mut finisher = Finisher::new(program, timings);
    let orders: Vec<&[Step]> = schedule.blocks.iter().map(|block| block.order()).collect();
    let first = finisher.write(&orders, &[]);
    let (early_waits, hope) = finisher.waits_to_take_out_of_loops(&first);
    let best = finisher.try_again(first, &orders, &early_waits, hope, options.effort);
    finished(schedule, best)
}

fn finished(mut schedule: KernelSchedule, Candidate { blocks, cycles }: Candidate) -> KernelWaits {
    for ((block, lines), cycles) in schedule.blocks.iter_mut().zip(&blocks).zip(cycles) {
        block.order.clear();
        block.order.extend(lines.iter().filter_map(|line| line.step));
        block.cycles_after = cycles as u64;
        block.optimal &= block.cycles_after <= block.lower_bound;
        block.lower_bound = block.lower_bound.min(block.cycles_after);
    }
    KernelWaits { schedule, blocks, is_unchanged: false }
}

fn total(candidate: &Candidate) -> i64 {
    candidate.cycles.iter().map(|&cycles| i64::from(cycles)).sum()
}

impl<'a> Finisher<'a> {
    fn new(program: &'a Program<'a>, timings: &'a Timings) -> Self {
        let depths = loop_depths(&program.flow).to_vec();
        let weights = weights(&depths, program.effects);
        Self { program, timings, depths, weights, timer: WaitedTimer::default() }
    }

    fn write(&mut self, orders: &[&[Step]], early_waits: &[(u32, u32)]) -> Candidate {
        let blocks = write_waits(
            self.program,
            self.timings,
            &Plan { orders, loop_depths: &self.depths, early_waits },
        );
        Candidate { cycles: self.time(&blocks), blocks }
    }

    /// `hope` is the most that a second try could save.
    fn try_again(
        &mut self,
        first: Candidate,
        orders: &[&[Step]],
        early_waits: &[(u32, u32)],
        hope: u128,
        effort: Effort,
    ) -> Candidate {
        let is_worth_it = match effort {
            Effort::Fast => false,
            Effort::Default => hope * SMALL_GAIN > self.cost(&first),
            Effort::Optimal => hope > 0,
        };
        let second = is_worth_it.then(|| self.write(orders, early_waits));
        second.filter(|second| self.cost(second) < self.cost(&first)).unwrap_or(first)
    }

    fn time(&mut self, blocks: &[Vec<WaitedStep>]) -> Vec<i32> {
        blocks
            .iter()
            .enumerate()
            .map(|(at, lines)| self.timer.cycles(self.program, self.timings, at, lines))
            .collect()
    }

    fn weight(&self, block: usize) -> u128 {
        self.weights[block].into()
    }

    fn cost(&self, candidate: &Candidate) -> u128 {
        weighted(candidate.cycles.iter().map(|&cycles| cycles as u64), &self.weights)
    }

    /// For the block before each outermost loop, the tokens that the loop spends a line on and never
    /// takes itself. With the weight of those lines.
    fn waits_to_take_out_of_loops(&self, candidate: &Candidate) -> (Vec<(u32, u32)>, u128) {
        let (mut waits, mut weight) = (vec![(0, 0); self.depths.len()], 0);
        let mut first = 0;
        for run in self.depths.chunk_by(|one, other| (*one == 0) == (*other == 0)) {
            let blocks = first..first + run.len();
            first = blocks.end;
            if run[0] == 0 || blocks.start == 0 {
                continue;
            }
            let lines = || {
                blocks
                    .clone()
                    .flat_map(|block| candidate.blocks[block].iter().map(move |line| (block, line)))
            };
            let taken = lines()
                .filter_map(|(_, line)| line.wait.token)
                .fold(0, |all, token| all | 1 << token);
            for (block, line) in lines().filter(|(_, line)| line.step.is_none()) {
                let (results, sources) = (line.wait.results & !taken, line.wait.sources & !taken);
                let early = &mut waits[blocks.start - 1];
                *early = (early.0 | results, early.1 | sources);
                weight += if results | sources != 0 { self.weight(block) } else { 0 };
            }
        }
        (waits, weight)
    }
}
