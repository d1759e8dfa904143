//! The public part of a generated file: the `Symbol` enum and two type aliases.

use super::comment::one_line;
use super::emitter::Emitter;
use proc_macro2::TokenStream;
use quote::quote;

/// `text` in a doc comment, meaning nothing but itself.
pub fn markdown(text: &str) -> String {
    let escaped = |c: char| {
        if c.is_ascii_punctuation() && c != '-' {
            format!("\\{c}")
        } else {
            c.to_string()
        }
    };
    text.chars().map(escaped).collect()
}

impl Emitter<'_> {
    pub(super) fn symbols(&self) -> TokenStream {
        let grammar = &self.program.grammar;
        let variants = &self.names.variants;
        let docs = grammar
            .symbols
            .iter()
            .map(|symbol| format!(" \\<{}\\>", markdown(&one_line(&symbol.name))));
        let all = self.data.lines(variants.iter().map(|variant| format!("Symbol::{variant},")));
        let start = &variants[grammar.start.0];
        quote! {
            /// The symbols of the grammar, in the order of its file.
            #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
            #[allow(dead_code, clippy::all, clippy::pedantic)]
            pub enum Symbol {
                #(#[doc = #docs] #variants,)*
            }

            #[allow(dead_code)]
            impl Symbol {
                /// The start symbol.
                pub const START: Symbol = Symbol::#start;

                /// Every symbol, in the order of the file.
                pub const ALL: &'static [Symbol] = &[#all];

                /// The symbol with exactly this name, without angle brackets.
                #[must_use]
                pub fn from_name(name: &str) -> Option<Symbol> {
                    GRAMMAR.names.exactly(name).map(|symbol| Symbol::ALL[symbol.0])
                }

                /// Its name, without angle brackets.
                #[must_use]
                pub fn name(self) -> &'static str {
                    GRAMMAR.names.name_of(self.into())
                }
            }

            impl ::std::fmt::Display for Symbol {
                fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                    f.pad(self.name())
                }
            }

            impl ::std::str::FromStr for Symbol {
                type Err = ::bnfkiln::UnknownSymbol;

                fn from_str(name: &str) -> ::std::result::Result<Symbol, Self::Err> {
                    Symbol::from_name(name).ok_or(::bnfkiln::UnknownSymbol)
                }
            }

            impl ::bnfkiln::Symbol for Symbol {
                fn grammar() -> &'static ::bnfkiln::runtime::prelude::Grammar {
                    &GRAMMAR
                }

                fn all_symbols() -> &'static [Symbol] {
                    Symbol::ALL
                }
            }

            #[doc(hidden)]
            impl ::std::convert::From<Symbol> for ::bnfkiln::runtime::prelude::SymbolId {
                #[inline]
                fn from(symbol: Symbol) -> Self {
                    Self(symbol as usize)
                }
            }

            /// Writes texts of this grammar.
            #[allow(dead_code)]
            pub type Generator = ::bnfkiln::Generator<Symbol>;

            /// Matches, parses and translates texts of this grammar.
            #[allow(dead_code)]
            pub type Matcher = ::bnfkiln::Matcher<Symbol>;

            #[doc(hidden)]
            pub use self::compiled_rules::GRAMMAR;
        }
    }
}
