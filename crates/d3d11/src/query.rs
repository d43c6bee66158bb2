use std::sync::Arc;

use parking_lot::Mutex;
use wgpu::{QueryType, custom::QuerySetInterface};

use crate::{
    d3d::*,
    fault::{Fault, Result},
    object::{Kind, Object},
    shared::Shared,
};

pub(crate) struct QuerySet {
    pub kind: D3D11_QUERY,
    /// The last measurement at each index.
    pub results: Mutex<Vec<Option<Arc<Measurement>>>>,
    count: u32,
}

/// One issue of a query.
pub(crate) struct Measurement {
    pub query: ID3D11Query,
    /// For a timestamp: the query around it that gives the frequency of its ticks.
    pub clock: Option<ID3D11Query>,
}

impl QuerySet {
    pub fn create(shared: &Shared, desc: &wgpu::QuerySetDescriptor<'_>) -> Result<Self> {
        let (count, most) = (desc.count, wgpu::QUERY_SET_MAX_QUERIES);
        ensure!(
            (1..=most).contains(&count),
            "it must have from 1 to {most} queries"
        );
        let kind = match desc.ty {
            QueryType::Occlusion => D3D11_QUERY_OCCLUSION,
            QueryType::Timestamp => shared
                .require(wgpu::Features::TIMESTAMP_QUERY)
                .map(|()| D3D11_QUERY_TIMESTAMP)?,
            QueryType::PipelineStatistics(_) => {
                return Err(Fault::Unsupported("wgpu's pipeline statistics"));
            }
        };
        Ok(Self {
            kind,
            results: Mutex::new(vec![None; count as usize]),
            count,
        })
    }

    pub fn check_range(&self, first: u32, count: u32) -> Result {
        ensure!(
            first
                .checked_add(count)
                .is_some_and(|end| end <= self.count),
            "{count} queries at index {first} overrun a set of {}",
            self.count
        );
        Ok(())
    }
}

/// An index known to be within a set.
#[derive(Clone)]
pub(crate) struct QuerySlot {
    set: Arc<QuerySet>,
    index: usize,
}

impl QuerySlot {
    pub fn new(set: &Arc<QuerySet>, kind: D3D11_QUERY, index: u32) -> Result<Self> {
        ensure!(set.kind == kind, "the query set is of another type");
        set.check_range(index, 1)?;
        Ok(Self {
            set: set.clone(),
            index: index as usize,
        })
    }

    /// The query to issue for this slot. Its last one is reused, unless a resolve still needs that.
    pub fn renew(&self, device: &ID3D11Device, clock: Option<ID3D11Query>) -> Result<ID3D11Query> {
        let result = &mut self.set.results.lock()[self.index];
        let query = match result.take().and_then(Arc::into_inner) {
            Some(last) => last.query,
            None => create_query(device, self.set.kind)?,
        };
        *result = Some(Arc::new(Measurement {
            query: query.clone(),
            clock,
        }));
        Ok(query)
    }
}

pub(crate) fn create_query(device: &ID3D11Device, kind: D3D11_QUERY) -> Result<ID3D11Query> {
    // SAFETY: the description outlives the call, which validates it.
    create(|out| unsafe {
        device.CreateQuery(
            &D3D11_QUERY_DESC {
                Query: kind,
                MiscFlags: 0,
            },
            out,
        )
    })
}

impl Kind for QuerySet {
    const NAME: &str = "query set";
    type Attributes = (QueryType, u32);
}

impl QuerySetInterface for Object<QuerySet> {
    fn ty(&self) -> QueryType {
        self.attributes.0
    }

    fn count(&self) -> u32 {
        self.attributes.1
    }

    fn destroy(&self) {
        if let Ok(set) = self.get() {
            set.results.lock().fill(None);
        }
    }
}
