//! From a request to its response: the path, the query, the status and the headers.

use std::{fmt::Display, str::FromStr};

use chomp_tablebase::{ErrorKind, Result, escape_controls};
use clap::ValueEnum;
use hyper::{Method, Request, Response, StatusCode, body::Incoming, header, http::HeaderValue};
use serde_json::json;

use super::{Explorer, hosts::Hosts, page};
use crate::{options::ValuesChoice, output, refusal};

const JSON: &str = "application/json";
/// The page runs its own files and no others. It turns a drawing into a picture through a blob.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; \
                      connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub struct Routes {
    pub hosts: Hosts,
    pub explorer: Explorer,
}

impl Routes {
    pub async fn respond(&self, request: Request<Incoming>) -> Response<String> {
        let (path, query) = (request.uri().path(), Query(request.uri().query().unwrap_or_default()));
        if !request.headers().get(header::HOST).is_some_and(|host| self.hosts.allow(host.as_bytes())) {
            let why = "the Host header is foreign; use the server's address, or give its name to --host";
            return failure(StatusCode::FORBIDDEN, why);
        }
        if ![Method::GET, Method::HEAD].contains(request.method()) {
            return failure(StatusCode::METHOD_NOT_ALLOWED, "the server answers GET and HEAD only");
        }
        if let Some((media_type, text)) = page::file(path) {
            return response(StatusCode::OK, media_type, text.to_owned());
        }
        match self.api(path, query).await {
            Ok(Some(answer)) => response(StatusCode::OK, JSON, answer),
            Ok(None) => failure(StatusCode::NOT_FOUND, "there is no such route"),
            Err(error) => failure(status(error.kind()), &output::describe(&error)),
        }
    }

    async fn api(&self, path: &str, query: Query<'_>) -> Result<Option<String>> {
        let explorer = &self.explorer;
        let answer = match path {
            "/api/probe" => {
                let values = query.optional("values", |text| {
                    ValuesChoice::from_str(text, true).map_err(|_| "write outcome, depth or grundy")
                })?;
                explorer.probe(query.text("position")?, values.map(Into::into)).await
            }
            "/api/position" => explorer.position(query.text("position")?).await,
            "/api/openings" => explorer.openings(&query.text("board")?).await,
            "/api/periods" => {
                let least = query.optional("min_period", whole_number)?.unwrap_or(0);
                explorer.periods(query.text("board")?.parse()?, least).await
            }
            "/api/sheet" => explorer.sheet(query.optional("r", whole_number)?.ok_or_else(|| missing("r"))?).await,
            "/api/tables" => explorer.tables().await,
            _ => return Ok(None),
        };
        answer.map(Some)
    }
}

struct Query<'a>(&'a str);

impl Query<'_> {
    fn text(&self, name: &str) -> Result<String> {
        let mut pairs = form_urlencoded::parse(self.0.as_bytes());
        pairs.find(|pair| pair.0 == name).map(|pair| pair.1.into_owned()).ok_or_else(|| missing(name))
    }

    fn optional<T, E: Display>(&self, name: &str, parse: impl Fn(&str) -> Result<T, E>) -> Result<Option<T>> {
        let parsed = self.text(name).ok().map(|text| parse(text.trim())).transpose();
        parsed.map_err(|why| refusal::input(format!("cannot read `{name}`: {why}")))
    }
}

fn whole_number<T: FromStr>(text: &str) -> Result<T, &'static str> {
    text.parse().map_err(|_| "write a whole number below 2^64")
}

fn missing(name: &str) -> chomp_tablebase::Error {
    refusal::input(format!("the query has no `{name}`"))
}

fn status(kind: ErrorKind) -> StatusCode {
    match kind {
        ErrorKind::Input => StatusCode::BAD_REQUEST,
        ErrorKind::NotCovered | ErrorKind::Limit => StatusCode::UNPROCESSABLE_ENTITY,
        _ => StatusCode::INTERNAL_SERVER_ERROR,
    }
}

fn failure(status: StatusCode, why: &str) -> Response<String> {
    response(status, JSON, json!({"error": escape_controls(why)}).to_string())
}

fn response(status: StatusCode, media_type: &'static str, body: String) -> Response<String> {
    let mut response = Response::new(body);
    *response.status_mut() = status;
    let headers = [
        (header::CONTENT_TYPE, media_type),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        // The next server on this port may have other tables, and another page.
        (header::CACHE_CONTROL, "no-store"),
        (header::ALLOW, "GET, HEAD"),
    ];
    response.headers_mut().extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}
