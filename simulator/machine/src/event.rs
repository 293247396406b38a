//! The events that the machine's clients listen to. A listener is a type parameter, so an event that it
//! does not handle costs nothing.

use std::ops::ControlFlow;

use simulator_isa::instruction::Instruction;

use crate::{BasicBlock, Executor, Stop, Wave, Workgroup};

/// An instruction that a wave is about to execute. The wave's `pc` is its address.
pub struct Issue<'a, 'launch> {
    /// The instruction.
    pub instruction: &'a Instruction,
    /// The wave. A listener may change its registers.
    pub wave: &'a mut Wave,
    /// The wave's workgroup.
    pub workgroup: &'a mut Workgroup,
    /// It can read memory, and try an instruction out.
    pub executor: &'a mut Executor<'launch>,
}

/// Is told what happens on one host thread. A pair of listeners is one too, and so is an `Option` of one.
pub trait Listener {
    /// Whether it wants [`issue`](Self::issue). Without that, the machine executes many instructions at once.
    const EACH_INSTRUCTION: bool = false;

    /// Whether it wants [`stretch`](Self::stretch), which costs far less.
    const EACH_STRETCH: bool = false;

    /// A wave starts a time slice, or goes on with one after a pause.
    fn scheduled(&mut self, _: &Workgroup, _: &Wave) {}

    /// That wave is about to execute an instruction. `Break` pauses the machine before it does. The
    /// instruction is not announced again when the machine is resumed.
    fn issue(&mut self, _: &mut Issue) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    /// That wave is about to execute these instructions. Only the first may access memory, and those that work on lanes all
    /// have the lanes that are active now. Every instruction is in one stretch.
    fn stretch(&mut self, _: &[Instruction], _: &Wave) {}

    /// That wave has executed a basic block, and not merely to wait. While it may be spinning, this comes
    /// late; the rounds that prove that it is are never reported.
    fn retired(&mut self, _: &BasicBlock) {}

    /// That wave stops running, other than by an exception.
    fn descheduled(&mut self, _: &Workgroup, _: &Wave, _: Stop) {}

    /// Every wave of the workgroup has arrived at its barrier, or has ended.
    fn barrier_opened(&mut self, _: &Workgroup) {}

    /// Its last wave has ended.
    fn workgroup_ended(&mut self, _: &Workgroup) {}
}

impl Listener for () {}

/// Implements the events that give no answer, by passing each to every `$listener`.
macro_rules! pass_on {
    ($this:ident: $($listener:expr),+) => {
        pass_on!(@ $this [$($listener),+] scheduled(workgroup: &Workgroup, wave: &Wave) (workgroup, wave));
        pass_on!(@ $this [$($listener),+] stretch(instructions: &[Instruction], wave: &Wave) (instructions, wave));
        pass_on!(@ $this [$($listener),+] retired(block: &BasicBlock) (block));
        pass_on!(@ $this [$($listener),+] descheduled(workgroup: &Workgroup, wave: &Wave, stop: Stop) (workgroup, wave, stop));
        pass_on!(@ $this [$($listener),+] barrier_opened(workgroup: &Workgroup) (workgroup));
        pass_on!(@ $this [$($listener),+] workgroup_ended(workgroup: &Workgroup) (workgroup));
    };
    (@ $this:ident [$($listener:expr),+] $event:ident($($parameters:tt)*) $arguments:tt) => {
        #[inline]
        fn $event(&mut $this, $($parameters)*) {
            $(if let Some(listener) = $listener { listener.$event $arguments })+
        }
    };
}

impl<A: Listener, B: Listener> Listener for (A, B) {
    const EACH_INSTRUCTION: bool = A::EACH_INSTRUCTION || B::EACH_INSTRUCTION;
    const EACH_STRETCH: bool = A::EACH_STRETCH || B::EACH_STRETCH;

    pass_on!(self: Some(&mut self.0), Some(&mut self.1));

    #[inline]
    fn issue(&mut self, issue: &mut Issue) -> ControlFlow<()> {
        let first = self.0.issue(issue);
        self.1.issue(issue)?;
        first
    }
}

impl<L: Listener> Listener for Option<L> {
    const EACH_INSTRUCTION: bool = L::EACH_INSTRUCTION;
    const EACH_STRETCH: bool = L::EACH_STRETCH;

    pass_on!(self: self.as_mut());

    #[inline]
    fn issue(&mut self, issue: &mut Issue) -> ControlFlow<()> {
        self.as_mut().map_or(ControlFlow::Continue(()), |listener| listener.issue(issue))
    }
}

/// Pauses the machine before each instruction for which the function is true.
pub struct Breakpoint<F: FnMut(&Issue) -> bool>(pub F);

impl<F: FnMut(&Issue) -> bool> Listener for Breakpoint<F> {
    const EACH_INSTRUCTION: bool = true;

    fn issue(&mut self, issue: &mut Issue) -> ControlFlow<()> {
        if self.0(issue) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
