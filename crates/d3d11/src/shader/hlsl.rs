//! HLSL for shader model 5.0.

use naga::{
    BinaryOperator, Expression, ScalarKind,
    back::{
        hlsl::{
            BindTarget, FragmentEntryPoint, Options, PipelineOptions, SamplerIndexBufferKey,
            ShaderModel, Writer,
        },
        pipeline_constants::process_overrides,
    },
    valid::ModuleInfo,
};

use super::{BUILT_INS_REGISTER, EntryPoint, Slot};
use crate::fault::Result;

pub(super) struct Source {
    pub text: String,
    pub entry_point: String,
    pub stage: naga::ShaderStage,
}

/// FXC takes `&` of two bools in a loop to be always true. In naga's form `&&` means the same, since
/// both sides have been evaluated by then.
pub(super) fn use_logical_operators(module: &mut naga::Module, info: &ModuleInfo) {
    let helpers = (module.functions.iter_mut()).map(|(handle, helper)| (helper, &info[handle]));
    let entry_points = (module.entry_points.iter_mut().enumerate())
        .map(|(index, entry)| (&mut entry.function, info.get_entry_point(index)));
    for (function, info) in helpers.chain(entry_points) {
        for (handle, expression) in function.expressions.iter_mut() {
            if let Expression::Binary { op, .. } = expression
                && info[handle].ty.inner_with(&module.types).scalar_kind() == Some(ScalarKind::Bool)
            {
                *op = match *op {
                    BinaryOperator::And => BinaryOperator::LogicalAnd,
                    BinaryOperator::InclusiveOr => BinaryOperator::LogicalOr,
                    other => other,
                };
            }
        }
    }
}

pub(super) fn write(
    entry: &EntryPoint<'_>,
    slots: &[Slot],
    built_ins: bool,
    next: Option<&EntryPoint<'_>>,
) -> Result<Source> {
    let (stage, name) = (entry.ir().stage, &entry.ir().name);
    let target = |register| BindTarget {
        register,
        ..Default::default()
    };
    let options = Options {
        shader_model: ShaderModel::V5_0,
        binding_map: slots
            .iter()
            .map(|slot| (slot.binding, target(slot.register)))
            .collect(),
        fake_missing_bindings: false,
        special_constants_binding: built_ins.then(|| target(BUILT_INS_REGISTER)),
        sampler_buffer_binding_map: slots
            .iter()
            .map(|slot| {
                (
                    SamplerIndexBufferKey {
                        group: slot.binding.group,
                    },
                    target(0),
                )
            })
            .collect(),
        zero_initialize_workgroup_memory: entry.options.zero_initialize_workgroup_memory,
        restrict_indexing: entry.module.checks.bounds_checks,
        force_loop_bounding: entry.module.checks.force_loop_bounding,
        ..Default::default()
    };
    let constants = entry
        .options
        .constants
        .iter()
        .map(|&(name, value)| (name.to_owned(), value))
        .collect();
    let (module, info) = process_overrides(
        &entry.module.ir,
        &entry.module.info,
        Some((stage, name)),
        &constants,
    )
    .map_err(|error| invalid!("the constants of '{name}' are wrong: {error}"))?;
    // Stages are linked by position, so the vertex stage must drop what the next does not read.
    let next = next.and_then(|next| FragmentEntryPoint::new(&next.module.ir, &next.ir().name));
    let only_this = PipelineOptions {
        entry_point: Some((stage, name.clone())),
        // Only selects conservative depth output, which the validator's capabilities exclude.
        multisampled: true,
    };
    let mut text = String::new();
    let written = Writer::new(&mut text, &options, &only_this).write(&module, &info, next.as_ref());
    let mut names = written
        .map_err(|error| invalid!("'{name}' cannot be written in HLSL: {error}"))?
        .entry_point_names;
    let entry_point = names
        .pop()
        .and_then(|name| name.ok())
        .ok_or_else(|| invalid!("'{name}' has an unbound resource"))?;
    Ok(Source {
        text: text
            .lines()
            .filter_map(lower)
            .map(|line| line + "\n")
            .collect(),
        entry_point,
        stage,
    })
}

/// Whatever model it is asked for, naga declares samplers and its own constants in ways that need
/// 5.1. This rewrites or drops those lines, all of which are at the top level.
fn lower(line: &str) -> Option<String> {
    // SamplerState nagaSamplerHeap[2048]: register(s0, space0);
    // StructuredBuffer<uint> nagaGroup0SamplerIndexArray : register(t0, space0);
    if line.contains("register(") && line.contains(", space") {
        return None;
    }
    // static const SamplerState name = nagaSamplerHeap[nagaGroup0SamplerIndexArray[3]];
    if let Some(sampler) = line.strip_prefix("static const Sampler")
        && let Some((declaration, lookup)) = sampler.split_once(" = ")
        && let Some((_, register)) = lookup.trim_end_matches("]];").rsplit_once('[')
    {
        return Some(format!("Sampler{declaration} : register(s{register});"));
    }
    // ConstantBuffer<NagaConstants> _NagaConstants: register(b13);
    if let Some(constants) = line.strip_prefix("ConstantBuffer<")
        && let Some((declaration, register)) = constants.trim_end_matches(';').split_once(':')
    {
        return Some(format!(
            "cbuffer NagaBuiltIns :{register} {{ {}; }}",
            declaration.replace('>', "")
        ));
    }
    Some(line.to_owned())
}
