//! Maps a code object's segments and applies its relocations.

use std::ops::Range;
use std::sync::Arc;

use gcnrt_abi::descriptor::KernelDescriptor;
use gcnrt_abi::processor::Processor;
use object::read::elf::{ElfFile64, FileHeader, ProgramHeader};
use object::{
    LittleEndian as LE, Object, ObjectSymbol, ObjectSymbolTable, RelocationFlags, RelocationTarget,
    elf,
};

use super::{Image, Symbol, SymbolKind};
use crate::Code;
use crate::memory::{AllocationKind, Memory, MemoryError, map_pages};

type File<'a> = ElfFile64<'a, LE>;

const R_AMDGPU_ABS32_LO: u32 = 1;
const R_AMDGPU_ABS32_HI: u32 = 2;
const R_AMDGPU_ABS64: u32 = 3;
const R_AMDGPU_RELATIVE64: u32 = 13;

/// Why a code object was not loaded.
#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    /// It is no ELF file, or a damaged one.
    #[error("the code object is truncated or damaged: {0}")]
    Malformed(#[from] object::Error),
    /// A segment or a relocation lies outside the file or the image.
    #[error("the code object is truncated or damaged: nothing can be loaded at its address {0:#x}")]
    OutOfRange(u64),
    /// It is an ELF file of another kind.
    #[error("the file is not a linked AMDHSA code object")]
    NotCodeObject,
    /// It was compiled for a processor whose code the device does not run.
    #[error("the code object is for {image}, but the device is a {device}")]
    WrongProcessor {
        /// The code object's processor.
        image: &'static str,
        /// The device's.
        device: &'static str,
    },
    /// It needs a symbol that it does not define.
    #[error("the code object needs the undefined symbol `{}`", .0.escape_debug())]
    UndefinedSymbol(String),
    /// It has a relocation that is not for a loader to apply.
    #[error("the code object has a relocation of the unsupported type {0}")]
    UnsupportedRelocation(u32),
    /// It does not fit in memory.
    #[error("cannot load the code object: {0}")]
    Memory(#[from] MemoryError),
}

impl Image {
    pub(crate) fn load(
        memory: &Arc<Memory>,
        processor: &'static Processor,
        bytes: &[u8],
    ) -> Result<Self, LoadError> {
        let file = File::parse(bytes)?;
        check_target(&file, processor)?;

        let size = size(&file)?;
        let mut pages = map_pages(size)?;
        let base = memory.address_of(&pages, AllocationKind::Image);
        for segment in segments(&file) {
            let address = segment.p_vaddr(LE);
            let data = segment.data(LE, bytes).map_err(|()| LoadError::OutOfRange(address))?;
            copy(&mut pages[..size as usize], address, data)?;
        }
        relocate(&file, &mut pages[..size as usize], base)?;

        let text = text(&file);
        let code =
            Code::new(processor, base + text.start, &pages[text.start as usize..text.end as usize]);

        let writable = segments(&file).filter(|segment| segment.p_flags(LE) & elf::PF_W != 0);
        let read_only_bytes = writable.map(|segment| segment.p_vaddr(LE)).min().unwrap_or(size);
        memory.adopt(pages, size, AllocationKind::Image, read_only_bytes);
        Ok(Self::described(Some(memory.clone()), base..base + size, &file, code))
    }

    pub(crate) fn attach(
        memory: &Memory,
        processor: &'static Processor,
        base: u64,
        bytes: &[u8],
    ) -> Result<Self, LoadError> {
        let file = File::parse(bytes)?;
        let (text, size) = (text(&file), size(&file)?);
        let code = fetch(
            memory,
            processor,
            base.saturating_add(text.start)..base.saturating_add(text.end),
        )?;
        Ok(Self::described(None, base..base.saturating_add(size), &file, code))
    }

    pub(crate) fn bare(
        memory: &Memory,
        processor: &'static Processor,
        addresses: Range<u64>,
        kernel: u64,
        name: &str,
    ) -> Result<Self, LoadError> {
        let name = format!("{name}{}", KernelDescriptor::SUFFIX);
        let bytes = KernelDescriptor::SIZE as u64;
        Ok(Self {
            owner: None,
            code: fetch(memory, processor, addresses.clone())?,
            addresses,
            file: Vec::new(),
            lines: Default::default(),
            exported: vec![Symbol { name, address: kernel, bytes, kind: SymbolKind::Kernel }],
            functions: Vec::new(),
            variables: Vec::new(),
            derived: Default::default(),
        })
    }

    fn described(
        owner: Option<Arc<Memory>>,
        addresses: Range<u64>,
        file: &File,
        code: Code,
    ) -> Self {
        let defined = |symbol| defined(&symbol, addresses.start);
        let exported = Vec::from_iter(file.dynamic_symbols().filter_map(defined));
        let mut all =
            Vec::from_iter(file.symbols().filter_map(defined).chain(exported.iter().cloned()));
        all.sort_by_key(|symbol| symbol.address);
        let (functions, variables) =
            all.into_iter().partition(|symbol| symbol.kind == SymbolKind::Function);
        let (file, (lines, derived)) = (file.data().to_vec(), Default::default());
        Self { owner, addresses, file, lines, code, exported, functions, variables, derived }
    }
}

fn segments<'a>(file: &File<'a>) -> impl Iterator<Item = &'a elf::ProgramHeader64<LE>> {
    file.elf_program_headers().iter().filter(|segment| segment.p_type(LE) == elf::PT_LOAD)
}

