//! Moves a wave's clock on as it executes, and passes its accesses through the card's caches.

use gcnrt_abi::processor::{Family, Processor};
use rustc_hash::FxHashMap;
use simulator_isa::instruction::{Access, Action, Address, CachePolicy, Control, MemoryOp, Wait};
use simulator_isa::opcode::{Level, Opcode, Shape, Stem};
use simulator_isa::semantics::lanes;
use simulator_machine::Space;

use crate::atomics::Queues;
use crate::cache::Cache;
use crate::card::Card;
use crate::footprint::{LINE_BYTES, Request};
use crate::load::Stall;
use crate::model::{Asker, Lines, Route};
use crate::stretch::{Halt, Stretch};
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

/// Where the running wave is on the card.
pub(crate) struct Seat<'a> {
    pub card: &'static Card,
    pub processor: &'static Processor,
    pub lanes: u32,
    pub route: Route<'a>,
    pub asker: Asker,
    pub first_stack_line: u64,
}

/// The running wave, at the instruction that it has just issued.
pub(crate) struct Timer<'a> {
    pub seat: &'a Seat<'a>,
    pub own: &'a OwnCaches,
    pub wave: &'a mut WaveClock,
    pub shared: &'a mut Shared,
    pub address: u64,
}

impl WaveClock {
    /// Issues a stretch's first instruction.
    #[inline(always)]
    pub fn enter(&mut self, stretch: &Stretch, card: &Card) {
        let has_branched =
            std::mem::replace(&mut self.next, stretch.addresses.end) != stretch.addresses.start;
        self.now += u64::from(stretch.first + if has_branched { card.alu.branch } else { 0 });
        for (sum, busy) in self.load.alus.iter_mut().zip(stretch.busy) {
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

    /// Issues the instructions up to this one, and does what it says.
    #[inline(never)]
    pub fn halt(&mut self, &Halt { after, address, control }: &Halt) {
        (self.wave.now, self.address) = (self.wave.now + u64::from(after), address);
        let Some(control) = control else {
            let done = self.lds(self.seat.lanes / 32);
            return self.begin(Counter::LdsAndScalar, done.until, done.stall);
        };
        match control {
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
                    let until = self.wave.now + u64::from(self.seat.card.path.store_latency);
                    self.begin(Counter::Loads, until, Stall::Memory);
                }
            }
            _ => {}
        }
    }

    /// Fetching the kernel's arguments and its packet is part of a launch's overhead.
    pub fn scalar_load(&mut self, address: u64, is_launchs: bool) {
        let mut latency = self.seat.card.path.scalar_latency;
        if !is_launchs {
            let (own, line) = (Some(&self.own.scalar), address / LINE_BYTES);
            latency += self
                .seat
                .route
                .load(
                    own,
                    line,
                    &Asker { now: self.wave.now, ..self.seat.asker },
                    &mut self.shared.moved,
                )
                .0
                - self.seat.card.caches[0].latency;
        }
        self.begin(Counter::LdsAndScalar, self.wave.now + u64::from(latency), Stall::Memory);
    }

    /// An access to LDS, or a move between lanes that goes through it.
    #[inline(always)]
    pub fn lds(&mut self, cycles: u32) -> Pending {
        self.wave.load.lds += u64::from(cycles);
        self.wave.lds_free = self.wave.lds_free.max(self.wave.now) + u64::from(cycles);
        let until = self.wave.lds_free + u64::from(self.seat.card.path.lds_latency);
        Pending { until, stall: Stall::Lds, cause: self.address }
    }

    /// An access to global memory or the stack, which touches these `lines`.
    #[inline(never)]
    pub fn memory(&mut self, request: &Request, lines: &[u64], opcode: Option<Opcode>) -> Pending {
        if request.access != Access::Read && request.is_uniform() {
            self.follow_lock(request, opcode);
        }
        let (path, start) = (&self.seat.card.path, self.wave.first_cache_free.max(self.wave.now));
        let (asker, moved) = (Asker { now: start, ..self.seat.asker }, &mut self.shared.moved);
        if !request.is_ramp() {
            self.seat.route.prepare(lines);
        }
        let (latency, misses, stall) = match request.access {
            Access::Read => {
                let own = Some(&self.own.vector)
                    .filter(|_| !gets_round(request.policy, self.seat.processor));
                let (mut latency, mut misses) = (0, 0);
                for &line in lines {
                    let (cycles, level) = self.seat.route.load(own, line, &asker, moved);
                    (latency, misses) = (latency.max(cycles), misses + u32::from(level > 0));
                }
                (latency, misses, Stall::Memory)
            }
            Access::Write => {
                lines.iter().for_each(|&line| self.seat.route.store(line, &asker, moved));
                (path.store_latency, lines.len() as u32, Stall::Memory)
            }
            Access::Atomic => {
                // A swap that depends on the one before must wait for that one's answer.
                let each = if opcode.is_some_and(Opcode::compares_and_swaps) {
                    path.atomic_latency
                } else {
                    path.atomic_interval * repeats(request)
                };
                for &line in lines {
                    self.seat.route.store(line, &asker, moved);
                    self.shared.atomics.add(line, each.into());
                }
                (path.atomic_latency, lines.len() as u32, Stall::Atomics)
            }
        };
        moved[0] += lines.len() as u64;
        let is_dense = request.bytes <= 4 && (request.is_ramp() || request.space == Space::Stack);
        let by_lanes = self.seat.lanes / if is_dense { path.dense_lanes } else { path.other_lanes };
        let cycles = by_lanes.max(lines.len() as u32).max(misses * path.fill);
        self.wave.load.first_cache += u64::from(cycles);
        self.wave.first_cache_free = start + u64::from(cycles);
        // The latency was measured with the shortest access.
        let until = start + u64::from(latency + cycles - by_lanes.min(self.seat.card.alu.issue));
        Pending { until, stall, cause: self.address }
    }

    /// A wave that swaps a word, and later writes it in another way, is taken to have held a lock meanwhile.
    fn follow_lock(&mut self, request: &Request, opcode: Option<Opcode>) {
        let address = request.address(request.active.trailing_zeros() as usize);
        if opcode.is_some_and(|it| {
            it.compares_and_swaps() || matches!(it.shape(), Shape::Atomic(Stem::Swap, ..))
        }) {
            self.wave.lock = Some((address, self.wave.now));
        } else if let Some((_, since)) = self.wave.lock.take_if(|it| it.0 == address) {
            self.shared.atomics.add(address / LINE_BYTES, self.wave.now - since);
        }
    }

    /// Counts `op` as outstanding until `done`.
    #[inline(always)]
    pub fn outstanding(&mut self, op: &MemoryOp, done: Pending) {
        let returns =
            matches!(op.first.action, Action::Load { .. } | Action::Atomic { old_to: Some(_), .. });
        let vector = if returns || self.seat.processor.generation() < 10 {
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
