//! Nests one rule's tokens into alternatives, groups and repeats.

use super::lexed::Heads;
use super::literal::code_point;
use super::token::{Kind, RawRule, Token};
use crate::compiler::syntax::diagnostic::{Diagnostic, Parsed};
use crate::compiler::syntax::source::{Source, Span};
use crate::compiler::syntax::tree::{
    Alternative, Class, Count, Item, ItemKind, Name, OutputItem, OutputKind, Rule, Spacing,
    DEEPEST, MOST_OPERATORS,
};

const MINUS: &str =
    "`a - b` is the texts of `a` that are not texts of `b`; for the character, write `\"-\"`";

const COUNTS: &str =
    "a count is `{$n}`, `{$n-1}` or `{1,$n}`: only a number can be added to a value";

pub fn parse_rule(
    raw: &RawRule,
    heads: &Heads,
    source: &Source,
    diagnostics: &mut Vec<Diagnostic>,
) -> Rule {
    let spacing = raw.modes.spacing.unwrap_or(Spacing::Words);
    let mut parser =
        Parser { raw, heads, source, rest: &raw.tokens, last: raw.separator, depth: 0 };
    let alternatives = match raw.faulty {
        true => Ok(Vec::new()),
        false => parser.rule(),
    };
    let alternatives = alternatives.unwrap_or_else(|error| {
        diagnostics.push(error);
        Vec::new()
    });
    Rule { head: raw.head.clone(), span: raw.span(), spacing, alternatives }
}

