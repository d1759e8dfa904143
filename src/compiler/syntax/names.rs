//! Gives each symbol one spelling, and ABNF its core rules.

use super::bnf::{Entry, Heads, Lexed};
use super::diagnostic::Diagnostic;
use super::modes::{Modes, Notation, Standard};
use super::published::{self, CORE_RULES};
use super::source::Source;
use super::tree::{Alternative, Item, ItemKind, Rule};
use super::warning::Warning;
use std::collections::{HashMap, HashSet};

/// Names by their lower case. The first spelling holds.
type AnyCase = HashMap<String, String>;

fn any_case<'a>(entries: impl DoubleEndedIterator<Item = &'a Entry>) -> AnyCase {
    let heads = entries.rev().map(|entry| &entry.head().text);
    heads.map(|name| (name.to_ascii_lowercase(), name.clone())).collect()
}

fn is_abnf(entry: &Entry) -> bool {
    entry.standard() == Some(Standard::Abnf)
}

/// In ABNF a name means the first of these that exists: an ABNF rule in any case, another rule in
/// that case, a core rule, another rule in any case. Elsewhere the exact spelling goes first.
pub fn join_abnf(lexed: &mut Lexed, source: &mut Source) {
    if !lexed.entries.iter().any(is_abnf) {
        return;
    }
    let own = lexed.entries.len();
    add_core_rules(lexed, source);
    let (written, core) = lexed.entries.split_at(own);
    let is_base = |entry: &&Entry| !entry.adds();
    let abnf = any_case(written.iter().filter(is_base).filter(|entry| is_abnf(entry)));
    let prose = any_case(written.iter().filter(|entry| is_abnf(entry) && entry.is_prose()));
    let core = any_case(core.iter());
    let all = any_case(written.iter());
    let others = written.iter().filter(|entry| !is_abnf(entry));
    let others: HashSet<String> = others.map(|entry| entry.head().text.clone()).collect();
    let respell = |name: &mut String, in_abnf: bool| {
        let lower = name.to_ascii_lowercase();
        let first = if in_abnf { abnf.get(&lower) } else { prose.get(&lower) };
        let spelling = first.or(others.get(name)).or(abnf.get(&lower)).or(core.get(&lower));
        if let Some(spelling) = spelling.or(all.get(&lower).filter(|_| in_abnf)) {
            name.clone_from(spelling);
        }
    };
    for entry in &mut lexed.entries {
        let in_abnf = is_abnf(entry);
        entry.for_each_name(&mut |name| respell(name, in_abnf));
    }
    lexed.settings.names_mut().for_each(|name| respell(&mut name.text, false));
    drop_unused_core_rules(lexed, own);
}

fn add_core_rules(lexed: &mut Lexed, source: &mut Source) {
    let mut modes = Modes::default();
    modes.set_notation(Notation::Published(Standard::Abnf));
    let file = source.add_built_in("the core rules of RFC 5234", CORE_RULES);
    let rules = published::read(source, source[file].span, Standard::Abnf, modes).rules;
    lexed.entries.extend(rules.into_iter().map(Entry::Published));
}

/// `DIGIT = <Defined in RFC 5234>`. Other prose may describe something else under that name.
fn cites_abnf(entry: &Entry) -> bool {
    let cites = |prose: &str| {
        let has = |word| prose.to_lowercase().contains(word);
        ["5234", "4234", "2234", "[abnf]", "core rule"].into_iter().any(has)
    };
    entry.is_prose() && entry.prose().any(cites)
}

/// Those from `own` on, if a rule before replaces them or none leads to them.
fn drop_unused_core_rules(lexed: &mut Lexed, own: usize) {
    let mut core = lexed.entries.split_off(own);
    let bases = lexed.entries.iter().filter(|entry| !entry.adds() && !cites_abnf(entry));
    let replaced: HashSet<&str> = bases.map(|entry| &entry.head().text[..]).collect();
    core.retain(|entry| !replaced.contains(&entry.head().text[..]));
    let written = Heads::of(&lexed.entries).0.len();
    lexed.entries.extend(core);
    lexed.heads = Heads::of(&lexed.entries);
    // `<DIGIT>` is a name too.
    let prose = lexed.entries.iter().filter(|entry| is_abnf(entry)).flat_map(Entry::prose);
    let names = lexed.settings.names().map(|name| &name.text[..]).chain(prose);
    let named = names.filter_map(|name| lexed.heads.0.get_index_of(name));
    let roots = Vec::from_iter((0..written).chain(named));
    let is_used = lexed.graph().reached_from(roots);
    lexed.retain(|place| is_used[place]);
}

