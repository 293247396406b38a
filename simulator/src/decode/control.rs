//! Scalar instructions that are no arithmetic: branches, waits, barriers, messages and hardware
//! registers.

use gcnrt_abi::processor::Family;

use super::Decoded;
use super::reader::{LITERAL, Reader};
use crate::FaultKind;
use crate::instruction::{
    CachePolicy, Condition, Control, Field, HardwareField, HardwareRegister, Operation,
    PRIVATE_APERTURE, SHARED_APERTURE, Scalar, ScalarForm, ScalarOp, Wait, sgpr,
};
use crate::meaning::{Type, Variant};

const DEBUG_TRAP: u32 = 3;
const INTERRUPT: u32 = 1;
const DEALLOCATE_VGPRS: u32 = 3;
const GET_DOORBELL: u32 = 0x80;
const GET_REALTIME: u32 = 0x83;
/// The operand code of -1, which names the workgroup's own barrier.
const WORKGROUP_BARRIER: u32 = 193;

pub(super) fn decode(reader: &Reader, name: &str) -> Decoded<Option<Operation>> {
    let (immediate, source, own) = (reader.field(15, 0), reader.field(7, 0), reader.field(22, 16));
    let destination = reader.register(own);
    let target = reader.next_address().wrapping_add_signed(4 * i64::from(immediate as i16));
    let mode = |shift| {
        let field =
            HardwareField { register: HardwareRegister::Mode, field: Field { shift, bits: 4 } };
        Control::SetRegister(field, Scalar::Constant(immediate.into()))
    };
    let control = match &name[2..] {
        "nop"
        | "setprio"
        | "clause"
        | "delay_alu"
        | "inst_prefetch"
        | "set_inst_prefetch_distance"
        | "version"
        | "icache_inv"
        | "incperflevel"
        | "decperflevel"
        | "ttracedata"
        | "ttracedata_imm"
        | "wakeup"
        | "wait_alu"
        | "waitcnt_depctr"
        | "waitcnt_expcnt"
        | "wait_expcnt"
        | "wait_samplecnt"
        | "wait_bvhcnt" => Control::Nop,
        "endpgm" => Control::End,
        "branch" => Control::Branch(Condition::Always, target),
        "cbranch_scc0" => Control::Branch(Condition::Scc(false), target),
        "cbranch_scc1" => Control::Branch(Condition::Scc(true), target),
        "cbranch_vccz" => Control::Branch(Condition::Any(sgpr::VCC, false), target),
        "cbranch_vccnz" => Control::Branch(Condition::Any(sgpr::VCC, true), target),
        "cbranch_execz" => Control::Branch(Condition::Any(sgpr::EXEC, false), target),
        "cbranch_execnz" => Control::Branch(Condition::Any(sgpr::EXEC, true), target),
        "call_b64" => Control::Jump { target: Scalar::Constant(target), link: destination },
        "setpc_b64" => {
            Control::Jump { target: reader.scalar(source, Type::U64)?, link: sgpr::DISCARD }
        }
        "swappc_b64" => {
            Control::Jump { target: reader.scalar(source, Type::U64)?, link: destination }
        }
        "getpc_b64" => {
            let meaning = reader.meaning("s_mov_b64", Variant::default())?;
            let sources = [Scalar::Constant(reader.next_address()), Scalar::ZERO, Scalar::ZERO];
            return Ok(Some(Operation::Scalar(ScalarOp::new(
                meaning,
                sources,
                destination,
                ScalarForm::Plain,
            ))));
        }
        "barrier" => Control::Barrier { arrive: true, wait: true },
        "barrier_signal" if source == WORKGROUP_BARRIER => {
            Control::Barrier { arrive: true, wait: false }
        }
        "barrier_wait" if immediate as i16 == -1 => Control::Barrier { arrive: false, wait: true },
        "sleep" => Control::Sleep,
        "sleep_var" => reader.scalar(source, Type::B32).map(|_| Control::Sleep)?,
        // Without a debugger, its handler returns at once.
        "trap" if immediate == DEBUG_TRAP => Control::Nop,
        "trap" => return Err(FaultKind::Trap(immediate as u16)),
        "sethalt" if immediate != 0 => return Err(FaultKind::Halt),
        "code_end" => return Err(reader.illegal()),
        // A host that polls needs no interrupt.
        "sendmsg" if immediate == INTERRUPT => Control::Nop,
        "sendmsg" if immediate == DEALLOCATE_VGPRS && reader.generation >= 11 => Control::Nop,
        "sendmsg_rtn_b32" if source == GET_REALTIME => {
            Control::ReadClock(Scalar::Word(destination))
        }
        "sendmsg_rtn_b64" if source == GET_REALTIME => {
            Control::ReadClock(Scalar::Pair(destination))
        }
        // gfx11 asks for this after a trap, to report it. No queue has a doorbell here.
        "sendmsg_rtn_b32" if source == GET_DOORBELL => Control::GetRegister(
            destination,
            HardwareField { register: HardwareRegister::Constant(0), field: Field::WHOLE },
        ),
        "getreg_b32" => Control::GetRegister(destination, hardware_field(reader)?),
        "setreg_b32" => {
            Control::SetRegister(hardware_field(reader)?, reader.scalar(own, Type::B32)?)
        }
        "setreg_imm32_b32" => {
            let value = reader.scalar(LITERAL, Type::B32)?;
            Control::SetRegister(hardware_field(reader)?, value)
        }
        "round_mode" => mode(0),
        "denorm_mode" => mode(4),
        "set_gpr_idx_on" => Control::Indexing {
            index: Some(reader.scalar(source, Type::B32)?),
            operands: Some(reader.field(11, 8) as u8),
        },
        "set_gpr_idx_idx" => {
            Control::Indexing { index: Some(reader.scalar(source, Type::B32)?), operands: None }
        }
        "set_gpr_idx_off" => Control::Indexing { index: None, operands: Some(0) },
        other => return Ok(wait(reader, other).map(|wait| Operation::Control(Control::Wait(wait)))),
    };
    Ok(Some(Operation::Control(control)))
}

