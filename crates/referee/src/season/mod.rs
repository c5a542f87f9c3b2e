//! A season: the results of several tournaments, added up student by student.

mod report;
mod week;

use std::collections::BTreeMap;

use skillratings::weng_lin::WengLinRating;

use self::week::Week;
use crate::schedule::ResultFile;
use crate::tournament::{Files, Mistake, Section, ratings_after};

const VERSION: u32 = 1;
/// What a tournament is worth to an entrant that beats every rival in every game.
const POINTS_IN_A_WEEK: f64 = 100.0;

/// The table of a season so far.
#[non_exhaustive]
pub struct Season {
    pub title: String,
    /// The titles of the tournaments that have been played.
    pub weeks: Vec<String>,
    /// The files of those that have not.
    pub unplayed: Vec<String>,
    /// How many of a student's weeks count, if not all.
    pub best: Option<usize>,
    /// The best first.
    pub rows: Vec<SeasonRow>,
    /// Each earlier and later name that were taken for one student, though the file does not say so.
    pub renamed: Vec<[String; 2]>,
}

/// One student's line in the table.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SeasonRow {
    pub rank: usize,
    /// The one in the season's file, or else the latest.
    pub name: String,
    pub points: f64,
    /// `None` for a week that they missed.
    pub weeks: Vec<Option<f64>>,
    pub rating: f64,
    pub uncertainty: f64,
}

/// Which row each name and each id belongs to.
#[derive(Default)]
struct Register {
    by_name: BTreeMap<String, usize>,
    by_id: BTreeMap<String, usize>,
    /// The rows that the season's file names come first.
    named_rows: usize,
    rows: Vec<SeasonRow>,
    renamed: Vec<[String; 2]>,
}

/// Neither letter case, punctuation nor the order of the words tells two names apart.
fn plain(name: &str) -> String {
    let name = name.to_lowercase();
    let mut words = Vec::from_iter(name.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty()));
    words.sort_unstable();
    if words.is_empty() { name.clone() } else { words.join(" ") }
}

impl Season {
    /// `title` is for a file that has none.
    pub fn read(file: &str, title: &str, files: &dyn Files) -> Result<Self, Mistake> {
        let mut top = Section::parse(file)?;
        let title = top.version_and_title(VERSION, title)?;
        let listed =
            top.list("tournaments", |name| Ok((name.to_owned(), Week::find(name.trim(), files)?)))?;
        let (best, students) = (top.number("best", 1..=100)?, top.sections("student")?);
        top.finish("")?;
        let example = r#"a season needs a line such as tournaments = ["week2.toml", "week3.toml"]"#;
        let listed = listed.ok_or_else(|| top.mistake_at("tournaments", example))?;
        let unplayed =
            listed.iter().filter(|(_, week)| week.is_none()).map(|(name, _)| name.clone()).collect();
        let weeks = Vec::from_iter(listed.into_iter().filter_map(|(_, week)| week));
        if weeks.is_empty() {
            return Err(
                top.mistake_at("tournaments", "none of these has results yet: run botyard tournament first")
            );
        }
        let mut register = Register::default();
        students.into_iter().try_for_each(|student| register.add_named(student))?;
        for (number, week) in weeks.iter().enumerate() {
            register.enter(number, week).map_err(|what| top.mistake_at("student", what))?;
        }
        let rows = rank(register.rows, weeks.len(), best);
        Ok(Self {
            title,
            weeks: weeks.into_iter().map(|week| week.title).collect(),
            unplayed,
            best,
            rows,
            renamed: register.renamed,
        })
    }

    pub fn files(&self) -> Vec<ResultFile> {
        vec![
            ("season.csv".into(), report::csv(self).into()),
            ("season.html".into(), report::page(self).into()),
        ]
    }
}

impl Register {
    fn add_row(&mut self, name: &str) -> usize {
        let WengLinRating { rating, uncertainty } = WengLinRating::new();
        self.rows.push(SeasonRow {
            rank: 0,
            name: name.into(),
            points: 0.0,
            weeks: Vec::new(),
            rating,
            uncertainty,
        });
        self.rows.len() - 1
    }

