//! The dispatch packet and the implicit kernel arguments.
