//! What gcnrt's plugin has noted about an image, in its section `.gcnrt.notes`.
//!
//! A record is an address of 8 bytes, then words, then a zero. One that cannot be read is left out.
//!
//! | Words | The address is | Meaning |
//! |---|---|---|
//! | `version 1` | | The image has notes |
//! | `variable N HOME BYTES SHAPE` | A global's | Variable N is `global`, or in `lds`, on the `stack` or in a `block` |
//! | `lds N OFFSET KERNEL` | | Where it is in that kernel's LDS, or with `*` in any |
//! | `allocation LINE SHAPE`, a tab, `FILE` | | What a block from that line is called |
//! | `touches N indexed\|whole [SLOT]` | An access's | It is meant for variable N |
//! | `lends N SLOT` | A call's | The callee may reach that variable of the caller's frame |
//! | `atomic SCOPE`, `volatile` | An access's | It is so in the source. Others are plain |
//! | `moved` | A load's | The compiler has moved it, perhaps out of a condition |
//! | `meet` | Any | The lanes of a wave pass a barrier that is no instruction |
//! | `[after] ACTION OPERAND...` | Any | An [`Action`] comes before that instruction; with `after`, unless a branch leads there |
//! | `stand-in` | Any | That instruction has the source line of the action in the record before |
//!
//! A SHAPE is `c` or `fortran`, the size of an element, `[FIRST:COUNT,...]` and the name. A SLOT is a scalar register, or
//! `none`, and an offset from it.

use std::collections::HashMap;
use std::str::FromStr;

use simulator_isa::semantics::Vgpr;
use simulator_machine::{Image, Registers};

use crate::Scope;
use crate::variable::{Home, Shape, Variable};

/// A value that a note names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operand {
    Constant(u64),
    /// The first and the last.
    Vgprs(usize, usize),
}

impl Operand {
    pub fn read(self, registers: &Registers, lane: usize) -> u64 {
        match self {
            Self::Constant(value) => value,
            Self::Vgprs(first, last) => {
                Vgpr::read(registers.vgprs.get(first..=last).unwrap_or_default(), lane)
            }
        }
    }
}

/// What the runtime says that the active lanes do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    /// They enter an allocator for so many bytes: the low word, and the high one.
    Allocating {
        bytes: [Operand; 2],
        owner: Operand,
    },
    Resizing {
        block: Operand,
        bytes: Operand,
    },
    /// They leave it with this block, or null.
    Allocated(Operand),
    /// The block that they have just been given holds this variable.
    Holds(u32),
    Freeing(Operand),
    Freed,
    /// They reach a barrier for so many of the workgroup's first threads, or for all.
    Barrier(Option<Operand>),
}

/// A place in a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Slot {
    pub base: Option<u8>,
    pub offset: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Touch {
    pub variable: u32,
    pub is_indexed: bool,
    /// Where the variable is, if it is in this function's frame.
    pub slot: Option<Slot>,
}

/// What is noted about one instruction.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Facts {
    pub touches: Option<Touch>,
    pub lends: Vec<(u32, Slot)>,
    pub atomic: Option<Scope>,
    pub is_volatile: bool,
    pub is_moved: bool,
    pub lanes_meet: bool,
    pub steps: Vec<Step>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Step {
    pub action: Action,
    /// It ends the code before the instruction, so a branch to that passes over it.
    pub ends_block: bool,
    /// An instruction that has its source line.
    pub stand_in: Option<u64>,
}

pub(crate) struct Allocation {
    pub file: String,
    pub line: u32,
    pub shape: Shape,
}

#[derive(Default)]
pub(crate) struct Notes {
    /// The image has notes, so an access without any is known to be plain.
    pub are_present: bool,
    /// The address of the first instruction that has any.
    first: u64,
    /// For each word of code from there, 1 more than its place in `facts`, or 0.
    places: Vec<u32>,
    facts: Vec<Facts>,
    pub variables: HashMap<u32, Variable>,
    /// A variable, its offset, and the kernel.
    pub lds: Vec<(u32, u64, String)>,
    pub allocations: Vec<Allocation>,
}

