//! Warns of the ways in which a language of tokens is misread for lack of a directive.
//!
//! Each test writes a short sentence around some production, edits it into the other reading of the
//! same text, and asks whether that is a sentence too. So a warning has a text with both readings.
//! A pitfall that only a longer text shows goes unseen. Each kind is told once, as one directive
//! mends it.

use super::expand::Expansion;
use super::levels::nearest;
use super::nodes::{Nodes, Tokens};
use super::productions::{
    Form, NonterminalId, Production, Productions, Symbol, Terminal, TerminalId,
};
use super::recogniser::Recogniser;
use super::sentences::Sentences;
use crate::compiler::ir::facts::Facts;
use crate::compiler::ir::{Grammar, Item, RuleId, RuleKind, Spacing};
use crate::compiler::machines::budget::Budget;
use crate::compiler::network::{alphabet::Alphabet, rules};
use crate::compiler::syntax::diagnostic::Diagnostic;
use crate::compiler::syntax::source::Span;
use crate::compiler::syntax::Warning;
use std::cell::OnceCell;
use std::collections::BTreeMap;

const ROOT: NonterminalId = NonterminalId(0);
/// Of a symbol with more productions, only the first are compared with each other.
const MOST_COMPARED: usize = 200;
const LONGEST_SIGN: usize = 8;

pub fn pitfalls(grammar: &Grammar, facts: &Facts) -> Vec<Diagnostic> {
    let start = grammar.start;
    let has_tokens = grammar.symbols[start.0].spacing == Spacing::Tokens && facts.has_gaps[start];
    if !has_tokens || grammar.antlr.is_some() {
        return Vec::new();
    }
    let nodes = &Nodes::new(grammar, facts, &rules::build(grammar, facts, Alphabet::Tables));
    let draft = Expansion::of(nodes, &[start], false, Tokens::Longest).into_draft();
    let mut productions = Productions::from(draft);
    productions.drop_gaps();
    let signs = (0..productions.terminals.len()).map(TerminalId).filter_map(|terminal| {
        let text = keyword(&productions, terminal)?;
        let is_sign =
            text.len() <= LONGEST_SIGN && text.bytes().all(|it| it.is_ascii_punctuation());
        is_sign.then_some((text, terminal))
    });
    let finder = Finder {
        nodes,
        productions: &productions,
        sentences: Sentences::new(&productions),
        signs: signs.collect(),
        lexer: OnceCell::new(),
    };
    // A lexer leaves no sign in doubt.
    let splits = (!grammar.longest_match).then(|| [finder.split_keyword(), finder.split_comment()]);
    let others = [
        finder.no_precedence(),
        finder.dangling_else(),
        finder.greedy_comment(),
        finder.skipped_line_end(),
    ];
    splits.into_iter().flatten().chain(others).flatten().collect()
}

fn keyword(productions: &Productions, terminal: TerminalId) -> Option<&str> {
    match &productions.terminals[terminal.0] {
        Terminal::Item(Item::Text(text)) => Some(text),
        _ => None,
    }
}

struct Finder<'a> {
    nodes: &'a Nodes<'a>,
    productions: &'a Productions,
    sentences: Sentences<'a>,
    /// The keywords of punctuation, which need no blank between them.
    signs: BTreeMap<&'a str, TerminalId>,
    lexer: OnceCell<Option<Lexemes>>,
}

/// The tokens that are no keywords, and then the comments.
struct Lexemes {
    dfa: Recogniser,
    examples: BTreeMap<TerminalId, Vec<u8>>,
}

