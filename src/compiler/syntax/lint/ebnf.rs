//! Operators of other notations that mean something else in `ebnf`.

use super::report::{class_between, Report};
use crate::compiler::syntax::bnf::{Kind, RawRule, Token};
use crate::compiler::syntax::warning::Warning;

/// An opening bracket is looked for among so many tokens.
const MOST_INSIDE: usize = 1000;

pub fn check(rule: &RawRule, report: &mut Report<'_>) {
    let tokens = Vec::from_iter(rule.input());
    for at in 0..tokens.len() {
        dotted_range(&tokens[at..], report);
        repeated_bracket(&tokens[..=at], report);
        name_as_count(&tokens[..=at], report);
    }
    (0..tokens.len()).find_map(|at| prefix_repeat(&tokens[at..], report));
    if let Some(last) = rule.tokens.last().filter(|last| last.in_output && last.is(';')) {
        let reading = "an output runs to the end of its line, so this `;` is a part of it";
        let meaning = "to end the rule, delete it; for the character";
        report.mend(Warning::SemicolonAsText, last.span, reading, meaning, "\";\"");
    }
}

fn nesting(token: &Token) -> i32 {
    match token.kind {
        Kind::Mark('(' | '[' | '{') => 1,
        Kind::Mark(')' | ']' | '}') => -1,
        _ => 0,
    }
}

/// `"0".."9"`, or `"0" | ... | "9"`.
fn dotted_range(tokens: &[&Token], report: &mut Report<'_>) -> Option<()> {
    let character = |token: &Token| token.quoted()?.parse::<char>().ok();
    let low = character(tokens[0])?;
    let bars = usize::from(matches!(tokens.get(1)?.kind, Kind::Bar));
    let dots = tokens[1 + bars..].iter().take(4).take_while(|token| token.is('.')).count();
    let last = tokens[1 + bars + dots..]
        .iter()
        .take(2)
        .find(|token| !matches!(token.kind, Kind::Bar))
        .filter(|_| matches!(dots, 2 | 3))?;
    let high = character(last).filter(|&high| low < high)?;
    // `"(" .. ")"` is two characters in brackets.
    let is_range =
        low.is_alphanumeric() && high.is_alphanumeric() || u32::from(high) - u32::from(low) > 2;
    let reading = "each `.` is any one character, so this is no range";
    is_range.then(|| {
        report.mend(
            Warning::MisreadRange,
            tokens[0].span.to(last.span),
            reading,
            "for the range",
            &class_between(low, high),
        )
    })
}

/// `a *b`, as in ABNF.
fn prefix_repeat(tokens: &[&Token], report: &mut Report<'_>) -> Option<()> {
    let [star, first, ..] = tokens else { return None };

    let is_operand = nesting(first) > 0
        || matches!(first.kind, Kind::Name(_) | Kind::Word(_) | Kind::Quoted(_) | Kind::Class(_));
    if !(star.is('*') && star.after_blank && is_operand && !first.after_blank) {
        return None;
    }
    let mut depth = 0;
    let last = tokens[1..].iter().find(|token| {
        depth += nesting(token);
        depth == 0
    });
    let last = last.unwrap_or(first);
    let fix = format!("{}*", report.text(first.span.to(last.span)));
    let reading = "this `*` repeats the item before it";
    report.mend(
        Warning::PrefixRepeat,
        star.span.to(last.span),
        reading,
        "to repeat the item after it",
        &fix,
    );
    Some(())
}

