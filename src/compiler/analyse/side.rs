//! One of the two parsers: a left-corner parser that starts in the middle of a text.

use super::bounds::{Bounds, Next, ENDLESS};
use super::rules::{LrItem, Node, Rules, Symbol};
use super::seams::Seam;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Side {
    /// The productions that it is in. Each is a left corner of what the one before it expects.
    /// What the first is in is not yet known.
    frames: Vec<LrItem>,
    /// A node that it has just made, and not yet used.
    made: Option<Node>,
    pub seam: Seam,
    /// How many circular productions it has entered since its last character.
    laps: usize,
}

/// What a move does beside changing the parser.
#[derive(Clone, Copy)]
pub enum Action {
    Nothing,
    Gap,
    /// Makes a node of the production that ends here.
    Reduce(LrItem),
    /// Needs the symbols before this item to its left.
    Claim(LrItem),
}

impl Side {
    pub fn at(place: LrItem, seam: Seam) -> Side {
        Side { frames: vec![place], made: None, seam, laps: 0 }
    }

    /// The node that is all that it has read.
    pub fn whole(&self) -> Option<Node> {
        self.made.filter(|_| self.frames.is_empty())
    }

    /// The character, the cut or the end that it needs before it can move.
    pub fn awaited(&self, rules: &Rules) -> Option<Symbol> {
        let symbol = *rules.after(*self.frames.last().filter(|_| self.made.is_none())?).first()?;
        matches!(symbol, Symbol::Character(_) | Symbol::Cut | Symbol::End).then_some(symbol)
    }

    /// Past its next symbol.
    pub fn advanced(&self, seam: Seam) -> Side {
        let mut frames = self.frames.clone();
        if let Some(top) = frames.last_mut() {
            *top = top.next();
        }
        Side { frames, made: None, seam, laps: self.laps }
    }

    pub fn past_character(&self, seam: Seam) -> Side {
        Side { laps: 0, ..self.advanced(seam) }
    }

    pub fn past_blank_in_gap(&self) -> Option<Side> {
        self.seam.is_in_gap().then(|| Side { seam: Seam::Open, ..self.clone() })
    }

    pub fn next(&self, bounds: &Bounds<'_>) -> Next {
        let at_top = || self.frames.last().map(|&top| bounds.next_at(top));
        self.made.map(|node| bounds.next_after(node)).or_else(at_top).unwrap_or_default()
    }

    pub fn size(&self) -> usize {
        self.frames.len()
    }

    /// The least that it has yet to read, and the least that lies around all that.
    pub fn least(&self, rules: &Rules, bounds: &Bounds<'_>) -> (u32, u32) {
        let mut above = self.made;
        let mut len = 0u32;
        for &frame in self.frames.iter().rev() {
            len = len.saturating_add(match (above, rules.after(frame).first()) {
                (Some(node), Some(&Symbol::Call(goal))) => bounds
                    .corners(goal)
                    .get(&node)
                    .map_or(ENDLESS, |climb| climb.saturating_add(bounds.rest(frame.next()))),
                _ => bounds.rest(frame),
            });
            above = Some(rules.production(frame).node);
        }
        (len, above.map_or(ENDLESS, |bottom| bounds.outside(bottom)))
    }

    /// Its moves that take no character, as far as they let one of `wanted` come next.
    pub fn moves(&self, rules: &Rules, bounds: &Bounds<'_>, wanted: Next) -> Vec<(Side, Action)> {
        // A text with a cycle in its derivation is ambiguous, so no shortest one needs a third lap.
        let enter = |place: LrItem, action| {
            let laps = self.laps + usize::from(bounds.is_circular(place));
            let frames = || [&self.frames[..], &[place]].concat();
            let is_of_use =
                laps <= 2 * bounds.longest_cycle + 1 && bounds.next_at(place).meets(wanted);
            is_of_use
                .then(|| (Side { frames: frames(), made: None, seam: self.seam, laps }, action))
        };
        let Some(&top) = self.frames.last() else {
            let uses = self.made.iter().flat_map(|node| &rules.uses[node.0]);
            return uses.filter_map(|&place| enter(place.next(), Action::Claim(place))).collect();
        };
        match (self.made, rules.after(top).first()) {
            (Some(node), Some(&Symbol::Call(goal))) => {
                let is_corner = |place: &&LrItem| {
                    place.dot == 0
                        && bounds.corners(goal).contains_key(&rules.production(**place).node)
                };
                let climbs = rules.uses[node.0]
                    .iter()
                    .filter(is_corner)
                    .filter_map(|place| enter(place.next(), Action::Nothing));
                climbs
                    .chain((node == goal).then(|| (self.advanced(self.seam), Action::Nothing)))
                    .collect()
            }
            (None, Some(&Symbol::Call(goal))) => {
                let starts = bounds.corners(goal).keys().flat_map(|corner| &rules.starts[corner.0]);
                let lowest = starts
                    .filter(|&&start| !matches!(rules.after(start).first(), Some(Symbol::Call(_))));
                lowest.filter_map(|&start| enter(start, Action::Nothing)).collect()
            }
            (None, Some(&Symbol::Gap(gap))) => {
                vec![(self.advanced(self.seam.after_gap(gap)), Action::Gap)]
            }
            (None, None) => {
                let frames = self.frames[..self.frames.len() - 1].to_vec();
                vec![(
                    Side { frames, made: Some(rules.production(top).node), ..*self },
                    Action::Reduce(top),
                )]
            }
            _ => Vec::new(),
        }
    }
}
