//! `Vec`, `Box`, and buffers on the stack or, when that is too small, on the heap.
// @args --teams 2 --threads 70

use alloc::boxed::Box;
use alloc::vec::Vec;

use gcnrt_device::{Shared, grid, kernel, stack};

use crate::support::audit;

#[repr(align(256))]
struct Aligned(usize);

#[kernel]
fn rust_alloc() {
    let n = grid::thread();
    let mut squares = Vec::new();
    (0..n).for_each(|i| squares.push(i * i));
    assert_eq!(
        6 * squares.iter().sum::<usize>(),
        n * n.saturating_sub(1) * (2 * n).saturating_sub(1)
    );

    let boxed = Box::new(Aligned(n));
    assert_eq!((seen(&*boxed) % 256, boxed.0), (0, n));

    let before = stack::remaining();
    assert!(before < stack::size());
    let words = if n.is_multiple_of(20) { stack::size() / 8 } else { 100 + n };
    let on_stack = stack::with_buffer(words, |buffer: &mut [u64]| {
        assert!(buffer.len() == words && buffer.iter().all(|&word| word == 0));
        buffer.fill(u64::MAX);
        seen(&buffer[0]).abs_diff(seen(&before)) < stack::size()
    });
    assert_eq!((on_stack, stack::remaining()), (!n.is_multiple_of(20), before));
    audit::passed(grid::global_threads());
}

/// An address, by a way that the optimiser cannot see through.
fn seen<T>(place: &T) -> usize {
    static ADDRESSES: [Shared<usize>; 140] = [Shared::ZERO; 140];
    let own = &ADDRESSES[grid::global_thread()];
    own.set((&raw const *place).expose_provenance());
    own.fetch_add(0)
}
