//! Instructions.

use llvm_sys::LLVMAttributeFunctionIndex;
use llvm_sys::core::*;

use super::bridge::{
    gcnrt_add_scope, gcnrt_demote, gcnrt_inline_copy, gcnrt_is_uniform, gcnrt_split_before,
};
use super::{
    Attributes, Block, Function, Opcode, Ordering, Predicate, Type, Value, c_string, text,
};

subclass!(
    /// An instruction.
    Instruction: Value
);
subclass!(
    /// A call.
    Call: Instruction
);

impl<'m> Instruction<'m> {
    pub(super) fn is_erased(self) -> bool {
        llvm!(LLVMGetInstructionParent(self.raw)).is_null()
    }

    pub fn block(self) -> Block<'m> {
        assert!(!self.is_erased());
        Block { raw: llvm!(LLVMGetInstructionParent(self.raw)), module: self.module }
    }

    pub fn function(self) -> Function<'m> {
        self.block().function()
    }

    /// The next one in its block.
    pub fn next(self) -> Option<Self> {
        assert!(!self.is_erased());
        let raw = llvm!(LLVMGetNextInstruction(self.raw));
        (!raw.is_null()).then(|| Self(self.module.value(raw)))
    }

    /// Those before it in its block, the nearest first.
    pub fn earlier(self) -> impl Iterator<Item = Self> {
        self.block().instructions().into_iter().rev().skip_while(move |&it| it != self).skip(1)
    }

    pub fn is_phi(self) -> bool {
        self.opcode() == Some(Opcode::LLVMPHI)
    }

    pub fn set_operand(self, index: usize, value: impl Into<Value<'m>>) {
        assert!(index < self.operands().len());
        llvm!(LLVMSetOperand(self.raw, index as u32, value.into().raw));
    }

    /// Makes each of its operands that is `old` into `new`.
    pub fn replace_operand(self, old: Value<'m>, new: Value<'m>) {
        let places = self.operands().into_iter().enumerate().filter(|(_, it)| *it == old);
        places.for_each(|(index, _)| self.set_operand(index, new));
    }

    /// Takes it out of its block. Any use that is left when the pass is over becomes poison.
    pub fn erase(self) {
        assert!(!self.is_erased());
        llvm!(LLVMInstructionRemoveFromParent(self.raw));
        self.module.erased.borrow_mut().push(self.raw);
    }

    /// Gives its uses to `new`, and erases it.
    pub fn supersede_with(self, new: impl Into<Value<'m>>) {
        self.replace_with(new);
        self.erase();
    }

    /// Moves it and the rest of its block to a new block, to which the old one then branches.
    pub fn split_before(self) -> Block<'m> {
        assert!(!self.is_erased() && !self.is_phi());
        Block { raw: llvm!(gcnrt_split_before(self.raw)), module: self.module }
    }

    /// Has its users read its value from a variable in the frame, so that it need not dominate them.
    pub fn keep_in_memory(self) {
        // LLVM would free one that has no user, and cannot place a load for a user that is erased.
        let all = super::list(llvm!(LLVMGetFirstUse(self.raw)), LLVMGetNextUse).len();
        assert!(!self.is_erased() && all != 0 && all == self.users().len());
        llvm!(gcnrt_demote(self.raw));
    }

    /// A conditional branch's condition, and where it goes if that holds and if not.
    pub fn as_choice(self) -> Option<(Value<'m>, Block<'m>, Block<'m>)> {
        let [condition, _, _] = self.matches(Opcode::LLVMBr)?;
        let [taken, other] = self.block().successors().try_into().ok()?;
        Some((condition, taken, other))
    }

    /// A phi's values, each with the block that it comes from.
    pub fn incoming(self) -> Vec<(Value<'m>, Block<'m>)> {
        assert!(self.is_phi());
        let from = |index| Block {
            raw: llvm!(LLVMGetIncomingBlock(self.raw, index)),
            module: self.module,
        };
        self.operands().into_iter().zip((0..).map(from)).collect()
    }

    pub fn add_incoming(self, mut value: Value<'m>, mut from: Block<'m>) {
        assert!(self.is_phi() && value.ty() == self.ty());
        llvm!(LLVMAddIncoming(self.raw, &mut value.raw, &mut from.raw, 1));
    }

    /// An `alloca`'s element type and count.
    pub fn as_alloca(self) -> Option<(Type<'m>, Value<'m>)> {
        let [count] = self.matches(Opcode::LLVMAlloca)?;
        Some((self.module.ty(llvm!(LLVMGetAllocatedType(self.raw))), count))
    }

    /// The type that a `getelementptr` indexes.
    pub fn indexed_type(self) -> Option<Type<'m>> {
        self.is(LLVMIsAGetElementPtrInst)
            .then(|| self.module.ty(llvm!(LLVMGetGEPSourceElementType(self.raw))))
    }

    /// An integer comparison's predicate.
    pub fn predicate(self) -> Option<Predicate> {
        self.is(LLVMIsAICmpInst).then(|| llvm!(LLVMGetICmpPredicate(self.raw)))
    }

    /// The ordering of a fence, a store or an atomic update; of a `cmpxchg`, that on success.
    pub fn ordering(self) -> Option<Ordering> {
        match self.opcode()? {
            Opcode::LLVMFence | Opcode::LLVMLoad | Opcode::LLVMStore | Opcode::LLVMAtomicRMW => {
                Some(llvm!(LLVMGetOrdering(self.raw)))
            }
            Opcode::LLVMAtomicCmpXchg => Some(llvm!(LLVMGetCmpXchgSuccessOrdering(self.raw))),
            _ => None,
        }
    }

    /// What an `atomicrmw` does.
    pub fn update(self) -> super::Update {
        assert!(self.opcode() == Some(Opcode::LLVMAtomicRMW));
        llvm!(super::bridge::gcnrt_update(self.raw))
    }

    /// For a load or a store.
    pub fn is_atomic_or_volatile(self) -> bool {
        assert!(matches!(self.opcode(), Some(Opcode::LLVMLoad | Opcode::LLVMStore)));
        llvm!(
            LLVMGetVolatile(self.raw) != 0
                || LLVMGetOrdering(self.raw) != Ordering::LLVMAtomicOrderingNotAtomic
        )
    }

    pub fn set_ordering(self, ordering: Ordering) {
        assert!(self.ordering().is_some());
        let is_exchange = self.opcode() == Some(Opcode::LLVMAtomicCmpXchg);
        let set = if is_exchange { LLVMSetCmpXchgSuccessOrdering } else { LLVMSetOrdering };
        llvm!(set(self.raw, ordering));
    }

    /// Gives a load or a store the alignment and the volatility of another.
    pub fn access_like(self, other: Self) {
        assert!([self, other].iter().all(|it| it.is(LLVMIsALoadInst) || it.is(LLVMIsAStoreInst)));
        self.set_alignment(other.alignment());
        llvm!(LLVMSetVolatile(self.raw, LLVMGetVolatile(other.raw)));
    }

    /// Whether it is atomic in the scope called `name`. The system's is called "".
    pub fn has_scope(self, name: &str) -> bool {
        let scope =
            llvm!(LLVMGetSyncScopeID(self.module.context, name.as_ptr().cast(), name.len()));
        llvm!(LLVMIsAtomic(self.raw)) != 0 && llvm!(LLVMGetAtomicSyncScopeID(self.raw)) == scope
    }

    /// Whether it has metadata of that kind.
    pub fn has_note(self, kind: &str) -> bool {
        !llvm!(LLVMGetMetadata(self.raw, self.note_kind(kind))).is_null()
    }

    /// Gives it metadata of that kind, which holds a text.
    pub fn set_note(self, kind: &str, note: &str) {
        let context = self.module.context;
        let mut text = llvm!(LLVMMDStringInContext2(context, note.as_ptr().cast(), note.len()));
        let node = llvm!(LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, &mut text, 1)));
        llvm!(LLVMSetMetadata(self.raw, self.note_kind(kind), node));
    }

    /// What [`set_note`](Self::set_note) gave it.
    pub fn note(self, kind: &str) -> Option<String> {
        let (node, mut length) = (llvm!(LLVMGetMetadata(self.raw, self.note_kind(kind))), 0);
        (!node.is_null() && llvm!(LLVMGetMDNodeNumOperands(node)) == 1).then(|| {
            llvm!(text(LLVMGetMDString(LLVMGetOperand(node, 0), &mut length), length as usize))
        })
    }

    /// Puts an access in one more alias scope, which its machine instructions keep. That promises nothing, unless
    /// another access is said to miss the scope.
    pub fn add_scope(self, name: &str, domain: &str) {
        llvm!(gcnrt_add_scope(self.raw, c_string(name).as_ptr(), c_string(domain).as_ptr()));
    }

    pub fn remove_note(self, kind: &str) {
        llvm!(LLVMSetMetadata(self.raw, self.note_kind(kind), std::ptr::null_mut()));
    }

    fn note_kind(self, name: &str) -> u32 {
        llvm!(LLVMGetMDKindIDInContext(
            self.module.context,
            name.as_ptr().cast(),
            name.len() as u32
        ))
    }

    /// Whether its operand at `index` is the same in all active lanes, as the function was when
    /// the pass first asked about it.
    pub fn is_uniform_operand(self, index: usize) -> bool {
        assert!(
            !self.module.analyses.is_null() && !self.is_erased() && index < self.operands().len()
        );
        llvm!(gcnrt_is_uniform(self.module.analyses, self.raw, index as u32))
    }
}

