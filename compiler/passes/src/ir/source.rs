//! Variables as the source declares them.

use std::collections::HashMap;
use std::ffi::{c_char, c_void};

use llvm_sys::prelude::LLVMValueRef;

use super::{Module, Value, text};

/// One dimension of an array.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Dimension {
    /// Its first index.
    pub first: i64,
    /// 0 if it is not a constant.
    pub count: u64,
}

/// A variable's name and shape.
#[derive(Clone)]
pub struct Declaration {
    pub name: String,
    /// The size of an element, of what a pointer points to, or else of the whole. 0 if it is unknown.
    pub element_bytes: u64,
    /// In the order in which the source writes its indices.
    pub dimensions: Vec<Dimension>,
    pub is_pointer: bool,
    pub is_fortran: bool,
}

/// `Declared` in `source.cpp`.
#[repr(C)]
struct Raw {
    storage: LLVMValueRef,
    name: *const c_char,
    name_length: usize,
    element_bytes: u64,
    dimensions: *const Dimension,
    rank: usize,
    is_pointer: bool,
    is_fortran: bool,
}

type Found = Vec<(LLVMValueRef, Declaration)>;

unsafe extern "C" {
    fn gcnrt_visit_variables(
        module: llvm_sys::prelude::LLVMModuleRef,
        visit: unsafe extern "C" fn(*mut c_void, &Raw),
        context: *mut c_void,
    );
}

/// # Safety
///
/// `found` must be a [`Found`] that nothing else uses, and `raw`'s pointers must have their lengths.
unsafe extern "C" fn collect(found: *mut c_void, raw: &Raw) {
    let Raw { element_bytes, is_pointer, is_fortran, .. } = *raw;
    // SAFETY: the caller vouches for all three.
    let (found, name, dimensions) = unsafe {
        let dimensions = std::slice::from_raw_parts(raw.dimensions, raw.rank);
        (&mut *found.cast::<Found>(), text(raw.name, raw.name_length), dimensions.to_vec())
    };
    found.push((
        raw.storage,
        Declaration { name, element_bytes, dimensions, is_pointer, is_fortran },
    ));
}

impl Module {
    /// What debug information says of each global, `alloca` and block that holds a variable. Of several for one, it is
    /// the first.
    pub fn declarations(&self) -> HashMap<Value<'_>, Declaration> {
        let mut found = Found::new();
        // SAFETY: the module is live, and `collect` gets what it asks for.
        unsafe { gcnrt_visit_variables(self.raw, collect, (&raw mut found).cast()) };
        let named = found.into_iter().rev().filter(|(_, it)| !it.name.is_empty());
        named.map(|(storage, declaration)| (self.value(storage), declaration)).collect()
    }
}
