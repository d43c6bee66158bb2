//! Checks a game's WGSL, and links it to the engine's.
//!
//! The source is first validated with only the documented API after it, so errors have the game's
//! line numbers and the engine's names are out of its reach.

mod mangling;

use std::error::Error;

use camshaft_assets::{Shader, ShaderParams, ShaderValue};
use camshaft_math::Vec4;
use mangling::{PREFIX, Tokens};

/// The most fields that `Params` can have. Each takes one `vec4f`.
pub const MAX_PARAM_COUNT: usize = 16;
/// The culling margin of a shader that declares no `MAX_OFFSET`, in metres: it is never culled.
const UNBOUNDED_OFFSET: f32 = 1e9;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ProgramKind {
    Material,
    Effect,
}

/// A function that a game may define. The engine calls it through `run_NAME(input, material_index)`.
struct Hook {
    name: &'static str,
    kind: ProgramKind,
    input_type: &'static str,
    input_declaration: &'static str,
    output_type: &'static str,
    /// The result if the game does not define the function.
    default_result: &'static str,
}

const HOOKS: [Hook; 3] = [
    Hook {
        name: "surface",
        kind: ProgramKind::Material,
        input_type: "Surface",
        input_declaration: include_str!("../shaders/surface.wgsl"),
        output_type: "Surface",
        default_result: "input",
    },
    Hook {
        name: "displace",
        kind: ProgramKind::Material,
        input_type: "Vertex",
        input_declaration: include_str!("custom_shader/vertex.wgsl"),
        output_type: "vec3f",
        default_result: "vec3f()",
    },
    Hook {
        name: "effect",
        kind: ProgramKind::Effect,
        input_type: "Pixel",
        input_declaration: include_str!("custom_shader/pixel.wgsl"),
        output_type: "vec3f",
        default_result: "input.color",
    },
];

/// The functions that a game may call: the name, and a stub for pipelines that lack the function.
const API_FUNCTIONS: [(&str, &str); 2] = [
    (
        "sample_color_map",
        "fn sample_color_map(uv: vec2f) -> vec4f { return vec4f(); }\n",
    ),
    (
        "sample_screen",
        "fn sample_screen(uv: vec2f) -> vec3f { return vec3f(); }\n",
    ),
];

struct Param {
    name: String,
    component_count: usize,
}

/// A game's shader that has been validated.
pub struct Program {
    pub name: String,
    /// How far it moves vertices, if it does.
    pub max_offset: Option<f32>,
    mangled_source: String,
    /// For each of [`HOOKS`] that it defines, whether the function takes `Params`.
    hooks: [Option<bool>; HOOKS.len()],
    params: Vec<Param>,
}

impl Program {
    /// An error starts with the file and, where it has one, the line and column.
    pub fn compile(shader: &Shader) -> Result<Self, String> {
        let tokens = Tokens::new(&shader.source);
        let declared_names = tokens.find_declared_names();
        let types = HOOKS
            .iter()
            .map(|hook| (hook.input_type, hook.input_declaration));
        let api = (types.chain(API_FUNCTIONS)).filter(|(name, _)| !declared_names.contains(name));
        let source = format!(
            "{}\n{}",
            shader.source,
            String::from_iter(api.map(|(_, text)| text))
        );
        let module = validate(shader, &source)?;

        let functions = HOOKS
            .each_ref()
            .map(|hook| find_hook(&module, hook, &declared_names));
        if functions.iter().all(Option::is_none) {
            return Err(format!(
                "{}: it has no function `surface(in: Surface) -> Surface`, \
                 `displace(in: Vertex) -> vec3f` or `effect(in: Pixel) -> vec3f`",
                shader.name
            ));
        }
        let mut params = Vec::new();
        for argument in functions
            .iter()
            .flatten()
            .filter_map(|function| function.arguments.get(1))
        {
            params = read_params(&module, argument.ty)
                .map_err(|cause| format!("{}: {cause}", shader.name))?;
        }
        let [_, displace, _] = functions;
        Ok(Self {
            name: shader.name.clone(),
            max_offset: displace.map(|_| read_max_offset(&source).unwrap_or(UNBOUNDED_OFFSET)),
            mangled_source: tokens.add_prefixes(&declared_names),
            hooks: functions.map(|function| Some(function?.arguments.len() > 1)),
            params,
        })
    }

    pub fn supports(&self, kind: ProgramKind) -> bool {
        (HOOKS.iter().zip(self.hooks)).any(|(hook, defined)| hook.kind == kind && defined.is_some())
    }

    /// Returns the game's source, the API that the pipeline does not declare, and the hooks of `kind`.
    pub fn link(&self, kind: ProgramKind) -> String {
        let [_, vertex, pixel] = HOOKS.each_ref().map(|hook| hook.input_declaration);
        let [(_, sample_color_map), (_, sample_screen)] = API_FUNCTIONS;
        let (stub, params) = match kind {
            ProgramKind::Material => (sample_screen, "materials[material_index].params"),
            ProgramKind::Effect => (sample_color_map, "effect.params"),
        };
        let mut source = format!("{}\n{vertex}{pixel}{stub}", self.mangled_source);
        let fields = Vec::from_iter(self.params.iter().enumerate().map(|(index, param)| {
            format!("{params}[{index}].{}", &"xyzw"[..param.component_count])
        }));
        for (hook, takes_params) in HOOKS
            .iter()
            .zip(self.hooks)
            .filter(|(hook, _)| hook.kind == kind)
        {
            let Hook {
                name,
                input_type,
                output_type,
                ..
            } = hook;
            let result = match takes_params {
                None => hook.default_result.into(),
                Some(false) => format!("{PREFIX}{name}(input)"),
                Some(true) => format!(
                    "{PREFIX}{name}(input, {PREFIX}Params({}))",
                    fields.join(", ")
                ),
            };
            source += &format!(
                "fn run_{name}(input: {input_type}, material_index: u32) -> {output_type} {{ return {result}; }}\n"
            );
        }
        source
    }

