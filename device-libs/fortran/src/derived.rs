//! The life of an object of derived type: default values, deep copies, finalisation and the freeing
//! of its allocatable components.
//!
//! These recurse and call the program's procedures, which gives a kernel a dynamic stack. An address
//! that comes with a type is that of an object of the type, which is the reason for each unsafe
//! operation here.

use crate::descriptor::{ALLOCATABLE, Descriptor, MAX_RANK, POINTER, Room};
use crate::element::Type;
use crate::libc::{self, Source};
use crate::type_info::{Component, DerivedType, Genre, Procedure, Special};
use core::mem::transmute;

/// Gives the elements their default values.
pub fn initialise(array: Descriptor) {
    if let Some(derived) = array.derived().filter(|it| !it.needs_no_initialisation) {
        array.elements().for_each(|object| initialise_object(object, derived));
    }
}

/// Gives elements whose bytes were copied allocatable components of their own.
pub fn deepen(array: Descriptor, source: Source) {
    if let Some(derived) = array.derived().filter(|it| !it.needs_no_destruction) {
        array.elements().for_each(|object| deepen_object(object, derived, source));
    }
}

/// Frees the allocatable components of the elements, and finalises nothing.
pub fn destroy(array: Descriptor, source: Source) {
    if let Some(derived) = array.derived().filter(|it| !it.needs_no_destruction)
        && array.is_allocated()
    {
        array.elements().for_each(|object| destroy_object(object, derived, source));
    }
}

/// Calls the final subroutines of the array, then its components', then its parent's.
pub fn finalise(array: Descriptor, source: Source) {
    if let Some(derived) = array.derived().filter(|it| !it.needs_no_finalisation)
        && array.is_allocated()
    {
        finalise_array(array, derived, source);
    }
}

/// Finalises the array, and then frees its components.
#[inline(never)]
#[unsafe(link_section = "llvm:noinline")]
pub fn retire(array: Descriptor, source: Source) {
    finalise(array, source);
    destroy(array, source);
}

/// Gives the elements of `clone` allocatable components of the shapes of `original`'s, with
/// default values, as OpenMP's `private` asks.
pub fn mirror(clone: Descriptor, original: Descriptor, source: Source) {
    if let Some(derived) = clone.derived().filter(|it| !it.needs_no_destruction) {
        let pairs = clone.elements().zip(original.elements());
        pairs.for_each(|(clone, original)| mirror_object(clone, original, derived, source));
    }
}

