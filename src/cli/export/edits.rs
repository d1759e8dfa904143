//! Changes to Rust source that leave the rest of it, comments included, as it was.

use std::ops::Range;
use syn::spanned::Spanned;

pub fn range_of(node: &impl Spanned) -> Range<usize> {
    node.span().byte_range()
}

pub struct Edits<'a> {
    pub source: &'a str,
    changes: Vec<(Range<usize>, String)>,
}

impl<'a> Edits<'a> {
    pub fn new(source: &'a str) -> Self {
        Edits { source, changes: Vec::new() }
    }

    pub fn replace(&mut self, range: Range<usize>, text: impl Into<String>) {
        self.changes.push((range, text.into()));
    }

    /// What has its lines to itself takes them along, and the comments above it.
    pub fn remove(&mut self, range: Range<usize>) {
        let line_start = |at: usize| self.source[..at].rfind('\n').map_or(0, |feed| feed + 1);
        let after = self.source[range.end..].split_inclusive('\n').next().unwrap_or_default();
        let mut start = line_start(range.start);
        let is_alone = self.source[start..range.start].trim().is_empty()
            && (after.trim().is_empty() || after.trim().starts_with("//"));
        if !is_alone {
            return self.replace(range.start..range.end + usize::from(after.starts_with(' ')), "");
        }
        while start > 0
            && self.source[line_start(start - 1)..].trim_start_matches(' ').starts_with("// ")
        {
            start = line_start(start - 1);
        }
        self.replace(start..range.end + after.len(), "");
    }

    /// A change inside another is lost with it. Empty lines that come together become one.
    pub fn apply(mut self) -> String {
        self.changes.sort_by_key(|(range, _)| (range.start, std::cmp::Reverse(range.end)));
        self.changes.dedup();
        let mut edited = String::new();
        let mut done = 0;
        for (range, text) in &self.changes {
            if range.start >= done {
                edited.extend([&self.source[done..range.start], text]);
            }
            done = done.max(range.end);
        }
        edited.push_str(&self.source[done..]);
        let mut lines: Vec<&str> = edited.lines().map(str::trim_end).collect();
        lines.dedup_by(|line, before| {
            line.is_empty() && (before.is_empty() || before.ends_with('{'))
        });
        lines.join("\n").replace("\n\n}", "\n}").trim_matches('\n').to_owned()
    }
}
