//! The buffers through which device code calls the host.
//!
//! The protocol is the one that libomptarget serves. A *port* is a [`Header`], a [`Packet`] for
//! each lane of a wave, and two mailbox words, each written by one side only. While the words are
//! equal the port is the device's; while they differ it is the host's. A side hands the port over
//! by inverting its word, between 0 and 1.
//!
//! A call is a series of *exchanges*: the device fills its lanes' packets and hands the port over,
//! and the host reads them, perhaps writes an answer, and hands it back. [`Opcode`] says what the
//! exchanges of each call hold.

/// The global that the host fills in before any code of the image runs. An image without it makes
/// no calls. This is LLVM 22's; [`ClientLayout`](crate::llvm::ClientLayout) has every release's.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Client {
    /// The number of ports; zero until a host has filled this in.
    pub port_count: u32,
    /// The address of the host's mailbox words, a `u32` for each port.
    pub inbox: u64,
    /// The address of the device's mailbox words.
    pub outbox: u64,
    /// The address of the ports' headers.
    pub headers: u64,
    /// The address of the packets: those of the first port's lanes, then those of the second's.
    pub packets: u64,
    /// Room for the device's own use, which the host zeroes.
    pub locks: [u32; 128],
}

impl Client {
    /// The name of the global.
    pub const SYMBOL: &str = "__llvm_rpc_client";

    /// The client of an image that no host has connected to.
    pub const UNCONNECTED: Self =
        Self { port_count: 0, inbox: 0, outbox: 0, headers: 0, packets: 0, locks: [0; 128] };

    /// The client for `port_count` ports in the zeroed, 8-byte aligned buffer at address `buffer`.
    pub const fn new(buffer: u64, port_count: u32) -> Self {
        let mailbox_bytes = port_count as u64 * size_of::<u32>() as u64;
        let headers = buffer + 2 * mailbox_bytes;
        let packets = headers + port_count as u64 * size_of::<Header>() as u64;
        Self {
            port_count,
            inbox: buffer,
            outbox: buffer + mailbox_bytes,
            headers,
            packets,
            ..Self::UNCONNECTED
        }
    }

    /// The size of the buffer for `port_count` ports and waves of `wave_size` lanes.
    pub const fn buffer_bytes(port_count: u32, wave_size: u32) -> usize {
        Self::new(0, port_count).packets as usize
            + port_count as usize * wave_size as usize * size_of::<Packet>()
    }
}

/// What wakes a server that sleeps. Its addresses are those of an HSA signal's parts.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Doorbell {
    /// The address of a `u64` that counts calls: the device adds each, and the server takes it off. Zero if the server polls.
    pub count: u64,
    /// The address of a `u64`, or zero. Whoever raises the count from zero writes `event` there, and interrupts the host.
    pub mailbox: u64,
    /// The signal's event.
    pub event: u32,
}

/// What a wave writes when it begins a call.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Header {
    /// A bit for each lane that takes part. The host ignores the other lanes' packets.
    pub lanes: u64,
    /// The [`Opcode`].
    pub opcode: u32,
}

/// One lane's share of an exchange.
pub type Packet = [u64; 8];

/// The calls that gcnrt's runtime makes. libomptarget serves more.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opcode {
    /// Ends the program. The first exchange is empty, and word 0 of the second, which is not
    /// answered, is the status.
    Exit = LIBC | 1,
    /// Writes each lane's bytes to standard output, in one piece.
    ///
    /// A lane's packets, end to end, hold the length as a word and then the bytes. The call has as
    /// many exchanges as the longest lane needs. Word 0 of the last answer is the number of bytes
    /// written.
    WriteStdout = LIBC | 2,
    /// As [`WriteStdout`](Self::WriteStdout), to standard error.
    WriteStderr = LIBC | 3,
    /// Allocates device memory, in one exchange. Word 0 is the size, and then the address or zero.
    Allocate = LIBC | 10,
    /// Frees what [`Allocate`](Self::Allocate) gave, in one exchange. Word 0 is the address.
    Free = LIBC | 11,
    /// Flushes the host's streams, in one exchange. Word 0 is zero, for all of them, and then zero
    /// on success.
    Flush = LIBC | 19,
}

/// The range of opcodes that belongs to the C library.
const LIBC: u32 = (b'c' as u32) << 24;

/// The opcode, from libomptarget's own range, that calls a function of the host with the address of a
/// copy of each lane's bytes.
///
/// The bytes travel as for [`Opcode::WriteStdout`]. One more exchange follows, in which word 0 is the
/// function's address, and then its result.
pub const CALL_FUNCTION: u32 = (b'o' as u32) << 24;

impl Opcode {
    /// The call that a [`Header`] asks for, if it is one of these.
    pub fn from_raw(raw: u32) -> Option<Self> {
        use Opcode::*;
        [Exit, WriteStdout, WriteStderr, Allocate, Free, Flush]
            .into_iter()
            .find(|&opcode| opcode as u32 == raw)
    }
}

/// The name of a `u64` global: the most bytes that the image's heap may take, its static arena
/// included.
///
/// It is weak and all ones, for no limit. A link may define it, and a loader may patch it before
/// the first kernel. An image that has no heap may lack it.
pub const HEAP_LIMIT_SYMBOL: &str = "__gcnrt_heap_limit";

#[cfg(test)]
mod tests {
    use super::*;
    use core::mem::offset_of;

    #[test]
    fn layouts_are_those_of_libomptarget_22() {
        assert_eq!(size_of::<Client>(), 552);
        assert_eq!(offset_of!(Client, inbox), 8);
        assert_eq!(offset_of!(Client, locks), 40);
        assert_eq!((size_of::<Header>(), offset_of!(Header, opcode)), (16, 8));
        assert_eq!(size_of::<Packet>(), 64);
    }

    #[test]
    fn the_buffer_holds_mailboxes_then_headers_then_packets() {
        let client = Client::new(0x1000, 3);
        assert_eq!(
            [client.inbox, client.outbox, client.headers, client.packets],
            [0x1000, 0x100c, 0x1018, 0x1048]
        );
        assert_eq!(Client::buffer_bytes(3, 32), 0x48 + 3 * 32 * 64);
    }

    #[test]
    fn only_known_opcodes_decode() {
        assert_eq!(Opcode::from_raw(0x6300_000a), Some(Opcode::Allocate));
        assert_eq!(Opcode::from_raw(10), None);
    }
}
