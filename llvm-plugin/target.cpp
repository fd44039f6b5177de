#include "target.h"

#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"

using namespace llvm;

namespace gensched {

Error Target::load(const MachineFunction &function, const std::string &machineName) {
  const TargetSubtargetInfo &subtarget = function.getSubtarget();
  if (machineName.empty())
    GENSCHED_TRY(make(machine, gensched_llvm_machine, subtarget.getCPU().str().c_str(),
                      subtarget.getFeatureString().str().c_str()));
  else if (StringRef(machineName).ends_with(".toml"))
    GENSCHED_TRY(make(machine, gensched_machine_load, machineName.c_str()));
  else
    GENSCHED_TRY(make(machine, gensched_machine_built_in, machineName.c_str()));
  GENSCHED_TRY(make(scheduler, gensched_scheduler_new, machine.get()));
  GENSCHED_TRY(gensched_scheduler_set_goal(scheduler.get(), GENSCHED_GOAL_REFINE));

  const TargetRegisterInfo &registerInfo = *subtarget.getRegisterInfo();
  for (unsigned index = 1; index < registerInfo.getNumSubRegIndices(); ++index) {
    LaneBitmask lanes = registerInfo.getSubRegIndexLaneMask(index);
    unsigned start = registerInfo.getSubRegIdxOffset(index), size = registerInfo.getSubRegIdxSize(index);
    if (start % 8 != 0 || size % 8 != 0)
      continue;
    // A lane gets the bytes of the smallest sub-register that has it.
    for (auto [lane, bytes] : enumerate(laneBytes))
      if ((lanes & LaneBitmask::getLane(lane)).any() && (bytes.second == 0 || size / 8 < bytes.second - bytes.first))
        bytes = {start / 8, (start + size) / 8};
  }
  return Error::success();
}

Expected<GenschedInstruction> Target::instruction(const MachineInstr &instruction) {
  if (auto known = instructions.find(instruction.getOpcode()); known != instructions.end())
    return known->second;
  StringRef name = instruction.getMF()->getSubtarget().getInstrInfo()->getName(instruction.getOpcode());
  GenschedInstruction found;
  GENSCHED_TRY(gensched_llvm_instruction(machine.get(), name.str().c_str(), &found));
  return instructions[instruction.getOpcode()] = found;
}

Target::Class &Target::classOf(const MachineFunction &function, Register virtualRegister) {
  const TargetRegisterClass *registerClass = function.getRegInfo().getRegClass(virtualRegister);
  auto [entry, isNew] = classes.try_emplace(registerClass->getID());
  Class &own = entry->second;
  if (isNew) {
    const TargetRegisterInfo &registerInfo = *function.getSubtarget().getRegisterInfo();
    std::string name = StringRef(registerInfo.getRegClassName(registerClass)).lower();
    own.place.end = own.place.value_bytes = 1;
    gensched_error_free(gensched_llvm_class(machine.get(), name.c_str(), &own.place));
    own.unread = registerClass->getRegisters();
    if (auto last = physical(function, own.unread.back()); last && last->place.file != own.place.file)
      own.otherFile = last->place.file;
  }
  return own;
}

GenschedPlace Target::value(const MachineFunction &function, Register virtualRegister) {
  const Class &own = classOf(function, virtualRegister);
  GenschedPlace place = own.place;
  place.value = virtualRegister.id() & ~Register::index2VirtReg(0).id();
  if (std::optional<uint32_t> otherFile = own.otherFile) {
    auto isInOtherFile = [&](const MachineOperand &it) {
      return it.isReg() && it.getReg().isVirtual() && classOf(function, it.getReg()).place.file == otherFile;
    };
    auto joinsOtherFile = [&](const MachineInstr &it) { return it.isCopy() && any_of(it.operands(), isInOtherFile); };
    if (any_of(function.getRegInfo().reg_nodbg_instructions(virtualRegister), joinsOtherFile))
      place.file = *otherFile;
  }
  return place;
}

std::optional<PhysicalRegister> Target::physical(const MachineFunction &function, Register physicalRegister) {
  auto [entry, isNew] = registers.try_emplace(physicalRegister.id());
  if (isNew) {
    std::string name = StringRef(function.getSubtarget().getRegisterInfo()->getName(physicalRegister)).lower();
    PhysicalRegister found;
    if (!Owned<GenschedError>(gensched_llvm_register(machine.get(), name.c_str(), &found.place, &found.isAllocatable)))
      entry->second = found;
  }
  return entry->second;
}

MCRegister Target::startingAt(const MachineFunction &function, Register virtualRegister, uint32_t start) {
  Class &own = classOf(function, virtualRegister);
  for (; !own.byStart.contains(start) && !own.unread.empty(); own.unread = own.unread.drop_front())
    if (auto found = physical(function, own.unread.front()); found && found->place.file == own.place.file)
      own.byStart.try_emplace(found->place.start, own.unread.front());
  return own.byStart.lookup(start);
}

std::optional<GenschedPlace> Target::part(GenschedPlace whole, LaneBitmask lanes) const {
  GenschedPlace part = whole;
  std::swap(part.start, part.end);
  for (uint64_t rest = lanes.getAsInteger(); rest != 0; rest &= rest - 1) {
    auto [start, end] = laneBytes[countr_zero(rest)];
    if (end == 0 || end > whole.end)
      return std::nullopt;
    part.start = std::min(part.start, start);
    part.end = std::max(part.end, end);
  }
  return lanes.any() ? std::optional(part) : std::nullopt;
}

} // namespace gensched
