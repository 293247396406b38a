//! Where the lanes of a memory instruction are about to go.

use std::ops::Range;

use simulator_isa::instruction::{Action, MemoryOp};
use simulator_isa::semantics::{Vgpr, lanes};
use simulator_machine::{Registers, Space};

/// The addresses of an instruction's lanes, before its offsets.
pub(crate) enum Bases {
    Uniform(u64),
    Each(Box<[u64; 64]>),
}

/// The lanes that go to each space, by its number.
pub(crate) type Spaces = [u64; 3];

pub(crate) const SPACES: [Space; 3] = [Space::Global, Space::Lds, Space::Stack];

/// There is no answer if the instruction has only pieces, or is about to fault.
#[inline]
pub(crate) fn locate(op: &MemoryOp, registers: &Registers) -> Option<(Bases, Spaces)> {
    let (active, mut spaces) = (registers.exec(), [0; 3]);
    if active == 0 {
        return Some((Bases::Uniform(0), spaces));
    }
    let (space, base, vgprs) = registers.address_parts(&op.address).ok()?;
    let address = |lane: usize| base.wrapping_add(Vgpr::read(vgprs, lane));
    if vgprs.iter().all(|vgpr| vgpr.uniform(active).is_some()) {
        let address = address(active.trailing_zeros() as usize);
        spaces[space.unwrap_or(Space::of_flat(address)) as usize] = active;
        return Some((Bases::Uniform(address), spaces));
    }
    let mut addresses = Box::new([0; 64]);
    for lane in lanes(active) {
        addresses[lane] = address(lane);
        spaces[space.unwrap_or(Space::of_flat(addresses[lane])) as usize] |= 1 << lane;
    }
    Some((Bases::Each(addresses), spaces))
}

/// What some lanes do in one space.
pub(crate) struct Request<'a> {
    pub space: Space,
    pub active: u64,
    pub bases: &'a Bases,
    pub offset: i32,
    pub bytes: u32,
    pub action: Action,
    pub vgprs: &'a [Vgpr],
}

impl Request<'_> {
    #[inline]
    pub fn addresses(&self, lane: usize) -> Range<u64> {
        let base = match self.bases {
            Bases::Uniform(base) => *base,
            Bases::Each(bases) => bases[lane],
        };
        let start = base.wrapping_add_signed(self.offset.into()) & self.space.mask();
        start..start.saturating_add(self.bytes.into())
    }

    /// The byte that `lane` stores at `address`.
    pub fn stored(&self, lane: usize, address: u64) -> Option<u8> {
        let Action::Store { from, shift } = self.action else { return None };
        let offset = address.checked_sub(self.addresses(lane).start)? as usize;
        let word = self.vgprs.get(usize::from(from) + offset / 4)?.0[lane].get() >> shift;
        Some(word.to_le_bytes()[offset % 4])
    }

    /// Whether two lanes have the same data, or there is none to store.
    #[inline]
    pub fn stores_alike(&self, a: usize, b: usize) -> bool {
        let Action::Store { from, .. } = self.action else { return true };
        let vgprs = &self.vgprs[from.into()..][..self.bytes.div_ceil(4) as usize];
        vgprs.iter().all(|vgpr| vgpr.0[a] == vgpr.0[b])
    }
}
