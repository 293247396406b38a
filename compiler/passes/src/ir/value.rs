//! What all values have in common.

use std::borrow::Cow;

use llvm_sys::core::*;
use llvm_sys::prelude::*;

use super::{Call, Function, Global, Instruction, Module, Opcode, Type, Variable, list};

handle!(
    /// Any value: an instruction, an argument, a constant or a global.
    Value(LLVMValueRef)
);

type KindTest = unsafe extern "C" fn(LLVMValueRef) -> LLVMValueRef;

impl<'m> Value<'m> {
    pub(super) fn is(self, test: KindTest) -> bool {
        !llvm!(test(self.raw)).is_null()
    }

    pub fn module(self) -> &'m Module {
        self.module
    }

    pub fn ty(self) -> Type<'m> {
        self.module.ty(llvm!(LLVMTypeOf(self.raw)))
    }

    pub fn name(self) -> Cow<'m, str> {
        let mut length = 0;
        llvm!(super::text(LLVMGetValueName2(self.raw, &mut length), length)).into()
    }

    pub fn set_name(self, name: &str) {
        llvm!(LLVMSetValueName2(self.raw, name.as_ptr().cast(), name.len()));
    }

    /// Names it even if the tool has LLVM discard the names of instructions.
    pub fn insist_on_name(self, name: &str) {
        let context = self.module.context;
        let discards = llvm!(LLVMContextShouldDiscardValueNames(context));
        llvm!(LLVMContextSetDiscardValueNames(context, 0));
        self.set_name(name);
        llvm!(LLVMContextSetDiscardValueNames(context, discards));
    }

    pub fn as_instruction(self) -> Option<Instruction<'m>> {
        self.is(LLVMIsAInstruction).then_some(Instruction(self))
    }

    pub fn as_call(self) -> Option<Call<'m>> {
        self.is(LLVMIsACallInst).then_some(Call(Instruction(self)))
    }

    pub fn as_function(self) -> Option<Function<'m>> {
        self.is(LLVMIsAFunction).then_some(Function(Global(self)))
    }

    pub fn as_variable(self) -> Option<Variable<'m>> {
        self.is(LLVMIsAGlobalVariable).then_some(Variable(Global(self)))
    }

    /// A parameter's function and position.
    pub fn as_parameter(self) -> Option<(Function<'m>, usize)> {
        let owner = self.is(LLVMIsAArgument).then(|| llvm!(LLVMGetParamParent(self.raw)))?;
        let function = Function(Global(self.module.value(owner)));
        Some((function, function.parameters().iter().position(|&it| it == self)?))
    }

    /// The value of a constant integer of at most 64 bits, read as signed.
    pub fn as_int(self) -> Option<i64> {
        let fits = self.is(LLVMIsAConstantInt) && self.ty().bits().is_some_and(|bits| bits <= 64);
        fits.then(|| llvm!(LLVMConstIntGetSExtValue(self.raw)))
    }

    pub fn is_constant(self) -> bool {
        self.is(LLVMIsAConstant)
    }

    pub fn is_null(self) -> bool {
        llvm!(LLVMIsNull(self.raw)) != 0
    }

    pub fn is_poison(self) -> bool {
        llvm!(LLVMIsPoison(self.raw)) != 0
    }

    pub fn is_inline_assembly(self) -> bool {
        self.is(LLVMIsAInlineAsm)
    }

    /// An element of a constant array or struct.
    pub fn element(self, index: u32) -> Option<Self> {
        let raw = self.is_constant().then(|| llvm!(LLVMGetAggregateElement(self.raw, index)))?;
        (!raw.is_null()).then(|| self.module.value(raw))
    }

    /// The opcode of an instruction or of a constant expression.
    pub fn opcode(self) -> Option<Opcode> {
        if self.is(LLVMIsAInstruction) {
            return Some(llvm!(super::bridge::gcnrt_opcode(self.raw)));
        }
        self.is(LLVMIsAConstantExpr).then(|| llvm!(LLVMGetConstOpcode(self.raw)))
    }

    /// The operands of an instruction or a constant. A call's last is its callee.
    pub fn operands(self) -> Vec<Self> {
        let count = if self.is(LLVMIsAUser) { llvm!(LLVMGetNumOperands(self.raw)) } else { 0 };
        (0..count as u32)
            .map(|index| self.module.value(llvm!(LLVMGetOperand(self.raw, index))))
            .collect()
    }

    /// Its operands, if it is an `opcode` with just `N` of them.
    pub fn matches<const N: usize>(self, opcode: Opcode) -> Option<[Self; N]> {
        self.opcode().filter(|&own| own == opcode).and_then(|_| self.operands().try_into().ok())
    }

    /// The pointer, if this is a load.
    pub fn loaded_from(self) -> Option<Self> {
        self.matches(Opcode::LLVMLoad).map(|[pointer]| pointer)
    }

    /// The same pointer, before any change of address space.
    pub fn without_casts(self) -> Self {
        self.matches(Opcode::LLVMAddrSpaceCast).map_or(self, |[inner]| inner.without_casts())
    }

    /// The pointer that this one is a constant number of bytes from, and that number.
    pub fn base_and_offset(self) -> (Self, i64) {
        assert!(self.ty().space().is_some());
        let mut offset = 0;
        let base =
            llvm!(super::bridge::gcnrt_strip_offsets(self.module.raw, self.raw, &mut offset));
        (self.module.value(base), offset)
    }

    /// A constant pointer in another address space.
    pub fn constant_in(self, space: u32) -> Self {
        assert!(self.is_constant() && self.ty().space().is_some());
        self.module.value(llvm!(LLVMConstPointerCast(self.raw, self.module.pointer(space).raw)))
    }

    /// What uses it, once for each use, without erased instructions. Constant data has no users.
    pub fn users(self) -> Vec<Self> {
        let is_data =
            self.is_constant() && !self.is(LLVMIsAGlobalValue) && self.operands().is_empty();
        if is_data {
            return Vec::new();
        }
        let uses = list(llvm!(LLVMGetFirstUse(self.raw)), LLVMGetNextUse).into_iter().rev();
        let users = uses.map(|one| self.module.value(llvm!(LLVMGetUser(one))));
        users.filter(|user| !user.as_instruction().is_some_and(Instruction::is_erased)).collect()
    }

    /// The instructions that use it, directly or through changes of address space.
    pub fn users_through_casts(self) -> Vec<Instruction<'m>> {
        let expand = |user: Self| match user.opcode() {
            Some(Opcode::LLVMAddrSpaceCast) => user.users_through_casts(),
            _ => Vec::from_iter(user.as_instruction()),
        };
        self.users().into_iter().flat_map(expand).collect()
    }

    pub fn replace_with(self, new: impl Into<Self>) {
        let new = new.into();
        assert!(self.ty() == new.ty() && self != new);
        // For a constant, LLVM would free the expressions that use it, and a handle may hold one.
        assert!(!self.is_constant());
        llvm!(LLVMReplaceAllUsesWith(self.raw, new.raw));
    }

    /// The alignment of a global, an `alloca` or an access.
    pub fn alignment(self) -> u32 {
        assert!(self.has_alignment());
        llvm!(LLVMGetAlignment(self.raw))
    }

    pub fn set_alignment(self, bytes: u32) {
        assert!(self.has_alignment() && bytes.is_power_of_two());
        llvm!(LLVMSetAlignment(self.raw, bytes));
    }

    fn has_alignment(self) -> bool {
        let kinds = [LLVMIsAGlobalVariable, LLVMIsAAllocaInst, LLVMIsALoadInst, LLVMIsAStoreInst];
        kinds.into_iter().any(|kind| self.is(kind))
    }
}
