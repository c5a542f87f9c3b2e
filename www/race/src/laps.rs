//! Two laps from the timeline: a ghost to race against, and another to compare with it by distance.

use std::sync::Arc;

use botyard_core::race::feed::{CarFrame, Line, lap_time};
use botyard_core::race::ghost::{LapTrace, Sample};
use botyard_core::race::model::CarModel;
use botyard_core::race::settings::Setup;
use botyard_core::race::track::Track;
use botyard_core::race::venue::RacePlayback;
use botyard_core::race::{CarId, Tick, seconds};
use botyard_core::replay::Timeline;
use botyard_core::sorting::SharedSort;
use serde::Serialize;
use tsify::Tsify;

use crate::ideal::IdealLap;
use botyard_web::chart::{self, Chart};
use botyard_web::surface::Surface;
use botyard_web::theme::Themed;

/// Of the ghost, and of the lap that is compared with it.
pub const COLOURS: [&str; 2] = ["#dcb0ff", "#3ddc97"];
const ON_PANEL: [Themed; 2] = [Themed(COLOURS[0], "#7627bb"), Themed(COLOURS[1], "#08734a")];
const RULES: [(&str, &str); 4] = [
    ("fastest", "The fastest lap"),
    ("best", "The chosen car's best lap"),
    ("last", "The chosen car's last lap"),
    ("ideal", "The ideal lap"),
];
/// The menus list this many of the fastest laps, and as many of the newest.
const LISTED: usize = 15;
const CHART_POINTS: u32 = 300;

/// The two laps that the visitor has picked.
pub struct Laps {
    pub shows_ghost: bool,
    /// Whether the comparison is on show.
    pub open: bool,
    slots: [Slot; 2],
    car: CarModel,
}

struct Slot {
    /// One of the rules, or one lap's key.
    pick: String,
    /// It outlasts its timeline, so that a lap from a replay can be raced live.
    lap: Option<Lap>,
}

struct Lap {
    key: String,
    name: String,
    trace: LapTrace,
}

/// What the tab for comparing laps shows.
#[derive(Serialize, Tsify)]
pub struct LapsPanel {
    /// Each with its key.
    choices: Vec<(String, String)>,
    /// Each menu's key, and the lap that this gives.
    picks: Vec<(String, Option<String>)>,
    length: Option<String>,
    /// In which corners the second lap loses most.
    losses: Option<String>,
}

fn key(line: &Line) -> String {
    format!("{}:{}:{}", line.car.unwrap_or(0), line.tick, line.lap.unwrap_or(0))
}

/// Those that are on the timeline from their start, oldest first.
fn whole_laps(timeline: &Timeline<RacePlayback>) -> impl DoubleEndedIterator<Item = &Line> {
    let lines = timeline.lines().iter().map(|(_, line)| line);
    lines.filter(|line| line.lap.is_some_and(|ticks| line.tick >= timeline.first_tick() + ticks))
}

impl Default for Laps {
    fn default() -> Self {
        let car = CarModel::default();
        Self { shows_ghost: false, open: false, slots: usual_slots(&car), car }
    }
}

fn usual_slots(car: &CarModel) -> [Slot; 2] {
    let ghost = if car.is_kinematic() { "fastest" } else { "ideal" };
    [ghost, "last"].map(|pick| Slot { pick: pick.into(), lap: None })
}

impl Laps {
    pub fn pick(&mut self, slot: usize, pick: String) {
        self.slots[slot] = Slot { pick, lap: None };
    }

    /// Looks the laps up again, as of `now`.
    pub fn refresh(
        &mut self,
        (timeline, ideal): (&Timeline<RacePlayback>, &IdealLap),
        setup: &Setup,
        now: Tick,
        chosen: Option<CarId>,
    ) {
        if std::mem::replace(&mut self.car, setup.car) != setup.car {
            self.slots = usual_slots(&setup.car);
        }
        let wanted = [self.shows_ghost || self.open, self.open];
        for ((slot, wanted), fresh) in self.slots.iter_mut().zip(wanted).zip(usual_slots(&setup.car)) {
            if !slot.move_to(&setup.track) {
                *slot = fresh;
            }
            if wanted && slot.pick == "ideal" {
                slot.lap.get_or_insert_with(|| Lap::ideal(ideal));
            } else if wanted {
                slot.refresh(timeline, now, chosen);
            }
        }
    }

