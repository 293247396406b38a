//! Places in the source.

use std::fmt;
use std::ptr::null_mut;

use llvm_sys::debuginfo::*;
use llvm_sys::prelude::*;

use super::{Function, Instruction, text};

/// A place in a source file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    /// As the compiler was given it.
    pub file: String,
    pub line: u32,
    /// 0 for a whole line.
    pub column: u32,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

fn file_of(scope: LLVMMetadataRef) -> String {
    let (file, mut length) = (llvm!(LLVMDIScopeGetFile(scope)), 0);
    if file.is_null() {
        return String::new();
    }
    llvm!(text(LLVMDIFileGetFilename(file, &mut length), length as usize))
}

impl Instruction<'_> {
    /// Where it was written, and then each call that it was inlined into. Empty if that is unknown.
    pub fn locations(self) -> Vec<Location> {
        let chain =
            super::list(llvm!(LLVMInstructionGetDebugLoc(self.raw)), LLVMDILocationGetInlinedAt);
        let read = |at| Location {
            file: file_of(llvm!(LLVMDILocationGetScope(at))),
            line: llvm!(LLVMDILocationGetLine(at)),
            column: llvm!(LLVMDILocationGetColumn(at)),
        };
        chain.into_iter().map(read).filter(|at| at.line != 0).collect()
    }

    /// Where it was written, or failing that in which function, for a message.
    pub fn place(self) -> String {
        self.locations().first().map_or_else(|| self.function().place(), Location::to_string)
    }

    /// Gives it line 0 of its function, if it has no location and the function has.
    pub fn ensure_line(self) {
        llvm!(LLVMInstructionSetDebugLoc(self.raw, self.debug_location()));
    }

    /// The location for code that is added beside it. A call in a function with debug information
    /// must have one.
    pub(super) fn debug_location(self) -> LLVMMetadataRef {
        let (own, scope) =
            llvm!((LLVMInstructionGetDebugLoc(self.raw), LLVMGetSubprogram(self.function().raw)));
        if !own.is_null() || scope.is_null() {
            return own;
        }
        llvm!(LLVMDIBuilderCreateDebugLocation(self.module.context, 0, 0, scope, null_mut()))
    }
}

impl Function<'_> {
    /// Its first line, or failing that its name, for a message.
    pub fn place(self) -> String {
        let line = |at: Location| format!("{}:{}", at.file, at.line);
        self.location().map_or_else(|| format!("in `{}`", self.name()), line)
    }

    /// Removes its debug information.
    pub fn forget_lines(self) {
        llvm!(super::bridge::gcnrt_strip_lines(self.raw));
    }

    /// The line on which it starts.
    pub fn location(self) -> Option<Location> {
        let scope = Some(llvm!(LLVMGetSubprogram(self.raw))).filter(|scope| !scope.is_null())?;
        Some(Location {
            file: file_of(scope),
            line: llvm!(LLVMDISubprogramGetLine(scope)),
            column: 0,
        })
    }
}
