//! Functions.

use llvm_sys::core::*;
use llvm_sys::{LLVMAttributeFunctionIndex, LLVMCallConv};

use super::bridge::{gcnrt_clone, gcnrt_take_body};
use super::{Attributes, Block, Builder, Call, Global, Instruction, Type, Value, list};

subclass!(
    /// A function, defined or declared.
    Function: Global
);

impl<'m> Function<'m> {
    pub fn parameters(self) -> Vec<Value<'m>> {
        let all = list(llvm!(LLVMGetFirstParam(self.raw)), LLVMGetNextParam);
        all.into_iter().map(|raw| self.module.value(raw)).collect()
    }

    /// Its blocks as they are laid out, the entry first.
    pub fn blocks(self) -> Vec<Block<'m>> {
        let all = list(llvm!(LLVMGetFirstBasicBlock(self.raw)), LLVMGetNextBasicBlock);
        all.into_iter().map(|raw| Block { raw, module: self.module }).collect()
    }

    pub fn entry(self) -> Block<'m> {
        assert!(!self.is_declaration());
        Block { raw: llvm!(LLVMGetEntryBasicBlock(self.raw)), module: self.module }
    }

    pub fn instructions(self) -> impl Iterator<Item = Instruction<'m>> {
        self.blocks().into_iter().flat_map(Block::instructions)
    }

    /// The calls that it makes.
    pub fn own_calls(self) -> impl Iterator<Item = Call<'m>> {
        self.instructions().filter_map(|instruction| instruction.as_call())
    }

    /// The direct calls of it.
    pub fn calls(self) -> Vec<Call<'m>> {
        let calls = self.users().into_iter().filter_map(Value::as_call);
        calls.filter(|call| call.callee() == Some(self)).collect()
    }

    pub fn is_kernel(self) -> bool {
        llvm!(LLVMGetFunctionCallConv(self.raw)) == LLVMCallConv::LLVMAMDGPUKERNELCallConv as u32
    }

    pub fn is_intrinsic(self) -> bool {
        llvm!(LLVMGetIntrinsicID(self.raw)) != 0
    }

    pub fn attributes(self) -> Attributes<'m> {
        Attributes { owner: self.into(), index: LLVMAttributeFunctionIndex }
    }

    pub fn parameter_attributes(self, index: usize) -> Attributes<'m> {
        assert!(index < self.parameters().len());
        Attributes { owner: self.into(), index: index as u32 + 1 }
    }

    /// The first instruction after the variables of its frame. A call that came before one would
    /// leave it outside the entry block when it is inlined.
    pub fn start(self) -> Instruction<'m> {
        let is_fixed =
            |it: &Instruction| it.as_alloca().is_some_and(|(_, count)| count.is_constant());
        self.entry().instructions().into_iter().find(|it| !is_fixed(it)).expect("a terminator")
    }

    /// A new variable in its frame.
    pub fn add_local(self, ty: Type<'m>) -> Value<'m> {
        Builder::before(self.entry().instructions()[0]).alloca(ty, None)
    }

    /// A new function with the same code.
    pub fn duplicate(self) -> Self {
        assert!(!self.is_declaration());
        Self(Global(self.module.value(llvm!(gcnrt_clone(self.raw)))))
    }

    /// A function that has this one's name and body, and more parameters at the end. This one is left
    /// as a declaration, and the new one takes its uses when the pass is over, so the caller must
    /// mend the calls.
    pub fn with_parameters(self, extra: &[Type<'m>]) -> Self {
        let new = self.with_signature(&[&self.content_type().signature().1, extra].concat());
        for (old, new) in self.parameters().into_iter().zip(new.parameters()) {
            old.replace_with(new);
        }
        new
    }

    /// Puts the parameters of a function that nothing calls in another order. A gap becomes a 64-bit one that is not used.
    pub fn rearrange_parameters(self, order: &[Option<Value<'m>>]) {
        assert!(self.parameters().iter().all(|&it| order.contains(&Some(it))));
        (0..self.parameters().len()).for_each(|index| self.parameter_attributes(index).clear());
        let types = order.iter().map(|it| it.map_or(self.module.integer(64), Value::ty));
        for (old, new) in order.iter().zip(self.with_signature(&Vec::from_iter(types)).parameters())
        {
            old.inspect(|old| old.replace_with(new));
        }
    }

    fn with_signature(self, parameters: &[Type<'m>]) -> Self {
        let new =
            self.module.add_function("", self.content_type().signature().0.function(parameters));
        llvm!(gcnrt_take_body(new.raw, self.raw));
        new.set_linkage(self.linkage());
        self.supersede_with(new.into());
        new
    }
}
