use std::array::from_fn;

use super::*;

/// Checks each operation against the same one on single words.
fn check<L: Lanes>(lanes: L) {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let [a, b]: [[u64; 8]; 2] = from_fn(|_| from_fn(|_| random.u64(..)));
        let bits: [u64; 8] = from_fn(|_| random.u64(..64));
        let mask: [u64; 8] = from_fn(|_| u64::from_le_bytes(from_fn(|_| if random.bool() { !0 } else { 0 })));
        let expect = |name: &str, vector: L::Vector, word: &dyn Fn(usize) -> u64| {
            let mut words = [0; 8];
            lanes.store(vector, &mut words);
            assert_eq!(words, from_fn(|lane| if lane < L::COUNT { word(lane) } else { 0 }), "{name}");
        };
        let x = lanes.load(&a);
        let y = lanes.load(&b);
        let turn = random.u32(1..64);
        expect("splat", lanes.splat(a[0]), &|_| a[0]);
        expect("in_order", lanes.in_order(x), &|i| a[i]);
        expect("or", lanes.or(x, y), &|i| a[i] | b[i]);
        expect("and", lanes.and(x, y), &|i| a[i] & b[i]);
        expect("xor", lanes.xor(x, y), &|i| a[i] ^ b[i]);
        expect("add", lanes.add(x, y), &|i| a[i].wrapping_add(b[i]));
        expect("clear", lanes.clear(x, y), &|i| !a[i] & b[i]);
        expect("shift_up", lanes.shift_up(x, lanes.load(&bits)), &|i| a[i] << bits[i]);
        expect("shift_down", lanes.shift_down(x, lanes.load(&bits)), &|i| a[i] >> bits[i]);
        expect("select", lanes.select(lanes.load(&mask), x, y), &|i| a[i] & mask[i] | b[i] & !mask[i]);
        expect("rotate_down", lanes.rotate_down(x, turn.into()), &|i| a[i].rotate_right(turn));
        expect("bit_number", lanes.bit_number(lanes.load(&bits.map(|bit| 1 << bit))), &|i| bits[i]);
        let numbers = a.map(|word| word % 256);
        let single = |i: usize| 1u64.checked_shl(numbers[i] as u32).unwrap_or(0);
        expect("single_bit", lanes.single_bit(lanes.load(&numbers)), &single);
        let filled = random.u32(..1 << L::COUNT);
        let words: [u64; 8] = from_fn(|lane| !(u64::from(!filled >> lane & 1) << bits[lane]));
        assert_eq!(lanes.filled(lanes.load(&words)), filled);
    }
}

#[test]
fn every_path_works_lane_by_lane() {
    CpuPath::available().into_iter().for_each(|path| with_lanes!(path, |lanes| check(lanes)));
    check(Portable::<8>);
}

#[cfg(target_arch = "aarch64")]
#[test]
fn arm_chooses_neon() {
    use crate::run::Cpu;
    assert_eq!(CpuPath::choose(Cpu::Auto).unwrap().cpu(), Cpu::Neon);
}
