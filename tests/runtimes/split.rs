//! `heavy` takes three parts of 600 ms of CPU time and `light` one, each through `Work::burn`.
use std::ptr::{read_volatile, write_volatile};

extern "C" {
    fn clock() -> i64;
}

struct Work(u64);

impl Work {
    #[inline(never)]
    fn burn(&mut self, ms: i64) {
        unsafe {
            let end = clock() + ms * 1000;
            while clock() < end {
                for i in 0..100_000 {
                    write_volatile(&mut self.0, read_volatile(&self.0).wrapping_add(i));
                }
            }
        }
    }
}

#[inline(never)]
fn heavy(work: &mut Work) {
    work.burn(450);
    work.0 += 1;
}

#[inline(never)]
fn light(work: &mut Work) {
    work.burn(150);
    work.0 += 2;
}

fn main() {
    let mut work = Work(0);
    heavy(&mut work);
    light(&mut work);
    println!("{}", work.0);
}
