//! The program's variables, and their elements as the source spells them.

use std::sync::Arc;

/// Where a variable lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Home {
    /// At this address.
    Global(u64),
    Lds,
    Stack,
    /// In a block that the runtime allocates for it.
    Block,
}

#[derive(Debug)]
pub(crate) struct Variable {
    pub home: Home,
    pub bytes: u64,
    pub shape: Arc<Shape>,
}

/// A name, and how the source indexes it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Shape {
    /// It is empty if only `-g` would tell.
    pub name: String,
    pub is_fortran: bool,
    /// 0 if it is unknown.
    pub element_bytes: u64,
    /// The first index and the length of each, as the source orders them. A length of 0 is unknown.
    pub dimensions: Vec<(i64, u64)>,
}

impl Shape {
    /// The name in backticks.
    pub fn quoted(&self) -> Option<String> {
        self.with("")
    }

    /// The element that holds the byte at `offset`, in backticks. Only the slowest index leaves its range.
    pub fn element(&self, offset: i64) -> Option<String> {
        let mut dimensions = self.dimensions.clone();
        if self.is_fortran {
            dimensions.reverse();
        }
        let positive = |count: u64| i64::try_from(count).ok().filter(|&count| count > 0);
        let indices = || {
            let (&(first, _), inner) = dimensions.split_first()?;
            let (mut rest, mut indices) =
                (offset.div_euclid(positive(self.element_bytes)?), Vec::new());
            for &(first, count) in inner.iter().rev() {
                indices.push(first.wrapping_add(rest.rem_euclid(positive(count)?)).to_string());
                rest = rest.div_euclid(positive(count)?);
            }
            indices.push(first.wrapping_add(rest).to_string());
            if self.is_fortran {
                return Some(format!("({})", indices.join(",")));
            }
            indices.reverse();
            Some(format!("[{}]", indices.join("][")))
        };
        self.with(&indices().unwrap_or_default())
    }

    fn with(&self, indices: &str) -> Option<String> {
        let name = code_object::demangle(&self.name).unwrap_or_else(|| self.name.clone());
        (!name.is_empty()).then(|| format!("`{}{indices}`", name.escape_debug()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn elements_are_spelt_as_each_language_does() {
        let shape = |is_fortran, dimensions: &[_]| Shape {
            name: "grid".into(),
            is_fortran,
            element_bytes: 4,
            dimensions: dimensions.to_vec(),
        };
        let (c, fortran) = (shape(false, &[(0, 2), (0, 3)]), shape(true, &[(1, 3), (-1, 2)]));
        for (shape, offset, element) in [
            (&c, 23, "`grid[1][2]`"),
            (&c, 24, "`grid[2][0]`"),
            (&c, -1, "`grid[-1][2]`"),
            (&fortran, 4, "`grid(2,-1)`"),
            (&fortran, 24, "`grid(1,1)`"),
            (&shape(false, &[(0, 2), (0, 0)]), 8, "`grid`"),
            (&shape(false, &[]), 2, "`grid`"),
        ] {
            assert_eq!(shape.element(offset).as_deref(), Some(element));
        }
    }
}
