//! Basic blocks.

use std::borrow::Cow;

use llvm_sys::core::*;
use llvm_sys::prelude::*;

use super::{Function, Global, Instruction, Value, list};

handle!(
    /// A basic block.
    Block(LLVMBasicBlockRef)
);

impl<'m> Block<'m> {
    pub fn function(self) -> Function<'m> {
        Function(Global(self.module.value(llvm!(LLVMGetBasicBlockParent(self.raw)))))
    }

    pub fn name(self) -> Cow<'m, str> {
        self.module.value(llvm!(LLVMBasicBlockAsValue(self.raw))).name()
    }

    pub fn instructions(self) -> Vec<Instruction<'m>> {
        let all = list(llvm!(LLVMGetFirstInstruction(self.raw)), LLVMGetNextInstruction);
        all.into_iter().map(|raw| Instruction(self.module.value(raw))).collect()
    }

    pub fn phis(self) -> impl Iterator<Item = Instruction<'m>> {
        self.instructions().into_iter().take_while(|instruction| instruction.is_phi())
    }

    /// The first instruction that is no phi.
    pub fn start(self) -> Instruction<'m> {
        self.instructions()[self.phis().count()]
    }

    pub fn terminator(self) -> Instruction<'m> {
        Instruction(self.module.value(llvm!(LLVMGetBasicBlockTerminator(self.raw))))
    }

    pub fn successors(self) -> Vec<Self> {
        let end = self.terminator().raw;
        let successor = |index| Self { raw: llvm!(LLVMGetSuccessor(end, index)), ..self };
        (0..llvm!(LLVMGetNumSuccessors(end))).map(successor).collect()
    }

    pub fn predecessors(self) -> Vec<Self> {
        let users = self.module.value(llvm!(LLVMBasicBlockAsValue(self.raw))).users();
        users.into_iter().filter_map(Value::as_instruction).map(Instruction::block).collect()
    }

    /// Sends each of its edges to `old` to `new`. Neither may have phis.
    pub fn redirect(self, old: Self, new: Self) {
        assert!(old.phis().chain(new.phis()).next().is_none());
        for (index, _) in self.successors().into_iter().enumerate().filter(|(_, it)| *it == old) {
            llvm!(LLVMSetSuccessor(self.terminator().raw, index as u32, new.raw));
        }
    }

    /// A new, empty block that is laid out before this one.
    pub fn add_before(self) -> Self {
        let raw = llvm!(LLVMInsertBasicBlockInContext(self.module.context, self.raw, c"".as_ptr()));
        Self { raw, ..self }
    }
}
