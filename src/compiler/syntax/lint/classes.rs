//! Classes that were meant as something else.

use super::report::{member, Report};
use crate::compiler::syntax::bnf::{Heads, Kind, RawRule};
use crate::compiler::syntax::diagnostic::{similar, MOST_SHOWN};
use crate::compiler::syntax::source::Span;
use crate::compiler::syntax::tree::{ItemKind, Rule};
use crate::compiler::syntax::usual;
use crate::compiler::syntax::warning::Warning;

const VOWELS: [char; 5] = ['a', 'e', 'i', 'o', 'u'];
/// The pairs of consonants that English words start with.
const ONSETS: &str = "bl br ch cl cr dr fl fr gl gr ph pl pr sc sh sk sl sp st sw sy th tr ty wh";
/// Those that the rules below would get wrong.
const WORDS: [&str; 7] = ["id", "expr", "exp", "args", "stmt", "opt", "term"];
const SETS: [&str; 4] = ["nesw", "gatc", "wasd", "cagt"];
const POSIX: [(&str, &str); 8] = [
    ("alpha", "a-zA-Z"),
    ("digit", "0-9"),
    ("alnum", "a-zA-Z0-9"),
    ("upper", "A-Z"),
    ("lower", "a-z"),
    ("xdigit", "0-9a-fA-F"),
    ("space", r" \t\r\n"),
    ("blank", r" \t"),
];

pub fn check(rule: &RawRule, heads: &Heads, report: &mut Report<'_>) {
    for class in rule.input().filter(|token| matches!(token.kind, Kind::Class(_))) {
        let text = report.text(class.span);
        let span = class.span;
        let inside = &text[1..text.len() - 1];
        if let Some(fix) = with_code_points(inside) {
            let reading = "`#` and `x` are members of this class, as are the digits after them";
            report.mend(
                Warning::OtherNotation,
                span,
                reading,
                "for those characters use `%notation w3c`, or",
                &format!("[{fix}]"),
            );
        } else if let Some((name, fix)) = other_members(inside) {
            report.mend(
                name,
                span,
                "each character in these brackets is a member of the class",
                "if that is not meant",
                &fix,
            );
        } else if is_range_of_numbers(inside) {
            let help = "spell out the digits, as in `[1-9] | \"1\" [0-2]` for 1 to 12".to_owned();
            report.warn(
                Warning::MisreadRange,
                span,
                "a class is one character, so this is one digit",
                help,
            );
        } else {
            undefined_optional(span, inside, heads, report);
        }
    }
}

/// Where `[` always opens a class.
pub fn check_published(rule: &Rule, heads: &Heads, report: &mut Report<'_>) {
    for class in rule.items().filter(|item| matches!(item.kind, ItemKind::Class(_))) {
        let Some(inside) =
            report.text(class.span).strip_prefix('[').and_then(|text| text.strip_suffix(']'))
        else {
            continue;
        };
        let first = inside.split_whitespace().next().unwrap_or_default();
        let is_quoted = first.len() > 2
            && ["'", "\""].iter().any(|quote| first.starts_with(quote) && first.ends_with(quote));
        let is_name = first.len() > 2 && heads.0.contains_key(first) && !first.contains('-');
        let optional = (is_quoted || is_name)
            .then(|| (Warning::MisreadClass, format!("({})?", inside.trim())));
        let note = is_note(inside).then(|| (Warning::MisreadClass, format!("/* {inside} */")));
        if let Some((name, fix)) = optional.or(note).or_else(|| other_members(inside)) {
            report.mend(
                name,
                class.span,
                "each character in these brackets is a member of the class",
                "if that is not meant",
                &fix,
            );
        }
    }
}

/// `Constraint: Day`.
fn is_note(inside: &str) -> bool {
    inside.trim().split_once(':').is_some_and(|(kind, remark)| {
        let is_words = kind.len() > 1 && kind.chars().all(|c| c.is_alphabetic() || c == ' ');
        is_words
            && remark.starts_with(' ')
            && remark.chars().filter(|c| c.is_alphabetic()).count() > 2
    })
}

/// `inside` with our escapes for W3C's `#x2C`, if it has any.
fn with_code_points(inside: &str) -> Option<String> {
    let mut parts = inside.split("#x");
    let mut fixed = parts.next()?.to_owned();
    for part in parts {
        let digits = part.find(|c: char| !c.is_ascii_hexdigit()).unwrap_or(part.len());
        fixed += &member(char::from_u32(u32::from_str_radix(&part[..digits], 16).ok()?)?);
        fixed += &part[digits..];
    }
    Some(fixed).filter(|fixed| fixed != inside)
}

/// `[a..z]`, `[a|b|c]` and `[:digit:]`, as they were meant.
fn other_members(inside: &str) -> Option<(Warning, String)> {
    let posix = POSIX.iter().find(|class| {
        inside.strip_prefix(':').and_then(|rest| rest.strip_suffix(':')) == Some(class.0)
    });
    let is_dotted = inside.as_bytes().windows(4).any(
        |four| matches!(four, [low, b'.', b'.', high] if low.is_ascii_alphanumeric() && high > low),
    );
    let choices = Vec::from_iter(inside.split('|').map(str::trim));
    match posix {
        Some(class) => Some((Warning::MisreadClass, format!("[{}]", class.1))),
        None if is_dotted => {
            Some((Warning::MisreadRange, format!("[{}]", inside.replace("..", "-"))))
        }
        None if choices.len() > 2 && choices.iter().all(|choice| choice.chars().count() == 1) => {
            Some((
                Warning::MisreadClass,
                format!("[{}]", String::from_iter(choices.concat().chars().map(member))),
            ))
        }
        None => None,
    }
}

