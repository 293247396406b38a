//! The loop entry points, of which there is a set for each type of counter.

use core::ffi::c_void;
use core::ops::Range;

use super::omp::{HERE, Location};

/// The variables that a compiler keeps for a loop.
pub struct Bounds<C> {
    pub is_last: i32,
    pub lower: C,
    pub upper: C,
    pub stride: C,
}

impl<C: Counter> Bounds<C> {
    /// The whole of a loop over `0..count`.
    pub fn of(count: u64) -> Self {
        Self { is_last: 0, lower: C::new(0), upper: C::new(count - 1), stride: C::new(1) }
    }

    /// The iterations of the current chunk.
    pub fn chunk(&self) -> Range<u64> {
        self.lower.get()..self.upper.get() + 1
    }
}

/// A loop body that has been outlined, as flang does it.
type Body<C> = extern "C" fn(iteration: C, captured: *const c_void);

/// Declares the entry points for each counter, and a trait through which generic code calls them.
macro_rules! counters {
    ($($counter:ty: $suffix:literal),+; $entry_points:tt) => {
        counters!(@trait $entry_points);
        $(counters!(@impl $counter, $suffix, $entry_points);)+
    };
    (@trait { $(fn $name:ident($($parameter:ident: $type:ty),*) $(-> $result:ty)?;)+ }) => {
        pub trait EntryPoints<C> {
            $(#[allow(clippy::too_many_arguments)]
            unsafe fn $name($($parameter: $type),*) $(-> $result)?;)+
        }
    };
    (@impl $counter:ty, $suffix:literal, {
        $(fn $name:ident($($parameter:ident: $type:ty),*) $(-> $result:ty)?;)+
    }) => {const _: () = {
        type C = $counter;

        impl Counter for C {
            fn new(value: u64) -> Self {
                value as Self
            }

            fn get(self) -> u64 {
                self as _
            }
        }

        impl EntryPoints<C> for C {$(
            unsafe fn $name($($parameter: $type),*) $(-> $result)? {
                unsafe extern "C" {
                    #[link_name = concat!("__kmpc_", stringify!($name), $suffix)]
                    fn entry_point(_: Location, $($parameter: $type),*) $(-> $result)?;
                }
                unsafe { entry_point(HERE, $($parameter),*) }
            }
        )+}
    };};
}

pub trait Counter: Copy + EntryPoints<Self> {
    fn new(value: u64) -> Self;
    fn get(self) -> u64;
}

counters!(i32: "_4", u32: "_4u", i64: "_8", u64: "_8u"; {
    fn for_static_init(
        id: i32, schedule: i32, is_last: &mut i32, lower: &mut C, upper: &mut C, stride: &mut C,
        step: C, chunk: C
    );
    fn distribute_static_init(
        id: i32, schedule: i32, is_last: &mut i32, lower: &mut C, upper: &mut C, stride: &mut C,
        step: C, chunk: C
    );
    fn dispatch_init(id: i32, schedule: i32, first: C, last: C, step: C, chunk: C);
    fn dispatch_next(id: i32, is_last: &mut i32, lower: &mut C, upper: &mut C, stride: &mut C) -> i32;
    fn dispatch_fini(id: i32);
    fn for_static_loop(body: Body<C>, captured: *const c_void, count: C, threads: C, chunk: C, once: u8);
    fn distribute_static_loop(body: Body<C>, captured: *const c_void, count: C, chunk: C, once: u8);
    fn distribute_for_static_loop(
        body: Body<C>, captured: *const c_void, count: C, threads: C, team_chunk: C, chunk: C, once: u8
    );
});

/// A `for` with a static schedule as clang emits it, or with a code for `distribute`, that.
/// Returns the flag for `lastprivate`.
pub fn static_loop<C: Counter>(
    id: i32,
    code: i32,
    chunk: u64,
    count: u64,
    mut body: impl FnMut(u64),
) -> bool {
    use super::omp::schedule::{DISTRIBUTE, DISTRIBUTE_CHUNKED, STATIC};

    let mut bounds = Bounds::<C>::of(count);
    let Bounds { is_last, lower, upper, stride } = &mut bounds;
    let distributes = matches!(code, DISTRIBUTE | DISTRIBUTE_CHUNKED);
    let init = if distributes { C::distribute_static_init } else { C::for_static_init };
    unsafe { init(id, code, is_last, lower, upper, stride, C::new(1), C::new(chunk)) };
    let Range { mut start, mut end } = bounds.chunk();
    while start < count {
        (start..end.min(count)).for_each(&mut body);
        if matches!(code, STATIC | DISTRIBUTE) {
            break;
        }
        (start, end) = (start + bounds.stride.get(), end + bounds.stride.get());
    }
    bounds.is_last != 0
}

/// Which of flang's three loops to run, with its chunk sizes. 0 leaves a size to the runtime.
#[derive(Clone, Copy)]
pub enum Outlined {
    For { chunk: u64 },
    Distribute { chunk: u64 },
    Combined { team_chunk: u64, chunk: u64 },
}

impl Outlined {
    /// Runs the loop. `once` promises a thread, or a team, for each iteration.
    pub fn run<C: Counter, F: Fn(u64)>(self, count: u64, once: bool, body: F) {
        extern "C" fn call<C: Counter, F: Fn(u64)>(iteration: C, body: *const c_void) {
            unsafe { (*body.cast::<F>())(iteration.get()) }
        }
        let (call, body) = (call::<C, F>, (&raw const body).cast());
        let (count, once) = (C::new(count), once.into());
        let threads = C::new(super::omp::omp_get_num_threads() as u64);
        unsafe {
            match self {
                Self::For { chunk } => {
                    C::for_static_loop(call, body, count, threads, C::new(chunk), once);
                }
                Self::Distribute { chunk } => {
                    C::distribute_static_loop(call, body, count, C::new(chunk), once);
                }
                Self::Combined { team_chunk, chunk } => {
                    let (teams, chunk) = (C::new(team_chunk), C::new(chunk));
                    C::distribute_for_static_loop(call, body, count, threads, teams, chunk, once);
                }
            }
        }
    }
}
