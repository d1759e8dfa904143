//! The findings, for people to read.

use super::bounds::Bounds;
use super::conflicts::conflicts;
use super::declared::Declared;
use super::rounds::{self, Finding};
use super::rules::Rules;
use super::seams::Shortest;
use super::witness::Witness;
use crate::compiler::graph::Graph;
use crate::compiler::ir::facts::Facts;
use crate::compiler::ir::values::{Operation, Removed};
use crate::compiler::ir::{Effect, Grammar, Item, PerRule, Rule, RuleId, RuleKind};
use crate::compiler::parsing::{token_rules, Parsers, TokenTexts};
use crate::compiler::syntax::diagnostic::{printable, shorten};
use crate::compiler::syntax::source::{Source, Span};
use std::collections::HashSet;

const MOST_LINES: usize = 100;
const DEEPEST_INDENT: usize = 30;

/// What a search for a text with two derivations found.
pub enum Ambiguity {
    /// Such a text.
    Found {
        /// That text.
        text: String,
        /// Whether every shorter text was ruled out.
        is_shortest: bool,
        /// Each as indented lines, from the symbol at which they part.
        derivations: [String; 2],
    },
    /// No text of fewer bytes than this has two.
    NoneBelow(usize),
}

/// The symbols that neither the start, `%stop` nor `%skip` leads to.
pub fn unreached(grammar: &Grammar) -> Vec<RuleId> {
    let sides = |rule: RuleId| match grammar[rule].kind {
        RuleKind::Exclusion(id) => vec![grammar[id].kept, grammar[id].removed],
        RuleKind::Token(_) => Vec::from_iter(grammar.token(rule).and_then(|it| it.symbol)),
        RuleKind::Value => match grammar.values.of(rule) {
            Some(Operation::Except(removed)) => removed.iter().filter_map(Removed::rule).collect(),
            _ => Vec::new(),
        },
        _ => grammar
            .symbols
            .get(rule.0)
            .iter()
            .flat_map(|symbol| symbol.as_written.iter().flatten())
            .flat_map(|written| written.callees())
            .collect(),
    };
    let calls = grammar.rule_ids().flat_map(|rule| {
        grammar[rule].callees().chain(sides(rule)).map(move |callee| (rule.0, callee.0))
    });
    let patterns = grammar.antlr.iter().flat_map(|antlr| &antlr.patterns);
    let skipped = patterns.filter(|it| !matches!(it.effect, Effect::Token(_)));
    let roots = grammar.skips.iter().chain(&grammar.stop).chain([&grammar.start]).copied();
    let roots = roots.chain(skipped.filter_map(|it| it.item.callee()));
    let is_reached = Graph::new(grammar.rules.len(), calls).reached_from(roots.map(|root| root.0));
    grammar.symbol_ids().filter(|symbol| !is_reached[symbol.0]).collect()
}

/// The constructs of `grammar` in which some readers would count more derivations than the search.
pub fn unsearched(grammar: &Grammar, facts: &Facts) -> Vec<&'static str> {
    let has_empty_turn = |rule: &Rule| {
        rule.kind == RuleKind::Turns && rule.items().all(|item| facts.is_nullable(item))
    };
    let is_opaque =
        !grammar.exclusions.is_empty() || grammar.symbols.iter().any(|symbol| symbol.is_reserved);
    let is_left_recursive = |symbol: RuleId| {
        grammar[symbol].alternatives.iter().any(|it| it.items.first() == Some(&Item::Call(symbol)))
    };
    let climbs = grammar.antlr.is_some() && grammar.symbol_ids().any(is_left_recursive);
    let constructs = [
        (!grammar.skips.is_empty(), "comments"),
        (is_opaque, "the inside of `-` and `%reserve`"),
        (grammar.symbols.iter().any(|symbol| symbol.is_shortest), "the inside of `%shortest`"),
        (!grammar.split.is_empty(), "what `%split` allows"),
        (!grammar.precedence.declared.is_empty() || climbs, "what precedence decides"),
        (grammar.antlr.as_ref().is_some_and(|it| it.modes > 1), "skipped changes of mode"),
        (grammar.rules.iter().any(has_empty_turn), "empty turns of a repeat"),
    ];
    constructs.into_iter().filter_map(|(is_there, name)| is_there.then_some(name)).collect()
}

