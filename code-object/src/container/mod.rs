//! Finding the device images in a file.
//!
//! A file is an archive or one item. An item is a device image, a run of containers, or a host ELF
//! file with sections that hold such runs. Nothing nests more deeply, so nothing here recurses.

mod bundle;
mod compressed;
mod offload;

use gcnrt_abi::processor::TargetId;
use object::archive;
use object::elf::{ELFMAG, EM_AMDGPU};
use object::read::archive::ArchiveFile;

use crate::elf::{Elf, offset};
use crate::span::{Allowance, Span};
use crate::{Binary, CodeObject, Error, ErrorKind, Position, limits};

const BITCODE_MAGIC: &[u8] = b"BC\xc0\xde";

/// The type of the section `.llvm.offloading`.
const SHT_LLVM_OFFLOADING: u32 = 0x6fff_4c0b;

/// One device image in a file, not yet parsed.
#[derive(Clone, Copy, Debug)]
pub struct Image<'a> {
    span: Span<'a>,
    member: Option<&'a str>,
    /// The target that its container files it under.
    label: &'a [u8],
}

impl<'a> Image<'a> {
    /// Its bytes, decompressed: what a loader takes.
    pub fn bytes(&self) -> &'a [u8] {
        self.span.bytes
    }

    /// Where it starts.
    pub fn position(&self) -> Position {
        self.span.start
    }

    /// The archive member that holds it.
    pub fn member(&self) -> Option<&'a str> {
        self.member
    }

    /// Parses it. An error's position is one in the whole file.
    pub fn parse(&self) -> Result<Binary, Error> {
        if self.span.bytes.starts_with(BITCODE_MAGIC) {
            let label = String::from_utf8_lossy(self.label);
            let target = label.find("gfx").and_then(|at| TargetId::parse(&label[at..]).ok());
            return Ok(Binary::Bitcode(target));
        }
        Binary::from_elf(&Elf::parse(self.span)?)
    }
}

/// Calls `visit` with each AMD GPU image in a file, in the file's order, until it fails.
///
/// The file may be a code object, a host executable, library or object, an archive of those, an
/// offload binary or an offload bundle. Only one compressed bundle is in memory at a time, which is
/// why an image does not outlive its visit.
pub fn for_each_image(
    file: &[u8],
    mut visit: impl FnMut(Image<'_>) -> Result<(), Error>,
) -> Result<(), Error> {
    let file = Span::file(file);
    let expanded = Allowance::new("the decompressed bundles", limits::expanded_bytes(file.len()));
    let mut search = Search { visit: &mut visit, member: None, expanded };
    if file.bytes.starts_with(&archive::MAGIC) {
        search.archive(file)
    } else if file.bytes.starts_with(&archive::THIN_MAGIC) {
        Err(file.bad_magic("an archive that holds its members, not a thin one"))
    } else if is_item(file) {
        search.item(file)
    } else if file.bytes.starts_with(BITCODE_MAGIC) {
        Err(file.bad_magic("machine code, not LLVM bitcode"))
    } else {
        Err(file.bad_magic("an ELF file, an archive, an offload bundle or an offload binary"))
    }
}

/// Every AMDHSA code object in a file of a kind that [`for_each_image`] reads.
/// A program without offloading has none.
pub fn code_objects(file: &[u8]) -> Result<Vec<CodeObject>, Error> {
    let mut objects = Vec::new();
    for_each_image(file, |image| {
        if let Binary::Hsa(object) = image.parse()? {
            objects.push(object);
        }
        Ok(())
    })?;
    Ok(objects)
}

/// Whether a file is device code by itself, or a container of that, and not the host's.
pub fn is_device_code(file: &[u8]) -> bool {
    let file = Span::file(file);
    match file.bytes.starts_with(&ELFMAG) {
        true => {
            file.number("the machine", offset::MACHINE, 2).is_ok_and(|it| it == EM_AMDGPU.into())
        }
        false => is_container(file.bytes) || file.bytes.starts_with(BITCODE_MAGIC),
    }
}

/// Whether a file is an offload bundle or an offload binary.
pub fn is_container(file: &[u8]) -> bool {
    [bundle::MAGIC, compressed::MAGIC, offload::MAGIC].iter().any(|magic| file.starts_with(magic))
}

fn is_item(span: Span<'_>) -> bool {
    span.bytes.starts_with(&ELFMAG) || is_container(span.bytes)
}

/// A container's images, each with its label, and the bytes that the container takes.
struct Contents<'a> {
    images: Vec<(Span<'a>, &'a [u8])>,
    size: u64,
}

