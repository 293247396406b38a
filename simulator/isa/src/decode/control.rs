//! Scalar instructions that are no arithmetic: branches, waits, barriers, messages and hardware
//! registers.

use gcnrt_abi::processor::Family;

use super::Decoded;
use super::reader::{LITERAL, Reader};
use crate::DecodeError;
use crate::instruction::{
    CachePolicy, Condition, Control, Field, HardwareField, HardwareRegister, Operation,
    PRIVATE_APERTURE, SHARED_APERTURE, Scalar, ScalarForm, ScalarOp, Wait, sgpr,
};
use crate::opcode::{Opcode as O, Shape, Stem, Suffix};
use crate::semantics::{Class, Type};

const TRAP: u32 = 2;
const DEBUG_TRAP: u32 = 3;
const INTERRUPT: u32 = 1;
const DEALLOCATE_VGPRS: u32 = 3;
const GET_DOORBELL: u32 = 0x80;
const GET_REALTIME: u32 = 0x83;
/// The operand code of -1, which names the workgroup's own barrier.
const WORKGROUP_BARRIER: u32 = 193;

pub(super) fn decode(reader: &Reader) -> Decoded<Option<Operation>> {
    let (immediate, source, own) = (reader.field(15, 0), reader.field(7, 0), reader.field(22, 16));
    let destination = reader.register(own);
    let target = reader.next_address().wrapping_add_signed(4 * i64::from(immediate as i16));
    let mode = |shift| {
        let field =
            HardwareField { register: HardwareRegister::Mode, field: Field { shift, bits: 4 } };
        Control::SetRegister(field, Scalar::Constant(immediate.into()))
    };
    let control = match reader.opcode {
        O::SNop
        | O::SSetprio
        | O::SClause
        | O::SDelayAlu
        | O::SInstPrefetch
        | O::SSetInstPrefetchDistance
        | O::SVersion
        | O::SIcacheInv
        | O::SIncperflevel
        | O::SDecperflevel
        | O::STtracedata
        | O::STtracedataImm
        | O::SWakeup
        | O::SWaitAlu
        | O::SWaitcntDepctr
        | O::SWaitcntExpcnt
        | O::SWaitExpcnt
        | O::SWaitSamplecnt
        | O::SWaitBvhcnt => Control::Nop,
        // They are taken only under a debugger.
        O::SCbranchCdbgsys
        | O::SCbranchCdbguser
        | O::SCbranchCdbgsysOrUser
        | O::SCbranchCdbgsysAndUser => Control::Nop,
        O::SEndpgm => Control::End,
        O::SBranch => Control::Branch(Condition::Always, target),
        O::SCbranchScc0 => Control::Branch(Condition::Scc(false), target),
        O::SCbranchScc1 => Control::Branch(Condition::Scc(true), target),
        O::SCbranchVccz => Control::Branch(Condition::Any(sgpr::VCC, false), target),
        O::SCbranchVccnz => Control::Branch(Condition::Any(sgpr::VCC, true), target),
        O::SCbranchExecz => Control::Branch(Condition::Any(sgpr::EXEC, false), target),
        O::SCbranchExecnz => Control::Branch(Condition::Any(sgpr::EXEC, true), target),
        O::SCallB64 => Control::Jump { target: Scalar::Constant(target), link: destination },
        O::SSetpcB64 => {
            Control::Jump { target: reader.scalar(source, Type::U64)?, link: sgpr::DISCARD }
        }
        O::SSwappcB64 => {
            Control::Jump { target: reader.scalar(source, Type::U64)?, link: destination }
        }
        O::SGetpcB64 => {
            let semantics = reader.semantics(Class::Scalar, (Stem::Mov, Suffix::B64))?;
            let sources = [Scalar::Constant(reader.next_address()), Scalar::ZERO, Scalar::ZERO];
            return Ok(Some(Operation::Scalar(ScalarOp::new(
                semantics,
                sources,
                destination,
                ScalarForm::Plain,
            ))));
        }
        O::SBarrier => Control::Barrier { arrive: true, wait: true },
        O::SBarrierSignal if source == WORKGROUP_BARRIER => {
            Control::Barrier { arrive: true, wait: false }
        }
        O::SBarrierWait if immediate as i16 == -1 => Control::Barrier { arrive: false, wait: true },
        O::SSleep => Control::Sleep,
        O::SSleepVar => reader.scalar(source, Type::B32).map(|_| Control::Sleep)?,
        // Without a debugger, its handler returns at once.
        O::STrap if immediate == DEBUG_TRAP => Control::Nop,
        O::STrap if immediate == TRAP && reader.ignores_trap => Control::Nop,
        O::STrap => Control::Trap(immediate as u16),
        O::SSethalt if immediate != 0 => Control::Halt,
        O::SCodeEnd => return Err(reader.illegal()),
        O::SSendmsg if immediate == INTERRUPT => {
            Control::Interrupt { may_abort: reader.ignores_trap }
        }
        O::SSendmsg if immediate == DEALLOCATE_VGPRS && reader.generation >= 11 => Control::Nop,
        O::SSendmsgRtnB32 if source == GET_REALTIME => {
            Control::ReadClock(Scalar::Word(destination))
        }
        O::SSendmsgRtnB64 if source == GET_REALTIME => {
            Control::ReadClock(Scalar::Pair(destination))
        }
        // gfx11 asks for this after a trap, to report it. No queue has a doorbell here.
        O::SSendmsgRtnB32 if source == GET_DOORBELL => Control::GetRegister(
            destination,
            HardwareField { register: HardwareRegister::Constant(0), field: Field::WHOLE },
        ),
        O::SGetregB32 => Control::GetRegister(destination, hardware_field(reader)?),
        O::SSetregB32 => {
            Control::SetRegister(hardware_field(reader)?, reader.scalar(own, Type::B32)?)
        }
        O::SSetregImm32B32 => {
            let value = reader.scalar(LITERAL, Type::B32)?;
            Control::SetRegister(hardware_field(reader)?, value)
        }
        O::SRoundMode => mode(0),
        O::SDenormMode => mode(4),
        O::SSetGprIdxOn => Control::Indexing {
            index: Some(reader.scalar(source, Type::B32)?),
            operands: Some(reader.field(11, 8) as u8),
        },
        O::SSetGprIdxIdx => {
            Control::Indexing { index: Some(reader.scalar(source, Type::B32)?), operands: None }
        }
        O::SSetGprIdxOff => Control::Indexing { index: None, operands: Some(0) },
        _ => return Ok(wait(reader).map(|wait| Operation::Control(Control::Wait(wait)))),
    };
    Ok(Some(Operation::Control(control)))
}

