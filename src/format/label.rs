//! The edges of the rules' automata.

use super::blanks::Neighbour;

/// What following an edge takes. `Rule` is how each half numbers its rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Label<Rule> {
    /// One byte in this range, or in a spelling network one character.
    Range(u32, u32),
    /// Nothing.
    Skip,
    /// A position that follows a blank or is an end of the text.
    WordEdge,
    /// A position that is not between two word bytes.
    TokenEdge,
    /// Spelling: a space, if text comes both before and after.
    Gap,
    /// Spelling: the next character is a capital.
    Capital,
    /// A run of this rule's automaton. The edge's target is where it returns to.
    Call(Rule),
    /// A call in tail position, which needs no stack. The edge's target is unused.
    Jump(Rule),
    /// The end of the text, with a verdict. The edge's target is unused.
    Finish(u32),
    /// The end of the current automaton. The edge's target is unused.
    Return,
}

impl<Rule> Label<Rule> {
    pub fn callee(self) -> Option<Rule> {
        match self {
            Label::Call(rule) | Label::Jump(rule) => Some(rule),
            _ => None,
        }
    }

    /// Whether a position passes this label's test, if it has one. `ahead` is `None` at
    /// the end of the text.
    #[inline(always)]
    pub fn passes(self, behind: Neighbour, ahead: Option<Neighbour>) -> bool {
        match self {
            Label::WordEdge => behind == Neighbour::Blank || ahead.is_none(),
            Label::TokenEdge => behind != Neighbour::Word || ahead != Some(Neighbour::Word),
            _ => true,
        }
    }
}
