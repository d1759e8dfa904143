//! The notations `plain` and `ebnf`: the lexer cuts a file into directives and rules of tokens,
//! `guess` refuses what could be read two ways, and the parser nests the tokens.

mod directive;
pub mod guess;
mod lexed;
mod lexer;
mod literal;
mod pairs;
mod parser;
mod token;

pub use lexed::{Entry, Heads, Lexed};
pub use lexer::{lex, Include, LexOptions, Part};
pub use literal::code_point;
pub use parser::parse_rule;
pub use token::{Kind, RawRule, Token};
