//! Planning accepts and refuses at the exact edges.

use code_object::{CodeObject, Kernel, Resources};
use gcnrt_abi::descriptor::KernelDescriptor;
use gcnrt_abi::processor::{Processor, WaveSize};
use host_loader::{Config, Launch, Plan, PlanError, Problem};

const DYNAMIC: Resources = Resources {
    wave: WaveSize::Wave64,
    vgprs: 8,
    agprs: 0,
    sgprs: 8,
    lds_bytes: 0,
    stack_bytes: 0,
    dynamic_stack: true,
    wgp_mode: false,
};
const FIXED: Resources = Resources { dynamic_stack: false, ..DYNAMIC };

fn kernel(resources: Resources) -> Kernel {
    let descriptor = KernelDescriptor::from_bytes(&[0; 64]);
    Kernel {
        name: "solve".into(),
        resources,
        descriptor,
        metadata: None,
        environment: None,
        exec_mode: None,
    }
}

fn plan(
    processor: &str,
    resources: Resources,
    launch: Launch,
    config: Config,
) -> Result<Plan, PlanError> {
    Plan::new(&kernel(resources), Processor::from_name(processor).unwrap(), &launch, &config)
}

fn stack(
    processor: &str,
    resources: Resources,
    stack_bytes: Option<u32>,
) -> Result<u32, PlanError> {
    Ok(plan(processor, resources, Launch::new(1, 1), Config { stack_bytes, ..Config::default() })?
        .stack_bytes)
}

#[test]
fn a_stack_may_reach_the_limit_and_no_further() {
    for (processor, wave, limit) in
        [("gfx900", WaveSize::Wave64, 131_056), ("gfx1010", WaveSize::Wave32, 262_112)]
    {
        let asked = |bytes| {
            stack(processor, Resources { wave, ..DYNAMIC }, Some(bytes))
                .map_err(|error| error.problem)
        };
        assert_eq!(asked(limit), Ok(limit));
        assert_eq!(asked(limit + 1), Err(Problem::Stack { bytes: limit + 1, frame: 0, limit }));

        let framed = |stack_bytes| {
            stack(processor, Resources { wave, stack_bytes, ..FIXED }, None)
                .map_err(|error| error.problem)
        };
        assert_eq!(framed(limit), Ok(limit));
        assert_eq!(framed(limit + 1), Err(Problem::FrameTooLarge { frame: limit + 1, limit }));
    }
}

#[test]
fn only_a_dynamic_stack_is_sized_and_never_below_its_frame() {
    let frame = |stack_bytes| Resources { stack_bytes, ..DYNAMIC };
    assert_eq!(stack("gfx90a", frame(40016), None), Ok(56400));
    assert_eq!(stack("gfx90a", frame(120_000), None), Ok(131_056));
    assert_eq!(stack("gfx90a", frame(40016), Some(40016)), Ok(40016));
    let problem = stack("gfx90a", frame(40016), Some(40015)).unwrap_err().problem;
    assert_eq!(problem, Problem::Stack { bytes: 40015, frame: 40016, limit: 131_056 });
    assert_eq!(stack("gfx90a", Resources { stack_bytes: 48, ..FIXED }, Some(16)), Ok(48));
}

#[test]
fn a_refusal_says_what_was_asked_what_the_limit_is_and_what_to_do() {
    let error =
        stack("gfx90a", Resources { stack_bytes: 40016, ..DYNAMIC }, Some(140_000)).unwrap_err();
    assert_eq!(
        error.to_string(),
        "kernel `solve` asks for 140000 bytes of stack per work-item; gfx90a allows 131056\n  \
         it has a dynamic stack, sized by LIBOMPTARGET_STACK_SIZE; its fixed frame takes 40016"
    );
    assert_eq!(error.help().unwrap(), "set LIBOMPTARGET_STACK_SIZE between 40016 and 131056");
}

#[test]
fn static_and_dynamic_lds_together_may_reach_the_limit_and_no_further() {
    for (processor, limit) in
        [("gfx950", 163_840), ("gfx942", 65536), ("gfx9-4-generic", 65536), ("gfx600", 32768)]
    {
        let lds = |lds_bytes, launch, variable| {
            let config = Config { dynamic_lds_bytes: Some(variable), ..Config::default() };
            let planned = plan(
                processor,
                Resources { lds_bytes, ..FIXED },
                Launch::new(1, 1).dynamic_lds(launch),
                config,
            );
            planned.map(|plan| plan.lds_bytes).map_err(|error| error.problem)
        };
        for (fixed, dynamic) in [(limit, 0), (0, limit), (1000, limit - 1000)] {
            // The launch and the variable do not add up: the larger counts.
            assert_eq!(
                [lds(fixed, dynamic, 0), lds(fixed, 0, dynamic), lds(fixed, dynamic, dynamic)],
                [Ok(limit); 3]
            );
            for more in [1, 4] {
                assert_eq!(
                    lds(fixed + more, dynamic, 0),
                    Err(Problem::Lds { fixed: fixed + more, dynamic, limit })
                );
                assert_eq!(
                    lds(fixed, 0, dynamic + more),
                    Err(Problem::Lds { fixed, dynamic: dynamic + more, limit })
                );
            }
        }
        assert_eq!(lds(4, u32::MAX, 0), Err(Problem::Lds { fixed: 4, dynamic: u32::MAX, limit }));
    }
}

#[test]
fn a_grid_must_have_threads_and_fit_a_packet() {
    let grid = |launch| {
        plan("gfx90a", FIXED, launch, Config::default())
            .map(|plan| plan.grid())
            .map_err(|error| error.problem)
    };
    assert_eq!(grid(Launch::new(u32::MAX, 1)), Ok([u32::MAX, 1, 1]));
    assert_eq!(grid(Launch::new(1 << 22, 1024)), Err(Problem::GridTooLarge { threads: 1 << 32 }));
    assert_eq!(
        grid(Launch::new(1, 1025)),
        Err(Problem::TeamTooLarge { threads: 1025, limit: 1024 })
    );
    assert_eq!([grid(Launch::new(0, 1)), grid(Launch::new(1, 0))], [Err(Problem::Empty); 2]);
}

#[test]
fn libomptarget_gets_one_stack_size_that_suits_every_kernel() {
    let chosen = |kernels: &[Resources], stack_bytes| {
        let (target, kernels) =
            ("gfx1100".parse().unwrap(), kernels.iter().copied().map(kernel).collect());
        let image = CodeObject { target, version: 6, linked: true, kernels, symbols: Vec::new() };
        let config = Config { stack_bytes, ..Config::default() }.for_libomptarget(&[image]);
        config.map(|config| config.stack_bytes).map_err(|error| error.problem)
    };
    let large = Resources { stack_bytes: 40016, ..DYNAMIC };
    assert_eq!(chosen(&[FIXED], None), Ok(None));
    assert_eq!(
        chosen(&[DYNAMIC, large, Resources { stack_bytes: 90000, ..FIXED }], None),
        Ok(Some(56400))
    );
    assert_eq!(
        chosen(&[DYNAMIC, large], Some(16384)),
        Err(Problem::Stack { bytes: 16384, frame: 40016, limit: 131_068 })
    );
    let wave32 = Resources { wave: WaveSize::Wave32, stack_bytes: 130_000, ..DYNAMIC };
    assert_eq!(chosen(&[wave32, DYNAMIC], None), Ok(Some(131_068)));
}
