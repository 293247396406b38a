//! A device image of any kind.

use gcnrt_abi::processor::TargetId;
use object::LittleEndian as LE;
use object::elf::{ET_DYN, ET_EXEC, ET_REL};

use crate::elf::{Elf, offset};
use crate::pal::PalObject;
use crate::{CodeObject, Error};

/// The OS ABI in the ELF header of a code object for HSA.
pub const ELFOSABI_AMDGPU_HSA: u8 = 64;
const ELFOSABI_AMDGPU_PAL: u8 = 65;

/// A parsed [`Image`](crate::Image).
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Binary {
    /// Machine code for ROCm.
    Hsa(CodeObject),
    /// Machine code for a graphics driver.
    Pal(PalObject),
    /// LLVM bitcode, with the target that its container names. It has no resources until it is linked.
    Bitcode(Option<TargetId>),
}

impl Binary {
    pub(crate) fn from_elf(elf: &Elf<'_>) -> Result<Self, Error> {
        let Elf { span, header, .. } = elf;
        if !elf.is_for_gpu() {
            let machine = header.e_machine.get(LE);
            return Err(span.bad_value(offset::MACHINE, "the machine", machine, "224, an AMD GPU"));
        }
        let kind = header.e_type.get(LE);
        if !matches!(kind, ET_REL | ET_EXEC | ET_DYN) {
            return Err(span.bad_value(offset::TYPE, "the ELF type", kind, "1 to 3"));
        }
        let flags = header.e_flags.get(LE);
        let target = TargetId::from_e_flags(flags).ok_or_else(|| {
            let expected = "one that `gcnrt targets` lists";
            span.bad_value(offset::FLAGS, "the processor's number", flags & 0xff, expected)
        })?;
        match header.e_ident.os_abi {
            ELFOSABI_AMDGPU_HSA => CodeObject::from_elf(elf, target).map(Self::Hsa),
            ELFOSABI_AMDGPU_PAL => PalObject::from_elf(elf, target.processor).map(Self::Pal),
            os => {
                Err(span.bad_value(offset::OS_ABI, "the OS ABI", os, "64 (AMDHSA) or 65 (AMDPAL)"))
            }
        }
    }

    /// What it was compiled for.
    pub fn target(&self) -> Option<TargetId> {
        match self {
            Self::Hsa(object) => Some(object.target),
            Self::Pal(object) => Some(object.target),
            Self::Bitcode(target) => *target,
        }
    }
}
