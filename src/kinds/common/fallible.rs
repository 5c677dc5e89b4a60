//! Sequences in which an item may be an error.

use crate::{
    run::{Result, Run},
    sweep::in_one_layer,
};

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

/// The result of `ask` for each index below `count`. A thread takes a `share` of them at a time, and has a workspace of its
/// own. If the run is cancelled, that is every result.
pub(crate) fn ask_in_shares<W: Send, T: Send>(
    count: usize,
    share: usize,
    run: &Run,
    new_workspace: impl Fn() -> W + Sync,
    ask: impl Fn(usize, &mut W) -> Result<T> + Sync,
) -> Vec<Result<T>> {
    let ask_share = |number: usize, workspace: &mut W| {
        let indices = number * share..count.min((number + 1) * share);
        let mut results = Vec::with_capacity(indices.len());
        for index in indices {
            run.check_cancelled()?;
            results.push(ask(index, workspace));
        }
        Ok(results)
    };
    match in_one_layer(run, run.threads(), count.div_ceil(share), || Ok(new_workspace()), ask_share) {
        Ok(shares) => shares.into_iter().flatten().collect(),
        Err(error) => (0..count).map(|_| Err(error.clone())).collect(),
    }
}
