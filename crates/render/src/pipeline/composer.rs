//! Builds the WGSL source of a pipeline from shader modules.
//!
//! | Directive | Meaning |
//! | --- | --- |
//! | `#import name` | Includes a module of `shaders::MODULES`, once. |
//! | `#if A && !B \|\| C`, `#else`, `#endif` | Keeps lines by flags. There are no parentheses. |
//! | `#define NAME` | Sets a flag for the lines that follow, those of imports included. |

use std::fmt::Write;

use super::{PipelineKey, Program, ProgramKind, Variants};
use crate::{resources::material_slots::get_material_bindings, shaders::MODULES};

pub struct ShaderModule {
    pub name: &'static str,
    pub source: &'static str,
    /// Rust constants that the module sees under the same names, as abstract integers.
    pub constants: &'static [(&'static str, u32)],
}

/// Lists integer constants for [`ShaderModule::constants`].
macro_rules! constants {
    ($($name:ident),*) => { &[$((stringify!($name), $name as u32)),*] };
}
pub(crate) use constants;

#[derive(Default)]
struct Composer {
    output: String,
    flags: Vec<&'static str>,
    /// The names of the modules, structs and constants in `output`.
    declared_names: Vec<&'static str>,
}

/// Returns the complete source for `key`.
pub fn compose_shader(
    key: &PipelineKey,
    is_multisampled: bool,
    program: Option<&Program>,
) -> String {
    let mut composer = Composer::default();
    composer
        .flags
        .extend(key.features.iter_names().map(|(name, _)| name));
    composer
        .flags
        .extend(key.slots.iter().map(|(_, slot)| slot.flag));
    let derived_flags = [
        ("MSAA", is_multisampled),
        ("TEXTURED", !key.slots.is_empty()),
        ("CUSTOM_SHADER", program.is_some()),
    ];
    composer
        .flags
        .extend((derived_flags.iter()).filter_map(|&(name, is_set)| is_set.then_some(name)));

    // The game's source comes first, since WGSL directives must precede all declarations.
    if let Some(program) = program {
        composer.output += &program.link(match key.template.variants {
            Variants::Effect => ProgramKind::Effect,
            _ => ProgramKind::Material,
        });
    }
    let material_bindings = get_material_bindings(key.slots);
    let groups = key.template.groups.iter().map(|table| table.bindings);
    for (group_index, bindings) in groups.chain([&material_bindings[..]]).enumerate() {
        for (index, binding) in bindings.iter().enumerate() {
            if let Some(layout) = binding.get_struct_layout()
                && composer.declare(layout.name)
            {
                composer.output += &layout.get_declaration();
            }
            composer.output += &binding.get_declaration(group_index, index, is_multisampled);
        }
    }
    for (index, slot) in key.slots.iter() {
        composer.add_constant(slot.index_constant, index as u32);
    }
    composer.add_module(&key.template.shader);
    composer.output
}

impl Composer {
    /// Returns true if `name` was not yet declared.
    fn declare(&mut self, name: &'static str) -> bool {
        let is_new = !self.declared_names.contains(&name);
        self.declared_names.extend(is_new.then_some(name));
        is_new
    }

    fn add_constant(&mut self, name: &'static str, value: u32) {
        if self.declare(name) {
            _ = writeln!(self.output, "const {name} = {value};");
        }
    }

    fn add_module(&mut self, module: &ShaderModule) {
        for &(name, value) in module.constants {
            self.add_constant(name, value);
        }
        let mut conditions = Vec::new();
        for line in module.source.lines() {
            let is_active = conditions.iter().all(|&condition| condition);
            let (directive, argument) = line.trim().split_once(' ').unwrap_or((line.trim(), ""));
            match directive {
                "#if" => conditions.push(self.evaluate_condition(argument)),
                "#else" => *conditions.last_mut().expect("#else follows #if") ^= true,
                "#endif" => _ = conditions.pop().expect("#endif follows #if"),
                _ if !is_active => {}
                "#define" => self.flags.push(argument),
                "#import" => self.import_module(argument),
                _ => _ = writeln!(self.output, "{line}"),
            }
        }
        assert!(
            conditions.is_empty(),
            "shader module {} lacks an #endif",
            module.name
        );
    }

    fn import_module(&mut self, name: &'static str) {
        if self.declare(name) {
            let module = MODULES.iter().find(|module| module.name == name);
            self.add_module(module.unwrap_or_else(|| panic!("unknown shader module {name}")));
        }
    }

    fn evaluate_condition(&self, condition: &str) -> bool {
        let is_true = |term: &str| match term.trim().strip_prefix('!') {
            Some(flag) => !self.flags.contains(&flag),
            None => self.flags.contains(&term.trim()),
        };
        condition
            .split("||")
            .any(|terms| terms.split("&&").all(is_true))
    }
}
