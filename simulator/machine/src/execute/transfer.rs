//! Moves data between vector registers and memory whose bounds have been checked.

use simulator_isa::instruction::{Action, Field};
use simulator_isa::semantics::{Inputs, Vgpr, lanes};

use super::Space;
use super::poll::{Poll, Watched};
use crate::memory::Span;

/// Memory whose bounds have been checked. Values have 1, 2, 4 or 8 bytes.
pub(super) trait Backing {
    fn load(&self, lane: usize, address: u64, bytes: u32) -> u64;
    fn store(&mut self, lane: usize, address: u64, bytes: u32, value: u64);

    /// Returns the old value.
    fn update(&mut self, lane: usize, address: u64, bytes: u32, new: impl Fn(u64) -> u64) -> u64 {
        let old = self.load(lane, address, bytes);
        self.store(lane, address, bytes, new(old));
        old
    }
}

impl Backing for Span<'_> {
    #[inline(always)]
    fn load(&self, _: usize, address: u64, bytes: u32) -> u64 {
        Span::load(self, address, bytes)
    }

    #[inline(always)]
    fn store(&mut self, _: usize, address: u64, bytes: u32, value: u64) {
        Span::store(self, address, bytes, value);
    }

    fn update(&mut self, _: usize, address: u64, bytes: u32, new: impl Fn(u64) -> u64) -> u64 {
        Span::update(self, address, bytes, new)
    }
}

/// LDS.
impl Backing for Vec<u8> {
    #[inline(always)]
    fn load(&self, _: usize, address: u64, bytes: u32) -> u64 {
        let mut value = [0; 8];
        value[..bytes as usize].copy_from_slice(&self[address as usize..][..bytes as usize]);
        u64::from_le_bytes(value)
    }

    #[inline(always)]
    fn store(&mut self, _: usize, address: u64, bytes: u32, value: u64) {
        self[address as usize..][..bytes as usize]
            .copy_from_slice(&value.to_le_bytes()[..bytes as usize]);
    }
}

/// What some lanes do in one space.
#[derive(Clone, Copy)]
pub(super) struct Request<'a> {
    pub space: Space,
    pub active: u64,
    /// For each active lane, before `offset` is added and the space's mask applied.
    pub addresses: &'a [u64; 64],
    pub offset: u64,
    pub bytes: u32,
    pub action: Action,
}

impl Request<'_> {
    #[inline(always)]
    pub fn address(&self, lane: usize) -> u64 {
        self.addresses[lane].wrapping_add(self.offset) & self.space.mask()
    }
}

#[inline(always)]
pub(super) fn extend(value: u64, bytes: u32, signed: bool) -> u64 {
    if bytes < 4 {
        Field { shift: 0, bits: 8 * bytes as u8 }.extract(value as u32, signed).into()
    } else {
        value
    }
}

pub(super) fn apply(
    backing: &mut impl Backing,
    vgprs: &[Vgpr],
    poll: &mut Poll,
    request: &Request,
) {
    let Request { space, active, bytes, .. } = *request;
    if let Action::Atomic { semantics, data, old_to } = request.action {
        let registers = |vgpr: u16, words: usize| {
            vgprs.get(usize::from(vgpr)..usize::from(vgpr) + words).unwrap_or_default()
        };
        let data = [0, 1].map(|index| registers(data[index], semantics.sources[index + 1].words()));
        let old_to = old_to.map_or(&[][..], |to| registers(to, semantics.result.words()));
        let mut changed = false;
        for lane in lanes(active) {
            let (a, b) = (Vgpr::read(data[0], lane), Vgpr::read(data[1], lane));
            let new = |old| semantics.apply(&Inputs { values: [old, a, b], ..Inputs::default() }).0;
            let address = request.address(lane);
            let value = backing.update(lane, address, bytes, new);
            changed |= new(value) != value;
            poll.saw(Watched { space, address, bytes, value });
            Vgpr::write(old_to, lane, value);
        }
        return if changed { poll.acted() } else { poll.strongly_suspect() };
    }
    // The constants give the usual sizes loops of their own.
    for start in (0..bytes).step_by(8) {
        match bytes - start {
            4 => move_piece(backing, vgprs, poll, request, start, 4),
            8.. => move_piece(backing, vgprs, poll, request, start, 8),
            bytes => move_piece(backing, vgprs, poll, request, start, bytes),
        }
    }
}

/// Loads or stores at most 8 bytes of each lane, from `start` bytes into the value.
#[inline(always)]
fn move_piece(
    backing: &mut impl Backing,
    vgprs: &[Vgpr],
    poll: &mut Poll,
    request: &Request,
    start: u32,
    bytes: u32,
) {
    let registers = |first: u16| {
        &vgprs[usize::from(first) + start as usize / 4..][..bytes.div_ceil(4) as usize]
    };
    let places = lanes(request.active).map(|lane| (lane, request.address(lane) + u64::from(start)));
    match request.action {
        Action::Load { to, signed, half } => {
            let (to, space) = (registers(to), request.space);
            for (lane, address) in places {
                let value = backing.load(lane, address, bytes);
                if space != Space::Stack {
                    poll.saw(Watched { space, address, bytes, value });
                }
                let value = extend(value, bytes, signed);
                match half {
                    Some(half) if bytes < 4 => {
                        to[0].0[lane].update(|old| half.insert(old, value as u32))
                    }
                    _ => Vgpr::write(to, lane, value),
                }
            }
        }
        Action::Store { from, shift } => {
            let from = registers(from);
            for (lane, address) in places {
                backing.store(lane, address, bytes, Vgpr::read(from, lane) >> shift);
            }
        }
        Action::Atomic { .. } => unreachable!("an atomic operation is not split"),
    }
}
