//! Cuts a file into directives and rules, and each rule into tokens.

use super::directive::Directives;
use super::literal;
use super::piece::{is_blank, Piece, Rule};
use super::token::{Heads, Kind, Lexed, RawRule, Token};
use crate::compiler::syntax::diagnostic::{is_invisible, similar, Diagnostic, MOST_SHOWN};
use crate::compiler::syntax::source::{Source, Span};
use crate::compiler::syntax::tree::Name;

/// What `[` opens depends on the names that the file defines, so a first pass collects them.
pub fn lex(source: &Source) -> Lexed {
    let first = Lexer::new(source, &Heads::default()).run();
    if source.text.contains(['[', '#']) {
        Lexer::new(source, &first.heads).run()
    } else {
        first
    }
}

struct Lexer<'a> {
    source: &'a Source,
    known: &'a Heads,
    at: usize,
    /// The file's separator, once the first rule has fixed it.
    separator: Option<&'a str>,
    directives: Directives,
    rules: Vec<RawRule>,
    heads: Heads,
    /// Whether the last rule may still go on.
    open: bool,
    diagnostics: Vec<Diagnostic>,
}

impl<'a> Lexer<'a> {
    fn new(source: &'a Source, known: &'a Heads) -> Self {
        Lexer {
            source,
            known,
            at: 0,
            separator: None,
            directives: Directives::default(),
            rules: Vec::new(),
            heads: Heads::default(),
            open: false,
            diagnostics: Vec::new(),
        }
    }

    fn run(mut self) -> Lexed {
        while self.at < self.source.text.len() {
            let rest = &self.source.text[self.at..];
            self.at += rest.len() - rest.trim_start_matches(|c| c == '\n' || is_blank(c)).len();
            if self.at < self.source.text.len() {
                self.line();
            }
        }
        let settings = self.directives.finish(&mut self.diagnostics);
        Lexed { rules: self.rules, heads: self.heads, settings, diagnostics: self.diagnostics }
    }

    fn rest_of_line(&self) -> Span {
        Span::from(self.at..self.source.line_around(self.at).end)
    }

