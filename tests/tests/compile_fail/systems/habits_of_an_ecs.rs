use mangle_core::prelude::*;

#[system]
fn walk(mut players: Query<&mut Position, With<Speed>>, time: Res<Time>) {}

#[system]
fn count(mut score: Option<ResMut<Score>>) {}

#[system]
fn hear(hits: MessageReader<Hit>, deaths: MessageWriter<Death>, _: With<Player>) {}

#[system(stage = Startup)]
fn begin() {}

#[derive(Schema)]
#[mangle(systems(walk, count, hear, begin))]
struct Game;

fn main() {}
