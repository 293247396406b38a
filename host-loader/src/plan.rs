//! Launch planning: what a dispatch packet will ask for, as a pure function of kernel, processor and request.
//!
//! A GPU does not notice a stack that is too small, so on hardware this is what protects it.

use std::fmt;
use std::time::Duration;

use code_object::{CodeObject, Kernel};
use gcnrt_abi::processor::WaveSize::{Wave32, Wave64};
use gcnrt_abi::processor::{MAX_WORKGROUP_SIZE, Processor};

use crate::Config;
use crate::config::{SHARED_MEMORY_SIZE, STACK_SIZE};

/// What a dynamic stack gets beyond its fixed frame, unless it is given a size.
const STACK_HEADROOM: u32 = 16384;

/// What is asked of one launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Launch {
    /// The teams (workgroups) along each axis.
    pub teams: [u32; 3],
    /// The threads (work-items) of a team along each axis. A generic OpenMP kernel's main thread is one of them.
    pub threads: [u32; 3],
    /// The LDS that a team needs beyond the kernel's static LDS.
    pub dynamic_lds_bytes: u32,
    /// How long the kernel may run, in place of [`Config::time_limit`].
    pub time_limit: Option<Duration>,
}

impl Launch {
    /// A launch along one axis.
    pub fn new(teams: u32, threads: u32) -> Self {
        Self {
            teams: [teams, 1, 1],
            threads: [threads, 1, 1],
            dynamic_lds_bytes: 0,
            time_limit: None,
        }
    }

    /// A launch along two or three axes, x first.
    ///
    /// ```
    /// let launch = host_loader::Launch::along([7, 5], [16, 16]);
    /// assert_eq!((launch.teams, launch.threads), ([7, 5, 1], [16, 16, 1]));
    /// ```
    pub fn along<const AXES: usize>(teams: [u32; AXES], threads: [u32; AXES]) -> Self {
        const { assert!(AXES <= 3, "a launch has at most three axes") };
        let padded = |counts: [u32; AXES]| [0, 1, 2].map(|axis| *counts.get(axis).unwrap_or(&1));
        Self { teams: padded(teams), threads: padded(threads), ..Self::new(1, 1) }
    }

    /// The same launch with dynamic LDS.
    pub fn dynamic_lds(self, bytes: u32) -> Self {
        Self { dynamic_lds_bytes: bytes, ..self }
    }

    /// The same launch with a time limit.
    pub fn time_limit(self, limit: Duration) -> Self {
        Self { time_limit: Some(limit), ..self }
    }
}

/// A launch that its kernel and processor allow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Plan {
    /// The teams along each axis.
    pub teams: [u32; 3],
    /// The threads of a team along each axis.
    pub threads: [u16; 3],
    /// Each thread's stack.
    pub stack_bytes: u32,
    /// Each team's LDS, static and dynamic together.
    pub lds_bytes: u32,
    /// The dynamic part of that.
    pub dynamic_lds_bytes: u32,
}

impl Plan {
    /// Plans a launch, or says which limit it breaks.
    pub fn new(
        kernel: &Kernel,
        processor: &'static Processor,
        launch: &Launch,
        config: &Config,
    ) -> Result<Self, PlanError> {
        let dynamic_lds_bytes = launch.dynamic_lds_bytes.max(config.dynamic_lds_bytes.unwrap_or(0));
        let plan = || {
            let threads = team_shape(kernel, launch)?;
            let teams = launch.teams.into_iter().map(u64::from).product();
            let pooled = processor.max_pooled_stack(
                kernel.resources.wave,
                teams,
                launch.threads.iter().product(),
            );
            Ok(Self {
                teams: launch.teams,
                threads,
                stack_bytes: stack(kernel, processor, config.stack_bytes, pooled)?,
                lds_bytes: lds(kernel, processor, dynamic_lds_bytes)?,
                dynamic_lds_bytes,
            })
        };
        plan().map_err(|problem| PlanError::new(kernel, processor, problem))
    }

    /// The threads of the whole grid along each axis.
    pub fn grid(&self) -> [u32; 3] {
        std::array::from_fn(|axis| self.teams[axis] * u32::from(self.threads[axis]))
    }

    /// The number of axes that the grid spreads over.
    pub fn dimensions(&self) -> u16 {
        self.grid().iter().rposition(|&threads| threads > 1).map_or(1, |axis| axis as u16 + 1)
    }
}

