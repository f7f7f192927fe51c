//! What the expressions in one place are like, in a few counts.

use super::expressions::{Expression, Piece};
use super::lexical::Family;

/// Fewer expressions than this cannot show that a place is choosy.
const FEW: u32 = 12;

/// What tells kinds of expression apart: a name, a target, a declarator, a call.
#[derive(Clone, Copy)]
enum Trait {
    Name,
    Literal,
    /// A keyword or a name with a sigil, as an operand.
    Constant,
    /// A mark as an operand.
    Mark,
    Group,
    Call,
    Index,
    Selector,
    Prefix,
    Infix,
    Postfix,
    StartsWithOperand,
    EndsInCall,
    EndsInNumber,
    EndsOtherwise,
}

/// How many expressions have each trait.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Profile {
    count: u32,
    traits: [u32; Trait::EndsOtherwise as usize + 1],
}

impl Profile {
    pub(super) fn of<G>(expression: &Expression<G>) -> Self {
        let mut profile = Self { count: 1, ..Self::default() };
        let mut note = |found: Trait| profile.traits[found as usize] = 1;
        for (piece, token) in expression.iter().flatten() {
            note(match piece {
                Piece::Any(Family::Name) => Trait::Name,
                Piece::Constant(_) if token.family == Family::Mark => Trait::Mark,
                Piece::Constant(_) if token.family != Family::String => Trait::Constant,
                Piece::Any(_) | Piece::Constant(_) => Trait::Literal,
                Piece::Infix | Piece::InfixWord(_) => Trait::Infix,
                Piece::Group(_) | Piece::Framed(_) | Piece::Cast(_) => Trait::Group,
                Piece::Call(_) if token.text == "(" => Trait::Call,
                Piece::Call(_) | Piece::Juxtaposed(_) => Trait::Index,
                Piece::Select(_) => Trait::Selector,
                Piece::Prefix(_) => Trait::Prefix,
                Piece::Postfix(_) | Piece::Edge | Piece::Operand => Trait::Postfix,
            });
        }
        note(match expression.last().and_then(|simple| simple.last()) {
            Some((Piece::Call(_), token)) if token.text == "(" => Trait::EndsInCall,
            Some((Piece::Any(Family::Number), _)) => Trait::EndsInNumber,
            _ => Trait::EndsOtherwise,
        });
        if expression.len() > 1 {
            note(Trait::Infix);
        }
        if expression[0][0].0.starts_operand() {
            note(Trait::StartsWithOperand);
        }
        profile
    }

    pub(super) fn count(&self) -> u32 {
        self.count
    }

    pub(super) fn add(&mut self, other: &Self) {
        self.count += other.count;
        self.traits.iter_mut().zip(other.traits).for_each(|(own, more)| *own += more);
    }

    /// Whether these expressions are so varied that any other could stand in their place. Names,
    /// targets and declarators have no literals, and no operators beside calls.
    pub(super) fn is_general(&self) -> bool {
        let one_in = |n: u32, wanted: Trait| n * self.traits[wanted as usize] >= self.count.max(1);
        // One in fifty may be misread.
        let has = |wanted| one_in(50, wanted);
        let has_operations = has(Trait::Infix) && has(Trait::Literal)
            || one_in(20, Trait::Infix) && has(Trait::Call);
        has_operations || one_in(10, Trait::Literal) && (has(Trait::Group) || has(Trait::Call))
    }

    /// The same, or they are few, and some are more than a name, a target or a declarator can be.
    pub(super) fn seems_general(&self) -> bool {
        self.is_general()
            || (self.count < FEW && (self.has(Trait::Literal) || self.has(Trait::Infix)))
    }

    /// Whether some of them read a value, as no declarator does.
    pub(super) fn has_access(&self) -> bool {
        self.has(Trait::Call) || self.has(Trait::Selector)
    }

    /// Whether a mark, such as `...`, is an operand in some of them.
    pub(super) fn has_marks(&self) -> bool {
        self.has(Trait::Mark)
    }

    /// Whether they have the same kinds of operand as those of `other`.
    pub(super) fn has_same_operands(&self, other: &Self) -> bool {
        let kinds = [Trait::Name, Trait::Literal, Trait::Constant, Trait::Mark, Trait::Group];
        kinds.into_iter().all(|kind| self.has(kind) == other.has(kind))
    }

    /// The bits that pooling with `other` wastes, on the trait that one of them most plainly lacks.
    pub(super) fn waste(&self, other: &Self) -> f64 {
        if self.is_general() && other.is_general() {
            return 0.0;
        }
        let waste = |counts| match counts {
            (0, foreign) => waste(self.count, foreign, self.count + other.count),
            (foreign, 0) => waste(other.count, foreign, self.count + other.count),
            _ => 0.0,
        };
        self.traits.into_iter().zip(other.traits).map(waste).fold(0.0, f64::max)
    }

    fn has(&self, wanted: Trait) -> bool {
        self.traits[wanted as usize] > 0
    }
}

/// The bits that `count` choices waste, if they must allow for what only `foreign` of all `total` do.
pub(super) fn waste(count: u32, foreign: u32, total: u32) -> f64 {
    -f64::from(count) * (1.0 - f64::from(foreign) / f64::from(total.max(1))).log2()
}
