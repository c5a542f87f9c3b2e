//! Reads a number of seconds from each line of input, runs one workload for that long, and prints its rate.

use std::error::Error;
use std::time::Instant;

fn main() -> Result<(), Box<dyn Error>> {
    let name = std::env::args().nth(1).unwrap_or_default();
    let mut work = botyard_workloads::workload(&name).ok_or("no such workload")?;
    for line in std::io::stdin().lines() {
        let (seconds, start, mut done) = (line?.parse()?, Instant::now(), 0);
        while start.elapsed().as_secs_f64() < seconds {
            done += work();
        }
        println!("{}", done as f64 / start.elapsed().as_secs_f64());
    }
    Ok(())
}
