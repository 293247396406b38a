//! Programs of several files, and the build systems that make them.

use toolchain::process::shell_words;
use toolchain::{Llvm, Workspace};

use crate::project::Project;

const FILES: [(&str, &str); 3] = [
    (
        "square.c",
        "#pragma omp declare target\nint square(int x) { return x * x; }\n#pragma omp end declare target",
    ),
    (
        "squares.c",
        r#"
        #include <omp.h>
        #pragma omp declare target
        int square(int);
        #pragma omp end declare target
        int squares(int n) {
          int sum = 0;
        #pragma omp target teams distribute parallel for reduction(+ : sum)
          for (int i = 1; i <= n; i++) sum += square(i) * !omp_is_initial_device();
          return sum;
        }"#,
    ),
    (
        "main.c",
        "#include <stdio.h>\nint squares(int);\nint main(void) { printf(\"%d\\n\", squares(10)); }",
    ),
];

#[test]
fn a_static_library_serves_several_processors() {
    let project = Project::with(&FILES);
    let cc = "gcnrt cc -O1 --offload-arch=gfx90a --offload-arch=gfx950";
    let build = format!(
        "{cc} -c square.c squares.c && ar rc libsquares.a square.o squares.o &&
         {cc} main.c -L. -lsquares -o app"
    );
    project.shell(&build).succeeds();
    for processor in ["gfx90a", "gfx950"] {
        project.gcnrt(&format!("run --simulate {processor} ./app")).prints("385\n");
    }
}

#[test]
fn a_shared_librarys_kernels_decide_the_processor() {
    let project = Project::with(&FILES);
    let build = r#"gcnrt cc -O1 --offload-arch=gfx942 -fPIC -shared square.c squares.c -o libsquares.so &&
        gcnrt cc main.c -L. -lsquares -Wl,-rpath,'$ORIGIN' -o app"#;
    project.shell(build).succeeds();
    project.gcnrt("run --seed 1 ./app").prints("385\n");
    project.run("").ends(2, &["is for gfx942"]);
}

#[test]
fn the_c_example_builds_with_make_and_draws_its_picture() {
    let project = Project::with(&[]);
    let made = project.shell(&format!("cp {}/* . && make -B run", example())).succeeds();
    assert!(made.stdout.contains("on the device, the hottest point"), "{made:#?}");
    let picture = std::fs::read(project.path("heat.ppm")).unwrap();
    assert_eq!(picture.strip_prefix(b"P6 128 128 255\n").map(<[u8]>::len), Some(128 * 128 * 3));
}

#[test]
fn the_cmake_package_builds_with_clang_and_refuses_another_compiler() {
    let project = Project::with(&[]);
    let clang = shell_words([Llvm::find().unwrap().tool("clang").unwrap()]);
    let configure = format!(r#"cmake -S {} -Dgcnrt_DIR="$(gcnrt flags --cmake-dir)""#, example());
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

fn example() -> String {
    shell_words([Workspace::here().root.join("examples/c")])
}
