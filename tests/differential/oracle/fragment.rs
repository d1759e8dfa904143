//! Text with gaps, as it is generated or translated.

use super::characters::capital;
use crate::model::Spacing;

/// A gap at an end stays open: it becomes a space only once there is text on both sides.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fragment {
    pub text: String,
    gap_before: bool,
    gap_after: bool,
}

impl Fragment {
    pub fn of(text: impl Into<String>) -> Fragment {
        Fragment { text: text.into(), ..Fragment::default() }
    }

    pub fn blank(spacing: Spacing) -> Fragment {
        let is_gap = spacing != Spacing::None;
        Fragment { text: String::new(), gap_before: is_gap, gap_after: is_gap }
    }

    pub fn then(mut self, next: &Fragment) -> Fragment {
        let gap_between = self.gap_after || next.gap_before;
        if self.text.is_empty() {
            self.gap_before = gap_between;
        } else if gap_between && !next.text.is_empty() {
            self.text.push(' ');
        }
        self.gap_after = if next.text.is_empty() { gap_between } else { next.gap_after };
        self.text += &next.text;
        self
    }

    pub fn capitalized(mut self) -> Fragment {
        if let Some(first) = self.text.chars().next() {
            self.text.replace_range(..first.len_utf8(), &capital(first).to_string());
        }
        self
    }
}
