//! Programs that answer standard input, as the bundled judges and the `bnfkiln` command do.
//!
//! [`judge`] runs a job with an [`Input`] and an [`Output`], and exits with the right status.
//! [`translate`] and [`expand`] are two ready jobs, and a job of your own takes lines from
//! the input:
//!
//! ```no_run
//! use bnfkiln::console::judge;
//! use bnfkiln::grammars::json::{Matcher, Symbol};
//!
//! judge("is-json", "1.0", "Says whether each line is JSON.", |input, output| {
//!     let mut matcher = Matcher::new();
//!     while let Some(line) = input.next_line(output)? {
//!         let is_json = matcher.matches(Symbol::START, line.text())?;
//!         output.write(if is_json { "valid\n" } else { "invalid\n" })?;
//!     }
//!     Ok(())
//! })
//! ```

mod caret;
mod expand;
mod failure;
mod input;
mod line;
mod matching;
mod names;
mod output;
mod parsing;
mod program;
mod translate;
mod whole;
mod width;

pub use caret::caret;
pub use expand::expand;
pub use failure::Failure;
pub use input::Input;
pub use line::{Line, Lines};
pub use output::Output;
pub use program::judge;
pub use translate::translate;

#[doc(hidden)]
pub use {
    crate::runtime::text::{Place, Places},
    matching::{explain_each_line, match_each_line},
    names::{nearest, LenientNames},
    parsing::{parse_each_line, Parsed, Parsing, ShowTree},
    program::run_program,
    whole::{explain_whole, match_whole, parse_whole, translate_whole},
};
