//! The routes, and what every request must pass first.

use std::{sync::Arc, time::Duration};

use axum::{
    Router,
    extract::{Query, Request, State, rejection::QueryRejection},
    http::{HeaderName, Method, StatusCode, header},
    middleware::{map_request_with_state, map_response},
    response::{IntoResponse, Response},
    routing::get,
};
use chomp_tablebase::Values;
use clap::ValueEnum;
use serde::{Deserialize, Deserializer, de::Error};
use tower_http::{limit::RequestBodyLimitLayer, timeout::TimeoutLayer};

use super::{
    explorer::Explorer,
    hosts::Hosts,
    lists, page,
    probe::Question,
    reply::{Failure, Reply},
};
use crate::options::ValuesChoice;

/// The page runs its own files and no others. It turns a drawing into a picture through a blob.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; \
                      connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
const HEADERS: [(HeaderName, &str); 4] = [
    (header::CONTENT_SECURITY_POLICY, POLICY),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    // The next server on this port may have other tables, and another page.
    (header::CACHE_CONTROL, "no-store"),
    (header::ALLOW, "GET, HEAD"),
];

type Shared = State<Arc<Explorer>>;
type Parsed<T> = Result<Query<T>, QueryRejection>;

#[derive(Deserialize)]
struct PositionQuery {
    position: String,
    #[serde(default, deserialize_with = "values")]
    values: Option<Values>,
    #[serde(default, deserialize_with = "whole_number")]
    skip: usize,
}

#[derive(Deserialize)]
struct BoardQuery {
    board: String,
    #[serde(default, deserialize_with = "whole_number")]
    min_period: usize,
}

#[derive(Deserialize)]
struct SheetQuery {
    #[serde(deserialize_with = "whole_number")]
    r: usize,
}

pub fn router(hosts: Hosts, explorer: Explorer, answer_time: Duration) -> Router {
    Router::new()
        .route("/api/probe", get(probe))
        .route("/api/position", get(position))
        .route("/api/openings", get(openings))
        .route("/api/periods", get(periods))
        .route("/api/sheet", get(sheet))
        .route("/api/tables", get(tables))
        .fallback(page::file)
        .layer(TimeoutLayer::with_status_code(StatusCode::SERVICE_UNAVAILABLE, answer_time))
        .layer(RequestBodyLimitLayer::new(0))
        .layer(map_request_with_state(Arc::new(hosts), admit))
        .layer(map_response(|response: Response| async { (HEADERS, response).into_response() }))
        .with_state(Arc::new(explorer))
}

async fn admit(State(hosts): State<Arc<Hosts>>, request: Request) -> Result<Request, Failure> {
    let headers = request.headers();
    if !headers.get(header::HOST).is_some_and(|host| hosts.allow(host.as_bytes())) {
        let why = "the Host header is foreign; use the server's address, or give its name to --allow-host";
        return Err(Failure::new(StatusCode::FORBIDDEN, why));
    }
    // Another site cannot read a reply, but could keep the machine busy. It may still link to the page.
    let is_cross_site = headers.get("sec-fetch-site").is_some_and(|site| site == "cross-site");
    if is_cross_site && request.uri().path().starts_with("/api/") {
        return Err(Failure::new(StatusCode::FORBIDDEN, "the page of another site made this request"));
    }
    if ![Method::GET, Method::HEAD].contains(request.method()) {
        return Err(Failure::new(StatusCode::METHOD_NOT_ALLOWED, "the server answers GET and HEAD only"));
    }
    Ok(request)
}

async fn probe(State(explorer): Shared, query: Parsed<PositionQuery>) -> Result<Reply, Failure> {
    let PositionQuery { position, values, skip } = query?.0;
    Ok(explorer.probe(position, values, skip).await?)
}

async fn position(State(explorer): Shared, query: Parsed<PositionQuery>) -> Result<Reply, Failure> {
    let position = query?.0.position;
    Ok(explorer.look_up(move |_, replies| Question::new(&position, 0, replies)?.position()).await?)
}

async fn openings(State(explorer): Shared, query: Parsed<BoardQuery>) -> Result<Reply, Failure> {
    let board = query?.0.board;
    let name = format!("finding the openings of {}", board.trim());
    let board = board.parse()?;
    Ok(explorer.work(name, move |bench, replies| lists::openings(board, bench, replies)).await?)
}

async fn periods(State(explorer): Shared, query: Parsed<BoardQuery>) -> Result<Reply, Failure> {
    let BoardQuery { board, min_period } = query?.0;
    let board = board.parse()?;
    let name = format!("finding the periods of {board}");
    Ok(explorer.work(name, move |bench, replies| lists::periods(board, min_period, bench, replies)).await?)
}

async fn sheet(State(explorer): Shared, query: Parsed<SheetQuery>) -> Result<Reply, Failure> {
    let r = query?.r as u64;
    let name = format!("finding the sheet of r = {r}");
    Ok(explorer.work(name, move |bench, replies| lists::sheet(r, bench, replies)).await?)
}

async fn tables(State(explorer): Shared) -> Result<Reply, Failure> {
    Ok(explorer.look_up(|shelf, replies| lists::tables(shelf, &replies)).await?)
}

fn values<'de, D: Deserializer<'de>>(field: D) -> Result<Option<Values>, D::Error> {
    let choice = ValuesChoice::from_str(String::deserialize(field)?.trim(), true);
    choice.map(|choice| Some(choice.into())).map_err(|_| Error::custom("write outcome, depth or grundy"))
}

fn whole_number<'de, D: Deserializer<'de>>(field: D) -> Result<usize, D::Error> {
    String::deserialize(field)?.trim().parse().map_err(|_| Error::custom("write a whole number below 2^64"))
}
