use super::*;

/// The blocks in groups: two are in one if a chain of `are_near` joins them.
fn groups(blocks: &[Vector], are_near: impl Fn(Vector, Vector) -> bool) -> Vec<usize> {
    let mut group: Vec<_> = (0..blocks.len()).collect();
    for a in 0..blocks.len() {
        for b in (0..a).filter(|&b| are_near(blocks[a], blocks[b])) {
            let (from, to) = (group[a], group[b]);
            group
                .iter_mut()
                .filter(|group| **group == from)
                .for_each(|group| *group = to);
        }
    }
    group
}

#[test]
fn after_any_changes_the_clusters_are_those_of_a_fresh_count() {
    let mut random = fastrand::Rng::with_seed(1);
    for size in [10, 24, 40] {
        let (mut grid, mut blocks, mut known) =
            (Grid::new(2.0), Vec::<Vector>::new(), BTreeMap::new());
        let mut listener = Vector::default();
        for round in 0..400 {
            let mut point =
                || Vector([size, 4, size].map(|size| random.i32(-size..size) as f32 * 0.5));
            let (new, moved) = (point(), point());
            if blocks.len() > 30 && random.usize(..5) < 2 + round / 250 * 2 {
                grid.remove(blocks.swap_remove(random.usize(..blocks.len())));
            } else {
                grid.add(new);
                blocks.extend((!blocks.contains(&new)).then_some(new));
            }
            listener = if round % 7 == 0 {
                moved * 2.0
            } else {
                listener
            };
            for id in grid.settle(listener) {
                match grid.cluster(id) {
                    Some(cluster) => known.insert(id, (cluster.count, cluster.nearest.unwrap())),
                    None => known.remove(&id),
                };
            }

            let ids: Vec<_> = blocks
                .iter()
                .map(|&block| grid.patches[grid.patch_at(grid.coordinates(block)).unwrap()].cluster)
                .collect();
            let touching = groups(&blocks, |a, b| {
                (0..3)
                    .all(|axis| grid.coordinates(a)[axis].abs_diff(grid.coordinates(b)[axis]) <= 1)
            });
            let [near, far] =
                [2.0, 8.0].map(|reach| groups(&blocks, |a, b| (a - b).length() <= reach));
            for (a, b) in (0..blocks.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
                assert_eq!(ids[a] == ids[b], touching[a] == touching[b]);
                assert!(if ids[a] == ids[b] {
                    far[a] == far[b]
                } else {
                    near[a] != near[b]
                });
            }
            assert_eq!(known.keys().collect::<BTreeSet<_>>(), ids.iter().collect());
            for (id, (count, nearest)) in &known {
                let own = blocks
                    .iter()
                    .zip(&ids)
                    .filter(|(_, own)| *own == id)
                    .map(|(&block, _)| (block - listener).length());
                assert_eq!(
                    (*count, (*nearest - listener).length()),
                    (own.clone().count(), own.fold(f32::MAX, f32::min))
                );
            }
        }
    }
}

#[test]
fn a_line_in_any_direction_is_one_cluster_and_is_cut_at_any_cell() {
    for way in (0..13).map(|way| [way % 3 - 1, way / 3 % 3 - 1, way / 9 - 1]) {
        let at = |index: i32| Vector(way.map(|step| (step * (index - 20)) as f32 + 0.5));
        let mut grid = Grid::new(1.0);
        (0..40).for_each(|index| grid.add(at(index)));
        for cut in 1..39 {
            let counts =
                |grid: &Grid| BTreeSet::from_iter(grid.clusters.values().map(|all| all.count));
            assert_eq!(counts(&grid), [40].into(), "{way:?}");
            grid.remove(at(cut));
            assert_eq!(
                counts(&grid),
                [cut as usize, 39 - cut as usize].into(),
                "{way:?}"
            );
            grid.add(at(cut));
        }
    }
}

#[test]
fn a_ring_stays_whole_after_one_cut_and_parts_after_two() {
    let mut grid = Grid::new(1.0);
    let sides = |along: f32| {
        [
            [along, 0.0],
            [50.0, along],
            [50.0 - along, 50.0],
            [0.0, 50.0 - along],
        ]
    };
    let ring = (0..50).flat_map(|along| sides(along as f32));
    ring.for_each(|[x, z]| grid.add(Vector([x, 0.0, z])));
    for (z, expected) in [(0.0, &[199][..]), (50.0, &[99, 99])] {
        grid.remove(Vector([25.0, 0.0, z]));
        assert_eq!(
            Vec::from_iter(grid.clusters.values().map(|all| all.count)),
            expected
        );
    }
}

#[test]
fn the_largest_part_of_a_cut_cluster_keeps_its_id() {
    let at = |x: usize| Vector([x as f32 + 0.5, 0.5, 0.5]);
    for (length, cut) in [(8, 6), (8, 1), (20, 15), (20, 4), (100, 70), (100, 49)] {
        let mut grid = Grid::new(1.0);
        (0..length).for_each(|x| grid.add(at(x)));
        let whole = grid.settle(Vector::default()).pop_last().unwrap();
        grid.remove(at(cut));
        let count = |id| grid.cluster(id).unwrap().count;
        let [before, after] = [cut, length - cut - 1];
        assert_eq!(
            [count(whole), count(ClusterId(grid.made))],
            [before.max(after), before.min(after)]
        );
    }
}
