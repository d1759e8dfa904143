//! One notation's marks in a rule that is read as another.

use super::report::Report;
use crate::compiler::syntax::bnf::{code_point, Heads, Kind, Lexed, RawRule, Token};
use crate::compiler::syntax::modes::Standard;
use crate::compiler::syntax::published::{is_core_rule, Published};
use crate::compiler::syntax::source::Span;
use crate::compiler::syntax::tree::{Item, ItemKind, Rule};
use crate::compiler::syntax::warning::Warning;

/// `has_bar` says whether any plain rule has a `|`.
pub fn check_plain(rule: &RawRule, heads: &Heads, has_bar: bool, report: &mut Report<'_>) {
    let tokens = Vec::from_iter(rule.input());

    let signs = Signs {
        rule,
        heads,
        tokens: &tokens,
        is_like_abnf: report.text(rule.separator) == "=" && !has_bar,
    };
    let Some((span, notation)) = (0..tokens.len()).find_map(|at| signs.at(at, report)) else {
        return;
    };
    let reading = format!("in plain notation, `{}` is text", report.text(span));
    let spacing = if notation == "abnf" { "" } else { "\n%spacing none" };
    let help = format!(
        "for what it means in {}, put this above the rule:\n%notation {notation}{spacing}",
        notation.to_uppercase()
    );
    report.warn(Warning::OtherNotation, span, reading, help);
}

struct Signs<'a> {
    rule: &'a RawRule,
    heads: &'a Heads,
    tokens: &'a [&'a Token],
    /// The file has `=` and no `|`.
    is_like_abnf: bool,
}

impl Signs<'_> {
    /// What starts at this token, and the notation that has it.
    fn at(&self, at: usize, report: &Report<'_>) -> Option<(Span, &'static str)> {
        let token = self.tokens[at];
        let next = self.tokens.get(at + 1).copied();
        let before = at.checked_sub(1).map(|before| self.tokens[before]);
        let touching = next.filter(|next| !next.after_blank);
        let is_between =
            |test: &dyn Fn(&Token) -> bool| before.is_some_and(test) && next.is_some_and(test);
        let is_name = |word: &str| self.heads.is_bare(word) || is_core_rule(word);
        let is_quoted = |token: &Token| token.quoted().is_some();
        let is_operand = |token: &Token| is_quoted(token) || token.word().is_some_and(is_name);
        let is_digit = |c: char| c.is_ascii_digit();
        let is_counted = |token: &Token| {
            is_quoted(token)
                || token.word().is_some_and(|word| is_name(word.trim_start_matches(is_digit)))
        };
        let is_count = |token: &Token| {
            token.after_blank && token.word().is_some_and(|word| word.chars().all(is_digit))
        };
        match &token.kind {
            Kind::Mark('/')
                if at == 0
                    && token.span.start == self.rule.separator.end
                    && report.text(self.rule.separator) == "=" =>
            {
                Some((token.span, "abnf"))
            }
            Kind::Mark('/') if token.after_blank && touching.is_none() => (is_between(&is_quoted)
                || self.is_like_abnf && is_between(&is_operand))
            .then_some((token.span, "abnf")),
            Kind::Mark('*') if self.is_like_abnf => {
                let first = if token.after_blank {
                    Some(token)
                } else {
                    before.filter(|before| is_count(before))
                };
                Some((first?.span.to(touching.filter(|next| is_counted(next))?.span), "abnf"))
            }
            Kind::Word(word)
                if self.is_like_abnf && word.starts_with(is_digit) && token.after_blank =>
            {
                let name = word.trim_start_matches(is_digit);
                (name.len() > 3 && is_counted(token) && !self.heads.is_bare(word))
                    .then_some((token.span, "abnf"))
            }
            Kind::Mark('%') if token.after_blank => {
                let value = touching?;
                let (base, digits) = value.word()?.split_at_checked(1)?;
                let radix = [("x", 16), ("d", 10)].into_iter().find(|radix| radix.0 == base)?.1;
                let is_value =
                    !digits.is_empty() && digits.chars().all(|c| c.is_digit(radix) || c == '-');
                is_value.then(|| (token.span.to(value.span), "abnf"))
            }
            Kind::Mark('#') if token.after_blank => {
                Some((code_point(report.source, token.span.to(touching?.span))?.0, "w3c"))
            }
            Kind::Mark(',') if is_between(&is_quoted) && self.rule.has_bare_head => {
                Some((token.span, "iso"))
            }
            _ => None,
        }
    }
}

