//! Where the lanes of an access go: which cache lines, and which banks of LDS.

use simulator_isa::instruction::{Access, CachePolicy, MemoryOp};
use simulator_isa::semantics::{Vgpr, lanes};
use simulator_machine::{Piece, Registers, Space};

/// The size of a cache line. CDNA 2's first cache has half lines, and its second has these.
pub const LINE_BYTES: u64 = 128;

/// What some lanes do in one space.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub space: Space,
    pub access: Access,
    pub policy: CachePolicy,
    /// At least one.
    pub active: u64,
    pub bytes: u32,
    pub addresses: Addresses<'a>,
}

#[derive(Clone, Copy)]
pub(crate) enum Addresses<'a> {
    /// The first active lane's, and the step from each lane to the next: nothing, or what each moves.
    Ramp(u64, u32),
    /// Each lane's, and an offset for all.
    Each(&'a [u64; 64], u64),
}

/// Calls `visit` with what `op` is about to do, unless it will fault.
#[inline(always)]
pub(crate) fn requests(op: &MemoryOp, registers: &Registers, mut visit: impl FnMut(&Request)) {
    let active = registers.exec();
    if active == 0 {
        return;
    }
    let Ok((space, base, vgprs)) = registers.address_parts(&op.address) else {
        return of_pieces(&registers.pieces(op, active).unwrap_or_default(), op.policy, visit);
    };
    let (mut each, mut parts) = (None, [(Space::Global, 0), (Space::Lds, 0), (Space::Stack, 0)]);
    let ramp = ramp(vgprs, active, op.bytes).map(|(first, step)| (base.wrapping_add(first), step));
    if let Some((first, _)) = ramp {
        parts[space.unwrap_or(Space::of_flat(first)) as usize].1 = active;
    } else {
        let addresses = each.insert([base; 64]);
        for (vgpr, shift) in vgprs.iter().zip([0, 32]) {
            for (address, word) in addresses.iter_mut().zip(&vgpr.0) {
                *address = address.wrapping_add(u64::from(word.get()) << shift);
            }
        }
        match space {
            Some(space) => parts[space as usize].1 = active,
            None => lanes(active)
                .for_each(|lane| parts[Space::of_flat(addresses[lane]) as usize].1 |= 1 << lane),
        }
    }
    for (space, active) in parts.into_iter().filter(|part| part.1 != 0) {
        for transfer in [&op.first].into_iter().chain(&op.second) {
            let (offset, (first, step)) = (transfer.offset as u64, ramp.unwrap_or_default());
            let addresses = match &each {
                Some(each) => Addresses::Each(each, offset),
                None => Addresses::Ramp(first.wrapping_add(offset) & space.mask(), step),
            };
            let (access, MemoryOp { policy, bytes, .. }) = (transfer.action.access(), *op);
            visit(&Request { space, access, policy, active, bytes, addresses });
        }
    }
}

pub(crate) fn of_pieces(pieces: &[Piece], policy: CachePolicy, mut visit: impl FnMut(&Request)) {
    for piece in pieces.iter().filter(|piece| piece.active != 0) {
        let Piece { space, active, bytes, action, .. } = *piece;
        let addresses = Addresses::Each(&piece.addresses, 0);
        visit(&Request { space, access: action.access(), policy, active, bytes, addresses });
    }
}

/// Most accesses are one of the two kinds of ramp, which is quick to see. One that rises has no gap among its lanes.
#[inline(always)]
fn ramp(vgprs: &[Vgpr], active: u64, bytes: u32) -> Option<(u64, u32)> {
    let Some(low) = vgprs.first() else { return Some((0, 0)) };
    let is_one_run = (active >> active.trailing_zeros()).wrapping_add(1).count_ones() <= 1;
    let rising = low.ramp(active, bytes).filter(|_| is_one_run && !active.is_power_of_two());
    let (first, step) = rising.map(|it| (it, bytes)).or_else(|| Some((low.uniform(active)?, 0)))?;
    let high = vgprs.get(1).map_or(Some(0), |high| high.uniform(active))?;
    Some((u64::from(high) << 32 | u64::from(first), step))
}

/// Quicker than sorting, and seldom wrong about scattered lines.
fn may_repeat(lines: &[u64]) -> bool {
    let mut seen = [0u64; 256];
    lines.iter().any(|line| {
        let bit = line.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 50;
        let word = &mut seen[bit as usize / 64];
        std::mem::replace(word, *word | 1 << (bit % 64)) >> (bit % 64) & 1 != 0
    })
}

