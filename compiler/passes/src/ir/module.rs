//! Modules, and the diagnostics about them.

use std::cell::RefCell;
use std::collections::HashSet;
use std::ffi::CStr;
use std::ptr::null_mut;

use llvm_sys::core::*;
use llvm_sys::ir_reader::LLVMParseIRInContext2;
use llvm_sys::prelude::*;

use super::bridge::{Analyses, gcnrt_diagnose};
use super::{Call, Function, Global, Type, Value, Variable, c_string, list, text};

/// The module that a pass works on.
pub struct Module {
    pub(super) raw: LLVMModuleRef,
    pub(super) context: LLVMContextRef,
    /// Null for a module of our own, and between two of LLVM's passes.
    pub(super) analyses: Analyses,
    /// The instructions and globals to free when the pass is over.
    pub(super) erased: RefCell<Vec<LLVMValueRef>>,
    /// The globals to replace then, each with its replacement. Doing that frees the constant
    /// expressions that use one.
    pub(super) superseded: RefCell<Vec<(LLVMValueRef, LLVMValueRef)>>,
}

impl Module {
    /// Borrows the module that LLVM gives a pass.
    ///
    /// # Safety
    ///
    /// Both must be live, and used by nothing else, until the result is dropped.
    pub unsafe fn borrowed(raw: LLVMModuleRef, analyses: Analyses) -> Self {
        let context = llvm!(LLVMGetModuleContext(raw));
        Self { raw, context, analyses, erased: RefCell::default(), superseded: RefCell::default() }
    }

    /// Reads bitcode or IR text into a context of its own, and lends it to `look`.
    pub fn parsed<R>(bytes: &[u8], look: impl FnOnce(&Self) -> R) -> Result<R, String> {
        let (mut raw, mut message) = (null_mut(), null_mut());
        // SAFETY: each object is made here and freed once, after its last use. No handle can
        // outlive `look`.
        unsafe {
            let context = LLVMContextCreate();
            let (start, name) = (bytes.as_ptr().cast(), c"".as_ptr());
            let buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(start, bytes.len(), name);
            let result = if LLVMParseIRInContext2(context, buffer, &mut raw, &mut message) == 0 {
                Ok(look(&Self::borrowed(raw, null_mut())))
            } else {
                Err(CStr::from_ptr(message).to_string_lossy().into_owned())
            };
            LLVMDisposeMessage(message);
            LLVMContextDispose(context);
            LLVMDisposeMemoryBuffer(buffer);
            result
        }
    }

    /// Whether it is code for an AMD GPU.
    pub fn is_device(&self) -> bool {
        llvm!(CStr::from_ptr(LLVMGetTarget(self.raw))).to_bytes().starts_with(b"amdgcn")
    }