    /// Gives `None` at the end of the line.
    fn peek(&self, rule: Rule) -> Option<Piece<'a>> {
        Piece::at(self.source, self.rest_of_line(), rule)
    }

    fn skip_line(&mut self) {
        self.at = self.rest_of_line().end;
    }

    fn line(&mut self) {
        let Some(piece) = self.peek(Rule::line_start) else { return self.skip_line() };
        match piece.rule() {
            Rule::line_comment => self.skip_line(),
            Rule::block_comment => self.block_comment(&piece),
            Rule::semicolon => {
                let alone = self.source.slice(self.rest_of_line()).trim_end() == ";";
                if let Some(rule) = self.rules.last_mut().filter(|rule| alone && rule.is_complete())
                {
                    let next_line = self.source.line_number(rule.end().end) + 1;
                    if self.source.line_number(self.at) == next_line {
                        rule.lone_semicolon = Some(piece.span());
                    }
                }
                self.skip_line();
            }
            Rule::directive if piece.text() != "%" || !self.awaits_plain_text() => {
                self.directive(&piece)
            }
            // After `|`, `a = b` is text, but `::=` never is.
            Rule::head if !self.awaits_plain_text() || piece.text().ends_with("::=") => {
                self.head(&piece)
            }
            _ => self.continuation(),
        }
    }

    fn awaits_plain_text(&self) -> bool {
        self.open
            && self.rules.last().is_some_and(|rule| !rule.modes.is_ebnf() && !rule.is_complete())
    }

    fn block_comment(&mut self, opener: &Piece<'_>) {
        let closer = if opener.text() == "/*" { "*/" } else { "*)" };
        let inside = opener.span().end;
        match self.source.text[inside..].find(closer) {
            Some(length) => self.at = inside + length + closer.len(),
            None => {
                let message = format!("this comment has no closing `{closer}`");
                self.diagnostics.push(Diagnostic::error(opener.span(), message));
                self.at = self.source.text.len();
            }
        }
    }

    fn directive(&mut self, piece: &Piece<'_>) {
        self.open = false;
        self.at = piece.span().end;
        let mut arguments = Vec::new();
        while let Some(argument) = self.peek(Rule::ebnf_token) {
            self.at = argument.span().end;
            match argument.rule() {
                Rule::blanks | Rule::line_comment => {}
                Rule::block_comment => self.block_comment(&argument),
                _ => arguments.push(argument),
            }
        }
        if let Err(error) = self.directives.apply(piece, &arguments) {
            self.diagnostics.push(error);
        }
    }

    fn head(&mut self, piece: &Piece<'a>) {
        let mut parts = piece.parts();
        let (Some(name), Some(separator)) = (parts.next(), parts.next()) else {
            return self.skip_line();
        };
        let head = Name { text: literal::name(&name), span: name.span() };
        let expected = *self.separator.get_or_insert(separator.text());
        if separator.text() != expected {
            let error = Diagnostic::error(separator.span(), format!("expected `{expected}`"));
            self.diagnostics
                .push(error.help("the first rule fixes the separator for the whole file"));
        }
        *self.heads.0.entry(head.text.clone()).or_default() |= name.rule() == Rule::word;
        self.at = piece.span().end;
        let repeats_own_head = self.open
            && self
                .rules
                .last()
                .is_some_and(|rule| rule.head.text == head.text && rule.ends_in_bar());
        if !repeats_own_head {
            self.rules.push(RawRule {
                head,
                separator: separator.span(),
                modes: self.directives.modes,
                tokens: Vec::new(),
                starts_below: false,
                lone_semicolon: None,
                faulty: false,
            });
        }
        self.open = true;
        self.tokens();
    }

    fn continuation(&mut self) {
        let line = self.rest_of_line();
        let text = self.source.slice(line);
        let continues =
            |rule: &RawRule| rule.modes.is_ebnf() || !rule.is_complete() || text.starts_with('|');
        if let Some(rule) = self.rules.last_mut().filter(|rule| self.open && continues(rule)) {
            rule.starts_below |= rule.tokens.is_empty();
            return self.tokens();
        }
        let error = Diagnostic::error(line, "this line is not a rule, a directive or a comment");
        let separator = self.separator.unwrap_or("::=");
        let error = error.help(format!("a rule starts with `<name> {separator}`"));
        self.diagnostics.push(match self.open {
            true => error.help(
                "to go on with the rule above, start this line with `|`, or end that one with it",
            ),
            false => error,
        });
        self.skip_line();
    }

    /// Adds the tokens on the rest of the line to the last rule.
    fn tokens(&mut self) {
        let Some(mut rule) = self.rules.pop() else { return self.skip_line() };
        let (mut after_blank, mut in_output) = (true, false);
        loop {
            let ebnf = rule.modes.is_ebnf() && !in_output;
            let Some(mut piece) =
                self.peek(if ebnf { Rule::ebnf_token } else { Rule::plain_token })
            else {
                break;
            };
            if ebnf && piece.text() == "[" && !self.opens_optional() {
                piece = self.peek(Rule::class).unwrap_or(piece);
                self.warn_of_misspelt_optional(&piece);
            }
            self.at = piece.span().end;
            match piece.rule() {
                Rule::blanks | Rule::line_comment => {}
                Rule::block_comment => self.block_comment(&piece),
                Rule::semicolon => {
                    self.open = false;
                    break;
                }
                Rule::other if piece.text() == "#" && after_blank && self.is_at_blank() => {
                    self.plain_comment(&piece)
                }
                Rule::definition if self.separator == Some("::=") && rule.drop_repeated_head() => {}
                _ => {
                    match token_kind(&piece, in_output) {
                        Ok(kind) => {
                            in_output &= !matches!(kind, Kind::Bar);
                            let opens_output = matches!(kind, Kind::Arrow);
                            rule.tokens.push(Token {
                                kind,
                                span: piece.span(),
                                after_blank,
                                in_output,
                            });
                            in_output |= opens_output;
                        }
                        Err(error) => rule.fail(error, &piece, &mut self.diagnostics),
                    }
                    after_blank = false;
                    continue;
                }
            }
            after_blank = true;
        }
        self.rules.push(rule);
    }

    fn is_at_blank(&self) -> bool {
        self.source.slice(self.rest_of_line()).chars().next().is_none_or(is_blank)
    }

    fn plain_comment(&mut self, hash: &Piece<'_>) {
        let comment = self.source.slice(self.rest_of_line());
        let mut names = comment.split('<').skip(1).filter_map(|rest| rest.split_once('>'));
        if comment.contains('|') || names.any(|(name, _)| self.known.0.contains_key(name)) {
            let warning = Diagnostic::warning(
                hash.span(),
                "this `#` starts a comment that looks like part of the rule",
            );
            self.diagnostics.push(warning.help("for the character, write `\"#\"`"));
        }
        self.skip_line();
    }

    fn opens_optional(&self) -> bool {
        self.peek(Rule::bracketed).is_some_and(|first| match first.rule() {
            Rule::identifier => self.known.is_bare(first.text()),
            Rule::name => self.known.0.contains_key(&literal::name(&first)),
            Rule::quoted => {
                !first.text().contains(']')
                    && first.parts().all(|part| part.rule() != Rule::unclosed)
            }
            // No class ends with its line.
            _ => self.source.slice(self.rest_of_line()).trim_end() == "[",
        })
    }

    fn warn_of_misspelt_optional(&mut self, class: &Piece<'_>) {
        let Some(first) =
            self.peek(Rule::bracketed).filter(|_| self.diagnostics.len() < MOST_SHOWN)
        else {
            return;
        };
        let name = literal::name(&first);
        let fills_class = class.text().trim_matches(['[', ']', ' ']) == first.text();
        let suspicious = match first.rule() {
            Rule::name => name.contains(char::is_alphabetic) && !name.contains(']'),
            Rule::identifier => {
                fills_class && name.len() > 3 && similar(&name, self.known.names()).is_some()
            }
            _ => false,
        };
        if suspicious {
            let message = format!(
                "this is a class of characters, since `{}` is not a defined name",
                first.text()
            );
            let show = |name: &str| self.known.spelling(name);
            self.diagnostics.push(Diagnostic::warning(class.span(), message).suggest(
                &name,
                self.known.names(),
                show,
            ));
        }
    }
}

