//! The routes by which a page on the bridge's machine lists, keeps and removes tracks.

use anyhow::Result;
use axum::extract::{DefaultBodyLimit, Path, Request, State};
use axum::http::{Method, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Json, Router};
use botyard_core::race::track::recipe::Recipe;
use botyard_core::race::track::{MAX_FILE_BYTES, Track};

use super::accept::Machine;
use super::guard;
use crate::tracks::Shelf;

pub fn router(shelf: Shelf) -> Router {
    Router::new()
        .route("/tracks", get(list).post(keep))
        .route("/tracks/{id}", get(read).delete(remove))
        .route_layer(middleware::from_fn(admit))
        .layer(DefaultBodyLimit::max(MAX_FILE_BYTES))
        .with_state(shelf)
}

async fn admit(Extension(Machine(machine)): Extension<Machine>, request: Request, next: Next) -> Response {
    let local =
        machine.map_or(Ok(()), |_| Err("Only a page on the bridge's own machine may use its tracks.\n"));
    match local.and(guard::check_page(request.headers(), request.method() != Method::GET)) {
        Ok(()) => {
            let headers = [(header::CACHE_CONTROL, "no-store"), (header::X_CONTENT_TYPE_OPTIONS, "nosniff")];
            (headers, next.run(request).await).into_response()
        }
        Err(refusal) => (StatusCode::FORBIDDEN, refusal).into_response(),
    }
}

async fn list(State(shelf): State<Shelf>) -> Response {
    answer(move || shelf.ids().map(Json)).await
}

async fn read(State(shelf): State<Shelf>, Path(id): Path<String>) -> Response {
    answer(move || shelf.read(&id)).await
}

async fn keep(State(shelf): State<Shelf>, json: String) -> Response {
    answer(move || {
        let track = Track::from_json(&json).map_err(anyhow::Error::msg)?;
        shelf.keep(&track, Recipe::in_file(&json, &track).as_ref())
    })
    .await
}

async fn remove(State(shelf): State<Shelf>, Path(id): Path<String>) -> Response {
    answer(move || shelf.remove(&id)).await
}

/// On another thread, since this one relays the race.
async fn answer<T: IntoResponse + Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Response {
    let done = tokio::task::spawn_blocking(work).await.unwrap_or_else(|panic| Err(panic.into()));
    done.map_err(|error| (StatusCode::UNPROCESSABLE_ENTITY, format!("{error:#}"))).into_response()
}
