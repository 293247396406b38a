//! The list.

use crate::{Erratum, Remedy, Tool};

macro_rules! errata {
    ($($constant:ident $name:literal $tool:ident $versions:tt $fault:literal $remedy:ident $outcome:literal;)+) => {
        $(
            #[doc = $fault]
            pub const $constant: Erratum = Erratum {
                name: $name,
                tool: Tool::$tool,
                versions: &$versions,
                fault: $fault,
                remedy: Remedy::$remedy,
                outcome: $outcome,
            };
        )+
        /// Every erratum.
        pub const ALL: &[&Erratum] = &[$(&$constant),+];
    };
}

errata! {
    DEBUG_NOALIAS "debug-noalias" Clang [22, 23]
        "With `-g`, a region's shared variables are marked `noalias`, so optimised threads miss each other's writes"
        Pass "The attribute is taken off";
    FALSE_NORECURSE "false-norecurse" Clang [22, 23]
        "Every region is marked `norecurse`, so a recursion through one gets a stack of one frame"
        Pass "The attribute is taken off the functions that lie on a cycle of calls";
    LASTPRIVATE "lastprivate" Clang [22, 23]
        "`lastprivate` on `distribute parallel for` gives each thread its own copy of the team's variable"
        Pass "The thread that ran the last iteration writes the original. Without the plugin, the runtime picks that thread for the default schedule only";
    FUSED_REDUCTION "fused-reduction" Clang [23]
        "`distribute parallel for` with a reduction loses `lastprivate` values, and misses or repeats iterations if its teams differ in size"
        Pass "In those cases each team gets one block of the loop";
    LOST_LOOP "lost-loop" Clang [23]
        "A `target teams loop` with a reduction, whose body calls a function, gets no loop. The body runs once in each team"
        Pass "The loop is written out";
    LASTPRIVATE_SCALAR "lastprivate-scalar" Clang [22, 23]
        "A combined `target` construct does not map a scalar that `lastprivate` or `linear` names, so its last value is lost"
        Pass "It is mapped. With `nowait`, or for a pointer, there is a warning instead: name the variable in `map(tofrom: ...)` too";
    SLANTED_COUNTER "slanted-counter" Clang [22, 23]
        "Under `collapse`, a `lastprivate` counter that starts from an outer one gets a wrong last value, on the host too"
        Diagnostic "A warning. Work the value out after the loop";
    SIMD_ARRAYS "simd-arrays" Clang [22, 23]
        "The lanes of a `simd` loop share one copy of a private or reduction array, and lose updates"
        Pass "The vectoriser is not told that such a loop's iterations are independent";
    COUNTER_OVERFLOW "counter-overflow" Clang [22, 23]
        "A loop's counter overflows if the loop ends within one round of chunks of its type's largest value"
        Pass "The loop ends before the counter would pass its last iteration";
    SCAN "scan" Clang [22, 23]
        "A scan gets a buffer for each thread, ignores its variable's first value, calls a `log2` that does not link, and runs wild with fewer than two iterations"
        Pass "The team shares one buffer from the heap, which starts with the variable. A type with its own assignment gets a warning instead, and a `declare target` variable an error. Over an array, clang writes invalid IR: scan a struct";
    RUN_TIME_REDUCTION "run-time-reduction" Clang [22, 23]
        "A reduction over an array or section of run-time length is invalid IR"
        Pass "The threads add their copies one at a time, under a lock. A constant length is much faster";
    SHUFFLE_OVERRUN "shuffle-overrun" Clang [22, 23]
        "A reduction over a struct or an array whose size is no multiple of 4 writes past its copy, and gives wrong results"
        Pass "The store is narrowed";
    GATHER_TAIL "gather-tail" Clang [22, 23]
        "A reduction over a struct or an array of 3 bytes, or of more than 4 and no multiple of 4, keeps only the first wave's last bytes"
        Pass "Each piece is moved from its own place";
    STACK_CAPTURE "stack-capture" Clang [22, 23]
        "A temporary, or a team's private array or struct, stays on the main thread's stack, where its regions cannot read it"
        Pass "It becomes a shared variable";
    STRICT_THREADS "strict-threads" Clang [22, 23]
        "`num_threads(strict: n)` is ignored, with its `severity` and `message`"
        Pass "They are read from the host's IR, and checked before the region. clang still warns that it ignores the modifier. Code with no version for the host has no trace of them: `device_type(nohost)`, or all under `-fopenmp-offload-mandatory`";
    ALLOCATE_GLOBAL "allocate-global" Clang [22, 23]
        "A local variable that `allocate` names becomes one global for all threads and teams, which for `omp_const_mem_alloc` cannot be written"
        Pass "Each call of the function gets its own. With `omp_pteam_mem_alloc` each team has one, in LDS";
    ALLOCATE_ALIGN "allocate-align" Clang [22, 23]
        "`align` in `allocate` is ignored"
        Pass "It is read from the host's IR, with the same limit as `strict-threads`";
    REVERSED_TASKLOOP "reversed-taskloop" Clang [22, 23]
        "A `taskloop` whose bounds are the wrong way round can look like billions of iterations"
        Pass "The first task says that the loop is empty";
    LOCK_TURNS "lock-turns" Clang [22, 23]
        "All lanes of a wave call `omp_set_lock` together, so one can wait for another that cannot run"
        Pass "Where set and unset bracket a region of one function, lanes that want the same lock take turns";
    HOST_ADDRESSES "host-addresses" Clang [22, 23]
        "A virtual call on an object that the host built, or a call through the host's pointer to an `indirect` function, uses the host's address"
        Pass "The address is translated. clang lists a class, with its bases and members, only if `map` on `target` or `target data` names a plain variable of it. A call on another class faults; the link warns if the image has no class at all";
    STRIDED_UPDATE "strided-update" Clang [22, 23]
        "`target update` of a strided section crashes the host if its length is known only at run time, and copies other elements if it has a lower bound or contiguous rows"
        Pass "The host's IR describes the section in a way that libomptarget reads rightly";
    CONSTANT_MAPPED_BACK "constant-mapped-back" Clang [22]
        "A constant that a target region names, such as `std::nothrow`, is copied back to read-only memory, and the host crashes"
        Pass "It is only copied to the device";
    ALLOCATE_VLA "allocate-vla" Clang [22, 23]
        "A variable-length array that `allocate` names gets one element"
        Diagnostic "An error. Leave the array out of `allocate`, or use `omp_alloc`";
    OWN_ALLOCATOR "own-allocator" Clang [22, 23]
        "A program's own allocator in `allocate` is ignored, and leaves no trace in the device's IR"
        Diagnostic "A warning. Use `align`, or `omp_alloc` with an allocator that was made on the device";
    DEVICE_CAPTURES "device-captures" Clang [22, 23]
        "If a macro or a `metadirective` has a region use other variables on the device than on the host, or in another order, the kernel gets the wrong arguments. If only the host's code has `teams`, the whole region runs once for each team"
        Pass "Such a kernel gets one team. Variables are paired by name. Of those that only the device uses, the host passes a number, and what a `map` names. Any other is an error, as is one under `nowait`, in a host's parallel region, or whose name is used twice in the function. Start such a region with `(void)NAME;`";
    TASK_PRIVATES "task-privates" Clang [23]
        "A task or a `taskloop` that has a private variable faults: an address on the stack is passed where a flat one is taken"
        Pass "The address is converted";
    TASK_STATICS "task-statics" Clang [22, 23]
        "A task does not capture a mapped variable of static storage. It gets another copy of a function's `static`, and one of file scope is undefined at the link"
        Diagnostic "A warning for the first. Name the variable in the task's `shared` clause";
    THREAD_LOCALS "thread-locals" Clang [22, 23]
        "A task reduction of run-time length keeps that length in a thread-local variable, on which the code generator crashes"
        Diagnostic "An error at the link. Use a constant length";
    DEBUG_VLA "debug-vla" Clang [22, 23]
        "With `-g`, it crashes on a variable-length array that is passed on or shared, and on a scan of run-time length"
        Driver "`gcnrt cc` and `c++` compile the file again with only line tables for the device, and warn. In other builds, add `-Xarch_device -gline-tables-only`";
    REDUCTION_CRASH "reduction-crash" Clang [22, 23]
        "Before any pass runs, it crashes on a reduction over a section of a global array, and without `-g` on one of run-time length across teams that have a sequential part. With clang 23 the first may instead leave a symbol undefined, and the second crashes with `-g` too"
        Left "Use a local pointer to the array, and a constant length or a combined construct";
    CANCELLATION "cancellation" Clang [22, 23]
        "`cancel` is paired with the plain barrier, and nothing carries `OMP_CANCELLATION` to a device"
        Left "Cancellation is off, as OpenMP allows, so every construct runs to its end and the barriers match";

    GUARDED_CALLEE "guarded-callee" Optimiser [22, 23]
        "The rewrite to SPMD leaves a function's stores to thread 0 for all its callers, also for those that pass a variable of each thread's own"
        Pass "A kernel stays generic while its sequential part calls such a function";
    EARLY_GUARD "early-guard" Optimiser [22, 23]
        "In a kernel that it rewrote as SPMD, thread 0 does the sequential part's stores while slower waves still read the old values, and may branch differently"
        Pass "A barrier comes before those stores too";
    UNGUARDED_COPIES "unguarded-copies" Optimiser [22, 23]
        "In such a kernel every thread does the sequential part's `memcpy`, `memmove`, `memset` and assignments of structs"
        Pass "Thread 0 does them, between two barriers";
    HALF_SPMD "half-spmd" Optimiser [22, 23]
        "After 256 rounds of analysis it gives up, but leaves the kernel marked SPMD, so every thread runs the sequential part"
        Pass "It gets 65,536 rounds. A kernel on which it still gives up is refused";
    STALE_INPUTS "stale-inputs" Optimiser [22]
        "At the link it makes a function ask for its thread's number, although the compiler has noted that the function needs none"
        Pass "Those notes are dropped, and the link makes them anew";
    GUARDED_RUNTIME "guarded-runtime" Optimiser [22, 23]
        "The rewrite to SPMD reaches into the runtime's heap, locks and ICVs, where a thread acts as itself"
        Runtime "Those call a marker that rules the rewrite out";
    REGIONS_IN_TASKS "regions-in-tasks" Optimiser [22, 23]
        "It does not look for parallel regions inside tasks, and may send the workers home"
        Runtime "A region inside a task gets one thread";
    RECURSIVE_FORK "recursive-fork" Optimiser [22]
        "It lists every region as a callee of the fork. With nested regions that makes the fork recursive, and its stack overflows"
        Runtime "The callee is hidden from it in kernels that may nest";
    BARRIER_FENCES "barrier-fences" Optimiser [22, 23]
        "It deletes the fences beside a barrier, one of which invalidates a cache if a Radeon's team spans two compute units"
        Driver "clang gets `-mcumode`, which keeps each team on one. flang has no such flag, so a pass gives its functions the feature";
    LOST_PROGRESS "lost-progress" Optimiser [22, 23]
        "If a dynamic or ordered loop asks for its chunks in one place, as at `-Oz` and in Fortran, it can drop what the runtime stores in the loop's variables for the next call. The first chunk then runs for ever"
        Pass "The variable is hidden from it";
    STALE_OFFSETS "stale-offsets" Optimiser [22, 23]
        "A pointer that starts from another one in a loop is taken to point where it did in the first round. Nested loops over a string or an array then read one element for all"
        Pass "While it runs, such a pointer has an offset that it cannot know";
    WRAPPER_WARNING "wrapper-warning" Optimiser [22, 23]
        "It leaves a copy of a region's `_wrapper` that nothing calls, and lld warns that the copy uses LDS"
        Driver "The link drops that warning";

    DYNAMIC_ALLOCA "dynamic-alloca" Llc [22, 23]
        "A variable-length array or `alloca` gets a wrong address on gfx90a and gfx10, and takes a wave's worth of stack on later processors"
        Pass "It comes from the stack while that has room, and else from the heap";
    HOISTED_PHI "hoisted-phi" Llc [22]
        "A value that takes no instruction, such as a truncation, is lost where divergent branches meet by more than two ways (llvm-project pull 183792)"
        Pass "The value is pinned to its block";
    STALE_SELECT "stale-select" Llc [22, 23]
        "A select reads a stale condition if a branch tests the same comparison of a uniform value in a vector register (llvm-project pull 215829)"
        Pass "The branch tests a ballot";
    MERGED_JOINS "merged-joins" Llc [22, 23]
        "It merges the ends of nested divergent branches, and may then reload a spilled register between them, for the inner branch's lanes only"
        Pass "The merging is switched off";
    WRITE_BACK_WAIT "write-back-wait" Llc [22]
        "A release does not wait for its write-back of the cache on gfx90a, gfx942 and gfx950, if no other access is in flight"
        Pass "The wait is written out";
    ODD_FRAME_OFFSETS "odd-frame-offsets" Llc [22, 23]
        "On gfx942 and later, it can spoil the address of a stack variable that lies at an odd offset, and a carry beside it"
        Pass "Every stack variable is aligned to two bytes";
    FRAME_CARRIES "frame-carries" Llc [22, 23]
        "On gfx942 and later, it can lose a carry when it adds a negative offset to the flat address of a stack variable"
        Pass "The address is put in a register first";
    SATURATED_INTEGERS "saturated-integers" Llc [22]
        "It cannot convert to a 128-bit integer with saturation, as Fortran's `int(x, 16)` and Rust's `as i128` do"
        Pass "The conversion is written out";
    CLAMPED_INTEGERS "clamped-integers" Llc [23]
        "Before gfx11, a `float` that is converted and clamped to 16 signed bits always becomes 32767, as in Fortran's `int(x, 2)` and Rust's `as i16`. From a 16-bit float to 64 bits, it saturates at 32"
        Pass "The first is converted to 32 bits and then clamped, and the second goes through `float`";
    DIRECTED_ROUNDING "directed-rounding" Llc [22, 23]
        "Its `nearbyint` ignores the rounding mode, so Fortran's `ieee_int` and `ieee_rint` always round to the nearest"
        Pass "In a file that sets the mode, they choose by it";
    LEVEL_0_CODEGEN "level-0-codegen" Llc [22, 23]
        "At level 0 it loses scalar registers that it spilled in a loop (llvm-project pull 186348), and crashes on some large frames"
        Driver "A link at `-O0` gets `--lto-CGO1`";
    REGISTER_HALVES "register-halves" Llc [23]
        "Since gfx11, it crashes on `high << 16 | other`, or takes the wrong half of `other`, if `high` has 16 bits and `other` is the same in all lanes"
        Pass "Each 16-bit value has a whole register";
    MASKED_DIVISION "masked-division" Llc [23]
        "It crashes on what the vectoriser makes of an integer division that only some iterations of a `simd` loop reach"
        Pass "The others divide by 1";
    CROWDED_REGISTERS "crowded-registers" Llc [23]
        "At level 1 too, it crashes on an unoptimised function that has dozens of arguments or of nested branches"
        Pass "It may optimise a function that has more than 24 of both together";
    LONG_DOUBLE_MOVES "long-double-moves" Llc [22, 23]
        "A copy of a `long double` moves only four bytes"
        Pass "It is copied as an integer";
    WIDE_ATOMICS "wide-atomics" Llc [22, 23]
        "It has no atomic operations on 16 bytes, such as an `_Atomic __int128` or `_Atomic double complex` needs"
        Pass "They call the `__atomic_*` library";
    WIDE_FLOATS "wide-floats" Llc [22, 23]
        "Arithmetic on `long double` or `__float128` crashes it, and a `long double` argument or result is cut short. libstdc++'s real distributions in `<random>` have some"
        Diagnostic "An error at the link, if any is left after optimisation. Use `double`";

    MAPPER_COUNTS "mapper-counts" Libomptarget [22, 23]
        "It does not count the references to an object that has a mapper, as flang's derived types do. The object stays present for ever, and a variable that later has its address is not copied"
        Pass "The mapper starts with a component that is ignored";
    LAST_IMAGE_SERVED "last-image-served" Libomptarget [22, 23]
        "It serves the host calls of only the image that it loaded last. If a program and a shared library both print or allocate on the device, one of them waits in vain"
        Pass "The images share the last one's port, through code that the link adds";
    PACKED_FIRSTPRIVATES "packed-firstprivates" Libomptarget [22, 23]
        "It packs a region's `firstprivate` arrays, structures and complex numbers of up to 1024 bytes into a buffer. If an earlier copy is still under way, it reads that buffer after freeing it. Only AMD's own HSA runtime shows it"
        Driver "The link adds code that has each copied by itself";
    FORKED_CHILD "forked-child" Libomptarget [22, 23]
        "On AMD's own HSA runtime, a child of `fork` crashes as it exits, and in any construct that uses a device"
        Driver "The link adds code that lets a child exit, and stops it with a message at such a construct";
    DEVICELESS_CALLBACK "deviceless-callback" Libomptarget [23]
        "On a machine with no GPU, it crashes as any Fortran program starts"
        Driver "The link adds code that leaves out the call at fault";
    TEARDOWN_LEAKS "teardown-leaks" Libomptarget [22, 23]
        "It leaks memory as it shuts down, so every program fails under `-fsanitize=address`"
        Driver "The link adds code that has the sanitizer look for leaks just before";

    FLANG_COMPLEX_ATOMICS "flang-complex-atomics" Flang [22, 23]
        "An atomic update of a `complex(8)` changes only its real part, on the host too. On the device, any atomic access to a complex number faults"
        Pass "The library gets the right size and addresses";
    FLANG_CRITICAL "flang-critical" Flang [22, 23]
        "`critical` lets a whole wave in at once"
        Pass "The lanes take turns";
    FLANG_SEQUENTIAL_PART "flang-sequential-part" Flang [22, 23]
        "It leaves a sequential part's variables on one thread's stack, guards none of its stores, and makes no wrapper for the workers. flang 23 moves them, but frees them out of order, so that they overwrite each other"
        Pass "Kernels and regions get the shape that clang gives them. Without the pass, one thread runs that part and each region in it; with flang 23 all take part, and results can be wrong";
    FLANG_GENERIC_KERNELS "flang-generic-kernels" Flang [22]
        "The optimiser's rewrites of its generic kernels give each thread its own variables, or crash"
        Driver "Both rewrites are switched off if an object lacks the pass above";
    FLANG_SPMD_STATEMENTS "flang-spmd-statements" Flang [22, 23]
        "It marks a kernel as SPMD although statements surround its `parallel do`, or the threads share a firstprivate variable. Each thread then runs those, and has its own. flang 23 has only the second"
        Mlir "The kernel is generic";
    FLANG_REPEATED_LOOP "flang-repeated-loop" Flang [23]
        "It makes a plain `distribute` of a `teams loop` that has a call or an inner `loop`, but marks the kernel as SPMD. Every thread of a team then runs each iteration"
        Mlir "The kernel is generic";
    FLANG_DATA_DEPEND "flang-data-depend" Flang [22, 23]
        "It cannot compile `depend` on `target update`, `target enter data` or `target exit data`"
        Mlir "The thread waits for those tasks and then copies, also with `nowait`";
    FLANG_CONSTANT_IF "flang-constant-if" Flang [23]
        "On the host, it defers a task whose `if` is the constant `.false.`, so the thread goes on before the tasks that it depends on have ended"
        Mlir "The condition is not shown as a constant";
    FLANG_SIMD_COUNTER "flang-simd-counter" Flang [22, 23]
        "In a device's procedure, a `simd` loop that passes its counter on does not compile. The counter has a wrong value after the loop, with flang 23 also in `target`. There, if a clause names it, the threads share it"
        Mlir "Each thread has its own, and the last iteration sets the variable. It does so under `private` too, which looks the same in MLIR. A counter that is a pointer or allocatable gets a warning";
    FLANG_LATE_HELPERS "flang-late-helpers" Flang [23]
        "It empties the helpers that it writes for the device's code, so `i**n` does not compile, and `workshare` does not hand its temporaries to other threads"
        Mlir "They are marked as the device's first";
    FLANG_TRIP_COUNT "flang-trip-count" Flang [22]
        "It crashes on `target teams` that has statements beside its one `distribute`"
        Mlir "The host does not count that loop's iterations";
    FLANG_SCHEDULE "flang-schedule" Flang [22, 23]
        "It drops `schedule`, `dist_schedule` and `ordered`"
        Mlir "They are handed on to a pass, which writes the loop";
    FLANG_LOOP_BARRIER "flang-loop-barrier" Flang [22, 23]
        "It drops the barrier at the end of `do`"
        Mlir "The barrier is added";
    FLANG_SECTIONS "flang-sections" Flang [22, 23]
        "It cannot compile `sections` for a device"
        Mlir "They become a loop";
    FLANG_ARRAY_REDUCTION "flang-array-reduction" Flang [22, 23]
        "A reduction over an array faults or gives wrong sums, and one of run-time size does not compile"
        Mlir "The reduction is written out, with the runtime's help";
    FLANG_TEAMS_REDUCTION "flang-teams-reduction" Flang [22]
        "It reduces across teams each time that a `distribute` ends"
        Mlir "That happens once, at the end of `teams`";
    FLANG_STRAY_LINES "flang-stray-lines" Flang [22, 23]
        "With `-g`, some calls have no line, and a reduction's helper has the lines of another function. An optimised link then crashes"
        Pass "Calls get a line, and the helper none";
    FLANG_STOP_LINES "flang-stop-lines" Flang [22, 23]
        "`error stop` does not say where it is"
        Mlir "The device prints its file and line first";
    FLANG_MAP_NAMES "flang-map-names" Flang [22, 23]
        "A variable that no clause names is `unknown` in libomptarget's messages and in a checked run's"
        Mlir "It gets its name";
    FLANG_COPYPRIVATE "flang-copyprivate" Flang [22, 23]
        "It drops the whole of a `single` that has `copyprivate`. `workshare` hands other threads the address of a variable on the stack"
        Pass "The construct is kept in MLIR, and the variable is moved";
    FLANG_TASKS "flang-tasks" Flang [22, 23]
        "For a device, it crashes on `task`, `cancel`, `taskloop`, and `linear` on `do`. It makes a mapped variable firstprivate in a task"
        Mlir "A task runs in its place, and `cancel` does nothing. The rest is refused with the line";
    FLANG_COMPONENT_BOUNDS "flang-component-bounds" Flang [22, 23]
        "For a component of fixed shape whose lower bounds are not 1, it maps a descriptor on the host's stack"
        Mlir "The component itself is mapped";
    FLANG_COPIED_RESULTS "flang-copied-results" Flang [22, 23]
        "It does not copy back a variable that `do concurrent` reduces, or a string that no clause maps. Of a short string it passes one character"
        Mlir "They are mapped. So is what `teams` reduces under a separate `target`, with a warning, since OpenMP discards that";
    FLANG_CONCURRENT_REDUCTIONS "flang-concurrent-reductions" Flang [22]
        "In `do concurrent`, all of a file's `min`, `max`, `iand`, `ior` and `ieor` reductions of one type use the first one's operator. It crashes if `reduction` has the same operator and type"
        Mlir "Each clause has its own";
    FLANG_CONCURRENT_RESULTS "flang-concurrent-results" Flang [22, 23]
        "A scalar that one iteration of `do concurrent` assigns is lost"
        Mlir "It is copied back";
    FLANG_WIDE_SCALARS "flang-wide-scalars" Flang [22, 23]
        "`do concurrent` gets only half of a `complex(8)` or an `integer(16)`"
        Mlir "It gets the address";
    FLANG_HOST_TYPES "flang-host-types" Flang [22, 23]
        "A mapped array of derived type is described by the host's tables, so copying it on the device faults"
        Mlir "An assignment's right side gets the device's description";
    FLANG_REDUCED_SECTIONS "flang-reduced-sections" Flang [22, 23]
        "For a reduction over a section, it maps the section and reduces the whole array"
        Mlir "The whole array is mapped";
    FLANG_OPTIONAL_DUMMIES "flang-optional-dummies" Flang [22, 23]
        "A region that names an absent optional argument faults, even under `if (present(...))`"
        Mlir "The region is told whether it is present";
    FLANG_SCATTERED_ARRAYS "flang-scattered-arrays" Flang [22, 23]
        "It maps an assumed-shape array or a pointer as if its elements were contiguous"
        Mlir "If they are not, and are not present either, the program stops with the line";
    FLANG_IMPLICIT_MAPPERS "flang-implicit-mappers" Flang [22, 23]
        "Its mappers for derived types copy each component of each element by itself, crash on some nested types, and follow pointers"
        Mlir "A type with no descriptor is copied whole, the crash is avoided, and `target exit data` copies a pointer's target back";
    FLANG_MODULE_VARIABLES "flang-module-variables" Flang [22, 23]
        "A module file does not say which variables are `declare target`, so other files' regions miss the device's copies"
        Mlir "A file `NAME.mod.gcnrt` beside it says so";
    FLANG_WHOLE_OBJECTS "flang-whole-objects" Flang [22, 23]
        "A region that uses an object's allocatable component cannot reach its other components, under unified shared memory too"
        Mlir "The whole object is mapped";
    FLANG_SHARED_GLOBALS "flang-shared-globals" Flang [22, 23]
        "A procedure misses a `declare target link` variable. Under unified shared memory, so does all device code with any `declare target` variable"
        Mlir "They follow the pointer that libomptarget sets. An allocatable that is `link` is refused";
    FLANG_MAP_ORDER "flang-map-order" Flang [22]
        "With `map(alloc: a) map(to: a)`, nothing is copied"
        Mlir "Each map of the variable gets the directions of all";
    FLANG_SECTION_OFFSETS "flang-section-offsets" Flang [22, 23]
        "It maps the wrong elements for a section such as `a(:, j, k)`, if the array's shape is not fixed, and for any section of an array of strings"
        Mlir "The offset comes from the array's extents";
    FLANG_SECTION_UPDATES "flang-section-updates" Flang [22, 23]
        "`target update` of a section such as `a(i, :)` copies one contiguous block"
        Mlir "Each contiguous run is copied by itself";
    FLANG_DISTRIBUTED_SCALARS "flang-distributed-scalars" Flang [22, 23]
        "In `target teams workdistribute`, it computes `f = minval(a)` on the host, which lacks what the construct has assigned to `a`"
        Mlir "Refused with the line";
    FLANG_STRIDES "flang-strides" Flang [22, 23]
        "It drops the stride in `target update from(a(::2))`. With both bounds it prints an error, and then writes a wrong program"
        Mlir "Refused with the line: the stride is in none of its IR";
}
