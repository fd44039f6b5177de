/* gensched, an instruction scheduler. All cycles are modelled.
 *
 * - A function that can fail returns a GenschedError, or NULL if it did not. It has then changed
 *   nothing. A NULL argument, a number out of range and an internal fault are all errors.
 * - Free each object with its own `_free`, in any order. Freeing NULL does nothing.
 * - Strings are UTF-8, and end in a NUL. An array of no items may be NULL.
 * - Threads may share an object as long as all pass it as `const`.
 * - Start a struct that you fill in with zeros, which are the defaults.
 */

#ifndef GENSCHED_H
#define GENSCHED_H

/* Made by cbindgen: `UPDATE_HEADER=1 cargo test -p gensched-capi`. */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define GENSCHED_READ 0

#define GENSCHED_WRITE 1

/**
 * Some of the bytes may be written, as by an indirect destination.
 */
#define GENSCHED_MAY_WRITE 2

/**
 * The bytes are left holding rubbish.
 */
#define GENSCHED_CLOBBER 3

/**
 * Renaming leaves the operand in its register.
 */
#define GENSCHED_OPERAND_FIXED 1

/**
 * One field of the instruction names both this operand and the one before it, so renaming moves the
 * two together.
 */
#define GENSCHED_OPERAND_TIED 2

/**
 * The instruction's destinations may keep their old bytes. List the predicate as a source.
 */
#define GENSCHED_PREDICATED 1

/**
 * The instruction runs regardless of which lanes are on, or reads the bytes of other lanes. Renaming
 * relies on this flag being set on every such instruction.
 */
#define GENSCHED_UNMASKED 2

/**
 * Nothing moves across the instruction.
 */
#define GENSCHED_PINNED 4

/**
 * The next instruction stays directly after this one.
 */
#define GENSCHED_JOINED 8

/**
 * The instruction only tells a debugger about its sources, and does not affect the order. Give it the
 * opcode of a move.
 */
#define GENSCHED_DEBUG 16

/**
 * Each lane of the destination gets exactly the bits of a constant, of a scalar source, or of the same
 * lane of the source. Only such an instruction may be removed, or given another form, by `GENSCHED_REWRITE`.
 */
#define GENSCHED_EXACT_COPY 32

/**
 * The opcode's memory accesses are left out. State every order that memory needs with `GENSCHED_BEFORE`.
 */
#define GENSCHED_STATED_MEMORY 64

/**
 * An argument is NULL or out of range.
 */
#define GENSCHED_ERROR_ARGUMENT 1

/**
 * The code or the options do not fit the machine, or exceed a size limit.
 */
#define GENSCHED_ERROR_INPUT 2

/**
 * Kernel text cannot be read.
 */
#define GENSCHED_ERROR_TEXT 3

/**
 * A machine description is wrong, or cannot be read.
 */
#define GENSCHED_ERROR_DESCRIPTION 4

/**
 * A checker refuses the order, the waits or the registers.
 */
#define GENSCHED_ERROR_ILLEGAL 5

/**
 * A bug in gensched. Please report it, with the output of `gensched_kernel_to_text`.
 */
#define GENSCHED_ERROR_INTERNAL 6

/**
 * Stands in for the index of a block or an instruction where there is none.
 */
#define GENSCHED_NONE -1

#define GENSCHED_CAUSE_NONE 0

#define GENSCHED_CAUSE_READ_AFTER_WRITE 1

#define GENSCHED_CAUSE_WRITE_AFTER_WRITE 2

#define GENSCHED_CAUSE_WRITE_AFTER_READ 3

#define GENSCHED_CAUSE_MEMORY_READ_AFTER_WRITE 4

#define GENSCHED_CAUSE_MEMORY_WRITE_AFTER_WRITE 5

#define GENSCHED_CAUSE_MEMORY_WRITE_AFTER_READ 6

/**
 * One of the two instructions is a branch.
 */
#define GENSCHED_CAUSE_CONTROL 7

#define GENSCHED_CAUSE_BARRIER 8

/**
 * The dependence was stated with `GENSCHED_BEFORE`.
 */
#define GENSCHED_CAUSE_STATED 9

/**
 * The line is held by a scoreboard wait, or by a token that is still in use.
 */
