//! Sorts indices by 32-bit keys. The crates that offer a radix sort allocate on each call.

/// A key in the high half and an index in the low half, so that equal keys keep their order.
#[derive(
    Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, bytemuck::Pod, bytemuck::Zeroable,
)]
#[repr(transparent)]
pub(super) struct Keyed(u64);

impl Keyed {
    #[inline(always)]
    pub(super) fn new(key: u32, index: usize) -> Self {
        Self(u64::from(key) << 32 | index as u64)
    }

    #[inline(always)]
    pub(super) fn key(self) -> u32 {
        (self.0 >> 32) as u32
    }

    #[inline(always)]
    pub(super) fn index(self) -> usize {
        self.0 as u32 as usize
    }
}

/// The lowest bit of each digit. The highest digit is the widest, because a float's sign and
/// exponent take few values, and a pass slows down with the number of values that occur.
const SHIFTS: [u32; 3] = [0, 10, 20];
const RADIXES: [usize; 3] = [1 << 10, 1 << 10, 1 << 12];
/// For fewer items, a comparison sort is faster.
const MIN_RADIX_LEN: usize = 768;

/// Sorts items whose indices ascend. `spare` is scratch space.
pub(super) fn sort(items: &mut [Keyed], spare: &mut Vec<Keyed>) {
    if items.len() < MIN_RADIX_LEN {
        bytemuck::cast_slice_mut::<_, u64>(items).sort_unstable();
    } else if !items.is_sorted() {
        radix_sort(items, spare);
    }
}

/// Lowest digit first, skipping the digits in which all keys agree.
#[inline(never)]
fn radix_sort(items: &mut [Keyed], spare: &mut Vec<Keyed>) {
    let (mut low, mut middle, mut high) = ([0; RADIXES[0]], [0; RADIXES[1]], [0; RADIXES[2]]);
    let counts: [&mut [u32]; 3] = [&mut low, &mut middle, &mut high];
    // The copy brings `spare` into the cache much faster than scattered writes would. It also lets
    // the passes start from either buffer, so that the last pass writes to `items`.
    spare.resize(spare.len().max(items.len()), Keyed::default());
    let spare = &mut spare[..items.len()];
    for (&item, copy) in items.iter().zip(&mut *spare) {
        counts[0][digit::<0>(item)] += 1;
        counts[1][digit::<1>(item)] += 1;
        counts[2][digit::<2>(item)] += 1;
        *copy = item;
    }
    let first = [digit::<0>, digit::<1>, digit::<2>].map(|digit| digit(items[0]));
    let differs = [0, 1, 2].map(|place| counts[place][first[place]] as usize != items.len());
    let is_odd = differs[0] ^ differs[1] ^ differs[2];
    let (mut from, mut to) = if is_odd { (spare, items) } else { (items, spare) };
    for (place, pass) in [pass::<0>, pass::<1>, pass::<2>].iter().enumerate() {
        if differs[place] {
            pass(from, to, counts[place]);
            std::mem::swap(&mut from, &mut to);
        }
    }
}

#[inline(always)]
fn digit<const PLACE: usize>(item: Keyed) -> usize {
    (item.key() >> SHIFTS[PLACE]) as usize % RADIXES[PLACE]
}

/// A stable counting sort by one digit, given how many items have each value of the digit.
#[inline(never)]
fn pass<const PLACE: usize>(from: &[Keyed], to: &mut [Keyed], counts: &mut [u32]) {
    let offsets = &mut counts[..RADIXES[PLACE]];
    offsets.iter_mut().fold(0, |start, offset| start + std::mem::replace(offset, start));
    for &item in from {
        let offset = &mut offsets[digit::<PLACE>(item)];
        to[*offset as usize] = item;
        *offset += 1;
    }
}
