//! The C and C++ libraries' names. The build makes them weak, so a program's own definition wins.

mod atomic;
mod complex;
mod cxx;
mod host;
mod members;
mod stdio;
mod stdlib;
mod string;

use c_text::string::text;
