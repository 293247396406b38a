// The part of `checker-notes` that runs on finished machine code, where LLVM has no C API. It adds labels and a section
// that is not loaded. `simulator/check/src/notes.rs` has the format.
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/CodeGen/TargetFrameLowering.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCContext.h"
#include "llvm/PassInfo.h"
#include "llvm/PassRegistry.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Target/RegisterTargetPassConfigCallback.h"

using namespace llvm;

namespace {
// `notes/mod.rs` spells these too.
constexpr StringLiteral WANTED = "gcnrt.notes", VARIABLE = "gcnrt.variable", COMMENT = "; gcnrt.note ";
constexpr unsigned CONSTANT = 4, STACK = 5;

std::string record(const Twine &address, const Twine &text) { return (".quad " + address + "\n.asciz \"" + text + "\"\n").str(); }

// The records leave the image with the function that holds `label`.
std::string in_section(const Twine &label, const Twine &records) {
  return (".pushsection .gcnrt.notes,\"o\",@progbits," + label + "\n" + records + ".popsection").str();
}

bool is_note(const MachineInstr &it) { return it.isInlineAsm() && StringRef(it.getOperand(0).getSymbolName()).starts_with(COMMENT); }

// Assembly may be empty, so only other instructions are sure to take room.
bool takes_room(const MachineInstr &it) { return !it.isMetaInstruction() && !it.isInlineAsm(); }

// What follows the word `gcnrt.variable` in the one scope of that name which all of its accesses have.
StringRef variable_of(const MachineInstr &access) {
  StringRef found;
  for (const MachineMemOperand *memory : access.memoperands()) {
    const MDNode *scopes = memory->getAAInfo().Scope;
    bool has_one = false;
    for (const MDOperand &scope : scopes ? scopes->operands() : ArrayRef<MDOperand>()) {
      auto *text = dyn_cast<MDString>(cast<MDNode>(scope)->getOperand(0));
      StringRef name = text ? text->getString() : "";
      if (!name.consume_front(VARIABLE)) continue;
      if (!found.empty() && found != name) return "";
      found = name, has_one = true;
    }
    if (!has_one) return "";
  }
  return found.ltrim();
}

class Writer {
  MachineFunction &function;
  const TargetInstrInfo &target;
  // Where each variable of the frame is, by its number; and of those, the ones that callees reach.
  StringMap<std::string> frame;
  std::vector<std::string> lent;
  std::string records, first_label;
  unsigned labels = 0;

  std::string new_label() { return (".Lgcnrt" + Twine(function.getFunctionNumber()) + "_" + Twine(labels++)).str(); }

  void find_variables() {
    const MachineFrameInfo &objects = function.getFrameInfo();
    for (int index = 0; index < objects.getObjectIndexEnd(); index++) {
      const AllocaInst *variable = objects.getObjectAllocation(index);
      const MDNode *note = variable && !objects.isDeadObjectIndex(index) ? variable->getMetadata(VARIABLE) : nullptr;
      if (!note || objects.isVariableSizedObjectIndex(index)) continue;
      Register base;
      int64_t offset = function.getSubtarget().getFrameLowering()->getFrameIndexReference(function, index, base).getFixed();
      auto [number, reach] = cast<MDString>(note->getOperand(0))->getString().split(' ');
      StringRef name = base ? function.getSubtarget().getRegisterInfo()->getName(base) : "none";
      frame[number] = (name + " " + Twine(offset)).str();
      if (reach == "lent") lent.push_back(("lends " + number + " " + frame[number]).str());
    }
  }

