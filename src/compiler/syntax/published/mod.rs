//! The notations that other people's grammars are published in. Each is a pest grammar for a whole
//! file, and says what its terminals mean. `convert` does the rest for all but ANTLR's.

mod abnf;
mod antlr;
mod convert;
mod gbnf;
mod iso;
mod values;
mod w3c;

pub use abnf::{is_core_rule, CORE_RULES};
pub use convert::{Published, Section};

use super::modes::{Modes, Standard};
use super::source::{Source, Span};

/// Reads the rules in `span` up to its first directive.
pub fn read(source: &Source, span: Span, standard: Standard, modes: Modes) -> Section {
    match standard {
        Standard::Abnf => convert::read::<abnf::Abnf>(source, span, modes),
        Standard::W3c => convert::read::<w3c::W3c>(source, span, modes),
        Standard::Iso => convert::read::<iso::Iso>(source, span, modes),
        Standard::Gbnf => convert::read::<gbnf::Gbnf>(source, span, modes),
        Standard::Antlr => antlr::read(source, span, modes),
    }
}
