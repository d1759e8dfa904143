//! A piece of generated text, for the stages that work texts out at build time.

use super::characters;

/// Text with the gaps at its ends still pending. If it is empty, only `gap_before` is used.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Fragment {
    pub gap_before: bool,
    pub text: String,
    pub gap_after: bool,
}

impl Fragment {
    pub fn of(text: impl Into<String>) -> Self {
        Fragment { text: text.into(), ..Fragment::default() }
    }

    pub fn gap() -> Self {
        Fragment { gap_before: true, ..Fragment::default() }
    }

    pub fn append(&mut self, next: &Fragment) {
        if self.text.is_empty() {
            self.gap_before |= next.gap_before;
        } else if next.text.is_empty() {
            self.gap_after |= next.gap_before;
        } else if self.gap_after || next.gap_before {
            self.text.push(' ');
        }
        if !next.text.is_empty() {
            self.text.push_str(&next.text);
            self.gap_after = next.gap_after;
        }
    }

    pub fn capitalize(&mut self) {
        if let Some(first) = self.text.chars().next() {
            let capital = characters::capital(first);
            self.text.replace_range(..first.len_utf8(), capital.encode_utf8(&mut [0; 4]));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Appends the characters of `pattern` one by one, where `_` is a gap.
    fn joined(pattern: &str) -> Fragment {
        let mut whole = Fragment::default();
        for part in pattern.chars() {
            whole.append(&if part == '_' { Fragment::gap() } else { Fragment::of(part) });
        }
        whole
    }

    fn parts(fragment: &Fragment) -> (bool, &str, bool) {
        (fragment.gap_before, &fragment.text, fragment.gap_after)
    }

    #[test]
    fn gaps_between_texts_become_one_space_and_those_at_the_ends_stay_pending() {
        assert_eq!(parts(&joined("ab__c")), (false, "ab c", false));
        assert_eq!(parts(&joined("__a_b_")), (true, "a b", true));
        assert_eq!(parts(&joined("__")), (true, "", false));
    }

    #[test]
    fn a_text_is_the_same_wherever_it_was_cut() {
        let pattern = "__a__bc_d__";
        for start in 0..=pattern.len() {
            for cut in start..=pattern.len() {
                let mut whole = joined(&pattern[start..cut]);
                whole.append(&joined(&pattern[cut..]));
                assert_eq!(parts(&whole), parts(&joined(&pattern[start..])), "{start}, {cut}");
            }
        }
    }

    #[test]
    fn only_the_first_letter_is_capitalized_whatever_its_width() {
        for (pattern, expected) in [("_ɐb_c", "Ɐb c"), ("ſa", "Sa"), ("1a", "1a"), ("_", "")] {
            let mut fragment = joined(pattern);
            fragment.capitalize();
            assert_eq!(fragment.text, expected);
        }
    }
}
