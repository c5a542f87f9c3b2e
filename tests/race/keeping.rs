//! The ids and the names of kept tracks.

use botyard_core::race::track::keeping::{KeptTrack, Placing, place};
use botyard_core::race::track::{MAX_NAME_CHARS, Track, TrackFile, circuits};
use proptest::prelude::*;

use crate::support::*;

/// Each width is another road.
fn named(name: &str, half_width: u8) -> Track {
    let file = TrackFile { name: name.into(), half_width: half_width.into(), ..stadium(&[]).file().clone() };
    file.try_into().unwrap()
}

fn keep(kept: &mut Vec<KeptTrack>, track: &Track, own_id: Option<&str>) -> Placing {
    let placing = place(track, own_id, kept);
    if !placing.is_known {
        kept.retain(|other| other.id != placing.kept.id);
        kept.push(placing.kept.clone());
    }
    placing
}

#[test]
fn a_name_that_is_taken_in_any_letter_case_gets_the_next_number() {
    let mut kept = Vec::new();
    let names = [
        ("Suzuka", "Suzuka"),
        ("suzuka", "suzuka 2"),
        ("Suzuka 2", "Suzuka 3"),
        ("Monza 1966", "Monza 1966"),
        ("Monza 1966", "Monza 1966 2"),
        ("Figure Eight", "Figure Eight 2"),
    ];
    for (width, (given, placed)) in (3..).zip(names) {
        assert_eq!(keep(&mut kept, &named(given, width), None).kept.track.name(), placed);
    }
}

#[test]
fn the_same_road_under_its_name_or_its_files_name_is_kept_once() {
    let mut kept = Vec::new();
    [5, 6].into_iter().for_each(|width| _ = keep(&mut kept, &named("Zoë's ring", width), None));
    for (name, width, known_as) in [("zoë-s-ring", 5, "Zoë's ring"), ("Zoë's ring", 6, "Zoë's ring 2")] {
        let placing = place(&named(name, width), None, &kept);
        assert_eq!((placing.is_known, placing.kept.track.name()), (true, known_as));
    }
    assert!(place(&circuits::ALL[1].track(), None, &kept).is_known);
}

#[test]
fn a_track_keeps_its_id_through_changes_and_its_first_state_is_then_another_track() {
    let mut kept = Vec::new();
    let id = keep(&mut kept, &named("Ring", 5), None).kept.id;
    for changed in [named("RING", 5), named("Loop", 6)] {
        let placed = keep(&mut kept, &changed, Some(&id)).kept;
        assert_eq!((&placed.id, &placed.track, kept.len()), (&id, &changed, 1));
    }
    assert_ne!(keep(&mut kept, &named("Ring", 5), None).kept.id, id);
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn no_new_track_takes_the_id_or_the_name_of_another(
        tracks in prop::collection::vec(("(?i:a|oval)( [1-3]){0,2}|x{200}", 3..6_u8), 1..8),
    ) {
        let mut kept = Vec::new();
        for (name, width) in tracks {
            let Placing { kept: new, is_known, .. } = place(&named(&name, width), None, &kept);
            let name = new.track.name().to_lowercase();
            let clashes = kept.iter().any(|it: &KeptTrack| it.id == new.id || it.track.name().to_lowercase() == name);
            prop_assert_eq!(clashes, is_known);
            prop_assert!(new.track.half_width() == f64::from(width) && name.len() <= MAX_NAME_CHARS);
            kept.push(new);
        }
    }
}
