//! Words of plain rules that are text, and were meant as names.

use super::report::Report;
use crate::compiler::syntax::bnf::{Heads, Lexed, RawRule, Token};
use crate::compiler::syntax::diagnostic::{shorten, MOST_SHOWN};
use crate::compiler::syntax::tree::Spacing;
use crate::compiler::syntax::warning::Warning;
use indexmap::IndexSet;

/// Textbooks have no longer run of small letters in a word.
const LONGEST_TERMINAL: usize = 3;
const LONGEST_NAME: usize = 40;

pub struct Vocabulary<'a> {
    heads: &'a Heads,
    /// Some of the names that neither a rule nor a directive uses, apart from the start.
    unused: IndexSet<&'a str>,
    has_prose: bool,
}

impl<'a> Vocabulary<'a> {
    pub fn of(lexed: &'a Lexed) -> Self {
        let heads = &lexed.heads;
        let mut is_used = vec![false; heads.0.len()];
        let by_others =
            lexed.uses().into_iter().filter(|(user, used)| user != used).map(|(_, used)| used);
        let named = lexed.settings.names().filter_map(|name| heads.0.get_index_of(&name.text));
        let first = (0..is_used.len().min(1)).filter(|_| lexed.settings.start.is_none());
        by_others.chain(named).chain(first).for_each(|place| is_used[place] = true);
        let unused =
            heads.names().zip(is_used).filter(|(_, is_used)| !is_used).map(|(name, _)| name);
        let mut words = lexed
            .raw_rules()
            .filter(|rule| !rule.modes.is_ebnf())
            .flat_map(RawRule::input)
            .filter_map(Token::word);
        let is_prose = |word: &str| {
            word.split(|c: char| !c.is_lowercase())
                .any(|run| run.chars().count() > LONGEST_TERMINAL)
                && word != "epsilon"
        };
        Vocabulary {
            heads,
            unused: unused.take(MOST_SHOWN).collect(),
            has_prose: words.any(is_prose),
        }
    }

    pub fn check(&self, rule: &RawRule, report: &mut Report<'_>) {
        let has_names = rule.input().any(|token| self.heads.reference(token).is_some());
        let texts = || rule.input().filter(|token| self.heads.reference(token).is_none());
        let glued = Vec::from_iter(
            texts().filter_map(|token| Some((token.span, self.unglued(token, rule)?))),
        );
        if let Some(&(first, _)) = glued.first() {
            let line = report.source.line_around(first.start);
            let mut mended = String::new();
            let mut end = first.start;
            for (span, parts) in glued.iter().take_while(|(span, _)| span.end <= line.end) {
                mended += &(report.text((end..span.start).into()).to_owned() + parts);
                end = span.end;
            }
            let help = format!(
                "for the symbols in it, write:\n{}",
                report.line_with((first.start..end).into(), &shorten(&mended))
            );
            report.warn(
                Warning::GluedNames,
                first,
                format!("`{}` is one word of text", report.text(first)),
                help,
            );
        }
        texts().find_map(|token| self.misspelt(token, rule, has_names, report));
    }

    /// The likely meaning of a word such as `aSb`, in which every capital starts a name.
    fn unglued(&self, token: &Token, rule: &RawRule) -> Option<String> {
        let mut rest = token.word().filter(|word| word.len() <= LONGEST_NAME)?;
        let mut parts = Vec::new();
        while let Some(at) = rest.find(char::is_uppercase) {
            let name = (1..=3)
                .rev()
                .filter_map(|len| rest.get(at..at + len))
                .find(|name| self.heads.is_bare(name))?;
            parts.extend([&rest[..at], name]);
            rest = &rest[at + name.len()..];
        }
        let is_capitalised = matches!(parts[..], ["", _]);
        let is_unspaced = rule.modes.spacing == Some(Spacing::None);
        if parts.is_empty()
            || self.has_prose && (is_capitalised || !is_unspaced)
            || is_capitalised && !is_unspaced && rest.len() > 1
        {
            return None;
        }
        parts.push(rest);
        let spelt = |(index, part): (usize, &&str)| match index % 2 {
            1 if !is_unspaced => format!("<{part}>"),
            _ => (*part).to_owned(),
        };
        let parts =
            Vec::from_iter(parts.iter().enumerate().map(spelt).filter(|part| !part.is_empty()));
        Some(parts.join(if is_unspaced { " " } else { "" }))
    }

