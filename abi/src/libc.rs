//! What the device's C library asks of the host, for files and the environment.
//!
//! libomptarget serves each [`FileCall`]. For the rest, gcnrt's code in the host's program has one function, which
//! the device runs through a [host call](crate::hostcall::CALL_FUNCTION) with an [`Order`]. The device finds it as it
//! does [Fortran's](crate::fortran), by [`MARK`].

/// The name of a `u64` that holds [`MARK`], in an image that may need the function.
pub const MARK_SYMBOL: &core::ffi::CStr = c"__gcnrt_libc_host";
/// No function's address.
pub const MARK: u64 = 2;

/// The device's `FILE *` for standard input. That of a file is the host's own.
pub const STDIN: usize = 1;
/// The same for standard output.
pub const STDOUT: usize = 2;
/// The same for standard error.
pub const STDERR: usize = 3;

/// The opcodes of libomptarget's calls for files. Each says what its [`Request`] holds. The answer is that of the C
/// function, and a path includes its NUL.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileCall {
    /// `fwrite`: an exchange with a file that is no standard stream, and then as
    /// [`WriteStdout`](crate::hostcall::Opcode::WriteStdout).
    Write = LIBC | 4,
    /// `fread`: the words are a count and a stream. One more exchange follows the reply.
    Read = LIBC | 6,
    /// `fgets`: the same words. The reply ends with a NUL, or is empty.
    ReadLine = LIBC | 7,
    /// `fopen`: a path, and the mode's text in the words.
    Open = LIBC | 8,
    /// `fclose`: a file that is no standard stream.
    Close = LIBC | 9,
    /// `feof`: a stream.
    IsAtEnd = LIBC | 14,
    /// `ferror`: a stream.
    HasFailed = LIBC | 15,
    /// `clearerr`: a stream.
    Clear = LIBC | 16,
    /// `fseek`: a stream, an offset and an origin.
    Seek = LIBC | 17,
    /// `ftell`: a stream.
    Tell = LIBC | 18,
    /// `ungetc`: a character and a stream.
    Unread = LIBC | 20,
    /// `remove`: a path.
    Remove = LIBC | 27,
    /// `rename`: two paths.
    Rename = LIBC | 28,
    /// `system`: a command.
    System = LIBC | 29,
}

const LIBC: u32 = (b'c' as u32) << 24;

/// The exchanges of one host call, in their order. The members of the runtime archive hand it to one another.
#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    /// Which call it is.
    pub opcode: u32,
    /// Each is sent as its length, and then its parts end to end.
    pub messages: &'a [&'a [&'a [u8]]],
    /// The start of one more packet.
    pub words: Option<[u64; 3]>,
    /// Unless it is null, the host answers with a message, whose bytes go here. Their number is the answer.
    pub reply: *mut u8,
}

/// What gcnrt's function in the host's program is asked for. An answer that is a text is its address on the host.
#[repr(u64)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Service {
    /// The `errno` that the last call left.
    LastError,
    /// `strlen` of the address in the first word.
    Length,
    /// Up to eight bytes of the text at that address.
    Peek,
    /// `getenv` of the text.
    Variable,
    /// `strerror` of the first word.
    ErrorText,
    /// `tmpnam`.
    TemporaryName,
    /// `tmpfile`.
    TemporaryFile,
    /// `freopen` of the stream in the first word. The texts are the mode and, unless the second word is zero, the path.
    Reopen,
    /// `setvbuf` of the stream in the first word, with the mode in the second and a buffer of the host's.
    Buffer,
}

/// The argument of that function. Its texts follow it, each with its NUL.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Order {
    /// What to do.
    pub service: Service,
    /// The numbers that it takes.
    pub words: [u64; 2],
}
