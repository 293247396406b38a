//! Has a parallel region take each captured value as a parameter, and gives it a wrapper for workers.
//!
//! A scalar of the caller's that the region only reads is passed by value, so it need not be shared.

use super::outlines;
use crate::ir::{Builder, Call, Function, Instruction, Linkage, Opcode::*, Type, Value, space};
use crate::mend::flat_pointers;
use crate::shape::{Field, KernelEnvironment, Parallel, fields_of, flow, is_flangs_outline};

pub fn reshape(call: Call) {
    let Some(region) = Parallel::at(call).filter(|it| is_flangs_outline(it.outlined)) else {
        return;
    };
    let Some(outlined) = spread_captures(region) else {
        let place = call.place();
        return call
            .module()
            .error(&format!("{place}: cannot find the variables that flang's region captures"));
    };
    outlines::rename(outlined, "_omp_outlined");
    use_own_context(outlined);
    let mut starts = call.function().own_calls().filter(|it| it.calls("__kmpc_target_init"));
    if starts.next().and_then(KernelEnvironment::of).is_none_or(|kernel| kernel.is_generic()) {
        call.set_operand(Parallel::WRAPPER, add_wrapper(outlined));
    }
}

/// Returns the region's new function.
fn spread_captures(region: Parallel<'_>) -> Option<Function<'_>> {
    let (call, module) = (region.call, region.call.module());
    if call.arguments()[Parallel::COUNT].is_null() {
        return Some(region.outlined);
    }
    let listed = fields_of(call.arguments()[Parallel::LIST].without_casts())?.0.first()?.store?;
    let (given, _) = fields_of(listed.operands()[0].without_casts())?;
    let (taken, _) = fields_of(region.outlined.parameters()[Parallel::FIRST_CAPTURE])?;
    let stores = given.iter().map(|field| field.store).collect::<Option<Vec<_>>>()?;
    (stores.len() == taken.len()).then_some(())?;

    let word = module.pointer(space::FLAT);
    let outlined = region.outlined.with_parameters(&vec![word; stores.len() - 1]);
    let (builder, list) = (Builder::before(*call), word.array(stores.len() as u64));
    let slots = call.function().add_local(list);
    let parameters = &outlined.parameters()[Parallel::FIRST_CAPTURE..];
    for (index, (store, field)) in stores.into_iter().zip(taken).enumerate() {
        let slot = builder.offset(list, slots, &[0, index as i64].map(|it| module.int(64, it)));
        builder.store(pass(&builder, store.operands()[0], field, parameters[index]), slot);
        store.erase();
    }
    listed.erase();
    call.set_operand(Parallel::OUTLINED, outlined);
    call.set_operand(Parallel::LIST, builder.in_space(slots, space::FLAT));
    call.set_operand(Parallel::COUNT, module.int(64, parameters.len() as i64));
    Some(outlined)
}

/// Returns the word to pass for `value`, and has the region's loads of `field` unpack it.
fn pass<'m>(
    caller: &Builder<'m>,
    value: Value<'m>,
    field: Field<'m>,
    parameter: Value<'m>,
) -> Value<'m> {
    let reads = Vec::from_iter(field.loads.iter().flat_map(|load| load.users_through_casts()));
    let (value, loads) = match only_read_as(value, &reads) {
        Some(ty) => (caller.load(ty, value), reads),
        None => (value, field.loads.clone()),
    };
    let (ty, wide) = (value.ty(), value.module().integer(64));
    let bits = value.module().integer(ty.size_in_bits().clamp(1, 64));
    let word = match ty.space() {
        Some(_) => caller.in_space(value, space::FLAT),
        None if fits_word(ty) => {
            let number = caller.resize(caller.cast(LLVMBitCast, value, bits), 64);
            caller.cast(LLVMIntToPtr, number, parameter.ty())
        }
        None => {
            let copy = caller.in_space(caller.function().add_local(ty), space::FLAT);
            caller.store(value, copy);
            copy
        }
    };
    for &load in &loads {
        let builder = Builder::before(load);
        match ty.space() {
            // The variable may be moved off the stack.
            Some(space::STACK) if flat_pointers::can_replace(load) => {
                flat_pointers::replace(load, parameter)
            }
            Some(space) => load.supersede_with(builder.in_space(parameter, space)),
            None if fits_word(ty) => {
                let number =
                    builder.resize(builder.cast(LLVMPtrToInt, parameter, wide), ty.size_in_bits());
                load.supersede_with(builder.cast(LLVMBitCast, number, ty));
            }
            None => load.supersede_with(builder.load(ty, parameter)),
        }
    }
    field.loads.into_iter().filter(|it| !loads.contains(it)).for_each(Instruction::erase);
    word
}

