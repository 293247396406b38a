//! The machine can be stopped, looked at and resumed, and is given its scheduler.

use std::collections::BTreeMap;
use std::num::NonZero;

use simulator::isa::Opcode;
use simulator::isa::instruction::{Action, Operation};
use simulator::machine::{
    Breakpoint, Exception, Halt, Issue, Listener, Machine, RoundRobin, Scheduler, Seeded, Status,
};
use simulator::{Config, Counters, Dispatch};

use crate::scheduling::KERNELS;
use crate::support::Gpu;

/// Steps until the machine ends or halts.
fn run(machine: &Machine, scheduler: impl Scheduler, listener: &mut impl Listener) -> Option<Halt> {
    let mut runner = machine.runner(scheduler);
    while matches!(runner.step(listener), Status::Ran) {}
    machine.halt()
}

fn dispatch(
    gpu: &Gpu,
    kernel: &str,
    teams: u32,
    threads: u32,
    arguments: &[u64],
) -> Dispatch<'static> {
    Dispatch { packet: gpu.packet(kernel, teams, threads, arguments), ..Dispatch::default() }
}

#[test]
fn a_kernel_stops_in_mid_flight_shows_a_register_and_ends_as_if_it_had_not() {
    let source = "KERNEL cubes(u32 *out) { u32 i = TEAM * 128 + THREAD; out[i] = i * i * i; }";
    for target in ["gfx90a", "gfx1100"] {
        let gpu = Gpu::compile(target, source);
        let [whole, broken] = [(); 2].map(|()| gpu.upload(&[0; 192]));
        let unbroken = gpu.run("cubes", 3, 128, &[whole]).unwrap();

        let launch = gpu.device.launch(&dispatch(&gpu, "cubes", 3, 128, &[broken])).unwrap();
        let machine = Machine::new(&launch);
        let stores = |issue: &Issue| {
            matches!(
                issue.instruction.opcode,
                Some(Opcode::GlobalStoreDword | Opcode::GlobalStoreB32)
            )
        };
        let at_store = Breakpoint(|it: &Issue| {
            stores(it) && (it.workgroup.number, it.wave.first_thread) == (1, 64)
        });
        let mut listener = (Counters::default(), at_store);
        let Some(Halt::Paused(site)) = run(&machine, RoundRobin, &mut listener) else {
            panic!("{target}: no pause")
        };
        assert_eq!((site.team, site.thread), ([1, 0, 0], 64));

        let waves = machine.waves();
        let (_, wave) = waves
            .iter()
            .find(|(group, wave)| (group.number, wave.first_thread) == (1, 64))
            .unwrap();
        let Operation::Memory(store) = launch.image.code().instruction(wave.pc).unwrap().operation
        else {
            unreachable!()
        };
        let Action::Store { from, .. } = store.first.action else { unreachable!() };
        assert_eq!(wave.registers.vgpr(from).0[5].get(), 197_u32.pow(3));
        assert_eq!((gpu.download(broken, 192)[197 / 2], waves.unstarted()), (0, 1));
        drop(waves);

        // Nobody listens to single instructions any more.
        machine.resume();
        assert_eq!(run(&machine, RoundRobin, &mut listener.0), None);
        assert_eq!(gpu.download(broken, 192), gpu.download(whole, 192));
        assert_eq!(listener.0.counts, unbroken.counts);
    }
}

#[test]
fn pauses_leave_a_seeded_order_as_it_was() {
    let gpu = Gpu::compile("gfx90a", KERNELS).with(|config| Config { seed: Some(7), ..config });
    let [whole, broken] = [(); 2].map(|()| gpu.upload(&[0; 4]));
    let unbroken = gpu.run("meet_then_lock", 20, 1, &[whole, 20]).unwrap();

    let launch =
        gpu.device.launch(&dispatch(&gpu, "meet_then_lock", 20, 1, &[broken, 20])).unwrap();
    let (machine, mut issued, mut pauses) = (Machine::new(&launch), 0, 0);
    let every_third = Breakpoint(|_: &Issue| {
        issued += 1;
        issued % 3 == 0
    });
    let (mut runner, mut listener) =
        (machine.runner(Seeded(7)), (Counters::default(), every_third));
    loop {
        match runner.step(&mut listener) {
            Status::Finished => break,
            Status::Halted => pauses += 1,
            status => assert_eq!(status, Status::Ran),
        }
        machine.resume();
    }
    assert!(pauses > 100);
    assert_eq!(
        (gpu.download(broken, 4), listener.0.counts),
        (gpu.download(whole, 4), unbroken.counts)
    );
}

