//! What LLVM asks of a pass plugin, and how a plugin learns which of its passes to leave out.

use std::ffi::{CStr, OsStr, c_char, c_void};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use gcnrt_errata::DISABLED_FILE;

/// The major version of the LLVM that the plugins are built for.
pub const LLVM_MAJOR: u32 = match u32::from_str_radix(env!("LLVM_MAJOR"), 10) {
    Ok(major) => major,
    Err(_) => panic!("llvm-config gave no version"),
};

/// LLVM's `PassPluginLibraryInfo`, which a plugin's `llvmGetPassPluginInfo` returns.
#[repr(C)]
pub struct PluginInfo {
    api_version: u32,
    name: *const c_char,
    version: *const c_char,
    register: extern "C" fn(*mut c_void),
    before_codegen: Option<extern "C" fn()>,
}

impl PluginInfo {
    /// LLVM calls `register` with each `PassBuilder`.
    pub fn new(name: &'static CStr, register: extern "C" fn(*mut c_void)) -> Self {
        let version = concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast();
        Self { api_version: 2, name: name.as_ptr(), version, register, before_codegen: None }
    }
}

/// The names in [`DISABLED_FILE`], beside the name under which the plugin was loaded. lld reads its
/// options before it loads a plugin, so that name is the one thing that every tool can be told.
pub fn disabled_passes() -> Vec<String> {
    // SAFETY: the struct is plain data, and for an address in a loaded library, `dladdr` sets the
    // name to a C string that lives as long as the library.
    let own_name = unsafe {
        let mut found: libc::Dl_info = std::mem::zeroed();
        assert!(libc::dladdr(disabled_passes as *const _, &mut found) != 0);
        CStr::from_ptr(found.dli_fname)
    };
    let list = Path::new(OsStr::from_bytes(own_name.to_bytes())).with_file_name(DISABLED_FILE);
    std::fs::read_to_string(list).unwrap_or_default().lines().map(String::from).collect()
}
