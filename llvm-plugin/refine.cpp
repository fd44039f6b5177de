#include "refine.h"

#include "kernel.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/CodeGen/LiveIntervals.h"
#include "llvm/CodeGen/MachineOptimizationRemarkEmitter.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

using namespace llvm;

namespace gensched {
namespace {

constexpr const char *passName = "gensched";

struct Change {
  const Region *region;
  std::vector<unsigned> order;
};

struct Gain {
  std::vector<Change> changes;
  uint64_t cyclesBefore = 0, cyclesAfter = 0;
  GenschedPace pace;
};

Expected<Gain> readResult(const GenschedResult *result, ArrayRef<Region> regions) {
  Gain gain;
  GENSCHED_TRY(gensched_result_pace(result, &gain.pace));
  for (auto [index, region] : enumerate(regions)) {
    GenschedSummary summary;
    GENSCHED_TRY(gensched_result_summary(result, index, &summary));
    gain.cyclesBefore += summary.cycles_before;
    gain.cyclesAfter += summary.cycles_after;
    if (summary.cycles_after == summary.cycles_before)
      continue;
    Change change{&region, {}};
    for (size_t position = 0; position < summary.line_count; ++position) {
      GenschedLine line;
      GENSCHED_TRY(gensched_result_line(result, index, position, &line));
      if (line.instruction >= 0)
        change.order.push_back(line.instruction);
    }
    if (!isLegal(region, change.order))
      return failure("a new order of `" + region.block->getParent()->getName() + "` breaks one of LLVM's dependences");
    gain.changes.push_back(std::move(change));
  }
  return gain;
}

// Tells the allocator the registers within which the new order was found to fit. They are only hints, so it still
// makes sure that each register is free.
Error advise(MachineFunction &function, Target &target, const GenschedResult *result) {
  // LLVM drops a first hint of type 0 when it adds its own for copies, and leaves one of any other type to the
  // target. A type that no target uses therefore keeps the second hint in front of those for copies.
  constexpr unsigned unusedHintType = 0x6773;
  MachineRegisterInfo &registers = function.getRegInfo();
  for (size_t index = 0; index < gensched_llvm_advice_count(result); ++index) {
    uint32_t value, start;
    GENSCHED_TRY(gensched_llvm_advice(result, index, &value, &start));
    Register virtualRegister = Register::index2VirtReg(value);
    MCRegister physical = target.startingAt(function, virtualRegister, start);
    if (physical && !registers.getRegAllocationHint(virtualRegister).second) {
      registers.setRegAllocationHint(virtualRegister, unusedHintType, physical);
      registers.addRegAllocationHint(virtualRegister, physical);
    }
  }
  return Error::success();
}

void tellOfGain(MachineFunction &function, const Gain &gain) {
  using ore::NV;
  MachineOptimizationRemark remark(passName, "Scheduled", function.getFunction().getSubprogram(), &function.front());
  remark << NV("Function", function.getName()) << ": ";
  if (gain.changes.empty()) {
    remark << "LLVM's order stays, at " << NV("CyclesBefore", gain.cyclesBefore) << " modelled cycles";
  } else {
    remark << NV("CyclesBefore", gain.cyclesBefore) << " -> " << NV("CyclesAfter", gain.cyclesAfter)
           << " modelled cycles, from " << NV("Regions", gain.changes.size())
           << (gain.changes.size() == 1 ? " region" : " regions");
    if (const GenschedPace &pace = gain.pace; pace.threads != 0)
      remark << "; with loops counted, " << NV("AloneBefore", pace.one_thread[0]) << " -> "
             << NV("AloneAfter", pace.one_thread[1]) << " for one thread, and " << NV("FullBefore", pace.full_unit[0])
             << " -> " << NV("FullAfter", pace.full_unit[1]) << " for each of " << NV("Threads", pace.threads);
  }
  MachineOptimizationRemarkEmitter(function, nullptr).emit(remark);
}

} // namespace

Error refine(MachineSchedContext &context, Target &target) {
  MachineFunction &function = *context.MF;
  std::vector<Region> regions = findRegions(context);
  Expected<Owned<GenschedKernel>> kernel = describe(context, target, regions);
  if (!kernel)
    return kernel.takeError();
  // An objective has the kernel timed on a full unit too. That takes long, and changes no order. Remarks are on
  // or off for a whole compilation, so the objective is never taken back.
  bool isTold = OptimizationRemarkEmitter::allowExtraAnalysis(function.getFunction(), passName);
  if (isTold)
    GENSCHED_TRY(gensched_scheduler_set_objective(target.scheduler.get(), GENSCHED_OBJECTIVE_FULL_UNIT));
  Owned<GenschedResult> result;
  GENSCHED_TRY(make(result, gensched_schedule, target.scheduler.get(), kernel->get(), GENSCHED_ORDER));
  Expected<Gain> gain = readResult(result.get(), regions);
  if (!gain)
    return gain.takeError();

  for (const Change &change : gain->changes)
    reorder(*change.region, change.order, *context.LIS);
  if (isTold)
    tellOfGain(function, *gain);
  return advise(function, target, result.get());
}

} // namespace gensched
