//! The memory of a table's columns.
#![expect(unsafe_code, reason = "columns are untyped memory")]

use std::alloc::{self, Layout};
use std::ptr;

use crate::model::shape::Field;

/// Columns start on a cache line, so that no wide load straddles two.
const COLUMN_ALIGNMENT: usize = 64;

const INLINE_COLUMNS: usize = 12;

/// The start of each column. A short list is stored inline, which saves a load for every field
/// access. A `SmallVec` would hide from the optimiser whether the list is inline.
pub(crate) struct ColumnList {
    pub(crate) len: usize,
    short: [*mut u8; INLINE_COLUMNS],
    long: Box<[*mut u8]>,
}

impl ColumnList {
    pub(crate) fn new(fields: &[Field]) -> Self {
        let columns: Box<[_]> =
            fields.iter().map(|field| ptr::without_provenance_mut(field.layout.align())).collect();
        let short =
            std::array::from_fn(|index| columns.get(index).copied().unwrap_or(ptr::null_mut()));
        Self { len: columns.len(), short, long: columns }
    }

    #[inline(always)]
    pub(crate) fn as_ptr(&self) -> *const *mut u8 {
        if self.len <= INLINE_COLUMNS { self.short.as_ptr() } else { self.long.as_ptr() }
    }

    pub(crate) fn as_mut_slice(&mut self) -> &mut [*mut u8] {
        self.short.get_mut(..self.len).unwrap_or(&mut self.long)
    }

    /// # Safety
    ///
    /// The list was made for these fields, and its columns have a capacity of `old_capacity` rows.
    pub(crate) unsafe fn resize(&mut self, fields: &[Field], old_capacity: usize, capacity: usize) {
        let layout = |cell: Layout, rows: usize| {
            let size = cell.size().checked_mul(rows);
            size.and_then(|size| {
                Layout::from_size_align(size, cell.align().max(COLUMN_ALIGNMENT)).ok()
            })
            .expect("a column is too large for the address space")
        };
        // Check for overflow first, so that a panic leaves every column unchanged.
        fields.iter().for_each(|field| _ = layout(field.layout, capacity));
        for (column, field) in self.as_mut_slice().iter_mut().zip(fields) {
            let (old, new) = (layout(field.layout, old_capacity), layout(field.layout, capacity));
            if old.size() == new.size() {
                continue;
            }
            // SAFETY: a column of non-zero size was allocated with the layout `old`, and an empty
            // column isn't freed. The copy fits both blocks.
            unsafe {
                let moved = allocate(new);
                ptr::copy_nonoverlapping(*column, moved, old.size().min(new.size()));
                if old.size() != 0 {
                    alloc::dealloc(*column, old);
                }
                *column = moved;
            }
        }
    }
}

/// Returns an aligned dangling pointer if the size is zero.
fn allocate(layout: Layout) -> *mut u8 {
    if layout.size() == 0 {
        return ptr::without_provenance_mut(layout.align());
    }
    // SAFETY: the size isn't zero.
    let block = unsafe { alloc::alloc(layout) };
    if block.is_null() {
        alloc::handle_alloc_error(layout);
    }
    #[cfg(target_os = "linux")]
    ask_for_huge_pages(block, layout.size());
    block
}

/// Asks for huge pages, because the CPU's prefetcher stops at page boundaries, which slows a pass
/// over an uncached column. Many Linux systems need the `madvise` before the first write.
#[cfg(target_os = "linux")]
fn ask_for_huge_pages(block: *mut u8, size: usize) {
    use std::ffi::{c_int, c_void};

    const HUGE_PAGE: usize = 2 << 20;
    const MADV_HUGEPAGE: c_int = 14;
    // Declared here, because the libc crate would lengthen every game's build.
    unsafe extern "C" {
        fn madvise(start: *mut c_void, size: usize, advice: c_int) -> c_int;
    }
    let skipped = block.addr().wrapping_neg() % HUGE_PAGE;
    let whole_pages = size.saturating_sub(skipped) / HUGE_PAGE;
    if whole_pages > 0 {
        // SAFETY: the range is inside the block, and this advice doesn't change its contents. A
        // failure only means that the pages stay small.
        unsafe { madvise(block.add(skipped).cast(), whole_pages * HUGE_PAGE, MADV_HUGEPAGE) };
    }
}