/// A part of an object that may hold memory.
enum Part {
    Allocatable(Descriptor),
    Nested(&'static DerivedType),
}

fn parts(object: *mut u8, derived: &DerivedType) -> impl Iterator<Item = (&Component, Part)> {
    derived.components().iter().filter_map(move |component| {
        let part = match component.genre() {
            // SAFETY: see the module.
            Genre::Allocatable => Part::Allocatable(unsafe { component.descriptor(object) }),
            Genre::Data => Part::Nested(component.derived.filter(|it| !it.needs_no_destruction)?),
            Genre::Pointer => return None,
        };
        let is_absent = matches!(part, Part::Allocatable(array) if !array.is_allocated());
        (!is_absent).then_some((component, part))
    })
}

#[inline(never)]
#[unsafe(link_section = "llvm:noinline")]
fn initialise_object(object: *mut u8, derived: &DerivedType) {
    for component in derived.components() {
        let (initial, rank) = (component.initial, component.rank.into());
        // SAFETY: see the module. A default value has its component's size.
        unsafe {
            match (component.genre(), initial.is_null(), component.derived) {
                (Genre::Allocatable, ..) => component.descriptor(object).establish(
                    component.element_type(),
                    rank,
                    ALLOCATABLE,
                ),
                (Genre::Pointer, true, _) => {
                    component.descriptor(object).establish(component.element_type(), rank, POINTER)
                }
                (Genre::Pointer, false, _) => {
                    component.descriptor(object).copy_from(Descriptor::at(initial))
                }
                (Genre::Data, false, _) => {
                    libc::copy(object.add(component.offset), initial, component.bytes())
                }
                (Genre::Data, true, Some(inner)) if !inner.needs_no_initialisation => {
                    component.elements(object, inner).for_each(|it| initialise_object(it, inner))
                }
                (Genre::Data, true, _) => {}
            }
        }
    }
    for pointer in derived.procedure_pointers() {
        // SAFETY: see the module.
        unsafe { object.add(pointer.offset).cast::<Procedure>().write(pointer.initial) };
    }
}

#[inline(never)]
#[unsafe(link_section = "llvm:noinline")]
fn deepen_object(object: *mut u8, derived: &DerivedType, source: Source) {
    source.require_stack();
    for (component, part) in parts(object, derived) {
        match part {
            Part::Allocatable(array) => {
                let (shared, bytes) = (array.base(), array.pack());
                array.set_base(source.allocate(bytes));
                // SAFETY: an allocatable array is contiguous.
                unsafe { libc::copy(array.base(), shared, bytes) };
                deepen(array, source);
            }
            Part::Nested(inner) => {
                component.elements(object, inner).for_each(|it| deepen_object(it, inner, source))
            }
        }
    }
}

#[inline(never)]
#[unsafe(link_section = "llvm:noinline")]
fn destroy_object(object: *mut u8, derived: &DerivedType, source: Source) {
    source.require_stack();
    for (component, part) in parts(object, derived) {
        match part {
            Part::Allocatable(array) => {
                destroy(array, source);
                array.free();
            }
            Part::Nested(inner) => {
                component.elements(object, inner).for_each(|it| destroy_object(it, inner, source))
            }
        }
    }
}

#[inline(never)]
#[unsafe(link_section = "llvm:noinline")]
fn mirror_object(clone: *mut u8, original: *mut u8, derived: &DerivedType, source: Source) {
    source.require_stack();
    for (component, part) in parts(original, derived) {
        match part {
            Part::Allocatable(array) => {
                // SAFETY: see the module.
                let own = unsafe { component.descriptor(clone) };
                own.copy_from(array);
                own.allocate(source);
                initialise(own);
                mirror(own, array, source);
            }
            Part::Nested(inner) => {
                let pairs =
                    component.elements(clone, inner).zip(component.elements(original, inner));
                pairs.for_each(|(clone, original)| mirror_object(clone, original, inner, source));
            }
        }
    }
}

#[inline(never)]
#[unsafe(link_section = "llvm:noinline")]
fn finalise_array(array: Descriptor, derived: &'static DerivedType, source: Source) {
    source.require_stack();
    let mut room = Room::new();
    call_final(array, derived, &mut room, source);
    let parent = derived.parent();
    for component in derived.components().iter().skip(parent.is_some().into()) {
        for object in array.elements() {
            let part = match component.genre() {
                // SAFETY: see the module.
                Genre::Allocatable => unsafe { component.descriptor(object) },
                Genre::Data if component.derived.is_some() => component.describe(object, &mut room),
                _ => break,
            };
            finalise(part, source);
        }
    }
    if parent.is_some() {
        let inherited = room.copy(array);
        inherited.set_type(Type::derived(parent));
        finalise(inherited, source);
    }
}

/// Calls the type's own final subroutine for the array's rank, if it has one.
fn call_final(
    array: Descriptor,
    derived: &'static DerivedType,
    room: &mut Room<MAX_RANK>,
    source: Source,
) {
    let ranked = Special::SCALAR_FINAL + array.rank() as u8;
    let choices = [ranked, Special::ASSUMED_RANK_FINAL, Special::ELEMENTAL_FINAL];
    let Some(special) = choices.into_iter().find_map(|which| derived.special(which)) else {
        return;
    };
    source.require(!special.procedure.is_null(), "a final subroutine is not DECLARE TARGET");
    // SAFETY: a final subroutine has one argument.
    let procedure: extern "C" fn(*mut u8) = unsafe { transmute(special.procedure) };
    if special.which == Special::ELEMENTAL_FINAL {
        for object in array.elements() {
            procedure(special.argument(0, room.scalar(object, array.element_type())));
        }
        return;
    }
    let argument = room.copy(array);
    argument.set_attribute(POINTER);
    let is_copied = special.needs_contiguous && !array.is_contiguous();
    if is_copied {
        argument.allocate_copy(array, source);
    }
    procedure(special.argument(0, argument));
    if is_copied {
        array.copy_elements(argument);
        argument.free();
    }
}

/// Assigns component by component, calling the defined assignments of the components' types.
/// The allocatable components of `to` must not be allocated.
#[inline(never)]
#[unsafe(link_section = "llvm:noinline")]
pub fn assign_components(to: *mut u8, from: *mut u8, derived: &DerivedType, source: Source) {
    source.require_stack();
    for component in derived.components() {
        // SAFETY: see the module.
        let [own, other] = [to, from].map(|object| unsafe { component.descriptor(object) });
        match (component.genre(), component.derived) {
            (Genre::Data, Some(inner)) => {
                for (to, from) in component.elements(to, inner).zip(component.elements(from, inner))
                {
                    assign_defined(to, from, component, inner, source);
                }
            }
            // SAFETY: see the module.
            (Genre::Data, None) => unsafe {
                libc::copy(own.address(), other.address(), component.bytes())
            },
            (Genre::Allocatable, _) if other.is_allocated() => {
                own.copy_from(other);
                own.allocate(source);
                let Some(dynamic) = own.derived() else {
                    own.copy_elements(other);
                    continue;
                };
                initialise(own);
                for (to, from) in own.elements().zip(other.elements()) {
                    assign_defined(to, from, component, dynamic, source);
                }
            }
            _ => own.copy_from(other),
        }
    }
    for pointer in derived.procedure_pointers() {
        // SAFETY: see the module.
        unsafe {
            libc::copy(to.add(pointer.offset), from.add(pointer.offset), size_of::<Procedure>())
        };
    }
}

/// Assigns one element of `component`, whose dynamic type is `dynamic`.
#[inline(always)]
fn assign_defined(
    to: *mut u8,
    from: *mut u8,
    component: &Component,
    dynamic: &'static DerivedType,
    source: Source,
) {
    let special = component.derived.and_then(|declared| {
        let scalar = declared.special(Special::SCALAR_ASSIGNMENT).filter(|_| component.rank == 0);
        scalar.or(declared.special(Special::ELEMENTAL_ASSIGNMENT))
    });
    let Some(special) = special else { return assign_components(to, from, dynamic, source) };
    let procedure = dynamic.resolve(special);
    source.require(!procedure.is_null(), "a defined assignment is not DECLARE TARGET");
    // SAFETY: a defined assignment has two arguments.
    let procedure: extern "C" fn(*mut u8, *mut u8) = unsafe { transmute(procedure) };
    let (mut left, mut right, element) =
        (Room::<0>::new(), Room::<0>::new(), Type::derived(Some(dynamic)));
    procedure(
        special.argument(0, left.scalar(to, element)),
        special.argument(1, right.scalar(from, element)),
    );
}
