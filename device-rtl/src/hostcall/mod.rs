//! What the device asks of the host: to write, to allocate, to call a function and to exit.
//!
//! Any lanes may call these, in any kernel or constructor. The active lanes of a wave make one call
//! together, each with its own arguments, and return when the host has acted. An image that nobody
//! serves traps in its first call. [`gcnrt_abi::hostcall`] describes the protocol.

mod client;
mod link;
mod port;

use crate::arch::{self, wave};
use core::ptr::{self, NonNull};
use gcnrt_abi::hostcall::{CALL_FUNCTION, Opcode};
use gcnrt_abi::libc::{FileCall, Request};
use port::Port;

const WORD: usize = size_of::<u64>();

/// One of the host's output streams.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stream {
    /// Standard output.
    Output,
    /// Standard error.
    Error,
    /// A file, by the host's `FILE *`.
    File(usize),
}

/// Writes the first `len` of `bytes` in one piece, and says whether all were written.
pub fn write(stream: Stream, len: usize, mut bytes: impl Iterator<Item = u8>) -> bool {
    let opcode = match stream {
        Stream::Output => Opcode::WriteStdout as u32,
        Stream::Error => Opcode::WriteStderr as u32,
        Stream::File(_) => FileCall::Write as u32,
    };
    let mut written = 0;
    // A call has one opcode for the whole wave.
    let mut waiting = wave::active();
    while waiting != 0 {
        let turn = wave::read(opcode, waiting.trailing_zeros());
        waiting &= !wave::ballot(opcode == turn);
        if opcode == turn {
            written = <Port>::call(opcode, |port| {
                if let Stream::File(file) = stream {
                    swap_word(port, file as u64);
                }
                send(port, len, &mut bytes)
            });
        }
    }
    written == len as u64
}

/// Flushes the host's streams and writes to standard error, without calling any function.
#[inline(always)]
pub fn last_words(len: usize, mut bytes: impl Iterator<Item = u8>) {
    Port::<true>::call(Opcode::Flush as u32, |port| swap_word(port, 0));
    Port::<true>::call(Opcode::WriteStderr as u32, |port| send(port, len, &mut bytes));
}

#[inline(always)]
fn send<const LEAF: bool>(
    port: &mut Port<LEAF>,
    len: usize,
    bytes: &mut impl Iterator<Item = u8>,
) -> u64 {
    port.packet()[0] = len as u64;
    let (mut sent, mut words_taken) = (0, 1);
    loop {
        // The packets are in host memory, where a word costs no more to write than a byte.
        for word in port.packet().iter_mut().skip(words_taken).take((len - sent).div_ceil(WORD)) {
            let count = (len - sent).min(WORD);
            *word = (0..count)
                .zip(&mut *bytes)
                .fold(0, |word, (i, byte)| word | u64::from(byte) << (8 * i));
            sent += count;
        }
        port.exchange();
        // A lane that has finished stays for the others' exchanges: the answer comes with the last.
        if wave::ballot(sent < len) == 0 {
            return port.packet()[0];
        }
        words_taken = 0;
    }
}

/// Has the host call its `function` with the address of a copy of `bytes`, and gives the result.
#[inline(never)]
#[unsafe(link_section = "llvm:noinline norecurse cold \"gcnrt-few-registers\"")]
pub fn call(function: u64, bytes: &[u8]) -> u64 {
    <Port>::call(CALL_FUNCTION, |port| {
        send(port, bytes.len(), &mut bytes.iter().copied());
        swap_word(port, function)
    })
}

/// Makes any other call, and gives its answer.
///
/// # Safety
///
/// Only one lane may be active. The request must be what its opcode asks for, with room for the reply.
#[inline(never)]
#[unsafe(link_section = "llvm:noinline norecurse cold \"gcnrt-few-registers\"")]
pub unsafe fn request(request: &Request) -> u64 {
    <Port>::call(request.opcode, |port| {
        for parts in request.messages {
            let len = parts.iter().map(|part| part.len()).sum();
            send(port, len, &mut parts.iter().copied().flatten().copied());
        }
        if let Some(words) = request.words {
            port.packet()[..words.len()].copy_from_slice(&words);
            port.exchange();
        }
        let answer = port.packet()[0];
        if !request.reply.is_null() {
            // SAFETY: the caller vouches for the room.
            unsafe { receive(port, request.reply, answer as usize) };
        }
        if request.opcode == FileCall::Read as u32 {
            port.exchange();
        }
        answer
    })
}

/// Stores the `len` bytes of a message whose first packet has come.
///
/// # Safety
///
/// `to` must have room for them.
#[inline(always)]
unsafe fn receive(port: &mut Port, to: *mut u8, len: usize) {
    for (word, start) in (1..).zip((0..len).step_by(WORD)) {
        let place = word % port.packet().len();
        if place == 0 {
            port.exchange();
        }
        let bytes = port.packet()[place];
        for index in 0..(len - start).min(WORD) {
            // SAFETY: it is one of the `len`.
            unsafe { to.add(start + index).write((bytes >> (8 * index)) as u8) };
        }
    }
}

/// Has the host write out what its streams have buffered, and says whether it could.
pub fn flush() -> bool {
    flush_stream(0)
}

/// The same for one `FILE *` of the device's, unless that is null.
pub fn flush_stream(stream: usize) -> bool {
    ask(Opcode::Flush, stream as u64) == 0
}

/// Device memory, if the host has that much to give.
pub fn allocate(bytes: usize) -> Option<NonNull<u8>> {
    NonNull::new(ptr::with_exposed_provenance_mut(ask(Opcode::Allocate, bytes as u64) as usize))
}

/// Gives back what [`allocate`] gave.
///
/// # Safety
///
/// Nothing may use the memory afterwards.
pub unsafe fn free(memory: NonNull<u8>) {
    ask(Opcode::Free, memory.addr().get() as u64);
}

/// Ends the whole program.
pub fn exit(status: i32) -> ! {
    // libomptarget leaves by `quick_exit`, which would lose what is buffered.
    flush();
    exit_at_once(status)
}

/// The same, without flushing the host's streams.
pub fn exit_at_once(status: i32) -> ! {
    <Port>::call(Opcode::Exit as u32, |port| {
        port.exchange();
        port.packet()[0] = status as u64;
        port.exchange();
        arch::trap()
    })
}

/// A call with one word each way.
#[inline(never)]
#[unsafe(link_section = "llvm:noinline norecurse cold \"gcnrt-few-registers\"")]
fn ask(opcode: Opcode, request: u64) -> u64 {
    <Port>::call(opcode as u32, |port| swap_word(port, request))
}

#[inline(always)]
fn swap_word<const LEAF: bool>(port: &mut Port<LEAF>, request: u64) -> u64 {
    port.packet()[0] = request;
    port.exchange();
    port.packet()[0]
}
