//! The usual access to global memory, in which each lane's value follows its neighbour's. Its bounds are
//! checked once for the wave, and it moves as a block.

use simulator_isa::instruction::{Action, CachePolicy, MemoryOp};
use simulator_isa::semantics::Vgpr;

use super::{Executor, Space, Wave};

/// The address of the first active lane, if the access is of whole words of global memory, and contiguous.
#[inline]
pub(super) fn start(
    space: Option<Space>,
    base: u64,
    vgprs: &[Vgpr],
    op: &MemoryOp,
    active: u64,
) -> Option<u64> {
    let (low, high) = vgprs.split_first().filter(|_| space.is_none_or(|it| it == Space::Global))?;
    let offset = low.ramp(active, op.bytes)?;
    let high = high.first().map_or(Some(0), |high| high.uniform(active))?;
    let address = base.wrapping_add(u64::from(high) << 32 | u64::from(offset));
    (space.is_some() || Space::of_flat(address) == Space::Global)
        .then(|| address.wrapping_add_signed(op.first.offset.into()))
}

/// Where some instructions last went. A wave's loop mostly strides over the whole grid, too far for the
/// host's processor to foresee.
#[derive(Default)]
pub(super) struct Strides([u64; 32]);

impl Strides {
    /// Where `op`, which now goes to `address`, is likely to go next.
    fn next(&mut self, op: &MemoryOp, address: u64) -> u64 {
        let hash = std::ptr::from_ref(op).addr().wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 59;
        let last = std::mem::replace(&mut self.0[hash], address);
        address.wrapping_add(address.wrapping_sub(last))
    }
}

impl Executor<'_> {
    /// Returns false, having done nothing, if the access has to go one lane at a time.
    pub(super) fn move_contiguous(
        &mut self,
        wave: &mut Wave,
        op: &MemoryOp,
        start: u64,
        active: u64,
    ) -> bool {
        let (first, is_store) = match op.first.action {
            Action::Load { to, .. } if !wave.poll.is_watching() => (to, false),
            Action::Store { from, .. } => (from, true),
            _ => return false,
        };
        let lanes = active.trailing_zeros() as usize..64 - active.leading_zeros() as usize;
        let bytes = lanes.len() as u64 * u64::from(op.bytes);
        // A value of 8 bytes or more moves in pairs of words, so that those are never torn.
        let alignment = match op.bytes {
            4 => 4,
            8 | 16 => 8,
            _ => return false,
        };
        if !start.is_multiple_of(alignment) || active.count_ones() as usize != lanes.len() {
            return false;
        }
        let next = self.strides.next(op, start);
        let Some(span) = self.view.span(start..start.saturating_add(bytes), is_store) else {
            return false;
        };
        span.prefetch_like(next);
        let vgprs = &wave.registers.vgprs[usize::from(first)..][..op.bytes as usize / 4];
        if is_store {
            span.store_lanes(vgprs, lanes);
            wave.stores_in_flight = true;
            wave.poll.acted();
        } else {
            span.load_lanes(vgprs, lanes);
            if op.policy != CachePolicy::default() {
                wave.poll.suspect();
            }
        }
        true
    }
}