#define GENSCHED_CAUSE_WAIT 10

/**
 * A unit or an issue slot is busy, or a clause starts.
 */
#define GENSCHED_CAUSE_RESOURCE 11

/**
 * The first instruction must issue before the second. It must already come first in the block.
 */
#define GENSCHED_BEFORE 0

/**
 * The two instructions never touch the same memory. This is trusted, not checked.
 */
#define GENSCHED_NO_ALIAS 1

/**
 * An item of an order that stands for the machine's filler instruction, which a hazard or an empty
 * delay slot needs.
 */
#define GENSCHED_FILLER -2

/**
 * A line that only waits, as Intel's `sync` does.
 */
#define GENSCHED_SYNC -3

/**
 * The distance counts in the pipe that the types of the sources imply, or in the machine's only pipe.
 */
#define GENSCHED_PIPE_IMPLIED 0

/**
 * The distance counts in each of the in-order pipes.
 */
#define GENSCHED_PIPE_ALL 255

/**
 * Minimise cycles, within the register limits. This is the default.
 */
#define GENSCHED_GOAL_LATENCY 0

/**
 * Minimise the peak of live registers.
 */
#define GENSCHED_GOAL_PRESSURE 1

/**
 * Minimise the cycles of a kernel that another scheduler has already ordered. The kernel keeps the
 * register mode of that order, and a block changes only for a clear gain.
 */
#define GENSCHED_GOAL_REFINE 3

/**
 * Run a few passes. This is the default.
 */
#define GENSCHED_EFFORT_DEFAULT 0

/**
 * Run one pass, for just-in-time use.
 */
#define GENSCHED_EFFORT_FAST 1

/**
 * Search by branch and bound, for a fixed number of steps.
 */
#define GENSCHED_EFFORT_OPTIMAL 2

/**
 * Be fast on an execution unit that is full of threads.
 */
#define GENSCHED_OBJECTIVE_FULL_UNIT 0

/**
 * Be fast for one thread, as in a launch that is too small to fill the GPU.
 */
#define GENSCHED_OBJECTIVE_ONE_THREAD 1

/**
 * Find an order for each block. A kernel with virtual registers is scheduled as before register
 * allocation, and any other as after it.
 */
#define GENSCHED_ORDER 0

/**
 * Find the orders and write their waits. This is for allocated code on a machine with a software scoreboard.
 */
#define GENSCHED_WAITS 1

/**
 * Find the orders and new registers for temporaries, in allocated code. On a machine with a
 * scoreboard, write the waits too.
 */
#define GENSCHED_RENAME 2

/**
 * Do the same, and aim at an execution unit that is full of threads. This may also rename the values that
 * cross blocks, and remove or reform an exact copy, so the caller must apply `gensched_result_rewrite`.
 */
#define GENSCHED_REWRITE 3

/**
 * An error. Read it with the `gensched_error_` functions.
 */
typedef struct GenschedError GenschedError;

/**
 * Blocks and the edges between them. Block 0 is the entry.
 */
typedef struct GenschedKernel GenschedKernel;

/**
 * A machine description.
 */
typedef struct GenschedMachine GenschedMachine;

/**
 * The result of scheduling a kernel. Later changes to the kernel do not affect it.
 */
typedef struct GenschedResult GenschedResult;

/**
 * A scheduler, which holds the options and memory that it reuses. Keep one for each thread.
 */
typedef struct GenschedScheduler GenschedScheduler;

/**
 * When a line issues, and why it does not issue sooner. Cycles count from the start of its block.
 */
typedef struct GenschedIssue {
  /**
   * The index of the instruction that the line stalls for, or `GENSCHED_NONE`.
   */
  int64_t awaited;
  uint32_t cycle;
  /**
   * The number of cycles in which nothing else can start.
   */
  uint32_t length;
  /**
   * How many cycles of `length` are lost to a bank conflict.
   */
  uint32_t bank_cycles;
  /**
   * The cycle in which the line is done. The latest such cycle in a block is the block's cycle count.
   */
  uint32_t done;
  /**
   * The number of idle cycles before the line issues.
   */
  uint32_t stall;
  /**
   * The cause of the stall, as a `GENSCHED_CAUSE_` constant.
   */
  uint32_t cause;
} GenschedIssue;

