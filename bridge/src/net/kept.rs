//! The routes by which a page on the bridge's machine lists, keeps and removes tracks and replays.

use anyhow::Result;
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Path, Request};
use axum::http::{Method, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Json, Router};
use botyard_core::race::track::keeping::KeptTrack;
use botyard_core::race::track::recipe::Recipe;
use botyard_core::race::track::{MAX_FILE_BYTES, Track};
use botyard_core::replay;

use super::accept::Machine;
use super::guard;
use crate::replays::Folder;
use crate::tracks::KeptTracks;

pub fn router(kept: KeptTracks, folder: Folder) -> Router {
    tracks(kept).merge(replays(folder)).route_layer(middleware::from_fn(admit))
}

fn tracks(kept: KeptTracks) -> Router {
    type Own = Extension<KeptTracks>;
    let list = |kept: Own| answer(move || kept.ids().map(Json));
    let read = |kept: Own, Path(id): Path<String>| answer(move || kept.read(&id));
    let remove = |kept: Own, Path(id): Path<String>| answer(move || kept.remove(&id));
    let open = |json: &str| -> Result<_> {
        let track = Track::from_json(json).map_err(anyhow::Error::msg)?;
        Ok((Recipe::in_file(json, &track), track))
    };
    let keep = move |kept: Own, json: String| {
        answer(move || open(&json).and_then(|(recipe, track)| Ok(kept.keep(&track, recipe.as_ref())?.id)))
    };
    let write = move |kept: Own, Path(id): Path<String>, json: String| {
        answer(move || {
            open(&json).and_then(|(recipe, track)| kept.write(&KeptTrack { id, track }, recipe.as_ref()))
        })
    };
    Router::new()
        .route("/tracks", get(list).post(keep))
        .route("/tracks/{id}", get(read).put(write).delete(remove))
        .layer((DefaultBodyLimit::max(MAX_FILE_BYTES), Extension(kept)))
}

fn replays(folder: Folder) -> Router {
    type Own = Extension<Folder>;
    let list = |folder: Own| answer(move || folder.list().map(Json));
    let read = |folder: Own, Path(name): Path<String>| answer(move || folder.read(&name));
    let remove = |folder: Own, Path(name): Path<String>| answer(move || folder.remove(&name));
    let keep = |folder: Own, bytes: Bytes| answer(move || folder.keep(&bytes));
    Router::new()
        .route("/replays", get(list).post(keep))
        .route("/replays/{name}", get(read).delete(remove))
        .layer((DefaultBodyLimit::max(replay::file::MAX_BYTES), Extension(folder)))
}

async fn admit(Extension(Machine(machine)): Extension<Machine>, request: Request, next: Next) -> Response {
    let local =
        machine.map_or(Ok(()), |_| Err("Only a page on the bridge's own machine may use its files.\n"));
    match local.and(guard::check_page(request.headers(), request.method() != Method::GET)) {
        Ok(()) => {
            let headers = [(header::CACHE_CONTROL, "no-store"), (header::X_CONTENT_TYPE_OPTIONS, "nosniff")];
            (headers, next.run(request).await).into_response()
        }
        Err(refusal) => (StatusCode::FORBIDDEN, refusal).into_response(),
    }
}

/// On another thread, since this one relays the race.
async fn answer<T: IntoResponse + Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Response {
    let done = tokio::task::spawn_blocking(work).await.unwrap_or_else(|panic| Err(panic.into()));
    done.map_err(|error| (StatusCode::UNPROCESSABLE_ENTITY, format!("{error:#}"))).into_response()
}
