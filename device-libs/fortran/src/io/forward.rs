//! A statement that the host's runtime carries out.
//!
//! Its steps are gathered in a request. The host serves one lane after another, and a unit is locked
//! from a statement's start to its end. So output is sent whole, once it is complete. Input is only
//! from strings, which have no lock, and each item is sent at once, as the next may depend on it.
//!
//! The addresses on the host are those of its copies of requests, which last until the statement
//! ends. That, and the sizes asked of the buffer, are the reasons for each unsafe operation here.

use super::{Format, Namelist, Unit, require_intrinsic};
use crate::descriptor::{Descriptor, POINTER};
use crate::host::Host;
use crate::libc::{self, Buffer, Source};
use core::ffi::CStr;
use core::slice;
use gcnrt_abi::fortran::{Call, FAILED, Kind, Op, Request, Step, padded};

pub struct Forwarded {
    pub kind: Kind,
    pub source: Source,
    host: Host,
    /// A [`Request`], and the steps that have not been sent.
    request: Buffer,
    /// The address of the host's copy of the last request that was sent, or zero.
    sent: u64,
    /// For output to a string: a copy of its descriptor, and where its characters are in the first request.
    text: Option<(Descriptor, usize)>,
}

impl Forwarded {
    #[inline(never)]
    #[unsafe(link_section = "llvm:noinline norecurse")]
    pub fn begin(kind: Kind, unit: Unit, format: Format, source: Source) -> Self {
        let host = Host::require(source);
        let mut new = Self { kind, source, host, request: Buffer::EMPTY, sent: 0, text: None };
        new.request.extend(size_of::<Request>(), source);
        new.push(Op::Place, source.line.into(), source.file().to_bytes_with_nul());
        match format {
            Format::None => {}
            Format::Text(text) => new.push(Op::Format, 0, text),
            Format::Array(array) => _ = new.push_array(Op::FormatArray, array),
        }
        match unit {
            Unit::External(number) => new.push(Op::Unit, number.into(), &[]),
            Unit::Internal(records) => {
                let offset = new.push_array(Op::Records, records);
                if !kind.is_input() {
                    // SAFETY: see the module.
                    let copy = unsafe { Descriptor::at(source.allocate(records.own_bytes())) };
                    copy.copy_from(records);
                    new.text = Some((copy, offset));
                }
            }
        }
        new.push(Op::Begin, kind as i64, &[]);
        new
    }

    /// Adds a step, and gives the address of its bytes, which are still to be set.
    fn step(&mut self, op: Op, value: i64, bytes: usize) -> *mut u8 {
        self.source.require(bytes <= u32::MAX as usize, "an item has more than 4 GiB");
        let step =
            self.request.extend(size_of::<Step>() + padded(bytes), self.source).cast::<Step>();
        // SAFETY: see the module.
        unsafe { step.write(Step { op, bytes: bytes as u32, value }) };
        step.wrapping_add(1).cast()
    }

    #[inline(never)]
    #[unsafe(link_section = "llvm:noinline norecurse")]
    pub fn push(&mut self, op: Op, value: i64, text: &[u8]) {
        // SAFETY: see the module.
        unsafe { libc::copy(self.step(op, value, text.len()), text.as_ptr(), text.len()) }
    }

    /// Adds a step with a contiguous copy of an array, and says where in the request its elements are.
    #[inline(never)]
    #[unsafe(link_section = "llvm:noinline norecurse")]
    fn push_array(&mut self, op: Op, array: Descriptor) -> usize {
        require_intrinsic(array, self.source);
        let offset = padded(Descriptor::bytes_for(array.rank()));
        let start = self.step(op, offset as i64, offset + array.len() * array.element_bytes());
        // SAFETY: see the module.
        let copy = unsafe { Descriptor::at(start) };
        copy.establish(array.element_type(), array.rank(), POINTER);
        copy.set_dimensions(array.dimensions());
        copy.pack();
        copy.set_base(start.wrapping_add(offset));
        copy.copy_elements(array);
        copy.base().addr() - self.request.start().addr()
    }

