//! Follows a pointer back to the one variable that it must point into.

use std::collections::{HashMap, HashSet};

use crate::ir::{Opcode, Value};

/// How many values are looked at for one pointer.
const MAX_STEPS: usize = 256;

/// Where a pointer comes from.
#[derive(Clone, Copy)]
pub struct Source<'m> {
    /// A global, an `alloca`, a call, or whatever else cannot be followed.
    pub base: Value<'m>,
    /// An index has been applied on the way.
    pub is_indexed: bool,
    /// It has been passed to a function.
    pub is_passed: bool,
}

#[derive(Default)]
pub struct Pointers<'m> {
    /// What each place that was loaded from may hold, if that is known.
    contents: HashMap<Value<'m>, Option<Vec<Value<'m>>>>,
}

impl<'m> Pointers<'m> {
    /// There is none if `pointer` may have several.
    pub fn source(&mut self, pointer: Value<'m>) -> Option<Source<'m>> {
        let (mut pending, mut seen) = (vec![pointer], HashSet::new());
        let (mut base, mut is_indexed) = (None, false);
        while let Some(value) = pending.pop() {
            if !seen.insert(value) {
                continue;
            }
            is_indexed |= value.opcode() == Some(Opcode::LLVMGetElementPtr);
            match self.inputs(value) {
                _ if seen.len() > MAX_STEPS => return None,
                Some(inputs) => pending.extend(inputs),
                None if base.replace(value).is_some() => return None,
                None => {}
            }
        }
        Some(Source {
            base: base?,
            is_indexed,
            is_passed: seen.iter().any(|it| it.as_parameter().is_some()),
        })
    }

    /// The pointers that `value` is made from.
    fn inputs(&mut self, value: Value<'m>) -> Option<Vec<Value<'m>>> {
        if let Some((function, index)) = value.as_parameter() {
            let calls = function.calls();
            let is_copy = function.parameter_attributes(index).has("byval");
            let is_closed =
                function.is_local() && calls.len() == function.users().len() && !is_copy;
            let arguments = calls.iter().map(|call| call.arguments().get(index).copied());
            return arguments.collect::<Option<_>>().filter(|_| is_closed && !calls.is_empty());
        }
        let operands = value.operands();
        match value.opcode()? {
            Opcode::LLVMGetElementPtr | Opcode::LLVMAddrSpaceCast => Some(vec![operands[0]]),
            Opcode::LLVMSelect => Some(operands[1..].to_vec()),
            Opcode::LLVMPHI => Some(operands),
            Opcode::LLVMLoad => {
                let place = operands[0].without_casts();
                self.contents.entry(place).or_insert_with(|| stored_in(place)).clone()
            }
            _ => None,
        }
    }
}

/// All that is stored in `place`, if it is a variable of the frame that is only loaded and stored. Without
/// optimisation, every pointer passes through one.
fn stored_in(place: Value) -> Option<Vec<Value>> {
    place.as_instruction()?.as_alloca()?;
    let mut values = Vec::new();
    for user in place.users_through_casts() {
        match user.matches(Opcode::LLVMStore) {
            Some([value, _]) if value.without_casts() != place && value.ty().space().is_some() => {
                values.push(value)
            }
            _ if user.loaded_from().is_some() => {}
            _ if user.as_call().is_some_and(|call| call.calls("llvm.lifetime.")) => {}
            _ => return None,
        }
    }
    Some(values).filter(|values| !values.is_empty())
}
