//! Recognizing a body that does the same to each component of its vectors.

use syn::{BinOp, Expr, Ident, Lit, Local, Pat, Stmt, UnOp};

use super::hints::Hints;
use super::tokens::bare;

/// Tests whether `code` only assigns arithmetic on `names` and literals. If each name is a vector of
/// floats or a single number, no component can then reach another.
pub fn is_componentwise(code: &Expr, names: &[&Ident], hints: &Hints) -> bool {
    match bare(code) {
        Expr::Assign(both) => {
            is_name(&both.left, names) && is_arithmetic(&both.right, names, hints)
        }
        Expr::Binary(both) => {
            use BinOp::{AddAssign, DivAssign, MulAssign, SubAssign};
            matches!(both.op, AddAssign(_) | SubAssign(_) | MulAssign(_) | DivAssign(_))
                && is_name(&both.left, names)
                && is_arithmetic(&both.right, names, hints)
        }
        Expr::Block(block) => {
            let mut names = names.to_vec();
            block.block.stmts.iter().all(|statement| match statement {
                Stmt::Expr(code, _) => is_componentwise(code, &names, hints),
                Stmt::Local(Local { pat: Pat::Ident(name), init: Some(value), attrs, .. }) => {
                    let is_plain = attrs.is_empty() && is_arithmetic(&value.expr, &names, hints);
                    names.push(&name.ident);
                    is_plain && value.diverge.is_none() && name.by_ref.is_none()
                }
                _ => false,
            })
        }
        _ => false,
    }
}

fn is_name(code: &Expr, names: &[&Ident]) -> bool {
    matches!(code, Expr::Path(path) if path.path.get_ident().is_some_and(|name| names.contains(&name)))
}

fn is_arithmetic(code: &Expr, names: &[&Ident], hints: &Hints) -> bool {
    match bare(code) {
        Expr::Lit(literal) => matches!(literal.lit, Lit::Float(_)),
        Expr::Unary(unary) => {
            matches!(unary.op, UnOp::Neg(_)) && is_arithmetic(&unary.expr, names, hints)
        }
        Expr::Binary(both) => {
            matches!(both.op, BinOp::Add(_) | BinOp::Sub(_) | BinOp::Mul(_) | BinOp::Div(_))
                && is_arithmetic(&both.left, names, hints)
                && is_arithmetic(&both.right, names, hints)
        }
        Expr::MethodCall(call) => {
            hints.componentwise.has(&call.method)
                && is_arithmetic(&call.receiver, names, hints)
                && call.args.iter().all(|argument| is_arithmetic(argument, names, hints))
        }
        other => is_name(other, names),
    }
}
