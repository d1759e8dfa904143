//! Writes Rust with no comment and no blank that it can do without.

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};

/// A line ends at the first chance after this many bytes, as some judges refuse long ones.
const LINE: usize = 400;

pub fn compact(source: &str) -> syn::Result<String> {
    let mut writer = Writer::default();
    writer.tokens(source.parse()?);
    Ok(writer.text + "\n")
}

#[derive(Default)]
struct Writer {
    text: String,
    line_start: usize,
    last: Last,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Last {
    /// Anything can follow it directly.
    #[default]
    Separator,
    Word,
    /// The last mark of an operator.
    Operator(char),
}

/// Whether two marks with no blank between them can be part of one token.
fn can_join(first: char, second: char) -> bool {
    let is_pair = matches!([first, second], ['-' | '=', '>'] | ['<', '-'] | ['/', '*']);
    first == second || second == '=' || is_pair
}

impl Writer {
    fn tokens(&mut self, tokens: TokenStream) {
        let mut tokens = tokens.into_iter().peekable();
        while let Some(token) = tokens.next() {
            match token {
                TokenTree::Punct(hash)
                    if hash.as_char() == '#' && tokens.next_if(is_documentation).is_some() => {}
                TokenTree::Punct(mark) => self.mark(mark.as_char(), mark.spacing()),
                TokenTree::Group(group) => self.group(group.delimiter(), group.stream()),
                word => self.put(&word.to_string(), Last::Word, Last::Word),
            }
        }
    }

    fn mark(&mut self, mark: char, spacing: Spacing) {
        let is_separator = matches!(mark, ',' | ';');
        let joins = match self.last {
            _ if mark == '\'' => Last::Word,
            Last::Operator(before) if can_join(before, mark) => self.last,
            _ => Last::Separator,
        };
        let is_operator = spacing == Spacing::Alone && !is_separator;
        let last = if is_operator { Last::Operator(mark) } else { Last::Separator };
        self.put(mark.encode_utf8(&mut [0; 4]), joins, last);
        if is_separator && self.text.len() - self.line_start > LINE {
            self.text.push('\n');
            self.line_start = self.text.len();
        }
    }

    fn group(&mut self, delimiter: Delimiter, inside: TokenStream) {
        let (opening, closing) = match delimiter {
            Delimiter::Brace => ("{", "}"),
            Delimiter::Bracket => ("[", "]"),
            Delimiter::Parenthesis | Delimiter::None => ("(", ")"),
        };
        self.put(opening, Last::Separator, Last::Separator);
        self.tokens(inside);
        // In `(a,)` the comma makes a tuple.
        if closing != ")" && self.text.ends_with(',') {
            self.text.pop();
        }
        self.put(closing, Last::Separator, Last::Separator);
    }

    /// `joins` is the kind of token that `token` would run into.
    fn put(&mut self, token: &str, joins: Last, last: Last) {
        if joins != Last::Separator && self.last == joins {
            self.text.push(' ');
        }
        self.text.push_str(token);
        self.last = last;
    }
}

fn is_documentation(token: &TokenTree) -> bool {
    let TokenTree::Group(attribute) = token else { return false };
    matches!(attribute.stream().into_iter().next(), Some(TokenTree::Ident(name)) if name == "doc")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_blanks_that_part_tokens_stay() {
        let source = "/// Doc.\nfn f<'a>(x: &'a u8) -> (u8,) { // Why.\n  let y = [1, 2, ]; (*x & &y[0] - -1, ) }";
        assert_eq!(
            compact(source).unwrap(),
            "fn f<'a>(x:&'a u8)->(u8,){let y=[1,2];(*x& &y[0]- -1,)}\n"
        );
    }

    #[test]
    fn two_operators_never_become_one_or_a_comment() {
        assert_eq!(compact("a / *b < -c; let d: V<T> = &e").unwrap(), "a/ *b< -c;let d:V<T> =&e\n");
    }

    #[test]
    fn text_stays_text() {
        assert_eq!(compact(r#"return "a  // b, }" ;"#).unwrap(), "return \"a  // b, }\";\n");
    }
}
