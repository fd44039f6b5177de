// Prints, as JSON, what LLVM's tables say of one CPU. `gensched machine draft` compiles and runs this.
// usage: tables CPU [TRIPLE]

#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

#if LLVM_VERSION_MAJOR >= 21
static const Triple &spelled(const Triple &triple) { return triple; }
#else
static const std::string &spelled(const Triple &triple) { return triple.str(); }
#endif

static const Target *targetWith(const Triple &triple, StringRef cpu) {
  std::string error;
  const Target *target = TargetRegistry::lookupTarget(spelled(triple), error);
  std::unique_ptr<MCSubtargetInfo> info(target ? target->createMCSubtargetInfo(spelled(triple), "", "") : nullptr);
  return info && info->isCPUStringValid(cpu) ? target : nullptr;
}

// Where several targets know the CPU, one of 64 bits wins, and then a little-endian one.
static Triple tripleWith(StringRef cpu) {
  Triple best;
  auto rank = [](const Triple &it) { return std::tuple(!it.str().empty(), it.isArch64Bit(), it.isLittleEndian()); };
  for (const Target &target : TargetRegistry::targets()) {
    StringRef arch = Triple::getArchTypeName(Triple::getArchTypeForLLVMName(target.getName()));
    Triple triple(arch + (arch == "amdgcn" ? "-amd-amdhsa" : "-unknown-linux-gnu"));
    if (targetWith(triple, cpu) && rank(triple) > rank(best))
      best = triple;
  }
  return best;
}

// Returns null if the model has no timing for the opcode. A timing that depends on operands is the one for zeros.
static json::Value timing(const TargetSubtargetInfo &subtarget, const MCInstrDesc &description) {
  const MCSchedModel &model = subtarget.getSchedModel();
  if (!model.hasInstrSchedModel())
    return nullptr;
  MCInst example;
  example.setOpcode(description.getOpcode());
  unsigned sources = 0, number = description.getSchedClass();
  for (auto [at, operand] : enumerate(description.operands())) {
    bool isRegister = operand.RegClass >= 0;
    example.addOperand(isRegister ? MCOperand::createReg(0) : MCOperand::createImm(0));
    sources += isRegister && at >= description.getNumDefs();
  }
  bool varies = model.getSchedClassDesc(number)->isVariant();
  while (number != 0 && model.getSchedClassDesc(number)->isVariant())
    number = subtarget.resolveVariantSchedClass(number, &example, subtarget.getInstrInfo(), model.getProcessorID());
  const MCSchedClassDesc *own = model.getSchedClassDesc(number);
  if (number == 0 || !own->isValid())
    return nullptr;
  json::Array holds, advances;
  for (auto *it = subtarget.getWriteProcResBegin(own); it != subtarget.getWriteProcResEnd(own); ++it)
    holds.push_back(json::Array{it->ProcResourceIdx, it->ReleaseAtCycle});
  for (const MCReadAdvanceEntry &it : subtarget.getReadAdvanceEntries(*own))
    advances.push_back(json::Object{{"source", it.UseIdx}, {"write", it.WriteResourceID}, {"cycles", it.Cycles}});
  return json::Object{
      {"latency", std::max(0, MCSchedModel::computeInstrLatency(subtarget, *own))},
      {"write", own->NumWriteLatencyEntries ? subtarget.getWriteLatencyEntry(own, 0)->WriteResourceID : 0},
      {"slots", unsigned(own->NumMicroOps)},
      {"holds", std::move(holds)},
      {"advances", std::move(advances)},
      {"sources", sources},
      {"varies", varies}};
}

static const char *kind(const MCInstrDesc &it) {
  if (it.getOpcode() <= TargetOpcode::GENERIC_OP_END)
    return "generic";
  if (it.isTerminator() || it.isBranch() || it.isReturn())
    return it.isBarrier() ? "jump" : "branch";
  if (it.isCall())
    return "call";
  if (it.hasUnmodeledSideEffects() || it.hasDelaySlot() || it.isConvergent())
    return "fixed";
  return it.mayLoad() ? (it.mayStore() ? "update" : "load") : it.mayStore() ? "store" : "plain";
}

