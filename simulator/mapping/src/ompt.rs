//! The C boundary to the host's OpenMP library, which tells a tool of its tasks and of libomptarget's copies.

use std::cell::RefCell;
use std::ffi::{c_char, c_int, c_void};
use std::ptr::{null, null_mut};
use std::sync::OnceLock;

use crate::copies::{self, Copied};
use crate::tasks::{Dependence, TaskId, with_tasks};
use crate::{is_checked, libomptarget};

type LookUp = unsafe extern "C" fn(*const c_char) -> *const c_void;
type TaskInfo = unsafe extern "C" fn(
    c_int,
    *mut c_int,
    *mut *mut TaskId,
    *mut c_void,
    *mut c_void,
    *mut c_int,
) -> c_int;

// Events.
const TASK_CREATE: c_int = 5;
const TASK_SCHEDULE: c_int = 6;
const DATA_OPERATION: c_int = 9;
const DEPENDENCES: c_int = 18;
const SYNC_REGION: c_int = 23;

// A task's flags.
const TASKWAIT: c_int = 0x10;
const UNDEFERRED: c_int = 0x0800_0000;

static TASK_INFO: OnceLock<TaskInfo> = OnceLock::new();

thread_local! {
    /// The waits for dependences that the thread is in. libomp insists that the word which it lends for one stays zero.
    static WAITS: RefCell<Vec<TaskId>> = const { RefCell::new(Vec::new()) };
}

#[repr(C)]
struct Tool(
    unsafe extern "C" fn(LookUp, c_int, *mut c_void) -> c_int,
    extern "C" fn(*mut c_void),
    u64,
);

/// A tool of the user's takes this one's place.
#[unsafe(no_mangle)]
extern "C" fn ompt_start_tool(_version: u32, _runtime: *const c_char) -> *const Tool {
    extern "C" fn finish(_: *mut c_void) {}
    match (is_checked() || copies::are_recorded())
        && std::env::var_os("OMP_TOOL_LIBRARIES").is_none()
    {
        true => Box::into_raw(Box::new(Tool(start, finish, 0))),
        false => null(),
    }
}

unsafe extern "C" fn start(look_up: LookUp, _host: c_int, _: *mut c_void) -> c_int {
    type Register = unsafe extern "C" fn(c_int, *const c_void) -> c_int;
    // SAFETY: OpenMP gives these two functions, and each event's callback, these types.
    unsafe {
        let register =
            std::mem::transmute::<*const c_void, Register>(look_up(c"ompt_set_callback".as_ptr()));
        if copies::are_recorded() {
            register(DATA_OPERATION, copying as _);
        }
        if !is_checked() {
            return 1;
        }
        TASK_INFO.get_or_init(|| {
            std::mem::transmute::<*const c_void, TaskInfo>(look_up(c"ompt_get_task_info".as_ptr()))
        });
        register(TASK_CREATE, created as _);
        register(TASK_SCHEDULE, scheduled as _);
        register(DEPENDENCES, depends as _);
        register(SYNC_REGION, synchronised as _);
    }
    1
}

/// The task that this thread is running, if it has made or is an explicit one.
pub fn current_task() -> Option<TaskId> {
    let mut data = null_mut();
    // SAFETY: all but the task's word may be null, and that lives as long as the task.
    unsafe {
        TASK_INFO.get()?(0, null_mut(), &mut data, null_mut(), null_mut(), null_mut());
        data.as_ref().copied().filter(|&id| id != 0)
    }
}

extern "C" fn copying(
    _region: u64,
    _operation: u64,
    kind: c_int,
    from: u64,
    from_device: c_int,
    to: u64,
    to_device: c_int,
    bytes: u64,
) {
    let (is_to_device, device, address, host) = match kind {
        2 => (true, to_device, to, from),
        // A copy between devices is announced as one from the first. LLVM 23 calls the host -1.
        3 if to_device < 0 || libomptarget::device(to_device.into()).is_none() => {
            (false, from_device, from, to)
        }
        _ => return,
    };
    copies::add(
        Copied { is_to_device, device: device as u32, address, bytes, ..Copied::default() },
        host,
    );
}

extern "C" fn created(
    parent: Option<&mut TaskId>,
    _frame: usize,
    task: &mut TaskId,
    flags: c_int,
    _: c_int,
    _code: usize,
) {
    let Some(parent) = parent else { return };
    let id = with_tasks(|tasks| tasks.create(parent, flags & UNDEFERRED != 0));
    if flags & TASKWAIT == 0 {
        *task = id
    } else {
        _ = WAITS.try_with(|waits| waits.borrow_mut().push(id))
    }
}

unsafe extern "C" fn depends(task: &TaskId, list: *const Dependence, count: c_int) {
    let wait = || WAITS.try_with(|waits| waits.borrow().last().copied()).ok()?;
    let Some(id) = Some(*task).filter(|&id| id != 0).or_else(wait) else { return };
    // SAFETY: the list has so many.
    let list = unsafe { std::slice::from_raw_parts(list, count as usize) };
    with_tasks(|tasks| tasks.depend(id, list));
}

extern "C" fn scheduled(prior: Option<&TaskId>, status: c_int, next: Option<&TaskId>) {
    let (complete, cancel, detach, end_of_wait) = (1, 3, 4, 8);
    let ended = match status {
        _ if status == end_of_wait => {
            WAITS.try_with(|waits| waits.borrow_mut().pop()).ok().flatten()
        }
        _ => prior.copied().filter(|_| [complete, cancel, detach].contains(&status)),
    };
    with_tasks(|tasks| {
        ended.inspect(|&id| tasks.end(id));
        next.inspect(|&&id| tasks.begin(id));
    });
}

extern "C" fn synchronised(
    _kind: c_int,
    endpoint: c_int,
    _region: usize,
    task: Option<&TaskId>,
    _code: usize,
) {
    const END: c_int = 2;
    if let (END, Some(&id @ 1..)) = (endpoint, task) {
        with_tasks(|tasks| tasks.join(id));
    }
}