fn wait(reader: &Reader) -> Option<Wait> {
    // A field that is all ones waits for nothing.
    let limit = |count: u32, bits: u32| (count != (1 << bits) - 1).then_some(count as u8);
    let count = |high, low| limit(reader.field(high, low), high - low + 1);
    let split_loads = limit(reader.field(15, 14) << 4 | reader.field(3, 0), 6);
    let none = Wait::default();
    Some(match (reader.opcode, reader.generation) {
        (O::SWaitcnt, 9) => Wait { loads: split_loads, lds: count(11, 8), ..none },
        (O::SWaitcnt, 10) => Wait { loads: split_loads, lds: count(13, 8), ..none },
        (O::SWaitcnt, 11) => Wait { loads: count(15, 10), lds: count(9, 4), ..none },
        (O::SWaitcnt | O::SWaitIdle, _) => {
            Wait { loads: Some(0), stores: Some(0), lds: Some(0), scalar: Some(0) }
        }
        (O::SWaitcntVmcnt | O::SWaitLoadcnt, _) => Wait { loads: count(5, 0), ..none },
        (O::SWaitcntVscnt | O::SWaitStorecnt, _) => Wait { stores: count(5, 0), ..none },
        (O::SWaitcntLgkmcnt | O::SWaitDscnt, _) => Wait { lds: count(5, 0), ..none },
        (O::SWaitKmcnt, _) => Wait { scalar: count(4, 0), ..none },
        (O::SWaitLoadcntDscnt, _) => Wait { loads: count(13, 8), lds: count(5, 0), ..none },
        (O::SWaitStorecntDscnt, _) => Wait { stores: count(13, 8), lds: count(5, 0), ..none },
        _ => return None,
    })
}

fn hardware_field(reader: &Reader) -> Decoded<HardwareField> {
    let register = match (reader.field(5, 0), reader.generation) {
        (1, _) => HardwareRegister::Mode,
        (4, 9) => HardwareRegister::Gfx9Id,
        (23, 10..) => HardwareRegister::Gfx10Id,
        // SH_MEM_BASES has the top 16 bits of both apertures.
        (15, ..=11) => {
            HardwareRegister::Constant((SHARED_APERTURE >> 32 | PRIVATE_APERTURE >> 48) as u32)
        }
        // XCC_ID: the device is one die.
        (20, 9) if reader.family == Family::Gfx94 => HardwareRegister::Constant(0),
        (number @ (20 | 21), 10..) => HardwareRegister::FlatScratch(number == 21),
        (29, 10..) => HardwareRegister::Clock(false),
        (30, 12) => HardwareRegister::Clock(true),
        _ => return Err(DecodeError::Unsupported("this hardware register")),
    };
    let shift = reader.field(10, 6) as u8;
    Ok(HardwareField {
        register,
        field: Field { shift, bits: (reader.field(15, 11) as u8 + 1).min(32 - shift) },
    })
}

/// The scalar memory instructions that load nothing.
pub(super) fn decode_memory(reader: &Reader, destination: u8) -> Decoded<Control> {
    match (reader.opcode, reader.opcode.shape()) {
        (O::SMemtime | O::SMemrealtime, _) => Ok(Control::ReadClock(Scalar::Pair(destination))),
        (
            O::SPrefetchInst
            | O::SPrefetchInstPcRel
            | O::SPrefetchData
            | O::SPrefetchDataPcRel
            | O::SBufferPrefetchData
            | O::SAtcProbe
            | O::SAtcProbeBuffer,
            _,
        ) => Ok(Control::Nop),
        (_, Shape::Cache(effect)) => Ok(Control::Cache(effect, CachePolicy::default())),
        _ => Err(reader.unknown()),
    }
}
