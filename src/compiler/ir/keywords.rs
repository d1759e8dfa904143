//! The keywords of a file: what `%reserve` keeps out and `%ignore-case keywords` folds.

use super::grammar::{Case, Text};
use crate::compiler::syntax::diagnostic::Diagnostic;
use crate::compiler::syntax::{File, Item, ItemKind, Keyword, Settings, Spacing};
use crate::format::BLANKS;
use indexmap::IndexSet;

/// That of the fixed text of a rule under `spacing`, but for the keywords of `%keep-case`.
pub fn case(settings: &Settings, spacing: Spacing) -> Case {
    match settings.ignore_case || settings.ignore_keyword_case && spacing != Spacing::None {
        true => Case::Any,
        false => Case::Exact,
    }
}

/// The keywords that `%reserve` keeps out of a symbol. It also checks the directives that quote
/// keywords.
pub fn reserved(file: &File, diagnostics: &mut Vec<Diagnostic>) -> Vec<Text> {
    let settings = &file.settings;
    let mut words = IndexSet::new();
    for rule in file.rules.iter().filter(|rule| rule.spacing != Spacing::None) {
        rule.alternatives.iter().for_each(|alternative| add_words(&alternative.items, &mut words));
    }
    check(settings, &words, diagnostics);
    let case = case(settings, Spacing::Words);
    let text = |written: String| {
        let case = if has(&settings.kept_case, &written) { Case::Exact } else { case };
        Text { written, case }
    };
    // Where case is ignored, a grammar may spell one keyword in several ways.
    let is_soft = |word: &Text| {
        settings.soft.iter().any(|soft| match word.case {
            Case::Exact => soft.text == word.written,
            _ => soft.text.to_lowercase() == word.written.to_lowercase(),
        })
    };
    words.into_iter().map(text).filter(|word| !is_soft(word)).collect()
}

fn check(settings: &Settings, words: &IndexSet<String>, diagnostics: &mut Vec<Diagnostic>) {
    let described = settings.descriptions.iter().map(|it| &it.keywords);
    let described = described.filter(|_| settings.vocabulary.is_none() && !words.is_empty());
    for Keyword { text, span } in [&settings.soft, &settings.kept_case, &settings.split]
        .into_iter()
        .chain(described)
        .flatten()
    {
        if !words.contains(text) {
            let error = Diagnostic::error(*span, format!("{text:?} is not a keyword"))
                .suggest(text, words.iter().map(String::as_str), |word| format!("{word:?}"))
                .help("a keyword is a run of fixed text, without blanks, in a rule with gaps");
            diagnostics.push(error);
        }
    }
    if let (Some(first), []) = (settings.soft.first(), &settings.reserved[..]) {
        let error = Diagnostic::error(first.span, "`%soft` needs `%reserve`");
        diagnostics.push(error.help("without that, every keyword may be a name already"));
    }
    if let Some(first) = settings.split.first().filter(|_| !settings.longest_match) {
        let error = Diagnostic::error(first.span, "`%split` needs `%longest-match`");
        diagnostics.push(error.help("without that, a keyword may be read as shorter ones already"));
    }
    let folds_only_keywords = settings.ignore_keyword_case && !settings.ignore_case;
    if let Some(first) = settings.kept_case.first().filter(|_| !folds_only_keywords) {
        let error = Diagnostic::error(first.span, "`%keep-case` needs `%ignore-case keywords`");
        diagnostics.push(error.help(match settings.ignore_case {
            true => "a plain `%ignore-case` folds all text, with no exception",
            false => "without that, every keyword keeps its case already",
        }));
    }
}

fn has(keywords: &[Keyword], word: &str) -> bool {
    keywords.iter().any(|keyword| keyword.text == word)
}

