//! Launches a Rust kernel, with arguments that the compiler checks against its signature.

use std::ffi::CStr;

use bytemuck::Pod;
use gcnrt_abi::entry::{Copied, Entry, PANIC_SYMBOL, Read, Value, Write};

use crate::{Argument, Buffer, Error, Launch, Module, Result};

/// The bytes of a code object or a bundle, as `include_bytes!` would give them, but in a section where
/// `gcnrt run` and `gcnrt inspect` find them. They find only one such file in a program.
#[macro_export]
macro_rules! include_image {
    ($path:expr) => {{
        #[unsafe(link_section = ".gcnrt.image")]
        static IMAGE: [u8; ::core::include_bytes!($path).len()] = *::core::include_bytes!($path);
        &IMAGE
    }};
}

/// One parameter of a `#[kernel]`, or a tuple of up to 16.
pub trait Parameter {
    /// What the host passes for it.
    type Host<'a>;

    /// Appends the arguments that carry it.
    #[doc(hidden)]
    fn push<'a>(value: Self::Host<'a>, list: &mut List<'a>);
}

/// The arguments of a launch.
#[derive(Default)]
pub struct List<'a> {
    arguments: Vec<Argument<'a>>,
    /// Values that have yet to be copied to the device, each with the argument to point at it.
    copies: Vec<(usize, Vec<u8>)>,
}

impl<T: Pod> Parameter for Value<T> {
    type Host<'a> = T;

    fn push<'a>(value: Self::Host<'a>, list: &mut List<'a>) {
        list.arguments.push(Argument::scalar(value));
    }
}

impl<T: Pod> Parameter for Copied<T> {
    type Host<'a> = T;

    fn push<'a>(value: Self::Host<'a>, list: &mut List<'a>) {
        list.copies.push((list.arguments.len(), bytemuck::bytes_of(&value).into()));
        list.arguments.push(Argument::address(0));
    }
}

impl<T: Pod> Parameter for Read<T> {
    type Host<'a> = &'a Buffer<T>;

    fn push<'a>(buffer: Self::Host<'a>, list: &mut List<'a>) {
        list.arguments.extend([Argument::input(buffer), Argument::scalar(buffer.len() as u64)]);
    }
}

impl<T: Pod> Parameter for Write<T> {
    type Host<'a> = &'a mut Buffer<T>;

    fn push<'a>(buffer: Self::Host<'a>, list: &mut List<'a>) {
        let len = Argument::scalar(buffer.len() as u64);
        list.arguments.extend([Argument::buffer(buffer), len]);
    }
}

impl Parameter for () {
    type Host<'a> = ();

    fn push<'a>((): Self::Host<'a>, _: &mut List<'a>) {}
}

macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        tuples!($($rest)*);

        impl<$first: Parameter, $($rest: Parameter),*> Parameter for ($first, $($rest),*) {
            type Host<'a> = ($first::Host<'a>, $($rest::Host<'a>),*);

            #[allow(non_snake_case, reason = "each value is named after its type")]
            fn push<'a>(($first, $($rest),*): Self::Host<'a>, list: &mut List<'a>) {
                $first::push($first, list);
                $($rest::push($rest, list);)*
            }
        }
    };
}

tuples!(A B C D E F G H I J K L M N O P);

impl Module {
    /// Runs a `#[kernel]` and waits for it. A panic on the device becomes [`Error::Panic`].
    ///
    /// ```
    /// use gcnrt_device::{Output, kernel};
    /// use host_loader::{Buffer, Launch, Module, Result};
    ///
    /// #[kernel]
    /// fn scale(a: f32, x: &[f32], y: Output<f32>) {
    ///     y.into_iter().for_each(|(i, y)| *y = a * x[i]);
    /// }
    ///
    /// fn double(module: &Module, x: &Buffer<f32>, y: &mut Buffer<f32>) -> Result {
    ///     module.run(scale(), &Launch::new(8, 256), (2.0, x, y))
    /// }
    /// ```
    ///
    /// An argument of another type does not compile:
    ///
    /// ```compile_fail,E0308
    /// # use host_loader::{Buffer, Launch, Module, Result};
    /// # #[gcnrt_device::kernel]
    /// # fn scale(a: f32, x: &[f32], y: gcnrt_device::Output<f32>) {}
    /// fn double(module: &Module, x: &Buffer<u32>, y: &mut Buffer<f32>) -> Result {
    ///     module.run(scale(), &Launch::new(8, 256), (2.0, x, y))
    /// }
    /// ```
    ///
    /// Nor does a buffer that is both read and written:
    ///
    /// ```compile_fail,E0502
    /// # use host_loader::{Buffer, Launch, Module, Result};
    /// # #[gcnrt_device::kernel]
    /// # fn scale(a: f32, x: &[f32], y: gcnrt_device::Output<f32>) {}
    /// fn double(module: &Module, mut x: Buffer<f32>) -> Result {
    ///     module.run(scale(), &Launch::new(8, 256), (2.0, &x, &mut x))
    /// }
    /// ```
    pub fn run<P: Parameter>(
        &self,
        entry: Entry<P>,
        launch: &Launch,
        arguments: P::Host<'_>,
    ) -> Result {
        let kernel = self.kernel(entry.name)?;
        self.code_object().symbol(entry.signature).ok_or(Error::Signature(entry.signature))?;
        let (mut list, mut uploaded) = (List::default(), Vec::new());
        P::push(arguments, &mut list);
        for (position, bytes) in &list.copies {
            let copy = uploaded.push_mut(self.device.upload(bytes)?);
            list.arguments[*position] = Argument::address(copy.address());
        }
        kernel.launch(launch, &list.arguments).map_err(|error| {
            let message = matches!(error, Error::Kernel { .. }).then(|| self.panic_message());
            message.flatten().map_or(error, |message| Error::Panic { kernel: entry.name, message })
        })
    }

    fn panic_message(&self) -> Option<String> {
        let bytes = self.global(PANIC_SYMBOL).ok()?.to_vec().ok()?;
        let line = CStr::from_bytes_until_nul(&bytes).ok()?.to_string_lossy();
        line.strip_suffix('\n').map(Into::into)
    }
}
