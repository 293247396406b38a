//! OpenMP's allocators, behind `omp_alloc` and the `allocate` directive.
//!
//! **Contract.** Any lanes may call, each for a block of its own, and any thread may free it.
//!
//! Every allocator draws on the heap, which gives more than any of them promises: memory from the
//! team and thread allocators can be reached by, and freed from, the whole device. (Variables that
//! an `allocate` directive gives a team allocator never get here: the compiler puts them in LDS.)
//! What a program's own allocator adds is an alignment, a pool size and what to do when it fails.

use super::heap::{self, ALIGN};
use crate::arch::note::{self, Owner};
use crate::report::{self, Part};
use crate::state::icv;
use core::ptr;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// An `omp_allocator_handle_t`.
///
/// It is a small number for a predefined allocator, and a tagged address for one made on the
/// device. One made on the host is an address that we cannot follow, and acts as the default
/// allocator.
#[repr(transparent)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Allocator(pub usize);

/// An `omp_alloctrait_t`.
#[repr(C)]
pub struct Trait {
    key: u32,
    value: usize,
}

impl Trait {
    const ALIGNMENT: u32 = 2;
    const POOL_SIZE: u32 = 4;
    const FALLBACK: u32 = 5;
    const FALLBACK_DATA: u32 = 6;
    const LAST_KEY: u32 = 14;
    /// The value that asks for the trait's default.
    const DEFAULT: usize = usize::MAX;
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Fallback {
    Null,
    Abort,
    To(Allocator),
}

/// An allocator that was made on the device.
struct Custom {
    align: usize,
    fallback: Fallback,
    pool_bytes: Option<usize>,
    used_bytes: AtomicUsize,
}

/// What stands just before a block, since `omp_free` need not be told its allocator.
#[repr(C, align(16))]
#[derive(Clone, Copy)]
struct Prefix {
    start: *mut u8,
    allocator: Allocator,
    size: usize,
}

/// The handles that a task's one-byte ICV is too small for. An ICV of `ALIASES.len() + n` means the
/// `n`th.
static ALIASES: [AtomicUsize; 128] = [const { AtomicUsize::new(0) }; 128];

impl Allocator {
    /// `omp_null_allocator`, which stands for the current task's default.
    pub const NULL: Self = Self(0);
    const DEFAULT: Self = Self(1);
    const CUSTOM_TAG: usize = 1 << 63;

    /// An allocator with these traits; [`NULL`](Self::NULL) if one is invalid or memory has run
    /// out.
    pub fn new(traits: &[Trait]) -> Self {
        let Some(custom) = Custom::new(traits) else { return Self::NULL };
        let bytes = size_of::<Custom>();
        let record = note::allocation(bytes, Owner::Runtime, || heap::allocate(bytes, ALIGN))
            .cast::<Custom>();
        if record.is_null() {
            return Self::NULL;
        }
        // SAFETY: the block is new, and of the right size.
        unsafe { record.write(custom) };
        Self(record.expose_provenance() | Self::CUSTOM_TAG)
    }

    /// Frees an allocator that [`new`](Self::new) made, and ignores any other.
    ///
    /// # Safety
    ///
    /// Neither it nor a block from it may be used afterwards.
    pub unsafe fn destroy(self) {
        let Some(custom) = self.custom() else { return };
        for alias in ALIASES.iter().filter(|alias| alias.load(Relaxed) == self.0) {
            alias.store(0, Relaxed);
        }
        // SAFETY: `new` allocated it.
        unsafe { heap::free(ptr::from_ref(custom).cast_mut().cast()) };
    }

    /// The current task's default allocator.
    #[inline(always)]
    pub fn current() -> Self {
        let number = usize::from(icv::get().allocator());
        let alias = ALIASES.get(number.wrapping_sub(ALIASES.len()));
        Self(alias.map_or(number, |alias| alias.load(Relaxed))).or(|| Self::DEFAULT)
    }

    /// Makes this the current task's default allocator.
    pub fn make_current(self) {
        let holds_this = |alias: &AtomicUsize| {
            alias
                .compare_exchange(0, self.0, Relaxed, Relaxed)
                .err()
                .is_none_or(|held| held == self.0)
        };
        let number = if self.0 < ALIASES.len() {
            self.0
        } else if let Some(index) = ALIASES.iter().position(holds_this) {
            ALIASES.len() + index
        } else {
            report::fatal(&[Part::Text(
                "at most 128 of a program's own allocators can be defaults at once",
            )])
        };
        icv::update(|values| values.set_allocator(number as u8));
    }

    /// A block of `size` bytes, aligned to the power of two `align` at least; or null.
    #[inline(always)]
    pub fn allocate(self, size: usize, align: usize) -> *mut u8 {
        let allocator = self.or(Self::current);
        note::allocation(size, Owner::Program, || allocator.allocate_or_fall_back(size, align))
    }

