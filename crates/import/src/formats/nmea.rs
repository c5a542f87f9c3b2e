//! NMEA 0183, as GPS receivers log it: the fixes of its RMC, GGA or GLL sentences.

use botyard_core::math::Vec2;
use nmea::sentences::rmc::RmcStatusOfFix;
use nmea::{Error, ParseResult};

use crate::Notes;
use crate::clean::earth;
use crate::message::Message;
use crate::report::count;
use crate::trace::{Path, Trace, Unit};

const KINDS: [&str; 3] = ["RMC", "GGA", "GLL"];
/// How many sentences may come before the first that has a position.
const MAX_LEADING: usize = 500;

/// Each sentence that gives a position, from after its `$`, with the index of its kind.
fn positions<'a>(sentences: impl Iterator<Item = &'a str>) -> impl Iterator<Item = (usize, &'a str)> {
    sentences.filter_map(|sentence| {
        let is_of = |kind: &&str| sentence.get(2..5).is_some_and(|it| it.eq_ignore_ascii_case(kind));
        let has_fields = sentence.get(5..6).is_some_and(|it| [",", ";", "\t"].contains(&it));
        Some((KINDS.iter().position(is_of).filter(|_| has_fields)?, sentence.split(['\n', '\r']).next()?))
    })
}

pub fn is_log(text: &str) -> bool {
    // GPX may quote the sentences that it was made from.
    !text.trim_start().starts_with(['<', '{'])
        && positions(text.split('$').skip(1).take(MAX_LEADING)).next().is_some()
}

pub fn read(text: &str, notes: &mut Notes) -> Result<Trace, Message> {
    let mut fixes: [Vec<Vec2>; 3] = Default::default();
    let (mut damaged, mut unfixed) = (0, 0);
    for (kind, sentence) in positions(text.split('$').skip(1)) {
        // As the receiver sent it, before any spreadsheet. The checksum shows whether that is so.
        match fix(&format!("${}", sentence.to_ascii_uppercase().replace([';', '\t'], ","))) {
            Ok(Some(place)) => fixes[kind].push(place),
            Ok(None) => unfixed += 1,
            Err(_) => damaged += 1,
        }
    }
    // A receiver gives each fix in several kinds of sentence.
    let (kind, points) =
        KINDS.into_iter().zip(fixes).rev().max_by_key(|(_, it)| it.len()).unwrap_or_default();
    let causes = [(unfixed, "without a fix"), (damaged, "with a wrong or missing checksum or field")];
    let causes = causes
        .into_iter()
        .filter(|it| it.0 > 0)
        .map(|(number, cause)| format!("{} {cause}", count(number, "sentence")));
    let skipped = Vec::from_iter(causes).join(", and ");
    if points.len() < 3 {
        return Err(format!(
            "the NMEA log has only {}. {}",
            count(points.len(), "position"),
            if skipped.is_empty() { "A loop needs three".into() } else { format!("It has {skipped}") }
        )
        .into());
    }
    notes.read(format!("An NMEA log with {} in {kind} sentences.", count(points.len(), "position")));
    if !skipped.is_empty() {
        notes.changed(format!("Skipped {skipped}."));
    }
    Ok(Trace::new(vec![Path { points, ..Path::default() }], Unit::Degrees))
}

fn fix(sentence: &str) -> Result<Option<Vec2>, Error<'_>> {
    let (is_valid, longitude, latitude) = match nmea::parse_str(sentence)? {
        ParseResult::RMC(it) => (it.status_of_fix != RmcStatusOfFix::Invalid, it.lon, it.lat),
        ParseResult::GGA(it) => (
            it.fix_type.is_some_and(|kind| kind != nmea::sentences::FixType::Invalid),
            it.longitude,
            it.latitude,
        ),
        ParseResult::GLL(it) => (it.valid, it.longitude, it.latitude),
        _ => return Ok(None),
    };
    Ok(longitude.zip(latitude).map(Vec2::from).filter(|place| is_valid && earth::is_place(*place)))
}
