//! Objects that do not belong in one program, and telling which LLVM an image is for.

use gcnrt_abi::llvm::RELEASES;
use toolchain::Llvm;

use crate::project::Project;

const MAIN: &str = "int part(void);
int main(void) {
  int x = 0;
#pragma omp target map(x)
  x = 1;
  return x + part() != 3;
}";

const PART: &str = "int part(void) {
  int x = 0;
#pragma omp target map(x)
  x = 2;
  return x;
}";

#[test]
fn objects_for_other_processors_or_from_another_llvm_are_refused_by_name() {
    let own = Llvm::find().unwrap().release().major;
    let project = Project::with(&[
        ("main.c", MAIN),
        ("part.c", PART),
        ("host.c", "int part(void) { return 2; }"),
    ]);
    project
        .shell(
            "gcnrt cc -c --offload-arch=gfx90a main.c && gcnrt cc -c --offload-arch=gfx942 part.c -o 'my part.o' &&
             gcnrt cc -c --offload-arch=gfx90a part.c && ar rc libpart.a 'my part.o'",
        )
        .succeeds();
    let link = |inputs: &str| project.shell(&format!("gcnrt cc main.o {inputs} -o app"));
    link("'my part.o'")
        .ends(1, &["no processor in common", "main.o is for gfx90a", "my part.o is for gfx942"]);
    link("-s -L. -lpart").ends(1, &["libpart.a(my part.o) is for gfx942"]);
    project.shell("test ! -e app").succeeds();

    // These show only in the linked images.
    for (main, part) in [("gfx90a -flto", "gfx942"), ("gfx90a:xnack+", "gfx90a:xnack-")] {
        let build = format!(
            "gcnrt cc -c --offload-arch={main} main.c -o one.o && gcnrt cc -c --offload-arch={part} part.c -o two.o &&
             gcnrt cc -flto one.o two.o -o app"
        );
        project
            .shell(&build)
            .ends(1, &["no processor in common", &format!("{part} lacks `__omp_offloading_")]);
        project.shell("test ! -e app").succeeds();
    }

    // Neither a member that nothing needs does harm, nor an object with no kernel.
    project.shell("gcnrt cc -c --offload-arch=gfx1100 host.c").succeeds();
    assert_eq!(link("host.o libpart.a").succeeds().stderr, "");
    project.run("").succeeds();
    let shown = project.gcnrt("inspect app").succeeds().stdout;
    assert!(shown.contains(&format!("interface to the host: that of LLVM {own}\n")), "{shown}");

    // Only one release need be installed, so the object gets another's signature.
    let other = RELEASES.iter().find(|it| it.major != own).unwrap().major;
    let sign = format!(
        "printf 'clang version {other}.1.0' > text; objcopy --update-section .comment=text part.o"
    );
    project.shell(&sign).succeeds();
    link("part.o").ends(
        1,
        &[&format!("part.o was compiled by LLVM {other}, but this link is by LLVM {own}")],
    );
}

#[test]
fn a_release_that_is_not_supported_gets_those_that_are() {
    Project::with(&[])
        .shell("GCNRT_LLVM=19 gcnrt cc a.c")
        .ends(2, &["LLVM 19", "needs LLVM 22 or 23"]);
}
