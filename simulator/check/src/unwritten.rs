//! The bits of memory that are uninitialised, and how loads and stores move them to and from registers.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use simulator_isa::instruction::{Action, Field};
use simulator_isa::semantics::{Inputs, Semantics, Vgpr, lanes};
use simulator_machine::Space;

use crate::initialised::{Record, Records};
use crate::operands::{self, Register};
use crate::poison::{Origin, Poison, ShadowRegisters, WIDE_FILLS};
use crate::request::{Bases, Request};
use crate::results::Spoiling;
use crate::runs::Run;

/// The register in which the calling convention keeps the stack pointer.
pub(crate) const STACK_POINTER: u8 = 32;

/// Memory that knows which of its bits are poisoned. Accesses have at most 4 bytes.
pub(crate) trait Shadow {
    /// The bits, and the load that first read them if they have been copied here.
    fn load(&mut self, lane: usize, address: u64, bytes: u32) -> (u32, Option<Origin>);
    /// `to` describes the store itself.
    fn store(&mut self, lane: usize, to: Origin, bytes: u32, bits: u32, origin: Option<Origin>);
}

/// Memory that all lanes share, so that it can deal with many at once.
pub(crate) trait Shared: Shadow {
    /// Whether none of these bytes is poisoned. In doubt, some may be.
    fn is_clean(&mut self, addresses: Range<u64>) -> bool;
    /// Ends their poison, if it can do so at once.
    fn clean(&mut self, addresses: Range<u64>) -> bool;

    /// Deals with a load or a store that moves no poison, if this is one.
    #[inline]
    fn short_cut(
        &mut self,
        request: &Request,
        runs: &[Run],
        shadows: &mut ShadowRegisters,
    ) -> bool {
        let (active, vgprs) = (request.active, |first| {
            (0..request.bytes.div_ceil(4) as u16).map(move |it| operands::vgpr(first + it))
        });
        match request.action {
            Action::Load { to, half: None, .. }
                if runs.iter().all(|run| self.is_clean(run.1.clone())) =>
            {
                vgprs(to).for_each(|to| shadows.change(to, |poison| poison.lanes &= !active));
                true
            }
            Action::Store { from, .. }
                if vgprs(from).all(|from| shadows.among(from, active) == 0) =>
            {
                runs.iter().all(|run| self.clean(run.1.clone()))
            }
            _ => false,
        }
    }
}

/// A team's LDS.
pub(crate) struct Lds {
    bits: Vec<u8>,
    /// Where the poison came from that was last stored in a word, by the word's number.
    origins: FxHashMap<u64, Origin>,
}

impl Lds {
    pub fn new(bytes: usize) -> Self {
        Self { bits: vec![u8::MAX; bytes], origins: FxHashMap::default() }
    }
}

impl Shadow for Lds {
    #[inline]
    fn load(&mut self, _: usize, address: u64, bytes: u32) -> (u32, Option<Origin>) {
        let bytes = self.bits.iter().skip(address as usize).take(bytes as usize);
        let bits = bytes.rev().fold(0, |high, &byte| high << 8 | u32::from(byte));
        (bits, if bits == 0 { None } else { self.origins.get(&(address / 4)).copied() })
    }

    #[inline]
    fn store(&mut self, _: usize, to: Origin, bytes: u32, bits: u32, origin: Option<Origin>) {
        let bytes = self.bits.iter_mut().skip(to.address as usize).take(bytes as usize);
        bytes.zip(bits.to_le_bytes()).for_each(|(to, bits)| *to = bits);
        if let Some(origin) = origin.filter(|_| bits != 0) {
            self.origins.insert(to.address / 4, origin);
        }
    }
}

impl Shared for Lds {
    #[inline]
    fn is_clean(&mut self, addresses: Range<u64>) -> bool {
        let bits = self.bits.get(addresses.start as usize..addresses.end as usize);
        bits.is_some_and(|bits| bits.iter().fold(0, |any, bits| any | bits) == 0)
    }

    #[inline]
    fn clean(&mut self, addresses: Range<u64>) -> bool {
        self.bits
            .get_mut(addresses.start as usize..addresses.end as usize)
            .map(|bits| bits.fill(0))
            .is_some()
    }
}

/// Global memory. Only device allocations can be uninitialised, and a byte with any bit set counts as set.
pub(crate) struct Global<'a> {
    /// There are none if the host can write device memory unseen.
    records: Option<&'a Records>,
    /// The latest allocations, and their records.
    known: Vec<(Range<u64>, Option<Arc<Record>>)>,
    /// By the allocation's address.
    spoilings: BTreeMap<u64, Spoiling>,
}

