//! Translation by derivation: finds how a text was derived, and fills in its outputs.

mod chart;
mod output;

pub use chart::Chart;
pub use output::Assembler;
