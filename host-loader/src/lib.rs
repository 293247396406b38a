//! Loads, patches and launches AMD GPU code objects through HSA.
