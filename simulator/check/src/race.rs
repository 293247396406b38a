//! Compares each access with the history of the memory that it touches.

use std::ops::Range;
use std::rc::Rc;

use simulator_isa::instruction::Access;
use simulator_isa::semantics::lanes;

use crate::clock::Clock;
use crate::history::{Cell, Event, History, WRITE};
use crate::order::Order;
use crate::request::Request;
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
    /// The first race.
    pub conflict: Option<Conflict>,
}

impl<Peek: FnMut(u64) -> Option<u8>> Detector<'_, Peek> {
    /// Records every access, whether or not one races.
    pub fn run(mut self, history: &mut History) -> Option<Conflict> {
        let request = self.request;
        let mut before = None;
        for lane in lanes(request.active) {
            let addresses = request.addresses(lane);
            let repeats = before.is_some_and(|before| {
                request.addresses(before) == addresses && request.stores_alike(before, lane)
            });
            before = Some(lane);
            if !repeats {
                history.visit(addresses, |cell, addresses| self.access(cell, lane, addresses));
            }
        }
        self.conflict
    }

    #[inline]
    fn access(&mut self, cell: &mut Cell, lane: usize, addresses: Range<u64>) {
        cell.atomic |= self.certain;
        let access = self.event.access;
        let slots = match access {
            Access::Read if cell.agreed => 0,
            Access::Read => 1,
            _ => cell.events.len(),
        };
        for slot in 0..slots {
            let Some(earlier) = &cell.events[slot] else { continue };
            let earlier_lane = cell.lanes[slot].into();
            let gap = if Rc::ptr_eq(earlier, &self.event) && access == Access::Write {
                let differs = |address| {
                    self.request.stored(lane, address) != self.request.stored(earlier_lane, address)
                };
                let atomic = cell.atomic && self.event.reach > Scope::Wave;
                (!atomic && addresses.clone().any(differs)).then_some(Gap::Lanes)
            } else {
                self.conflict(cell, earlier)
            };
            let Some(gap) = gap else { continue };
            if gap != Gap::Lanes && self.changes_nothing(lane, addresses.clone()) {
                // A later store must still follow this one, just as it must follow a read.
                cell.agreed |= slot == WRITE;
                self.record_read(cell, lane);
                return;
            }
            let (address, earlier) = (addresses.start, earlier.clone());
            self.conflict.get_or_insert(Conflict { lane, address, gap, earlier, earlier_lane });
            break;
        }

        let followed =
            if cell.atomic && access != Access::Write { self.follow(cell) } else { None };
        if access == Access::Read {
            self.record_read(cell, lane);
        } else {
            cell.record(WRITE, followed.as_ref().unwrap_or(&self.event), lane);
            cell.agreed = false;
            // An atomic write may have raced with the reads, and a plain one must yet follow them.
            if !cell.atomic {
                cell.events[WRITE + 1..].fill(None);
            }
        }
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
        if earlier.wave == self.event.wave || cell.atomic && self.both_reach(earlier) {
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
    fn record_read(&self, cell: &mut Cell, lane: usize) {
        let [_, latest, older] = &cell.events;
        if let Some(latest) = latest
            && latest.wave != self.event.wave
            && older.as_ref().is_none_or(|older| self.follows(older) || !self.follows(latest))
        {
            cell.events.swap(1, 2);
            cell.lanes.swap(1, 2);
        }
        cell.record(1, &self.event, lane);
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
