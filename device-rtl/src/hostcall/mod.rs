//! What the device asks of the host: to write, to allocate, to call a function and to exit.
//!
//! Any lanes may call these, in any kernel or constructor. The active lanes of a wave make one call
//! together, each with its own arguments, and return when the host has acted. An image that nobody
//! serves traps in its first call. [`gcnrt_abi::hostcall`] describes the protocol.

mod client;
mod port;

use crate::arch::{self, wave};
use core::ptr::{self, NonNull};
use gcnrt_abi::hostcall::{CALL_FUNCTION, Opcode};
use port::Port;

/// One of the host's output streams.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stream {
    /// Standard output.
    Output,
    /// Standard error.
    Error,
}

/// Writes the first `len` of `bytes` in one piece, and says whether all were written.
pub fn write(stream: Stream, len: usize, mut bytes: impl Iterator<Item = u8>) -> bool {
    let mut written = 0;
    // A call has one opcode for the whole wave.
    for (turn, opcode) in
        [(Stream::Output, Opcode::WriteStdout), (Stream::Error, Opcode::WriteStderr)]
    {
        if stream == turn {
            written = <Port>::call(opcode as u32, |port| send(port, len, &mut bytes));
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
    const WORD: usize = size_of::<u64>();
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

/// Has the host write out what its streams have buffered, and says whether it could.
pub fn flush() -> bool {
    ask(Opcode::Flush, 0) == 0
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
