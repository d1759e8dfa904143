//! Shortest texts, with just the blanks that their gaps need.

use super::rules::{Node, Rules, Symbol};
use crate::compiler::ir::{characters, Gap};
use crate::format::{Neighbour, BLANKS};
use indexmap::IndexSet;
use regex_syntax::hir::ClassUnicode;

/// All that the next character needs to know of the text and the gaps before it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Seam {
    /// A character of this kind is last. The start of a text counts as a blank.
    Blank,
    Word,
    Other,
    /// A gap is last, and anything may follow.
    Open,
    /// A gap of tokens is last, after such a character.
    TokensAfterWord,
    TokensAfterOther,
    /// A gap of words is last, and has no blank yet.
    Needy,
}

const SEAMS: usize = 7;

impl Seam {
    pub const ALL: [Seam; SEAMS] = [
        Seam::Blank,
        Seam::Word,
        Seam::Other,
        Seam::Open,
        Seam::TokensAfterWord,
        Seam::TokensAfterOther,
        Seam::Needy,
    ];

    pub fn after_gap(self, gap: Gap) -> Seam {
        match (self, gap) {
            (Seam::Blank | Seam::Open, _) => Seam::Open,
            (Seam::Needy, _) | (_, Gap::Words) => Seam::Needy,
            (Seam::Word | Seam::TokensAfterWord, _) => Seam::TokensAfterWord,
            (Seam::Other | Seam::TokensAfterOther, _) => Seam::TokensAfterOther,
        }
    }

    /// Whether a gap can take a blank here, which leads to `Open`.
    pub fn is_in_gap(self) -> bool {
        !matches!(self, Seam::Blank | Seam::Word | Seam::Other)
    }

    pub fn after_character(self, character: char) -> Option<Seam> {
        match (self, kind_of(character)) {
            (Seam::Needy, _) | (Seam::TokensAfterWord, Neighbour::Word) => None,
            (_, Neighbour::Blank) => Some(Seam::Blank),
            (_, Neighbour::Word) => Some(Seam::Word),
            (_, Neighbour::Other) => Some(Seam::Other),
        }
    }
}

fn kind_of(character: char) -> Neighbour {
    Neighbour::of(u8::try_from(character).unwrap_or(u8::MAX))
}

/// A shortest member of each kind that `set` has, and of those one that is easy to read.
pub fn samples(set: &ClassUnicode) -> Vec<char> {
    let ascii = ('a'..='z')
        .chain('0'..='9')
        .chain(BLANKS.into_iter().rev())
        .chain('!'..='\x7f')
        .chain('\0'..' ');
    let wider = characters::ranges(set)
        .find(|range| !range.1.is_ascii())
        .map(|range| range.0.max('\u{80}'));
    let members = ascii.filter(|&character| characters::contains(set, character)).chain(wider);
    Neighbour::ALL
        .iter()
        .filter_map(|&kind| members.clone().find(|&member| kind_of(member) == kind))
        .collect()
}

/// A text of some symbols: its length, and the seam after each symbol.
#[derive(Clone)]
pub struct Yield {
    pub len: u32,
    pub seams: Vec<Seam>,
}

type BySeam<T> = [T; SEAMS];
/// By the seam at its end.
pub type Yields = BySeam<Option<Yield>>;

/// A production and its way, if there is one.
type Best = Option<(usize, Yield)>;

/// A shortest text of one symbol.
#[derive(Default)]
pub struct Piece {
    pub text: String,
    pub cuts: Vec<usize>,
    /// That of a node.
    pub production: Option<usize>,
}

pub struct Shortest<'a> {
    rules: &'a Rules,
    samples: Vec<Vec<char>>,
    /// For each node, and the seams at its start and its end.
    best: Vec<BySeam<BySeam<Best>>>,
}

impl<'a> Shortest<'a> {
    pub fn of(rules: &'a Rules) -> Self {
        let samples = rules.sets.iter().map(samples).collect();
        let mut shortest =
            Shortest { rules, samples, best: vec![Default::default(); rules.starts.len()] };
        // Callees mostly come after their callers, so the last goes first.
        let mut due = IndexSet::<usize>::from_iter(0..rules.productions.len());
        while !due.is_empty() {
            for index in std::mem::take(&mut due).into_iter().rev() {
                if shortest.improve(index) {
                    due.extend(
                        rules.uses[rules.productions[index].node.0]
                            .iter()
                            .map(|place| place.production as usize),
                    );
                }
            }
        }
        shortest
    }

    fn improve(&mut self, index: usize) -> bool {
        let production = &self.rules.productions[index];
        let mut is_better = false;
        for from in Seam::ALL {
            for (to, found) in self.yields(&production.symbols, from).into_iter().enumerate() {
                let known = &mut self.best[production.node.0][from as usize][to];
                if let Some(found) =
                    found.filter(|found| known.as_ref().is_none_or(|known| found.len < known.1.len))
                {
                    *known = Some((index, found));
                    is_better = true;
                }
            }
        }
        is_better
    }

    /// With no regard to gaps, or `None` if it has no text.
    pub fn least(&self, symbol: Symbol) -> Option<u32> {
        let lens = Seam::ALL.into_iter().flat_map(|from| self.steps(symbol, from));
        lens.flatten().min()
    }

