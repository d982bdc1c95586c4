//! What a statement takes and gives.

use smallvec::SmallVec;

use super::Type;

/// A constant, or a local: a region's parameter or a statement's result.
///
/// A local is defined once in its function, and is in scope until the end of its region.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Literal(Type, u64),
    Local(Type, u32),
}

pub type Values = SmallVec<[Value; 3]>;

impl Value {
    pub const TRUE: Self = Self::Literal(Type::Truth, 1);
    pub const FALSE: Self = Self::Literal(Type::Truth, 0);

    pub const fn ty(self) -> Type {
        let (Self::Literal(ty, _) | Self::Local(ty, _)) = self;
        ty
    }

    pub const fn literal(self) -> Option<u64> {
        if let Self::Literal(_, bits) = self { Some(bits) } else { None }
    }

    pub const fn local(self) -> Option<usize> {
        if let Self::Local(_, number) = self { Some(number as usize) } else { None }
    }
}
