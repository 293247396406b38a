//! The instructions of AMD GPUs, from gfx9 to gfx12. Nothing here knows of waves, memory or time.
//!
//! ```
//! use gcnrt_abi::processor::Processor;
//! use simulator_isa::instruction::Operation;
//! use simulator_isa::semantics::Inputs;
//! use simulator_isa::{Decoder, Opcode, Unit};
//!
//! let decoder = Decoder::new(Processor::from_name("gfx1100").unwrap());
//! // v_add_nc_u32 v1, v2, v3
//! let instruction = decoder.decode(0, &[0x4a02_0702]).unwrap();
//! assert_eq!(instruction.opcode, Some(Opcode::VAddNcU32));
//! assert_eq!(Opcode::VAddNcU32.unit(), Unit::Vector);
//!
//! let Operation::Vector(add) = instruction.operation else { unreachable!() };
//! assert_eq!(add.semantics.apply(&Inputs { values: [40, 2, 0], ..Inputs::default() }).0, 42);
//! ```
//!
//! | Module | Job |
//! |---|---|
//! | [`opcode`] | Generated: each opcode's number, operand shape, execution unit and cache effect |
//! | `decode` | From each generation's encodings to an [`instruction`], which knows no generation |
//! | [`semantics`] | What each arithmetic operation does to one lane, and its compiled forms |
//! | [`listing`] | Checks the decoder against LLVM's disassembler |

mod decode;
#[allow(missing_docs, reason = "operands and fields have the names that AMD's manuals give them")]
pub mod instruction;
pub mod listing;
pub mod opcode;
pub mod semantics;

pub use decode::{DecodeError, Decoder};
pub use opcode::{Opcode, Unit};
