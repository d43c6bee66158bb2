//! Plays the game through its harness, and once through a real window.

mod cameras;
mod car;
mod courier;
mod deliveries;
mod looks;
mod menus;
mod patrols;
mod people;
mod playthrough;
mod session;
mod sounds;
#[cfg(target_os = "linux")]
mod window;
#[cfg(windows)]
mod windows;
