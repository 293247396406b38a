//! Executables and their symbols.

use std::sync::{Arc, Mutex};

use code_object::CodeObject;
use gcnrt_abi::descriptor::KernelDescriptor;
use hsa_sys::{KERNARG_ALIGNMENT, Status, SymbolInfo, SymbolKind};
use simulator::Image;

use crate::agent::Answer;
use crate::lock;
use crate::refusal::{Refusal, Result};
use crate::runtime::Runtime;

/// A kernel or a variable. It keeps its image loaded.
pub struct Symbol {
    pub device: usize,
    /// What the code object says about it, if it is a kernel.
    pub kernel: Option<code_object::Kernel>,
    definition: simulator::Symbol,
    _image: Arc<Image>,
}

#[derive(Default)]
struct State {
    frozen: bool,
    /// With their handles.
    symbols: Vec<(u64, Arc<Symbol>)>,
}

#[derive(Default)]
pub struct Executable(Mutex<State>);

impl Executable {
    /// Returns the address at which the code object was loaded.
    pub fn load(&self, runtime: &Runtime, device: usize, bytes: &[u8]) -> Result<u64> {
        let mut state = lock(&self.0);
        if state.frozen {
            return Err(Status::FROZEN_EXECUTABLE.into());
        }
        let object = CodeObject::parse(bytes)?;
        if !runtime.target.runs(&object.target) {
            return Err(Refusal::WrongTarget { image: object.target, device: runtime.target });
        }
        let image = runtime.devices[device].load(bytes)?;
        for definition in
            image.symbols().iter().filter(|symbol| symbol.kind != simulator::SymbolKind::Function)
        {
            let kernel = definition
                .name
                .strip_suffix(KernelDescriptor::SUFFIX)
                .and_then(|name| object.kernel(name));
            let (kernel, definition) = (kernel.cloned(), definition.clone());
            let symbol = Arc::new(Symbol { device, kernel, definition, _image: image.clone() });
            state.symbols.push((runtime.symbols.add(symbol.clone()), symbol));
        }
        Ok(image.addresses().start)
    }

    pub fn freeze(&self, runtime: &Runtime) -> Result {
        let mut state = lock(&self.0);
        if std::mem::replace(&mut state.frozen, true) {
            return Err(Status::FROZEN_EXECUTABLE.into());
        }
        for (_, symbol) in &state.symbols {
            runtime.frozen_symbols.insert(symbol.definition.address, symbol.clone());
        }
        Ok(())
    }

    pub fn unload(&self, runtime: &Runtime) -> Result {
        for (handle, symbol) in std::mem::take(&mut lock(&self.0).symbols) {
            runtime.symbols.remove(handle)?;
            // It is absent if the executable was never frozen, or if an alias has gone before it.
            let _ = runtime.frozen_symbols.remove(symbol.definition.address);
        }
        Ok(())
    }

    /// The handles of all symbols.
    pub fn symbols(&self) -> Vec<u64> {
        lock(&self.0).symbols.iter().map(|&(handle, _)| handle).collect()
    }

    pub fn find(&self, device: usize, name: &str) -> Result<u64> {
        let state = lock(&self.0);
        let found = state
            .symbols
            .iter()
            .find(|(_, symbol)| symbol.device == device && symbol.definition.name == name);
        Ok(found.ok_or(Status::INVALID_SYMBOL_NAME)?.0)
    }
}

impl Runtime {
    pub fn symbol_info(&self, symbol: &Symbol, question: SymbolInfo) -> Result<Answer> {
        let simulator::Symbol { name, address, bytes, .. } = &symbol.definition;
        Ok(match (question, &symbol.kernel) {
            (SymbolInfo::NAME_LENGTH, _) => (name.len() as u32).into(),
            (SymbolInfo::NAME, _) => Answer::text(name, name.len()),
            (SymbolInfo::VARIABLE_ADDRESS | SymbolInfo::KERNEL_OBJECT, _) => {
                self.frozen_symbols.get(*address).map_err(|_| Refusal::NotFrozen)?;
                (*address).into()
            }
            (SymbolInfo::VARIABLE_SIZE, _) => (*bytes as u32).into(),
            (SymbolInfo::TYPE, None) => SymbolKind::VARIABLE.0.into(),
            (SymbolInfo::TYPE, Some(_)) => SymbolKind::KERNEL.0.into(),
            (SymbolInfo::KERNARG_SEGMENT_SIZE, Some(kernel)) => kernel.kernarg_bytes().into(),
            (SymbolInfo::KERNARG_SEGMENT_ALIGNMENT, Some(_)) => KERNARG_ALIGNMENT.into(),
            (SymbolInfo::GROUP_SEGMENT_SIZE, Some(kernel)) => kernel.resources.lds_bytes.into(),
            (SymbolInfo::PRIVATE_SEGMENT_SIZE, Some(kernel)) => kernel.resources.stack_bytes.into(),
            (SymbolInfo::DYNAMIC_CALLSTACK, Some(kernel)) => kernel.resources.dynamic_stack.into(),
            _ => return Err(Status::INVALID_ARGUMENT.into()),
        })
    }
}
