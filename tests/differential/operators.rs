//! Random tables of operators under `%longest-match`, against a plain longest-match lexer and
//! precedence climbing. The operators are spelt so that they run together where no gap parts them.

use crate::random_grammar::pick;
use crate::support::Binaries;
use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use serde_json::Value;
use std::collections::BTreeMap;

const GRAMMARS: u64 = 6;
const TEXTS: usize = 400;
const SPELLINGS: [&str; 11] = ["+", "++", "-", "->", "*", "**", "/", "<", "<-", "<<", "<<<<"];
const GAPS: [&str; 6] = ["", "", " ", " ", " \t", "/* * */"];

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Prefix,
    Infix,
    Postfix,
}

struct Operator {
    spelling: &'static str,
    shape: Shape,
    level: usize,
}

struct Language {
    operators: Vec<Operator>,
    /// The directive of each level, from the loosest.
    levels: Vec<&'static str>,
}

impl Language {
    fn random(rng: &mut StdRng) -> Language {
        let mut levels = ["%left", "%left", "%right", "%unary", "%unary"];
        levels.shuffle(rng);
        let mut spellings = SPELLINGS;
        spellings.shuffle(rng);
        let mut operators = Vec::<Operator>::new();
        for (nth, spelling) in spellings.into_iter().enumerate() {
            let level = nth % levels.len();
            let shape = match levels[level] {
                "%unary" => Shape::Prefix,
                _ if rng.random_ratio(1, 4) => Shape::Postfix,
                _ => Shape::Infix,
            };
            operators.push(Operator { spelling, shape, level });
        }
        // As `-` is in most languages, one is both.
        let infix = operators.iter().find(|it| it.shape == Shape::Infix).unwrap();
        let level = levels.iter().position(|&it| it == "%unary").unwrap();
        operators.push(Operator { spelling: infix.spelling, shape: Shape::Prefix, level });
        operators.shuffle(rng);
        Language { operators, levels: levels.to_vec() }
    }

    fn grammar(&self) -> String {
        let mut text = String::from(
            "%notation ebnf\n%spacing tokens\n%longest-match\n%token n comment\n\
             %skip comment\n%shortest comment\n%hide n\n",
        );
        for (level, directive) in self.levels.iter().enumerate() {
            let own = self.operators.iter().filter(|it| it.level == level);
            let keywords = String::from_iter(own.map(|it| format!(" {:?}", it.spelling)));
            text += &format!("{directive}{keywords}\n");
        }
        text += "e = n | '(' e ')'";
        for Operator { spelling, shape, .. } in &self.operators {
            text += &match shape {
                Shape::Prefix => format!(" | {spelling:?} e"),
                Shape::Infix => format!(" | e {spelling:?} e"),
                Shape::Postfix => format!(" | e {spelling:?}"),
            };
        }
        text + "\nn = [0-9]+\ncomment = '/*' .* '*/'\n"
    }

    /// Appends an expression, or what would be one if its tokens stayed apart.
    fn write(&self, depth: u32, rng: &mut StdRng, text: &mut String) {
        let operator = &self.operators[rng.random_range(0..self.operators.len())];
        let pieces: &[Option<&str>] = match operator.shape {
            _ if depth == 0 || rng.random_ratio(1, 8) => &[Some("12")],
            _ if rng.random_ratio(1, 8) => &[Some("("), None, Some(")")],
            Shape::Prefix => &[Some(operator.spelling), None],
            Shape::Infix => &[None, Some(operator.spelling), None],
            Shape::Postfix => &[None, Some(operator.spelling)],
        };
        for piece in pieces {
            match piece {
                Some(token) => text.extend([pick(rng, &GAPS), token]),
                None => self.write(depth - 1, rng, text),
            }
        }
    }

