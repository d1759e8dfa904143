//! Why an automaton could not be made, and the limits that make that quick to find.

use crate::compiler::ir::grammar::{Grammar, RuleId};
use crate::compiler::syntax::diagnostic::Diagnostic;
use crate::compiler::syntax::source::Span;

/// The most states of one DFA, and of one product.
pub const MOST_STATES: usize = 10_000;
/// The most steps for all the automata of a file.
const MOST_WORK: usize = 5_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// This rule leads back to itself with text on both sides.
    Nests(RuleId),
    /// This rule has a gap.
    Gap(RuleId),
    /// This rule has a `=>`.
    Output(RuleId),
    /// This rule uses a value.
    Value(RuleId),
    TooManyStates,
    TooMuchWork,
}

impl Fault {
    /// `subject` names what stands at `span`.
    pub fn error(self, grammar: &Grammar, span: Span, subject: &str) -> Diagnostic {
        let (what, help) = match self {
            Fault::Nests(rule) => (
                format!("is not regular, because `<{}>` nests", grammar.name(rule)),
                "rules that lead back to themselves must do so only by their first items, or only by their last",
            ),
            Fault::Gap(rule) => (
                format!("can hold a gap, from `<{}>`", grammar.name(rule)),
                "put that rule under `%spacing none`, or name it in `%token`",
            ),
            Fault::Output(rule) => (
                format!("reaches the `=>` in `<{}>`", grammar.name(rule)),
                "what is left after an exclusion is copied as typed; move the output to a rule that uses it",
            ),
            Fault::Value(rule) => (
                format!("depends on a value, in `<{}>`", grammar.name(rule)),
                "use the value in a rule above it; after a `-`, a `$name` must stand alone",
            ),
            Fault::TooManyStates => (
                format!("needs an automaton with more states than the limit of {MOST_STATES}"),
                "a state stands for all that must be remembered of the characters so far; smaller counts need fewer",
            ),
            Fault::TooMuchWork => (
                format!("takes the automata of this file past the limit of {MOST_WORK} steps"),
                "each `-`, `%reserve`, `%shortest` and `%skip` spells out all the rules that it reaches",
            ),
        };
        Diagnostic::error(span, format!("{subject} {what}")).help(help)
    }
}

/// The steps taken so far.
#[derive(Default)]
pub struct Work(usize);

impl Work {
    pub fn spend(&mut self, steps: usize) -> Result<(), Fault> {
        self.0 = self.0.saturating_add(steps);
        if self.is_spent() {
            return Err(Fault::TooMuchWork);
        }
        Ok(())
    }

    pub fn is_spent(&self) -> bool {
        self.0 > MOST_WORK
    }
}
