//! Which symbols an explanation calls by name.

use crate::compiler::ir::facts::Facts;
use crate::compiler::ir::{characters, Alternative, Grammar, Item, PerRule, RuleId, RuleKind};
use crate::format::BLANKS;

/// A class of this many characters reads better as a list than under a name.
const FEW_CHARACTERS: usize = 4;

#[derive(Clone, Copy, Default)]
pub struct Role {
    /// It reaches no gap and does not nest.
    pub is_lexical: bool,
    /// A lexical symbol with more texts than a list of words would show, like a number.
    pub is_named: bool,
    /// It reaches a large class, or a loop that takes more than blanks.
    is_open_ended: bool,
    has_ink: bool,
    has_loop: bool,
    can_be_one_character: bool,
}

impl Role {
    /// Whether it is named where `caller` uses it. Inside a word, the name of a letter says little.
    pub fn is_named_in(self, caller: Role) -> bool {
        self.is_named && !(caller.is_lexical && self.can_be_one_character && !self.has_loop)
    }
}

pub fn roles(grammar: &Grammar, facts: &Facts) -> PerRule<Role> {
    let mut roles = PerRule::filled(grammar, Role::default());
    let is_range =
        |rule: RuleId| grammar[rule].callees().any(|callee| grammar.integers(callee).is_some());
    for component in &facts.components {
        let shared = role_of_component(grammar, facts, component, &roles);
        for &rule in component {
            let is_one_character = |alternative: &Alternative| match &alternative.items[..] {
                [Item::Class(_)] => true,
                [Item::Text(text)] => text.chars().count() == 1,
                [Item::Call(callee)] => roles[*callee].can_be_one_character,
                _ => false,
            };
            roles[rule] = Role {
                is_named: grammar[rule].kind == RuleKind::Symbol
                    && shared.is_lexical
                    && (shared.is_open_ended || is_range(rule)),
                can_be_one_character: grammar[rule].alternatives.iter().any(is_one_character),
                ..shared
            };
        }
    }
    // Each of ANTLR's tokens has a name or a text that its users know.
    for token in grammar.antlr.iter().flat_map(|antlr| &antlr.tokens) {
        token.symbol.into_iter().for_each(|symbol| roles[symbol].is_named = token.text.is_none());
    }
    roles
}

/// What holds of all the rules that call each other. `known` has the other rules that they call.
fn role_of_component(
    grammar: &Grammar,
    facts: &Facts,
    component: &[RuleId],
    known: &PerRule<Role>,
) -> Role {
    let mut role = Role { is_lexical: true, ..Role::default() };
    let mut recurs_only_first = true;
    let mut recurs_only_last = true;
    for &rule in component {
        for alternative in &grammar[rule].alternatives {
            role.is_lexical &= !(alternative.is_spaced && grammar.antlr.is_some());
            for (index, item) in alternative.items.iter().enumerate() {
                match *item {
                    Item::Gap(_) => role.is_lexical = false,
                    Item::Text(ref text) => role.has_ink |= !text.trim_matches(BLANKS).is_empty(),
                    Item::Class(class) => {
                        let class = &grammar[class].matched;
                        let blanks = BLANKS.iter().filter(|&&c| characters::contains(class, c));
                        let others = characters::count(class).saturating_sub(blanks.count());
                        role.has_ink |= others > 0;
                        role.is_open_ended |= others > FEW_CHARACTERS;
                    }
                    Item::Call(callee) if facts.component[callee] == facts.component[rule] => {
                        role.has_loop = true;
                        recurs_only_first &= index == 0;
                        recurs_only_last &= index + 1 == alternative.items.len();
                    }
                    Item::Call(callee) => {
                        role.is_lexical &= known[callee].is_lexical;
                        role.is_open_ended |= known[callee].is_open_ended;
                        role.has_ink |= known[callee].has_ink;
                    }
                }
            }
        }
    }
    role.is_lexical &= recurs_only_first || recurs_only_last;
    role.is_open_ended |= role.has_loop && role.has_ink;
    let mut callees = component.iter().flat_map(|&rule| grammar[rule].callees());
    role.has_loop |= callees.any(|callee| known[callee].has_loop);
    role
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compiler::ir::fixture::lowered;

    const RULES: &str = r#"%notation ebnf
%spacing none
<list>   ::= "(" <blanks> (<list> | <number> | <digit> | <bits> | <truth>) ")"
<number> ::= <sign>? <digit>+
<digit>  ::= [0-9]
<bits>   ::= "0" | <bits> "1"
<sign>   ::= [+-]
<truth>  ::= "yes" | "no"
<blanks> ::= [ \t\r\n]*
%spacing tokens
<pair>   ::= <number> <number>"#;

    #[test]
    fn only_lexical_symbols_with_many_texts_are_named() {
        let (grammar, facts) = lowered(RULES);
        let roles = roles(&grammar, &facts);
        let named = grammar.rule_ids().filter(|&rule| roles[rule].is_named);
        assert_eq!(
            Vec::from_iter(named.map(|rule| grammar.name(rule))),
            ["number", "digit", "bits"]
        );
    }

    #[test]
    fn a_letter_is_named_only_from_outside_a_word() {
        let (grammar, facts) = lowered(RULES);
        let [list, number, digit, bits, ..] = roles(&grammar, &facts).0[..] else { panic!() };
        assert!(digit.is_named_in(list) && !digit.is_named_in(number));
        assert!(bits.is_named_in(list) && bits.is_named_in(number));
    }
}
