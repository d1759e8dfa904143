//! Grammars with `%longest-match` or precedence against the oracle.

use crate::inputs;
use crate::model::{Fixity, Grammar};
use crate::oracle::{parse, Chart, Parse};
use crate::parsing::{check_trees, Tally};
use crate::random_grammar::random_language;
use crate::reading::{check_line_ends, check_reading};
use crate::sample::{Case, LANGUAGES};

#[test]
fn the_compiler_refuses_what_the_oracle_refuses() {
    crate::assert_refusals(&LANGUAGES);
}

#[test]
fn verdicts_translations_and_trees_agree_with_the_oracle() {
    let tally = Tally::default();
    LANGUAGES.check_each(|case| {
        let lines = inputs::lines(case);
        let charts = inputs::charts(&case.grammar, &lines);
        check_trees(case, &charts, &tally);
        check_reading(case, &charts);
        check_line_ends(case);
    });
    tally.assert_enough();
    assert!(tally.beat_blanks.get() > 50, "too few ties have blanks after them");
}

#[test]
fn generated_texts_are_those_that_the_lexer_lets_match() {
    LANGUAGES.check_each_symbol(|case, symbol| {
        let matches = |text: &String| Chart::new(&case.grammar, text).matches(symbol);
        let short = case.short_texts.probabilities(symbol).into_keys().filter(matches);
        let options = format!("--all --max-len {}", case.short_texts.max_len);
        let answer = case.run("generate", symbol, &options, "");
        assert_eq!(answer.texts(), Vec::from_iter(short), "`{}`", answer.command);

        let options = format!("-n 20 --max-len 30 --seed {}", case.seed);
        let random = case.run("generate", symbol, &options, "");
        // The lexer may leave it with no text.
        if random.ran.status == 0 || !answer.ran.stdout.is_empty() {
            let stranger = random.texts().into_iter().find(|text| !matches(text));
            assert_eq!(stranger, None, "from `{}`", random.command);
        }
    });
}

/// So a parser that ignored one of these would fail the comparison.
#[test]
fn each_directive_decides_some_lines() {
    const ENOUGH: usize = 5;
    let assert_decides = |directive: &str, undo: fn(&mut Grammar)| {
        let decided = LANGUAGES.cases.iter().flat_map(|case| decided_lines(case, undo));
        assert_eq!(decided.take(ENOUGH).count(), ENOUGH, "the lines that {directive} decides");
    };
    assert_decides("%longest-match", |grammar| grammar.has_lexer &= grammar.has_shortest_comments);
    assert_decides("%skip", |grammar| grammar.comments.retain(|_| !grammar.has_lexer));
    assert_decides("%shortest", |grammar| grammar.has_shortest_comments = false);
    assert_decides("%reserve", |grammar| {
        grammar.symbols.iter_mut().for_each(|it| it.reserved &= !grammar.has_lexer)
    });
    assert_decides("%blanks", |grammar| grammar.blanks = None);
    assert_decides("the order of levels", |grammar| grammar.levels.reverse());
    assert_decides("%left", |grammar| replace(grammar, Fixity::Left, Fixity::Right));
    assert_decides("%right", |grammar| replace(grammar, Fixity::Right, Fixity::Left));
    assert_decides("%unary", |grammar| grammar.levels.sort_by_key(|it| it.0 == Fixity::Unary));
    assert_decides("%nearest", |grammar| grammar.nearest = None);
}

fn replace(grammar: &mut Grammar, old: Fixity, new: Fixity) {
    grammar.levels.iter_mut().filter(|level| level.0 == old).for_each(|level| level.0 = new);
}

/// The lines that get another verdict or tree from the oracle after `undo`.
fn decided_lines(case: &Case, undo: fn(&mut Grammar)) -> impl Iterator<Item = String> + '_ {
    let mut other = random_language(case.seed);
    undo(&mut other);
    let is_changed = other.to_string() != case.grammar.to_string();
    inputs::lines(case).into_iter().filter(move |line| {
        is_changed && {
            let charts = [&case.grammar, &other].map(|grammar| Chart::new(grammar, line));
            case.grammar.symbol_ids().any(|symbol| {
                match charts.each_ref().map(|it| parse(it, symbol)) {
                    [Parse::Chosen { tree, .. }, Parse::Chosen { tree: rival, .. }] => {
                        tree != rival
                    }
                    _ => charts[0].matches(symbol) != charts[1].matches(symbol),
                }
            })
        }
    })
}
