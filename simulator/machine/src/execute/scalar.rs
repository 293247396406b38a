//! Scalar arithmetic.

use simulator_isa::instruction::{Scalar, ScalarForm, ScalarOp, sgpr};

use super::Registers;

#[inline(always)]
pub(super) fn execute(registers: &mut Registers, op: &ScalarOp) {
    match op.form {
        ScalarForm::Plain => op.semantics.apply_to_scalars(&mut registers.scalars, &op.wiring),
        ScalarForm::Exec { to, old } => {
            let exec = Scalar::register(sgpr::EXEC, op.semantics.result);
            let to = Scalar::register(to, op.semantics.result);
            let before = registers.read(exec);
            op.semantics.apply_to_scalars(&mut registers.scalars, &op.wiring);
            registers.write(to, if old { before } else { registers.read(exec) });
        }
        ScalarForm::Relative { .. } | ScalarForm::Rounded => rare(registers, op),
    }
}

#[cold]
fn rare(registers: &mut Registers, op: &ScalarOp) {
    let ScalarForm::Relative { source } = op.form else {
        return op.semantics.round_to_scalars(&mut registers.scalars, &op.wiring, registers.mode);
    };
    let mut wiring = op.wiring;
    let register = if source { &mut wiring.registers[0] } else { &mut wiring.destination };
    *register = register.wrapping_add(registers.word(sgpr::M0) as u8) % 128;
    op.semantics.apply_to_scalars(&mut registers.scalars, &wiring);
}
