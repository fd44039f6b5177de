//! The tables of a machine after inheritance and validation, as plain data that can be a `static`.
//!
//! Most fields hold the description's key of the same name, which `compile/schema/` documents. Names
//! are replaced by indices or bit sets.

use std::borrow::Cow;

pub type Text = Cow<'static, str>;
pub type List<T> = Cow<'static, [T]>;

/// The most register files that may hold virtual registers. Those files come first, with the general
/// file at index 0.
pub const MAX_ALLOCATABLE_FILES: usize = 4;
/// The most aliases of registers.
pub const MAX_ALIASES: usize = 256;
/// The most issue slots and functional units, counted together.
pub const MAX_UNITS: usize = 16;
pub const MAX_COUNTERS: usize = 4;
pub const MAX_WIDTHS: usize = 8;
/// The most pipes that a scoreboard may have.
pub const MAX_PIPES: usize = 8;
pub const MAX_TOKENS: usize = 32;
pub const MAX_WAIT_RULES: usize = 16;
/// The most entries of `[rules]` that may ask for a wait.
pub const MAX_PAIR_WAITS: usize = 8;
/// A number of cycles for each of [`Tables::widths`].
pub type ByWidth = [u16; MAX_WIDTHS];

/// Declares table types, and implements `Literal` so that the generator can write their values as Rust.
macro_rules! table_types {
    () => {};
    ($(#[$meta:meta])* struct $name:ident { $($(#[$doc:meta])* $field:ident: $type:ty,)* } $($rest:tt)*) => {
        $(#[$meta])*
        #[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
        pub struct $name { $($(#[$doc])* pub $field: $type,)* }

        #[cfg(feature = "generate")]
        impl crate::generate::Literal for $name {
            fn literal(&self) -> proc_macro2::TokenStream {
                let names = [$(quote::format_ident!("{}", stringify!($field))),*];
                let values = [$(self.$field.literal()),*];
                crate::generate::struct_literal(stringify!($name), &names, &values)
            }
        }
        table_types!($($rest)*);
    };
    ($(#[$meta:meta])* enum $name:ident { $($(#[$doc:meta])* $variant:ident,)* } $($rest:tt)*) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[cfg_attr(feature = "compile", derive(serde::Deserialize), serde(rename_all = "kebab-case"))]
        #[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
        pub enum $name { $($(#[$doc])* $variant,)* }

        #[cfg(feature = "generate")]
        impl crate::generate::Literal for $name {
            fn literal(&self) -> proc_macro2::TokenStream {
                let variant = quote::format_ident!("{}", format!("{self:?}"));
                quote::quote!(tables::$name::#variant)
            }
        }
        table_types!($($rest)*);
    };
}

table_types! {
    struct Tables {
        name: Text,
        /// A hash of the opcodes' names, which tells one machine's opcodes from another's at run time.
        fingerprint: u16,
        platforms: List<Text>,
        /// The register files, followed by the memory spaces.
        files: List<File>,
        aliases: List<Alias>,
        /// Whether the name of some file or alias ends in a digit.
        has_numbered_names: bool,
        widths: List<u16>,
        width_of: WidthOf,
        /// The number of units of each kind. It is empty on a single-issue machine without units.
        units: List<u8>,
        families: List<Family>,
        bypasses: List<Bypass>,
        opcodes: List<Opcode>,
        filler: Option<u16>,
        /// The opcode after which no code runs.
        end_of_thread: Option<u16>,
        /// The opcode of an instruction that does nothing but wait for a fence.
        fence_wait: Option<u16>,
        /// The names of the pipes that an instruction may be put in.
        pipes: List<Text>,
        /// The registers that a called function must save before it uses them.
        callee_saved: List<Span>,
        syntax: Option<Syntax>,
        /// For each adjacency rule, the fewest bytes that the second instruction's destination must
        /// reach for the rule to apply, counted from the start of its first register.
        adjacency_bytes: List<u32>,
        /// The register modes, with the fewest registers first.
        modes: List<Mode>,
        assembly: Assembly,
        /// The message rules, with the most specific first.
        messages: List<Message>,
        scoreboard: Option<Scoreboard>,
        rules: List<Rule>,
        /// For each opcode, the positions in `rules` of the rules whose first instruction it may be.
        /// Rules about waits are left out.
        rules_by_opcode: List<List<u16>>,
        /// The instruction options that patterns name. Each has the bit of its position in this list,
        /// and those past the last bit share that bit.
        options: List<Text>,
        banks: Option<Banks>,
        renaming: Renaming,
        /// This is `None` for a machine that runs one thread at a time.
        throughput: Option<Throughput>,
        exact_forms: List<ExactForm>,
        /// The opcodes that store spilled registers, sorted. `spill_loads` has those that load them.
        spill_stores: List<u16>,
        spill_loads: List<u16>,
        targets: List<Target>,
        mir: Mir,
        /// Whether some family has a wait counter or a clause cost, which need a clock of their own.
        has_counters: bool,
        /// The general registers of each mode that are left for the allocator's gaps.
        spare_registers: u32,
        lendable_registers: u32,
        keeps_threads: bool,
        allocator_sees_registers: bool,
        /// Whether each register of a value counts only while that register is live.
        counts_parts: bool,
        /// A value of several general registers starts at a multiple of this.
        register_alignment: u32,
        /// The sources of up to this many adjacent instructions of a clause stay live until the last of them.
        replayed_clause: u32,
    }

    struct Mir {
        /// The name patterns, each with its opcode. The first that matches wins.
        opcodes: List<Number>,
        features: List<Text>,
        boundary: Option<u16>,
        boundary_registers: List<Span>,
        classes: List<Class>,
        sub_registers: List<SubRegister>,
        suffixes: List<Text>,
        /// The long names of implicit operands, each with the length that it is cut to.
        implicit_names: List<Number>,
        address_spaces: List<AddressSpace>,
        unclobbered: List<Text>,
        distinct_objects: bool,
        most_threads: Option<Text>,
        least_threads: List<Attribute>,
        is_entry: Option<Text>,
        most_registers: List<Attribute>,
    }

    struct Class {
        pattern: Text,
        file: u8,
        alignment: u16,
        registers: u16,
    }

    struct SubRegister {
        pattern: Text,
        start: u16,
        bytes: u16,
    }

    struct AddressSpace {
        number: Text,
        /// A bit for each memory space that the address space may be in.
        files: u64,
    }

    struct Attribute {
        name: Text,
        field: u8,
        per: u32,
        default: Option<u32>,
    }

    /// A register file or a memory space.
    struct File {
        name: Text,
        class: Text,
        count: u32,
        bytes: u32,
        allocatable: u32,
        spill_cycles: Option<u16>,
        /// Whether the file takes its registers from those of the general file's mode.
        shares_pool: bool,
        reserved: List<Span>,
        null: Option<u32>,
        barrier: Barrier,
        indivisible: bool,
        guards_memory: List<Span>,
        /// The file's size if its accesses need no special treatment. It is 0 if the file has a null
        /// register, is a barrier, is indivisible, guards memory or is a memory space.
        plain_bytes: u32,
        memory: bool,
        read_only: bool,
        ordered_loads: bool,
        /// The log2 of the number of bytes that are tracked as a unit.
        granule_shift: u8,
        overlaps: List<u8>,
    }

    /// A range of bytes in a file.
    #[derive(Copy)]
    struct Span {
        file: u8,
        start: u32,
        end: u32,
    }

    struct Alias {
        name: Text,
        span: Span,
    }

    struct Family {
        name: Text,
        /// The latency, counted from the start of issue.
        latency: ByWidth,
        issue: ByWidth,
        variants: List<Variant>,
        memory_latency: Option<u16>,
        rewrite_waits: bool,
        source_hold: u16,
        interlocked: bool,
        holds: List<Hold>,
        counter: Option<u8>,
        overtakes: bool,
        clause_cycles: u8,
    }

    struct Variant {
        /// A bit for each file that a destination may be in. 0 matches any instruction.
        writes: u64,
        element_bytes: Option<u8>,
        repeats: Option<u8>,
        latency: Option<ByWidth>,
        issue: Option<ByWidth>,
    }

    /// A claim on `count` of the units `first..end`, which are held for `cycles`.
    #[derive(Copy)]
    struct Hold {
        first: u8,
        end: u8,
        count: u8,
        cycles: u16,
    }

    struct Bypass {
        from: List<u16>,
        to: List<u16>,
        file: Option<u8>,
        source: Option<u8>,
        latency: u16,
    }

    struct Opcode {
        name: Text,
        aliases: List<Text>,
        family: u16,
        supported: bool,
        barrier: Barrier,
        /// A bit for each [`Trait`].
        traits: u32,
        effects: List<Effect>,
        lane_elements: u8,
        /// A bit for each adjacency rule in which the opcode comes first.
        leads: u8,
        /// A bit for each adjacency rule in which the opcode comes second.
        follows: u8,
        forms: List<Form>,
        /// A bit for each [`Role`] in the opcode's forms.
        roles: u16,
        condition_flag: ConditionFlag,
        /// Whether the opcode touches only its operands, is tied to no neighbour, and takes no bypass
        /// that is limited to one source.
        plain: bool,
    }

    /// An access that an opcode makes without naming it as an operand.
    #[derive(Copy)]
    struct Effect {
        span: Span,
        access: Access,
        /// Whether the access happens after the delay slot.
        late: bool,
    }

    /// One operand list of an opcode in assembly.
    struct Form {
        operands: List<FormOperand>,
        /// Whether the last operand stands for any number of operands.
        is_open: bool,
        implied: List<Effect>,
    }

    struct FormOperand {
        role: Role,
        registers: u8,
        extents: List<Extent>,
    }

    /// A run of bytes that an operand touches although its text does not show them.
    struct Extent {
        factors: List<Factor>,
        times: u16,
        whole_registers: bool,
        replaces_region: bool,
        /// If given, the extent applies only in this file. `types` likewise limits it to some types.
        file: Option<u8>,
        types: List<Text>,
    }

    #[derive(Copy)]
    struct Mode {
        /// The register limit of each allocatable file. The general file always has one.
        registers: [Option<u32>; MAX_ALLOCATABLE_FILES],
        threads: u32,
        tokens: Option<u8>,
    }

    struct Assembly {
        scoreboard: bool,
        prologue: Option<Prologue>,
        denormal_mode: Option<DenormalMode>,
        /// The extents that apply to every operand of their register file.
        extents: List<Extent>,
        /// The shared functions whose second payload has its length in the instruction itself.
        stated_lengths: List<Text>,
        /// The newest audited device, as the parts of its version, or empty. `audited_format` has the
        /// same form.
        audited_device: List<u32>,
        audited_format: List<u32>,
        lengths: List<Length>,
        layouts: List<Layout>,
        window: Option<Window>,
        return_offset: u32,
        control_words: List<List<BitTest>>,
        returns_twice: List<Text>,
        pc_relative: List<Text>,
        linker_calls: List<Text>,
        private_callees: List<Text>,
        functions: List<Number>,
        spellings: List<Number>,
        descriptor: Descriptor,
        unknown_message: Option<u16>,
    }

    struct Prologue {
        label: Text,
        until: Span,
    }

    struct Window {
        outputs: Span,
        locals: Span,
        inputs: Span,
    }

    /// A pattern, which an instruction matches if it passes `tests` and does not pass `except`.
    struct Pattern {
        tests: Tests,
        except: Option<Tests>,
    }

    /// The tests of a pattern. An instruction passes if every stated test holds.
    struct Tests {
        /// The opcodes that match, sorted. `None` matches any opcode.
        opcodes: Option<List<u16>>,
        /// A bit for each matching pipe of the scoreboard. 0 matches any pipe.
        pipes: u8,
        width: Option<u16>,
        /// The bit of an entry of [`Tables::options`], or 0.
        option: u16,
        /// A bit for each [`Property`] that the instruction must have.
        properties: u16,
        flat_source: Option<u8>,
        destination: Option<Span>,
        /// This set of types and the two below each have a bit for each entry of [`TYPES`].
        destination_types: Option<u64>,
        source_types: Option<u64>,
        operand_types: Option<u64>,
    }

    /// A requirement on an instruction, or on a pair of instructions.
    struct Rule {
        name: Text,
        matches: List<Pattern>,
        /// The patterns for the second instruction of a pair. It is empty for a rule about one
        /// instruction.
        second: List<Pattern>,
        /// The instructions that `within` counts. An empty list stands for all instructions.
        among: List<Pattern>,
        /// How far after the first instruction the second may be. `None` stands for any distance and
        /// either order.
        within: Option<u8>,
        /// The operands of the first instruction and of the second that have a register in common.
        shares: Option<[Operands; 2]>,
        must: Must,
        line_bytes: u16,
        pipe: u8,
    }

    struct Scoreboard {
        tokens: u8,
        longest_distance: u8,
        /// The letter for a distance in all pipes.
        all_letter: Text,
        /// The pairs that a line can hold if it takes no token.
        pairs: Pairs,
        /// The pipes, in the order in which they are tried.
        pipes: List<Pipe>,
        /// A bit for each in-order pipe.
        in_order_pipes: u8,
        /// A bit for each file whose results always need a wait. `ordered_files` has a bit for each
        /// file whose results the hardware itself waits for.
        waited_files: u64,
        ordered_files: u64,
        lenient_files: u64,
        granule: u8,
        shared_sources: bool,
        end_takes_token: bool,
        rules: List<WaitRule>,
        by_opcode: List<OpcodeWaits>,
    }

    struct Pipe {
        name: Text,
        kind: PipeKind,
        matches: List<Pattern>,
        letter: Text,
        in_flight: u8,
        source_types: List<Text>,
        /// For a pipe with tokens, the pairs that its instructions can hold.
        pairs: Pairs,
        chains_share_token: bool,
    }

    /// The distances that can be encoded beside each use of a token. Each is a set of the bits
    /// [`Pairs::IMPLIED`], [`Pairs::ALL`], and one for each pipe.
    #[derive(Copy)]
    struct Pairs {
        set: u16,
        result: u16,
        sources: u16,
    }

    struct WaitRule {
        /// A bit for each file. If `reads` or `writes` has any, the rule applies only to an
        /// instruction that reads or writes such a file.
        reads: u64,
        writes: u64,
        pipes: bool,
        next: bool,
        tokens: bool,
        required: bool,
        /// A bit for each pipe for which the wait is required.
        required_pipes: u8,
    }

    #[derive(Copy)]
    struct OpcodeWaits {
        /// The opcode's pipe, unless that depends on the operands.
        pipe: Option<u8>,
        /// A bit for each wait rule that may apply to the opcode. `awaited` has a bit for each wait
        /// rule that waits for its result.
        rules: u16,
        awaited: u16,
    }

    #[derive(Copy)]
    struct Banks {
        count: u32,
        run: u32,
        bundles: u32,
        /// The number of registers in a group, or 0 if the whole file is one group.
        group: u32,
        ports: u8,
        cycles: u8,
    }

    struct Renaming {
        /// A bit for each file whose registers may be renamed.
        files: u64,
        avoided: List<Span>,
        alignment: u32,
        /// A bit for each file whose writes may change which lanes run.
        mask_files: u64,
        /// The opcodes whose result may take exactly the bytes of a source. This list and `described`
        /// are sorted.
        in_place: List<u16>,
        described: List<u16>,
        takes_smaller_mode: bool,
        /// A kernel that touches one of these registers keeps its mode.
        ties_to_mode: List<Span>,
    }

    /// How the threads of one execution unit share its pipes.
    struct Throughput {
        /// The number of threads, on a machine without register modes.
        threads: u32,
        /// The latency of a load that misses every cache.
        miss_latency: u16,
        /// The sorted opcodes of the loads that may miss.
        may_miss: List<u16>,
        /// An instruction runs in the first pipe that it matches.
        pipes: List<SharedPipe>,
    }

    struct SharedPipe {
        name: Text,
        matches: List<Pattern>,
        /// The number of identical pipes.
        count: u8,
        /// The number of 32-bit lanes that one of them takes in each cycle.
        lanes: u16,
    }

    /// The bits of a control register that make floats keep their denormals.
    struct DenormalMode {
        register: Span,
        bits: u32,
    }

    /// Another way to write an instruction, which gives the same bits in another pipe.
    struct ExactForm {
        name: Text,
        matches: List<Pattern>,
        /// The scoreboard's pipe that the new form runs in.
        pipe: u8,
        /// The entry of [`TYPES`] that the destination and the source then have.
        operand_type: u8,
    }

    /// A device that program binaries are made for.
    struct Target {
        product: u32,
        assembler: Text,
    }

    /// The bytes that a message uses. A size of 0 means that the layout does not state that size.
    struct Layout {
        functions: List<Text>,
        tests: List<BitTest>,
        payload: u8,
        data: u8,
        payload_bytes: u16,
        result_bytes: u16,
        /// Each field's value picks a factor of `result_bytes`.
        times: List<BitTest>,
    }

    struct Length {
        functions: List<Text>,
        tests: List<BitTest>,
        result: u32,
    }

    struct Number {
        name: Text,
        value: u32,
    }

    struct Descriptor {
        payload: Bits,
        result: Bits,
        second_payload: Bits,
        function: Bits,
        end_of_thread: Bits,
    }

    /// A field of a descriptor.
    #[derive(Copy)]
    struct Bits {
        low: u8,
        width: u8,
    }

    struct Message {
        functions: List<Text>,
        tests: List<BitTest>,
        opcode: u16,
        range: Option<MessageRange>,
    }

    struct BitTest {
        bits: Bits,
        values: List<u32>,
    }

    #[derive(Copy)]
    struct MessageRange {
        start: Bits,
        log2_length: Bits,
        unit: u32,
    }

    /// The instructions that may not move across an instruction.
    enum Barrier {
        #[default]
        None,
        /// No memory access may move across it.
        Memory,
        /// No instruction may move across it.
        Full,
    }

    /// The requirement that a rule places on the instruction or the pair that it matches.
    enum Must {
        /// Turns off an inherited rule.
        Nothing,
        /// Nothing moves across the instruction, and it keeps its registers.
        #[default]
        Stay,
        /// The instruction stays in place, and so does the instruction after it.
        StayWithNext,
        /// The instruction stays in place, and so does the instruction before it.
        StayWithPrevious,
        /// Every instruction of the matching instruction's block stays in place.
        StayWithBlock,
        /// The instruction may move, but the instruction after it moves with it.
        MoveWithNext,
        /// The first instruction that reads the matching instruction's result stays in place.
        HoldFirstReader,
        /// No new order and no new register may make a match that the input does not have.
        NotArise,
        /// The two instructions are never adjacent. The machine's filler separates them if no other
        /// instruction can.
        FillerBetween,
        /// The first instruction is a dummy. The registers that it writes keep their old values, and
        /// `verify` requires no wait of it.
        ChangeNothing,
        /// The pair lies within one aligned run of `line_bytes` bytes of the code.
        ShareLine,
        /// A line that only waits stands between the two instructions, if the input has such a line
        /// there.
        KeepLineBetween,
        /// The second instruction waits until the first is done.
        WaitForResult,
        /// The second instruction waits until the first has read its sources.
        WaitForSources,
        /// The second instruction waits until the first is done, or until the first has read its
        /// sources and a move in `intel.pipe` has then read the last of them again.
        RereadSources,
        /// The second instruction does not itself hold a wait for the first. Such a wait goes on a
        /// line before it.
        WaitOnOwnLine,
        /// The second instruction may not wait for the first merely by taking the first's token.
        FreeTokenFirst,
    }

    /// Some of an instruction's operands.
    enum Operands {
        #[default]
        Destination,
        Sources,
        Source0,
        Source1,
        Source2,
        /// Each source, compared with the other instruction's source of the same position and type.
        EachSource,
    }

    /// A property that a pattern may require of an instruction.
    enum Property {
        /// The instruction has a predicate.
        #[default]
        Predicated,
        /// The instruction runs whichever lanes are switched on.
        Unmasked,
        /// The instruction's first lane is not lane 0.
        UpperLanes,
        /// The instruction is the first of its kernel.
        First,
        /// The instruction is the first of its block.
        Entered,
        /// The instruction is the same as the instruction before it.
        Repeated,
        /// The instruction's operands all start at one place in the general file, and have one type.
        SameOperands,
        /// The instruction's first source is not a register.
        Immediate,
        /// The next instruction must stay directly after this instruction.
        Joined,
        /// The instruction is joined to the next instruction, or the previous instruction is joined
        /// to it.
        Grouped,
        /// The instruction is in a block that some lanes may skip. Only rules about waits can test
        /// this.
        Divergent,
        /// The instruction writes flag bytes that nothing later in its block uses, and a later
        /// instruction of the block reads other bytes of that flag register.
        LeavesFlag,
        /// The instruction copies bits unchanged into adjacent elements of the general file. They come
        /// from a constant, from one element, or from the same bytes of other general registers.
        PlainCopy,
        /// The instruction's predicate chooses between two sources that a plain copy could have, and its
        /// kernel has set the mode that keeps denormals.
        PlainChoice,
    }

    /// How a scoreboard knows that an instruction is done.
    enum PipeKind {
        /// The pipe runs in order, so an instruction is waited for by how many instructions of the
        /// pipe have issued since.
        #[default]
        InOrder,
        /// An instruction of the pipe is waited for by a token.
        Tokens,
        /// An instruction of the pipe is never waited for, and counts in no distance.
        Uncounted,
    }

    /// The width that selects the column in a list of cycles.
    enum WidthOf {
        #[default]
        Instruction,
        /// The kernel's dispatch width, and not the instruction's own.
        Dispatch,
    }

    /// The assembly language of a machine.
    enum Syntax {
        #[default]
        Intel,
        Sparc,
        Mir,
    }

    enum Access {
        #[default]
        Read,
        /// Is ordered as a read, but waits for no result.
        MayRead,
        Write,
        /// Leaves rubbish behind, so two clobbers may swap.
        Clobber,
    }

    /// A property of an opcode.
    enum Trait {
        /// Copies its only source to its only destination.
        #[default]
        Copy,
        /// Sends a message to a shared unit. The parts of a message that is split by lane are kept
        /// together.
        Message,
        /// Transfers control.
        Branch,
        /// Always transfers control, unless it is predicated.
        Unconditional,
        /// Is a branch that either all lanes take or none does.
        Uniform,
        /// Jumps to the branch that closes a loop, and the lanes that jump do not go round again.
        LeavesLoop,
        /// Returns to the instruction after a call.
        Return,
        /// Calls a function, and control comes back.
        Call,
        /// Has a delay slot: the next instruction runs before control is transferred.
        DelaySlot,
        /// Stays directly after the delay slot of a call, where the callee looks for it.
        FollowsCall,
        /// Is never moved into a delay slot.
        NotInSlot,
        /// Emits no code and is left out of the dependence graph, like a phi.
        Dummy,
        /// Starts the lifetime of a virtual register.
        Marker,
        /// May take an operand from, or leave its result in, the accumulator.
        Accumulates,
        /// A run of instructions with this trait stays adjacent and in order.
        Sequence,
        /// Leaves rubbish in its sources.
        ClobbersSources,
        /// Its destinations may keep some of their old bytes.
        KeepsDestinations,
        /// Reads the whole of each virtual source, whatever part is named.
        ReadsWholeSources,
        /// Writes all its lanes even into a smaller virtual register, and is then a full barrier.
        Overruns,
        /// Is a conditional move: its destination gets its last source, or else keeps its old value.
        Selects,
        /// Moves to a new register window.
        OpensWindow,
        /// Moves back to the previous register window.
        ClosesWindow,
        /// Its predicate picks a source, so every lane is written.
        ChoosesByPredicate,
        /// Writes its result before it has read all its sources, so the two get different registers.
        WritesEarly,
    }

    /// The use that an instruction makes of one operand of its text.
    enum Role {
        #[default]
        Read,
        Write,
        ReadWrite,
        /// A destination. If it is null and no flag is written, the instruction waits for a fence.
        Sink,
        /// The target of a jump: a label, or a register that is read.
        Target,
        /// A target for which a number is an address, and not an offset.
        Address,
        /// A message's reply. `Payload` is the message's data, and `Descriptor` a word that gives
        /// their lengths.
        Result,
        Payload,
        Descriptor,
        /// A target that is taken only while no lane runs.
        Skip,
        /// A label that only marks where a construct ends.
        End,
        /// The tokens to wait for on the scoreboard. The instruction does nothing but wait.
        Tokens,
    }

    /// A factor of an operand's size.
    enum Factor {
        /// The instruction's width.
        #[default]
        Lanes,
        /// The size of the operand's type.
        Element,
        /// The first number of a suffix such as `.8x4`.
        Depth,
        /// The second number of a suffix such as `.8x4`.
        Repeats,
    }

    /// The effect of a condition modifier on the flag that it names.
    enum ConditionFlag {
        #[default]
        Written,
        /// The flag is named, but not written.
        Untouched,
    }
}

impl Syntax {
    pub fn name(self) -> &'static str {
        match self {
            Self::Intel => "intel",
            Self::Sparc => "sparc",
            Self::Mir => "mir",
        }
    }
}

/// The types of operands, each with the bytes that one lane may touch.
#[rustfmt::skip]
pub const TYPES: [(&str, u8); 37] = [
    ("d", 4), ("f", 4), ("ud", 4), ("uw", 2), ("w", 2), ("q", 8), ("uq", 8), ("hf", 2), ("df", 8),
    ("b", 1), ("ub", 1), ("bf", 2), ("v", 4), ("uv", 4), ("vf", 4), ("tf32", 4), ("nf", 8),
    ("bf8", 1), ("hf8", 1), ("qf", 1), ("s64", 8), ("u64", 8), ("f64", 8), ("s32", 4), ("u32", 4),
    ("f32", 4), ("s16", 2), ("u16", 2), ("f16", 2), ("s8", 1), ("u8", 1), ("s4", 1), ("u4", 1),
    ("s2", 1), ("u2", 1), ("s1", 1), ("u1", 1),
];

impl Property {
    pub const fn bit(self) -> u16 {
        1 << self as u16
    }
}

impl Rule {
    /// Returns whether one of the rule's patterns names this property.
    pub fn asks_for(&self, property: Property) -> bool {
        let patterns = self.matches.iter().chain(&*self.second).chain(&*self.among);
        let mut tests = patterns.flat_map(|it| it.except.iter().chain([&it.tests]));
        tests.any(|it| it.properties & property.bit() != 0)
    }
}

impl Must {
    /// Returns whether the requirement is about the waits between a pair.
    pub fn is_wait(self) -> bool {
        self >= Self::WaitForResult
    }
}

impl Pairs {
    pub const IMPLIED: u16 = 1 << MAX_PIPES;
    pub const ALL: u16 = 2 << MAX_PIPES;
}

impl Role {
    pub fn is_written(self) -> bool {
        matches!(self, Self::Write | Self::ReadWrite | Self::Sink | Self::Result)
    }

    pub fn is_read(self) -> bool {
        !self.is_written() || self == Self::ReadWrite
    }

    pub fn is_target(self) -> bool {
        matches!(self, Self::Target | Self::Address | Self::Skip | Self::End)
    }
}

impl Form {
    /// Returns whether the form fits an instruction with `count` operands.
    pub fn takes(&self, count: usize) -> bool {
        count == self.operands.len() || (self.is_open && count + 1 >= self.operands.len())
    }

    /// Returns the form's operands in order. In an open form, the last operand repeats without end.
    pub fn each(&self) -> impl Iterator<Item = &FormOperand> + Clone {
        self.operands
            .iter()
            .chain(self.operands.last().filter(|_| self.is_open).into_iter().cycle())
    }
}

impl Opcode {
    #[inline]
    pub fn is(&self, property: Trait) -> bool {
        self.traits & (1 << property as u32) != 0
    }

    /// Returns whether some operand of some form has this role.
    pub fn has(&self, role: Role) -> bool {
        self.roles & (1 << role as u16) != 0
    }

    pub fn form_for(&self, operands: usize) -> Option<&Form> {
        self.forms.iter().find(|form| form.takes(operands))
    }
}

impl File {
    #[inline]
    pub fn total_bytes(&self) -> u32 {
        self.count * self.bytes
    }

    /// Returns whether it is a gain to use fewer of this file's registers than the limit allows.
    pub fn is_minimised(&self) -> bool {
        self.spill_cycles.is_none()
    }

    /// Returns the number of bytes that a register allocator may hand out.
    pub fn allocatable_bytes(&self) -> u32 {
        let reserved: u32 = self.reserved.iter().map(|span| span.end - span.start).sum();
        (self.allocatable * self.bytes).saturating_sub(reserved)
    }
}

impl Bits {
    pub fn mask(self) -> u32 {
        (((1u64 << self.width) - 1) << self.low) as u32
    }

    pub fn of(self, word: u32) -> u32 {
        (word & self.mask()) >> self.low
    }
}

impl BitTest {
    pub fn all_hold(tests: &[Self], word: u32) -> bool {
        tests.iter().all(|test| test.values.contains(&test.bits.of(word)))
    }
}

impl Tables {
    /// Returns the span that covers a whole file.
    pub fn whole(&self, file: u8) -> Span {
        Span { file, start: 0, end: self.files[usize::from(file)].total_bytes() }
    }

    /// Returns the general file, followed by the other files that hold virtual registers.
    pub fn allocatable_files(&self) -> impl Iterator<Item = &File> {
        let others = self.files.iter().skip(1).take_while(|file| file.allocatable > 0);
        self.files.first().into_iter().chain(others)
    }

    #[inline]
    pub fn renames(&self, file: u8) -> bool {
        self.renaming.files >> file & 1 != 0
    }

    /// Returns the pipe that an opcode always runs in, or `None` if that depends on its operands.
    #[inline]
    pub fn pipe_of(&self, opcode: u16) -> Option<u8> {
        self.scoreboard.as_ref()?.by_opcode[usize::from(opcode)].pipe
    }

    /// Returns the bit that stands for an option in patterns, or 0 if no pattern names the option.
    pub fn option_bit(&self, option: &str) -> u16 {
        let position = self.options.iter().position(|it| it == option);
        position.map_or(0, |at| 1 << at.min(u16::BITS as usize - 1))
    }

    /// Returns how many registers of a file may hold values, if the kernel has `general` general
    /// registers. A mode may have more general registers than an allocator hands out by default.
    pub fn usable_registers(&self, file: usize, general: u32) -> u32 {
        let allocatable = self.files[file].allocatable;
        let of_modes = self.modes.iter().filter_map(|mode| mode.registers[0]);
        if file == 0 { general.min(of_modes.fold(allocatable, u32::max)) } else { allocatable }
    }

    pub fn file_of_class(&self, class: &str) -> Option<u8> {
        self.files.iter().position(|file| file.class == class).map(|at| at as u8)
    }

    /// Finds the bytes of a register such as `r10`, an alias such as `sp` or `o3`, or a whole file
    /// such as `r`.
    pub fn register(&self, name: &str) -> Option<Span> {
        let named = |name: &str| {
            let file = self.files.iter().position(|file| !file.memory && file.name == name);
            let alias = || self.aliases.iter().find(|alias| alias.name == name).map(|it| it.span);
            file.map(|file| self.whole(file as u8)).or_else(alias)
        };
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
        if (stem.len() == name.len() || self.has_numbered_names)
            && let Some(span) = named(name)
        {
            return Some(span);
        }
        let group = named(stem)?;
        let bytes = self.files[usize::from(group.file)].bytes;
        let number: u32 = name[stem.len()..].parse().ok()?;
        let start = number.checked_mul(bytes)?.checked_add(group.start)?;
        (start < group.end).then(|| Span { file: group.file, start, end: start + bytes })
    }
}
