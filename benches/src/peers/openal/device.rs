//! OpenAL Soft's loopback device, from a library that is loaded at run time.
#![expect(unsafe_code, reason = "a C library")]

use std::ffi::{CStr, OsStr, c_char, c_void};
use std::ptr::{null, null_mut};

use libloading::Library;

use crate::Result;
use crate::scenes::{Position, RATE};
use crate::tone::Clip;

// From `al.h`, `alc.h`, `alext.h` and `efx.h`.
const PITCH: i32 = 0x1003;
const POSITION: i32 = 0x1004;
const LOOPING: i32 = 0x1007;
const BUFFER: i32 = 0x1009;
const GAIN: i32 = 0x100A;
const VERSION: i32 = 0xB002;
const FORMAT_MONO_FLOAT32: i32 = 0x10010;
const NUM_RESAMPLERS: i32 = 0x1210;
const DEFAULT_RESAMPLER: i32 = 0x1211;
const SOURCE_RESAMPLER: i32 = 0x1212;
const RESAMPLER_NAME: i32 = 0x1213;
const DIRECT_FILTER: i32 = 0x20005;
const SEND_FILTER: i32 = 0x20006;
const HRTF: i32 = 0x1992;
const MAX_SENDS: i32 = 0x20003;
/// Each a parameter and its value.
const LOWPASS: [i32; 2] = [0x8001, 1];
const REVERB: [i32; 2] = [0x8001, 1];
const LOWPASS_HIGH_GAIN: i32 = 2;
const SLOT_EFFECT: i32 = 1;
const SLOT_GAIN: i32 = 2;
const ATTRIBUTES: [[i32; 2]; 4] = [
    [0x1990, 0x1501],      // channels: stereo
    [0x1991, 0x1406],      // samples: floats
    [0x1007, RATE as i32], // frequency
    [0x1010, 2_048],       // mono sources
];

type Handle = *mut c_void;

macro_rules! functions {
    ($($name:ident($($argument:ty),*) $(-> $result:ty)?;)*) => {
        #[expect(non_snake_case, reason = "the library's own names")]
        pub struct Api {
            $($name: unsafe extern "C" fn($($argument),*) $(-> $result)?,)*
        }

        impl Api {
            /// The library stays loaded until the program ends.
            pub fn load(path: &OsStr) -> Result<&'static Self> {
                // SAFETY: it is OpenAL Soft, whose initialisers ask for nothing.
                let library = Box::leak(Box::new(unsafe { Library::new(path) }?));
                Ok(Box::leak(Box::new(Self {
                    // SAFETY: the types are those of its headers.
                    $($name: *unsafe { library.get(stringify!($name)) }?,)*
                })))
            }
        }
    };
}

functions! {
    alcLoopbackOpenDeviceSOFT(*const c_char) -> Handle;
    alcCreateContext(Handle, *const i32) -> Handle;
    alcMakeContextCurrent(Handle) -> c_char;
    alcSuspendContext(Handle);
    alcProcessContext(Handle);
    alcRenderSamplesSOFT(Handle, *mut [f32; 2], i32);
    alcDestroyContext(Handle);
    alcCloseDevice(Handle) -> c_char;
    alGetProcAddress(*const c_char) -> Option<unsafe extern "C" fn(i32, i32) -> *const c_char>;
    alGetError() -> i32;
    alGetInteger(i32) -> i32;
    alGetString(i32) -> *const c_char;
    alGenBuffers(i32, *mut u32);
    alDeleteBuffers(i32, *const u32);
    alBufferData(u32, i32, *const f32, i32, i32);
    alGenSources(i32, *mut u32);
    alDeleteSources(i32, *const u32);
    alSourcei(u32, i32, i32);
    alSourcef(u32, i32, f32);
    alSourcefv(u32, i32, *const Position);
    alSourcePlay(u32);
    alSource3i(u32, i32, i32, i32, i32);
    alGenFilters(i32, *mut u32);
    alDeleteFilters(i32, *const u32);
    alFilteri(u32, i32, i32);
    alFilterf(u32, i32, f32);
    alGenEffects(i32, *mut u32);
    alDeleteEffects(i32, *const u32);
    alEffecti(u32, i32, i32);
    alGenAuxiliaryEffectSlots(i32, *mut u32);
    alDeleteAuxiliaryEffectSlots(i32, *const u32);
    alAuxiliaryEffectSloti(u32, i32, i32);
    alAuxiliaryEffectSlotf(u32, i32, f32);
}

