//! flang's description of a derived type: the constants of its module `__fortran_type_info`.
//!
//! The compiler emits them, so their pointers are valid for ever. Types with length parameters are
//! left out, as flang does not compile them.

use crate::descriptor::{Descriptor, Dimension, MAX_RANK, Room};
use crate::element::Type;
use core::{ptr, slice};

/// The address of a procedure; null if it was not compiled for the device.
pub type Procedure = *const ();

/// A descriptor of a string.
type Name = [u64; 3];

/// A descriptor of a contiguous vector of `T`.
#[repr(C)]
struct Table<T> {
    base: *const T,
    header: [u64; 2],
    dimension: Dimension,
    addendum: [u64; 2],
}

impl<T> Table<T> {
    fn get(&self) -> &[T] {
        if self.base.is_null() {
            return &[];
        }
        // SAFETY: see the module.
        unsafe { slice::from_raw_parts(self.base, self.dimension.extent) }
    }
}

#[repr(C)]
pub struct DerivedType {
    bindings: Table<Binding>,
    name: Name,
    pub bytes: usize,
    uninstantiated: *const DerivedType,
    parameters: [u64; 16],
    components: Table<Component>,
    procedure_pointers: Table<ProcedurePointer>,
    specials: Table<Special>,
    special_set: u32,
    has_parent: bool,
    pub needs_no_initialisation: bool,
    pub needs_no_destruction: bool,
    pub needs_no_finalisation: bool,
    pub has_no_defined_assignment: bool,
}

impl DerivedType {
    /// The data components. A parent is the first.
    pub fn components(&self) -> &[Component] {
        self.components.get()
    }

    pub fn procedure_pointers(&self) -> &[ProcedurePointer] {
        self.procedure_pointers.get()
    }

    pub fn parent(&self) -> Option<&'static Self> {
        self.components().first().filter(|_| self.has_parent)?.derived
    }

    pub fn extends(&self, ancestor: &Self) -> bool {
        core::iter::successors(Some(self), |it| it.parent()).any(|it| ptr::eq(it, ancestor))
    }

    /// Whether both are one type, whatever their kind parameters.
    pub fn is_same(&self, other: &Self) -> bool {
        ptr::eq(self, other)
            || !self.uninstantiated.is_null() && self.uninstantiated == other.uninstantiated
    }

    pub fn special(&self, which: u8) -> Option<&Special> {
        self.specials.get().iter().find(|special| special.which == which)
    }

    /// The procedure of a special binding of this type or an ancestor, after overriding.
    pub fn resolve(&self, special: &Special) -> Procedure {
        let binding = self.bindings.get().get(usize::from(special.binding).wrapping_sub(1));
        binding.map_or(special.procedure, |binding| binding.procedure)
    }

    /// Whether copying an object's bytes is all that its assignment takes.
    pub fn is_plain(&self) -> bool {
        self.needs_no_destruction && self.needs_no_finalisation && self.has_no_defined_assignment
    }
}

/// A bound or a length.
#[repr(C)]
struct Value {
    genre: u8,
    value: isize,
}

const EXPLICIT: u8 = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Genre {
    Data,
    Pointer,
    Allocatable,
}

#[repr(C)]
pub struct Component {
    name: Name,
    genre: u8,
    category: u8,
    kind: u8,
    pub rank: u8,
    pub offset: usize,
    length: Value,
    /// The declared type.
    pub derived: Option<&'static DerivedType>,
    rest_of_derived: [u64; 4],
    length_parameters: [u64; 8],
    bounds: *const [Value; 2],
    rest_of_bounds: [u64; 10],
    /// The default value, or null.
    pub initial: *mut u8,
}

impl Component {
    pub fn genre(&self) -> Genre {
        match self.genre {
            1 => Genre::Data,
            2 | 5 => Genre::Pointer,
            _ => Genre::Allocatable,
        }
    }

    /// A string of deferred length has none.
    pub fn element_type(&self) -> Type {
        const CHARACTER: u8 = 4;
        let len = if self.length.genre == EXPLICIT { self.length.value.max(0) } else { 0 };
        match (self.derived, self.category) {
            (Some(_), _) => Type::derived(self.derived),
            (_, CHARACTER) => Type::character(self.kind.into(), len as usize),
            _ => Type::numbered(self.category, self.kind.into()),
        }
    }

    /// The extents of a data component.
    pub fn extents(&self) -> impl ExactSizeIterator<Item = usize> {
        (0..self.rank.into()).map(|index| {
            // SAFETY: see the module.
            let [lower, upper] = unsafe { &*self.bounds.add(index) };
            Dimension::between(lower.value, upper.value).extent
        })
    }

    /// The size of a data component.
    pub fn bytes(&self) -> usize {
        self.extents().product::<usize>() * self.element_type().bytes
    }

    /// The addresses of the elements of a data component of `object`, which have type `derived`.
    pub fn elements(
        &self,
        object: *mut u8,
        derived: &DerivedType,
    ) -> impl Iterator<Item = *mut u8> {
        let (first, bytes) = (object.wrapping_add(self.offset), derived.bytes);
        (0..self.extents().product()).map(move |index: usize| first.wrapping_add(index * bytes))
    }

    /// Describes a data component of `object`.
    pub fn describe(&self, object: *mut u8, room: &mut Room<MAX_RANK>) -> Descriptor {
        room.describe(object.wrapping_add(self.offset), self.element_type(), self.extents())
    }

    /// The descriptor that a pointer or allocatable component is.
    ///
    /// # Safety
    ///
    /// `object` must be of the type that has this component.
    pub unsafe fn descriptor(&self, object: *mut u8) -> Descriptor {
        // SAFETY: the caller vouches for the object.
        unsafe { Descriptor::at(object.add(self.offset)) }
    }
}

#[repr(C)]
struct Binding {
    procedure: Procedure,
    name: Name,
}

#[repr(C)]
pub struct ProcedurePointer {
    name: Name,
    pub offset: usize,
    pub initial: Procedure,
}

/// A procedure that the language calls by itself.
#[repr(C)]
pub struct Special {
    pub which: u8,
    descriptor_arguments: u8,
    /// The index of the binding, counted from 1, or zero.
    binding: u8,
    /// For a final subroutine.
    pub needs_contiguous: bool,
    pub procedure: Procedure,
}

impl Special {
    pub const SCALAR_ASSIGNMENT: u8 = 1;
    pub const ELEMENTAL_ASSIGNMENT: u8 = 2;
    pub const READ_FORMATTED: u8 = 3;
    pub const WRITE_FORMATTED: u8 = 5;
    pub const WRITE_UNFORMATTED: u8 = 6;
    pub const ELEMENTAL_FINAL: u8 = 7;
    pub const ASSUMED_RANK_FINAL: u8 = 8;
    /// Those for higher ranks follow it.
    pub const SCALAR_FINAL: u8 = 9;

    /// What the procedure takes as its argument at `index`: the descriptor or the data.
    pub fn argument(&self, index: u8, object: Descriptor) -> *mut u8 {
        if self.descriptor_arguments >> index & 1 != 0 { object.address() } else { object.base() }
    }
}

const _: () = assert!(core::mem::offset_of!(DerivedType, special_set) == 53 * 8);
const _: () = assert!(size_of::<Component>() == 32 * 8);
