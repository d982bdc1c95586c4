//! Recognizing a body that does the same to each component of its vectors.

use syn::{BinOp, Expr, Ident, Lit, Local, Pat, Stmt, UnOp};

use super::tokens::bare;

/// The methods of a vector of floats that work component by component.
const METHODS: &str = "abs ceil clamp clamp_fast cos exp floor fract lerp ln max max_fast min min_fast \
                       mul_add recip round saturate signum sin sqrt trunc";

/// Tests whether `code` only assigns arithmetic on `names` and literals. If each name is a vector of
/// floats or a single number, no component can then reach another.
pub fn is_componentwise(code: &Expr, names: &[&Ident]) -> bool {
    match bare(code) {
        Expr::Assign(both) => is_name(&both.left, names) && is_arithmetic(&both.right, names),
        Expr::Binary(both) => {
            use BinOp::{AddAssign, DivAssign, MulAssign, SubAssign};
            matches!(both.op, AddAssign(_) | SubAssign(_) | MulAssign(_) | DivAssign(_))
                && is_name(&both.left, names)
                && is_arithmetic(&both.right, names)
        }
        Expr::Block(block) => {
            let mut names = names.to_vec();
            block.block.stmts.iter().all(|statement| match statement {
                Stmt::Expr(code, _) => is_componentwise(code, &names),
                Stmt::Local(Local { pat: Pat::Ident(name), init: Some(value), attrs, .. }) => {
                    let is_plain = attrs.is_empty() && is_arithmetic(&value.expr, &names);
                    names.push(&name.ident);
                    is_plain && value.diverge.is_none()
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

fn is_arithmetic(code: &Expr, names: &[&Ident]) -> bool {
    match bare(code) {
        Expr::Lit(literal) => matches!(literal.lit, Lit::Float(_)),
        Expr::Unary(unary) => matches!(unary.op, UnOp::Neg(_)) && is_arithmetic(&unary.expr, names),
        Expr::Binary(both) => {
            matches!(both.op, BinOp::Add(_) | BinOp::Sub(_) | BinOp::Mul(_) | BinOp::Div(_))
                && is_arithmetic(&both.left, names)
                && is_arithmetic(&both.right, names)
        }
        Expr::MethodCall(call) => {
            METHODS.split(' ').any(|name| call.method == name)
                && is_arithmetic(&call.receiver, names)
                && call.args.iter().all(|argument| is_arithmetic(argument, names))
        }
        other => is_name(other, names),
    }
}
