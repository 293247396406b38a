//! One card's caches, which stay warm from one launch to the next.

use std::fmt;
use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use simulator_machine::Scheduler;

use crate::cache::{Cache, Note};
use crate::card::Kind;
use crate::{Card, LINE_BYTES};

/// The most caches that a card has, and its memory.
pub(crate) const MAX_LEVELS: usize = 5;

/// The lines that each level has given or taken.
pub(crate) type Lines = [u64; MAX_LEVELS];

/// A card that launches are timed on.
pub struct Model {
    /// What it is like.
    pub card: &'static Card,
    /// The copies of each level but the first, which is the compute units' own.
    shared: Vec<Vec<Cache>>,
    launches: AtomicU32,
}

/// Who asks for a line, and when.
///
/// Waves are not simulated in the order of their clocks. So a line is noted with when it arrives, and a wave that finds it
/// earlier than that waits for it as if it had asked itself.
#[derive(Clone, Copy)]
pub(crate) struct Asker {
    pub launch: u32,
    /// How many teams have had its team's place before. Their lines have all arrived.
    pub round: u32,
    /// Since its team started.
    pub now: u64,
}

/// A note's fields: when the line arrives, in steps of eight cycles; the round and the launch; the level that it came from;
/// and whether it has been written.
const ARRIVAL_BITS: u32 = 18;
const ROUND: u32 = 0x1f << 18;
const LAUNCH: u32 = 0x1f << 23;
const SOURCE_SHIFT: u32 = 28;
const DIRTY: u32 = 1 << 31;

impl Asker {
    #[inline(always)]
    fn era(&self) -> u32 {
        self.round << 18 & ROUND | self.launch << 23 & LAUNCH
    }

    #[inline(always)]
    fn note(&self, latency: u32, source: usize) -> Note {
        let arrival = ((self.now + u64::from(latency)) / 8) as u32 & ((1 << ARRIVAL_BITS) - 1);
        Note(arrival | self.era() | (source as u32) << SOURCE_SHIFT)
    }

    #[inline(always)]
    fn cycles_until(&self, Note(note): Note) -> u32 {
        let unused = 32 - ARRIVAL_BITS;
        let steps = (note.wrapping_sub((self.now / 8) as u32) << unused) as i32 >> unused;
        if note & (ROUND | LAUNCH) == self.era() { 8 * steps.max(0) as u32 } else { 0 }
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Model").field(&self.card.name).finish()
    }
}

impl Model {
    /// With empty caches.
    pub fn new(card: &'static Card) -> Self {
        let copies = |level: &crate::Level| {
            let copy = |_| Cache::new(level.bytes, level.kind == Kind::MemorySide);
            (0..level.copies).map(copy).collect()
        };
        Self { card, shared: card.caches[1..].iter().map(copies).collect(), launches: 0.into() }
    }

    /// The host has written these addresses of the card's memory.
    pub fn copied_in(&self, addresses: Range<u64>) {
        let lines = addresses.start / LINE_BYTES..addresses.end.div_ceil(LINE_BYTES);
        for (kind, cache) in self.caches() {
            let last = lines.end.saturating_sub(cache.lines()).max(lines.start)..lines.end;
            if last != lines {
                cache.clear();
            }
            match kind {
                Kind::MemorySide => last.for_each(|line| cache.find(line, 0).keep(Note(0))),
                _ if last == lines => last.for_each(|line| cache.forget(line)),
                _ => {}
            }
        }
    }

    /// Returns the launch's number.
    pub(crate) fn start_launch(&self) -> u32 {
        self.caches().filter(|it| it.0 == Kind::Private).for_each(|it| it.1.clear());
        self.launches.fetch_add(1, Relaxed) + 1
    }

    fn caches(&self) -> impl Iterator<Item = (Kind, &Cache)> {
        let levels = self.card.caches[1..].iter().zip(&self.shared);
        levels.flat_map(|(level, copies)| copies.iter().map(|cache| (level.kind, cache)))
    }

    /// The caches that a compute unit reaches beyond its own.
    pub(crate) fn route(&self, unit: u32) -> Route<'_> {
        let cache = |index| self.shared.get(index).map(|it: &Vec<_>| &it[unit as usize % it.len()]);
        Route { card: self.card, caches: std::array::from_fn(cache) }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Route<'a> {
    card: &'static Card,
    caches: [Option<&'a Cache>; MAX_LEVELS - 2],
}

impl Route<'_> {
    /// These lines are about to be looked for.
    #[inline(always)]
    pub fn prepare(&self, lines: &[u64]) {
        self.caches.iter().flatten().for_each(|cache| cache.prepare(lines));
    }

