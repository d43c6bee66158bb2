use glam::{Vec3, Vec3A};

const LEAF_SIZE: usize = 4;
/// Fewer items than this are partitioned on one thread.
const MIN_PARALLEL_ITEMS: usize = 1 << 13;

#[derive(Debug, Clone, Copy)]
pub struct Bounds {
    pub min: Vec3A,
    pub max: Vec3A,
}

impl Bounds {
    pub const EMPTY: Self = Self {
        min: Vec3A::MAX,
        max: Vec3A::MIN,
    };

    pub fn of(points: &[Vec3]) -> Self {
        points.iter().fold(Self::EMPTY, |bounds, &point| Self {
            min: bounds.min.min(point.into()),
            max: bounds.max.max(point.into()),
        })
    }

    fn union(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    /// How far outside the box a point is along each axis.
    pub fn gap(&self, point: Vec3) -> Vec3A {
        let point = Vec3A::from(point);
        (self.min - point).max(point - self.max).max(Vec3A::ZERO)
    }
}

/// A balanced tree of boxes over items that never move.
#[derive(Debug, Clone)]
pub struct Bvh<T> {
    /// Node `n` halves its items between nodes `2n` and `2n + 1`. The root is 1.
    nodes: Vec<Bounds>,
    items: Vec<T>,
}

impl<T> Bvh<T> {
    pub fn new(items: impl Iterator<Item = T>, bounds: impl Fn(&T) -> Bounds) -> Self
    where
        T: Clone,
    {
        let unsorted: Vec<_> = items.collect();
        let get_key = |(index, item)| {
            let Bounds { min, max } = bounds(item);
            (Vec3::from(min + max), index)
        };
        let mut keys: Vec<_> = (0..).zip(&unsorted).map(get_key).collect();
        partition_keys(&mut keys);
        let items: Vec<_> = (keys
            .iter()
            .map(|&(_, index)| unsorted[index as usize].clone()))
        .collect();
        let leaves = items.len().div_ceil(LEAF_SIZE).next_power_of_two();
        let mut nodes = vec![Bounds::EMPTY; 2 * leaves];
        reduce_nodes(&mut nodes, 1, &items, &bounds, Bounds::union);
        Self { nodes, items }
    }

    pub fn items(&self) -> &[T] {
        &self.items
    }

    /// Visits the items in boxes whose `distance` is below a limit, nearer boxes first.
    /// `visit` may lower the limit.
    pub fn search<'a>(
        &'a self,
        limit: f32,
        distance: impl Fn(&Bounds) -> f32,
        visit: impl FnMut(&'a T, &mut f32),
    ) {
        self.search_nodes(limit, |_, bounds| distance(bounds), visit);
    }

    /// Like [`search`](Self::search), but `distance` also gets the index of the node.
    pub fn search_nodes<'a>(
        &'a self,
        mut limit: f32,
        distance: impl Fn(usize, &Bounds) -> f32,
        mut visit: impl FnMut(&'a T, &mut f32),
    ) {
        self.descend(1, &self.items, &mut limit, &distance, &mut visit);
    }

    /// For each node, the union of the masks of its items.
    pub fn compute_masks(&self, get_mask: impl Fn(&T) -> u64) -> Vec<u64> {
        let mut masks = vec![0; self.nodes.len()];
        reduce_nodes(&mut masks, 1, &self.items, &get_mask, |a, b| a | b);
        masks
    }

    /// Subtracts `offset` from every box. `shift_item` must do the same to an item.
    pub fn shift_origin(&mut self, offset: Vec3, shift_item: impl FnMut(&mut T)) {
        for bounds in &mut self.nodes {
            bounds.min -= Vec3A::from(offset);
            bounds.max -= Vec3A::from(offset);
        }
        self.items.iter_mut().for_each(shift_item);
    }

    fn descend<'a>(
        &self,
        node: usize,
        items: &'a [T],
        limit: &mut f32,
        distance: &impl Fn(usize, &Bounds) -> f32,
        visit: &mut impl FnMut(&'a T, &mut f32),
    ) {
        if items.len() <= LEAF_SIZE {
            return items.iter().for_each(|item| visit(item, limit));
        }
        let (low, high) = items.split_at(items.len() / 2);
        let mut halves = [
            (distance(2 * node, &self.nodes[2 * node]), 2 * node, low),
            (
                distance(2 * node + 1, &self.nodes[2 * node + 1]),
                2 * node + 1,
                high,
            ),
        ];
        if halves[1].0 < halves[0].0 {
            halves.swap(0, 1);
        }
        for (away, node, items) in halves {
            if away < *limit {
                self.descend(node, items, limit, distance, visit);
            }
        }
    }
}

/// Sets each node's value to the combined values of its items. `values` starts as the identity of `combine`.
fn reduce_nodes<T, V: Copy>(
    values: &mut [V],
    node: usize,
    items: &[T],
    get_value: &impl Fn(&T) -> V,
    combine: impl Fn(V, V) -> V + Copy,
) -> V {
    values[node] = if items.len() <= LEAF_SIZE {
        items.iter().map(get_value).fold(values[node], combine)
    } else {
        let (low, high) = items.split_at(items.len() / 2);
        let low = reduce_nodes(values, 2 * node, low, get_value, combine);
        combine(
            low,
            reduce_nodes(values, 2 * node + 1, high, get_value, combine),
        )
    };
    values[node]
}

/// Orders the centres of items, each with its index, by median splits along the longest axis.
fn partition_keys(keys: &mut [(Vec3, u32)]) {
    if keys.len() <= LEAF_SIZE {
        return;
    }
    let centers = (keys.iter()).fold(Bounds::EMPTY, |all, &(center, _)| {
        all.union(Bounds::of(&[center]))
    });
    let (axis, half) = ((centers.max - centers.min).max_position(), keys.len() / 2);
    keys.select_nth_unstable_by(half, |a, b| a.0[axis].total_cmp(&b.0[axis]));
    let is_parallel = keys.len() >= MIN_PARALLEL_ITEMS;
    let (low, high) = keys.split_at_mut(half);
    if is_parallel {
        rayon::join(|| partition_keys(low), || partition_keys(high));
    } else {
        partition_keys(low);
        partition_keys(high);
    }
}
