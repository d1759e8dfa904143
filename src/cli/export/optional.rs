//! Resolves each test for an [`Optional`] part, so that only one of its two ways is copied.

use super::edits::{range_of, Edits};
use bnfkiln::runtime::prelude::Optional;
use syn::visit::{self, Visit};
use syn::{BinOp, Expr, ExprBinary, ExprIf};

pub fn leave_out(parts: &[Optional], file: &syn::File, edits: &mut Edits<'_>) {
    Folder { left_out: parts, edits }.visit_file(file);
}

struct Folder<'a, 'source> {
    left_out: &'a [Optional],
    edits: &'a mut Edits<'source>,
}

impl Folder<'_, '_> {
    /// The value of a condition, if the choice of parts decides it.
    fn value(&self, condition: &Expr) -> Option<bool> {
        match condition {
            Expr::MethodCall(test) => self.is_kept(&test.receiver),
            Expr::Binary(ExprBinary { left, op: BinOp::And(_), .. }) => {
                self.value(left).filter(|&is_kept| !is_kept)
            }
            _ => None,
        }
    }

    /// The names come from the type itself, so that they follow a rename.
    fn is_kept(&self, part: &Expr) -> Option<bool> {
        let Expr::Path(part) = part else { return None };
        let [of_type, variant] = Vec::from_iter(&part.path.segments)[..] else { return None };
        let type_name = std::any::type_name::<Optional>().rsplit("::").next()?;
        (of_type.ident == type_name)
            .then(|| self.left_out.iter().all(|part| variant.ident != format!("{part:?}")))
    }

    fn fold_if(&mut self, choice: &ExprIf, is_true: bool) {
        let whole = range_of(choice);
        let taken = match (is_true, &choice.else_branch) {
            (true, _) => range_of(&choice.then_branch),
            (false, Some((_, otherwise))) => range_of(otherwise),
            (false, None) => return self.edits.remove(whole),
        };
        self.edits.replace(whole.start..taken.start, "");
        self.edits.replace(taken.end..whole.end, "");
    }
}

impl Visit<'_> for Folder<'_, '_> {
    fn visit_expr_if(&mut self, choice: &ExprIf) {
        if let Some(is_true) = self.value(&choice.cond) {
            self.fold_if(choice, is_true);
        }
        visit::visit_expr_if(self, choice);
    }

    fn visit_expr_binary(&mut self, both: &ExprBinary) {
        let whole = range_of(both);
        match (&both.op, self.value(&both.left)) {
            (BinOp::And(_), Some(false)) => self.edits.replace(whole, "false"),
            (BinOp::And(_), Some(true)) => {
                self.edits.replace(whole.start..range_of(&both.right).start, "")
            }
            _ => {}
        }
        visit::visit_expr_binary(self, both);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `body` with `Explanations` left out and `StopSymbol` kept.
    fn folded(body: &str) -> String {
        let source = format!("fn f() {{ {body} }}");
        let mut edits = Edits::new(&source);
        leave_out(&[Optional::Explanations], &syn::parse_file(&source).unwrap(), &mut edits);
        edits.apply().replace("fn f() ", "")
    }

    #[test]
    fn an_if_becomes_the_branch_that_is_taken() {
        assert_eq!(folded("if Optional::StopSymbol.is_kept() { a } else { b }"), "{ { a } }");
        assert_eq!(folded("if Optional::Explanations.is_kept() { a } else { b }"), "{ { b } }");
        assert_eq!(folded("if Optional::Explanations.is_kept() && c { a; } b"), "{ b }");
        assert_eq!(
            folded("if Other::Explanations.is_kept() {}"),
            "{ if Other::Explanations.is_kept() {} }"
        );
    }

    #[test]
    fn a_conjunction_becomes_its_second_half_or_false() {
        assert_eq!(folded("Optional::StopSymbol.is_kept() && a"), "{ a }");
        assert_eq!(folded("Optional::Explanations.is_kept() && a && b"), "{ false }");
        assert_eq!(folded("if Optional::StopSymbol.is_kept() && a {}"), "{ if a {} }");
    }
}
