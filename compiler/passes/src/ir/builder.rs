//! Adding instructions.

use std::ffi::c_char;

use llvm_sys::LLVMInlineAsmDialect::LLVMInlineAsmDialectATT;
use llvm_sys::core::*;
use llvm_sys::prelude::*;

use super::{
    Block, Call, Function, Instruction, Module, Opcode, Ordering, Predicate, Type, Value, c_string,
};

const UNNAMED: *const c_char = c"".as_ptr();

/// Adds instructions at one place, with one source location. It folds constants.
pub struct Builder<'m> {
    raw: LLVMBuilderRef,
    module: &'m Module,
}

impl Drop for Builder<'_> {
    fn drop(&mut self) {
        llvm!(LLVMDisposeBuilder(self.raw));
    }
}

fn raw(values: &[Value]) -> Vec<LLVMValueRef> {
    values.iter().map(|value| value.raw).collect()
}

impl<'m> Builder<'m> {
    pub fn before(next: Instruction<'m>) -> Self {
        let (module, location) = (next.module, next.debug_location());
        let raw = llvm!(LLVMCreateBuilderInContext(module.context));
        llvm!(LLVMPositionBuilderBefore(raw, next.raw));
        llvm!(LLVMSetCurrentDebugLocation2(raw, location));
        Self { raw, module }
    }

    /// After an instruction that is no terminator, and after the phis if it is one.
    pub fn after(previous: Instruction<'m>) -> Self {
        let next = if previous.is_phi() { Some(previous.block().start()) } else { previous.next() };
        let builder = Self::before(next.expect("a terminator follows"));
        llvm!(LLVMSetCurrentDebugLocation2(builder.raw, previous.debug_location()));
        builder
    }

    /// At the end of a block that has no terminator yet, with the location of `like`.
    pub fn at_end(block: Block<'m>, like: Instruction<'m>) -> Self {
        let builder = Self::before(like);
        llvm!(LLVMPositionBuilderAtEnd(builder.raw, block.raw));
        builder
    }

    /// In the first block of a function that had none.
    pub fn in_new_body(function: Function<'m>) -> Self {
        assert!(function.is_declaration());
        let module = function.module;
        let raw = llvm!(LLVMCreateBuilderInContext(module.context));
        let entry = llvm!(LLVMAppendBasicBlockInContext(module.context, function.raw, UNNAMED));
        llvm!(LLVMPositionBuilderAtEnd(raw, entry));
        Self { raw, module }
    }

