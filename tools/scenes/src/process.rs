//! What this process has used, from Linux's `/proc`. Each figure is 0 on other systems.

use std::{fs, time::Duration};

/// User and system time of all threads, in the hundredths of a second that `/proc` counts.
pub fn cpu_time() -> Duration {
    let stat = fs::read_to_string("/proc/self/stat").unwrap_or_default();
    // The program's name, in brackets, may hold spaces. The times are the 12th and 13th fields after it.
    let fields = stat
        .rsplit_once(')')
        .unwrap_or_default()
        .1
        .split_whitespace();
    let ticks: u64 = fields.skip(11).take(2).flat_map(str::parse::<u64>).sum();
    Duration::from_millis(ticks * 10)
}

/// The most resident memory so far.
pub fn peak_memory_kib() -> u64 {
    status("VmHWM:")
}

/// The resident memory now.
pub fn memory_kib() -> u64 {
    status("VmRSS:")
}

fn status(label: &str) -> u64 {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let after_label = status.split_once(label).unwrap_or_default().1;
    let number = after_label.split_whitespace().next();
    number.and_then(|number| number.parse().ok()).unwrap_or(0)
}