fn token_kind(piece: &Piece<'_>, in_output: bool) -> Result<Kind, Diagnostic> {
    Ok(match piece.rule() {
        Rule::bar => Kind::Bar,
        Rule::arrow => Kind::Arrow,
        Rule::name => Kind::Name(literal::name(piece)),
        Rule::quoted => Kind::Quoted(literal::quoted(piece)?),
        Rule::class => Kind::Class(literal::class(piece)?),
        Rule::count => Kind::Count(literal::count(piece)?),
        Rule::weight => Kind::Weight(literal::weight(piece)?),
        Rule::placeholder if in_output => Kind::Placeholder(
            piece.parts().next().map_or(0, |digits| literal::number(&digits) as usize),
        ),
        Rule::word | Rule::identifier | Rule::placeholder => Kind::Word(piece.text().to_owned()),
        Rule::definition => {
            let error = Diagnostic::error(piece.span(), "`::=` in the middle of a line");
            return Err(
                error.help("start each rule on a line of its own; for the text, write `\"::=\"`")
            );
        }
        _ => Kind::Mark(mark(piece)?),
    })
}

/// Refuses the characters that a word processor slips in.
fn mark(piece: &Piece<'_>) -> Result<char, Diagnostic> {
    match piece.text().chars().next().unwrap_or_default() {
        curly @ ('“' | '”' | '„' | '‘' | '’') => Err(Diagnostic::error(
            piece.span(),
            format!("`{curly}` is a curly quote, as a word processor types it"),
        )
        .help(
            "quote with straight `\"` or `'`; a curly quote that is meant as text goes inside them",
        )),
        hidden if is_invisible(hidden) => Err(Diagnostic::error(
            piece.span(),
            format!("invisible character U+{:04X}", u32::from(hidden)),
        )
        .help(format!("delete it, or write `\"{}\"` if it is meant", hidden.escape_unicode()))),
        mark => Ok(mark),
    }
}

impl RawRule {
    pub fn end(&self) -> Span {
        self.tokens.last().map_or(self.separator, |token| token.span)
    }

    fn ends_in_bar(&self) -> bool {
        matches!(self.tokens.last(), Some(Token { kind: Kind::Bar, .. }))
    }

    fn is_complete(&self) -> bool {
        !self.tokens.is_empty() && !self.ends_in_bar()
    }

