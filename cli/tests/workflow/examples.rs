//! The programs in `examples/`, built as their comments say.

use toolchain::process::shell_words;
use toolchain::{Llvm, Workspace};

use crate::project::Project;

#[test]
fn the_c_example_builds_with_make_and_draws_its_picture() {
    let project = Project::with(&[]);
    let made = project.shell(&format!("cp {}/* . && make -B run", example("c"))).succeeds();
    assert!(made.stdout.contains("on the device, the hottest point"), "{made:#?}");
    let picture = std::fs::read(project.path("heat.ppm")).unwrap();
    assert_eq!(picture.strip_prefix(b"P6 128 128 255\n").map(<[u8]>::len), Some(128 * 128 * 3));
}

#[test]
fn the_cmake_package_builds_with_clang_and_refuses_another_compiler() {
    let project = Project::with(&[]);
    let clang = shell_words([Llvm::find().unwrap().tool("clang").unwrap()]);
    let configure =
        format!(r#"cmake -S {} -Dgcnrt_DIR="$(gcnrt flags --cmake-dir)""#, example("c"));
    let build = format!(
        "{configure} -B build -DCMAKE_C_COMPILER={clang} -DCMAKE_C_FLAGS=-O2 '-DGCNRT_ARCH=gfx942;gfx950' &&
         cmake --build build"
    );
    project.shell(&build).succeeds();
    assert_eq!(project.images("build/heat").len(), 2);
    let ran = project.gcnrt("run --simulate gfx950 build/heat").succeeds();
    assert!(ran.stdout.contains("on the device"), "{ran:#?}");

    project
        .shell(&format!("{configure} -B other -DCMAKE_C_COMPILER=gcc"))
        .ends(1, &["compiler is GNU"]);
}

#[test]
fn the_stars_fall_inwards_and_keep_their_energy() {
    let line = format!("gcnrt c++ -O2 {} && gcnrt run ./a.out", example("cpp/nbody.cpp"));
    Project::with(&[])
        .shell(&line)
        .prints("time 0.0: radius 0.994, energy -0.4636\ntime 1.0: radius 0.752, energy -0.4636\n");
}

#[test]
fn the_cable_sinks_as_far_as_it_should() {
    let line = format!("gcnrt fc -O2 {} && gcnrt run ./a.out", example("fortran/cable.f90"));
    let ran = Project::with(&[]).shell(&line).succeeds();
    assert!(ran.stdout.contains("sunk by 0.9007; the exact depth is 0.9007"), "{ran:#?}");
}

#[test]
fn each_team_scales_a_column() {
    let line = format!("gcnrt fc -O2 {} && gcnrt run ./a.out", example("fortran/columns.f90"));
    Project::with(&[])
        .shell(&line)
        .prints("The first column had a length of 22.3650\nAll 40 now have a length of 1.\n");
}

#[test]
fn each_mpi_rank_has_its_own_device() {
    for (wrapper, source) in [
        ("OMPI_CC=gcnrt-clang mpicc", "primes.c"),
        ("gcnrt --version >&2; OMPI_CXX=gcnrt-clang++ mpicxx -xc++", "primes.c"),
        ("OMPI_FC=gcnrt-flang mpifort", "primes.f90"),
    ] {
        let line = format!(
            "{wrapper} -O2 {}/{source} && mpirun --allow-run-as-root --oversubscribe \
             --mca btl self,vader --mca oob_tcp_if_include lo -n 2 gcnrt run --devices 2 ./a.out | sort",
            example("mpi")
        );
        Project::with(&[]).shell(&line).prints(
            "Rank 0 found 5133 on device 0.\nRank 1 found 4459 on device 1.\n\
             There are 9592 primes below 100000.\n",
        );
    }
}

fn example(path: &str) -> String {
    shell_words([Workspace::here().root.join("examples").join(path)])
}
