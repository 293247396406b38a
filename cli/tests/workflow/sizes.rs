//! `gcnrt run` plans stack and LDS from the program's own images.

use crate::project::{Project, SUM};
use crate::run::only_launch;

/// A recursion that is `DEPTH` calls of about 1000 bytes deep, below a frame of `FRAME` bytes.
const RECURSION: &str = r#"
#pragma omp declare target
__attribute__((noinline)) int descend(int depth) {
  volatile char frame[984];
  frame[depth] = 1;
  return depth ? descend(depth - 1) + frame[depth] : 0;
}
#pragma omp end declare target
int main(int argc, char **argv) {
  int depth = DEPTH * argc;
#pragma omp target map(depth)
  {
    volatile char frame[FRAME];
    frame[FRAME - depth] = depth;
    depth = descend(depth) + frame[FRAME - depth];
  }
  return depth != 2 * DEPTH;
}"#;

#[test]
fn a_deep_recursion_overflows_until_the_stack_is_raised() {
    let project = Project::compiled(RECURSION, "-O2 -DDEPTH=60 -DFRAME=64");
    project.run("").ends(1, &["stack overflow", "main", "LIBOMPTARGET_STACK_SIZE"]);
    project.run("LIBOMPTARGET_STACK_SIZE=100000").succeeds();
}

#[test]
fn the_stack_is_planned_around_a_large_frame() {
    let project = Project::compiled(RECURSION, "-O2 -DDEPTH=3 -DFRAME=38984");
    let frame = project.images("app")[0].kernels[0].resources.stack_bytes;
    assert_eq!(frame, 40016);

    project.gcnrt("run --stats stats.json ./app").succeeds();
    assert_eq!(only_launch(&project.path("stats.json"))["stack_bytes"], frame + 16384);
    project.run("LIBOMPTARGET_STACK_SIZE=40015").ends(2, &["40015", "between 40016 and 131056"]);
    project.run("LIBOMPTARGET_STACK_SIZE=131057").ends(2, &["131057", "gfx90a allows 131056"]);
    project.run("LIBOMPTARGET_STACK_SIZE=131056").succeeds();
}

#[test]
fn lds_past_the_limit_is_refused() {
    Project::compiled(SUM, "-O1")
        .run("LIBOMPTARGET_SHARED_MEMORY_SIZE=65537")
        .ends(2, &["LDS", "65536"]);
}

#[test]
fn sizes_reach_libomptarget_as_plain_numbers() {
    let project = Project::with(&[]);
    for name in ["LIBOMPTARGET_STACK_SIZE", "LIBOMPTARGET_SHARED_MEMORY_SIZE"] {
        let run = |size| project.shell(&format!("{name}='{size}' gcnrt run printenv {name}"));
        for size in ["64K", "64 KiB", "0x10000"] {
            run(size).prints("65536\n");
        }
        for size in ["-1", "abc", "4294967296"] {
            run(size).ends(2, &[name, size]);
        }
    }
}
