//! The globals that the loader writes before any code of an image runs.

use code_object::{CodeObject, Symbol};
use gcnrt_abi::environment::DeviceEnvironment;
use gcnrt_abi::hostcall::{Client, HEAP_LIMIT_SYMBOL};
use gcnrt_abi::llvm::{ClientLayout, RELEASES};

use crate::hsa::Executable;
use crate::layout::{bytes_of, put};
use crate::{Error, Result};

/// The writes that an image needs. A global that it lacks needs none, and one of an unknown size is an error.
pub(crate) struct Patches<'a> {
    object: &'a CodeObject,
    writes: Vec<(&'a Symbol, Vec<u8>)>,
}

impl<'a> Patches<'a> {
    pub fn new(object: &'a CodeObject) -> Self {
        Self { object, writes: Vec::new() }
    }

    /// An older runtime's environment is a prefix of today's.
    pub fn environment(&mut self, environment: DeviceEnvironment) -> Result {
        let bytes = bytes_of!(environment => DeviceEnvironment {
            debug_kind, device_count, device_number, dynamic_lds_bytes, clock_frequency, indirect_call_table,
            indirect_call_count, hardware_parallelism
        });
        DeviceEnvironment::SYMBOLS
            .into_iter()
            .try_for_each(|name| self.add(name, &DeviceEnvironment::SIZES, &bytes))
    }

    pub fn heap_limit(&mut self, bytes: u64) -> Result {
        self.add(HEAP_LIMIT_SYMBOL, &[8], &bytes.to_le_bytes())
    }

    /// Our server polls, so a doorbell stays null.
    pub fn client(&mut self, client: Client, layout: &ClientLayout) -> Result {
        const SIZES: [usize; RELEASES.len()] = {
            let (mut sizes, mut index) = ([0; _], 0);
            while index < sizes.len() {
                sizes[index] = RELEASES[index].client.bytes;
                index += 1;
            }
            sizes
        };
        let mut bytes = vec![0; layout.bytes];
        put(&mut bytes, 0, client.port_count);
        put(&mut bytes, layout.inbox, client.inbox);
        put(&mut bytes, layout.outbox, client.outbox);
        put(&mut bytes, layout.headers, client.headers);
        put(&mut bytes, layout.packets, client.packets);
        self.add(Client::SYMBOL, &SIZES, &bytes)
    }

    fn add(&mut self, name: &'static str, known: &'static [usize], bytes: &[u8]) -> Result {
        let Some(symbol) = self.object.symbol(name) else { return Ok(()) };
        if !known.contains(&(symbol.size as usize)) {
            return Err(Error::SymbolSize { symbol: name, bytes: symbol.size, known });
        }
        self.writes.push((symbol, bytes[..symbol.size as usize].into()));
        Ok(())
    }

    /// Makes the writes to globals that have bytes in the file, as in `.data`.
    pub fn apply_to_file(&mut self, file: &mut [u8]) {
        self.writes.retain(|(symbol, bytes)| {
            let place = symbol
                .file_offset
                .and_then(|offset| file.get_mut(offset as usize..)?.get_mut(..bytes.len()));
            place.map(|place| place.copy_from_slice(bytes)).is_none()
        });
    }

    /// Makes the rest, to globals that exist only once the image is loaded, as in `.bss`.
    pub fn apply_to_memory(self, executable: &Executable) -> Result {
        self.writes
            .iter()
            .try_for_each(|(symbol, bytes)| executable.variable(&symbol.name)?.write(bytes))
    }
}
