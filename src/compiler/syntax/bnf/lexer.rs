//! Cuts a file into directives and rules, and each rule into tokens.

use super::directive::Directives;
use super::lexed::{Entry, Heads, Lexed};
use super::literal;
use super::pairs::{Bnf, Pair, Rule};
use super::token::{Kind, RawRule, Token};
use crate::compiler::syntax::diagnostic::{shorten, Diagnostic};
use crate::compiler::syntax::modes::{Modes, Notation, Standard};
use crate::compiler::syntax::pair::{is_blank, odd_character};
use crate::compiler::syntax::published;
use crate::compiler::syntax::source::{FileId, Source, Span};
use crate::compiler::syntax::tree::{Binding, Name};
use crate::compiler::syntax::vocabulary::Vocabulary;

pub enum Part {
    Rule(Entry),
    Include(Include),
}

pub struct Include {
    pub path: String,
    pub span: Span,
    pub modes: Modes,
}

pub struct LexOptions<'a> {
    /// At the start of the file.
    pub modes: Modes,
    /// What `[` opens depends on the names that are defined.
    pub known: &'a Heads,
    /// For a trial: the notation to read, whatever the file says.
    pub instead: Option<Notation>,
}

/// The parts of one file, and all else that it says. The caller makes entries of the parts.
pub fn lex(source: &Source, file: FileId, reading: LexOptions<'_>) -> (Vec<Part>, Lexed) {
    let mut lexer = Lexer {
        source,
        file: source[file].span,
        at: source[file].span.start,
        separator: None,
        directives: Directives::starting_with(reading.modes),
        reading,
        parts: Vec::new(),
        rules: Vec::new(),
        open: false,
        is_whole: true,
        diagnostics: Vec::new(),
    };
    while let Some(blanks) =
        source.slice((lexer.at..lexer.file.end).into()).find(|c| c != '\n' && !is_blank(c))
    {
        lexer.at += blanks;
        lexer.line();
    }
    lexer.add_parts([]);
    let Lexer { parts, directives, mut diagnostics, is_whole, .. } = lexer;
    let settings = directives.finish(&mut diagnostics);
    (parts, Lexed { entries: Vec::new(), heads: Heads::default(), settings, diagnostics, is_whole })
}

struct Lexer<'a> {
    source: &'a Source,
    file: Span,
    reading: LexOptions<'a>,
    at: usize,
    /// The file's separator, once the first rule has fixed it.
    separator: Option<&'a str>,
    directives: Directives,
    parts: Vec<Part>,
    /// Those after the last of `parts`.
    rules: Vec<RawRule>,
    /// Whether the last rule may still go on.
    open: bool,
    is_whole: bool,
    diagnostics: Vec<Diagnostic>,
}

impl<'a> Lexer<'a> {
    fn add_parts(&mut self, parts: impl IntoIterator<Item = Part>) {
        self.parts.extend(self.rules.drain(..).map(Entry::Raw).map(Part::Rule).chain(parts));
    }

    fn rest_of_line(&self) -> Span {
        Span::from(self.at..self.source.line_around(self.at).end)
    }

