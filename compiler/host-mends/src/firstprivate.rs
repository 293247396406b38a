//! `packed-firstprivates`.
//!
//! libomptarget packs a region's small private arguments into one buffer. Behind another copy, it reads that buffer only
//! after it has freed it. It does not pack an argument that has a member, so each is given one that maps nothing.

use core::ffi::{c_int, c_void};
use core::slice;

use gcnrt_abi::offload::{KernelArguments, Maps, map};

/// Larger arguments are not packed.
const MOST_PACKED: u64 = 1024;
const FIRST_MEMBER_BIT: u32 = map::MEMBER_OF.trailing_zeros();

unsafe extern "C" {
    safe fn calloc(count: usize, bytes: usize) -> *mut u64;
    fn free(block: *mut c_void);
}

/// Calls `launch` with `arguments`, or with a copy of them of which nothing is packed.
///
/// # Safety
///
/// They must be what the compiler passes to `__tgt_target_kernel`.
pub unsafe fn unpacked(
    arguments: *mut KernelArguments,
    launch: impl FnOnce(*mut KernelArguments) -> c_int,
) -> c_int {
    // SAFETY: as promised.
    let KernelArguments { maps, .. } = unsafe { *arguments };
    let count = maps.count as usize;
    let array = |first: *const u64| {
        if first.is_null() {
            &[]
        } else {
            // SAFETY: each array is null or has so many elements.
            unsafe { slice::from_raw_parts(first, count) }
        }
    };
    let (sizes, kinds) = (array(maps.sizes), array(maps.kinds));
    let is_packed = |index: usize| {
        kinds[index] & (map::PRIVATE | map::LITERAL) == map::PRIVATE
            && kinds[index] & (map::TO | map::ATTACH) != 0
            && sizes[index] <= MOST_PACKED
            && kinds.get(index + 1).is_none_or(|next| next & map::MEMBER_OF == 0)
    };
    let added_before = |end: usize| (0..end.min(count)).filter(|&index| is_packed(index)).count();
    let total = count + added_before(count);
    if total == count {
        return launch(arguments);
    }

    let arrays =
        [maps.bases, maps.starts, maps.sizes, maps.kinds, maps.names.cast(), maps.mappers.cast()];
    let block = calloc(arrays.len() * total, size_of::<u64>());
    if block.is_null() {
        crate::abort();
    }
    // SAFETY: the block is new, and has that many zeros.
    let mut rooms =
        unsafe { slice::from_raw_parts_mut(block, arrays.len() * total) }.chunks_exact_mut(total);
    let [bases, starts, sizes, kinds, names, mappers] = arrays.map(|old| {
        let Some(new) = rooms.next().filter(|_| !old.is_null()) else { return old };
        let mut place = 0;
        for (index, &value) in array(old).iter().enumerate() {
            let parent = if old == maps.kinds { value >> FIRST_MEMBER_BIT } else { 0 };
            new[place] = value
                + ((added_before(parent.saturating_sub(1) as usize) as u64) << FIRST_MEMBER_BIT);
            place += 1;
            if is_packed(index) {
                new[place] = if old == maps.kinds {
                    map::LITERAL | (place as u64) << FIRST_MEMBER_BIT
                } else {
                    0
                };
                place += 1;
            }
        }
        new.as_ptr()
    });
    let maps = Maps {
        count: total as u32,
        bases,
        starts,
        sizes,
        kinds,
        names: names.cast(),
        mappers: mappers.cast(),
        ..maps
    };
    // SAFETY: as above.
    let status = launch(&mut KernelArguments { maps, ..unsafe { *arguments } });
    // SAFETY: libomptarget keeps none of the arrays.
    unsafe { free(block.cast()) };
    status
}
