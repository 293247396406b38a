//! The functions of `bridge.cpp`, and the one of `notes.cpp`.

use std::ffi::{c_char, c_void};

use llvm_sys::prelude::*;

/// LLVM's `PassBuilder`.
pub type PassBuilder = *mut c_void;
/// LLVM's `FunctionAnalysisManager`.
pub type Analyses = *mut c_void;

unsafe extern "C" {
    pub fn gcnrt_name_pass(
        builder: PassBuilder,
        pass: usize,
        name: *const c_char,
        is_last_part: bool,
    );
    pub fn gcnrt_schedule_pass(builder: PassBuilder, pass: usize, stage: u32);
    pub fn gcnrt_schedule_notes(builder: PassBuilder);
    pub fn gcnrt_add_scope(access: LLVMValueRef, scope: *const c_char, domain: *const c_char);
    pub fn gcnrt_strip_offsets(
        module: LLVMModuleRef,
        pointer: LLVMValueRef,
        offset: &mut i64,
    ) -> LLVMValueRef;
    pub fn gcnrt_absolute_address(global: LLVMValueRef, address: &mut u64) -> bool;
    pub fn gcnrt_diagnose(context: LLVMContextRef, text: *const u8, length: usize, is_error: bool);
    pub fn gcnrt_has_option(name: *const c_char) -> bool;
    pub fn gcnrt_give_option(name: *const c_char, value: *const c_char);
    pub fn gcnrt_is_uniform(analyses: Analyses, user: LLVMValueRef, operand: u32) -> bool;
    pub fn gcnrt_opcode(instruction: LLVMValueRef) -> llvm_sys::LLVMOpcode;
    pub fn gcnrt_type_kind(ty: LLVMTypeRef) -> llvm_sys::LLVMTypeKind;
    pub fn gcnrt_update(instruction: LLVMValueRef) -> llvm_sys::LLVMAtomicRMWBinOp;
    pub fn gcnrt_raw_data(array: LLVMValueRef, length: &mut usize) -> *const u8;
    pub fn gcnrt_split_before(first: LLVMValueRef) -> LLVMBasicBlockRef;
    pub fn gcnrt_demote(value: LLVMValueRef);
    pub fn gcnrt_expand_users(value: LLVMValueRef);
    pub fn gcnrt_clone(original: LLVMValueRef) -> LLVMValueRef;
    pub fn gcnrt_inline_copy(call: LLVMValueRef) -> bool;
    pub fn gcnrt_strip_lines(function: LLVMValueRef);
    pub fn gcnrt_take_body(to: LLVMValueRef, from: LLVMValueRef);
}
