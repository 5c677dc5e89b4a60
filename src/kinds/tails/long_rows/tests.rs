use super::sweep::Extent;
use crate::{
    kinds::tails::{terms::Tails, testing::grundy_values},
    run::{Run, Settings},
};

#[test]
fn every_position_gets_its_value_once() {
    // The lengths lie on both sides of the ends of words and of tiles.
    let extents: [(&[u64], usize, usize); 8] = [
        (&[1], 1, 1),
        (&[63], 63, 63),
        (&[64], 64, 64),
        (&[70], 127, 96),
        (&[2], 62, 31),
        (&[34, 33], 40, 36),
        (&[6, 4], 130, 129),
        (&[3, 2, 2, 1], 200, 9),
    ];
    for (outline, longest, last_column) in extents {
        let tails = Tails::within(outline).unwrap();
        let mut expected = grundy_values(&tails, longest);
        expected.retain(|&[_, q, _], _| q <= last_column);
        let wanted = Vec::from_iter(expected.keys().copied());
        let extent = Extent { tails, longest, last_column };
        for threads in [1, 3] {
            let mut left = expected.clone();
            let check = |number: usize, value| {
                assert_eq!(left.remove(&wanted[number]), Some(value), "{:?} over {outline:?}", wanted[number]);
                Ok(())
            };
            extent.solve("rows", &wanted, check, &Run::new(&Settings::new().threads(threads)).unwrap()).unwrap();
            assert!(left.is_empty());
        }
    }
}
