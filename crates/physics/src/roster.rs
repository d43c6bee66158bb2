use camshaft_scene::{Component, Entity, Scene};

/// The objects that hold a component, listed so that the scene can change while they are visited.
#[derive(Default)]
pub struct Roster(Vec<Entity>);

impl Roster {
    pub fn holders_of<T: Component>(&mut self, scene: &Scene) -> &[Entity] {
        self.0.clear();
        self.0
            .extend(scene.query::<(Entity, &T)>().map(|(entity, _)| entity));
        &self.0
    }
}