    fn send(&mut self, call: Call) -> u64 {
        let (request, steps) =
            (self.request.start().cast::<Request>(), self.request.len() - size_of::<Request>());
        self.request.truncate(size_of::<Request>());
        // SAFETY: see the module.
        unsafe {
            request.write(Request::new(call, self.sent, steps));
            self.host.send(request, steps)
        }
    }

    /// Has the host take the steps so far, and says whether the statement can go on.
    fn run(&mut self) -> bool {
        let answer = self.send(Call::Run);
        self.sent = answer & !FAILED;
        answer & FAILED == 0
    }

    /// Copies an array's elements back from `offset` in the last request.
    #[inline(never)]
    #[unsafe(link_section = "llvm:noinline norecurse")]
    fn fetch(&self, array: Descriptor, offset: usize) {
        const WORD: usize = size_of::<u64>();
        let (address, each) = (self.sent + offset as u64, array.element_bytes());
        let total = array.len() * each;
        // SAFETY: see the module.
        let ask =
            |call, at: usize, bytes| unsafe { self.host.ask(call, address + at as u64, bytes) };
        // A call brings only a word, and most strings end in many blanks.
        let wanted = if total > 2 * WORD { ask(Call::Trim, 0, total) as usize } else { total };
        let (mut at, mut word) = (0, 0);
        for element in array.elements() {
            for index in 0..each {
                if at % WORD == 0 {
                    word = if at < wanted {
                        ask(Call::Peek, at, WORD)
                    } else {
                        u64::from_le_bytes([b' '; WORD])
                    };
                }
                // SAFETY: the element has that byte.
                unsafe { element.add(index).write((word >> (at % WORD * 8)) as u8) };
                at += 1;
            }
        }
    }

    #[inline(never)]
    #[unsafe(link_section = "llvm:noinline norecurse")]
    pub fn item(&mut self, array: Descriptor) -> bool {
        let offset = self.push_array(Op::Item, array);
        if !self.kind.is_input() {
            return true;
        }
        let goes_on = self.run();
        self.fetch(array, offset);
        goes_on
    }

    #[inline(never)]
    #[unsafe(link_section = "llvm:noinline norecurse")]
    pub fn namelist(&mut self, group: &Namelist) -> bool {
        // SAFETY: compiled code made the group, whose names are C strings.
        let members = unsafe { slice::from_raw_parts(group.members, group.len) };
        // SAFETY: as above.
        let name = |name| unsafe { CStr::from_ptr(name) }.to_bytes_with_nul();
        let offsets = self.source.allocate(group.len * size_of::<usize>()).cast::<usize>();
        for (index, member) in members.iter().enumerate() {
            self.push(Op::Name, 0, name(member.name));
            // SAFETY: the block has a word for each.
            unsafe { offsets.add(index).write(self.push_array(Op::Member, member.variable)) };
        }
        self.push(Op::Group, 0, name(group.name));
        let goes_on = !self.kind.is_input() || self.run();
        // SAFETY: the block is ours, and was filled above.
        unsafe {
            for (index, member) in members.iter().enumerate().filter(|_| self.kind.is_input()) {
                self.fetch(member.variable, offsets.add(index).read());
            }
            libc::free(offsets.cast());
        }
        goes_on
    }

    #[inline(never)]
    #[unsafe(link_section = "llvm:noinline norecurse")]
    pub fn get_message(&mut self, message: Descriptor) {
        let offset = self.push_array(Op::Message, message);
        self.complete();
        self.fetch(message, offset);
    }

    /// Ends the statement on the host, which keeps its results, and brings back a string that was written.
    fn complete(&mut self) {
        self.push(Op::End, 0, &[]);
        self.run();
        if let Some((text, offset)) = self.text.take() {
            self.fetch(text, offset);
            // SAFETY: `begin` allocated it.
            unsafe { libc::free(text.address()) };
        }
    }

    #[inline(never)]
    #[unsafe(link_section = "llvm:noinline norecurse")]
    pub fn end(&mut self) -> i32 {
        if self.text.is_some() {
            self.complete();
        }
        let status = self.send(Call::Finish) as i32;
        self.request.free();
        status
    }
}
