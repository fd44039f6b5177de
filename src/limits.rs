//! Sizes past which input is refused, so that time and memory stay bounded.

pub const FILE_BYTES: usize = 128 << 20;
pub const FILE_INSTRUCTIONS: usize = 2_000_000;
pub const FILE_OPERANDS: usize = 6_000_000;
/// Blocks and kernels together.
pub const FILE_BLOCKS: usize = 250_000;
/// Labels, directives, and statements that are not read.
pub const FILE_FIXTURES: usize = 2_000_000;
pub const FILE_VALUES: usize = 2_000_000;
pub const INSTRUCTION_OPERANDS: usize = 4096;
/// Accesses to registers and memory, hidden ones included.
pub const KERNEL_EFFECTS: usize = 32_000_000;
pub const BLOCK_INSTRUCTIONS: usize = 500_000;
/// The 64-byte pieces that all the operands of a block cover.
pub const BLOCK_CELLS: usize = 8_000_000;
pub const BLOCK_EDGES: usize = 8_000_000;
/// A block's cycles if nothing overlapped. Keeps every sum of times within an `i32`.
pub const BLOCK_CYCLES: i64 = 500_000_000;
pub const VALUE_INDEX: u32 = 1 << 24;
pub const VALUE_BYTES: u32 = u16::MAX as u32;
pub const WIDTH: u32 = 1024;
/// In one file, across a block that does not mention them.
pub const LIVE_BYTES: i32 = 1 << 29;
/// Blocks times the bytes of the allocatable files, for following physical registers.
pub const FOLLOWED_BYTES: usize = 128 << 20;
/// The same, times how often each block is come back to.
pub const FOLLOWING_STEPS: usize = 64 * FOLLOWED_BYTES;
/// Lines times the instructions that may hold a token at each.
pub const WAIT_STEPS: usize = 400_000_000;
/// What the blocks do to the values that cross them, times how often each block is come back to.
pub const LIVENESS_STEPS: usize = 600_000_000;
/// The nodes of all the sets of live values.
pub const LIVENESS_NODES: usize = 16_000_000;
