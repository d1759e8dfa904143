//! A slow and obvious interpreter of the model. It shares no code with the compiler.

mod ambiguity;
mod characters;
mod chart;
mod coverage;
mod cyclic;
mod derivation;
mod fragment;
mod language;
mod places;
mod precedence;
mod prefixes;
mod properties;
mod translation;
mod tree;
mod validity;
mod worked_cases;

pub use ambiguity::{alphabet, ambiguous_texts};
pub use characters::{same, BLANKS};
pub use chart::Chart;
pub use coverage::unused_alternatives;
pub use cyclic::Cyclic;
pub use language::ShortTexts;
pub use places::{Place, Places};
pub use prefixes::viable_lengths;
pub use properties::Properties;
pub use translation::{translate, Unspecified};
pub use tree::{parse, Node, Parse};
pub use validity::is_valid_tree;

/// Applies `step` to `value` until nothing changes.
fn settle<T: PartialEq>(mut value: T, step: impl Fn(&T) -> T) -> T {
    loop {
        let next = step(&value);
        if next == value {
            return value;
        }
        value = next;
    }
}
