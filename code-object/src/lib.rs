//! Reads AMDHSA and AMDPAL code objects and the containers around them.
//!
//! [`CodeObject::parse`] reads the one image that a loader is given. [`code_objects`] and
//! [`for_each_image`] find the images in a host program, a library, an archive or a fat binary.
//! [`check::inspect`] also holds them to a processor's limits and to a budget.
//!
//! ```
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let source = "define amdgpu_kernel void @fill(ptr %out) { ret void }";
//! # let folder = tempfile::tempdir()?;
//! # std::fs::write(folder.path().join("fill.ll"), source)?;
//! # let mut llc = toolchain::Llvm::find()?.command("llc")?;
//! # llc.args(["-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx942", "-filetype=obj", "fill.ll"]);
//! # toolchain::process::run(llc.current_dir(&folder))?;
//! # let path = folder.path().join("fill.o");
//! let file = std::fs::read(path)?;
//! let object = &code_object::code_objects(&file)?[0];
//! assert_eq!(object.target.processor.name, "gfx942");
//!
//! // With 256 work-items and 32 KiB of dynamic LDS, two workgroups fit on a compute unit.
//! let kernel = object.kernel("fill").unwrap();
//! let usage = kernel.resources.usage(256, 32 * 1024);
//! assert_eq!(object.target.processor.occupancy(&usage).workgroups, 2);
//!
//! // No input panics: an error says where the fault is.
//! let error = code_object::code_objects(&file[..40]).unwrap_err();
//! assert_eq!(
//!     error.to_string(),
//!     "at offset 0x0: the ELF header takes 64 bytes, but the data ends at 0x28"
//! );
//! # Ok(())
//! # }
//! ```

#![forbid(unsafe_code)]

mod binary;
pub mod check;
mod container;
mod elf;
mod error;
mod hsa;
pub mod limits;
mod msgpack;
mod names;
pub mod pal;
mod resources;
mod span;

pub use binary::{Binary, ELFOSABI_AMDGPU_HSA};
pub use container::{Image, code_objects, for_each_image, is_container, is_device_code};
pub use elf::{Binding, Symbol, Visibility};
pub use error::{Error, ErrorKind, Position};
pub use hsa::{Argument, CodeObject, ExecutionMode, Kernel, KernelKind, Metadata};
pub use names::{demangle, demangle_all};
pub use resources::Resources;
