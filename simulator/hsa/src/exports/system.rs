//! The runtime as a whole, its agents and their instruction sets.

use std::ffi::{c_char, c_void};
use std::sync::Arc;

use hsa_sys::{Agent, AgentInfo, Event, EventHandler, Isa, IsaInfo, Status, SystemInfo, Visitor};

use super::{exports, pointer, visit};
use crate::agent::{self, Answer};
use crate::lock;
use crate::runtime::Runtime;

exports! {
    fn hsa_init() -> Status {
        Runtime::acquire()
    }

    fn hsa_shut_down() -> Status {
        Runtime::release()
    }

    fn hsa_status_string(status: Status, text: *mut *const c_char => out) -> Status {
        text.set(status.c_name().ok_or(Status::INVALID_ARGUMENT)?.as_ptr())
    }

    fn hsa_system_get_info(question: SystemInfo, place: *mut c_void => out) -> Status {
        Runtime::current()?;
        place.answer(match question {
            SystemInfo::VERSION_MAJOR | SystemInfo::VERSION_MINOR => 1u16.into(),
            SystemInfo::TIMESTAMP_FREQUENCY => simulator::CLOCK_FREQUENCY.into(),
            _ => return Err(Status::INVALID_ARGUMENT.into()),
        })
    }

    fn hsa_amd_register_system_event_handler(handler: Option<EventHandler>, data: *mut c_void) -> Status {
        let (handler, data) = (handler.ok_or(Status::INVALID_ARGUMENT)?, data.expose_provenance() as u64);
        // SAFETY: the client's handler takes its data on any thread, until the runtime is shut down.
        let handler = move |event: &Event| unsafe { handler(event, pointer(data)) } == Status::SUCCESS;
        lock(&Runtime::current()?.fault_handlers).push(Arc::new(handler));
        Ok(())
    }

    fn hsa_iterate_agents(visitor: Option<Visitor<Agent>>, data: *mut c_void) -> Status {
        let agents = Runtime::current()?.agents().map(agent::Agent::handle);
        // SAFETY: the client's visitor takes its data.
        unsafe { visit(visitor, data, agents) }
    }

    fn hsa_agent_get_info(agent: Agent, question: AgentInfo, place: *mut c_void => out) -> Status {
        let runtime = Runtime::current()?;
        place.answer(runtime.agent_info(runtime.agent(agent)?, question)?)
    }

    fn hsa_agent_iterate_isas(agent: Agent, visitor: Option<Visitor<Isa>>, data: *mut c_void) -> Status {
        let runtime = Runtime::current()?;
        let count = if runtime.agent(agent)? == agent::Agent::Cpu { 0 } else { runtime.isa_names().len() };
        // SAFETY: the client's visitor takes its data.
        unsafe { visit(visitor, data, (1..=count as u64).map(Isa)) }
    }

    fn hsa_isa_get_info_alt(isa: Isa, question: IsaInfo, place: *mut c_void => out) -> Status {
        let names = Runtime::current()?.isa_names();
        let name = names.get(isa.0.wrapping_sub(1) as usize).ok_or(Status::INVALID_ISA)?;
        place.answer(match question {
            IsaInfo::NAME_LENGTH => (name.len() as u32 + 1).into(),
            IsaInfo::NAME => Answer::text(name, name.len() + 1),
            _ => return Err(Status::INVALID_ARGUMENT.into()),
        })
    }
}
