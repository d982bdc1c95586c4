//! The CPU's stable sort by key.

/// Puts some items in `order` by their keys, and where each key's items start in `starts`.
///
/// `starts` has one more entry than there are keys, and ends in the number of items. It takes two
/// passes over the same items in the same order: [`count`](Self::count), and then [`place`](Self::place).
pub struct CountingSort<'a> {
    /// Each key's count, and then its start, which grows to its end: the next one's start.
    next: &'a mut [u32],
}

impl<'a> CountingSort<'a> {
    #[inline]
    pub fn new(starts: &'a mut [u32]) -> Self {
        starts.fill(0);
        Self { next: &mut starts[1..] }
    }

    #[inline(always)]
    pub fn count(&mut self, key: u32) {
        self.next[key as usize] += 1;
    }

    /// Ends the counting, and returns what places a key's item.
    #[inline]
    pub fn place(self, order: &'a mut [u32]) -> impl FnMut(u32, u32) {
        self.next.iter_mut().fold(0, |start, count| start + core::mem::replace(count, start));
        #[inline(always)]
        move |key, item| {
            let next = &mut self.next[key as usize];
            order[*next as usize] = item;
            *next += 1;
        }
    }
}
