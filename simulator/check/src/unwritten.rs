//! The bits of memory that are uninitialised, and how loads and stores move them to and from registers.

use std::sync::Arc;

use simulator_isa::instruction::{Action, Field};
use simulator_isa::semantics::{Inputs, Semantics, Vgpr, lanes};

use crate::initialised::{Initialised, Records};
use crate::operands::{self, Register};
use crate::poison::{Origin, Poison, ShadowRegisters, WIDE_FILLS};
use crate::request::{Bases, Request};

/// The register in which the calling convention keeps the stack pointer.
pub(crate) const STACK_POINTER: u8 = 32;

/// Memory that knows which of its bits are poisoned. Accesses have at most 4 bytes.
pub(crate) trait Shadow {
    /// The bits, and the load that first read them if they have been copied here.
    fn load(&mut self, lane: usize, address: u64, bytes: u32) -> (u32, Option<Origin>);
    fn store(&mut self, lane: usize, address: u64, bytes: u32, bits: u32, origin: Option<Origin>);
}

/// A team's LDS.
pub(crate) struct Lds(Vec<u8>);

impl Lds {
    pub fn new(bytes: usize) -> Self {
        Self(vec![u8::MAX; bytes])
    }
}

impl Shadow for Lds {
    #[inline]
    fn load(&mut self, _: usize, address: u64, bytes: u32) -> (u32, Option<Origin>) {
        let bytes = self.0.iter().skip(address as usize).take(bytes as usize);
        (bytes.rev().fold(0, |high, &byte| high << 8 | u32::from(byte)), None)
    }

    #[inline]
    fn store(&mut self, _: usize, address: u64, bytes: u32, bits: u32, _: Option<Origin>) {
        let to = self.0.iter_mut().skip(address as usize).take(bytes as usize);
        to.zip(bits.to_le_bytes()).for_each(|(to, bits)| *to = bits);
    }
}

/// Global memory. Only device allocations can be uninitialised, and a byte with any bit set counts as set.
pub(crate) struct Global<'a> {
    /// There are none if the host can write device memory unseen.
    records: Option<&'a Records>,
    /// The latest allocations, and their records.
    known: Vec<(std::ops::Range<u64>, Option<Arc<Initialised>>)>,
}

impl<'a> Global<'a> {
    const REMEMBERED: usize = 8;

    pub fn new(records: Option<&'a Records>) -> Self {
        Self { records, known: Vec::new() }
    }

    /// Forgets what it has looked up, if the host may have freed it.
    pub fn forget(&mut self) {
        self.known.clear();
    }

    #[inline]
    fn record(&mut self, address: u64) -> Option<&Initialised> {
        let known = self.known.iter().position(|(addresses, _)| addresses.contains(&address));
        if known.is_none() {
            self.known.truncate(Self::REMEMBERED - 1);
            self.known.insert(0, self.records?.find(address));
        }
        self.known[known.unwrap_or(0)].1.as_deref()
    }
}

impl Shadow for Global<'_> {
    #[inline]
    fn load(&mut self, _: usize, address: u64, bytes: u32) -> (u32, Option<Origin>) {
        let unset = self.record(address).map_or(0, |record| record.unset(address, bytes));
        (lanes(unset).fold(0, |bits, byte| bits | 0xff << (8 * byte)), None)
    }

    #[inline]
    fn store(&mut self, _: usize, address: u64, bytes: u32, bits: u32, _: Option<Origin>) {
        let unset = |byte: usize| u64::from(bits.to_le_bytes()[byte] == u8::MAX) << byte;
        if let Some(record) = self.record(address) {
            record.mark(address, bytes, (0..4).map(unset).sum());
        }
    }
}

/// The stacks of a wave's lanes.
pub(crate) struct Stack {
    /// Nothing has written those that are beyond the end.
    words: Vec<Poison>,
    limit: usize,
    /// For each call in progress, where it returns to, and the words of the stack that were in use before it.
    calls: Vec<(u64, usize)>,
}

impl Stack {
    pub fn new(bytes: u32) -> Self {
        Self { words: Vec::new(), limit: bytes.div_ceil(4) as usize, calls: Vec::new() }
    }

    pub fn call(&mut self, returns_to: u64, used_bytes: u32) {
        // A function that makes calls keeps its return address on the stack, so no chain of calls is longer.
        if self.calls.len() <= self.limit + 1 {
            self.calls.push((returns_to, used_bytes.div_ceil(4) as usize));
        }
    }

    /// If the jump is a return, the callee's frame is uninitialised again.
    pub fn jump(&mut self, target: u64) {
        if let Some((_, words)) = self.calls.pop_if(|call| call.0 == target) {
            self.words.truncate(words);
        }
    }

    /// The word at `address`, unless the access is about to fault.
    #[inline]
    fn word(&mut self, address: u64) -> Option<&mut Poison> {
        let index = address as usize / 4;
        if (self.words.len()..self.limit).contains(&index) {
            self.words.resize(index + 1, Poison::UNWRITTEN);
        }
        self.words.get_mut(index)
    }

