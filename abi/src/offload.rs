//! What a host program passes to libomptarget.

use core::ffi::{CStr, c_char, c_void};
use core::slice;

/// The bits of a map's kind.
pub mod map {
    /// It is copied to the device.
    pub const TO: u64 = 0x1;
    /// It is copied back.
    pub const FROM: u64 = 0x2;
    /// Even if it is present already, or stays so.
    pub const ALWAYS: u64 = 0x4;
    /// The base is the address of a pointer to it, which the device's copy of that is made to match.
    pub const POINTER_AND_OBJECT: u64 = 0x10;
    /// It is the kernel's next argument.
    pub const ARGUMENT: u64 = 0x20;
    /// The kernel gets a copy of its own.
    pub const PRIVATE: u64 = 0x80;
    /// The base is the argument's value.
    pub const LITERAL: u64 = 0x100;
    /// No clause names it.
    pub const IMPLICIT: u64 = 0x200;
    /// It only makes the device's copy of the pointer at the base match the start.
    pub const ATTACH: u64 = 0x4000;
    /// The start is a description of a section with gaps.
    pub const STRIDED: u64 = 1 << 44;
    /// The place, from 1, of the map that it is a part of.
    pub const MEMBER_OF: u64 = 0xffff << 48;
}

/// The maps of one construct. Each array has `count` elements.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Maps {
    /// In [`KernelArguments`], their version.
    pub version: u32,
    /// How many there are.
    pub count: u32,
    /// Where each whole variable starts.
    pub bases: *const u64,
    /// Where its mapped part starts.
    pub starts: *const u64,
    /// The bytes of that.
    pub sizes: *const u64,
    /// Bits from [`map`].
    pub kinds: *const u64,
    /// Null, or texts of the form `;NAME;FILE;LINE;COLUMN;;`.
    pub names: *const *const c_char,
    /// Null, or functions that give a map's parts.
    pub mappers: *const *const c_void,
}

/// The last argument of `__tgt_target_kernel`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KernelArguments {
    /// What the kernel gets, and what else the construct maps.
    pub maps: Maps,
    /// The iterations of its loop, if it has one.
    pub trip_count: u64,
    /// The lowest bit is `nowait`.
    pub flags: u64,
    /// The teams and the threads along each axis, and the dynamic LDS.
    pub shape: [u32; 7],
}

/// A kernel or a variable that the host and the device both have.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    reserved: [u32; 3],
    /// 0 for a kernel, and for a variable that is always on the device.
    pub flags: u32,
    /// The host's address of it.
    pub address: u64,
    /// Its symbol.
    pub name: *const c_char,
    /// A variable's size; 0 for a kernel.
    pub bytes: u64,
    unused: [u64; 2],
}

impl Entry {
    /// Pairs a host's `address` with the value of the device's word `name`, as for a `declare target indirect` function.
    pub fn indirect(address: u64, name: &'static CStr) -> Self {
        const VERSION_1_OF_OPENMP: u32 = 1 | 1 << 16;
        const INDIRECT: u32 = 8;
        let (reserved, name) = ([0, 0, VERSION_1_OF_OPENMP], name.as_ptr());
        Self { reserved, flags: INDIRECT, address, name, bytes: 8, unused: [0; 2] }
    }
}

/// The images and entries of one program or shared library.
#[repr(C)]
#[derive(Debug)]
pub struct Binary {
    image_count: u32,
    /// The start and end of each, and two pointers to entries.
    images: *const [*const u8; 4],
    entries: [*const Entry; 2],
}

impl Binary {
    /// The bytes of each image.
    pub fn images(&self) -> impl Iterator<Item = &[u8]> {
        // SAFETY: the fields are private, so only the linker makes one, and it points to what it says.
        (0..self.image_count as usize).map(|index| unsafe {
            let [start, end, ..] = *self.images.add(index);
            slice::from_raw_parts(start, end.addr() - start.addr())
        })
    }

    /// The same images with other entries.
    ///
    /// # Safety
    ///
    /// `room` must hold an element for each image. It and the images must last as long as the result is used.
    pub unsafe fn with_entries(
        &self,
        entries: &'static [Entry],
        room: *mut [*const u8; 4],
    ) -> Self {
        let entries = [entries.as_ptr_range().start, entries.as_ptr_range().end];
        for (index, image) in self.images().map(<[u8]>::as_ptr_range).enumerate() {
            let element = [image.start, image.end, entries[0].cast(), entries[1].cast()];
            // SAFETY: the caller vouches for the room.
            unsafe { room.add(index).write(element) };
        }
        Self { image_count: self.image_count, images: room, entries }
    }

    /// Its kernels and variables.
    pub fn entries(&self) -> &[Entry] {
        let [first, end] = self.entries;
        match (end.addr() - first.addr()) / size_of::<Entry>() {
            0 => &[],
            // SAFETY: as above.
            count => unsafe { slice::from_raw_parts(first, count) },
        }
    }
}

/// The function that a program built with `--check-host` calls, if it is there, before it touches its own memory. It takes
/// the address, the bytes, one of [`host_access`] and a text of the form `;FILE;FUNCTION;LINE;COLUMN;;`.
pub const HOST_ACCESS: &str = "__gcnrt_host_access";

/// What the host is about to do.
pub mod host_access {
    /// It reads the bytes.
    pub const READ: u32 = 0;
    /// It writes them.
    pub const WRITE: u32 = 1;
    /// They become a new variable.
    pub const BIRTH: u32 = 2;
    /// It frees the object at the address, or hands it to a library that may write any of it.
    pub const RELEASE: u32 = 3;
    /// It reads the bytes to copy them.
    pub const COPY: u32 = 4;
}

/// The variable that names a `gcnrt`, under whose `run` a program then starts itself again.
pub const LAUNCHER_VARIABLE: &core::ffi::CStr = c"GCNRT_LAUNCHER";
