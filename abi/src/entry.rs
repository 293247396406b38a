//! What the host knows about a kernel that was written in Rust.
//!
//! `#[kernel]` turns a function into an [`Entry`], whose type has a marker for each parameter.

use core::marker::PhantomData;

/// A kernel whose parameters are the tuple `P` of this module's other types.
#[derive(Debug)]
pub struct Entry<P> {
    /// The kernel's symbol.
    pub name: &'static str,
    /// Its path and parameter types as the source has them, such as `demo::scale(f32,Output<f32>)`.
    /// An image that was built from the same declaration has a symbol of this name.
    pub signature: &'static str,
    /// Holds no data.
    pub parameters: PhantomData<P>,
}

/// A number, which is passed by value.
#[derive(Debug)]
pub struct Value<T>(PhantomData<T>);

/// Any other value. rustc cannot put it among a kernel's arguments, so it is passed as the address
/// of a copy in device memory.
#[derive(Debug)]
pub struct Copied<T>(PhantomData<T>);

/// A slice that the kernel only reads. It is passed as an address and a 64-bit length.
#[derive(Debug)]
pub struct Read<T>(PhantomData<T>);

/// A slice that the kernel may write, passed in the same way.
#[derive(Debug)]
pub struct Write<T>(PhantomData<T>);

/// The byte array in which the first thread to panic leaves its message, as a C string.
pub const PANIC_SYMBOL: &str = "__gcnrt_panic";