impl Config {
    /// Checks a program's images, and returns the configuration under which libomptarget launches them safely.
    ///
    /// libomptarget checks nothing, and gives every kernel with a dynamic stack the same size, even if that is below
    /// its fixed frame. Where the size is unset, it therefore becomes the largest that [`Plan::new`] would choose.
    pub fn for_libomptarget(&self, images: &[CodeObject]) -> Result<Self, PlanError> {
        let kernels = || {
            images.iter().flat_map(|image| {
                image.kernels.iter().map(|kernel| (kernel, image.target.processor))
            })
        };
        let dynamic = || kernels().filter(|(kernel, _)| kernel.resources.dynamic_stack);
        let wanted = dynamic()
            .filter_map(|(kernel, processor)| stack(kernel, processor, None, u32::MAX).ok())
            .max();
        let allowed = dynamic()
            .filter_map(|(kernel, processor)| processor.max_stack(kernel.resources.wave))
            .min();
        let stack_bytes = self.stack_bytes.or(wanted.min(allowed));
        for (kernel, processor) in kernels() {
            stack(kernel, processor, stack_bytes, u32::MAX)
                .and(lds(kernel, processor, self.dynamic_lds_bytes.unwrap_or(0)))
                .map_err(|problem| PlanError::new(kernel, processor, problem))?;
        }
        Ok(Self { stack_bytes, ..*self })
    }

    /// A kernel that ROCr would refuse in a launch that fills the GPU with its largest teams. Only libomptarget
    /// knows whether there will be one.
    pub fn beyond_scratch_pool(&self, images: &[CodeObject]) -> Option<PlanError> {
        images.iter().find_map(|CodeObject { target, kernels, .. }| {
            kernels.iter().find_map(|kernel| {
                let (processor, threads) = (target.processor, kernel.max_workgroup_size());
                let pooled = processor.max_pooled_stack(kernel.resources.wave, u64::MAX, threads);
                let problem = stack(kernel, processor, self.stack_bytes, pooled).err()?;
                Some(PlanError::new(kernel, processor, problem))
            })
        })
    }
}

/// `pooled` is the most for which ROCr has room.
fn stack(
    kernel: &Kernel,
    processor: &Processor,
    asked: Option<u32>,
    pooled: u32,
) -> Result<u32, Problem> {
    let (frame, wave) = (kernel.resources.stack_bytes, kernel.resources.wave);
    let limit = processor.max_stack(wave).ok_or(Problem::WaveSize { lanes: wave.lanes() })?;
    let limit = limit.min(pooled);
    match asked {
        _ if frame > limit => Err(Problem::FrameTooLarge { frame, limit }),
        _ if !kernel.resources.dynamic_stack => Ok(frame),
        None => Ok((frame + STACK_HEADROOM).min(limit)),
        Some(bytes) if (frame..=limit).contains(&bytes) => Ok(bytes),
        Some(bytes) => Err(Problem::Stack { bytes, frame, limit }),
    }
}

fn lds(kernel: &Kernel, processor: &Processor, dynamic: u32) -> Result<u32, Problem> {
    let (fixed, limit) = (kernel.resources.lds_bytes, processor.lds_bytes);
    fixed.checked_add(dynamic).filter(|&bytes| bytes <= limit).ok_or(Problem::Lds {
        fixed,
        dynamic,
        limit,
    })
}

fn team_shape(kernel: &Kernel, launch: &Launch) -> Result<[u16; 3], Problem> {
    let Launch { teams, threads, .. } = *launch;
    let product = |sizes: [u32; 3]| sizes.into_iter().map(u64::from).fold(1, u64::saturating_mul);
    let required = kernel.metadata.as_ref().map_or([0; 3], |metadata| metadata.required_workgroup);
    let limit = kernel.max_workgroup_size().min(MAX_WORKGROUP_SIZE);
    let grid = product(teams).saturating_mul(product(threads));
    if grid == 0 {
        Err(Problem::Empty)
    } else if required != [0; 3] && required != threads {
        Err(Problem::TeamShape { threads, required })
    } else if product(threads) > limit.into() {
        Err(Problem::TeamTooLarge { threads: product(threads), limit })
    } else if grid > u32::MAX.into() {
        Err(Problem::GridTooLarge { threads: grid })
    } else {
        Ok(threads.map(|count| count as u16))
    }
}

