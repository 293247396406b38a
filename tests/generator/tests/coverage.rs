//! What the text of the programs shows. `cargo xtask fuzz` builds and runs them.

use std::collections::HashSet;

use program_generator::{Language, generate};

const SEEDS: u64 = 400;

fn sources() -> Vec<String> {
    (0..SEEDS).map(|seed| generate(seed).source).collect()
}

/// Fails unless each pattern matches a line of some program. ` ... ` separates the parts of one.
fn check(patterns: impl IntoIterator<Item: AsRef<str>>) {
    let text = sources().concat();
    for pattern in patterns {
        let parts: Vec<_> = pattern.as_ref().split(" ... ").collect();
        let found = text.split_inclusive('\n').any(|line| parts.iter().all(|it| line.contains(it)));
        assert!(found, "no program has {parts:?}");
    }
}

#[test]
fn a_seed_decides_its_program() {
    assert_eq!(sources(), sources());
    assert_eq!(HashSet::<String>::from_iter(sources()).len() as u64, SEEDS);
}

#[test]
fn programs_have_two_to_four_kernels() {
    let counts = sources().into_iter().map(|source| source.matches("// Kernel").count());
    assert_eq!(HashSet::from_iter(counts), HashSet::from([2, 3, 4]));
}

#[test]
fn both_languages_are_common_and_complex_numbers_are_rare() {
    let cxx = (0..SEEDS).filter(|&seed| generate(seed).language == Language::Cxx).count();
    assert!((150..250).contains(&cxx), "{cxx}");
    let complex = sources().iter().filter(|source| source.contains("<complex>")).count();
    assert!((5..40).contains(&complex), "{complex}");
}

#[test]
fn the_shapes_that_the_plugin_rewrites_appear() {
    check([
        "target teams distribute parallel for collapse(3) map",
        "target teams loop reduction(+ ... collapse(2)",
    ]);
    check([
        "target teams distribute collapse(1) map",
        "parallel for reduction(+ : sum",
        "static double from ... [40][37]",
    ]);
}

#[test]
fn each_construct_appears() {
    let directives = [
        "target teams distribute parallel for simd",
        "target teams distribute parallel for num_teams",
        "target teams distribute num_teams",
        "target teams loop",
        "target parallel for",
        "target parallel num_threads",
        "target map",
        "parallel for",
        "parallel\n",
        "for ... nowait",
        "barrier",
        "single",
        "masked",
        "sections",
        "critical\n",
        "critical(",
        "atomic\n",
        "atomic compare",
        "ordered",
        "task ... depend(in",
        "scan inclusive",
        "scan exclusive",
    ];
    check(directives.map(|directive| format!("#pragma omp {directive}")));
    check(["omp_set_lock(&lock", "omp_set_lock(&global", "__builtin_alloca", " buffer ... [n"]);
    check(["(one, &", "(one, a - 1", "(one, filled", "operator+="]);
}

#[test]
fn each_clause_appears() {
    for kind in
        [" schedule(static", " schedule(dynamic", " schedule(guided", "dist_schedule(static"]
    {
        check([format!("{kind})"), format!("{kind}, ")]);
    }
    check(["schedule(runtime)", "schedule(auto)", "thread_limit(", "if(parallel:"]);
    check(["collapse(2)", "collapse(3)", " private(", "firstprivate("]);
    check(["lastprivate(i", "distribute parallel for ... schedule(dynamic ... lastprivate(last"]);
    let operators = ["+", "*", "min", "max", "&", "|", "^", "&&", "||", "merge"];
    check(operators.map(|operator| format!(" reduction({operator} : total")));
}

#[test]
fn each_type_appears() {
    let counters = ["int", "unsigned", "long", "unsigned long", "short"];
    check(counters.map(|ty| format!("for ({ty} i ... -= ")));
    let others = ["char", "unsigned char", "float", "double", "S0"];
    check(counters.iter().chain(&others).map(|ty| format!("  {ty} total")));
}
