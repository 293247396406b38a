// What debug information says of variables. LLVM's C API cannot read it. `source.rs` declares this for Rust.
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace {
struct Dimension {
  int64_t first;
  uint64_t count;
};

struct Declared {
  Value *storage;
  const char *name;
  size_t name_length;
  uint64_t element_bytes;
  const Dimension *dimensions;
  size_t rank;
  bool is_pointer, is_fortran;
};

using Visit = void(void *context, const Declared *);

const DIType *bare(const DIType *type) {
  // Names and qualifiers have no size of their own.
  while (auto *derived = dyn_cast_or_null<DIDerivedType>(type)) {
    if (derived->getSizeInBits() != 0) break;
    type = derived->getBaseType();
  }
  return type;
}

void describe(Value *storage, const DIVariable *variable, Visit *visit, void *context) {
  bool is_fortran = variable->getFile() && variable->getFilename().rsplit('.').second.starts_with_insensitive("f");
  SmallVector<Dimension> dimensions;
  const DIType *type = bare(variable->getType());
  // The storage of such an array is only its descriptor.
  if (auto *array = dyn_cast_or_null<DICompositeType>(type); array && array->getRawDataLocation()) type = nullptr;
  bool is_pointer = type && type->getTag() == dwarf::DW_TAG_pointer_type;
  if (is_pointer) type = bare(cast<DIDerivedType>(type)->getBaseType());
  for (; !is_pointer && type && type->getTag() == dwarf::DW_TAG_array_type; type = bare(cast<DICompositeType>(type)->getBaseType()))
    for (const DINode *element : cast<DICompositeType>(type)->getElements()) {
      auto *range = dyn_cast<DISubrange>(element);
      auto *count = range ? dyn_cast_if_present<ConstantInt *>(range->getCount()) : nullptr;
      auto *first = range ? dyn_cast_if_present<ConstantInt *>(range->getLowerBound()) : nullptr;
      dimensions.push_back({first ? first->getSExtValue() : is_fortran, count ? count->getZExtValue() : 0});
    }
  StringRef name = variable->getName();
  Declared declared{storage, name.data(), name.size(), type ? type->getSizeInBits() / 8 : 0, dimensions.data(), dimensions.size(), is_pointer, is_fortran};
  visit(context, &declared);
}
} // namespace

// Visits each variable that lies whole at the start of a global, an `alloca` or what a call returns.
extern "C" void gcnrt_visit_variables(Module *module, Visit *visit, void *context) {
  for (GlobalVariable &global : module->globals()) {
    SmallVector<DIGlobalVariableExpression *> all;
    global.getDebugInfo(all);
    if (all.size() == 1 && !all[0]->getExpression()->isFragment()) describe(&global, all[0]->getVariable(), visit, context);
  }
  for (Function &function : *module)
    for (Instruction &instruction : instructions(function))
      for (DbgVariableRecord &record : filterDbgVars(instruction.getDbgRecordRange())) {
        Value *address = record.isDbgValue() || record.getExpression()->isFragment() ? nullptr : record.getAddress();
        if (address && address->getType()->isPointerTy()) describe(address->stripPointerCasts(), record.getVariable(), visit, context);
      }
}
