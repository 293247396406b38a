//! A code object that has been loaded on one GPU.

use std::ffi::CString;
use std::ptr::{null, null_mut};
use std::sync::Arc;

use hsa_sys::{AgentInfo, Profile, Reader, RoundingMode, Symbol, SymbolInfo};

use super::{Gpu, Region, ask, call};
use crate::{Error, Result};

/// A code object's bytes, with HSA's view of them.
#[derive(Debug)]
struct Source {
    gpu: Arc<Gpu>,
    reader: Reader,
    _bytes: Vec<u8>,
}

impl Drop for Source {
    fn drop(&mut self) {
        // SAFETY: the reader is ours, and the executable that used it has gone.
        let _ = unsafe { call!(self.gpu.library, hsa_code_object_reader_destroy(self.reader)) };
    }
}

#[derive(Debug)]
pub struct Executable {
    handle: hsa_sys::Executable,
    /// The specification wants the reader to outlive the executable.
    source: Source,
}

impl Executable {
    pub fn load(gpu: &Arc<Gpu>, bytes: Vec<u8>) -> Result<Self> {
        let library = &gpu.library;
        let profile = Profile(library.number(gpu.agent, AgentInfo::PROFILE)?);
        // SAFETY: `Source` keeps the bytes for as long as the reader, each handle is used after it is made and has
        // its owner before the next call can fail, and the options may be null.
        unsafe {
            let (start, length) = (bytes.as_ptr().cast(), bytes.len());
            let reader =
                ask!(library, hsa_code_object_reader_create_from_memory(start, length) -> Reader)?;
            let source = Source { gpu: gpu.clone(), reader, _bytes: bytes };
            let handle = ask!(library, hsa_executable_create_alt(profile, RoundingMode::DEFAULT, null()) -> hsa_sys::Executable)?;
            let executable = Self { handle, source };
            call!(
                library,
                hsa_executable_load_agent_code_object(
                    handle,
                    gpu.agent,
                    reader,
                    null(),
                    null_mut()
                )
            )?;
            call!(library, hsa_executable_freeze(handle, null()))?;
            Ok(executable)
        }
    }

    fn symbol(&self, name: &str) -> Result<Symbol> {
        let (gpu, absent) = (&self.source.gpu, || Error::NotExported(name.into()));
        let text = CString::new(name).map_err(|_| absent())?;
        // SAFETY: the name is a C string, and the answer is a handle.
        unsafe { ask!(gpu.library, hsa_executable_get_symbol_by_name(self.handle, text.as_ptr(), &gpu.agent) -> Symbol) }
            .map_err(|_| absent())
    }

    /// What a dispatch packet calls the kernel whose descriptor has this name.
    pub fn kernel_object(&self, name: &str) -> Result<u64> {
        let (symbol, library) = (self.symbol(name)?, &self.source.gpu.library);
        // SAFETY: the type is the one that goes with the question.
        unsafe {
            ask!(library, hsa_executable_symbol_get_info(symbol, SymbolInfo::KERNEL_OBJECT) -> u64)
        }
    }

    pub fn variable(&self, name: &str) -> Result<Region<'_>> {
        let (symbol, gpu) = (self.symbol(name)?, &self.source.gpu);
        // SAFETY: each type is the one that goes with the question.
        unsafe {
            let address = ask!(gpu.library, hsa_executable_symbol_get_info(symbol, SymbolInfo::VARIABLE_ADDRESS) -> u64)?;
            let bytes = ask!(gpu.library, hsa_executable_symbol_get_info(symbol, SymbolInfo::VARIABLE_SIZE) -> u32)?;
            Ok(Region { gpu, address, bytes: bytes as usize })
        }
    }
}

impl Drop for Executable {
    fn drop(&mut self) {
        // SAFETY: the executable is ours, and launches borrow it until their kernels have stopped.
        let _ = unsafe { call!(self.source.gpu.library, hsa_executable_destroy(self.handle)) };
    }
}
