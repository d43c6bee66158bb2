//! WGSL to shader model 5.0 bytecode, by way of naga's HLSL.

mod compiler;
mod hlsl;
mod reflect;

use std::{future::ready, pin::Pin, sync::Arc};

use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use wgpu::custom::{ShaderCompilationInfoFuture, ShaderModuleInterface};

pub(crate) use self::{
    compiler::{Compiled, Compiler},
    reflect::{Slot, derive_layout},
};
use crate::{
    binding::PipelineLayout,
    d3d::*,
    fault::{Fault, Result},
    object::{Kind, Object},
    shared::Shared,
};

/// The last constant buffer register holds what Direct3D leaves out of the built-in inputs: the
/// first vertex and instance, or the number of workgroups.
pub(crate) const BUILT_INS_REGISTER: u32 = D3D11_COMMONSHADER_CONSTANT_BUFFER_API_SLOT_COUNT - 1;

pub(crate) struct Module {
    label: Option<String>,
    ir: naga::Module,
    info: ModuleInfo,
    checks: wgpu::ShaderRuntimeChecks,
}

impl Module {
    pub fn create(
        desc: &wgpu::ShaderModuleDescriptor<'_>,
        checks: wgpu::ShaderRuntimeChecks,
    ) -> Result<Self> {
        let wgpu::ShaderSource::Wgsl(source) = &desc.source else {
            return Err(Fault::Unsupported("shaders in any language but WGSL"));
        };
        let path = desc.label.unwrap_or("wgsl");
        let mut ir = naga::front::wgsl::parse_str(source)
            .map_err(|error| Fault::Invalid(error.emit_to_string_with_path(source, path)))?;
        let capabilities = Capabilities::default() | Capabilities::LINEAR_INTERPOLATION;
        let info = Validator::new(ValidationFlags::all(), capabilities)
            .validate(&ir)
            .map_err(|error| Fault::Invalid(error.emit_to_string_with_path(source, path)))?;
        hlsl::use_logical_operators(&mut ir, &info);
        Ok(Self {
            label: desc.label.map(str::to_owned),
            ir,
            info,
            checks,
        })
    }
}

impl Kind for Module {
    const NAME: &str = "shader module";
    type Attributes = ();
}

impl ShaderModuleInterface for Object<Module> {
    fn get_compilation_info(&self) -> Pin<Box<dyn ShaderCompilationInfoFuture>> {
        let messages = self.get().err().map(|fault| wgpu::CompilationMessage {
            message: fault.to_string(),
            message_type: wgpu::CompilationMessageType::Error,
            location: None,
        });
        Box::pin(ready(wgpu::CompilationInfo {
            messages: messages.into_iter().collect(),
        }))
    }
}

/// One stage of a pipeline, before it is compiled.
pub(crate) struct EntryPoint<'a> {
    module: &'a Module,
    index: usize,
    options: &'a wgpu::PipelineCompilationOptions<'a>,
}

/// One stage of a pipeline, and what must be bound for it.
pub(crate) struct Stage<T> {
    pub raw: T,
    pub code: Arc<Compiled>,
    pub slots: Vec<Slot>,
    pub reads_built_ins: bool,
}

impl<'a> EntryPoint<'a> {
    /// With no name, the module must have exactly one entry point for the stage.
    pub fn find(
        shared: &Shared,
        module: &'a wgpu::ShaderModule,
        stage: naga::ShaderStage,
        name: Option<&str>,
        options: &'a wgpu::PipelineCompilationOptions<'a>,
    ) -> Result<Self> {
        let module = shared.own::<Module>(module.as_custom())?;
        let mut matches = (module.ir.entry_points.iter().enumerate()).filter(|(_, entry)| {
            entry.stage == stage && name.is_none_or(|name| entry.name == name)
        });
        match (matches.next(), matches.next(), name) {
            (Some((index, _)), None, _) => Ok(Self {
                module,
                index,
                options,
            }),
            (_, _, Some(name)) => Err(invalid!(
                "the shader has no {stage:?} entry point called '{name}'"
            )),
            _ => Err(invalid!(
                "the shader does not have exactly one {stage:?} entry point"
            )),
        }
    }

    fn ir(&self) -> &'a naga::EntryPoint {
        &self.module.ir.entry_points[self.index]
    }

    /// `next` is the fragment stage that a vertex stage feeds. Writable resources share registers
    /// with the `color_targets`, and come after them.
    pub fn compile<T: Interface>(
        &self,
        shared: &Shared,
        layout: &PipelineLayout,
        next: Option<&Self>,
        color_targets: u32,
    ) -> Result<Stage<T>> {
        let slots = self.assign_registers(layout, color_targets)?;
        let reads_built_ins = self.reads_built_ins();
        let source = hlsl::write(self, &slots, reads_built_ins, next)?;
        let code = shared.compiler.compile(
            &shared.factory.device,
            &source,
            self.module.label.as_deref(),
        )?;
        Ok(Stage {
            raw: code.shader.cast()?,
            code,
            slots,
            reads_built_ins,
        })
    }
}