impl<'m> Call<'m> {
    /// What it calls, which may be a pointer or assembly.
    pub fn target(self) -> Value<'m> {
        self.module.value(llvm!(LLVMGetCalledValue(self.raw)))
    }

    pub fn callee(self) -> Option<Function<'m>> {
        self.target().as_function()
    }

    /// Whether it calls a function whose name starts with `prefix`.
    pub fn calls(self, prefix: &str) -> bool {
        self.callee().is_some_and(|callee| callee.name().starts_with(prefix))
    }

    /// Whether it calls through a pointer.
    pub fn is_indirect(self) -> bool {
        !self.target().is_constant() && !self.target().is_inline_assembly()
    }

    pub fn arguments(self) -> Vec<Value<'m>> {
        let mut operands = self.operands();
        operands.truncate(llvm!(LLVMGetNumArgOperands(self.raw)) as usize);
        operands
    }

    pub fn attributes(self) -> Attributes<'m> {
        Attributes { owner: self.into(), index: LLVMAttributeFunctionIndex }
    }

    pub fn argument_attributes(self, index: usize) -> Attributes<'m> {
        assert!(index < self.arguments().len());
        Attributes { owner: self.into(), index: index as u32 + 1 }
    }

    /// Puts a copy of its callee's code in its place, if LLVM can, and then erases it. The result must be unused.
    pub fn inline(self) -> bool {
        assert!(!self.is_erased() && self.users().is_empty());
        let is_done = llvm!(gcnrt_inline_copy(self.raw));
        is_done.then(|| self.erase()).is_some()
    }

    /// Has it call another function of the same signature.
    pub fn set_callee(self, callee: Function<'m>) {
        assert!(self.callee().is_some_and(|old| old.content_type() == callee.content_type()));
        self.set_operand(self.operands().len() - 1, callee);
        llvm!(LLVMSetInstructionCallConv(self.raw, LLVMGetFunctionCallConv(callee.raw)));
    }
}
