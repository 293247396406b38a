//! How a type's bytes are divided, and what the source calls each part.

use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    /// Anything without parts, and its size. That is 0 if unknown.
    Scalar(u64),
    /// Also a Fortran array that has a descriptor, which starts with its address.
    Pointer(Box<Type>),
    Array {
        element: Box<Type>,
        shape: Shape,
    },
    Structure {
        bytes: u64,
        members: Arc<[Member]>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// One dimension of C's, and its length if that is known.
    C(Option<u64>),
    /// The lower bound and the length of each of Fortran's dimensions, where they are constant.
    Fortran { dimensions: Vec<(Option<i64>, Option<u64>)>, has_descriptor: bool },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    /// With the `.` or `%` before it. A base class and an anonymous union have none.
    pub name: String,
    pub offset: u64,
    pub layout: Type,
}

impl Member {
    pub fn after(&self, owner: &str) -> String {
        format!("{owner}{}", self.name)
    }
}

impl Type {
    pub fn bytes(&self) -> Option<u64> {
        match self {
            Self::Scalar(bytes) | Self::Structure { bytes, .. } => {
                Some(*bytes).filter(|&bytes| bytes > 0)
            }
            Self::Pointer(_) => Some(8),
            Self::Array { element, shape: Shape::C(length) } => {
                element.bytes()?.checked_mul((*length)?)
            }
            Self::Array { element, shape: Shape::Fortran { dimensions, .. } } => {
                dimensions.iter().try_fold(element.bytes()?, |bytes, it| bytes.checked_mul(it.1?))
            }
        }
    }

    /// The same structure with the padding at its end, which flang leaves out of its size.
    pub fn padded(mut self) -> Self {
        let alignment = self.alignment();
        if let Self::Structure { bytes, .. } = &mut self {
            *bytes = bytes.saturating_add(alignment - 1) / alignment * alignment;
        }
        self
    }

    /// The most that it can need.
    fn alignment(&self) -> u64 {
        match self {
            Self::Scalar(bytes) if bytes.is_power_of_two() => 8.min(*bytes),
            Self::Scalar(_) => 1,
            Self::Pointer(_) => 8,
            Self::Array { element, .. } => element.alignment(),
            Self::Structure { members, .. } => {
                let of =
                    |it: &Member| it.layout.alignment().min(1 << (it.offset | 8).trailing_zeros());
                members.iter().map(of).max().unwrap_or(1)
            }
        }
    }

    pub fn is_pointer(&self) -> bool {
        matches!(self, Self::Pointer(_))
    }

    /// Whether a further index could leave it.
    pub fn has_pointers_as_elements(&self) -> bool {
        matches!(self, Self::Array { element, .. } if element.is_pointer() || element.has_pointers_as_elements())
    }

    pub fn is_described(&self) -> bool {
        matches!(self, Self::Array { shape: Shape::Fortran { has_descriptor: true, .. }, .. })
    }

    /// The same, with each lower bound and length from a Fortran array's descriptor.
    pub fn with_bounds(mut self, bounds: &[(i64, u64)]) -> Self {
        if let Self::Array { shape: Shape::Fortran { dimensions, has_descriptor: true }, .. } =
            &mut self
        {
            for (own, &(lower, length)) in dimensions.iter_mut().zip(bounds) {
                *own = (own.0.or(Some(lower)), Some(length));
            }
        }
        self
    }

    /// What a pointer to it points to.
    pub fn pointed_to(self) -> Self {
        if self.is_described() {
            self
        } else {
            Self::Array { element: self.into(), shape: Shape::C(None) }
        }
    }

    /// What an index on a pointer to it gives.
    pub fn indexed_through_pointer(self) -> Self {
        self.pointed_to().indexed().expect("it is an array")
    }

    pub fn indexed(self) -> Option<Self> {
        if let Self::Array { element, .. } = self { Some(*element) } else { None }
    }

    pub fn member(&self, name: &str) -> Option<Self> {
        let Self::Structure { members, .. } = self else { return None };
        members.iter().find_map(|it| match it.name.get(1..) {
            Some(own) => (own == name).then(|| it.layout.clone()),
            None => it.layout.member(name),
        })
    }

    /// The name of the innermost part at `offset` of an object called `name`. The outermost index may be out of bounds.
    pub fn path(&self, name: String, offset: i64) -> String {
        match self {
            Self::Array { element, shape } => {
                let Some(bytes) = element.bytes() else { return name };
                let (index, rest) =
                    (offset.div_euclid(bytes as i64), offset.rem_euclid(bytes as i64));
                element.path(name + &shape.subscripts(index), rest)
            }
            Self::Structure { members, .. } => {
                let before = members.iter().rev().filter(|it| it.offset as i64 <= offset);
                // Of a union's members, the first is taken.
                before.max_by_key(|it| it.offset).map_or(name.clone(), |it| {
                    it.layout.path(it.after(&name), offset - it.offset as i64)
                })
            }
            Self::Scalar(_) | Self::Pointer(_) => name,
        }
    }
}

impl Shape {
    fn subscripts(&self, mut index: i64) -> String {
        let Self::Fortran { dimensions, .. } = self else { return format!("[{index}]") };
        let (last, mut subscripts) = (dimensions.len().saturating_sub(1), Vec::new());
        for (place, &(lower, length)) in dimensions.iter().enumerate() {
            let length =
                if place == last { Some(i64::MAX) } else { length.map(|it| it.max(1) as i64) };
            // Where the bounds are known only as it runs, it is counted in array element order.
            let (Some(lower), Some(length)) = (lower, length) else {
                return format!("(element {})", index + 1);
            };
            subscripts.push(
                (lower + if place == last { index } else { index.rem_euclid(length) }).to_string(),
            );
            index = index.div_euclid(length);
        }
        format!("({})", subscripts.join(", "))
    }
}

#[test]
fn a_part_is_named_as_each_language_does() {
    let array = |element: Type, shape| Type::Array { element: element.into(), shape };
    let member = |name: &str, offset, layout| Member { name: name.into(), offset, layout };
    let members = [
        member(".n", 0, Type::Scalar(4)),
        member(".v", 8, array(Type::Scalar(8), Shape::C(Some(3)))),
    ];
    let cells = array(Type::Structure { bytes: 32, members: members.into() }, Shape::C(None));
    assert_eq!(
        [64, 56, -32].map(|offset| cells.path("a".into(), offset)),
        ["a[2].n", "a[1].v[2]", "a[-1].n"]
    );
    let members = [member("%x", 0, Type::Scalar(8)), member("%n", 8, Type::Scalar(4))];
    assert_eq!(Type::Structure { bytes: 12, members: members.into() }.padded().bytes(), Some(16));
    let dimensions = vec![(Some(0), Some(10)), (Some(1), None)];
    assert_eq!(
        array(Type::Scalar(4), Shape::Fortran { dimensions, has_descriptor: false })
            .path("m".into(), 4 * 23),
        "m(3, 3)"
    );
}
