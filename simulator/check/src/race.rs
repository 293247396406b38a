//! Compares each access with the history of the memory that it touches.

use std::ops::Range;
use std::rc::Rc;

use simulator_isa::instruction::Access;
use simulator_isa::semantics::lanes;

use crate::clock::Clock;
use crate::history::{Cell, Event, History, WRITE};
use crate::lanes::LaneOrder;
use crate::order::Order;
use crate::request::{Bases, Request};
use crate::{Gap, Scope};

/// An access that races with an earlier one.
pub(crate) struct Conflict {
    pub lane: usize,
    pub address: u64,
    pub gap: Gap,
    pub earlier: Rc<Event>,
    pub earlier_lane: usize,
}

/// One instruction's accesses to one space.
pub(crate) struct Detector<'a, Peek> {
    pub request: &'a Request<'a>,
    pub event: Rc<Event>,
    /// It is certainly atomic.
    pub certain: bool,
    /// The wave gets to know the value that it read.
    pub returns: bool,
    pub order: &'a mut Order,
    /// What the team had heard when it last invalidated the caches that it shares.
    pub invalidated: &'a Clock,
    /// Reads a byte as it is before the instruction.
    pub peek: Peek,
    /// The write that the lane before this one synchronised with, and the event that took its place.
    pub followed: Option<(Rc<Event>, Rc<Event>)>,
    /// The order of the wave's lanes, if the image says enough to tell it.
    pub lanes: Option<&'a LaneOrder>,
    pub outcome: Outcome,
}

#[derive(Default)]
pub(crate) struct Outcome {
    /// The first race with another wave, or within the instruction.
    pub conflict: Option<Conflict>,
    /// The first with an earlier instruction of this wave.
    pub within_wave: Option<Conflict>,
    /// It has touched an atomic word, in a way that may be atomic.
    pub synchronises: bool,
}