    /// The length of one symbol, by the seam at its end.
    fn steps(&self, symbol: Symbol, from: Seam) -> [Option<u32>; SEAMS] {
        let mut lens = [None; SEAMS];
        match symbol {
            Symbol::Call(Node(node)) => {
                lens =
                    self.best[node][from as usize].each_ref().map(|best| Some(best.as_ref()?.1.len))
            }
            Symbol::Character(set) => {
                for &character in &self.samples[set] {
                    if let Some(to) = from.after_character(character) {
                        lens[to as usize] = Some(character.len_utf8() as u32);
                    }
                }
            }
            Symbol::Gap(gap) => {
                lens[Seam::Open as usize] = Some(self.rules.blank_len);
                lens[from.after_gap(gap) as usize] = Some(0);
            }
            Symbol::Cut => lens[from as usize] = Some(0),
            Symbol::End => lens[Seam::Blank as usize] = Some(0),
        }
        lens
    }

    pub fn yields(&self, symbols: &[Symbol], from: Seam) -> Yields {
        // For each count of symbols and each seam: the least length, and the seam before.
        let mut layers = vec![Seam::ALL.map(|seam| (seam == from).then_some((0u32, from)))];
        for (index, &symbol) in symbols.iter().enumerate() {
            let mut layer: [Option<(u32, Seam)>; SEAMS] = [None; SEAMS];
            for (seam, reached) in Seam::ALL.into_iter().zip(layers[index]) {
                let Some((before, _)) = reached else { continue };
                for (best, len) in layer.iter_mut().zip(self.steps(symbol, seam)) {
                    let len = len.map(|len| len.saturating_add(before));
                    *best = len
                        .filter(|&len| best.is_none_or(|best| len < best.0))
                        .map(|len| (len, seam))
                        .or(*best);
                }
            }
            layers.push(layer);
        }
        Seam::ALL.map(|mut seam| {
            let len = layers[symbols.len()][seam as usize]?.0;
            let mut seams = vec![seam; symbols.len()];
            for index in (0..symbols.len()).rev() {
                seams[index] = seam;
                seam = layers[index + 1][seam as usize]?.1;
            }
            Some(Yield { len, seams })
        })
    }

    /// The piece of each of `symbols` on a shortest way between two seams.
    pub fn pieces(&self, symbols: &[Symbol], from: Seam, to: Seam) -> Vec<Piece> {
        let seams =
            self.yields(symbols, from)[to as usize].take().map_or(Vec::new(), |found| found.seams);
        let production = |(symbol, from, to): (Symbol, Seam, Seam)| match symbol {
            Symbol::Call(node) => Some(self.best[node.0][from as usize][to as usize].as_ref()?.0),
            _ => None,
        };
        stretches(symbols, from, &seams)
            .map(|stretch| Piece { production: production(stretch), ..self.piece(stretch) })
            .collect()
    }

    fn piece(&self, stretch: (Symbol, Seam, Seam)) -> Piece {
        let Piece { mut text, mut cuts, production } = Piece::default();
        let mut due = vec![stretch];
        while let Some((symbol, from, to)) = due.pop() {
            match symbol {
                Symbol::Call(node) => {
                    if let Some((production, found)) = self.best[node.0][from as usize][to as usize]
                        .as_ref()
                        .filter(|best| best.1.len > 0 || from != to)
                    {
                        due.extend(
                            Vec::from_iter(stretches(
                                &self.rules.productions[*production].symbols,
                                from,
                                &found.seams,
                            ))
                            .iter()
                            .rev(),
                        );
                    }
                }
                Symbol::Character(set) => text.extend(
                    self.samples[set].iter().find(|&&one| from.after_character(one) == Some(to)),
                ),
                Symbol::Gap(gap) => text.extend((from.after_gap(gap) != to).then_some(' ')),
                Symbol::Cut => cuts.push(text.len()),
                Symbol::End => {}
            }
        }
        Piece { text, cuts, production }
    }
}

/// Each symbol with the seams around it.
fn stretches<'a>(
    symbols: &'a [Symbol],
    from: Seam,
    seams: &'a [Seam],
) -> impl Iterator<Item = (Symbol, Seam, Seam)> + 'a {
    let starts = std::iter::once(from).chain(seams.iter().copied());
    symbols.iter().zip(starts.zip(seams)).map(|(&symbol, (from, &to))| (symbol, from, to))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compiler::ir::fixture::lowered;

    #[test]
    fn a_shortest_text_has_only_the_blanks_that_it_needs() {
        let shortest = |spacing: &str| {
            let (grammar, facts) = lowered(&format!("%notation ebnf\n%spacing {spacing}\ns = 'if' ('é' | [X-Z]) ('a' 'b' | '+' '+' '+') 'c'?"));
            let rules = Rules::of(&grammar, &facts, None, None);
            Shortest::of(&rules)
                .pieces(&[Symbol::Call(Node::TOP)], Seam::Blank, Seam::Blank)
                .remove(0)
                .text
        };
        assert_eq!(["none", "words", "tokens"].map(shortest), ["ifXab", "if X a b", "if X+++"]);
    }
}
