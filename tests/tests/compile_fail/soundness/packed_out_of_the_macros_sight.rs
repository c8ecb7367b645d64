#![forbid(unsafe_code)]
use mangle_core::prelude::*;
macro_rules! wire {
    ($repr:meta) => {
        #[derive(Mangle)]
        #[repr(C, $repr)]
        struct Packet {
            tag: u8,
            id: u64,
        }
    };
}
wire!(packed);
#[derive(Mangle)]
#[repr(C, r#packed)]
struct Raw {
    tag: u8,
    id: u32,
}
#[derive(Mangle)]
struct Queue {
    packets: Vec<Packet>,
    raw: Vec<Raw>,
}
#[derive(Schema)]
#[mangle(types(Queue))]
struct Game;
fn main() {
    let mut r = Registry::<Game>::default();
    r.add(Queue { packets: vec![Packet { tag: 0, id: 1 }], raw: vec![Raw { tag: 0, id: 1 }] });
    r.each::<&mut u64>(|id| println!("&mut u64 at {id:p}"));
}