/**
 * A range of bytes in a register file, a virtual register or a memory space.
 */
typedef struct GenschedPlace {
  /**
   * The number of the file. The general file is 0, and `gensched_machine_register` gives the others.
   */
  uint32_t file;
  /**
   * The number of a virtual register. Number them densely from 0.
   */
  uint32_t value;
  /**
   * The size in bytes of the whole virtual register, or 0 for a physical place.
   */
  uint32_t value_bytes;
  /**
   * The place covers the bytes from `start` up to but not including `end`. They count from the start
   * of the virtual register or, for a physical place, of the file.
   */
  uint32_t start;
  uint32_t end;
  /**
   * If `step` is not 0, the place covers only the first `size` bytes of every `step` bytes.
   */
  uint16_t step;
  uint16_t size;
} GenschedPlace;

/**
 * Instruction `to` must follow instruction `from`, by at least `delay` cycles.
 */
typedef struct GenschedDependence {
  size_t from;
  size_t to;
  uint32_t delay;
  /**
   * The kind of the dependence, as a `GENSCHED_CAUSE_` constant.
   */
  uint32_t cause;
  /**
   * The place that instruction `to` touches, if that access causes the dependence. Otherwise it is
   * all zeros.
   */
  struct GenschedPlace place;
} GenschedDependence;

/**
 * An instruction without its operands.
 */
typedef struct GenschedInstruction {
  /**
   * The opcode's number, from `gensched_machine_opcode`.
   */
  uint32_t opcode;
  /**
   * Any of `GENSCHED_PREDICATED`, `_UNMASKED`, `_PINNED`, `_JOINED`, `_DEBUG`, `_EXACT_COPY` and
   * `_STATED_MEMORY`.
   */
  uint32_t flags;
  /**
   * The pipe's number, from `gensched_machine_pipe`, or 0. Writing waits needs it wherever the
   * opcode alone does not determine the pipe.
   */
  uint32_t pipe;
  /**
   * The number of SIMD lanes.
   */
  uint16_t width;
  uint16_t first_lane;
  /**
   * The cycles until the result may be read, or 0 for the latency in the description.
   */
  uint16_t latency;
  /**
   * The size in bytes of the destination's elements, or 0 for the default of 4.
   */
  uint8_t element_bytes;
} GenschedInstruction;

/**
 * One access of an instruction to a place. Immediates are not operands. An operand in a memory space
 * narrows the opcode's own access to that space.
 */
typedef struct GenschedOperand {
  struct GenschedPlace place;
  /**
   * `GENSCHED_READ`, `GENSCHED_WRITE`, `GENSCHED_MAY_WRITE` or `GENSCHED_CLOBBER`.
   */
  uint32_t access;
  /**
   * Any of the `GENSCHED_OPERAND_` bits.
   */
  uint32_t flags;
} GenschedOperand;

/**
 * The figures of one block.
 */
typedef struct GenschedSummary {
  /**
   * The number of lines in the new block, which `gensched_result_line` reads.
   */
  size_t line_count;
  uint64_t cycles_before;
  uint64_t cycles_after;
  /**
   * No legal order takes fewer cycles than this.
   */
  uint64_t lower_bound;
  /**
   * The most general registers that are live at once, in the old order and in the new. These apply
   * before register allocation.
   */
  uint32_t peak_before;
  uint32_t peak_after;
  /**
   * The number of general registers that the whole kernel was scheduled for, or 0 if the block was
   * scheduled alone.
   */
  uint32_t registers;
  /**
   * Whether it is proved that no order is better for the goal.
   */
  bool is_optimal;
} GenschedSummary;

/**
 * One line of a new block. Fillers that only the old order needed are left out.
 */
typedef struct GenschedLine {
  /**
   * The index of an instruction in its block, or `GENSCHED_FILLER`, or `GENSCHED_SYNC`.
   */
  int64_t instruction;
  /**
   * If this is not 0, the line waits until the instruction this far back in `pipe` is done.
   */
  uint32_t distance;
  /**
   * A pipe's number, as from `gensched_machine_pipe`, or a `GENSCHED_PIPE_` constant.
   */
  uint32_t pipe;
  /**
   * The token that the line's instruction takes, or -1 if it takes none.
   */
  int32_t token;
  /**
   * A bit for each token whose holder must be done.
   */
  uint32_t results;
  /**
   * A bit for each token whose holder must have read its sources.
   */
  uint32_t sources;
} GenschedLine;

