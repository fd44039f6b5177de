// The machine for one of LLVM's subtargets, with what its description says of LLVM's names.
#pragma once

#include <optional>

#include "handles.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/CodeGen/MachineFunction.h"

namespace gensched {

struct PhysicalRegister {
  GenschedPlace place;
  bool isAllocatable;
};

// Each name is looked up once, because matching it against the description's patterns is slow.
class Target {
public:
  // `machineName` is a built-in machine or a description's path. If it is empty, the function's CPU decides.
  llvm::Error load(const llvm::MachineFunction &function, const std::string &machineName);

  llvm::Expected<GenschedInstruction> instruction(const llvm::MachineInstr &instruction);
  // A class that the description lacks counts as one general register.
  GenschedPlace value(const llvm::MachineFunction &function, llvm::Register virtualRegister);
  std::optional<PhysicalRegister> physical(const llvm::MachineFunction &function, llvm::Register physicalRegister);
  // Returns the bytes of a whole value from the first of these lanes to the last, if LLVM says where they lie.
  std::optional<GenschedPlace> part(GenschedPlace whole, llvm::LaneBitmask lanes) const;

  Owned<GenschedMachine> machine;
  Owned<GenschedScheduler> scheduler;

private:
  llvm::DenseMap<unsigned, GenschedInstruction> instructions;
  llvm::DenseMap<unsigned, GenschedPlace> classes;
  llvm::DenseMap<unsigned, std::optional<PhysicalRegister>> registers;
  // The first byte of each lane, and the byte after its last. Both are 0 for a lane whose bytes are unknown.
  std::pair<uint32_t, uint32_t> laneBytes[llvm::LaneBitmask::BitWidth] = {};
};

} // namespace gensched
