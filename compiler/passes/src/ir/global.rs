//! Functions and variables as symbols.

use std::ffi::CStr;

use llvm_sys::core::*;

use super::bridge::{gcnrt_absolute_address, gcnrt_expand_users, gcnrt_raw_data};
use super::{Linkage, Type, Value, Visibility, c_string};

subclass!(
    /// A function or a global variable.
    Global: Value
);
subclass!(
    /// A global variable.
    Variable: Global
);

impl<'m> Global<'m> {
    pub fn is_declaration(self) -> bool {
        llvm!(LLVMIsDeclaration(self.raw)) != 0
    }

    /// A variable's type, or a function's signature.
    pub fn content_type(self) -> Type<'m> {
        self.module.ty(llvm!(LLVMGlobalGetValueType(self.raw)))
    }

    pub fn linkage(self) -> Linkage {
        llvm!(LLVMGetLinkage(self.raw))
    }

    /// Whether only this module can name it.
    pub fn is_local(self) -> bool {
        matches!(self.linkage(), Linkage::LLVMInternalLinkage | Linkage::LLVMPrivateLinkage)
    }

    pub fn set_linkage(self, linkage: Linkage) {
        llvm!(LLVMSetLinkage(self.raw, linkage));
    }

    pub fn visibility(self) -> Visibility {
        llvm!(LLVMGetVisibility(self.raw))
    }

    pub fn set_visibility(self, visibility: Visibility) {
        llvm!(LLVMSetVisibility(self.raw, visibility));
    }

    pub fn section(self) -> Option<String> {
        let name = Some(llvm!(LLVMGetSection(self.raw))).filter(|name| !name.is_null())?;
        Some(llvm!(CStr::from_ptr(name)).to_string_lossy().into())
    }

    /// Its address, if that is fixed.
    pub fn absolute_address(self) -> Option<u64> {
        let mut address = 0;
        llvm!(gcnrt_absolute_address(self.raw, &mut address)).then_some(address)
    }

    pub fn clear_section(self) {
        llvm!(LLVMSetSection(self.raw, c_string("").as_ptr()));
    }

    /// Turns the constant expressions through which instructions use it into instructions.
    pub fn expand_users(self) {
        llvm!(gcnrt_expand_users(self.raw));
    }

    /// Removes it when the pass is over. Any use that is left then becomes poison.
    pub fn erase(self) {
        self.module.erased.borrow_mut().push(self.raw);
    }

    /// Has every use of it become one of `new` when the pass is over, and then removes it.
    pub fn supersede_with(self, new: Value<'m>) {
        assert!(new.is_constant() && new.ty() == self.ty());
        self.module.superseded.borrow_mut().push((self.raw, new.raw));
        self.erase();
    }
}

impl<'m> Variable<'m> {
    pub fn initial_value(self) -> Option<Value<'m>> {
        let raw = llvm!(LLVMGetInitializer(self.raw));
        (!raw.is_null()).then(|| self.module.value(raw))
    }

    pub fn set_initial_value(self, value: Value<'m>) {
        assert!(value.is_constant() && value.ty() == self.content_type());
        llvm!(LLVMSetInitializer(self.raw, value.raw));
    }

    /// Changes an element of an array of integers.
    pub fn change_element(self, index: usize, change: impl FnOnce(i64) -> i64) {
        let ((ty, length), old) =
            self.content_type().elements().zip(self.initial_value()).expect("an array");
        let elements = (0..length as u32).map(|index| old.element(index)?.as_int());
        let mut elements: Vec<_> = elements.collect::<Option<_>>().expect("integers");
        elements[index] = change(elements[index]);
        self.set_initial_value(ty.constants(&elements));
    }

    pub fn is_read_only(self) -> bool {
        llvm!(LLVMIsGlobalConstant(self.raw)) != 0
    }

    pub fn is_thread_local(self) -> bool {
        llvm!(LLVMIsThreadLocal(self.raw)) != 0
    }

    pub fn set_read_only(self) {
        llvm!(LLVMSetGlobalConstant(self.raw, 1));
    }

    /// Keeps the optimiser from relying on the initial value.
    pub fn set_externally_initialised(self) {
        llvm!(LLVMSetExternallyInitialized(self.raw, 1));
    }

    /// Its initial value, if that is an array of plain numbers.
    pub fn bytes(self) -> Option<Vec<u8>> {
        let (array, mut length) =
            (self.initial_value().filter(|it| it.is(LLVMIsAConstantDataArray))?, 0);
        let start = llvm!(gcnrt_raw_data(array.raw, &mut length));
        Some(llvm!(std::slice::from_raw_parts(start, length)).to_vec())
    }

    /// The bytes of a constant C string, without the zero.
    pub fn as_c_string(self) -> Option<Vec<u8>> {
        let value = self.initial_value().filter(|_| self.is_read_only())?;
        let bytes = (0..).map_while(|index| value.element(index)?.as_int());
        Some(bytes.take_while(|&byte| byte != 0).map(|byte| byte as u8).collect())
    }
}