/// Wirth ends each rule with a dot. One rule that ends so may mean it, so most of them must.
pub fn check_closing_dots(lexed: &Lexed, report: &mut Report<'_>) {
    let has_dot = |rule: &&RawRule| match &rule.tokens[..] {
        [.., before, dot]
            if dot.is('.')
                && !dot.in_output
                && !before.is('.')
                && !matches!(before.kind, Kind::Bar) =>
        {
            let is_closed =
                report.source.text[dot.span.end..].trim_start_matches([' ', '\t']).starts_with(';');
            let is_escaped = before.quoted().is_some_and(|text| text.ends_with('\\'));
            !(rule.modes.is_ebnf() && (is_closed || is_escaped))
        }
        _ => false,
    };
    let in_notation =
        |is_ebnf| lexed.raw_rules().filter(move |rule| rule.modes.is_ebnf() == is_ebnf);
    let [ebnf, plain] =
        [true, false].map(|is_ebnf| Vec::from_iter(in_notation(is_ebnf).filter(has_dot)));
    if 2 * ebnf.len() > in_notation(true).count() {
        let reading = "this `.` is any one character, and does not end the rule";
        report.mend(
            Warning::ClosingDot,
            ebnf[0].end(),
            reading,
            "to end rules with dots use `%notation iso`, or",
            ";",
        );
    }
    // In sentences, every alternative has its full stop.
    let has_one_stop = |rule: &&RawRule| {
        rule.tokens.iter().any(|token| matches!(token.kind, Kind::Bar))
            && rule.input().filter(|token| token.is('.')).count() == 1
    };
    if plain.len() > 1
        && plain.len() == in_notation(false).count()
        && plain.iter().any(has_one_stop)
    {
        let reading = "this `.` is text, and does not end the rule";
        report.mend(
            Warning::ClosingDot,
            plain[0].end(),
            reading,
            "to end rules with dots use `%notation iso`, or",
            "",
        );
    }
}

/// `"\n"` and `[\t]`, where a backslash is itself. A rule about escapes means it.
pub fn check_backslashes(published: &Published, report: &mut Report<'_>) {
    let rule = &published.rule;
    let escapes = [
        (r"\n", "#xA"),
        (r"\r", "#xD"),
        (r"\t", "#x9"),
        (r"\u00", "#x41"),
        (r"\x0", "#x9"),
        (r"\d", "[0-9]"),
    ];
    let escape = |item: &Item| {
        let text = report.text(item.span);
        let found = escapes.iter().find(|escape| text.contains(escape.0))?;
        let is_alone = item.text().is_some_and(|text| text == found.0 || text == r"\r\n");
        // `[\"nrt]` lists what may follow a backslash.
        let is_in_class =
            matches!(item.kind, ItemKind::Class(_)) && !text.contains(&format!("{}r", found.0));
        (is_alone || is_in_class).then_some((item.span, found))
    };
    let is_other_escape =
        |item: &Item| item.text().is_some_and(|text| [r"\\", r"\'", "\\\"", r"\u"].contains(&text));
    if !matches!(published.standard, Standard::W3c | Standard::Iso)
        || rule.head.text.to_lowercase().contains("esc")
        || rule.items().any(is_other_escape)
    {
        return;
    }
    let Some((span, (written, code))) = rule.items().find_map(escape) else { return };
    let reading = format!(
        "in {} a backslash is itself, so `{written}` is no escape",
        published.standard.title()
    );
    let help = match published.standard {
        Standard::W3c => {
            format!("write a character as its code point or in a class, such as `{code}`")
        }
        _ => "give the character a rule under `%notation ebnf`, such as:\n<line feed> ::= \"\\n\""
            .to_owned(),
    };
    report.warn(Warning::BackslashAsText, span, reading, help);
}

/// ABNF's `a *b` and the `{x}+` of some textbooks, where an operator goes after its item.
pub fn check_operators(rule: &Rule, report: &mut Report<'_>) {
    for item in rule.items() {
        let ItemKind::Repeat(inner, count) = &item.kind else { continue };
        let text = report.text(item.span);
        let after = &report.source.text[item.span.end..];
        let is_apart =
            text.strip_suffix('*').is_some_and(|before| before.ends_with(char::is_whitespace));
        if is_apart && after.starts_with(|c: char| c.is_alphabetic() || "([\"'".contains(c)) {
            let star = (item.span.end - 1..item.span.end).into();
            let help = "to repeat the item after it, put the `*` after that, as in `(\",\" x)*`";
            report.warn(
                Warning::PrefixRepeat,
                star,
                "this `*` repeats the item before it",
                help.to_owned(),
            );
        } else if count.min > 0
            && text.ends_with(['+'])
            && text.starts_with(['{', '['])
            && matches!(inner.kind, ItemKind::Repeat(..))
        {
            let brackets = report.text(inner.span);
            let Some(inside) = brackets.strip_suffix(['}', ']']).and_then(|text| text.get(1..))
            else {
                continue;
            };
            let reading = "these brackets allow none, so the whole may still be empty";
            report.mend(
                Warning::RepeatedBracket,
                inner.span,
                reading,
                "to let the operator count",
                &format!("({inside})"),
            );
        }
    }
}