impl Finder<'_> {
    /// `p && q` as `p & (&q)`.
    fn split_keyword(&self) -> Option<Diagnostic> {
        self.uses_of_signs().find_map(|(production, index, whole)| {
            let text = keyword(self.productions, whole)?;
            let ([before, after], [one, other]) = self.halves(text).find_map(|halves| {
                let [before, after] = self.sentences.around(production, index)?;
                let is_read =
                    self.sentences.derives(ROOT, &[&before, &halves[..], &after].concat());
                is_read.then_some(([before, after], halves))
            })?;
            let example = self.text(&[before, vec![whole], after].concat())?;
            let [one, other] = [self.text(&[one])?, self.text(&[other])?];
            let message = format!("in {example:?}, {text:?} can be read as {one:?} and {other:?}");
            let warning =
                Diagnostic::warning(Warning::SplitKeyword, self.span(production), message);
            Some(warning.help("add `%longest-match` to read the longest token at each place"))
        })
    }

    /// `price -- net` as `price - (-net)`.
    fn split_comment(&self) -> Option<Diagnostic> {
        let mut openers = Vec::new();
        for (symbol, comment) in self.comments() {
            let shortest = self.text(&[comment])?;
            openers.extend(self.halves(&shortest).map(|halves| (symbol, comment, halves)));
        }
        self.uses_of_signs().find_map(|(production, index, sign)| {
            let &(symbol, comment, [_, second]) = openers.iter().find(|it| it.2[0] == sign)?;
            let [before, after] = self.sentences.around(production, index)?;
            let (rest, after) =
                after.split_at(self.sentences.of(&production.body[index + 1..])?.len());
            let skipped = format!("{} {}", self.text(&[comment])?, self.text(rest)?);
            let has_both = self.is_comment(comment, &skipped)
                && self
                    .sentences
                    .derives(ROOT, &[&before, &[sign, second][..], rest, after].concat())
                && self.sentences.derives(ROOT, &[&before, after].concat());
            let example = format!("{} {skipped}\n{}", self.text(&before)?, self.text(after)?);
            let name = self.nodes.grammar.name(symbol);
            let message = format!("in {:?}, the `<{name}>` can be read as tokens", example.trim());
            let warning =
                Diagnostic::warning(Warning::SplitComment, self.span(production), message);
            has_both.then(|| {
                warning.help("add `%longest-match` to read the longest token at each place")
            })
        })
    }

    /// `1 + 2 * 3` as `(1 + 2) * 3`.
    fn no_precedence(&self) -> Option<Diagnostic> {
        if !self.nodes.grammar.precedence.fixities.is_empty() {
            return None;
        }
        self.rivals().find_map(|(earlier, later)| {
            let operand = Symbol::Nonterminal(earlier.head);
            let is_operator = |it: &Production| it.body.iter().any(|&symbol| symbol != operand);
            let front = earlier.body.strip_suffix(&[operand]).filter(|_| is_operator(earlier))?;
            later.body.strip_prefix(&[operand]).filter(|_| is_operator(later))?;
            let example = self.text(&self.sentences.of(&[front, &later.body].concat())?)?;
            let message = format!("only the order of the alternatives groups {example:?}");
            let warning = Diagnostic::warning(Warning::NoPrecedence, self.span(later), message);
            Some(warning.help("give the operators levels with `%left`, `%right` and `%unary`"))
        })
    }

    /// `if p if q a else b`, with the `else` given to the first `if`.
    fn dangling_else(&self) -> Option<Diagnostic> {
        self.rivals().filter(|(long, short)| long.rank < short.rank).find_map(|(long, short)| {
            let (&Symbol::Nonterminal(inner), front) = short.body.split_last()? else {
                return None;
            };
            let &Symbol::Terminal(next) = long.body.strip_prefix(&short.body[..])?.first()? else {
                return None;
            };
            let keyword = keyword(self.productions, next)?;
            let can_nest = |it: &Production| {
                self.sentences.of(&it.body).is_some_and(|it| self.sentences.derives(inner, &it))
            };
            let is_undeclared = nearest(self.nodes, self.productions, next).is_none();
            if front.is_empty() || !(is_undeclared && can_nest(long) && can_nest(short)) {
                return None;
            }
            let example = self.text(&self.sentences.of(&[front, &long.body].concat())?)?;
            let name = self.nodes.grammar.name(self.rule(long));
            let message = format!("in {example:?}, {keyword:?} goes to the outer `<{name}>`");
            let warning = Diagnostic::warning(Warning::DanglingElse, self.span(long), message);
            Some(warning.help(format!("add `%nearest {keyword:?}` to give it to the inner one")))
        })
    }

    /// `/* a */ 8 /* b */` as one comment.
    fn greedy_comment(&self) -> Option<Diagnostic> {
        let grammar = self.nodes.grammar;
        self.comments().find_map(|(symbol, comment)| {
            let shortest = self.text(&[comment])?;
            let example = format!("{shortest} x {shortest}");
            let has_ended = !self.is_comment(comment, &format!("{shortest} x"));
            let name = grammar.name(symbol);
            let message = format!("all of {example:?} is skipped as one `<{name}>`");
            let warning = Diagnostic::warning(
                Warning::GreedyComment,
                grammar.symbols[grammar[symbol].owner.0].head,
                message,
            );
            (has_ended && self.is_comment(comment, &example)).then(|| {
                warning.help(format!("add `%shortest <{name}>` to end it at its first close"))
            })
        })
    }

    /// Two lines as one.
    fn skipped_line_end(&self) -> Option<Diagnostic> {
        if !self.nodes.grammar.blanks.contains(b'\n') {
            return None;
        }
        let productions = self.productions;
        let mut terminals = (0..productions.terminals.len()).map(TerminalId);
        let line_end = terminals.find(|&it| keyword(productions, it) == Some("\n"))?;
        let user =
            productions.all.iter().find(|it| it.body.contains(&Symbol::Terminal(line_end)))?;
        let both = productions.all.iter().find_map(|production| {
            let [before, after] =
                self.sentences.around(production, production.body.len().checked_sub(1)?)?;
            let last = self.sentences.of(&production.body[production.body.len() - 1..])?;
            let both = [before, last, after].concat();
            let at = both.iter().position(|&it| it == line_end)?;
            let joined = [&both[..at], &both[at + 1..]].concat();
            let has_two_lines = at > 0 && both.get(at + 1).is_some_and(|&it| it != line_end);
            (has_two_lines && self.sentences.derives(ROOT, &joined)).then_some(both)
        })?;
        let example = self.text(&both)?.replace(" \n", "\n").replace("\n ", "\n");
        let message = format!("in {example:?}, a gap can skip the first line end");
        let warning = Diagnostic::warning(Warning::SkippedLineEnd, self.span(user), message);
        Some(warning.help(r#"add `%blanks " \t"` to make each line end a token"#))
    }

    /// The ways to read `text` as two signs.
    fn halves<'s>(&'s self, text: &'s str) -> impl Iterator<Item = [TerminalId; 2]> + 's {
        (1..text.len()).filter_map(|at| {
            let (one, other) = text.split_at_checked(at)?;
            Some([*self.signs.get(one)?, *self.signs.get(other)?])
        })
    }

    /// Each with its production and its place there.
    fn uses_of_signs(&self) -> impl Iterator<Item = (&Production, usize, TerminalId)> {
        self.productions.all.iter().flat_map(move |production| {
            production.body.iter().enumerate().filter_map(move |(index, symbol)| {
                let &Symbol::Terminal(terminal) = symbol else { return None };
                let is_sign = self.signs.contains_key(keyword(self.productions, terminal)?);
                is_sign.then_some((production, index, terminal))
            })
        })
    }

    /// The pairs of productions that come from different alternatives of one symbol.
    fn rivals(&self) -> impl Iterator<Item = (&Production, &Production)> {
        let by_head = self.productions.all.chunk_by(|a, b| a.head == b.head);
        let of_symbols =
            by_head.filter(|all| self.nodes.grammar[self.rule(&all[0])].kind == RuleKind::Symbol);
        of_symbols.flat_map(|all| {
            let all = &all[..all.len().min(MOST_COMPARED)];
            let pairs = all.iter().flat_map(move |one| all.iter().map(move |other| (one, other)));
            pairs.filter(|(one, other)| one.form != other.form)
        })
    }

    /// Each with its terminal in `Lexemes`.
    fn comments(&self) -> impl Iterator<Item = (RuleId, TerminalId)> + '_ {
        let skips = self.nodes.grammar.skips.iter().copied();
        let gapless = skips.filter(|&skip| !self.nodes.facts.has_gaps[skip]);
        gapless.zip((self.productions.terminals.len()..).map(TerminalId))
    }

    fn lexemes(&self) -> Option<&Lexemes> {
        let build = || {
            let own = self.productions.terminals.iter().map(|terminal| match terminal {
                Terminal::Item(Item::Text(_)) => Terminal::End,
                other => other.clone(),
            });
            let comments =
                self.comments().map(|(rule, _)| Terminal::Rule { rule, is_shown: false });
            let terminals = Vec::from_iter(own.chain(comments));
            let dfa = Recogniser::build(self.nodes, &terminals, Budget::for_lexer).ok()?;
            Some(Lexemes { examples: dfa.examples(), dfa })
        };
        self.lexer.get_or_init(build).as_ref()
    }

    fn is_comment(&self, comment: TerminalId, text: &str) -> bool {
        self.lexemes().is_some_and(|Lexemes { dfa, .. }| {
            let end = text.bytes().try_fold(0, |state, byte| dfa.next(state, Some(byte)));
            end.is_some_and(|state| dfa.has_read(state, comment))
        })
    }

    fn text(&self, tokens: &[TerminalId]) -> Option<String> {
        let word = |token: &TerminalId| match self.productions.terminals.get(token.0) {
            Some(Terminal::Item(Item::Text(text))) => Some(text.to_string()),
            _ => String::from_utf8(self.lexemes()?.examples.get(token)?.clone()).ok(),
        };
        Some(tokens.iter().map(word).collect::<Option<Vec<String>>>()?.join(" "))
    }

    fn rule(&self, production: &Production) -> RuleId {
        self.productions.nonterminals[production.head.0].rule
    }

    fn span(&self, production: &Production) -> Span {
        let alternatives = &self.nodes.grammar[self.rule(production)].alternatives;
        match production.form {
            Form::Alternative(nth) => alternatives[nth.min(alternatives.len() - 1)].span,
            Form::FirstTurn | Form::LaterTurn => alternatives[0].span,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compiler::ir::fixture::lowered;
    use crate::compiler::syntax::{diagnostic::render, fixture::source};

    /// The first line of each warning.
    fn warnings(rules: &str) -> Vec<String> {
        let text = format!("%notation ebnf\n%spacing tokens\n{rules}\n%spacing none\nn = [a-z]+");
        let (grammar, facts) = lowered(&text);
        let shown = render(pitfalls(&grammar, &facts), &source(&text));
        let first_line =
            |text: &str| text.lines().next().unwrap().split_once(": ").unwrap().1.to_owned();
        shown.iter().map(|warning| first_line(&warning.1)).collect()
    }

    #[test]
    fn each_misreading_is_shown_until_its_directive_is_added() {
        let cases = [
            (
                "both = bits ('&&' bits)*\nbits = ref ('&' ref)*\nref = n | '&' ref",
                r#"in "a && a", "&&" can be read as "&" and "&""#,
                "%longest-match",
            ),
            (
                "%token c\n%skip c\ne = e '-' u | u\nu = '-' u | n\nc = '--' [^\\n]*",
                r#"in "a -- a", the `<c>` can be read as tokens"#,
                "%longest-match",
            ),
            (
                "e = e '*' e | e '+' e | n",
                r#"only the order of the alternatives groups "a * a + a""#,
                "%left '+'\n%left '*'",
            ),
            (
                "s = 'if' n s 'else' s | 'if' n s | 'go'",
                r#"in "if a if a go else go", "else" goes to the outer `<s>`"#,
                "%nearest 'else'",
            ),
            (
                "%token c\n%skip c\ns = n+\nc = '/*' .* '*/'",
                r#"all of "/**/ x /**/" is skipped as one `<c>`"#,
                "%shortest c",
            ),
            ("s = (n+ '\\n')+", r#"in "a\na\n", a gap can skip the first line end"#, "%blanks ' '"),
        ];
        for (rules, warning, directive) in cases {
            assert_eq!(warnings(rules), [warning]);
            assert_eq!(warnings(&format!("{directive}\n{rules}")), [""; 0], "{rules}");
        }
    }

    #[test]
    fn a_grammar_with_one_reading_is_quiet() {
        let cases = [
            "s = n '>>' n | t\nt = n | n '<' t '>'",
            "%token c\n%skip c\ne = e '-' n | n\nc = '--' [^\\n]*",
            "e = e '+' e | '(' e ')' | n",
            "s = 'if' n s | 'if' n s 'else' s | 'go'",
            "s = 'if' n b 'else' b | 'if' n b | 'go'\nb = '{' s '}'",
            "%token c\n%skip c\ns = n+\nc = '{' [^}]* '}'",
            "s = (n '=' n '\\n')+",
        ];
        for rules in cases {
            assert_eq!(warnings(rules), [""; 0], "{rules}");
        }
    }
}
