//! "Never guess": where BNF dialects disagree and the file has not said which it
//! is, the error shows the lines to choose from.

use super::lexed::{Entry, Heads, Lexed};
use super::token::{Kind, RawRule, Token};
use crate::compiler::syntax::diagnostic::Diagnostic;
use crate::compiler::syntax::modes::Notation;
use crate::compiler::syntax::source::Span;

const SPACINGS: &str = "%spacing none     # \"a\" \"b\" is ab\n\
                        %spacing words    # \"a\" \"b\" is a b\n\
                        %spacing tokens   # as words, but 1 + 2 also matches 1+2";

/// Returns whether some rule without a `%notation` looks like EBNF.
pub fn notation(lexed: &Lexed, diagnostics: &mut Vec<Diagnostic>) -> bool {
    let mut undeclared = lexed.raw_rules().filter(|rule| rule.modes.notation.is_none());
    let Some((span, sign)) = undeclared.find_map(|rule| sign_of_ebnf(rule, &lexed.heads)) else {
        return false;
    };
    diagnostics.push(
        Diagnostic::error(span, format!("this {sign} could be EBNF or plain text, and no `%notation` says which"))
            .help("if brackets and operators are text, put this line above the rule:\n%notation plain")
            .help(format!("if they are EBNF, put this line above it:\n%notation ebnf\nand one of these:\n{SPACINGS}")),
    );
    true
}

fn sign_of_ebnf(rule: &RawRule, heads: &Heads) -> Option<(Span, String)> {
    let tokens: Vec<&Token> = rule.input().collect();
    let mut open_brackets = 0usize;
    // A `|` counts once the `(` before it is closed: `( | x` has no brackets around it.
    let mut bar_in_brackets: Option<(usize, Span)> = None;
    for (index, token) in tokens.iter().enumerate() {
        let touches_operand = index.checked_sub(1).is_some_and(|before| {
            let before = tokens[before];
            !token.after_blank
                && (heads.reference(before).is_some()
                    || matches!(before.kind, Kind::Quoted(_) | Kind::Mark(')')))
        });
        match token.kind {
            Kind::Mark(mark @ ('[' | '{')) => return Some((token.span, format!("`{mark}`"))),
            Kind::Mark(mark @ ('*' | '+' | '?')) if touches_operand => {
                return Some((token.span, format!("`{mark}`")))
            }
            Kind::Mark('(') => open_brackets += 1,
            Kind::Mark(')') => {
                if let Some((_, bar)) = bar_in_brackets.filter(|bar| bar.0 == open_brackets) {
                    return Some((bar, "`|` inside `( )`".to_owned()));
                }
                open_brackets = open_brackets.saturating_sub(1);
            }
            Kind::Bar if open_brackets > 0 => bar_in_brackets = Some((open_brackets, token.span)),
            _ => {}
        }
    }
    let last =
        rule.tokens.last().filter(|last| !last.in_output && matches!(last.kind, Kind::Mark(';')));
    last.map(|last| last.span).or(rule.lone_semicolon).map(|span| (span, "closing `;`".to_owned()))
}

pub fn spacing(lexed: &Lexed, diagnostics: &mut Vec<Diagnostic>) {
    let needs_one = |entry: &Entry| {
        let notation = entry.modes().notation.filter(|&notation| notation != Notation::Plain)?;
        let message = || format!("`%notation {}` needs a `%spacing`", notation.keyword());
        entry.modes().spacing.is_none().then(|| (entry.head().span, message()))
    };
    let fault = lexed.entries.iter().find_map(needs_one).or_else(|| {
        let undeclared = lexed.raw_rules().filter(|rule| rule.modes.spacing.is_none());
        let message =
            "most text here is quoted, and no `%spacing` says what a blank between items means";
        Some((mostly_quoted(undeclared, &lexed.heads)?, message.to_owned()))
    });
    if let Some((span, message)) = fault {
        let help = format!("put one of these lines above the rule:\n{SPACINGS}");
        diagnostics.push(Diagnostic::error(span, message).help(help));
    }
}

/// The first quoted text, if more text items are quoted than bare.
fn mostly_quoted<'a>(rules: impl Iterator<Item = &'a RawRule>, heads: &Heads) -> Option<Span> {
    let mut quoted = 0;
    let mut bare = 0;
    let mut first = None;
    for rule in rules {
        let mut in_bare_text = false;
        for token in rule.input() {
            let is_bare_text = matches!(token.kind, Kind::Word(_) | Kind::Mark(_))
                && heads.reference(token).is_none();
            bare += usize::from(is_bare_text && (token.after_blank || !in_bare_text));
            in_bare_text = is_bare_text;
            if matches!(&token.kind, Kind::Quoted(text) if !text.is_empty()) {
                quoted += 1;
                first.get_or_insert(token.span);
            }
        }
    }
    first.filter(|_| quoted > bare)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compiler::syntax::diagnostic::render;
    use crate::compiler::syntax::fixture::{lexed, source};

    /// What `guess` says of `text`, if anything.
    fn question<T>(guess: fn(&Lexed, &mut Vec<Diagnostic>) -> T, text: &str) -> Option<String> {
        let mut diagnostics = Vec::new();
        guess(&lexed(text), &mut diagnostics);
        render(diagnostics, &source(text)).pop().map(|(_, error)| error)
    }

    #[test]
    fn each_sign_of_ebnf_needs_a_notation() {
        for body in ["[a]", "{a}", "(a | b)", "a;", "a\n;", "<s>*", "'a'+", "(a)?"] {
            assert!(question(notation, &format!("<s> ::= {body}")).is_some(), "{body}");
            assert_eq!(question(notation, &format!("%notation plain\n<s> ::= {body}")), None);
        }
    }

    #[test]
    fn ordinary_punctuation_is_no_sign_of_ebnf() {
        for body in ["'[' a", "(a) | (b)", "( | a", "a; b", "<s> * <s>", "why?", "a => [a];"] {
            assert_eq!(question(notation, &format!("<s> ::= {body}")), None, "{body}");
        }
    }

    #[test]
    fn a_spacing_is_needed_if_more_text_is_quoted_than_bare() {
        let asks = |text| question(spacing, text).is_some();
        assert!(asks("<s> ::= 'a' 'b' c"));
        assert!(asks("<s> ::= 'a' 'b' c+d <s> => e f"), "`c+d` is one text");
        assert!(asks("%notation ebnf\ns = [a-z]"));
        assert!(!asks("<s> ::= 'a' b | ''"));
        assert!(!asks("%spacing words\n<s> ::= 'a' 'b'"));
    }
}
