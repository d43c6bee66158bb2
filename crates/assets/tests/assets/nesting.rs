//! Loads inside loaders, and reads inside edits.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, Barrier, OnceLock},
    thread,
};

use camshaft_assets::{Assets, Handle, LoadResult};
use rayon::prelude::*;

use crate::project::{Project, Recipe};

/// More jobs than there are loader threads.
fn get_job_count() -> usize {
    thread::available_parallelism().unwrap().get() * 2 + 2
}

fn wait_for_value<T: Copy>(assets: &Assets, handle: &Handle<T>) -> LoadResult<T> {
    assets.wait(handle)?;
    Ok(*handle.get().ok_or("the handle has no value after wait")?)
}

#[test]
fn jobs_on_every_loader_thread_may_wait_for_files() {
    type Strategy = fn(&Assets, &str) -> LoadResult<Handle<Recipe>>;
    let strategies: [Strategy; 3] = [
        |assets, name| Ok(assets.load_now(name)?),
        |assets, name| {
            Ok(thread::scope(|scope| {
                scope.spawn(|| assets.load_now(name)).join().unwrap()
            })?)
        },
        |assets, name| {
            let handle = assets.load(name);
            assets.wait_until_idle();
            Ok(handle)
        },
    ];
    for load_file in strategies {
        let project = Project::new(false);
        let jobs = Vec::from_iter((0..get_job_count()).map(|index| {
            let (assets, name) = (project.assets.clone(), format!("chunk{index}"));
            project.write(&name, index.to_string());
            project.assets.make("job", move || {
                Ok(load_file(&assets, &name)?.get().ok_or("not ready")?.number)
            })
        }));
        // The game thread competes for the deliveries that the jobs wait for.
        while !jobs.iter().all(|job| job.version() > 0) {
            project.assets.update();
            thread::sleep(std::time::Duration::from_micros(100));
        }
        for (job, expected) in jobs.iter().zip(0..) {
            assert_eq!(wait_for_value(&project.assets, job).unwrap(), expected);
        }
    }
}

#[test]
fn nested_jobs_may_be_deeper_than_one_stack() {
    fn count_levels(assets: &Assets, remaining: u32) -> LoadResult<u32> {
        if remaining == 0 {
            return Ok(0);
        }
        let store = assets.clone();
        let inner = assets.make("level", move || {
            let frame = std::hint::black_box([1u8; 64 << 10]);
            Ok(count_levels(&store, remaining - 1)? + u32::from(frame[0]))
        });
        wait_for_value(assets, &inner)
    }
    assert_eq!(count_levels(&Project::new(false).assets, 300).unwrap(), 300);
}

#[test]
fn jobs_may_wait_for_a_job_that_does_parallel_work() {
    let assets = Project::new(false).assets;
    for _ in 0..20 {
        let terrain = assets.make("terrain", || {
            Ok((0..64u32)
                .into_par_iter()
                .inspect(|_| thread::yield_now())
                .sum::<u32>())
        });
        let chunks = Vec::from_iter((0..get_job_count()).map(|_| {
            let (store, terrain) = (assets.clone(), terrain.clone());
            assets.make("chunk", move || wait_for_value(&store, &terrain))
        }));
        for chunk in &chunks {
            assert_eq!(wait_for_value(&assets, chunk).unwrap(), 63 * 64 / 2);
        }
    }
}

#[test]
fn jobs_that_wait_for_each_other_fail_with_the_cause() {
    let assets = Project::new(false).assets;
    let handles = Arc::new(OnceLock::<[Handle<u8>; 2]>::new());
    let jobs = [1, 0].map(|other_index| {
        let (store, handles) = (assets.clone(), handles.clone());
        assets.make("job", move || {
            wait_for_value(&store, &handles.wait()[other_index])
        })
    });
    handles.set(jobs.clone()).unwrap();
    for job in &jobs {
        let cause = assets.wait(job).unwrap_err().cause;
        assert!(cause.contains("circular wait"), "{cause}");
    }
}

#[test]
fn readers_on_any_thread_see_the_previous_value_during_an_edit() {
    let (handle, other) = (Handle::new(1), Handle::new(10));
    handle.edit(|value| {
        *value = 2;
        let from_other_thread = thread::scope(|scope| scope.spawn(|| handle.get()).join().unwrap());
        assert_eq!(
            (handle.get(), from_other_thread),
            (Some(1.into()), Some(1.into()))
        );
        other.edit(|other| *other += *handle.get().unwrap());
        assert_eq!(handle.edit(|value| *value = 3), None);
    });
    assert_eq!((*handle.get().unwrap(), *other.get().unwrap()), (2, 11));
}

#[test]
fn an_edit_in_place_keeps_the_allocation_and_the_ready_state() {
    let handle = Handle::new(vec![0u8; 64]);
    let (address, version) = (handle.get().unwrap().as_ptr(), handle.version());
    handle.edit_in_place(|bytes| {
        bytes[0] = 7;
        assert!(handle.is_ready() && !handle.is_failed() && handle.get().is_none());
        assert_eq!(handle.edit_in_place(|_| ()), None);
    });
    let bytes = handle.get().unwrap();
    assert_eq!(
        (bytes[0], bytes.as_ptr(), handle.version()),
        (7, address, version + 1)
    );
}

#[test]
fn edits_are_serialized_and_survive_a_set_or_a_panic() {
    type Edit = fn(&Handle<u32>, &dyn Fn(&mut u32)) -> Option<()>;
    let edits: [Edit; 2] = [
        |handle, change| handle.edit(change),
        |handle, change| handle.edit_in_place(change),
    ];
    for edit in edits {
        let (handle, started) = (Handle::new(0), Barrier::new(4));
        thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| {
                    started.wait();
                    for _ in 0..500 {
                        edit(&handle, &|count| *count += 1).unwrap();
                        assert!(handle.get().is_some());
                    }
                });
            }
        });
        assert!(catch_unwind(AssertUnwindSafe(|| edit(&handle, &|_| panic!("expected")))).is_err());
        assert_eq!(*handle.get().unwrap(), 2000);
        edit(&handle, &|_| handle.set(5)).unwrap();
        assert_eq!(*handle.get().unwrap(), 5);
    }
}
