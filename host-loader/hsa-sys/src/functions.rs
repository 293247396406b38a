//! The function table.

use crate::*;
use core::ffi::{c_char, c_int, c_void};
use core::ptr::NonNull;

/// Called for each item of a list, until it returns something other than success.
pub type Visitor<T> = unsafe extern "C" fn(item: T, data: *mut c_void) -> Status;
/// Called for each symbol of an executable, until it returns something other than success.
pub type SymbolVisitor =
    unsafe extern "C" fn(executable: Executable, symbol: Symbol, data: *mut c_void) -> Status;
/// Called when a queue has stopped for an error.
pub type QueueErrorHandler =
    unsafe extern "C" fn(status: Status, queue: *mut Queue, data: *mut c_void);
/// Called when a signal meets a condition. Returns whether it wants to be called again.
pub type SignalHandler = unsafe extern "C" fn(value: i64, data: *mut c_void) -> bool;
/// Called for a memory fault. Unless some handler returns success, the process is aborted.
pub type EventHandler = unsafe extern "C" fn(event: *const Event, data: *mut c_void) -> Status;
/// Allocates memory that the caller will free.
pub type Allocator = unsafe extern "C" fn(bytes: usize) -> *mut c_void;

macro_rules! api {
    ($($(#[$doc:meta])* fn $name:ident($($parameter:ident: $type:ty),*) $(-> $result:ty)?;)*) => {
        /// Every function that libomptarget 22 or `host-loader` looks up.
        #[derive(Clone, Copy, Debug)]
        pub struct Api {
            $($(#[$doc])* pub $name: unsafe extern "C" fn($($parameter: $type),*) $(-> $result)?,)*
        }

        impl Api {
            /// The functions' names.
            pub const NAMES: &[&str] = &[$(stringify!($name)),*];

            /// Fills the table through `find`, or returns the first name that it does not know.
            ///
            /// # Safety
            ///
            /// Each address must be that of the HSA function of that name, or calls go through a wrong signature.
            pub unsafe fn resolve(mut find: impl FnMut(&str) -> Option<NonNull<c_void>>) -> Result<Self, &'static str> {
                Ok(Self {$(
                    $name: {
                        type Function = unsafe extern "C" fn($($type),*) $(-> $result)?;
                        let address = find(stringify!($name)).ok_or(stringify!($name))?;
                        // SAFETY: the caller vouches for the signature.
                        unsafe { core::mem::transmute::<NonNull<c_void>, Function>(address) }
                    },
                )*})
            }
        }
    };
}

api! {
    /// Starts the runtime, or counts one more user of it.
    fn hsa_init() -> Status;
    /// Counts one user fewer; the last releases everything.
    fn hsa_shut_down() -> Status;
    /// Describes a status.
    fn hsa_status_string(status: Status, text: *mut *const c_char) -> Status;
    /// Answers a question about the system.
    fn hsa_system_get_info(question: SystemInfo, answer: *mut c_void) -> Status;
    /// Adds a handler for memory faults. It cannot be removed.
    fn hsa_amd_register_system_event_handler(handler: Option<EventHandler>, data: *mut c_void) -> Status;

    /// Visits each CPU and GPU.
    fn hsa_iterate_agents(visit: Option<Visitor<Agent>>, data: *mut c_void) -> Status;
    /// Answers a question about an agent.
    fn hsa_agent_get_info(agent: Agent, question: AgentInfo, answer: *mut c_void) -> Status;
    /// Visits each instruction set that an agent runs, its own first.
    fn hsa_agent_iterate_isas(agent: Agent, visit: Option<Visitor<Isa>>, data: *mut c_void) -> Status;
    /// Answers a question about an instruction set.
    fn hsa_isa_get_info_alt(isa: Isa, question: IsaInfo, answer: *mut c_void) -> Status;

    /// Visits each pool that an agent owns.
    fn hsa_amd_agent_iterate_memory_pools(agent: Agent, visit: Option<Visitor<Pool>>, data: *mut c_void) -> Status;
    /// Answers a question about a pool.
    fn hsa_amd_memory_pool_get_info(pool: Pool, question: PoolInfo, answer: *mut c_void) -> Status;
    /// Answers a question about an agent's view of a pool.
    fn hsa_amd_agent_memory_pool_get_info(agent: Agent, pool: Pool, question: AgentPoolInfo, answer: *mut c_void) -> Status;
    /// Allocates at least one byte, which only the pool's owner may use at first.
    fn hsa_amd_memory_pool_allocate(pool: Pool, bytes: usize, flags: u32, address: *mut *mut c_void) -> Status;
    /// Frees an allocation.
    fn hsa_amd_memory_pool_free(address: *mut c_void) -> Status;
    /// Replaces the set of agents that, beside its owner, may use an allocation. `flags` must be null.
    fn hsa_amd_agents_allow_access(count: u32, agents: *const Agent, flags: *const u32, address: *const c_void) -> Status;
    /// Lets some agents, or all if none is named, use host memory.
    fn hsa_amd_memory_lock(host: *mut c_void, bytes: usize, agents: *mut Agent, count: c_int, address: *mut *mut c_void) -> Status;
    /// Undoes a lock.
    fn hsa_amd_memory_unlock(host: *mut c_void) -> Status;
    /// Describes the allocation that an address lies in.
    fn hsa_amd_pointer_info(address: *const c_void, info: *mut PointerInfo, allocate: Option<Allocator>, count: *mut u32, agents: *mut *mut Agent) -> Status;
    /// Copies between any two kinds of memory, and returns when that is done.
    fn hsa_memory_copy(to: *mut c_void, from: *const c_void, bytes: usize) -> Status;
    /// Once each dependency is zero, copies between memory that the agents may use, and decrements `completion`.
    fn hsa_amd_memory_async_copy(to: *mut c_void, to_agent: Agent, from: *const c_void, from_agent: Agent, bytes: usize, count: u32, dependencies: *const Signal, completion: Signal) -> Status;
    /// Sets `count` aligned words of an allocation.
    fn hsa_amd_memory_fill(address: *mut c_void, word: u32, count: usize) -> Status;

    /// Makes a signal.
    fn hsa_signal_create(value: i64, count: u32, consumers: *const Agent, signal: *mut Signal) -> Status;
    /// Makes a signal with attributes.
    fn hsa_amd_signal_create(value: i64, count: u32, consumers: *const Agent, attributes: u64, signal: *mut Signal) -> Status;
    /// Destroys a signal.
    fn hsa_signal_destroy(signal: Signal) -> Status;
    /// Reads a signal, with acquire ordering.
    fn hsa_signal_load_scacquire(signal: Signal) -> i64;
    /// Sets a signal, with no ordering.
    fn hsa_signal_store_relaxed(signal: Signal, value: i64);
    /// Sets a signal, with release ordering.
    fn hsa_signal_store_screlease(signal: Signal, value: i64);
    /// Subtracts from a signal, with release ordering.
    fn hsa_signal_subtract_screlease(signal: Signal, value: i64);
    /// Waits for a condition and returns the value last seen. It may return early, with the condition unmet.
    fn hsa_signal_wait_scacquire(signal: Signal, condition: Condition, value: i64, ticks: u64, state: WaitState) -> i64;
    /// Has `handler` called on the runtime's thread when a condition is met.
    fn hsa_amd_signal_async_handler(signal: Signal, condition: Condition, value: i64, handler: Option<SignalHandler>, data: *mut c_void) -> Status;

    /// Makes a queue. The two segment sizes are hints, and all ones means unknown.
    fn hsa_queue_create(agent: Agent, packets: u32, kind: QueueType, on_error: Option<QueueErrorHandler>, data: *mut c_void, stack_bytes: u32, lds_bytes: u32, queue: *mut *mut Queue) -> Status;
    /// Abandons what a queue is running, and destroys it.
    fn hsa_queue_destroy(queue: *mut Queue) -> Status;
    /// Reserves slots, and returns the index of the first.
    fn hsa_queue_add_write_index_relaxed(queue: *const Queue, count: u64) -> u64;
    /// The index of the first packet whose slot is not yet free again.
    fn hsa_queue_load_read_index_scacquire(queue: *const Queue) -> u64;

    /// Wraps the bytes of a code object, which must outlive the reader.
    fn hsa_code_object_reader_create_from_memory(bytes: *const c_void, length: usize, reader: *mut Reader) -> Status;
    /// Destroys a reader.
    fn hsa_code_object_reader_destroy(reader: Reader) -> Status;
    /// The older way to make a reader.
    fn hsa_code_object_deserialize(bytes: *mut c_void, length: usize, options: *const c_char, reader: *mut Reader) -> Status;
    /// The older way to destroy a reader.
    fn hsa_code_object_destroy(reader: Reader) -> Status;
    /// Makes an empty executable.
    fn hsa_executable_create_alt(profile: Profile, rounding: RoundingMode, options: *const c_char, executable: *mut Executable) -> Status;
    /// The older way to make an executable.
    fn hsa_executable_create(profile: Profile, state: ExecutableState, options: *const c_char, executable: *mut Executable) -> Status;
    /// Loads a code object for one agent.
    fn hsa_executable_load_agent_code_object(executable: Executable, agent: Agent, reader: Reader, options: *const c_char, loaded: *mut LoadedCodeObject) -> Status;
    /// The older way to load a code object.
    fn hsa_executable_load_code_object(executable: Executable, agent: Agent, reader: Reader, options: *const c_char) -> Status;
    /// Ends loading, so that kernels may run.
    fn hsa_executable_freeze(executable: Executable, options: *const c_char) -> Status;
    /// Sets `result` to zero if the executable is sound.
    fn hsa_executable_validate(executable: Executable, result: *mut u32) -> Status;
    /// Unloads an executable.
    fn hsa_executable_destroy(executable: Executable) -> Status;
    /// Finds a symbol that is not local. A kernel's name ends in `.kd`.
    fn hsa_executable_get_symbol_by_name(executable: Executable, name: *const c_char, agent: *const Agent, symbol: *mut Symbol) -> Status;
    /// Visits each symbol.
    fn hsa_executable_iterate_symbols(executable: Executable, visit: Option<SymbolVisitor>, data: *mut c_void) -> Status;
    /// Answers a question about a symbol.
    fn hsa_executable_symbol_get_info(symbol: Symbol, question: SymbolInfo, answer: *mut c_void) -> Status;
}
