//! Where a thread is in its launch.
//!
//! A launch is a grid of teams, each of the same number of threads, along up to three axes. The
//! functions here count over all of them, with x running fastest. [`Axis`] looks at one.

use crate::sys;

/// One dimension of a launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axis {
    /// The dimension along which neighbouring lanes lie.
    X,
    /// The second dimension.
    Y,
    /// The third dimension.
    Z,
}

impl Axis {
    /// This thread's position in its team.
    #[inline]
    pub fn thread(self) -> u32 {
        sys::ompx_thread_id(self as i32)
    }

    /// The threads in a team.
    #[inline]
    pub fn threads(self) -> u32 {
        sys::ompx_block_dim(self as i32)
    }

    /// This team's position in the launch.
    #[inline]
    pub fn team(self) -> u32 {
        sys::ompx_block_id(self as i32)
    }

    /// The teams in the launch.
    #[inline]
    pub fn teams(self) -> u32 {
        sys::ompx_grid_dim(self as i32)
    }

    /// This thread's position in the launch.
    #[inline]
    pub fn global_thread(self) -> u32 {
        self.team() * self.threads() + self.thread()
    }

    /// The threads in the launch.
    #[inline]
    pub fn global_threads(self) -> u32 {
        self.teams() * self.threads()
    }
}

#[inline]
fn flatten(position: impl Fn(Axis) -> u32, extent: impl Fn(Axis) -> u32) -> usize {
    let step = |outer: usize, axis| outer * extent(axis) as usize + position(axis) as usize;
    step(step(position(Axis::Z) as usize, Axis::Y), Axis::X)
}

#[inline]
fn volume(extent: impl Fn(Axis) -> u32) -> usize {
    extent(Axis::X) as usize * extent(Axis::Y) as usize * extent(Axis::Z) as usize
}

/// This thread's number in its team.
#[inline]
pub fn thread() -> usize {
    flatten(Axis::thread, Axis::threads)
}

/// The threads in a team: at most 1024.
#[inline]
pub fn threads() -> usize {
    volume(Axis::threads)
}

/// This team's number.
#[inline]
pub fn team() -> usize {
    flatten(Axis::team, Axis::teams)
}

/// The teams in the launch.
#[inline]
pub fn teams() -> usize {
    volume(Axis::teams)
}

/// This thread's number in the launch. With a thread for each pixel of a picture, that is
/// `y * width + x`.
#[inline]
pub fn global_thread() -> usize {
    flatten(Axis::global_thread, Axis::global_threads)
}

/// The threads in the launch.
#[inline]
pub fn global_threads() -> usize {
    volume(Axis::global_threads)
}

/// This thread's share of `0..len`: its [`global_thread`] number, and from there on in steps of
/// [`global_threads`]. Neighbouring lanes get neighbouring indices, so their accesses coalesce.
#[inline]
pub fn indices(len: usize) -> Indices {
    Indices { next: global_thread(), step: global_threads(), len }
}

/// The iterator of [`indices`].
#[derive(Clone, Debug)]
pub struct Indices {
    next: usize,
    step: usize,
    len: usize,
}

impl Iterator for Indices {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        let index = self.next;
        self.next = index.saturating_add(self.step);
        (index < self.len).then_some(index)
    }
}
