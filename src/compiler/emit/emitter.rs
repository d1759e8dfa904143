//! What every part of the generated code is written with.

use super::data::Data;
use super::names::Names;
use super::program::Program;

pub struct Emitter<'a> {
    pub program: &'a Program,
    pub names: Names,
    pub data: Data,
}
