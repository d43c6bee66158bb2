use glam::Vec3Swizzles;

use super::dead_ends::find_dead_ends;
use super::geometry::{NONE, fan, slack_at};
use super::half_edges::{HalfEdges, Sets};
use super::landmarks::Landmarks;
use super::layout::Piece;
use super::mesh::{Corner, Hop, Polygon, Portal, next_revision};
use super::stitch::stitch;
use super::surface::{Surface, Triangle};
use super::zones::Zones;
use super::{NavError, NavLayout, NavMesh};

const LINK_SNAP_DISTANCE: f32 = 2.0;
const MAX_CROSSINGS: f32 = 16.0;

impl NavLayout {
    /// Joins the polygons and prepares them for fast queries.
    pub fn build(self) -> Result<NavMesh, NavError> {
        let pieces = &self.parts.pieces;
        let corners = pieces.iter().flat_map(|piece| &piece.corners);
        let slack = corners.fold(0.0, |slack, &corner| slack_at(corner).max(slack));
        let (vertices, rings) = stitch(pieces, slack);
        let mut edges = HalfEdges::new(&vertices, &rings);
        edges.merge(|a, b| alike(&pieces[a as usize], &pieces[b as usize]));
        let faces = Faces::new(edges, rings.len());

        let mut triangles = Vec::new();
        for (piece, &polygon) in pieces.iter().zip(&faces.polygon_of_piece) {
            let fan = fan(&piece.corners).filter(|_| piece.surface.is_empty());
            let ground = fan.chain(piece.surface.iter().copied());
            if polygon != NONE {
                triangles.extend(ground.map(|corners| Triangle { corners, polygon }));
            }
        }
        let surface = Surface::new(triangles, faces.rings.len());
        if surface.triangles().is_empty() {
            return Err(NavError::Empty);
        }

        let mut mesh = NavMesh {
            door_polygons: vec![Vec::new(); self.parts.doors.len()],
            layout: self,
            polygons: Vec::new(),
            portals: Vec::new(),
            hops: Vec::new(),
            outlines: Vec::new(),
            corners: Vec::new(),
            surface,
            landmarks: Landmarks::default(),
            zones: Zones::default(),
            vertex_count: 0,
            root_count: 0,
            slack,
            revision: next_revision(),
        };
        mesh.add_polygons(&faces);
        mesh.add_portals(&faces);
        mesh.add_crossings();
        mesh.add_hops()?;
        mesh.zones = Zones::new(&mesh);
        mesh.surface.index_zones(&mesh.zones);
        find_dead_ends(&mut mesh);
        mesh.landmarks = Landmarks::new(&mesh);
        Ok(mesh)
    }
}

fn alike(a: &Piece, b: &Piece) -> bool {
    a.area == b.area && a.doors == b.doors
}

/// The merged polygons, numbered.
pub(super) struct Faces {
    pub edges: HalfEdges,
    /// The half-edges around each polygon.
    pub rings: Vec<Vec<u32>>,
    polygon_of_piece: Vec<u32>,
}

impl Faces {
    pub fn new(mut edges: HalfEdges, piece_count: usize) -> Self {
        let mut rings = Vec::new();
        let mut polygon_of_face = vec![NONE; piece_count];
        for first in 0..edges.edges.len() as u32 {
            let piece = edges[first].ring;
            if piece == NONE {
                continue;
            }
            let polygon = &mut polygon_of_face[edges.faces.find(piece) as usize];
            if *polygon == NONE {
                *polygon = rings.len() as u32;
                let next = |&edge: &u32| Some(edges[edge].next).filter(|&next| next != first);
                rings.push(std::iter::successors(Some(first), next).collect());
            }
        }
        let polygon_of_piece = (0..piece_count as u32)
            .map(|piece| polygon_of_face[edges.faces.find(piece) as usize])
            .collect();
        Self {
            edges,
            rings,
            polygon_of_piece,
        }
    }

    fn piece<'a>(&self, layout: &'a NavLayout, edge: u32) -> &'a Piece {
        &layout.parts.pieces[self.edges[edge].ring as usize]
    }
}

impl NavMesh {
    fn add_polygons(&mut self, faces: &Faces) {
        for (index, ring) in (0..).zip(&faces.rings) {
            let piece = faces.piece(&self.layout, ring[0]);
            let mut closed_doors = 0;
            for &door in &piece.doors {
                self.door_polygons[door as usize].push(index);
                closed_doors += u32::from(!self.layout.parts.doors[door as usize].open);
            }
            self.polygons.push(Polygon {
                area: piece.area,
                closed_doors,
                ..Polygon::default()
            });
            let first = self.corners.len() as u32;
            self.corners
                .extend(ring.iter().map(|&e| faces.edges[e].start));
            self.outlines.push(first..self.corners.len() as u32);
        }
    }

