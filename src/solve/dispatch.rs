//! Compiles a piece of a kernel once for each CPU path.
#![allow(unsafe_code)]

use crate::run::{CpuPath, Level};

/// A CPU path as a type. Holding one proves that the CPU has its instructions.
pub(super) trait Token: Copy + Send + Sync {
    /// Runs `job`, which must be `#[inline(always)]`, compiled for this path.
    fn enter<T>(self, job: impl FnOnce() -> T) -> T;
}

/// Plain code, for any CPU. Tests give it more lanes, to try the logic of a path that the CPU lacks.
#[derive(Clone, Copy)]
pub(super) struct Portable<const LANES: usize = 1>;

#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy)]
pub(super) struct Avx2(());

#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy)]
pub(super) struct Avx512(());

pub(super) enum AnyToken {
    Portable(Portable),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
}

impl AnyToken {
    /// The only source of tokens. A `CpuPath` has only levels that this CPU was found to have.
    #[inline(always)]
    pub fn of(cpu: CpuPath) -> Self {
        match cpu.level() {
            Level::Portable => Self::Portable(Portable),
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => Self::Avx2(Avx2(())),
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => Self::Avx512(Avx512(())),
        }
    }
}

/// Evaluates `body` with the token of `cpu`. A closure could not be generic over its type.
macro_rules! with_token {
    ($cpu:expr, |$token:ident| $body:expr) => {
        match $crate::solve::dispatch::AnyToken::of($cpu) {
            $crate::solve::dispatch::AnyToken::Portable($token) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::solve::dispatch::AnyToken::Avx2($token) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::solve::dispatch::AnyToken::Avx512($token) => $body,
        }
    };
}
pub(super) use with_token;

/// Runs `work` with the instructions of `cpu`. Only what is inlined into it gains them.
#[inline(always)]
pub(crate) fn dispatch<T>(cpu: CpuPath, work: impl FnOnce() -> T) -> T {
    match AnyToken::of(cpu) {
        AnyToken::Portable(_) => out_of_line(work),
        #[cfg(target_arch = "x86_64")]
        AnyToken::Avx2(token) => token.enter(work),
        #[cfg(target_arch = "x86_64")]
        AnyToken::Avx512(token) => token.enter(work),
    }
}

#[inline(never)]
fn out_of_line<T>(work: impl FnOnce() -> T) -> T {
    work()
}

impl<const LANES: usize> Token for Portable<LANES> {
    #[inline(always)]
    fn enter<T>(self, job: impl FnOnce() -> T) -> T {
        job()
    }
}

#[cfg(target_arch = "x86_64")]
impl Token for Avx2 {
    #[inline(always)]
    fn enter<T>(self, job: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn avx2<T>(job: impl FnOnce() -> T) -> T {
            job()
        }
        // SAFETY: the token proves these features.
        unsafe { avx2(job) }
    }
}

#[cfg(target_arch = "x86_64")]
impl Token for Avx512 {
    #[inline(always)]
    fn enter<T>(self, job: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt,avx512f,avx512bw,avx512cd,avx512dq,avx512vl")]
        fn avx512<T>(job: impl FnOnce() -> T) -> T {
            job()
        }
        // SAFETY: the token proves these features.
        unsafe { avx512(job) }
    }
}
