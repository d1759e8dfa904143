//! Finds the symbol that a person means by a name.

use crate::runtime::tables::{SymbolId, SymbolNames};
use std::collections::HashMap;

/// Only so many characters of a request are compared with names, or shown.
const LONGEST_COMPARED: usize = 64;

/// A grammar's names, as people type them.
pub struct LenientNames {
    names: &'static SymbolNames,
    exact: HashMap<&'static str, SymbolId>,
    lower_case: HashMap<String, SymbolId>,
}

impl LenientNames {
    /// Of names that differ only in case, the first stands for them all in a third case.
    pub fn new(names: &'static SymbolNames) -> Self {
        let lower_case = names.each().rev().map(|(name, symbol)| (name.to_lowercase(), symbol));
        LenientNames { names, exact: names.each().collect(), lower_case: lower_case.collect() }
    }

    /// Allows blanks around the name, angle brackets and another case. The error
    /// is a message that suggests the nearest name.
    pub fn resolve(&self, request: &str) -> Result<SymbolId, String> {
        let request = request.trim();
        let name = request
            .strip_prefix('<')
            .and_then(|rest| rest.strip_suffix('>'))
            .unwrap_or(request)
            .trim();
        let found = self.exact.get(name).or_else(|| self.lower_case.get(&name.to_lowercase()));
        found.copied().ok_or_else(|| {
            let shown: String = name.chars().take(LONGEST_COMPARED).collect();
            let nearest = nearest(name, self.names.each().map(|known| known.0)).unwrap_or_default();
            format!("unknown symbol {:?}; the nearest is {:?}", shown, nearest)
        })
    }
}

/// The first of `names` with the least edit distance from `request`, ignoring case.
pub fn nearest<'a>(request: &str, names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let letters =
        |text: &str| text.chars().take(LONGEST_COMPARED).flat_map(char::to_lowercase).collect();
    let request: Vec<char> = letters(request);
    names.min_by_key(|name| {
        let name: Vec<char> = letters(name);
        let mut row: Vec<usize> = (0..=request.len()).collect();
        for letter in name {
            let mut diagonal = row[0];
            row[0] += 1;
            for (index, &wanted) in request.iter().enumerate() {
                let replaced = diagonal + usize::from(wanted != letter);
                diagonal = row[index + 1];
                row[index + 1] = replaced.min(diagonal + 1).min(row[index] + 1);
            }
        }
        row[request.len()]
    })
}
