//! The ways in which a process ends. On each, what it has recorded is written first.

use std::ffi::{c_int, c_void};
use std::sync::OnceLock;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use crate::{log, process};

unsafe extern "C" {
    safe fn on_exit(handler: extern "C" fn(c_int, *mut c_void), data: *mut c_void) -> c_int;
    safe fn at_quick_exit(handler: extern "C" fn()) -> c_int;
}

static WIND_UP: OnceLock<fn()> = OnceLock::new();

/// Has `wind_up` called as the process exits, as a kernel calls `exit`, at a finding, and with `on_interrupt` at Ctrl-C.
/// The library that calls this must never be unloaded.
pub fn prepare(wind_up: fn(), on_interrupt: bool) -> std::io::Result<()> {
    if WIND_UP.set(wind_up).is_err() {
        return Ok(());
    }
    extern "C" fn exiting(status: c_int, _: *mut c_void) {
        exiting_quickly();
        if status == 0 && !process::is_forked() && log::has_failed() {
            process::say("");
            process::exit(process::FAILED);
        }
    }
    on_exit(exiting, std::ptr::null_mut());
    at_quick_exit(exiting_quickly);
    if on_interrupt { wind_up_at_interrupts() } else { Ok(()) }
}

extern "C" fn exiting_quickly() {
    WIND_UP.get().filter(|_| !process::is_forked()).inspect(|wind_up| wind_up());
}

/// Ends the process after a finding.
pub fn stop() -> ! {
    exiting_quickly();
    process::exit(process::FAILED)
}

/// A signal that the program ignores or handles stays its own.
fn wind_up_at_interrupts() -> std::io::Result<()> {
    let fatal =
        Vec::from_iter([SIGINT, SIGTERM].into_iter().filter(|&it| handler(it) == libc::SIG_DFL));
    for &signal in &fatal {
        // A child has no thread to hear of it.
        signal_hook::flag::register_conditional_default(signal, process::IS_FORKED.clone())?;
    }
    let mut signals = Signals::new(fatal)?;
    let wait = move || {
        for signal in &mut signals {
            exiting_quickly();
            _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    };
    process::spawn("interrupts", wait).map(drop)
}

fn handler(signal: c_int) -> usize {
    // SAFETY: zeros are a valid `sigaction`, and without a new action the call only reads.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action);
        action.sa_sigaction
    }
}
