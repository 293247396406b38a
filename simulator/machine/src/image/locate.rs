//! From an instruction's address to its function and source line.

use std::fmt;
use std::sync::Mutex;

use addr2line::Context;
use gimli::{Dwarf, EndianArcSlice, LittleEndian};

use super::Image;

pub(super) type Lines = Context<EndianArcSlice<LittleEndian>>;

/// A line of a source file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SourceLine {
    /// The path that the compiler recorded.
    pub file: String,
    /// The line, from 1.
    pub line: u32,
}

impl fmt::Display for SourceLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file.escape_debug(), self.line)
    }
}

/// Where an instruction came from.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Location {
    /// The function. With debug information it is the innermost of those that were inlined there.
    pub function: String,
    /// The source line, if the image has debug information for the instruction.
    pub line: Option<SourceLine>,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}`", self.function.escape_debug())?;
        self.line.iter().try_for_each(|line| write!(f, " at {line}"))
    }
}

impl Image {
    /// The function and line of the instruction at `address`, and then the calls that were inlined there.
    /// There is always at least one.
    pub fn locate(&self, address: u64) -> Vec<Location> {
        let lines = self.lines.get_or_init(|| self.read_lines().map(Mutex::new));
        let offset = address.wrapping_sub(self.addresses.start);
        let inlined =
            lines.as_ref().and_then(|lines| self.inlined_calls(&*lines.lock().ok()?, offset));
        inlined
            .unwrap_or_else(|| vec![Location { function: self.function_at(address), line: None }])
    }

    fn read_lines(&self) -> Option<Lines> {
        let dwarf = Dwarf::load(|id| {
            Ok::<_, ()>(EndianArcSlice::new(self.section(id.name()).into(), LittleEndian))
        });
        Context::from_dwarf(dwarf.ok()?).ok()
    }

    fn inlined_calls(&self, lines: &Lines, offset: u64) -> Option<Vec<Location>> {
        let mut frames = lines.find_frames(offset).skip_all_loads().ok()?;
        let mut calls = Vec::new();
        while let Some(frame) = frames.next().ok()? {
            let function =
                frame.function.and_then(|function| Some(readable(&function.raw_name().ok()?)));
            let function =
                function.unwrap_or_else(|| self.function_at(self.addresses.start + offset));
            let line = frame
                .location
                .and_then(|at| Some(SourceLine { file: at.file?.to_owned(), line: at.line? }));
            calls.push(Location { function, line });
        }
        // clang wraps a region in several functions, which have one readable name.
        calls.dedup_by(|outer, inner| outer.function == inner.function);
        (!calls.is_empty()).then_some(calls)
    }

    fn function_at(&self, address: u64) -> String {
        let before = &self.functions
            [..self.functions.partition_point(|function| function.address <= address)];
        // The linker keeps no symbol for a function of private linkage.
        let own = before.last().filter(|it| it.bytes == 0 || address - it.address < it.bytes);
        own.map_or("?".into(), |function| readable(&function.name))
    }
}

fn readable(name: &str) -> String {
    code_object::demangle(name).unwrap_or_else(|| name.to_owned())
}