struct Search<'v> {
    visit: &'v mut dyn FnMut(Image<'_>) -> Result<(), Error>,
    member: Option<String>,
    expanded: Allowance,
}

impl Search<'_> {
    fn archive(&mut self, file: Span<'_>) -> Result<(), Error> {
        let malformed =
            |at, cause| file.error(at, ErrorKind::Archive { cause, found: file.sample(at) });
        let mut next = archive::MAGIC.len() as u64;
        let archive = ArchiveFile::parse(file.bytes).map_err(|cause| malformed(next, cause))?;
        for member in archive.members() {
            let member = member.map_err(|cause| malformed(next, cause))?;
            let (offset, size) = member.file_range();
            let data = file.slice("an archive member", offset, size)?;
            data.limit("a member's name", member.name().len() as u64, limits::MEMBER_NAME_BYTES)?;
            next = (offset + size).next_multiple_of(2);
            if is_item(data) {
                self.member = Some(String::from_utf8_lossy(member.name()).into_owned());
                self.item(data)?;
            }
        }
        Ok(())
    }

    fn item(&mut self, span: Span<'_>) -> Result<(), Error> {
        if !span.bytes.starts_with(&ELFMAG) {
            return self.containers(span);
        }
        let elf = Elf::parse(span)?;
        if elf.is_for_gpu() {
            return self.found(span, b"");
        }
        for section in &elf.sections {
            if section.kind == SHT_LLVM_OFFLOADING
                || matches!(section.name, b".llvm.offloading" | b".hip_fatbin")
            {
                self.containers(section.data)?;
            } else if section.name == b".gcnrt.image" {
                // What `host_loader::include_image!` puts in a Rust program.
                match is_container(section.data.bytes) {
                    true => self.containers(section.data)?,
                    false => self.found(section.data, b"")?,
                }
            } else if let Some(label) = section.name.strip_prefix(bundle::MAGIC)
                && bundle::is_for_gpu(label)
            {
                // A bundled object file has a section for each entry, and no header.
                self.found(section.data, label)?;
            }
        }
        Ok(())
    }

    /// Reads containers that a linker has laid end to end, with zeros between them.
    fn containers(&mut self, mut rest: Span<'_>) -> Result<(), Error> {
        while let Some(start) = rest.bytes.iter().position(|&byte| byte != 0) {
            rest = rest.from(start as u64);
            let size = if rest.bytes.starts_with(compressed::MAGIC) {
                let (bytes, size) = compressed::expand(rest, &mut self.expanded)?;
                let start = Position { offset: 0, compressed_at: Some(rest.start.offset) };
                self.found_all(bundle::read(Span { bytes: &bytes, start })?)?;
                size
            } else if rest.bytes.starts_with(offload::MAGIC) {
                self.found_all(offload::read(rest)?)?
            } else {
                self.found_all(bundle::read(rest)?)?
            };
            rest = rest.from(size);
        }
        Ok(())
    }

    fn found_all(&mut self, contents: Contents<'_>) -> Result<u64, Error> {
        contents.images.into_iter().try_for_each(|(span, label)| self.found(span, label))?;
        Ok(contents.size)
    }

    fn found(&mut self, span: Span<'_>, label: &[u8]) -> Result<(), Error> {
        (self.visit)(Image { span, member: self.member.as_deref(), label })
    }
}
