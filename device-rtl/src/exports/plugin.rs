//! What gcnrt's passes call. Objects keep these calls, so the names and signatures must stay.

use crate::arch::{self, grid, wave};
use crate::division::ShortDivisor;
use crate::memory::frame::Frame;
use crate::parallel;
use crate::reduction::array::{self, Descriptor};
use crate::reduction::{self, CombineLanes, List};
use crate::report::{self, Part};
use crate::state::launch::Mode;
use crate::state::team::Context;
use crate::task::{Task, taskloop};
use crate::workshare::team_block;
use core::ffi::{CStr, c_char};

/// [`reduction::GatherWaves`], with the context for its barriers.
type GatherInTeam = unsafe extern "C" fn(List, waves: u32, Context);

export!(
    fn __gcnrt_rank_among_equals(key: *const u8) -> u32 {
        wave::rank_among_equals(key.addr() as u64)
    }

    /// The caller's place among the threads of all teams, which must be of one size.
    fn __gcnrt_grid_thread(context: Context) -> u32 {
        grid::workgroup() * context.team().size + context.team().thread
    }

    fn __gcnrt_grid_threads(context: Context) -> u32 {
        grid::workgroups() * context.team().size
    }

    fn __gcnrt_team_thread(context: Context) -> u32 {
        context.team().thread
    }

    fn __gcnrt_team_threads(context: Context) -> u32 {
        context.team().size
    }

    fn __gcnrt_reduce_array(
        original: *mut Descriptor,
        own: *mut Descriptor,
        spare: *mut Descriptor,
        combine: array::Combine,
        across_teams: i32,
    ) {
        // SAFETY: flang's plugin made the copies and the function from one declaration.
        unsafe { array::reduce(original, own, spare, combine, across_teams != 0) }
    }

    fn __gcnrt_short_quotient(count: u32, divisor: u32) -> u32 {
        ShortDivisor::new(divisor, arch::rough_reciprocal, arch::multiply_add).divide(count)
    }

    /// `gather` is null if the team is one wave.
    fn __gcnrt_reduce_in_team(
        context: Context,
        list: List,
        combine: CombineLanes,
        gather: Option<GatherInTeam>,
    ) -> i32 {
        // SAFETY: the compiler made the functions for the list.
        unsafe {
            reduction::over_threads(
                context,
                list,
                combine,
                gather.map(|gather| move |waves| gather(list, waves, context)),
            )
        }
        .into()
    }

    fn __gcnrt_frame_open(frame: *mut Frame) {
        // SAFETY: the pass has made room for it.
        unsafe { frame.write(Frame::open()) }
    }

    fn __gcnrt_frame_take(frame: &mut Frame, bytes: usize, alignment: usize) -> *mut u8 {
        frame.take(bytes, alignment)
    }

    fn __gcnrt_frame_stack_pointer(frame: &Frame) -> u32 {
        frame.stack_pointer()
    }

    fn __gcnrt_frame_mark(frame: &Frame) -> u32 {
        frame.mark()
    }

    fn __gcnrt_frame_release(frame: &mut Frame, mark: u32) {
        // SAFETY: the scope of those variables has ended.
        unsafe { frame.release(mark) }
    }

    fn __gcnrt_team_allocate(context: Context, bytes: usize) -> *mut u8 {
        team_block::allocate(context, bytes)
    }

    fn __gcnrt_team_free(context: Context, block: *mut u8) {
        // SAFETY: the pass pairs this with the allocation.
        unsafe { team_block::free(context, block) }
    }

    fn __gcnrt_taskloop_is_empty(task: *mut Task, is_empty: i32) {
        // SAFETY: the task's own code calls this.
        unsafe { taskloop::set_empty(task, is_empty != 0) }
    }

    /// Comes before a region with `num_threads(strict: threads)`. Both texts are C strings.
    fn __gcnrt_require_threads(
        context: Context,
        condition: i32,
        threads: u32,
        severity: i32,
        place: *const c_char,
        message: *const c_char,
    ) {
        let size = parallel::size_for(context, threads);
        if condition != 0 && size < threads {
            // Outside a region, every thread of an SPMD kernel is here on behalf of one.
            let speaks =
                context.is_in_region() || grid::thread() == Mode::current().initial_thread();
            // SAFETY: the pass passes C strings.
            let [place, message] = unsafe { [CStr::from_ptr(place), CStr::from_ptr(message)] };
            report_shortfall(place, [threads, size], message, severity != super::WARNING, speaks);
        }
    }
);

#[cold]
#[unsafe(link_section = "llvm:noinline norecurse")]
fn report_shortfall(
    place: &CStr,
    [asked, size]: [u32; 2],
    message: &CStr,
    is_fatal: bool,
    speaks: bool,
) {
    let parts = [
        Part::Text(if is_fatal { "error: " } else { "gcnrt: warning: " }),
        Part::Bytes(place.to_bytes()),
        Part::Text(": num_threads(strict: "),
        Part::Unsigned(asked.into()),
        Part::Text(") cannot be met, since this region can have "),
        Part::Unsigned(size.into()),
        Part::Text(if message.is_empty() { "" } else { ": " }),
        Part::Bytes(message.to_bytes()),
        Part::Text(if is_fatal { "" } else { "\n" }),
    ];
    if is_fatal {
        report::fatal(&parts);
    } else if speaks {
        report::say(&parts);
    }
}
