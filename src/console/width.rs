//! The columns that a terminal gives a character. The runtime uses no other crate, so a test holds
//! this to the `unicode-width` one.

/// `None` for a character that could move the cursor, reorder the line or not be seen.
pub(super) fn columns_of(character: char) -> Option<usize> {
    // After a letter, only what cannot be printed is escaped. At the start, marks are too.
    let is_kept_after =
        |before: &str| format!("{}{}", before, character).escape_debug().last() == Some(character);
    match character {
        ' '..='~' => Some(1),
        // These join or part the letters of several scripts.
        '\u{200c}' | '\u{200d}' => Some(0),
        _ if is_kept_after("") => Some(1 + usize::from(is_wide(character))),
        _ if is_kept_after("a") => Some(0),
        _ => None,
    }
}

/// East Asian Width W or F, which emoji have too.
#[rustfmt::skip]
fn is_wide(character: char) -> bool {
    matches!(
        u32::from(character),
        0x1100..=0x115f | 0x231a..=0x231b | 0x2329..=0x232a | 0x23e9..=0x23ec | 0x23f0
        | 0x23f3 | 0x25fd..=0x25fe | 0x2614..=0x2615 | 0x2630..=0x2637 | 0x2648..=0x2653
        | 0x267f | 0x268a..=0x268f | 0x2693 | 0x26a1 | 0x26aa..=0x26ab | 0x26bd..=0x26be
        | 0x26c4..=0x26c5 | 0x26ce | 0x26d4 | 0x26ea | 0x26f2..=0x26f3 | 0x26f5 | 0x26fa
        | 0x26fd | 0x2705 | 0x270a..=0x270b | 0x2728 | 0x274c | 0x274e | 0x2753..=0x2755
        | 0x2757 | 0x2795..=0x2797 | 0x27b0 | 0x27bf | 0x2b1b..=0x2b1c | 0x2b50 | 0x2b55
        | 0x2e80..=0x303e | 0x3041..=0x3247 | 0x3250..=0xa4c6 | 0xa960..=0xa97c
        | 0xac00..=0xfad9 | 0xfe10..=0xfe6b | 0xff01..=0xff60 | 0xffe0..=0xffe6
        | 0x16fe0..=0x1b2fb | 0x1d300..=0x1d376 | 0x1f004 | 0x1f0cf | 0x1f18e
        | 0x1f191..=0x1f19a | 0x1f200..=0x1f320 | 0x1f32d..=0x1f335 | 0x1f337..=0x1f37c
        | 0x1f37e..=0x1f393 | 0x1f3a0..=0x1f3ca | 0x1f3cf..=0x1f3d3 | 0x1f3e0..=0x1f3f0
        | 0x1f3f4 | 0x1f3f8..=0x1f43e | 0x1f440 | 0x1f442..=0x1f4fc | 0x1f4ff..=0x1f53d
        | 0x1f54b..=0x1f54e | 0x1f550..=0x1f567 | 0x1f57a | 0x1f595..=0x1f596 | 0x1f5a4
        | 0x1f5fb..=0x1f64f | 0x1f680..=0x1f6c5 | 0x1f6cc | 0x1f6d0..=0x1f6d2
        | 0x1f6d5..=0x1f6df | 0x1f6eb..=0x1f6ec | 0x1f6f4..=0x1f6fc | 0x1f7e0..=0x1f7f0
        | 0x1f90c..=0x1f93a | 0x1f93c..=0x1f945 | 0x1f947..=0x1f9ff | 0x1fa70..=0x1faf8
        | 0x20000..=0x3fffd
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use unicode_width::UnicodeWidthChar;

    #[test]
    fn the_wide_characters_are_those_of_the_library() {
        // It makes these two characters of Khmer wide by a rule of its own, not by East Asian Width.
        for character in
            ('\u{a0}'..='\u{3ffff}').filter(|it| !['\u{17a4}', '\u{17d8}'].contains(it))
        {
            if let (Some(1 | 2), Some(theirs @ 1..)) = (columns_of(character), character.width()) {
                assert_eq!(columns_of(character), Some(theirs), "{character:?}");
            }
        }
    }

    #[test]
    fn marks_take_no_room_and_controls_are_not_shown() {
        assert_eq!(['\u{94d}', '\u{301}', 'ा', '✅'].map(columns_of), [0, 0, 1, 2].map(Some));
        assert_eq!(['\x1b', '\u{85}', '\u{202e}', '\u{feff}'].map(columns_of), [None; 4]);
    }
}
