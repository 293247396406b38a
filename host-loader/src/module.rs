//! An image that has been loaded on a device.

use std::fmt;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use bytemuck::Pod;
use code_object::{CodeObject, KernelKind};
use gcnrt_abi::hostcall::Client;
use gcnrt_abi::llvm::Release;

use crate::hostcall::Server;
use crate::hsa::{Executable, Region};
use crate::patch::Patches;
use crate::{Config, Device, Error, Kernel, Launch, Result, Streams, lock};

/// A code object on one device, with its globals patched and its constructors run.
///
/// Dropping it runs its destructors and frees what its kernels allocated; [`unload`](Self::unload) also reports how
/// that went. Once a kernel has failed, the module launches no more, not even destructors.
pub struct Module {
    pub(crate) device: Device,
    pub(crate) config: Config,
    pub(crate) executable: Executable,
    /// Present if the image makes host calls.
    pub(crate) server: Option<Mutex<Server>>,
    pub(crate) poisoned: AtomicBool,
    /// The LLVM whose layouts the image has.
    pub(crate) release: &'static Release,
    object: CodeObject,
    /// Whether the constructors have run and the destructors have not.
    constructed: bool,
}

impl Device {
    /// Loads a linked code object, or [the fittest](crate::image_for) in a bundle. Its kernels write to the process's own streams.
    pub fn load(&self, image: &[u8], config: &Config) -> Result<Module> {
        self.load_with(image, config, Streams::default())
    }

    /// Loads a linked code object whose kernels write to `streams`.
    pub fn load_with(&self, image: &[u8], config: &Config, streams: Streams) -> Result<Module> {
        let image = &*crate::image_for(image, self.target())?;
        let object = CodeObject::parse(image)?;
        if !object.linked {
            return Err(Error::NotLinked);
        }
        if !self.target().runs(&object.target) {
            return Err(Error::WrongProcessor { image: object.target, device: self.target() });
        }
        let server =
            object.symbol(Client::SYMBOL).map(|_| Server::new(&self.gpu, streams)).transpose()?;

        let release = object.llvm_release().unwrap_or(Release::DEFAULT);
        let mut patches = Patches::new(&object);
        patches.environment(self.environment(config))?;
        config.heap_bytes.map_or(Ok(()), |bytes| patches.heap_limit(bytes))?;
        server
            .as_ref()
            .map_or(Ok(()), |server| patches.client(server.client(), &release.client))?;
        let mut file = image.to_vec();
        patches.apply_to_file(&mut file);
        let executable = Executable::load(&self.gpu, file)?;
        patches.apply_to_memory(&executable)?;

        let mut module = Module {
            device: self.clone(),
            config: *config,
            executable,
            server: server.map(Mutex::new),
            poisoned: AtomicBool::new(false),
            release,
            object,
            constructed: false,
        };
        module.run_all(KernelKind::Init)?;
        module.constructed = true;
        Ok(module)
    }
}

impl Module {
    /// The device that it is on.
    pub fn device(&self) -> &Device {
        &self.device
    }

    /// What its image holds.
    pub fn code_object(&self) -> &CodeObject {
        &self.object
    }

    /// The kernel with this symbol name.
    pub fn kernel(&self, name: &str) -> Result<Kernel<'_>> {
        let missing = || {
            let kernels =
                self.kernels(KernelKind::Normal).map(|kernel| kernel.name.clone()).collect();
            Error::NoKernel { name: name.into(), kernels }
        };
        Kernel::new(self, self.object.kernel(name).ok_or_else(missing)?)
    }

    /// The exported variable with this symbol name.
    pub fn global(&self, name: &str) -> Result<Global<'_>> {
        self.object
            .symbol(name)
            .filter(|symbol| !symbol.is_function)
            .ok_or_else(|| Error::NoGlobal(name.into()))?;
        self.executable.variable(name).map(Global)
    }

    /// Lets kernels call `function`, and returns what they must pass to `__llvm_omp_host_call` as its address.
    ///
    /// It gets a copy of the calling thread's bytes. It runs on a thread that waits for a launch, and must not
    /// use this module. An image that makes no host calls has no use for it, and that is an error.
    pub fn offer(&self, function: impl FnMut(&[u8]) -> u64 + Send + 'static) -> Result<u64> {
        let server = self.server.as_ref().ok_or_else(|| Error::NoGlobal(Client::SYMBOL.into()))?;
        Ok(lock(server).offer(Box::new(function)))
    }

    /// Runs the destructors, and unloads the image whatever becomes of them.
    pub fn unload(mut self) -> Result {
        self.destruct()
    }

    fn destruct(&mut self) -> Result {
        let due = std::mem::take(&mut self.constructed) && !self.poisoned.load(Ordering::Relaxed);
        if due { self.run_all(KernelKind::Fini) } else { Ok(()) }
    }

    fn kernels(&self, kind: KernelKind) -> impl Iterator<Item = &code_object::Kernel> {
        let kind_of =
            |kernel: &code_object::Kernel| kernel.metadata.as_ref().map(|metadata| metadata.kind);
        self.object.kernels.iter().filter(move |kernel| kind_of(kernel).unwrap_or_default() == kind)
    }

    /// Runs the kernels in which the compiler calls the constructors, or the destructors.
    fn run_all(&self, kind: KernelKind) -> Result {
        self.kernels(kind)
            .try_for_each(|kernel| Kernel::new(self, kernel)?.launch(&Launch::new(1, 1), &[]))
    }
}

impl Drop for Module {
    fn drop(&mut self) {
        // Whoever wants to know calls `unload`.
        let _ = self.destruct();
    }
}

impl fmt::Debug for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Module").field("device", &self.device.number()).finish_non_exhaustive()
    }
}

/// A variable of a [`Module`].
#[derive(Clone, Copy, Debug)]
pub struct Global<'a>(Region<'a>);

impl Global<'_> {
    /// Its address on the device.
    pub fn address(&self) -> u64 {
        self.0.address()
    }

    /// Copies it to the host. Its size must be a multiple of that of `T`.
    pub fn to_vec<T: Pod>(&self) -> Result<Vec<T>> {
        let mut values = vec![T::zeroed(); self.0.bytes().checked_div(size_of::<T>()).unwrap_or(0)];
        self.0.read(bytemuck::cast_slice_mut(&mut values))?;
        Ok(values)
    }

    /// Overwrites it with values that have exactly its size.
    pub fn write<T: Pod>(&self, values: &[T]) -> Result {
        self.0.write(bytemuck::cast_slice(values))
    }
}
