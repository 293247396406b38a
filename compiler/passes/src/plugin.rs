//! What LLVM calls: the plugin's entry point, and each run of a pass.

use std::cell::Cell;
use std::ffi::{CStr, CString, OsStr, c_char};
use std::os::unix::ffi::OsStrExt;

use gcnrt_plugin::{PluginInfo, disabled_passes};
use llvm_sys::prelude::{LLVMModuleRef, LLVMValueRef};

use crate::ir::Module;
use crate::ir::bridge::{
    Analyses, PassBuilder, gcnrt_name_pass, gcnrt_schedule_notes, gcnrt_schedule_pass,
};
use crate::shape::HostFile;
use crate::{PASSES, Run};

#[unsafe(export_name = "llvmGetPassPluginInfo")]
extern "C" fn plugin_info() -> PluginInfo {
    PluginInfo::new(c"gcnrt", register)
}

thread_local! {
    /// The builder that has the passes, until one has run. clang's driver repeats each flag for the
    /// device, so the same builder asks twice.
    static REGISTERED: Cell<PassBuilder> = const { Cell::new(std::ptr::null_mut()) };
}

extern "C" fn register(builder: PassBuilder) {
    if REGISTERED.replace(builder) == builder {
        return;
    }
    // SAFETY: LLVM's builder is live during this call.
    unsafe { gcnrt_schedule_notes(builder) };
    let disabled = disabled_passes();
    for (index, pass) in PASSES.iter().enumerate() {
        let name = CString::new(format!("gcnrt-{}", pass.name)).expect("no name has a zero byte");
        let is_last_part = PASSES[index + 1..].iter().all(|later| later.name != pass.name);
        // SAFETY: LLVM's builder is live during this call, and the name is copied.
        unsafe { gcnrt_name_pass(builder, index, name.as_ptr(), is_last_part) };
        for &stage in pass.stages.iter().filter(|_| !disabled.iter().any(|name| name == pass.name))
        {
            // SAFETY: as above.
            unsafe { gcnrt_schedule_pass(builder, index, stage as u32) };
        }
    }
}

/// # Safety
///
/// The module, and its analyses unless they are null, must be live and the caller's, and `argument` a C string.
#[unsafe(no_mangle)]
unsafe extern "C" fn gcnrt_run(
    pass: usize,
    module: LLVMModuleRef,
    analyses: Analyses,
    argument: *const c_char,
) {
    REGISTERED.take();
    // SAFETY: the caller vouches for them.
    let (module, argument) =
        unsafe { (Module::borrowed(module, analyses), CStr::from_ptr(argument)) };
    match (PASSES[pass].run, module.is_device()) {
        (Run::Device(run), true) | (Run::Host(run), false) => run(&module),
        (Run::Both(run), true) => {
            run(&module, &HostFile::find(OsStr::from_bytes(argument.to_bytes())))
        }
        (Run::Around([before, _]), true) => module.definitions().for_each(before),
        _ => {}
    }
}

/// # Safety
///
/// The module must be live and the caller's, and `function` one of its own.
#[unsafe(no_mangle)]
unsafe extern "C" fn gcnrt_run_around(
    pass: usize,
    module: LLVMModuleRef,
    function: LLVMValueRef,
    is_after: bool,
) {
    // SAFETY: the caller vouches for it.
    let module = unsafe { Module::borrowed(module, std::ptr::null_mut()) };
    if let (Run::Around(runs), true) = (PASSES[pass].run, module.is_device()) {
        // SAFETY: the same.
        runs[usize::from(is_after)](unsafe { module.own_function(function) });
    }
}