/// A launch that was refused.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlanError {
    /// The kernel's name.
    pub kernel: String,
    /// The processor that it was planned for.
    pub processor: &'static Processor,
    /// The limit that it breaks.
    pub problem: Problem,
}

/// The limit that a launch breaks. Sizes are in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each variant describes its fields")]
pub enum Problem {
    /// The size that was set for a dynamic stack is below the fixed `frame`, or past the `limit`.
    Stack { bytes: u32, frame: u32, limit: u32 },
    /// The fixed `frame` alone is past the `limit`.
    FrameTooLarge { frame: u32, limit: u32 },
    /// The static (`fixed`) and `dynamic` LDS together are past the `limit`.
    Lds { fixed: u32, dynamic: u32, limit: u32 },
    /// The processor has no waves of so many `lanes`.
    WaveSize { lanes: u32 },
    /// There are no teams, or no threads.
    Empty,
    /// A team has more `threads` than the `limit` that the kernel was compiled for.
    TeamTooLarge { threads: u64, limit: u32 },
    /// The kernel was compiled for teams of one `required` shape.
    TeamShape { threads: [u32; 3], required: [u32; 3] },
    /// All teams together have more `threads` than 32 bits can count.
    GridTooLarge { threads: u64 },
}

impl PlanError {
    fn new(kernel: &Kernel, processor: &'static Processor, problem: Problem) -> Self {
        Self { kernel: kernel.name.clone(), processor, problem }
    }

    /// What the user can do about it.
    pub fn help(&self) -> Option<String> {
        match self.problem {
            Problem::Stack { frame, limit, .. } => {
                Some(format!("set {STACK_SIZE} between {frame} and {limit}"))
            }
            Problem::FrameTooLarge { .. } => {
                Some("move its large local variables to the heap".into())
            }
            Problem::Lds { fixed, limit, .. } if fixed <= limit => Some(format!(
                "ask for at most {} bytes of dynamic LDS, in the launch and in {SHARED_MEMORY_SIZE}",
                limit - fixed
            )),
            Problem::Lds { .. } => Some("make its team-shared variables smaller".into()),
            _ => None,
        }
    }
}

impl fmt::Display for PlanError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let processor = self.processor;
        let allows = |limit| match [Wave32, Wave64]
            .map(|it| processor.max_stack(it))
            .contains(&Some(limit))
        {
            true => format!("{processor} allows {limit}"),
            false => format!("ROCr's scratch pool on {processor} allows {limit} in such a launch"),
        };
        write!(f, "kernel `{}` ", self.kernel.escape_debug())?;
        match self.problem {
            Problem::Stack { bytes, frame, limit } => {
                write!(f, "asks for {bytes} bytes of stack per work-item; ")?;
                if bytes > limit {
                    write!(f, "{}", allows(limit))
                } else {
                    write!(f, "that is less than its frame")
                }?;
                write!(
                    f,
                    "\n  it has a dynamic stack, sized by {STACK_SIZE}; its fixed frame takes {frame}"
                )
            }
            Problem::FrameTooLarge { frame, limit } => {
                write!(f, "asks for {frame} bytes of stack per work-item; {}", allows(limit))
            }
            Problem::Lds { fixed, dynamic, limit } => {
                let bytes = u64::from(fixed) + u64::from(dynamic);
                write!(f, "asks for {bytes} bytes of LDS per team; {processor} allows {limit}")?;
                write!(f, "\n  its static LDS takes {fixed}, and its dynamic LDS {dynamic}")
            }
            Problem::WaveSize { lanes } => {
                write!(f, "has waves of {lanes} lanes; {processor} does not")
            }
            Problem::Empty => write!(f, "needs at least one team and one thread"),
            Problem::TeamTooLarge { threads, limit } => {
                write!(
                    f,
                    "asks for teams of {threads} threads; it was compiled for at most {limit}"
                )
            }
            Problem::TeamShape { threads, required } => {
                write!(
                    f,
                    "asks for teams of {threads:?} threads; it was compiled for exactly {required:?}"
                )
            }
            Problem::GridTooLarge { threads } => {
                write!(f, "asks for {threads} threads in all; a launch may have {}", u32::MAX)
            }
        }
    }
}

impl std::error::Error for PlanError {}
