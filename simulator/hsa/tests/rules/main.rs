//! What real hardware needs, the simulator enforces. Each case breaks one rule in a request that otherwise works.

mod client;

use gcnrt_abi::dispatch::DispatchPacket;
use hsa_sys::pool_flags::{COARSE_GRAINED, FINE_GRAINED, KERNARG};
use hsa_sys::{FenceScope, Header, PacketType, Status};

use client::{CLIENT, Client, Step};

/// The bytes of the kernel's one argument and its implicit ones.
const ARGUMENT_BYTES: usize = 8 + 256;

/// A launch of 3 teams of 8 threads, with 64 bytes of static LDS and 16 of dynamic.
struct Launch {
    packet: DispatchPacket,
    arguments: [u32; ARGUMENT_BYTES / 4],
    pool: u32,
    /// The device that is granted the arguments, and their offset in their allocation.
    granted: usize,
    offset: u64,
    device: usize,
    late: Option<Step>,
}

fn header(acquire: FenceScope, release: FenceScope) -> u16 {
    Header::new(PacketType::KERNEL_DISPATCH, acquire, release).0
}

/// Makes the launch, with a change, and returns the status that the queue reports.
fn launch(kernel_object: u64, change: impl FnOnce(&mut Launch)) -> Status {
    let client = &*CLIENT;
    let out = client.allocate(client.gpus[0], COARSE_GRAINED, 16).unwrap();
    let mut arguments = [0; ARGUMENT_BYTES / 4];
    arguments[..7].copy_from_slice(&[out as u32, (out >> 32) as u32, 3, 1, 1, 8 | 1 << 16, 1]);
    (arguments[2 + 16], arguments[2 + 30]) = (1, 16);
    let packet = DispatchPacket {
        header: header(FenceScope::SYSTEM, FenceScope::SYSTEM),
        setup: 1,
        workgroup_size: [8, 1, 1],
        grid_size: [24, 1, 1],
        group_segment_size: 80,
        kernel_object,
        ..DispatchPacket::default()
    };
    let mut launch =
        Launch { packet, arguments, pool: KERNARG, granted: 0, offset: 0, device: 0, late: None };
    change(&mut launch);

    let start = client.allocate(client.cpu, launch.pool, 512).unwrap();
    assert_eq!(client.grant(launch.granted, start), Status::SUCCESS);
    let kernarg_address = start + launch.offset;
    let length = ARGUMENT_BYTES.min(512 - launch.offset as usize);
    assert_eq!(
        client.copy(kernarg_address, launch.arguments.as_ptr().expose_provenance() as u64, length),
        Status::SUCCESS
    );
    client.dispatch(launch.device, DispatchPacket { kernarg_address, ..launch.packet }, launch.late)
}

