//! The rest of `<stdio.h>`: files, reading and positioning.

use super::{terminated, text};
use crate::file::{self, EOF, File, noting_failure};
use crate::host;
use crate::runtime::{self, Alone, alone};
use c_text::format::Arguments;
use c_text::standard;
use core::ptr;
use gcnrt_abi::libc::{FileCall, STDERR, STDIN, Service};

const SEEK_SET: i32 = 0;
const FULLY_BUFFERED: i32 = 0;
const UNBUFFERED: i32 = 2;
/// The most bytes in one read. The host takes a buffer of that size, however little the file has.
const READ_BYTES: usize = 1 << 20;

aliases! {
    fn [fopen fopen64](path: *const u8, mode: *const u8) -> File {
        let mode = text(mode).iter().take(7).rfold(0, |word, &byte| word << 8 | u64::from(byte));
        let path = terminated(path);
        alone(|alone| opened(alone, file::call(alone, FileCall::Open, &[&[path]], Some([mode, 0, 0])) as u64))
    }

    fn [freopen freopen64](path: *const u8, mode: *const u8, file: File) -> File {
        let texts = [terminated(mode), if path.is_null() { &[] } else { terminated(path) }];
        let words = [file.word(), texts[1].len() as u64];
        let new = alone(|alone| opened(alone, host::ask(alone, Service::Reopen, words, texts)));
        if new.0.is_null() { new } else { file }
    }

    fn [tmpfile tmpfile64]() -> File {
        alone(|alone| opened(alone, host::ask(alone, Service::TemporaryFile, [0; 2], [&[]; 2])))
    }

    fn [fgetc getc](file: File) -> i32 {
        let mut byte = 0;
        if fread(&raw mut byte, 1, 1, file) == 1 { byte.into() } else { EOF }
    }

    // An `fpos_t` starts with the offset.
    fn [fgetpos fgetpos64](file: File, position: *mut i64) -> i32 {
        let offset = ftell(file);
        position.write(offset);
        if offset < 0 { -1 } else { 0 }
    }

    fn [fsetpos fsetpos64](file: File, position: *const i64) -> i32 {
        fseek(file, position.read(), SEEK_SET)
    }
}

standard! {
    /// A standard stream is only flushed: the host's program still has it.
    fn fclose(file: File) -> i32 {
        match file.word() as usize {
            ..=STDERR => runtime::fflush(file.0),
            _ => checked(FileCall::Close, [file.word(), 0, 0]) as i32,
        }
    }

    fn fread(items: *mut u8, size: usize, count: usize, file: File) -> usize {
        let (len, mut done) = (size * count, 0);
        alone(|alone| while done < len {
            let wanted = (len - done).min(READ_BYTES);
            let got = file::read(alone, FileCall::Read, file, items.add(done), wanted);
            done += got;
            if got < wanted {
                break;
            }
        });
        done.checked_div(size).unwrap_or(0)
    }

    fn fgets(line: *mut u8, size: i32, file: File) -> *mut u8 {
        let has_line = size > 0 && alone(|alone| file::read(alone, FileCall::ReadLine, file, line, size as usize)) != 0;
        if has_line { line } else { ptr::null_mut() }
    }

    fn getchar() -> i32 {
        fgetc(File::from_word(STDIN as u64))
    }

    fn ungetc(character: i32, file: File) -> i32 {
        plain(FileCall::Unread, [character as u64, file.word(), 0])
    }

    fn feof(file: File) -> i32 { plain(FileCall::IsAtEnd, [file.word(), 0, 0]) }
    fn ferror(file: File) -> i32 { plain(FileCall::HasFailed, [file.word(), 0, 0]) }
    fn clearerr(file: File) { plain(FileCall::Clear, [file.word(), 0, 0]); }
    fn ftell(file: File) -> i64 { checked(FileCall::Tell, [file.word(), 0, 0]) }

    fn fseek(file: File, offset: i64, origin: i32) -> i32 {
        checked(FileCall::Seek, [file.word(), offset as u64, origin as u64]) as i32
    }

    fn rewind(file: File) {
        fseek(file, 0, SEEK_SET);
        clearerr(file);
    }

    fn remove(path: *const u8) -> i32 {
        let path = terminated(path);
        alone(|alone| noting_failure(alone, file::call(alone, FileCall::Remove, &[&[path]], None))) as i32
    }

    fn rename(old: *const u8, new: *const u8) -> i32 {
        let (old, new) = (terminated(old), terminated(new));
        alone(|alone| noting_failure(alone, file::call(alone, FileCall::Rename, &[&[old], &[new]], None))) as i32
    }

    fn tmpnam(buffer: *mut u8) -> *mut u8 {
        let name = host::text(Service::TemporaryName, 0, &[]);
        if buffer.is_null() || name.is_null() {
            return name;
        }
        buffer.copy_from_nonoverlapping(name, terminated(name).len());
        buffer
    }

    /// The buffer is the host's own, as C allows.
    fn setvbuf(file: File, _buffer: *mut u8, mode: i32, _size: usize) -> i32 {
        alone(|alone| host::ask(alone, Service::Buffer, [file.word(), mode as u64], [&[]; 2])) as i32
    }

    fn setbuf(file: File, buffer: *mut u8) {
        setvbuf(file, buffer, if buffer.is_null() { UNBUFFERED } else { FULLY_BUFFERED }, 0);
    }

    fn perror(prefix: *const u8) {
        let message = host::text(Service::ErrorText, runtime::errno() as u64, &[]);
        let (prefix, colon) = if prefix.is_null() || prefix.read() == 0 { (c"".as_ptr().cast(), c"") } else { (prefix, c": ") };
        runtime::fprintf(ptr::without_provenance(STDERR), c"%s%s%s\n".as_ptr().cast(), prefix, colon.as_ptr(), message);
    }

    fn vsprintf(buffer: *mut u8, template: *const u8, arguments: Arguments) -> i32 {
        runtime::vsnprintf(buffer, usize::MAX, template, arguments)
    }
}

fn opened(alone: &Alone, answer: u64) -> File {
    if answer == 0 {
        host::fetch_errno(alone);
    }
    File::from_word(answer)
}

/// # Safety
///
/// The words must be what the call takes.
unsafe fn plain(call: FileCall, words: [u64; 3]) -> i32 {
    // SAFETY: the caller vouches for them.
    alone(|alone| unsafe { file::call(alone, call, &[], Some(words)) }) as i32
}

/// The same for a call that sets `errno`.
///
/// # Safety
///
/// As for [`plain`].
unsafe fn checked(call: FileCall, words: [u64; 3]) -> i64 {
    // SAFETY: the caller vouches for them.
    alone(|alone| noting_failure(alone, unsafe { file::call(alone, call, &[], Some(words)) }))
}
