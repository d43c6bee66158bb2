//! Times path queries on a flat mesh, with the same files and report as peers/detour.

use std::{
    fs,
    path::{Path, PathBuf},
    str::FromStr,
    time::Instant,
};

use anyhow::{Context, ensure};
use camshaft::{
    Result,
    ai::{Area, NavLayout, NavPath, PathSettings},
    math::{Vec3, vec3},
};

#[derive(clap::Args)]
pub struct Options {
    /// Convex polygons in Polyanya's format, version 2
    mesh: PathBuf,
    /// A header, then lines of: start x, start y, goal x, goal y, shortest length
    queries: PathBuf,
}

struct Query {
    start: Vec3,
    goal: Vec3,
    shortest: f32,
}

pub fn run(options: &Options) -> Result {
    let layout = read(&options.mesh, parse_mesh)?;
    let queries = read(&options.queries, parse_queries)?;
    let began = Instant::now();
    let mesh = (layout.build()).with_context(|| options.mesh.display().to_string())?;
    eprintln!("preprocessing took {:.0?}", began.elapsed());

    let (settings, mut path) = (PathSettings::default(), NavPath::new());
    let (mut reached, mut sum, mut worst) = (0, 0.0, 0.0);
    let began = Instant::now();
    for query in &queries {
        let found = mesh.find_path(query.start, query.goal, &settings, &mut path);
        if found.is_ok() && !path.is_partial() {
            let ratio = match query.shortest > 0.0 {
                true => f64::from(path.length() / query.shortest),
                false => 1.0,
            };
            (reached, sum, worst) = (reached + 1, sum + ratio, ratio.max(worst));
        }
    }
    let micros = began.elapsed().as_secs_f64() * 1e6 / queries.len() as f64;
    println!(
        r#"{{"queries":{},"reached":{reached},"us_per_query":{micros:.1},"mean_length_ratio":{:.4},"worst_length_ratio":{worst:.4}}}"#,
        queries.len(),
        sum / f64::from(reached.max(1)),
    );
    Ok(())
}

fn read<T>(file: &Path, parse: fn(&str) -> Result<T>) -> Result<T> {
    let parsed = || parse(&encoding_rs::UTF_8.decode(&fs::read(file)?).0);
    parsed().with_context(|| file.display().to_string())
}

struct Words<'a>(std::str::SplitWhitespace<'a>);

impl Words<'_> {
    fn number<T: FromStr>(&mut self) -> Result<T> {
        let word = self.0.next().context("it ends too soon")?;
        (word.parse().ok()).with_context(|| format!("{word:?} is not the number that was expected"))
    }

    fn point(&mut self) -> Result<Vec3> {
        Ok(vec3(self.number()?, 0.0, self.number()?))
    }

    fn skip_neighbors(&mut self, count: usize) -> Result {
        (0..count).try_for_each(|_| self.number::<i64>().map(drop))
    }
}

fn parse_mesh(text: &str) -> Result<NavLayout> {
    let mut words = Words(text.split_whitespace());
    let header = [words.0.next(), words.0.next()];
    ensure!(
        header == ["mesh", "2"].map(Some),
        "it does not start with \"mesh 2\""
    );
    let (vertex_count, polygon_count): (usize, usize) = (words.number()?, words.number()?);
    let mut vertices = Vec::new();
    for _ in 0..vertex_count {
        vertices.push(words.point()?);
        let count = words.number()?;
        words.skip_neighbors(count)?;
    }
    let mut layout = NavLayout::new();
    for _ in 0..polygon_count {
        let count = words.number()?;
        let corners = (0..count).map(|_| {
            let index: usize = words.number()?;
            (vertices.get(index).copied()).with_context(|| format!("there is no vertex {index}"))
        });
        layout.add_polygon(&corners.collect::<Result<Vec<_>>>()?, Area::GROUND)?;
        words.skip_neighbors(count)?;
    }
    Ok(layout)
}

fn parse_queries(text: &str) -> Result<Vec<Query>> {
    let parse = |mut words: Words| -> Result<_> {
        Ok(Query {
            start: words.point()?,
            goal: words.point()?,
            shortest: words.number()?,
        })
    };
    let lines = text.lines().zip(1..).skip(1);
    let queries = lines
        .filter(|(line, _)| !line.trim().is_empty())
        .map(|(line, number)| {
            parse(Words(line.split_whitespace())).context(format!("line {number}"))
        })
        .collect::<Result<Vec<_>>>()?;
    ensure!(!queries.is_empty(), "it has no queries");
    Ok(queries)
}
