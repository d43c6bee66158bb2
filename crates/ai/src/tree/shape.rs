use std::marker::PhantomData;

use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

/// A tree as it is written, in code or in a file, with conditions `Q` and actions `A`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(remote = "Self", rename_all = "snake_case", deny_unknown_fields)]
pub enum Shape<Q, A> {
    Sequence(Vec<Shape<Q, A>>),
    Selector(Vec<Shape<Q, A>>),
    ReactiveSequence(Vec<Shape<Q, A>>),
    ReactiveSelector(Vec<Shape<Q, A>>),
    Parallel {
        successes: Option<usize>,
        children: Vec<Shape<Q, A>>,
    },
    Invert(Box<Shape<Q, A>>),
    Repeat {
        times: Option<u32>,
        child: Box<Shape<Q, A>>,
    },
    Retry {
        times: Option<u32>,
        child: Box<Shape<Q, A>>,
    },
    Timeout {
        seconds: f32,
        child: Box<Shape<Q, A>>,
    },
    Cooldown {
        seconds: f32,
        child: Box<Shape<Q, A>>,
    },
    Wait(f32),
    Condition(Q),
    Action(A),
}

/// Wraps the derived implementation, whose error for a second key in a node does not name it.
impl<'de, Q: Deserialize<'de>, A: Deserialize<'de>> Deserialize<'de> for Shape<Q, A> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(NodeVisitor(PhantomData))
    }
}

struct NodeVisitor<Q, A>(PhantomData<(Q, A)>);

impl<'de, Q: Deserialize<'de>, A: Deserialize<'de>> Visitor<'de> for NodeVisitor<Q, A> {
    type Value = Shape<Q, A>;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(r#"a node with one key, such as {"action": "name"}"#)
    }

    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<Self::Value, M::Error> {
        let shape = Shape::deserialize(MapAccessDeserializer::new(&mut map))?;
        match map.next_key::<String>()? {
            None => Ok(shape),
            Some(key) => Err(M::Error::custom(format_args!(
                "unexpected key `{key}`: a node has exactly one key"
            ))),
        }
    }
}
