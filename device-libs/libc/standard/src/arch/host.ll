; abi::libc::MARK_SYMBOL and MARK. By this word the host's program registers its function.
@__gcnrt_libc_host = protected addrspace(1) constant i64 2