fn wait(reader: &Reader, name: &str) -> Option<Wait> {
    // A field that is all ones waits for nothing.
    let limit = |count: u32, bits: u32| (count != (1 << bits) - 1).then_some(count as u8);
    let count = |high, low| limit(reader.field(high, low), high - low + 1);
    let split_loads = limit(reader.field(15, 14) << 4 | reader.field(3, 0), 6);
    let none = Wait::default();
    Some(match (name, reader.generation) {
        ("waitcnt", 9) => Wait { loads: split_loads, lds: count(11, 8), ..none },
        ("waitcnt", 10) => Wait { loads: split_loads, lds: count(13, 8), ..none },
        ("waitcnt", 11) => Wait { loads: count(15, 10), lds: count(9, 4), ..none },
        ("waitcnt" | "wait_idle", _) => {
            Wait { loads: Some(0), stores: Some(0), lds: Some(0), scalar: Some(0) }
        }
        ("waitcnt_vmcnt" | "wait_loadcnt", _) => Wait { loads: count(5, 0), ..none },
        ("waitcnt_vscnt" | "wait_storecnt", _) => Wait { stores: count(5, 0), ..none },
        ("waitcnt_lgkmcnt" | "wait_dscnt", _) => Wait { lds: count(5, 0), ..none },
        ("wait_kmcnt", _) => Wait { scalar: count(4, 0), ..none },
        ("wait_loadcnt_dscnt", _) => Wait { loads: count(13, 8), lds: count(5, 0), ..none },
        ("wait_storecnt_dscnt", _) => Wait { stores: count(13, 8), lds: count(5, 0), ..none },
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
        _ => return Err(FaultKind::Unsupported("this hardware register")),
    };
    let shift = reader.field(10, 6) as u8;
    Ok(HardwareField {
        register,
        field: Field { shift, bits: (reader.field(15, 11) as u8 + 1).min(32 - shift) },
    })
}

/// The scalar memory instructions that load nothing.
pub(super) fn decode_memory(reader: &Reader, name: &str, destination: u8) -> Decoded<Control> {
    match &name[2..] {
        "memtime" | "memrealtime" => Ok(Control::ReadClock(Scalar::Pair(destination))),
        "dcache_inv" | "dcache_inv_vol" | "dcache_wb" | "dcache_wb_vol" | "gl1_inv" => {
            Ok(Control::Cache(CachePolicy::default()))
        }
        other if other.contains("prefetch") => Ok(Control::Nop),
        _ => Err(reader.unknown()),
    }
}
