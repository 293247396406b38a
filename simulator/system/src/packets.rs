//! The packet processor. It takes a queue's packets one after the other, which their barrier bits always allow.

use std::time::Duration;

use gcnrt_abi::dispatch::DispatchPacket;
use hsa_sys::{Condition, Header, PacketType};
use simulator::Memory;

use crate::Failure;

/// The size of a packet.
pub const PACKET_BYTES: u64 = 64;

// The formats of AMD's own packets.
const CACHE_COMMANDS: u8 = 1;
const BARRIER_ON_VALUE: u8 = 2;

/// What the packet processor needs of a queue. The two doors keep their indices and signals differently.
pub trait Queue {
    /// Why it gives up.
    type Error: From<Failure>;

    /// Whether it is to take no more packets.
    fn is_stopped(&self) -> bool;
    /// Waits until the doorbell has announced the packet with this index, and returns the packet's address.
    /// There is none if the queue has been stopped.
    fn next(&self, index: u64) -> Result<Option<u64>, Self::Error>;
    /// Refuses a barrier whose reserved fields are set, if it is strict about that.
    fn reserved_fields_are_set(&self) -> Result<(), Self::Error>;
    /// Runs the kernel of the packet at `address`.
    fn dispatch(
        &self,
        index: u64,
        address: u64,
        packet: &DispatchPacket,
    ) -> Result<(), Self::Error>;
    /// Forgets the code that it has fetched, for the host has loaded more.
    fn invalidate_caches(&self) {}
    /// A signal's value.
    fn load(&self, signal: u64) -> Result<i64, Self::Error>;
    /// Passes a moment, which may end early if `signal` changes. It is the latest of so many in a row.
    fn pause(&self, signal: u64, count: u32);
    /// Moves the read index past the packet, and decrements `signal` unless that is zero. The packet was begun when the
    /// [clock](simulator::clock) read `started`.
    fn retire(&self, index: u64, signal: u64, started: u64) -> Result<(), Self::Error>;
}

/// Takes packets until the queue is stopped or one fails. As on a GPU, a failed packet never completes.
pub fn serve<Q: Queue>(queue: &Q, memory: &Memory) -> Result<(), Q::Error> {
    let mut index = 0;
    while let Some(address) = queue.next(index)? {
        // Its writer sets the header last, and may be slower than that of a later packet, who has rung.
        let Some(packet) = Packet::read(memory, address)? else {
            nap(5);
            continue;
        };
        let started = simulator::clock();
        match (packet.kind(), packet.0[2]) {
            (PacketType::KERNEL_DISPATCH, _) => {
                queue.dispatch(index, address, &DispatchPacket::from_bytes(&packet.0))?
            }
            (PacketType::BARRIER_AND | PacketType::BARRIER_OR, _) => barrier(queue, &packet)?,
            (PacketType::VENDOR_SPECIFIC, BARRIER_ON_VALUE) => barrier_on_value(queue, &packet)?,
            (PacketType::VENDOR_SPECIFIC, CACHE_COMMANDS) => queue.invalidate_caches(),
            (other, _) => return Err(Failure::PacketType(other.0).into()),
        }
        if queue.is_stopped() {
            break;
        }
        let cleared = |word| word & !u64::from(u16::MAX) | u64::from(Header::EMPTY.0);
        memory.update(address, false, cleared).map_err(Failure::from)?;
        queue.retire(index, packet.wide(56), started)?;
        index += 1;
    }
    Ok(())
}

/// Sleeps for a time that grows with the number of naps in a row.
pub fn nap(count: u32) {
    std::thread::sleep(Duration::from_micros(10) * count.clamp(1, 100));
}

fn barrier<Q: Queue>(queue: &Q, packet: &Packet) -> Result<(), Q::Error> {
    if packet.wide(0) >> 16 != 0 || packet.wide(48) != 0 {
        queue.reserved_fields_are_set()?;
    }
    let signals = (1..=5).map(|word| packet.wide(8 * word)).filter(|&signal| signal != 0);
    let signals = Vec::from_iter(signals);
    match packet.kind() {
        PacketType::BARRIER_AND => {
            signals.chunks(1).try_for_each(|one| wait(queue, one, |value| value == 0))
        }
        _ => wait(queue, &signals, |value| value == 0),
    }
}

fn barrier_on_value<Q: Queue>(queue: &Q, packet: &Packet) -> Result<(), Q::Error> {
    let (signal, operand, mask) = (packet.wide(8), packet.wide(16) as i64, packet.wide(24) as i64);
    let holds = |value: i64| match Condition(packet.word(32)) {
        Condition::EQ => value & mask == operand,
        Condition::NE => value & mask != operand,
        Condition::LT => value & mask < operand,
        _ => value & mask >= operand,
    };
    if signal == 0 { Ok(()) } else { wait(queue, &[signal], holds) }
}

/// Waits until one of `signals` has a value for which `holds`, or the queue is stopped.
fn wait<Q: Queue>(queue: &Q, signals: &[u64], holds: impl Fn(i64) -> bool) -> Result<(), Q::Error> {
    let mut count = 0u32;
    while !queue.is_stopped() {
        for &signal in signals {
            if holds(queue.load(signal)?) {
                return Ok(());
            }
        }
        count = count.saturating_add(1);
        queue.pause(signals.first().copied().unwrap_or(0), count);
    }
    Ok(())
}

struct Packet([u8; PACKET_BYTES as usize]);

impl Packet {
    /// The one at `address`, unless its writer has not finished.
    fn read(memory: &Memory, address: u64) -> Result<Option<Self>, Failure> {
        if Header(memory.load(address, 4)? as u16).kind() == PacketType::INVALID {
            return Ok(None);
        }
        let mut packet = Self([0; _]);
        memory.read(address, &mut packet.0)?;
        Ok(Some(packet))
    }

    fn kind(&self) -> PacketType {
        Header(self.word(0) as u16).kind()
    }

    fn word(&self, offset: usize) -> u32 {
        u32::from_le_bytes(self.0.as_chunks().0[offset / 4])
    }

    fn wide(&self, offset: usize) -> u64 {
        u64::from_le_bytes(self.0.as_chunks().0[offset / 8])
    }
}
