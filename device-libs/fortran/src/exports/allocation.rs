//! Allocatable variables and pointers.
//!
//! An `allocate` is a series of calls: one may set the type, one for each dimension sets bounds, and
//! the last takes the memory. An allocatable that is allocated must come through the first ones unharmed.

use super::{File, Optional};
use crate::allocation::{allocate, allocate_from, deallocate, move_allocation, report};
use crate::descriptor::{ALLOCATABLE, Descriptor, Dimension, POINTER};
use crate::element::Type;
use crate::libc::Source;
use crate::number::Element;
use crate::type_info::DerivedType;
use core::hint::select_unpredictable;

type Declared = Option<&'static DerivedType>;

fn is_open(object: Descriptor) -> bool {
    !(object.is_allocatable() & object.is_allocated())
}

/// Defines what allocatables and pointers have in common.
macro_rules! common {
    ($prefix:literal) => {
        // Inlined and without a branch, so that the optimiser still knows the type at the last call.
        routine! { inlined [$prefix, "SetBounds"] fn(object: Descriptor, index: i32, lower: isize, upper: isize) {
            let (old, new) = (object.dimension(index as usize), Dimension::between(lower, upper));
            object.set_dimension(index as usize, select_unpredictable(is_open(object), new, old));
        }}

        routine! { [$prefix, "ApplyMold"] fn(object: Descriptor, mold: Descriptor, _rank: i32) {
            if is_open(object) {
                object.set_type(mold.element_type());
                object.set_dimensions(mold.dimensions());
            }
        }}

        by_type! { value => [$prefix, "AllocateSource"]
        fn(object: Descriptor, value: Descriptor, has_stat: bool, message: Optional, file: File, line: i32) -> i32 {
            let source = Source::new(file, line);
            report(allocate_from::<DERIVED>(object, value, source), has_stat, message, source)
        }}

        by_type! { object => [$prefix, "Deallocate"]
        fn(object: Descriptor, has_stat: bool, message: Optional, file: File, line: i32) -> i32 {
            let source = Source::new(file, line);
            report(deallocate::<DERIVED>(object, source), has_stat, message, source)
        }}

        routine! { [$prefix, "DeallocatePolymorphic"]
        fn(object: Descriptor, declared: Declared, has_stat: bool, message: Optional, file: File, line: i32) -> i32 {
            let source = Source::new(file, line);
            let outcome = deallocate::<true>(object, source).map(|()| object.set_type(Type::derived(declared)));
            report(outcome, has_stat, message, source)
        }}
    };
}

common!("_FortranAAllocatable");
common!("_FortranAPointer");

/// Defines the routines that give an object a type, and no memory.
macro_rules! typed {
    ($prefix:literal, $suffix:literal, $attribute:expr) => {
        routine! { [$prefix, "Intrinsic", $suffix] fn(object: Descriptor, category: i32, kind: i32, rank: i32, _corank: i32) {
            give_type(object, Type::numbered(category as u8, kind as usize), rank, $attribute)
        }}

        routine! { [$prefix, "Character", $suffix] fn(object: Descriptor, len: isize, kind: i32, rank: i32, _corank: i32) {
            give_type(object, Type::character(kind as usize, len.max(0) as usize), rank, $attribute)
        }}

        routine! { [$prefix, "Derived", $suffix] fn(object: Descriptor, derived: Declared, rank: i32, _corank: i32) {
            give_type(object, Type::derived(derived), rank, $attribute)
        }}
    };
}

typed!("_FortranAAllocatableInit", "ForAllocate", ALLOCATABLE);
typed!("_FortranAPointerNullify", "", POINTER);

fn give_type(object: Descriptor, element: Type, rank: i32, attribute: u8) {
    if attribute == POINTER || !object.is_allocated() {
        object.establish(element, rank as usize, attribute);
    }
}

by_type! {
    object => ["_FortranAAllocatableAllocate"] fn(
        object: Descriptor, _stream: *mut i64, has_stat: bool, message: Optional, file: File, line: i32, _copy: *const ()
    ) -> i32 {
        report(allocate::<DERIVED>(object), has_stat, message, Source::new(file, line))
    }

    pointer => ["_FortranAPointerAllocate"] fn(
        pointer: Descriptor, has_stat: bool, message: Optional, file: File, line: i32, _copy: *const ()
    ) -> i32 {
        report(allocate::<DERIVED>(pointer), has_stat, message, Source::new(file, line))
    }

    /// `declared` is that of a polymorphic `from`.
    to => ["_FortranAMoveAlloc"] fn(
        to: Descriptor, from: Descriptor, declared: Declared, has_stat: bool, message: Optional, file: File, line: i32
    ) -> i32 {
        let source = Source::new(file, line);
        let outcome = move_allocation::<DERIVED>(to, from, source);
        if outcome.is_ok() && declared.is_some() {
            from.set_type(Type::derived(declared));
        }
        report(outcome, has_stat, message, source)
    }
}

routines! {
    /// `associated(pointer, target)`. The target may be an absent optional argument.
    fn _FortranAPointerIsAssociatedWith(pointer: Descriptor, target: Optional) -> bool {
        target.map_or(pointer.is_allocated(), |target| pointer.is_associated_with(target))
    }

    fn _FortranAPointerAssociateScalar(pointer: Descriptor, target: *mut u8) {
        pointer.set_base(target)
    }

    fn _FortranAPointerAssociate(pointer: Descriptor, target: Descriptor) {
        pointer.point_to(target)
    }

    fn _FortranAPointerAssociateLowerBounds(pointer: Descriptor, target: Descriptor, bounds: Descriptor) {
        pointer.point_to(target);
        pointer.set_dimensions(target.dimensions().enumerate().map(|(index, it)| {
            Dimension { lower_bound: if it.extent == 0 { 1 } else { i64::load(bounds, index) as isize }, ..it }
        }))
    }

    fn _FortranAPointerAssociateRemapping(pointer: Descriptor, target: Descriptor, bounds: Descriptor, file: File, line: i32) {
        pointer.set_type(target.element_type());
        remap(pointer, target, bounds, Source::new(file, line))
    }

    fn _FortranAPointerAssociateRemappingMonomorphic(
        pointer: Descriptor, target: Descriptor, bounds: Descriptor, file: File, line: i32
    ) {
        remap(pointer, target, bounds, Source::new(file, line))
    }
}

/// `bounds` has a lower and an upper bound for each of the pointer's dimensions.
fn remap(pointer: Descriptor, target: Descriptor, bounds: Descriptor, source: Source) {
    let bound = |index| i64::load(bounds, index) as isize;
    let (mut stride_bytes, available) = (target.dimension(0).stride_bytes, target.len());
    pointer.set_base(target.base());
    for index in 0..pointer.rank() {
        let dimension = Dimension::between(bound(2 * index), bound(2 * index + 1));
        pointer.set_dimension(index, Dimension { stride_bytes, ..dimension });
        stride_bytes *= dimension.extent as isize;
    }
    source.require(pointer.len() <= available, "the pointer has more elements than its target");
}
