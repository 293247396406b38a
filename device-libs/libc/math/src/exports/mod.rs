//! The C names. The build makes them weak, so a program's own definition wins. Single precision is computed in double.

mod complex;
mod real;
