use mangle_core::prelude::*;

macro_rules! greedy {
    ($($name:ident)*) => {
        #[derive(Signature)]
        struct Greedy {
            $($name: Option<u8>),*
        }
    };
}

greedy!(a b c d e f g h i j k l m n o p q r s t u v w x y z aa ab ac ad ae af ag);

#[derive(Schema)]
struct Game;

fn main() {
    Registry::<Game>::default().iter::<Greedy>().count();
}
