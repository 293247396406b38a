//! Describes a strided section of `target update` so that libomptarget copies just its elements.
//!
//! For such an item, libomptarget wants a list of dimensions in place of the pointer, and their number
//! in place of the size. A dimension is an offset, a count and a stride in bytes. Three things go wrong:
//!
//! | Fault | Mend |
//! |---|---|
//! | clang replaces the size only if that is a constant | It is always replaced |
//! | The offset is multiplied by the stride, step and all | The base is the first element, and each offset 0 |
//! | Contiguous dimensions are merged into one element | A dimension of one step, which matches none, parts each two |

use crate::ir::{Builder, Instruction, Module, Opcode, Value, Variable};
use crate::shape::array_slot;

pub fn run(module: &Module) {
    if module.functions().iter().any(|it| it.name().starts_with("__tgt_target_data_update")) {
        let stores = module.definitions().flat_map(|function| function.instructions());
        Vec::from_iter(stores.filter_map(Item::ending_in))
            .into_iter()
            .for_each(|item| item.mend(module));
    }
}

/// clang stores an item's base, first element and size as if it were contiguous, and then the list.
struct Item<'m> {
    index: usize,
    base: Instruction<'m>,
    first: Instruction<'m>,
    size: Size<'m>,
    list: Instruction<'m>,
    dimensions: i64,
}

enum Size<'m> {
    Stored(Instruction<'m>),
    Constant(Variable<'m>),
}

impl<'m> Item<'m> {
    fn ending_in(list: Instruction<'m>) -> Option<Self> {
        let [dimensions, pointer] = list.matches(Opcode::LLVMStore)?;
        let (dimension, dimensions) = dimensions.as_instruction()?.as_alloca()?.0.elements()?;
        dimension.name().filter(|name| name.starts_with("struct.descriptor_dim"))?;
        let (pointers, index) = array_slot(pointer)?;

        // Whether a store is to this item's place in the array of pointers, or in another.
        let is_pointer = |it: &Instruction<'m>| {
            let slot =
                array_slot(it.matches::<2>(Opcode::LLVMStore)?[1]).filter(|slot| slot.1 == index);
            slot.map(|(array, _)| array == pointers)
        };
        let all = Vec::from_iter(list.function().instructions());
        let stores =
            Vec::from_iter(all.iter().copied().filter(|it| it.opcode() == Some(Opcode::LLVMStore)));
        let &[base, first, next] =
            stores.windows(3).find(|three| is_pointer(&three[1]) == Some(true))?
        else {
            return None;
        };
        (first != list && is_pointer(&base) == Some(false)).then_some(())?;
        let size = if is_pointer(&next) == Some(false) && next.operands()[0].ty().bits() == Some(64)
        {
            Size::Stored(next)
        } else {
            // The directive's array of sizes is named next, or was copied since the last such call.
            let is_update = |it: &&Instruction| {
                it.as_call()
                    .is_some_and(|call| call.calls("__tgt_") || call.calls("__kmpc_omp_task"))
            };
            let (before, after) = all.split_at(all.iter().position(|&it| it == first)?);
            let near = before.iter().rev().take_while(|it| !is_update(it)).chain(after);
            let sizes = near
                .flat_map(|it| it.operands())
                .filter_map(Value::as_variable)
                .find(|it| it.name().starts_with(".offload_sizes"))?;
            (sizes.initial_value()?.element(index as u32)?.as_int()? == dimensions as i64)
                .then_some(Size::Constant(sizes))?
        };
        Some(Self { index, base, first, size, list, dimensions: dimensions as i64 })
    }

    fn mend(self, module: &'m Module) {
        let (word, spaced) = (module.integer(64), 2 * self.dimensions - 1);
        let (old, new) = (
            self.list.operands()[0],
            self.list.function().add_local(word.array(3 * spaced as u64)),
        );
        let builder = Builder::before(self.list);
        let field = |list, dimension: i64, field: i64| {
            builder.offset(word, list, &[word.constant(3 * dimension + field)])
        };
        for position in 0..spaced {
            let [count, stride] = match position % 2 {
                0 => [1, 2].map(|it| builder.load(word, field(old, position / 2, it))),
                _ => [1, -1].map(|it| word.constant(it)),
            };
            (0..)
                .zip([word.zero(), count, stride])
                .for_each(|(it, value)| _ = builder.store(value, field(new, position, it)));
        }
        self.list.set_operand(0, new);
        Builder::after(self.first).store(self.first.operands()[0], self.base.operands()[1]);
        match self.size {
            Size::Stored(store) => store.set_operand(0, word.constant(spaced)),
            Size::Constant(sizes) => sizes.change_element(self.index, |_| spaced),
        }
    }
}
