//! Misreads that show only in the parsed rules.

use super::report::{class_between, Report};
use crate::compiler::syntax::tree::{Alternative, File, Item, ItemKind, OutputKind, Rule, Spacing};
use crate::compiler::syntax::warning::Warning;
use indexmap::IndexMap;
use std::collections::HashMap;

/// Symbols of one character are looked for through so many rules.
const DEEPEST_CHAIN: usize = 4;
/// Under `words`, a list of letters is as likely as a word, unless its name says otherwise.
const TOKEN_NAMES: [&str; 12] = [
    "num",
    "number",
    "numeral",
    "int",
    "integer",
    "digits",
    "id",
    "ident",
    "identifier",
    "name",
    "word",
    "variable",
];

pub fn check(file: &File, report: &mut Report<'_>) {
    let characters = Characters::of(file);
    let mut outputs = HashMap::new();
    for rule in &file.rules {
        rule.items().find_map(|item| minus_as_range(item, report));
        characters.check(rule, report);
        for alternative in &rule.alternatives {
            let folds = file.settings.ignore_case
                || file.settings.ignore_keyword_case && rule.spacing != Spacing::None;
            let input = spelling(&alternative.items, rule.spacing, report);
            let keeps_case =
                file.settings.kept_case.iter().any(|kept| input.0.contains(&kept.text));
            let folds = folds && !keeps_case;
            let key = (&rule.head.text, rule.spacing as u8, if folds { input.1 } else { input.0 });
            let first: &&Alternative = outputs.entry(key).or_insert(alternative);
            if output(first) != output(alternative) {
                let reading = format!(
                    "this output is never used, since the alternative at {} has the same items",
                    report.source.place(first.span.start)
                );
                report.warn(
                    Warning::DeadAlternative,
                    alternative.span,
                    reading,
                    "delete one of the two, or let their items differ".to_owned(),
                );
            }
        }
    }
}

/// What is equal for equal items, and the same with its text in lower case.
fn spelling(items: &[Item], spacing: Spacing, report: &Report<'_>) -> (String, String) {
    let mut exact = String::new();
    let mut folded = String::new();
    for (index, item) in items.iter().enumerate() {
        let gap = if index > 0 && item.after_blank && spacing != Spacing::None { "\0" } else { "" };
        let other = || format!("\x01{}\x01", item.name().unwrap_or(report.text(item.span)));
        exact += &(gap.to_owned() + &item.text().map_or_else(other, str::to_owned));
        folded += &(gap.to_owned() + &item.text().map_or_else(other, str::to_lowercase));
    }
    (exact, folded)
}

fn output(alternative: &Alternative) -> Option<String> {
    let parts = alternative.output.as_ref()?.iter().enumerate().map(|(index, part)| {
        let gap = if index > 0 && part.after_blank { " " } else { "" };
        match &part.kind {
            OutputKind::Text(text) => format!("{gap}{text}"),
            OutputKind::Placeholder(number) => format!("{gap}\0{number}"),
        }
    });
    Some(parts.collect())
}

fn minus_as_range(item: &Item, report: &mut Report<'_>) -> Option<()> {
    let ItemKind::Exclusion(kept, removed) = &item.kind else { return None };
    let (low, high) =
        kept.character().zip(removed.iter().map(Item::character).reduce(Option::and)?)?;
    let help = format!(
        "under `%notation ebnf`, a range of characters is a class:\n{}",
        report.line_with(item.span, &class_between(low.min(high), high.max(low)))
    );
    report.warn(
        Warning::MisreadRange,
        item.span,
        "this `-` excludes a text; it makes no range",
        help,
    );
    Some(())
}

/// The symbols whose texts are each one letter or digit, with two of those if there are two.
struct Characters<'a>(HashMap<&'a str, [char; 2]>);

impl<'a> Characters<'a> {
    fn of(file: &'a File) -> Self {
        let mut rules: IndexMap<&str, Vec<&Alternative>> = IndexMap::new();
        for rule in &file.rules {
            rules.entry(&rule.head.text).or_default().extend(&rule.alternatives);
        }
        (0..DEEPEST_CHAIN).fold(Characters(HashMap::new()), |known, _| {
            let found = rules.iter().filter_map(|(&name, choice)| {
                Some((name, known.of_choice(choice.iter().copied())?))
            });
            Characters(found.collect())
        })
    }

