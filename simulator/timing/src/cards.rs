//! The cards. Each figure is marked with where it comes from:
//!
//! | Mark | Source |
//! |---|---|
//! | AMD | Its data sheets, white papers and instruction set manuals |
//! | LLVM | Its scheduling model, as `llvm-mca` prints it |
//! | `gpu-…` | That microbenchmark's published results in `RRZE-HPC/gpu-benches` (`1038c5d`), measured at NHR@FAU in Erlangen |
//! | Guess | Nothing public was found |
//!
//! `gpu-stream` with one wave on each compute unit gives a wave's whole life. Its kernels differ by one load or one store,
//! which gives the latency of each, and what is left is the turnaround.

use crate::card::{Alu, Card, Kind, Launching, Level, Path};

const KIB: u64 = 1 << 10;
const MIB: u64 = 1 << 20;

/// Every card that there is a model of.
pub static CARDS: [Card; 4] = [MI300A, MI300X, MI210, RX6900XT];

const CDNA2: Alu = Alu {
    lanes: 16,                  // AMD
    issue: 4,                   // AMD: the four SIMDs take turns
    branch: 16,                 // Guess: half of LLVM's latency
    barrier: 32,                // Guess
    double: 1,                  // AMD
    transcendental: 4,          // LLVM
    integer_product: 1,         // LLVM
    packs_singles: true,        // AMD
    matrix: [256, 256, 64, 64], // AMD
};

const MI300_PATH: Path = Path {
    dense_lanes: 16,     // gpu-cache: 64 bytes in a cycle
    other_lanes: 4,      // Guess: the MI210's
    fill: 2,             // AMD: 64 bytes in a cycle
    store_latency: 280,  // gpu-stream
    scalar_latency: 40,  // Guess
    lds_latency: 64,     // Guess
    atomic_latency: 450, // Guess: the latency of the cache that all dies share
    atomic_interval: 4,  // Guess
};

const MI300_L1: Level = Level {
    name: "L1",
    copies: 304,               // AMD
    bytes: 32 * KIB,           // AMD
    latency: 120,              // gpu-latency
    bytes_per_second: 38.2e12, // gpu-cache
    kind: Kind::Private,
};

const MI300_L2: Level = Level {
    name: "L2",
    copies: 8,                 // AMD: one for each die
    bytes: 4 * MIB,            // AMD
    latency: 213,              // gpu-latency
    bytes_per_second: 27.1e12, // gpu-cache
    kind: Kind::WriteBack,
};

const MI300_L3: Level = Level {
    name: "L3",
    copies: 1,                 // AMD, which calls it Infinity Cache
    bytes: 256 * MIB,          // AMD
    latency: 450,              // gpu-latency
    bytes_per_second: 4.15e12, // gpu-l2-stream on the MI300A, from 20 to 200 MB
    kind: Kind::MemorySide,
};

const fn memory(latency: u32, bytes_per_second: f64) -> Level {
    Level { name: "memory", copies: 1, bytes: 0, latency, bytes_per_second, kind: Kind::MemorySide }
}

const MI300X: Card = Card {
    name: "mi300x",
    product: "Instinct MI300X",
    processor: "gfx942",
    compute_units: 304, // AMD
    is_apu: false,
    hertz: 2.092e9,                                     // gpu-latency
    alu: Alu { matrix: [1024, 512, 256, 64], ..CDNA2 }, // AMD
    path: MI300_PATH,
    // gpu-l2-stream's `scale` from 50 to 400 MB
    caches: &[MI300_L1, MI300_L2, Level { bytes_per_second: 4.2e12, ..MI300_L3 }],
    memory: memory(880, 4.1e12), // gpu-latency; gpu-stream
    launch: Launching {
        seconds: MI210.launch.seconds, // Guess: the MI210's
        turnaround: 130,               // gpu-stream
        waves_per_cycle: 7.4,          // gpu-l2-stream's `read`, which levels off there
        copy_seconds: 10e-6,           // Guess
        copy_bytes_per_second: 50e9,   // Guess: four fifths of PCIe 5's
    },
};

/// Six of the MI300X's eight dies.
const MI300A: Card = Card {
    name: "mi300a",
    product: "Instinct MI300A",
    compute_units: 228, // AMD
    is_apu: true,
    hertz: 2.096e9, // gpu-latency
    caches: &[
        Level { copies: 228, bytes_per_second: MI300_L1.bytes_per_second * 0.75, ..MI300_L1 },
        Level { copies: 6, bytes_per_second: MI300_L2.bytes_per_second * 0.75, ..MI300_L2 },
        MI300_L3,
    ],
    memory: memory(810, 3.0e12), // gpu-latency; gpu-stream
    launch: Launching {
        waves_per_cycle: 5.6,        // gpu-l2-stream's `read`
        copy_bytes_per_second: 60e9, // Guess: what a copy engine moves
        ..MI300X.launch
    },
    ..MI300X
};