/// Among the texts of the start symbol that have up to `max_len` bytes.
pub fn ambiguity(
    grammar: &Grammar,
    facts: &Facts,
    source: &Source,
    parsers: &Parsers,
    max_len: usize,
) -> Ambiguity {
    let is_lexed = facts.is_lexed(grammar, grammar.start);
    let lexer = parsers.for_trees[grammar.start.0].map(|start| &parsers.all[start.parser].lexer);
    let texts = TokenTexts::of(grammar).filter(|_| is_lexed);
    let is_valid = |Witness { text, cuts, .. }: &Witness| match &texts {
        Some(texts) => texts.cuts_at(text.as_bytes(), cuts),
        None => !is_lexed || lexer.is_some_and(|lexer| lexer.cuts_at(text.as_bytes(), cuts)),
    };
    let longest = max_len.min(u16::MAX.into()) as u32;
    let search = |tokens: Option<&PerRule<bool>>| {
        let rules = Rules::of(grammar, facts, tokens, texts.as_ref());
        let shortest = Shortest::of(&rules);
        let bounds = Bounds::of(&rules, &shortest);
        let Some(conflicts) = conflicts(&rules, &bounds, &Declared::of(grammar, facts, &rules))
        else {
            return Ambiguity::NoneBelow(0);
        };
        let Finding { witness, cleared } = rounds::search(
            &rules,
            &shortest,
            &bounds,
            &conflicts,
            tokens.is_some(),
            longest,
            &is_valid,
        );
        let Some((witness, len)) = witness else { return Ambiguity::NoneBelow(cleared as usize) };
        let outline = Outline { grammar, source, rules: &rules, witness: &witness };
        Ambiguity::Found {
            derivations: [0, 1].map(|side| outline.of(side)),
            text: witness.text,
            is_shortest: cleared == len && (is_lexed || tokens.is_none()),
        }
    };
    let over_tokens = || search(Some(&token_rules(grammar, facts)));
    if is_lexed {
        return over_tokens();
    }
    match search(None) {
        Ambiguity::NoneBelow(len) if len <= max_len && facts.has_gaps[grammar.start] => {
            match over_tokens() {
                Ambiguity::NoneBelow(_) => Ambiguity::NoneBelow(len),
                found => found,
            }
        }
        outcome => outcome,
    }
}

struct Outline<'a> {
    grammar: &'a Grammar,
    source: &'a Source,
    rules: &'a Rules,
    witness: &'a Witness,
}