    fn of_choice<'b>(
        &self,
        mut choice: impl Iterator<Item = &'b Alternative>,
    ) -> Option<[char; 2]> {
        let of = |alternative: &Alternative| match &alternative.items[..] {
            [only] => self.of_item(only),
            _ => None,
        };
        let first = of(choice.next()?)?;
        choice.try_fold(first, |[one, other], next| {
            Some([one, if one == other { of(next)?[0] } else { of(next).and(Some(other))? }])
        })
    }

    fn of_item(&self, item: &Item) -> Option<[char; 2]> {
        let is_word = |c: &char| c.is_alphanumeric() || *c == '_';
        match &item.kind {
            ItemKind::Reference(name) => self.0.get(&name[..]).copied(),
            ItemKind::Group(choice) => self.of_choice(choice.iter()),
            ItemKind::Class(class) if !class.negated => {
                let ends = Vec::from_iter(
                    class.members.iter().flat_map(|range| [range.start(), range.end()]),
                );
                ends.iter().all(is_word).then(|| [ends[0], ends[ends.len() - 1]])
            }
            _ => item.character().filter(is_word).map(|only| [only; 2]),
        }
    }

    /// `digit {digit}` or `digit | digit number`, with gaps.
    fn check(&self, rule: &Rule, report: &mut Report<'_>) {
        let name = &rule.head.text;
        let is_camel = name.contains(char::is_lowercase);
        let last_start =
            name.rfind(|c: char| " -_".contains(c) || is_camel && c.is_uppercase()).unwrap_or(0);
        let last_word = name[last_start..].trim_start_matches([' ', '-', '_']).to_lowercase();
        let is_named = TOKEN_NAMES.contains(&&last_word[..]);
        let has_several = |pair: &[char; 2]| pair[0] != pair[1];
        let has_name = |item: &Item| match &item.kind {
            ItemKind::Group(choice) => {
                choice.iter().any(|one| one.items.iter().any(|item| item.name().is_some()))
            }
            _ => item.name().is_some(),
        };
        let repeated = rule.items().find_map(|item| match &item.kind {
            ItemKind::Repeat(inner, count) if count.can_repeat() && has_name(inner) => {
                Some((item.span, self.of_item(inner).filter(has_several)?))
            }
            _ => None,
        });
        let recursive =
            rule.alternatives.iter().find_map(|alternative| match &alternative.items[..] {
                [one, other] if other.after_blank => {
                    let turn = [(one, other), (other, one)]
                        .into_iter()
                        .find(|pair| pair.0.name() == Some(name))?
                        .1;
                    Some((alternative.span, self.of_item(turn).filter(has_several)?))
                }
                _ => None,
            });
        let ends_in_one = rule.alternatives.iter().any(|one| {
            self.of_choice([one].into_iter()).is_some()
                || matches!(&one.items[..], [only] if only.text() == Some(""))
        });
        let Some((span, [one, other])) = repeated.or(recursive.filter(|_| ends_in_one)) else {
            return;
        };
        let is_likely = match rule.spacing {
            Spacing::Tokens => is_named || one.is_ascii_digit(),
            Spacing::Words => is_named,
            Spacing::None => false,
        };
        if is_likely {
            let reading = format!("there are gaps between these characters, so `{other} {one}` matches and `{other}{one}` does not");
            report.warn(
                Warning::SpacedCharacters,
                span,
                reading,
                format!("for characters that touch, add this line:\n%token <{name}>"),
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::compiler::syntax::fixture::assert_warns;

    #[test]
    fn characters_that_repeat_with_gaps() {
        let tokens = "%notation ebnf\n%spacing tokens\n%start s\ns = 'x'\ndigit = '0' | '1'\nletter = [a-z]\n";
        let loud = [
            "num = digit {digit}",
            "year = digit{4}",
            "ident = letter (letter | digit)*",
            "n = digit | n digit",
        ];
        let quiet = [
            "%token num\nnum = digit {digit}",
            "list = digit {',' digit}",
            "row = ([0-9])+",
            "moves = letter+",
            "num = digit digit?",
        ];
        assert_warns("spaced-characters", tokens, &loud, &quiet);
        let digit = "\n<digit> ::= 0 | 1";
        let of =
            |head: &str, gap: &str| format!("<{head}> ::= <digit> | <digit>{gap}<{head}>{digit}");
        assert_warns(
            "spaced-characters",
            "",
            &[&of("unsigned integer", " ")],
            &[&of("number", ""), &of("numbers", " ")],
        );
    }

    #[test]
    fn equal_items_with_another_output() {
        let loud = [
            "a => x | a => y",
            "a b | \"a\" b => y",
            "a => x\n<s> ::= a => y",
            "a => x | A => y\n%ignore-case",
        ];
        assert_warns(
            "dead-alternative",
            "<s> ::= ",
            &loud,
            &["a => x | a => x", "a | a", "a => x | A => y", "a b => x | ab => y"],
        );
    }
}
