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
  // A class that the description lacks counts as one general register. A value whose class has two files is
  // in the second if it is copied from or to that file, because the allocator then puts it there.
  GenschedPlace value(const llvm::MachineFunction &function, llvm::Register virtualRegister);
  std::optional<PhysicalRegister> physical(const llvm::MachineFunction &function, llvm::Register physicalRegister);
  // Returns the register of a value's class that starts at this byte of its file, or 0 if it has none.
  llvm::MCRegister startingAt(const llvm::MachineFunction &function, llvm::Register virtualRegister, uint32_t start);
  // Returns the bytes of a whole value from the first of these lanes to the last, if LLVM says where they lie.
  std::optional<GenschedPlace> part(GenschedPlace whole, llvm::LaneBitmask lanes) const;

  Owned<GenschedMachine> machine;
  Owned<GenschedScheduler> scheduler;

private:
  struct Class {
    GenschedPlace place = {};
    // The second file of a class that has registers of two.
    std::optional<uint32_t> otherFile;
    // The class's registers by their first byte, and those that have not been looked up yet.
    llvm::DenseMap<uint32_t, llvm::MCRegister> byStart;
    llvm::ArrayRef<llvm::MCPhysReg> unread;
  };

  Class &classOf(const llvm::MachineFunction &function, llvm::Register virtualRegister);

  llvm::DenseMap<unsigned, GenschedInstruction> instructions;
  llvm::DenseMap<unsigned, Class> classes;
  llvm::DenseMap<unsigned, std::optional<PhysicalRegister>> registers;
  // The first byte of each lane, and the byte after its last. Both are 0 for a lane whose bytes are unknown.
  std::pair<uint32_t, uint32_t> laneBytes[llvm::LaneBitmask::BitWidth] = {};
};

} // namespace gensched
