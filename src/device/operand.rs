//! A device's batches and masks as operands, on the CPU and on a GPU.

use super::memory::OnDevice;
use super::{DeviceBatch, DeviceMask};
use crate::batch::fields::has_fields;
use crate::batch::{Arrangement, Element, Storage, View, ViewMut};
use crate::cpu::operand::CpuPlace;
use crate::fuse::elements::borrows_as_views;
use crate::fuse::operand::becomes_operand;
use crate::fuse::place::{Unplaced, meets};
use crate::fuse::{Anywhere, Bits, Elements, Lookup, Meets, Threads};

meets!(OnDevice<'_>: Anywhere, Unplaced, OnDevice<'_>);

impl<'a> Meets<OnDevice<'a>> for Unplaced {
    type Place = OnDevice<'a>;
}

borrows_as_views!([E: Element, S: Storage] DeviceBatch<E, S>, in OnDevice<'a>, starts a block: true);
has_fields!([E: Element, S: Storage] DeviceBatch<E, S>, in OnDevice<'a>);

becomes_operand!([] Read |mask: DeviceMask| -> Bits<'a, OnDevice<'a>, false> {
    Bits { words: mask.words.view(), len: mask.len() }
});
becomes_operand!([] Write |mask: DeviceMask| -> Bits<'a, OnDevice<'a>, true> {
    Bits { len: mask.len(), words: mask.words.view_mut().into_view() }
});

impl CpuPlace for OnDevice<'_> {
    #[inline(always)]
    fn is_on_cpu(self) -> bool {
        self.device.is_cpu()
    }

    #[inline(always)]
    fn host_view_mut<E: Element, S: Arrangement>(
        view: ViewMut<'_, E, S, Self>,
    ) -> ViewMut<'_, E, S> {
        view.into_host()
    }

    #[inline(always)]
    fn host_view<E: Element, S: Arrangement>(view: View<'_, E, S, Self>) -> View<'_, E, S> {
        view.into_host()
    }
}

/// On a device, a call may use threads without saying `par`.
pub(super) struct IfAvailable;

impl Threads for IfAvailable {
    const MANY: bool = cfg!(feature = "rayon");
}
