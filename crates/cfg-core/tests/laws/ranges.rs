use cfg_core::{RangeSet, Terminal};
use proptest::prelude::*;

use crate::random;

const UNIVERSE: Terminal = 24;

proptest! {
    #![proptest_config(random::config(500))]

    /// The sets have from none to twelve ranges, so they are both scanned and searched.
    #[test]
    fn range_sets_agree_with_bit_masks(a in 0..1_u32 << UNIVERSE, b in 0..1_u32 << UNIVERSE) {
        let set = |mask: u32| (0..UNIVERSE).filter(|t| mask >> t & 1 == 1).collect::<RangeSet>();
        let (x, y) = (set(a), set(b));
        for (result, mask) in [(x.union(&y), a | b), (x.intersection(&y), a & b), (x.difference(&y), a & !b)] {
            prop_assert_eq!(result.len(), u64::from(mask.count_ones()));
            for terminal in 0..=UNIVERSE {
                prop_assert_eq!(result.contains(terminal), mask >> terminal & 1 == 1);
            }
        }
    }
}
