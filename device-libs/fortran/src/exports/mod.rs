//! The names that flang calls, with the signatures of the headers in its `flang/Runtime` folder.
//!
//! `tests/fortran_host_only.txt` lists the names of the host's runtime that are not here.

/// Defines exported functions whose arguments are as compiled code passes them, which is the reason
/// for every unsafe operation in their bodies.
///
/// They stay calls, as the time that a link takes grows faster than a kernel's size. Those that are
/// marked `inlined` are small.
macro_rules! routines {
    ($($(#[$attribute:meta])* fn $name:ident($($parameters:tt)*) $(-> $result:ty)? $body:block)+) => {$(
        routine! { [stringify!($name)] $(#[$attribute])* fn($($parameters)*) $(-> $result)? $body }
    )+};
    (inlined $($(#[$attribute:meta])* fn $name:ident($($parameters:tt)*) $(-> $result:ty)? $body:block)+) => {$(
        routine! { inlined [stringify!($name)] $(#[$attribute])* fn($($parameters)*) $(-> $result)? $body }
    )+};
}

/// Defines one of those, whose name is put together from parts.
macro_rules! routine {
    (inlined $($rest:tt)+) => { routine! { "llvm:alwaysinline" $($rest)+ } };
    ([$($part:expr),+] $($rest:tt)+) => { routine! { "llvm:noinline" [$($part),+] $($rest)+ } };
    ($section:literal [$($part:expr),+] $(#[$attribute:meta])* fn($($parameters:tt)*) $(-> $result:ty)? $body:block) => {
        const _: () = {
            $(#[$attribute])*
            #[unsafe(export_name = concat!($($part),+))]
            #[unsafe(link_section = $section)]
            #[allow(unsafe_op_in_unsafe_fn, reason = "the compiler's contract covers the whole body")]
            unsafe extern "C" fn routine($($parameters)*) $(-> $result)? $body
        };
    };
}

/// Defines routines that have two bodies, which differ in the constant `DERIVED`: whether the argument
/// that is named in front is of a derived type.
///
/// What derived types need gives a kernel a dynamic stack. The optimiser mostly knows the type, and
/// then deletes the other body. The choice is no branch, since the OpenMP optimiser takes a round over
/// the whole kernel for each branch on a value in memory.
macro_rules! by_type {
    ($($(#[$attribute:meta])* $tested:ident => [$($part:expr),+] fn($($name:ident: $type:ty),+) $(-> $result:ty)? $body:block)+) => {$(
        routine! { inlined [$($part),+] $(#[$attribute])* fn($($name: $type),+) $(-> $result)? {
            #[inline(never)]
            #[unsafe(link_section = "llvm:noinline")]
            unsafe extern "C" fn body<const DERIVED: bool>($($name: $type),+) $(-> $result)? $body

            let bodies: [unsafe extern "C" fn($($type),+) $(-> $result)?; 2] = [body::<true>, body::<false>];
            core::hint::select_unpredictable($tested.is_derived(), bodies[0], bodies[1])($($name),+)
        }}
    )+};
}

mod allocation;
mod arrays;
mod io;
mod mathematics;
mod objects;
mod reduce;
mod reductions;
mod stop;
mod text;

/// The name of a source file, or null.
type File = *const core::ffi::c_char;

/// An optional argument.
type Optional = Option<crate::descriptor::Descriptor>;
