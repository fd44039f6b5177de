//! Why each edge is there. Recorded only on request, for people to read.

use std::fmt;

use sched_desc::tables::Access;

use super::node::NodeId;
use crate::ir::Place;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    ReadAfterWrite,
    WriteAfterWrite,
    WriteAfterRead,
    MemoryReadAfterWrite,
    MemoryWriteAfterWrite,
    MemoryWriteAfterRead,
    Control,
    Barrier,
}

impl Kind {
    /// A clobber counts as a write.
    pub fn between(earlier: Access, later: Access, in_memory: bool) -> Self {
        match (earlier >= Access::Write, later >= Access::Write, in_memory) {
            (true, false, false) => Self::ReadAfterWrite,
            (true, true, false) => Self::WriteAfterWrite,
            (false, _, false) => Self::WriteAfterRead,
            (true, false, true) => Self::MemoryReadAfterWrite,
            (true, true, true) => Self::MemoryWriteAfterWrite,
            (false, _, true) => Self::MemoryWriteAfterRead,
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::ReadAfterWrite => "RAW",
            Self::WriteAfterWrite => "WAW",
            Self::WriteAfterRead => "WAR",
            Self::MemoryReadAfterWrite => "memory RAW",
            Self::MemoryWriteAfterWrite => "memory WAW",
            Self::MemoryWriteAfterRead => "memory WAR",
            Self::Control => "control",
            Self::Barrier => "barrier",
        })
    }
}

/// The strongest reason for an edge: the one with the longest delay.
#[derive(Clone, Copy, Debug)]
pub struct Dependence<End = NodeId> {
    pub from: End,
    pub to: End,
    pub kind: Kind,
    pub delay: i32,
    /// The later instruction's operand.
    pub place: Option<Place>,
}

impl Dependence {
    /// Becomes the reason for link `at`, unless that has a stronger one.
    #[cold]
    pub(super) fn record(self, reasons: &mut Vec<Self>, at: usize) {
        match reasons.get_mut(at) {
            None => reasons.push(self),
            Some(old) if (self.delay, old.kind) > (old.delay, self.kind) => *old = self,
            Some(_) => {}
        }
    }
}
