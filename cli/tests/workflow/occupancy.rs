//! Code that never runs costs a kernel no occupancy.

use std::hint::black_box;
use std::panic::catch_unwind;

use code_object::Resources;

use crate::project::Project;
use crate::rust::with_cargo;

/// The most that allow eight waves on gfx90a.
const MOST_VGPRS: u32 = 64;

fn saxpy(clauses: &str, line: &str) -> String {
    format!(
        "#include <assert.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
static float x[4096], y[4096];
int main(void) {{
  for (int i = 0; i < 4096; i++) x[i] = i;
#pragma omp target teams distribute parallel for map(x, y) {clauses}
  for (int i = 0; i < 4096; i++) {{
{line}
    y[i] += 2 * x[i];
  }}
  for (int i = 0; i < 4096; i++) if (y[i] != 2 * i) return 1;
}}"
    )
}

/// What the first kernel of a file takes, which must leave it all its waves and a fixed stack.
#[track_caller]
fn lean(project: &Project, file: &str) -> Resources {
    let resources = project.images(file)[0].kernels[0].resources;
    assert!(resources.vgprs <= MOST_VGPRS && !resources.dynamic_stack, "{resources:#?}");
    resources
}

#[track_caller]
fn lean_saxpy(clauses: &str, line: &str) -> Resources {
    let project = Project::compiled(&saxpy(clauses, line), "-O3");
    project.run("").succeeds();
    lean(&project, "app")
}

#[test]
fn an_assert_needs_no_scratch() {
    let resources = lean_saxpy("", "assert(i >= 0 && x[i] == x[i]);");
    assert_eq!((resources.stack_bytes, resources.lds_bytes), (0, 0));
}

#[test]
fn printf_leaves_all_waves() {
    assert_eq!(lean_saxpy("", r#"if (x[i] < 0) printf("%d %f\n", i, x[i]);"#).lds_bytes, 0);
}

#[test]
fn malloc_leaves_all_waves() {
    let line = "if (x[i] < 0) { void *volatile block = malloc(i); free(block); }";
    assert_eq!(lean_saxpy("", line).lds_bytes, 0);
}

#[test]
fn a_task_takes_lds_for_the_threads_that_its_kernel_allows() {
    let task = "float *p = y + i;\n#pragma omp task final(1)\n*p = omp_in_final() - 1;";
    let [few, many] =
        [64, 1024].map(|threads| lean_saxpy(&format!("thread_limit({threads})"), task).lds_bytes);
    assert_eq!(many - few, 9 * (1024 - 64));
}

const PRODUCT: &str = "#![no_std]
use gcnrt_device::{Output, kernel};

#[kernel]
pub fn product(n: u32, a: &[f32], b: &[f32], c: Output<f32>) {
    let n = n as usize;
    for (i, c) in c {
        let (row, column) = (i / n, i % n);
        *c = (0..n).map(|k| a[row * n + k] * b[k * n + column]).sum();
    }
}";

const RANGE: &str = "#![no_std]
use gcnrt_device::{Output, kernel};

#[kernel]
pub fn range(start: u64, end: u64, x: &[u8], first: Output<u8>) {
    for (_, first) in first {
        *first = *x[start as usize..end as usize].first().unwrap();
    }
}";

/// A project with the kernels of `source` in `image`, and 16 bytes in `data`.
fn built(source: &str) -> Project {
    let project = Project::with(&[("lib.rs", source), ("data", "0123456789abcdef")]);
    let build = "gcnrt new lean && cp lib.rs lean/kernels/src && \
        gcnrt build lean/kernels --arch gfx90a -o image --target-dir \"$CARGO_TARGET_DIR/gcnrt\"";
    with_cargo(&project, build).succeeds();
    project
}

/// The line end of the message that `core` itself gives.
fn message_of<T>(fail: impl FnOnce() -> T + std::panic::UnwindSafe) -> String {
    let payload = catch_unwind(fail).err().expect("it panics");
    let constant = payload.downcast_ref::<&str>().copied();
    format!(": {}\n", constant.unwrap_or_else(|| payload.downcast_ref::<String>().unwrap()))
}

#[test]
fn bounds_checks_need_no_formatter_and_say_what_core_would() {
    let project = built(PRODUCT);
    lean(&project, "image");
    let launch = |n: u32| {
        let arguments = format!("u32:{n} in:data u64:4 in:data u64:4 out:16:c u64:4");
        project.gcnrt(&format!("launch --simulate gfx90a image product {arguments}"))
    };
    launch(2).succeeds();
    let index = message_of(|| black_box(&[0; 4][..])[12]);
    launch(12).ends(1, &["panicked in team 0, thread 0, at ", &format!("lib.rs:9:46{index}")]);
    launch(0).ends(1, &[&format!("lib.rs:8:30{}", message_of(|| 1 / black_box(0)))]);

    let project = built(RANGE);
    lean(&project, "image");
    for (start, end) in [(17, 18), (3, usize::MAX), (5, 4), (2, 2)] {
        let arguments = format!("u64:{start} u64:{end} in:data u64:16 out:1:first u64:1");
        let message = message_of(|| *black_box(&[0; 16][..])[start..end].first().unwrap());
        project
            .gcnrt(&format!("launch --simulate gfx90a image range {arguments}"))
            .ends(1, &["lib.rs:7:", &message]);
    }
}