    /// Gives `None` at the end of the line.
    fn peek(&self, rule: Rule) -> Option<Pair<'a>> {
        Pair::all::<Bnf>(self.source, self.rest_of_line(), rule).next()
    }

    fn skip_line(&mut self) {
        self.at = self.rest_of_line().end;
    }

    fn line(&mut self) {
        let Some(pair) = self.peek(Rule::line_start) else { return self.skip_line() };
        if let Some(notation) = self.reading.instead {
            self.directives.modes.set_notation(notation);
        }
        if let Some(Notation::Published(standard)) = self.directives.modes.notation {
            if !matches!(pair.rule(), Rule::line_comment | Rule::directive) {
                return self.published(standard);
            }
        }
        match pair.rule() {
            Rule::line_comment => self.line_comment(),
            Rule::block_comment => self.block_comment(&pair),
            Rule::semicolon => {
                let alone = self.source.slice(self.rest_of_line()).trim_end() == ";";
                if let Some(rule) = self.rules.last_mut().filter(|rule| alone && rule.is_complete())
                {
                    let next_line = self.source.line_number(rule.end().end) + 1;
                    if self.source.line_number(self.at) == next_line {
                        rule.lone_semicolon = Some(pair.span());
                    }
                }
                self.skip_line();
            }
            Rule::directive if pair.text() != "%" || !self.awaits_plain_text() => {
                self.directive(&pair)
            }
            // After `|`, `a = b` is text, but `::=` never is.
            Rule::head if !self.awaits_plain_text() || pair.text().ends_with("::=") => {
                self.head(&pair)
            }
            _ => self.continuation(),
        }
    }

    fn published(&mut self, standard: Standard) {
        let rest = Span::from(self.at..self.file.end);
        let section = published::read(self.source, rest, standard, self.directives.modes);
        self.add_parts(section.rules.into_iter().map(Entry::Published).map(Part::Rule));
        self.add_parts(section.includes.into_iter().map(|(Name { text, span }, modes)| {
            Part::Include(Include { path: text + ".g4", span, modes })
        }));
        self.diagnostics.extend(section.diagnostics);
        self.is_whole &= section.is_whole;
        Vocabulary::join(&mut self.directives.settings.vocabulary, section.vocabulary);
        self.directives.modes = section.modes;
        if std::mem::replace(&mut self.at, section.end) == section.end {
            self.skip_line();
        }
    }

    fn line_comment(&mut self) {
        let comment = self.rest_of_line();
        let is_in_rule = self.open && literal::code_point(self.source, comment).is_some();
        if let Some(rule) = self.rules.last_mut().filter(|rule| is_in_rule && rule.modes.is_ebnf())
        {
            rule.hash_comments.push(comment);
        }
        self.skip_line();
    }

    fn awaits_plain_text(&self) -> bool {
        self.open
            && self.rules.last().is_some_and(|rule| !rule.modes.is_ebnf() && !rule.is_complete())
    }

    fn block_comment(&mut self, opener: &Pair<'_>) {
        let closer = if opener.text() == "/*" { "*/" } else { "*)" };
        let inside = opener.span().end;
        match self.source.text[inside..self.file.end].find(closer) {
            Some(length) => self.at = inside + length + closer.len(),
            None => {
                let message = format!("this comment has no closing `{closer}`");
                self.diagnostics.push(Diagnostic::error(opener.span(), message));
                self.at = self.file.end;
            }
        }
    }

    fn directive(&mut self, pair: &Pair<'_>) {
        self.open = false;
        self.at = pair.span().end;
        let mut arguments = Vec::new();
        while let Some(argument) = self.peek(Rule::ebnf_token) {
            self.at = argument.span().end;
            match argument.rule() {
                Rule::blanks | Rule::line_comment => {}
                Rule::block_comment => self.block_comment(&argument),
                _ => arguments.push(argument),
            }
        }
        match self.directives.apply(pair, &arguments) {
            Ok(Some((path, span))) => self.add_parts([Part::Include(Include {
                path,
                span,
                modes: self.directives.modes,
            })]),
            Ok(None) => {}
            Err(error) => self.diagnostics.push(error),
        }
    }

    fn head(&mut self, pair: &Pair<'a>) {
        let mut parts = pair.parts();
        let (Some(name), Some(separator)) = (parts.next(), parts.next()) else {
            return self.skip_line();
        };
        let head = Name { text: name.name(), span: name.span() };
        let expected = *self.separator.get_or_insert(separator.text());
        if separator.text() != expected {
            let error = Diagnostic::error(separator.span(), format!("expected `{expected}`"));
            self.diagnostics
                .push(error.help("the first rule fixes the separator for the whole file"));
        }
        self.at = pair.span().end;
        let repeats_own_head = self.open
            && self
                .rules
                .last()
                .is_some_and(|rule| rule.head.text == head.text && rule.ends_in_bar());
        if !repeats_own_head {
            self.rules.push(RawRule {
                head,
                has_bare_head: false,
                separator: separator.span(),
                modes: self.directives.modes,
                tokens: Vec::new(),
                starts_below: false,
                lone_semicolon: None,
                faulty: false,
                hash_comments: Vec::new(),
            });
        }
        if let Some(rule) = self.rules.last_mut() {
            rule.has_bare_head |= name.rule() == Rule::word;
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
        self.diagnostics.push(match self.rules.last().filter(|_| self.open) {
            Some(rule) => {
                let above = self.source.line_around(rule.end().start);
                let above = shorten(self.source.slice((above.start..rule.end().end).into()).trim());
                let text = shorten(text);
                error
                    .help(format!("if it goes on with the alternative above, join the two lines:\n{above} {text}"))
                    .help(format!("if it is another alternative, start it with `|`:\n| {text}"))
            }
            None => error,
        });
        self.skip_line();
    }

    /// Adds the tokens on the rest of the line to the last rule.
    fn tokens(&mut self) {
        let Some(mut rule) = self.rules.pop() else { return self.skip_line() };
        let mut after_blank = true;
        let mut in_output = false;
        loop {
            let ebnf = rule.modes.is_ebnf() && !in_output;
            let Some(mut pair) = self.peek(if ebnf { Rule::item_token } else { Rule::plain_token })
            else {
                break;
            };
            if ebnf && pair.text() == "[" && !self.opens_optional() {
                pair = self.peek(Rule::class).unwrap_or(pair);
            }
            self.at = pair.span().end;
            match pair.rule() {
                Rule::line_comment if pair.text().starts_with('#') => {
                    rule.hash_comments.push(pair.span())
                }
                Rule::blanks | Rule::line_comment => {}
                Rule::block_comment => self.block_comment(&pair),
                Rule::semicolon => {
                    self.open = false;
                    break;
                }
                Rule::other if pair.text() == "#" && after_blank && self.is_at_blank() => {
                    self.skip_line();
                    rule.hash_comments.push(Span::from(pair.span().start..self.at));
                }
                Rule::definition if self.separator == Some("::=") && rule.drop_repeated_head() => {}
                _ => {
                    let kind = match pair.rule() {
                        Rule::identifier if self.is_shared(pair.text()) => {
                            Ok(Kind::Name(pair.name()))
                        }
                        Rule::word
                            if rule.has_bare_head && !in_output && self.is_shared(pair.text()) =>
                        {
                            Ok(Kind::Name(pair.name()))
                        }
                        _ => token_kind(&pair, in_output),
                    };
                    match kind {
                        Ok(kind) => {
                            in_output &= !matches!(kind, Kind::Bar);
                            let opens_output = matches!(kind, Kind::Arrow);
                            rule.tokens.push(Token {
                                kind,
                                span: pair.span(),
                                after_blank,
                                in_output,
                            });
                            in_output |= opens_output;
                        }
                        Err(error) => rule.fail(error, &pair, &mut self.diagnostics),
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

    /// Between files, `name` and `<name>` are one symbol.
    fn is_shared(&self, word: &str) -> bool {
        self.reading.known.is_defined_outside(word, self.file)
    }

    fn opens_optional(&self) -> bool {
        self.peek(Rule::bracketed).is_some_and(|first| match first.rule() {
            Rule::identifier => {
                self.reading.known.is_bare(first.text()) || self.is_shared(first.text())
            }
            Rule::name => self.reading.known.0.contains_key(&first.name()),
            Rule::quoted => {
                !first.text().contains(']')
                    && first.parts().all(|part| part.rule() != Rule::unclosed)
            }
            // No class ends with its line.
            _ => self.source.slice(self.rest_of_line()).trim_end() == "[",
        })
    }
}

fn token_kind(pair: &Pair<'_>, in_output: bool) -> Result<Kind, Diagnostic> {
    Ok(match pair.rule() {
        Rule::bar => Kind::Bar,
        Rule::arrow => Kind::Arrow,
        Rule::name => Kind::Name(pair.name()),
        Rule::label => Kind::Label(pair.text().trim_end_matches(':').to_owned(), Binding::Value),
        Rule::set_label => {
            Kind::Label(pair.text().trim_end_matches("+:").to_owned(), Binding::Member)
        }
        Rule::value => Kind::Value(pair.text()[1..].to_owned()),
        Rule::value_count => Kind::ValueCount(Box::new(literal::value_count(pair)?)),
        Rule::alternative_name => Kind::AlternativeName(pair.text()[1..].to_owned()),
        Rule::quoted => Kind::Quoted(literal::quoted(pair)?),
        Rule::class => Kind::Class(literal::class(pair)?),
        Rule::count => Kind::Count(literal::count(pair)?),
        Rule::weight => Kind::Weight(literal::weight(pair)?),
        Rule::placeholder if in_output => Kind::Placeholder(
            pair.parts().next().map_or(0, |digits| literal::number(&digits) as usize),
        ),
        Rule::word | Rule::identifier | Rule::placeholder => Kind::Word(pair.text().to_owned()),
        Rule::definition => {
            let error = Diagnostic::error(pair.span(), "`::=` in the middle of a line");
            return Err(
                error.help("start each rule on a line of its own; for the text, write `\"::=\"`")
            );
        }
        _ => {
            let mark = pair.text().chars().next().unwrap_or_default();
            odd_character(mark, pair.span()).map_or(Ok(Kind::Mark(mark)), Err)?
        }
    })
}

impl RawRule {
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
    fn fail(&mut self, error: Diagnostic, pair: &Pair<'_>, diagnostics: &mut Vec<Diagnostic>) {
        if !std::mem::replace(&mut self.faulty, true) {
            diagnostics.push(error);
        }
        let kind = Kind::Quoted(String::new());
        self.tokens.push(Token { kind, span: pair.span(), after_blank: true, in_output: false });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compiler::syntax::fixture::lexed;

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
            Kind::Label(label, _) => format!("{label}:"),
            Kind::AlternativeName(name) => format!("@{name}"),
            Kind::Bar => "|".to_owned(),
            Kind::Arrow => "=>".to_owned(),
            Kind::Value(name) => format!("${name}"),
            Kind::ValueCount(_) => "{$}".to_owned(),
        }
    }

    /// Each rule of a faultless file as `head: tokens`.
    fn rules(text: &str) -> Vec<String> {
        let lexed = lexed(text);
        assert!(lexed.diagnostics.is_empty(), "{:?}", lexed.diagnostics);
        let tokens = |rule: &RawRule| Vec::from_iter(rule.tokens.iter().map(show)).join(" ");
        lexed.raw_rules().map(|rule| format!("{}: {}", rule.head.text, tokens(rule))).collect()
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
        assert_eq!(Vec::from_iter(lexed.raw_rules().map(|rule| rule.faulty)), [true, false, true]);
        assert_eq!(lexed.diagnostics.len(), 2);
    }
}