    /// Like [`transfer`], with a short cut for whole words that are at one offset and free of poison.
    pub fn transfer(&mut self, request: &Request, pc: u64, shadows: &mut ShadowRegisters) {
        let (active, addresses) = (request.active, request.addresses(0));
        let vgprs = matches!(request.bases, Bases::Uniform(_))
            && (addresses.start | addresses.end).is_multiple_of(4);
        let mut words = addresses.step_by(4).zip(0..);
        let done = vgprs
            && words.all(|(address, index)| match (self.word(address), request.action) {
                (Some(word), Action::Load { to, .. }) if word.lanes & active == 0 => {
                    shadows.change(operands::vgpr(to + index), |poison| poison.lanes &= !active);
                    true
                }
                (Some(word), Action::Store { from, .. }) => {
                    word.lanes &= !active;
                    shadows.among(operands::vgpr(from + index), active) == 0
                }
                _ => false,
            });
        if !done {
            transfer(self, request, pc, shadows, |_| None);
        }
    }
}

/// Splits an access into the parts of words that it touches: their address, their field, and their shift in the value.
fn parts(address: u64, bytes: u32) -> impl Iterator<Item = (u64, Field, u32)> {
    let (shift, bits) = (8 * (address % 4) as u8, 8 * bytes as u8);
    let first = bits.min(32 - shift);
    let rest = (address + 4, Field { shift: 0, bits: bits - first }, first.into());
    [(address, Field { shift, bits: first }, 0), rest].into_iter().filter(|part| part.1.bits > 0)
}

impl Shadow for Stack {
    fn load(&mut self, lane: usize, address: u64, bytes: u32) -> (u32, Option<Origin>) {
        parts(address, bytes).fold((0, None), |(bits, origin), (address, field, shift)| {
            let Some(word) = self.word(address) else { return (bits, origin) };
            (bits | field.extract(word.bits(lane), false) << shift, origin.or(word.origin))
        })
    }

    fn store(&mut self, lane: usize, address: u64, bytes: u32, bits: u32, origin: Option<Origin>) {
        for (address, field, shift) in parts(address, bytes) {
            if let Some(word) = self.word(address) {
                let origin = if bits == 0 { word.origin } else { origin };
                word.set(lane, field.insert(word.bits(lane), bits >> shift), origin);
            }
        }
    }
}

/// Moves poison as `request` moves values. `peek` reads the value that an atomic operation is about to update.
pub(crate) fn transfer(
    shadow: &mut impl Shadow,
    request: &Request,
    pc: u64,
    shadows: &mut ShadowRegisters,
    mut peek: impl FnMut(u64) -> Option<u64>,
) {
    let (bytes, words) = (request.bytes.min(4), request.bytes.div_ceil(4) as u16);
    for lane in lanes(request.active) {
        let start = request.addresses(lane).start;
        let words = (0..words).map(|index| (index, start.wrapping_add(4 * u64::from(index))));
        let here = Some(Origin { pc, lane, space: request.space, address: start });
        match request.action {
            Action::Load { to, signed, half } => words.for_each(|(index, address)| {
                let (bits, origin) = shadow.load(lane, address, bytes);
                let bits = Field { shift: 0, bits: 8 * bytes as u8 }.extract(bits, signed);
                shadows.change(operands::vgpr(to + index), |poison| {
                    let bits = half.map_or(bits, |half| half.insert(poison.bits(lane), bits));
                    poison.set(lane, bits, origin.or(here));
                });
            }),
            Action::Store { from, shift } => words.for_each(|(index, address)| {
                let poison = shadows.of(operands::vgpr(from + index));
                shadow.store(lane, address, bytes, poison.bits(lane) >> shift, poison.origin);
            }),
            Action::Atomic { semantics, data, old_to } => {
                let old = join(words.clone().map(|(_, address)| shadow.load(lane, address, 4).0));
                let [a, b] = [0, 1].map(|at| {
                    let first = usize::from(data[at]);
                    first..first + semantics.sources[at + 1].words()
                });
                let bits = |vgpr: usize| shadows.of(operands::FIRST_VGPR + vgpr).bits(lane);
                let bits = [old, join(a.clone().map(bits)), join(b.clone().map(bits))];
                if bits != [0; 3] {
                    let value =
                        |vgprs| Vgpr::read(request.vgprs.get(vgprs).unwrap_or_default(), lane);
                    let new =
                        updated(semantics, [peek(start).unwrap_or(0), value(a), value(b)], bits);
                    words.clone().for_each(|(index, address)| {
                        shadow.store(lane, address, 4, (new >> (32 * index)) as u32, None);
                    });
                }
                for (to, (index, _)) in old_to.into_iter().cycle().zip(words) {
                    let to: Register = operands::vgpr(to + index);
                    shadows
                        .change(to, |poison| poison.set(lane, (old >> (32 * index)) as u32, here));
                }
            }
        }
    }
}

fn join(words: impl DoubleEndedIterator<Item = u32>) -> u64 {
    words.rev().fold(0, |high, word| high << 32 | u64::from(word))
}

/// The poisoned bits of what an atomic operation stores, given its operands and theirs.
fn updated(semantics: &Semantics, values: [u64; 3], bits: [u64; 3]) -> u64 {
    let result = |values| semantics.apply(&Inputs { values, ..Inputs::default() }).0;
    let filled = |fill: u64| std::array::from_fn(|at| values[at] & !bits[at] | fill & bits[at]);
    WIDE_FILLS.iter().fold(0, |changed, &fill| changed | result(filled(fill)) ^ result(values))
}