    /// Moves `block` to one of `size` bytes from this allocator, or if that is null from its own.
    /// If there is no memory the result is null, and the block is as it was.
    ///
    /// # Safety
    ///
    /// As for [`free`].
    #[inline(always)]
    pub unsafe fn reallocate(self, block: *mut u8, size: usize) -> *mut u8 {
        if block.is_null() {
            return self.allocate(size, ALIGN);
        }
        // SAFETY: the block has a prefix, and both blocks hold what is copied.
        note::resizing(block, size, || unsafe {
            let old = block.cast::<Prefix>().sub(1).read();
            let moved = self.or(|| old.allocator).allocate_or_fall_back(size, ALIGN);
            if !moved.is_null() {
                moved.copy_from_nonoverlapping(block, size.min(old.size));
            }
            if !moved.is_null() || size == 0 {
                free(block);
            }
            moved
        })
    }

    #[inline(never)]
    #[unsafe(link_section = "llvm:noinline norecurse")]
    fn allocate_or_fall_back(mut self, size: usize, mut align: usize) -> *mut u8 {
        if size == 0 || !align.is_power_of_two() {
            return ptr::null_mut();
        }
        loop {
            let custom = self.custom();
            align = align.max(custom.map_or(ALIGN, |custom| custom.align));
            if custom.is_none_or(|custom| custom.reserve(size)) {
                let offset = align.max(size_of::<Prefix>());
                let start = heap::allocate(size.saturating_add(offset), align);
                if !start.is_null() {
                    // SAFETY: the prefix and the block fit in what was just allocated.
                    unsafe {
                        start.add(offset).cast::<Prefix>().sub(1).write(Prefix {
                            start,
                            allocator: self,
                            size,
                        });
                        return start.add(offset);
                    }
                }
                self.release(size);
            }
            self = match custom.map_or(Fallback::Null, |custom| custom.fallback) {
                Fallback::Null => return ptr::null_mut(),
                Fallback::Abort => out_of_memory(size),
                Fallback::To(next) => next,
            };
        }
    }

    fn release(self, size: usize) {
        if let Some(custom) = self.custom().filter(|custom| custom.pool_bytes.is_some()) {
            custom.used_bytes.fetch_sub(size, Relaxed);
        }
    }

    fn custom(self) -> Option<&'static Custom> {
        let address = self.0.checked_sub(Self::CUSTOM_TAG)?;
        // SAFETY: only `new` sets the tag, and a handle is not used after `destroy`.
        unsafe { ptr::with_exposed_provenance::<Custom>(address).as_ref() }
    }

    #[inline(always)]
    fn or(self, other: impl FnOnce() -> Self) -> Self {
        if self == Self::NULL { other() } else { self }
    }
}

/// Frees a block of any allocator; null is ignored.
///
/// # Safety
///
/// `block` must be from an [`Allocator`], and nothing may use it afterwards.
pub unsafe fn free(block: *mut u8) {
    if !block.is_null() {
        // SAFETY: the block has a prefix, which says where the heap's block starts.
        note::release(block, || unsafe {
            let prefix = block.cast::<Prefix>().sub(1).read();
            prefix.allocator.release(prefix.size);
            heap::free(prefix.start);
        });
    }
}

/// Stops the kernel because an allocation that may not fail has failed.
#[cold]
#[unsafe(link_section = "llvm:noinline norecurse")]
pub fn out_of_memory(size: usize) -> ! {
    report::fatal(&[
        Part::Text("out of memory: cannot allocate "),
        Part::Unsigned(size as u64),
        Part::Text(" bytes"),
    ])
}

impl Custom {
    fn new(traits: &[Trait]) -> Option<Self> {
        if traits.iter().any(|given| !(1..=Trait::LAST_KEY).contains(&given.key)) {
            return None;
        }
        // The other traits are about sharing, pinning and placement, and hold for all of the heap.
        let value = |key| {
            let given = traits.iter().find(|given| given.key == key)?;
            (given.value != Trait::DEFAULT).then_some(given.value)
        };
        let align =
            Some(value(Trait::ALIGNMENT).unwrap_or(1)).filter(|align| align.is_power_of_two())?;
        // The values are `omp_atv_default_mem_fb`, `null_fb`, `abort_fb` and `allocator_fb`.
        let fallback = match value(Trait::FALLBACK) {
            None | Some(11) => Fallback::To(Allocator::DEFAULT),
            Some(12) => Fallback::Null,
            Some(13) => Fallback::Abort,
            Some(14) => Fallback::To(Allocator(value(Trait::FALLBACK_DATA)?)),
            Some(_) => return None,
        };
        Some(Self {
            align,
            fallback,
            pool_bytes: value(Trait::POOL_SIZE),
            used_bytes: AtomicUsize::new(0),
        })
    }

    /// Counts `size` against the pool, if it fits.
    fn reserve(&self, size: usize) -> bool {
        self.pool_bytes.is_none_or(|pool| {
            let fits = |used: usize| used.checked_add(size).filter(|&total| total <= pool);
            self.used_bytes.try_update(Relaxed, Relaxed, fits).is_ok()
        })
    }
}
