//! `%token`. It acts before the rules are parsed, so that nothing later can tell it from
//! `%spacing none`.

use super::bnf::Lexed;
use super::tree::Spacing;

/// Puts the `%token` symbols, and the rules that they reach, under `%spacing none`.
pub fn token_rules(lexed: &mut Lexed) {
    let reached = lexed.graph().reached_from(lexed.heads.places(&lexed.settings.tokens));
    for entry in &mut lexed.entries {
        if lexed.heads.0.get_index_of(&entry.head().text).is_some_and(|place| reached[place]) {
            entry.modes_mut().set_spacing(Spacing::None);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compiler::syntax::fixture::lexed;

    #[test]
    fn every_rule_that_a_token_reaches_loses_its_spacing_and_no_other() {
        let mut lexed = lexed(
            "<s> ::= <n> <n>\n<n> ::= <d> <d>\n<d> ::= 0\n%token <n>\n<d> ::= 1\n<t> ::= <d>",
        );
        token_rules(&mut lexed);
        let unspaced =
            lexed.entries.iter().map(|entry| entry.modes().spacing == Some(Spacing::None));
        assert_eq!(Vec::from_iter(unspaced), [false, true, true, true, false]);
    }
}
