//! From an address to the program's variable that is there.

use simulator_machine::{AllocationKind, Launch, Space};

use crate::Shared;
use crate::blocks::{Block, Owner};
use crate::notes::Notes;
use crate::variable::{Home, Shape, Variable};
use crate::wave::WaveChecker;

/// The variables in a launch's LDS, each with its offset.
pub(crate) fn lds_layout<'a>(launch: &Launch, notes: &'a Notes) -> Vec<(u64, &'a Variable)> {
    // The kernel's own come first, since it need not have those that are for any.
    let placed = [&*launch.kernel, "*"]
        .into_iter()
        .flat_map(|kernel| notes.lds.iter().filter(move |it| it.2 == kernel));
    placed.filter_map(|(number, offset, _)| Some((*offset, notes.variables.get(number)?))).collect()
}

/// The offset of `address` in a variable at `start`, if it is in it.
fn offset_in(variable: &Variable, start: u64, address: u64) -> Option<(&Variable, i64)> {
    address
        .checked_sub(start)
        .filter(|&offset| offset < variable.bytes)
        .map(|offset| (variable, offset as i64))
}

impl<'a> Shared<'a> {
    pub fn lds_offset(&self, variable: &Variable) -> Option<u64> {
        self.lds.iter().find(|it| std::ptr::eq(it.1, variable)).map(|it| it.0)
    }

    fn variable_at(&self, space: Space, address: u64) -> Option<(&'a Variable, i64)> {
        if space == Space::Lds {
            return self
                .lds
                .iter()
                .find_map(|&(start, variable)| offset_in(variable, start, address));
        }
        let image = self.launch.image_at(address);
        image.addresses().contains(&address).then_some(())?;
        Notes::of(image).variables.values().find_map(|variable| match variable.home {
            Home::Global(start) => offset_in(variable, start, address),
            _ => None,
        })
    }

    /// The element of a global or of a variable in LDS that is at `address`, in backticks.
    pub fn element_at(&self, space: Space, address: u64) -> Option<String> {
        if let Some((variable, offset)) = self.variable_at(space, address) {
            return variable.shape.element(offset);
        }
        let image = Some(self.launch.image_at(address)).filter(|it| !Notes::of(it).are_present)?;
        let symbol = image.variable_at(address).filter(|_| space == Space::Global)?;
        Shape { name: symbol.name.clone(), ..Shape::default() }.quoted()
    }
}

impl WaveChecker<'_, '_> {
    fn block_at(&self, space: Space, address: u64) -> Option<Block> {
        match space {
            Space::Lds => self.team.blocks.holding(address).cloned(),
            _ => self.shared.records?.heap().blocks.holding(address).cloned(),
        }
    }

    /// The element at `address` of global memory or LDS, in backticks.
    pub fn element_at(&self, space: Space, address: u64) -> Option<String> {
        match self.block_at(space, address) {
            Some(block) => block.object(address).element,
            None => self.shared.element_at(space, address),
        }
    }

    /// Whether `address` holds the program's data. The runtime's own rely on a wave's lanes running in step.
    pub fn is_programs(&self, space: Space, address: u64) -> bool {
        if let Some(block) = self.block_at(space, address) {
            return block.owner != Owner::Runtime;
        }
        let is_heap = self.shared.heap_areas.iter().any(|area| area.contains(&address));
        let launch = self.shared.launch;
        match launch.gpu.memory.find(address).map(|found| found.kind) {
            _ if space == Space::Lds => self.shared.variable_at(space, address).is_some(),
            _ if launch.image_at(address).addresses().contains(&address) => {
                !is_heap && self.shared.variable_at(space, address).is_some()
            }
            // The ports of host calls are there.
            Some(AllocationKind::Host) => false,
            _ => !is_heap,
        }
    }
}
