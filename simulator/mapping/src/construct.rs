//! One construct's maps, and what they copy.
//!
//! libomptarget does not say what it copies. OpenMP's rules do, given what was present before the construct and after it.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use gcnrt_abi::offload::map;
use simulator_report::{Finding, Line, lock, report_or_stop};

use crate::libomptarget::on_device;
use crate::mapping::{Mapping, Shared};
use crate::operation::Footprint;
use crate::variable::Variable;
use crate::{extent, host, process, result, table};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Enter,
    Exit,
    Update,
}

/// One map, or one part that a mapper gives.
#[derive(Clone)]
pub struct Item {
    /// Where the variable, or what its pointer points to, starts.
    pub base: u64,
    pub addresses: Range<u64>,
    pub kind: u64,
    /// As the clause has it, such as `grid.cells[0:n]`. It may be empty.
    pub name: String,
    /// The pointer whose copy on the device is made to match.
    pointer: Option<Range<u64>>,
    /// Where flang's descriptor of it would be.
    descriptor: Option<u64>,
    has_mapper: bool,
}

impl Item {
    pub fn new(
        base: u64,
        start: u64,
        bytes: u64,
        kind: u64,
        name: String,
        has_mapper: bool,
    ) -> Self {
        let attaches =
            kind & (map::POINTER_AND_OBJECT | map::ATTACH) != 0 && kind & map::LITERAL == 0;
        let (pointer, bytes) = match kind & map::ATTACH {
            0 => (base..base.saturating_add(8), bytes),
            _ => (base..base.saturating_add(bytes), 0),
        };
        let bytes = if kind & map::STRIDED == 0 && (bytes as i64) > 0 { bytes } else { 0 };
        Self {
            base: if attaches { process::word(base).unwrap_or(start) } else { base },
            addresses: start..start.saturating_add(bytes),
            kind,
            name,
            descriptor: attaches.then_some(pointer.start),
            pointer: attaches.then_some(pointer),
            has_mapper,
        }
    }

    fn variable(&self, line: &Line, home: u64) -> Variable {
        let bounds = self.descriptor.and_then(described_bounds);
        let (name, bounds) = (self.name.clone(), bounds.unwrap_or_default());
        Variable { name, base: self.base, bounds, line: line.clone(), home }
    }

    fn has(&self, bits: u64) -> bool {
        self.kind & bits != 0
    }

    pub fn is_member(&self) -> bool {
        self.has(map::MEMBER_OF)
    }

    fn is_mapped(&self) -> bool {
        !self.has(map::LITERAL | map::PRIVATE) && !self.has_mapper
    }
}

/// The lower bound and length of each dimension, if `pointer` is the start of one of flang's descriptors.
fn described_bounds(pointer: u64) -> Option<Vec<(i64, u64)>> {
    const VERSION: u32 = 20240719;
    let word = |index: u64| process::word(pointer.checked_add(8 * index)?);
    let rank = word(2).filter(|&header| header as u32 == VERSION)? >> 32 & 15;
    (0..rank).map(|at| Some((word(3 + 3 * at)? as i64, word(4 + 3 * at)?))).collect()
}

pub struct Construct {
    pub line: Line,
    /// An address in the program or library that has it.
    home: u64,
    pub device: i32,
    /// Whether it has `nowait`.
    pub is_deferred: bool,
    pub items: Vec<Item>,
    /// The parts that mappers gave when it last ran.
    pub components: Vec<Item>,
    pub footprint: Footprint,
}

/// An item, with what was so before libomptarget saw it.
struct Before {
    item: Item,
    mapping: Option<Shared>,
    /// Its bytes that had no value on the device, by the host's addresses.
    unwritten: Vec<Range<u64>>,
    /// The first that the host has changed, and that a copy back would overwrite.
    changed: Option<u64>,
    /// What to report if it is copied back.
    spoilt: Option<Finding>,
}

/// What the thread's construct has met so far.
struct Progress {
    direction: Direction,
    line: Line,
    home: u64,
    device: i32,
    items: Vec<Before>,
}

thread_local! {
    static PROGRESS: RefCell<Option<Progress>> = const { RefCell::new(None) };
}

/// A mapper has given a part of the thread's construct, if it is in one.
pub fn add_component(item: impl FnOnce() -> Item) {
    _ = PROGRESS
        .try_with(|progress| progress.borrow_mut().as_mut().map(|progress| progress.add(item())));
}

impl Progress {
    fn add(&mut self, mut item: Item) {
        // flang names only the first of a variable's maps.
        if let Some(last) = self.items.last().filter(|_| item.name.is_empty() && item.is_member()) {
            item.name = last.item.name.clone();
        }
        let mapping = table::at_host(self.device, item.addresses.start);
        let may_copy = item.has(map::TO | map::FROM)
            && mapping.is_some() == (self.direction != Direction::Enter);
        if may_copy && item.is_mapped() && !item.addresses.is_empty() {
            extent::expect_within_array(&item, &self.variable(&item));
        }
        let must_fit =
            item.is_mapped() && !item.has(map::IMPLICIT) && self.direction != Direction::Exit;
        if let Some(mapping) = mapping.as_ref().filter(|_| must_fit) {
            extent::expect_within_mapping(&item, &self.variable(&item), mapping);
        }
        let copies_back = item.has(map::FROM) && self.direction != Direction::Enter;
        let source = mapping.as_ref().filter(|_| copies_back);
        let changed = source.and_then(|it| lock(it).first_changed(&item.addresses));
        let spoilt = source.and_then(|it| result::if_copied_back(it, &item.addresses));
        // That finding says more than one about bytes that have no value.
        let unwritten =
            source.filter(|_| spoilt.is_none()).map(|it| lock(it).unwritten(&item.addresses));
        let unwritten = unwritten.unwrap_or_default();
        self.items.push(Before { item, mapping, unwritten, changed, spoilt });
    }

