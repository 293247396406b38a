//! Numbers that any thread may write.

use core::fmt;
use core::ops::Add;
use core::sync::atomic::Ordering::Relaxed;
use core::sync::atomic::{AtomicU8, AtomicU16, AtomicU32, AtomicU64, AtomicUsize};

use bytemuck::{Pod, cast};

/// A number that several threads use at once: an element of a [`shared!`](crate::shared) array, or
/// of a kernel's `&[Shared<T>]`.
///
/// Every access is a relaxed atomic, so a race gives an old value and never undefined behaviour.
/// After a [`barrier`](crate::team::barrier), a thread sees what its team wrote before it.
#[repr(transparent)]
pub struct Shared<T: Scalar>(T::Atomic);

impl<T: Scalar> Shared<T> {
    /// Zero, for a `static` that all the teams share.
    #[allow(clippy::declare_interior_mutable_const, reason = "it is only there to be copied")]
    pub const ZERO: Self = Self(T::ZERO);

    /// Reads it.
    #[inline]
    pub fn get(&self) -> T {
        T::load(&self.0)
    }

    /// Writes it.
    #[inline]
    pub fn set(&self, value: T) {
        value.store(&self.0);
    }

    /// Adds to it in one step, and returns what it was. Integers wrap.
    #[inline]
    pub fn fetch_add(&self, value: T) -> T {
        value.add_to(&self.0)
    }

    /// Replaces it by `change` of itself in one step, and returns what it was. `change` is called
    /// again whenever another thread was quicker.
    #[inline]
    pub fn update(&self, change: impl FnMut(T) -> T) -> T {
        T::update(&self.0, change)
    }
}

impl<T: Scalar + fmt::Debug> fmt::Debug for Shared<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(f)
    }
}

/// The integers and floats of up to 64 bits.
pub trait Scalar: Pod + Add<Output = Self> + sealed::Access {}

mod sealed {
    pub trait Access: Sized {
        /// The atomic integer of the same size.
        type Atomic: Sync;
        const ZERO: Self::Atomic;
        fn load(atomic: &Self::Atomic) -> Self;
        fn store(self, atomic: &Self::Atomic);
        fn add_to(self, atomic: &Self::Atomic) -> Self;
        fn update(atomic: &Self::Atomic, change: impl FnMut(Self) -> Self) -> Self;
    }
}

macro_rules! scalars {
    ($($type:ty: $atomic:ty),+; |$value:ident, $target:ident| $add:expr) => {$(
        impl Scalar for $type {}

        impl sealed::Access for $type {
            type Atomic = $atomic;
            const ZERO: $atomic = <$atomic>::new(0);

            #[inline]
            fn load(atomic: &$atomic) -> Self {
                cast(atomic.load(Relaxed))
            }

            #[inline]
            fn store(self, atomic: &$atomic) {
                atomic.store(cast(self), Relaxed);
            }

            #[inline]
            fn add_to(self, $target: &$atomic) -> Self {
                let $value = self;
                $add
            }

            #[inline]
            fn update(atomic: &$atomic, mut change: impl FnMut(Self) -> Self) -> Self {
                cast(atomic.update(Relaxed, Relaxed, |bits| cast(change(cast(bits)))))
            }
        }
    )+};
}

scalars!(
    u8: AtomicU8, i8: AtomicU8, u16: AtomicU16, i16: AtomicU16, u32: AtomicU32, i32: AtomicU32,
    u64: AtomicU64, i64: AtomicU64, usize: AtomicUsize, isize: AtomicUsize;
    |value, atomic| cast(atomic.fetch_add(cast(value), Relaxed))
);
scalars!(f32: AtomicU32, f64: AtomicU64; |value, atomic| Self::update(atomic, |old| old + value));

/// An array in LDS, the fast memory of which each team has its own. `shared![f32; 256]` is a
/// `&[Shared<f32>; 256]`, and is the same array each time that this one expression is evaluated.
///
/// It starts out holding whatever the hardware left there.
///
/// ```
/// use gcnrt_device::{Output, grid, kernel, shared, team};
///
/// /// Reverses each team's part of `x`, given a thread for each element.
/// #[kernel]
/// fn reverse(mut x: Output<f32>) {
///     let tile = shared![f32; 1024];
///     let own = x.get_mut(grid::global_thread()).unwrap();
///     tile[grid::thread()].set(*own);
///     team::barrier();
///     *own = tile[grid::threads() - 1 - grid::thread()].get();
/// }
/// ```
#[macro_export]
macro_rules! shared {
    ($type:ty; $len:expr) => {{
        // rustc has no LDS variables. `gcnrt build` moves what is in this section there.
        #[cfg_attr(target_arch = "amdgpu", unsafe(link_section = "llvm:lds"))]
        static __ARRAY: [$crate::Shared<$type>; $len] = [$crate::Shared::ZERO; $len];
        // A call that is not `const` keeps the address out of constants, where it would mean nothing.
        ::core::convert::Into::<&[_; $len]>::into(&__ARRAY)
    }};
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_number_adds_in_its_own_way() {
        let (byte, signed, float) = (Shared::<u8>::ZERO, Shared::<i64>::ZERO, Shared::<f32>::ZERO);
        assert_eq!((byte.fetch_add(200), byte.fetch_add(100), byte.get()), (0, 200, 44));
        assert_eq!((signed.fetch_add(-5), signed.update(|n| n * 3), signed.get()), (0, -5, -15));
        assert_eq!((float.fetch_add(1.5), float.fetch_add(0.25), float.get()), (0.0, 1.5, 1.75));
    }
}