/// The fixed text of a sequence, with a space for each gap and each other item, and where the text
/// of each item starts in it. Its words are the keywords.
fn line(items: &[Item]) -> (String, Vec<usize>) {
    let mut line = String::new();
    let mut starts = Vec::new();
    for item in items {
        if item.after_blank || item.text().is_none() {
            line.push(' ');
        }
        starts.push(line.len());
        line.push_str(item.text().unwrap_or_default());
    }
    (line, starts)
}

fn add_words(items: &[Item], words: &mut IndexSet<String>) {
    for item in items {
        match &item.kind {
            ItemKind::Group(inner) => inner.iter().for_each(|one| add_words(&one.items, words)),
            // What follows a `-` is text that the rule does not have.
            ItemKind::Repeat(inner, _) | ItemKind::Exclusion(inner, _) => {
                add_words(std::slice::from_ref(inner), words)
            }
            _ => {}
        }
    }
    let (line, _) = line(items);
    words.extend(line.split(BLANKS).filter(|word| !word.is_empty()).map(str::to_owned));
}

/// The fixed text of each item of a sequence, in pieces that have one case each. A keyword of
/// `kept` may be a part of an item, or be glued from several. All other text has `case`.
pub fn pieces(items: &[Item], case: Case, kept: &[Keyword]) -> Vec<Vec<Text>> {
    let (line, starts) = line(items);
    let mut is_kept = Vec::new();
    for word in line.split(BLANKS) {
        is_kept.extend(std::iter::repeat_n(has(kept, word), word.len()).chain([false]));
    }
    let pieces_of = |(item, mut start): (&Item, usize)| {
        let own = if let ItemKind::Caseless(_) = item.kind { Case::AnyAscii } else { Case::Exact };
        let end = start + item.text().map_or(0, str::len);
        let flags = &is_kept[start..end];
        let piece = |bytes: &[bool]| {
            let written = line[start..][..bytes.len()].to_owned();
            start += bytes.len();
            Text { written, case: if case == Case::Any && !bytes[0] { case } else { own } }
        };
        flags.chunk_by(bool::eq).map(piece).collect()
    };
    items.iter().zip(starts).map(pieces_of).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compiler::syntax::{fixture::source, parse};

    fn file(text: &str) -> File {
        let text = format!("%notation ebnf\n%spacing tokens\n{text}");
        parse(&mut source(&text), &mut Vec::new()).unwrap()
    }

    /// Folded text is in capitals.
    fn shown(texts: &[Text]) -> Vec<String> {
        let show = |text: &Text| match text.case {
            Case::Any => text.written.to_uppercase(),
            _ => text.written.clone(),
        };
        texts.iter().map(show).collect()
    }

    #[test]
    fn a_keyword_is_a_run_of_fixed_text_without_blanks_in_a_rule_with_gaps() {
        let file = file(
            "%token t
            s = 'order by' 'un''do' t'x' ('or' | t - 'not')* 'if'? => out
            t = 'inner'",
        );
        let words = reserved(&file, &mut Vec::new());
        assert_eq!(shown(&words), ["or", "if", "order", "by", "undo", "x"]);
    }

    #[test]
    fn a_soft_keyword_is_not_reserved_and_a_kept_one_only_in_its_case() {
        let file = file(
            "%ignore-case keywords\n%reserve s\n%soft 'as'\n%keep-case 'a'
            s = 'as' 'a' 'if' 'AS'",
        );
        let mut diagnostics = Vec::new();
        assert_eq!(shown(&reserved(&file, &mut diagnostics)), ["a", "IF"]);
        assert!(diagnostics.is_empty());
    }

    #[test]
    fn a_kept_keyword_may_be_a_part_of_an_item_or_span_several() {
        let file = file("%keep-case 'é' 'undo'\ns = 'is é of' 'un''do' 'un' 'éa' s");
        let items = &file.rules[0].alternatives[0].items;
        let pieces = pieces(items, Case::Any, &file.settings.kept_case);
        assert_eq!(
            Vec::from_iter(pieces.iter().map(|pieces| shown(pieces).join("|"))),
            ["IS |é| OF", "un", "do", "UN", "ÉA", ""]
        );
    }
}
