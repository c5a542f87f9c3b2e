//! What the time bar and the debugger's tabs show, worded and formatted.

use std::collections::VecDeque;

use botyard_core::replay::Player;
use botyard_core::sorting::SharedSort;
use serde::Serialize;
use tsify::Tsify;

use super::actions::SPEEDS;
use super::{Debuggable, Debugger, FeedLine, Held, Moment, Shown};

const LINES_SHOWN: usize = 60;

/// What the time bar shows.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct TimePanel {
    mode: Mode,
    /// What is on show, unless that is the live game in play, and a remark on it.
    banner: Option<(String, String)>,
    paused: bool,
    speed: f64,
    speeds: Vec<(f64, String)>,
    /// The first tick, the one on show and the last, unless there is no timeline.
    ticks: Option<(u64, u64, u64)>,
    clock: String,
    moment: String,
    drawings: Shown,
    #[tsify(type = "number | undefined")]
    focus: Option<Player>,
    #[tsify(type = "[number, string][]")]
    players: Vec<(Player, String)>,
    /// The player that a branch took over.
    #[tsify(type = "number | undefined")]
    taken_over: Option<Player>,
}

/// What the page is showing: the live game, its past, a replay file or a branch.
#[derive(Clone, Copy, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    Live,
    Past,
    File,
    Branch,
}

/// What the wire inspector shows.
#[derive(Serialize, Tsify)]
pub struct WirePanel {
    /// Each bot's id and name.
    bots: Vec<(u64, String)>,
    bot: Option<u64>,
    findings: Vec<WireRow>,
    messages: Vec<WireRow>,
}

/// One message or finding in the wire inspector.
#[derive(Serialize, Tsify)]
pub struct WireRow {
    /// Which way it went and when, or how often it happened.
    lead: String,
    /// Each verdict, with its reason.
    notes: Vec<(String, String)>,
    text: String,
}

impl<G: Debuggable> Debugger<G> {
    pub fn time_panel(&self) -> TimePanel {
        let ((paused, speed), (first, last), tick) = (self.clock(), self.span(), self.tick());
        let time = |ticks: u64| {
            let seconds = ticks / G::TICK_RATE_HZ;
            format!("{}:{:02}", seconds / 60, seconds % 60)
        };
        let shown = self.state().map_or(0, G::tick_in);
        let (mode, clock) = match &self.held {
            _ if self.is_live() => (Mode::Live, time(last - first)),
            _ if self.is_branch() => (Mode::Branch, format!("+{}", time(shown - tick))),
            Some(Held { file, .. }) => {
                let mode = if file.is_some() { Mode::File } else { Mode::Past };
                (mode, format!("{} / {}", time(tick - first), time(last - first)))
            }
            None => (Mode::Past, format!("−{}", time(last - tick))),
        };
        let mut speeds = Vec::from_iter(SPEEDS.into_iter().chain(self.odd_speed.filter(|_| self.is_live())));
        speeds.shared_sort_by(f64::total_cmp);
        let name = |speed: f64| if speed.is_finite() { format!("{speed}×") } else { "Max".into() };
        TimePanel {
            mode,
            banner: self.banner(),
            paused,
            speed,
            speeds: speeds.into_iter().map(|speed| (speed, name(speed))).collect(),
            ticks: self.timeline().map(|_| (first, tick, last)),
            clock,
            moment: match self.playback() {
                Some(_) if self.is_branch() => "on the branch".into(),
                Some(playback) => playback.moment(),
                None => "too fast to rewind".into(),
            },
            drawings: self.drawings,
            focus: self.focus,
            players: self.players(),
            taken_over: self.review.as_ref().and_then(|review| Some(review.open_branch.as_ref()?.player)),
        }
    }

    /// On a branch, this is where it left the timeline.
    fn playback(&self) -> Option<&G> {
        let Some(review) = &self.review else { return Some(self.timeline()?.head()) };
        Some(review.open_branch.as_ref().map_or(&review.cursor.state, |branch| &branch.start))
    }

    pub(super) fn players(&self) -> Vec<(Player, String)> {
        self.playback().map(G::players).unwrap_or_default()
    }

    fn banner(&self) -> Option<(String, String)> {
        let Some(review) = &self.review else {
            return self.pace.paused.then(|| ("Paused".into(), "Bots wait, and no time limit runs.".into()));
        };
        let live =
            if self.pace.paused { "The live game is paused." } else { "This does not pause the live game." };
        Some(match (&review.open_branch, self.held.as_ref().and_then(|held| held.file.as_ref())) {
            (Some(open_branch), _) if open_branch.awaits_input => {
                ("Your branch".into(), "It starts when you do.".into())
            }
            (Some(_), _) => ("Your branch".into(), "Only this page sees it, and it sets no record.".into()),
            (None, Some((name, caveat))) => (format!("Replay: {name}"), caveat.clone()),
            (None, None) => ("Looking back".into(), live.into()),
        })
    }

    /// The events up to the review's tick, newest first.
    pub fn lines(&self) -> Vec<FeedLine> {
        let (Some(review), Some(timeline)) = (&self.review, self.timeline()) else { return Vec::new() };
        let latest = |lines: &VecDeque<(u64, G::Line)>| {
            let past = lines.iter().rev().filter(|line| line.0 <= self.tick());
            Vec::from_iter(past.take(LINES_SHOWN).map(|(_, line)| G::describe(line)))
        };
        let mut past = latest(timeline.lines());
        for remark in latest(timeline.remarks()).into_iter().rev() {
            if past.iter().all(|line| (line.cue.tick, &line.text) != (remark.cue.tick, &remark.text)) {
                past.insert(past.partition_point(|line| line.cue.tick > remark.cue.tick), remark);
            }
        }
        // The timeline has none of the branch, so its lines lead back to where it began.
        let branched =
            review.open_branch.iter().flat_map(|branch| &branch.lines).rev().map(G::describe).map(|line| {
                FeedLine { cue: Moment { tick: self.tick(), incident: false, ..line.cue }, ..line }
            });
        branched.chain(past).take(LINES_SHOWN).collect()
    }

    pub fn wire_panel(&self) -> WirePanel {
        let report = &self.wire;
        let note = |note: &botyard_core::console::Note| (format!("{:?}", note.verdict), note.why.clone());
        let bots = report
            .bots
            .iter()
            .map(|(bot, name, open)| (bot.0, format!("{name}{}", if *open { "" } else { " (closed)" })));
        let findings = report.findings.iter().map(|finding| WireRow {
            lead: format!("{}×, last at tick {}", finding.count, finding.tick),
            notes: vec![note(&finding.note)],
            text: finding.example.clone(),
        });
        let messages = report.messages.iter().map(|message| WireRow {
            lead: format!("{} {}", if message.from_bot { "sent" } else { "got" }, message.tick),
            notes: message.notes.iter().map(note).collect(),
            text: message.text.clone(),
        });
        WirePanel {
            bots: bots.collect(),
            bot: report.bot.map(|bot| bot.0),
            findings: findings.collect(),
            messages: messages.collect(),
        }
    }
}
