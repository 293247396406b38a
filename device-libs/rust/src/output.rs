//! A slice of which each thread may write its own elements.

use core::marker::PhantomData;

use crate::grid::{self, Indices};

/// A kernel's parameter for results. Each element belongs to one thread: the one whose
/// [`grid::indices`] hold its index. So a launch of any size covers the whole slice, and no two
/// threads touch the same element.
///
/// ```
/// use gcnrt_device::{Output, kernel};
///
/// #[kernel]
/// fn squares(out: Output<u64>) {
///     for (i, square) in out {
///         *square = (i * i) as u64;
///     }
/// }
/// ```
///
/// It cannot pass to another thread:
///
/// ```compile_fail,E0277
/// fn send(_: impl Send) {}
///
/// #[gcnrt_device::kernel]
/// fn give_away(out: gcnrt_device::Output<u64>) {
///     send(out);
/// }
/// ```
#[derive(Debug)]
pub struct Output<'a, T> {
    start: *mut T,
    len: usize,
    borrow: PhantomData<&'a mut [T]>,
}

impl<T> Output<'_, T> {
    /// # Safety
    ///
    /// `start` must point to `len` elements that the launch reaches only through one such value in
    /// each thread.
    #[inline]
    pub(crate) unsafe fn from_raw_parts(start: *mut T, len: usize) -> Self {
        Self { start, len, borrow: PhantomData }
    }

    /// The number of elements, whichever thread they belong to.
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no elements.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// This thread's elements, each with its index.
    #[inline]
    pub fn iter_mut(&mut self) -> Elements<'_, T> {
        Output { ..*self }.into_iter()
    }

    /// The element at `index`, if there is one and it is this thread's.
    #[inline]
    pub fn get_mut(&mut self, index: usize) -> Option<&mut T> {
        let first = grid::global_thread();
        let is_own = index == first || index % grid::global_threads() == first;
        // SAFETY: the element is in the slice, and no other thread is given it.
        (index < self.len && is_own).then(|| unsafe { &mut *self.start.add(index) })
    }

    /// The whole slice, for a kernel that divides it up in a way of its own.
    #[inline]
    pub fn as_mut_ptr(&mut self) -> *mut T {
        self.start
    }
}

impl<'a, T> IntoIterator for Output<'a, T> {
    type Item = (usize, &'a mut T);
    type IntoIter = Elements<'a, T>;

    #[inline]
    fn into_iter(self) -> Elements<'a, T> {
        Elements { indices: grid::indices(self.len), output: self }
    }
}

impl<'a, T> IntoIterator for &'a mut Output<'_, T> {
    type Item = (usize, &'a mut T);
    type IntoIter = Elements<'a, T>;

    #[inline]
    fn into_iter(self) -> Elements<'a, T> {
        self.iter_mut()
    }
}

/// A thread's elements of an [`Output`], each with its index.
#[derive(Debug)]
pub struct Elements<'a, T> {
    output: Output<'a, T>,
    indices: Indices,
}

impl<'a, T> Iterator for Elements<'a, T> {
    type Item = (usize, &'a mut T);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let index = self.indices.next()?;
        // SAFETY: the index is in the slice, comes up once, and comes up in no other thread.
        Some((index, unsafe { &mut *self.output.start.add(index) }))
    }
}