#[test]
fn a_dispatch_that_breaks_a_rule_stops_its_queue() {
    let kernel = CLIENT.load("gfx90a", true).unwrap();
    assert_eq!(launch(kernel, |_| {}), Status::SUCCESS);
    assert_eq!(launch(kernel, |l| l.packet.group_segment_size = 65536), Status::SUCCESS);
    assert_eq!(launch(kernel, |l| l.packet.private_segment_size = 131_056), Status::SUCCESS);

    type Case = (&'static str, Status, fn(&mut Launch));
    let cases: [Case; _] = [
        ("acquire", Status::INVALID_PACKET_FORMAT, |l| {
            l.packet.header = header(FenceScope::AGENT, FenceScope::SYSTEM)
        }),
        ("release", Status::INVALID_PACKET_FORMAT, |l| {
            l.packet.header = header(FenceScope::SYSTEM, FenceScope::NONE)
        }),
        ("type", Status::INVALID_PACKET_FORMAT, |l| l.packet.header ^= 6),
        ("reserved", Status::INVALID_PACKET_FORMAT, |l| l.packet.reserved1 = 1),
        ("no dimensions", Status::INCOMPATIBLE_ARGUMENTS, |l| l.packet.setup = 0),
        ("too few dimensions", Status::INCOMPATIBLE_ARGUMENTS, |l| l.packet.grid_size[1] = 2),
        ("kernel address", Status::INVALID_CODE_OBJECT, |l| l.packet.kernel_object += 64),
        ("kernel's device", Status::INVALID_CODE_OBJECT, |l| (l.device, l.granted) = (1, 1)),
        ("team size", Status::INVALID_ARGUMENT, |l| {
            (l.packet.workgroup_size[0], l.packet.grid_size[0], l.arguments[5]) =
                (65, 195, 65 | 1 << 16);
        }),
        ("static LDS", Status::INVALID_ALLOCATION, |l| l.packet.group_segment_size = 60),
        ("LDS limit", Status::INVALID_ALLOCATION, |l| l.packet.group_segment_size = 65537),
        ("stack limit", Status::OUT_OF_RESOURCES, |l| l.packet.private_segment_size = 131_057),
        ("argument pool", Status::INVALID_ARGUMENT, |l| l.pool = FINE_GRAINED),
        ("argument grant", Status::INVALID_ARGUMENT, |l| l.granted = 1),
        ("argument alignment", Status::INVALID_ARGUMENT, |l| l.offset = 8),
        ("argument length", Status::INVALID_ARGUMENT, |l| l.offset = 256),
        ("block count", Status::INVALID_ARGUMENT, |l| l.arguments[2] = 24),
        ("group size", Status::INVALID_ARGUMENT, |l| l.arguments[6] = 0),
        ("remainder", Status::INVALID_ARGUMENT, |l| l.packet.grid_size[0] = 25),
        ("grid dimensions", Status::INVALID_ARGUMENT, |l| l.arguments[2 + 16] = 0),
        ("dynamic LDS", Status::INVALID_ARGUMENT, |l| l.arguments[2 + 30] = 17),
    ];
    for (rule, status, change) in cases {
        assert_eq!(launch(kernel, change), status, "{rule}");
    }
}

#[test]
fn a_packet_waits_for_its_header_and_for_the_doorbell() {
    let kernel = CLIENT.load("gfx90a", true).unwrap();
    for step in [Step::Header, Step::Doorbell] {
        assert_eq!(launch(kernel, |l| l.late = Some(step)), Status::SUCCESS, "{step:?}");
    }
}

#[test]
fn an_image_needs_the_right_target_and_a_frozen_executable() {
    assert_eq!(CLIENT.load("gfx90a:xnack+", true), Err(Status::INCOMPATIBLE_ARGUMENTS));
    assert_eq!(CLIENT.load("gfx90a", false), Err(Status::INVALID_EXECUTABLE));
}

#[test]
fn the_first_pools_are_not_the_right_ones() {
    let Client { cpu, gpus, .. } = &*CLIENT;
    assert_eq!(CLIENT.allocate(gpus[0], 0, 16), Err(Status::INVALID_ALLOCATION));
    assert_eq!(CLIENT.allocate(gpus[0], COARSE_GRAINED, 0), Err(Status::INVALID_ARGUMENT));
    assert_eq!(CLIENT.grant(0, CLIENT.allocate(*cpu, 0, 16).unwrap()), Status::INVALID_ALLOCATION);
}

#[test]
fn a_device_copies_only_within_what_it_was_granted() {
    let client = &*CLIENT;
    let [own, other] =
        [0, 1].map(|device| client.allocate(client.gpus[device], COARSE_GRAINED, 64).unwrap());
    let host = client.allocate(client.cpu, FINE_GRAINED, 64).unwrap();
    for source in [other, host] {
        assert_eq!(client.copy_on_device(own, source, 64), Status::INVALID_ALLOCATION);
        assert_eq!(client.grant(0, source), Status::SUCCESS);
        assert_eq!(client.copy_on_device(own, source, 64), Status::SUCCESS);
        assert_eq!(client.copy_on_device(own + 1, source, 64), Status::INVALID_ALLOCATION);
        // A grant replaces the last.
        assert_eq!(client.grant(1, source), Status::SUCCESS);
        assert_eq!(client.copy_on_device(own, source, 64), Status::INVALID_ALLOCATION);
    }
    assert_eq!(
        [client.copy(own, host, 64), client.copy(host, own, 64)],
        [Status::INVALID_ALLOCATION; 2]
    );
    assert_eq!([client.copy(other, host, 64), client.copy(host, other, 64)], [Status::SUCCESS; 2]);
    let unlocked = [0u8; 64];
    assert_eq!(
        client.copy_on_device(own, unlocked.as_ptr().expose_provenance() as u64, 64),
        Status::INVALID_ALLOCATION
    );
    assert_eq!(client.copy(own, own + 8, 16), Status::INVALID_ARGUMENT);
}
