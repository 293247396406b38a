//! A linked code object, loaded into memory.

mod load;
mod locate;

use std::any::Any;
use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock};

use gcnrt_abi::descriptor::KernelDescriptor;
use object::read::elf::ElfFile64;
use object::{Object, ObjectSection};

pub use load::LoadError;
pub use locate::{Location, SourceLine};

use crate::Code;
use crate::memory::Memory;

/// What a [`Symbol`] names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolKind {
    /// A kernel descriptor. The name ends in `.kd`.
    Kernel,
    /// Code.
    Function,
    /// Data.
    Variable,
}

/// A symbol that an [`Image`] defines.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    /// The name in the symbol table.
    pub name: String,
    /// Its address in memory.
    pub address: u64,
    /// Its size.
    pub bytes: u64,
    /// What it names.
    pub kind: SymbolKind,
}

/// A code object that [`Gpu::load`](crate::Gpu::load) has loaded. Dropping the last reference
/// unloads it.
pub struct Image {
    /// Where its allocation is, unless somebody else made that.
    owner: Option<Arc<Memory>>,
    addresses: Range<u64>,
    /// The file, for its debug information.
    file: Vec<u8>,
    /// That information, once it has been asked for.
    lines: OnceLock<Option<Mutex<locate::Lines>>>,
    code: Code,
    exported: Vec<Symbol>,
    /// Every function, local ones too, by address.
    functions: Vec<Symbol>,
    /// Every variable, likewise.
    variables: Vec<Symbol>,
    derived: OnceLock<Box<dyn Any + Send + Sync>>,
}

impl Image {
    /// Where it was loaded. Address zero of the file is at the start.
    pub fn addresses(&self) -> Range<u64> {
        self.addresses.clone()
    }

    /// Its machine code.
    pub fn code(&self) -> &Code {
        &self.code
    }

    /// The symbols that it exports.
    pub fn symbols(&self) -> &[Symbol] {
        &self.exported
    }

    /// The name of the kernel whose descriptor is at `address`.
    pub fn kernel_at(&self, address: u64) -> Option<&str> {
        let mut symbols = self.exported.iter().filter(|symbol| symbol.address == address);
        symbols.find_map(|symbol| symbol.name.strip_suffix(KernelDescriptor::SUFFIX))
    }

    /// The variable that holds `address`, whether or not it is exported.
    pub fn variable_at(&self, address: u64) -> Option<&Symbol> {
        let before = &self.variables[..self.variables.partition_point(|it| it.address <= address)];
        before.last().filter(|it| address - it.address < it.bytes)
    }

    /// The bytes of its file's section with this name, or none.
    pub fn section(&self, name: &str) -> &[u8] {
        let file = ElfFile64::<object::LittleEndian>::parse(&*self.file).ok();
        file.and_then(|file| file.section_by_name(name)?.data().ok()).unwrap_or_default()
    }

    /// What a client has worked out about it. The first call makes that, and there is room for no other type of it.
    pub fn derived<T: Any + Send + Sync>(&self, make: impl FnOnce() -> T) -> Option<&T> {
        self.derived.get_or_init(|| Box::new(make())).downcast_ref()
    }

    /// The exported symbol with this name.
    pub fn symbol(&self, name: &str) -> Option<&Symbol> {
        self.exported.iter().find(|symbol| symbol.name == name)
    }
}

impl std::fmt::Debug for Image {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Image({:#x?})", self.addresses)
    }
}

impl Drop for Image {
    fn drop(&mut self) {
        // This fails only if the host has freed the image's address itself, and then nothing is
        // left to do.
        let _ = self.owner.as_ref().map(|memory| memory.free(self.addresses.start));
    }
}
