//! The kinds of table, each in a folder of its own behind [`Kind`](common::Kind), and the one place that picks among them.

pub(crate) mod board;
pub(crate) mod boxes;
pub(crate) mod cells;
pub(crate) mod common;
pub(crate) mod tails;
pub(crate) mod three_rows;
pub(crate) mod values;

/// Evaluates `body` with `K` as the kind of the table that `spec` names. A box that is one cell thick has the ranks of its
/// face, and so is of that board's kind.
macro_rules! with_kind {
    ($spec:expr, $K:ident => $body:expr) => {{
        use $crate::{
            file::{Engine, Values},
            kinds,
        };
        let spec: $crate::file::Spec = $spec;
        match (spec.engine, spec.values) {
            (Engine::Box, _) if !spec.shape.is_flat() => {
                type $K = kinds::boxes::BoxKind;
                $body
            }
            (Engine::Sieve | Engine::Box, Values::Outcome) => {
                type $K = kinds::board::BoardKind;
                $body
            }
            (Engine::Sieve | Engine::Box, _) => {
                type $K = kinds::values::ValueKind;
                $body
            }
            (Engine::Cells, _) => {
                type $K = kinds::cells::CellKind;
                $body
            }
            (Engine::ThreeRows, _) => {
                type $K = kinds::three_rows::ThreeRowKind;
                $body
            }
            (Engine::Tails, _) => {
                type $K = kinds::tails::TailKind;
                $body
            }
        }
    }};
}
pub(crate) use with_kind;
