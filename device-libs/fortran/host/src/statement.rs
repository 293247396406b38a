//! Takes the steps of one statement, as the calls that compiled code would have made.

use crate::flang::*;
use crate::{free, resize};
use core::mem::{replace, transmute};
use core::ptr::{null, null_mut};
use gcnrt_abi::fortran::{Kind, Op, Step, padded};

const STANDARD_OUTPUT: i32 = 6;

#[derive(Clone, Copy)]
pub struct Statement {
    /// Null before it begins and after it ends.
    cookie: Cookie,
    kind: Kind,
    file: *const u8,
    line: i32,
    unit: i32,
    records: Array,
    format: (*const u8, usize, Array),
    pub has_failed: bool,
    status: i32,
}

impl Statement {
    pub const NEW: Self = Self {
        cookie: null_mut(),
        kind: Kind::Flush,
        file: null(),
        line: 0,
        unit: 0,
        records: null_mut(),
        format: (null(), 0, null_mut()),
        has_failed: false,
        status: 0,
    };

    /// # Safety
    ///
    /// There must be `len` bytes of whole steps at `steps`, in the order of a statement, and they
    /// must stay there until it ends.
    pub unsafe fn take(&mut self, steps: *mut u8, len: usize) {
        let (mut offset, mut name, mut members, mut count) = (0, null(), null_mut::<Member>(), 0);
        while offset < len {
            // SAFETY: the caller vouches for the steps, and so for what each `Op` says they hold.
            unsafe {
                let step = steps.add(offset).cast::<Step>();
                let (Step { op, bytes, value }, text) = (step.read(), step.add(1).cast::<u8>());
                let (bytes, cookie) = (bytes as usize, self.cookie);
                offset += size_of::<Step>() + padded(bytes);
                let array = || {
                    let array: Array = text.cast();
                    array.write(text.add(value as usize));
                    array
                };
                match op {
                    Op::Place => (self.file, self.line) = (text, value as i32),
                    Op::Format => self.format = (text, bytes, null_mut()),
                    Op::FormatArray => self.format = (null(), 0, array()),
                    Op::Unit => self.unit = value as i32,
                    Op::Records => self.records = array(),
                    Op::Begin => self.begin(transmute::<i64, Kind>(value)),
                    Op::Handlers => {
                        let [stat, err, end, eor, message] = text.cast::<[bool; 5]>().read();
                        _FortranAioEnableHandlers(cookie, stat, err, end, eor, message);
                    }
                    Op::Message => _FortranAioGetIoMsg(cookie, *array(), bytes - value as usize),
                    Op::End => _ = self.end(),
                    // Compiled code skips the rest of a statement that has failed.
                    _ if self.has_failed => {}
                    Op::Advance => self.note(_FortranAioSetAdvance(cookie, text, bytes)),
                    Op::Blank => self.note(_FortranAioSetBlank(cookie, text, bytes)),
                    Op::Decimal => self.note(_FortranAioSetDecimal(cookie, text, bytes)),
                    Op::Delim => self.note(_FortranAioSetDelim(cookie, text, bytes)),
                    Op::Pad => self.note(_FortranAioSetPad(cookie, text, bytes)),
                    Op::Round => self.note(_FortranAioSetRound(cookie, text, bytes)),
                    Op::Sign => self.note(_FortranAioSetSign(cookie, text, bytes)),
                    Op::Pos => self.note(_FortranAioSetPos(cookie, value)),
                    Op::Rec => self.note(_FortranAioSetRec(cookie, value)),
                    Op::Item if self.kind.is_input() => {
                        self.note(_FortranAioInputDescriptor(cookie, array()))
                    }
                    Op::Item => self.note(_FortranAioOutputDescriptor(cookie, array())),
                    Op::Name => name = text,
                    Op::Member => {
                        members = resize(members, (count + 1) * size_of::<Member>());
                        members.add(count).write(Member { name, variable: array() });
                        count += 1;
                    }
                    Op::Group => {
                        let group = Namelist {
                            name: text,
                            len: count,
                            members,
                            defined_procedures: null(),
                        };
                        self.note(match self.kind.is_input() {
                            true => _FortranAioInputNamelist(cookie, &group),
                            false => _FortranAioOutputNamelist(cookie, &group),
                        });
                        free(members.cast());
                    }
                }
            }
        }
    }

    fn note(&mut self, goes_on: bool) {
        self.has_failed = !goes_on;
    }

    /// # Safety
    ///
    /// The steps so far must have set what this kind of statement needs.
    unsafe fn begin(&mut self, kind: Kind) {
        let Self { line, unit, records, format: (text, len, array), .. } = *self;
        let (file, none) = (self.file.cast(), null_mut());
        self.kind = kind;
        // SAFETY: the caller vouches for the arguments.
        self.cookie = unsafe {
            match kind {
                Kind::WriteList => _FortranAioBeginExternalListOutput(unit, file, line),
                Kind::WriteFormatted => {
                    _FortranAioBeginExternalFormattedOutput(text, len, array, unit, file, line)
                }
                Kind::WriteUnformatted => _FortranAioBeginUnformattedOutput(unit, file, line),
                Kind::Flush => _FortranAioBeginFlush(unit, file, line),
                Kind::WriteListToText => {
                    _FortranAioBeginInternalArrayListOutput(records, none, 0, file, line)
                }
                Kind::ReadListFromText => {
                    _FortranAioBeginInternalArrayListInput(records, none, 0, file, line)
                }
                Kind::WriteFormattedToText => _FortranAioBeginInternalArrayFormattedOutput(
                    records, text, len, array, none, 0, file, line,
                ),
                Kind::ReadFormattedFromText => _FortranAioBeginInternalArrayFormattedInput(
                    records, text, len, array, none, 0, file, line,
                ),
            }
        };
    }

    /// Ends the statement, unless it has ended, and gives its `iostat`.
    ///
    /// # Safety
    ///
    /// Its steps must still be where they were taken.
    pub unsafe fn end(&mut self) -> i32 {
        let cookie = replace(&mut self.cookie, null_mut());
        if !cookie.is_null() {
            // SAFETY: the statement is in progress.
            unsafe {
                self.status = _FortranAioEndIoStatement(cookie);
                // If the kernel goes on to fault, libomptarget ends the program without flushing.
                if self.unit == STANDARD_OUTPUT && self.status == 0 {
                    _FortranAFlush(STANDARD_OUTPUT);
                }
            }
        }
        self.status
    }
}
