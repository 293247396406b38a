//! Puts the private copies of a reduced array on the heap, if its size is large or not known.
//!
//! For a GPU, flang puts them on the stack, and gives up on an array of run-time size. So while it
//! declares the reduction of such an array, the module does not say that it is for a GPU.

use crate::mlir::{Module, Op};
use crate::omp;

const IS_GPU: &str = "omp.is_gpu";

/// The second is for `do concurrent`.
const DECLARATIONS: [&str; 2] = ["omp.declare_reduction", "fir.declare_reduction"];

/// The most elements for which a thread's two copies lie on its stack.
const MOST_ELEMENTS: i64 = 1024;

/// Called as flang starts on a region of `owner`.
pub fn choose(module: &Module, owner: Op) {
    if owner.is(&DECLARATIONS) && owner.attribute("type").is_some_and(|ty| !is_small(&ty)) {
        module.top().set_attribute(IS_GPU, "false");
    } else if !owner.ancestors().any(|outer| outer.is(&DECLARATIONS)) {
        restore(module);
    }
}

pub fn restore(module: &Module) {
    module.top().set_attribute(IS_GPU, "true");
}

/// flang 23 also refuses a declaration that names a type of run-time shape. Only its own way of reducing needs that name.
pub fn hide_shapes(module: &Module) {
    const ELEMENTS: &str = "byref_element_type";
    for declaration in module.find(&DECLARATIONS) {
        if declaration.attribute(ELEMENTS).is_some_and(|ty| omp::extents(&ty).contains(&None)) {
            declaration.clear_attribute(ELEMENTS);
        }
    }
}

fn is_small(ty: &str) -> bool {
    let count =
        omp::extents(ty).into_iter().try_fold(1, |count: i64, extent| count.checked_mul(extent?));
    count.is_some_and(|count| count <= MOST_ELEMENTS)
}
