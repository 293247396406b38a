//! The exchanges that a host call is made of.
//!
//! The host offers many ports but serves one call at a time, and always prefers the lowest port.
//! So all waves queue for the first: they are served in order, and only one of them polls the host.

use super::client::Client;
use super::link::Shared;
use crate::arch::{self, memory, sync, wave};
use crate::{config, debug};
use core::ptr::with_exposed_provenance_mut as at;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
use gcnrt_abi::hostcall::{Header, Opcode, Packet};

/// How long the host may take over an exchange that has a limit, before we conclude that nobody is serving.
const PATIENCE_SECONDS: u64 = 30;

/// The most lanes in one call. libomptarget 22 serves as many as the device's usual wave has, which on
/// Radeon processors is 32 even for a kernel that was compiled for 64.
const LANES: u32 = 32;

/// Whether the host has ever answered this image. It is read and written under the port's lock.
static IS_SERVED: AtomicU32 = AtomicU32::new(0);

/// The port, while this wave holds it and the host does not.
///
/// A `LEAF` one is for a function that must call no other, even to trap.
pub struct Port<const LEAF: bool = false>(Client);

impl<const LEAF: bool> Port<LEAF> {
    /// Makes one call for the active lanes of each half of the wave. They must stay together in `exchanges`.
    #[inline(always)]
    pub fn call<R>(opcode: u32, mut exchanges: impl FnMut(&mut Self) -> R) -> R {
        let shared = Shared::get();
        if !Client::OWN.is_connected() {
            Self::trap();
        }
        let (mut result, mut waiting) = (None, wave::active());
        while waiting != 0 {
            let is_next = wave::lane() / LANES == waiting.trailing_zeros() / LANES;
            waiting &= !wave::ballot(is_next);
            if is_next {
                result = Some(shared.lock.hold(|| {
                    Self::greet(shared.client());
                    exchanges(&mut Self::open(shared.client(), opcode))
                }));
            }
        }
        result.unwrap_or_else(|| Self::trap())
    }

    #[inline(always)]
    fn trap() -> ! {
        if LEAF { arch::trap_in_leaf() } else { arch::trap() }
    }

    /// Finds out whether anybody serves this image, by freeing nothing. A real call could not tell: its
    /// output may be blocked for any time, as by a pager. So may that of another device, whose server is the same.
    #[inline(always)]
    fn greet(client: Client) {
        if !LEAF && wave::first(IS_SERVED.load(Relaxed)) == 0 {
            let mut port = Self::open(client, Opcode::Free as u32);
            port.packet()[0] = 0;
            // A host that turns to another image is there too.
            port.hand_over(config::device_count() <= 1);
            IS_SERVED.store(1, Relaxed);
        }
    }

    /// Starts a call for the active lanes, which lie in one half of the wave and hold the lock.
    fn open(client: Client, opcode: u32) -> Self {
        let active = wave::active();
        let lanes = u64::from((active | active >> LANES) as u32);
        let header = Header { lanes, opcode };
        if wave::is_first() {
            // SAFETY: the last call waited for its answer, so the port is not the host's.
            unsafe { at::<Header>(client.field(|it| it.headers)).write(header) };
        }
        client.ring();
        Self(client)
    }

    /// This lane's packet: the next request, or the last answer.
    pub fn packet(&mut self) -> &mut Packet {
        // SAFETY: the port has a packet for each lane, which the host touches only in `exchange`.
        unsafe {
            &mut *at::<Packet>(self.0.field(|it| it.packets)).add((wave::lane() % LANES) as usize)
        }
    }

    /// Hands the port to the host, and waits to get it back.
    #[inline(always)]
    pub fn exchange(&mut self) {
        // A leaf's caller is about to trap anyway.
        while let Some(served) = self.hand_over(LEAF) {
            Self::move_call(self.0, served);
            self.0 = served;
        }
    }

    /// Takes a call to the port that the host serves since it loaded another image. The host changes ports only
    /// between calls, so it has seen nothing of this one but the doorbell.
    #[inline(always)]
    fn move_call(old: Client, served: Client) {
        // In quarters, to spare registers.
        let [from, to] = [old, served].map(|it| Self(it).packet().as_mut_ptr().cast::<[u64; 2]>());
        for quarter in 0..4 {
            // SAFETY: both are this lane's packets.
            unsafe { to.add(quarter).write(from.add(quarter).read()) };
        }
        if wave::is_first() {
            let [old, new] = [old, served].map(|it| at::<Header>(it.field(|it| it.headers)));
            // SAFETY: the host no longer looks at the one, and the lock has kept all waves from the other.
            unsafe { new.write(old.read()) };
        }
    }

    /// Gives the client that the host has turned to, if it will never answer.
    #[inline(always)]
    fn hand_over(&mut self, has_limit: bool) -> Option<Client> {
        // SAFETY: the host keeps both words for as long as the image is loaded.
        let [inbox, outbox] = [self.0.field(|it| it.inbox), self.0.field(|it| it.outbox)]
            .map(|address| unsafe { AtomicU32::from_ptr(at(address)) });
        let handed_over = wave::first(outbox.load(Relaxed)) ^ 1;
        // The host must find every lane's packet, and the header, once it sees the outbox change.
        sync::wave_barrier();
        memory::release_system();
        if wave::is_first() {
            outbox.store(handed_over, Relaxed);
        }

        let frequency = config::clock_frequency();
        let start = (has_limit || debug::assertions()).then(|| sync::steady_clock());
        let is_late =
            |start| sync::steady_clock().wrapping_sub(start) > PATIENCE_SECONDS * frequency;
        loop {
            // In this order, so that an answer from before the change is not missed.
            let served = if LEAF { self.0 } else { Shared::get().client() };
            if wave::first(inbox.load(Relaxed)) == handed_over {
                break;
            }
            if served != self.0 {
                return Some(served);
            }
            if start.is_some_and(is_late) {
                // There is nobody to give a message to.
                Self::trap();
            }
            sync::pause();
        }
        // Without this, the answer could be read from a cache line that is older than it.
        memory::acquire_system();
        None
    }
}
