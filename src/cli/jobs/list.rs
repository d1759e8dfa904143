//! `bnfkiln list NAME`.

use bnfkiln::runtime::prelude::Grammar;

pub fn symbols(grammar: &Grammar) -> String {
    let widths = grammar.names.each().map(|(name, _)| name.chars().count() + 2);
    let width = widths.max().unwrap_or(0).min(60);
    let lines = grammar.names.each().map(|(name, symbol)| {
        let (kind, reason) = grammar.reasons[symbol.0];
        let start = if symbol == grammar.start_symbol { "  (start)" } else { "" };
        let parting = if reason.is_empty() { "" } else { "  " };
        format!("{:width$}  {kind}{start}{parting}{reason}\n", format!("<{name}>"))
    });
    lines.chain(grammar.conflicts.iter().map(|conflict| format!("{conflict}\n"))).collect()
}
