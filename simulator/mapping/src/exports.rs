//! The C boundary: functions that come before libomptarget's, and the one that `--check-host` has programs call.

use std::ffi::{CStr, c_char, c_int, c_void};

use gcnrt_abi::offload::{Binary, KernelArguments, Maps};

use crate::construct::{Construct, Direction, Item};
use crate::libomptarget::{self, Array, DataFunction, Place, REAL};
use crate::operation::{Kind, Operation};
use crate::threads::UnderWay;
use crate::{construct, copies, host, is_checked, places, region, table, tasks};

/// # Safety
///
/// `text` is null or a C string.
unsafe fn text(text: *const c_char) -> String {
    if text.is_null() {
        String::new()
    } else {
        // SAFETY: as promised.
        unsafe { CStr::from_ptr(text) }.to_string_lossy().into()
    }
}

/// # Safety
///
/// These are what the compiler passes to libomptarget.
unsafe fn describe(
    place: *const Place,
    region: u64,
    device: i32,
    maps: &Maps,
    is_deferred: bool,
) -> Construct {
    // SAFETY: as promised.
    unsafe {
        let described = |index| match !maps.names.is_null() && index < maps.count as usize {
            true => text(*maps.names.add(index)),
            false => String::new(),
        };
        let item = |index| {
            let [base, start, bytes, kind] =
                [maps.bases, maps.starts, maps.sizes, maps.kinds].map(|it| *it.add(index));
            let has_mapper = !maps.mappers.is_null() && !(*maps.mappers.add(index)).is_null();
            Item::new(base, start, bytes, kind, places::name(&described(index)), has_mapper)
        };
        let own = place.as_ref().map(|place| text(place.text)).unwrap_or_default();
        let line = places::of_construct(&own, &described(0), region);
        Construct::new(
            line,
            place.addr() as u64,
            device,
            is_deferred,
            (0..maps.count as usize).map(item).collect(),
        )
    }
}

/// # Safety
///
/// As for [`describe`].
unsafe fn call(function: DataFunction, place: *const Place, device: i64, maps: &Maps) {
    let Maps { count, bases, starts, sizes, kinds, names, mappers, .. } = *maps;
    // SAFETY: as promised.
    unsafe { function(place, device, count as i32, bases, starts, sizes, kinds, names, mappers) }
}

fn start(is_deferred: bool) -> Option<UnderWay> {
    (is_checked() && !is_deferred).then(UnderWay::start)
}

