//! Makes a kernel and its launch agree on the variables that the region captures.
//!
//! clang lists them for each side by itself, in the order of their first use, after the preprocessor and `metadirective`
//! have had their say. The kernel takes the host's order, and then those that only it has. It leaves their names in a
//! note, and the host's last compilation, which holds the device's bitcode, adds them to the launch. The note also names
//! each kernel that lacks the `teams` of the host's code, since every team would run the whole of it.

mod kernel;
mod launch;

pub use kernel::run as on_device;
pub use launch::run as on_host;

use gcnrt_abi::llvm::Release;
use gcnrt_plugin::LLVM_MAJOR;

/// How a note starts. Then each line has a kernel's name and its [`Capture`]s, and an empty line ends it.
const NOTE: &str = "gcnrt adds these captures:\n";

/// With a kernel's name, a line of the note.
const ONE_TEAM: &str = "one team: ";

/// How a variable is passed.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
enum Passing {
    /// A number's bits.
    Number = b'=',
    /// A pointer's value, which libomptarget translates.
    Pointer = b'*',
    /// The variable's address.
    Reference = b'&',
}

/// One of a region's parameters.
#[derive(Clone, PartialEq, Eq)]
struct Capture {
    passing: Passing,
    /// Empty if the compiler discards names.
    name: String,
}

impl Capture {
    fn word(&self) -> String {
        format!("{}{}", self.passing as u8 as char, self.name)
    }

    fn from_word(word: &str) -> Option<Self> {
        [Passing::Number, Passing::Pointer, Passing::Reference].into_iter().find_map(|passing| {
            Some(Self { passing, name: word.strip_prefix(passing as u8 as char)?.to_owned() })
        })
    }
}

/// Whether the launch environment is the last parameter on both sides. If not, it is the kernel's first.
fn is_environment_last() -> bool {
    Release::of(LLVM_MAJOR).is_some_and(|it| it.launch.is_last_argument)
}
