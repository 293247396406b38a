//! The blocks that device code has allocated: those that are live, and those whose memory has not been used again.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::sync::Arc;

use simulator_machine::Site;

use crate::trace::Trace;
use crate::variable::Shape;

/// Whose a block is, as in the runtime's `arch/note.rs`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Owner {
    #[default]
    Program,
    /// It holds a variable, and ends with that.
    Variable,
    Runtime,
}

impl Owner {
    pub fn from_number(number: u64) -> Self {
        match number {
            0 => Self::Program,
            1 => Self::Variable,
            _ => Self::Runtime,
        }
    }
}

/// A place in the code that allocates or frees.
#[derive(Debug)]
pub(crate) struct Caller {
    pub site: Site,
    /// The pointer that its blocks are kept in.
    pub shape: Option<Arc<Shape>>,
}

/// One thread's visit to a [`Caller`].
#[derive(Clone, Debug)]
pub(crate) struct Visit {
    pub caller: Arc<Caller>,
    pub team: [u32; 3],
    pub thread: u32,
}

impl Visit {
    pub fn site(&self) -> Site {
        Site { team: self.team, thread: self.thread, ..self.caller.site.clone() }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Block {
    pub start: u64,
    pub bytes: u64,
    pub owner: Owner,
    pub shape: Option<Arc<Shape>>,
    pub made: Visit,
    pub freed: Option<Visit>,
}

impl Block {
    pub fn addresses(&self) -> Range<u64> {
        self.start..self.start.saturating_add(self.bytes)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Blocks(pub BTreeMap<u64, Block>);

impl Blocks {
    /// Adds a block, in place of those whose memory it takes.
    pub fn insert(&mut self, block: Block) {
        let end = block.addresses().end.max(block.start.saturating_add(1));
        while let Some((&start, _)) =
            self.0.range(..end).next_back().filter(|it| it.1.addresses().end > block.start)
        {
            self.0.remove(&start);
        }
        self.0.insert(block.start, block);
    }

    /// The last one that starts at or before `address`.
    #[inline]
    pub fn before(&self, address: u64) -> Option<&Block> {
        self.0.range(..=address).next_back().map(|it| it.1)
    }

    pub fn holding(&self, address: u64) -> Option<&Block> {
        self.before(address).filter(|block| block.addresses().contains(&address))
    }

    /// The one that an access to `address` was most likely meant for.
    pub fn nearest(&self, address: u64) -> Option<&Block> {
        let after = self.0.range(address..).next().map(|it| it.1);
        // An index is more often too high than too low.
        let distance = |block: &&Block| match block.start.checked_sub(address) {
            Some(distance) => distance.saturating_mul(2),
            None => address.saturating_sub(block.addresses().end),
        };
        self.holding(address)
            .or_else(|| self.before(address).into_iter().chain(after).min_by_key(distance))
    }
}

/// The heaps of all devices.
#[derive(Debug, Default)]
pub(crate) struct Heap {
    pub blocks: Blocks,
    /// The memory that blocks come from. Only allocators have any business between them.
    pub areas: Vec<Range<u64>>,
    pub callers: HashMap<Trace, Arc<Caller>>,
    /// The program's live blocks in memory that has since been released.
    lost: Vec<Block>,
}

impl Heap {
    /// Forgets the memory at `addresses`, which may be an image.
    pub fn release(&mut self, addresses: Range<u64>) {
        self.callers.retain(|trace, _| !addresses.contains(&trace.pc()));
        self.areas.retain(|area| !addresses.contains(&area.start));
        let gone = self.blocks.0.extract_if(addresses, |_, _| true).map(|it| it.1);
        self.lost.extend(gone.filter(is_leak));
    }

    pub fn leaks(&self) -> Vec<(u64, Site)> {
        let all = self.lost.iter().chain(self.blocks.0.values());
        all.filter(|block| is_leak(block)).map(|block| (block.bytes, block.made.site())).collect()
    }
}

fn is_leak(block: &Block) -> bool {
    block.owner == Owner::Program && block.freed.is_none()
}
