#include "regions.h"

#include "llvm/CodeGen/LiveIntervals.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/RegisterPressure.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

using namespace llvm;

namespace gensched {
namespace {

bool isPartialWrite(const MachineOperand &operand) {
  return operand.isReg() && operand.isDef() && operand.getSubReg() != 0;
}

// Gives access to the builder of LLVM's dependence graph, which asks LLVM's alias analysis.
class GraphBuilder : public ScheduleDAGInstrs {
public:
  explicit GraphBuilder(MachineSchedContext &context) : ScheduleDAGInstrs(*context.MF, context.MLI), context(context) {}

  void schedule() override {}

  void findDependences(Region &region) {
    // LLVM clears `undef` from partial writes as it builds the graph, and the region may keep its order.
    SmallVector<MachineOperand *> undefined;
    for (MachineInstr *instruction : region.code)
      for (MachineOperand &operand : instruction->operands())
        if (operand.isReg() && operand.isDef() && operand.isUndef())
          undefined.push_back(&operand);
    MachineBasicBlock::iterator first = region.code.front(), last = region.code.back();
    startBlock(region.block);
    enterRegion(region.block, first, std::next(last), region.code.size());
    buildSchedGraph(context.AA, nullptr, nullptr, context.LIS, MRI.subRegLivenessEnabled());
    for (MachineOperand *operand : undefined)
      operand->setIsUndef();

    for (const SUnit &later : SUnits)
      for (const SDep &edge : later.Preds)
        if (!edge.getSUnit()->isBoundaryNode()) {
          bool isValue = edge.getKind() == SDep::Data && Register(edge.getReg()).isVirtual();
          region.dependences.push_back({edge.getSUnit()->NodeNum, later.NodeNum, isValue});
        }
    exitRegion();
    finishBlock();
  }

private:
  MachineSchedContext &context;
};

bool isBoundary(const MachineInstr &instruction) {
  const MachineFunction &function = *instruction.getMF();
#if LLVM_VERSION_MAJOR >= 20
  if (instruction.isFakeUse())
    return true;
#endif
  return instruction.isCall() ||
         function.getSubtarget().getInstrInfo()->isSchedulingBoundary(instruction, instruction.getParent(), function);
}

// Returns the position after an instruction and the debug instructions that follow it.
MachineBasicBlock::iterator after(MachineBasicBlock::iterator instruction) {
  return next_nodbg(instruction, instruction->getParent()->end());
}

} // namespace

std::vector<Region> findRegions(MachineSchedContext &context) {
  std::vector<Region> regions;
  for (MachineBasicBlock &block : *context.MF) {
    regions.push_back({&block, {}, true, {}});
    for (MachineInstr &instruction : instructionsWithoutDebug(block.begin(), block.end())) {
      bool isFixed = isBoundary(instruction);
      if (!regions.back().code.empty() && regions.back().isFixed != isFixed)
        regions.push_back({&block, {}, isFixed, {}});
      regions.back().isFixed = isFixed;
      regions.back().code.push_back(&instruction);
    }
  }
  GraphBuilder builder(context);
  for (Region &region : regions)
    if (!region.isFixed && region.code.size() > 1)
      builder.findDependences(region);
  return regions;
}

bool isLegal(const Region &region, ArrayRef<unsigned> order) {
  std::vector<size_t> positions(region.code.size(), SIZE_MAX);
  for (auto [position, instruction] : enumerate(order))
    if (instruction < positions.size())
      positions[instruction] = position;
  auto holds = [&](const Region::Dependence &it) { return positions[it.earlier] < positions[it.later]; };
  return !region.isFixed && order.size() == positions.size() && !is_contained(positions, SIZE_MAX) &&
         all_of(region.dependences, holds);
}

void reorder(const Region &region, ArrayRef<unsigned> order, LiveIntervals &intervals) {
  const MachineRegisterInfo &registers = region.block->getParent()->getRegInfo();
  MachineBasicBlock::iterator top = region.code.front();
  for (unsigned position : order) {
    MachineInstr &instruction = *region.code[position];
    if (top == instruction) {
      top = after(top);
    } else {
      region.block->splice(top, region.block, instruction, after(instruction));
      intervals.handleMove(instruction, /*UpdateFlags=*/true);
    }
    // `undef` belongs on whichever partial write of a value now comes first.
    if (registers.subRegLivenessEnabled() && any_of(instruction.operands(), isPartialWrite)) {
      for (MachineOperand &operand : make_filter_range(instruction.operands(), isPartialWrite))
        operand.setIsUndef(false);
      RegisterOperands operands;
      operands.collect(instruction, *registers.getTargetRegisterInfo(), registers, /*TrackLaneMasks=*/true,
                       /*IgnoreDead=*/false);
      operands.adjustLaneLiveness(intervals, registers, intervals.getInstructionIndex(instruction).getRegSlot(),
                                  &instruction);
    }
  }
}

} // namespace gensched
