//! The usual access to global memory, in which each lane's value follows its neighbour's. Its bounds are
//! checked once for the wave, and it moves as a block.

use simulator_isa::instruction::{Action, CachePolicy, Instruction, MemoryOp};
use simulator_isa::semantics::{Vgpr, vectorised};

use super::{Executor, Space, Wave};

/// As many of the first `active` lanes as have their values in line with the first one's.
#[inline(always)]
fn before_break(addresses: &Vgpr, active: u64, bytes: u32) -> u64 {
    let first = active.trailing_zeros() % 64;
    let origin = addresses.0[first as usize].get().wrapping_sub(bytes * first);
    let in_line = |lane: u32| {
        (lane >= first) & (addresses.0[lane as usize].get() == origin.wrapping_add(bytes * lane))
    };
    active & u64::MAX >> (64 - first - (0..64).map(|lane| u32::from(in_line(lane))).sum::<u32>())
}

/// Where some instructions last went. A wave's loop mostly strides over the whole grid, too far for the
/// host's processor to foresee.
#[derive(Default)]
pub(super) struct Strides([u64; 32]);

impl Strides {
    /// Where `op`, which now goes to `address`, is likely to go next.
    #[inline]
    fn next(&mut self, op: &MemoryOp, address: u64) -> u64 {
        // Neighbouring instructions are neighbours in memory too, and get places of their own.
        let place = std::ptr::from_ref(op).addr() / size_of::<Instruction>() % self.0.len();
        let last = std::mem::replace(&mut self.0[place], address);
        address.wrapping_add(address.wrapping_sub(last))
    }
}

/// A load or a store whose lanes may be in global memory.
struct Move<'a> {
    op: &'a MemoryOp,
    is_flat: bool,
    base: u64,
    /// The lanes' offsets from that, in one register or two.
    offsets: &'a [Vgpr],
    /// The registers from the first that holds data.
    data: &'a [Vgpr],
    is_store: bool,
}

impl Executor<'_> {
    /// Moves the data of the `active` lanes if they form one stretch, or two, as at the end of an array's row.
    /// Returns the lanes that are left to go one at a time.
    #[inline(always)]
    pub(super) fn move_contiguous(&mut self, wave: &mut Wave, op: &MemoryOp, active: u64) -> u64 {
        let (first, is_store) = match op.first.action {
            Action::Load { to, .. } if !wave.poll.is_watching() => (to, false),
            Action::Store { from, .. } => (from, true),
            _ => return active,
        };
        let Ok((space @ (None | Some(Space::Global)), base, offsets)) =
            wave.registers.address_parts(&op.address)
        else {
            return active;
        };
        let data = &wave.registers.vgprs[first.into()..];
        let access = Move { op, is_flat: space.is_none(), base, offsets, data, is_store };
        // The constants give whole waves and the usual sizes code of their own.
        const WAVE32: u64 = u32::MAX as u64;
        let moved = match (active, op.bytes) {
            (u64::MAX, 4) => self.move_stretch(&access, u64::MAX, 4),
            (u64::MAX, 8) => self.move_stretch(&access, u64::MAX, 8),
            (WAVE32, 4) => self.move_stretch(&access, WAVE32, 4),
            (WAVE32, 8) => self.move_stretch(&access, WAVE32, 8),
            (_, 4 | 8 | 16) => false,
            _ => return active,
        };
        let left = if moved { 0 } else { self.move_stretches(&access, active) };
        if left != active && is_store {
            wave.stores_in_flight = true;
            wave.poll.acted();
        } else if left != active && op.policy != CachePolicy::default() {
            wave.poll.suspect();
        }
        left
    }

    #[inline(never)]
    fn move_stretches(&mut self, access: &Move, mut active: u64) -> u64 {
        vectorised(
            #[inline(always)]
            || {
                for _ in 0..2 {
                    let stretch = before_break(&access.offsets[0], active, access.op.bytes);
                    // Lanes that share one address, or are scattered, are better off together.
                    if stretch.count_ones() < 2
                        || !self.move_stretch(access, stretch, access.op.bytes)
                    {
                        break;
                    }
                    active &= !stretch;
                }
                active
            },
        )
    }

    /// Returns false, having done nothing, unless the `active` lanes are neighbours, and their values are
    /// aligned and lie end to end in one allocation.
    #[inline(always)]
    fn move_stretch(&mut self, access: &Move, active: u64, bytes: u32) -> bool {
        let lanes = active.trailing_zeros() as usize..64 - active.leading_zeros() as usize;
        let Some(low) = access.offsets[0].ramp(active, bytes) else { return false };
        let Some(high) =
            (if let [_, high] = access.offsets { high.uniform(active) } else { Some(0) })
        else {
            return false;
        };
        let unmoved = access.base.wrapping_add(u64::from(high) << 32 | u64::from(low));
        let start = unmoved.wrapping_add_signed(access.op.first.offset.into());
        // A value of 8 bytes or more moves in pairs of words, so that those are never torn.
        if start.trailing_zeros() < bytes.min(8).ilog2()
            || access.is_flat && Space::of_flat(unmoved) != Space::Global
            || active.count_ones() as usize != lanes.len()
        {
            return false;
        }
        let length = lanes.len() as u64 * u64::from(bytes);
        let Some(span) = self.view.span(start..start.saturating_add(length), access.is_store)
        else {
            return false;
        };
        if lanes.start == 0 {
            span.prefetch(self.strides.next(access.op, start), length);
        }
        span.move_lanes(&access.data[..bytes as usize / 4], lanes, access.is_store);
        true
    }
}