impl Notes {
    pub fn of(image: &Image) -> &Self {
        let read = || {
            let is_code = |address| image.code().instruction(address).is_some();
            Self::read(image.section(".gcnrt.notes"), image.addresses().start, is_code)
        };
        image.derived(read).expect("nothing else is derived from an image")
    }

    #[inline]
    pub fn at(&self, pc: u64) -> Option<&Facts> {
        let place = *self.places.get((pc.wrapping_sub(self.first) / 4) as usize)?;
        self.facts.get((place as usize).wrapping_sub(1))
    }

    fn read(mut section: &[u8], base: u64, is_code: impl Fn(u64) -> bool) -> Self {
        let (mut notes, mut facts) = (Self::default(), HashMap::<u64, Facts>::new());
        let mut before = 0;
        while let Some((offset, rest)) = section.split_first_chunk()
            && let Some(length) = rest.iter().position(|&byte| byte == 0)
        {
            let (offset, text) =
                (u64::from_le_bytes(*offset), String::from_utf8_lossy(&rest[..length]));
            let address = base.wrapping_add(offset);
            if text == "stand-in" {
                let step = facts.get_mut(&before).and_then(|facts| facts.steps.last_mut());
                step.into_iter().for_each(|step| step.stand_in = Some(address));
            } else if notes.declare(&text, (offset != 0).then_some(address)).is_none()
                && offset != 0
                && is_code(address)
            {
                facts.entry(address).or_default().add(&text);
            }
            (section, before) = (&rest[length + 1..], address);
        }
        if !notes.are_present {
            return Self::default();
        }
        notes.first = facts.keys().copied().min().unwrap_or(0);
        for (address, facts) in facts {
            let word = ((address - notes.first) / 4) as usize;
            notes.facts.push(facts);
            notes.places.resize(notes.places.len().max(word + 1), 0);
            notes.places[word] = notes.facts.len() as u32;
        }
        notes
    }

    /// Takes in a record that is about no instruction.
    fn declare(&mut self, text: &str, address: Option<u64>) -> Option<()> {
        let mut words = Words(text);
        match words.next()? {
            "version" => self.are_present = words.0 == "1",
            "variable" => {
                let number = words.number()?;
                let home = match words.next()? {
                    "global" => Home::Global(address?),
                    "lds" => Home::Lds,
                    "stack" => Home::Stack,
                    _ => Home::Block,
                };
                self.variables.insert(
                    number,
                    Variable { home, bytes: words.number()?, shape: words.shape()?.into() },
                );
            }
            "lds" => self.lds.push((words.number()?, words.number()?, words.0.into())),
            "allocation" => {
                let line = words.number()?;
                let (shape, file) = words.0.split_once('\t')?;
                self.allocations.push(Allocation {
                    file: file.into(),
                    line,
                    shape: Words(shape).shape()?,
                });
            }
            _ => return None,
        }
        Some(())
    }
}

impl Facts {
    fn add(&mut self, text: &str) -> Option<()> {
        let after = text.strip_prefix("after ");
        let mut words = Words(after.unwrap_or(text));
        match words.next()? {
            "touches" => {
                let (variable, is_indexed) = (words.number()?, words.next()? == "indexed");
                self.touches = Some(Touch { variable, is_indexed, slot: words.slot() });
            }
            "lends" => self.lends.push((words.number()?, words.slot()?)),
            "atomic" => {
                self.atomic = Some(match words.0 {
                    "wave" => Scope::Wave,
                    "team" => Scope::Team,
                    _ => Scope::Device,
                });
            }
            "volatile" => self.is_volatile = true,
            "moved" => self.is_moved = true,
            "meet" => self.lanes_meet = true,
            name => self.steps.push(Step {
                action: words.action(name)?,
                ends_block: after.is_some(),
                stand_in: None,
            }),
        }
        Some(())
    }
}

/// What is left of a record.
struct Words<'a>(&'a str);

