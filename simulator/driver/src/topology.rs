//! The files in which the driver describes the machine. Node 0 is the host, and each GPU is a node after it.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::sync::LazyLock;

use gcnrt_abi::processor::Feature;
use simulator_system::{System, capacity};

use crate::{DRIVER, sparse_file};

const ROOT: &str = "/sys/devices/virtual/kfd/kfd/topology/";

/// The number of the first GPU's render node, above those of real ones.
pub const FIRST_MINOR: usize = 192;

/// The newest that the field can hold, so that each ROCr takes the paths that it has for new firmware.
const FIRMWARE: u64 = 1023;

// Capabilities.
const DOORBELLS_OF_64_BITS: u64 = 2 << 12;
const SRAM_ECC: u64 = 1 << 26;
const SHARED_RANGES: u64 = 1 << 27;
/// Only then does ROCr say where its list of code objects is.
const DEBUGGING: u64 = 1 << 29;

/// The sizes that each level of cache claims. Nothing simulates them, but some builds of ROCr insist on having one.
const CACHE_KIB: [u64; 2] = [16, 4096];
const DATA_OF_A_GPU: u64 = 1 | 8;

// Links.
const PCI_EXPRESS: u64 = 2;
const XGMI: u64 = 11;

/// What requests call the device at this place.
pub fn gpu_id(device: usize) -> u32 {
    1000 + device as u32
}

fn first_simd(device: usize) -> u32 {
    1 << 31 | (device as u32) << 16
}

/// The file at `path`, unless that is not the driver's.
pub fn open(path: &str) -> Option<io::Result<File>> {
    let text = match path {
        // `rocminfo` asks in these ways whether the driver is loaded.
        "/proc/modules" => Some("amdgpu 0 0 - Live 0x0\n".into()),
        "/sys/module/amdgpu/initstate" => Some("live\n".into()),
        _ => path.strip_prefix(ROOT).map(|path| text(&DRIVER.system, path))?,
    };
    Some(text.ok_or(io::Error::from_raw_os_error(libc::ENOENT)).and_then(|text: String| {
        let file = sparse_file("topology", 0)?;
        file.write_all_at(text.as_bytes(), 0).map(|()| file)
    }))
}

/// How many numbered entries the folder at `path` has, unless it is not the driver's.
pub fn entries(path: &str) -> Option<usize> {
    match path {
        "/sys/module/amdgpu/holders" => Some(0),
        _ => (path.strip_prefix(ROOT)? == "nodes").then(|| 1 + DRIVER.system.devices.len()),
    }
}

fn text(system: &System, path: &str) -> Option<String> {
    let node =
        |number: &str| number.parse().ok().filter(|&node: &usize| node <= system.devices.len());
    let properties = match path.split('/').collect::<Vec<_>>()[..] {
        ["generation_id"] => return Some("1\n".into()),
        ["system_properties"] => vec![("platform_oem", 0), ("platform_id", 0), ("platform_rev", 0)],
        ["nodes", number, "gpu_id"] => {
            return Some(format!("{}\n", node(number)?.checked_sub(1).map_or(0, gpu_id)));
        }
        ["nodes", "0", "properties"] => host(system),
        ["nodes", number, "properties"] => gpu(system, node(number)? - 1),
        ["nodes", number, "mem_banks", "0", "properties"] => bank(system, node(number)?),
        ["nodes", number, "caches", index, "properties"] => {
            let index: usize = index.parse().ok()?;
            let first = first_simd(node(number)?.checked_sub(1)?).into();
            let (level, kib) = (index as u64 + 1, *CACHE_KIB.get(index)?);
            vec![
                ("processor_id_low", first),
                ("level", level),
                ("size", kib),
                ("cache_line_size", 64),
                ("type", DATA_OF_A_GPU),
            ]
        }
        ["nodes", number, "io_links", link, "properties"] => {
            let from = node(number)?;
            let to = *neighbours(system, from).get(link.parse::<usize>().ok()?)?;
            let kind = if from == 0 || to == 0 { PCI_EXPRESS } else { XGMI };
            vec![
                ("type", kind),
                ("node_from", from as u64),
                ("node_to", to as u64),
                ("weight", 20),
                ("flags", 1),
            ]
        }
        _ => return None,
    };
    Some(properties.iter().map(|(name, value)| format!("{name} {value}\n")).collect())
}

