//! The keys under `llvm`.

use super::values::{Name, Named};

sections! {
    /// How LLVM's MIR names things. In a name pattern, `*` matches any text and `#` matches a number.
    #[derive(Default)]
    #[serde(default)]
    struct Mir {
        /// The target features that a function must have turned on, for its `target-cpu` to select this
        /// machine. Among machines for one CPU, the one that asks for most wins.
        features: Vec<String>,
        /// The opcode of an instruction that matches no pattern. Nothing moves across such an
        /// instruction.
        boundary: Option<Name>,
        /// The registers whose writes nothing moves across.
        boundary_registers: Vec<Name>,
        /// The register classes.
        classes: Named<Class>,
        /// The sub-register indices, keyed by name pattern. The number in a name counts in units of
        /// `bytes`, and `_` joins neighbours, as in `sub2_sub3`.
        sub_registers: Named<SubRegister>,
        /// The suffixes that may follow a physical register's name, after `_`, to name a part of the
        /// register.
        suffixes: Vec<String>,
        /// The implicit operands that LLVM writes under one name but reads only under a shorter name,
        /// each with that shorter name.
        implicit_names: Named<String>,
        /// The memory spaces of each address space, by its number. An address space that is not
        /// listed may be in any memory space.
        address_spaces: Named<Vec<Name>>,
        /// The flags that mark a load which no earlier store overlaps.
        unclobbered: Vec<String>,
        /// Whether different stack slots and global variables are told apart.
        distinct_objects: bool,
        /// The key of `machineFunctionInfo` that gives the most threads that can run.
        most_threads: Option<String>,
        /// The function attributes that ask for a least number of threads.
        least_threads: Vec<Attribute>,
        /// The key of `machineFunctionInfo` that is `false` for a function that other functions call.
        is_entry: Option<String>,
        /// The general registers that a called function must save before it uses them.
        callee_saved: Vec<Name>,
        /// The function attributes that limit the number of general registers.
        most_registers: Vec<Attribute>,
    }

    /// A set of register classes that lie in one register file.
    struct Class {
        /// The patterns for the classes' names. A number in a name is the size in bits. Without a
        /// number, the size is that of `registers`.
        matches: Vec<String>,
        /// The number of registers in a value, where the class's name does not say. Default 1.
        registers: Option<u16>,
        /// The register file that holds values of these classes.
        file: Name,
        /// The registers that a value takes are rounded up to a multiple of their next power of two,
        /// or of this number if it is smaller. Default 1.
        alignment: Option<u16>,
    }

    struct SubRegister {
        /// The offset in bytes at which the sub-register starts. Default 0.
        start: Option<u16>,
        /// The size of the sub-register in bytes.
        bytes: u16,
    }

    /// A number in a function's attribute.
    struct Attribute {
        /// The name of the attribute.
        name: String,
        /// The position of the number among the attribute's comma-separated fields, counted from 0.
        field: Option<u8>,
        /// The number is divided by this, and rounded up.
        per: Option<u32>,
        /// The number to use for a function without the attribute.
        default: Option<u32>,
    }

    /// How LLVM's inserted waits treat a family.
    #[derive(Default)]
    #[serde(default)]
    struct FamilyCounter {
        /// The counter by which the family's results are waited for. They arrive in order with the
        /// counter's other results.
        counter: Option<Name>,
        /// Whether the family's results may overtake others. While such a result is in flight, every
        /// wait is for the whole counter.
        overtakes: bool,
        /// The cycles that it costs to start a clause, which is to issue an instruction of this
        /// family after any other kind.
        clause_cycles: u8,
    }

    /// The keys that map LLVM's opcodes to this opcode.
    #[derive(Default)]
    #[serde(default)]
    struct LlvmOpcode {
        /// The names in MIR that the opcode stands for, where `*` matches any text.
        names: Vec<String>,
    }
}
