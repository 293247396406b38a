//! One variable that is present on a device, and which side has changed each of its bytes.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use fixedbitset::FixedBitSet;
use simulator_report::{Detail, Line};

use crate::variable::Variable;
use crate::{memory, process};

pub type Shared = Arc<Mutex<Mapping>>;

/// The bytes that are compared with the host's at a time.
const PAGE: usize = 4096;

/// Its sets and `seen` have an element for each byte, and take no memory while they are zero.
pub struct Mapping {
    /// The variable, and then the members of it that were mapped together, each with its addresses.
    parts: Vec<(Variable, Range<u64>)>,
    pub device: i32,
    pub host: Range<u64>,
    pub on_device: u64,
    /// No clause names it, or it is a `declare target` variable.
    pub is_implicit: bool,
    pub is_global: bool,
    /// The construct that last copied it to the device.
    pub copied_in: Option<Line>,
    /// What the host held when the two sides last agreed, or when the device last wrote.
    seen: Vec<u8>,
    /// The host has changed these since. It is true of the pages that the running kernels have touched.
    stale: FixedBitSet,
    has_stale: bool,
    /// The launch that last touched each page.
    touched_by: Vec<u64>,
    /// A running kernel has written these, on these pages.
    written: FixedBitSet,
    written_pages: HashSet<usize>,
    /// The device has written another value than the host's, and it has not been copied back.
    pub lost: FixedBitSet,
    /// The host's were overwritten with bytes that the device never wrote, by this construct.
    pub garbage: FixedBitSet,
    pub copied_back: Line,
    /// What was copied in had been lost, by this mapping.
    pub inherited: Option<(FixedBitSet, Detail)>,
    /// The construct at which it stopped being present.
    pub unmapped: Option<Line>,
}

impl Mapping {
    pub fn new(
        variable: Variable,
        device: i32,
        host: Range<u64>,
        on_device: u64,
        is_implicit: bool,
    ) -> Self {
        let bytes = (host.end - host.start) as usize;
        let set = || FixedBitSet::with_capacity(bytes);
        let mut mapping = Self {
            parts: vec![(variable, host.clone())],
            device,
            host: host.clone(),
            on_device,
            is_implicit,
            is_global: false,
            copied_in: None,
            seen: vec![0; bytes],
            stale: set(),
            has_stale: false,
            touched_by: vec![0; bytes.div_ceil(PAGE)],
            written: set(),
            written_pages: HashSet::new(),
            lost: set(),
            garbage: set(),
            copied_back: Line::default(),
            inherited: None,
            unmapped: None,
        };
        mapping.look_at_host(&host);
        mapping
    }

    pub fn add_part(&mut self, variable: Variable, addresses: Range<u64>) {
        self.parts.push((variable, addresses));
    }

    /// The variable that has the host's `address`.
    pub fn variable(&self, address: u64) -> &Variable {
        let named = self.parts.iter().filter(|it| !it.0.name.is_empty());
        let holder = named
            .clone()
            .filter(|it| it.1.contains(&address))
            .min_by_key(|it| it.1.end - it.1.start);
        &holder.or(named.clone().next()).unwrap_or(&self.parts[0]).0
    }

    /// The element at the host's `address`, in backticks.
    pub fn element(&self, address: u64) -> String {
        self.variable(address).element(address)
    }

    /// Where it was mapped.
    pub fn detail(&self, address: u64) -> Detail {
        let variable = self.variable(address);
        match self.is_global {
            true => Detail {
                text: format!("{variable} is `declare target`, and so always on the device"),
                lines: Vec::new(),
            },
            false => Detail::at(format_args!("{variable} is mapped"), &variable.line),
        }
    }

    /// Whether the two sides share it, as they do with unified memory.
    pub fn is_shared(&self) -> bool {
        self.on_device == self.host.start
    }

    pub fn device_addresses(&self) -> Range<u64> {
        self.on_device..self.on_device + self.seen.len() as u64
    }

    pub fn to_host(&self, on_device: u64) -> u64 {
        on_device.wrapping_sub(self.on_device).wrapping_add(self.host.start)
    }

