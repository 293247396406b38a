//! Wave operations, with every lane active and with scattered ones.

use gcnrt_device::{grid, kernel, wave};

use crate::support::{affine, audit};

#[kernel]
fn rust_wave() {
    let lanes = wave::size().min(grid::threads() - (grid::thread() - wave::lane()));
    for (step, first) in [(1, 0), (3, 0), (3, 1), (40, 20)] {
        let chosen = || (0..lanes).filter(|lane| lane % step == first);
        if wave::lane() % step == first {
            among(chosen);
        }
    }
    audit::passed(grid::global_threads());
}

/// `lanes` lists the active lanes.
fn among<I: DoubleEndedIterator<Item = usize>>(lanes: impl Fn() -> I) {
    let (me, first, last) = (wave::lane(), lanes().next().unwrap(), lanes().next_back().unwrap());
    assert_eq!(wave::active(), lanes().map(|lane| 1 << lane).sum());
    assert_eq!((wave::is_first(), wave::first(me)), (me == first, first));
    assert!(wave::any(me == last) && !wave::any(me > last));
    assert_eq!(wave::all(me == last), first == last);

    // A value of no whole number of words, from the far end of the wave.
    let value = |lane: usize| [lane as u16, 7, !(lane as u16)];
    let mirror = first + last - me;
    assert!(wave::shuffle(value(me), mirror) == value(mirror));

    let expected = lanes().map(affine::map).reduce(affine::then).unwrap();
    assert!(wave::reduce(affine::map(me), affine::then) == expected);
}
