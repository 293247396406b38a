//! AMDHSA code objects, versions 3 to 6.

mod kernel;
mod metadata;

use std::collections::{HashMap, HashSet};

use gcnrt_abi::descriptor::KernelDescriptor;
use gcnrt_abi::environment::{DeviceEnvironment, KernelEnvironment};
use gcnrt_abi::hostcall::Client;
use gcnrt_abi::llvm::{RELEASES, Release};
use gcnrt_abi::processor::{Feature, Processor, TargetId};
use object::LittleEndian as LE;

pub use kernel::{ExecutionMode, Kernel};
pub use metadata::{Argument, KernelKind, Metadata};

use crate::elf::{Elf, offset};
use crate::span::Span;
use crate::{Binary, Error, ErrorKind, Symbol, msgpack};

/// An AMDHSA code object: the ELF file that ROCm loads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CodeObject {
    /// The processor and the features that it was compiled for.
    pub target: TargetId,
    /// The code object version, 3 to 6.
    pub version: u8,
    /// Whether it is linked. Only then can it be loaded.
    pub linked: bool,
    /// Its kernels, in the metadata's order.
    pub kernels: Vec<Kernel>,
    /// The symbols that it defines.
    pub symbols: Vec<Symbol>,
}

impl CodeObject {
    /// Parses one code object. [`code_objects`](crate::code_objects) finds those in a host file.
    pub fn parse(bytes: &[u8]) -> Result<Self, Error> {
        let elf = Elf::parse(Span::file(bytes))?;
        match Binary::from_elf(&elf)? {
            Binary::Hsa(object) => Ok(object),
            _ => {
                let os = elf.header.e_ident.os_abi;
                Err(elf.span.bad_value(offset::OS_ABI, "the OS ABI", os, "64, for AMDHSA"))
            }
        }
    }

    pub(crate) fn from_elf(elf: &Elf<'_>, mut target: TargetId) -> Result<Self, Error> {
        let abi = elf.header.e_ident.abi_version;
        if !(1..=4).contains(&abi) {
            let expected = "1 to 4, for code object versions 3 to 6";
            return Err(elf.span.bad_value(offset::ABI_VERSION, "the ABI version", abi, expected));
        }
        let version = abi + 2;
        if version == 3 {
            // One bit for each feature, so that there is no way to say "either".
            let feature = |supported: bool, bit: u32| match elf.header.e_flags.get(LE) & bit {
                _ if !supported => Feature::Any,
                0 => Feature::Off,
                _ => Feature::On,
            };
            target.xnack = feature(target.processor.xnack, 0x100);
            target.sramecc = feature(target.processor.sramecc, 0x200);
        }
        let symbols = elf.symbols()?;
        let kernels = kernels(elf, target.processor, version, &symbols)?;
        Ok(Self { target, version, linked: elf.is_linked(), kernels, symbols })
    }

    /// The kernel of this name.
    pub fn kernel(&self, name: &str) -> Option<&Kernel> {
        self.kernels.iter().find(|kernel| kernel.name == name)
    }

    /// The symbol of this name.
    pub fn symbol(&self, name: &str) -> Option<&Symbol> {
        self.symbols.iter().find(|symbol| symbol.name == name)
    }

    /// The OpenMP device environment, under either of its names and whatever its size.
    pub fn device_environment(&self) -> Option<&Symbol> {
        DeviceEnvironment::SYMBOLS.iter().find_map(|name| self.symbol(name))
    }

    /// The release of LLVM whose interface to the host it has, by the size of its host-call client, or else of a
    /// kernel's environment. `None` if it has neither, or none of a known size.
    pub fn llvm_release(&self) -> Option<&'static Release> {
        let by_client =
            |symbol: &Symbol| RELEASES.iter().find(|it| it.client.bytes as u64 == symbol.size);
        self.symbol(Client::SYMBOL).and_then(by_client).or_else(|| {
            let symbol =
                self.symbols.iter().find(|it| it.name.ends_with(KernelEnvironment::SUFFIX))?;
            RELEASES.iter().find(|it| it.kernel_environment_bytes as u64 == symbol.size)
        })
    }
}

fn kernels(
    elf: &Elf<'_>,
    processor: &Processor,
    version: u8,
    symbols: &[Symbol],
) -> Result<Vec<Kernel>, Error> {
    let by_name: HashMap<_, _> =
        symbols.iter().rev().map(|symbol| (symbol.name.as_str(), symbol)).collect();
    let mut found = Vec::new();
    // A link keeps the note of each of its objects.
    for note in elf.notes()?.iter().filter(|note| msgpack::is_metadata(note)) {
        for metadata in msgpack::decode::<metadata::Document>(note.data)?.kernels {
            let Some(&symbol) = by_name.get(metadata.symbol.as_str()) else {
                return Err(note.data.error(0, ErrorKind::MissingDescriptor(metadata.symbol)));
            };
            found.push((symbol, Some(metadata)));
        }
    }
    let descriptors = symbols.iter().filter(|s| s.name.ends_with(KernelDescriptor::SUFFIX));
    found.extend(descriptors.filter(|symbol| !symbol.is_function).map(|symbol| (symbol, None)));
    // Of the copies of a template's kernel, the linker keeps the first.
    let mut seen = HashSet::new();
    found.retain(|(symbol, _)| seen.insert(&symbol.name));

    let kernel = |(symbol, metadata): (&Symbol, _)| {
        const DESCRIPTOR: &str = "a kernel descriptor";
        let name = symbol.name.strip_suffix(KernelDescriptor::SUFFIX).unwrap_or(&symbol.name);
        let descriptor = elf.contents(DESCRIPTOR, symbol)?.record(DESCRIPTOR, 0)?;
        let descriptor = KernelDescriptor::from_bytes(descriptor);
        let global = |suffix| {
            let symbol = by_name.get(format!("{name}{suffix}").as_str());
            symbol.map(|symbol| elf.contents("an OpenMP kernel's global", symbol)).transpose()
        };
        Ok(Kernel {
            environment: global(KernelEnvironment::SUFFIX)?
                .map(kernel::read_environment)
                .transpose()?,
            exec_mode: global("_exec_mode")?.and_then(|span| span.bytes.first().copied()),
            ..Kernel::new(name, processor, version, descriptor, metadata)
        })
    };
    found.into_iter().map(kernel).collect()
}