    fn add_portals(&mut self, faces: &Faces) {
        let edges = &faces.edges;
        let is_shared = |edge: &&u32| edges[**edge].twin != NONE;
        let is_plain = |edge: u32| {
            let piece = |edge| faces.piece(&self.layout, edge);
            is_shared(&&edge) && alike(piece(edge), piece(edges[edge].twin))
        };

        // Where obstacles touch at a point, each side of it is a vertex of its own.
        let mut fans = Sets::new(edges.edges.len());
        let mut portal_of_edge = vec![NONE; edges.edges.len()];
        for (portal, &edge) in (0..).zip(faces.rings.iter().flatten().filter(is_shared)) {
            portal_of_edge[edge as usize] = portal;
            fans.join(edge, edges[edges[edge].twin].next);
        }
        let mut corner_of_fan = vec![Corner::None; edges.edges.len()];
        for &edge in faces.rings.iter().flatten() {
            let corner = &mut corner_of_fan[fans.find(edge) as usize];
            if !is_shared(&&edge) {
                *corner = Corner::Wall;
            } else if !is_plain(edge) {
                *corner = Corner::Border.max(*corner);
            }
        }

        let mut vertex_of_fan = vec![NONE; edges.edges.len()];
        for (polygon, ring) in self.polygons.iter_mut().zip(&faces.rings) {
            let first = self.portals.len() as u32;
            for &edge in ring.iter().filter(is_shared) {
                let twin = edges[edge].twin;
                let ends = [edge, twin].map(|edge| edges[edge].start.xz());
                let fans = [edge, twin].map(|edge| fans.find(edge) as usize);
                for fan in fans {
                    if vertex_of_fan[fan] == NONE {
                        vertex_of_fan[fan] = self.vertex_count;
                        self.vertex_count += 1;
                    }
                }
                self.portals.push(Portal {
                    ends,
                    vertices: fans.map(|fan| vertex_of_fan[fan]),
                    length: ends[0].distance(ends[1]),
                    direction: (ends[1] - ends[0]).normalize_or_zero(),
                    to: faces.polygon_of_piece[edges[twin].ring as usize],
                    twin: portal_of_edge[twin as usize],
                    beyond: (0, u32::MAX),
                    first_crossing: NONE,
                    crossings: 0,
                    corners: fans.map(|fan| corner_of_fan[fan]),
                    plain: is_plain(edge),
                });
            }
            polygon.portals = first..self.portals.len() as u32;
        }
        self.root_count = self.vertex_count;
    }

    fn add_crossings(&mut self) {
        for index in 0..self.portals.len() {
            let Portal {
                twin,
                length,
                plain,
                ..
            } = self.portals[index];
            if index < twin as usize {
                // The funnel straightens a path through plain portals, so fewer will do there.
                let spacing = if plain { 2.0 } else { 1.0 };
                let crossings = (length.min(MAX_CROSSINGS) / spacing).ceil() as u8;
                for portal in [index, twin as usize] {
                    self.portals[portal].first_crossing = self.root_count;
                    self.portals[portal].crossings = crossings;
                }
                self.root_count += u32::from(crossings);
            }
        }
    }

    fn add_hops(&mut self) -> Result<(), NavError> {
        for (index, link) in self.layout.parts.links.iter().enumerate() {
            let snap = |end| {
                let place = self.surface.nearest(end, LINK_SNAP_DISTANCE, |_| true);
                place.ok_or(NavError::LinkOffMesh { index, end })
            };
            let (from, to) = match (snap(link.from), snap(link.to)) {
                (Err(_), _) | (_, Err(_)) if self.layout.is_rebake => continue,
                (from, to) => (from?, to?),
            };
            let door = link.door.as_ref().map(|name| self.door(name)).transpose()?;
            for (from, to, allowed) in [(from, to, true), (to, from, link.two_way)] {
                self.hops.push(Hop {
                    from,
                    to,
                    link: index as u32,
                    root: self.root_count,
                    door,
                    allowed,
                });
                self.root_count += 1;
            }
        }
        self.hops.sort_by_key(|hop| hop.from.polygon);
        let mut first = 0;
        for hops in self.hops.chunk_by(|a, b| a.from.polygon == b.from.polygon) {
            let end = first + hops.len() as u32;
            self.polygons[hops[0].from.polygon as usize].hops = first..end;
            first = end;
        }
        Ok(())
    }
}
