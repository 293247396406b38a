//! Gives the library the name that libomptarget asks for, and keeps it mapped while its threads run.

fn main() {
    println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,libhsa-runtime64.so,-z,nodelete");
    println!("cargo::rerun-if-changed=build.rs");
}
