//! Exports the address of the runtime's link, through which the host joins the ports of several images.
//!
//! The runtime cannot: an exported address would keep the client in an image that makes no host call, and libomptarget
//! would then poll for calls.

use gcnrt_abi::port_sharing::{SYMBOL, VARIABLE};

use crate::ir::{Linkage, Module, Variable, Visibility, space};

fn link(module: &Module) -> Option<Variable<'_>> {
    module.variables().into_iter().find(|it| it.name() == VARIABLE)
}

/// The OpenMP optimiser takes what is never stored to an internal variable for a constant, even if its loads are
/// volatile. With this linkage it cannot, and the variable still goes if nothing uses it.
pub fn open_to_host(module: &Module) {
    if let Some(link) = link(module) {
        link.set_linkage(Linkage::LLVMLinkOnceAnyLinkage);
        link.set_visibility(Visibility::LLVMHiddenVisibility);
    }
}

pub fn export(module: &Module) {
    if let Some(link) = link(module) {
        let address = module.add_variable(&SYMBOL.to_string_lossy(), link.into(), space::GLOBAL);
        address.set_linkage(Linkage::LLVMExternalLinkage);
        address.set_visibility(Visibility::LLVMProtectedVisibility);
    }
}
