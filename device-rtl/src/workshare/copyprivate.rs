//! `copyprivate`: the thread that ran a `single` region gives its variables' values to the rest.
//!
//! **Contract.** Every thread calls [`assign_from_source`] with a list of pointers to its own variables,
//! and a function that assigns one such list from another. The call is also the construct's barrier.
//!
//! The source's variables are mostly on its stack, which no other thread can read, and we are not
//! told their sizes. But they all lie between the lowest of them and the top of the stack. So the
//! source copies that stretch to the heap, and publishes a list that points into the copy.

use crate::arch::call::{self, Word};
use crate::arch::lds;
use crate::report::{self, Part};
use crate::state::team::Context;
use crate::{barrier, fault, memory};
use core::cell::Cell;
use core::ptr;

lds::variables! {
    /// The published list, which the copy of the stack follows.
    broadcast: Cell<*mut Word>;
}

/// Assigns each variable of one list from that of another.
pub type Assign = unsafe extern "C" fn(to: *const Word, from: *const Word);

/// The copy keeps each variable's alignment up to this.
const ALIGNMENT: usize = 64;

/// Assigns every thread's variables from those of the thread for which `is_source` holds.
///
/// # Safety
///
/// `assign` must be the compiler's function for lists like `own`.
pub unsafe fn assign_from_source(context: Context, own: &[Word], assign: Assign, is_source: bool) {
    if context.team().size == 1 {
        return;
    }
    if is_source {
        broadcast().set(publish(own));
    }
    // No thread may read the list before it is there.
    barrier::wait(context);
    let published = broadcast().get();
    if !is_source {
        // SAFETY: both lists have the layout that `assign` expects.
        unsafe { assign(own.as_ptr(), published) };
    }
    // The source must not free the copy, or change what it points to, while others read it.
    barrier::wait(context);
    if is_source {
        // SAFETY: `publish` allocated it.
        unsafe { memory::heap::free(published.cast()) };
    }
}

/// flang's form, for one variable. The plugin has moved that off the stack.
///
/// # Safety
///
/// `assign` must be the compiler's function for variables like `own`.
pub unsafe fn assign_variable(context: Context, own: *mut Word, assign: Assign, is_source: bool) {
    if context.team().size == 1 {
        return;
    }
    if is_source {
        if call::is_private(own.cast()) {
            report::fatal(&[Part::Text(
                "a copyprivate variable is on the stack, where no other thread can read it",
            )]);
        }
        broadcast().set(own);
    }
    // These two barriers have the same purposes as those above.
    barrier::wait(context);
    if !is_source {
        // SAFETY: the caller vouches for the function.
        unsafe { assign(own, broadcast().get()) };
    }
    barrier::wait(context);
}

fn publish(list: &[Word]) -> *mut Word {
    let top = call::stack_top();
    let on_stack = list.iter().filter(|&&variable| call::is_private(variable));
    let bottom =
        on_stack.fold(top, |lowest, variable| lowest.min(variable.addr())) & !(ALIGNMENT - 1);
    let list_bytes = size_of_val(list).next_multiple_of(ALIGNMENT);
    let fault = "the heap has no room for the variables of a copyprivate clause";
    let block = fault::allocate(list_bytes + (top - bottom), ALIGNMENT, fault);
    // SAFETY: the block has room for the list and the stretch, which is this thread's live stack.
    unsafe {
        let copy = block.add(list_bytes);
        copy.copy_from_nonoverlapping(ptr::with_exposed_provenance(bottom), top - bottom);
        for (index, &variable) in list.iter().enumerate() {
            let moved = || copy.add(variable.expose_provenance() - bottom).cast();
            let visible = if call::is_private(variable) { moved() } else { variable };
            block.cast::<Word>().add(index).write(visible);
        }
    }
    block.cast()
}