/// `[1-12]` or `[0-255]`. No class that is meant, such as `[1-90]`, lists a digit twice.
fn is_range_of_numbers(inside: &str) -> bool {
    let Some((low, high)) = inside.split_once('-') else { return false };
    let is_number = |text: &str| {
        !text.is_empty() && text.len() < 20 && text.bytes().all(|byte| byte.is_ascii_digit())
    };
    if !is_number(low) || !is_number(high) || high.len() < 2 {
        return false;
    }
    let (low, high) = (low.as_bytes(), high.as_bytes());
    let range = low[low.len() - 1]..=high[0];
    let mut digits =
        Vec::from_iter(low[..low.len() - 1].iter().chain(&high[1..]).copied().chain(range.clone()));
    digits.sort_unstable();
    range.start() == range.end() || digits.windows(2).any(|pair| pair[0] == pair[1])
}

fn undefined_optional(span: Span, inside: &str, heads: &Heads, report: &mut Report<'_>) {
    let start = inside.trim_start_matches([' ', '(', '[', '{']);
    let bracketed = start.strip_prefix('<').and_then(|rest| Some(rest.split_once('>')?.0));
    let word = start.split(' ').next().filter(|word| {
        let is_part = |part: &str| {
            part.len() > 1 && part.chars().all(|c| c.is_ascii_alphabetic() || c == '_')
        };
        word.split('-').all(|part| is_part(part) && (part.len() > 2 || part == *word))
    });
    let Some(name) = bracketed.filter(|name| name.contains(char::is_alphabetic)).or(word) else {
        return;
    };
    let known = heads.names().take_while(|_| report.diagnostics.len() < MOST_SHOWN);
    let near = similar(name, known).filter(|_| bracketed.is_some() || name.len() > 3);
    if bracketed.is_none() && near.is_none() && !is_word(name) {
        return;
    }
    let written = if bracketed.is_some() { &start[..name.len() + 2] } else { name };
    let reading = format!("this is a class of characters, since `{written}` is not a defined name");
    let fixed = |fix: &str| format!("[{}]", inside.replacen(written, fix, 1));
    match near {
        Some(near) => report.mend(
            Warning::MisreadClass,
            span,
            reading,
            "for an optional symbol",
            &fixed(&heads.spelling(near)),
        ),
        None => {
            let meaning =
                format!("for an optional symbol, give `{written}` a rule; for optional text");
            report.mend(
                Warning::MisreadClass,
                span,
                reading,
                &meaning,
                &fixed(&format!("\"{name}\"")),
            )
        }
    }
}

/// Whether `letters` reads as a word, and not as a set such as `aeiou`, `NSEW` or `gimsuy`.
fn is_word(letters: &str) -> bool {
    let lower = letters.to_ascii_lowercase();
    let mut sorted = Vec::from(letters);
    sorted.sort_unstable();
    let has_twice = sorted.windows(2).any(|pair| pair[0] == pair[1]);
    let consonants = Vec::from_iter(lower.split(VOWELS));
    let can_be_said = consonants.len() > 1
        && consonants.iter().all(|run| run.len() < 3)
        && consonants.concat().len() > 1
        && (consonants[0].len() < 2 || ONSETS.split(' ').any(|onset| onset == consonants[0]));
    let has_both_cases =
        letters.chars().any(|c| c.is_ascii_lowercase() && letters.contains(c.to_ascii_uppercase()));
    let is_in_order = lower.as_bytes().is_sorted();
    let is_known = WORDS.contains(&&lower[..]) && letters != "id"
        || letters.len() > 2 && usual::body(letters).is_some();
    let is_wordy = has_twice && consonants.len() > 1
        || letters.contains('-')
        || letters.len() > 3 && can_be_said && !has_both_cases && !is_in_order;
    is_known || is_wordy && !SETS.contains(&&lower[..])
}

#[cfg(test)]
mod tests {
    use crate::compiler::syntax::fixture::assert_warns;

    const EBNF: &str = "%notation ebnf\n%spacing none\n%start digit\ndigit = [0-9]\ns = ";

    #[test]
    fn a_class_that_spells_a_word() {
        let loud = [
            "[NUMBER]",
            "[sign]",
            "[ else digit ]",
            "[<label>]",
            "[digti]",
            "[ID_LIST]",
            "[int]",
            "[expr]",
            "[ID]",
            "[arg-list]",
            "[a|b|c]",
            "[:digit:]",
        ];
        let quiet = [
            "[abc]",
            "[aeiou]",
            "[AEIOUaeiou]",
            "[NSEW]",
            "[KQRBN]",
            "[ACGT]",
            "[ATCG]",
            "[IVXLCDM]",
            "[gimsuy]",
            "[diouxX]",
            "[bfnrt]",
            "[rwx]",
            "[&|^]",
            "[<>=]",
            "[abcdef]",
            "[smhd]",
            "[MTWTF]",
            "[NESW]",
            "[a-zA-Z]",
            "[xa-fz]",
        ];
        assert_warns("misread-class", EBNF, &loud, &quiet);
    }

    #[test]
    fn ranges_that_a_class_does_not_have() {
        assert_warns(
            "misread-range",
            EBNF,
            &["[a..z]", "[1-12]", "[0-255]", "[1-31]", "[10-99]"],
            &["[1-90]", "[0-57]", "[0-9.]", "[a.z]"],
        );
    }

    #[test]
    fn code_points_as_w3c_writes_them() {
        assert_warns(
            "other-notation",
            EBNF,
            &["[^#x2C]", "[a#x20]"],
            &["[#x]", "[#xyz]", "[#0-9]"],
        );
    }
}
