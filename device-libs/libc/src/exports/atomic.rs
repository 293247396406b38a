//! The `__atomic_*` library: generic forms that take a size, and forms for each size of integer.

use crate::atomic::{self, Access, apply, modify};
use core::ptr::{null, null_mut};

standard! {
    fn __atomic_load(size: usize, object: *mut u8, old: *mut u8, order: i32) {
        apply(object, size, Access { old, new: null(), compare: false }, order);
    }

    fn __atomic_store(size: usize, object: *mut u8, new: *const u8, order: i32) {
        apply(object, size, Access { old: null_mut(), new, compare: false }, order);
    }

    fn __atomic_exchange(size: usize, object: *mut u8, new: *const u8, old: *mut u8, order: i32) {
        apply(object, size, Access { old, new, compare: false }, order);
    }

    fn __atomic_compare_exchange(
        size: usize, object: *mut u8, old: *mut u8, new: *const u8, success: i32, failure: i32
    ) -> bool {
        apply(object, size, Access { old, new, compare: true }, success.max(failure))
    }

    /// A null `object` stands for one that is aligned.
    fn __atomic_is_lock_free(size: usize, object: *const u8) -> bool {
        atomic::is_lock_free(size, object.addr())
    }
}

/// Defines `__atomic_NAME_SIZE`.
macro_rules! named {
    ($size:literal, $(fn $name:ident($($parameters:tt)*) $(-> $result:ty)? $body:block)+) => {$(
        #[unsafe(export_name = concat!("__atomic_", stringify!($name), "_", $size))]
        #[allow(unsafe_op_in_unsafe_fn, reason = "the library's contract covers the whole body")]
        unsafe extern "C" fn $name($($parameters)*) $(-> $result)? $body
    )+};
}

macro_rules! sized {
    ($($size:literal: $type:ty),+) => {$(
        const _: () = {
            type T = $type;
            named! { $size,
                fn load(object: *mut u8, order: i32) -> T {
                    let mut old = 0;
                    __atomic_load($size, object, (&raw mut old).cast(), order);
                    old
                }

                fn store(object: *mut u8, new: T, order: i32) {
                    __atomic_store($size, object, (&raw const new).cast(), order)
                }

                fn exchange(object: *mut u8, new: T, order: i32) -> T {
                    let mut old = 0;
                    __atomic_exchange($size, object, (&raw const new).cast(), (&raw mut old).cast(), order);
                    old
                }

                fn compare_exchange(object: *mut u8, old: *mut u8, new: T, success: i32, failure: i32) -> bool {
                    __atomic_compare_exchange($size, object, old, (&raw const new).cast(), success, failure)
                }

                fn fetch_add(object: *mut T, by: T, order: i32) -> T { modify(object, order, |old| old.wrapping_add(by)) }
                fn fetch_sub(object: *mut T, by: T, order: i32) -> T { modify(object, order, |old| old.wrapping_sub(by)) }
                fn fetch_and(object: *mut T, by: T, order: i32) -> T { modify(object, order, |old| old & by) }
                fn fetch_or(object: *mut T, by: T, order: i32) -> T { modify(object, order, |old| old | by) }
                fn fetch_xor(object: *mut T, by: T, order: i32) -> T { modify(object, order, |old| old ^ by) }
                fn fetch_nand(object: *mut T, by: T, order: i32) -> T { modify(object, order, |old| !(old & by)) }
            }
        };
    )+};
}

sized!(1: u8, 2: u16, 4: u32, 8: u64, 16: u128);
