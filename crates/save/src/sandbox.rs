//! Temporary directories that replace the player's in tests, headless runs and replays.

use std::{
    cell::OnceCell,
    env, fs,
    hash::{BuildHasher, RandomState},
    path::{Path, PathBuf},
    sync::{
        Arc, LazyLock, Mutex, MutexGuard, PoisonError, Weak,
        atomic::{AtomicBool, Ordering},
    },
    thread,
};

/// A directory under the system's temporary one. The first save creates it, and dropping removes it.
#[derive(Debug)]
pub struct Sandbox {
    pub root: PathBuf,
    /// Whether it starts with a copy of the player's files, rather than empty.
    pub is_snapshot: bool,
    /// The paths in it that have been resolved, and for a snapshot, copied.
    pub resolved_paths: Mutex<Vec<&'static Path>>,
}

impl Sandbox {
    fn new(is_snapshot: bool) -> Arc<Self> {
        let name = format!("camshaft-user-{:016x}", RandomState::new().hash_one(()));
        Arc::new(Self {
            root: env::temp_dir().join(name),
            is_snapshot,
            resolved_paths: Mutex::default(),
        })
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        // It does not exist if nothing was saved.
        let _ = fs::remove_dir_all(&self.root);
    }
}

struct Registry {
    /// The sandbox of each live [`TestIsolation`].
    active_tests: Vec<Arc<Sandbox>>,
    /// For threads of a test program that cannot be attributed to one test.
    shared: Weak<Sandbox>,
    snapshot: Weak<Sandbox>,
}

static IS_PROTECTED: AtomicBool = AtomicBool::new(false);

thread_local! {
    static TEST_SANDBOX: OnceCell<Arc<Sandbox>> = const { OnceCell::new() };
    // Statics are never dropped, so the threads that use the process-wide sandboxes own them.
    static SHARED_OWNER: OnceCell<Arc<Sandbox>> = const { OnceCell::new() };
    static SNAPSHOT_OWNER: OnceCell<Arc<Sandbox>> = const { OnceCell::new() };
}

fn lock_registry() -> MutexGuard<'static, Registry> {
    static REGISTRY: Mutex<Registry> = Mutex::new(Registry {
        active_tests: Vec::new(),
        shared: Weak::new(),
        snapshot: Weak::new(),
    });
    REGISTRY.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Returns the sandbox for a call on this thread, or `None` for the player's directories.
///
/// `original` is the result of [`select_initial_sandbox`] for the `Saves` or `SettingsFile`.
pub fn select_sandbox(original: Option<&Weak<Sandbox>>) -> Option<Arc<Sandbox>> {
    let mut registry = lock_registry();
    let is_in_test = is_test_program() || original.is_some() || !registry.active_tests.is_empty();
    if !is_in_test {
        return is_protected().then(|| share_sandbox(&mut registry.snapshot, true));
    }
    let sandbox = get_test_sandbox()
        .or_else(|| original?.upgrade())
        .or_else(|| is_test_thread().then(create_test_sandbox));
    Some(sandbox.unwrap_or_else(|| match &registry.active_tests[..] {
        [first, rest @ ..] if rest.iter().all(|other| Arc::ptr_eq(other, first)) => first.clone(),
        _ => share_sandbox(&mut registry.shared, false),
    }))
}

/// Returns the test sandbox that a new `Saves` or `SettingsFile` on this thread belongs to. The
/// reference is weak, so that one in a static does not keep the directory after its test.
pub fn select_initial_sandbox() -> Option<Weak<Sandbox>> {
    let sandbox = get_test_sandbox().or_else(|| select_sandbox(None))?;
    (!sandbox.is_snapshot).then(|| Arc::downgrade(&sandbox))
}

fn get_test_sandbox() -> Option<Arc<Sandbox>> {
    TEST_SANDBOX.try_with(|cell| cell.get().cloned()).ok()?
}

fn create_test_sandbox() -> Arc<Sandbox> {
    let create = || Sandbox::new(false);
    (TEST_SANDBOX.try_with(|cell| cell.get_or_init(create).clone())).unwrap_or_else(|_| create())
}

fn share_sandbox(shared: &mut Weak<Sandbox>, is_snapshot: bool) -> Arc<Sandbox> {
    let sandbox = (shared.upgrade()).unwrap_or_else(|| Sandbox::new(is_snapshot));
    *shared = Arc::downgrade(&sandbox);
    let owner = if is_snapshot {
        &SNAPSHOT_OWNER
    } else {
        &SHARED_OWNER
    };
    let _ = owner.try_with(|cell| cell.set(sandbox.clone()));
    sandbox
}

/// Whether Cargo built this executable as a test or a benchmark, which run as `NAME-HASH`, or as a
/// doctest, which runs as `rust_out`.
fn is_test_program() -> bool {
    static IS_TEST_PROGRAM: LazyLock<bool> = LazyLock::new(|| {
        let executable = env::current_exe().unwrap_or_default();
        let stem = executable.file_stem().unwrap_or_default().to_string_lossy();
        let has_hash = stem.rsplit_once('-').is_some_and(|(_, hash)| {
            hash.len() == 16 && hash.bytes().all(|byte| byte.is_ascii_hexdigit())
        });
        // A shipped game may have such a name too, but it is outside any Cargo project.
        (has_hash || stem == "rust_out")
            && (env::var_os("CARGO_MANIFEST_DIR").is_some()
                || (executable.ancestors()).any(|parent| parent.join("CACHEDIR.TAG").exists()))
    });
    *IS_TEST_PROGRAM
}

/// The test runner names each thread after the path of its test function.
fn is_test_thread() -> bool {
    let is_path_character = |c: char| c.is_alphanumeric() || "_:#".contains(c);
    is_test_program()
        && (thread::current().name()).is_some_and(|name| name.chars().all(is_path_character))
}

/// The variables are read here because a game may save before it starts the engine.
fn is_protected() -> bool {
    IS_PROTECTED.load(Ordering::Relaxed)
        || env::var("CAMSHAFT_HEADLESS").is_ok_and(|value| value.trim() == "1")
        || env::var_os("CAMSHAFT_REPLAY").is_some_and(|value| !value.is_empty())
}

/// For the rest of the process, redirects the default directories to a temporary copy of the
/// player's files.
pub fn protect_player_files() {
    IS_PROTECTED.store(true, Ordering::Relaxed);
    // The calling thread outlives the game's own threads, so it owns the copy.
    share_sandbox(&mut lock_registry().snapshot, true);
}

/// While it lives, no thread reaches the player's directories. The thread that created it keeps its
/// temporary directory until it ends, so that a test can restart its game.
#[derive(Debug)]
pub struct TestIsolation(Arc<Sandbox>);

impl TestIsolation {
    /// Starts isolating the test that runs on this thread.
    pub fn start() -> Self {
        let sandbox = create_test_sandbox();
        lock_registry().active_tests.push(sandbox.clone());
        Self(sandbox)
    }
}

impl Drop for TestIsolation {
    fn drop(&mut self) {
        let tests = &mut lock_registry().active_tests;
        if let Some(index) = tests.iter().position(|test| Arc::ptr_eq(test, &self.0)) {
            tests.swap_remove(index);
        }
    }
}
