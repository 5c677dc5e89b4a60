//! Chomp, heaps and boxes, as rules for the naive solver.
