use chomp_tablebase::{Cpu, Settings};

/// The paths that this CPU has.
pub fn cpus() -> impl Iterator<Item = Cpu> {
    [Cpu::Portable, Cpu::Avx2, Cpu::Avx512, Cpu::Neon]
        .into_iter()
        .filter(|&cpu| Settings::new().cpu(cpu).check().is_ok())
}