static json::Array opcodes(const TargetSubtargetInfo &subtarget) {
  json::Array all;
  const TargetInstrInfo &info = *subtarget.getInstrInfo();
  for (unsigned opcode = 0; opcode < info.getNumOpcodes(); ++opcode) {
    const MCInstrDesc &it = info.get(opcode);
    json::Array implicit;
    for (MCPhysReg number : concat<const MCPhysReg>(it.implicit_uses(), it.implicit_defs()))
      implicit.push_back(number);
    all.push_back(json::Object{{"name", info.getName(opcode)},
                               {"kind", kind(it)},
                               {"implicit", std::move(implicit)},
                               {"timing", opcode <= TargetOpcode::GENERIC_OP_END ? nullptr : timing(subtarget, it)}});
  }
  return all;
}

static json::Array registers(const MachineFunction &function) {
  const TargetRegisterInfo &info = *function.getSubtarget().getRegisterInfo();
  BitVector reserved = info.getReservedRegs(function), saved(info.getNumRegs());
  for (const MCPhysReg *it = info.getCalleeSavedRegs(&function); it && *it; ++it)
    saved.set(*it);
  json::Array all;
  for (unsigned number = 0; number < info.getNumRegs(); ++number) {
    json::Array units;
    if (number != 0)
      for (MCRegUnit unit : info.regunits(number))
        units.push_back(static_cast<unsigned>(unit));
    all.push_back(json::Object{{"name", StringRef(info.getName(number)).lower()},
                               {"units", std::move(units)},
                               {"is_reserved", reserved.test(number)},
                               {"is_saved", saved.test(number)},
                               {"is_constant", number != 0 && info.isConstantPhysReg(number)}});
  }
  return all;
}

static json::Array classes(const MachineFunction &function) {
  const TargetRegisterInfo &info = *function.getSubtarget().getRegisterInfo();
  const TargetLowering &lowering = *function.getSubtarget().getTargetLowering();
  json::Array all;
  for (const TargetRegisterClass *it : info.regclasses()) {
    auto holds = [&](MVT type) { return lowering.isTypeLegal(type) && info.isTypeLegalForClass(*it, type); };
    if (it->isAllocatable() && it->getNumRegs() != 0)
      all.push_back(json::Object{{"name", StringRef(info.getRegClassName(it)).lower()},
                                 {"bits", info.getRegSizeInBits(*it).getKnownMinValue()},
                                 {"members", json::Array(it->getRegisters())},
                                 {"is_used", any_of(MVT::all_valuetypes(), holds)},
                                 {"holds_pointers", holds(lowering.getPointerTy(function.getDataLayout()))}});
  }
  return all;
}

int main(int count, char **arguments) {
  InitializeAllTargetInfos();
  InitializeAllTargets();
  InitializeAllTargetMCs();
  StringRef cpu = arguments[1];
  Triple triple = count > 2 ? Triple(Triple::normalize(arguments[2])) : tripleWith(cpu);
  const Target *target = targetWith(triple, cpu);
  if (!target) {
    errs() << "LLVM " LLVM_VERSION_STRING " has no CPU `" << cpu << "`" << (count > 2 ? " for " + triple.str() : "");
    return 1;
  }
  std::unique_ptr<TargetMachine> machine(target->createTargetMachine(spelled(triple), cpu, "", {}, std::nullopt));
  LLVMContext context;
  Module module("draft", context);
  module.setDataLayout(machine->createDataLayout());
  Function *example =
      Function::Create(FunctionType::get(Type::getVoidTy(context), false), Function::ExternalLinkage, "f", module);
#if LLVM_VERSION_MAJOR >= 20
  MachineModuleInfo moduleInfo(machine.get());
#else
  MachineModuleInfo moduleInfo(static_cast<LLVMTargetMachine *>(machine.get()));
#endif
  const MachineFunction &function = moduleInfo.getOrCreateMachineFunction(*example);
  const TargetSubtargetInfo &subtarget = function.getSubtarget();
  const MCSchedModel &model = subtarget.getSchedModel();
  json::Array resources;
  for (unsigned at = 0; model.hasInstrSchedModel() && at < model.getNumProcResourceKinds(); ++at)
    resources.push_back(json::Array{model.getProcResource(at)->Name, model.getProcResource(at)->NumUnits});
  outs() << json::Value(
      json::Object{{"version", LLVM_VERSION_STRING},
                   {"triple", triple.str()},
                   {"issue_width", model.IssueWidth},
                   {"is_out_of_order", model.isOutOfOrder()},
                   {"load_latency", model.LoadLatency},
                   {"stack_pointer", subtarget.getTargetLowering()->getStackPointerRegisterToSaveRestore().id()},
                   {"resources", std::move(resources)},
                   {"opcodes", opcodes(subtarget)},
                   {"registers", registers(function)},
                   {"classes", classes(function)}});
}
