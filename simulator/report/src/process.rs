//! What the simulator does to the process that loaded it: messages, threads and ways to exit.

use std::fmt::Display;
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};
use std::thread::JoinHandle;

/// The exit status when a kernel or a check has failed.
pub const FAILED: i32 = 1;
/// The exit status when a setting cannot be used.
pub const USAGE: i32 = 2;

/// Writes to stderr in one piece, after whatever the program has printed so far.
pub fn say(text: &str) {
    // SAFETY: a null stream means every open one.
    unsafe { libc::fflush(std::ptr::null_mut()) };
    // With stderr closed, there is nobody left to tell.
    let _ = std::io::stderr().write_all(text.as_bytes());
}

/// Reports an error.
pub fn complain(message: impl Display) {
    say(&format!("error: {message}\n"));
}

/// Ends the process without its exit handlers, which would wait for the device.
pub fn fail(status: i32, message: impl Display) -> ! {
    complain(message);
    exit(status)
}

/// Ends the process at once.
pub fn exit(status: i32) -> ! {
    // SAFETY: `_exit` has no precondition.
    unsafe { libc::_exit(status) }
}

/// It is shared with the handler of interrupts.
pub(crate) static IS_FORKED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Makes [`is_forked`] true in this process's children.
pub fn watch_for_forks() {
    extern "C" fn in_child() {
        IS_FORKED.store(true, Relaxed);
    }
    LazyLock::force(&IS_FORKED);
    // SAFETY: the library is never unloaded, and the handler only stores to an atomic variable.
    unsafe { libc::pthread_atfork(None, None, Some(in_child)) };
}

/// Whether this is a child of the process that started HSA. It has none of that one's threads, and its locks
/// may be held for ever.
pub fn is_forked() -> bool {
    IS_FORKED.load(Relaxed)
}

/// Ends a [forked](is_forked) child that has asked for `what`.
pub fn refuse_child(what: &str) -> ! {
    let message =
        "a child of `fork` cannot use its parent's devices\nhelp: call `exec` in it first";
    fail(FAILED, format_args!("{what}: {message}"))
}

/// Runs a client's fault handler. libomptarget's aborts, which would look like a crash of the host program and dump
/// its core; while the handler runs, an abort is an exit with [`FAILED`].
pub fn with_abort_as_failure<T>(handler: impl FnOnce() -> T) -> T {
    static ONE_AT_A_TIME: std::sync::Mutex<()> = std::sync::Mutex::new(());
    extern "C" fn on_abort(_signal: libc::c_int) {
        exit(FAILED)
    }
    let _turn = crate::lock(&ONE_AT_A_TIME);
    // SAFETY: zeros are a valid `sigaction`, and `on_abort` calls only `_exit`, which a signal handler may.
    let previous = unsafe {
        let (mut action, mut previous): (libc::sigaction, libc::sigaction) = std::mem::zeroed();
        action.sa_sigaction = on_abort as *const () as usize;
        libc::sigaction(libc::SIGABRT, &action, &mut previous);
        previous
    };
    let result = handler();
    // SAFETY: this is the action that the process had.
    unsafe { libc::sigaction(libc::SIGABRT, &previous, std::ptr::null_mut()) };
    result
}

/// Starts a thread. If it panics the process ends, since the client would otherwise wait for it for ever.
pub fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> std::io::Result<JoinHandle<()>> {
    let guarded = || {
        catch_unwind(AssertUnwindSafe(work))
            .unwrap_or_else(|_| fail(FAILED, "the simulator has a bug"))
    };
    std::thread::Builder::new().name(name.into()).spawn(guarded)
}

/// The bytes of the host's physical memory.
pub fn physical_memory() -> u64 {
    // SAFETY: `sysconf` has no precondition.
    unsafe { libc::sysconf(libc::_SC_PHYS_PAGES) as u64 * libc::sysconf(libc::_SC_PAGESIZE) as u64 }
}
