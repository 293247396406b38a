use super::*;

#[test]
fn device_memory_starts_as_garbage_and_keeps_what_is_written() {
    let memory = Memory::discrete();
    let [first, second] = [(); 2].map(|()| memory.allocate_device((5 << 20) + 6).unwrap());
    for offset in [0, (2 << 20) - 4, 5 << 20] {
        let mut bytes = [0; 6];
        memory.write(first + offset, b"abcdef").unwrap();
        memory.read(second + offset, &mut bytes).unwrap();
        assert_eq!(bytes, [0xef, 0xbe, 0xad, 0xde, 0xef, 0xbe]);
        memory.read(first + offset, &mut bytes).unwrap();
        assert_eq!(&bytes, b"abcdef");
    }
}

#[test]
fn a_device_reaches_only_what_it_was_granted() {
    let memory = Memory::discrete();
    let address = memory.allocate_host(8).unwrap();
    let mut views = [0, 1].map(|device| View::new(&memory, device));
    let mut reach = || views.each_mut().map(|view| view.span(address..address + 8, true).is_some());
    assert_eq!(reach(), [true, true]);
    memory.grant(address, 0b10).unwrap();
    assert_eq!(reach(), [false, true]);
}

#[test]
fn copies_have_any_alignment_and_length() {
    let memory = Memory::discrete();
    let (address, pattern) = (memory.allocate_host(64).unwrap(), Vec::from_iter(1..=40));
    for (offset, length) in (0..9).flat_map(|offset| (0..=40).map(move |length| (offset, length))) {
        let (mut all, mut expected, mut part) = ([0; 64], [0; 64], vec![0; length]);
        memory.write(address, &all).unwrap();
        memory.write(address + offset as u64, &pattern[..length]).unwrap();
        expected[offset..][..length].copy_from_slice(&pattern[..length]);
        memory.read(address, &mut all).unwrap();
        memory.read(address + offset as u64, &mut part).unwrap();
        assert_eq!((all, &part[..]), (expected, &pattern[..length]));
    }
}

/// Under ThreadSanitizer, this also shows that none of these accesses is a data race.
#[test]
fn a_copy_that_races_with_a_wave_tears_no_value() {
    use simulator_isa::semantics::Vgpr;
    let memory = Memory::discrete();
    let address = memory.allocate_host(512).unwrap();
    std::thread::scope(|scope| {
        scope.spawn(|| {
            let (mut view, loaded) = (View::new(&memory, 0), [Vgpr::default(), Vgpr::default()]);
            for round in 0..2000 {
                let span = view.span(address..address + 512, true).unwrap();
                let lanes = 0..64 - round as usize % 2;
                span.move_lanes(&[Vgpr::filled(round), Vgpr::filled(round)], lanes.clone(), true);
                span.update(address, 8, |old| !old);
                span.move_lanes(&loaded, lanes, false);
                assert!(loaded[0] == loaded[1]);
            }
        });
        for round in 0..2000 {
            let mut bytes = [round as u8; 512];
            memory.write(address, &bytes).unwrap();
            memory.read(address, &mut bytes).unwrap();
            assert!(bytes.as_chunks::<8>().0.iter().all(|value| value[..4] == value[4..]));
            memory.free(memory.allocate_device(8).unwrap()).unwrap();
        }
    });
}
