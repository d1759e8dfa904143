//! Replays what the search did, to get the text and its two derivations.

use super::rules::{Node, Rules, Symbol};
use super::seams::{Piece, Shortest};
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

#[derive(Default)]
pub struct Witness {
    pub text: String,
    /// Where its tokens end.
    pub cuts: Vec<usize>,
    pub parts: IndexSet<Part>,
    /// Two derivations of the same node and stretch.
    pub roots: [usize; 2],
}

impl Witness {
    pub fn of(events: &[Event], rules: &Rules, shortest: &Shortest<'_>) -> Witness {
        let pieces = |(symbols, from, to): &Stretch| shortest.pieces(symbols, *from, *to);
        let mut witness = Witness::default();
        let mut stack = Vec::new();
        // What was found last lies furthest left.
        for event in events.iter().rev() {
            match event {
                Event::Context(context) => {
                    pieces(&context[0]).iter().for_each(|piece| witness.append(piece))
                }
                Event::Claimed(stretch) => {
                    let claimed = stretch.0.iter().zip(pieces(stretch));
                    stack.extend(claimed.map(|(&symbol, piece)| witness.leaf(symbol, piece)))
                }
                _ => {}
            }
        }
        let mut stacks = [stack.clone(), stack];
        for event in events {
            match *event {
                Event::Gap(side) => stacks[side].push(witness.leaf(Symbol::End, Piece::default())),
                Event::Cut => {
                    let leaf =
                        witness.leaf(Symbol::Cut, Piece { cuts: vec![0], ..Piece::default() });
                    stacks.iter_mut().for_each(|stack| stack.push(leaf));
                }
                Event::Character(character, as_text) => {
                    let text = String::from_iter(character);
                    let leaf = witness.leaf(Symbol::End, Piece { text, ..Piece::default() });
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
                    pieces(&context[1]).iter().for_each(|piece| witness.append(piece))
                }
                Event::Nothing | Event::Claimed(_) => {}
            }
        }
        Witness { roots: stacks.map(|stack| stack[0]), ..witness }
    }

    fn append(&mut self, piece: &Piece) {
        self.cuts.extend(piece.cuts.iter().map(|cut| self.text.len() + cut));
        self.text.push_str(&piece.text);
    }

    /// Appends `piece`, which `symbol` stands for.
    fn leaf(&mut self, symbol: Symbol, piece: Piece) -> usize {
        let start = self.text.len();
        self.append(&piece);
        let span = Some(start..self.text.len())
            .filter(|span| !span.is_empty() && !matches!(symbol, Symbol::Gap(_)));
        let node = match symbol {
            Symbol::Call(node) => Some(node),
            _ => None,
        };
        self.parts
            .insert_full(Part { node, production: piece.production, span, children: Vec::new() })
            .0
    }
}
