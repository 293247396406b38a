//! Gives the library the name that libomptarget asks for, and keeps it mapped while its threads run.

fn main() {
    println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,libhsa-runtime64.so,-z,nodelete");
    // Each new thread would call this, which takes the lock that `dlopen` holds while a library's constructor waits
    // for a kernel. The reference is weak, and without the function Rust uses a key of `pthread`.
    println!("cargo::rustc-link-arg-cdylib=-Wl,--wrap=__cxa_thread_atexit_impl");
    println!("cargo::rerun-if-changed=build.rs");
}
