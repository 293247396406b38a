//! Refuses a region that captures more variables on the device than on the host.
//!
//! clang works out each side's list by itself, after the preprocessor and `metadirective` have had their say. The host
//! is compiled first and passes only its own list, so there is nothing to mend it with.

use gcnrt_abi::llvm::Release;
use gcnrt_plugin::LLVM_MAJOR;

use crate::ir::{Function, Module};
use crate::shape::{HostFile, is_flangs};

const REGION: &str = "__omp_offloading_";

pub fn run(module: &Module, host: &HostFile) {
    let kernels = Vec::from_iter(module.definitions().filter(|it| it.is_kernel()));
    if kernels.is_empty() || is_flangs(module) {
        return;
    }
    let on_host = host.consult(module, &[REGION], |host| {
        let regions = host.definitions().filter(|it| it.name().starts_with(REGION));
        regions.map(|it| (it.name().to_string(), it.parameters().len())).collect()
    });
    // Where the launch environment comes first, the host's version lacks it.
    let release = Release::of(LLVM_MAJOR);
    let unshared = usize::from(release.is_none_or(|it| !it.launch.is_last_argument));
    for (name, count) in on_host {
        let is_uneven = |kernel: &&Function| {
            kernel.name() == name && kernel.parameters().len() > count + unshared
        };
        if let Some(kernel) = kernels.iter().find(is_uneven) {
            module.error(&format!(
                "{}: this region uses a variable only in its code for the device, so the host does not pass it\n\
                 help: name the variable in a `map` or `firstprivate` clause",
                kernel.place()
            ));
        }
    }
}
