//! Gives each dimension of a mapped section the array's extent, from which its offset is worked out.
//! For a subscript that is no range, flang gives 1.

use crate::mlir::{Builder, Module, Op, Value};
use crate::omp::bounds::{EXTENT, FIRST_INDEX, LOWER, STRIDE, UPPER};
use crate::omp::{self, dimensions, map};

pub fn run(module: &Module) {
    for item in module.find(&["omp.map.info"]) {
        let fixed = omp::extents(&item.groups()[map::VARIABLE][0].ty());
        for (index, dimension) in dimensions(item).into_iter().enumerate() {
            let operands = dimension.operands();
            if operands.len() > FIRST_INDEX && operands[LOWER] == operands[UPPER] {
                let constant = |extent| Builder::before(dimension).index(extent);
                let readers =
                    [STRIDE, FIRST_INDEX].into_iter().filter_map(|it| operands[it].source());
                let known = fixed.get(index).copied().flatten().map(constant);
                if let Some(extent) = known.or_else(|| readers.filter_map(extent_beside).next()) {
                    dimension.set_group(EXTENT, &[extent]);
                }
            }
        }
    }
}

/// For an array of strings, flang adds a dimension for their characters as the outermost, and gives it
/// an extent that is one too small.
pub fn put_characters_first(module: &Module) {
    for item in module.find(&["omp.map.info"]) {
        let [ref own @ .., characters] = dimensions(item)[..] else { continue };
        let operands = characters.operands();
        let is_added = operands.len() > FIRST_INDEX && operands[UPPER] == operands[EXTENT];
        if is_added
            && !own.is_empty()
            && item.attribute(map::TYPE).is_some_and(|ty| ty.starts_with('i'))
        {
            let builder = Builder::before(characters);
            let length = builder.value(
                "llvm.add",
                "i64",
                &[operands[UPPER], builder.constant("i64", 1)],
                &[],
            );
            characters.set_group(EXTENT, &[length]);
            item.set_group(
                map::BOUNDS,
                &Vec::from_iter([characters].iter().chain(own).map(|it| it.result())),
            );
        }
    }
}

/// The extent of the dimension that `reader` reads from a descriptor.
fn extent_beside(reader: Op<'_>) -> Option<Value<'_>> {
    const READ: [&str; 1] = ["fir.box_dims"];
    if reader.is(&READ) {
        return Some(reader.results()[1]);
    }
    // That of an optional argument is only read if it is present.
    reader.find(&READ).first().filter(|_| reader.is(&["fir.if"]))?;
    let twin = Builder::after(reader).duplicate(reader);
    twin.body().ops().last()?.set_operands(&[extent_beside(twin.find(&READ)[0])?]);
    Some(twin.result())
}