/**
 * What has become of one instruction.
 */
typedef struct GenschedRewrite {
  /**
   * If `has_new_form`, this is the number of the pipe that the instruction must now be encoded for.
   */
  uint32_t pipe;
  bool has_new_form;
  /**
   * The instruction is a copy that is no longer needed, and is in no line of the result.
   */
  bool is_removed;
} GenschedRewrite;

/**
 * A kernel's modelled cycles with its loops counted. Each array has the input's figure, then the result's.
 */
typedef struct GenschedPace {
  /**
   * The cycles that a full unit takes for each thread, if loads hit the caches.
   */
  uint64_t full_unit[2];
  /**
   * The same, if every load misses the caches.
   */
  uint64_t full_unit_missing[2];
  /**
   * The cycles that one thread takes on an idle unit.
   */
  uint64_t one_thread[2];
  /**
   * The number of threads of a unit. It is 0, like all the rest, if the kernel was not timed in this way.
   */
  uint32_t threads;
} GenschedPace;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * Returns the error's `GENSCHED_ERROR_` constant, or 0 if `error` is NULL.
 */
uint32_t gensched_error_kind(const struct GenschedError *error);

/**
 * Returns a message that names the place and the cause. The string lives as long as the error.
 */
const char *gensched_error_message(const struct GenschedError *error);

/**
 * Returns the index of the block at fault, or `GENSCHED_NONE`.
 */
int64_t gensched_error_block(const struct GenschedError *error);

/**
 * Returns the index, within its block, of the instruction at fault, or `GENSCHED_NONE`.
 */
int64_t gensched_error_instruction(const struct GenschedError *error);

void gensched_error_free(struct GenschedError *error);

/**
 * Gets the timing of one line of a new block. Lines are numbered as for `gensched_result_line`.
 */
struct GenschedError *gensched_result_issue(const struct GenschedResult *result,
                                            size_t block,
                                            size_t line,
                                            struct GenschedIssue *out);

/**
 * Gets the number of dependences that a block has with its original registers.
 */
struct GenschedError *gensched_result_dependence_count(const struct GenschedResult *result,
                                                       size_t block,
                                                       size_t *out);

/**
 * Gets one dependence of a block. The dependences are sorted by their later instruction, and one that
 * others imply may be left out.
 */
struct GenschedError *gensched_result_dependence(const struct GenschedResult *result,
                                                 size_t block,
                                                 size_t index,
                                                 struct GenschedDependence *out);

/**
 * Creates a kernel with no blocks.
 */
struct GenschedError *gensched_kernel_new(const struct GenschedMachine *machine,
                                          struct GenschedKernel **out);

/**
 * Starts a new block. Add blocks in the order in which they are laid out. `dispatch_width` is the SIMD
 * width that the kernel runs with. `successors` holds block indices, which may be those of blocks that
 * are added later.
 */
struct GenschedError *gensched_kernel_add_block(struct GenschedKernel *kernel,
                                                uint16_t dispatch_width,
                                                const size_t *successors,
                                                size_t successor_count);

/**
 * Appends an instruction to the latest block. List every operand that the instruction names; its
 * hidden effects come from the description. A place that lies outside its file or value is reported
 * when the block is scheduled.
 */
struct GenschedError *gensched_kernel_add_instruction(struct GenschedKernel *kernel,
                                                      const struct GenschedInstruction *instruction,
                                                      const struct GenschedOperand *operands,
                                                      size_t operand_count);

/**
 * States a relation, `GENSCHED_BEFORE` or `GENSCHED_NO_ALIAS`, between two instructions of the latest block.
 */
struct GenschedError *gensched_kernel_relate(struct GenschedKernel *kernel,
                                             uint32_t relation,
                                             size_t first,
                                             size_t second);

/**
 * Sets how often the latest block runs. By default, a block's weight is multiplied by 8 for each loop
 * around it.
 */
struct GenschedError *gensched_kernel_set_weight(struct GenschedKernel *kernel,
                                                 uint32_t weight);

