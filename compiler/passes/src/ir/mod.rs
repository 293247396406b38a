//! A safe layer over LLVM's C API, with only what the passes use.
//!
//! **Contract.** Each handle borrows its [`Module`], and nothing is freed while a pass runs: what is
//! erased is only detached until the module is dropped. So no handle dangles. Each handle's type
//! says what kind of value it holds, and an accessor that needs a narrower kind checks for it. That
//! the IR stays well typed is up to the passes; their tests run LLVM's verifier.

/// Calls LLVM on handles. Every use rests on the contract above, and on nothing else.
macro_rules! llvm {
    ($($call:tt)*) => {
        // SAFETY: the handles are live, and of the kind that the function asks for.
        unsafe { $($call)* }
    };
}

/// Defines a handle that is compared and hashed by its identity.
macro_rules! handle {
    ($(#[$doc:meta])* $name:ident($raw:ty)) => {
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub struct $name<'m> {
            pub(super) raw: $raw,
            pub(super) module: &'m super::Module,
        }
        impl PartialEq for $name<'_> {
            fn eq(&self, other: &Self) -> bool {
                self.raw == other.raw
            }
        }
        impl Eq for $name<'_> {}
        impl std::hash::Hash for $name<'_> {
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                self.raw.hash(state);
            }
        }
    };
}

/// Defines a [`Value`] of a narrower kind.
macro_rules! subclass {
    ($(#[$doc:meta])* $name:ident: $parent:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        pub struct $name<'m>(pub(super) $parent<'m>);
        impl<'m> std::ops::Deref for $name<'m> {
            type Target = $parent<'m>;
            fn deref(&self) -> &$parent<'m> {
                &self.0
            }
        }
        impl<'m> From<$name<'m>> for super::Value<'m> {
            fn from(narrow: $name<'m>) -> Self {
                narrow.0.into()
            }
        }
    };
}

mod attributes;
mod block;
pub mod bridge;
mod builder;
mod function;
mod global;
mod instruction;
mod location;
mod module;
pub mod option;
mod source;
mod types;
mod value;

pub use attributes::Attributes;
pub use block::Block;
pub use builder::Builder;
pub use function::Function;
pub use global::{Global, Variable};
pub use instruction::{Call, Instruction};
pub use llvm_sys::{
    LLVMAtomicOrdering as Ordering, LLVMAtomicRMWBinOp as Update, LLVMIntPredicate as Predicate,
    LLVMLinkage as Linkage, LLVMOpcode as Opcode, LLVMVisibility as Visibility,
};
pub use location::Location;
pub use module::Module;
pub use source::{Declaration, Dimension};
pub use types::Type;
pub use value::Value;

/// AMDGPU's address spaces.
pub mod space {
    pub const FLAT: u32 = 0;
    pub const GLOBAL: u32 = 1;
    pub const LDS: u32 = 3;
    pub const CONSTANT: u32 = 4;
    pub const STACK: u32 = 5;
}

/// The items of one of LLVM's linked lists, as they are now.
fn list<T>(first: *mut T, next: unsafe extern "C" fn(*mut T) -> *mut T) -> Vec<*mut T> {
    let present = |item: *mut T| (!item.is_null()).then_some(item);
    std::iter::successors(present(first), |&item| present(llvm!(next(item)))).collect()
}

/// Copies text that LLVM owns.
///
/// # Safety
///
/// `start` must be null, or point to `length` bytes.
unsafe fn text(start: *const std::ffi::c_char, length: usize) -> String {
    if start.is_null() {
        return String::new();
    }
    // SAFETY: the caller vouches for the length.
    String::from_utf8_lossy(unsafe { std::slice::from_raw_parts(start.cast(), length) }).into()
}

fn c_string(text: &str) -> std::ffi::CString {
    std::ffi::CString::new(text).expect("no name has a zero byte")
}
