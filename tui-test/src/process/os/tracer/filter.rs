//! The seccomp filter, which stops a program for the tracer at the calls that involve time.

use libc::{
    BPF_ABS, BPF_ALU, BPF_AND, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_K, BPF_LD, BPF_RET, BPF_W,
    SECCOMP_RET_ALLOW, SECCOMP_RET_TRACE, c_long, sock_filter,
};

/// When a call is stopped. The numbers are those of arguments.
pub(super) enum When {
    Always,
    /// This 32-bit number is more than zero.
    Positive(u32),
    /// This pointer is not null.
    Given(u32),
    /// These bits of this argument have one of these values, and the rest holds too.
    OneOf(u32, u32, &'static [u32], &'static When),
}

/// Offsets in `struct seccomp_data`, on a little-endian processor.
const NUMBER: u32 = 0;
const ARCHITECTURE: u32 = 4;

fn low_half(argument: u32) -> u32 {
    16 + 8 * argument
}

fn op(code: u32, k: u32) -> sock_filter {
    jump(code, k, 0, 0)
}

/// Skips `jt` instructions if the test holds, and `jf` if not.
fn jump(code: u32, k: u32, jt: usize, jf: usize) -> sock_filter {
    sock_filter {
        code: code as u16,
        jt: jt as u8,
        jf: jf as u8,
        k,
    }
}

const LOAD: u32 = BPF_LD | BPF_W | BPF_ABS;
const IF_EQUAL: u32 = BPF_JMP | BPF_JEQ | BPF_K;

impl When {
    /// Every way through it returns.
    fn compile(&self) -> Vec<sock_filter> {
        let [allow, trace] = [SECCOMP_RET_ALLOW, SECCOMP_RET_TRACE].map(|it| op(BPF_RET, it));
        match *self {
            Self::Always => vec![trace],
            Self::Positive(argument) => vec![
                op(LOAD, low_half(argument)),
                jump(IF_EQUAL, 0, 1, 0),
                jump(BPF_JMP | BPF_JGE | BPF_K, 1 << 31, 0, 1),
                allow,
                trace,
            ],
            Self::Given(argument) => vec![
                op(LOAD, low_half(argument)),
                jump(IF_EQUAL, 0, 0, 3),
                op(LOAD, low_half(argument) + 4),
                jump(IF_EQUAL, 0, 0, 1),
                allow,
                trace,
            ],
            Self::OneOf(argument, bits, values, rest) => {
                let mut code = vec![
                    op(LOAD, low_half(argument)),
                    op(BPF_ALU | BPF_AND | BPF_K, bits),
                ];
                let each = values.iter().enumerate();
                code.extend(each.map(|(at, &it)| jump(IF_EQUAL, it, values.len() - at, 0)));
                code.push(allow);
                code.extend(rest.compile());
                code
            }
        }
    }
}

pub(super) fn compile(architecture: u32, calls: &[(c_long, When)]) -> Vec<sock_filter> {
    let allow = op(BPF_RET, SECCOMP_RET_ALLOW);
    let mut code = vec![
        op(LOAD, ARCHITECTURE),
        jump(IF_EQUAL, architecture, 1, 0),
        allow,
        op(LOAD, NUMBER),
    ];
    for (number, when) in calls {
        let block = when.compile();
        code.push(jump(IF_EQUAL, *number as u32, 0, block.len()));
        code.extend(block);
    }
    code.push(allow);
    code
}