impl Request<'_> {
    pub fn lanes(&self) -> u32 {
        self.active.count_ones()
    }

    pub fn total_bytes(&self) -> u64 {
        u64::from(self.lanes() * self.bytes)
    }

    /// Whether all lanes are known to go to one place.
    pub fn is_uniform(&self) -> bool {
        matches!(self.addresses, Addresses::Ramp(_, 0))
    }

    /// Whether each lane's value follows that of the lane before, or is the same.
    pub fn is_ramp(&self) -> bool {
        matches!(self.addresses, Addresses::Ramp(..))
    }

    #[inline(always)]
    pub fn address(&self, lane: usize) -> u64 {
        match self.addresses {
            Addresses::Ramp(first, step) => {
                first.wrapping_add(u64::from(step * (lane as u32 - self.active.trailing_zeros())))
            }
            Addresses::Each(each, offset) => each[lane].wrapping_add(offset) & self.space.mask(),
        }
    }

    /// Makes `lines` the numbers of those that it touches in global memory, each once.
    #[inline(always)]
    pub fn lines(&self, lines: &mut Vec<u64>) {
        let span = |start: u64, bytes: u32| {
            start / LINE_BYTES..start.saturating_add(u64::from(bytes) - 1) / LINE_BYTES + 1
        };
        lines.clear();
        if let Addresses::Ramp(first, step) = self.addresses {
            return lines.extend(span(first, step * (self.lanes() - 1) + self.bytes));
        }
        for lane in lanes(self.active) {
            for line in span(self.address(lane), self.bytes) {
                if lines.last() != Some(&line) {
                    lines.push(line);
                }
            }
        }
        if !lines.is_sorted() && may_repeat(lines) {
            lines.sort_unstable();
            lines.dedup();
        }
    }

    /// The same for a wave's stacks, which start at the line `first`. Their words are interleaved: each lane's first, then
    /// each lane's second.
    pub fn stack_lines(&self, first: u64, wave_lanes: u32, lines: &mut Vec<u64>) {
        let lines_of_word = u64::from(wave_lanes) * 4 / LINE_BYTES;
        let halves = [self.active & 0xffff_ffff, self.active >> 32 << 32];
        lines.clear();
        for (half, active) in (0..).zip(halves) {
            for lane in lanes(active).take(if self.is_uniform() { 1 } else { 32 }) {
                let address = self.address(lane);
                let words = address / 4..(address + u64::from(self.bytes)).div_ceil(4);
                lines.extend(words.map(|word| first + word * lines_of_word + half));
            }
        }
        lines.sort_unstable();
        lines.dedup();
    }

    /// The cycles that LDS needs for it at the least, and those that conflicts add.
    ///
    /// In one cycle each bank gives one word, to as many lanes as would fill the banks. Lanes share a word that they load or
    /// store, but update it one after the other.
    pub fn bank_cycles(&self, banks: u32) -> (u32, u32) {
        let at_once = (banks / self.bytes.div_ceil(4).next_power_of_two()).max(1);
        let groups = (0..64).step_by(at_once as usize);
        let groups = groups.map(|first| self.active & u64::MAX >> (64 - at_once) << first);
        let (mut least, mut conflicts) = (0, 0);
        for group in groups.filter(|&group| group != 0) {
            least += 1;
            if !self.is_ramp() || self.access == Access::Atomic {
                conflicts += self.fullest_bank(group, banks) - 1;
            }
        }
        (least, conflicts)
    }

    fn fullest_bank(&self, group: u64, banks: u32) -> u32 {
        let words_of = |lane| {
            let first = (self.address(lane) / 4) as u32;
            first..first + self.bytes.div_ceil(4)
        };
        let (mut words, mut count) = ([0; 64], 0);
        let (mut owners, mut clashes) = ([u32::MAX; 64], false);
        for word in lanes(group).flat_map(words_of).take(64) {
            let owner = std::mem::replace(&mut owners[(word & (banks - 1)) as usize], word);
            if owner != word || self.access == Access::Atomic {
                clashes |= owner != u32::MAX;
                words[count] = word;
                count += 1;
            }
        }
        if !clashes {
            return 1;
        }
        let (words, mut wanted, mut last) = (&mut words[..count], [0; 64], None);
        words.sort_unstable();
        for &mut word in words {
            let is_shared = last.replace(word) == Some(word) && self.access != Access::Atomic;
            wanted[(word & (banks - 1)) as usize] += u32::from(!is_shared);
        }
        wanted.into_iter().fold(1, u32::max)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with<T>(bytes: u32, access: Access, address: fn(u64) -> u64, f: fn(&Request) -> T) -> T {
        let each = std::array::from_fn(|lane| address(lane as u64));
        let (policy, addresses) = (CachePolicy::default(), Addresses::Each(&each, 0));
        f(&Request { space: Space::Lds, access, policy, active: u64::MAX, bytes, addresses })
    }

    #[test]
    fn lines_are_counted_once() {
        let lines = |bytes, address| {
            with(bytes, Access::Read, address, |request| {
                let mut lines = Vec::new();
                request.lines(&mut lines);
                lines.len()
            })
        };
        assert_eq!(lines(8, |lane| 8 * lane), 4);
        assert_eq!(lines(8, |lane| 8 * lane + 4), 5);
        assert_eq!(lines(8, |lane| 2048 * lane), 64);
        assert_eq!(lines(4, |lane| lane % 2 * 4096 + 4 * (63 - lane)), 4);
    }

    #[test]
    fn banks_conflict_over_different_words_only() {
        let cycles = |bytes, access, address| with(bytes, access, address, |it| it.bank_cycles(32));
        assert_eq!(cycles(4, Access::Read, |lane| 4 * lane), (2, 0));
        assert_eq!(cycles(4, Access::Read, |lane| 132 * lane), (2, 0));
        assert_eq!(cycles(4, Access::Read, |lane| 128 * lane), (2, 62));
        assert_eq!(cycles(4, Access::Read, |lane| 128 * (lane % 2)), (2, 2));
        assert_eq!(cycles(8, Access::Write, |lane| 16 * lane), (4, 4));
        assert_eq!(cycles(16, Access::Read, |lane| 16 * lane), (8, 0));
        assert_eq!(cycles(4, Access::Read, |_| 0), (2, 0));
        assert_eq!(cycles(4, Access::Atomic, |_| 0), (2, 62));
    }

    #[test]
    fn the_same_place_in_each_stack_is_two_lines_for_each_word() {
        let lines = with(
            8,
            Access::Read,
            |_| 16,
            |request| {
                let mut lines = Vec::new();
                request.stack_lines(100, 64, &mut lines);
                lines
            },
        );
        assert_eq!(lines, [108, 109, 110, 111]);
    }
}
