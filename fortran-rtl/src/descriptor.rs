//! flang's description of an array or scalar: `CFI_cdesc_t` of `ISO_Fortran_binding.h`.

use crate::libc::Source;
use core::ops::Range;
use core::{ptr, slice};

/// The fixed start of a descriptor. A [`Dimension`] for each rank follows it, and then for a
/// derived type an addendum of two words, the first of which points to the type's description.
#[repr(C)]
#[derive(Clone, Copy)]
struct Header {
    base: *mut u8,
    element_bytes: usize,
    version: i32,
    rank: u8,
    type_code: i8,
    attribute: u8,
    extra: u8,
}

const ALLOCATABLE: u8 = 2;
const HAS_ADDENDUM: u8 = 1;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Dimension {
    pub lower_bound: isize,
    pub extent: usize,
    pub stride_bytes: isize,
}

/// The start of `derivedtype` in flang's `__fortran_type_info` module.
#[repr(C)]
struct DerivedType {
    tables: [u64; 53],
    special_bindings: u32,
    has_parent: bool,
    needs_no_initialisation: bool,
    needs_no_destruction: bool,
    needs_no_finalisation: bool,
    has_no_defined_assignment: bool,
}

/// The kind of an element; its size tells the rest.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Category {
    Integer,
    Real,
    Complex,
    Logical,
    Character,
    Other,
}

/// A pointer to a descriptor.
///
/// Only compiled code makes one, so it is valid, as is the array that it describes if that is
/// allocated. That is the reason for every unsafe operation on it.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Descriptor(ptr::NonNull<Header>);

impl Descriptor {
    fn header(self) -> Header {
        // SAFETY: see the type.
        unsafe { self.0.read() }
    }

    fn change(self, change: impl FnOnce(&mut Header, &mut [Dimension])) {
        let mut header = self.header();
        // SAFETY: see the type. The compiler leaves room for the rank that a result will have.
        unsafe {
            change(&mut header, slice::from_raw_parts_mut(self.first_dimension(), self.rank()));
            self.0.write(header);
        }
    }

    fn first_dimension(self) -> *mut Dimension {
        self.0.as_ptr().wrapping_add(1).cast()
    }

    pub fn base(self) -> *mut u8 {
        self.header().base
    }

    pub fn element_bytes(self) -> usize {
        self.header().element_bytes
    }

    pub fn rank(self) -> usize {
        self.header().rank.into()
    }

    pub fn is_allocatable(self) -> bool {
        self.header().attribute == ALLOCATABLE
    }

    pub fn category(self) -> Category {
        match self.header().type_code {
            7..=10 => Category::Integer,
            27 | 28 => Category::Real,
            34 | 35 => Category::Complex,
            13..=15 | 39 => Category::Logical,
            40 => Category::Character,
            _ => Category::Other,
        }
    }

    pub fn dimensions(self) -> impl Iterator<Item = Dimension> {
        // SAFETY: see the type.
        (0..self.rank()).map(move |index| unsafe { self.first_dimension().add(index).read() })
    }

    pub fn extents(self) -> impl Iterator<Item = usize> {
        self.dimensions().map(|dimension| dimension.extent)
    }

    /// The number of elements; 1 for a scalar.
    pub fn len(self) -> usize {
        self.extents().product()
    }

    /// The element at `index` in array element order. A scalar is every element.
    #[inline(never)]
    #[unsafe(link_section = "llvm:noinline norecurse")]
    pub fn element(self, mut index: usize) -> *mut u8 {
        self.dimensions().fold(self.base(), |element, Dimension { extent, stride_bytes, .. }| {
            // Division is slow on the device, and the last dimension never needs it.
            let rest = if index < extent { 0 } else { index.checked_div(extent).unwrap_or(0) };
            let subscript = index - rest * extent;
            index = rest;
            element.wrapping_offset(subscript as isize * stride_bytes)
        })
    }

    /// Whether each element directly follows the one before.
    pub fn is_contiguous(self) -> bool {
        let packed = self.dimensions().try_fold(self.element_bytes(), |bytes, dimension| {
            (dimension.extent == 1 || dimension.stride_bytes == bytes as isize)
                .then_some(bytes * dimension.extent)
        });
        packed.is_some() || self.len() == 0
    }

    /// Whether both describe the same storage, of some size, in the same order.
    pub fn is_associated_with(self, target: Self) -> bool {
        let storage = |array: Self| (array.base(), array.element_bytes(), array.rank());
        !self.base().is_null()
            && storage(self) == storage(target)
            && self.element_bytes() != 0
            && self.len() != 0
            && self.dimensions().zip(target.dimensions()).all(|(ours, theirs)| {
                ours.extent == theirs.extent
                    && (ours.extent == 1 || ours.stride_bytes == theirs.stride_bytes)
            })
    }

    /// The addresses from the lowest element's first byte to the highest one's last.
    pub fn span(self) -> Range<usize> {
        let first = self.base().addr();
        self.dimensions().fold(
            first..first + self.element_bytes(),
            |Range { start, end }, dimension| {
                let reach = (dimension.extent as isize - 1) * dimension.stride_bytes;
                start.wrapping_add_signed(reach.min(0))..end.wrapping_add_signed(reach.max(0))
            },
        )
    }

    /// Whether copying an element's bytes is all that its assignment takes.
    pub fn is_plain(self) -> bool {
        // SAFETY: see the type.
        let derived = (self.header().extra & HAS_ADDENDUM != 0).then(|| unsafe {
            self.first_dimension().add(self.rank()).cast::<*const DerivedType>().read().as_ref()
        });
        derived
            .flatten()
            .is_none_or(|derived| derived.needs_no_destruction && derived.has_no_defined_assignment)
    }

    /// Makes this describe an unallocated array of `like`'s type and of rank `rank`.
    pub fn establish(self, like: Self, rank: usize) {
        let header = Header {
            base: ptr::null_mut(),
            rank: rank as u8,
            attribute: ALLOCATABLE,
            extra: 0,
            ..like.header()
        };
        // SAFETY: see the type.
        unsafe { self.0.write(header) };
    }

    /// Makes the elements integers of `kind` bytes.
    pub fn make_integer(self, kind: usize) {
        self.change(|header, _| {
            (header.element_bytes, header.type_code) = (kind, 7 + kind.trailing_zeros() as i8)
        });
    }

    /// Gives this new, contiguous memory, with a lower bound and an extent for each dimension.
    pub fn allocate(
        self,
        element_bytes: usize,
        bounds: impl Iterator<Item = (isize, usize)>,
        source: Source,
    ) {
        self.change(|header, dimensions| {
            let mut bytes = element_bytes;
            for (dimension, (lower_bound, extent)) in dimensions.iter_mut().zip(bounds) {
                *dimension = Dimension { lower_bound, extent, stride_bytes: bytes as isize };
                bytes = bytes.saturating_mul(extent);
            }
            (header.base, header.element_bytes) = (source.allocate(bytes), element_bytes);
        });
    }
}