  std::vector<std::string> facts(const MachineInstr &it) {
    if (it.isCall()) return it.isReturn() ? std::vector<std::string>() : lent;
    if (target.getName(it.getOpcode()) == "WAVE_BARRIER") return {"meet"};
    if (it.isMetaInstruction() || it.isInlineAsm() || !it.mayLoadOrStore()) return {};
    if (it.memoperands_empty()) return {"volatile"};
    std::vector<std::string> facts;
    if (StringRef variable = variable_of(it); !variable.empty()) {
      auto place = frame.find(variable.split(' ').first);
      facts.push_back(("touches " + variable + (place == frame.end() ? "" : " " + place->second)).str());
    }
    // One instruction may stand for the accesses of several paths. It gets the benefit of the doubt.
    auto rank = [](const MachineMemOperand *of) { return std::pair(isStrongerThanUnordered(of->getSuccessOrdering()), of->isVolatile()); };
    const MachineMemOperand &memory = **max_element(it.memoperands(), [&](auto *a, auto *b) { return rank(a) < rank(b); });
    if (memory.getAddrSpace() == STACK || memory.getAddrSpace() == CONSTANT || (it.mayLoad() && it.mayStore())) return facts;
    if (isStrongerThanUnordered(memory.getSuccessOrdering())) {
      StringRef scope = function.getFunction().getContext().getSyncScopeName(memory.getSyncScopeID()).value_or("");
      bool is_narrow = scope.starts_with("wavefront") || scope.starts_with("singlethread");
      facts.push_back(is_narrow ? "atomic wave" : scope.starts_with("workgroup") ? "atomic team" : "atomic device");
    } else if (memory.isVolatile()) {
      facts.push_back("volatile");
    } else if (it.mayLoad() && (!it.getDebugLoc() || it.getDebugLoc().getLine() == 0)) {
      facts.push_back("moved");
    }
    return facts;
  }

  // Only the first instruction of a bundle can have a label.
  std::string label_of(MachineInstr &head) {
    if (!head.getPreInstrSymbol()) head.setPreInstrSymbol(function, function.getContext().getOrCreateSymbol(new_label()));
    return head.getPreInstrSymbol()->getName().str();
  }

  void describe(MachineInstr &head) {
    unsigned offset = 0;
    for (MachineInstr &it : make_range(head.getIterator(), getBundleEnd(head.getIterator()))) {
      if (it.isBundle()) continue;
      for (const std::string &fact : facts(it)) {
        if (first_label.empty()) first_label = label_of(head);
        records += record(label_of(head) + "+" + Twine(offset), fact);
      }
      offset += target.getInstSizeInBytes(it);
    }
  }

  // An instruction with the note's place in the source. A call, an access or a barrier says most about it.
  MachineInstr *stand_in(const MachineInstr &note) {
    MachineInstr *found = nullptr;
    for (MachineBasicBlock &block : function)
      for (MachineInstr &it : block)
        if (takes_room(it) && note.getDebugLoc() && it.getDebugLoc() == note.getDebugLoc()) {
          if (it.isCall() || it.mayLoadOrStore() || target.getName(it.getOpcode()).starts_with("S_BARRIER")) return &it;
          if (!found) found = &it;
        }
    return found;
  }

  // A note takes no room, so at the end of a block it shares its address with the next block, to which others may branch.
  void publish(MachineInstr &note) {
    MachineBasicBlock &block = *note.getParent();
    MachineBasicBlock::iterator here(note);
    StringRef text = StringRef(note.getOperand(0).getSymbolName()).drop_front(COMMENT.size());
    bool is_last = std::none_of(here, block.end(), takes_room);
    bool is_alone = is_last && std::none_of(block.begin(), here, takes_room);
    if (is_alone && (text.starts_with("team") || text.starts_with("holds"))) return;
    std::string label = new_label(), own = record(label, Twine(is_last && !is_alone ? "after " : "") + text);
    if (MachineInstr *other = stand_in(note)) own += record(label_of(*other), "stand-in");
    std::string code = label + ":\n" + in_section(label, own) + (is_alone ? "\ns_nop 0" : "");
    note.getOperand(0).ChangeToES(function.createExternalSymbolName(code));
  }

public:
  explicit Writer(MachineFunction &function) : function(function), target(*function.getSubtarget().getInstrInfo()) {}

