//! The game's clock.

use super::Preview;

/// The game runs at 60 frames a second (`USERCMD_HZ`).
const GAME_FRAME_SECONDS: f64 = 1.0 / 60.0;

pub struct Clock {
    pub is_playing: bool,
    pub speed: f32,
    /// The second at which it starts over, for an effect that ends.
    pub duration: Option<f64>,
}

impl Preview {
    /// Moves the clock on by so many seconds of real time.
    pub fn advance(&mut self, seconds: f32) {
        self.scene.time += f64::from(seconds * self.clock.speed);
        if self.clock.duration.is_some_and(|end| self.scene.time > end) {
            self.scene.time = 0.0;
        }
        self.orbit_light(seconds * self.clock.speed);
    }

    /// Stops the clock, and moves it by so many frames of the game.
    pub fn step(&mut self, frames: i32) {
        let time = self.scene.time + f64::from(frames) * GAME_FRAME_SECONDS;
        self.scene.time = time.max(0.0);
        self.clock.is_playing = false;
    }
}