fn size(file: &File) -> Result<u64, LoadError> {
    let ends =
        segments(file).map(|segment| segment.p_vaddr(LE).saturating_add(segment.p_memsz(LE)));
    ends.max().ok_or(LoadError::NotCodeObject)
}

/// The executable segment.
fn text(file: &File) -> Range<u64> {
    let text = segments(file).find(|segment| segment.p_flags(LE) & elf::PF_X != 0);
    text.map_or(0..0, |text| text.p_vaddr(LE)..text.p_vaddr(LE).saturating_add(text.p_filesz(LE)))
}

/// The code that is in memory at `addresses`.
fn fetch(
    memory: &Memory,
    processor: &'static Processor,
    addresses: Range<u64>,
) -> Result<Code, LoadError> {
    let holder = memory.find(addresses.start).filter(|found| addresses.end <= found.end());
    holder.ok_or(LoadError::OutOfRange(addresses.start))?;
    let mut bytes = vec![0; addresses.end.saturating_sub(addresses.start) as usize];
    memory.read(addresses.start, &mut bytes)?;
    Ok(Code::new(processor, addresses.start, &bytes))
}

fn check_target(file: &File, device: &'static Processor) -> Result<(), LoadError> {
    let header = file.elf_header();
    let kind = (header.e_machine(LE), header.e_ident().os_abi, header.e_type(LE));
    if kind != (elf::EM_AMDGPU, code_object::ELFOSABI_AMDGPU_HSA, elf::ET_DYN) {
        return Err(LoadError::NotCodeObject);
    }
    match Processor::from_e_flags(header.e_flags(LE)) {
        Some(image) if device.runs(image) => Ok(()),
        image => {
            let image = image.map_or("an unknown processor", |image| image.name);
            Err(LoadError::WrongProcessor { image, device: device.name })
        }
    }
}

fn copy(pages: &mut [u8], address: u64, data: &[u8]) -> Result<(), LoadError> {
    let place = pages.get_mut(address as usize..).and_then(|rest| rest.get_mut(..data.len()));
    place.ok_or(LoadError::OutOfRange(address))?.copy_from_slice(data);
    Ok(())
}

fn relocate(file: &File, pages: &mut [u8], base: u64) -> Result<(), LoadError> {
    for (address, relocation) in file.dynamic_relocations().into_iter().flatten() {
        let target = match (relocation.target(), file.dynamic_symbol_table()) {
            (RelocationTarget::Symbol(index), Some(table)) => match table.symbol_by_index(index)? {
                symbol if !symbol.is_undefined() => base.wrapping_add(symbol.address()),
                symbol if symbol.is_weak() => 0,
                symbol => return Err(LoadError::UndefinedSymbol(symbol.name()?.to_owned())),
            },
            _ => base,
        };
        let value = target.wrapping_add_signed(relocation.addend()).to_le_bytes();
        let RelocationFlags::Elf { r_type } = relocation.flags() else {
            return Err(LoadError::NotCodeObject);
        };
        let value = match r_type {
            R_AMDGPU_ABS32_LO => &value[..4],
            R_AMDGPU_ABS32_HI => &value[4..],
            R_AMDGPU_ABS64 | R_AMDGPU_RELATIVE64 => &value,
            _ => return Err(LoadError::UnsupportedRelocation(r_type)),
        };
        copy(pages, address, value)?;
    }
    Ok(())
}

fn defined<'a>(symbol: &impl ObjectSymbol<'a>, base: u64) -> Option<Symbol> {
    symbol.section_index()?;
    let name = symbol.name().ok()?.to_owned();
    let kind = match symbol.kind() {
        object::SymbolKind::Text => SymbolKind::Function,
        object::SymbolKind::Data if name.ends_with(KernelDescriptor::SUFFIX) => SymbolKind::Kernel,
        object::SymbolKind::Data => SymbolKind::Variable,
        _ => return None,
    };
    Some(Symbol { name, address: base.wrapping_add(symbol.address()), bytes: symbol.size(), kind })
}