    fn variable(&self, item: &Item) -> Variable {
        item.variable(&self.line, self.home)
    }

    /// Returns whether it copied `item` to the device.
    fn enter(&self, Before { item, mapping, .. }: &Before) -> bool {
        let (addresses, is_new) = (item.addresses.clone(), mapping.is_none());
        match table::at_host(self.device, addresses.start) {
            // A structure's own entry comes first, and often has no name.
            Some(known) if is_new => lock(&known).add_part(self.variable(item), addresses),
            Some(_) => {}
            None => {
                let Some(address) = on_device(addresses.start, self.device) else { return false };
                table::insert(Mapping::new(
                    self.variable(item),
                    self.device,
                    addresses,
                    address,
                    item.has(map::IMPLICIT),
                ));
            }
        }
        item.has(map::TO) && (is_new || item.has(map::ALWAYS))
    }
}

impl Construct {
    pub fn new(
        line: Line,
        home: u64,
        device: i32,
        is_deferred: bool,
        mut items: Vec<Item>,
    ) -> Self {
        // flang 23 names an array's descriptor only in a later map, which attaches the elements.
        for index in 0..items.len() {
            let Item { base, descriptor, kind, .. } = items[index];
            let start = items[index].addresses.start;
            if kind & map::ATTACH != 0 && descriptor.and_then(described_bounds).is_some() {
                let elements = items
                    .iter_mut()
                    .filter(|it| it.addresses.start == start && it.descriptor.is_none());
                elements.for_each(|it| (it.base, it.descriptor) = (base, descriptor));
            }
        }
        Self {
            line,
            home,
            device,
            is_deferred,
            items,
            components: Vec::new(),
            footprint: Footprint::default(),
        }
    }

    pub fn variable(&self, item: &Item) -> Variable {
        item.variable(&self.line, self.home)
    }

    /// Has `libomptarget` enter, exit or update the maps, and follows what it does.
    pub fn run(&mut self, direction: Direction, libomptarget: impl FnOnce()) {
        // What is present must not change between our look and libomptarget's.
        static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
        let _turn = lock(&ONE_AT_A_TIME);
        table::find_globals(self.device);
        let Self { home, device, .. } = *self;
        let mut progress =
            Progress { direction, line: self.line.clone(), home, device, items: Vec::new() };
        self.items.iter().for_each(|item| progress.add(item.clone()));
        // A destructor may run after the thread's variables have gone, and then mappers' parts go unseen.
        let mut progress = Some(progress);
        _ = PROGRESS.try_with(|own| own.replace(progress.take()));
        libomptarget();
        let progress = progress.or_else(|| PROGRESS.take()).expect("it is in one of the two");
        self.components =
            progress.items[self.items.len()..].iter().map(|it| it.item.clone()).collect();

        let mut gone: Vec<Shared> = Vec::new();
        for before in progress.items.iter().filter(|it| it.item.is_mapped()) {
            let Before { item, mapping, unwritten, changed, spoilt } = before;
            let addresses = &item.addresses;
            let has_gone = direction == Direction::Exit
                && mapping.is_some()
                && on_device(addresses.start, device).is_none();
            let (copies_in, copies_back) = match direction {
                _ if addresses.is_empty() => (false, false),
                Direction::Enter => (progress.enter(before), false),
                Direction::Exit => {
                    (false, item.has(map::FROM) && (has_gone || item.has(map::ALWAYS)))
                }
                Direction::Update => (item.has(map::TO), item.has(map::FROM)),
            };
            if let Some(mapping) =
                table::at_host(device, addresses.start).filter(|_| copies_in || copies_back)
            {
                self.footprint.add_copy(addresses.clone(), copies_in);
                changed
                    .filter(|_| copies_back)
                    .inspect(|&it| host::overwritten(&mapping, it, &self.line));
                match copies_in {
                    true => host::copied_in(&mapping, addresses, &self.line),
                    false => host::copied_back(&mapping, addresses, unwritten, &self.line),
                }
            }
            spoilt.iter().filter(|_| copies_back).cloned().for_each(report_or_stop);
            if let Some(pointer) = &item.pointer {
                table::at_host(device, pointer.start).inspect(|holder| lock(holder).agree(pointer));
            }
            let is_new = |it: &Shared| has_gone && !gone.iter().any(|old| Arc::ptr_eq(old, it));
            gone.extend(mapping.clone().filter(is_new));
        }
        for mapping in gone {
            table::remove(&mapping);
            host::unmapped(&mapping, &self.line);
        }
    }
}
