//! Names that are unique in a program.

use std::cell::Cell;

#[derive(Default)]
pub struct Names(Cell<u32>);

impl Names {
    pub fn fresh(&self, stem: &str) -> String {
        self.0.set(self.0.get() + 1);
        format!("{stem}{}", self.0.get())
    }
}
