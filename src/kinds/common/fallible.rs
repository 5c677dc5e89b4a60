//! Sequences in which an item may be an error.

use crate::run::Result;

/// Ends `items` after their first error.
pub(crate) fn until_error<T>(mut items: impl Iterator<Item = Result<T>>) -> impl Iterator<Item = Result<T>> {
    let mut has_ended = false;
    std::iter::from_fn(move || {
        if has_ended {
            return None;
        }
        let item = items.next();
        has_ended = !matches!(item, Some(Ok(_)));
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

/// Has `ask` give a result for each of the `questions` that is no error, all at once. The errors stay in their places.
pub(crate) fn ask_sound<Question, T>(
    questions: Vec<Result<Question>>,
    ask: impl FnOnce(&[&Question]) -> Vec<Result<T>>,
) -> Vec<Result<T>> {
    let mut found = ask(&Vec::from_iter(questions.iter().flatten())).into_iter();
    let result = |question: Result<_>| question.and_then(|_| found.next().expect("each question has a result"));
    questions.into_iter().map(result).collect()
}
