//! The routines of flang's runtime that statements are handed to, from its `flang/Runtime/io-api.h`.

use core::ffi::{c_char, c_void};

pub type Cookie = *mut c_void;
/// The address of a descriptor, whose first word is that of its elements.
pub type Array = *mut *mut u8;
type File = *const c_char;
type Scratch = *mut c_void;

pub const ALL_UNITS: i32 = -1;

#[repr(C)]
pub struct Member {
    pub name: *const u8,
    pub variable: Array,
}

#[repr(C)]
pub struct Namelist {
    pub name: *const u8,
    pub len: usize,
    pub members: *const Member,
    pub defined_procedures: *const c_void,
}

unsafe extern "C" {
    pub fn _FortranAFlush(unit: i32);
    pub fn _FortranAioBeginFlush(unit: i32, file: File, line: i32) -> Cookie;
    pub fn _FortranAioBeginExternalListOutput(unit: i32, file: File, line: i32) -> Cookie;
    pub fn _FortranAioBeginUnformattedOutput(unit: i32, file: File, line: i32) -> Cookie;
    pub fn _FortranAioBeginExternalFormattedOutput(
        format: *const u8,
        len: usize,
        array: Array,
        unit: i32,
        file: File,
        line: i32,
    ) -> Cookie;
    pub fn _FortranAioBeginInternalArrayListOutput(
        records: Array,
        scratch: Scratch,
        bytes: usize,
        file: File,
        line: i32,
    ) -> Cookie;
    pub fn _FortranAioBeginInternalArrayListInput(
        records: Array,
        scratch: Scratch,
        bytes: usize,
        file: File,
        line: i32,
    ) -> Cookie;
    pub fn _FortranAioBeginInternalArrayFormattedOutput(
        records: Array,
        format: *const u8,
        len: usize,
        array: Array,
        scratch: Scratch,
        bytes: usize,
        file: File,
        line: i32,
    ) -> Cookie;
    pub fn _FortranAioBeginInternalArrayFormattedInput(
        records: Array,
        format: *const u8,
        len: usize,
        array: Array,
        scratch: Scratch,
        bytes: usize,
        file: File,
        line: i32,
    ) -> Cookie;
    pub fn _FortranAioEnableHandlers(
        cookie: Cookie,
        stat: bool,
        err: bool,
        end: bool,
        eor: bool,
        message: bool,
    );
    pub fn _FortranAioSetAdvance(cookie: Cookie, word: *const u8, len: usize) -> bool;
    pub fn _FortranAioSetBlank(cookie: Cookie, word: *const u8, len: usize) -> bool;
    pub fn _FortranAioSetDecimal(cookie: Cookie, word: *const u8, len: usize) -> bool;
    pub fn _FortranAioSetDelim(cookie: Cookie, word: *const u8, len: usize) -> bool;
    pub fn _FortranAioSetPad(cookie: Cookie, word: *const u8, len: usize) -> bool;
    pub fn _FortranAioSetRound(cookie: Cookie, word: *const u8, len: usize) -> bool;
    pub fn _FortranAioSetSign(cookie: Cookie, word: *const u8, len: usize) -> bool;
    pub fn _FortranAioSetPos(cookie: Cookie, position: i64) -> bool;
    pub fn _FortranAioSetRec(cookie: Cookie, record: i64) -> bool;
    pub fn _FortranAioOutputDescriptor(cookie: Cookie, array: Array) -> bool;
    pub fn _FortranAioInputDescriptor(cookie: Cookie, array: Array) -> bool;
    pub fn _FortranAioOutputNamelist(cookie: Cookie, group: &Namelist) -> bool;
    pub fn _FortranAioInputNamelist(cookie: Cookie, group: &Namelist) -> bool;
    pub fn _FortranAioGetIoMsg(cookie: Cookie, message: *mut u8, len: usize);
    pub fn _FortranAioEndIoStatement(cookie: Cookie) -> i32;
}
