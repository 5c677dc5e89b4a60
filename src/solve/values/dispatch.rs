//! Compiles a piece of the kernel once for each CPU path.
#![allow(unsafe_code)]

use crate::run::{CpuPath, Level};

/// Runs `work` with the instructions of `cpu`. Only what is inlined into it gains them.
#[inline(always)]
pub(super) fn dispatch(cpu: CpuPath, work: impl FnOnce()) {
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
fn portable(work: impl FnOnce()) {
    work();
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
fn avx2(work: impl FnOnce()) {
    work();
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt,avx512f,avx512bw,avx512cd,avx512dq,avx512vl")]
fn avx512(work: impl FnOnce()) {
    work();
}