/// What a source plays.
pub struct Source {
    /// The index of a clip.
    pub clip: usize,
    pub gain: f32,
    pub pitch: f32,
    pub position: Position,
    pub is_looping: bool,
    /// The index of a resampler.
    pub resampler: i32,
    /// Of its low-pass filter.
    pub high_gain: Option<f32>,
}

/// A device with its context. Each method first makes that the current one.
pub struct Device {
    api: &'static Api,
    device: Handle,
    context: Handle,
    buffers: Vec<u32>,
    sources: Vec<u32>,
    /// The slot that all sources send to.
    reverb: Option<u32>,
}

impl Device {
    pub fn open<'a>(
        api: &'static Api,
        clips: impl IntoIterator<Item = &'a Clip>,
        [has_reverb, has_hrtf]: [bool; 2],
    ) -> Result<Self> {
        let attributes = [
            ATTRIBUTES.as_flattened(),
            &[MAX_SENDS, has_reverb.into(), HRTF, has_hrtf.into(), 0],
        ]
        .concat();
        // SAFETY: the attributes end in 0, and a null device gives a null context.
        let (device, context) = unsafe {
            let device = (api.alcLoopbackOpenDeviceSOFT)(null());
            (device, (api.alcCreateContext)(device, attributes.as_ptr()))
        };
        if context.is_null() {
            return Err("OpenAL Soft gave no loopback device".into());
        }
        let mut this = Self {
            api,
            device,
            context,
            buffers: Vec::new(),
            sources: Vec::new(),
            reverb: None,
        };
        this.reverb = has_reverb.then(|| this.make_reverb());
        for clip in clips {
            let (api, mut buffer) = (this.current(), 0);
            let (samples, bytes) = (clip.samples.as_ptr(), size_of_val(&*clip.samples) as i32);
            // SAFETY: one name is written, and the samples are copied.
            unsafe {
                (api.alGenBuffers)(1, &mut buffer);
                (api.alBufferData)(
                    buffer,
                    FORMAT_MONO_FLOAT32,
                    samples,
                    bytes,
                    clip.rate as i32,
                );
            }
            this.buffers.push(buffer);
        }
        Ok(this)
    }

    /// The standard one, with its default settings.
    fn make_reverb(&self) -> u32 {
        let (api, mut effect, mut slot) = (self.current(), 0, 0);
        // SAFETY: one name is written or read at a time. The slot keeps a copy of the effect.
        unsafe {
            (api.alGenEffects)(1, &mut effect);
            (api.alEffecti)(effect, REVERB[0], REVERB[1]);
            (api.alGenAuxiliaryEffectSlots)(1, &mut slot);
            (api.alAuxiliaryEffectSloti)(slot, SLOT_EFFECT, effect as i32);
            (api.alAuxiliaryEffectSlotf)(slot, SLOT_GAIN, 0.02);
            (api.alDeleteEffects)(1, &effect);
        }
        slot
    }

    fn current(&self) -> &'static Api {
        // SAFETY: the context lives as long as `self`.
        unsafe { (self.api.alcMakeContextCurrent)(self.context) };
        self.api
    }

    pub fn version(&self) -> String {
        // SAFETY: with a context, the version is a static C string.
        let text = unsafe { CStr::from_ptr((self.current().alGetString)(VERSION)) };
        let text = text.to_string_lossy();
        text.rsplit(' ').next().unwrap_or_default().into()
    }

    /// Their names, and the index of the default one.
    pub fn resamplers(&self) -> Result<(Vec<String>, i32)> {
        let api = self.current();
        // SAFETY: that function has the type that is declared, and each index has a static name.
        unsafe {
            let name = (api.alGetProcAddress)(c"alGetStringiSOFT".as_ptr());
            let name = name.ok_or("this OpenAL cannot choose a resampler")?;
            let names = (0..(api.alGetInteger)(NUM_RESAMPLERS))
                .map(|index| CStr::from_ptr(name(RESAMPLER_NAME, index)))
                .map(|name| name.to_string_lossy().into_owned());
            Ok((names.collect(), (api.alGetInteger)(DEFAULT_RESAMPLER)))
        }
    }

    /// Adds a source that does not play yet.
    pub fn add(&mut self, source: Source) -> Result {
        let (api, mut name, mut filter) = (self.current(), 0, 0);
        // SAFETY: one name is written or read at a time, and three floats are read. The source keeps a
        // copy of the filter.
        let error = unsafe {
            (api.alGenSources)(1, &mut name);
            (api.alSourcei)(name, BUFFER, self.buffers[source.clip] as i32);
            (api.alSourcei)(name, LOOPING, source.is_looping.into());
            (api.alSourcei)(name, SOURCE_RESAMPLER, source.resampler);
            (api.alSourcef)(name, GAIN, source.gain);
            (api.alSourcef)(name, PITCH, source.pitch);
            (api.alSourcefv)(name, POSITION, &source.position);
            if let Some(gain) = source.high_gain {
                (api.alGenFilters)(1, &mut filter);
                (api.alFilteri)(filter, LOWPASS[0], LOWPASS[1]);
                (api.alFilterf)(filter, LOWPASS_HIGH_GAIN, gain);
                (api.alSourcei)(name, DIRECT_FILTER, filter as i32);
            }
            if let Some(slot) = self.reverb {
                (api.alSource3i)(name, SEND_FILTER, slot as i32, 0, filter as i32);
            }
            (api.alDeleteFilters)(1, &filter);
            (api.alGetError)()
        };
        self.sources.push(name);
        match error {
            0 => Ok(()),
            _ => Err(format!("OpenAL Soft gave the error {error:#x}").into()),
        }
    }

    /// Plays the last so many sources, with a call for each.
    pub fn play_last(&self, count: usize) {
        let api = self.current();
        for &source in &self.sources[self.sources.len() - count..] {
            // SAFETY: it takes only a name.
            unsafe { (api.alSourcePlay)(source) };
        }
    }

    pub fn mute(&self) {
        let api = self.current();
        for &source in &self.sources {
            // SAFETY: it takes only a name and numbers.
            unsafe { (api.alSourcef)(source, GAIN, 0.0) };
        }
    }

    /// Moves the first sources, in one batch.
    pub fn place(&self, positions: &[Position]) {
        let api = self.current();
        // SAFETY: the context is alive, and each position is three floats.
        unsafe {
            (api.alcSuspendContext)(self.context);
            for (&source, position) in self.sources.iter().zip(positions) {
                (api.alSourcefv)(source, POSITION, position);
            }
            (api.alcProcessContext)(self.context);
        }
    }

    pub fn fill(&self, frames: &mut [[f32; 2]]) {
        let (start, count) = (frames.as_mut_ptr(), frames.len() as i32);
        // SAFETY: the device was set to write frames of two floats.
        unsafe { (self.api.alcRenderSamplesSOFT)(self.device, start, count) };
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        let api = self.current();
        // SAFETY: the lists have these lengths, and no handle is used again.
        unsafe {
            (api.alDeleteSources)(self.sources.len() as i32, self.sources.as_ptr());
            (api.alDeleteBuffers)(self.buffers.len() as i32, self.buffers.as_ptr());
            if let Some(slot) = &self.reverb {
                (api.alDeleteAuxiliaryEffectSlots)(1, slot);
            }
            (api.alcMakeContextCurrent)(null_mut());
            (api.alcDestroyContext)(self.context);
            (api.alcCloseDevice)(self.device);
        }
    }
}
