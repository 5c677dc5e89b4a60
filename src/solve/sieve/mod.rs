//! The sieve.
