// What LLVM's C API lacks: registering a pass, and a few single calls. bridge.rs declares each for Rust.
#include "llvm-c/Core.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Analysis/LazyCallGraph.h"
#include "llvm/Analysis/UniformityAnalysis.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

static_assert(LLVM_PLUGIN_API_VERSION == 2, "plugin.rs lays out PassPluginLibraryInfo");

extern "C" void gcnrt_run(size_t pass, Module *, FunctionAnalysisManager *, const char *argument);
extern "C" void gcnrt_run_around(size_t pass, Module *, Function *, bool is_after);

namespace {
struct GcnrtPass : PassInfoMixin<GcnrtPass> {
  size_t index;
  std::string argument;
  GcnrtPass(size_t index, StringRef argument = "") : index(index), argument(argument) {}
  static bool isRequired() { return true; }
  PreservedAnalyses run(Module &module, ModuleAnalysisManager &analyses) {
    gcnrt_run(index, &module, &analyses.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager(), argument.c_str());
    return PreservedAnalyses::none();
  }
};

void schedule_around_attributor(PassInstrumentationCallbacks &hooks, size_t pass) {
  // The pass may delete functions, and in a whole module make copies.
  auto held = std::make_shared<std::vector<WeakVH>>();
  auto hold = [held](Any unit) {
    if (auto *module = any_cast<const Module *>(&unit))
      for (const Function &function : **module) held->emplace_back(const_cast<Function *>(&function));
    if (auto *cycle = any_cast<const LazyCallGraph::SCC *>(&unit))
      for (LazyCallGraph::Node &node : **cycle) held->emplace_back(&node.getFunction());
  };
  auto run = [=](StringRef name, Any unit, bool is_after) {
    if (name != "OpenMPOptPass" && name != "OpenMPOptCGSCCPass" && name != "AMDGPUAttributorPass") return;
    hold(unit);
    for (Value *value : *held)
      if (auto *function = cast_or_null<Function>(value)) gcnrt_run_around(pass, function->getParent(), function, is_after);
    if (is_after) held->clear();
  };
  hooks.registerBeforeNonSkippedPassCallback([=](StringRef name, Any unit) { run(name, unit, false); });
  hooks.registerAfterPassCallback([=](StringRef name, Any unit, const PreservedAnalyses &) { run(name, unit, true); });
  hooks.registerAfterPassInvalidatedCallback([=](StringRef name, const PreservedAnalyses &) { run(name, {}, true); });
}
} // namespace

