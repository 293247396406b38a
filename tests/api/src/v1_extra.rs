//! What the generator left out of `v1`, where concrete types can express it.

use std::panic::{RefUnwindSafe, UnwindSafe};

use gcnrt_device::Shared;

/// `Shared<T>` has these traits on a condition that names a sealed trait.
fn has_auto_traits<T: Send + Unpin + RefUnwindSafe + UnwindSafe>() {}

fn shared() {
    has_auto_traits::<(Shared<u8>, Shared<u16>, Shared<u32>, Shared<u64>, Shared<usize>)>();
    has_auto_traits::<(Shared<i8>, Shared<i16>, Shared<i32>, Shared<i64>, Shared<isize>)>();
    has_auto_traits::<(Shared<f32>, Shared<f64>)>();
}
