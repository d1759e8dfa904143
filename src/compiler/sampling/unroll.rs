//! Unrolls a loop of short texts, such as `[0-9]*`, into two samples, so that one
//! branch of a fused move does the work of several turns.

use super::arithmetic::greatest_common_divisor;
use super::samples::{Sample, Samples, LONGEST, MOST_SLOTS};
use crate::compiler::ir::{Alternative, Grammar, Item, RuleId};
use std::rc::Rc;

const MOST_TURNS: usize = 8;
const MOST_OUTCOMES: usize = 128;

pub struct Unrolled {
    /// Fewer turns than were unrolled, and then the way out.
    pub ending: Rc<Sample>,
    /// All the unrolled turns, after which the rule is called again.
    pub going_on: Rc<Sample>,
    pub chance_to_go_on: f64,
}

/// For a rule whose alternatives are small, but for a call of itself at the end of some.
pub fn unroll(grammar: &Grammar, samples: &mut Samples<'_>, rule: RuleId) -> Option<Unrolled> {
    let loops = |alternative: &Alternative| alternative.items.last() == Some(&Item::Call(rule));
    let parts = samples.of_alternatives(rule, |alternative| {
        &alternative.items[..alternative.items.len() - usize::from(loops(alternative))]
    })?;
    let (turns, exits): (Vec<_>, Vec<_>) = parts
        .into_iter()
        .zip(&grammar[rule].alternatives)
        .partition(|(_, alternative)| loops(alternative));
    let [turn, exit] =
        [turns, exits].map(|parts| Sample::union(parts.into_iter().map(|(sample, _)| sample)));

    let fits = |ending: &Sample, going_on: &Sample| {
        [ending, going_on].iter().all(|sample| {
            (1..=MOST_OUTCOMES).contains(&sample.outcomes.len()) && sample.longest() <= LONGEST
        }) && ending.slots() + going_on.slots() <= MOST_SLOTS
    };
    let (mut ending, mut going_on) = fits(&exit, &turn).then(|| (exit.clone(), turn.clone()))?;
    let slots_per_turn = exit.slots() + turn.slots();
    for _ in 1..MOST_TURNS {
        let sooner = ending.clone().with_slots(|slots| slots * slots_per_turn);
        let longer = (Sample::union([sooner, going_on.then(&exit)]), going_on.then(&turn));
        if !fits(&longer.0, &longer.1) {
            break;
        }
        (ending, going_on) = longer;
    }
    let chance_to_go_on = going_on.slots() as f64 / (going_on.slots() + ending.slots()) as f64;
    let [ending, going_on] = [ending, going_on].map(|sample| {
        let divisor =
            sample.outcomes.iter().map(|outcome| outcome.slots).fold(0, greatest_common_divisor);
        Rc::new(sample.with_slots(|slots| slots / divisor))
    });
    Some(Unrolled { ending, going_on, chance_to_go_on })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compiler::ir::fixture::lowered;

    fn unrolled(text: &str) -> Option<Unrolled> {
        let (grammar, facts) = lowered(text);
        unroll(&grammar, &mut Samples::of(&grammar, &facts), RuleId(0))
    }

    #[test]
    fn every_unrolled_text_keeps_the_odds_and_expansions_of_its_turns() {
        let Unrolled { ending, going_on, chance_to_go_on } =
            unrolled("<s> ::= a<s> | b<s> %weight 2 | z %weight 3").unwrap();
        let turns = going_on.longest();
        assert!(turns > 1);
        assert_eq!(
            [ending.outcomes.len(), going_on.outcomes.len()],
            [(1 << turns) - 1, 1 << turns]
        );
        let chance_of = |letter| match letter {
            'a' => 1.0 / 6.0,
            'b' => 2.0 / 6.0,
            _ => 3.0 / 6.0,
        };
        for (sample, chance, ends) in
            [(ending, 1.0 - chance_to_go_on, true), (going_on, chance_to_go_on, false)]
        {
            for outcome in &sample.outcomes {
                let text = &outcome.fragment.text;
                let found = chance * outcome.slots as f64 / sample.slots() as f64;
                let expected: f64 = text.chars().map(chance_of).product();
                assert!((found - expected).abs() < 1e-12, "{text}: {found}, not {expected}");
                assert_eq!((text.ends_with('z'), outcome.tally.total()), (ends, text.len() as u64));
            }
        }
    }

    #[test]
    fn long_turns_are_unrolled_only_as_far_as_a_block_holds_them() {
        let turn = "a".repeat(LONGEST / 2);
        let unrolled = unrolled(&format!("<s> ::= {turn}<s> | z")).unwrap();
        assert_eq!((unrolled.going_on.longest(), unrolled.chance_to_go_on), (2 * turn.len(), 0.25));
    }

    #[test]
    fn only_a_rule_that_calls_itself_last_is_a_loop() {
        for body in ["a | b", "<s>a | b", "(<s>) | b", "a<s><s> | b"] {
            assert!(unrolled(&format!("<s> ::= {body}")).is_none(), "{body}");
        }
    }
}
