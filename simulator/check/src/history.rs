//! The latest accesses to each word of memory that waves share.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use simulator_isa::instruction::Access;

use crate::Scope;
use crate::clock::WaveId;
use crate::order::Release;

/// The bytes of memory that get a history at once.
const PAGE: u64 = 256;

/// One execution of an instruction, which all the words that it touched share.
#[derive(Clone)]
pub(crate) struct Event {
    pub wave: WaveId,
    /// Its number among the wave's accesses.
    pub time: u32,
    pub pc: u64,
    pub access: Access,
    /// The widest scope at which it may be atomic.
    pub reach: Scope,
    /// Each of its lanes makes it in the source too. A compiler may load for all what only one needs.
    pub is_meant: bool,
    /// What it passes on, if it may be an atomic write.
    pub release: Option<Release>,
}

/// The slot of the last write. The other two hold reads since then.
pub(crate) const WRITE: usize = 0;

/// The history of a word or a byte.
#[derive(Clone, Default)]
pub(crate) struct Cell {
    pub events: [Option<Rc<Event>>; 3],
    /// The first and the last lane with which each event touched it.
    pub lanes: [[u8; 2]; 3],
    /// An access that was certainly atomic has touched it, so those that may be atomic are taken to be.
    pub atomic: bool,
    /// Several waves have stored its value, and a reader may follow any of them.
    pub agreed: bool,
}

impl Cell {
    #[inline]
    pub fn record(&mut self, slot: usize, event: &Rc<Event>, lanes: [u8; 2]) {
        if self.events[slot].as_ref().is_some_and(|own| Rc::ptr_eq(own, event)) {
            self.lanes[slot][1] = lanes[1];
        } else {
            (self.events[slot], self.lanes[slot]) = (Some(event.clone()), lanes);
        }
    }
}

#[derive(Default)]
pub(crate) struct History {
    /// Each has a cell for each word, until an access splits a word: then it has one for each byte.
    pages: Vec<Box<[Cell]>>,
    /// Where each page is in `pages`, by its number.
    places: FxHashMap<u64, usize>,
    latest: Option<(u64, usize)>,
}

impl History {
    /// Calls `visit` with each cell of `addresses`, and with the addresses that the cell stands for.
    #[inline]
    pub fn visit(&mut self, addresses: Range<u64>, mut visit: impl FnMut(&mut Cell, Range<u64>)) {
        let whole_words = (addresses.start | addresses.end).is_multiple_of(4);
        let mut address = addresses.start;
        while address < addresses.end {
            let page = self.page(address / PAGE);
            if !whole_words && page.len() < PAGE as usize {
                *page = page.iter().flat_map(|word| [word; 4]).cloned().collect();
            }
            let (index, bytes) = locate(page, address);
            visit(&mut page[index], address..address + bytes);
            address += bytes;
        }
    }

    pub fn cell(&self, address: u64) -> Option<&Cell> {
        let page = &self.pages[*self.places.get(&(address / PAGE))?];
        Some(&page[locate(page, address).0])
    }

    #[inline]
    fn page(&mut self, number: u64) -> &mut Box<[Cell]> {
        let place = match self.latest {
            Some((latest, place)) if latest == number => place,
            _ => *self.places.entry(number).or_insert_with(|| {
                self.pages.push((0..PAGE / 4).map(|_| Cell::default()).collect());
                self.pages.len() - 1
            }),
        };
        self.latest = Some((number, place));
        &mut self.pages[place]
    }
}

/// The index of `address`'s cell, and how many bytes that stands for.
#[inline]
fn locate(page: &[Cell], address: u64) -> (usize, u64) {
    let offset = (address % PAGE) as usize;
    if page.len() == PAGE as usize { (offset, 1) } else { (offset / 4, 4) }
}
