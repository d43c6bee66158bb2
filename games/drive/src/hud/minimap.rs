//! The map, which turns so that the way the player looks is up.

use camshaft::{
    assets::{Filter, Sampler},
    prelude::*,
};

use super::{ACCENT, DANGER, INK, MARGIN, POLICE, Pen};
use crate::{Duty, town::Town};

const RADIUS: f32 = 96.0;
/// Layout units to a metre.
const ZOOM: f32 = 0.95;

/// What the map shows besides the town and the car.
#[derive(Default)]
pub struct Marks<'a> {
    pub route: &'a [Vec3],
    pub goal: Option<Vec3>,
    pub patrols: Vec<(Vec3, Duty)>,
}

impl Pen<'_> {
    pub fn minimap(&mut self, town: &Town, car: Transform, marks: Marks) -> Result {
        let center = vec2(MARGIN + RADIUS, self.layout.size.y - MARGIN - RADIUS);
        let (yaw, ..) = self
            .scene
            .world_transform(self.scene.main_camera()?)?
            .euler();
        let to_map = Affine2::from_scale_angle_translation(Vec2::splat(ZOOM), yaw, center)
            * Affine2::from_translation(-car.position.xz());
        let on_map = |point: Vec3| to_map.transform_point2(point.xz());
        let at_most_on_the_rim =
            |point| center + (on_map(point) - center).clamp_length_max(RADIUS - 3.0);

        let sampler = Sampler::clamped(Filter::Smooth);
        let picture = Brush::image(&self.game.content.map, town.map_area, sampler);
        let route = Vec::from_iter(marks.route.iter().copied().map(on_map));
        self.canvas
            .clipped(Figure::circle(center, RADIUS), |canvas| {
                canvas.transformed(to_map, |canvas| {
                    canvas.fill(Figure::circle(car.position.xz(), RADIUS / ZOOM), picture)
                });
                canvas.stroke(Figure::polyline(&route), ACCENT, Stroke::new(3.5).round());
            });
        self.canvas.stroke(Figure::circle(center, RADIUS), INK, 6.0);

        let flash = (self.time.elapsed() * 2.0).fract() < 0.5;
        for (position, duty) in marks.patrols {
            let alarmed = duty != Duty::Patrolling;
            if alarmed || on_map(position).distance(center) < RADIUS {
                self.dot(
                    at_most_on_the_rim(position),
                    5.0,
                    if alarmed && flash { DANGER } else { POLICE },
                );
            }
        }
        if let Some(goal) = marks.goal {
            self.dot(at_most_on_the_rim(goal), 7.0, ACCENT);
        }

        let heading = to_map
            .transform_vector2(car.forward().xz())
            .normalize_or(Vec2::NEG_Y);
        let arrow = [
            vec2(10.0, 0.0),
            vec2(-7.0, 7.0),
            vec2(-3.5, 0.0),
            vec2(-7.0, -7.0),
        ];
        let arrow = arrow.map(|corner| center + heading.rotate(corner));
        self.canvas
            .stroke(Figure::polygon(&arrow), INK, Stroke::new(3.0).round());
        self.canvas.fill(Figure::polygon(&arrow), Color::WHITE);
        Ok(())
    }

    fn dot(&mut self, center: Vec2, radius: f32, color: Color) {
        self.canvas
            .fill(Figure::circle(center, radius + 2.0), Color::WHITE);
        self.canvas.fill(Figure::circle(center, radius), color);
    }
}