    /// The function that it adds to.
    pub fn function(&self) -> Function<'m> {
        Block { raw: llvm!(LLVMGetInsertBlock(self.raw)), module: self.module }.function()
    }

    fn value(&self, raw: LLVMValueRef) -> Value<'m> {
        self.module.value(raw)
    }

    pub fn alloca(&self, ty: Type<'m>, count: Option<Value<'m>>) -> Value<'m> {
        let count = count.map_or(std::ptr::null_mut(), |count| count.raw);
        self.value(llvm!(LLVMBuildArrayAlloca(self.raw, ty.raw, count, UNNAMED)))
    }

    pub fn load(&self, ty: Type<'m>, from: Value<'m>) -> Value<'m> {
        self.value(llvm!(LLVMBuildLoad2(self.raw, ty.raw, from.raw, UNNAMED)))
    }

    pub fn store(&self, value: Value<'m>, to: Value<'m>) -> Instruction<'m> {
        Instruction(self.value(llvm!(LLVMBuildStore(self.raw, value.raw, to.raw))))
    }

    /// Copies `bytes` between two places of any alignment.
    pub fn copy(&self, to: Value<'m>, from: Value<'m>, bytes: u64) {
        let size = self.module.int(64, bytes as i64);
        llvm!(LLVMBuildMemCpy(self.raw, to.raw, 1, from.raw, 1, size.raw));
    }

    /// A `getelementptr` that promises nothing.
    pub fn offset(&self, ty: Type<'m>, base: Value<'m>, indices: &[Value<'m>]) -> Value<'m> {
        let (count, mut indices) = (indices.len() as u32, raw(indices));
        self.value(llvm!(LLVMBuildGEP2(
            self.raw,
            ty.raw,
            base.raw,
            indices.as_mut_ptr(),
            count,
            UNNAMED
        )))
    }

    /// The same pointer in another address space.
    pub fn in_space(&self, pointer: Value<'m>, space: u32) -> Value<'m> {
        let ty = self.module.pointer(space);
        self.value(llvm!(LLVMBuildPointerCast(self.raw, pointer.raw, ty.raw, UNNAMED)))
    }

    pub fn cast(&self, opcode: Opcode, value: Value<'m>, to: Type<'m>) -> Value<'m> {
        self.value(llvm!(LLVMBuildCast(self.raw, opcode, value.raw, to.raw, UNNAMED)))
    }

    /// An unsigned integer in another width.
    pub fn resize(&self, value: Value<'m>, bits: u32) -> Value<'m> {
        let to = self.module.integer(bits);
        self.value(llvm!(LLVMBuildIntCast2(self.raw, value.raw, to.raw, 0, UNNAMED)))
    }

    /// An operation on two values, which wraps.
    pub fn binary(&self, opcode: Opcode, left: Value<'m>, right: Value<'m>) -> Value<'m> {
        assert!(left.ty() == right.ty());
        self.value(llvm!(LLVMBuildBinOp(self.raw, opcode, left.raw, right.raw, UNNAMED)))
    }

    /// A sum that is poison if it does not fit as an unsigned number, or with `is_signed`, as a signed one.
    pub fn exact_sum(&self, left: Value<'m>, right: Value<'m>, is_signed: bool) -> Value<'m> {
        let sum = self.binary(Opcode::LLVMAdd, left, right);
        if sum.as_instruction().is_some() {
            llvm!(LLVMSetNUW(sum.raw, 1));
            llvm!(LLVMSetNSW(sum.raw, is_signed.into()));
        }
        sum
    }

    /// Tells the optimiser that `condition` holds.
    pub fn assume(&self, condition: Value<'m>) {
        self.intrinsic("llvm.assume", &[], &[condition]);
    }

    /// Adds a constant, and wraps.
    pub fn plus(&self, value: Value<'m>, constant: i64) -> Value<'m> {
        self.binary(Opcode::LLVMAdd, value, value.ty().constant(constant))
    }

    pub fn compare(&self, how: Predicate, left: Value<'m>, right: Value<'m>) -> Value<'m> {
        assert!(left.ty() == right.ty());
        self.value(llvm!(LLVMBuildICmp(self.raw, how, left.raw, right.raw, UNNAMED)))
    }

    pub fn is_nonzero(&self, value: Value<'m>) -> Value<'m> {
        self.compare(Predicate::LLVMIntNE, value, value.ty().zero())
    }

    pub fn select(&self, condition: Value<'m>, yes: Value<'m>, no: Value<'m>) -> Value<'m> {
        assert!(yes.ty() == no.ty());
        self.value(llvm!(LLVMBuildSelect(self.raw, condition.raw, yes.raw, no.raw, UNNAMED)))
    }

    pub fn freeze(&self, value: Value<'m>) -> Value<'m> {
        self.value(llvm!(LLVMBuildFreeze(self.raw, value.raw, UNNAMED)))
    }

    /// The same integer or pointer, in a way that no pass on IR sees through. It is no instruction.
    pub fn opaque(&self, value: Value<'m>) -> Value<'m> {
        let (none, line) = (self.module.pointer(super::space::FLAT).zero(), self.module.int(32, 0));
        let types = [value.ty(), none.ty()];
        match value.ty().space() {
            Some(_) => {
                self.intrinsic("llvm.ptr.annotation", &types, &[value, none, none, line, none])
            }
            None => self.intrinsic("llvm.annotation", &types, &[value, none, none, line]),
        }
    }

    pub fn phi(&self, ty: Type<'m>) -> Instruction<'m> {
        Instruction(self.value(llvm!(LLVMBuildPhi(self.raw, ty.raw, UNNAMED))))
    }

    pub fn jump(&self, to: Block<'m>) {
        llvm!(LLVMBuildBr(self.raw, to.raw));
    }

    pub fn branch(&self, condition: Value<'m>, yes: Block<'m>, no: Block<'m>) {
        llvm!(LLVMBuildCondBr(self.raw, condition.raw, yes.raw, no.raw));
    }

    /// Goes to `exit`, which must have no phis, unless `condition` holds. The rest of the block becomes a
    /// new one, at whose start the builder then is.
    pub fn leave_unless(&self, condition: Value<'m>, exit: Block<'m>) {
        assert!(exit.phis().next().is_none());
        // LLVM's C API cannot tell where a builder is, so a passing instruction marks the place.
        let marker = Instruction(self.freeze(condition));
        let (head, first) = (marker.block(), marker.next().expect("a terminator follows"));
        let rest = first.split_before();
        let jump = head.terminator();
        Self::before(marker).branch(condition, rest, exit);
        [marker, jump].into_iter().for_each(Instruction::erase);
        llvm!(LLVMPositionBuilderBefore(self.raw, first.raw));
    }

    /// Returns from a function that has no result.
    pub fn leave_function(&self) {
        llvm!(LLVMBuildRetVoid(self.raw));
    }

    /// Goes to the block at position `number`.
    pub fn switch(&self, number: Value<'m>, blocks: &[Block<'m>]) {
        let switch = llvm!(LLVMBuildSwitch(self.raw, number.raw, blocks[0].raw, 0));
        for (position, block) in blocks.iter().enumerate().skip(1) {
            llvm!(LLVMAddCase(switch, number.ty().constant(position as i64).raw, block.raw));
        }
    }

    /// A release fence in the scope of the atomic instruction `like`.
    pub fn release_fence(&self, like: Instruction<'m>) -> Instruction<'m> {
        assert!(llvm!(LLVMIsAtomic(like.raw)) != 0);
        let (release, scope) =
            (Ordering::LLVMAtomicOrderingRelease, llvm!(LLVMGetAtomicSyncScopeID(like.raw)));
        Instruction(self.value(llvm!(LLVMBuildFenceSyncScope(self.raw, release, scope, UNNAMED))))
    }

    /// A fence among the threads of a team.
    pub fn team_fence(&self, ordering: Ordering) {
        let (context, name) = (self.module.context, "workgroup");
        let scope = llvm!(LLVMGetSyncScopeID(context, name.as_ptr().cast(), name.len()));
        llvm!(LLVMBuildFenceSyncScope(self.raw, ordering, scope, UNNAMED));
    }

    /// An aggregate with another element at `index`.
    pub fn with_element(&self, whole: Value<'m>, index: u32, element: Value<'m>) -> Value<'m> {
        self.value(llvm!(LLVMBuildInsertValue(self.raw, whole.raw, element.raw, index, UNNAMED)))
    }

    /// Adds a copy of an instruction.
    pub fn duplicate(&self, original: Instruction<'m>) -> Instruction<'m> {
        let copy = llvm!(LLVMInstructionClone(original.raw));
        llvm!(LLVMInsertIntoBuilder(self.raw, copy));
        Instruction(self.value(copy))
    }

    fn call_as(
        &self,
        signature: Type<'m>,
        target: LLVMValueRef,
        arguments: &[Value<'m>],
    ) -> Call<'m> {
        assert!(signature.signature().1 == Vec::from_iter(arguments.iter().map(|it| it.ty())));
        let (count, mut arguments) = (arguments.len() as u32, raw(arguments));
        let call = llvm!(LLVMBuildCall2(
            self.raw,
            signature.raw,
            target,
            arguments.as_mut_ptr(),
            count,
            UNNAMED
        ));
        Call(Instruction(self.value(call)))
    }

    pub fn call(&self, callee: Function<'m>, arguments: &[Value<'m>]) -> Call<'m> {
        let call = self.call_as(callee.content_type(), callee.raw, arguments);
        llvm!(LLVMSetInstructionCallConv(call.raw, LLVMGetFunctionCallConv(callee.raw)));
        call
    }

    /// Calls the function `name`, which is declared if the module lacks it.
    pub fn call_runtime(&self, name: &str, result: Type<'m>, arguments: &[Value<'m>]) -> Call<'m> {
        let signature = result.function(&Vec::from_iter(arguments.iter().map(|it| it.ty())));
        let callee = self.module.function(name).unwrap_or_else(|| {
            let declared = self.module.add_function(name, signature);
            ["convergent", "nounwind"].into_iter().for_each(|it| declared.attributes().add(it));
            declared
        });
        self.call_as(signature, callee.raw, arguments)
    }

    /// The same for a function that only computes, so that the optimiser may move and merge its calls.
    pub fn call_pure(&self, name: &str, result: Type<'m>, arguments: &[Value<'m>]) -> Value<'m> {
        let call = self.call_runtime(name, result, arguments);
        call.callee().expect("it was declared").attributes().make_pure();
        call.into()
    }

    /// Calls an intrinsic. `overloads` are the types that its full name would spell.
    pub fn intrinsic(
        &self,
        name: &str,
        overloads: &[Type<'m>],
        arguments: &[Value<'m>],
    ) -> Value<'m> {
        let id = llvm!(LLVMLookupIntrinsicID(name.as_ptr().cast(), name.len()));
        assert!(id != 0 && overloads.is_empty() == (llvm!(LLVMIntrinsicIsOverloaded(id)) == 0));
        let mut types = Vec::from_iter(overloads.iter().map(|ty| ty.raw));
        let callee = llvm!(LLVMGetIntrinsicDeclaration(
            self.module.raw,
            id,
            types.as_mut_ptr(),
            types.len()
        ));
        self.call(self.value(callee).as_function().expect("a declaration"), arguments).into()
    }

    /// Assembly that is kept in its place, whether or not its result is used.
    pub fn assembly(
        &self,
        code: &str,
        constraints: &str,
        result: Type<'m>,
        arguments: &[Value<'m>],
    ) -> Value<'m> {
        let signature = result.function(&Vec::from_iter(arguments.iter().map(|it| it.ty())));
        let (lengths, [code, constraints]) =
            ([code.len(), constraints.len()], [code, constraints].map(c_string));
        let target = llvm!(LLVMGetInlineAsm(
            signature.raw,
            code.as_ptr(),
            lengths[0],
            constraints.as_ptr(),
            lengths[1],
            1,
            0,
            LLVMInlineAsmDialectATT,
            0
        ));
        let call = self.call_as(signature, target, arguments);
        call.attributes().add("nounwind");
        call.attributes().set_text("llvm.assume", "ompx_no_call_asm");
        call.into()
    }
}
