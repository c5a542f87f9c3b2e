//! Putting out smoke and decoys, and how long items last.

use serde::{Deserialize, Serialize};

use super::{Commands, Round};
use crate::math::Vec2;
use crate::tag::map::cell_of;
use crate::tag::shop::Item;
use crate::tag::{Arena, RobotId, Tick};

/// An order to put an item at a place.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Deploy {
    pub item: Item,
    pub at: Vec2,
}

/// A cloud of smoke, or a decoy.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlacedItem {
    pub item: Item,
    pub at: Vec2,
    pub since: Tick,
}

impl Round {
    /// Why a living robot cannot make this deploy, if it cannot.
    pub fn deploy_fault(&self, arena: &Arena, robot: RobotId, deploy: Deploy) -> Option<&'static str> {
        if self.robots[robot].item != Some(deploy.item) || !matches!(deploy.item, Item::Smoke | Item::Decoy) {
            Some("the robot does not hold that item")
        } else if !deploy.at.is_finite() || !arena.map.is_free(cell_of(deploy.at)) {
            Some("its target is a wall or off the map")
        } else {
            None
        }
    }

    /// The props of one kind, each with the robot that put it out.
    pub fn props_of(&self, item: Item) -> impl Iterator<Item = (RobotId, PlacedItem)> {
        let props = self.props.iter().enumerate();
        props.filter_map(move |(owner, prop)| Some((owner, prop.filter(|prop| prop.item == item)?)))
    }

    pub(super) fn wear_out_items(&mut self, arena: &Arena) {
        for robot in &mut self.robots {
            robot.invisible_for = robot.invisible_for.saturating_sub(1);
            robot.item.take_if(|item| *item == Item::Invisibility && robot.invisible_for == 0);
        }
        for prop in &mut self.props {
            prop.take_if(|prop| {
                prop.item == Item::Smoke && self.tick - prop.since >= arena.config.smoke_duration_ticks
            });
        }
    }

    pub(super) fn deploy(&mut self, arena: &Arena, commands: &Commands) {
        for (id, deploy) in
            commands.iter().enumerate().filter_map(|(id, command)| Some((id, command.deploy?)))
        {
            if self.robots[id].alive() && self.deploy_fault(arena, id, deploy).is_none() {
                self.robots[id].item = None;
                self.props[id] = Some(PlacedItem { item: deploy.item, at: deploy.at, since: self.tick });
            }
        }
    }
}
