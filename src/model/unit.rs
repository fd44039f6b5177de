//! Simulates an execution unit whose threads share its pipes.
//!
//! Each thread has a simulator of its own. The thread whose next line is ready first goes next, and that
//! line issues once its pipe is free. The threads start spread over the code, as on a GPU that has been
//! running for a while.

use sched_desc::tables::{Tables, Throughput};

use super::simulator::{Held, Simulator};
use super::wait_clock::WaitClock;
use crate::effects::{Effects, Subject};
use crate::graph::TimedBlocks;
use crate::ir::Line;

/// A short run of code is repeated until each thread has issued about this many lines, to even out chance.
const LINES_TO_MEASURE: usize = 400;

/// What one instruction asks of the unit.
#[derive(Clone, Copy, Default)]
pub struct Work {
    /// Its position among the unit's pipes, if it needs one.
    pub pipe: Option<u8>,
    /// For how long it keeps that pipe busy.
    pub cycles: u16,
    pub may_miss: bool,
}

impl Work {
    pub fn of(tables: &Tables, unit: &Throughput, subject: &Subject<'_>) -> Self {
        let instruction = subject.instruction;
        let family = &tables.families
            [usize::from(tables.opcodes[usize::from(instruction.opcode.index)].family)];
        let pipe = unit.pipes.iter().position(|it| subject.matches_any(&it.matches));
        let lanes = u32::from(instruction.width) * u32::from(instruction.element_bytes.div_ceil(4));
        let passes = pipe.map_or(0, |it| lanes.div_ceil(unit.pipes[it].lanes.into()).max(1));
        let held =
            family.holds.iter().map(|it| u32::from(it.cycles)).max().filter(|_| pipe.is_some());
        Self {
            pipe: pipe.map(|it| it as u8),
            cycles: (passes * u32::from(instruction.repeats.max(1)))
                .max(held.unwrap_or(0))
                .min(u16::MAX.into()) as u16,
            may_miss: unit.may_miss.binary_search(&instruction.opcode.index).is_ok(),
        }
    }
}

/// A finished kernel. Each slice has an entry for each block.
#[derive(Clone, Copy)]
pub struct Code<'a> {
    pub tables: &'a Tables,
    pub effects: &'a Effects,
    pub times: &'a TimedBlocks,
    pub lines: &'a [Vec<Line>],
    pub new_clock: &'a dyn Fn() -> Box<dyn WaitClock + 'a>,
}

/// Blocks that each thread runs in their order, again and again.
pub struct Circuit<'a> {
    /// None of them is empty.
    pub blocks: &'a [usize],
    /// Whether a round is a trip of a loop. Otherwise it is the whole life of a thread, and the next round
    /// is a new thread, which has nothing in flight.
    pub is_loop: bool,
}

struct Thread<'a> {
    simulator: Simulator,
    waits: Box<dyn WaitClock + 'a>,
    /// The position of its next line: among the circuit's blocks, and in that block.
    step: usize,
    line: usize,
    held: Held,
    rounds: usize,
    /// When its first round ended, and its last measured one.
    ends: [i32; 2],
}

pub struct Unit<'a> {
    pub code: Code<'a>,
    pub facts: &'a Throughput,
    /// The work of each instruction of each block.
    pub work: Vec<Vec<Work>>,
}

