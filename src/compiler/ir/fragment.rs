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
