use mangle_core::prelude::*;

#[derive(Alias)]
struct Health(i32);

#[system]
fn hurt(mut it: Match<&mut Health, Game>) -> SystemResult {
    let health = it.fields().unwrap();
    it.emit("ouch")?;
    *health -= 1;
    Ok(())
}

#[derive(Schema)]
struct Game;

fn main() {}
