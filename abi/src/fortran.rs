//! How the device has the host's Fortran runtime carry out an input or output statement.
//!
//! A small object in the host's program has one function, which the device runs through a
//! [host call](crate::hostcall::CALL_FUNCTION). Its argument is a [`Request`], which for some calls
//! is followed by [`Step`]s.
//!
//! The object registers that function with libomptarget as an *indirect* one, whose twin on the
//! device is the value of [`MARK_SYMBOL`]. So the image's table of such functions pairs the host's
//! address with [`MARK`].

/// The name of a `u64` that holds [`MARK`]. An image must export it if its program has the object.
pub const MARK_SYMBOL: &core::ffi::CStr = c"__gcnrt_fortran_host";
/// No function's address.
pub const MARK: u64 = 1;
/// The name of a weak `u8` that is zero. The link of an image whose program has the object sets it.
pub const IS_LINKED_SYMBOL: &str = "__gcnrt_has_fortran_host";

/// The bit of the answer to [`Call::Run`] which says that the statement cannot go on.
pub const FAILED: u64 = 1;

/// What the host is asked for.
#[repr(u64)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Call {
    /// Copies the request, and takes its steps in that copy. The answer is the copy's address,
    /// perhaps with [`FAILED`]. The request's address is the last such answer, or zero to begin.
    Run,
    /// The same, but then ends the statement, and frees all its copies. The answer is its `iostat`.
    Finish,
    /// The answer is the word at the address.
    Peek,
    /// The answer is the length of the bytes at the address without their trailing blanks.
    Trim,
    /// Flushes every unit.
    Flush,
}

/// The start of every call's bytes.
#[repr(C, align(16))]
#[derive(Clone, Copy, Debug)]
pub struct Request {
    /// What to do.
    pub call: Call,
    /// An address on the host.
    pub address: u64,
    /// The size of the steps that follow, or of what lies at the address.
    pub bytes: u64,
}

impl Request {
    /// Puts one together.
    pub const fn new(call: Call, address: u64, bytes: usize) -> Self {
        Self { call, address, bytes: bytes as u64 }
    }
}

/// A part of a statement. Its bytes follow it, [`padded`].
///
/// Where they are an *array*, they hold a descriptor without an addendum, and the value is the
/// distance from that to the contiguous elements.
#[repr(C, align(16))]
#[derive(Clone, Copy, Debug)]
pub struct Step {
    /// What it is.
    pub op: Op,
    /// How many bytes it has.
    pub bytes: u32,
    /// A number, if it needs one.
    pub value: i64,
}

/// The room that `bytes` take, which keeps any type aligned.
pub const fn padded(bytes: usize) -> usize {
    bytes.next_multiple_of(align_of::<Step>())
}

/// The sorts of [`Step`]. Those up to [`Begin`](Self::Begin) are in a statement's first request.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    /// The source file as a C string, and the line.
    Place,
    /// The text of the format.
    Format,
    /// An array that holds the format.
    FormatArray,
    /// The number of an external unit.
    Unit,
    /// An array that is an internal unit.
    Records,
    /// Begins a statement of the [`Kind`] that is the value.
    Begin,
    /// Five booleans: whether it has `iostat`, `err`, `end`, `eor` and `iomsg`.
    Handlers,
    /// The text of `advance`.
    Advance,
    /// The text of `blank`.
    Blank,
    /// The text of `decimal`.
    Decimal,
    /// The text of `delim`.
    Delim,
    /// The text of `pad`.
    Pad,
    /// The text of `round`.
    Round,
    /// The text of `sign`.
    Sign,
    /// The value of `pos`.
    Pos,
    /// The value of `rec`.
    Rec,
    /// An array to write, or to read in place.
    Item,
    /// The name of the next member of a namelist, as a C string.
    Name,
    /// That member, as an array.
    Member,
    /// Transfers those members. The bytes are the group's name, as a C string.
    Group,
    /// An array that is `iomsg`.
    Message,
    /// Ends the statement.
    End,
}

/// The sorts of statement. One with a namelist counts as list-directed.
#[repr(i64)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// `write (unit, *)`.
    WriteList,
    /// `write (unit, format)`.
    WriteFormatted,
    /// `write (unit)`.
    WriteUnformatted,
    /// `flush (unit)`.
    Flush,
    /// `write (string, *)`.
    WriteListToText,
    /// `write (string, format)`.
    WriteFormattedToText,
    /// `read (string, *)`.
    ReadListFromText,
    /// `read (string, format)`.
    ReadFormattedFromText,
}

impl Kind {
    /// Whether it is a `read`.
    pub const fn is_input(self) -> bool {
        matches!(self, Self::ReadListFromText | Self::ReadFormattedFromText)
    }
}
