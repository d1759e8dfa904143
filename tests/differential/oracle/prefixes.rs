//! How far a text gets before no continuation can make it match.

use super::chart::Chart;
use crate::model::Grammar;

/// For each symbol, the characters in the longest prefix of `text` that some text of
/// that symbol starts with.
pub fn viable_lengths(grammar: &Grammar, text: &str) -> Vec<usize> {
    let text: Vec<char> = text.chars().collect();
    let mut lengths = vec![0; grammar.symbols.len()];
    for length in 1..=text.len() {
        let chart = Chart::of_prefix(grammar, &text[..length]);
        for symbol in grammar.symbol_ids().filter(|&symbol| chart.matches(symbol)) {
            lengths[symbol] = length;
        }
        if !lengths.contains(&length) {
            break;
        }
    }
    lengths
}