impl Outline<'_> {
    /// What the other derivation has too is shown without its inside.
    fn of(&self, side: usize) -> String {
        let parts = &self.witness.parts;
        let roots = self.witness.roots;
        let mut shared = HashSet::new();
        let mut due = vec![roots[1 - side]];
        while let Some(part) = due.pop() {
            due.extend(parts[part].children.iter().filter(|&&child| shared.insert(child)));
        }
        let mut lines = Vec::new();
        let mut due = vec![(roots[side], 0, None)];
        while let Some((index, depth, parent)) = due.pop().filter(|_| lines.len() < MOST_LINES) {
            let rule = parts[index].node.and_then(|node| self.rules.rules[node.0]);
            let repeat = rule.and_then(|rule| self.repeat_of(rule));
            let shown = rule.filter(|_| repeat.is_none() || repeat != parent);
            lines.extend(shown.map(|rule| self.line(rule, index, depth)));
            if depth == 0 || shown.is_none() || !shared.contains(&index) {
                let depth = depth + usize::from(shown.is_some());
                due.extend(parts[index].children.iter().rev().map(|&child| (child, depth, repeat)));
            }
        }
        let width = lines.iter().map(|line| line.0.chars().count()).max().unwrap_or(0);
        let more = if due.is_empty() { "" } else { "…\n" };
        String::from_iter(
            lines.iter().map(|(node, place)| {
                format!("{node:width$}  {place}").trim_end().to_owned() + "\n"
            }),
        ) + more
    }

    /// Where the repeat is written that `rule` is a part of: its needed turns, or some that may
    /// follow.
    fn repeat_of(&self, rule: RuleId) -> Option<Span> {
        let of_turns =
            |rule: &Rule| (rule.kind == RuleKind::Turns).then(|| rule.alternatives[0].span);
        match (self.grammar[rule].kind, &self.grammar[rule].alternatives[..]) {
            (RuleKind::Group, [only]) => of_turns(&self.grammar[only.items.last()?.callee()?])
                .filter(|&span| span == only.span),
            _ => of_turns(&self.grammar[rule]),
        }
    }

    /// The node with its text, and where its alternative is written.
    fn line(&self, rule: RuleId, index: usize, depth: usize) -> (String, String) {
        let part = &self.witness.parts[index];
        let alternatives = &self.grammar[rule].alternatives;
        let text = shorten(part.span.clone().map_or("", |span| &self.witness.text[span]));
        let owner = format!("<{}>", self.grammar.name(rule));
        let part_name =
            |kind: &str| if depth == 0 { format!("{kind} in {owner}") } else { kind.to_owned() };
        let (name, whole) = match (self.repeat_of(rule), self.grammar[rule].kind) {
            (Some(span), _) => (part_name("repeat"), Some(span)),
            (None, RuleKind::Symbol) => (owner.clone(), None),
            (None, RuleKind::Exclusion(id)) => {
                (part_name("exclusion"), Some(self.grammar[id].span))
            }
            (None, _) => (part_name("group"), None),
        };
        let taken =
            part.production.and_then(|production| self.rules.productions[production].alternative);
        let place = whole.or(taken.map(|taken| alternatives[taken].span)).map(|span| {
            let file = &self.source[self.source.file_at(span.start)];
            let place = format!("{}:{}", file.path.display(), self.source.line_number(span.start));
            let written = Vec::from_iter(self.source.slice(span).split_whitespace()).join(" ");
            let number = taken
                .filter(|_| whole.is_none() && alternatives.len() > 1)
                .map(|taken| format!(", alternative {}", taken + 1));
            format!("{}{}: {}", place, number.unwrap_or_default(), shorten(&written))
        });
        (
            printable(&format!("{}{name} {text:?}", "  ".repeat(depth.min(DEEPEST_INDENT)))),
            printable(&place.unwrap_or_default()),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compiler::ir::fixture::lowered;
    use crate::compiler::machines::Matchers;
    use crate::compiler::syntax::fixture::source;

    /// The shortest ambiguous text, or else how far the search got.
    fn found(spacing: &str, rules: &str) -> Result<String, usize> {
        let text = format!("%notation ebnf\n%spacing {spacing}\n{rules}");
        let (grammar, facts) = lowered(&text);
        let parsers = Parsers::build(&grammar, &facts, &Matchers::build(&grammar, &facts));
        match ambiguity(&grammar, &facts, &source(&text), &parsers, 30) {
            Ambiguity::Found { text, derivations, .. } => {
                assert_ne!(derivations[0], derivations[1]);
                Ok(text)
            }
            Ambiguity::NoneBelow(len) => Err(len),
        }
    }

    #[test]
    fn the_usual_ambiguities_are_found_at_their_shortest() {
        let cases = [
            ("tokens", "e = e '+' e | 'n'", "n+n+n"),
            ("words", "e = e '+' e | 'n'", "n + n + n"),
            ("tokens", "s = 'if' 'c' s ('else' s)? | 'x'", "if c if c x else x"),
            ("none", "s = '<' 'a'* [a-c]* '>'", "<a>"),
            ("none", "s = a b\na = 'x' 'y'?\nb = 'y'? 'z'", "xyz"),
            ("tokens", "%token name\ns = 'print' name | name name\nname = [a-z]+", "print a"),
            ("none", "s = 'a' t\nt = t | 'b'", "ab"),
            ("none", "s = ('a' | 'aa')*", "aa"),
        ];
        for (spacing, rules, text) in cases {
            assert_eq!(found(spacing, rules).as_deref(), Ok(text), "{rules}");
        }
    }

    #[test]
    fn gaps_empty_turns_and_the_inside_of_an_exclusion_are_no_ambiguity() {
        let cases = [
            ("words", "s = 'a' 'b'? 'c'? 'd'"),
            ("none", "s = ('a'?)*"),
            ("none", "s = ('a'* 'a'*) - 'aa'"),
            ("tokens", "%token name\n%reserve name\ns = 'print' name | name name\nname = [a-z]+"),
            ("tokens", "e = e '+' t | t\nt = 'n' | '(' e ')'"),
        ];
        for (spacing, rules) in cases {
            assert_eq!(found(spacing, rules), Err(31), "{rules}");
        }
    }

    #[test]
    fn a_text_is_ambiguous_until_a_directive_decides_it() {
        let cases = [
            ("e = e '+' e | 'n'", "n+n+n", "%left '+'"),
            ("e = e o e | 'n'\no = '+' | '++'", "n+n+n", "%right o"),
            ("e = e('+'e | '+' '!'e) | 'n'", "n+n+n", "%left '+'"),
            ("e = '-' e | e '!' | 'n'", "-n!", "%unary '-'\n%left '!'"),
            ("s = 'if' s ('else' s)? | '.'", "if if.else.", "%nearest 'else'"),
            ("s = 'if' s e | 'if' s | '.'\ne = 'else' s", "if if.else.", "%nearest 'else'"),
            ("s = 'if' s e | '.'\ne = 'else' s | ''", "if if.else.", "%nearest 'else'"),
            ("s = 'n' ('&&' | '&' '&') 'n'", "n&&n", "%longest-match"),
            (
                "%token n\ns = n n?\nn = [a-z] | [a-z] '+' [a-z] | '+' [a-z]",
                "a+a",
                "%longest-match",
            ),
            ("s = ('n'+ '\\n')+", "n\n\n", "%blanks ' '"),
        ];
        for (rules, text, directive) in cases {
            assert_eq!(found("tokens", rules).as_deref(), Ok(text), "{rules}");
            assert_eq!(found("tokens", &format!("{directive}\n{rules}")), Err(31), "{rules}");
        }
    }

    #[test]
    fn what_the_directives_leave_open_is_found() {
        let cases = [
            ("%left '+'\ne = e '+' e | e '*' e | 'n'", "n * n * n"),
            ("%nearest 'else'\ns = a 'else' | 'x' 'else'\na = 'x'", "x else"),
            ("%nearest 'or'\ns = 'if' s ('else' s)? | '(' s 'or' ')' | '.'", "if if . else ."),
            ("%token n\ns = 'print' n | n n\nn = [a-z]+", "print a"),
            ("%token n\ns = '-' '-' n | '--'\nn = 'a'* [a-c]+", "- - aa"),
            ("%token n\ns = '(' n n ')'\nn = 'a'?", "( a )"),
        ];
        for (rules, text) in cases {
            let rules = format!("%longest-match\n{rules}");
            assert_eq!(found("tokens", &rules).as_deref(), Ok(text), "{rules}");
        }
    }

    #[test]
    fn a_text_that_the_lexer_cuts_otherwise_is_not_reported() {
        for rules in ["s = t '!' | t '!'\nt = [a-z] [a-z !]*", "%skip t\ns = '#' | '#'\nt = [#]"] {
            assert!(found("tokens", &format!("%longest-match\n%token t\n{rules}")).is_err());
        }
    }

    #[test]
    fn a_symbol_is_reached_also_through_a_directive_or_an_exclusion() {
        let text = "%notation ebnf\n%spacing none\n%skip c\n%stop q\ns = w - k\nw = [a-z]+\nk = 'if'\nc = '!'\nq = 'q'\nu = v\nv = 'v'";
        let (grammar, _) = lowered(text);
        assert_eq!(
            Vec::from_iter(unreached(&grammar).into_iter().map(|symbol| grammar.name(symbol))),
            ["u", "v"]
        );
    }
}
