use std::str::FromStr;

use crate::run::{Error, Result};

/// Which positions to list. It parses from `P`, `N`, `all` and `grundy=K`.
///
/// ```
/// assert_eq!("grundy=3".parse::<chomp_tablebase::Filter>().unwrap(), chomp_tablebase::Filter::Grundy(3));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Filter {
    /// The P-positions.
    #[default]
    P,
    /// The N-positions.
    N,
    /// Every position.
    All,
    /// Those of this Grundy value.
    Grundy(u32),
}

impl Filter {
    #[inline]
    pub(crate) fn keeps(self, is_p: bool, value: u32) -> bool {
        match self {
            Self::P => is_p,
            Self::N => !is_p,
            Self::All => true,
            Self::Grundy(wanted) => value == wanted,
        }
    }
}

impl FromStr for Filter {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.to_ascii_lowercase();
        match (text.as_str(), text.strip_prefix("grundy=").map(str::parse)) {
            ("p", _) => Ok(Self::P),
            ("n", _) => Ok(Self::N),
            ("all", _) => Ok(Self::All),
            (_, Some(Ok(value))) => Ok(Self::Grundy(value)),
            _ => Err(Error::input("write P, N, all, or grundy=K with a whole number K below 2^32")),
        }
    }
}
