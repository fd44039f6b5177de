//! Why each edge is there. Recorded only on request, for people to read.

use std::fmt;

use sched_desc::tables::Access;

use super::Builder;
use crate::{Error, Instructions, Machine, Place};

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
pub struct Dependence {
    pub from: u32,
    pub to: u32,
    pub kind: Kind,
    pub delay: i32,
    /// The later instruction's operand.
    pub place: Option<Place>,
}

/// The edges of a block, between its instructions' indices.
pub fn dependences<B: Instructions>(
    machine: &Machine<B::Opcode>,
    block: &B,
) -> Result<Vec<Dependence>, Error> {
    let mut builder = Builder::new(machine.tables());
    builder.explain();
    builder.build(machine.tables(), block)?;
    let index = |node: u32| builder.graph.node(node).instruction;
    let reindex = |edge: &Dependence| Dependence {
        from: index(edge.from),
        to: index(edge.to),
        delay: edge.delay.max(0),
        ..*edge
    };
    Ok(builder.reasons().iter().map(reindex).collect())
}
