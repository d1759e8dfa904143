//! `%token`. It acts before the rules are parsed, so that nothing later can tell it from
//! `%spacing none`.

use super::token::Lexed;
use crate::compiler::graph::Graph;
use crate::compiler::syntax::tree::Spacing;

/// Puts the `%token` symbols, and the rules that they reach, under `%spacing none`.
pub fn token_rules(lexed: &mut Lexed) {
    let heads = &lexed.heads;
    let graph = Graph::new(heads.0.len(), lexed.uses());
    let reached = graph.reached_from(heads.places(&lexed.settings.tokens));
    for rule in &mut lexed.rules {
        if heads.0.get_index_of(&rule.head.text).is_some_and(|place| reached[place]) {
            rule.modes.spacing = Some(Spacing::None);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compiler::syntax::bnf::lexer::lex;
    use crate::compiler::syntax::source::Source;
    use std::path::Path;

    #[test]
    fn every_rule_that_a_token_reaches_loses_its_spacing_and_no_other() {
        let text =
            "<s> ::= <n> <n>\n<n> ::= <d> <d>\n<d> ::= 0\n%token <n>\n<d> ::= 1\n<t> ::= <d>";
        let mut lexed = lex(&Source::decode(Path::new("test.bnf"), text.as_bytes()).0);
        token_rules(&mut lexed);
        let unspaced = lexed.rules.iter().map(|rule| rule.modes.spacing == Some(Spacing::None));
        assert_eq!(Vec::from_iter(unspaced), [false, true, true, true, false]);
    }
}
