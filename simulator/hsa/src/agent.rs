//! The agents, one CPU and some GPUs, and what they say about themselves.

use gcnrt_abi::processor::{MAX_WORKGROUP_SIZE, TargetId};
use hsa_sys::{AgentInfo, DeviceType, KERNEL_DISPATCH, Profile, Status};

use crate::queue::QUEUE_SIZES;
use crate::refusal::Result;
use crate::runtime::Runtime;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Agent {
    Cpu,
    /// With its place in [`Runtime::devices`].
    Gpu(usize),
}

impl Agent {
    pub fn handle(self) -> hsa_sys::Agent {
        hsa_sys::Agent(0x100 + u64::from(self.node()))
    }

    fn node(self) -> u32 {
        match self {
            Self::Cpu => 0,
            Self::Gpu(device) => device as u32 + 1,
        }
    }

    /// Its bit in a set of devices. The CPU has none.
    pub fn mask(self) -> u64 {
        match self {
            Self::Cpu => 0,
            Self::Gpu(device) => 1 << device,
        }
    }
}

/// The bytes that answer a question.
pub struct Answer(pub Vec<u8>);

impl Answer {
    /// A text in a field of `bytes` bytes, padded with zeros.
    pub fn text(text: &str, bytes: usize) -> Self {
        Self(text.bytes().chain(std::iter::repeat(0)).take(bytes).collect())
    }
}

macro_rules! numeric_answers {
    ($($type:ty),*) => {$(
        impl From<$type> for Answer {
            fn from(number: $type) -> Self {
                Self(number.to_ne_bytes().into())
            }
        }
    )*};
}
numeric_answers!(u16, u32, u64);

impl From<bool> for Answer {
    fn from(yes: bool) -> Self {
        Self(vec![yes.into()])
    }
}

impl Runtime {
    pub fn agents(&self) -> impl Iterator<Item = Agent> + use<> {
        std::iter::once(Agent::Cpu).chain((0..self.devices.len()).map(Agent::Gpu))
    }

    pub fn agent(&self, handle: hsa_sys::Agent) -> Result<Agent> {
        Ok(self.agents().find(|agent| agent.handle() == handle).ok_or(Status::INVALID_AGENT)?)
    }

    /// The place in [`Runtime::devices`] of an agent that must be a GPU.
    pub fn gpu(&self, handle: hsa_sys::Agent) -> Result<usize> {
        match self.agent(handle)? {
            Agent::Cpu => Err(Status::INVALID_AGENT.into()),
            Agent::Gpu(device) => Ok(device),
        }
    }

    /// The set of devices that `agents` name.
    pub fn mask(&self, agents: &[hsa_sys::Agent]) -> Result<u64> {
        agents.iter().try_fold(0, |mask, &agent| Ok(mask | self.agent(agent)?.mask()))
    }

    /// The names of the instruction sets that each GPU runs. An instruction set's handle is its place here, from 1.
    pub fn isa_names(&self) -> Vec<String> {
        let generic = self.target.processor.generic().map(|processor| TargetId {
            processor,
            sramecc: if processor.sramecc { self.target.sramecc } else { Default::default() },
            xnack: if processor.xnack { self.target.xnack } else { Default::default() },
        });
        std::iter::once(self.target)
            .chain(generic)
            .map(|target| format!("amdgcn-amd-amdhsa--{target}"))
            .collect()
    }

    pub fn agent_info(&self, agent: Agent, question: AgentInfo) -> Result<Answer> {
        let processor = self.target.processor;
        Ok(match (question, agent) {
            (AgentInfo::VENDOR_NAME, _) => Answer::text("gcnrt", 64),
            (AgentInfo::NODE | AgentInfo::DRIVER_NODE_ID, _) => agent.node().into(),

            (AgentInfo::DEVICE, Agent::Cpu) => DeviceType::CPU.0.into(),
            (AgentInfo::NAME | AgentInfo::PRODUCT_NAME, Agent::Cpu) => Answer::text("host", 64),
            (AgentInfo::FEATURE, Agent::Cpu) => 0u32.into(),
            (AgentInfo::PROFILE, Agent::Cpu) => Profile::FULL.0.into(),
            (_, Agent::Cpu) => return Err(Status::INVALID_ARGUMENT.into()),

            (AgentInfo::DEVICE, _) => DeviceType::GPU.0.into(),
            (AgentInfo::NAME, _) => Answer::text(processor.name, 64),
            (AgentInfo::PRODUCT_NAME, _) => {
                Answer::text(&format!("{}{processor}", simulator_settings::PRODUCT_PREFIX), 64)
            }
            (AgentInfo::UUID, Agent::Gpu(device)) => Answer::text(&self.uuids[device], 21),
            (AgentInfo::FEATURE, _) => KERNEL_DISPATCH.into(),
            (AgentInfo::PROFILE, _) => Profile::BASE.0.into(),
            (AgentInfo::CHIP_ID, _) => self.chip_id().into(),
            (AgentInfo::MEMORY_AVAIL, _) => self.allocations.available().into(),
            (AgentInfo::WAVEFRONT_SIZE, _) => processor.default_wave().lanes().into(),
            (AgentInfo::WORKGROUP_MAX_DIM, _) => {
                Answer((MAX_WORKGROUP_SIZE as u16).to_ne_bytes().repeat(3))
            }
            (AgentInfo::WORKGROUP_MAX_SIZE, _) => MAX_WORKGROUP_SIZE.into(),
            (AgentInfo::GRID_MAX_DIM, _) => Answer(u32::MAX.to_ne_bytes().repeat(3)),
            (AgentInfo::GRID_MAX_SIZE, _) => u32::MAX.into(),
            (AgentInfo::QUEUES_MAX, _) => 128u32.into(),
            (AgentInfo::QUEUE_MIN_SIZE, _) => (*QUEUE_SIZES.start()).into(),
            (AgentInfo::QUEUE_MAX_SIZE, _) => (*QUEUE_SIZES.end()).into(),
            (AgentInfo::COMPUTE_UNIT_COUNT, Agent::Gpu(device)) => {
                self.devices[device].config().compute_units.get().into()
            }
            (AgentInfo::MAX_WAVES_PER_CU, Agent::Gpu(device)) => {
                self.devices[device].config().waves_per_compute_unit().into()
            }
            (AgentInfo::MACHINE_MODEL, _) => 1u32.into(),
            // A simulated device has neither clock, but liboffload insists on an answer.
            (AgentInfo::MAX_CLOCK_FREQUENCY | AgentInfo::MEMORY_MAX_FREQUENCY, _) => 0u32.into(),
            (AgentInfo::TIMESTAMP_FREQUENCY, _) => simulator::CLOCK_FREQUENCY.into(),
            _ => return Err(Status::INVALID_ARGUMENT.into()),
        })
    }
}
