//! Finds the GPUs, and the memory pools that each needs.

use std::sync::Arc;

use gcnrt_abi::processor::TargetId;
use hsa_sys::pool_flags::{COARSE_GRAINED, FINE_GRAINED, KERNARG};
use hsa_sys::{Agent, AgentInfo, DeviceType, IsaInfo, Pool, PoolInfo, Segment};

use super::{Library, ask, call, collect};
use crate::{Error, Result};

#[derive(Debug)]
pub struct Gpu {
    pub(super) library: Arc<Library>,
    pub(super) agent: Agent,
    /// The GPU's own memory.
    pub(super) device_pool: Pool,
    /// Host memory that stays coherent while a kernel runs.
    pub(super) shared_pool: Pool,
    pub(super) kernarg_pool: Pool,
    pub target: TargetId,
    pub name: String,
    pub compute_units: u32,
    pub waves_per_compute_unit: u32,
    /// Ticks per second of the clock that device code reads.
    pub clock_frequency: u64,
}

impl Library {
    /// The GPUs whose processors are known, of which there is at least one.
    pub fn gpus(self: &Arc<Self>) -> Result<Vec<Gpu>> {
        // SAFETY: the visitor and its data belong together.
        let agents =
            collect(|visit, data| unsafe { call!(self, hsa_iterate_agents(visit, data)) })?;
        let of_type = |wanted: DeviceType| {
            let agents = agents.iter().copied();
            agents.filter(move |&agent| {
                self.number(agent, AgentInfo::DEVICE).is_ok_and(|kind| kind == wanted.0)
            })
        };
        let cpus: Vec<_> = of_type(DeviceType::CPU).collect();
        let (mut gpus, mut unknown) = (Vec::new(), None);
        for agent in of_type(DeviceType::GPU) {
            let isa = self.isa_name(agent)?;
            match TargetId::parse(&isa) {
                Ok(target) => gpus.push(self.gpu(agent, target, &cpus)?),
                Err(_) => unknown = Some(Error::UnknownProcessor(isa)),
            }
        }
        if gpus.is_empty() {
            Err(unknown.unwrap_or(Error::NoGpu { library: self.path.clone() }))
        } else {
            Ok(gpus)
        }
    }

    fn gpu(self: &Arc<Self>, agent: Agent, target: TargetId, cpus: &[Agent]) -> Result<Gpu> {
        // SAFETY: each type is the one that goes with the question.
        let (name, clock_frequency) = unsafe {
            (
                ask!(self, hsa_agent_get_info(agent, AgentInfo::PRODUCT_NAME) -> [u8; 64])?,
                ask!(self, hsa_agent_get_info(agent, AgentInfo::TIMESTAMP_FREQUENCY) -> u64),
            )
        };
        Ok(Gpu {
            library: self.clone(),
            agent,
            device_pool: self
                .pool(&[agent], COARSE_GRAINED)?
                .ok_or(Error::NoPool("coarse-grained device"))?,
            shared_pool: self
                .pool(cpus, FINE_GRAINED)?
                .ok_or(Error::NoPool("fine-grained host"))?,
            kernarg_pool: self.pool(cpus, KERNARG)?.ok_or(Error::NoPool("kernarg"))?,
            target,
            name: text(&name),
            compute_units: self.number(agent, AgentInfo::COMPUTE_UNIT_COUNT)?,
            waves_per_compute_unit: self.number(agent, AgentInfo::MAX_WAVES_PER_CU)?,
            // An older ROCr does not know the question.
            clock_frequency: clock_frequency.unwrap_or(0),
        })
    }

    /// The answer to a question whose type has 32 bits.
    pub(super) fn number(&self, agent: Agent, question: AgentInfo) -> Result<u32> {
        // SAFETY: no answer is longer than 64 bytes.
        Ok(unsafe { ask!(self, hsa_agent_get_info(agent, question) -> [u32; 16]) }?[0])
    }

    /// The name of an agent's own instruction set; empty if it has none.
    fn isa_name(&self, agent: Agent) -> Result<String> {
        // SAFETY: the visitor and its data belong together.
        let isas = collect(|visit, data| unsafe {
            call!(self, hsa_agent_iterate_isas(agent, visit, data))
        })?;
        let Some(&isa) = isas.first() else { return Ok(String::new()) };
        // SAFETY: the length is a `u32`, and the name has that many bytes, with or without a terminator.
        unsafe {
            let length = ask!(self, hsa_isa_get_info_alt(isa, IsaInfo::NAME_LENGTH) -> u32)?;
            let mut name = vec![0u8; length as usize + 1];
            call!(self, hsa_isa_get_info_alt(isa, IsaInfo::NAME, name.as_mut_ptr().cast()))?;
            Ok(text(&name))
        }
    }

    /// The first pool of `owners` that has `flag` and that the host may allocate from.
    fn pool(&self, owners: &[Agent], flag: u32) -> Result<Option<Pool>> {
        for &owner in owners {
            // SAFETY: the visitor and its data belong together.
            let pools = collect(|visit, data| unsafe {
                call!(self, hsa_amd_agent_iterate_memory_pools(owner, visit, data))
            })?;
            for pool in pools {
                // SAFETY: each type is the one that goes with the question. Only a global pool has flags.
                let suits = unsafe {
                    ask!(self, hsa_amd_memory_pool_get_info(pool, PoolInfo::SEGMENT) -> Segment)?
                        == Segment::GLOBAL
                        && ask!(self, hsa_amd_memory_pool_get_info(pool, PoolInfo::RUNTIME_ALLOC_ALLOWED) -> u8)?
                            != 0
                        && ask!(self, hsa_amd_memory_pool_get_info(pool, PoolInfo::GLOBAL_FLAGS) -> u32)?
                            & flag
                            != 0
                };
                if suits {
                    return Ok(Some(pool));
                }
            }
        }
        Ok(None)
    }
}

fn text(field: &[u8]) -> String {
    String::from_utf8_lossy(field.split(|&byte| byte == 0).next().unwrap_or_default()).into_owned()
}
