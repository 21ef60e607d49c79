//! Errors as HTTP responses.

use axum::Json;
use axum::extract::rejection::{JsonRejection, QueryRejection};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde_json::Value;
use veilkeep_engine::Error;

use super::seats::Role;
use crate::output::error_json;

#[derive(Debug)]
pub struct Failure(StatusCode, Error);

pub type Answer<T> = Result<T, Failure>;

impl Failure {
    pub fn new(status: StatusCode, message: impl Into<String>) -> Self {
        Self(status, Error::Input(message.into()))
    }

    pub fn forbidden(message: &str) -> Self {
        Self::new(StatusCode::FORBIDDEN, message)
    }

    /// A refusal whose reason is a secret.
    pub fn held_up() -> Self {
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, "That cannot be done just now. Ask the GM.")
    }

    /// An error of the real table, which only the GM may read.
    pub fn for_seat(role: &Role, error: Error) -> Self {
        match error {
            _ if *role == Role::Gm => error.into(),
            Error::Storage(_) => Error::Storage("The move could not be saved. Tell the GM.".into()).into(),
            _ => Self::held_up(),
        }
    }

    /// What goes under `error`. `plain` is the message without its advice on what to type.
    pub fn json(&self) -> Value {
        let mut json = error_json(&self.1, None)["error"].take();
        json["waivable"] = matches!(&self.1, Error::Refused(refusal) if refusal.waivable).into();
        if let Error::Refused(refusal) = &self.1 {
            json["plain"] = without_commands(&refusal.message).into();
        }
        json
    }
}

pub fn without_commands(message: &str) -> String {
    let mut sentences = message.split_inclusive(". ");
    let first = sentences.next().unwrap_or_default();
    let first =
        first.split_once(": `").or(first.split_once(": add `")).map_or(first.into(), |(said, _)| format!("{said}. "));
    (first + &sentences.filter(|sentence| !sentence.contains('`')).collect::<String>()).trim_end().into()
}

/// Makes a failure that the router or an extractor has worded, such as a wrong method, JSON like the rest.
pub async fn as_json(response: Response) -> Response {
    let is_json = response.headers().get(header::CONTENT_TYPE).is_some_and(|kind| kind == "application/json");
    if is_json || response.status().as_u16() < 400 {
        return response;
    }
    let (status, said) = (response.status(), axum::body::to_bytes(response.into_body(), 4096).await);
    let said = said.ok().filter(|said| !said.is_empty());
    Failure::new(status, said.map_or(status.to_string(), |said| String::from_utf8_lossy(&said).into())).into_response()
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::Refused(_) => StatusCode::UNPROCESSABLE_ENTITY,
            Error::Input(_) | Error::Scene(_) => StatusCode::BAD_REQUEST,
            Error::Storage(_) => StatusCode::INTERNAL_SERVER_ERROR,
        };
        Self(status, error)
    }
}

impl From<JsonRejection> for Failure {
    fn from(rejection: JsonRejection) -> Self {
        // 422 is kept for a rule's "no".
        let status = Some(rejection.status()).filter(|&status| status != StatusCode::UNPROCESSABLE_ENTITY);
        Self::new(status.unwrap_or(StatusCode::BAD_REQUEST), rejection.body_text())
    }
}

impl From<QueryRejection> for Failure {
    fn from(rejection: QueryRejection) -> Self {
        Self::new(rejection.status(), rejection.body_text())
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        (self.0, Json(serde_json::json!({ "error": self.json() }))).into_response()
    }
}

#[test]
fn advice_on_what_to_type_is_left_out() {
    assert_eq!(without_commands("Aki has acted. `end round` starts the next."), "Aki has acted.");
    assert_eq!(without_commands("A Check is owed by Imp: `imp resists`. Wait."), "A Check is owed by Imp. Wait.");
    assert_eq!(without_commands("`erode` costs 3."), "`erode` costs 3.");
}