    fn lex<'a>(&self, text: &'a str) -> Option<Vec<Token<'a>>> {
        let mut tokens = Vec::new();
        let mut rest = text.trim_start();
        while !rest.is_empty() {
            let comment = rest.strip_prefix("/*").and_then(|inside| inside.find("*/"));
            let keywords = SPELLINGS.into_iter().chain(["(", ")"]);
            let keywords = keywords.filter(|it| rest.starts_with(it)).map(str::len);
            let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
            let longest = keywords.chain([digits]).max().filter(|&len| len > 0)?;
            let len = comment.map_or(longest, |inside| inside + 4);
            if comment.is_none() {
                tokens.push(Token { start: text.len() - rest.len(), text: &rest[..len] });
            }
            rest = rest[len..].trim_start();
        }
        Some(tokens)
    }

    fn tree(&self, text: &str) -> Option<Tree> {
        let tokens = self.lex(text)?;
        let mut rest = &tokens[..];
        self.operand(&mut rest, None).filter(|_| rest.is_empty())
    }

    /// Takes the operand of an operator at the level `around`.
    fn operand(&self, rest: &mut &[Token<'_>], around: Option<usize>) -> Option<Tree> {
        let find = |token: &Token<'_>, is_prefix: bool| {
            let mut spelt = self.operators.iter().filter(|it| it.spelling == token.text);
            spelt.find(|it| (it.shape == Shape::Prefix) == is_prefix)
        };
        let first = rest.split_off_first()?;
        let start = first.start;
        let mut tree = if let Some(prefix) = find(first, true) {
            let inner = self.operand(rest, Some(prefix.level))?;
            Tree { start, end: inner.end, children: vec![inner] }
        } else if first.text == "(" {
            let inner = self.operand(rest, None)?;
            let close = rest.split_off_first().filter(|it| it.text == ")")?;
            Tree { start, end: close.end(), children: vec![inner] }
        } else {
            let is_number = first.text.starts_with(|it: char| it.is_ascii_digit());
            is_number.then(|| Tree { start, end: first.end(), children: Vec::new() })?
        };
        let binds = |operator: &&Operator| {
            let level = Some(operator.level);
            level > around || level == around && self.levels[operator.level] == "%right"
        };
        while let Some(operator) = rest.first().and_then(|it| find(it, false)).filter(binds) {
            let mut end = rest.split_off_first()?.end();
            let mut children = vec![tree];
            if operator.shape == Shape::Infix {
                children.push(self.operand(rest, Some(operator.level))?);
                end = children[1].end;
            }
            tree = Tree { start, end, children };
        }
        Some(tree)
    }
}

struct Token<'a> {
    start: usize,
    text: &'a str,
}

impl Token<'_> {
    fn end(&self) -> usize {
        self.start + self.text.len()
    }
}

#[derive(Debug, PartialEq)]
struct Tree {
    start: usize,
    end: usize,
    children: Vec<Tree>,
}

impl Tree {
    fn of(node: &Value) -> Tree {
        let [start, end] = ["start", "end"].map(|key| node[key].as_u64().unwrap() as usize);
        let children = node["children"].as_array().unwrap().iter().map(Tree::of).collect();
        Tree { start, end, children }
    }
}

#[test]
fn verdicts_and_trees_are_those_of_a_lexer_and_precedence_climbing() {
    for seed in 0..GRAMMARS {
        let rng = &mut StdRng::seed_from_u64(seed);
        let language = Language::random(rng);
        let grammar = language.grammar();
        let name = format!("operators-{seed}");
        let binaries = Binaries::with("operators", &[(format!("{name}.bnf"), &grammar)]);
        let mut trees = BTreeMap::new();
        for _ in 0..TEXTS {
            let mut text = String::new();
            language.write(rng.random_range(1..6), rng, &mut text);
            text += pick(rng, &GAPS);
            trees.insert(format!("{text}\n"), language.tree(&text));
        }

        let all = String::from_iter(trees.keys().cloned());
        let verdicts = binaries.cli(&format!("match {name}"), all);
        assert_eq!(verdicts.lines().len(), trees.len(), "{}", verdicts.stderr);
        for ((text, tree), verdict) in trees.iter().zip(verdicts.lines()) {
            assert_eq!(verdict == "yes", tree.is_some(), "{text}{grammar}");
        }

        let tried = trees.len();
        trees.retain(|_, tree| tree.is_some());
        assert!((tried / 4..tried).contains(&trees.len()), "{} of {tried} match", trees.len());
        let matching = String::from_iter(trees.keys().cloned());
        let printed = binaries.cli(&format!("parse {name} --format json"), matching).ok();
        assert_eq!(printed.lines().count(), trees.len());
        for ((text, tree), line) in trees.into_iter().zip(printed.lines()) {
            let found = Tree::of(&serde_json::from_str(line).unwrap());
            assert_eq!(Some(found), tree, "{text}{grammar}");
        }
    }
}
