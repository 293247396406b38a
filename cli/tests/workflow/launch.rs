//! `gcnrt launch`, on kernels that need no runtime.

use crate::project::Project;

const KERNELS: &str = r#"
#include <gpuintrin.h>
__gpu_kernel void axpy(float *sum, float *y, const float *x, double a, int8_t b) {
  int i = __gpu_block_id_x() * __gpu_num_threads_x() + __gpu_thread_id_x();
  sum[i] = a * x[i] + y[i], y[i] = b;
}
__gpu_kernel void wild(void) { *(volatile int *)0x123456780 = 1; }
__gpu_kernel void trap(int *out) { *out = 1, __builtin_trap(); }
__gpu_kernel void unknown(void) { __asm__ volatile("s_setvskip 0, 0"); }
__gpu_kernel void hang(volatile int *flag) { while (!*flag); }
"#;

/// A project whose `k.hsaco` holds [`KERNELS`], for gfx90a.
fn project() -> Project {
    let project = Project::with(&[("k.c", KERNELS)]);
    let mut clang = toolchain::Llvm::find().unwrap().command("clang").unwrap();
    clang.args(["--target=amdgcn-amd-amdhsa", "-mcpu=gfx90a", "-nogpulib", "-ffreestanding"]);
    clang.args(["-O1", "-g", "k.c", "-o", "k.hsaco"]).current_dir(project.path("."));
    toolchain::process::run(&mut clang).unwrap();
    project
}

const LAUNCH: &str = "launch --simulate gfx90a k.hsaco";

#[test]
fn buffers_come_from_files_and_go_to_files() {
    let project = project();
    let floats = |values: [f32; 4]| values.map(f32::to_le_bytes).concat();
    std::fs::write(project.path("x"), floats([1.0, 2.0, 3.0, 4.0])).unwrap();
    std::fs::write(project.path("y"), floats([10.0, 20.0, 30.0, 40.0])).unwrap();
    let arguments = "'out:16:a sum' inout:y in:x f64:0.5 i8:-3";
    project
        .gcnrt(&format!("{LAUNCH} axpy --teams 2 --threads 2 --devices 2 --device 1 {arguments}"))
        .prints("");
    assert_eq!(std::fs::read(project.path("a sum")).unwrap(), floats([10.5, 21.0, 31.5, 42.0]));
    assert_eq!(std::fs::read(project.path("y")).unwrap(), floats([-3.0; 4]));
}

#[test]
fn a_kernel_that_fails_exits_with_1_and_writes_no_file() {
    let project = project();
    let cases: [(&str, &[&str]); _] = [
        ("wild", &["`wild`", "bytes at 0x123456780", "memory fault at 0x123456000", "k.c:7"]),
        ("trap out:4:result", &["`trap` trapped", "k.c:8"]),
        ("unknown", &["`unknown`", "unknown instruction `s_setvskip"]),
        ("hang out:4:result --time-limit 0.05", &["`hang` did not finish within 50ms"]),
    ];
    for (arguments, mentions) in cases {
        project.gcnrt(&format!("{LAUNCH} {arguments}")).ends(1, mentions);
    }
    assert!(!project.path("result").exists());
}

#[test]
fn a_launch_that_cannot_start_exits_with_2() {
    let project = project();
    let cases: [(&str, &[&str]); _] = [
        ("absent", &["no kernel `absent`", "help: it has `axpy`, `wild`"]),
        ("trap", &["takes 1 argument"]),
        ("trap i64:0", &["takes a buffer as argument 1"]),
        ("trap in:absent", &["absent", "No such file"]),
        ("trap in:/dev/zero", &["/dev/zero is not a regular file"]),
        ("trap out:4:absent/result", &["absent/result", "No such file"]),
        ("wild --lds 65K", &["66560 bytes of LDS per team; gfx90a allows 65536"]),
        ("wild --threads 33x32", &["1056 threads"]),
        ("wild --device 1", &["no device 1"]),
    ];
    for (arguments, mentions) in cases {
        project.gcnrt(&format!("{LAUNCH} {arguments}")).ends(2, mentions);
    }
    project.gcnrt("launch --simulate gfx942 k.hsaco wild").ends(2, &["is for gfx90a", "is gfx942"]);
    project
        .shell(&format!("LIBOMPTARGET_STACK_SIZE=-1 gcnrt {LAUNCH} wild"))
        .ends(2, &["LIBOMPTARGET_STACK_SIZE"]);
    project
        .shell(&format!("truncate -s 2000 k.hsaco; gcnrt {LAUNCH} wild"))
        .ends(2, &["k.hsaco", "truncated"]);
}
