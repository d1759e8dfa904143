//! The notations `plain` and `ebnf`: the lexer cuts a file into directives and rules of tokens,
//! `guess` refuses what could be read two ways, and the parser nests the tokens.

mod directive;
mod guess;
mod lexer;
mod literal;
mod parser;
mod piece;
mod token;
mod unspace;

use crate::compiler::syntax::diagnostic::Diagnostic;
use crate::compiler::syntax::source::{Source, Span};
use crate::compiler::syntax::tree::File;

/// Parses as much as it can. A faulty rule is kept with no alternatives, so that
/// its name stays defined. Gives `None` if nothing more can usefully be checked.
pub fn parse(source: &Source, diagnostics: &mut Vec<Diagnostic>) -> Option<File> {
    let mut lexed = lexer::lex(source);
    unspace::token_rules(&mut lexed);
    let looks_like_ebnf = guess::notation(&lexed, diagnostics);
    guess::spacing(&lexed, diagnostics);
    guess::start(&lexed, diagnostics);
    if looks_like_ebnf {
        // Any other error would come from reading the file the wrong way.
        return None;
    }
    diagnostics.extend(lexed.diagnostics.iter().cloned());
    if lexed.rules.is_empty() {
        if lexed.diagnostics.is_empty() {
            let error = Diagnostic::error(Span::default(), "the grammar has no rules");
            diagnostics.push(error.help("a rule looks like `<greeting> ::= hello | good morning`"));
        }
        return None;
    }
    let rules = lexed.rules.iter().map(|rule| parser::parse_rule(rule, &lexed.heads, diagnostics));
    Some(File { rules: rules.collect(), settings: lexed.settings })
}
