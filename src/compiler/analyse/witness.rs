//! Replays what the search did, to get the text and its two derivations.

use super::rules::{Node, Rules, Symbol};
use super::seams::Shortest;
use super::search::{Event, Stretch};
use indexmap::IndexSet;
use std::ops::Range;

/// Equal parts of the two derivations are one of these.
#[derive(PartialEq, Eq, Hash)]
pub struct Part {
    /// `None` for a character or a gap.
    pub node: Option<Node>,
    pub production: Option<usize>,
    /// Without the gaps at its ends. `None` if it has no text.
    pub span: Option<Range<usize>>,
    /// None where both derivations have any shortest text of the node.
    pub children: Vec<usize>,
}

pub struct Witness {
    pub text: String,
    pub parts: IndexSet<Part>,
    /// Two derivations of the same node and stretch.
    pub roots: [usize; 2],
}

impl Witness {
    pub fn of(events: &[Event], rules: &Rules, shortest: &Shortest<'_>) -> Witness {
        let texts = |(symbols, from, to): &Stretch| shortest.texts(symbols, *from, *to);
        let mut witness = Witness { text: String::new(), parts: IndexSet::new(), roots: [0; 2] };
        let mut stack = Vec::new();
        // What was found last lies furthest left.
        for event in events.iter().rev() {
            match event {
                Event::Context(context) => {
                    witness.text.extend(texts(&context[0]).into_iter().map(|text| text.0))
                }
                Event::Claimed(stretch) => {
                    stack.extend(stretch.0.iter().zip(texts(stretch)).map(
                        |(&symbol, (text, production))| witness.leaf(symbol, &text, production),
                    ))
                }
                _ => {}
            }
        }
        let mut stacks = [stack.clone(), stack];
        for event in events {
            match *event {
                Event::Gap(side) => stacks[side].push(witness.leaf(Symbol::End, "", None)),
                Event::Character(character, as_text) => {
                    let leaf = witness.leaf(Symbol::End, &String::from_iter(character), None);
                    stacks
                        .iter_mut()
                        .zip(as_text)
                        .filter(|side| side.1)
                        .for_each(|side| side.0.push(leaf));
                }
                Event::Reduce(side, place) => {
                    let children = stacks[side].split_off(stacks[side].len() - place.dot as usize);
                    let spans =
                        children.iter().filter_map(|&child| witness.parts[child].span.clone());
                    let span = spans.reduce(|first, last| first.start..last.end);
                    let node = Some(rules.production(place).node);
                    let production = Some(place.production as usize);
                    stacks[side].push(
                        witness.parts.insert_full(Part { node, production, span, children }).0,
                    );
                }
                Event::Context(ref context) => {
                    witness.text.extend(texts(&context[1]).into_iter().map(|text| text.0))
                }
                Event::Nothing | Event::Claimed(_) => {}
            }
        }
        Witness { roots: stacks.map(|stack| stack[0]), ..witness }
    }

    /// Appends `text`, which `symbol` stands for.
    fn leaf(&mut self, symbol: Symbol, text: &str, production: Option<usize>) -> usize {
        let start = self.text.len();
        self.text.push_str(text);
        let span = Some(start..self.text.len())
            .filter(|span| !span.is_empty() && !matches!(symbol, Symbol::Gap(_)));
        let node = match symbol {
            Symbol::Call(node) => Some(node),
            _ => None,
        };
        self.parts.insert_full(Part { node, production, span, children: Vec::new() }).0
    }
}
