//! The parts of a 64-bit little-endian ELF file that matter here: sections, symbols and notes.

use std::collections::HashSet;

use object::LittleEndian as LE;
use object::elf::{self, FileHeader64, NoteHeader64, SectionHeader64, Sym64};

use crate::span::{Allowance, Span};
use crate::{Error, limits};

/// The offsets of the header fields that errors point at.
pub(crate) mod offset {
    pub const CLASS: u64 = 4;
    pub const BYTE_ORDER: u64 = 5;
    pub const OS_ABI: u64 = 7;
    pub const ABI_VERSION: u64 = 8;
    pub const TYPE: u64 = 16;
    pub const MACHINE: u64 = 18;
    pub const SECTION_TABLE: u64 = 40;
    pub const FLAGS: u64 = 48;
    pub const SECTION_HEADER_SIZE: u64 = 58;
    pub const SECTION_NAMES: u64 = 62;
}

/// A symbol that an image defines.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    /// Its name.
    pub name: String,
    /// Its address in a linked image, or its offset in its section in a relocatable one.
    pub address: u64,
    /// Its size in bytes.
    pub size: u64,
    /// Whether it is code.
    pub is_function: bool,
    /// Its binding.
    pub binding: Binding,
    /// Its visibility.
    pub visibility: Visibility,
    /// The name of its section.
    pub section: String,
    /// Where its bytes are, from the start of the image; `None` if they are not stored, as in `.bss`.
    pub file_offset: Option<u64>,
}

impl Symbol {
    /// Whether a loader can find it by name.
    pub fn is_exported(&self) -> bool {
        self.binding != Binding::Local
            && matches!(self.visibility, Visibility::Default | Visibility::Protected)
    }
}

/// Whether other objects can refer to a symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binding {
    /// They cannot.
    Local,
    /// They can.
    Global,
    /// They can, and may replace it.
    Weak,
}

/// Whether a symbol is still visible after linking.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visibility {
    /// It is, and another image may replace it.
    Default,
    /// It is not.
    Hidden,
    /// It is.
    Protected,
}

pub(crate) struct Section<'a> {
    pub name: &'a [u8],
    pub kind: u32,
    /// Empty for a section without stored bytes.
    pub data: Span<'a>,
    header: &'a SectionHeader64<LE>,
}

pub(crate) struct Note<'a> {
    pub owner: &'a [u8],
    pub kind: u32,
    pub data: Span<'a>,
}

pub(crate) struct Elf<'a> {
    pub span: Span<'a>,
    pub header: &'a FileHeader64<LE>,
    pub sections: Vec<Section<'a>>,
}

impl<'a> Elf<'a> {
    pub fn parse(span: Span<'a>) -> Result<Self, Error> {
        if !span.bytes.starts_with(&elf::ELFMAG) {
            return Err(span.bad_magic("an ELF file"));
        }
        let header: &FileHeader64<_> = span.record("the ELF header", 0)?;
        let elf::Ident { class, data, .. } = header.e_ident;
        if class != elf::ELFCLASS64 {
            return Err(span.bad_value(offset::CLASS, "the ELF class", class, "2, for 64 bits"));
        }
        if data != elf::ELFDATA2LSB {
            let expected = "1, for little-endian";
            return Err(span.bad_value(offset::BYTE_ORDER, "the byte order", data, expected));
        }
        Ok(Self { span, header, sections: sections(span, header)? })
    }

    pub fn is_for_gpu(&self) -> bool {
        self.header.e_machine.get(LE) == elf::EM_AMDGPU
    }

    pub fn is_linked(&self) -> bool {
        self.header.e_type.get(LE) != elf::ET_REL
    }

    /// The symbols that lie in a section: the dynamic ones, and then those of other names.
    pub fn symbols(&self) -> Result<Vec<Symbol>, Error> {
        let mut names = Allowance::new("the symbols' names", limits::name_bytes(self.span.len()));
        let mut symbols = self.symbol_table(elf::SHT_DYNSYM, &mut names)?;
        let mut others = self.symbol_table(elf::SHT_SYMTAB, &mut names)?;
        let dynamic: HashSet<_> = symbols.iter().map(|symbol| &symbol.name).collect();
        others.retain(|symbol| !dynamic.contains(&symbol.name));
        symbols.append(&mut others);
        Ok(symbols)
    }

    fn symbol_table(&self, kind: u32, names: &mut Allowance) -> Result<Vec<Symbol>, Error> {
        const ENTRY: u64 = size_of::<Sym64<LE>>() as u64;
        let of_kind = |kind| self.sections.iter().find(|section| section.kind == kind);
        let Some(table) = of_kind(kind) else { return Ok(Vec::new()) };
        let large_indices = of_kind(elf::SHT_SYMTAB_SHNDX).map_or(Span::default(), |s| s.data);
        let link = table.header.sh_link.get(LE).into();
        let strings = self.section("the symbol table's string table", link, table.data)?.data;

        let mut symbols = Vec::new();
        for number in 0..table.data.len().div_ceil(ENTRY) {
            let entry = table.data.from(number * ENTRY);
            let raw: &Sym64<LE> = entry.record("a symbol", 0)?;
            let index = match raw.st_shndx.get(LE) {
                elf::SHN_XINDEX => large_indices.number("a section index", number * 4, 4)?,
                elf::SHN_UNDEF | elf::SHN_LORESERVE.. => continue,
                index => index.into(),
            };
            let section = self.section("a symbol's section", index, entry)?;
            let name = strings.string("a symbol's name", raw.st_name.get(LE).into())?;
            names.spend((name.len() + section.name.len()) as u64, entry)?;
            if !name.is_empty() {
                symbols.push(symbol(raw, name, section));
            }
        }
        Ok(symbols)
    }

