//! Advisory locks. Windows keeps everyone else from reading a locked byte, so the one that we lock
//! lies beyond the end of any file.

#![expect(unsafe_code, reason = "the libraries lock whole files")]

use std::fs::File;
use std::io;
use std::os::windows::io::AsRawHandle;

use windows_sys::Win32::Foundation::ERROR_LOCK_VIOLATION;
use windows_sys::Win32::Storage::FileSystem::{
    LOCKFILE_EXCLUSIVE_LOCK, LOCKFILE_FAIL_IMMEDIATELY, LockFileEx, UnlockFileEx,
};
use windows_sys::Win32::System::IO::OVERLAPPED;

use crate::Flock;

pub fn flock(file: &File, action: Flock) -> io::Result<()> {
    let flags = match action {
        Flock::TryExclusive => Some(LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY),
        Flock::TryShared => Some(LOCKFILE_FAIL_IMMEDIATELY),
        Flock::Exclusive => Some(LOCKFILE_EXCLUSIVE_LOCK),
        Flock::Shared => Some(0),
        Flock::Unlock => None,
    };
    let (handle, mut place) = (file.as_raw_handle(), OVERLAPPED::default());
    place.Anonymous.Anonymous.OffsetHigh = 1 << 30;
    // SAFETY: a `File` is synchronous, so each call is done with `place` when it returns.
    let done = unsafe {
        match flags {
            Some(flags) => LockFileEx(handle, flags, 0, 1, 0, &mut place),
            None => UnlockFileEx(handle, 0, 1, 0, &mut place),
        }
    };
    match io::Error::last_os_error() {
        _ if done != 0 => Ok(()),
        error if error.raw_os_error() == Some(ERROR_LOCK_VIOLATION as i32) => {
            Err(io::ErrorKind::WouldBlock.into())
        }
        error => Err(error),
    }
}
