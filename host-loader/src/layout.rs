//! The bytes of the `repr(C)` structures that the device reads.

/// The bytes of a structure with the listed fields, and zeros for the others and for padding.
macro_rules! bytes_of {
    ($value:expr => $type:ty { $($field:ident),* }) => {{
        let value: $type = $value;
        let mut bytes = vec![0u8; size_of::<$type>()];
        $(
            let field = bytemuck::bytes_of(&value.$field);
            bytes[std::mem::offset_of!($type, $field)..][..field.len()].copy_from_slice(field);
        )*
        bytes
    }};
}
pub(crate) use bytes_of;

/// Sets the field at `offset` of a structure whose layout is known only at run time.
pub(crate) fn put(structure: &mut [u8], offset: usize, value: impl bytemuck::Pod) {
    let field = bytemuck::bytes_of(&value);
    structure[offset..][..field.len()].copy_from_slice(field);
}
