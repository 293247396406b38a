//! Serves the calls that device code makes to the host. [`gcnrt_abi::hostcall`] describes the protocol.
//!
//! The server never waits for the device. Each [`Server::poll`] answers at most one exchange, so a kernel that dies in
//! the middle of a call cannot hang the host.

use std::collections::HashMap;
use std::io::Write;
use std::mem::offset_of;
use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use gcnrt_abi::hostcall::{CALL_FUNCTION, Client, Header, Opcode, Packet};

use crate::hsa::{DeviceMemory, Gpu, HostMemory};
use crate::{Fault, Result};

/// With one port, the buffer's layout is the same for both wave sizes, and output keeps its order.
const PORTS: u32 = 1;
const LANES: u32 = 64;

/// Where a module's kernels write. The default is the process's own streams.
pub struct Streams {
    /// Gets what `printf` writes.
    pub stdout: Box<dyn Write + Send>,
    /// Gets what is written to `stderr`, such as the message of a failed assertion.
    pub stderr: Box<dyn Write + Send>,
}

impl Default for Streams {
    fn default() -> Self {
        Self { stdout: Box::new(std::io::stdout()), stderr: Box::new(std::io::stderr()) }
    }
}

/// The one port, as the host sees it.
struct Port {
    buffer: HostMemory,
    client: Client,
}

impl Port {
    fn word(&self, address: u64) -> &AtomicU32 {
        &self.buffer.words()[(address - self.buffer.address()) as usize / 4]
    }

    fn load(&self, address: u64) -> u64 {
        u64::from(self.word(address).load(Relaxed))
            | u64::from(self.word(address + 4).load(Relaxed)) << 32
    }

    /// The header, if the device has handed the port over.
    fn request(&self) -> Option<Header> {
        let field = |offset: usize| self.client.headers + offset as u64;
        (self.word(self.client.outbox).load(Acquire) != self.word(self.client.inbox).load(Relaxed))
            .then(|| Header {
                lanes: self.load(field(offset_of!(Header, lanes))),
                opcode: self.word(field(offset_of!(Header, opcode))).load(Relaxed),
            })
    }

    fn slot(&self, lane: u32) -> u64 {
        self.client.packets + u64::from(lane) * size_of::<Packet>() as u64
    }

    fn packet(&self, lane: u32) -> Packet {
        std::array::from_fn(|word| self.load(self.slot(lane) + 8 * word as u64))
    }

    fn answer(&self, lane: u32, value: u64) {
        self.word(self.slot(lane)).store(value as u32, Relaxed);
        self.word(self.slot(lane) + 4).store((value >> 32) as u32, Relaxed);
    }

    fn hand_back(&self) {
        self.word(self.client.inbox).fetch_xor(1, Release);
    }
}

/// What one lane has sent so far in this call.
#[derive(Default)]
struct Message(Vec<Packet>);

impl Message {
    /// The bytes that follow the length, once they have all arrived.
    fn bytes(&self) -> Option<&[u8]> {
        let (&length, rest) = self.0.as_flattened().split_first()?;
        bytemuck::cast_slice(rest).get(..length as usize)
    }
}

/// A function that kernels may call with `__llvm_omp_host_call`.
pub(crate) type Function = Box<dyn FnMut(&[u8]) -> u64 + Send>;

pub(crate) struct Server {
    gpu: Arc<Gpu>,
    port: Port,
    streams: Streams,
    /// A message for each lane of the call that is under way, if it takes several exchanges.
    messages: Vec<Message>,
    /// What kernels have allocated, by address. It lives as long as the module.
    allocations: HashMap<u64, DeviceMemory>,
    /// Kernels know each by its position, counted from 1, so none can make the host jump elsewhere.
    functions: Vec<Function>,
}

impl Server {
    pub fn new(gpu: &Arc<Gpu>, streams: Streams) -> Result<Self> {
        let buffer = HostMemory::shared(gpu, Client::buffer_bytes(PORTS, LANES))?;
        let port = Port { client: Client::new(buffer.address(), PORTS), buffer };
        Ok(Self {
            gpu: gpu.clone(),
            port,
            streams,
            messages: Vec::new(),
            allocations: HashMap::new(),
            functions: Vec::new(),
        })
    }