struct Parser<'a> {
    raw: &'a RawRule,
    heads: &'a Heads,
    source: &'a Source,
    rest: &'a [Token],
    /// The token that was taken last.
    last: Span,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn take_if(&mut self, wanted: impl Fn(&Token) -> bool) -> Option<&'a Token> {
        let (token, rest) = self.rest.split_first().filter(|(token, _)| wanted(token))?;
        self.rest = rest;
        self.last = token.span;
        Some(token)
    }

    fn take_bar(&mut self) -> bool {
        self.take_if(|token| matches!(token.kind, Kind::Bar)).is_some()
    }

    fn rule(&mut self) -> Parsed<Vec<Alternative>> {
        // A `|` before the first alternative is decoration only if it opens a line.
        if self.raw.starts_below {
            self.take_bar();
        }
        let alternatives = self.alternatives()?;
        match self.rest.first() {
            None => Ok(alternatives),
            Some(token) => Err(unexpected(token)),
        }
    }

    fn alternatives(&mut self) -> Parsed<Vec<Alternative>> {
        let mut alternatives = vec![self.alternative()?];
        while self.take_bar() {
            alternatives.push(self.alternative()?);
        }
        Ok(alternatives)
    }

    fn alternative(&mut self) -> Parsed<Alternative> {
        let mut items = Vec::new();
        while let Some(item) = self.item()? {
            items.push(item);
        }
        let first = items.first().map(|item| item.span).ok_or_else(|| self.blank_alternative())?;
        let name = self.name()?;
        let weight_before = self.weight();
        let output = self.output(&items)?;
        let weight = weight_before.or_else(|| self.weight()).unwrap_or(1);
        Ok(Alternative { output, weight, name, ..Alternative::of(items, first.to(self.last)) })
    }

    fn blank_alternative(&self) -> Diagnostic {
        let next = self.rest.first().map_or(usize::MAX, |token| token.span.start);
        let comment = self
            .raw
            .hash_comments
            .iter()
            .find(|comment| (self.last.end..next).contains(&comment.start));
        if let Some((span, escape)) = comment.and_then(|&comment| code_point(self.source, comment))
        {
            return Diagnostic::error(
                span,
                "this starts a comment, which leaves the alternative blank",
            )
            .help(format!("for the character, write `\"{escape}\"`, or use `%notation w3c`"));
        }
        let mut starts = [self.last.start, next].into_iter();
        if let Some(start) = starts
            .find(|&start| self.source.text.get(start..).is_some_and(|rest| rest.starts_with("||")))
        {
            let bars = Span::from(start..start + 2);
            return Diagnostic::error(bars, "`||` is two bars with no alternative between them")
                .help("for the operator, write `\"||\"`; for the empty text, write `| \"\" |`");
        }
        Diagnostic::error(self.last, "a blank alternative follows this")
            .help("for the empty text, write `\"\"`")
    }

    fn name(&mut self) -> Parsed<Option<Name>> {
        let Some(Token { kind: Kind::AlternativeName(text), span, .. }) = self.rest.first() else {
            return Ok(None);
        };
        self.take_if(|_| true);
        if self.depth > 0 {
            let error = Diagnostic::error(*span, "a name inside brackets");
            return Err(error.help("only a whole alternative of a rule has a name; use a label"));
        }
        Ok(Some(Name { text: text.clone(), span: *span }))
    }

    fn weight(&mut self) -> Option<u32> {
        match self.take_if(|token| matches!(token.kind, Kind::Weight(_)))?.kind {
            Kind::Weight(weight) => Some(weight),
            _ => None,
        }
    }

    fn output(&mut self, items: &[Item]) -> Parsed<Option<Vec<OutputItem>>> {
        let Some(arrow) = self.take_if(|token| matches!(token.kind, Kind::Arrow)) else {
            return Ok(None);
        };
        if self.depth > 0 {
            let error = Diagnostic::error(arrow.span, "`=>` inside brackets");
            return Err(error.help("only a whole alternative of a rule has an output; give this part a rule of its own"));
        }
        let variables = items.iter().filter(|item| !matches!(item.kind, ItemKind::Text(_))).count();
        let mut output = Vec::new();
        while let Some(token) =
            self.take_if(|token| token.in_output && !matches!(token.kind, Kind::Weight(_)))
        {
            let kind = match &token.kind {
                Kind::Placeholder(number) if (1..=variables).contains(number) => {
                    OutputKind::Placeholder(number - 1)
                }
                Kind::Placeholder(_) => return Err(out_of_range(token.span, variables)),
                Kind::Name(_) => {
                    let error = Diagnostic::error(token.span, "an output cannot hold a name");
                    return Err(error.help(
                        "write `$1`, `$2`, … for the translation of an item, or quote this as text",
                    ));
                }
                _ => OutputKind::Text(text(token).ok_or_else(|| unexpected(token))?),
            };
            output.push(OutputItem { kind, after_blank: token.after_blank });
        }
        if output.is_empty() {
            let error = Diagnostic::error(arrow.span, "no output follows this `=>`");
            return Err(error.help("for an empty output, write `\"\"`"));
        }
        Ok(Some(output))
    }

    fn item(&mut self) -> Parsed<Option<Item>> {
        let Some(&Token { kind: Kind::Label(ref text, binding), span, after_blank, .. }) =
            self.rest.first()
        else {
            return self.exclusion();
        };
        self.take_if(|_| true);
        let missing = || Diagnostic::error(span, "this label has no item after it");
        let item = Item { after_blank, ..self.exclusion()?.ok_or_else(missing)? };
        Ok(Some(item.labelled(Name { text: text.clone(), span }, binding)))
    }

    /// An operand, less those that follow it after `-`.
    fn exclusion(&mut self) -> Parsed<Option<Item>> {
        let Some(kept) = self.operand()? else { return Ok(None) };
        let ebnf = self.raw.modes.is_ebnf();
        let mut removed = Vec::new();
        while let Some(minus) = self.take_if(|token| ebnf && matches!(token.kind, Kind::Mark('-')))
        {
            let missing =
                || Diagnostic::error(minus.span, "this `-` has no item after it").help(MINUS);
            removed.push(self.operand()?.ok_or_else(missing)?);
        }
        if removed.is_empty() {
            return Ok(Some(kept));
        }
        let span = kept.span.to(self.last);
        let after_blank = kept.after_blank;
        Ok(Some(Item {
            after_blank,
            ..Item::of(ItemKind::Exclusion(Box::new(kept), removed), span)
        }))
    }

    fn operand(&mut self) -> Parsed<Option<Item>> {
        let ebnf = self.raw.modes.is_ebnf();
        let starts_item = |token: &Token| match token.kind {
            Kind::Bar | Kind::Arrow | Kind::Weight(_) => false,
            Kind::Label(..) | Kind::AlternativeName(_) => false,
            Kind::Mark(')' | ']' | '}') => !ebnf,
            _ => true,
        };
        let Some(token) = self.take_if(starts_item) else { return Ok(None) };
        let kind = match self.heads.reference(token) {
            Some(name) => ItemKind::Reference(name.to_owned()),
            None if ebnf => self.ebnf_operand(token)?,
            None => ItemKind::Text(text(token).ok_or_else(|| unexpected(token))?),
        };
        let item =
            Item { after_blank: token.after_blank, ..Item::of(kind, token.span.to(self.last)) };
        Ok(Some(if ebnf { self.operators(item)? } else { item }))
    }

    fn ebnf_operand(&mut self, token: &Token) -> Parsed<ItemKind> {
        let repeat = |group: ItemKind, span: Span, count: Count| {
            ItemKind::Repeat(Box::new(Item { after_blank: false, ..Item::of(group, span) }), count)
        };
        Ok(match &token.kind {
            Kind::Quoted(text) => ItemKind::Text(text.clone()),
            Kind::Word(word) if word == "ε" => ItemKind::Text(String::new()),
            Kind::Word(word) if self.heads.0.contains_key(word) => {
                let error = Diagnostic::error(
                    token.span,
                    format!("`{word}` is not the bare head of any rule"),
                );
                let is_count = self.source.text[..token.span.start].ends_with('{')
                    && self.rest.first().is_some_and(|next| next.is('}'));
                return Err(error.help(match is_count {
                    true => format!("for a count, label its number `{word}:` and write `{{${word}}}`; for any number of the symbol, write `<{word}>*`"),
                    false => format!("for the symbol, write `<{word}>`; for the text, write `\"{word}\"`"),
                }));
            }
            // It is listed later, among the names that are not defined.
            Kind::Word(word) => ItemKind::Reference(word.clone()),
            Kind::Value(name) => ItemKind::Value(name.clone()),
            Kind::Class(class) => ItemKind::Class(class.clone()),
            Kind::Mark('.') => ItemKind::Class(Class::any()),
            Kind::Mark('(') => self.group(token, ')')?,
            Kind::Mark('[') => repeat(self.group(token, ']')?, token.span, Count::OPTIONAL),
            Kind::Mark('{') if !token.after_blank && self.rest.first().is_some_and(is_value) => {
                let error = Diagnostic::error(token.span.to(self.rest[0].span), "this is no count");
                return Err(error.help(COUNTS));
            }
            Kind::Mark('{') => repeat(self.group(token, '}')?, token.span, Count::ANY),
            Kind::Mark('?' | '*' | '+') | Kind::Count(_) | Kind::ValueCount(_) => {
                return Err(Diagnostic::error(token.span, "this operator has no item before it"));
            }
            Kind::Mark('-') => {
                return Err(
                    Diagnostic::error(token.span, "this `-` has no item before it").help(MINUS)
                );
            }
            _ => {
                let error = unexpected(token)
                    .help("in `%notation ebnf` text must be quoted, and items need no commas");
                return Err(match token.kind {
                    Kind::Mark(',' | '…' | '`') => error.help("`%notation iso` reads this"),
                    Kind::Mark('/' | '%') => error.help("`%notation abnf` reads this"),
                    _ => error,
                });
            }
        })
    }

    fn group(&mut self, opener: &Token, closer: char) -> Parsed<ItemKind> {
        if self.depth == DEEPEST {
            return Err(Diagnostic::error(
                opener.span,
                format!("brackets nest deeper than the limit of {DEEPEST}"),
            ));
        }
        self.depth += 1;
        let alternatives = self.alternatives()?;
        self.depth -= 1;
        match self.take_if(|token| matches!(token.kind, Kind::Mark(mark) if mark == closer)) {
            Some(_) => Ok(ItemKind::Group(alternatives)),
            None => Err(Diagnostic::error(
                opener.span,
                format!("this bracket has no closing `{closer}`"),
            )),
        }
    }

    fn operators(&mut self, mut item: Item) -> Parsed<Item> {
        for _ in 0..=MOST_OPERATORS {
            let Some(count) = self.rest.first().and_then(count) else { return Ok(item) };
            let ends = self.take_if(|_| true).and_then(|token| match &token.kind {
                Kind::ValueCount(ends) => Some(ends.clone()),
                _ => None,
            });
            let span = item.span.to(self.last);
            let after_blank = item.after_blank;
            item = Item {
                after_blank,
                ends,
                ..Item::of(ItemKind::Repeat(Box::new(item), count), span)
            };
        }
        Err(Diagnostic::error(
            self.last,
            format!("more operators in a row than the limit of {MOST_OPERATORS}"),
        ))
    }
}

