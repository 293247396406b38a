//! Kernel arguments, and how they are checked against a kernel's metadata.

use std::fmt;
use std::sync::Arc;

use bytemuck::Pod;
use gcnrt_abi::dispatch::ImplicitArguments;
use gcnrt_abi::llvm::LaunchLayout;

use crate::hsa::{Gpu, Region};
use crate::layout::bytes_of;
use crate::{Buffer, Plan};

/// One argument of a launch. It borrows its buffer, which therefore cannot be dropped or copied to meanwhile.
#[derive(Clone, Debug)]
pub struct Argument<'a>(Value<'a>);

#[derive(Clone, Debug)]
enum Value<'a> {
    Bytes(Vec<u8>),
    Buffer(Region<'a>),
    Address(u64),
}

impl<'a> Argument<'a> {
    /// A number or a structure, passed by value. Its size is checked; a code object does not record its type.
    pub fn scalar<T: Pod>(value: T) -> Self {
        Self::bytes(bytemuck::bytes_of(&value))
    }

    /// The bytes of a value whose type is known only at run time.
    pub fn bytes(value: &[u8]) -> Self {
        Self(Value::Bytes(value.into()))
    }

    /// A pointer to a buffer that the kernel may write.
    pub fn buffer<T: Pod>(buffer: &'a mut Buffer<T>) -> Self {
        Self::input(buffer)
    }

    /// A pointer to a buffer that the kernel only reads.
    pub fn input<T: Pod>(buffer: &'a Buffer<T>) -> Self {
        Self(Value::Buffer(buffer.region()))
    }

    /// A pointer that nothing is known about: null, a [`Global`](crate::Global)'s, or one that a kernel returned.
    pub fn address(address: u64) -> Self {
        Self(Value::Address(address))
    }

    fn passing(&self) -> Passing {
        match &self.0 {
            Value::Bytes(bytes) => Passing::Value(bytes.len()),
            Value::Buffer(_) | Value::Address(_) => Passing::Pointer,
        }
    }

    fn encode(&self) -> Vec<u8> {
        match &self.0 {
            Value::Bytes(bytes) => bytes.clone(),
            Value::Buffer(region) => region.address().to_le_bytes().into(),
            Value::Address(address) => address.to_le_bytes().into(),
        }
    }
}

/// How an argument is passed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Passing {
    /// By value, in so many bytes.
    Value(usize),
    /// As the address of device memory.
    Pointer,
    /// In a way that only OpenCL's runtime provides; this is the metadata's name for it.
    Unsupported(String),
}

impl fmt::Display for Passing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Value(bytes) => write!(f, "a value of {bytes} bytes"),
            Self::Pointer => write!(f, "a buffer"),
            Self::Unsupported(kind) => write!(f, "an unsupported `{}`", kind.escape_debug()),
        }
    }
}

/// How the arguments of a launch do not suit its kernel. Positions count from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what the variant and its fields mean")]
pub enum ArgumentError {
    #[error("takes {expected} argument{}, but was given {given}", if *expected == 1 { "" } else { "s" })]
    Count { expected: usize, given: usize },
    #[error("takes {expected} as argument {position}, but was given {given}")]
    Mismatch { position: usize, expected: Passing, given: Passing },
    #[error("was given a buffer of another device as argument {position}")]
    ForeignBuffer { position: usize },
    #[error(
        "has metadata that puts an argument outside its {bytes} bytes of arguments, or more than {MAX_BYTES}"
    )]
    Layout { bytes: u32 },
}

/// The most bytes of arguments: far more than any compiler passes, so only a damaged image has more.
const MAX_BYTES: u32 = 1 << 20;

/// Lays out a launch's arguments. An OpenMP kernel gets its `launch_environment` before or after those of the caller.
pub(crate) fn pack(
    kernel: &code_object::Kernel,
    gpu: &Arc<Gpu>,
    plan: &Plan,
    launch_environment: Option<(u64, &LaunchLayout)>,
    arguments: &[Argument],
) -> Result<Vec<u8>, ArgumentError> {
    let misplaced = ArgumentError::Layout { bytes: kernel.kernarg_bytes() };
    if kernel.kernarg_bytes() > MAX_BYTES {
        return Err(misplaced);
    }
    let mut block = vec![0; kernel.kernarg_bytes() as usize];
    let mut put = |parameter: &code_object::Argument, bytes: &[u8]| {
        let place =
            block.get_mut(parameter.offset as usize..).and_then(|rest| rest.get_mut(..bytes.len()));
        place.map(|place| place.copy_from_slice(bytes)).ok_or(misplaced.clone())
    };

    let mut parameters = kernel.arguments().iter().filter(|parameter| !parameter.is_implicit());
    if let Some((address, layout)) = launch_environment
        && let Some(own) =
            if layout.is_last_argument { parameters.next_back() } else { parameters.next() }
    {
        put(own, &address.to_le_bytes())?;
    }
    let expected = parameters.clone().count();
    if arguments.len() != expected {
        return Err(ArgumentError::Count { expected, given: arguments.len() });
    }
    for ((parameter, argument), position) in parameters.zip(arguments).zip(1..) {
        let expected = match parameter.value_kind.as_str() {
            "by_value" => Passing::Value(parameter.size as usize),
            "global_buffer" => Passing::Pointer,
            kind => Passing::Unsupported(kind.into()),
        };
        let given = argument.passing();
        // clang passes each scalar of a target region in the low bytes of a 64-bit integer.
        let widened = launch_environment.is_some()
            && matches!((&expected, &given), (Passing::Value(8), Passing::Value(1 | 2 | 4)));
        if given != expected && !widened {
            return Err(ArgumentError::Mismatch { position, expected, given });
        }
        if matches!(argument.0, Value::Buffer(region) if !region.is_on(gpu)) {
            return Err(ArgumentError::ForeignBuffer { position });
        }
        put(parameter, &argument.encode())?;
    }

    // Before code object v5 this argument does not exist, and zeros are right for those that do.
    if let Some(first) =
        kernel.arguments().iter().find(|parameter| parameter.value_kind == "hidden_block_count_x")
    {
        let mut implicit = implicit_arguments(plan);
        implicit.truncate(kernel.kernarg_bytes().saturating_sub(first.offset) as usize);
        put(first, &implicit)?;
    }
    Ok(block)
}

fn implicit_arguments(plan: &Plan) -> Vec<u8> {
    let implicit = ImplicitArguments {
        block_count: plan.teams,
        group_size: plan.threads,
        grid_dims: plan.dimensions(),
        dynamic_lds_size: plan.dynamic_lds_bytes,
        ..ImplicitArguments::default()
    };
    bytes_of!(implicit => ImplicitArguments { block_count, group_size, grid_dims, dynamic_lds_size })
}