    /// Reads `| <s> ::=` in a rule for `<s>` as `|`.
    fn drop_repeated_head(&mut self) -> bool {
        let repeated = matches!(
            &self.tokens[..],
            [.., Token { kind: Kind::Bar, .. }, Token { kind: Kind::Name(name) | Kind::Word(name), .. }]
                if *name == self.head.text
        );
        self.tokens.truncate(self.tokens.len() - usize::from(repeated));
        repeated
    }

    /// Reports the rule's first fault only, since later ones tend to follow from it.
    fn fail(&mut self, error: Diagnostic, piece: &Piece<'_>, diagnostics: &mut Vec<Diagnostic>) {
        if !std::mem::replace(&mut self.faulty, true) {
            diagnostics.push(error);
        }
        let kind = Kind::Quoted(String::new());
        self.tokens.push(Token { kind, span: piece.span(), after_blank: true, in_output: false });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::path::Path;

    fn lexed(text: &str) -> Lexed {
        lex(&Source::decode(Path::new("test.bnf"), text.as_bytes()).0)
    }

    fn show(token: &Token) -> String {
        match &token.kind {
            Kind::Name(name) => format!("<{name}>"),
            Kind::Word(word) => word.clone(),
            Kind::Mark(mark) => format!("{mark:?}"),
            Kind::Quoted(text) => format!("{text:?}"),
            Kind::Class(_) => "CLASS".to_owned(),
            Kind::Count(_) => "COUNT".to_owned(),
            Kind::Placeholder(number) => format!("ITEM{number}"),
            Kind::Weight(weight) => format!("WEIGHT{weight}"),
            Kind::Bar => "|".to_owned(),
            Kind::Arrow => "=>".to_owned(),
        }
    }

    /// Each rule of a faultless file as `head: tokens`.
    fn rules(text: &str) -> Vec<String> {
        let lexed = lexed(text);
        assert!(lexed.diagnostics.is_empty(), "{:?}", lexed.diagnostics);
        let tokens = |rule: &RawRule| Vec::from_iter(rule.tokens.iter().map(show)).join(" ");
        lexed.rules.iter().map(|rule| format!("{}: {}", rule.head.text, tokens(rule))).collect()
    }

    #[test]
    fn a_plain_rule_goes_on_only_next_to_a_bar_or_its_separator() {
        assert_eq!(rules("<a> ::=\n x |\n y\n | z\n<b> ::= w"), ["a: x | y | z", "b: w"]);
        assert_eq!(lexed("<a> ::= x\n y").diagnostics.len(), 1);
    }

    #[test]
    fn a_rule_may_repeat_its_own_head_after_a_bar() {
        assert_eq!(rules("<a> ::= x | <a> ::= y |\n<a> ::= z"), ["a: x | y | z"]);
        assert_eq!(lexed("<a> ::= x | <b> ::= y").diagnostics.len(), 1);
    }

    #[test]
    fn only_a_free_standing_hash_starts_a_comment_inside_a_plain_rule() {
        let text = "# 1\n; 2\n// 3\n/* 4\n5 */\n(* 6 *)\n<a> ::= C# #1 don't // # 7";
        assert_eq!(rules(text), ["a: C '#' '#' 1 don't '/' '/'"]);
    }

    #[test]
    fn a_bracket_opens_an_optional_before_quoted_text_or_a_name_defined_anywhere() {
        let text = r#"%notation ebnf
                  optionals = [digit] [ "-" ];
                  classes = [abc] [ \t] ["'];
                  digit = "0";"#;
        let expected = [r#"optionals: '[' digit ']' '[' "-" ']'"#, "classes: CLASS CLASS CLASS"];
        assert_eq!(rules(text)[..2], expected);
    }

    #[test]
    fn an_output_is_plain_has_placeholders_and_ends_at_a_bar() {
        let text = "%notation ebnf\na = [x] => [x] $1 | [x]";
        assert_eq!(rules(text), ["a: CLASS => '[' x ']' ITEM1 | CLASS"]);
        assert_eq!(rules("<a> ::= $1 => $1"), ["a: $1 => ITEM1"]);
    }

    #[test]
    fn each_rule_reports_only_its_first_fault() {
        let lexed = lexed("<a> ::= “x”\n<b> ::= y\n<c> ::= z\u{200b}");
        assert_eq!(Vec::from_iter(lexed.rules.iter().map(|rule| rule.faulty)), [true, false, true]);
        assert_eq!(lexed.diagnostics.len(), 2);
    }
}