    fn misspelt(
        &self,
        token: &Token,
        rule: &RawRule,
        has_names: bool,
        report: &mut Report<'_>,
    ) -> Option<()> {
        let is_other = |name: &&str| *name != rule.head.text;
        if let Some(name) =
            token.quoted().and_then(|text| text.strip_prefix('<')?.strip_suffix('>'))
        {
            let name = self.unused.get(name).copied().filter(is_other)?;
            let reading = format!("in quotes `<{name}>` is text, and nothing uses that symbol");
            report.mend(
                Warning::MisspeltName,
                token.span,
                reading,
                "for the symbol between quotes",
                &format!("'\"'<{name}>'\"'"),
            );
            return Some(());
        }
        let word = token.word().filter(|word| (3..=LONGEST_NAME).contains(&word.len()))?;
        let is_near = |name: &&str| match self.heads.is_bare(name) {
            true => {
                name.eq_ignore_ascii_case(word) || name.len() > 3 && is_one_slip_from(word, name)
            }
            false => *name == word && !has_names,
        };
        let unused = self.unused.iter().copied().filter(is_other).find(is_near);
        let slipped = || {
            slips(word)
                .find_map(|slip| self.heads.0.get_key_value(&slip))
                .map(|(name, _)| &name[..])
        };
        let name = unused.or_else(|| {
            has_names.then(slipped)?.filter(|name| {
                // Short names are a slip away from other words, as `form` is from `from`.
                let is_no_word = name.len() > 7
                    || word.contains(['_', '-'])
                    || name.len() > 3 && word.starts_with(name);
                is_no_word && self.heads.is_bare(name) && is_other(name)
            })
        })?;
        let reading = format!("`{word}` is text, since no rule has it as its bare head");
        report.mend(
            Warning::MisspeltName,
            token.span,
            reading,
            "for the text, quote it; for the symbol",
            &self.heads.spelling(name),
        );
        Some(())
    }
}

/// One edit, but not at the start and not an ending: those make other words.
fn is_one_slip_from(word: &str, name: &str) -> bool {
    let is_inflected = word.strip_prefix(name).is_some_and(|ending| !name.ends_with(ending))
        || name.strip_suffix('s') == Some(word);
    let is_replaced =
        word.len() == name.len() && name.len() < 7 && !slips(word).any(|slip| slip == name);
    word.len().abs_diff(name.len()) < 2
        && word.chars().next() == name.chars().next()
        && !is_inflected
        && !is_replaced
        && strsim::osa_distance(word, name) == 1
}

/// What `word` may have been if a key was hit twice, once for twice, out of turn, or `_` for `-`.
fn slips(word: &str) -> impl Iterator<Item = String> {
    let letters = Vec::from_iter(word.chars());
    let joined = [word.replace('_', "-"), word.replace('-', "_")];
    let at = move |at: usize| {
        let [mut doubled, mut single, mut swapped] = [(); 3].map(|()| letters.clone());
        doubled.insert(at, letters[at]);
        if letters[at] == letters[at - 1] {
            single.remove(at);
        }
        swapped.swap(at, if at > 1 { at - 1 } else { at });
        [doubled, single, swapped].map(String::from_iter)
    };
    let original = word.to_owned();
    (1..word.chars().count()).flat_map(at).chain(joined).filter(move |slip| *slip != original)
}

#[cfg(test)]
mod tests {
    use crate::compiler::syntax::fixture::assert_warns;

    #[test]
    fn names_inside_a_word() {
        let loud = [
            "%spacing none\nS -> aSb | SS | ε",
            "S -> 0S1 | ε",
            "S -> Sa | b",
            "E -> TE'\nE' -> ε\nT -> id",
        ];
        let quiet = [
            "S -> N V\nN -> Sam | Ann\nV -> runs",
            "S -> a S b | ε",
            "S -> A N\nA -> the\nN -> NASA | rocket",
            "<S> ::= aSb",
            "S -> N ran\nN -> Sam | Sue",
        ];
        assert_warns("glued-names", "", &loud, &quiet);
    }

    #[test]
    fn a_word_that_is_nearly_a_name() {
        let loud = [
            "route ::= stopp | stop then route\nstop ::= here",
            "s ::= the nuon\nnoun ::= cat",
            "s ::= the Noun\nnoun ::= cat",
            "s ::= noun_phrase x noun-phrase\nnoun-phrase ::= it",
            "s ::= an adjectve\nadjective ::= red",
            "<s> ::= noun verb\n<noun> ::= cat",
            "<s> ::= say \"<word>\"\n<word> ::= hi",
        ];
        let quiet = [
            "s ::= the same name\nname ::= Ann",
            "s ::= animal and animals\nanimal ::= cat",
            "s ::= a game\nname ::= Ann",
            "s ::= the form from home\nform ::= A1",
            "s ::= plant on a planet\nplant ::= fern",
            "s ::= desert\ndesert ::= dessert",
            "<s> ::= a noun like <noun>\n<noun> ::= cat",
            "<b> ::= \"<b>\" x",
        ];
        assert_warns("misspelt-name", "%spacing words\n", &loud, &quiet);
    }
}
