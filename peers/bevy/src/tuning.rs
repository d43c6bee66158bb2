//! Bevy's performance switches. None of them changes what a scene contains.

#[derive(Clone, Copy, PartialEq)]
pub enum Switch {
    /// One compute thread per core; by default half the cores go to the I/O and async pools.
    AllCores,
    /// `NoCpuCulling` on the camera and on every mesh: only the GPU culls.
    GpuCull,
    /// `NoIndirectDrawing` on the camera.
    Direct,
    /// `DepthPrepass` on the camera.
    Prepass,
    /// `DepthPrepass` and `OcclusionCulling` on the camera.
    Occlusion,
    /// `OcclusionCulling` on the sun.
    ShadowOcclusion,
    /// Deferred shading instead of forward.
    Deferred,
    /// `StaticTransformOptimizations::Disabled`.
    Dynamic,
    /// No light clustering, for the scenes that have no point lights.
    NoClusters,
    /// Lights are sorted into clusters by the CPU instead of the GPU.
    CpuClusters,
    /// A fixed cluster grid whose depth slices start where the close camera's scene does.
    FineClusters,
    /// One bind group per material instead of bindless materials.
    NoBindless,
    /// Meshes are spawned with their `Aabb`, which saves an archetype move.
    Bounds,
    /// `NoFrustumCulling` on sprites, which are all on screen.
    NoFrustum,
    /// Pipelines compile on the render thread instead of in the background.
    SyncCompile,
    /// Pipelined rendering off.
    Serial,
}

const SWITCHES: [(&str, Switch); 16] = [
    ("all-cores", Switch::AllCores),
    ("gpu-cull", Switch::GpuCull),
    ("direct", Switch::Direct),
    ("prepass", Switch::Prepass),
    ("occlusion", Switch::Occlusion),
    ("shadow-occlusion", Switch::ShadowOcclusion),
    ("deferred", Switch::Deferred),
    ("dynamic", Switch::Dynamic),
    ("no-clusters", Switch::NoClusters),
    ("cpu-clusters", Switch::CpuClusters),
    ("fine-clusters", Switch::FineClusters),
    ("no-bindless", Switch::NoBindless),
    ("bounds", Switch::Bounds),
    ("no-frustum", Switch::NoFrustum),
    ("sync-compile", Switch::SyncCompile),
    ("serial", Switch::Serial),
];

/// A set of switches. The empty set, written `none`, is Bevy as it comes.
#[derive(Clone)]
pub struct Tuning {
    pub text: String,
    switches: Vec<Switch>,
}

impl Tuning {
    pub fn parse(text: &str) -> Result<Self, String> {
        let switches = text
            .split(',')
            .filter(|&word| word != "none")
            .map(|word| {
                let known = SWITCHES.iter().find(|(name, _)| *name == word);
                known
                    .map(|&(_, switch)| switch)
                    .ok_or(format!("unknown switch `{word}`"))
            })
            .collect::<Result<_, _>>()?;
        Ok(Self {
            text: text.to_owned(),
            switches,
        })
    }

    pub fn has(&self, switch: Switch) -> bool {
        self.switches.contains(&switch)
    }

    pub fn names() -> Vec<&'static str> {
        SWITCHES.iter().map(|&(name, _)| name).collect()
    }
}
