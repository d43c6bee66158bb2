//! Asks cargo which game is meant, and has it built.

use std::{
    collections::BTreeSet,
    env,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::Value;

use super::filter::IncludeList;

#[derive(clap::Args)]
pub struct Options {
    /// The package, in a workspace [default: that of the working directory].
    #[arg(short, long, value_name = "NAME")]
    package: Option<String>,
    /// The program, if there are several.
    #[arg(long, value_name = "NAME")]
    bin: Option<String>,
    /// The system to build for [default: this one].
    #[arg(long, value_name = "TRIPLE")]
    pub target: Option<String>,
    /// The cargo profile to build with.
    #[arg(long, value_name = "NAME", default_value = "release")]
    profile: String,
    /// More arguments for `cargo build`, such as --features.
    #[arg(last = true)]
    cargo: Vec<String>,
}

pub struct Game {
    id: String,
    pub program: String,
    pub version: String,
    pub package_folder: PathBuf,
    pub workspace_folder: PathBuf,
    pub target_folder: PathBuf,
    pub include_patterns: Vec<String>,
}

pub struct Build {
    pub executable: PathBuf,
    /// The folders of the other packages that went into it.
    pub libraries: BTreeSet<PathBuf>,
}

#[derive(Deserialize)]
struct Workspace {
    packages: Vec<Package>,
    workspace_default_members: Vec<String>,
    workspace_root: PathBuf,
    target_directory: PathBuf,
}

#[derive(Deserialize)]
struct Package {
    id: String,
    name: String,
    version: String,
    manifest_path: PathBuf,
    default_run: Option<String>,
    targets: Vec<Target>,
    metadata: Value,
}

/// `[package.metadata.camshaft.bundle]`.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct BundleSettings {
    include: Vec<String>,
}

#[derive(Deserialize)]
struct Target {
    name: String,
    kind: Vec<String>,
}

#[derive(Deserialize)]
struct Artifact {
    package_id: String,
    manifest_path: PathBuf,
    target: Target,
    executable: Option<PathBuf>,
}

impl Game {
    /// The one program that `cargo run` would start here.
    pub fn find(options: &Options) -> Result<Self> {
        let metadata = cargo(&["metadata", "--no-deps", "--format-version=1"])
            .context("no game was found; run this in a game's folder")?;
        let workspace: Workspace = serde_json::from_str(&metadata)?;
        let packages = (workspace.packages.iter()).filter(|package| match &options.package {
            Some(name) => package.name == *name,
            None => workspace.workspace_default_members.contains(&package.id),
        });
        let programs = Vec::from_iter(packages.flat_map(|package| {
            let wanted = options.bin.as_ref().or(package.default_run.as_ref());
            (package.targets.iter())
                .filter(move |target| target.kind == ["bin"])
                .filter(move |target| wanted.is_none_or(|name| target.name == *name))
                .map(move |target| (package, target.name.as_str()))
        }));
        let [(package, program)] = programs[..] else {
            let place = workspace.workspace_root.display();
            ensure!(!programs.is_empty(), "{place} has no such program");
            let names = Vec::from_iter(programs.iter().map(|(_, name)| *name)).join(", ");
            bail!("{place} has several programs, so choose one with --bin: {names}");
        };
        let settings =
            Option::<BundleSettings>::deserialize(&package.metadata["camshaft"]["bundle"])
                .with_context(|| {
                    format!(
                        "{}: cannot read {}",
                        package.manifest_path.display(),
                        IncludeList::KEY
                    )
                })?;
        Ok(Self {
            include_patterns: settings.unwrap_or_default().include,
            id: package.id.clone(),
            program: program.into(),
            version: package.version.clone(),
            package_folder: folder_of(package.manifest_path.clone()),
            workspace_folder: workspace.workspace_root.clone(),
            target_folder: workspace.target_directory.clone(),
        })
    }

    /// The workspace's directory, or the package's if that is outside it.
    pub fn get_project_directory(&self) -> &Path {
        if self.package_folder.starts_with(&self.workspace_folder) {
            &self.workspace_folder
        } else {
            &self.package_folder
        }
    }

    pub fn build(&self, options: &Options) -> Result<Build> {
        let mut arguments = vec!["build", "--message-format=json-render-diagnostics"];
        arguments.extend(["--package", &self.id, "--bin", &self.program]);
        arguments.extend(["--profile", &options.profile]);
        arguments.extend(options.target.iter().flat_map(|name| ["--target", name]));
        arguments.extend(options.cargo.iter().map(String::as_str));
        let messages = cargo(&arguments)?;

        let (mut executable, mut libraries) = (None, BTreeSet::new());
        for artifact in messages.lines().flat_map(serde_json::from_str::<Artifact>) {
            if artifact.package_id != self.id {
                libraries.insert(folder_of(artifact.manifest_path));
            } else if artifact.target.name == self.program {
                executable = artifact.executable.or(executable);
            }
        }
        Ok(Build {
            executable: executable.context("cargo built no program")?,
            libraries,
        })
    }
}

fn folder_of(mut manifest: PathBuf) -> PathBuf {
    manifest.pop();
    manifest
}

/// What cargo prints on standard output. Its progress and errors go straight to the user.
fn cargo(arguments: &[&str]) -> Result<String> {
    let output = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
        .args(arguments)
        .stderr(Stdio::inherit())
        .output()
        .context("cannot start cargo")?;
    ensure!(output.status.success(), "cargo {} failed", arguments[0]);
    Ok(String::from_utf8_lossy(&output.stdout).into())
}