impl<'a> Words<'a> {
    fn next(&mut self) -> Option<&'a str> {
        let word;
        (word, self.0) = self.0.split_once(' ').unwrap_or((self.0, ""));
        Some(word).filter(|word| !word.is_empty())
    }

    fn number<T: FromStr>(&mut self) -> Option<T> {
        self.next()?.parse().ok()
    }

    fn slot(&mut self) -> Option<Slot> {
        let base = match self.next()? {
            "none" => None,
            register => Some(register.strip_prefix("SGPR")?.parse().ok()?),
        };
        Some(Slot { base, offset: self.number()? })
    }

    fn shape(mut self) -> Option<Shape> {
        let (is_fortran, element_bytes) = (self.next()? == "fortran", self.number()?);
        let dimensions =
            self.next()?.trim_matches(['[', ']']).split_terminator(',').map(|dimension| {
                let (first, count) = dimension.split_once(':')?;
                first.parse().ok().zip(count.parse().ok())
            });
        Some(Shape {
            dimensions: dimensions.collect::<Option<_>>()?,
            name: self.0.into(),
            is_fortran,
            element_bytes,
        })
    }

    fn operand(&mut self) -> Option<Operand> {
        let word = self.next()?;
        if let Some(range) = word.strip_prefix('v').map(|it| it.trim_matches(['[', ']'])) {
            let (first, last) = range.split_once(':').unwrap_or((range, range));
            return Some(Operand::Vgprs(first.parse().ok()?, last.parse().ok()?));
        }
        Some(Operand::Constant(match word.strip_prefix("0x") {
            Some(digits) => u64::from_str_radix(digits, 16).ok()?,
            None => word.parse::<i128>().ok()? as u64,
        }))
    }

    fn action(&mut self, name: &str) -> Option<Action> {
        Some(match name {
            "allocating" => Action::Allocating {
                bytes: [self.operand()?, self.operand()?],
                owner: self.operand()?,
            },
            "resizing" => Action::Resizing { block: self.operand()?, bytes: self.operand()? },
            "allocated" => Action::Allocated(self.operand()?),
            "holds" => Action::Holds(self.number()?),
            "freeing" => Action::Freeing(self.operand()?),
            "freed" => Action::Freed,
            "team" if self.0.is_empty() => Action::Barrier(None),
            "team" => Action::Barrier(Some(self.operand()?)),
            _ => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn section(records: &[(u64, &str)]) -> Vec<u8> {
        records
            .iter()
            .flat_map(|(at, text)| [&at.to_le_bytes(), text.as_bytes(), &[0]].concat())
            .collect()
    }

    fn read(section: &[u8]) -> Notes {
        Notes::read(section, 0x1000, |address| (0x1010..0x1100).contains(&address))
    }

    #[test]
    fn damaged_records_are_left_out() {
        let whole = section(&[
            (0, "version 1"),
            (0x20, "after allocating 0x40 0 v3"),
            (0x30, "stand-in"),
            (0x20, "allocated v[4:"),
            (u64::MAX, "meet"),
            (0x200, "variable 7 global 32 c 4 [0:8] two words"),
            (0, "variable 8 global 32 c 4 [0:8] discarded"),
        ]);
        let notes = read(&whole);
        let action = Action::Allocating {
            bytes: [64, 0].map(Operand::Constant),
            owner: Operand::Vgprs(3, 3),
        };
        assert_eq!(
            notes.at(0x1020).unwrap().steps,
            [Step { action, ends_block: true, stand_in: Some(0x1030) }]
        );
        assert_eq!((notes.at(0x101c), notes.at(0x1024)), (None, None));
        assert_eq!((notes.variables.len(), &*notes.variables[&7].shape.name), (1, "two words"));
        assert!((0..whole.len()).all(|end| read(&whole[..end]).are_present == (end >= 18)));
    }

    #[test]
    fn another_version_counts_as_none() {
        let notes = read(&section(&[(0, "version 2"), (0x20, "meet")]));
        assert!(!notes.are_present && notes.at(0x1020).is_none());
    }
}