fn is_value(token: &Token) -> bool {
    matches!(token.kind, Kind::Value(_))
}

fn count(token: &Token) -> Option<Count> {
    match token.kind {
        Kind::Mark('?') => Some(Count::OPTIONAL),
        Kind::Mark('*') | Kind::ValueCount(_) => Some(Count::ANY),
        Kind::Mark('+') => Some(Count::SOME),
        Kind::Count(count) => Some(count),
        _ => None,
    }
}

/// What a token says in plain notation.
fn text(token: &Token) -> Option<String> {
    match &token.kind {
        Kind::Word(word) if word == "ε" => Some(String::new()),
        Kind::Word(text) | Kind::Quoted(text) => Some(text.clone()),
        Kind::Mark(mark) => Some(mark.to_string()),
        _ => None,
    }
}

fn out_of_range(span: Span, variables: usize) -> Diagnostic {
    let help = match variables {
        0 => "the alternative is all fixed text, which has no number".to_owned(),
        1 => "the alternative has only `$1`; fixed text has no number".to_owned(),
        _ => format!("the alternative has `$1` to `${variables}`; fixed text has no number"),
    };
    Diagnostic::error(span, "no item has this number").help(help)
}

fn unexpected(token: &Token) -> Diagnostic {
    let message = match token.kind {
        Kind::Mark(closer @ (')' | ']' | '}')) if !token.in_output => {
            format!("this `{closer}` closes nothing")
        }
        Kind::Mark(mark) => format!("unexpected `{mark}`"),
        Kind::Arrow => "a second `=>` in one alternative".to_owned(),
        _ => "the alternative has already ended, with its name, output or `%weight`".to_owned(),
    };
    Diagnostic::error(token.span, message)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compiler::syntax::diagnostic::render;
    use crate::compiler::syntax::fixture::{lexed, show, source};

    const EBNF: &str = "%notation ebnf\n%spacing none\n";

    /// The first rule's alternatives, or its error.
    fn parsed(text: &str) -> Result<Vec<Alternative>, String> {
        let source = source(text);
        let lexed = lexed(text);
        let mut diagnostics = Vec::new();
        let rule =
            parse_rule(lexed.raw_rules().next().unwrap(), &lexed.heads, &source, &mut diagnostics);
        render(diagnostics, &source).pop().map_or(Ok(rule.alternatives), |(_, error)| Err(error))
    }

    #[test]
    fn operators_bind_to_one_item_and_brackets_are_counted_groups() {
        let rule = parsed(&format!("{EBNF}s = 'a' 'b'+? | ('c' | .)* [s] {{s 'd'}}")).unwrap();
        assert_eq!(show(&rule), "'a' 'b'{1,}{0,1} | ('c' | CLASS){0,} (<s>){0,1} (<s> 'd'){0,}");
    }

    #[test]
    fn a_minus_binds_between_an_operator_and_a_sequence_and_only_in_ebnf() {
        let rule = parsed(&format!("{EBNF}s = 'a' s+ - 'b'? -s a-b\na-b = 'c'")).unwrap();
        assert_eq!(show(&rule), "'a' [<s>{1,} but 'b'{0,1}, <s>] <a-b>");
        assert_eq!(show(&parsed("<s> ::= a - b").unwrap()), "'a' '-' 'b'");
    }

    #[test]
    fn in_plain_notation_all_is_text_but_names_and_bare_heads() {
        let rule = parsed("s ::= ( s | t )* <t> ε\n<t> ::= x").unwrap();
        assert_eq!(show(&rule), "'(' <s> | 't' ')' '*' <t> ''");
    }

    #[test]
    fn a_weight_may_stand_before_or_after_the_output() {
        let rule = parsed("<s> ::= a %weight 2 => x | b => y %weight 3 | c").unwrap();
        let summary = Vec::from_iter(rule.iter().map(|one| (one.weight, one.output.is_some())));
        assert_eq!(summary, [(2, true), (3, true), (1, false)]);
    }

    #[test]
    fn a_bar_before_the_first_alternative_is_decoration_only_if_it_opens_a_line() {
        assert_eq!(show(&parsed("<s> ::=\n | a\n | b").unwrap()), "'a' | 'b'");
        assert!(parsed("<s> ::= | a").err().unwrap().contains("a blank alternative"));
    }

    #[test]
    fn a_fault_is_named_and_placed() {
        let cases = [
            ("s = 'a' s => $2", "no item has this number", ":3:14"),
            ("s = ('a' => b | 'c')", "`=>` inside brackets", ":3:10"),
            ("s = 'a' ('b'", "no closing `)`", ":3:9"),
            ("s = 'a')", "closes nothing", ":3:8"),
            ("s = *", "no item before it", ":3:5"),
            ("s = a: b:'x'", "this label has no item", ":3:5"),
            ("s = ('a' @A | 'b')", "a name inside brackets", ":3:10"),
        ];
        for (rule, message, place) in cases {
            let error = parsed(&format!("{EBNF}{rule}")).err().expect(rule);
            assert!(error.contains(message) && error.contains(&format!("{place}\n")), "{error}");
        }
    }
}
