//! Where a track goes among the kept ones: under which id, and by which name.

use super::{MAX_NAME_CHARS, Track, TrackFile, circuits};

/// Leaves room for a number after a name.
const MAX_NUMBERED_CHARS: usize = MAX_NAME_CHARS - 10;

/// A track in somebody's collection.
#[derive(Clone, Debug)]
pub struct KeptTrack {
    /// It is chosen when the track is first kept, and stays the same when the track is renamed or edited.
    pub id: String,
    pub track: Track,
}

/// What keeping a track comes to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Placing {
    /// Its name differs from every other's, in more than letter case.
    pub kept: KeptTrack,
    /// Whether the same track is there already, kept or built in, so that nothing needs to be written.
    pub is_known: bool,
}

/// `own_id` is the id of the kept track that this one is a new state of, and takes the place of.
pub fn place(track: &Track, own_id: Option<&str>, kept: &[KeptTrack]) -> Placing {
    let built_in = Vec::from_iter(
        circuits::ALL.iter().map(|it| KeptTrack { id: it.track().id(), track: (*it.track()).clone() }),
    );
    let others = || kept.iter().chain(&built_in).filter(|other| Some(&*other.id) != own_id);
    let is_taken = |name: &str| {
        circuits::named(name).is_some()
            || others().any(|other| other.track.name().to_lowercase() == name.to_lowercase())
    };
    let road = track.fingerprint();
    let same_road = Vec::from_iter(others().filter(|other| {
        // A table has no grid, so it matches any.
        let grid = &track.file.grid_slots;
        other.track.fingerprint() == road && (grid.is_empty() || *grid == other.track.file.grid_slots)
    }));

    for name in numbered_names(track.name(), is_taken) {
        let track = track.renamed(&name).expect("a numbered name is within the limit");
        // An exported table has its name in its file's name alone.
        let twin =
            same_road.iter().find(|other| own_id.is_none() && other.track.file_stem() == track.file_stem());
        if let Some(&twin) = twin {
            return Placing { kept: twin.clone(), is_known: true };
        } else if !is_taken(&name) {
            let id = own_id.map_or_else(|| unused_id(&track, kept), Into::into);
            return Placing { kept: KeptTrack { id, track }, is_known: false };
        }
    }
    unreachable!("there are more numbers than tracks")
}

/// The name itself, and then "Name 2" and so on. After "Name 2" comes "Name 3", but "Monza 1966" keeps its year.
fn numbered_names(name: &str, is_taken: impl Fn(&str) -> bool) -> impl Iterator<Item = String> {
    let numbered =
        name.rsplit_once(' ').filter(|(base, number)| number.parse::<u32>().is_ok() && is_taken(base));
    let base = String::from_iter(numbered.map_or(name, |(base, _)| base).chars().take(MAX_NUMBERED_CHARS));
    std::iter::once(name.to_string()).chain((2..).map(move |number| format!("{base} {number}")))
}

fn unused_id(track: &Track, kept: &[KeptTrack]) -> String {
    let mut ids = std::iter::once(track.id()).chain((2..).map(|number| format!("{}-{number}", track.id())));
    ids.find(|id| kept.iter().all(|other| other.id != *id)).expect("there are more numbers than tracks")
}

impl Track {
    pub fn renamed(&self, name: &str) -> Result<Self, String> {
        Self::try_from(TrackFile { name: name.into(), ..self.file.clone() })?
            .with_obstacles(self.obstacles.clone())
    }
}