    /// The lap in a slot, if it is on this track.
    pub fn trace(&self, slot: usize, track: &Arc<Track>) -> Option<&LapTrace> {
        let trace = &self.slots[slot].lap.as_ref()?.trace;
        (Arc::ptr_eq(&trace.track, track) || trace.track == *track).then_some(trace)
    }

    /// Where the ghost is when `car` is `behind` its frame by this many ticks.
    pub fn ghost(&self, track: &Arc<Track>, car: &CarFrame, behind: f64) -> Option<Sample> {
        let trace = self.trace(0, track).filter(|_| self.shows_ghost)?;
        trace.at_time(seconds(car.lap_ticks?) - behind * seconds(1))
    }

    /// The ghost's name, and the car's gap to it.
    pub fn gap(&self, track: &Arc<Track>, car: Option<&CarFrame>) -> Option<(String, String)> {
        let Some((trace, lap)) = self.trace(0, track).zip(self.slots[0].lap.as_ref()) else {
            return self.shows_ghost.then(|| ("Ghost: waiting for a whole lap".into(), String::new()));
        };
        let gap = car.and_then(|car| Some(trace.gap_s(car.you.s, car.lap_ticks?)));
        let gap = gap.map_or(String::new(), |gap| {
            format!("{}{:.2} s", if gap < -0.005 { '−' } else { '+' }, gap.abs())
        });
        self.shows_ghost.then(|| (format!("Ghost: {}", lap.name), gap))
    }

    pub fn panel(&self, timeline: Option<&Timeline<RacePlayback>>, track: &Arc<Track>) -> LapsPanel {
        let mut laps = Vec::from_iter(timeline.into_iter().flat_map(whole_laps));
        let newest = laps.len().checked_sub(LISTED).map_or(0, |index| laps[index].tick);
        laps.shared_sort_by_key(|line| line.lap);
        let listed = laps.iter().enumerate().filter(|(rank, line)| *rank < LISTED || line.tick >= newest);
        let mut choices = Vec::from(RULES.map(|(key, name)| (key.to_string(), name.to_string())));
        choices.extend(listed.map(|(_, line)| (key(line), line.text.clone())));
        for Slot { pick, lap } in &self.slots {
            if let Some(lap) = lap.as_ref().filter(|_| choices.iter().all(|choice| choice.0 != *pick)) {
                choices.push((pick.clone(), lap.name.clone()));
            }
        }
        let name = |slot: usize| {
            self.trace(slot, track).and(self.slots[slot].lap.as_ref()).map(|it| it.name.clone())
        };
        LapsPanel {
            choices,
            picks: (0..2).map(|slot| (self.slots[slot].pick.clone(), name(slot))).collect(),
            length: self.trace(0, track).map(|_| format!("{:.0} m", track.length())),
            losses: self
                .trace(0, track)
                .zip(self.trace(1, track))
                .and_then(|(ghost, lap)| losses(ghost, lap)),
        }
    }

