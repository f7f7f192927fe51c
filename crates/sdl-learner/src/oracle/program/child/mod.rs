//! Starting and killing a child together with its descendants, as far as the system allows.
//!
//! A child is shielded from Ctrl-C, which would look like a crash. Both versions offer the same:
//! a `Spawner` that starts children, and a `Child` that one thread awaits while another kills it.

cfg_select! {
    target_os = "linux" => {
        mod linux;
        pub(super) use self::linux::{Child, Spawner};
    }
    _ => {
        mod portable;
        pub(super) use self::portable::{Child, Spawner};
    }
}

cfg_select! {
    windows => { pub(super) type Descriptor = std::os::windows::io::OwnedHandle; }
    _ => { pub(super) type Descriptor = std::os::fd::OwnedFd; }
}

/// Standard input, output and error. `None` is the null device.
pub(super) type Streams = [Option<Descriptor>; 3];
