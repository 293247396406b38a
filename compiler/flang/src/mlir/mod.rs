//! A safe layer over MLIR's C API. Types and attributes go in and out as the text that MLIR prints.
//!
//! A handle borrows its [`Module`]. What a mend erases is only unlinked, and is freed with the
//! module, so no handle dangles. That is the reason for every unsafe call here. The exception is
//! [`Block::remove_argument`], which takes the handle's place.

/// Calls the C API on live handles.
macro_rules! mlir {
    ($function:ident($($argument:expr),* $(,)?)) => {{
        let call = crate::mlir::sys::$function;
        // SAFETY: see the module.
        #[allow(clippy::macro_metavars_in_unsafe, reason = "the macro is this module's own")]
        let result = unsafe { call($($argument),*) };
        result
    }};
}

mod block;
mod builder;
mod llvm;
mod op;
pub mod sys;

use std::cell::RefCell;
use std::ffi::c_void;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

pub use block::{Block, Region};
pub use builder::{Builder, Recipe};
pub use llvm::POINTER;
pub use op::{Op, Place, Value};

static HAS_ERROR: AtomicBool = AtomicBool::new(false);

/// Stops the compilation.
pub fn refuse(message: &str) -> ! {
    eprintln!("error: {message}");
    std::process::exit(1)
}

/// Stops the compilation, with the line of the operation that is at fault.
pub fn refuse_at(op: Op, fault: &str, help: &str) -> ! {
    refuse(&located(op, fault, help))
}

pub fn warn_at(op: Op, fault: &str, help: &str) {
    eprintln!("warning: {}", located(op, fault, help));
}

fn located(op: Op, fault: &str, help: &str) -> String {
    let place = op.place().map(|place| format!("{place}: ")).unwrap_or_default();
    format!("{place}{fault}\nhelp: {help}")
}

/// The module that a mend works on.
pub struct Module {
    known: sys::Op,
    erased: RefCell<Vec<sys::Op>>,
}

impl Module {
    /// The module that holds `known`, or is it.
    ///
    /// # Safety
    ///
    /// Nothing else may use that module while the result lives.
    pub unsafe fn around(known: sys::Op) -> Self {
        Self { known, erased: RefCell::default() }
    }

    /// The operation from which it was found.
    pub fn first_known(&self) -> Op<'_> {
        self.op(self.known)
    }

    /// Its own operation.
    pub fn top(&self) -> Op<'_> {
        self.first_known().ancestors().last().unwrap_or(self.first_known())
    }

    /// Runs one of MLIR's passes, and says whether it succeeded.
    ///
    /// # Safety
    ///
    /// `pass` must be a `mlir::Pass` that nothing owns. No earlier handle may be used again.
    pub unsafe fn run_pass(&self, pass: *mut c_void) -> bool {
        let manager = mlir!(mlirPassManagerCreate(self.context()));
        mlir!(mlirPassManagerAddOwnedPass(manager, pass));
        let outcome = mlir!(mlirPassManagerRunOnOp(manager, self.top().raw));
        mlir!(mlirPassManagerDestroy(manager));
        outcome != 0
    }

    /// Whether it is code for a GPU.
    pub fn is_device(&self) -> bool {
        self.top().attribute("omp.is_target_device").is_some_and(|value| value == "true")
    }

    /// Every operation that has one of `names`, outer ones first.
    pub fn find(&self, names: &[&str]) -> Vec<Op<'_>> {
        self.top().find(names)
    }

    /// The function, global or declaration called `name`.
    pub fn symbol(&self, name: &str) -> Option<Op<'_>> {
        let mut all = self.top().body().ops().into_iter();
        all.find(|op| op.attribute("sym_name").is_some_and(|own| own == name))
    }

    /// The symbol `name`, which is added if it is new. `text` is its whole operation.
    pub fn define(&self, name: &str, text: &str) -> Op<'_> {
        self.symbol(name).unwrap_or_else(|| {
            // The parser does not copy the text, and reads on to a null behind it.
            let ended = format!("{text}\0");
            let text = &ended[..text.len()];
            let parsed = mlir!(mlirOperationCreateParse(self.context(), text.into(), "".into()));
            self.top().body().insert(None, parsed.expect("a mend writes valid MLIR"))
        })
    }

    /// The same for an operation that names other symbols, whose `declarations` let it be verified.
    pub fn define_among(&self, name: &str, text: &str, declarations: &[String]) {
        if self.symbol(name).is_none() {
            let all = format!("module @\"{name}\" {{ {text}\n{} }}", declarations.join("\n"));
            let holder = self.define(name, &all);
            Builder::before(holder).duplicate(holder.children()[0]);
            holder.erase();
        }
    }

    /// Has [`has_reported_error`] note the errors that are reported from now on.
    pub fn watch_for_errors(&self) {
        extern "C" fn note(diagnostic: sys::Diagnostic, _: *mut c_void) -> bool {
            let is_error = mlir!(mlirDiagnosticGetSeverity(diagnostic)) == sys::SEVERITY_ERROR;
            HAS_ERROR.fetch_or(is_error, Relaxed);
            false
        }
        let null = std::ptr::null_mut();
        mlir!(mlirContextAttachDiagnosticHandler(self.context(), note, null, null));
    }

    fn op(&self, raw: sys::Op) -> Op<'_> {
        Op { raw, module: self }
    }

    fn context(&self) -> sys::Context {
        mlir!(mlirOperationGetContext(self.known))
    }

    fn ty(&self, text: &str) -> sys::Type {
        mlir!(mlirTypeParseGet(self.context(), text.into())).expect("a mend writes valid types")
    }

    fn attribute(&self, text: &str) -> sys::Attribute {
        let parsed = mlir!(mlirAttributeParseGet(self.context(), text.into()));
        parsed.expect("a mend writes valid attributes")
    }
}

impl Drop for Module {
    fn drop(&mut self) {
        self.erased.take().into_iter().for_each(|op| mlir!(mlirOperationDestroy(op)));
    }
}

/// Whether flang has printed an error.
pub fn has_reported_error() -> bool {
    HAS_ERROR.load(Relaxed)
}

fn read(text: sys::Text) -> String {
    // SAFETY: MLIR's names last as long as its context.
    unsafe { text.read() }
}

/// What one of MLIR's printers writes.
fn printed(print: impl FnOnce(sys::Printer, *mut c_void)) -> String {
    unsafe extern "C" fn add(part: sys::Text, text: *mut c_void) {
        // SAFETY: MLIR keeps the part during this call, and hands back the pointer from below.
        unsafe { *text.cast::<String>() += &part.read() };
    }
    let mut text = String::new();
    print(add, (&raw mut text).cast());
    text
}

/// Makes handles equal if they are for the same thing.
macro_rules! compare_raw {
    ($($name:ident)+) => {$(
        impl PartialEq for $name<'_> {
            fn eq(&self, other: &Self) -> bool {
                self.raw == other.raw
            }
        }
    )+};
}

compare_raw!(Block Op Value);