    fn section(
        &self,
        field: &'static str,
        index: u64,
        at: Span<'_>,
    ) -> Result<&Section<'a>, Error> {
        let section = self.sections.get(index as usize);
        section.ok_or_else(|| at.bad_value(0, field, index, "the number of a section"))
    }

    /// The bytes of a symbol that must have some.
    pub fn contents(&self, what: &'static str, symbol: &Symbol) -> Result<Span<'a>, Error> {
        let Some(offset) = symbol.file_offset else {
            return Err(self.span.bad_value(0, what, symbol.address, "an address of stored bytes"));
        };
        self.span.slice(what, offset, symbol.size)
    }

    pub fn notes(&self) -> Result<Vec<Note<'a>>, Error> {
        const HEADER: u64 = size_of::<NoteHeader64<LE>>() as u64;
        let mut notes = Vec::new();
        for section in self.sections.iter().filter(|section| section.kind == elf::SHT_NOTE) {
            let alignment = if section.header.sh_addralign.get(LE) == 8 { 8 } else { 4 };
            let mut rest = section.data;
            while !rest.bytes.is_empty() {
                let header: &NoteHeader64<LE> = rest.record("a note's header", 0)?;
                let owner = rest.slice("a note's name", HEADER, header.n_namesz.get(LE).into())?;
                let start = (HEADER + owner.len()).next_multiple_of(alignment);
                let data = rest.slice("a note", start, header.n_descsz.get(LE).into())?;
                let owner = owner.bytes.strip_suffix(b"\0").unwrap_or(owner.bytes);
                notes.push(Note { owner, kind: header.n_type.get(LE), data });
                rest = rest.from((start + data.len()).next_multiple_of(alignment));
            }
        }
        Ok(notes)
    }
}

fn sections<'a>(span: Span<'a>, header: &FileHeader64<LE>) -> Result<Vec<Section<'a>>, Error> {
    const TABLE: &str = "the section table";
    let (start, entry) = (header.e_shoff.get(LE), header.e_shentsize.get(LE));
    if start == 0 {
        let expected = "a table, which stripping must leave in place";
        return Err(span.bad_value(
            offset::SECTION_TABLE,
            "the section table's offset",
            start,
            expected,
        ));
    }
    if usize::from(entry) != size_of::<SectionHeader64<LE>>() {
        return Err(span.bad_value(
            offset::SECTION_HEADER_SIZE,
            "a section header's size",
            entry,
            "64",
        ));
    }
    // Numbers too large for the file header are kept in the first section header.
    let first = || span.record::<SectionHeader64<LE>>(TABLE, start);
    let count = match header.e_shnum.get(LE) {
        0 => first()?.sh_size.get(LE),
        count => count.into(),
    };
    let names_index = match header.e_shstrndx.get(LE) {
        elf::SHN_XINDEX => first()?.sh_link.get(LE),
        index => index.into(),
    };
    let headers: &[SectionHeader64<LE>] = span.table(TABLE, start, count)?;

    let data = |header: &SectionHeader64<LE>| match header.sh_type.get(LE) {
        elf::SHT_NULL | elf::SHT_NOBITS => Ok(span.from(span.len())),
        _ => span.slice("a section", header.sh_offset.get(LE), header.sh_size.get(LE)),
    };
    let strings = data(headers.get(names_index as usize).ok_or_else(|| {
        let field = "the section of section names";
        span.bad_value(offset::SECTION_NAMES, field, names_index, "the number of a section")
    })?)?;
    let mut sizes = Allowance::new("the sections, which may not overlap", span.len());
    let mut names = Allowance::new("the sections' names", limits::name_bytes(span.len()));
    let section = |header: &'a SectionHeader64<LE>| {
        let name = strings.string("a section's name", header.sh_name.get(LE).into())?;
        let data = data(header)?;
        names.spend(name.len() as u64, strings)?;
        sizes.spend(data.len(), data)?;
        Ok(Section { name, kind: header.sh_type.get(LE), data, header })
    };
    headers.iter().map(section).collect()
}

fn symbol(raw: &Sym64<LE>, name: &[u8], section: &Section<'_>) -> Symbol {
    let (address, size) = (raw.st_value.get(LE), raw.st_size.get(LE));
    let within = address.checked_sub(section.header.sh_addr.get(LE));
    let stored = |offset: &u64| *offset < section.data.len() && size <= section.data.len() - offset;
    Symbol {
        name: String::from_utf8_lossy(name).into_owned(),
        address,
        size,
        is_function: raw.st_type() == elf::STT_FUNC,
        binding: match raw.st_bind() {
            elf::STB_LOCAL => Binding::Local,
            elf::STB_WEAK => Binding::Weak,
            _ => Binding::Global,
        },
        visibility: match raw.st_visibility() {
            elf::STV_DEFAULT => Visibility::Default,
            elf::STV_PROTECTED => Visibility::Protected,
            _ => Visibility::Hidden,
        },
        section: String::from_utf8_lossy(section.name).into_owned(),
        file_offset: within.filter(stored).map(|offset| section.header.sh_offset.get(LE) + offset),
    }
}
