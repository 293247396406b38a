//! Waves that wait for each other, for the host and for the clock all make progress.

use std::num::NonZero;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use simulator::{CLOCK_FREQUENCY, Config, Dispatch, FaultKind, clock};

use crate::support::Gpu;

pub const KERNELS: &str = include_str!("scheduling.c");

#[test]
fn barriers_count_the_waves_that_are_left() {
    for (target, waves) in [("gfx90a", 3), ("gfx1200", 6)] {
        let gpu = Gpu::compile(target, KERNELS);
        let out = gpu.upload(&[0; 192]);
        let report = gpu.run("reverse", 1, 300, &[out]).unwrap();
        assert_eq!(gpu.download(out, 192), (0..192).rev().collect::<Vec<_>>());
        assert_eq!((report.counts.barriers, report.lds_bytes), (waves, 768));
    }
}

#[test]
fn resident_teams_take_turns_at_a_lock_and_a_seed_repeats() {
    let run = |seed, threads| {
        let host_threads = NonZero::new(threads).unwrap();
        let gpu = Gpu::compile("gfx90a", KERNELS).with(|config| Config {
            seed,
            host_threads,
            profile: true,
            ..config
        });
        let state = gpu.upload(&[0; 4]);
        let report = gpu.run("meet_then_lock", 20, 1, &[state, 20]).unwrap();
        assert_eq!(
            report.profile.iter().map(|entry| entry.instructions).sum::<u64>(),
            report.counts.instructions
        );
        let [_, _, entries, order] = gpu.download(state, 4)[..] else { unreachable!() };
        assert_eq!(entries, 20);
        (order, report.counts)
    };
    run(None, 1);
    run(None, 3);
    let first = run(Some(1), 1);
    assert_eq!(run(Some(1), 3), first);
    assert_ne!(run(Some(2), 1).0, first.0);
}

#[test]
fn polls_count_once_however_long_the_host_takes() {
    for target in ["gfx90a", "gfx1100"] {
        let gpu = Gpu::compile(target, KERNELS);
        for ticks in [0, 1000 * CLOCK_FREQUENCY] {
            let flag = gpu.upload(&[0]);
            let report = std::thread::scope(|scope| {
                let kernel = scope.spawn(|| gpu.run("wait", 1, 64, &[flag, ticks]).unwrap());
                std::thread::sleep(Duration::from_millis(100));
                gpu.device.memory().write(flag, &[1]).unwrap();
                kernel.join().unwrap()
            });
            assert!(report.counts.memory_operations < 50, "{target}: {:?}", report.counts);
        }
    }
}

#[test]
fn a_bounded_wait_ends_by_the_clock() {
    let gpu = Gpu::compile("gfx90a", KERNELS);
    let (start, ticks) = (clock(), CLOCK_FREQUENCY / 50);
    gpu.run("wait", 1, 1, &[gpu.upload(&[0]), ticks]).unwrap();
    assert!(clock() - start >= ticks);
}

#[test]
fn under_a_seed_the_clock_repeats_and_waits_for_a_slow_host() {
    const TICKS: u64 = CLOCK_FREQUENCY / 100;
    let times = |host_answers: bool| {
        let gpu = Gpu::compile("gfx90a", KERNELS).with(|config| Config { seed: Some(1), ..config });
        let memory = gpu.device.memory();
        let (times, flag) = (gpu.upload(&[0; 3]), memory.allocate_host(8).unwrap());
        std::thread::scope(|scope| {
            scope.spawn(|| gpu.run("timed", 1, 1, &[times, flag, TICKS]).unwrap());
            std::thread::sleep(Duration::from_millis(200));
            memory.write(flag, &[host_answers.into()]).unwrap();
        });
        gpu.download(times, 3)
    };
    let (answered, unanswered) = (times(true), times(false));
    assert_eq!(answered[..2], unanswered[..2]);
    assert!((TICKS..2 * TICKS).contains(&(answered[1] - answered[0])), "{answered:?}");
    assert!(
        answered[2] - answered[1] < TICKS && unanswered[2] - unanswered[1] >= TICKS,
        "{answered:?} {unanswered:?}"
    );
}

#[test]
fn work_between_timed_waits_is_counted() {
    let gpu = Gpu::compile("gfx90a", KERNELS);
    let report = gpu.run("wait_and_work", 1, 1, &[CLOCK_FREQUENCY / 500, 100]).unwrap();
    assert!(report.counts.instructions > 20 * 100 * 3, "{:?}", report.counts);
}

#[test]
fn dispatches_that_wait_at_once_do_not_add_up_their_skips() {
    const TICKS: u64 = CLOCK_FREQUENCY / 10;
    let gpu = Gpu::compile("gfx90a", KERNELS).with(|config| Config { seed: Some(1), ..config });
    let (start, flag) = (clock(), gpu.upload(&[0]));
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| gpu.run("wait", 1, 1, &[flag, TICKS]).unwrap());
        }
    });
    assert!(clock() - start >= TICKS * 3 / 4);
}

#[test]
fn a_dispatch_that_waits_for_ever_can_be_cancelled() {
    let (gpu, cancel) = (Gpu::compile("gfx90a", KERNELS), AtomicBool::new(false));
    let packet = gpu.packet("wait", 4, 64, &[gpu.upload(&[0]), 0]);
    std::thread::scope(|scope| {
        let kernel = scope.spawn(|| {
            gpu.device.dispatch(&Dispatch { packet, cancel: Some(&cancel), ..Dispatch::default() })
        });
        std::thread::sleep(Duration::from_millis(20));
        cancel.store(true, Ordering::Relaxed);
        assert_eq!(kernel.join().unwrap().unwrap_err().kind, FaultKind::Cancelled);
    });
}

#[test]
fn every_work_item_of_a_ragged_grid_runs_once() {
    for target in ["gfx900", "gfx90a", "gfx1030", "gfx1200"] {
        let gpu = Gpu::compile(target, KERNELS);
        let out = gpu.upload(&[0; 11 * 7 * 5]);
        let packet = gpu.packet("mark", 1, 1, &[out]);
        let sizes = [4_u16, 3, 2, 0, 11, 0, 7, 0, 5, 0].map(u16::to_le_bytes);
        gpu.device.memory().write(packet + 4, sizes.as_flattened()).unwrap();
        gpu.device.dispatch(&Dispatch { packet, ..Dispatch::default() }).unwrap();
        assert_eq!(gpu.download(out, 11 * 7 * 5), [1; 11 * 7 * 5], "{target}");
    }
}

#[test]
fn the_profile_and_the_peak_stack_follow_the_work() {
    let gpu = Gpu::compile("gfx90a -g", KERNELS).with(|config| Config { profile: true, ..config });
    let [shallow, deep] = [2, 12].map(|depth| gpu.run("descend", 1, 1, &[depth]).unwrap());
    assert!(
        shallow.peak_stack_bytes + 10 * 32 <= deep.peak_stack_bytes
            && deep.peak_stack_bytes <= deep.stack_bytes
    );
    assert_eq!(gpu.run("descend", 1, 1, &[2]).unwrap().profile, shallow.profile);
    let hottest = &deep.profile[0].location;
    assert_eq!(hottest.function, "recurse");
    assert!(deep.profile.iter().any(|entry| entry.location.line.is_some()));
}
