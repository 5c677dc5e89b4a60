//! How three-row positions end.
