//! Lets the library's threads start while another thread is in `dlopen`, as `../hsa/build.rs` describes.

fn main() {
    println!("cargo::rustc-link-arg-cdylib=-Wl,--wrap=__cxa_thread_atexit_impl");
    println!("cargo::rerun-if-changed=build.rs");
}
