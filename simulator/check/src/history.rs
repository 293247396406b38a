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
/// The most bytes that share a history.
const WIDEST: u64 = 8;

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

/// The history of bytes that have always been touched together.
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
    /// The cells of each are as wide as the narrowest access to it.
    pages: Vec<Box<[Cell]>>,
    /// Where each page is in `pages`, by its number.
    places: FxHashMap<u64, usize>,
    latest: Option<(u64, usize)>,
}

impl History {
    /// Calls `visit` with each cell of `addresses`, and with the addresses that the cell stands for.
    #[inline]
    pub fn visit(&mut self, addresses: Range<u64>, mut visit: impl FnMut(&mut Cell, Range<u64>)) {
        let alignment = 1 << (addresses.start | addresses.end | WIDEST).trailing_zeros();
        let cells = (PAGE / alignment) as usize;
        let mut address = addresses.start;
        while address < addresses.end {
            let page = self.page(address / PAGE, cells);
            if page.len() < cells {
                let parts = cells / page.len();
                *page = page
                    .iter()
                    .flat_map(|whole| std::iter::repeat_n(whole, parts))
                    .cloned()
                    .collect();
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
    fn page(&mut self, number: u64, cells: usize) -> &mut Box<[Cell]> {
        let place = match self.latest {
            Some((latest, place)) if latest == number => place,
            _ => *self.places.entry(number).or_insert_with(|| {
                self.pages.push((0..cells).map(|_| Cell::default()).collect());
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
    let shift = PAGE.trailing_zeros() - page.len().trailing_zeros();
    (((address % PAGE) >> shift) as usize, 1 << shift)
}
