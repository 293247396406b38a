//! Code objects, executables and symbols.

use std::ffi::{c_char, c_void};

use hsa_sys::{
    Agent, Executable, ExecutableState, LoadedCodeObject, Profile, Reader, RoundingMode, Status,
    Symbol, SymbolInfo, SymbolVisitor,
};

use super::{Out, exports, proceed};
use crate::executable;
use crate::refusal::Result;
use crate::runtime::Runtime;

fn create_reader(code_object: &[u8], place: Out<Reader>) -> Result {
    if code_object.is_empty() {
        return Err(Status::INVALID_ARGUMENT.into());
    }
    place.set(Reader(Runtime::current()?.readers.add(code_object.to_vec())))
}

fn create_executable(profile: Profile) -> Result<Executable> {
    profile.name().ok_or(Status::INVALID_ARGUMENT)?;
    Ok(Executable(Runtime::current()?.executables.add(executable::Executable::default())))
}

fn load(executable: Executable, agent: Agent, reader: Reader) -> Result<LoadedCodeObject> {
    let runtime = Runtime::current()?;
    let (executable, code_object) =
        (runtime.executables.get(executable.0)?, runtime.readers.get(reader.0)?);
    executable.load(&runtime, runtime.gpu(agent)?, &code_object).map(LoadedCodeObject)
}

fn freeze(executable: Executable) -> Result {
    let runtime = Runtime::current()?;
    runtime.executables.get(executable.0)?.freeze(&runtime)
}

exports! {
    fn hsa_code_object_reader_create_from_memory(
        code_object: *const c_void => bytes(length),
        length: usize,
        place: *mut Reader => out,
    ) -> Status {
        create_reader(code_object, place)
    }

    fn hsa_code_object_deserialize(
        code_object: *mut c_void => bytes(length),
        length: usize,
        _options: *const c_char,
        place: *mut Reader => out,
    ) -> Status {
        create_reader(code_object, place)
    }

    fn hsa_code_object_reader_destroy(reader: Reader) -> Status {
        Runtime::current()?.readers.remove(reader.0).map(drop)
    }

    fn hsa_code_object_destroy(reader: Reader) -> Status {
        Runtime::current()?.readers.remove(reader.0).map(drop)
    }

    fn hsa_executable_create_alt(
        profile: Profile,
        _rounding: RoundingMode,
        _options: *const c_char,
        place: *mut Executable => out,
    ) -> Status {
        place.set(create_executable(profile)?)
    }

    fn hsa_executable_create(
        profile: Profile,
        state: ExecutableState,
        _options: *const c_char,
        place: *mut Executable => out,
    ) -> Status {
        let executable = create_executable(profile)?;
        if state == ExecutableState::FROZEN {
            freeze(executable)?;
        }
        place.set(executable)
    }

    fn hsa_executable_load_agent_code_object(
        executable: Executable,
        agent: Agent,
        reader: Reader,
        _options: *const c_char,
        place: *mut LoadedCodeObject => optional,
    ) -> Status {
        let loaded = load(executable, agent, reader)?;
        place.map_or(Ok(()), |place| place.set(loaded))
    }

    fn hsa_executable_load_code_object(
        executable: Executable,
        agent: Agent,
        reader: Reader,
        _options: *const c_char,
    ) -> Status {
        load(executable, agent, reader).map(drop)
    }

    fn hsa_executable_freeze(executable: Executable, _options: *const c_char) -> Status {
        freeze(executable)
    }

    fn hsa_executable_validate(executable: Executable, place: *mut u32 => out) -> Status {
        // Loading has refused whatever would be unsound.
        Runtime::current()?.executables.get(executable.0)?;
        place.set(0)
    }

    fn hsa_executable_destroy(executable: Executable) -> Status {
        let runtime = Runtime::current()?;
        runtime.executables.remove(executable.0)?.unload(&runtime)
    }

    fn hsa_executable_get_symbol_by_name(
        executable: Executable,
        name: *const c_char => text,
        agent: *const Agent,
        place: *mut Symbol => out,
    ) -> Status {
        let runtime = Runtime::current()?;
        // SAFETY: the agent is null or readable. Without one, ROCr looks only among symbols that belong to no agent.
        let agent = unsafe { agent.as_ref() }.ok_or(Status::INVALID_SYMBOL_NAME)?;
        place.set(Symbol(runtime.executables.get(executable.0)?.find(runtime.gpu(*agent)?, &name.to_string_lossy())?))
    }

    fn hsa_executable_iterate_symbols(executable: Executable, visitor: Option<SymbolVisitor>, data: *mut c_void) -> Status {
        let visitor = visitor.ok_or(Status::INVALID_ARGUMENT)?;
        let symbols = Runtime::current()?.executables.get(executable.0)?.symbols();
        // SAFETY: the client's visitor takes its data.
        symbols.into_iter().try_for_each(|symbol| proceed(unsafe { visitor(executable, Symbol(symbol), data) }))
    }

    fn hsa_executable_symbol_get_info(symbol: Symbol, question: SymbolInfo, place: *mut c_void => out) -> Status {
        let runtime = Runtime::current()?;
        place.answer(runtime.symbol_info(&*runtime.symbols.get(symbol.0)?, question)?)
    }
}
