//! Tells the terminal and the pages when something is not being saved, and when it is again.

use std::path::Path;
use std::sync::Arc;

use super::Relay;
use crate::terminal;

/// Whether one kind of file is failing to be saved, and why.
pub struct SaveWarning {
    /// What is saved, in the plural.
    subject: &'static str,
    relay: Arc<Relay>,
    fault: Option<String>,
}

impl SaveWarning {
    pub fn new(subject: &'static str, relay: Arc<Relay>) -> Self {
        Self { subject, relay, fault: None }
    }

    pub fn raise(&mut self, path: &Path, error: &anyhow::Error, remedy: &str) {
        self.set(Some(format!(
            "{} are not being saved to {}: {error}. {remedy}",
            self.subject,
            path.display()
        )));
    }

    pub fn clear(&mut self) {
        self.set(None);
    }

    fn set(&mut self, fault: Option<String>) {
        if fault != self.fault {
            terminal::say(&fault.clone().unwrap_or(format!("{} are being saved again.", self.subject)));
            self.relay.warn(self.subject, fault.clone());
            self.fault = fault;
        }
    }
}