impl<'a> Global<'a> {
    const REMEMBERED: usize = 8;

    pub fn new(records: Option<&'a Records>) -> Self {
        Self { records, known: Vec::new(), spoilings: BTreeMap::new() }
    }

    /// Forgets what it has looked up, if the host may have freed it.
    pub fn forget(&mut self) {
        self.known.clear();
    }

    pub fn take_spoilings(&mut self) -> impl Iterator<Item = Spoiling> + use<> {
        std::mem::take(&mut self.spoilings).into_values()
    }

    /// The record of `address`, and where the addresses end for which the answer is the same.
    #[inline]
    fn record(&mut self, address: u64) -> (Option<&Arc<Record>>, u64) {
        let Some(records) = self.records else { return (None, u64::MAX) };
        let known = self.known.iter().position(|(addresses, _)| addresses.contains(&address));
        if known.is_none() {
            self.known.truncate(Self::REMEMBERED - 1);
            self.known.insert(0, records.find(address));
        }
        let (addresses, record) = &self.known[known.unwrap_or(0)];
        (record.as_ref(), addresses.end)
    }
}

impl Shadow for Global<'_> {
    #[inline]
    fn load(&mut self, _: usize, address: u64, bytes: u32) -> (u32, Option<Origin>) {
        let Some(record) = self.record(address).0 else { return (0, None) };
        let unset = record.values.unset(address, bytes);
        let is_spoilt = unset != 0 && record.is_spoilt(address..address + u64::from(bytes));
        let origin = if is_spoilt { record.taint().load } else { None };
        (lanes(unset).fold(0, |bits, byte| bits | 0xff << (8 * byte)), origin)
    }

    fn store(&mut self, _: usize, to: Origin, bytes: u32, bits: u32, origin: Option<Origin>) {
        let Some(record) = self.record(to.address).0.cloned() else { return };
        let addresses = to.address..to.address + u64::from(bytes);
        let is_poisoned = bits << (32 - 8 * bytes) != 0;
        let load = origin.filter(|it| is_poisoned && it.is_computed && it.space == Space::Global);
        if let Some(load) = load {
            let spoiling = self.spoilings.entry(record.addresses().start).or_insert_with(|| {
                record.taint().load = Some(load);
                Spoiling { record: record.clone(), store: to, load, replaces_data: false }
            });
            spoiling.replaces_data |=
                record.has_values(addresses.clone()) && !record.is_spoilt(addresses.clone());
        }
        let unset = |byte: usize| u64::from(bits.to_le_bytes()[byte] == u8::MAX) << byte;
        record.values.mark(to.address, bytes, (0..4).map(unset).sum());
        record.mark_spoilt(addresses, load.is_some());
    }
}

impl Shared for Global<'_> {
    #[inline]
    fn is_clean(&mut self, addresses: Range<u64>) -> bool {
        let (record, end) = self.record(addresses.start);
        addresses.end <= end && record.is_none_or(|record| record.has_values(addresses))
    }

    #[inline]
    fn clean(&mut self, addresses: Range<u64>) -> bool {
        let (record, end) = self.record(addresses.start);
        (addresses.end <= end).then(|| record.inspect(|record| record.fill(addresses))).is_some()
    }
}

/// The stacks of a wave's lanes.
pub(crate) struct Stack {
    /// Nothing has written those that are beyond the end.
    words: Vec<Poison>,
    limit: usize,
    /// For each call in progress, where it returns to, and the words of the stack that were in use before it.
    calls: Vec<(u64, usize)>,
    /// The variables that those calls may reach: how many calls were in progress before, the number and the address.
    lent: Vec<(usize, u32, u64)>,
}

impl Stack {
    pub fn new(bytes: u32) -> Self {
        Self {
            words: Vec::new(),
            limit: bytes.div_ceil(4) as usize,
            calls: Vec::new(),
            lent: Vec::new(),
        }
    }

    pub fn call(&mut self, returns_to: u64, used_bytes: u32, lends: &[(u32, u64)]) {
        // A function that makes calls keeps its return address on the stack, so no chain of calls is longer.
        if self.calls.len() <= self.limit + 1 {
            self.lent.extend(
                lends.iter().map(|&(variable, address)| (self.calls.len(), variable, address)),
            );
            self.calls.push((returns_to, used_bytes.div_ceil(4) as usize));
        }
    }

