use super::{Error, Result};

/// Which vector instructions the solvers use. Every choice gives the same tables.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cpu {
    /// The fastest path that this CPU has.
    #[default]
    Auto,
    /// Plain code, for any CPU.
    Portable,
    /// x86-64 with AVX2, BMI1, BMI2, LZCNT and POPCNT.
    Avx2,
    /// As [`Cpu::Avx2`], with AVX-512 F, BW, CD, DQ and VL.
    Avx512,
    /// 64-bit Arm with NEON.
    Neon,
}

/// An instruction set that kernels are compiled for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    /// No extensions.
    Portable,
    /// `avx2,bmi1,bmi2,lzcnt,popcnt`.
    #[cfg(target_arch = "x86_64")]
    Avx2,
    /// Those of `Avx2`, and `avx512f,avx512bw,avx512cd,avx512dq,avx512vl`.
    #[cfg(target_arch = "x86_64")]
    Avx512,
    /// `neon`.
    #[cfg(target_arch = "aarch64")]
    Neon,
}

/// A [`Level`] that this CPU is known to have: the kernels' `unsafe` calls rest on that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CpuPath(Level);

impl CpuPath {
    /// Every path that this CPU can run, slowest first.
    pub fn available() -> Vec<Self> {
        let mut paths = vec![Self(Level::Portable)];
        paths.extend(extended_levels().into_iter().map(Self));
        paths
    }

    /// The path for `cpu`, or an error if this CPU lacks it.
    pub fn choose(cpu: Cpu) -> Result<Self> {
        let paths = Self::available();
        let found = paths.iter().rfind(|path| cpu == Cpu::Auto || path.cpu() == cpu);
        found.copied().ok_or_else(|| {
            let names: Vec<String> = paths.iter().map(|path| name(path.cpu())).collect();
            Error::input(format!("this CPU lacks the {} path; it has: {}", name(cpu), names.join(", ")))
        })
    }

    /// The instruction set.
    pub fn level(self) -> Level {
        self.0
    }

    /// The setting that selects this path.
    pub fn cpu(self) -> Cpu {
        match self.0 {
            Level::Portable => Cpu::Portable,
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => Cpu::Avx2,
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => Cpu::Avx512,
            #[cfg(target_arch = "aarch64")]
            Level::Neon => Cpu::Neon,
        }
    }
}

fn name(cpu: Cpu) -> String {
    format!("{cpu:?}").to_lowercase()
}

#[cfg(target_arch = "x86_64")]
fn extended_levels() -> Vec<Level> {
    macro_rules! has {
        ($($feature:tt),+) => { $(std::arch::is_x86_feature_detected!($feature))&&+ };
    }
    let avx2 = has!("avx2", "bmi1", "bmi2", "lzcnt", "popcnt");
    let avx512 = has!("avx512f", "avx512bw", "avx512cd", "avx512dq", "avx512vl");
    match (avx2, avx512) {
        (false, _) => vec![],
        (true, false) => vec![Level::Avx2],
        (true, true) => vec![Level::Avx2, Level::Avx512],
    }
}

#[cfg(target_arch = "aarch64")]
fn extended_levels() -> Vec<Level> {
    if cfg!(target_feature = "neon") { vec![Level::Neon] } else { vec![] }
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
fn extended_levels() -> Vec<Level> {
    vec![]
}
