//! Compiles BNF grammars into generators, matchers, parsers and translators at build time.
//!
//! Each `.bnf` file becomes a module with three items: a `Symbol` enum, and aliases
//! of [`Generator`] and [`Matcher`] for it. With `%typed` it also has `ast`. The program holds only state machines
//! made for that grammar, with no rules or parser left at run time.
//!
//! ```
//! use bnfkiln::grammars::postfix::{Generator, Matcher, Symbol};
//!
//! let mut text = Vec::new();
//! Generator::seeded(7).generate(Symbol::START, &mut text)?;
//!
//! let mut matcher = Matcher::new();
//! assert!(matcher.matches(Symbol::START, &text)?);
//!
//! let mut out = Vec::new();
//! matcher.translate(Symbol::START, "(1 + 2) * 3", &mut out)?;
//! assert_eq!(out, b"1 2 + 3 *");
//! # Ok::<(), bnfkiln::Error>(())
//! ```
//!
//! The [`console`] module makes a judge of them: a program that answers standard input.
//!
//! # Features
//!
//! - `bundled` (default): the `grammars` module and the binaries.
//! - `count` (part of `bundled`): exact counts and uniform texts, which need big integers.
//! - `compiler`: the `compiler` module, which compiles your own grammars in `build.rs`.
//!   [`include_grammar!`] then includes them.

#![deny(missing_docs)]

// Generated code says `::bnfkiln`, here as in any other crate.
extern crate self as bnfkiln;

#[cfg(feature = "bundled")]
#[doc(hidden)]
#[allow(missing_docs)]
pub mod catalogue;

#[cfg(feature = "compiler")]
pub mod compiler;

#[allow(dead_code, missing_docs, unused_imports)] // Without the compiler, its share is unused.
#[clippy::msrv = "1.56"]
mod format;

#[doc(hidden)]
#[allow(missing_docs)]
pub mod runtime;

#[clippy::msrv = "1.56"]
pub mod console;

pub use runtime::api::{
    Children, Descendants, Generator, Matcher, Node, Symbol, Tree, UnknownSymbol,
};
#[cfg(feature = "count")]
pub use runtime::api::{Count, Uniform};
pub use runtime::matching::Mismatch;
pub use runtime::tables::{Error, ErrorKind};

/// The grammars in `grammars/`, and those in the folder that `BNFKILN_GRAMMARS` named at build
/// time.
#[cfg(feature = "bundled")]
pub mod grammars {
    include!(concat!(env!("OUT_DIR"), "/modules.rs"));
}

/// Includes the code that a build script compiled from `NAME.bnf`.
///
/// ```text
/// mod greeting {
///     bnfkiln::include_grammar!("greeting");
/// }
/// ```
#[macro_export]
macro_rules! include_grammar {
    ($name:literal) => {
        include!(concat!(env!("OUT_DIR"), "/", $name, ".rs"));
    };
}
