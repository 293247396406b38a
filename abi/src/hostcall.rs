//! The buffers through which device code calls the host.