/// `!x` as a PEG has it, where ISO's `!` parts alternatives.
pub fn check_negations(rule: &Rule, report: &mut Report<'_>) {
    for pair in rule.choices().flat_map(|choice| choice.windows(2)) {
        let between = report.text((pair[0].span.end..pair[1].span.start).into());
        let is_prefix = between.ends_with(" !") || pair[0].items.is_empty();
        if between.trim() == "!" && is_prefix {
            let at = pair[0].span.end + between.len() - between.trim_start().len();
            let reading = "in ISO's EBNF, `!` parts two alternatives, as `|` does";
            let help =
                "for any character but some, write an exception: `character - (\"a\" | \"b\")`";
            report.warn(Warning::OtherNotation, (at..at + 1).into(), reading, help.to_owned());
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::compiler::syntax::fixture::assert_warns;

    #[test]
    fn abnf_w3c_and_iso_read_as_plain_text() {
        let plain = "%notation plain\n%spacing none\n%start letter\nletter = x\na ";
        let loud = [
            "= \"yes\" / \"no\"",
            "=/ \"maybe\"",
            "= letter / a",
            "= 2*3letter",
            "= 1*letter",
            "= x *letter",
            "= 4letter",
            "= 1*DIGIT",
            "= ALPHA / DIGIT",
            "= %x61-7A",
            "= %d13.10",
            "= #x20",
            "= \"a\", \"b\"",
        ];
        let quiet = [
            "= and/or",
            "= his / her",
            "= a / letter | letter",
            "= /home",
            "= 2 * letter",
            "= 2*letter | x",
            "= 100%",
            "= %d",
            "= %done",
            "= #xmas",
            "= yes, no",
            "= 4a",
        ];
        assert_warns("other-notation", plain, &loud, &quiet);
    }

    #[test]
    fn a_dot_at_the_end_of_most_rules() {
        let quiet = ["a = .", "a = '\\\\' .", "a = 'x' .;", "a = 'x' | .", "a = b .\nb = 'x'"];
        assert_warns(
            "closing-dot",
            "%notation ebnf\n%spacing none\n",
            &["a = '0' | '1' .", "a = b.\nb = 'x'."],
            &quiet,
        );
        assert_warns(
            "closing-dot",
            "",
            &["a = b b .\nb = 0 | 1 ."],
            &["a = b . | no .\nb = yes .", "a = b sits .\nb = he | she", "a = x | y ."],
        );
    }

    #[test]
    fn the_misreads_of_ebnf_in_published_notations() {
        let [iso, w3c] =
            ["iso", "w3c"].map(|notation| format!("%notation {notation}\n%spacing none\n"));
        assert_warns(
            "repeated-bracket",
            &iso,
            &["s = {'a'}+;", "s = ['a']+;"],
            &["s = ('a')+;", "s = {'a'}*;"],
        );
        assert_warns(
            "prefix-repeat",
            &w3c,
            &["s ::= 'a' *(',' 'a')"],
            &["s ::= 'a' * 'b'", "s ::= 'a'*'b'"],
        );
        assert_warns(
            "misread-class",
            &w3c,
            &["s ::= [ tail ]\ntail ::= 'a'", "s ::= ['b']", "s ::= 'a' [Constraint: Day]"],
            &[
                "s ::= ['\"]",
                "s ::= [abc]",
                "s ::= [eE: ]",
                "s ::= [a-z: A-Z]",
                "s ::= 'a' [VC: Day]",
            ],
        );
    }

    #[test]
    fn an_exclamation_mark_that_is_meant_as_not() {
        let loud = ["{ !('a' | 'b') };", "'a', !'b', 'c';", "'a' !'b';"];
        let quiet = ["'a' ! 'b';", "'a'!'b';", "| 'a';", "'!' | '!';"];
        assert_warns("other-notation", "%notation iso\n%spacing none\ns = ", &loud, &quiet);
    }

    #[test]
    fn an_escape_where_a_backslash_is_itself() {
        let quiet = [
            r"a ::= [^'\]",
            r#"a ::= '\' [tbnrf\"']"#,
            r"escape ::= '\n'",
            r"a ::= '\n' | '\\'",
            r"a ::= '\u'",
        ];
        assert_warns(
            "backslash-as-text",
            "%notation w3c\n%spacing none\n",
            &[r"a ::= '\n'", r"a ::= [ \t\r\n]", r"a ::= [^\n]"],
            &quiet,
        );
    }
}
