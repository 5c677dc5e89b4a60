//! Iterators whose items can fail.

use crate::run::Result;

/// Ends `items` after their first error.
pub(crate) fn until_error<T>(items: impl Iterator<Item = Result<T>>) -> impl Iterator<Item = Result<T>> {
    let mut items = Some(items);
    std::iter::from_fn(move || {
        let item = items.as_mut()?.next();
        items.take_if(|_| !matches!(item, Some(Ok(_))));
        item
    })
}

/// The items of each chunk in turn, with an error in the place of a chunk that fails.
pub(crate) fn flatten<C: IntoIterator>(
    chunks: impl Iterator<Item = Result<C>>,
) -> impl Iterator<Item = Result<C::Item>> {
    until_error(chunks).flat_map(|chunk| {
        let error = chunk.as_ref().err().cloned();
        chunk.into_iter().flatten().map(Ok).chain(error.map(Err))
    })
}