fn fits_word(ty: Type) -> bool {
    (ty.bits().is_some() || ty.is_float_or_vector()) && ty.size_in_bits() <= 64
}

/// The type of a scalar on the caller's stack, if all the region's `uses` are plain loads of that, and
/// it has no other name by which to write it.
fn only_read_as<'m>(pointer: Value<'m>, uses: &[Instruction<'m>]) -> Option<Type<'m>> {
    let variable = pointer.without_casts();
    let (room, count) = variable.as_instruction()?.as_alloca()?;
    let ty = uses.first()?.ty();
    let is_load = |it: &Instruction| {
        it.loaded_from().is_some() && it.ty() == ty && !it.is_atomic_or_volatile()
    };
    let is_kept = |it: &&Instruction| {
        it.matches(LLVMStore).is_some_and(|[value, _]| value.without_casts() == variable)
    };
    let is_plain = |it: &Instruction| matches!(it.opcode(), Some(LLVMLoad | LLVMStore));
    let own = variable.users_through_casts();
    let is_hidden = own.iter().all(is_plain) && own.iter().filter(is_kept).all(is_capture);
    (fits_word(ty)
        && count.as_int() == Some(1)
        && ty.size() <= room.size()
        && is_hidden
        && uses.iter().all(is_load))
    .then_some(ty)
}

/// Whether a store is to a region's record or list.
fn is_capture(store: &Instruction) -> bool {
    let to = store.operands()[1];
    let record = to
        .matches(LLVMGetElementPtr)
        .map_or(to, |[record, _, _]| record)
        .without_casts()
        .as_instruction();
    record.is_some_and(|it| {
        it.name().starts_with("structArg")
            || it.as_alloca().is_some_and(|(ty, _)| ty.elements().is_some())
    })
}

/// The runtime tells a region what kind of team it has, as a constant. flang asks anew, and has
/// barriers where none is needed.
fn use_own_context(region: Function) {
    let number = region.module().integer(32);
    let context = Builder::before(region.start()).load(number, region.parameters()[0]);
    let is_way_out = |it: &Instruction| matches!(it.opcode(), Some(LLVMBr | LLVMRet));
    for call in region.own_calls() {
        if call.calls("__kmpc_global_thread_num") {
            call.supersede_with(context);
        } else if call.calls("__kmpc_barrier")
            && flow::after(*call, |_| false).iter().all(is_way_out)
        {
            // The end of a region is a barrier.
            call.erase();
        } else if call.calls("__kmpc_barrier") {
            call.set_operand(1, context);
        }
    }
}

/// The function by which a worker runs the region.
fn add_wrapper(region: Function<'_>) -> Function<'_> {
    let module = region.module();
    let (number, word) = (module.integer(32), module.pointer(space::FLAT));
    let signature = module.void().function(&[module.integer(16), number]);
    let wrapper = module.add_function(&format!("{}_wrapper", region.name()), signature);
    wrapper.set_linkage(Linkage::LLVMInternalLinkage);
    wrapper.attributes().add("convergent");
    for key in ["target-cpu", "target-features"] {
        region.attributes().text(key).inspect(|text| wrapper.attributes().set_text(key, text));
    }
    let builder = Builder::in_new_body(wrapper);
    let [context, zero, list] = [number, number, word].map(|ty| builder.alloca(ty, None));
    let [context, zero, list] = [context, zero, list].map(|it| builder.in_space(it, space::FLAT));
    builder.store(wrapper.parameters()[1], context);
    builder.store(number.zero(), zero);
    builder.call_runtime("__kmpc_get_shared_variables", module.void(), &[list]);
    let list = builder.load(word, list);
    let captured = (0..(region.parameters().len() - Parallel::FIRST_CAPTURE) as i64)
        .map(|index| builder.load(word, builder.offset(word, list, &[module.int(64, index)])));
    builder.call(region, &Vec::from_iter([context, zero].into_iter().chain(captured)));
    builder.leave_function();
    wrapper
}