/**
 * Confirms that an order of a block is legal, however it was found. Each item is the index of an
 * instruction, or `GENSCHED_FILLER`.
 */
struct GenschedError *gensched_kernel_check_order(const struct GenschedKernel *kernel,
                                                  size_t block,
                                                  const int64_t *order,
                                                  size_t count);

/**
 * Prints the kernel as kernel text, which the `gensched` command reads. Free the string with
 * `gensched_text_free`.
 */
struct GenschedError *gensched_kernel_to_text(const struct GenschedKernel *kernel, char **out);

/**
 * Frees a string from `gensched_kernel_to_text`. The string's length must not have been changed.
 */
void gensched_text_free(char *text);

/**
 * Reads kernel text that holds one kernel.
 */
struct GenschedError *gensched_kernel_from_text(const struct GenschedMachine *machine,
                                                const char *source,
                                                struct GenschedKernel **out);

void gensched_kernel_free(struct GenschedKernel *kernel);

/**
 * Gets the built-in machine for LLVM's `target-cpu` and `target-features`.
 */
struct GenschedError *gensched_llvm_machine(const char *cpu,
                                            const char *features,
                                            struct GenschedMachine **out);

/**
 * Gets the instruction for the name of one of LLVM's opcodes. If the description lacks that name, the
 * instruction is pinned.
 */
struct GenschedError *gensched_llvm_instruction(const struct GenschedMachine *machine,
                                                const char *name,
                                                struct GenschedInstruction *out);

/**
 * Gets the place of virtual register 0 in one of LLVM's register classes, which is named as in MIR.
 */
struct GenschedError *gensched_llvm_class(const struct GenschedMachine *machine,
                                          const char *name,
                                          struct GenschedPlace *out);

/**
 * Gets the place of a physical register, which is named as in MIR but without the `$`. `is_allocatable`
 * says whether the allocator could put a virtual register there.
 */
struct GenschedError *gensched_llvm_register(const struct GenschedMachine *machine,
                                             const char *name,
                                             struct GenschedPlace *out,
                                             bool *is_allocatable);

/**
 * Sets the limits on threads and registers for the next kernels to those of one function. `attributes` is
 * the text of its attributes, as in LLVM's IR, and `info` that of its `machineFunctionInfo`, as in MIR.
 * The caller is from then on expected to pass `gensched_llvm_advice` on to the register allocator.
 */
struct GenschedError *gensched_llvm_set_function(struct GenschedScheduler *scheduler,
                                                 const char *attributes,
                                                 const char *info);

/**
 * Counts the items of a refined kernel's advice to the register allocator. The kernel stays in its mode if they
 * are all followed. There are none if it keeps its order, or has registers to spare.
 */
size_t gensched_llvm_advice_count(const struct GenschedResult *result);

/**
 * Gives one item of the advice: a value, and the byte of the general file at which it should start.
 */
struct GenschedError *gensched_llvm_advice(const struct GenschedResult *result,
                                           size_t index,
                                           uint32_t *value,
                                           uint32_t *start);

/**
 * Gets a built-in machine by its name, such as `gen9` or `xe-hpg`.
 */
struct GenschedError *gensched_machine_built_in(const char *name, struct GenschedMachine **out);

/**
 * Loads a machine from a description file. The description may extend a file beside it or a built-in
 * machine.
 */
struct GenschedError *gensched_machine_load(const char *path,
                                            struct GenschedMachine **out);

/**
 * Does the same as `gensched_machine_load`, but takes the text of a description.
 */
struct GenschedError *gensched_machine_from_toml(const char *toml, struct GenschedMachine **out);

/**
 * Looks up the number of an opcode. The number may differ in another release, so look it up at run time.
 */
struct GenschedError *gensched_machine_opcode(const struct GenschedMachine *machine,
                                              const char *name,
                                              uint32_t *out);

/**
 * Looks up the place of a register such as `r10`, a whole file such as `r`, or a memory space such as
 * `global`.
 */
struct GenschedError *gensched_machine_register(const struct GenschedMachine *machine,
                                                const char *name,
                                                struct GenschedPlace *out);

/**
 * Looks up the number of a scoreboard pipe, such as `float`. No pipe has the number 0.
 */
