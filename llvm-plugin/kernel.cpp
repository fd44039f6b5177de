#include "kernel.h"

#include "llvm/CodeGen/LiveIntervals.h"
#include "llvm/CodeGen/MIRYamlMapping.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/IR/Function.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace gensched {
namespace {

class Describer {
public:
  Describer(MachineSchedContext &context, Target &target, GenschedKernel *kernel)
      : function(*context.MF), intervals(*context.LIS), target(target), kernel(kernel) {}

  Error addRegion(const Region &region, ArrayRef<size_t> successors) {
    GENSCHED_TRY(gensched_kernel_add_block(kernel, 1, successors.data(), successors.size()));
    for (const MachineInstr *instruction : region.code)
      if (Error error = addInstruction(*instruction, region.isFixed))
        return error;
    // The operands show the dependences on values, and the description gives those their latencies.
    for (const Region::Dependence &it : region.dependences)
      if (!it.isValue)
        GENSCHED_TRY(gensched_kernel_relate(kernel, GENSCHED_BEFORE, it.earlier, it.later));
    return Error::success();
  }

private:
  Error addInstruction(const MachineInstr &instruction, bool isFixed) {
    Expected<GenschedInstruction> described = target.instruction(instruction);
    if (!described)
      return described.takeError();
    operands.clear();
    for (const MachineOperand &operand : instruction.operands()) {
      if (!operand.isReg() || !operand.getReg() || (operand.isUse() && !operand.readsReg()))
        continue;
      if (operand.getReg().isVirtual()) {
        addValue(operand);
      } else if (auto physical = target.physical(function, operand.getReg())) {
        // The pressure does not count the register of an argument or a result, so its life must not grow.
        isFixed |= physical->isAllocatable && (operand.isDef() || instruction.isCopy());
        uint32_t write = operand.isImplicit() && operand.isDead() ? GENSCHED_CLOBBER : GENSCHED_WRITE;
        operands.push_back({physical->place, operand.isDef() ? write : GENSCHED_READ, 0});
      }
    }
    described->flags |= GENSCHED_STATED_MEMORY | (isFixed ? GENSCHED_PINNED : 0);
    return checked(gensched_kernel_add_instruction(kernel, &*described, operands.data(), operands.size()));
  }

  // Adds the lanes that an operand writes, or those of its lanes that are live where it reads them.
  void addValue(const MachineOperand &operand) {
    const MachineRegisterInfo &registers = function.getRegInfo();
    LaneBitmask all = registers.getMaxLaneMaskForVReg(operand.getReg()), lanes = all;
    if (operand.getSubReg() != 0)
      lanes &= registers.getTargetRegisterInfo()->getSubRegIndexLaneMask(operand.getSubReg());
    if (const LiveInterval &interval = intervals.getInterval(operand.getReg());
        operand.isUse() && interval.hasSubRanges()) {
      SlotIndex here = intervals.getInstructionIndex(*operand.getParent());
      LaneBitmask live;
      for (const LiveInterval::SubRange &range : interval.subranges())
        if ((range.LaneMask & lanes).any() && range.liveAt(here))
          live |= range.LaneMask;
      lanes &= live;
    }
    GenschedPlace whole = target.value(function, operand.getReg());
    std::optional<GenschedPlace> part = lanes == all ? whole : target.part(whole, lanes);
    uint32_t write = part ? GENSCHED_WRITE : GENSCHED_MAY_WRITE;
    operands.push_back({part.value_or(whole), operand.isDef() ? write : GENSCHED_READ, 0});
  }

  const MachineFunction &function;
  const LiveIntervals &intervals;
  Target &target;
  GenschedKernel *kernel;
  SmallVector<GenschedOperand> operands;
};

} // namespace

Expected<Owned<GenschedKernel>> describe(MachineSchedContext &context, Target &target, ArrayRef<Region> regions) {
  Owned<GenschedKernel> kernel;
  GENSCHED_TRY(make(kernel, gensched_kernel_new, target.machine.get()));
  DenseMap<const MachineBasicBlock *, size_t> firstRegions;
  for (auto [index, region] : enumerate(regions))
    firstRegions.try_emplace(region.block, index);
  Describer describer(context, target, kernel.get());
  for (auto [index, region] : enumerate(regions)) {
    SmallVector<size_t> successors;
    if (index + 1 < regions.size() && regions[index + 1].block == region.block)
      successors.push_back(index + 1);
    else
      for (const MachineBasicBlock *successor : region.block->successors())
        successors.push_back(firstRegions[successor]);
    if (Error error = describer.addRegion(region, successors))
      return error;
  }
  return kernel;
}

Error stateLimits(const MachineFunction &function, Target &target) {
  std::string info, attributes = function.getFunction().getAttributes().getFnAttrs().getAsString();
  if (std::unique_ptr<yaml::MachineFunctionInfo> own{function.getTarget().convertFuncInfoToYAML(function)}) {
    raw_string_ostream stream(info);
    yaml::Output output(stream);
    output.setWriteDefaultValues(true);
    output << own;
  }
  return checked(gensched_llvm_set_function(target.scheduler.get(), attributes.c_str(), info.c_str()));
}

} // namespace gensched
