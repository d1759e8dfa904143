//! What every part of the generated code is written with.

use super::data::Data;
use super::names::Names;
use super::parser::Placement;
use super::program::Program;

pub struct Emitter<'a> {
    pub program: &'a Program,
    pub names: Names,
    pub data: Data,
    /// For each parser.
    pub placements: Vec<Placement>,
}