    /// Brings a line into `own`, if the load may use that, and the caches behind it. Returns its latency, and the level
    /// that had it.
    #[inline(always)]
    pub fn load(
        &self,
        own: Option<&Cache>,
        line: u64,
        asker: &Asker,
        moved: &mut Lines,
    ) -> (u32, usize) {
        let mut missed = [const { None }; MAX_LEVELS - 1];
        let (mut found, mut latency) = (self.card.caches.len(), self.card.memory.latency);
        let mut source = found;
        for (index, level) in self.card.caches.iter().enumerate() {
            let cache = if index == 0 { own } else { self.caches[index - 1] };
            let Some(cache) = cache.filter(|_| own.is_some() || level.kind != Kind::Private) else {
                continue;
            };
            moved[index] += u64::from(index > 0);
            let place = cache.find(line, asker.chance());
            if let Some(note) = place.note {
                place.keep(note);
                (found, source) = (index, (note.0 >> SOURCE_SHIFT & 7) as usize);
                latency = asker
                    .cycles_until(note)
                    .min(self.card.level(source).latency)
                    .max(level.latency);
                break;
            }
            moved[index + 1] += u64::from(index + 1 == self.card.caches.len());
            missed[index] = Some(place);
        }
        missed.iter().flatten().for_each(|place| place.keep(asker.note(latency, source)));
        (latency, found)
    }

    /// A line is counted as written back when it is first written.
    #[inline(always)]
    pub fn store(&self, line: u64, asker: &Asker, moved: &mut Lines) {
        for (index, level) in self.card.caches.iter().enumerate().skip(1) {
            let Some(cache) = self.caches[index - 1].filter(|_| level.kind != Kind::Private) else {
                continue;
            };
            moved[index] += 1;
            let place = cache.find(line, asker.chance());
            place.keep(Note(asker.note(0, index).0 | DIRTY));
            let is_kept =
                |note: u32| level.kind == Kind::MemorySide || (note ^ asker.era()) & LAUNCH == 0;
            if place.note.is_some_and(|Note(note)| note & DIRTY != 0 && is_kept(note)) {
                return;
            }
        }
        moved[self.card.caches.len()] += 1;
    }
}

impl Asker {
    #[inline(always)]
    fn chance(&self) -> u64 {
        (u64::from(self.launch) << 40) + self.now
    }
}

/// Short slices, so that waves reach the caches in much the order that they would on a card. With longer ones, a lean
/// loop runs further ahead of other teams than a wasteful one, and so seems to miss more. Shorter ones change nothing.
#[derive(Clone, Copy, Debug)]
pub struct Interleaved;

impl Scheduler for Interleaved {
    fn choose(&mut self, _: usize) -> usize {
        0
    }

    fn wave_slice(&mut self) -> u64 {
        64
    }

    fn workgroup_slice(&mut self) -> u64 {
        256
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FIRST: Asker = Asker { launch: 1, round: 0, now: 0 };

    fn mi300a() -> Model {
        Model::new("mi300a".parse().unwrap())
    }

    fn latency(model: &Model, unit: u32, asker: Asker) -> u32 {
        model.route(unit).load(None, 7, &asker, &mut Lines::default()).0
    }

    #[test]
    fn each_die_has_its_own_second_cache() {
        let (model, later) = (mi300a(), Asker { launch: 2, ..FIRST });
        let askers = [(0, FIRST), (6, later), (1, later)];
        assert_eq!(askers.map(|(unit, asker)| latency(&model, unit, asker)), [810, 213, 450]);
    }

    #[test]
    fn a_line_that_is_on_its_way_is_waited_for() {
        let model = mi300a();
        assert_eq!(
            [800, 0, 1208, 2000].map(|now| latency(&model, 0, Asker { now, ..FIRST })),
            [810, 810, 400, 213]
        );
    }

    #[test]
    fn a_copy_leaves_its_lines_in_the_memorys_cache_only() {
        let model = mi300a();
        latency(&model, 0, FIRST);
        model.copied_in(0..1024);
        assert_eq!(latency(&model, 0, Asker { launch: 2, ..FIRST }), 450);
    }

    #[test]
    fn a_line_leaves_the_second_cache_once_in_each_launch() {
        let (model, mut moved) = (mi300a(), Lines::default());
        for launch in [1, 1, 1, 2] {
            model.route(0).store(7, &Asker { launch, ..FIRST }, &mut moved);
        }
        assert_eq!(moved, [0, 4, 2, 1, 0]);
    }
}