const MI210: Card = Card {
    name: "mi210",
    product: "Instinct MI210",
    processor: "gfx90a",
    compute_units: 104, // AMD
    is_apu: false,
    hertz: 1.7e9, // gpu-latency
    alu: CDNA2,
    path: Path {
        dense_lanes: 16,     // gpu-strides
        other_lanes: 4,      // gpu-strides
        fill: 2,             // AMD: 64 bytes in a cycle
        store_latency: 377,  // gpu-stream
        scalar_latency: 40,  // Guess
        lds_latency: 64,     // Guess
        atomic_latency: 377, // Guess: a store's
        atomic_interval: 4,  // Guess
    },
    caches: &[
        Level {
            name: "L1",
            copies: 104,               // AMD
            bytes: 16 * KIB,           // AMD
            latency: 129,              // gpu-latency
            bytes_per_second: 10.5e12, // gpu-cache
            kind: Kind::Private,
        },
        Level {
            name: "L2",
            copies: 1,                // AMD
            bytes: 8 * MIB,           // AMD
            latency: 250,             // gpu-latency
            bytes_per_second: 4.7e12, // gpu-l2-cache
            kind: Kind::WriteBack,
        },
    ],
    memory: memory(690, 1.45e12), // gpu-latency; gpu-stream
    launch: Launching {
        seconds: 1.6e-6, // gpu-small-kernels: 2.1 µs, less what the model gives for its waves
        turnaround: 130, // gpu-stream
        waves_per_cycle: 1.9, // gpu-l2-stream's `read`
        copy_seconds: 10e-6, // Guess
        copy_bytes_per_second: 25e9, // Guess: four fifths of PCIe 4's
    },
};

const RX6900XT: Card = Card {
    name: "rx6900xt",
    product: "Radeon RX 6900 XT",
    processor: "gfx1030",
    compute_units: 80, // AMD
    is_apu: false,
    hertz: 2.56e9, // gpu-latency
    alu: Alu {
        lanes: 32,            // AMD
        issue: 3,             // Guess: 1 if it needs no recent result, and by LLVM 5 if it does
        branch: 16,           // Guess: half of LLVM's latency
        barrier: 32,          // Guess
        double: 16,           // AMD
        transcendental: 4,    // AMD
        integer_product: 4,   // LLVM
        packs_singles: false, // AMD
        matrix: [1; 4],       // It has no such instruction
    },
    path: Path {
        dense_lanes: 32,     // gpu-strides
        other_lanes: 8,      // gpu-strides
        fill: 1,             // AMD: 128 bytes in a cycle
        store_latency: 197,  // gpu-stream
        scalar_latency: 40,  // Guess
        lds_latency: 48,     // Guess
        atomic_latency: 220, // Guess: the L2's
        atomic_interval: 4,  // Guess
    },
    caches: &[
        Level {
            name: "L0",
            copies: 80,                // AMD
            bytes: 16 * KIB,           // AMD
            latency: 73,               // gpu-latency
            bytes_per_second: 20.0e12, // gpu-cache
            kind: Kind::Private,
        },
        Level {
            name: "L1",
            copies: 8,                 // AMD: one for each shader array
            bytes: 128 * KIB,          // AMD
            latency: 123,              // gpu-latency
            bytes_per_second: 11.2e12, // gpu-cache
            kind: Kind::Private,
        },
        Level {
            name: "L2",
            copies: 1,                 // AMD
            bytes: 4 * MIB,            // AMD
            latency: 221,              // gpu-latency
            bytes_per_second: 4.65e12, // gpu-l2-cache
            kind: Kind::WriteBack,
        },
        Level {
            name: "L3",
            copies: 1,                 // AMD, which calls it Infinity Cache
            bytes: 128 * MIB,          // AMD
            latency: 423,              // gpu-latency
            bytes_per_second: 1.95e12, // gpu-l2-cache
            kind: Kind::MemorySide,
        },
    ],
    // gpu-stream for both, since this memory stays at a low clock under gpu-latency
    memory: memory(480, 0.48e12),
    launch: Launching {
        seconds: 3.0e-6, // gpu-small-kernels: 3.3 µs, less what the model gives for its waves
        turnaround: 60,  // gpu-stream
        waves_per_cycle: 2.6, // gpu-l2-stream's `read`
        copy_seconds: 10e-6, // Guess
        copy_bytes_per_second: 25e9, // Guess: four fifths of PCIe 4's
    },
};
