// The waves beyond the first 192 threads end without coming to the barrier.
KERNEL reverse(u64 *out) {
  SHARED u32 lds[192];
  if (__builtin_amdgcn_readfirstlane(THREAD) >= 192) return;
  lds[THREAD] = THREAD;
  BARRIER();
  out[THREAD] = lds[191 - THREAD];
}

KERNEL meet_then_lock(struct { u64 arrived, lock, entries, order; } *state, u64 teams) {
  __atomic_fetch_add(&state->arrived, 1, __ATOMIC_RELAXED);
  while (__atomic_load_n(&state->arrived, __ATOMIC_RELAXED) < teams) {}
  while (__atomic_exchange_n(&state->lock, 1, __ATOMIC_ACQUIRE)) {}
  state->entries++;
  state->order = state->order * 31 + TEAM;
  __atomic_store_n(&state->lock, 0, __ATOMIC_RELEASE);
}

// Waits for the flag; unless `ticks` is 0, for that long at most.
KERNEL wait(u64 *flag, u64 ticks) {
  u64 start = __builtin_readsteadycounter();
  while (!__atomic_load_n(flag, __ATOMIC_ACQUIRE)) {
    if (ticks && __builtin_readsteadycounter() - start > ticks) return;
    __builtin_amdgcn_s_sleep(1);
  }
}

// For a grid of 11 by 7 by 5 work-items in groups of 4 by 3 by 2.
KERNEL mark(u64 *out) {
  u32 x = __builtin_amdgcn_workgroup_id_x() * 4 + __builtin_amdgcn_workitem_id_x();
  u32 y = __builtin_amdgcn_workgroup_id_y() * 3 + __builtin_amdgcn_workitem_id_y();
  u32 z = __builtin_amdgcn_workgroup_id_z() * 2 + __builtin_amdgcn_workitem_id_z();
  __atomic_fetch_add(&out[(z * 7 + y) * 11 + x], 1, __ATOMIC_RELAXED);
}

NOINLINE static void recurse(u64 depth) {
  volatile u64 frame[4] = {depth};
  if (depth) recurse(depth - 1);
  frame[3] = frame[0];
}

KERNEL descend(u64 depth) { recurse(depth); }

// Works, waits for so many ticks, waits for the flag for as many, and records the time after each.
KERNEL timed(u64 *times, u64 *flag, u64 ticks) {
  recurse(20);
  u64 start = times[0] = __builtin_readsteadycounter();
  while (__builtin_readsteadycounter() - start < ticks) __builtin_amdgcn_s_sleep(1);
  start = times[1] = __builtin_readsteadycounter();
  while (!__atomic_load_n(flag, __ATOMIC_ACQUIRE) && __builtin_readsteadycounter() - start < ticks)
    __builtin_amdgcn_s_sleep(1);
  times[2] = __builtin_readsteadycounter();
}

// Twenty times, waits for so many ticks and then works for so many steps.
KERNEL wait_and_work(u64 ticks, u64 steps) {
#pragma nounroll
  for (int round = 0; round < 20; round++) {
    u64 start = __builtin_readsteadycounter();
    while (__builtin_readsteadycounter() - start < ticks) __builtin_amdgcn_s_sleep(1);
#pragma nounroll
    for (u64 step = 0; step < steps; step++) __asm__ volatile("s_nop 0");
  }
}