impl<'a> Unit<'a> {
    /// Returns the cycles from one thread's finishing a round to the next thread's, in the steady state.
    /// Thread number `n` starts `n` times `stagger` late. A load that may miss takes at least `least_load` cycles.
    pub fn cycles_of_round(
        &self,
        circuit: &Circuit<'_>,
        threads: u32,
        stagger: f64,
        least_load: i32,
    ) -> f64 {
        let length: usize = circuit.blocks.iter().map(|&at| self.code.lines[at].len()).sum();
        let measured = if threads == 1 { 1 } else { (LINES_TO_MEASURE / length).clamp(1, 8) };
        let mut threads: Vec<_> = (0..threads)
            .map(|at| self.new_thread(circuit, (f64::from(at) * stagger) as i32))
            .collect();
        let mut pipes: Vec<Vec<i32>> =
            self.facts.pipes.iter().map(|it| vec![0; it.count.into()]).collect();
        // A thread's time and its number make one key, so that the earliest is found without a branch.
        let key = |at: usize, thread: &Thread<'_>| {
            i64::from(thread.held.earliest) << u32::BITS | at as i64
        };
        let (mut unfinished, mut ready) =
            (threads.len(), Vec::from_iter(threads.iter().enumerate().map(|(at, it)| key(at, it))));
        while unfinished > 0 {
            let next = ready.iter().copied().fold(i64::MAX, i64::min) as u32 as usize;
            let thread = &mut threads[next];
            if let Some(end) = self.issue(circuit, thread, &mut pipes, least_load) {
                thread.rounds += 1;
                if thread.rounds <= 1 + measured {
                    thread.ends[usize::from(thread.rounds > 1)] = end;
                }
                unfinished -= usize::from(thread.rounds == 1 + measured);
            }
            ready[next] = key(next, thread);
        }
        let total: f64 = threads.iter().map(|it| f64::from(it.ends[1] - it.ends[0])).sum();
        total / (measured * threads.len() * threads.len()) as f64
    }

    fn new_thread(&self, circuit: &Circuit<'_>, start: i32) -> Thread<'a> {
        let (simulator, step, line, held, rounds, ends) = Default::default();
        let mut thread =
            Thread { simulator, waits: (self.code.new_clock)(), step, line, held, rounds, ends };
        self.start(&mut thread, circuit.blocks[0], start);
        thread
    }

    /// Starts a new thread at block `at`, in the cycle `start`.
    fn start(&self, thread: &mut Thread<'_>, at: usize, start: i32) {
        thread.simulator.start(self.code.times.block(at), thread.waits.as_mut());
        thread.waits.enter(at);
        self.hold(thread, at);
        thread.held.earliest = thread.held.earliest.max(start);
    }

    #[inline(always)]
    fn hold(&self, thread: &mut Thread<'_>, at: usize) {
        let Code { tables, times, lines, .. } = self.code;
        thread.held = thread.simulator.hold(
            tables,
            times.block(at),
            &lines[at][thread.line],
            thread.waits.as_mut(),
        );
    }

    /// Issues a thread's next line. If that ends a round, returns when.
    #[inline(always)]
    fn issue(
        &self,
        circuit: &Circuit<'_>,
        thread: &mut Thread<'_>,
        pipes: &mut [Vec<i32>],
        least_load: i32,
    ) -> Option<i32> {
        let (Code { tables, effects, times, lines, .. }, at) =
            (self.code, circuit.blocks[thread.step]);
        let (line, timed, mut held) = (&lines[at][thread.line], times.block(at), thread.held);
        if let Some(index) = line.instruction() {
            let (Work { pipe, cycles, may_miss }, node) =
                (self.work[at][index], &timed.nodes[index]);
            if let Some(free) = pipe.and_then(|it| pipes[usize::from(it)].iter_mut().min()) {
                held.earliest = held.earliest.max(*free);
                *free = held.earliest + i32::from(cycles) + i32::from(node.bank_cycles);
            }
            held.lateness = if may_miss { (least_load - node.latency).max(0) } else { 0 };
        }
        let issued = thread.simulator.issue_held(tables, timed, line, thread.waits.as_mut(), held);
        thread.line += 1;
        if thread.line < lines[at].len() {
            self.hold(thread, at);
            return None;
        }
        (thread.line, thread.step) = (0, (thread.step + 1) % circuit.blocks.len());
        let (next, end) = (circuit.blocks[thread.step], issued.cycle + issued.length);
        if thread.step == 0 && !circuit.is_loop {
            self.start(thread, next, end);
        } else {
            thread
                .simulator
                .run_on((&effects.block(at), timed), (&effects.block(next), times.block(next)));
            thread.waits.enter(next);
            self.hold(thread, next);
        }
        (thread.step == 0).then_some(end)
    }
}
