//! What a scene's animation, particles and cameras put in the picture, and its behaviours.

mod behaviours;
mod pictures;
mod replacement;
