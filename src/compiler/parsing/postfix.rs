//! Finds simple postfix translations (Aho and Ullman 1972), in which each output is its children in
//! order and then some text. Their tapes can be written as they lie.

use super::nodes::{Kind, Nodes, OutputPart, Part, Role};
use super::productions::{Production, Productions, Symbol, Terminal, TerminalId};
use super::recogniser::{alternatives_told, kind_of};
use crate::compiler::graph::Graph;
use crate::compiler::ir::Item;
use std::collections::BTreeMap;

#[derive(Clone, Copy)]
pub struct Postfix {
    /// Whether a gap goes between any two parts of an output. If not, between none.
    pub has_gaps: bool,
}

/// The symbols that leave records.
struct Recorded<'a> {
    of_tokens: Vec<Vec<Kind>>,
    echoes: &'a BTreeMap<TerminalId, String>,
    nonterminals: Vec<bool>,
}

impl Postfix {
    pub fn of(nodes: &Nodes<'_>, productions: &Productions) -> Option<Postfix> {
        Some(own_parts(nodes, productions, &BTreeMap::new())?.0)
    }

    /// For a parser that makes no tree. Fixed text that is written where it was read becomes a
    /// child, and what writes nothing of its own leaves no record.
    pub fn reshape(nodes: &Nodes<'_>, productions: &mut Productions) -> Option<Postfix> {
        let echoes = echoes(productions);
        let (postfix, own_parts) = own_parts(nodes, productions, &echoes)?;
        for (production, own) in productions.all.iter_mut().zip(own_parts) {
            production.kind = own.map(|own| {
                Kind::of(Role::Lifted, vec![(OutputPart::Children(false), false), (own, false)])
            });
        }
        productions.echoes = echoes;
        Some(postfix)
    }
}

/// What an output of a postfix translation writes after its children.
pub fn own_part(output: &[Part]) -> Option<&OutputPart> {
    output.last().map(|part| &part.0).filter(|part| match part {
        OutputPart::Text(text) => !text.is_empty(),
        part => **part == OutputPart::Typed,
    })
}

/// The fixed texts that some production both reads, and writes before its last part.
fn echoes(productions: &Productions) -> BTreeMap<TerminalId, String> {
    let mut echoes = BTreeMap::new();
    for Production { kind, body, .. } in &productions.all {
        let parts = kind.iter().flat_map(|kind| kind.output.iter().rev().skip(1));
        for &symbol in body {
            let Symbol::Terminal(id) = symbol else { continue };
            let Terminal::Item(Item::Text(text)) = &productions.terminals[id.0] else { continue };
            if parts.clone().any(|part| part.0 == OutputPart::Text(text.written.clone())) {
                echoes.insert(id, text.written.clone());
            }
        }
    }
    echoes
}

/// What each production writes after its children, if the translation is postfix.
fn own_parts(
    nodes: &Nodes<'_>,
    productions: &Productions,
    echoes: &BTreeMap<TerminalId, String>,
) -> Option<(Postfix, Vec<Option<OutputPart>>)> {
    let recorded = Recorded::of(nodes, productions, echoes);
    [false, true].into_iter().find_map(|has_gaps| {
        for kind in recorded.of_tokens.iter().flatten() {
            recorded.after_children(kind, &[], has_gaps)?;
        }
        let own = |Production { kind, body, .. }: &Production| match kind {
            Some(kind) => Some(own_part(recorded.after_children(kind, body, has_gaps)?).cloned()),
            None => body.iter().all(|&symbol| recorded.echo(symbol).is_none()).then_some(None),
        };
        Some((Postfix { has_gaps }, productions.all.iter().map(own).collect::<Option<_>>()?))
    })
}

impl<'a> Recorded<'a> {
    fn of(
        nodes: &Nodes<'_>,
        productions: &Productions,
        echoes: &'a BTreeMap<TerminalId, String>,
    ) -> Self {
        let of_tokens = Vec::from_iter(productions.terminals.iter().map(|terminal| {
            let alternatives = 0..alternatives_told(nodes, terminal);
            Vec::from_iter(alternatives.filter_map(|nth| kind_of(nodes, terminal, nth)))
        }));
        let mut calls = Vec::new();
        let mut recording = Vec::new();
        for Production { head, body, kind, .. } in &productions.all {
            recording.extend(kind.as_ref().map(|_| head.0));
            for symbol in body {
                match symbol {
                    Symbol::Nonterminal(callee) => calls.push((head.0, callee.0)),
                    Symbol::Terminal(it) if !of_tokens[it.0].is_empty() => recording.push(head.0),
                    _ => {}
                }
            }
        }
        let nonterminals = Graph::new(productions.nonterminals.len(), calls).reaching(recording);
        Recorded { of_tokens, echoes, nonterminals }
    }

    fn echo(&self, symbol: Symbol) -> Option<&String> {
        let Symbol::Terminal(terminal) = symbol else { return None };
        self.echoes.get(&terminal)
    }

    /// The end of an output whose start writes all that `body` leaves, in order.
    fn after_children<'k>(
        &self,
        kind: &'k Kind,
        body: &[Symbol],
        has_gaps: bool,
    ) -> Option<&'k [Part]> {
        let mut parts = match &kind.output[..] {
            _ if kind.role == Role::Turn => return None,
            [(OutputPart::Children(gaps), _)] => return (*gaps == has_gaps).then_some(&[]),
            // A turn of a repeat starts with a gap.
            [(OutputPart::Text(text), true), rest @ ..] if text.is_empty() && has_gaps => rest,
            parts => parts,
        };
        // With gaps everywhere, one more at the end changes nothing.
        let checked = parts.len().saturating_sub(has_gaps.into());
        if parts[..checked].iter().any(|part| part.1 != has_gaps) {
            return None;
        }
        let mut children = (0..).map(OutputPart::Child);
        for &symbol in body {
            let wanted = match (symbol, self.echo(symbol)) {
                (Symbol::Terminal(it), _) if !self.of_tokens[it.0].is_empty() => children.next()?,
                (Symbol::Nonterminal(it), _) if self.nonterminals[it.0] => children.next()?,
                (_, Some(text)) => OutputPart::Text(text.clone()),
                (_, None) => continue,
            };
            parts = parts.split_first().filter(|split| split.0 .0 == wanted)?.1;
        }
        matches!(parts, [] | [(OutputPart::Text(_) | OutputPart::Typed, _)]).then_some(parts)
    }
}

#[cfg(test)]
mod tests {
    use crate::compiler::parsing::fixture::parsers;

    /// Whether its outputs have gaps, if the translation is postfix.
    fn has_gaps(spacing: &str, rules: &str) -> Option<bool> {
        Some(parsers(spacing, rules).pop()?.postfix?.has_gaps)
    }

    #[test]
    fn an_output_must_have_each_child_once_in_order_and_any_text_last() {
        let sum = |output| has_gaps("tokens", &format!("e = e '+' t => {output} | t\nt = [a-z]"));
        assert_eq!(["$1 $2 add", "$1$2add"].map(sum), [Some(true), Some(false)]);
        assert_eq!(
            ["add $1 $2", "$2 $1 add", "$1 add", "$1 $2 $2", "$1$2 add"].map(sum),
            [None; 5]
        );
    }

    #[test]
    fn text_that_is_written_where_it_was_read_counts_as_a_child() {
        let list =
            |output| has_gaps("none", &format!("s = '[' s ']' => {output} | n\nn = d+\nd = [0-9]"));
        assert_eq!(["'['$1']'", "'('$1')'"].map(list), [Some(false), None]);
    }
}
