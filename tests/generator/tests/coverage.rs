//! What the text of the programs shows. `cargo xtask fuzz` builds and runs them.

use std::collections::HashSet;

use program_generator::{Language, generate, generate_fortran};

const SEEDS: u64 = 400;

fn sources() -> Vec<String> {
    (0..SEEDS).map(|seed| generate(seed).source).collect()
}

fn check(patterns: impl IntoIterator<Item: AsRef<str>>) {
    check_text(&sources().concat(), patterns);
}

/// Fails unless each pattern matches a line of `text`. ` ... ` separates the parts of one.
fn check_text(text: &str, patterns: impl IntoIterator<Item: AsRef<str>>) {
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

mod fortran {
    use super::*;

    /// With continued lines joined.
    fn sources() -> Vec<String> {
        let join = |source: String| {
            let parts = source.split("&\n").map(|it| it.trim_start().trim_start_matches("!$omp& "));
            String::from_iter(parts)
        };
        (0..500).map(|seed| join(generate_fortran(seed).source)).collect()
    }

    fn check(patterns: impl IntoIterator<Item: AsRef<str>>) {
        check_text(&sources().concat(), patterns);
    }

    /// The declarations of the variables that a clause lists, in directives that have `leaf`.
    fn declarations(leaf: &str, clause: &str) -> String {
        let mut found = String::new();
        for source in sources() {
            let directives = source.lines().filter(|line| line.contains(leaf));
            let lists = directives.flat_map(|line| line.split(clause).skip(1));
            let names = lists.flat_map(|list| list.split(')').next().unwrap().split([' ', ',']));
            let names = HashSet::<&str>::from_iter(names);
            found.extend(source.split_inclusive('\n').filter(|line| {
                let entity = line.split_once(":: ").map(|(_, entity)| entity);
                entity.is_some_and(|it| names.contains(it.split(['(', '\n']).next().unwrap()))
            }));
        }
        found
    }

    #[test]
    fn a_seed_decides_its_program_whose_lines_are_short() {
        assert_eq!(sources(), sources());
        assert_eq!(HashSet::<String>::from_iter(sources()).len(), 500);
        assert!(
            (0..100).all(|seed| generate_fortran(seed).source.lines().all(|it| it.len() <= 132))
        );
    }

    #[test]
    fn each_construct_appears() {
        let directives = [
            "target teams distribute parallel do num_teams",
            "target teams distribute parallel do simd",
            "target teams distribute simd",
            "target teams distribute num_teams",
            "target teams loop",
            "target parallel do",
            "target parallel loop",
            "target parallel num_threads",
            "target simd",
            "target map",
            "teams distribute",
            "teams num_teams",
            "distribute parallel do",
            "distribute private",
            "parallel do",
            "parallel\n",
            "do ",
            "do simd",
            "simd",
            "loop",
            "end do nowait",
            "end single nowait",
            "barrier",
            "single",
            "masked",
            "sections",
            "critical\n",
            "critical (",
            "atomic",
            "ordered\n",
            "declare target",
        ];
        check(directives.map(|directive| format!("!$omp {directive}")));
        check(["call share", " = compute", ":: buffer ... * one)"]);
        check(["do concurrent ... local( ... reduce(+", "do concurrent ... reduce(max"]);
    }

    #[test]
    fn each_kind_of_loop_and_clause_appears() {
        let zeroed = sources().concat().replace(|it: char| it.is_ascii_digit(), "0");
        for kind in
            [" schedule(static", " schedule(dynamic", " schedule(guided", "dist_schedule(static"]
        {
            check_text(
                &zeroed,
                [")", ", 0)", ", (0 * one))"].map(|chunk| format!("{kind}{chunk}")),
            );
        }
        check(["schedule(runtime)", "schedule(auto)", "!$omp ... do ... ordered"]);
        check(["thread_limit(", "if(parallel:", "if(target:", "collapse(2)", "collapse(3)"]);
        check(["do i ... , -1\n", "do i ... , -3 * one\n", "do i ... = 1, 0\n", "= 5000000000_8"]);
        check(["lastprivate( ... , i"]);
    }

    #[test]
    fn each_kind_of_variable_is_made_private() {
        for clause in [" private(", " firstprivate(", " lastprivate("] {
            let kinds = ["integer ::", "* one)", "allocatable", "type(cell)", "character"];
            check_text(&declarations("!$omp", clause), kinds);
        }
    }

    #[test]
    fn each_reduction_appears() {
        let operators =
            ["+", "*", "max", "min", "iand", "ior", "ieor", ".and.", ".or.", ".eqv.", ".neqv."];
        check(operators.map(|operator| format!(" reduction({operator}: total")));
        check(["reduction( ... , total"]);
        for leaf in ["teams", "!$omp parallel", "!$omp do"] {
            let found = declarations(leaf, " reduction(");
            check_text(&found, ["integer", "real", "complex", "logical", "* one)", "(-2:"]);
            check_text(&found, ["allocatable ... (:)", "allocatable ... (:, :)", ") :: ... :)"]);
        }
        let assumed = declarations("!$omp", " reduction(");
        check_text(&assumed, ["allocatable ... (:, :, :)", "integer :: ... (:)"]);
    }

    #[test]
    fn array_intrinsics_and_data_movement_appear() {
        let intrinsics = ["sum", "maxval", "dot_product", "matmul", "cshift"];
        check(intrinsics.map(|name| format!(" = {name}(work")));
        check(["where (", "(:, :) = ", "pointer :: field", "allocatable :: field"]);
        check(["target data", "enter data map(to", "enter data map(alloc", "exit data"]);
        check(["map(tofrom: field ... (:, ", "map(tofrom: state ... %field"]);
        for direction in ["update to(", "update from("] {
            check([":2, ", "(:, ", "%field"].map(|part| format!("{direction} ... {part}")));
        }
    }
}
