//! Text that is read as a comment, and comments that are read as text.

use super::report::Report;
use crate::compiler::syntax::bnf::{code_point, Heads, Kind, RawRule, Token};
use crate::compiler::syntax::source::Span;
use crate::compiler::syntax::warning::Warning;

/// What follows a `;` in programs and in sentences.
const CLOSING_WORDS: &str =
    "end else then do done od fi until begin endif break continue return exit";
const CONJUNCTIONS: &str = "and but or so yet however then";

pub fn check(rule: &RawRule, heads: &Heads, report: &mut Report<'_>) {
    for &comment in &rule.hash_comments {
        match code_point(report.source, comment) {
            Some((span, escape)) => {
                let reading = "this starts a comment";
                let meaning = "for the character use `%notation w3c`, or";
                report.mend(
                    Warning::OtherNotation,
                    span,
                    reading,
                    meaning,
                    &format!("\"{escape}\""),
                )
            }
            None if !rule.modes.is_ebnf() && looks_like_text(comment, heads, report) => {
                let hash = (comment.start..comment.start + 1).into();
                let reading = "this `#` starts a comment that looks like part of the rule";
                report.mend(Warning::HashComment, hash, reading, "for the character", "\"#\"")
            }
            None => {}
        }
    }
    let name = rule.head.text.to_lowercase();
    if !rule.modes.is_ebnf() && !name.contains("comment") && !name.contains("remark") {
        let number = |token: &Token| report.source.line_number(token.span.start);
        let lines = Vec::from_iter(rule.tokens.chunk_by(|one, next| number(one) == number(next)));
        lines.into_iter().find_map(|line| comment_as_text(line, heads, report));
    }
}

fn looks_like_text(comment: Span, heads: &Heads, report: &Report<'_>) -> bool {
    let before = &report.source.text[..comment.start];
    let text = report.text(comment)[1..].trim();
    let mut names = text.split('<').skip(1).filter_map(|rest| rest.split_once('>'));
    let has_item =
        text.split('$').skip(1).any(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    let is_in_output = report
        .text(report.source.line_around(comment.start))
        .split('#')
        .next()
        .is_some_and(|rule| rule.contains("=>"));
    let is_one_item =
        text.chars().count() < 2 || text.chars().all(|c| c.is_ascii_digit()) || heads.is_bare(text);
    let is_set_apart = before.ends_with("  ") || before.ends_with('\t');
    let has_syntax = text.contains(" | ") || names.any(|(name, _)| heads.0.contains_key(name));
    let words =
        text.split_whitespace().filter(|word| word.chars().all(char::is_alphabetic)).count();
    !is_set_apart
        && (has_syntax && (words < 2 || text.contains('|'))
            || is_one_item
            || has_item && is_in_output)
}

fn comment_as_text(line: &[Token], heads: &Heads, report: &mut Report<'_>) -> Option<()> {
    let opener = |at: usize| {
        let token = &line[at];
        let text = &report.source.text[line[at].span.start..];
        let is_first = at == 0 || matches!(line[at - 1].kind, Kind::Bar | Kind::Arrow);
        let opener = [";", "//", "/*", "(*"].into_iter().find(|opener| text.starts_with(opener));
        opener
            .filter(|_| token.after_blank && !is_first && matches!(token.kind, Kind::Mark(_)))
            .map(|opener| (at, opener))
    };
    let (at, opener) = (0..line.len()).find_map(opener)?;
    let span = line[at].span.to(line[line.len() - 1].span);
    let closer =
        [("/*", "*/"), ("(*", "*)")].into_iter().find(|pair| pair.0 == opener).map(|pair| pair.1);
    let text = &report.text(span)[opener.len()..];
    let len = closer.map_or(Some(text.len()), |closer| text.find(closer))?;
    let remark = text[..len].trim();
    let rest = &text[len + closer.map_or(0, str::len)..];
    let inside =
        || line[at..].iter().take_while(|token| token.span.start < span.start + opener.len() + len);
    let is_among =
        |list: &str, word: &str| list.split(' ').any(|listed| listed.eq_ignore_ascii_case(word));
    let goes_on = text.contains(';')
        || remark.split([' ', ',']).next().is_some_and(|first| is_among(CONJUNCTIONS, first));
    let words = inside().filter(|token| heads.reference(token).is_none()).filter_map(Token::word);
    let words = words.filter(|word| word.len() > 2 && !is_among(CLOSING_WORDS, word)).count();
    let has_syntax =
        inside().any(|token| matches!(token.kind, Kind::Bar | Kind::Arrow | Kind::Weight(_)));
    let names = inside().filter(|token| heads.reference(token).is_some()).count();
    // A bracket that closes after a `;` shows that it is inside one, as in `for ( a ; more ; c )`.
    let is_inside = text.matches([')', '}']).count()
        > text.matches(['(', '{']).count() + usize::from(opener == "(*");
    let is_remark = !has_syntax && !is_inside && words > 2 * names && (opener != ";" || !goes_on);
    let reading = format!("inside a rule, `{opener}` starts no comment, so this is text");
    let meaning = "for the text, quote the mark; for a comment";
    is_remark.then(|| {
        report.mend(
            Warning::CommentAsText,
            span,
            reading,
            meaning,
            format!("{rest} # {remark}").trim(),
        )
    })
}

#[cfg(test)]
mod tests {
    use crate::compiler::syntax::fixture::assert_warns;

    const PLAIN: &str = "%notation plain\n%start <e>\n<e> ::= 1\n<s> ::= ";

    #[test]
    fn a_hash_before_what_looks_like_an_item() {
        let loud =
            ["b | c # d", "<e> => Case # $1", "a # b | c", "item # 12", "room # <e>", "press #"];
        assert_warns(
            "hash-comment",
            PLAIN,
            &loud,
            &[
                "a # remark",
                "<e> <e>   # two of <e>",
                "a # the same as <e>",
                "a # costs $5",
                "a   # 1",
                "C# #1",
                "a \"#\" d",
            ],
        );
    }

    #[test]
    fn a_code_point_that_starts_a_comment() {
        let ebnf = "%notation ebnf\n%spacing none\ns ::= 'a' ";
        assert_warns(
            "other-notation",
            ebnf,
            &["#x20 'b'", "\n  #xA"],
            &["#xylophone", "# x20", "; \n#x20"],
        );
    }

    #[test]
    fn a_comment_of_another_notation() {
        let loud = [
            "x ; remark",
            "x // remark",
            "x /* remark */",
            "x (* a remark *) | y",
            "x // as for <e>, but in words",
        ];
        let quiet = [
            "<e> ; <s>",
            "begin <e> ; end",
            "<e> // <e>",
            "http://host",
            "for ( a ; more ; c )",
            "I came; I saw",
            "a ; b",
            "<e> ; break",
            "<e> ; and then we left",
            "/* <e> */",
            "x \";\" remark",
            "x ; more | y",
        ];
        assert_warns("comment-as-text", PLAIN, &loud, &quiet);
    }
}
