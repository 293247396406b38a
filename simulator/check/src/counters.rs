//! A wave's outstanding memory operations. Each is complete only when a wait has shown it to be.

use std::collections::VecDeque;
use std::ops::Range;

use simulator_isa::instruction::Wait;

use crate::clock::Marks;
use crate::operands::Register;

/// No counter goes higher: the hardware holds an operation back until the oldest is complete.
const MAX_OUTSTANDING: usize = 64;

/// Operations that complete in order, but for scalar ones.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Counter {
    Loads,
    Stores,
    Lds,
    Scalar,
}

/// What a release has to wait for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Work {
    /// The access with this number, to memory that waves share.
    Access(u32),
    /// Likewise, one that counts as a load and writes LDS.
    LoadToLds(u32),
    WriteBack,
    Other,
}

pub(crate) struct Outstanding {
    pub pc: u64,
    pub work: Work,
    /// The registers that it will write.
    pub to: Range<Register>,
}

pub(crate) struct Counters {
    generation: u32,
    queues: [VecDeque<Outstanding>; 4],
    /// For each register, how many operations will write it.
    writers: Vec<u16>,
    /// Their sum.
    awaited: usize,
    /// The number of the wave's latest access to memory that waves share.
    pub issued: u32,
}

impl Counters {
    pub fn new(generation: u32, registers: usize) -> Self {
        let queues = Default::default();
        Self { generation, queues, writers: vec![0; registers], awaited: 0, issued: 0 }
    }

    pub fn start(&mut self, counter: Counter, operation: Outstanding) {
        let shares_loads = counter == Counter::Stores && self.generation < 10;
        let counter = if shares_loads { Counter::Loads } else { counter };
        self.complete_all_but(counter, MAX_OUTSTANDING - 1);
        self.writers[operation.to.clone()].iter_mut().for_each(|writers| *writers += 1);
        self.awaited += operation.to.len();
        self.queues[counter as usize].push_back(operation);
    }

    pub fn wait(&mut self, wait: Wait) {
        // Scalar loads overtake each other, so only a count of zero says which are complete.
        let scalar = if self.generation < 12 { wait.lds } else { wait.scalar };
        let limits = [
            (Counter::Loads, wait.loads),
            (Counter::Stores, wait.stores),
            (Counter::Lds, wait.lds),
            (Counter::Scalar, scalar.filter(|&count| count == 0)),
        ];
        for (counter, limit) in limits {
            limit.into_iter().for_each(|limit| self.complete_all_but(counter, limit.into()));
        }
    }

    fn complete_all_but(&mut self, counter: Counter, count: usize) {
        let queue = &mut self.queues[counter as usize];
        while queue.len() > count
            && let Some(operation) = queue.pop_front()
        {
            self.awaited -= operation.to.len();
            self.writers[operation.to].iter_mut().for_each(|writers| *writers -= 1);
        }
    }

    pub fn awaits_registers(&self) -> bool {
        self.awaited > 0
    }

    /// The address of a load that has yet to write `register`.
    #[inline]
    pub fn load_of(&self, register: Register) -> Option<u64> {
        if self.writers[register] == 0 {
            return None;
        }
        let mut operations = self.queues.iter().flatten();
        operations.find(|operation| operation.to.contains(&register)).map(|load| load.pc)
    }

    pub fn is_writing_back(&self) -> bool {
        let loads = &self.queues[Counter::Loads as usize];
        loads.iter().any(|operation| operation.work == Work::WriteBack)
    }

    /// How far the wave's accesses are complete.
    pub fn complete(&self) -> Marks {
        let until = |counter: Counter| {
            let oldest = self.queues[counter as usize].iter().find_map(|op| match op.work {
                Work::Access(number) | Work::LoadToLds(number) => Some(number - 1),
                _ => None,
            });
            oldest.unwrap_or(self.issued)
        };
        let global = until(Counter::Loads).min(until(Counter::Stores));
        let arriving = self.queues[Counter::Loads as usize].iter().find_map(|op| match op.work {
            Work::LoadToLds(number) => Some(number - 1),
            _ => None,
        });
        let lds = until(Counter::Lds).min(arriving.unwrap_or(self.issued));
        Marks { issued: self.issued, lds, team: global, device: global }
    }
}
