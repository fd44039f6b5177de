//! The keys that any machine may have.

use super::intel::{Intel, IntelMode, IntelOpcode, IntelPattern, IntelRule, IntelVariant};
use super::llvm::{FamilyCounter, LlvmOpcode, Mir};
use super::sparc::Sparc;
use super::values::{At, Cycles, Name, Named, Patterns};
use crate::tables::{Barrier, Must, Operands, Property, Syntax, Trait, WidthOf};

sections! {
    /// A gensched machine description.
    #[derive(Default)]
    #[serde(default)]
    struct Description {
        /// The version of the description format, which is 3. A file of an older format is upgraded
        /// as it is read.
        #[allow(dead_code, reason = "checked before inheritance")]
        format: Option<u32>,
        /// The machine's name, as used in `machine NAME` and `--machine NAME`.
        name: Option<Name>,
        /// The parent to inherit from: the file NAME.toml beside this one, or a built-in machine.
        #[allow(dead_code, reason = "followed before inheritance")]
        extends: Option<String>,
        /// Keys of the parent that this machine does not inherit, such as `"modes"` or `"opcodes.sin"`.
        #[allow(dead_code, reason = "applied during inheritance")]
        remove: Vec<String>,
        /// The sources that the description's numbers came from.
        #[allow(dead_code, reason = "for readers")]
        sources: Vec<String>,
        /// The `//.platform` or `target-cpu` names that select this machine. They are not inherited.
        platforms: Vec<String>,
        /// The assembly language, if the machine has one besides kernel text.
        syntax: Option<Syntax>,
        /// The opcode that pads hazards and empty delay slots.
        filler: Option<Name>,
        /// The issue width, and how lists of cycles and latencies are read.
        timing: Timing,
        /// The register files, keyed by the prefix of their registers' names.
        registers: Named<RegisterFile>,
        /// Other names for a register or a run of registers, such as `sp = "r14"`.
        aliases: Named<Name>,
        /// The memory spaces, by name.
        memory: Named<Space>,
        /// The kinds of functional unit, each with the number of such units.
        units: Named<At<u8>>,
        /// The timing families, by name. Each opcode takes its timing from one family.
        families: Named<Family>,
        /// Exceptions to the latency from one family to another, with or without interlock.
        bypasses: Named<Bypass>,
        /// The opcodes, by name.
        opcodes: Named<Opcode>,
        /// The register modes: the register counts that a kernel may run with.
        modes: Named<Mode>,
        /// Requirements on an instruction or a pair of instructions that no register dependence shows.
        rules: Named<Rule>,
        /// The limits on where values may be put when registers are renamed.
        renaming: Option<Renaming>,
        /// The opcodes that a report counts as spill code.
        spills: Option<Spills>,
        /// How the threads of one execution unit share it. Without this table, the machine runs one thread.
        throughput: Option<At<Throughput>>,
        /// How the register allocator uses the registers of a mode.
        allocator: Allocator,
        /// The keys that only Intel's GPUs need.
        intel: Intel,
        /// The keys that only SPARC assembly needs.
        sparc: Sparc,
        /// How LLVM's MIR names this machine's registers and memory.
        llvm: Mir,
    }

    #[derive(Default)]
    #[serde(default)]
    struct Allocator {
        /// The number of general registers in each mode that are left free for the gaps between runs
        /// of registers.
        spare: u32,
        /// The number of spare registers that may be used after all, if that keeps a kernel in its
        /// mode.
        lendable: u32,
        /// Whether threads are given up only to avoid a spill, and never for speed.
        keeps_threads: bool,
        /// Whether the allocator keeps values out of the physical registers that are in use. If it
        /// does not, a write of a physical register is a barrier.
        sees_registers: bool,
        /// Whether the allocator gives a register of a larger value to another value while that
        /// register is dead. If it does not, a value counts whole while any part of it is live.
        counts_parts: bool,
        /// A value of several general registers starts at a multiple of this. Default 1.
        alignment: u32,
        /// The most instructions of a clause that the hardware may run again after a page fault. Their
        /// sources keep their registers until the last of them.
        replayed_clause: u32,
    }

    #[derive(Default)]
    #[serde(default)]
    struct Timing {
        /// The widths that the columns of a list of cycles stand for. An instruction takes the first
        /// column that holds its lanes, or else the last.
        widths: Option<At<Vec<u16>>>,
        width_of: WidthOf,
        /// Whether latencies count from the end of an instruction's issue, and not from its start.
        latency_after_issue: bool,
        /// The number of instructions that can issue in one cycle. Default 1.
        issue_width: Option<At<u8>>,
    }

    #[derive(Default)]
    #[serde(default)]
    struct RegisterFile {
        /// The number of registers in the file.
        count: u32,
        /// The size of one register in bytes.
        bytes: u32,
        /// The file's class: `general`, `flag`, `address`, `accumulator`, `program-counter`, or a
        /// name of your own.
        class: Option<Name>,
        /// The number of registers that an allocator hands out. If it is 0, no virtual register lives
        /// in this file.
        allocatable: u32,
        /// For a file that spills into general registers, as flags do: the cycles that each register
        /// past the limit costs. Without this key, keeping to the limit takes priority over saving
        /// cycles.
        spill_cycles: Option<u16>,
        /// Whether the file's registers come from the same pool as the general ones. Each file then
        /// takes as many as its own peak needs, and a mode limits the sum.
        shares_pool: bool,
        /// The allocatable bytes that the back end keeps for itself.
        reserved: Vec<Name>,
        /// The number of the register that reads as a constant and discards writes.
        null: Option<u32>,
        /// The barrier class of every instruction that touches this file.
        barrier: Barrier,
        /// Whether an access to one register may touch all the others.
        indivisible: bool,
        /// The registers whose writes no memory access may cross, such as a stack pointer.
        guards_memory: Vec<Name>,
    }

    #[derive(Default)]
    #[serde(default)]
    struct Space {
        /// Accesses at offsets below this number of bytes are told apart. By default all accesses may
        /// overlap.
        bytes: Option<u32>,
        /// The precision with which offsets are told apart, in bytes. It is a power of two. Default 1.
        granule: Option<u32>,
        /// Whether nothing in a kernel can write this space.
        read_only: bool,
        /// Whether loads keep their order among themselves too.
        ordered_loads: bool,
        /// The other spaces that may hold the same bytes.
        overlaps: Vec<Name>,
    }

    #[derive(Default)]
    #[serde(default)]
    struct Family {
        /// The cycles until the result may be read: one number, or one for each width.
        latency: Option<At<Cycles>>,
        /// The cycles until the next instruction may issue. Default 1, or 0 with multiple issue.
        issue: Option<At<Cycles>>,
        /// Other latency or issue figures for certain operands. If several variants apply, the later
        /// ones win.
        variants: Vec<Variant>,
        /// The cycles from a store until a load of the same bytes. Default: the latency.
        memory_latency: Option<u16>,
        /// Whether a later write of the same register also waits for the full latency.
        rewrite_waits: bool,
        /// The cycles until a source may be overwritten.
        source_hold: u16,
        /// The worst latency, for a result that the hardware does not wait for. Fillers cover this
        /// latency.
        uninterlocked_latency: Option<At<u16>>,
        /// The functional units that an instruction takes, each with the cycles for which it holds
        /// the unit.
        units: Named<u16>,
        /// The number of issue slots that an instruction takes. Default 1.
        slots: Option<At<u8>>,
        llvm: FamilyCounter,
    }

    #[derive(Default)]
    #[serde(default)]
    struct Variant {
        /// The variant applies when a listed destination is in one of these register files.
        writes: Vec<Name>,
        /// The variant applies when the destination's elements have this size in bytes.
        element_bytes: Option<u8>,
        intel: IntelVariant,
        /// The latency to use in place of the family's.
        latency: Option<At<Cycles>>,
        /// The issue cycles to use in place of the family's.
        issue: Option<At<Cycles>>,
    }

    #[derive(Default)]
    #[serde(default)]
    struct Bypass {
        /// The families of the instructions that produce the result.
        from: Vec<Name>,
        /// The families of the instructions that consume the result.
        to: Vec<Name>,
        /// Limits the bypass to values in this register file.
        file: Option<Name>,
        /// Limits the bypass to this source of the consumer, counted from 0.
        source: Option<u8>,
        /// The latency from the producer to the consumer.
        latency: Option<u16>,
    }

    #[derive(Default)]
    #[serde(default)]
    struct Opcode {
        /// The timing family. It is required unless the opcode is `unsupported`.
        family: Option<Name>,
        /// Opcodes are numbered in the order of this key, and then by name. Give new opcodes the next
        /// number, so that the existing opcodes keep their numbers. Default 0.
        added: u16,
        /// Other spellings of the opcode's name.
        aliases: Vec<Name>,
        /// Whether this machine lacks the opcode. Scheduling it is then an error.
        unsupported: bool,
        barrier: Barrier,
        traits: Vec<Trait>,
        /// The registers and memory spaces that the opcode reads without naming them.
        reads: Vec<Name>,
        /// The registers and memory spaces that the opcode might read. Such a read keeps its order
        /// with writes, but waits for no result.
        may_read: Vec<Name>,
        /// The registers and memory spaces that the opcode writes without naming them.
        writes: Vec<Name>,
        /// The registers and memory spaces that the opcode leaves rubbish in.
        clobbers: Vec<Name>,
        /// The reads, writes and clobbers that happen after the opcode's delay slot has run.
        after_slot: LateEffects,
        /// The opcode's operand lists in assembly, such as `"r2,r2,w2"`. Default in Intel assembly:
        /// `"w,r,r*"`.
        forms: Vec<Name>,
        intel: IntelOpcode,
        llvm: LlvmOpcode,
    }

    #[derive(Default)]
    #[serde(default)]
    struct LateEffects {
        reads: Vec<Name>,
        writes: Vec<Name>,
        clobbers: Vec<Name>,
    }

    #[derive(Default)]
    #[serde(default)]
    struct Mode {
        /// The number of general registers that each thread has.
        registers: u32,
        /// The register limits of other allocatable files, by the files' keys. Default: all their
        /// registers.
        limits: Named<u32>,
        /// The number of threads that share an execution unit.
        threads: u32,
        intel: IntelMode,
    }

    /// A test of an instruction. The instruction matches if every stated key holds.
    #[derive(Default)]
    #[serde(default)]
    struct Pattern {
        /// The instruction has one of these opcodes, or is in one of `families`, or has one of
        /// `traits`.
        opcodes: Vec<Name>,
        /// The instruction is in one of these families, or matches `opcodes` or `traits`.
        families: Vec<Name>,
        /// The instruction has one of these traits, or matches `opcodes` or `families`.
        traits: Vec<Trait>,
        /// The instruction has all of these properties.
        is: Vec<Property>,
        /// The instruction does not match this other pattern.
        except: Option<Box<At<Pattern>>>,
        /// The instruction has this many lanes.
        width: Option<u16>,
        /// The instruction's first operand is this register.
        destination: Option<Name>,
        /// The instruction's destination spans at least this many registers. Only the `second` of a
        /// `filler-between` rule may have this key.
        destination_registers: u8,
        intel: IntelPattern,
    }

    #[derive(Default)]
    #[serde(default)]
    struct Renaming {
        /// The allocatable files whose registers may be renamed.
        files: Vec<Name>,
        /// The registers that no value may leave or enter.
        avoid: Vec<Name>,
        /// An operand of several registers keeps its alignment, up to this many registers. Default:
        /// the operand's size.
        alignment: Option<At<u32>>,
        /// The opcodes whose result may take exactly the bytes of a source. Renaming makes no other
        /// opcode's result overlap a source.
        in_place: Option<Pattern>,
        /// The full barriers that touch only what the description states. Any other full barrier may
        /// read every register.
        described: Option<Pattern>,
        /// The files whose writes may change which lanes run.
        mask_files: Vec<Name>,
        /// Whether a kernel of a program binary may be given a mode with fewer registers. Its values must
        /// then be free to take any register that is not avoided, and every mode must have the same waits.
        takes_smaller_mode: bool,
        /// The registers of other files that a smaller mode lacks. A kernel that uses one keeps its mode.
        ties_to_mode: Vec<Name>,
    }

    #[derive(Default)]
    #[serde(default)]
    struct Throughput {
        /// The number of threads that run at once. A register mode states its own number. Default: 1.
        threads: u32,
        /// The cycles until the result of a load that misses every cache may be read.
        miss_latency: u16,
        /// The opcodes of the loads that may miss.
        may_miss: Option<Pattern>,
        /// The pipes that the threads share. An instruction that matches none of them delays only its
        /// own thread.
        pipes: Named<SharedPipe>,
    }

    #[derive(Default)]
    #[serde(default)]
    struct SharedPipe {
        /// The patterns for the instructions that run in this pipe.
        matches: Patterns,
        /// The pipe's priority. An instruction takes the pipe of the lowest rank that it matches.
        rank: u8,
        /// The number of identical pipes. Default: 1.
        count: Option<u8>,
        /// The number of 32-bit lanes that one pipe takes in each cycle. A 64-bit lane counts twice.
        lanes: u16,
    }

    #[derive(Default)]
    #[serde(default)]
    struct Spills {
        /// The opcodes that store to the memory where spilled registers are kept.
        stores: Option<Pattern>,
        /// The opcodes that load from the memory where spilled registers are kept.
        loads: Option<Pattern>,
    }

    /// A rule: the instruction or pair that it matches, and what must then hold.
    #[derive(Default)]
    #[serde(default)]
    struct Rule {
        /// The patterns for the instruction, or for the first of a pair. An empty list turns the rule
        /// off.
        matches: Patterns,
        /// The patterns for the second instruction of a pair.
        second: Option<Patterns>,
        /// Whether the second instruction may also come before the first.
        either_order: bool,
        /// How many instructions after the first the second may be, where 1 is the very next.
        /// Default: any distance.
        within: Option<u8>,
        /// The instructions that `within` counts. Both instructions of the pair must be among them.
        /// Default: all.
        among: Patterns,
        /// The operands of the first instruction, and then of the second, that must have a register
        /// in common for the pair to match.
        shares: Option<At<Vec<Operands>>>,
        must: Must,
        intel: IntelRule,
    }
}
