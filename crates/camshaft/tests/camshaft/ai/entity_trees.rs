use camshaft::{ai::*, prelude::*};

struct Gold(u32);

fn create_miner_tree() -> Result<BehaviourTree<Context>> {
    let dig = entity_action(|me, cx| {
        cx.scene.get_mut::<Gold>(me)?.0 += 1;
        Ok(Status::Running)
    });
    let on_stop = entity_hook(|me, cx| Ok(cx.scene.add(me, Name::new("stopped"))?));
    let is_rich = entity_condition(|me, cx| Ok(cx.scene.get::<Gold>(me)?.0 >= 10));
    let leave = entity_action(|me, cx| {
        cx.scene.despawn(me)?;
        Ok(Status::Success)
    });
    Ok(BehaviourTree::new(Node::reactive_selector([
        Node::sequence([
            Node::condition("is rich", is_rich),
            Node::action("leave", leave),
        ]),
        Action::new("dig", dig).on_stop(on_stop).into(),
    ]))?)
}

#[test]
fn leaves_read_change_and_despawn_their_own_entity() -> Result {
    let (mut game, tree) = (Harness::new(|_| Ok(()))?, create_miner_tree()?);
    let [poor, rich] = [0, 9].map(|gold| game.scene.spawn((Gold(gold),)));
    for expected in [Status::Running, Status::Success] {
        assert_eq!(game.tick_tree(poor, &tree)?, Status::Running);
        assert_eq!(game.tick_tree(rich, &tree)?, expected);
    }
    assert!(!game.scene.contains(rich) && game.tick_tree(rich, &tree).is_err());
    assert_eq!(game.scene.get::<Gold>(poor)?.0, 2);
    assert_eq!(
        game.scene.get::<TreeState>(poor)?.active_action(),
        Some("dig")
    );
    game.stop_tree(poor, &tree)?;
    assert_eq!(game.scene.name(poor), Some("stopped"));
    Ok(())
}

#[test]
fn the_error_of_a_leaf_is_the_error_of_its_tick() -> Result {
    let (mut game, tree) = (Harness::new(|_| Ok(()))?, create_miner_tree()?);
    let miner = game.scene.spawn(());
    let error = game.tick_tree(miner, &tree).unwrap_err().to_string();
    assert!(error.contains("Gold"), "{error}");
    game.scene.add(miner, Gold(0))?;
    assert_eq!(game.tick_tree(miner, &tree)?, Status::Running);
    Ok(())
}
