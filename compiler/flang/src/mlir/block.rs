//! Regions and blocks.

use std::iter::successors;
use std::ptr::null;

use super::{Module, Op, Value, sys};

/// A list of blocks that belongs to an operation.
#[derive(Clone, Copy)]
pub struct Region<'m> {
    pub(super) raw: sys::Region,
    pub(super) module: &'m Module,
}

/// A list of operations, with arguments in place of phis.
#[derive(Clone, Copy)]
pub struct Block<'m> {
    pub(super) raw: sys::Block,
    pub(super) module: &'m Module,
}

impl<'m> Region<'m> {
    pub fn blocks(self) -> Vec<Block<'m>> {
        let first = mlir!(mlirRegionGetFirstBlock(self.raw));
        successors(first, |&raw| mlir!(mlirBlockGetNextInRegion(raw)))
            .map(|raw| Block { raw, module: self.module })
            .collect()
    }

    pub fn ops(self) -> Vec<Op<'m>> {
        self.blocks().into_iter().flat_map(Block::ops).collect()
    }

    /// Takes a block from another region, and puts it last.
    pub fn take(self, block: Block<'m>) {
        mlir!(mlirBlockDetach(block.raw));
        mlir!(mlirRegionAppendOwnedBlock(self.raw, block.raw));
    }

    /// A new, empty, last block.
    pub fn add_block(self) -> Block<'m> {
        let raw = mlir!(mlirBlockCreate(0, null(), null()));
        mlir!(mlirRegionAppendOwnedBlock(self.raw, raw));
        Block { raw, module: self.module }
    }
}

impl<'m> Block<'m> {
    pub fn region(self) -> Region<'m> {
        let raw = mlir!(mlirBlockGetParentRegion(self.raw)).expect("it is in a region");
        Region { raw, module: self.module }
    }

    pub fn ops(self) -> Vec<Op<'m>> {
        let first = mlir!(mlirBlockGetFirstOperation(self.raw)).map(|raw| self.module.op(raw));
        successors(first, |op| op.next()).collect()
    }

    pub fn arguments(self) -> Vec<Value<'m>> {
        let argument = |index| mlir!(mlirBlockGetArgument(self.raw, index));
        (0..mlir!(mlirBlockGetNumArguments(self.raw)))
            .map(|index| Value { raw: argument(index), module: self.module })
            .collect()
    }

    /// Gives it a last argument.
    pub fn add_argument(self, ty: &str) -> Value<'m> {
        self.insert_argument(self.arguments().len(), ty)
    }

    /// Gives it an argument, with the location of the operation that it lies in.
    pub fn insert_argument(self, index: usize, ty: &str) -> Value<'m> {
        assert!(index <= self.arguments().len());
        let owner = mlir!(mlirBlockGetParentOperation(self.raw)).expect("it is in an operation");
        let location = mlir!(mlirOperationGetLocation(owner));
        let raw = mlir!(mlirBlockInsertArgument(self.raw, index, self.module.ty(ty), location));
        Value { raw, module: self.module }
    }

    /// Gives the uses of an argument to `new`, and frees it. No handle for it may be used afterwards.
    pub fn remove_argument(self, index: usize, new: Value<'m>) {
        self.arguments()[index].replace_with(new);
        mlir!(mlirBlockEraseArgument(self.raw, index as u32));
    }

    /// The same for all its arguments.
    pub fn remove_arguments(self, new: &[Value<'m>]) {
        (0..self.arguments().len()).rev().for_each(|index| self.remove_argument(index, new[index]));
    }

    /// A new, empty block that is laid out after this one.
    pub fn add_after(self) -> Self {
        let raw = mlir!(mlirBlockCreate(0, null(), null()));
        mlir!(mlirRegionInsertOwnedBlockAfter(self.region().raw, self.raw, raw));
        Self { raw, module: self.module }
    }

    /// Moves `first` and all that follows it to a new block. This one is left with no terminator.
    pub fn split_before(self, first: Op<'m>) -> Self {
        let rest = self.add_after();
        for op in Vec::from_iter(successors(Some(first), |op| op.next())) {
            mlir!(mlirOperationRemoveFromParent(op.raw));
            rest.insert(None, op.raw);
        }
        rest
    }

    /// Takes an operation that is in no block. With no `next`, it goes last.
    pub(super) fn insert(self, next: Option<Op<'m>>, op: sys::Op) -> Op<'m> {
        mlir!(mlirBlockInsertOwnedOperationBefore(self.raw, next.map(|next| next.raw), op));
        self.module.op(op)
    }
}
