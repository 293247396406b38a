//! Explicit tasks.
//!
//! **Contract.** The compiler has us [`allocate`] a task, fills in its private variables and its
//! pointers to shared ones, and hands it back to be [`run`]. For `if(0)` it calls the task's entry
//! itself, between [`begin`] and [`finish`].
//!
//! Every task runs at once, on the thread that made it, as OpenMP allows. A task's shared
//! variables may be on that thread's stack, so no other thread could run it anyway. Tasks thus
//! finish in the order in which they were made, which satisfies every dependence, leaves nothing
//! for `taskwait` to wait for, and lets task reductions work on the original variable.

pub mod event;
pub mod taskloop;

use crate::state::icv::{self, Icvs};
use crate::state::team::{self, Context};
use crate::{fault, memory};
use core::ffi::c_void;

/// A function of the compiler's that takes a task.
pub type Routine = unsafe extern "C" fn(Context, *mut Task) -> i32;

/// The start of a task as the compiler lays it out. The private variables follow.
#[repr(C)]
pub struct Task {
    shared: *mut c_void,
    entry: Routine,
    /// Where an untied task goes on when its entry is called again.
    part: i32,
    /// Destroys the private variables, if the flags say that it is there.
    destructor: Routine,
}

const FINAL: u32 = 1 << 1;
const HAS_DESTRUCTOR: u32 = 1 << 3;
const DETACHED: u32 = 1 << 6;

/// What we keep in front of a task. Its pointers to shared variables come after it.
#[repr(C, align(16))]
struct Header {
    flags: u32,
    progress: Progress,
    /// Whether its code has found that its `taskloop` has no iterations.
    is_empty_loop: bool,
    /// The values of the task that this one interrupts.
    outer: Icvs,
    task_bytes: usize,
    shared_bytes: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    New,
    Running,
    /// An untied task yields by handing itself in again, and returning.
    Yielded,
}

/// A task's functions. They are read before anything else happens to the task: until then the
/// optimiser knows them, and makes their calls direct. A call through a pointer would cost the
/// kernel its fixed stack and many registers.
#[derive(Clone, Copy)]
struct Code {
    entry: Routine,
    destructor: Option<Routine>,
}

impl Code {
    /// # Safety
    ///
    /// `task` must come from [`allocate`], and be filled in.
    unsafe fn of(task: *mut Task) -> Self {
        // SAFETY: the compiler has written the destructor if the flag is set.
        unsafe {
            let has_destructor = (*header(task)).flags & HAS_DESTRUCTOR != 0;
            Self { entry: (*task).entry, destructor: has_destructor.then(|| (*task).destructor) }
        }
    }
}

fn header(task: *mut Task) -> *mut Header {
    task.cast::<Header>().wrapping_sub(1)
}

/// Makes a task of `task_bytes`, with `shared_bytes` for its pointers to shared variables.
pub fn allocate(flags: u32, task_bytes: usize, shared_bytes: usize, entry: Routine) -> *mut Task {
    let task_bytes = task_bytes.next_multiple_of(align_of::<Header>());
    let bytes = size_of::<Header>() + task_bytes + shared_bytes;
    let block: *mut Header =
        fault::allocate(bytes, align_of::<Header>(), "the heap has no room for a task").cast();
    let (progress, outer) = (Progress::New, Icvs::default());
    // SAFETY: the block has room for all three parts.
    unsafe {
        block.write(Header {
            flags,
            progress,
            is_empty_loop: false,
            outer,
            task_bytes,
            shared_bytes,
        });
        let task = block.add(1).cast::<Task>();
        (*task).shared = task.byte_add(task_bytes).cast();
        (*task).entry = entry;
        (*task).part = 0;
        task
    }
}

/// Runs a task to its end, and frees it.
///
/// # Safety
///
/// `task` must come from [`allocate`], and be filled in.
pub unsafe fn run(context: Context, task: *mut Task) {
    // SAFETY: passed on from the caller.
    unsafe {
        let (code, is_new) = (Code::of(task), (*header(task)).progress == Progress::New);
        if is_new {
            begin(task);
        }
        (*header(task)).progress = Progress::Yielded;
        if is_new {
            complete(context, task, code);
            discard(context, task, code);
        }
    }
}

/// Makes `task` the thread's current task.
///
/// # Safety
///
/// `task` must come from [`allocate`].
pub unsafe fn begin(task: *mut Task) {
    team::expect_nesting();
    // SAFETY: the header is ours, and only this thread knows the task.
    let header = unsafe { &mut *header(task) };
    header.progress = Progress::Running;
    header.outer = icv::get();
    if header.flags & DETACHED != 0 {
        event::open();
    }
    icv::update(|icvs| {
        icvs.set_explicit(true);
        icvs.set_final(icvs.is_final() || header.flags & FINAL != 0);
    });
}

/// Runs what is left of the current task, returns to the one before, and frees it.
///
/// # Safety
///
/// `task` must be the last that this thread passed to [`begin`].
pub unsafe fn finish(context: Context, task: *mut Task) {
    // SAFETY: passed on from the caller.
    unsafe {
        let code = Code::of(task);
        complete(context, task, code);
        discard(context, task, code);
    }
}

/// [`finish`], but for freeing the task.
///
/// # Safety
///
/// As for [`finish`].
unsafe fn complete(context: Context, task: *mut Task, code: Code) {
    // SAFETY: the task is live, and its entry is the compiler's function for it.
    unsafe {
        while (*header(task)).progress == Progress::Yielded {
            (*header(task)).progress = Progress::Running;
            (code.entry)(context, task);
        }
        icv::adopt((*header(task)).outer);
    }
}

/// Destroys a task's private variables, and frees it.
///
/// # Safety
///
/// `task` must come from [`allocate`], be filled in, and not be used again.
unsafe fn discard(context: Context, task: *mut Task, code: Code) {
    // SAFETY: passed on from the caller.
    unsafe {
        if let Some(destructor) = code.destructor {
            destructor(context, task);
        }
        memory::heap::free(header(task).cast());
    }
}

/// A new task with the same bytes as `pattern`.
///
/// # Safety
///
/// `pattern` must come from [`allocate`].
unsafe fn duplicate(pattern: *mut Task) -> *mut Task {
    // SAFETY: both tasks have the same size, and their shared pointers lie right behind them.
    unsafe {
        let Header { flags, task_bytes, shared_bytes, .. } = *header(pattern);
        let task = allocate(flags, task_bytes, shared_bytes, (*pattern).entry);
        let shared = (*task).shared;
        task.cast::<u8>().copy_from_nonoverlapping(pattern.cast(), task_bytes + shared_bytes);
        (*task).shared = shared;
        task
    }
}
