//! ROCm's math library, which leans on the approximating instructions, against the host's.

use crate::support::{Gpu, Random};

/// A function, and the largest binary exponent of its arguments.
type Function = (&'static str, fn(f64) -> f64, u64);

const FUNCTIONS: [Function; 12] = [
    ("sin", f64::sin, 1000),
    ("cos", f64::cos, 40),
    ("tan", f64::tan, 100),
    ("exp", f64::exp, 5),
    ("expm1", f64::exp_m1, 5),
    ("log", f64::ln, 1000),
    ("log10", f64::log10, 100),
    ("atan", f64::atan, 20),
    ("asin", f64::asin, 0),
    ("sinh", f64::sinh, 5),
    ("cbrt", f64::cbrt, 1000),
    ("rsqrt", |x| x.sqrt().recip(), 1000),
];

#[test]
fn results_are_within_a_few_units_in_the_last_place() {
    let libraries = toolchain::rocm::device_libraries().unwrap();
    let calls = FUNCTIONS.map(|(name, ..)| {
        format!("f64 __ocml_{name}_f64(f64); f32 __ocml_{name}_f32(f32); p[0] = __ocml_{name}_f64(p[0]), p[1] = __ocml_{name}_f32(p[1]), p += 2;")
    });
    let source = format!(
        "KERNEL math(f64 *p) {{ p += THREAD * {}; {} }}",
        2 * FUNCTIONS.len(),
        calls.concat()
    );
    let random = &mut Random::new(1);
    for (target, isa) in [("gfx90a", "90a"), ("gfx1100", "1100")] {
        let isa = format!("oclc_isa_version_{isa}");
        let files = [
            "ocml",
            "oclc_finite_only_off",
            "oclc_unsafe_math_off",
            "oclc_daz_opt_off",
            "oclc_correctly_rounded_sqrt_on",
            &isa,
        ];
        let files = files.map(|name| libraries.join(format!("{name}.bc")));
        let present = files.iter().filter(|file| file.exists()).map(|file| file.to_str().unwrap());
        let flags: Vec<_> = present
            .flat_map(|file| ["-Xclang", "-mlink-builtin-bitcode", "-Xclang", file])
            .collect();
        let gpu = Gpu::compile_with(target, &flags, &source);

        let cases =
            FUNCTIONS.iter().flat_map(|function| [(function, false), (function, true)]).cycle();
        let cases =
            cases.take(256 * 2 * FUNCTIONS.len()).map(|(&(name, exact, exponent), single)| {
                let exponent =
                    1013 + random.below(11 + if single { exponent.min(120) } else { exponent });
                let argument =
                    f64::from_bits(random.bits() & !f64::INFINITY.to_bits() | exponent << 52);
                let argument = if single { f64::from(argument as f32) } else { argument };
                (
                    name,
                    argument,
                    exact(argument),
                    if single { f32::EPSILON.into() } else { f64::EPSILON },
                )
            });
        let cases: Vec<_> = cases.collect();
        let values = gpu.upload(&cases.iter().map(|case| case.1.to_bits()).collect::<Vec<_>>());
        gpu.run("math", 1, 256, &[values]).unwrap();
        for (&(name, argument, expected, unit), actual) in
            cases.iter().zip(gpu.download(values, cases.len()))
        {
            let actual = f64::from_bits(actual);
            let close = (actual - expected).abs() <= 4.0 * unit * expected.abs();
            assert!(
                close || actual.is_nan() && expected.is_nan(),
                "{target}: {name}({argument:e}) = {actual:e}, not {expected:e}"
            );
        }
    }
}
