//! Executes AMD GPU machine code on the host.
