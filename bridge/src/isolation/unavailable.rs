//! Stands in for the isolation on a system that has none. No value of these types can be made.

use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use super::{Isolated, refusal};

pub enum Isolation {}

pub enum InnerPort {}

impl Isolation {
    pub fn new(_private: Vec<PathBuf>, _interpreters: Vec<PathBuf>) -> Result<Self> {
        Err(refusal("that needs Linux"))
    }

    pub fn holds_private(&self, _path: &Path) -> bool {
        match *self {}
    }
}

impl Isolated {
    pub fn wrap(&self, _command: &Command, _port: u16) -> Result<(Command, InnerPort)> {
        match *self.isolation {}
    }
}

impl InnerPort {
    pub fn receive(self) -> Result<TcpListener> {
        match self {}
    }
}
