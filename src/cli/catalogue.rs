//! The grammars that were compiled in.

use bnfkiln::console::nearest;
use bnfkiln::runtime::prelude::Grammar;
use clap::builder::{PossibleValue, TypedValueParser};
use clap::error::ErrorKind;
use std::ffi::OsStr;
use std::path::Path;

pub struct Entry {
    pub name: &'static str,
    pub grammar: &'static Grammar,
    /// Where the build wrote `code`. After `cargo install` that folder may be gone.
    pub path: &'static str,
    pub code: &'static str,
    /// The files that `code` includes: each one's path from its folder, and its text.
    pub tables: &'static [(&'static str, &'static str)],
    pub diagram: &'static str,
}

include!(concat!(env!("OUT_DIR"), "/catalogue.rs"));

fn names() -> impl Iterator<Item = &'static str> {
    CATALOGUE.iter().map(|entry| entry.name)
}

/// Reads a grammar's name for clap, which also gets the names for completions.
#[derive(Clone)]
pub struct Parser;

impl TypedValueParser for Parser {
    type Value = &'static Entry;

    fn parse_ref(
        &self,
        command: &clap::Command,
        _: Option<&clap::Arg>,
        value: &OsStr,
    ) -> Result<Self::Value, clap::Error> {
        CATALOGUE.iter().find(|entry| value == entry.name).ok_or_else(|| {
            let stem = Path::new(value).file_stem().unwrap_or_default().to_string_lossy();
            let message = format!(
                "no grammar is named {value:?}; the nearest is {:?}\n\n\
                 `bnfkiln list` shows the grammars. A new .bnf file needs a `cargo build` first.",
                nearest(&stem, names()).unwrap_or_default(),
            );
            command.clone().error(ErrorKind::InvalidValue, message)
        })
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(names().map(PossibleValue::new)))
    }
}
