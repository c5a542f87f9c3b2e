//! A race of outside drivers alone, for training: the world and the race, without the venue round them.

use std::collections::VecDeque;
use std::sync::Arc;

use super::Race;
use super::lifecycle::COUNTDOWN;
use crate::race::CarId;
use crate::race::car::Controls;
use crate::race::conditions::Conditions;
use crate::race::settings::Settings;
use crate::race::world::{Status, World};

/// It has no house car, beacon, gap, message or recording, and is otherwise a venue's first race to the bit.
/// Neither a step nor a restart allocates.
#[derive(Clone, Debug)]
pub struct BareRace {
    world: World,
    race: Race,
    conditions: Conditions,
    /// The controls that latency is holding back, for each car in turn.
    delayed: VecDeque<Controls>,
    is_over: bool,
}

impl BareRace {
    /// At the green flag, for settings that have been checked.
    pub fn new(settings: &Settings, cars: usize) -> Self {
        let mut world = World::new(settings.setup.track.clone(), settings.rules, settings.setup.mode);
        (0..cars).for_each(|_| _ = world.add_car(Status::Racing));
        let names = std::iter::repeat((Arc::from(""), 0));
        let race = Race::new(&world, names, settings.setup.laps, settings.setup.mode);
        let mut bare =
            Self { world, race, conditions: Conditions::default(), delayed: VecDeque::new(), is_over: false };
        bare.restart(settings);
        bare
    }

    /// At the green flag again. It takes the track, the car, the start, the ranges and the seed anew.
    pub fn restart(&mut self, Settings { setup, seed, .. }: &Settings) {
        let (world, cars) = (&mut self.world, self.race.entrants().len());
        let (conditions, start) = setup.draw_race(*seed, 0, cars);
        world.rewind(&setup.track);
        world.set_model(conditions.car(setup.car));
        world.line_up_at(start, Status::Racing);
        world.skip_to(COUNTDOWN - 1, cars as CarId);
        world.set_frozen(true);
        world.step();
        world.set_frozen(false);
        self.race.restart(world);
        self.delayed.clear();
        self.delayed.resize(cars * conditions.delay() as usize, Controls::default());
        (self.conditions, self.is_over) = (conditions, false);
    }

    /// One tick. `controls` gives each car's answer to the last one.
    #[inline]
    pub fn step(&mut self, controls: impl Fn(usize) -> Controls) {
        for car in 0..self.world.cars().len() {
            let due = self.delayed.pop_front().inspect(|_| self.delayed.push_back(controls(car)));
            self.world.set_controls(car as CarId, due.unwrap_or_else(|| controls(car)));
        }
        self.world.step();
        if !self.is_over {
            self.race.score(&mut self.world, |_| None);
            self.race.update_order(|_, _, _| {});
            if self.race.is_over(&self.world, |_| false) {
                self.race.end(&mut self.world);
                self.is_over = true;
            }
        }
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    pub fn race(&self) -> &Race {
        &self.race
    }

    pub fn conditions(&self) -> Conditions {
        self.conditions
    }
}
