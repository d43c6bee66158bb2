//! Structs that Rust and WGSL share. The WGSL declaration is generated from the Rust one.

use camshaft_math::{Mat4, UVec2, Vec2, Vec3, Vec4, glam};

/// A Rust type with the same size as a WGSL type.
pub trait ShaderType {
    fn get_wgsl_name() -> String;
}

macro_rules! impl_shader_type {
    ($($rust:ty => $wgsl:literal),+) => {$(
        impl ShaderType for $rust {
            fn get_wgsl_name() -> String {
                $wgsl.into()
            }
        }
    )+};
}

impl_shader_type!(
    f32 => "f32", u32 => "u32", Vec2 => "vec2f", Vec3 => "vec3f", Vec4 => "vec4f", Mat4 => "mat4x4f",
    UVec2 => "vec2u", glam::UVec3 => "vec3u", glam::UVec4 => "vec4u"
);

impl<T: ShaderType, const N: usize> ShaderType for [T; N] {
    fn get_wgsl_name() -> String {
        format!("array<{}, {N}>", T::get_wgsl_name())
    }
}

pub struct Field {
    pub name: &'static str,
    pub get_type_name: fn() -> String,
    #[cfg(test)]
    pub offset: usize,
}

pub struct StructLayout {
    pub name: &'static str,
    pub fields: &'static [Field],
    #[cfg(test)]
    pub size: usize,
}

impl StructLayout {
    pub fn get_declaration(&self) -> String {
        let declare = |field: &Field| format!("{}: {},", field.name, (field.get_type_name)());
        let fields = String::from_iter(self.fields.iter().map(declare));
        format!("struct {} {{ {fields} }}\n", self.name)
    }
}

/// Declares a struct and its `LAYOUT`. A test checks that WGSL gives it the same offsets and size.
macro_rules! shader_struct {
    ($(#[$attribute:meta])* $visibility:vis struct $name:ident {
        $($(#[$field_attribute:meta])* $field_visibility:vis $field:ident: $type:ty,)+
    }) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
        #[repr(C)]
        $visibility struct $name {
            $($(#[$field_attribute])* $field_visibility $field: $type,)+
        }

        impl $name {
            pub const LAYOUT: &'static $crate::pipeline::StructLayout = &$crate::pipeline::StructLayout {
                name: stringify!($name),
                fields: &[$($crate::pipeline::Field {
                    name: stringify!($field),
                    get_type_name: <$type as $crate::pipeline::ShaderType>::get_wgsl_name,
                    #[cfg(test)]
                    offset: std::mem::offset_of!($name, $field),
                },)+],
                #[cfg(test)]
                size: size_of::<$name>(),
            };
        }
    };
}
pub(crate) use shader_struct;
