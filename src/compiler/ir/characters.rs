//! Case folding, capitals, and which characters a class generates.

pub use crate::compiler::syntax::complement;
use crate::compiler::syntax::escape::set_of;
use regex_syntax::hir::{ClassUnicode, ClassUnicodeRange};
use std::sync::LazyLock;

pub fn set(ranges: impl IntoIterator<Item = (char, char)>) -> ClassUnicode {
    ClassUnicode::new(ranges.into_iter().map(|(low, high)| ClassUnicodeRange::new(low, high)))
}

pub fn contains(class: &ClassUnicode, character: char) -> bool {
    let ranges = class.ranges();
    ranges
        .get(ranges.partition_point(|range| range.end() < character))
        .is_some_and(|range| range.start() <= character)
}

/// The ranges of `class`, split so that none spans the surrogates.
pub fn ranges(class: &ClassUnicode) -> impl Iterator<Item = (char, char)> + '_ {
    class.iter().flat_map(|range| {
        let below = (range.start(), range.end().min('\u{d7ff}'));
        let above = (range.start().max('\u{e000}'), range.end());
        [below, above].into_iter().filter(|(low, high)| low <= high)
    })
}

pub fn count(class: &ClassUnicode) -> usize {
    ranges(class).map(|(low, high)| high as usize - low as usize + 1).sum()
}

/// `character` and its other cases, by Unicode simple case folding.
pub fn cases(character: char) -> ClassUnicode {
    let mut class = set([(character, character)]);
    class.case_fold_simple();
    class
}

/// The title case of a small letter, if that is one character that folds back to it. Otherwise
/// `letter`.
pub fn capital(letter: char) -> char {
    static SETS: LazyLock<[ClassUnicode; 2]> = LazyLock::new(|| {
        [r"[\p{Changes_When_Titlecased}--\p{Lu}]", r"\p{Lt}"]
            .map(|pattern| set_of(pattern).unwrap_or_else(ClassUnicode::empty))
    });
    if letter.is_ascii() || !contains(&SETS[0], letter) {
        return letter.to_ascii_uppercase();
    }
    let cases = cases(letter);
    let title =
        ranges(&cases).flat_map(|(low, high)| low..=high).find(|&it| contains(&SETS[1], it));
    let upper = letter.to_uppercase().to_string().parse().ok();
    title.or(upper.filter(|&upper| contains(&cases, upper))).unwrap_or(letter)
}

/// The non-ASCII letters of `class` that have a capital, each with that capital.
pub fn capitals(class: &ClassUnicode) -> Vec<(char, char)> {
    let mut cased = set([('\u{80}', '\u{1ffff}')]);
    cased.intersect(class);
    let letters = cased.iter().flat_map(|range| range.start()..=range.end());
    letters
        .map(|letter| (letter, capital(letter)))
        .filter(|(letter, capital)| letter != capital)
        .collect()
}

/// What `.` or `[^…]` generates: its printable ASCII characters, failing that its
/// other printable ones, and failing that any but a line end or NUL.
pub fn generated_by_negation(matched: &ClassUnicode) -> Option<ClassUnicode> {
    static PREFERRED: LazyLock<[ClassUnicode; 3]> = LazyLock::new(|| {
        [r"[ -~]", r"[\pL\pN\pP\pS]", r"[^\x00\n\r]"]
            .map(|pattern| set_of(pattern).unwrap_or_else(ClassUnicode::empty))
    });
    PREFERRED.iter().find_map(|preferred| {
        let mut class = matched.clone();
        class.intersect(preferred);
        (!class.ranges().is_empty()).then_some(class)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_capital_is_one_character_that_folds_back() {
        assert_eq!(['a', 'é', 'ſ', 'ɐ'].map(capital), ['A', 'É', 'S', 'Ɐ']);
        // The capital of `ß` is `SS`, and that of the dotless `ı` folds to `i`.
        assert_eq!(['ß', 'ı', '1', 'É'].map(capital), ['ß', 'ı', '1', 'É']);
    }

    #[test]
    fn a_capital_is_in_title_case() {
        assert_eq!(['ǉ', 'ǈ', 'Ǉ', 'ǳ', 'ᾳ'].map(capital), ['ǈ', 'ǈ', 'Ǉ', 'ǲ', 'ᾼ']);
        // Georgian has an upper case, and no title case.
        assert_eq!(capital('ა'), 'ა');
    }

    #[test]
    fn cases_reach_beyond_ascii() {
        assert_eq!(cases('k'), set([('K', 'K'), ('k', 'k'), ('\u{212a}', '\u{212a}')]));
    }

    #[test]
    fn a_range_holds_both_its_ends() {
        let class = set([('b', 'd'), ('f', 'f')]);
        assert_eq!(String::from_iter(('a'..='g').filter(|&c| contains(&class, c))), "bcdf");
    }

    #[test]
    fn ranges_leave_out_the_surrogates() {
        let split = Vec::from_iter(ranges(&set([('a', char::MAX)])));
        assert_eq!(split, [('a', '\u{d7ff}'), ('\u{e000}', char::MAX)]);
    }

    #[test]
    fn a_complement_is_exact_on_both_sides_of_the_surrogates() {
        let edges = ['\0', '\u{d7fe}', '\u{d7ff}', '\u{e000}', '\u{e001}', char::MAX];
        for chosen in 0..1 << edges.len() {
            let members = (0..edges.len()).filter(|index| chosen >> index & 1 == 1);
            let class = set(members.map(|index| (edges[index], edges[index])));
            let others = complement(&class);
            let again = complement(&complement(&class));
            for edge in edges {
                assert_ne!(contains(&others, edge), contains(&class, edge));
                assert_eq!(contains(&again, edge), contains(&class, edge));
            }
        }
    }

    #[test]
    fn a_negation_prefers_printable_ascii_and_never_generates_a_line_end_or_nul() {
        let generated = |members: &str| {
            let class = generated_by_negation(&set(members.chars().map(|c| (c, c))))?;
            Some(String::from_iter(ranges(&class).flat_map(|(low, high)| low..=high)))
        };
        assert_eq!(generated("\0\n\r\té ~").unwrap(), " ~");
        assert_eq!(generated("\0\n\r\té").unwrap(), "é");
        assert_eq!(generated("\0\n\r\t").unwrap(), "\t");
        assert_eq!(generated("\0\n\r"), None);
    }
}
