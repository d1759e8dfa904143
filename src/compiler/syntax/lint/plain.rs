//! What textbooks write for the empty text and for ranges, and quotes that were meant as text.

use super::report::{class_between, Report};
use crate::compiler::syntax::bnf::{Heads, Kind, RawRule, Token};
use crate::compiler::syntax::source::Span;
use crate::compiler::syntax::warning::Warning;

const EPSILONS: [&str; 10] = ["λ", "Λ", "ϵ", "ɛ", "є", "Є", "𝜀", "𝜖", "epsilon", "EPSILON"];
const GREEK_NAMES: [&str; 8] =
    ["alpha", "beta", "gamma", "delta", "zeta", "theta", "sigma", "omega"];
const RANGES: [&str; 8] = ["0-9", "1-9", "0-7", "a-z", "A-Z", "a-f", "A-F", "a-zA-Z"];

/// An alternative, without its output and weight.
struct Choice<'a> {
    text: &'a str,
    span: Span,
}

pub fn check(rule: &RawRule, heads: &Heads, report: &mut Report<'_>) {
    let choice = |tokens: &[Token]| {
        let items =
            tokens.iter().take_while(|token| !matches!(token.kind, Kind::Arrow | Kind::Weight(_)));
        let span = tokens.first()?.span.to(items.last()?.span);
        Some(Choice { text: report.text(span), span })
    };
    let choices = Vec::from_iter(
        rule.tokens.split(|token| matches!(token.kind, Kind::Bar)).filter_map(choice),
    );
    epsilon(rule, heads, &choices, report);
    // Among `10-19` or `z-a`, a hyphen is text.
    let has_hyphens = choices.iter().any(|choice| {
        choice.text.contains('-') && !RANGES.iter().any(|range| choice.text.contains(range))
    });
    for at in (0..choices.len()).filter(|&at| !has_hyphens || !RANGES.contains(&choices[at].text)) {
        range(&choices, at, report);
    }
    let is_in_braces = rule.tokens.iter().any(|token| token.is('{'));
    for at in 0..rule.tokens.len() {
        dropped_quotes(&rule.tokens, at, is_in_braces, report);
    }
}

