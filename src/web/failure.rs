//! Errors as HTTP responses.

use axum::Json;
use axum::extract::rejection::{JsonRejection, QueryRejection};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde_json::Value;
use veilkeep_engine::Error;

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