fn end(under_way: Option<UnderWay>, operation: Operation) {
    under_way.into_iter().for_each(|it| it.end(&operation));
    tasks::record(operation);
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __tgt_register_lib(binary: &Binary) {
    // SAFETY: it is the program's own call, and an entry's name is a C string.
    unsafe {
        (REAL.register)(binary);
        for region in binary.entries().iter().filter(|entry| entry.bytes == 0) {
            places::add_region(region.address, &text(region.name));
        }
        if is_checked() {
            let globals =
                binary.entries().iter().filter(|entry| entry.flags == 0 && entry.bytes > 0);
            table::register(globals.map(|it| (text(it.name), it.address..it.address + it.bytes)));
        }
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __tgt_unregister_lib(binary: &Binary) {
    // SAFETY: it is the program's own call.
    unsafe { (REAL.unregister)(binary) };
    if is_checked() {
        table::unregister(binary.entries().iter().map(|entry| entry.address));
    }
}

/// A checked region is run as if a `target data` with the same maps were round it, so that they can be looked up before
/// and after the kernel. With `nowait` it is in a task already, and now ends before that does.
#[unsafe(no_mangle)]
unsafe extern "C" fn __tgt_target_kernel(
    place: *const Place,
    number: i64,
    teams: i32,
    threads: i32,
    kernel: *const c_void,
    arguments: *mut KernelArguments,
) -> c_int {
    const NOWAIT: u64 = 1;
    // SAFETY: these are the program's own arguments, and libomptarget ignores the private ones in a data construct.
    unsafe {
        let launch = |arguments| (REAL.kernel)(place, number, teams, threads, kernel, arguments);
        let KernelArguments { maps, flags, .. } = *arguments;
        let under_way = start(flags & NOWAIT != 0);
        let Some(device) =
            libomptarget::device(number).filter(|_| !simulator_report::process::is_forked())
        else {
            return launch(arguments);
        };
        let mut construct =
            describe(place, kernel.addr() as u64, device, &maps, flags & NOWAIT != 0);
        let _copies = copies::Scope::of(&construct);
        let mut blocking = KernelArguments { flags: flags & !NOWAIT, ..*arguments };
        if !is_checked() {
            // What is copied back must be recorded after the kernel.
            let arguments = if copies::are_recorded() && flags & NOWAIT != 0 {
                &raw mut blocking
            } else {
                arguments
            };
            return region::run(construct, || launch(arguments)).0;
        }
        construct.run(Direction::Enter, || call(REAL.begin, place, number, &maps));
        let (status, mut construct) = region::run(construct, || launch(&raw mut blocking));
        construct.run(Direction::Exit, || call(REAL.end, place, number, &maps));
        end(under_way, Operation::of(construct, Kind::Region));
        status
    }
}

macro_rules! data_constructs {
    ($($name:ident $direction:ident $real:ident $is_deferred:literal,)*) => {$(
        /// The forms with `nowait` have more parameters, which libomptarget ignores.
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name(
            place: *const Place, number: i64, count: i32, bases: Array, starts: Array, sizes: Array, kinds: Array,
            names: *const *const c_char, mappers: *const *const c_void,
        ) {
            let maps = Maps { version: 0, count: count as u32, bases, starts, sizes, kinds, names, mappers };
            // SAFETY: these are the program's own arguments.
            unsafe {
                let under_way = start($is_deferred);
                let pass_on = || call(REAL.$real, place, number, &maps);
                let is_followed = is_checked() || copies::are_recorded();
                let Some(device) = is_followed.then(|| libomptarget::device(number)).flatten() else { return pass_on() };
                let mut construct = describe(place, 0, device, &maps, $is_deferred);
                let _copies = copies::Scope::of(&construct);
                if !is_checked() {
                    return pass_on();
                }
                construct.run(Direction::$direction, pass_on);
                end(under_way, Operation::of(construct, Kind::Copy));
            }
        }
    )*};
}
data_constructs! {
    __tgt_target_data_begin_mapper Enter begin false,
    __tgt_target_data_end_mapper Exit end false,
    __tgt_target_data_update_mapper Update update false,
    __tgt_target_data_begin_nowait_mapper Enter begin true,
    __tgt_target_data_end_nowait_mapper Exit end true,
    __tgt_target_data_update_nowait_mapper Update update true,
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __tgt_push_mapper_component(
    handle: *mut c_void,
    base: u64,
    start: u64,
    bytes: u64,
    kind: u64,
    name: *const c_char,
) {
    // SAFETY: it is the mapper's own call, whose name is null or a C string.
    unsafe {
        let item = || Item::new(base, start, bytes, kind, places::name(&text(name)), false);
        construct::add_component(item);
        copies::add_component(base, item);
        (REAL.push_component)(handle, base, start, bytes, kind, name);
    }
}

#[unsafe(no_mangle)]
extern "C" fn omp_target_alloc(bytes: usize, device: c_int) -> u64 {
    let address = (REAL.allocate)(bytes, device);
    if is_checked() && address != 0 && device >= 0 && libomptarget::device(device.into()).is_some()
    {
        table::allocated(address..address + bytes as u64, device);
    }
    address
}

#[unsafe(no_mangle)]
unsafe extern "C" fn omp_target_free(address: u64, device: c_int) {
    // SAFETY: the program has freed each of these, and only once.
    let free = |(address, device)| unsafe { (REAL.free)(address, device) };
    if is_checked() {
        table::freed(address, device).into_iter().for_each(free)
    } else {
        free((address, device))
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn omp_target_memcpy(
    to: u64,
    from: u64,
    bytes: usize,
    to_offset: usize,
    from_offset: usize,
    to_device: c_int,
    from_device: c_int,
) -> c_int {
    let range = |start: u64, offset: usize| {
        start.wrapping_add(offset as u64)..start.wrapping_add(offset.wrapping_add(bytes) as u64)
    };
    if is_checked()
        && ![range(to, to_offset), range(from, from_offset)].into_iter().all(table::may_copy)
    {
        return -1;
    }
    // SAFETY: it is the program's own call.
    let status =
        unsafe { (REAL.copy)(to, from, bytes, to_offset, from_offset, to_device, from_device) };
    if is_checked() {
        table::overwritten(range(to, to_offset));
    }
    status
}

#[unsafe(no_mangle)]
unsafe extern "C" fn omp_target_associate_ptr(
    host: u64,
    block: u64,
    bytes: usize,
    offset: usize,
    device: c_int,
) -> c_int {
    // SAFETY: it is the program's own call.
    let status = unsafe { (REAL.associate)(host, block, bytes, offset, device) };
    if is_checked() && status == 0 && bytes > 0 {
        table::associate(host..host + bytes as u64, device, block + offset as u64);
    }
    status
}

#[unsafe(no_mangle)]
extern "C" fn omp_target_disassociate_ptr(host: u64, device: c_int) -> c_int {
    let status = (REAL.disassociate)(host, device);
    if is_checked() && status == 0 {
        table::disassociate(host, device);
    }
    status
}

/// What `--check-host` has the program call before each access. [`gcnrt_abi::offload::HOST_ACCESS`] describes it.
#[unsafe(no_mangle)]
unsafe extern "C" fn __gcnrt_host_access(
    address: u64,
    bytes: u64,
    kind: u32,
    place: *const c_char,
) {
    if is_checked() {
        // SAFETY: the place is a C string.
        let line = || places::line(&unsafe { text(place) });
        host::access(address..address.saturating_add(bytes), kind, line);
    }
}