fn epsilon(rule: &RawRule, heads: &Heads, choices: &[Choice<'_>], report: &mut Report<'_>) {
    let is_textbook =
        rule.head.text.len() < 3 && rule.input().any(|token| heads.reference(token).is_some());
    let is_epsilon = |text| {
        EPSILONS.contains(&text) || is_textbook && ["eps", "lambda", "Epsilon"].contains(&text)
    };
    let Some(found) = choices.iter().find(|choice| is_epsilon(choice.text)) else { return };
    let is_letter = |text: &str| {
        GREEK_NAMES.contains(&&text.to_lowercase()[..])
            || text.parse().is_ok_and(|letter| ('Α'..='ω').contains(&letter) && letter != 'ε')
    };
    let lists_letters =
        choices.iter().any(|choice| choice.text != found.text && is_letter(choice.text));
    if !lists_letters
        && !rule.head.text.to_lowercase().contains("lambda")
        && !heads.is_bare(found.text)
    {
        let reading = format!("this is the text `{}`, not the empty text", found.text);
        report.mend(Warning::EpsilonAsText, found.span, reading, "for the empty text", "\"\"");
    }
}

/// `0 | 1 | ... | 9`, `a | b | c ...`, `0..9`, `a-z` or `[0-9]`.
fn range(choices: &[Choice<'_>], at: usize, report: &mut Report<'_>) -> Option<()> {
    let character = |text: &str| {
        text.trim().trim_matches(['"', '\'']).parse::<char>().ok().filter(|c| c.is_alphanumeric())
    };
    let beside = |at: usize| character(choices.get(at)?.text);
    let Choice { text, span } = choices[at];
    let (span, ends) = match ["...", "…", ".."].iter().find_map(|dots| text.split_once(dots)) {
        Some(("", "")) => {
            let low = beside(at.checked_sub(1)?)?;
            match beside(at + 1) {
                Some(high) => (choices[at - 1].span.to(choices[at + 1].span), (low, high)),
                // Only a run that has begun can be told to go on.
                None if at + 1 == choices.len()
                    && u32::from(beside(at.checked_sub(2)?)?) + 1 == u32::from(low) =>
                {
                    (
                        choices[at - 1].span.to(span),
                        (low, ['9', 'Z', 'z'].into_iter().find(|&last| last > low)?),
                    )
                }
                None => return None,
            }
        }
        Some((low, high)) => (span, character(low).zip(character(high))?),
        None => {
            let range = RANGES.iter().find(|range| {
                text == **range || text.trim_end_matches(['+', '*']) == format!("[{range}]")
            })?;
            (span, range.chars().next().zip(range.chars().nth(2))?)
        }
    };
    let (low, high) = Some(ends).filter(|(low, high)| low < high)?;
    let reading = "this is text, not a range";
    let class = class_between(low, high);
    if (low..=high).count() <= 26
        && (low..=high).all(char::is_alphanumeric)
        && !text.contains("a-zA-Z")
    {
        let listed = Vec::from_iter((low..=high).map(String::from)).join(" | ");
        let meaning = format!("`%notation ebnf` has `{class}`; to list the characters here");
        report.mend(Warning::MisreadRange, span, reading, &meaning, &listed);
    } else {
        report.warn(
            Warning::MisreadRange,
            span,
            reading,
            format!("give it a rule under `%notation ebnf`, with a class such as `{class}`"),
        );
    }
    Some(())
}

/// `"key":` as in JSON, or `="value"` as in XML. A word needs no quotes, so they were meant as
/// text.
fn dropped_quotes(
    tokens: &[Token],
    at: usize,
    is_in_braces: bool,
    report: &mut Report<'_>,
) -> Option<()> {
    let token = &tokens[at];
    let text = token.quoted().filter(|text| {
        !text.is_empty()
            && text
                .chars()
                .all(|c| c.is_alphanumeric() || "_-".contains(c) || c == ' ' && is_in_braces)
    })?;
    let is_key =
        tokens.get(at + 1).is_some_and(|next| next.is(':') && (is_in_braces || !next.after_blank));
    let is_value =
        at > 1 && tokens[at - 1].is('=') && !token.after_blank && !tokens[at - 1].after_blank;
    let written = report.text(token.span);
    let other = if written.starts_with('"') { '\'' } else { '"' };
    let reading = format!("these quotes are not part of the text, which is just `{text}`");
    (is_key || is_value).then(|| {
        report.mend(
            Warning::DroppedQuotes,
            token.span,
            reading,
            "to keep them",
            &format!("{other}{written}{other}"),
        )
    })
}

#[cfg(test)]
mod tests {
    use crate::compiler::syntax::fixture::assert_warns;

    const PLAIN: &str = "%notation plain\n%spacing words\n<s> ::= ";

    #[test]
    fn other_spellings_of_the_empty_text() {
        let quiet =
            ["a | ε", "λ x", "κ | λ | μ", "delta | epsilon", "\"λ\"", "epsilon\nepsilon ::= ε"];
        assert_warns(
            "epsilon-as-text",
            PLAIN,
            &["a | λ", "ϵ => x", "a <s> | epsilon", "a <s> | eps"],
            &quiet,
        );
    }

    #[test]
    fn ranges_in_plain_text() {
        let loud = [
            "0 | 1 | ... | 9",
            "a | … | z",
            "'a' | .. | 'z'",
            "A | B | C | ...",
            "0..9",
            "'a' ... 'f'",
            "a-z",
            "[0-9]+",
        ];
        assert_warns(
            "misread-range",
            PLAIN,
            &loud,
            &[
                "well | ... | hm",
                "so... | I...",
                "? | ... | !",
                "2-1 | 0-0",
                "0-9 | 10-19",
                "a | ...",
                "b...b",
            ],
        );
    }

    #[test]
    fn quotes_around_a_key_or_a_value() {
        let quiet = ["'\"ids\"': a", "\"a b\": c", "\"ids\" : a", "he said \"hello\"", "a = \"b\""];
        assert_warns(
            "dropped-quotes",
            PLAIN,
            &["{\"ids\": a}", "a => {'n':1}", "link rel=\"next\""],
            &quiet,
        );
    }
}
