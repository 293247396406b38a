//! How the firmware asks ROCr for a launch's scratch memory, and gives it back.
//!
//! The simulator keeps stacks of its own. It asks all the same, since ROCr may refuse, and may wait for the scratch's return.

use gcnrt_abi::processor::WaveSize;
use simulator::machine::Launch;
use simulator_system::Failure;
use simulator_system::packets::{Queue as _, nap};

use crate::queue::{PROPERTIES, Queue};

// Offsets in `amd_queue_t`. A queue has a main area of scratch, and perhaps another for small grids.
const CAPABILITIES: u64 = 40;
const MAIN_LANE_BYTES: u64 = 176;
const MAIN_LAST_USE: u64 = 184;
const INACTIVE_SIGNAL: u64 = 192;
const OTHER_LAST_USE: u64 = 208;
const OTHER_GRID_LIMITS: u64 = 232;
const OTHER_LANE_BYTES: u64 = 244;

const CAN_GIVE_BACK: u64 = 1;
const USE_ONCE: u64 = 1 << 4;

// What the firmware can say.
const NEED_FOR_WAVE64: u64 = 1;
const NEED_FOR_WAVE32: u64 = 0x400;
const DONE_WITH_IT: u64 = 0x200;

impl Queue {
    fn field(&self, offset: u64) -> Result<u64, Failure> {
        Ok(self.memory().load(self.address() + offset, 4)?)
    }

    /// Returns whether ROCr has given it.
    pub fn obtain_scratch(&self, launch: &Launch) -> Result<bool, Failure> {
        let wave = launch.descriptor.wave();
        // ROCr counts in lanes of a wave of 64.
        let bytes =
            (u64::from(launch.packet.private_segment_size) * u64::from(wave.lanes())).div_ceil(64);
        if bytes == 0 {
            return Ok(true);
        }
        self.memory().update(self.address() + CAPABILITIES, false, |it| it | CAN_GIVE_BACK)?;
        loop {
            let mut fits_other = bytes <= self.field(OTHER_LANE_BYTES)?;
            for (axis, size) in (0..).zip(launch.packet.grid_size) {
                fits_other &= u64::from(size) <= self.field(OTHER_GRID_LIMITS + 4 * axis)?;
            }
            if fits_other || bytes <= self.field(MAIN_LANE_BYTES)? {
                let last_use = if fits_other { OTHER_LAST_USE } else { MAIN_LAST_USE };
                self.memory().update(self.address() + last_use, true, |_| launch.request.id)?;
                return Ok(true);
            }
            if !self.tell(if wave == WaveSize::Wave32 {
                NEED_FOR_WAVE32
            } else {
                NEED_FOR_WAVE64
            })? {
                return Ok(false);
            }
        }
    }

    /// Gives back scratch that was lent for one launch.
    pub fn release_scratch(&self) -> Result<(), Failure> {
        let is_lent = || Ok::<_, Failure>(self.field(PROPERTIES)? & USE_ONCE != 0);
        if is_lent()? && self.tell(DONE_WITH_IT)? {
            while is_lent()? && !self.is_stopped() {
                nap(1);
            }
        }
        Ok(())
    }

    /// Waits for ROCr's answer, and returns whether the queue may go on.
    fn tell(&self, code: u64) -> Result<bool, Failure> {
        let signal = self.memory().load(self.address() + INACTIVE_SIGNAL, 8)?;
        self.signal(signal, |_| code)?;
        while !self.is_stopped() {
            match self.load(signal)? {
                0 => return Ok(true),
                -1 => break,
                _ => nap(2),
            }
        }
        Ok(false)
    }
}
