//! Sends each question to where it is answered: a look-up, or work on the spot.

use std::{num::NonZero, path::PathBuf, sync::Arc, thread, time::Duration};

use chomp_tablebase::{Board, Result, Settings, Values, boxes::Sides};
use serde_json::json;
use tokio::sync::Semaphore;

use super::{
    lists, object,
    probe::{Probers, Question},
    shelf::Shelf,
    watch::Watch,
    workshop::{Workshop, on_thread},
};

/// So that a few slow look-ups, such as replays of three rows, leave room for others.
const LOOK_UPS_A_CORE: usize = 2;

pub struct Explorer {
    shelf: Arc<Shelf>,
    look_ups: Arc<Semaphore>,
    workshop: Workshop,
}

impl Explorer {
    /// Work on the spot has the memory of `settings` in all, and `time` for each request.
    pub fn new(tables: &[PathBuf], settings: &Settings, time: Duration) -> Result<Self> {
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        // A look-up shows no progress, and is never stopped.
        let unwatched = settings.clone().threads(1).observer(Arc::new(Watch::default()));
        Ok(Self {
            shelf: Arc::new(Shelf::open(tables, &unwatched)?),
            look_ups: Arc::new(Semaphore::new(LOOK_UPS_A_CORE * cores)),
            workshop: Workshop::new(tables, settings, time)?,
        })
    }

    pub async fn probe(&self, position: String, values: Option<Values>) -> Result<String> {
        let looked_up = self.look_up(move |shelf| {
            let question = Question::new(&position)?;
            let Some(table) = question.table(shelf, values)? else { return Ok(Err(question)) };
            let answer = question.answer(&mut Probers::with_table(table, values.unwrap_or(table.values())))?;
            let name = table.sides().map_or(table.board().to_string(), |sides| sides.to_string());
            Ok(Ok(object::with(answer, "table", json!(name))))
        });
        let question = match looked_up.await? {
            Ok(answer) => return Ok(answer),
            Err(uncovered) => uncovered,
        };
        let (name, values) = ("solving this position".to_owned(), values.unwrap_or(question.cheap_values()));
        self.workshop.run(name, move |bench| bench.answer(&question, values)).await
    }

    /// Reads a position, and solves nothing.
    pub async fn position(&self, position: String) -> Result<String> {
        self.look_up(move |_| Ok(format!(r#"{{"position":{}}}"#, Question::new(&position)?.json()))).await
    }

    pub async fn openings(&self, board: &str) -> Result<String> {
        let name = format!("finding the openings of {}", board.trim());
        if Sides::is_meant(board) {
            let sides = board.parse()?;
            return self.workshop.run(name, move |bench| lists::box_openings(sides, bench)).await;
        }
        let board = board.parse()?;
        self.workshop.run(name, move |bench| lists::openings(board, bench)).await
    }

    pub async fn periods(&self, board: Board, least: usize) -> Result<String> {
        let name = format!("finding the periods of {board}");
        self.workshop.run(name, move |bench| lists::periods(board, least, bench)).await
    }

    pub async fn sheet(&self, r: u64) -> Result<String> {
        self.workshop.run(format!("finding the sheet of r = {r}"), move |bench| lists::sheet(r, bench)).await
    }

    pub async fn tables(&self) -> Result<String> {
        self.look_up(lists::tables).await
    }

    async fn look_up<T: Send + 'static>(&self, job: impl FnOnce(&Shelf) -> Result<T> + Send + 'static) -> Result<T> {
        let (shelf, turn) = (self.shelf.clone(), self.look_ups.clone().acquire_owned().await);
        on_thread(move || {
            let _turn = turn;
            job(&shelf)
        })
        .await
    }
}
