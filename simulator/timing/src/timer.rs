//! Moves a wave's clock on as it executes, and passes its accesses through the card's caches.

use gcnrt_abi::processor::{Family, Processor};
use rustc_hash::FxHashMap;
use simulator_isa::instruction::{Access, Action, Address, CachePolicy, Control, MemoryOp, Wait};
use simulator_isa::opcode::Level;
use simulator_isa::semantics::lanes;
use simulator_machine::Space;

use crate::atomics::Queues;
use crate::cache::Cache;
use crate::card::Card;
use crate::class::Cycles;
use crate::footprint::{LINE_BYTES, Request};
use crate::load::Stall;
use crate::model::{Asker, Lines, Route};
use crate::wave::{Counter, Pending, WaveClock};

/// What one host thread has seen of the parts that compute units share.
#[derive(Default)]
pub(crate) struct Shared {
    pub moved: Lines,
    pub atomics: Queues,
    /// The cycles that waves have waited for the instruction at each address.
    pub blame: FxHashMap<u64, u64>,
}

impl Shared {
    #[inline(always)]
    pub fn blame(&mut self, held: Option<(u64, u64)>) {
        if let Some((cause, cycles)) = held {
            *self.blame.entry(cause).or_default() += cycles;
        }
    }
}

/// A compute unit's own caches.
pub(crate) struct OwnCaches {
    vector: Cache,
    scalar: Cache,
}

impl OwnCaches {
    pub fn new(card: &Card) -> Self {
        Self {
            vector: Cache::new(card.caches[0].bytes, false),
            scalar: Cache::new(16 << 10, false),
        }
    }
}

/// The running wave, at the instruction that it is about to execute.
pub(crate) struct Timer<'a> {
    pub card: &'static Card,
    pub processor: &'static Processor,
    pub route: &'a Route<'a>,
    pub own: &'a OwnCaches,
    pub asker: Asker,
    pub wave: &'a mut WaveClock,
    pub shared: &'a mut Shared,
    pub lanes: u32,
    pub address: u64,
}

impl WaveClock {
    /// Issues the instruction at these addresses.
    #[inline(always)]
    pub fn issue(&mut self, address: u64, end: u64, cycles: Cycles, card: &Card) {
        let has_branched = std::mem::replace(&mut self.next, end) != address;
        self.now += u64::from(cycles.issue + if has_branched { card.alu.branch } else { 0 });
        for (sum, busy) in self.load.alus.iter_mut().zip(cycles.busy) {
            *sum += u64::from(busy);
        }
    }
}

