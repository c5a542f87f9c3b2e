//! The code in a file from **Export my work**.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::code::decode;
use super::finding::{Found, NoBot, Wanted};
use super::{Code, Language};

const NEWEST_VERSION: u32 = 2;

#[derive(Deserialize)]
struct Export {
    version: u32,
    /// By `lesson/NAME`, `own/GAME` or `shared/HASH`, with `/python` after it for that language.
    code: BTreeMap<String, Work>,
}

#[derive(Deserialize)]
struct Work {
    bots: Vec<Bot>,
    /// The time of a pass, as the student's own browser saw it.
    best: Option<f64>,
    link: Option<Link>,
}

#[derive(Deserialize)]
struct Bot {
    name: String,
    code: String,
}

#[derive(Deserialize)]
struct Link {
    title: String,
}

pub fn find_bot(path: &str, bytes: &[u8], wanted: &Wanted) -> Result<Found, NoBot> {
    let export: Export = serde_json::from_str(&decode(bytes))
        .map_err(|error| NoBot::for_the_teacher(format!("{path} is damaged: {error}")))?;
    if export.version > NEWEST_VERSION {
        return Err(NoBot::for_the_teacher(format!("{path} needs a newer Botyard")));
    }
    let fitting = export.code.iter().filter_map(|(key, work)| {
        let (place, language) =
            key.strip_suffix("/python").map_or((&**key, Language::Js), |it| (it, Language::Python));
        let fits = match wanted.lesson {
            Some(lesson) => {
                place.eq_ignore_ascii_case(&format!("lesson/{}", lesson.name))
                    || work.link.as_ref().is_some_and(|link| link.title == lesson.title)
            }
            None => place == format!("own/{}", wanted.sport.name),
        };
        let is_asked_for = wanted.file.and_then(Language::of_file) == Some(language);
        work.bots.first().filter(|_| fits).map(|bot| ((work.best.is_some(), is_asked_for), language, bot))
    });
    let fitting = Vec::from_iter(fitting);
    // Of two attempts at a lesson, the one that passed is the one that the student means.
    let Some(&((_, is_asked_for), language, bot)) = fitting.iter().max_by_key(|(rank, ..)| *rank) else {
        let what = wanted
            .lesson
            .map_or("bot of its own for this game".into(), |it| format!("code for “{}”", it.title));
        return Err(NoBot::missing(format!("{path} has no {what}")));
    };
    if wanted.lesson.is_none() && fitting.len() > 1 && !is_asked_for {
        let why =
            format!("{path} has a bot in each language, and file = \"bot.py\" or \"bot.js\" would choose");
        return Err(NoBot::for_the_teacher(why));
    }
    Ok(Found {
        code: Code::of_handlers(language, &bot.code),
        source: format!("“{}” in {path}", bot.name),
        note: None,
    })
}