/// A second rule adds alternatives. In these notations that is seldom meant, unless it says so.
pub fn check_second_rules(lexed: &mut Lexed, source: &Source, diagnostics: &mut Vec<Diagnostic>) {
    let bases = lexed.entries.iter().filter(|entry| !entry.adds());
    let mut has_base: HashSet<String> = bases.map(|entry| entry.head().text.clone()).collect();
    let mut firsts = HashMap::new();
    lexed.entries.retain(|entry| {
        let Entry::Published(published) = entry else { return true };
        let rule = &published.rule;
        let name = &published.rule.head.text;
        if published.adds && has_base.insert(name.clone()) {
            let message = format!("no rule defines `{name}`, so it has only what `=/` adds");
            let warning = Diagnostic::warning(Warning::NothingToAddTo, rule.head.span, message);
            diagnostics.push(warning.help("`%include` the file that defines it, or write `=`"));
        }
        if published.adds || matches!(published.standard, Standard::Iso | Standard::Antlr) {
            return true;
        }
        let Some((first, first_body)) = firsts.get(name) else {
            firsts.insert(name.clone(), (rule.head.span, spelling(rule, source)));
            return true;
        };
        // Standards copy rules from one another.
        if spelling(rule, source) == *first_body {
            return false;
        }
        let message = format!(
            "`{name}` is defined at {} too, and gets the alternatives of both",
            source.place(first.start)
        );
        let fix =
            if published.standard == Standard::Abnf { "write `=/`" } else { "join them with `|`" };
        let warning = Diagnostic::warning(Warning::Redefined, rule.head.span, message);
        diagnostics.push(warning.help(format!("if that is meant, {fix}; if not, rename one")));
        true
    });
}

/// The words of each alternative, and then the terminals, in which blanks count.
fn spelling<'a>(rule: &Rule, source: &'a Source) -> Vec<Vec<&'a str>> {
    let words = |one: &Alternative| source.slice(one.span).split_whitespace().collect();
    let is_terminal =
        |item: &&Item| item.text().is_some() || matches!(item.kind, ItemKind::Class(_));
    let terminals = rule.items().filter(is_terminal).map(|item| source.slice(item.span));
    rule.alternatives.iter().map(words).chain([terminals.collect()]).collect()
}

#[cfg(test)]
mod tests {
    use crate::compiler::syntax::fixture::{errors, shown, warnings};

    #[test]
    fn abnf_names_ignore_case_and_get_the_core_rules_that_they_reach() {
        assert_eq!(
            shown("%notation abnf\nPair = hexdig SIDE\nside = \"-\"\nPAIR =/ Side"),
            [
                "Pair: <HEXDIG> <side>",
                "side: '-'",
                "Pair: <side>",
                "DIGIT: CLASS",
                "HEXDIG: <DIGIT> | i'A' | i'B' | i'C' | i'D' | i'E' | i'F'"
            ]
        );
    }

    #[test]
    fn a_core_rule_can_be_replaced_or_added_to() {
        assert_eq!(shown("%notation abnf\na = CHAR\nchar = \"1\""), ["a: <char>", "char: '1'"]);
        assert_eq!(shown("%notation abnf\nbit =/ \"2\""), ["BIT: '2'", "BIT: '0' | '1'"]);
    }

    #[test]
    fn prose_may_name_or_cite_a_core_rule() {
        let cited = shown("%notation abnf\na = 1*<digit> BIT\nBIT = <Defined in RFC 5234>");
        assert_eq!(cited, ["a: <DIGIT>{1,} <BIT>", "BIT: '0' | '1'", "DIGIT: CLASS"]);
        assert!(errors("%notation abnf\nALPHA = <a Greek letter>")[0].contains("only prose"));
    }

    #[test]
    fn a_rule_of_ours_in_another_case_is_another_symbol() {
        assert_eq!(
            shown("<a> ::= <A> <Bit> <sp>\n<sp> ::= x\n%notation abnf\nA = \"1\" SP"),
            ["a: <A> <BIT> <sp>", "sp: 'x'", "A: '1' <SP>", "BIT: '0' | '1'", "SP: ' '"]
        );
    }

    #[test]
    fn only_a_second_rule_that_differs_is_kept_and_warned_of() {
        assert_eq!(
            shown("%notation abnf\na = \"1\"  \"2\"\nA = \"1\" \"2\" ; again"),
            ["a: '1' '2'"]
        );
        for second in [r#""2""#, r#""x  y" "z""#, r#""x y" / "z""#] {
            let rules = format!("%notation abnf\na = \"x y\" \"z\"\nA = {second}");
            assert_eq!(warnings(&rules), ["redefined"]);
        }
        assert_eq!(warnings("%notation abnf\na =/ \"1\"\na =/ \"2\""), ["nothing-to-add-to"]);
    }
}
