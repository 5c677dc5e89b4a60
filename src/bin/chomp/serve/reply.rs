//! Replies in JSON. Each counts against the memory budget from when it is made until its client has taken it.

use std::{io, sync::Arc};

use axum::{
    body::Bytes,
    extract::rejection::QueryRejection,
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use bytesize::ByteSize;
use chomp_tablebase::{Error, ErrorKind, Result};
use serde::{Serialize, Serializer, ser::SerializeSeq};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::{json, output, refusal};

const JSON: [(header::HeaderName, &str); 1] = [(header::CONTENT_TYPE, "application/json")];
/// The unit of the budget. The first of each reply is free, since the socket takes that much at once. So clients
/// that never read cannot hold up small replies.
const CHUNK: usize = 64 << 10;

/// The share of the memory that is for replies.
#[derive(Clone)]
pub struct Replies {
    chunks: Arc<Semaphore>,
    bytes: u64,
}

pub struct Reply {
    json: Vec<u8>,
    held: Vec<OwnedSemaphorePermit>,
    replies: Replies,
}

pub struct Failure(StatusCode, String);

#[derive(Serialize)]
pub struct ErrorJson {
    pub error: String,
}

impl Replies {
    pub fn new(bytes: u64) -> Self {
        Self { chunks: Arc::new(Semaphore::new((bytes / CHUNK as u64) as usize)), bytes }
    }

    pub fn object(&self, object: &impl Serialize) -> Result<Reply> {
        let mut reply = self.empty();
        serde_json::to_writer(&mut reply, object).map_err(no_room)?;
        Ok(reply)
    }

    /// The list of all that `fill` adds.
    pub fn list<T: Serialize>(
        &self,
        fill: impl FnOnce(&mut (dyn FnMut(T) -> Result<()> + Send)) -> Result<()>,
    ) -> Result<Reply> {
        let mut serializer = serde_json::Serializer::new(self.empty());
        let mut list = serializer.serialize_seq(None).map_err(no_room)?;
        fill(&mut |item| list.serialize_element(&item).map_err(no_room))?;
        list.end().map_err(no_room)?;
        Ok(serializer.into_inner())
    }

    fn empty(&self) -> Reply {
        Reply { json: Vec::new(), held: Vec::new(), replies: self.clone() }
    }
}

fn no_room(error: serde_json::Error) -> Error {
    refusal::limit(io::Error::from(error).to_string())
}

impl Reply {
    fn grow(&mut self) -> io::Result<()> {
        let chunk = self.replies.chunks.clone().try_acquire_owned().map_err(|_| {
            let limit = ByteSize(self.replies.bytes);
            let is_shared = ((self.held.len() + 1) * CHUNK) as u64 <= self.replies.bytes;
            let others = if is_shared { ", with those that other clients have not yet taken" } else { "" };
            io::Error::other(format!("this reply is over the limit of {limit}{others}; more --memory raises that"))
        })?;
        self.held.push(chunk);
        Ok(())
    }
}

impl io::Write for Reply {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        while self.json.len() + bytes.len() > (self.held.len() + 1) * CHUNK {
            self.grow()?;
        }
        self.json.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl AsRef<[u8]> for Reply {
    fn as_ref(&self) -> &[u8] {
        &self.json
    }
}

impl IntoResponse for Reply {
    fn into_response(self) -> Response {
        (JSON, Bytes::from_owner(self)).into_response()
    }
}

impl Failure {
    pub fn new(status: StatusCode, why: &str) -> Self {
        Self(status, output::plain(why))
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match error.kind() {
            ErrorKind::Input => StatusCode::BAD_REQUEST,
            ErrorKind::NotCovered | ErrorKind::Limit => StatusCode::UNPROCESSABLE_ENTITY,
            _ => StatusCode::INTERNAL_SERVER_ERROR,
        };
        Self::new(status, &output::describe(&error))
    }
}

impl From<QueryRejection> for Failure {
    fn from(rejection: QueryRejection) -> Self {
        let cause = std::error::Error::source(&rejection).map_or(rejection.body_text(), ToString::to_string);
        Self::new(StatusCode::BAD_REQUEST, &format!("cannot read the query: {cause}"))
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        (self.0, JSON, json::text(&ErrorJson { error: self.1 })).into_response()
    }
}
