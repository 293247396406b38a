//! Memory pools, and which devices may use each allocation.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use hsa_sys::pool_flags::{COARSE_GRAINED, FINE_GRAINED, KERNARG};
use hsa_sys::{PointerInfo, PointerType, PoolAccess, PoolInfo, Segment, Status};
use simulator::{AllocationKind, Memory};

use crate::agent::{Agent, Answer};
use crate::lock;
use crate::refusal::{Refusal, Result};
use crate::runtime::Runtime;

const PAGE: u64 = 4096;

/// The widest scalar load. The compiler may widen the load of a kernel's last argument, which is harmless on a GPU.
const KERNARG_GRANULE: u64 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pool {
    CoarseHost,
    FineHost,
    Kernarg,
    Lds(usize),
    Device(usize),
}

impl Pool {
    /// An agent's pools. The first is of no use, so that a client that does not look at their flags is found out.
    pub fn of(agent: Agent) -> Vec<Self> {
        match agent {
            Agent::Cpu => vec![Self::CoarseHost, Self::FineHost, Self::Kernarg],
            Agent::Gpu(device) => vec![Self::Lds(device), Self::Device(device)],
        }
    }

    fn owner(self) -> Agent {
        match self {
            Self::CoarseHost | Self::FineHost | Self::Kernarg => Agent::Cpu,
            Self::Lds(device) | Self::Device(device) => Agent::Gpu(device),
        }
    }

    fn flags(self) -> u32 {
        match self {
            Self::CoarseHost | Self::Device(_) => COARSE_GRAINED,
            Self::FineHost => FINE_GRAINED,
            Self::Kernarg => FINE_GRAINED | KERNARG,
            Self::Lds(_) => 0,
        }
    }

    pub fn handle(self) -> hsa_sys::Pool {
        hsa_sys::Pool(self.owner().handle().0 << 4 | u64::from(self.flags()))
    }

    pub fn access(self, agent: Agent) -> PoolAccess {
        match self {
            _ if agent == self.owner() => PoolAccess::ALLOWED_BY_DEFAULT,
            Self::Lds(_) => PoolAccess::NEVER_ALLOWED,
            Self::Device(_) if agent == Agent::Cpu => PoolAccess::NEVER_ALLOWED,
            _ => PoolAccess::DISALLOWED_BY_DEFAULT,
        }
    }
}

impl Runtime {
    pub fn pool(&self, handle: hsa_sys::Pool) -> Result<Pool> {
        let mut pools = self.agents().flat_map(Pool::of);
        Ok(pools.find(|pool| pool.handle() == handle).ok_or(Status::INVALID_MEMORY_POOL)?)
    }

    pub fn pool_info(&self, pool: Pool, question: PoolInfo) -> Result<Answer> {
        let lds = matches!(pool, Pool::Lds(_));
        Ok(match question {
            PoolInfo::SEGMENT => if lds { Segment::GROUP } else { Segment::GLOBAL }.0.into(),
            PoolInfo::GLOBAL_FLAGS => pool.flags().into(),
            PoolInfo::SIZE if lds => u64::from(self.target.processor.lds_bytes).into(),
            PoolInfo::SIZE => self.allocations.capacity.into(),
            PoolInfo::RUNTIME_ALLOC_ALLOWED => (!lds).into(),
            PoolInfo::RUNTIME_ALLOC_GRANULE | PoolInfo::RUNTIME_ALLOC_ALIGNMENT => {
                if lds { 0 } else { PAGE }.into()
            }
            PoolInfo::ACCESSIBLE_BY_ALL => (pool.owner() == Agent::Cpu).into(),
            _ => return Err(Status::INVALID_ARGUMENT.into()),
        })
    }
}

#[derive(Default)]
struct Ledger {
    /// The pool and size of each allocation, by address.
    entries: BTreeMap<u64, (Pool, u64)>,
    used: u64,
}

/// What clients have allocated from the pools.
pub struct Allocations {
    memory: Arc<Memory>,
    ledger: Mutex<Ledger>,
    /// The most bytes in all pools together.
    capacity: u64,
}

impl Allocations {
    pub fn new(memory: Arc<Memory>) -> Self {
        Self { memory, ledger: Mutex::default(), capacity: simulator_system::capacity() }
    }

    pub fn available(&self) -> u64 {
        self.capacity - lock(&self.ledger).used
    }

    /// Allocates memory that only the pool's owner may use.
    pub fn allocate(&self, pool: Pool, bytes: u64) -> Result<u64> {
        if bytes == 0 {
            return Err(Status::INVALID_ARGUMENT.into());
        }
        let mut ledger = lock(&self.ledger);
        let address = match pool {
            Pool::Lds(_) => return Err(Status::INVALID_ALLOCATION.into()),
            _ if bytes > self.capacity - ledger.used => return Err(Status::OUT_OF_RESOURCES.into()),
            Pool::Device(_) => self.memory.allocate_device(bytes)?,
            Pool::Kernarg => self.memory.allocate_host(bytes.next_multiple_of(KERNARG_GRANULE))?,
            Pool::CoarseHost | Pool::FineHost => self.memory.allocate_host(bytes)?,
        };
        self.memory.grant(address, pool.owner().mask())?;
        ledger.entries.insert(address, (pool, bytes));
        ledger.used += bytes;
        Ok(address)
    }

    pub fn free(&self, address: u64) -> Result {
        let mut ledger = lock(&self.ledger);
        let (_, bytes) =
            ledger.entries.remove(&address).ok_or(simulator::MemoryError::NotAllocated(address))?;
        ledger.used -= bytes;
        Ok(self.memory.free(address)?)
    }

    /// Replaces the devices that, beside its owner, may use the allocation that starts at `address`.
    pub fn grant(&self, address: u64, devices: u64) -> Result {
        match self.pool_at(address).ok_or(simulator::MemoryError::NotAllocated(address))? {
            Pool::CoarseHost if devices != 0 => Err(Refusal::CoarseHostMemory(address)),
            pool => Ok(self.memory.grant(address, devices | pool.owner().mask())?),
        }
    }

    /// The pool of the allocation that starts at `address`.
    pub fn pool_at(&self, address: u64) -> Option<Pool> {
        lock(&self.ledger).entries.get(&address).map(|&(pool, _)| pool)
    }

    pub fn pointer_info(&self, address: u64) -> PointerInfo {
        let Some(allocation) = self.memory.find(address) else { return PointerInfo::default() };
        let on_device = matches!(allocation.kind, AllocationKind::Device | AllocationKind::Image);
        let pool = self.pool_at(allocation.address).unwrap_or(match allocation.kind {
            AllocationKind::Image => Pool::Device(allocation.devices.trailing_zeros() as usize),
            _ => Pool::CoarseHost,
        });
        PointerInfo {
            kind: if allocation.kind == AllocationKind::Registered {
                PointerType::LOCKED
            } else {
                PointerType::HSA
            },
            agent_base: allocation.address,
            host_base: if on_device { 0 } else { allocation.address },
            bytes: allocation.bytes as usize,
            owner: pool.owner().handle(),
            global_flags: pool.flags(),
            ..PointerInfo::default()
        }
    }
}