#[test]
fn the_waves_outlive_an_exception() {
    let gpu = Gpu::compile("gfx90a", "KERNEL wild(u32 *out) { out[THREAD] = 1; }");
    let launch =
        gpu.device.launch(&dispatch(&gpu, "wild", 1, 128, &[gpu.upload(&[0; 35])])).unwrap();
    let machine = Machine::new(&launch);
    for _ in 0..2 {
        let Some(Halt::Exception(Exception::WildPointer { .. }, site)) =
            run(&machine, RoundRobin, &mut ())
        else {
            panic!()
        };
        let left =
            Vec::from_iter(machine.waves().iter().map(|(_, wave)| (wave.first_thread, wave.pc)));
        assert_eq!(
            (site.thread, left),
            (70, vec![(64, launch.image.addresses().start + site.offset)])
        );
        machine.resume();
    }
}

/// The workgroups on each compute unit, once all that fit have started and wait.
fn residents(target: &str, clobber: &str, lds_bytes: u32) -> Vec<usize> {
    let source = format!(
        "KERNEL hold(u32 *flag) {{
           SHARED volatile char lds[{lds_bytes}];
           lds[0] = 0;
           __asm__ volatile(\"\" ::: \"{clobber}\");
           while (!__atomic_load_n(flag, __ATOMIC_RELAXED)) {{}}
         }}"
    );
    let compute_units = NonZero::new(4).unwrap();
    let gpu = Gpu::compile(
        target,
        &source.replace("KERNEL", "__attribute__((amdgpu_flat_work_group_size(1, 256))) KERNEL"),
    );
    let gpu = gpu.with(|config| Config { compute_units, ..config });
    let launch = gpu.device.launch(&dispatch(&gpu, "hold", 100, 256, &[gpu.upload(&[0])])).unwrap();
    let (machine, mut units) = (Machine::new(&launch), BTreeMap::<u32, usize>::new());
    assert_eq!(run(&machine, RoundRobin, &mut ()), None);
    for (group, _) in machine.waves().iter().filter(|(_, wave)| wave.first_thread == 0) {
        *units.entry(group.compute_unit).or_default() += 1;
    }
    units.into_values().collect()
}

#[test]
fn wave_slots_registers_and_lds_each_bound_residency() {
    assert_eq!(residents("gfx90a", "v7", 4), [8; 4]);
    assert_eq!(residents("gfx90a", "v127", 4), [4; 4]);
    assert_eq!(residents("gfx90a", "v255", 4), [2; 4]);
    assert_eq!(residents("gfx90a", "v7", 20_000), [3; 4]);
    // A workgroup processor is two compute units.
    assert_eq!(residents("gfx1030", "v7", 4), [8; 2]);
    assert_eq!(residents("gfx1030", "v255", 4), [2; 2]);
}

#[test]
fn the_scheduler_decides_the_order() {
    /// It prefers the last in line.
    struct Unfair;
    impl Scheduler for Unfair {
        fn choose(&mut self, candidates: usize) -> usize {
            candidates - 1
        }
        fn wave_slice(&mut self) -> u64 {
            1 << 20
        }
        fn workgroup_slice(&mut self) -> u64 {
            1
        }
    }
    let source = "KERNEL queue(u64 *order) { if (THREAD % 64 == 0) *order = *order * 10 + THREAD / 64 + 1; }";
    let gpu = Gpu::compile("gfx90a", source);
    let [fair, unfair] = [(); 2].map(|()| gpu.upload(&[0]));
    let launch = |order| gpu.device.launch(&dispatch(&gpu, "queue", 1, 192, &[order])).unwrap();
    run(&Machine::new(&launch(fair)), RoundRobin, &mut ());
    run(&Machine::new(&launch(unfair)), Unfair, &mut ());
    assert_eq!([fair, unfair].map(|order| gpu.download(order, 1)[0]), [123, 321]);
}
