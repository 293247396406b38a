//! Input and output statements.
//!
//! The host's own runtime carries them out; see [`forward`]. In a program that was linked without
//! the host's half, list-directed output to the standard units is laid out here, and any other
//! statement stops the kernel.

mod alone;
mod forward;

use crate::descriptor::{Descriptor, Room};
use crate::element::{Category, Type};
use crate::host;
use crate::libc::{self, Source};
use crate::type_info::{DerivedType, Genre, Special};
use alone::Alone;
use core::ffi::c_char;
use core::ptr;
use forward::Forwarded;
use gcnrt_abi::fortran::{Kind, Op};

const NO_HOST: &str = "this statement needs a link by `gcnrt fc`, or with `gcnrt flags --fortran`";

#[derive(Clone, Copy)]
pub enum Unit {
    External(i32),
    Internal(Descriptor),
}

#[derive(Clone, Copy)]
pub enum Format {
    None,
    Text(&'static [u8]),
    Array(Descriptor),
}

/// A namelist group, as compiled code lays it out.
#[repr(C)]
pub struct Namelist {
    name: *const c_char,
    len: usize,
    members: *const Member,
}

#[repr(C)]
struct Member {
    name: *const c_char,
    variable: Descriptor,
}

/// The procedures for defined input and output that are in scope, but not bound to their types.
#[repr(C)]
pub struct DefinedProcedures {
    len: usize,
    entries: *const DefinedProcedure,
}

#[repr(C)]
struct DefinedProcedure {
    derived: *const DerivedType,
    procedure: *const (),
    /// Counted from [`Special::READ_FORMATTED`].
    which: i32,
    flags: u8,
}

/// A statement in progress, on the heap. It is valid from [`begin`](Self::begin) to
/// [`end`](Self::end), which is the reason for every unsafe operation on it.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Cookie(*mut u8);

enum Statement<'a> {
    Forwarded(&'a mut Forwarded),
    Alone(&'a mut Alone),
}

impl Cookie {
    #[inline(always)]
    pub fn begin(kind: Kind, unit: Unit, format: Format, source: Source) -> Self {
        fn boxed<T>(statement: T, source: Source) -> Cookie {
            let block = source.allocate(size_of::<T>());
            // SAFETY: the block has the size.
            unsafe { block.cast::<T>().write(statement) };
            Cookie(block)
        }
        match (kind, unit) {
            _ if host::is_linked() => boxed(Forwarded::begin(kind, unit, format, source), source),
            (Kind::WriteList, Unit::External(0)) => boxed(Alone::new(libc::stderr, source), source),
            (Kind::WriteList, Unit::External(6)) => boxed(Alone::new(libc::stdout, source), source),
            _ => source.fail(NO_HOST.as_bytes()),
        }
    }

    #[inline(always)]
    fn statement<'a>(self) -> Statement<'a> {
        // SAFETY: see the type.
        unsafe {
            match host::is_linked() {
                true => Statement::Forwarded(&mut *self.0.cast()),
                false => Statement::Alone(&mut *self.0.cast()),
            }
        }
    }

    #[inline(always)]
    fn forwarded<'a>(self) -> &'a mut Forwarded {
        match self.statement() {
            Statement::Forwarded(statement) => statement,
            Statement::Alone(statement) => statement.source.fail(NO_HOST.as_bytes()),
        }
    }

    pub fn specify(self, op: Op, value: i64, text: &[u8]) -> bool {
        self.forwarded().push(op, value, text);
        true
    }

    /// Transfers an array or scalar of intrinsic type.
    #[inline(always)]
    pub fn item(self, array: Descriptor) -> bool {
        match self.statement() {
            Statement::Forwarded(statement) => statement.item(array),
            Statement::Alone(statement) => statement.item(array),
        }
    }

    #[inline(never)]
    #[unsafe(link_section = "llvm:noinline norecurse")]
    pub fn scalar(self, address: *mut u8, element: Type) -> bool {
        self.item(Room::<0>::new().scalar(address, element))
    }

    /// Transfers objects of derived type, component by component.
    #[inline(never)]
    #[unsafe(link_section = "llvm:noinline")]
    pub fn objects(self, objects: Descriptor, defined: Option<&DefinedProcedures>) -> bool {
        let Some(derived) = objects.derived() else { return self.item(objects) };
        let &mut Forwarded { kind, source, .. } = self.forwarded();
        let which = match kind {
            Kind::WriteUnformatted => Special::WRITE_UNFORMATTED,
            _ if kind.is_input() => Special::READ_FORMATTED,
            _ => Special::WRITE_FORMATTED,
        };
        let is_in_scope = defined.is_some_and(|table| {
            // SAFETY: compiled code made the table.
            (0..table.len).map(|index| unsafe { &*table.entries.add(index) }).any(|entry| {
                let is_for = |it: &DerivedType| ptr::eq(it, entry.derived);
                core::iter::successors(Some(derived), |it| it.parent()).any(is_for)
                    && entry.which as u8 + Special::READ_FORMATTED == which
            })
        });
        let is_defined = is_in_scope || derived.special(which).is_some();
        source
            .require(!is_defined, "the device cannot call a procedure for defined input or output");
        let mut room = Room::new();
        objects.elements().all(|object| {
            derived.components().iter().all(|component| {
                source.require(
                    component.genre() == Genre::Data,
                    "an item has a pointer or allocatable component",
                );
                self.objects(component.describe(object, &mut room), defined)
            })
        })
    }

    pub fn namelist(self, group: &Namelist) -> bool {
        self.forwarded().namelist(group)
    }

    /// Sets `message` if the statement has failed.
    pub fn get_message(self, message: Descriptor) {
        self.forwarded().get_message(message)
    }

    /// Gives the value for `iostat`.
    #[inline(always)]
    pub fn end(self) -> i32 {
        let status = match self.statement() {
            Statement::Forwarded(statement) => statement.end(),
            Statement::Alone(statement) => statement.end(),
        };
        // SAFETY: see the type.
        unsafe { libc::free(self.0) };
        status
    }
}

fn require_intrinsic(array: Descriptor, source: Source) {
    source.require(
        array.category() != Category::Derived,
        "the device cannot transfer a derived type in a namelist",
    );
}