    /// Where the device has those of the host's `addresses` that are in it.
    pub fn to_device(&self, addresses: &Range<u64>) -> Range<u64> {
        let Range { start, end } = self.offsets(addresses);
        self.on_device + start as u64..self.on_device + end as u64
    }

    /// The places of those of the host's `addresses` that it has.
    pub fn offsets(&self, addresses: &Range<u64>) -> Range<usize> {
        let offset = |address: u64| {
            (address.clamp(self.host.start, self.host.end) - self.host.start) as usize
        };
        offset(addresses.start)..offset(addresses.end)
    }

    /// Those of the host's `addresses` whose bytes on the device have no value.
    pub fn unwritten(&self, addresses: &Range<u64>) -> Vec<Range<u64>> {
        let on_device = self.to_device(addresses);
        let runs = memory()
            .map(|memory| simulator::check::unwritten(&memory, on_device))
            .unwrap_or_default();
        runs.into_iter().map(|run| self.to_host(run.start)..self.to_host(run.end)).collect()
    }

    fn look_at_host(&mut self, addresses: &Range<u64>) {
        let Range { start, end } = self.offsets(addresses);
        process::pieces(
            self.host.start + start as u64..self.host.start + end as u64,
            |offset, bytes| {
                let seen = &mut self.seen[start + offset..][..bytes.len()];
                if seen != bytes {
                    seen.copy_from_slice(bytes);
                }
            },
        );
    }

    /// The host's `addresses` have been copied one way or the other.
    pub fn agree(&mut self, addresses: &Range<u64>) {
        self.look_at_host(addresses);
        self.forget(addresses);
        let offsets = self.offsets(addresses);
        self.stale.remove_range(offsets.clone());
        self.inherited.iter_mut().for_each(|(bytes, _)| bytes.remove_range(offsets.clone()));
    }

    /// The host has a value of its own at `addresses`.
    pub fn forget(&mut self, addresses: &Range<u64>) {
        let offsets = self.offsets(addresses);
        self.lost.remove_range(offsets.clone());
        self.garbage.remove_range(offsets);
    }

    /// Takes `first` as what the host held when the device's copy was made. A word that the device has otherwise, such as
    /// an address or what a constructor wrote, says nothing about what the host has done.
    pub fn began_as(&mut self, first: &[u8]) {
        for page in 0..self.touched_by.len() {
            let (offsets, device) = (self.page(page), self.device_page(page));
            let words = self.seen[offsets.clone()]
                .chunks_mut(8)
                .zip(first[offsets].chunks(8))
                .zip(device.chunks(8));
            for ((seen, first), _) in
                words.filter(|((seen, first), device)| first == device && seen != first)
            {
                seen.copy_from_slice(first);
            }
        }
    }

    fn page(&self, page: usize) -> Range<usize> {
        page * PAGE..self.seen.len().min((page + 1) * PAGE)
    }

    fn device_page(&self, page: usize) -> Vec<u8> {
        let mut bytes = vec![0; self.page(page).len()];
        _ = memory().map(|memory| memory.read(self.on_device + (page * PAGE) as u64, &mut bytes));
        bytes
    }

    /// What cannot be read, as after the host has freed it, counts as unchanged.
    fn host_page(&self, page: usize) -> Vec<u8> {
        let mut bytes = self.seen[self.page(page)].to_vec();
        process::read(self.host.start + (page * PAGE) as u64, &mut bytes);
        bytes
    }

    /// The first of `addresses` that the host has changed since the device last had or wrote it, to another value than that.
    pub fn first_changed(&self, addresses: &Range<u64>) -> Option<u64> {
        let offsets = Some(self.offsets(addresses)).filter(|_| self.copied_in.is_some())?;
        let offset = (offsets.start / PAGE..offsets.end.div_ceil(PAGE)).find_map(|page| {
            let host =
                Some(self.host_page(page)).filter(|host| *host != self.seen[self.page(page)])?;
            let mut bytes = self.page(page).zip(host).zip(self.device_page(page));
            bytes.find(|&((at, host), device)| {
                offsets.contains(&at) && host != self.seen[at] && host != device
            })
        })?;
        Some(self.host.start + offset.0.0 as u64)
    }

