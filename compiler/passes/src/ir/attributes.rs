//! The attributes of a function, of one of its parameters, or of a call.

use std::ptr::null_mut;

use llvm_sys::core::*;
use llvm_sys::prelude::*;

use super::{Value, text};

/// One set of attributes. LLVM's own are named as in IR text; others are keys with a text.
#[derive(Clone, Copy)]
pub struct Attributes<'m> {
    /// A function or a call.
    pub(super) owner: Value<'m>,
    pub(super) index: u32,
}

/// LLVM's number for one of its own attributes.
fn kind(name: &str) -> Option<u32> {
    Some(llvm!(LLVMGetEnumAttributeKindForName(name.as_ptr().cast(), name.len())))
        .filter(|&kind| kind != 0)
}

impl Attributes<'_> {
    /// The attributes that take no argument and that the passes or device crates have use for.
    const FLAGS: [&'static str; 17] = [
        "alwaysinline",
        "cold",
        "convergent",
        "hot",
        "inlinehint",
        "minsize",
        "mustprogress",
        "noduplicate",
        "nofree",
        "noinline",
        "nomerge",
        "norecurse",
        "noreturn",
        "nounwind",
        "optnone",
        "optsize",
        "willreturn",
    ];

    fn is_call(self) -> bool {
        self.owner.as_call().is_some()
    }

    fn all(self) -> Vec<LLVMAttributeRef> {
        let (count, read): (unsafe extern "C" fn(_, _) -> _, unsafe extern "C" fn(_, _, _)) =
            match self.is_call() {
                true => (LLVMGetCallSiteAttributeCount, LLVMGetCallSiteAttributes),
                false => (LLVMGetAttributeCountAtIndex, LLVMGetAttributesAtIndex),
            };
        let mut all = vec![null_mut(); llvm!(count(self.owner.raw, self.index)) as usize];
        llvm!(read(self.owner.raw, self.index, all.as_mut_ptr()));
        all
    }

    fn insert(self, attribute: LLVMAttributeRef) {
        let add = if self.is_call() { LLVMAddCallSiteAttribute } else { LLVMAddAttributeAtIndex };
        llvm!(add(self.owner.raw, self.index, attribute));
    }

    fn find(self, name: &str) -> Option<LLVMAttributeRef> {
        let get =
            if self.is_call() { LLVMGetCallSiteEnumAttribute } else { LLVMGetEnumAttributeAtIndex };
        let kind = kind(name)?;
        Some(llvm!(get(self.owner.raw, self.index, kind))).filter(|found| !found.is_null())
    }

    pub fn has(self, name: &str) -> bool {
        self.find(name).is_some()
    }

    /// Whether they say `memory(none)`.
    pub fn deny_memory(self) -> bool {
        self.find("memory").is_some_and(|it| llvm!(LLVMGetEnumAttributeValue(it)) == 0)
    }

    /// Adds an attribute that takes no argument. Says whether there is one of that name.
    #[must_use]
    pub fn try_add(self, name: &str) -> bool {
        let Some(kind) = kind(name).filter(|_| Self::FLAGS.contains(&name)) else { return false };
        self.insert(llvm!(LLVMCreateEnumAttribute(self.owner.module.context, kind, 0)));
        true
    }

    pub fn add(self, name: &str) {
        assert!(self.try_add(name), "LLVM has no attribute {name}");
    }

    /// Says that a function touches no memory, needs no other lane, and may be called at any time.
    pub fn make_pure(self) {
        for name in ["memory", "speculatable", "willreturn"] {
            // For `memory`, 0 stands for none.
            self.insert(llvm!(LLVMCreateEnumAttribute(
                self.owner.module.context,
                kind(name).expect("LLVM has it"),
                0
            )));
        }
        self.remove("convergent");
    }

    pub fn remove(self, name: &str) {
        let remove = if self.is_call() {
            LLVMRemoveCallSiteEnumAttribute
        } else {
            LLVMRemoveEnumAttributeAtIndex
        };
        llvm!(remove(self.owner.raw, self.index, kind(name).expect("one of LLVM's attributes")));
    }

    /// Removes those of LLVM's own from a function or a parameter.
    pub(super) fn clear(self) {
        for attribute in self.all().into_iter().filter(|&it| llvm!(LLVMIsStringAttribute(it)) == 0)
        {
            llvm!(LLVMRemoveEnumAttributeAtIndex(
                self.owner.raw,
                self.index,
                LLVMGetEnumAttributeKind(attribute)
            ));
        }
    }

    /// Each key with its text.
    fn texts(self) -> Vec<(String, String)> {
        let mut length = 0;
        let keyed = self.all().into_iter().filter(|&it| llvm!(LLVMIsStringAttribute(it)) != 0);
        let read = |it| {
            let key = llvm!(text(LLVMGetStringAttributeKind(it, &mut length), length as usize));
            (key, llvm!(text(LLVMGetStringAttributeValue(it, &mut length), length as usize)))
        };
        keyed.map(read).collect()
    }

    pub fn text(self, key: &str) -> Option<String> {
        self.texts().into_iter().find(|(own, _)| own == key).map(|(_, text)| text)
    }

    pub fn set_text(self, key: &str, text: &str) {
        let (context, [key, text]) = (self.owner.module.context, [key, text]);
        let (key_start, text_start) = (key.as_ptr().cast(), text.as_ptr().cast());
        self.insert(llvm!(LLVMCreateStringAttribute(
            context,
            key_start,
            key.len() as u32,
            text_start,
            text.len() as u32
        )));
    }

    /// Removes each key that starts with one of `prefixes`.
    pub fn remove_texts(self, prefixes: &[&str]) {
        let remove = if self.is_call() {
            LLVMRemoveCallSiteStringAttribute
        } else {
            LLVMRemoveStringAttributeAtIndex
        };
        for (key, _) in
            self.texts().iter().filter(|(key, _)| prefixes.iter().any(|it| key.starts_with(it)))
        {
            llvm!(remove(self.owner.raw, self.index, key.as_ptr().cast(), key.len() as u32));
        }
    }
}
