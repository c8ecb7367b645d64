//! Fields that systems find by a trait, without naming their types.

use std::fmt::{Debug, Display};

use mangle_core::prelude::*;
use mangle_core::{Provided, Provides};

trait Loud {
    fn noise(&self) -> String;
}

#[derive(Mangle)]
struct Bell {
    pitch: u8,
}

#[derive(Mangle)]
#[mangle(leaf)]
struct Horn(String);

#[derive(Mangle)]
struct Click;

/// Provides another trait, through a field of its own.
#[derive(Mangle)]
struct Plate(u64);

/// An alias provides nothing.
#[derive(Alias)]
struct Spare(Bell);

macro_rules! loud {
    ($($type:ty: |$this:pat_param| $noise:expr;)+) => {$(
        impl Loud for $type {
            fn noise(&self) -> String {
                let $this = self;
                $noise.to_string()
            }
        }

        impl Provides for $type {
            type Trait = dyn Loud;
            fn provide(&self) -> &Self::Trait {
                self
            }
        }
    )+};
}

loud! {
    Bell: |bell| bell.pitch;
    Horn: |horn| horn.0;
    Click: |_| "click";
}

impl Provides for Plate {
    type Trait = dyn Display;
    fn provide(&self) -> &Self::Trait {
        &self.0
    }
}

#[derive(Alias)]
struct Name(&'static str);

#[derive(Mangle)]
struct Kit {
    horn: Option<Horn>,
    plate: Plate,
}

#[derive(Mangle)]
enum Trailer {
    Flat(Name),
    Loaded { name: Name, weight: u8, bell: Bell, horn: Option<Horn> },
}

#[derive(Mangle)]
struct Bike {
    bell: Bell,
    name: Name,
    spare: Spare,
    #[mangle(alias = Spare)]
    second_spare: Bell,
    #[mangle(compose)]
    kit: Kit,
    boxed: Vec<Bell>,
    click: Click,
    trailers: Vec<Trailer>,
}

#[derive(Mangle)]
struct Walker(Name);

#[derive(Mangle, Default)]
struct Heard {
    lines: Vec<String>,
}

#[system]
fn listen(
    name: &Name,
    noises: Provided<dyn Loud>,
    plates: Provided<dyn Display>,
    unprovided: Provided<dyn Debug>,
    #[extra] lines: &mut Vec<String>,
) {
    assert_eq!(unprovided.count(), 0);
    let words: Vec<_> = noises.map(Loud::noise).chain(plates.map(|it| format!("#{it}"))).collect();
    lines.push(format!("{name}: {}", words.join(" ")));
}

#[derive(Schema)]
#[mangle(types(Bike, Walker), systems(listen), extra(Heard))]
struct Game;

#[test]
fn providers_come_in_order_from_rows_parts_variants_and_options() {
    let horn = |noise: &str| Some(Horn(noise.into()));
    let bike = |name, pitch, horn, trailers| Bike {
        bell: Bell { pitch },
        name: Name(name),
        spare: Spare(Bell { pitch: 0 }),
        second_spare: Bell { pitch: 0 },
        kit: Kit { horn, plate: Plate(pitch.into()) },
        boxed: vec![Bell { pitch: 0 }],
        click: Click,
        trailers,
    };
    let loaded = |name, pitch, horn| Trailer::Loaded {
        name: Name(name),
        weight: 9,
        bell: Bell { pitch },
        horn,
    };
    let trailers =
        vec![loaded("hay", 3, None), Trailer::Flat(Name("flat")), loaded("ore", 4, horn("parp"))];
    let mut registry = Registry::<Game>::default();
    registry.extend([bike("red", 1, horn("honk"), vec![]), bike("blue", 2, None, trailers)]);
    registry.add(Walker(Name("walker")));
    registry.process(0.0).unwrap();
    let mut lines = registry.extra().lines.clone();
    lines.sort();
    let expected =
        ["blue: 2 click #2", "flat: ", "hay: 3", "ore: 4 parp", "red: 1 honk click #1", "walker: "];
    assert_eq!(lines, expected);
}

#[test]
fn struct_parts_give_their_own_providers_at_any_index_and_depth() {
    #[derive(Mangle)]
    struct Wagon(u32, Bell, Vec<Wagon>, Option<Box<Wagon>>);

    #[system]
    fn ring(number: &u32, noises: Provided<dyn Loud>, #[extra] lines: &mut Vec<String>) {
        assert_eq!(Vec::from_iter(noises.map(Loud::noise)), [number.to_string()]);
        lines.push(String::new());
    }
    #[derive(Schema)]
    #[mangle(types(Wagon), systems(ring), extra(Heard))]
    struct Train;

    let leaf = |pitch: u8| Wagon(pitch.into(), Bell { pitch }, Vec::new(), None);
    // Deeper than the compiled walk goes.
    let train = (1..=50).fold(leaf(0), |rest, pitch: u8| {
        let wagons = vec![leaf(pitch + 50), leaf(pitch + 100), rest];
        Wagon(pitch.into(), Bell { pitch }, wagons, Some(Box::new(leaf(pitch + 150))))
    });
    let mut registry = Registry::<Train>::default();
    registry.add(train);
    registry.process(0.0).unwrap();
    assert_eq!(registry.extra().lines.len(), 201);
}

#[test]
fn a_provider_that_is_not_sync_is_read_only_on_the_calling_thread() {
    use std::cell::Cell;
    use std::rc::Rc;
    use std::thread::{ThreadId, current};

    #[derive(Mangle)]
    #[mangle(leaf)]
    struct Tally(Rc<Cell<u32>>, ThreadId);
    #[derive(Mangle)]
    struct Counted(u32, Tally);

    loud! {
        Tally: |it| {
            assert_eq!(current().id(), it.1);
            it.0.replace(it.0.get() + 1)
        };
    }

    #[system]
    fn count(_: &u32, noises: Provided<dyn Loud>) {
        noises.for_each(|it| drop(it.noise()));
    }
    #[derive(Schema)]
    #[mangle(types(Counted), systems(count))]
    struct Crowd;

    let (mut registry, total) = (Registry::<Crowd>::default(), Rc::new(Cell::new(0)));
    registry.extend((0..20_000).map(|it| Counted(it, Tally(total.clone(), current().id()))));
    (0..3).for_each(|_| registry.process(0.0).unwrap());
    assert_eq!(total.get(), 60_000);
}