    /// Finds the stale bytes on each page of `offsets` that `launch` has not touched before.
    fn touch(&mut self, offsets: &Range<usize>, launch: u64) {
        for page in offsets.start / PAGE..offsets.end.div_ceil(PAGE) {
            if std::mem::replace(&mut self.touched_by[page], launch) == launch {
                continue;
            }
            let (offsets, host) = (self.page(page), self.host_page(page));
            self.stale.remove_range(offsets.clone());
            if self.seen[offsets.clone()] == host {
                continue;
            }
            for ((offset, host), device) in offsets.zip(host).zip(self.device_page(page)) {
                if host == device {
                    self.seen[offset] = host;
                } else if host != self.seen[offset] && !self.written[offset] {
                    self.stale.insert(offset);
                    self.has_stale = true;
                }
            }
        }
    }

    /// A kernel reads at `offsets`. Returns the host's address of the first stale byte.
    pub fn read(&mut self, offsets: Range<usize>, launch: u64) -> Option<u64> {
        self.touch(&offsets, launch);
        self.has_stale
            .then(|| first_of(&self.stale, offsets))?
            .map(|offset| self.host.start + offset as u64)
    }

    /// A kernel writes at `offsets`.
    pub fn write(&mut self, offsets: Range<usize>, launch: u64) {
        self.touch(&offsets, launch);
        self.written_pages.extend(offsets.start / PAGE..offsets.end.div_ceil(PAGE));
        self.stale.remove_range(offsets.clone());
        self.inherited.iter_mut().for_each(|(bytes, _)| bytes.remove_range(offsets.clone()));
        self.written.insert_range(offsets);
    }

    /// Compares what kernels have written with what the host holds. Returns whether any of it differs.
    pub fn settle(&mut self) -> bool {
        let mut has_lost = false;
        for page in std::mem::take(&mut self.written_pages) {
            let bytes = self.page(page).zip(self.host_page(page)).zip(self.device_page(page));
            for ((offset, host), device) in bytes.filter(|((offset, _), _)| self.written[*offset]) {
                self.seen[offset] = host;
                self.lost.set(offset, host != device);
                has_lost |= host != device;
            }
            self.written.remove_range(self.page(page));
        }
        has_lost
    }

    /// For each word whose change is lost: the host's address, its value there, and that on the device.
    pub fn lost_words(&self, most: usize) -> Vec<(u64, [u64; 2])> {
        let mut addresses = Vec::new();
        for address in self.lost.ones().map(|offset| (self.host.start + offset as u64) & !7) {
            if addresses.len() == most {
                break;
            }
            addresses.extend(Some(address).filter(|it| addresses.last() != Some(it)));
        }
        let word = |address: u64| {
            let offset =
                Some(address).filter(|it| it + 8 <= self.host.end)?.checked_sub(self.host.start)?;
            let mut bytes = [0; 8];
            memory()?.read(self.on_device + offset, &mut bytes).ok()?;
            Some((address, [process::word(address)?, u64::from_ne_bytes(bytes)]))
        };
        addresses.into_iter().map_while(word).collect()
    }

    /// The host's address of the first of `set`'s bytes among `addresses`, if the host has changed nothing about it since.
    pub fn first_untouched(&self, set: &FixedBitSet, addresses: &Range<u64>) -> Option<u64> {
        let offsets = self.offsets(addresses);
        let first = first_of(set, offsets.clone())?;
        // What writes unseen seldom leaves a whole line as it was.
        let near = first / 64 * 64..self.seen.len().min(first / 64 * 64 + 64);
        let mut host = vec![0; near.len()];
        let is_read = process::read(self.host.start + near.start as u64, &mut host) == host.len();
        let is_same =
            near.zip(host).all(|(offset, byte)| !set[offset] || byte == self.seen[offset]);
        (is_read && is_same).then_some(self.host.start + first as u64)
    }
}

pub fn first_of(set: &FixedBitSet, mut offsets: Range<usize>) -> Option<usize> {
    set.contains_any_in_range(offsets.clone()).then(|| offsets.find(|&offset| set[offset]))?
}
