//! List-directed output without the host's runtime, through the C library's streams.

use super::NO_HOST;
use crate::complex::Complex;
use crate::descriptor::Descriptor;
use crate::element::Category;
use crate::libc::{self, File, Source};
use crate::list_output::{Record, Sink};
use crate::number::Element;

impl Sink for File {
    fn write(&mut self, line: &[u8]) {
        libc::write(*self, line);
    }
}

pub struct Alone {
    record: Record<File>,
    pub source: Source,
}

impl Alone {
    pub fn new(stream: File, source: Source) -> Self {
        Self { record: Record::new(stream), source }
    }

    #[inline(never)]
    #[unsafe(link_section = "llvm:noinline norecurse")]
    pub fn item(&mut self, array: Descriptor) -> bool {
        let record = &mut self.record;
        for index in 0..array.len() {
            match (array.category(), array.element_bytes()) {
                (Category::Integer, ..=8) => record.integer(i64::load(array, index)),
                (Category::Logical, _) => record.logical(i64::load(array, index) != 0),
                (Category::Real, 4) => record.real(f64::load(array, index) as f32),
                (Category::Real, _) => record.real(f64::load(array, index)),
                (Category::Complex, size) => {
                    let Complex(real, imaginary) = Complex::load(array, index);
                    if size == 8 {
                        record.complex(real as f32, imaginary as f32)
                    } else {
                        record.complex(real, imaginary)
                    }
                }
                (Category::Character, len) if array.character_kind() == 1 => {
                    // SAFETY: the element has that many bytes.
                    record.characters(unsafe { libc::bytes(array.element(index), len) })
                }
                _ => self.source.fail(NO_HOST.as_bytes()),
            }
        }
        true
    }

    #[inline(never)]
    #[unsafe(link_section = "llvm:noinline norecurse")]
    pub fn end(&mut self) -> i32 {
        self.record.end();
        0
    }
}
