//! Pools, allocations and copies.

use std::ffi::{c_int, c_void};

use hsa_sys::{
    Agent, AgentPoolInfo, Allocator, PointerInfo, Pool, PoolInfo, Signal, Status, Visitor,
};

use super::{address, exports, pointer, visit};
use crate::copy::{Transfer, fill};
use crate::refusal::Result;
use crate::runtime::Runtime;
use crate::{agent, pool, process, signal};

exports! {
    fn hsa_amd_agent_iterate_memory_pools(agent: Agent, visitor: Option<Visitor<Pool>>, data: *mut c_void) -> Status {
        let pools = pool::Pool::of(Runtime::current()?.agent(agent)?);
        // SAFETY: the client's visitor takes its data.
        unsafe { visit(visitor, data, pools.into_iter().map(pool::Pool::handle)) }
    }

    fn hsa_amd_memory_pool_get_info(pool: Pool, question: PoolInfo, place: *mut c_void => out) -> Status {
        let runtime = Runtime::current()?;
        place.answer(runtime.pool_info(runtime.pool(pool)?, question)?)
    }

    fn hsa_amd_agent_memory_pool_get_info(
        agent: Agent,
        pool: Pool,
        question: AgentPoolInfo,
        place: *mut c_void => out,
    ) -> Status {
        let runtime = Runtime::current()?;
        question.name().ok_or(Status::INVALID_ARGUMENT)?;
        place.answer(runtime.pool(pool)?.access(runtime.agent(agent)?).0.into())
    }

    fn hsa_amd_memory_pool_allocate(pool: Pool, bytes: usize, _flags: u32, place: *mut *mut c_void => out) -> Status {
        let runtime = Runtime::current()?;
        place.set(pointer(runtime.allocations.allocate(runtime.pool(pool)?, bytes as u64)?))
    }

    fn hsa_amd_memory_pool_free(start: *mut c_void) -> Status {
        if start.is_null() { Ok(()) } else { Runtime::current()?.allocations.free(address(start)?) }
    }

    fn hsa_amd_agents_allow_access(
        count: u32,
        agents: *const Agent => list(count),
        flags: *const u32,
        start: *const c_void,
    ) -> Status {
        if agents.is_empty() || !flags.is_null() {
            return Err(Status::INVALID_ARGUMENT.into());
        }
        let runtime = Runtime::current()?;
        runtime.allocations.grant(address(start)?, runtime.mask(agents)?)
    }

    fn hsa_amd_memory_lock(
        start: *mut c_void,
        bytes: usize,
        agents: *mut Agent => list(count),
        count: c_int,
        place: *mut *mut c_void => out,
    ) -> Status {
        let (runtime, first) = (Runtime::current()?, address(start)?);
        if bytes == 0 || first.checked_add(bytes as u64).is_none() {
            return Err(Status::INVALID_ARGUMENT.into());
        }
        let devices = if agents.is_empty() { u64::MAX } else { runtime.mask(agents)? };
        // SAFETY: the client hands the range over until it unlocks it.
        unsafe { runtime.memory.register(first, bytes as u64, devices) };
        place.set(start)
    }

    fn hsa_amd_memory_unlock(start: *mut c_void) -> Status {
        Ok(Runtime::current()?.memory.unregister(address(start)?)?)
    }

    fn hsa_amd_pointer_info(
        inside: *const c_void,
        info: *mut PointerInfo,
        allocate: Option<Allocator>,
        count: *mut u32 => optional,
        agents: *mut *mut Agent => optional,
    ) -> Status {
        let (runtime, inside) = (Runtime::current()?, address(inside)?);
        address(info)?;
        // SAFETY: the structure starts with its own size, since older clients have a shorter one.
        unsafe {
            let size = info.cast::<u32>().read().min(size_of::<PointerInfo>() as u32);
            let answer = PointerInfo { size, ..runtime.allocations.pointer_info(inside) };
            info.cast::<u8>().copy_from_nonoverlapping((&raw const answer).cast(), size as usize);
        }
        let (Some(allocate), Some(count), Some(agents)) = (allocate, count, agents) else { return Ok(()) };
        let devices = runtime.memory.find(inside).map_or(0, |allocation| allocation.devices);
        let granted = runtime.agents().filter(|agent| agent.mask() & devices != 0);
        let granted: Vec<_> = granted.map(agent::Agent::handle).collect();
        // SAFETY: the client's allocator returns null or room for that many bytes.
        let array = unsafe { allocate(size_of_val(&*granted)) }.cast::<Agent>();
        if !granted.is_empty() {
            address(array).map_err(|_| Status::OUT_OF_RESOURCES)?;
            // SAFETY: that room has just been allocated.
            unsafe { array.copy_from_nonoverlapping(granted.as_ptr(), granted.len()) };
        }
        count.set(granted.len() as u32).and(agents.set(array))
    }

    fn hsa_memory_copy(to: *mut c_void, from: *const c_void, bytes: usize) -> Status {
        let runtime = Runtime::current()?;
        // SAFETY: the client lends both ranges for the call.
        let transfer = unsafe { Transfer::new(address(to)?, address(from)?, bytes as u64) };
        transfer.check_host_grant(&runtime)?;
        transfer.run(&runtime.memory)?;
        runtime.copied(address(to)?, address(from)?, bytes as u64);
        Ok(())
    }

    fn hsa_amd_memory_async_copy(
        to: *mut c_void,
        to_agent: Agent,
        from: *const c_void,
        from_agent: Agent,
        bytes: usize,
        count: u32,
        dependencies: *const Signal => list(count),
        completion: Signal,
    ) -> Status {
        let runtime = Runtime::current()?;
        // SAFETY: the client lends both ranges until the completion signal changes.
        let transfer = unsafe { Transfer::new(address(to)?, address(from)?, bytes as u64) };
        let (memory, completion) = (runtime.memory.clone(), runtime.signals.get(completion.0)?);
        for agent in [to_agent, from_agent] {
            // libomptarget waits for the signal of a copy that it knows to have failed.
            transfer.check_access(&memory, runtime.agent(agent)?).inspect_err(|_| completion.subtract(1))?;
        }
        let dependencies = dependencies.iter().map(|signal| runtime.signals.get(signal.0)).collect::<Result<_>>()?;
        let copy = move || match transfer.run(&memory) {
            Ok(()) => completion.subtract(1),
            // On a GPU this is a memory fault in the copy engine.
            Err(refusal) => process::fail(process::FAILED, format_args!("a copy failed: {refusal}")),
        };
        signal::after(dependencies, Box::new(copy));
        Ok(())
    }

    fn hsa_amd_memory_fill(start: *mut c_void, word: u32, count: usize) -> Status {
        if !start.cast::<u32>().is_aligned() {
            return Err(Status::INVALID_ARGUMENT.into());
        }
        fill(&Runtime::current()?.memory, address(start)?, word, count as u64)
    }
}
