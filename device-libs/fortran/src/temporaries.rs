//! What compiled code gathers values in when it cannot count them first: the result of an array
//! constructor, and the saved sides of a `forall` or `where`.

use crate::assign::{Left, assign};
use crate::derived;
use crate::descriptor::{Descriptor, MAX_RANK, Room};
use crate::libc::{self, Buffer, Source};

/// An array constructor in progress. Compiled code gives it 80 bytes.
pub struct Constructor {
    result: Descriptor,
    /// The result's memory, unless that came with it.
    buffer: Option<Buffer>,
    count: usize,
    /// Whether the first string settles the length, as there is no type specification.
    takes_length: bool,
    source: Source,
}

const _: () = assert!(size_of::<Constructor>() <= 80);

impl Constructor {
    pub fn new(result: Descriptor, takes_length: bool, source: Source) -> Self {
        let buffer = (!result.is_allocated()).then_some(Buffer::EMPTY);
        Self { result, buffer, count: 0, takes_length, source }
    }

    /// Makes room for `count` more elements, and gives the address of the first.
    #[inline(never)]
    #[unsafe(link_section = "llvm:noinline norecurse")]
    fn extend(&mut self, count: usize) -> *mut u8 {
        let (result, first) = (self.result, self.count);
        self.count += count;
        if let Some(buffer) = &mut self.buffer {
            buffer.extend(count * result.element_bytes(), self.source);
            result.set_base(buffer.start());
            result.set_extents([self.count].into_iter());
            result.pack();
        }
        result.base().wrapping_add(first * result.element_bytes())
    }

    /// Without `DERIVED`, the values must be of intrinsic type.
    pub fn push<const DERIVED: bool>(&mut self, values: Descriptor) {
        let result = self.result;
        if self.takes_length && !result.is_allocated() {
            result.set_element_bytes(values.element_bytes());
        }
        self.source.require(
            !self.takes_length || result.element_bytes() == values.element_bytes(),
            "the strings of an array constructor differ in length",
        );
        let mut room = Room::<MAX_RANK>::new();
        let next =
            room.describe(self.extend(values.len()), result.element_type(), values.extents());
        assign::<DERIVED>(next, values, Left::Allocated, self.source);
    }

    /// # Safety
    ///
    /// `value` must be of the result's type, which needs no deep copy.
    pub unsafe fn push_bytes(&mut self, value: *const u8) {
        // SAFETY: there is room, and the caller vouches for the value.
        unsafe { libc::copy(self.extend(1), value, self.result.element_bytes()) }
    }
}

/// A list of descriptors, on the heap.
pub struct Stack {
    /// The address of each.
    entries: Buffer,
    source: Source,
}

impl Stack {
    pub fn create(source: Source) -> *mut Self {
        let stack = source.allocate(size_of::<Self>()).cast::<Self>();
        // SAFETY: the block has the size.
        unsafe { stack.write(Self { entries: Buffer::EMPTY, source }) };
        stack
    }

    fn len(&self) -> usize {
        self.entries.len() / size_of::<Descriptor>()
    }

    /// Saves a descriptor, and gives the copy.
    #[inline(never)]
    #[unsafe(link_section = "llvm:noinline norecurse")]
    pub fn push(&mut self, array: Descriptor) -> Descriptor {
        // SAFETY: each block has the size of what is put there.
        unsafe {
            let copy = Descriptor::at(self.source.allocate(array.own_bytes()));
            copy.copy_from(array);
            self.entries
                .extend(size_of::<Descriptor>(), self.source)
                .cast::<Descriptor>()
                .write(copy);
            copy
        }
    }

    /// Saves a descriptor with a copy of its elements.
    pub fn push_value(&mut self, array: Descriptor) {
        let copy = self.push(array);
        copy.allocate_copy(array, self.source);
        derived::deepen(copy, self.source);
    }

    pub fn get(&self, index: usize) -> Descriptor {
        self.source.require(index < self.len(), "a saved value is missing");
        // SAFETY: `push` wrote it.
        unsafe { self.entries.start().cast::<Descriptor>().add(index).read() }
    }

    /// Frees the stack, after showing each entry to `release`.
    ///
    /// # Safety
    ///
    /// [`create`](Self::create) must have made it, and nothing may use it afterwards.
    pub unsafe fn destroy(stack: *mut Self, release: impl Fn(Descriptor, Source)) {
        // SAFETY: the caller gives the stack up, and with it the entries.
        unsafe {
            for entry in (0..(*stack).len()).map(|index| (*stack).get(index)) {
                release(entry, (*stack).source);
                libc::free(entry.address());
            }
            (*stack).entries.free();
            libc::free(stack.cast());
        }
    }
}