    /// What the image's client must hold.
    pub fn client(&self) -> Client {
        self.port.client
    }

    /// Returns what kernels pass as the function's address.
    pub fn offer(&mut self, function: Function) -> u64 {
        self.functions.push(function);
        self.functions.len() as u64
    }

    /// Answers the exchange that is waiting, and returns whether there was one. A fault leaves it unanswered.
    pub fn poll(&mut self) -> Result<bool, Fault> {
        let Some(header) = self.port.request() else { return Ok(false) };
        let lanes: Vec<_> = (0..LANES).filter(|lane| header.lanes >> lane & 1 != 0).collect();
        let packets = lanes.iter().map(|&lane| self.port.packet(lane)).collect::<Vec<_>>();
        let words = packets.iter().map(|packet| packet[0]);
        let answers = match Opcode::from_raw(header.opcode) {
            None if header.opcode == CALL_FUNCTION => self.call(&packets)?,
            None => return Err(Fault::UnknownHostCall(header.opcode)),
            Some(Opcode::Allocate) => words.map(|bytes| self.allocate(bytes)).collect(),
            Some(Opcode::Free) => {
                words.for_each(|address| drop(self.allocations.remove(&address)));
                Vec::new()
            }
            Some(Opcode::Flush) => vec![self.flush().into(); lanes.len()],
            Some(opcode @ (Opcode::WriteStdout | Opcode::WriteStderr)) => {
                self.write(opcode, &packets)
            }
            Some(Opcode::Exit) => match packets.first() {
                Some(packet) if !self.messages.is_empty() => {
                    return Err(Fault::Exit(packet[0] as i32));
                }
                _ => {
                    self.receive(&packets);
                    Vec::new()
                }
            },
        };
        lanes.iter().zip(answers).for_each(|(&lane, answer)| self.port.answer(lane, answer));
        self.port.hand_back();
        Ok(true)
    }

    /// Flushes both streams, and returns whether either failed.
    pub fn flush(&mut self) -> bool {
        self.streams.stdout.flush().is_err() | self.streams.stderr.flush().is_err()
    }

    /// Returns the address, or zero.
    fn allocate(&mut self, bytes: u64) -> u64 {
        let Some(memory) = DeviceMemory::if_available(&self.gpu, bytes as usize) else { return 0 };
        let address = memory.address();
        self.allocations.insert(address, memory);
        address
    }

    fn receive(&mut self, packets: &[Packet]) {
        self.messages.resize_with(packets.len(), Message::default);
        self.messages.iter_mut().zip(packets).for_each(|(message, &packet)| message.0.push(packet));
    }

    /// Returns each lane's result, in the exchange after the one that completed every lane's bytes.
    fn call(&mut self, packets: &[Packet]) -> Result<Vec<u64>, Fault> {
        let arguments = self.messages.iter().map(Message::bytes).collect::<Option<Vec<_>>>();
        let Some(arguments) = arguments.filter(|all| !all.is_empty()) else {
            self.receive(packets);
            return Ok(Vec::new());
        };
        let results = packets.iter().zip(arguments).map(|(&[handle, ..], bytes)| {
            let function = self.functions.get_mut((handle as usize).wrapping_sub(1));
            Ok(function.ok_or(Fault::UnknownHostCall(CALL_FUNCTION))?(bytes))
        });
        let results = results.collect();
        self.messages.clear();
        results
    }

    /// Returns the bytes written for each lane, once every lane's have arrived.
    fn write(&mut self, opcode: Opcode, packets: &[Packet]) -> Vec<u64> {
        self.receive(packets);
        let Some(texts) = self.messages.iter().map(Message::bytes).collect::<Option<Vec<_>>>()
        else {
            return Vec::new();
        };
        let stream = if opcode == Opcode::WriteStdout {
            &mut self.streams.stdout
        } else {
            &mut self.streams.stderr
        };
        let written = texts
            .iter()
            .map(|text| stream.write_all(text).map_or(0, |()| text.len() as u64))
            .collect();
        self.messages.clear();
        written
    }
}
