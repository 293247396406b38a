//! Variables: their shapes, and the ways to declare them.

use super::types::Type;

#[derive(Clone, Copy)]
pub struct Dimension {
    pub lower: i64,
    pub extent: u32,
}

impl Dimension {
    pub fn upper(self) -> i64 {
        self.lower + i64::from(self.extent) - 1
    }

    /// What a declaration has before the upper bound.
    fn lower_part(self) -> String {
        if self.lower == 1 { String::new() } else { format!("{}:", self.lower) }
    }

    /// A subscript in bounds, from an integer primary that is not negative.
    pub fn subscript(self, value: &str) -> String {
        match self.lower {
            0 => format!("mod({value}, {})", self.extent),
            lower => format!("{lower} + mod({value}, {})", self.extent),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Storage {
    Fixed,
    /// Its size is known only at run time.
    Automatic,
    /// A dummy argument.
    AssumedShape,
    Allocatable,
    Pointer,
}

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub ty: Type,
    /// None for a scalar.
    pub shape: Vec<Dimension>,
    pub storage: Storage,
}

impl Variable {
    pub fn scalar(name: impl Into<String>, ty: Type) -> Self {
        Self { name: name.into(), ty, shape: Vec::new(), storage: Storage::Fixed }
    }

    pub fn stored(&self, storage: Storage) -> Self {
        Self { storage, ..self.clone() }
    }

    /// The name, with a subscript for each dimension.
    pub fn at(&self, mut subscript: impl FnMut(usize, Dimension) -> String) -> String {
        let subscripts = self.shape.iter().enumerate().map(|(n, &it)| subscript(n, it));
        match Vec::from_iter(subscripts).join(", ") {
            list if list.is_empty() => self.name.clone(),
            list => format!("{}({list})", self.name),
        }
    }

    pub fn declaration(&self) -> String {
        let (attribute, entity) = match self.storage {
            Storage::Fixed => ("", self.with_bounds("")),
            Storage::Automatic => ("", self.with_bounds(" * one")),
            Storage::AssumedShape => {
                ("", self.at(|_, it| it.lower_part() + if it.lower == 1 { ":" } else { "" }))
            }
            Storage::Allocatable => (", allocatable", self.at(|_, _| ":".into())),
            Storage::Pointer => (", pointer", self.at(|_, _| ":".into())),
        };
        format!("{}{attribute} :: {entity}", self.ty)
    }

    pub fn allocation(&self) -> Option<String> {
        matches!(self.storage, Storage::Allocatable | Storage::Pointer)
            .then(|| format!("allocate({})", self.with_bounds(" * one")))
    }

    fn with_bounds(&self, factor: &str) -> String {
        self.at(|_, it| format!("{}{}{factor}", it.lower_part(), it.upper()))
    }
}

pub fn names(variables: &[Variable]) -> Vec<String> {
    variables.iter().map(|variable| variable.name.clone()).collect()
}
