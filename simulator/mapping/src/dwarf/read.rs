//! Reads declarations and their types from DWARF.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::path::Path;
use std::sync::{Arc, Mutex};

use gimli::{AttributeValue, Dwarf, EndianSlice, LittleEndian, Unit, UnitOffset, constants::*};
use object::read::elf::ElfFile64;
use object::{Object, ObjectSection};
use simulator_report::lock;

use super::layout::{Member, Shape, Type};

type Bytes = EndianSlice<'static, LittleEndian>;
type Entry<'a> = gimli::DebuggingInformationEntry<'a, 'a, Bytes>;
type Names = HashMap<String, Vec<Declaration>>;

/// The most parts of one type that are read, and the most pointers in a row.
const MAX_PARTS: u32 = 5000;
const MAX_POINTERS: u32 = 3;
const MAX_NESTING: u32 = 64;

pub struct Program {
    dwarf: Dwarf<Bytes>,
    units: Vec<Unit<Bytes>>,
    /// The variables of each source file that has been asked for.
    names: Mutex<HashMap<Option<OsString>, Arc<Names>>>,
}

pub struct Declaration {
    pub function: Option<String>,
    pub line: u32,
    pub is_parameter: bool,
    unit: usize,
    layout: UnitOffset,
}

fn number(entry: &Entry, name: DwAt) -> Option<i64> {
    let value = entry.attr_value(name).ok()??;
    value.udata_value().map(|it| it as i64).or(value.sdata_value())
}

fn type_of(entry: &Entry) -> Option<UnitOffset> {
    if let AttributeValue::UnitRef(offset) = entry.attr_value(DW_AT_type).ok()?? {
        Some(offset)
    } else {
        None
    }
}

fn has(entry: &Entry, name: DwAt) -> bool {
    entry.attr_value(name).is_ok_and(|value| value.is_some())
}

impl Program {
    /// It stays mapped until the process ends.
    pub fn open(path: &Path) -> Option<Self> {
        // SAFETY: the process is running this file, so nobody may change it.
        let bytes: &[u8] =
            Box::leak(Box::new(unsafe { memmap2::Mmap::map(&File::open(path).ok()?) }.ok()?));
        let file = ElfFile64::<object::LittleEndian>::parse(bytes).ok()?;
        let section =
            |name| file.section_by_name(name).and_then(|it| it.data().ok()).unwrap_or_default();
        let dwarf =
            Dwarf::load(|id| Ok::<_, ()>(EndianSlice::new(section(id.name()), LittleEndian)))
                .ok()?;
        let mut headers = dwarf.units();
        let units = std::iter::from_fn(|| headers.next().ok()?)
            .filter_map(|header| dwarf.unit(header).ok())
            .collect();
        Some(Self { dwarf, units, names: Mutex::default() })
    }

    fn name(&self, unit: &Unit<Bytes>, entry: &Entry) -> Option<String> {
        Some(
            self.dwarf
                .attr_string(unit, entry.attr_value(DW_AT_name).ok()??)
                .ok()?
                .to_string_lossy()
                .into(),
        )
    }

    /// The variables of the units that were compiled from a file of this name, or else the global ones of all.
    pub fn unit(&self, file: Option<&OsStr>) -> Arc<Names> {
        let read = || {
            let mut names = Names::new();
            for (index, unit) in self.units.iter().enumerate() {
                let own =
                    unit.name.map(|name| name.to_string_lossy().into_owned()).unwrap_or_default();
                if file.is_none() || Path::new(&own).file_name() == file {
                    self.read_unit(index, file.is_some(), &mut names);
                }
            }
            Arc::new(names)
        };
        lock(&self.names).entry(file.map(OsString::from)).or_insert_with(read).clone()
    }

    fn read_unit(&self, index: usize, with_locals: bool, names: &mut Names) {
        let unit = &self.units[index];
        let (mut entries, mut depth, mut functions) =
            (unit.entries(), 0, Vec::<(isize, String)>::new());
        while let Ok(Some((change, entry))) = entries.next_dfs() {
            depth += change;
            functions.retain(|it| it.0 < depth);
            let is_parameter = entry.tag() == DW_TAG_formal_parameter;
            if entry.tag() == DW_TAG_subprogram {
                functions.push((depth, self.name(unit, entry).unwrap_or_default()));
            } else if (is_parameter || entry.tag() == DW_TAG_variable)
                && (with_locals || functions.is_empty())
                && let (Some(name), Some(layout)) = (self.name(unit, entry), type_of(entry))
                // The copies that outlined regions have are the compiler's own.
                && (!has(entry, DW_AT_artificial) || name == "this")
                && !functions.last().is_some_and(|it| it.1.starts_with("__omp_offloading_"))
            {
                let (function, line) = (
                    functions.last().map(|it| it.1.clone()),
                    number(entry, DW_AT_decl_line).unwrap_or(0) as u32,
                );
                names.entry(name).or_default().push(Declaration {
                    function,
                    line,
                    is_parameter,
                    unit: index,
                    layout,
                });
            }
        }
    }

