//! Attributes executed instructions to functions and lines.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use rustc_hash::FxHashMap;
use simulator_machine::{BasicBlock, Launch, Listener};

use crate::{Image, Location, ProfileEntry};

/// How often the basic block at each address ran.
#[derive(Default)]
pub(crate) struct Profiler(FxHashMap<u64, u64>);

impl Profiler {
    pub fn merge(&mut self, other: Self) {
        other.0.into_iter().for_each(|(start, runs)| *self.0.entry(start).or_default() += runs);
    }
}

impl Listener for Profiler {
    #[inline]
    fn retired(&mut self, block: &BasicBlock) {
        *self.0.entry(block.start).or_default() += 1;
    }
}

/// Remembers where each image's basic blocks came from, so that each is looked up once.
#[derive(Debug, Default)]
pub(crate) struct Symboliser(Mutex<Vec<(Weak<Image>, Sources)>>);

#[derive(Debug, Default)]
struct Sources {
    locations: Vec<Location>,
    /// The place of each in `locations`.
    places: HashMap<Location, usize>,
    /// For the basic block at each address, the place of each instruction's location.
    blocks: FxHashMap<u64, Vec<usize>>,
}

impl Sources {
    fn of(&mut self, image: &Image, start: u64) -> &[usize] {
        self.blocks.entry(start).or_insert_with(|| {
            let instructions =
                image.code().block(start).into_iter().flat_map(|it| &it.instructions);
            let place = |location| {
                *self.places.entry(location).or_insert_with_key(|location| {
                    self.locations.push(location.clone());
                    self.locations.len() - 1
                })
            };
            instructions.map(|it| image.locate(it.address).swap_remove(0)).map(place).collect()
        })
    }
}

impl Symboliser {
    /// The profile of a launch, most instructions first.
    pub fn entries(&self, launch: &Launch, profiler: &Profiler) -> Vec<ProfileEntry> {
        let images = launch.images.iter();
        let mut entries =
            Vec::from_iter(images.flat_map(|image| self.entries_in(launch, image, profiler)));
        entries.sort_by(|a, b| {
            b.instructions.cmp(&a.instructions).then_with(|| a.location.cmp(&b.location))
        });
        entries
    }

    fn entries_in(
        &self,
        launch: &Launch,
        image: &Arc<Image>,
        profiler: &Profiler,
    ) -> Vec<ProfileEntry> {
        let mut images = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        images.retain(|(image, _)| image.strong_count() > 0);
        let known = images.iter().position(|(other, _)| other.as_ptr() == Arc::as_ptr(image));
        let (_, sources) = match known {
            Some(index) => &mut images[index],
            None => images.push_mut((Arc::downgrade(image), Sources::default())),
        };
        let mut sums = FxHashMap::<usize, u64>::default();
        for (&start, runs) in
            profiler.0.iter().filter(|it| Arc::ptr_eq(launch.image_at(*it.0), image))
        {
            sources
                .of(image, start)
                .iter()
                .for_each(|&place| *sums.entry(place).or_default() += runs);
        }
        let entry = |(place, instructions): (usize, u64)| ProfileEntry {
            location: sources.locations[place].clone(),
            instructions,
        };
        sums.into_iter().map(entry).collect()
    }
}
