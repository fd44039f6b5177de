// Cuts a function into the regions within which LLVM lets instructions move, and reorders them.
#pragma once

#include <vector>

#include "llvm/CodeGen/MachineScheduler.h"

namespace gensched {

// A run of instructions of one basic block. Each region is a block of the kernel that gensched is given.
struct Region {
  llvm::MachineBasicBlock *block;
  // The instructions that make code. Debug instructions are left out, and follow the one before them.
  std::vector<llvm::MachineInstr *> code;
  // Whether these are boundaries, such as calls and branches, of which none may move.
  bool isFixed;
  // LLVM's dependences, each as the positions in `code` of its earlier and its later instruction.
  struct Dependence {
    unsigned earlier, later;
    // Whether the later instruction reads a virtual register that the earlier one writes.
    bool isValue;
  };
  std::vector<Dependence> dependences;
};

// Returns the regions in the order of the layout, with their dependences. Each block has at least one.
std::vector<Region> findRegions(llvm::MachineSchedContext &context);

// Says whether `order` has each position of the region once, and keeps all its dependences.
bool isLegal(const Region &region, llvm::ArrayRef<unsigned> order);

// Moves the region's instructions into `order`, and updates the live intervals and the operands' flags.
void reorder(const Region &region, llvm::ArrayRef<unsigned> order, llvm::LiveIntervals &intervals);

} // namespace gensched