type Properties = Vec<(&'static str, u64)>;

/// Whether the host reaches a GPU's memory. It does on an APU, and on a card with a large BAR, as servers have. HIP needs
/// that for OpenMP's buffers, which it takes for the host's. Any other program is held to the stricter case.
fn is_public(system: &System) -> bool {
    static HAS_HIP: LazyLock<bool> = LazyLock::new(|| {
        let maps = std::fs::read("/proc/self/maps").unwrap_or_default();
        String::from_utf8_lossy(&maps).contains("/libamdhip64.so")
    });
    system.memory.xnack() || *HAS_HIP
}

/// The nodes whose memory a node reaches.
fn neighbours(system: &System, node: usize) -> Vec<usize> {
    (0..=system.devices.len())
        .filter(|&other| other != node && (node > 0 || is_public(system)))
        .collect()
}

fn counts(system: &System, node: usize) -> Properties {
    let links = neighbours(system, node).len() as u64;
    vec![
        ("mem_banks_count", 1),
        ("caches_count", if node == 0 { 0 } else { CACHE_KIB.len() as u64 }),
        ("io_links_count", links),
        ("p2p_links_count", 0),
    ]
}

fn host(system: &System) -> Properties {
    let cores = std::thread::available_parallelism().map_or(1, |cores| cores.get() as u64);
    [
        vec![("cpu_cores_count", cores), ("simd_count", 0), ("cpu_core_id_base", 0)],
        counts(system, 0),
    ]
    .concat()
}

fn gpu(system: &System, device: usize) -> Properties {
    let (processor, units) =
        (system.target.processor, system.devices[device].config().compute_units.get());
    // With as many compute units as the real card, it has that card's shape.
    let card = Some(processor.card()).filter(|card| card.compute_units == units);
    let (engines, dies) = card.map_or((1, 1), |card| (card.engines, card.dies));
    let [major, minor, stepping] = processor.version();
    let simds = processor.simds_per_compute_unit();
    let narrow = [
        ("cpu_cores_count", 0),
        ("simd_count", units * simds),
        ("simd_id_base", first_simd(device)),
        ("simd_per_cu", simds),
        ("max_waves_per_simd", processor.max_waves_per_simd),
        ("wave_front_size", processor.default_wave().lanes()),
        ("lds_size_in_kb", processor.lds_bytes / 1024),
        ("array_count", engines),
        ("simd_arrays_per_engine", 1),
        ("cu_per_simd_array", units.div_ceil(engines)),
        ("num_xcc", dies),
        ("max_slots_scratch_cu", 32),
        ("gfx_target_version", major * 10000 + minor * 100 + stepping),
        ("vendor_id", 0x1002),
        ("device_id", system.chip_id()),
        ("location_id", (device as u32 + 1) << 8),
        ("drm_render_minor", (FIRST_MINOR + device) as u32),
        ("unique_id", device as u32 + 1),
        ("hive_id", (system.devices.len() > 1).into()),
        ("num_sdma_engines", 2),
        // HIP does not start unless ROCr has a DMA engine free, and the others count as busy once OpenMP has copied.
        ("num_sdma_xgmi_engines", 2),
        ("num_sdma_queues_per_engine", 8),
        ("num_cp_queues", 24),
        ("max_engine_clk_fcompute", 1700),
    ];
    let capability = DOORBELLS_OF_64_BITS
        | DEBUGGING
        | if system.target.sramecc == Feature::On { SRAM_ECC } else { 0 }
        | if system.memory.xnack() { SHARED_RANGES } else { 0 };
    let wide = [("capability", capability), ("fw_version", FIRMWARE)];
    narrow
        .map(|(name, value)| (name, value.into()))
        .into_iter()
        .chain(wide)
        .chain(counts(system, device + 1))
        .collect()
}

fn bank(system: &System, node: usize) -> Properties {
    let (of_host, public, private) = (0, 1, 2);
    let heap = match node {
        0 => of_host,
        _ if is_public(system) => public,
        _ => private,
    };
    vec![
        ("heap_type", heap),
        ("size_in_bytes", capacity()),
        ("flags", 0),
        ("width", 4096),
        ("mem_clk_max", 1600),
    ]
}
