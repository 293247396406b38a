//! Attributes executed instructions to functions and lines.

use std::collections::HashMap;
use std::ops::AddAssign;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use rustc_hash::FxHashMap;
use simulator_machine::{BasicBlock, Launch, Listener};
use simulator_timing::{Cost, Costs};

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

/// Remembers where each image's instructions came from, so that each is looked up once.
#[derive(Debug, Default)]
pub(crate) struct Symboliser(Mutex<Vec<(Weak<Image>, Sources)>>);

#[derive(Debug, Default)]
struct Sources {
    locations: Vec<Location>,
    /// The place of each in `locations`.
    places: HashMap<Location, usize>,
    /// That of the instruction at each address.
    instructions: FxHashMap<u64, usize>,
}

impl Sources {
    fn of(&mut self, image: &Image, address: u64) -> usize {
        *self.instructions.entry(address).or_insert_with(|| {
            *self.places.entry(image.locate(address).swap_remove(0)).or_insert_with_key(
                |location| {
                    self.locations.push(location.clone());
                    self.locations.len() - 1
                },
            )
        })
    }
}

impl Symboliser {
    /// The profile of a launch, most instructions first.
    pub fn entries(&self, launch: &Launch, profiler: &Profiler) -> Vec<ProfileEntry> {
        let instructions = profiler.0.iter().flat_map(|(&start, &runs)| {
            let block = launch.image_at(start).code().block(start);
            block.into_iter().flat_map(|it| &it.instructions).map(move |it| (it.address, runs))
        });
        let entry = |(location, instructions)| ProfileEntry { location, instructions };
        let mut entries = Vec::from_iter(self.sums(launch, instructions).into_iter().map(entry));
        entries.sort_by(|a, b| {
            b.instructions.cmp(&a.instructions).then_with(|| a.location.cmp(&b.location))
        });
        entries
    }

    pub fn costs(&self, launch: &Launch, costs: &Costs) -> Vec<(Location, Cost)> {
        self.sums(launch, costs.by_address.iter().map(|(&address, &cost)| (address, cost)))
    }

    /// Adds up the figures of the instructions at these addresses.
    fn sums<T: Default + AddAssign>(
        &self,
        launch: &Launch,
        figures: impl Iterator<Item = (u64, T)>,
    ) -> Vec<(Location, T)> {
        let mut images = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        images.retain(|(image, _)| image.strong_count() > 0);
        let mut sums = FxHashMap::<(usize, usize), T>::default();
        for (address, figure) in figures {
            let image = launch.image_at(address);
            let known = images.iter().position(|(other, _)| other.as_ptr() == Arc::as_ptr(image));
            let index = known.unwrap_or_else(|| {
                images.push((Arc::downgrade(image), Sources::default()));
                images.len() - 1
            });
            *sums.entry((index, images[index].1.of(image, address))).or_default() += figure;
        }
        sums.into_iter()
            .map(|((index, place), sum)| (images[index].1.locations[place].clone(), sum))
            .collect()
    }
}
