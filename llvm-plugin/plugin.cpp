// Registers gensched as one of LLVM's machine schedulers.
//
// The target's own scheduler runs first, and so settles the function's occupancy. gensched then gives a region
// another order only where its model shows a gain at that occupancy.

#include "kernel.h"
#include "refine.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/WithColor.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace gensched {
namespace {

cl::opt<std::string> machineName("gensched-machine", cl::value_desc("NAME|FILE.toml"),
                                 cl::desc("The machine for -misched=gensched, in place of the one for the CPU"));

// Says why LLVM's own order stays. Nobody should count on a gain that is not there, and clang shows a pass's remark
// only on request, so this one goes straight to standard error.
void tellOfFailure(Error error) {
  WithColor::remark() << "gensched: LLVM's own scheduler is in charge: " << toString(std::move(error)) << "\n";
}

// Returns the function's target, or null if it has no description. That is told only the first time.
Target *targetOf(const MachineFunction &function) {
  static thread_local StringMap<std::unique_ptr<Target>> targets;
  static thread_local StringSet<> told;
  const TargetSubtargetInfo &subtarget = function.getSubtarget();
  std::string cpu = subtarget.getTargetTriple().str() + " " + subtarget.getCPU().str();
  auto [entry, isNew] = targets.try_emplace(cpu + " " + subtarget.getFeatureString().str());
  if (isNew) {
    auto target = std::make_unique<Target>();
    if (Error error = target->load(function, machineName); !error)
      entry->second = std::move(target);
    else if (told.insert(cpu).second)
      tellOfFailure(std::move(error));
    else
      consumeError(std::move(error));
  }
  return entry->second.get();
}

ScheduleDAGInstrs *createOwnScheduler(MachineSchedContext *context) {
#if LLVM_VERSION_MAJOR >= 21
  ScheduleDAGInstrs *own = context->TM->createMachineScheduler(context);
  return own ? own : createSchedLive(context);
#else
  ScheduleDAGInstrs *own = context->PassConfig->createMachineScheduler(context);
  return own ? own : createGenericSchedLive(context);
#endif
}

class Scheduler : public ScheduleDAGInstrs {
public:
  Scheduler(MachineSchedContext &context, Target &target)
      : ScheduleDAGInstrs(*context.MF, context.MLI), context(context), target(target),
        own(createOwnScheduler(&context)) {}

  bool doMBBSchedRegionsTopDown() const override { return own->doMBBSchedRegionsTopDown(); }
  void startBlock(MachineBasicBlock *block) override { own->startBlock(block); }
  void enterRegion(MachineBasicBlock *block, MachineBasicBlock::iterator begin, MachineBasicBlock::iterator end,
                   unsigned count) override {
    own->enterRegion(block, begin, end, count);
  }
  void schedule() override { own->schedule(); }
  void exitRegion() override { own->exitRegion(); }
  void finishBlock() override { own->finishBlock(); }

  void finalizeSchedule() override {
    own->finalizeSchedule();
    if (Error error = refine(context, target))
      tellOfFailure(std::move(error));
  }

private:
  MachineSchedContext &context;
  Target &target;
  std::unique_ptr<ScheduleDAGInstrs> own;
};

ScheduleDAGInstrs *createScheduler(MachineSchedContext *context) {
  Target *target = targetOf(*context->MF);
  if (!target)
    return createOwnScheduler(context);
  // The limits are read before LLVM's scheduler can lower the occupancy that they state.
  if (Error error = stateLimits(*context->MF, *target)) {
    tellOfFailure(std::move(error));
    return createOwnScheduler(context);
  }
  return new Scheduler(*context, *target);
}

MachineSchedRegistry registration("gensched", "Refine the target's own order with gensched", createScheduler);

} // namespace
} // namespace gensched
