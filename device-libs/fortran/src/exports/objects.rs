//! Assignment, copies of arguments, and the lives and types of objects.

use super::{File, Optional};
use crate::assign::{Left, assign};
use crate::derived;
use crate::descriptor::{ALLOCATABLE, Descriptor, Dimension};
use crate::element::Type;
use crate::libc::Source;
use crate::temporaries::{Constructor, Stack};
use crate::type_info::DerivedType;

by_type! {
    from => ["_FortranAAssign"] fn(to: Descriptor, from: Descriptor, file: File, line: i32) {
        assign::<DERIVED>(to, from, Left::Variable, Source::new(file, line))
    }

    from => ["_FortranAAssignTemporary"] fn(to: Descriptor, from: Descriptor, file: File, line: i32) {
        assign::<DERIVED>(to, from, Left::Temporary, Source::new(file, line))
    }

    values => ["_FortranAPushArrayConstructorValue"] fn(constructor: &mut Constructor, values: Descriptor) {
        constructor.push::<DERIVED>(values)
    }
}

routines! {
    fn _FortranAAssignExplicitLengthCharacter(to: Descriptor, from: Descriptor, file: File, line: i32) {
        assign::<false>(to, from, Left::FixedLength, Source::new(file, line))
    }

    fn _FortranAAssignPolymorphic(to: Descriptor, from: Descriptor, file: File, line: i32) {
        assign::<true>(to, from, Left::Polymorphic, Source::new(file, line))
    }

    /// Makes a contiguous copy of an argument. It shares the argument's components.
    fn _FortranACopyInAssign(copy: Descriptor, variable: Descriptor, file: File, line: i32) {
        copy.copy_from(variable);
        copy.set_attribute(ALLOCATABLE);
        copy.allocate_copy(variable, Source::new(file, line))
    }

    /// Frees that copy, after copying it back unless the argument was only read.
    fn _FortranACopyOutAssign(variable: Optional, copy: Descriptor, _file: File, _line: i32) {
        if let Some(variable) = variable {
            variable.copy_elements(copy);
        }
        copy.free()
    }

    /// The copies that `-frepack-arrays` makes.
    fn _FortranAShallowCopyDirect(to: Descriptor, from: Descriptor, _file: File, _line: i32) {
        to.copy_elements(from)
    }

    fn _FortranAShallowCopy(to: Descriptor, from: Descriptor, file: File, line: i32) {
        to.create(from.element_type(), from.rank(), from.extents(), Source::new(file, line));
        to.copy_elements(from)
    }

    /// Describes an assumed-rank argument anew. `bounds` is 0 to keep the lower bounds, 1 for ones, and 2 for zeros.
    fn _FortranACopyAndUpdateDescriptor(
        to: Descriptor, from: Descriptor, derived: Option<&'static DerivedType>, attribute: u8, bounds: i32
    ) {
        to.copy_from(from);
        to.set_attribute(attribute);
        if derived.is_some() {
            to.set_type(Type::derived(derived));
        }
        if bounds != 0 {
            to.set_dimensions(from.dimensions().map(|it| Dimension { lower_bound: (bounds == 1).into(), ..it }));
        }
    }

    fn _FortranAInitialize(object: Descriptor, _file: File, _line: i32) {
        derived::initialise(object)
    }

    fn _FortranAInitializeClone(clone: Descriptor, original: Descriptor, file: File, line: i32) {
        if original.is_allocated() {
            derived::mirror(clone, original, Source::new(file, line))
        }
    }

    fn _FortranAFinalize(object: Descriptor, file: File, line: i32) {
        derived::finalise(object, Source::new(file, line))
    }

    fn _FortranADestroy(object: Descriptor) {
        derived::retire(object, Source::UNKNOWN)
    }

    fn _FortranADestroyWithoutFinalization(object: Descriptor) {
        derived::destroy(object, Source::UNKNOWN)
    }

    fn _FortranAClassIs(object: Descriptor, ancestor: &DerivedType) -> bool {
        object.derived().is_some_and(|derived| derived.extends(ancestor))
    }

    fn _FortranASameTypeAs(a: Descriptor, b: Descriptor) -> bool {
        let (a, b) = (a.element_type(), b.element_type());
        a.derived.zip(b.derived).map_or(a.is_intrinsic() && a.code == b.code, |(a, b)| a.is_same(b))
    }

    fn _FortranAExtendsTypeOf(object: Descriptor, mold: Descriptor) -> bool {
        match mold.derived() {
            Some(ancestor) => object.derived().is_some_and(|derived| derived.extends(ancestor)),
            // Everything extends a `class(*)` that holds nothing.
            None if !mold.is_allocated() => true,
            None => object.is_allocated() && object.element_type().code == mold.element_type().code,
        }
    }

    fn _FortranAInitArrayConstructorVector(
        constructor: *mut Constructor, result: Descriptor, takes_length: bool, file: File, line: i32
    ) {
        constructor.write(Constructor::new(result, takes_length, Source::new(file, line)))
    }

    fn _FortranAPushArrayConstructorSimpleScalar(constructor: &mut Constructor, value: *const u8) {
        constructor.push_bytes(value)
    }

    fn _FortranACreateValueStack(file: File, line: i32) -> *mut Stack {
        Stack::create(Source::new(file, line))
    }

    fn _FortranAPushValue(stack: &mut Stack, value: Descriptor) {
        stack.push_value(value)
    }

    fn _FortranAValueAt(stack: &Stack, index: usize, result: Descriptor) {
        result.copy_from(stack.get(index))
    }

    fn _FortranADestroyValueStack(stack: *mut Stack) {
        Stack::destroy(stack, |value, source| {
            derived::destroy(value, source);
            value.free();
        })
    }

    fn _FortranACreateDescriptorStack(file: File, line: i32) -> *mut Stack {
        Stack::create(Source::new(file, line))
    }

    fn _FortranAPushDescriptor(stack: &mut Stack, array: Descriptor) {
        stack.push(array);
    }

    fn _FortranADescriptorAt(stack: &Stack, index: usize, result: Descriptor) {
        result.copy_from(stack.get(index))
    }

    fn _FortranADestroyDescriptorStack(stack: *mut Stack) {
        Stack::destroy(stack, |_, _| ())
    }
}