    fn add_named(&mut self, mut section: Section) -> Result<(), Mistake> {
        let name = section.text("name", |name| Ok(name.trim().to_owned()))?;
        let others = section.list("also", |name| Ok(name.to_owned()))?.unwrap_or_default();
        section.finish("")?;
        let name = name.ok_or_else(|| section.mistake_at("name", "this student needs a name"))?;
        let row = self.add_row(&name);
        self.named_rows += 1;
        for name in [name].iter().chain(&others) {
            if self.by_name.insert(plain(name), row).is_some_and(|other| other != row) {
                return Err(section.mistake_at("name", format!("an earlier student is called {name:?} too")));
            }
        }
        Ok(())
    }

    fn enter(&mut self, number: usize, week: &Week) -> Result<(), String> {
        let mut row_of = BTreeMap::new();
        for entrant in &week.standings {
            let (name, id) = (&entrant.name, week.ids.get(&entrant.name));
            // Someone who has another id, or has already played this week, is a namesake.
            let is_other = |row: usize| id.is_some() && self.by_id.values().any(|&it| it == row);
            let has_played = |row: usize| self.rows[row].weeks.len() > number;
            let exact = self.rows.iter().position(|row| row.name == *name);
            let named = [exact, self.by_name.get(&plain(name)).copied()].into_iter().flatten();
            let mut known = id
                .and_then(|id| self.by_id.get(id))
                .copied()
                .into_iter()
                .chain(named.filter(|&it| !is_other(it)));
            let row = match known.find(|&row| !has_played(row) || row < self.named_rows) {
                Some(row) if has_played(row) => {
                    return Err(format!(
                        "{} has two entrants that are both {}",
                        week.title, self.rows[row].name
                    ));
                }
                Some(row) => row,
                None => self.add_row(name),
            };
            self.by_name.entry(plain(name)).or_insert(row);
            self.by_id.extend(id.map(|id| (id.clone(), row)));
            if row >= self.named_rows && self.rows[row].name != *name {
                self.renamed.push([std::mem::replace(&mut self.rows[row].name, name.clone()), name.clone()]);
            }
            self.rows[row].weeks.resize(number, None);
            self.rows[row].weeks.push(Some(POINTS_IN_A_WEEK * entrant.points / entrant.games.max(1.0)));
            row_of.insert(name, row);
        }
        for contest in week.contests() {
            let players =
                Vec::from_iter(contest.iter().filter_map(|it| Some((*row_of.get(&it.name)?, it.place))));
            let before = |row: &SeasonRow| WengLinRating { rating: row.rating, uncertainty: row.uncertainty };
            let after = ratings_after(players.iter().map(|&(row, place)| (before(&self.rows[row]), place)));
            for (&(row, _), WengLinRating { rating, uncertainty }) in players.iter().zip(after) {
                (self.rows[row].rating, self.rows[row].uncertainty) = (rating, uncertainty);
            }
        }
        Ok(())
    }
}

/// By the points as shown. Equal points share a rank, and are listed by rating.
fn rank(mut rows: Vec<SeasonRow>, weeks: usize, best: Option<usize>) -> Vec<SeasonRow> {
    rows.retain(|row| !row.weeks.is_empty());
    for row in &mut rows {
        row.weeks.resize(weeks, None);
        row.weeks.iter_mut().flatten().for_each(|points| *points = (*points * 10.0).round() / 10.0);
        let mut played = Vec::from_iter(row.weeks.iter().flatten().copied());
        played.sort_by(|a, b| b.total_cmp(a));
        row.points = (played.iter().take(best.unwrap_or(weeks)).sum::<f64>() * 10.0).round() / 10.0;
    }
    rows.sort_by(|a, b| b.points.total_cmp(&a.points).then(b.rating.total_cmp(&a.rating)));
    for index in 0..rows.len() {
        rows[index].rank = 1 + rows.iter().filter(|other| other.points > rows[index].points).count();
    }
    rows
}
