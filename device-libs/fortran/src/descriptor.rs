//! flang's description of an array or scalar: `CFI_cdesc_t` of `ISO_Fortran_binding.h`.

use crate::element::{self, Category, Type};
use crate::libc::{self, Source};
use crate::type_info::DerivedType;
use core::mem::MaybeUninit;
use core::ops::Range;
use core::ptr::{self, NonNull};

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

unsafe extern "C" {
    #[link_name = "gcnrt.opaque"]
    safe fn opaque(header: *mut Header) -> *mut Header;
}

type Addendum = [Option<&'static DerivedType>; 2];

const VERSION: i32 = 20240719;
const HAS_ADDENDUM: u8 = 1;
pub const POINTER: u8 = 1;
pub const ALLOCATABLE: u8 = 2;
pub const MAX_RANK: usize = 15;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Dimension {
    pub lower_bound: isize,
    pub extent: usize,
    pub stride_bytes: isize,
}

impl Dimension {
    /// One without elements has the lower bound 1.
    pub fn between(lower: isize, upper: isize) -> Self {
        let extent = if upper < lower { 0 } else { upper.abs_diff(lower) + 1 };
        Self { lower_bound: if extent == 0 { 1 } else { lower }, extent, stride_bytes: 0 }
    }

    pub fn upper_bound(self) -> isize {
        self.lower_bound + self.extent as isize - 1
    }
}

/// Memory for a descriptor of the library's own, of up to `RANK` dimensions.
#[repr(C)]
pub struct Room<const RANK: usize>(MaybeUninit<(Header, [Dimension; RANK], Addendum)>);

impl<const RANK: usize> Room<RANK> {
    pub const fn new() -> Self {
        Self(MaybeUninit::uninit())
    }

    /// Describes elements that lie one after the other. The result must not outlive the room.
    pub fn describe(
        &mut self,
        base: *mut u8,
        element: Type,
        extents: impl ExactSizeIterator<Item = usize>,
    ) -> Descriptor {
        let array = Descriptor(NonNull::from(&mut self.0).cast());
        array.establish(element, extents.len().min(RANK), POINTER);
        array.set_extents(extents);
        array.pack();
        array.set_base(base);
        array
    }

    pub fn scalar(&mut self, base: *mut u8, element: Type) -> Descriptor {
        self.describe(base, element, [].into_iter())
    }
}

impl Room<MAX_RANK> {
    /// A copy that can be changed. It must not outlive the room.
    pub fn copy(&mut self, of: Descriptor) -> Descriptor {
        let copy = Descriptor(NonNull::from(&mut self.0).cast());
        copy.copy_from(of);
        copy
    }
}

/// A pointer to a descriptor.
///
/// Compiled code or this library has made it, so it is valid, as is the array that it describes if
/// that is allocated. It has room for any rank and type that the language lets it take. That is the
/// reason for every unsafe operation on it.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Descriptor(NonNull<Header>);

impl Descriptor {
    /// # Safety
    ///
    /// There must be a descriptor at `address`, or room for the one that is next established there.
    pub unsafe fn at(address: *mut u8) -> Self {
        // SAFETY: so it is not null.
        Self(unsafe { NonNull::new_unchecked(address.cast()) })
    }

    pub fn address(self) -> *mut u8 {
        self.0.as_ptr().cast()
    }

    /// The OpenMP optimiser would trace each of these reads to every store in every caller, which
    /// takes it minutes on a large kernel. It gives up on a descriptor whose address it has lost.
    fn header(self) -> Header {
        // SAFETY: see the type.
        unsafe { opaque(self.0.as_ptr()).read() }
    }

    fn change(self, change: impl FnOnce(&mut Header)) {
        // SAFETY: see the type.
        change(unsafe { &mut *self.0.as_ptr() })
    }

    fn dimension_at(self, index: usize) -> *mut Dimension {
        self.0.as_ptr().wrapping_add(1).cast::<Dimension>().wrapping_add(index)
    }

    fn addendum(self) -> Option<*mut Addendum> {
        (self.header().extra & HAS_ADDENDUM != 0).then(|| self.dimension_at(self.rank()).cast())
    }

    /// The size of a descriptor without an addendum.
    pub const fn bytes_for(rank: usize) -> usize {
        size_of::<Header>() + rank * size_of::<Dimension>()
    }

    /// The size of the descriptor itself.
    pub fn own_bytes(self) -> usize {
        Self::bytes_for(self.rank()) + self.addendum().map_or(0, |_| size_of::<Addendum>())
    }

    pub fn base(self) -> *mut u8 {
        self.header().base
    }

    pub fn is_allocated(self) -> bool {
        !self.base().is_null()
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
        element::category(self.header().type_code)
    }

    pub fn character_kind(self) -> usize {
        element::character_kind(self.header().type_code)
    }

    /// The optimiser can see this, unlike the rest.
    #[inline(always)]
    pub fn is_derived(self) -> bool {
        // SAFETY: see the type.
        element::is_derived(unsafe { (*self.0.as_ptr()).type_code })
    }

    pub fn derived(self) -> Option<&'static DerivedType> {
        let addendum = self.addendum().filter(|_| self.category() == Category::Derived)?;
        // SAFETY: see the type.
        unsafe { (*addendum)[0] }
    }

    pub fn element_type(self) -> Type {
        Type { code: self.header().type_code, bytes: self.element_bytes(), derived: self.derived() }
    }

    /// The dimension at `index`, which is below the rank.
    pub fn dimension(self, index: usize) -> Dimension {
        // SAFETY: see the type.
        unsafe { self.dimension_at(index).read() }
    }

    pub fn dimensions(self) -> impl ExactSizeIterator<Item = Dimension> + Clone {
        (0..self.rank()).map(move |index| self.dimension(index))
    }

    pub fn extents(self) -> impl ExactSizeIterator<Item = usize> + Clone {
        self.dimensions().map(|dimension| dimension.extent)
    }

    /// The index of the dimension that a `dim` argument names.
    pub fn check_dim(self, dim: i32, source: Source) -> usize {
        let index = (dim as usize).wrapping_sub(1);
        source.require(index < self.rank(), "DIM is not a dimension of the array");
        index
    }

    /// The number of elements; 1 for a scalar.
    #[inline(never)]
    #[unsafe(link_section = "llvm:noinline norecurse")]
    pub fn len(self) -> usize {
        self.extents().product()
    }

    /// Whether this has the shape of `array`, or is a scalar.
    #[inline(never)]
    #[unsafe(link_section = "llvm:noinline norecurse")]
    pub fn conforms_to(self, array: Self) -> bool {
        self.rank() == 0 || self.extents().eq(array.extents())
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

    pub fn elements(self) -> impl Iterator<Item = *mut u8> {
        (0..self.len()).map(move |index| self.element(index))
    }

    /// Copies the bytes of an element of `from`, which is no smaller, to one of this array.
    #[inline(never)]
    #[unsafe(link_section = "llvm:noinline norecurse")]
    pub fn copy_element(self, index: usize, from: Self, from_index: usize) {
        // SAFETY: see the type.
        unsafe { libc::copy(self.element(index), from.element(from_index), self.element_bytes()) }
    }

    /// The same for each element.
    #[inline(never)]
    #[unsafe(link_section = "llvm:noinline norecurse")]
    pub fn copy_elements(self, from: Self) {
        (0..self.len()).for_each(|index| self.copy_element(index, from, index));
    }

    /// Whether each element directly follows the one before, in the first `rank` dimensions.
    pub fn is_contiguous_up_to(self, rank: usize) -> bool {
        let mut leading = self.dimensions().take(rank);
        let is_empty = leading.clone().any(|dimension| dimension.extent == 0);
        let packed = leading.try_fold(self.element_bytes(), |bytes, dimension| {
            (dimension.extent == 1 || dimension.stride_bytes == bytes as isize)
                .then_some(bytes * dimension.extent)
        });
        packed.is_some() || is_empty
    }

    pub fn is_contiguous(self) -> bool {
        self.is_contiguous_up_to(MAX_RANK)
    }

    /// Whether both describe the same storage, of some size, in the same order.
    pub fn is_associated_with(self, target: Self) -> bool {
        let storage = |array: Self| (array.base(), array.element_bytes(), array.rank());
        self.is_allocated()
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
}

/// What changes a descriptor.
impl Descriptor {
    /// Makes this describe an array without memory or elements.
    #[inline(never)]
    #[unsafe(link_section = "llvm:noinline norecurse")]
    pub fn establish(self, element: Type, rank: usize, attribute: u8) {
        let header = Header {
            base: ptr::null_mut(),
            element_bytes: 0,
            version: VERSION,
            rank: rank as u8,
            type_code: 0,
            attribute,
            extra: 0,
        };
        // SAFETY: see the type.
        unsafe { self.0.write(header) };
        (0..rank).for_each(|index| self.set_dimension(index, Dimension::between(1, 0)));
        self.set_type(element);
    }

    #[inline(never)]
    #[unsafe(link_section = "llvm:noinline norecurse")]
    pub fn copy_from(self, other: Self) {
        // SAFETY: see the type.
        unsafe { libc::copy(self.address(), other.address(), other.own_bytes()) }
    }

    /// Makes this describe what `target` does, which has its rank.
    #[inline(never)]
    #[unsafe(link_section = "llvm:noinline norecurse")]
    pub fn point_to(self, target: Self) {
        self.set_type(target.element_type());
        self.set_dimensions(target.dimensions());
        self.set_base(target.base());
    }

    pub fn set_base(self, base: *mut u8) {
        self.change(|header| header.base = base);
    }

    pub fn set_attribute(self, attribute: u8) {
        self.change(|header| header.attribute = attribute);
    }

    pub fn set_element_bytes(self, bytes: usize) {
        self.change(|header| header.element_bytes = bytes);
    }

    #[inline(never)]
    #[unsafe(link_section = "llvm:noinline norecurse")]
    pub fn set_type(self, element: Type) {
        self.change(|header| {
            (header.type_code, header.element_bytes) = (element.code, element.bytes);
            header.extra |= if element.is_intrinsic() { 0 } else { HAS_ADDENDUM };
        });
        if let Some(addendum) = self.addendum() {
            // SAFETY: see the type.
            unsafe { addendum.write([element.derived, None]) };
        }
    }

    /// Sets the dimension at `index`, which is below the rank.
    pub fn set_dimension(self, index: usize, dimension: Dimension) {
        // SAFETY: see the type.
        unsafe { self.dimension_at(index).write(dimension) }
    }

    pub fn set_dimensions(self, dimensions: impl Iterator<Item = Dimension>) {
        (0..self.rank()).zip(dimensions).for_each(|(index, it)| self.set_dimension(index, it));
    }

    /// Sets the extents, with lower bounds of 1.
    pub fn set_extents(self, extents: impl Iterator<Item = usize>) {
        self.set_dimensions(extents.map(|extent| Dimension::between(1, extent as isize)));
    }

    /// Sets the strides of a contiguous array, and gives its size in bytes, which saturates.
    #[inline(never)]
    #[unsafe(link_section = "llvm:noinline norecurse")]
    pub fn pack(self) -> usize {
        (0..self.rank()).fold(self.element_bytes(), |bytes, index| {
            let dimension = Dimension { stride_bytes: bytes as isize, ..self.dimension(index) };
            self.set_dimension(index, dimension);
            bytes.saturating_mul(dimension.extent)
        })
    }

    /// Gives this new, contiguous memory.
    #[inline(never)]
    #[unsafe(link_section = "llvm:noinline norecurse")]
    pub fn allocate(self, source: Source) {
        self.set_base(source.allocate(self.pack()));
    }

    /// Makes this the result of a function: a new array whose elements are still to be set.
    pub fn create(
        self,
        element: Type,
        rank: usize,
        extents: impl Iterator<Item = usize>,
        source: Source,
    ) {
        self.establish(element, rank, ALLOCATABLE);
        self.set_extents(extents);
        self.allocate(source);
    }

    /// Moves this to new, contiguous memory that holds the bytes of `from`'s elements.
    pub fn allocate_copy(self, from: Self, source: Source) {
        self.allocate(source);
        self.copy_elements(from);
    }

    /// Frees the memory, if there is any.
    #[inline(never)]
    #[unsafe(link_section = "llvm:noinline norecurse")]
    pub fn free(self) {
        // SAFETY: see the type.
        unsafe { libc::free(self.base()) };
        self.set_base(ptr::null_mut());
    }
}