    /// Speed, offset and the time lost, by distance. `s` is the chosen car's place.
    pub fn draw_charts(&self, surfaces: &[Surface], track: &Arc<Track>, s: Option<f64>, rem: f64) {
        let along = |trace: &LapTrace| {
            let shares = (0..=CHART_POINTS).map(|n| f64::from(n) / f64::from(CHART_POINTS));
            Vec::from_iter(shares.map(|share| (share, trace.at_distance(share * track.length()))))
        };
        let laps = [0, 1].map(|slot| self.trace(slot, track).map(along).unwrap_or_default());
        let both = |read: fn(&Sample) -> f64| {
            Vec::from([0, 1].map(|slot| {
                (laps[slot].iter().map(|(x, it)| (*x, read(it))).collect(), ON_PANEL[slot].get())
            }))
        };
        let lost = laps[0].iter().zip(&laps[1]).map(|((x, ghost), (_, lap))| (*x, lap.time_s - ghost.time_s));
        let charts: [Vec<chart::Series>; 3] =
            [both(|it| it.speed), both(|it| it.d), vec![(lost.collect(), ON_PANEL[1].get())]];
        for (index, (surface, series)) in surfaces.iter().zip(charts).enumerate() {
            let values =
                series.iter().flat_map(|(points, _)| points).map(|point| (point.1 * 100.0).round() / 100.0);
            let range =
                if index == 1 { [-track.half_width(), track.half_width()] } else { chart::range_of(values) };
            let chart = Chart::new(surface, range, rem).with_wide_labels().draw(&series);
            s.into_iter().for_each(|s| chart.point_to(s / track.length()));
        }
    }
}

/// A sentence on the three corners in which `lap` loses most to the ghost.
fn losses(ghost: &LapTrace, lap: &LapTrace) -> Option<String> {
    let mut corners = Vec::from_iter((1..).zip(ghost.losses_of(lap)).filter(|(_, (_, lost))| *lost >= 0.01));
    corners.shared_sort_by(|(_, a), (_, b)| b.1.total_cmp(&a.1));
    let told =
        corners.iter().take(3).map(|(n, (at, lost))| format!("{lost:.2} s in corner {n} (at {at:.0} m)"));
    (!corners.is_empty()).then(|| format!("Most time is lost here: {}.", Vec::from_iter(told).join(", ")))
}

impl Slot {
    /// Returns `false` if its lap is of another track.
    fn move_to(&mut self, track: &Arc<Track>) -> bool {
        let Some(Lap { trace, .. }) = &mut self.lap else { return true };
        // Sharing the track makes the next comparison quick.
        let is_same = Arc::ptr_eq(&trace.track, track) || trace.track == *track;
        trace.track = track.clone();
        is_same
    }

    fn refresh(&mut self, timeline: &Timeline<RacePlayback>, now: Tick, chosen: Option<CarId>) {
        let held_s = self.lap.as_ref().and_then(|lap| lap.trace.samples().last()).map(|last| last.time_s);
        let mut own = whole_laps(timeline).filter(|line| line.car == chosen);
        let line = match self.pick.as_str() {
            "fastest" => {
                let beats = |line: &&Line| {
                    held_s.is_none_or(|held| seconds(line.lap.unwrap_or(0) + 1) <= held + 1e-9)
                };
                let Some(line) = whole_laps(timeline).min_by_key(|line| line.lap).filter(beats) else {
                    return;
                };
                Some(line)
            }
            "best" => own.min_by_key(|line| line.lap),
            "last" => own.rfind(|line| line.tick <= now),
            _ if self.lap.is_some() => return,
            pick => whole_laps(timeline).find(|line| key(line) == pick),
        };
        if line.map(key) != self.lap.as_ref().map(|lap| lap.key.clone()) {
            self.lap = line.and_then(|line| Lap::of(timeline, line));
        }
    }
}

impl Lap {
    fn ideal(ideal: &IdealLap) -> Self {
        let name = format!("Ideal lap, {}", lap_time(ideal.line().lap_time()));
        Self { key: "ideal".into(), name, trace: ideal.trace() }
    }

    fn of(timeline: &Timeline<RacePlayback>, line: &Line) -> Option<Self> {
        let trace = LapTrace::from_timeline(timeline, line.car?, line.tick, line.lap?)?;
        let driver = timeline.seek(line.tick).state.venue().seat(line.car?)?.name.clone();
        Some(Self { key: key(line), name: format!("{driver}, {}", lap_time(seconds(line.lap?))), trace })
    }
}