impl<Peek: FnMut(u64) -> Option<u8>> Detector<'_, Peek> {
    /// Records every access, whether or not one races.
    pub fn run(mut self, history: &mut History) -> Outcome {
        let request = self.request;
        let mut rest = request.active;
        while rest != 0 {
            let first = rest.trailing_zeros() as usize;
            let addresses = request.addresses(first);
            let repeats = |&lane: &usize| {
                request.addresses(lane).start == addresses.start
                    && request.stores_alike(first, lane)
            };
            let last = match request.bases {
                Bases::Uniform(_) if self.event.access != Access::Write => rest.ilog2() as usize,
                _ => lanes(rest & (rest - 1)).take_while(repeats).last().unwrap_or(first),
            };
            rest &= u64::MAX << last << 1;
            history.visit(addresses, |cell, addresses| {
                self.access(cell, [first as u8, last as u8], addresses)
            });
        }
        self.outcome
    }

    /// `own` are the first and the last of the lanes that make it alike.
    #[inline]
    fn access(&mut self, cell: &mut Cell, own: [u8; 2], addresses: Range<u64>) {
        cell.atomic |= self.certain;
        self.outcome.synchronises |=
            cell.atomic && (self.certain || self.event.reach > Scope::Wave);
        let (access, lane) = (self.event.access, usize::from(own[0]));
        let slots = match access {
            Access::Read if cell.agreed => 0,
            Access::Read => 1,
            _ => cell.events.len(),
        };
        // An atomic write may race with the reads, as may one that changes nothing. The next must yet follow them.
        let mut keeps_reads = cell.atomic;
        for slot in 0..slots {
            let Some(earlier) = &cell.events[slot] else { continue };
            let (mut pair, mut within_wave) = ((cell.lanes[slot][0].into(), lane), false);
            let gap = if Rc::ptr_eq(earlier, &self.event) && access == Access::Write {
                let differs = |address| {
                    self.request.stored(lane, address) != self.request.stored(pair.0, address)
                };
                let atomic = cell.atomic && (self.certain || self.event.reach > Scope::Wave);
                (!atomic && addresses.clone().any(differs)).then_some(Gap::Lanes)
            } else if earlier.wave != self.event.wave {
                self.conflict(cell, earlier)
            } else if let Some(lanes) = self.racing_lanes(cell, slot, earlier, own) {
                (pair, within_wave) = (lanes, true);
                Some(Gap::Unordered)
            } else {
                None
            };
            let Some(gap) = gap else { continue };
            if gap != Gap::Lanes && self.changes_nothing(lane, addresses.clone()) {
                if within_wave && slot != WRITE {
                    keeps_reads = true;
                    continue;
                }
                // A later store must still follow this one, just as it must follow a read.
                cell.agreed |= slot == WRITE;
                self.record_read(cell, own);
                return;
            }
            let Outcome { conflict, within_wave: own_wave, .. } = &mut self.outcome;
            let ((earlier_lane, lane), address) = (pair, addresses.start);
            let first = if within_wave { own_wave } else { conflict };
            first.get_or_insert_with(|| Conflict {
                lane,
                address,
                gap,
                earlier: earlier.clone(),
                earlier_lane,
            });
        }

        let followed =
            if cell.atomic && access != Access::Write { self.follow(cell) } else { None };
        if access == Access::Read {
            self.record_read(cell, own);
        } else {
            cell.record(WRITE, followed.as_ref().unwrap_or(&self.event), own);
            cell.agreed = false;
            if !keeps_reads {
                cell.events[WRITE + 1..].fill(None);
            }
        }
    }

    /// A lane of `earlier`, which is this wave's, and one of `own` that races with it.
    #[inline]
    fn racing_lanes(
        &self,
        cell: &Cell,
        slot: usize,
        earlier: &Event,
        own: [u8; 2],
    ) -> Option<(usize, usize)> {
        let theirs = cell.lanes[slot];
        let is_plain_store =
            self.event.access == Access::Write && self.event.reach == Scope::Wave && !self.certain;
        if theirs == [own[0]; 2] && theirs == own || cell.atomic && !is_plain_store {
            return None;
        }
        let counts = match slot {
            // Lanes that have stored one value may each read their own.
            WRITE => (theirs[0] == theirs[1] || cell.atomic) && self.event.is_meant,
            // If several lanes store what they all computed from it, then the source has them all load it.
            _ => earlier.access == Access::Read && (earlier.is_meant || own[0] != own[1]),
        };
        self.lanes.filter(|_| counts)?.unordered(theirs, own, earlier.time)
    }

    /// The narrowest scope that has both this wave and the one of `other`.
    #[inline]
    fn distance(&self, other: &Event) -> Scope {
        match other.wave {
            wave if wave.team != self.event.wave.team => Scope::Device,
            wave if wave.index != self.event.wave.index => Scope::Team,
            _ => Scope::Wave,
        }
    }

    /// Whether this access and `other` are both atomic for each other's waves, if their cell is atomic.
    #[inline]
    fn both_reach(&self, other: &Event) -> bool {
        self.event.reach.min(other.reach) >= self.distance(other)
    }

    #[inline]
    fn conflict(&self, cell: &Cell, earlier: &Event) -> Option<Gap> {
        if cell.atomic && self.both_reach(earlier) {
            return None;
        }
        let passes_caches = self.certain && self.event.reach >= self.distance(earlier);
        let invalidated = (!passes_caches).then_some(self.invalidated);
        self.order.gap(earlier.wave, earlier.time, self.request.space, invalidated)
    }

    fn changes_nothing(&mut self, lane: usize, mut addresses: Range<u64>) -> bool {
        self.event.access == Access::Write
            && addresses.all(|address| (self.peek)(address) == self.request.stored(lane, address))
    }

    /// Keeps the latest read, and an older one that may not have happened before it.
    #[inline]
    fn record_read(&self, cell: &mut Cell, own: [u8; 2]) {
        let [_, latest, older] = &cell.events;
        let keeps = |latest: &Rc<Event>| {
            if latest.wave != self.event.wave {
                older.as_ref().is_none_or(|older| self.follows(older) || !self.follows(latest))
            } else {
                // Another lane's read takes no other wave's place.
                cell.lanes[1] != own
                    && !Rc::ptr_eq(latest, &self.event)
                    && older.as_ref().is_none_or(|older| older.wave == self.event.wave)
            }
        };
        if latest.as_ref().is_some_and(keeps) {
            cell.events.swap(1, 2);
            cell.lanes.swap(1, 2);
        }
        cell.record(1, &self.event, own);
    }

    fn follows(&self, read: &Event) -> bool {
        let space = self.request.space;
        read.wave == self.event.wave || self.order.gap(read.wave, read.time, space, None).is_none()
    }

    /// Synchronises with the cell's last write, if both are atomic. Returns the event that an update leaves there.
    fn follow(&mut self, cell: &Cell) -> Option<Rc<Event>> {
        let write = cell.events[WRITE].as_ref().filter(|write| self.both_reach(write))?;
        match &self.followed {
            Some((earlier, next)) if Rc::ptr_eq(earlier, write) => return Some(next.clone()),
            _ => {}
        }
        let clock = write.release.as_ref()?.clock();
        if self.returns {
            self.order.hear(&clock);
        }
        let next = match &self.event.release {
            Some(own) => Rc::new(Event { release: Some(own.continuing(&clock)), ..*self.event }),
            None => self.event.clone(),
        };
        self.followed = Some((write.clone(), next.clone()));
        Some(next)
    }
}
