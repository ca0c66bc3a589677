use tagtone::tags;

tags! { Reactor = 70; }
tags! { DEFAULT = 70; }
tags! { REACTOR; }
tags! { REACTOR = -1; }
tags! { REACTOR = 0.5; }
tags! { REACTOR = 70, HUM = 20 }

fn main() {}
