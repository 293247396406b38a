//! The C boundary. Each function turns its pointers into safe values, calls the runtime and turns the result back.

mod executable;
mod later;
mod memory;
mod queue;
mod system;

use std::ffi::{CStr, c_char, c_void};
use std::ptr::{NonNull, with_exposed_provenance_mut};

use hsa_sys::{Status, Visitor};

use crate::agent::Answer;
use crate::process;
use crate::refusal::{Refusal, Result};

/// Defines exported functions whose bodies return a [`Result`], and checks their signatures against [`hsa_sys::Api`].
///
/// A parameter written `name: Type => convert` or `name: Type => convert(count)` is first made safe by that function
/// of this module, whose precondition is what the HSA specification demands of the caller.
macro_rules! exports {
    ($(fn $name:ident($($parameter:ident: $type:ty $(=> $convert:ident $(($count:ident))?)?),* $(,)?) -> $result:ty $body:block)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($parameter: $type),*) -> $result {
            let call = || {
                if $crate::process::is_forked() {
                    return Ok($crate::exports::after_fork(stringify!($name)));
                }
                $($(
                    // SAFETY: the caller keeps HSA's contract for this parameter.
                    let $parameter = unsafe { $crate::exports::$convert($parameter $(, $count as usize)?) }?;
                )?)*
                $body
            };
            $crate::exports::Outcome::of(stringify!($name), call())
        }

        const _: fn(&mut hsa_sys::Api) = |api| api.$name = $name;
    )*};
}
use exports;

/// A child has no devices, as under ROCr. It may still tidy up as it exits.
fn after_fork<T: Default>(function: &str) -> T {
    if !["destroy", "free", "unlock", "shut_down"].iter().any(|word| function.contains(word)) {
        process::refuse_child(function);
    }
    T::default()
}

/// What a C function returns.
trait Outcome: Sized {
    type Value;
    fn of(function: &str, result: Result<Self::Value>) -> Self;
}

impl Outcome for Status {
    type Value = ();

    fn of(function: &str, result: Result) -> Self {
        match result {
            Ok(()) => Self::SUCCESS,
            Err(Refusal::Status(status)) => status,
            Err(refusal) => {
                process::complain(format_args!("{function}: {refusal}"));
                refusal.status()
            }
        }
    }
}

/// A function without a status cannot refuse, and its misuse is undefined behaviour under ROCr.
macro_rules! infallible_outcomes {
    ($($type:ty),*) => {$(
        impl Outcome for $type {
            type Value = Self;

            fn of(function: &str, result: Result<Self>) -> Self {
                result.unwrap_or_else(|refusal| process::fail(process::FAILED, format_args!("{function}: {refusal}")))
            }
        }
    )*};
}
infallible_outcomes!((), i64, u64);

/// Where a result goes.
struct Out<T>(NonNull<T>);

impl<T> Out<T> {
    fn set(self, value: T) -> Result {
        // SAFETY: `out` was promised room for a `T`.
        unsafe { self.0.write_unaligned(value) };
        Ok(())
    }
}

impl Out<c_void> {
    fn answer(self, Answer(bytes): Answer) -> Result {
        // SAFETY: `out` was promised room for the answer to the question that came with it.
        unsafe {
            self.0.cast::<u8>().as_ptr().copy_from_nonoverlapping(bytes.as_ptr(), bytes.len())
        };
        Ok(())
    }
}

/// # Safety
///
/// `place` is null or has room for the result.
unsafe fn out<T>(place: *mut T) -> Result<Out<T>> {
    Ok(Out(NonNull::new(place).ok_or(Status::INVALID_ARGUMENT)?))
}

/// # Safety
///
/// As for [`out`].
unsafe fn optional<T>(place: *mut T) -> Result<Option<Out<T>>> {
    Ok(NonNull::new(place).map(Out))
}

/// # Safety
///
/// `first` is null or points to `count` values, which stay as they are during the call.
unsafe fn list<'a, T>(first: *const T, count: usize) -> Result<&'a [T]> {
    match count {
        0 => Ok(&[]),
        _ if first.is_null() || count > isize::MAX as usize / size_of::<T>() => {
            Err(Status::INVALID_ARGUMENT.into())
        }
        // SAFETY: as promised.
        _ => Ok(unsafe { std::slice::from_raw_parts(first, count) }),
    }
}

/// # Safety
///
/// As for [`list`], counted in bytes.
unsafe fn bytes<'a>(first: *const c_void, count: usize) -> Result<&'a [u8]> {
    // SAFETY: as promised.
    unsafe { list(first.cast(), count) }
}

/// # Safety
///
/// `first` is null or points to a C string, which stays as it is during the call.
unsafe fn text<'a>(first: *const c_char) -> Result<&'a CStr> {
    if first.is_null() {
        return Err(Status::INVALID_ARGUMENT.into());
    }
    // SAFETY: as promised.
    Ok(unsafe { CStr::from_ptr(first) })
}

/// A pointer as the simulator sees it.
fn address<T>(pointer: *const T) -> Result<u64> {
    if pointer.is_null() {
        Err(Status::INVALID_ARGUMENT.into())
    } else {
        Ok(pointer.expose_provenance() as u64)
    }
}

fn pointer<T>(address: u64) -> *mut T {
    with_exposed_provenance_mut(address as usize)
}

/// Ends a visit at the first status that is not success, and passes that on.
fn proceed(status: Status) -> Result {
    if status == Status::SUCCESS { Ok(()) } else { Err(status.into()) }
}

/// # Safety
///
/// `visitor` may be called with `data`.
unsafe fn visit<T>(
    visitor: Option<Visitor<T>>,
    data: *mut c_void,
    items: impl IntoIterator<Item = T>,
) -> Result {
    let visitor = visitor.ok_or(Status::INVALID_ARGUMENT)?;
    // SAFETY: as promised.
    items.into_iter().try_for_each(|item| proceed(unsafe { visitor(item, data) }))
}