    pub(super) fn value(&self, raw: LLVMValueRef) -> Value<'_> {
        assert!(!raw.is_null());
        Value { raw, module: self }
    }

    /// # Safety
    ///
    /// It must be one of this module's functions.
    pub unsafe fn own_function(&self, raw: LLVMValueRef) -> Function<'_> {
        Function(Global(self.value(raw)))
    }

    /// Every function, defined or declared, that has not been erased.
    pub fn functions(&self) -> Vec<Function<'_>> {
        let all = list(llvm!(LLVMGetFirstFunction(self.raw)), LLVMGetNextFunction);
        let erased = HashSet::<_>::from_iter(self.erased.borrow().iter().copied());
        all.into_iter()
            .filter(|raw| !erased.contains(raw))
            .map(|raw| Function(Global(self.value(raw))))
            .collect()
    }

    /// The functions that have a body.
    pub fn definitions(&self) -> impl Iterator<Item = Function<'_>> {
        self.functions().into_iter().filter(|function| !function.is_declaration())
    }

    pub fn variables(&self) -> Vec<Variable<'_>> {
        let all = list(llvm!(LLVMGetFirstGlobal(self.raw)), LLVMGetNextGlobal);
        all.into_iter().map(|raw| Variable(Global(self.value(raw)))).collect()
    }

    pub fn function(&self, name: &str) -> Option<Function<'_>> {
        let raw = llvm!(LLVMGetNamedFunctionWithLength(self.raw, name.as_ptr().cast(), name.len()));
        (!raw.is_null()).then(|| Function(Global(self.value(raw))))
    }

    /// The calls of the function `name`.
    pub fn calls_of(&self, name: &str) -> Vec<Call<'_>> {
        self.function(name).map(Function::calls).unwrap_or_default()
    }

    /// The calls of every function whose name starts with `prefix`.
    pub fn calls_of_family(&self, prefix: &str) -> Vec<Call<'_>> {
        let family = self.functions().into_iter().filter(|it| it.name().starts_with(prefix));
        family.flat_map(Function::calls).collect()
    }

    pub fn add_function<'m>(&'m self, name: &str, signature: Type<'m>) -> Function<'m> {
        assert!(signature.is_function());
        let raw = llvm!(LLVMAddFunction(self.raw, c_string(name).as_ptr(), signature.raw));
        Function(Global(self.value(raw)))
    }

    /// Adds an internal variable. Its name gets a number if it is taken.
    pub fn add_variable<'m>(&'m self, name: &str, initial: Value<'m>, space: u32) -> Variable<'m> {
        let (name, ty) = (c_string(name), initial.ty().raw);
        let raw = llvm!(LLVMAddGlobalInAddressSpace(self.raw, ty, name.as_ptr(), space));
        let variable = Variable(Global(self.value(raw)));
        variable.set_initial_value(initial);
        variable.set_linkage(super::Linkage::LLVMInternalLinkage);
        variable
    }

    /// The texts in the named metadata `list`, which links keep and join.
    pub fn notes(&self, list: &str) -> Vec<String> {
        let list = c_string(list);
        let count = llvm!(LLVMGetNamedMetadataNumOperands(self.raw, list.as_ptr()));
        let mut nodes = vec![null_mut(); count as usize];
        llvm!(LLVMGetNamedMetadataOperands(self.raw, list.as_ptr(), nodes.as_mut_ptr()));
        nodes.retain(|&node| llvm!(LLVMGetMDNodeNumOperands(node)) == 1);
        let mut length = 0;
        let read =
            |node| llvm!(text(LLVMGetMDString(LLVMGetOperand(node, 0), &mut length), length as _));
        nodes.into_iter().map(read).collect()
    }

    pub fn add_note(&self, list: &str, note: &str) {
        let mut text =
            llvm!(LLVMMDStringInContext2(self.context, note.as_ptr().cast(), note.len()));
        let node = llvm!(LLVMMDNodeInContext2(self.context, &mut text, 1));
        let node = llvm!(LLVMMetadataAsValue(self.context, node));
        llvm!(LLVMAddNamedMetadataOperand(self.raw, c_string(list).as_ptr(), node));
    }

    /// Adds assembly outside any function.
    pub fn add_assembly(&self, code: &str) {
        llvm!(LLVMAppendModuleInlineAsm(self.raw, code.as_ptr().cast(), code.len()));
    }

    /// Fails the build. The tool goes on for a while, so the IR must still be fit to compile.
    pub fn error(&self, message: &str) {
        llvm!(gcnrt_diagnose(self.context, message.as_ptr(), message.len(), true));
    }

    pub fn warn(&self, message: &str) {
        llvm!(gcnrt_diagnose(self.context, message.as_ptr(), message.len(), false));
    }
}

impl Drop for Module {
    fn drop(&mut self) {
        for (old, new) in self.superseded.take() {
            llvm!(LLVMReplaceAllUsesWith(old, new));
        }
        let mut erased = self.erased.take();
        erased.sort_unstable();
        erased.dedup();
        // Instructions go first, since a function takes those that are still inside it along.
        erased.sort_by_key(|&raw| llvm!(LLVMIsAInstruction(raw)).is_null());
        for raw in erased {
            // SAFETY: no handle is left, and each value loses its uses before it is freed, once.
            unsafe {
                LLVMReplaceAllUsesWith(raw, LLVMGetPoison(LLVMTypeOf(raw)));
                if !LLVMIsAInstruction(raw).is_null() {
                    LLVMDeleteInstruction(raw);
                } else if !LLVMIsAFunction(raw).is_null() {
                    LLVMDeleteFunction(raw);
                } else {
                    LLVMDeleteGlobal(raw);
                }
            }
        }
    }
}
