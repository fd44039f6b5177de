// Improves the order that LLVM's own scheduler has left.
#pragma once

#include "target.h"
#include "llvm/CodeGen/MachineScheduler.h"

namespace gensched {

// Finds and checks every new order before it moves any instruction, so an error leaves LLVM's order whole.
llvm::Error refine(llvm::MachineSchedContext &context, Target &target);

} // namespace gensched
