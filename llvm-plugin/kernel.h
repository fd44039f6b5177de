// Hands a function to gensched as a kernel.
#pragma once

#include "regions.h"
#include "target.h"

namespace gensched {

// Returns a kernel with a block for each of the function's regions.
llvm::Expected<Owned<GenschedKernel>> describe(llvm::MachineSchedContext &context, Target &target,
                                               llvm::ArrayRef<Region> regions);

// Tells the target's scheduler how many threads and registers the function may have.
llvm::Error stateLimits(const llvm::MachineFunction &function, Target &target);

} // namespace gensched