    /// If the jump is a return, the callee's frame is uninitialised again.
    pub fn jump(&mut self, target: u64) {
        if let Some((_, words)) = self.calls.pop_if(|call| call.0 == target) {
            self.words.truncate(words);
            self.lent.truncate(self.lent.partition_point(|lent| lent.0 < self.calls.len()));
        }
    }

    /// Where the calls in progress return to, the latest first.
    pub fn returns(&self) -> impl Iterator<Item = u64> {
        self.calls.iter().rev().map(|call| call.0)
    }

    /// Where the callers have this variable, the latest first.
    pub fn lent(&self, variable: u32) -> impl Iterator<Item = u64> {
        self.lent.iter().rev().filter(move |lent| lent.1 == variable).map(|lent| lent.2)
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
    pub fn transfer(&mut self, request: &Request, here: Origin, shadows: &mut ShadowRegisters) {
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
            transfer(self, request, here, shadows, |_| None);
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

    fn store(&mut self, lane: usize, to: Origin, bytes: u32, bits: u32, origin: Option<Origin>) {
        for (address, field, shift) in parts(to.address, bytes) {
            if let Some(word) = self.word(address) {
                let origin = if bits == 0 { word.origin } else { origin };
                word.set(lane, field.insert(word.bits(lane), bits >> shift), origin);
            }
        }
    }
}

/// Moves poison as `request` moves values. `peek` reads the value that an atomic operation is about to update.
///
/// `first` describes the access of the wave's first lane, but its address is the one that origins count from.
pub(crate) fn transfer(
    shadow: &mut impl Shadow,
    request: &Request,
    first: Origin,
    shadows: &mut ShadowRegisters,
    mut peek: impl FnMut(u64) -> Option<u64>,
) {
    let (bytes, words) = (request.bytes.min(4), request.bytes.div_ceil(4) as u16);
    for lane in lanes(request.active) {
        let start = request.addresses(lane).start;
        let words = (0..words).map(|index| (index, start.wrapping_add(4 * u64::from(index))));
        let at = |address| Origin { thread: first.thread + lane as u32, address, ..first };
        let here = |address: u64| {
            Some(Origin { is_computed: false, ..at(address.wrapping_sub(first.address)) })
        };
        match request.action {
            Action::Load { to, signed, half } => words.for_each(|(index, address)| {
                let (bits, origin) = shadow.load(lane, address, bytes);
                let bits = Field { shift: 0, bits: 8 * bytes as u8 }.extract(bits, signed);
                shadows.change(operands::vgpr(to + index), |poison| {
                    let bits = half.map_or(bits, |half| half.insert(poison.bits(lane), bits));
                    poison.set(lane, bits, origin.or_else(|| here(address)));
                });
            }),
            Action::Store { from, shift } => words.for_each(|(index, address)| {
                let poison = shadows.of(operands::vgpr(from + index));
                shadow.store(lane, at(address), bytes, poison.bits(lane) >> shift, poison.origin);
            }),
            Action::Atomic { semantics, data, old_to } => {
                let old = join(words.clone().map(|(_, address)| shadow.load(lane, address, 4).0));
                let [a, b] = [0, 1].map(|at| {
                    let first = usize::from(data[at]);
                    first..first + semantics.sources[at + 1].words()
                });
                let bits = |vgpr: usize| shadows.of(operands::FIRST_VGPR + vgpr).bits(lane);
                let bits = [old, join(a.clone().map(bits)), join(b.clone().map(bits))];
                let loaded =
                    if old == 0 { None } else { shadow.load(lane, start, 4).1.or(here(start)) };
                if bits != [0; 3] {
                    let mut data = a
                        .clone()
                        .chain(b.clone())
                        .map(|vgpr| shadows.of(operands::FIRST_VGPR + vgpr));
                    let origin =
                        data.find(|it| it.bits(lane) != 0).and_then(|it| it.origin).or(loaded);
                    let origin = origin.map(|it| Origin {
                        is_computed: it.is_computed || first.is_computed,
                        ..it
                    });
                    let value =
                        |vgprs| Vgpr::read(request.vgprs.get(vgprs).unwrap_or_default(), lane);
                    let new =
                        updated(semantics, [peek(start).unwrap_or(0), value(a), value(b)], bits);
                    words.clone().for_each(|(index, address)| {
                        shadow.store(lane, at(address), 4, (new >> (32 * index)) as u32, origin);
                    });
                }
                for (to, (index, _)) in old_to.into_iter().cycle().zip(words) {
                    let to: Register = operands::vgpr(to + index);
                    shadows.change(to, |poison| {
                        poison.set(lane, (old >> (32 * index)) as u32, loaded)
                    });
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
