//! How flang comes to call this crate.
//!
//! flang has no place for an MLIR pass of a plugin's. But it loads its plugins before it reads the
//! program, and it calls MLIR's shared library through a table of addresses. We put functions of our
//! own in some places of that table, and they call the real ones.

use std::ffi::c_void;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use gcnrt_errata::{FLANG_ARRAY_REDUCTION, FLANG_CONCURRENT_REDUCTIONS, FLANG_LATE_HELPERS};
use gcnrt_plugin::{LLVM_MAJOR, PluginInfo, disabled_passes};
use plt_rs::DynamicLibrary;

use crate::mlir::{Module, refuse, sys};
use crate::{MENDS, Side, Stage, late_helpers, mend};

pub type Opaque = *mut c_void;

/// A C++ range that is passed by value.
#[repr(C)]
struct Range(Opaque, usize);

/// Declares C++ functions of MLIR's, each with the function that takes its place.
macro_rules! stand_ins {
    ($($ours:ident for $real:ident$parameters:tt -> $result:ty = $symbol:literal;)+) => {
        unsafe extern "C" {
            $(#[link_name = $symbol] fn $real$parameters -> $result;)+
        }
        const STAND_INS: &[(&str, *const c_void)] = &[$(($symbol, $ours as _)),+];
    };
}

stand_ins! {
    run_passes for pass_manager_run(manager: Opaque, module: sys::Op) -> bool
        = "_ZN4mlir11PassManager3runEPNS_9OperationE";
    create_block for builder_create_block(
        builder: Opaque, region: Opaque, place: Opaque, types: Range, locations: Range
    ) -> sys::Block
        = "_ZN4mlir9OpBuilder11createBlockEPNS_6RegionEN4llvm14ilist_iteratorINS3_12ilist_detail12node_optionsINS_5BlockELb0ELb0EvLb0EvEELb0ELb0EEENS_9TypeRangeENS3_8ArrayRefINS_8LocationEEE";
}

#[unsafe(export_name = "llvmGetPassPluginInfo")]
extern "C" fn plugin_info() -> PluginInfo {
    extern "C" fn add_no_pass(_: Opaque) {}
    STAND_INS.iter().for_each(|&(symbol, ours)| insist_on(symbol, ours));
    PluginInfo::new(c"gcnrt-flang", add_no_pass)
}

fn insist_on(symbol: &str, ours: *const c_void) {
    if redirect(symbol, ours).is_none() {
        refuse(&format!(
            "gcnrt cannot mend this flang's faults: it does not take {symbol} from MLIR's shared library"
        ));
    }
}

/// Has the program itself call `ours` in place of a shared library's function.
fn redirect(symbol: &str, ours: *const c_void) -> Option<()> {
    let program = DynamicLibrary::initialize(plt_rs::collect_modules().into_iter().next()?).ok()?;
    let entry = program.base_addr() + program.try_find_function(symbol)?.r_offset as usize;
    // SAFETY: the entry is the loader's for that function, whose signature `ours` has, and no other
    // thread of flang's is running. The page stays writable, since the loader may fill its other entries later.
    unsafe {
        let page = entry - entry % libc::sysconf(libc::_SC_PAGESIZE) as usize;
        let writable = libc::mprotect(page as Opaque, 1, libc::PROT_READ | libc::PROT_WRITE) == 0;
        writable.then(|| (entry as *mut *const c_void).write(ours))
    }
}

fn is_on(name: &str) -> bool {
    static DISABLED: LazyLock<Vec<String>> = LazyLock::new(disabled_passes);
    !DISABLED.iter().any(|it| it == name)
}

/// With OpenMP, flang runs two pipelines: its OpenMP passes, and all the rest.
static PIPELINES: AtomicU32 = AtomicU32::new(0);

unsafe extern "C" fn run_passes(manager: Opaque, module: sys::Op) -> bool {
    let run_mends = |now| {
        for &(name, stage, side, mend) in MENDS {
            // SAFETY: flang has lent the module to this call.
            let module = unsafe { Module::around(module) };
            let own = if module.is_device() { Side::Device } else { Side::Host };
            if stage == now && [own, Side::Both].contains(&side) && is_on(name) {
                mend(&module);
            }
        }
    };
    let is_first = PIPELINES.fetch_add(1, Relaxed) == 0;
    let has_fault = LLVM_MAJOR >= FLANG_LATE_HELPERS.versions[0] && is_on(FLANG_LATE_HELPERS.name);
    // SAFETY: flang has lent the module to this call.
    let lent = || unsafe { Module::around(module) };
    let has_late_helpers = has_fault && lent().is_device();
    if is_first && has_late_helpers {
        insist_on(&late_helpers::STAND_IN.0.to_string_lossy(), late_helpers::STAND_IN.1);
    }
    run_mends(if is_first { Stage::Lowered } else { Stage::Mapped });
    // SAFETY: these are the caller's arguments.
    let succeeded = unsafe { pass_manager_run(manager, module) }
        && (is_first || !has_late_helpers || late_helpers::mark_and_filter(&lent()));
    if succeeded && !is_first {
        run_mends(Stage::Final);
    }
    succeeded
}

/// flang calls this for each region as it lowers the parse tree.
unsafe extern "C" fn create_block(
    builder: Opaque,
    region: Opaque,
    place: Opaque,
    types: Range,
    locations: Range,
) -> sys::Block {
    static IS_WATCHING: AtomicBool = AtomicBool::new(false);
    // SAFETY: these are the caller's arguments.
    let block = unsafe { builder_create_block(builder, region, place, types, locations) };
    // SAFETY: the block is live, and until the first pipeline only this thread has the module.
    let owner = (PIPELINES.load(Relaxed) == 0).then(|| unsafe { sys::owner_of(block) }).flatten();
    if let Some(owner) = owner {
        // SAFETY: as above.
        let module = unsafe { Module::around(owner) };
        if !IS_WATCHING.swap(true, Relaxed) {
            module.watch_for_errors();
        }
        if module.is_device() && is_on(FLANG_ARRAY_REDUCTION.name) {
            mend::array_storage::choose(&module, module.first_known());
        }
        if is_on(FLANG_CONCURRENT_REDUCTIONS.name) {
            mend::concurrent_reductions::rename(&module, module.first_known());
        }
    }
    block
}
