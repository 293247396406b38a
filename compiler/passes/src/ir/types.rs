//! Types, and the constants that are made from them.

use std::ffi::CStr;
use std::ptr::null_mut;

use llvm_sys::LLVMTypeKind::{self, *};
use llvm_sys::core::*;
use llvm_sys::prelude::*;
use llvm_sys::target::*;

use super::{Module, Value};

handle!(
    /// A type.
    Type(LLVMTypeRef)
);

impl Module {
    pub(super) fn ty(&self, raw: LLVMTypeRef) -> Type<'_> {
        Type { raw, module: self }
    }

    pub fn void(&self) -> Type<'_> {
        self.ty(llvm!(LLVMVoidTypeInContext(self.context)))
    }

    pub fn integer(&self, bits: u32) -> Type<'_> {
        self.ty(llvm!(LLVMIntTypeInContext(self.context, bits)))
    }

    pub fn float(&self) -> Type<'_> {
        self.ty(llvm!(LLVMFloatTypeInContext(self.context)))
    }

    pub fn pointer(&self, space: u32) -> Type<'_> {
        self.ty(llvm!(LLVMPointerTypeInContext(self.context, space)))
    }

    /// The constant `value` in an integer of `bits`.
    pub fn int(&self, bits: u32, value: i64) -> Value<'_> {
        self.integer(bits).constant(value)
    }

    /// A constant array of `bytes` and a zero.
    pub fn c_string(&self, bytes: &[u8]) -> Value<'_> {
        let start = bytes.as_ptr().cast();
        self.value(llvm!(LLVMConstStringInContext2(self.context, start, bytes.len(), 0)))
    }
}

impl<'m> Type<'m> {
    fn kind(self) -> LLVMTypeKind {
        llvm!(super::bridge::gcnrt_type_kind(self.raw))
    }

    pub fn is_function(self) -> bool {
        self.kind() == LLVMFunctionTypeKind
    }

    /// An integer's width.
    pub fn bits(self) -> Option<u32> {
        (self.kind() == LLVMIntegerTypeKind).then(|| llvm!(LLVMGetIntTypeWidth(self.raw)))
    }

    /// A pointer's address space.
    pub fn space(self) -> Option<u32> {
        (self.kind() == LLVMPointerTypeKind).then(|| llvm!(LLVMGetPointerAddressSpace(self.raw)))
    }

    /// Whether it is a floating-point number of at most 64 bits, or a vector of numbers.
    pub fn is_float_or_vector(self) -> bool {
        match self.kind() {
            LLVMVectorTypeKind => self.scalar().space().is_none(),
            LLVMHalfTypeKind | LLVMBFloatTypeKind | LLVMFloatTypeKind | LLVMDoubleTypeKind => true,
            _ => false,
        }
    }

    /// Whether it is a floating-point type of more than 64 bits, or a vector of such.
    pub fn is_wide_float(self) -> bool {
        let kinds = [LLVMX86_FP80TypeKind, LLVMFP128TypeKind, LLVMPPC_FP128TypeKind];
        kinds.contains(&self.scalar().kind())
    }

    /// Whether it is x86's `long double`.
    pub fn is_extended_float(self) -> bool {
        self.kind() == LLVMX86_FP80TypeKind
    }

    /// A vector's elements' type, and any other itself.
    pub fn scalar(self) -> Self {
        match self.kind() {
            LLVMVectorTypeKind => self.module.ty(llvm!(LLVMGetElementType(self.raw))),
            _ => self,
        }
    }

    fn lanes(self) -> Option<u32> {
        (self.kind() == LLVMVectorTypeKind).then(|| llvm!(LLVMGetVectorSize(self.raw)))
    }

    /// `scalar`, or if this is a vector, as many of those.
    pub fn with_scalar(self, scalar: Self) -> Self {
        self.lanes()
            .map_or(scalar, |lanes| self.module.ty(llvm!(LLVMVectorType(scalar.raw, lanes))))
    }

    /// An array's element type and length.
    pub fn elements(self) -> Option<(Self, u64)> {
        (self.kind() == LLVMArrayTypeKind).then(|| {
            let element = self.module.ty(llvm!(LLVMGetElementType(self.raw)));
            (element, llvm!(LLVMGetArrayLength2(self.raw)))
        })
    }

    /// The name of a struct that has one.
    pub fn name(self) -> Option<String> {
        let is_named =
            self.kind() == LLVMStructTypeKind && llvm!(LLVMIsLiteralStruct(self.raw)) == 0;
        let name =
            is_named.then(|| llvm!(LLVMGetStructName(self.raw))).filter(|it| !it.is_null())?;
        Some(llvm!(CStr::from_ptr(name)).to_string_lossy().into())
    }

    /// The distance between two values in an array.
    pub fn size(self) -> u64 {
        assert!(llvm!(LLVMTypeIsSized(self.raw)) != 0);
        llvm!(LLVMABISizeOfType(LLVMGetModuleDataLayout(self.module.raw), self.raw))
    }

    /// The bits that a value takes in registers.
    pub fn size_in_bits(self) -> u32 {
        assert!(llvm!(LLVMTypeIsSized(self.raw)) != 0);
        llvm!(LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(self.module.raw), self.raw)) as u32
    }

    pub fn array(self, length: u64) -> Self {
        self.module.ty(llvm!(LLVMArrayType2(self.raw, length)))
    }

    /// The type of a function that returns this.
    pub fn function(self, parameters: &[Self]) -> Self {
        let mut raw = Vec::from_iter(parameters.iter().map(|ty| ty.raw));
        self.module.ty(llvm!(LLVMFunctionType(self.raw, raw.as_mut_ptr(), raw.len() as u32, 0)))
    }

    /// A function's result and parameters.
    pub fn signature(self) -> (Self, Vec<Self>) {
        assert!(self.is_function());
        let mut raw = vec![null_mut(); llvm!(LLVMCountParamTypes(self.raw)) as usize];
        llvm!(LLVMGetParamTypes(self.raw, raw.as_mut_ptr()));
        let result = self.module.ty(llvm!(LLVMGetReturnType(self.raw)));
        (result, raw.into_iter().map(|raw| self.module.ty(raw)).collect())
    }

    /// The integer `value`, cut to this type's width.
    pub fn constant(self, value: i64) -> Value<'m> {
        let unused = 64u32.saturating_sub(self.bits().expect("an integer type"));
        let low_bits = (value as u64) << unused >> unused;
        self.module.value(llvm!(LLVMConstInt(self.raw, low_bits, (unused == 0).into())))
    }

    /// The same, in each element if this is a vector.
    pub fn splat(self, value: i64) -> Value<'m> {
        let one = self.scalar().constant(value);
        let Some(lanes) = self.lanes() else { return one };
        let mut all = vec![one.raw; lanes as usize];
        self.module.value(llvm!(LLVMConstVector(all.as_mut_ptr(), lanes)))
    }

    /// A constant array of integers of this type.
    pub fn constants(self, values: &[i64]) -> Value<'m> {
        let mut raw = Vec::from_iter(values.iter().map(|&value| self.constant(value).raw));
        self.module.value(llvm!(LLVMConstArray2(self.raw, raw.as_mut_ptr(), raw.len() as u64)))
    }

    pub fn zero(self) -> Value<'m> {
        self.module.value(llvm!(LLVMConstNull(self.raw)))
    }

    pub fn undefined(self) -> Value<'m> {
        self.module.value(llvm!(LLVMGetUndef(self.raw)))
    }
}
