//! Programs of several files.

use std::fs;

use toolchain::Workspace;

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
fn a_program_and_its_shared_libraries_all_print() {
    let part = r#"
        #include <stdio.h>
        void first(void), second(void);
        void NAME(void) {
        #pragma omp target
          puts(__func__);
        }
        #ifdef PROGRAM
        int main(void) { first(), own(), second(), first(); }
        #endif"#;
    let project = Project::with(&[("part.c", part), ("exports", "{ global: second; local: *; };")]);
    let build = r#"gcnrt cc -O1 -DNAME=first -fPIC -shared part.c -o libfirst.so &&
        gcnrt cc -O1 -DNAME=second -fPIC -shared part.c -o libsecond.so -s -fuse-ld=bfd -Wl,--version-script=exports &&
        gcnrt cc -O1 -DNAME=own -DPROGRAM part.c -L. -lfirst -lsecond -Wl,-rpath,'$ORIGIN' -o app"#;
    project.shell(build).succeeds();
    project.gcnrt("run ./app").prints("first\nown\nsecond\nfirst\n");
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
fn a_static_library_may_be_named_twice() {
    let source = Workspace::here().root.join("cli/tests/workflow/builds/archive_named_twice.c");
    let project = Project::with(&[("a.c", &fs::read_to_string(source).unwrap())]);
    // GNU ld takes nothing from a library that comes before the object which needs it.
    let build = r#"gcnrt cc -O1 -DPART=1 -c a.c -o part.o && mkdir 'q"' && ar rc 'q"/libpart.a' part.o &&
        ln 'q"/libpart.a' same.a && gcnrt cc -O1 -c a.c &&
        gcnrt cc same.a a.o same.a -L 'q"' -lpart -l:libpart.a -o app &&
        gcnrt cc -fuse-ld=bfd same.a a.o 'q"/libpart.a' -o by_gnu"#;
    project.shell(build).succeeds();
    project.shell("gcnrt run ./app && gcnrt run ./by_gnu").prints("ok\nok\n");
}

#[test]
fn a_static_library_may_be_chosen_over_a_shared_one() {
    let build = "gcnrt cc -O1 -c square.c squares.c && ar rc libsquares.a square.o squares.o &&
        gcnrt cc -fno-openmp -fPIC -shared square.c -o libsquares.so &&
        gcnrt cc main.c -L. -Wl,-Bstatic -lsquares -Wl,-Bdynamic";
    Project::with(&FILES).shell(&format!("{build} && gcnrt run ./a.out")).prints("385\n");
}

/// A library that prints its name from the device, and with `EARLY` does so as it is loaded too.
const PLUGIN: &str = r#"
    #include <stdio.h>
    #ifdef EARLY
    __attribute__((constructor))
    #endif
    void hello(void) {
    #pragma omp target
      puts(NAME);
    }"#;

#[test]
fn a_plain_program_may_close_the_first_library_that_it_opened() {
    let host = r#"
        #include <dlfcn.h>
        static void hello(void *library) { ((void (*)(void))dlsym(library, "hello"))(); }
        int main(void) {
          void *a = dlopen("./a.so", RTLD_NOW), *b = dlopen("./b.so", RTLD_NOW);
          hello(b), dlclose(a);
          a = dlopen("./a.so", RTLD_NOW);
          hello(b), hello(a);
        }"#;
    let project = Project::with(&[("plugin.c", PLUGIN), ("host.c", host)]);
    let build = r#"for name in a b; do
          gcnrt cc -O1 --offload-arch=gfx942 -DNAME=\"$name\" -fPIC -shared plugin.c -o $name.so || exit
        done && gcnrt cc -fno-openmp host.c"#;
    project.shell(build).succeeds();
    project.shell("GCNRT_SIM_PROCESSOR=GFX942 timeout 20 gcnrt run ./a.out").prints("b\nb\na\n");
}

#[test]
fn the_launcher_starts_in_silence_and_before_a_librarys_constructors() {
    let project = Project::with(&[
        ("plugin.c", PLUGIN),
        ("host.c", "void hello(void); int main(void) { hello(); }"),
    ]);
    let build = r#"gcnrt cc -O1 -DEARLY -DNAME=\"a\" -fPIC -shared plugin.c -o liba.so &&
        gcnrt cc host.c -L. -la -Wl,-rpath,'$ORIGIN'"#;
    project.shell(build).succeeds();
    assert_eq!(project.shell("GCNRT_LAUNCHER=gcnrt ./a.out").prints("a\na\n").stderr, "");
}

#[test]
fn a_partial_link_goes_into_a_program() {
    let build = "gcnrt cc -O1 -r square.c squares.c -o part.o && gcnrt cc main.c part.o";
    Project::with(&FILES).shell(&format!("{build} && gcnrt run ./a.out")).prints("385\n");
}