    pub fn layout(&self, declaration: &Declaration) -> Type {
        let unit = &self.units[declaration.unit];
        let language = unit
            .entries_tree(None)
            .ok()
            .and_then(|mut tree| tree.root().ok()?.entry().attr_value(DW_AT_language).ok()?);
        let is_fortran = matches!(language, Some(AttributeValue::Language(it)) if it.static_string().is_some_and(|it| it.contains("Fortran")));
        Reader { program: self, unit, is_fortran, budget: MAX_PARTS }.read(
            Some(declaration.layout),
            0,
            0,
        )
    }
}

struct Reader<'a> {
    program: &'a Program,
    unit: &'a Unit<Bytes>,
    is_fortran: bool,
    budget: u32,
}

impl Reader<'_> {
    fn read(&mut self, offset: Option<UnitOffset>, pointers: u32, nesting: u32) -> Type {
        self.budget = self.budget.saturating_sub(1);
        offset
            .filter(|_| nesting < MAX_NESTING)
            .and_then(|it| self.read_entry(it, pointers, nesting + 1))
            .unwrap_or(Type::Scalar(0))
    }

    fn children(&self, offset: UnitOffset) -> Option<Vec<UnitOffset>> {
        let mut tree = self.unit.entries_tree(Some(offset)).ok()?;
        let mut children = tree.root().ok()?.children();
        Some(std::iter::from_fn(|| Some(children.next().ok()??.entry().offset())).collect())
    }

    #[allow(non_upper_case_globals, reason = "they are DWARF's names")]
    fn read_entry(&mut self, offset: UnitOffset, pointers: u32, nesting: u32) -> Option<Type> {
        let unit = self.unit;
        let entry = unit.entry(offset).ok()?;
        let (inner, bytes) = (type_of(&entry), number(&entry, DW_AT_byte_size).unwrap_or(0) as u64);
        Some(match entry.tag() {
            DW_TAG_pointer_type => Type::Pointer(
                self.read(inner.filter(|_| pointers < MAX_POINTERS), pointers + 1, nesting).into(),
            ),
            DW_TAG_typedef
            | DW_TAG_const_type
            | DW_TAG_volatile_type
            | DW_TAG_restrict_type
            | DW_TAG_atomic_type
            | DW_TAG_reference_type
            | DW_TAG_rvalue_reference_type => self.read(inner, pointers, nesting),
            DW_TAG_array_type => {
                let mut dimensions = Vec::new();
                for range in self.children(offset)?.into_iter().filter_map(|it| unit.entry(it).ok())
                {
                    let lower = if has(&range, DW_AT_lower_bound) {
                        number(&range, DW_AT_lower_bound)
                    } else {
                        Some(self.is_fortran.into())
                    };
                    let length = number(&range, DW_AT_count)
                        .or_else(|| Some(number(&range, DW_AT_upper_bound)? - lower? + 1));
                    dimensions.push((
                        lower,
                        length.and_then(|it| it.try_into().ok()).filter(|&it| it > 0),
                    ));
                }
                let (element, has_descriptor) =
                    (self.read(inner, pointers, nesting), has(&entry, DW_AT_data_location));
                let array = |element: Type, shape| Type::Array { element: element.into(), shape };
                match self.is_fortran {
                    true if has_descriptor => Type::Pointer(
                        array(element, Shape::Fortran { dimensions, has_descriptor }).into(),
                    ),
                    true => array(element, Shape::Fortran { dimensions, has_descriptor }),
                    false => dimensions
                        .iter()
                        .rev()
                        .fold(element, |inner, it| array(inner, Shape::C(it.1))),
                }
            }
            DW_TAG_structure_type | DW_TAG_class_type | DW_TAG_union_type if self.budget > 0 => {
                let children =
                    self.children(offset)?.into_iter().filter_map(|it| unit.entry(it).ok());
                let parts =
                    children.filter(|it| [DW_TAG_member, DW_TAG_inheritance].contains(&it.tag()));
                let mark = if self.is_fortran { '%' } else { '.' };
                let members = parts.filter_map(|part| {
                    let offset = number(&part, DW_AT_data_member_location)? as u64;
                    let name = self
                        .program
                        .name(unit, &part)
                        .map(|name| format!("{mark}{name}"))
                        .unwrap_or_default();
                    Some(Member {
                        name,
                        offset,
                        layout: self.read(type_of(&part), pointers, nesting),
                    })
                });
                let whole = Type::Structure { bytes, members: members.collect() };
                if self.is_fortran { whole.padded() } else { whole }
            }
            _ => Type::Scalar(bytes),
        })
    }
}