extern "C" {
// Lets `opt -passes=NAME` or `NAME<ARGUMENT>` run it, and then the later parts of the same name.
void gcnrt_name_pass(PassBuilder *builder, size_t pass, const char *text, bool is_last_part) {
  builder->registerPipelineParsingCallback([=, name = std::string(text)](StringRef asked, ModulePassManager &passes, auto) {
    if (!PassBuilder::checkParametrizedPassName(asked, name)) return false;
    passes.addPass(GcnrtPass(pass, asked.drop_front(name.size()).trim("<>")));
    return is_last_part;
  });
}

// The stages are those of `Stage`, in order.
void gcnrt_schedule_pass(PassBuilder *builder, size_t pass, unsigned stage) {
  auto add = [pass](ModulePassManager &passes, auto...) { passes.addPass(GcnrtPass(pass)); };
  if (stage == 0) builder->registerPipelineStartEPCallback(add);
  if (stage == 1) builder->registerFullLinkTimeOptimizationEarlyEPCallback(add);
  if (stage == 2) builder->registerFullLinkTimeOptimizationLastEPCallback(add);
  // The link's pipeline has no extension point there.
  if (auto *hooks = builder->getPassInstrumentationCallbacks(); hooks && stage == 3)
    hooks->registerAfterPassCallback([pass](StringRef name, Any unit, const PreservedAnalyses &) {
      if (name == "OpenMPOptPass") gcnrt_run(pass, const_cast<Module *>(any_cast<const Module *>(unit)), nullptr, "");
    });
  if (auto *hooks = builder->getPassInstrumentationCallbacks(); hooks && stage == 4)
    hooks->registerBeforeNonSkippedPassCallback([pass](StringRef name, Any unit) {
      if (name == "AMDGPULowerModuleLDSPass") gcnrt_run(pass, const_cast<Module *>(any_cast<const Module *>(unit)), nullptr, "");
    });
  if (auto *hooks = builder->getPassInstrumentationCallbacks(); hooks && stage == 5) schedule_around_attributor(*hooks, pass);
}

void gcnrt_add_scope(Instruction *access, const char *name, const char *domain) {
  MDBuilder builder(access->getContext());
  MDNode *own = MDNode::get(access->getContext(), builder.createAliasScope(name, builder.createAliasScopeDomain(domain)));
  access->setMetadata(LLVMContext::MD_alias_scope, MDNode::concatenate(access->getMetadata(LLVMContext::MD_alias_scope), own));
}

Value *gcnrt_strip_offsets(Module *module, Value *pointer, int64_t *offset) {
  APInt sum(module->getDataLayout().getIndexTypeSizeInBits(pointer->getType()), 0);
  Value *base = pointer->stripAndAccumulateConstantOffsets(module->getDataLayout(), sum, /*AllowNonInbounds=*/true);
  *offset = sum.getSExtValue();
  return base;
}

bool gcnrt_absolute_address(GlobalValue *global, uint64_t *address) {
  std::optional<ConstantRange> range = global->getAbsoluteSymbolRange();
  if (range) *address = range->getLower().getZExtValue();
  return range.has_value();
}

void gcnrt_diagnose(LLVMContext *context, const char *text, size_t length, bool is_error) {
  context->diagnose(DiagnosticInfoGeneric(StringRef(text, length), is_error ? DS_Error : DS_Warning));
}

bool gcnrt_has_option(const char *name) {
  cl::Option *option = cl::getRegisteredOptions().lookup(name);
  return option && option->getNumOccurrences();
}

void gcnrt_give_option(const char *name, const char *value) {
  if (cl::Option *option = cl::getRegisteredOptions().lookup(name)) option->addOccurrence(0, name, value);
}

bool gcnrt_is_uniform(FunctionAnalysisManager *analyses, Instruction *user, unsigned operand) {
  auto &uniformity = analyses->getResult<UniformityInfoAnalysis>(*user->getFunction());
#if LLVM_VERSION_MAJOR >= 23
  return uniformity.isUniformAtUse(user->getOperandUse(operand));
#else
  return !uniformity.isDivergentUse(user->getOperandUse(operand));
#endif
}

// Rust has LLVM 22's enumerations, so these three must give no value that came later.
unsigned gcnrt_opcode(LLVMValueRef instruction) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
#if LLVM_VERSION_MAJOR >= 23
  constexpr unsigned either_branch = 2;
  if (opcode == LLVMUncondBr || opcode == LLVMCondBr) return either_branch;
#endif
  return opcode;
}

// A token is a kind that no pass looks into.
LLVMTypeKind gcnrt_type_kind(LLVMTypeRef type) {
  LLVMTypeKind kind = LLVMGetTypeKind(type);
  return kind > LLVMTargetExtTypeKind ? LLVMTokenTypeKind : kind;
}

// No pass rewrites a floating-point minimum.
LLVMAtomicRMWBinOp gcnrt_update(LLVMValueRef instruction) {
  return std::min(LLVMGetAtomicRMWBinOp(instruction), LLVMAtomicRMWBinOpFMinimum);
}

// llvm-sys declares the length as a value.
const char *gcnrt_raw_data(LLVMValueRef array, size_t *length) { return LLVMGetRawDataValues(array, length); }

BasicBlock *gcnrt_split_before(Instruction *first) { return first->getParent()->splitBasicBlock(first); }

void gcnrt_demote(Instruction *value) { DemoteRegToStack(*value); }

void gcnrt_expand_users(Constant *value) { convertUsersOfConstantsToInstructions(value, nullptr, false); }

Function *gcnrt_clone(Function *original) {
  ValueToValueMapTy twins;
  return CloneFunction(original, twins);
}

// LLVM frees the call that it inlines, so it gets a copy.
bool gcnrt_inline_copy(CallBase *call) {
  auto *copy = cast<CallBase>(call->clone());
  copy->insertBefore(call->getIterator());
  InlineFunctionInfo info;
  bool is_done = InlineFunction(*copy, info, false, nullptr, /*InsertLifetime=*/false).isSuccess();
  if (!is_done) copy->eraseFromParent();
  return is_done;
}

void gcnrt_strip_lines(Function *function) { stripDebugInfo(*function); }

void gcnrt_take_body(Function *to, Function *from) {
  to->copyAttributesFrom(from);
  to->copyMetadata(from, 0);
  to->splice(to->begin(), from);
  to->takeName(from);
  from->clearMetadata();
}
}
