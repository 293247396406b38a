//! Each way to link a Fortran program whose device code writes.

use toolchain::Llvm;
use toolchain::process::shell_words;

use crate::project::Project;

const PROGRAM: &str = "
    !$omp target
    print *, 'listed', 1.5, [2, 3], .true., (1d0, 2d0)
    print '(a,i3)', 'formatted', 7
    !$omp end target
    end";

const LISTED: &str = " listed 1.5 2 3 T (1.,2.)\n";

const CMAKE: &str = "
    cmake_minimum_required(VERSION 3.20)
    project(output Fortran)
    find_package(gcnrt REQUIRED)
    add_executable(app main.f90)
    target_link_libraries(app gcnrt::offload)";

fn flang() -> String {
    shell_words([Llvm::find().unwrap().tool("flang").unwrap()])
}

#[test]
fn the_cmake_package_links_the_hosts_half() {
    let project = Project::with(&[("main.f90", PROGRAM), ("CMakeLists.txt", CMAKE)]);
    let options =
        format!(r#"-Dgcnrt_DIR="$(gcnrt flags --cmake-dir)" -DCMAKE_Fortran_COMPILER={}"#, flang());
    project.shell(&format!("cmake -S . -B build {options} && cmake --build build")).succeeds();
    project.gcnrt("run build/app").prints(&format!("{LISTED}formatted  7\n"));
}

#[test]
fn without_the_hosts_half_only_list_directed_output_works() {
    let project = Project::with(&[("main.f90", PROGRAM)]);
    // gcnrt would add it, if the link went through the stand-in for the linker wrapper.
    let link = format!("{} $(gcnrt flags --link | sed 's/ -B[^ ]*//') -O1 main.o -o app", flang());
    project.shell(&format!("gcnrt fc -O1 -c main.f90 && {link}")).succeeds();
    let ran = project.shell("! gcnrt run ./app").ends(0, &["main.f90:4)", "gcnrt flags --fortran"]);
    assert_eq!(ran.stdout, LISTED);
}