struct GenschedError *gensched_machine_pipe(const struct GenschedMachine *machine,
                                            const char *name,
                                            uint32_t *out);

void gensched_machine_free(struct GenschedMachine *machine);

/**
 * Confirms the orders, the waits and the new registers, independently of how they were found.
 */
struct GenschedError *gensched_result_check(const struct GenschedResult *result);

/**
 * Gets the figures of one block.
 */
struct GenschedError *gensched_result_summary(const struct GenschedResult *result,
                                              size_t block,
                                              struct GenschedSummary *out);

/**
 * Gets the most bytes of `file` that are live at once in a block's new order. This applies before
 * register allocation.
 */
struct GenschedError *gensched_result_peak_bytes(const struct GenschedResult *result,
                                                 size_t block,
                                                 uint32_t file,
                                                 uint32_t *out);

/**
 * Gets one line of a new block. `line` counts from 0, and must be below the summary's `line_count`.
 */
struct GenschedError *gensched_result_line(const struct GenschedResult *result,
                                           size_t block,
                                           size_t line,
                                           struct GenschedLine *out);

/**
 * Gets the place of an operand in the result. After `GENSCHED_RENAME`, the new orders are legal only
 * with these places.
 */
struct GenschedError *gensched_result_operand(const struct GenschedResult *result,
                                              size_t block,
                                              size_t instruction,
                                              size_t operand,
                                              struct GenschedPlace *out);

void gensched_result_free(struct GenschedResult *result);

/**
 * Says whether an instruction is removed or has a new form. Only `GENSCHED_REWRITE` does either.
 */
struct GenschedError *gensched_result_rewrite(const struct GenschedResult *result,
                                              size_t block,
                                              size_t instruction,
                                              struct GenschedRewrite *out);

/**
 * Gives the figures by which a renamed or rewritten kernel was chosen for an objective. A kernel with
 * virtual registers has them too, if an objective was set.
 */
struct GenschedError *gensched_result_pace(const struct GenschedResult *result,
                                           struct GenschedPace *out);

/**
 * Creates a scheduler for a machine, with the default options.
 */
struct GenschedError *gensched_scheduler_new(const struct GenschedMachine *machine,
                                             struct GenschedScheduler **out);

/**
 * Sets what to minimise before register allocation. `goal` is a `GENSCHED_GOAL_` constant.
 */
struct GenschedError *gensched_scheduler_set_goal(struct GenschedScheduler *scheduler,
                                                  uint32_t goal);

/**
 * Sets how long to look for a better order. `effort` is a `GENSCHED_EFFORT_` constant.
 */
struct GenschedError *gensched_scheduler_set_effort(struct GenschedScheduler *scheduler,
                                                    uint32_t effort);

/**
 * Sets what finished code should be fast at. `objective` is a `GENSCHED_OBJECTIVE_` constant.
 */
struct GenschedError *gensched_scheduler_set_objective(struct GenschedScheduler *scheduler,
                                                       uint32_t objective);

/**
 * Sets how many registers of a file may be live at once. The default is as many as the machine can
 * allocate. Renaming uses only the general registers whose numbers are below the limit.
 */
struct GenschedError *gensched_scheduler_set_registers(struct GenschedScheduler *scheduler,
                                                       uint32_t file,
                                                       uint32_t registers);

/**
 * Schedules every block. `job` is `GENSCHED_ORDER`, `GENSCHED_WAITS`, `GENSCHED_RENAME` or
 * `GENSCHED_REWRITE`.
 */
struct GenschedError *gensched_schedule(struct GenschedScheduler *scheduler,
                                        const struct GenschedKernel *kernel,
                                        uint32_t job,
                                        struct GenschedResult **out);

/**
 * Schedules one block alone, given the virtual registers that are live at its start and at its end.
 * The result holds only that block, under the index that it has in the kernel.
 */
struct GenschedError *gensched_schedule_block(struct GenschedScheduler *scheduler,
                                              const struct GenschedKernel *kernel,
                                              size_t block,
                                              const struct GenschedPlace *live_in,
                                              size_t live_in_count,
                                              const struct GenschedPlace *live_out,
                                              size_t live_out_count,
                                              struct GenschedResult **out);

void gensched_scheduler_free(struct GenschedScheduler *scheduler);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* GENSCHED_H */
