//! What pest matches of ANTLR's notation.

use crate::compiler::syntax::diagnostic::{Diagnostic, Parsed};
use crate::compiler::syntax::pair::{self, odd_character};
use crate::compiler::syntax::source::{Source, Span};
use crate::compiler::syntax::tree::DEEPEST;
use pest::error::{ErrorVariant, InputLocation};

#[derive(pest_derive::Parser)]
#[grammar = "compiler/syntax/published/antlr/antlr.pest"]
struct Antlr;

pub type Pair<'a> = pair::Pair<'a, Rule>;

/// The declarations at the start of `span`. The last pair marks where they end.
pub fn declarations(source: &Source, span: Span) -> Parsed<Vec<Pair<'_>>> {
    Pair::try_all::<Antlr>(source, span, Rule::section).map(Vec::from_iter).map_err(|error| {
        let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
        let wanted = match error.variant {
            ErrorVariant::ParsingError { positives, .. } => positives,
            ErrorVariant::CustomError { .. } => Vec::new(),
        };
        unexpected(source, Span::from(span.start + at..span.end), &wanted)
    })
}

fn unexpected(source: &Source, rest: Span, wanted: &[Rule]) -> Diagnostic {
    let first = source.slice(rest).chars().next();
    let span = Span::from(rest.start..rest.start + first.map_or(0, char::len_utf8));
    let is_in_rule = wanted.contains(&Rule::bar);
    let message = match first {
        Some('\'') if is_in_rule => "this quote is not closed on its line".to_owned(),
        Some('[') if is_in_rule => "this set is not closed on its line".to_owned(),
        Some(bracket @ ('{' | '(')) if is_in_rule => {
            format!("this `{bracket}` is not closed, or nests deeper than the limit of {DEEPEST}")
        }
        Some(other) => format!("unexpected `{other}` in ANTLR's notation"),
        None => "the file ends too early".to_owned(),
    };
    let help = match first {
        Some('"') => Some("ANTLR quotes text with `'`"),
        _ if wanted.contains(&Rule::closer) => Some("a `)` may be missing before this"),
        _ if wanted.contains(&Rule::semicolon) => Some("a `;` may be missing before this"),
        _ if wanted.contains(&Rule::colon) => Some("a rule looks like `bit : '0' | '1' ;`"),
        _ => None,
    };
    let odd = first.and_then(|first| odd_character(first, span));
    odd.unwrap_or_else(|| help.into_iter().fold(Diagnostic::error(span, message), Diagnostic::help))
}

pub fn part<'a>(pair: &Pair<'a>, wanted: Rule) -> Option<Pair<'a>> {
    pair.parts().find(|part| part.rule() == wanted)
}

/// The value that one of the `options` or the `settings` in `pair` gives to `name`.
pub fn value_of<'a>(pair: &Pair<'a>, name: &str) -> Option<Pair<'a>> {
    let lists = pair.parts().filter(|part| matches!(part.rule(), Rule::options | Rule::settings));
    let mut all = lists.flat_map(|list| list.parts());
    part(&all.find(|one| part(one, Rule::name).is_some_and(|it| it.text() == name))?, Rule::value)
}