impl Timer<'_> {
    #[inline(always)]
    fn begin(&mut self, counter: Counter, until: u64, stall: Stall) {
        let held = self.wave.begin(counter, Pending { until, stall, cause: self.address });
        self.shared.blame(held);
    }

    #[inline(always)]
    fn wait(&mut self, counter: Counter, most: Option<u8>) {
        self.shared.blame(most.and_then(|most| self.wave.wait(counter, most.into())));
    }

    #[inline(always)]
    pub fn control(&mut self, control: &Control) {
        match *control {
            Control::Wait(Wait { loads, stores, lds, .. }) => {
                self.wait(Counter::Loads, loads);
                self.wait(Counter::Stores, stores);
                self.wait(Counter::LdsAndScalar, lds);
            }
            // A wave keeps its place until its stores are done.
            Control::End => {
                [Counter::Loads, Counter::Stores].into_iter().for_each(|it| self.wait(it, Some(0)))
            }
            Control::Barrier { .. } => self.wave.barrier = self.address,
            Control::Cache(effect, _) if effect.level != Level::Scalar => {
                if effect.invalidates {
                    self.own.vector.clear();
                }
                if effect.writes_back {
                    let until = self.wave.now + u64::from(self.card.path.store_latency);
                    self.begin(Counter::Loads, until, Stall::Memory);
                }
            }
            _ => {}
        }
    }

    /// Fetching the kernel's arguments and its packet is part of a launch's overhead.
    pub fn scalar_load(&mut self, address: u64, is_launchs: bool) {
        let mut latency = self.card.path.scalar_latency;
        if !is_launchs {
            let (own, line) = (Some(&self.own.scalar), address / LINE_BYTES);
            latency += self.route.load(own, line, &self.asker, &mut self.shared.moved).0
                - self.card.caches[0].latency;
        }
        self.begin(Counter::LdsAndScalar, self.wave.now + u64::from(latency), Stall::Memory);
    }

    /// An access to LDS, or a move between lanes that goes through it.
    #[inline(always)]
    pub fn lds(&mut self, cycles: u32) -> Pending {
        self.wave.load.lds += u64::from(cycles);
        self.wave.lds_free = self.wave.lds_free.max(self.wave.now) + u64::from(cycles);
        let until = self.wave.lds_free + u64::from(self.card.path.lds_latency);
        Pending { until, stall: Stall::Lds, cause: self.address }
    }

    /// An access to global memory or the stack, which touches these `lines`.
    #[inline(always)]
    pub fn memory(&mut self, request: &Request, lines: &[u64], swaps: bool) -> Pending {
        let (path, start) = (&self.card.path, self.wave.first_cache_free.max(self.wave.now));
        let (asker, moved) = (Asker { now: start, ..self.asker }, &mut self.shared.moved);
        let (latency, misses, stall) = match request.access {
            Access::Read => {
                let own =
                    Some(&self.own.vector).filter(|_| !gets_round(request.policy, self.processor));
                let (mut latency, mut misses) = (0, 0);
                for &line in lines {
                    let (cycles, level) = self.route.load(own, line, &asker, moved);
                    (latency, misses) = (latency.max(cycles), misses + u32::from(level > 0));
                }
                (latency, misses, Stall::Memory)
            }
            Access::Write => {
                lines.iter().for_each(|&line| self.route.store(line, &asker, moved));
                (path.store_latency, lines.len() as u32, Stall::Memory)
            }
            Access::Atomic => {
                // A swap that depends on the one before must wait for that one's answer.
                let each = if swaps {
                    path.atomic_latency
                } else {
                    path.atomic_interval * repeats(request)
                };
                for &line in lines {
                    self.route.store(line, &asker, moved);
                    self.shared.atomics.add(line, each.into());
                }
                (path.atomic_latency, lines.len() as u32, Stall::Atomics)
            }
        };
        moved[0] += lines.len() as u64;
        let is_dense = request.bytes <= 4 && (request.is_ramp() || request.space == Space::Stack);
        let by_lanes = self.lanes / if is_dense { path.dense_lanes } else { path.other_lanes };
        let cycles = by_lanes.max(lines.len() as u32).max(misses * path.fill);
        self.wave.load.first_cache += u64::from(cycles);
        self.wave.first_cache_free = start + u64::from(cycles);
        // The latency was measured with the shortest access.
        let until = start + u64::from(latency + cycles - by_lanes.min(self.card.alu.issue));
        Pending { until, stall, cause: self.address }
    }

    /// Counts `op` as outstanding until `done`.
    #[inline(always)]
    pub fn outstanding(&mut self, op: &MemoryOp, done: Pending) {
        let returns =
            matches!(op.first.action, Action::Load { .. } | Action::Atomic { old_to: Some(_), .. });
        let vector = if returns || self.processor.generation() < 10 {
            Counter::Loads
        } else {
            Counter::Stores
        };
        let (by_vector, by_lds) = match op.address {
            Address::Flat(_) => (true, true),
            Address::Lds(_)
            | Address::LdsByM0 { .. }
            | Address::Scalar { .. }
            | Address::ScalarBuffer { .. } => (false, true),
            _ => (true, false),
        };
        if by_vector {
            self.begin(vector, done.until, done.stall);
        }
        if by_lds {
            // A flat store to global memory leaves this counter once its address is known.
            let until =
                if returns || done.stall == Stall::Lds { done.until } else { self.wave.now };
            self.begin(Counter::LdsAndScalar, until, done.stall);
        }
    }

    pub fn lane_move(&mut self, cycles: u32) {
        let done = self.lds(cycles);
        self.begin(Counter::LdsAndScalar, done.until, done.stall);
    }
}

/// Whether a load must not be answered by the compute unit's cache. On gfx94x, `glc` only names the team's scope.
#[inline(always)]
fn gets_round(policy: CachePolicy, processor: &Processor) -> bool {
    policy.sc1 || policy.glc && processor.family != Family::Gfx94
}

/// How many lanes update the same word, on average.
fn repeats(request: &Request) -> u32 {
    let mut addresses = Vec::from_iter(lanes(request.active).map(|lane| request.address(lane)));
    addresses.sort_unstable();
    addresses.dedup();
    request.lanes() / addresses.len() as u32
}
