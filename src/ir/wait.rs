//! The waits of a software scoreboard.

use sched_desc::tables::{Pairs, Scoreboard};

use super::step::Step;

/// One of a machine's pipes, from [`Machine::pipe`](crate::Machine::pipe).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pipe(pub(crate) u8);

/// The in-order pipes in which a distance is counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pipes {
    /// The one that the types of the instruction's sources imply, or the machine's only one.
    Implied,
    /// Each of them.
    All,
    /// This one.
    One(Pipe),
}

impl Pipes {
    /// As in [`Pairs`].
    pub(crate) fn bit(self) -> u16 {
        match self {
            Self::Implied => Pairs::IMPLIED,
            Self::All => Pairs::ALL,
            Self::One(Pipe(pipe)) => 1 << pipe,
        }
    }
}

/// What one line waits for before it issues, and the token that it then takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Wait {
    pub(crate) distance: Option<(Pipes, u8)>,
    pub(crate) token: Option<u8>,
    pub(crate) results: u32,
    pub(crate) sources: u32,
}

impl Wait {
    /// It waits until the instruction this far back in these pipes is done.
    pub fn distance(&self) -> Option<(Pipes, u8)> {
        self.distance
    }

    /// The token that it takes, once its last holder is done.
    pub fn token(&self) -> Option<u8> {
        self.token
    }

    /// A bit for each token whose holder must be done. Only a line that just waits has several.
    pub fn results(&self) -> u32 {
        self.results
    }

    /// A bit for each token whose holder must have read its sources.
    pub fn sources(&self) -> u32 {
        self.sources
    }

    /// With the token that it takes.
    pub(crate) fn finished_tokens(&self) -> u32 {
        self.results | self.token.map_or(0, |token| 1 << token)
    }

    /// A bit for each pipe of its distance.
    pub(crate) fn pipes(&self, board: &Scoreboard, implied: u8) -> u8 {
        match self.distance {
            None => 0,
            Some((Pipes::One(Pipe(pipe)), _)) => 1 << pipe,
            Some((Pipes::Implied, _)) if !board.all_letter.is_empty() => implied,
            Some(_) => board.in_order_pipes,
        }
    }
}

/// A line of finished code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WaitedStep {
    pub(crate) step: Option<Step>,
    pub(crate) wait: Wait,
    /// It is in code that is entered at a byte offset, and keeps its text and so its size.
    pub(crate) is_fixed: bool,
}

impl WaitedStep {
    pub(crate) const fn new(step: Option<Step>, wait: Wait) -> Self {
        Self { step, wait, is_fixed: false }
    }

    /// The lines of an order that has no waits.
    pub(crate) fn plain(order: &[Step]) -> Vec<Self> {
        order.iter().map(|&step| Self::new(Some(step), Wait::default())).collect()
    }

    /// `None` for a line that only waits, as Intel's `sync.nop`, `sync.allrd` and `sync.allwr` do.
    pub fn step(&self) -> Option<Step> {
        self.step
    }

    /// What it waits for.
    pub fn wait(&self) -> Wait {
        self.wait
    }

    pub(crate) fn instruction(&self) -> Option<usize> {
        if let Some(Step::Instruction(index)) = self.step { Some(index) } else { None }
    }
}

/// An instruction of a kernel. An index past the last stands for the end of the block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Site {
    pub block: u32,
    pub index: u32,
}

impl Site {
    pub fn new(block: usize, index: usize) -> Self {
        Self { block: block as u32, index: index as u32 }
    }
}

/// What assembly tells of an instruction, beyond what scheduling needs.
#[derive(Clone, Copy, Default)]
pub struct Marks {
    /// A bit for each pipe that the type of a source implies.
    pub implied: u8,
    /// With its pipe, it names a unit that reads the sources of its instructions in their order.
    pub queue: Option<u8>,
    /// It runs with the plain mask of its lanes, and is surely of that unit.
    pub is_in_step: bool,
    pub is_idle: bool,
    /// As in [`WaitedStep`].
    pub is_fixed: bool,
}

/// A wait of the input that no register explains.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Demand {
    Result(Site),
    Sources(Site),
    /// For something that the kernel does not show.
    Literal(Wait),
}

/// The waits that a kernel came with. Empty if it is not assembly.
#[derive(Default)]
pub struct Given {
    /// By block.
    pub lines: Vec<Vec<WaitedStep>>,
    pub marks: Vec<Vec<Marks>>,
    /// Sorted. Each holds before the instruction issues.
    pub demands: Vec<(Site, Demand)>,
    /// Whether the lines have every wait that they need.
    pub is_complete: bool,
}

impl Given {
    pub fn marks(&self, block: usize, index: usize) -> Marks {
        self.marks.get(block).map_or_else(Marks::default, |marks| marks[index])
    }

    pub fn demands_at(&self, site: Site) -> impl Iterator<Item = Demand> {
        let later = &self.demands[self.demands.partition_point(|it| it.0 < site)..];
        later.iter().take_while(move |it| it.0 == site).map(|it| it.1)
    }

    pub fn has_waits(&self) -> bool {
        self.lines.iter().flatten().any(|line| line.wait != Wait::default())
    }
}