/// `c{n}`, where `n` has come before in the rule, or is what a count is usually called.
fn name_as_count(tokens: &[&Token], report: &mut Report<'_>) -> Option<()> {
    fn name(token: &Token) -> Option<&str> {
        match &token.kind {
            Kind::Name(name) | Kind::Word(name) | Kind::Label(name, _) => Some(name),
            _ => None,
        }
    }
    let [earlier @ .., item, opener, inside, closer] = tokens else { return None };
    let is_item = nesting(item) <= 0 && !matches!(item.kind, Kind::Bar | Kind::Label(..));
    let count = name(inside).filter(|_| is_item && opener.is('{') && closer.is('}'))?;
    let has_come = earlier.iter().rev().take(MOST_INSIDE).any(|token| name(token) == Some(count));
    let is_usual = ["n", "m", "k", "count", "len", "size"].contains(&count.to_lowercase().as_str());
    let signs =
        [has_come, is_usual, !opener.after_blank].into_iter().filter(|&holds| holds).count();
    if signs < 2 || name(item) == Some(count) {
        return None;
    }
    let label = count.replace(' ', "-");
    let reading = format!("`{{ }}` is zero or more, so this is any number of `{count}`");
    let meaning = format!("for a count, label an integer range, as in `{label}:<1..100>`, and");
    let fix = report.line_with((item.span.end..closer.span.end).into(), &format!("{{${label}}}"));
    report.warn(
        Warning::MisreadCount,
        opener.span.to(closer.span),
        reading,
        format!("{meaning} write:\n{fix}"),
    );
    Some(())
}

/// `{x}+`, where the brackets already allow none.
fn repeated_bracket(tokens: &[&Token], report: &mut Report<'_>) -> Option<()> {
    let [.., closer, operator] = tokens else { return None };
    let needs_some =
        operator.is('+') || matches!(operator.kind, Kind::Count(count) if count.min > 0);
    let reading = match closer.kind {
        Kind::Mark('}') if needs_some || operator.is('?') => {
            "`{ }` is zero or more, whatever follows it"
        }
        Kind::Mark(']') if needs_some => {
            "this `[ ]` is an optional, so the whole may still be empty"
        }
        _ => return None,
    };
    let mut depth = 0;
    let opener = tokens.iter().rev().take(MOST_INSIDE).skip(1).find(|token| {
        depth += nesting(token);
        depth == 0
    })?;
    let span = opener.span.to(operator.span);
    let inside = report.text((opener.span.end..closer.span.start).into());
    let fix = format!("({inside}){}", report.text(operator.span));
    report.mend(Warning::RepeatedBracket, span, reading, "to let the operator count", &fix);
    Some(())
}

#[cfg(test)]
mod tests {
    use crate::compiler::syntax::fixture::assert_warns;

    const EBNF: &str = "%notation ebnf\n%spacing none\nd = [0-9]\n%start d\ns = ";

    #[test]
    fn dots_between_two_characters() {
        let loud =
            ["'0'..'9'", "'a' ... 'z' 'x'", "'0' | '1' | ... | '9'", "['a'..'f']", "' '..'~'"];
        assert_warns(
            "misread-range",
            EBNF,
            &loud,
            &["'(' .. ')'", "'z'..'a'", "'a' . 'z'", "'ab'..'z'", "'<' ... '>'"],
        );
    }

    #[test]
    fn a_star_that_touches_only_the_item_after_it() {
        assert_warns(
            "prefix-repeat",
            EBNF,
            &["'a' *(',' 'a')", "d *d", "d *'x'"],
            &["d * d", "d* d", "d*d", "(d) *", "d *| d"],
        );
    }

    #[test]
    fn a_name_in_braces_that_is_meant_as_a_count() {
        let start = EBNF.replace("d = ", "n = [1-9]\nd = ");
        let loud = ["n ' ' d{n}", "d{n}", "n d {n}", "d 'x'{d}"];
        assert_warns("misread-count", &start, &loud, &["d {d}", "n{n}", "'x' {d}", "'x' | {n}"]);
    }

    #[test]
    fn a_semicolon_that_ends_the_last_output() {
        let quiet = ["'a' => b ';'", "'a' => b ; c", "'a' => b\n;", "'a' => b; | 'c';"];
        assert_warns("semicolon-as-text", EBNF, &["'a' => b ;", "d => $1;"], &quiet);
    }

    #[test]
    fn an_operator_after_brackets_that_allow_none() {
        let loud = ["{'b'}+", "[d]+", "{d}{3}", "{d}?", "{d\n}+"];
        assert_warns("repeated-bracket", EBNF, &loud, &["(d)+", "[a-z]+", "{d}*", "d{2}+", "[d]?"]);
    }
}