    /// Returns `values` in the order of the fields. One that fits no field goes to `report_error`.
    pub fn pack_params(
        &self,
        values: &ShaderParams,
        mut report_error: impl FnMut(String),
    ) -> [Vec4; MAX_PARAM_COUNT] {
        let mut packed = [Vec4::ZERO; MAX_PARAM_COUNT];
        for (name, value) in values.iter() {
            let (vector, component_counts) = match value {
                ShaderValue::Float(value) => (Vec4::splat(value), 1..=1),
                ShaderValue::Vec2(value) => (value.extend(0.0).extend(0.0), 2..=2),
                ShaderValue::Vec3(value) => (value.extend(0.0), 3..=3),
                ShaderValue::Vec4(value) => (value, 4..=4),
                ShaderValue::Color(color) => (color.to_linear(), 3..=4),
            };
            match self.params.iter().position(|param| param.name == name) {
                Some(index) if component_counts.contains(&self.params[index].component_count) => {
                    packed[index] = vector;
                }
                Some(_) => report_error(format!(
                    "{}: the value given for `{name}` is of another type",
                    self.name
                )),
                None => report_error(format!("{}: `Params` has no field `{name}`", self.name)),
            }
        }
        packed
    }
}

/// A function with a hook's name but another input type is an ordinary function.
fn find_hook<'a>(
    module: &'a naga::Module,
    hook: &Hook,
    declared_names: &[&str],
) -> Option<&'a naga::Function> {
    let mut functions = module.functions.iter().map(|(_, function)| function);
    let function = functions.find(|function| function.name.as_deref() == Some(hook.name))?;
    let input_type = module.types[function.arguments.first()?.ty].name.as_deref();
    (input_type == Some(hook.input_type) && !declared_names.contains(&hook.input_type))
        .then_some(function)
}

fn validate(shader: &Shader, source: &str) -> Result<naga::Module, String> {
    use naga::valid::{Capabilities, ValidationFlags, Validator};
    let module = naga::front::wgsl::parse_str(source).map_err(|error| {
        format_error(
            shader,
            error.labels().map(|(span, _)| span),
            error.message(),
        )
    })?;
    let capabilities = Capabilities::default() | Capabilities::LINEAR_INTERPOLATION;
    if let Err(error) = Validator::new(ValidationFlags::all(), capabilities).validate(&module) {
        let causes = std::iter::successors(Some(error.as_inner() as &dyn Error), |&error| {
            error.source()
        });
        let message = Vec::from_iter(causes.map(ToString::to_string)).join(": ");
        let spans = Vec::from_iter(error.spans().map(|(span, _)| *span));
        return Err(format_error(shader, spans.into_iter().rev(), &message));
    }
    Ok(module)
}

/// Prefixes `message` with the location of the first of `spans` that is in the game's source.
fn format_error(
    shader: &Shader,
    mut spans: impl Iterator<Item = naga::Span>,
    message: &str,
) -> String {
    let is_in_source = |span: &naga::Span| {
        span.to_range()
            .is_some_and(|range| range.end <= shader.source.len())
    };
    match spans
        .find(is_in_source)
        .map(|span| span.location(&shader.source))
    {
        Some(location) => format!(
            "{}:{}:{}: {message}",
            shader.name, location.line_number, location.line_position
        ),
        None => format!(
            "{}:{}: {message} (check that every brace is closed)",
            shader.name,
            shader.source.lines().count().max(1),
        ),
    }
}

fn read_params(module: &naga::Module, ty: naga::Handle<naga::Type>) -> Result<Vec<Param>, String> {
    let ty = &module.types[ty];
    let (Some("Params"), naga::TypeInner::Struct { members, .. }) = (ty.name.as_deref(), &ty.inner)
    else {
        return Err("the second argument must be a struct named `Params`".into());
    };
    if members.len() > MAX_PARAM_COUNT {
        return Err(format!(
            "`Params` has {} fields; the limit is {MAX_PARAM_COUNT}",
            members.len()
        ));
    }
    let read_param = |member: &naga::StructMember| {
        let name = member.name.clone().unwrap_or_default();
        let component_count = match module.types[member.ty].inner {
            naga::TypeInner::Scalar(naga::Scalar::F32) => 1,
            naga::TypeInner::Vector {
                size,
                scalar: naga::Scalar::F32,
            } => size as usize,
            _ => {
                return Err(format!(
                    "the field `{name}` of `Params` must be an f32, vec2f, vec3f or vec4f"
                ));
            }
        };
        Ok(Param {
            name,
            component_count,
        })
    };
    members.iter().map(read_param).collect()
}

fn read_max_offset(source: &str) -> Option<f32> {
    // naga keeps no constant of an abstract type, such as `const MAX_OFFSET = 5.0`.
    let name = format!("{PREFIX}max_offset");
    let module =
        naga::front::wgsl::parse_str(&format!("{source}\nconst {name} = f32(MAX_OFFSET);")).ok()?;
    let mut constants = module.constants.iter().map(|(_, constant)| constant);
    let constant = constants.find(|constant| constant.name.as_ref() == Some(&name))?;
    match module.global_expressions[constant.init] {
        naga::Expression::Literal(naga::Literal::F32(offset)) => Some(offset.abs()),
        _ => None,
    }
}
