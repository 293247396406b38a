//! Reads AMDHSA and AMDPAL code objects and the containers around them.
