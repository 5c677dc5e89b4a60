//! Compiles a piece of a kernel once for each CPU path.
#![allow(unsafe_code)]

use crate::run::{CpuPath, Level};

/// Runs `work` with the instructions of `cpu`. Only what is inlined into it gains them.
#[inline(always)]
pub(crate) fn dispatch<T>(cpu: CpuPath, work: impl FnOnce() -> T) -> T {
    match cpu.level() {
        Level::Portable => portable(work),
        // SAFETY: a `CpuPath` has only levels that this CPU was found to have.
        #[cfg(target_arch = "x86_64")]
        Level::Avx2 => unsafe { avx2(work) },
        // SAFETY: as above.
        #[cfg(target_arch = "x86_64")]
        Level::Avx512 => unsafe { avx512(work) },
    }
}

#[inline(never)]
fn portable<T>(work: impl FnOnce() -> T) -> T {
    work()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
pub(super) fn avx2<T>(work: impl FnOnce() -> T) -> T {
    work()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt,avx512f,avx512bw,avx512cd,avx512dq,avx512vl")]
pub(super) fn avx512<T>(work: impl FnOnce() -> T) -> T {
    work()
}
