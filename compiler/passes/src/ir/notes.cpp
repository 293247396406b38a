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
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCContext.h"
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
    const MachineMemOperand &memory = **it.memoperands_begin();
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
  void describe(MachineInstr &head) {
    std::string label;
    unsigned offset = 0;
    for (MachineInstr &it : make_range(head.getIterator(), getBundleEnd(head.getIterator()))) {
      if (it.isBundle()) continue;
      for (const std::string &fact : facts(it)) {
        if (label.empty()) head.setPreInstrSymbol(function, function.getContext().getOrCreateSymbol(label = new_label()));
        records += record(label + "+" + Twine(offset), fact);
      }
      offset += target.getInstSizeInBytes(it);
    }
    if (first_label.empty()) first_label = label;
  }

  // A note takes no room, so at the end of a block it shares its address with the next block, to which others may branch.
  void publish(MachineInstr &note) {
    MachineBasicBlock &block = *note.getParent();
    MachineBasicBlock::iterator here(note);
    StringRef text = StringRef(note.getOperand(0).getSymbolName()).drop_front(COMMENT.size());
    bool is_last = std::none_of(here, block.end(), takes_room);
    bool is_alone = is_last && std::none_of(block.begin(), here, takes_room);
    if (is_alone && text.starts_with("barrier")) return;
    std::string label = new_label(), own = record(label, Twine(is_last && !is_alone ? "after " : "") + text);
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
        else if (!it.getPreInstrSymbol()) describe(it);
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
} // namespace

// By that pass, the target has made its last change to the code.
extern "C" void gcnrt_schedule_notes() {
  // It is never destroyed, since LLVM's list of them may be gone by then.
  [[maybe_unused]] static auto *once = new RegisterTargetPassConfigCallback([](TargetMachine &machine, auto &, TargetPassConfig *passes) {
    if (machine.getTargetTriple().isAMDGCN() && passes) passes->insertPass(&LiveDebugValuesID, new Notes);
  });
}
