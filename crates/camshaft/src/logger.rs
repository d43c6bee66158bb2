//! Prints warnings to standard error, unless the game has installed a logger of its own.

use std::io::Write;

use log::{LevelFilter, Log, Metadata, Record};

/// The filter when `CAMSHAFT_LOG` is unset. The listed libraries log conditions that a game cannot
/// correct, such as a driver that it does not use; their real failures are returned as errors.
const DEFAULT_FILTER: &str = "warn,wgpu_hal=off,gpu_allocator=off,icu_provider=off,winit=off,\
    sctk=off,calloop=off,gilrs=off,symphonia=off";

/// Passes validation layer messages, which wgpu reports only through `log`, to the GPU crate before
/// the filter can discard them.
struct ValidationTap(env_logger::Logger);

pub(crate) fn install() {
    let variables = env_logger::Env::new().filter_or("CAMSHAFT_LOG", DEFAULT_FILTER);
    let logger = env_logger::Builder::from_env(variables)
        .format(|output, record| writeln!(output, "{}: {}", record.level(), record.args()))
        .build();
    let max_level = logger.filter().max(LevelFilter::Warn);
    if log::set_boxed_logger(Box::new(ValidationTap(logger))).is_ok() {
        log::set_max_level(max_level);
    }
}

impl Log for ValidationTap {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        self.0.enabled(metadata)
    }

    fn log(&self, record: &Record<'_>) {
        if camshaft_gpu::note_layer_error(record) {
            // A target other than `wgpu_hal` passes the default filter.
            self.0.log(
                &Record::builder()
                    .level(record.level())
                    .target("validation")
                    .args(*record.args())
                    .build(),
            );
        } else {
            self.0.log(record);
        }
    }

    fn flush(&self) {}
}