  void write() {
    find_variables();
    for (MachineBasicBlock &block : function)
      for (MachineInstr &it : block)
        if (is_note(it)) publish(it);
        else describe(it);
    if (records.empty()) return;
    BuildMI(function.back(), function.back().end(), DebugLoc(), target.get(TargetOpcode::INLINEASM))
        .addExternalSymbol(function.createExternalSymbolName(in_section(first_label, records)))
        .addImm(0);
  }
};

struct Notes : MachineFunctionPass {
  static inline char ID;
  Notes() : MachineFunctionPass(ID) {}
  StringRef getPassName() const override { return "gcnrt's notes for the checker"; }
  bool runOnMachineFunction(MachineFunction &function) override {
    if (!function.getFunction().getParent()->getNamedMetadata(WANTED)) return false;
    Writer(function).write();
    return true;
  }
};

// The pass that lays out LDS takes assembly for a call of any function, and would give the kernel the variables of all.
// So while it runs, each note is a call of a function that calls nothing. It runs again in the code generator, and fails
// unless it sees the same calls there.
class Disguise {
  std::vector<std::pair<CallInst *, Value *>> notes;

public:
  void put_on(Module &module) {
    for (Function &function : module)
      for (Instruction &it : instructions(function))
        if (auto *call = dyn_cast<CallInst>(&it); call && call->isInlineAsm())
          if (StringRef(cast<InlineAsm>(call->getCalledOperand())->getAsmString()).starts_with(COMMENT)) notes.emplace_back(call, call->getCalledOperand());
    for (auto [call, _] : notes) {
      Function *leaf = Function::Create(call->getFunctionType(), GlobalValue::ExternalLinkage, WANTED, module);
      leaf->addFnAttr(Attribute::NoCallback);
      call->setCalledOperand(leaf);
    }
  }

  void take_off() {
    for (auto [call, assembly] : std::exchange(notes, {})) {
      Function *leaf = call->getCalledFunction();
      call->setCalledOperand(assembly);
      leaf->eraseFromParent();
    }
  }
};

struct Change : ModulePass {
  static inline char ID;
  std::function<void(Module &)> change;
  explicit Change(std::function<void(Module &)> change) : ModulePass(ID), change(std::move(change)) {}
  StringRef getPassName() const override { return "gcnrt's disguise of its notes"; }
  bool runOnModule(Module &module) override { return change(module), true; }
};

void add_passes(TargetMachine &machine, PassManagerBase &, TargetPassConfig *passes) {
  if (!machine.getTargetTriple().isAMDGCN() || !passes) return;
  auto after = [&](StringRef name, Pass *pass) {
    const PassInfo *known = PassRegistry::getPassRegistry()->getPassInfo(name);
    if (!known) reportFatalUsageError("gcnrt's plugin needs LLVM's pass " + name);
    passes->insertPass(known->getTypeInfo(), pass);
  };
  auto disguise = std::make_shared<Disguise>();
  after("amdgpu-export-kernel-runtime-handles", new Change([disguise](Module &module) { disguise->put_on(module); }));
  after("amdgpu-lower-module-lds", new Change([disguise](Module &) { disguise->take_off(); }));
  // The target has made its last change to the code by then.
  passes->insertPass(&LiveDebugValuesID, new Notes);
}
} // namespace

extern "C" void gcnrt_schedule_notes(PassBuilder *builder) {
  if (auto *hooks = builder->getPassInstrumentationCallbacks()) {
    auto disguise = std::make_shared<Disguise>();
    hooks->registerBeforeNonSkippedPassCallback([disguise](StringRef name, Any unit) {
      if (name == "AMDGPULowerModuleLDSPass") disguise->put_on(*const_cast<Module *>(any_cast<const Module *>(unit)));
    });
    hooks->registerAfterPassCallback([disguise](auto...) { disguise->take_off(); });
  }
  // It is never destroyed, since LLVM's list of such callbacks may be gone by then.
  [[maybe_unused]] static auto *once = new RegisterTargetPassConfigCallback(add_passes);
}
