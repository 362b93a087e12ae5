rule compile:
    """See that a program is in the cache. Results hold no copy, which would outlive its CmdStan."""
    output:
        temp(touch("results/_stan/{program}")),
    log:
        "results/_stan/logs/compile-{program}.log",
    priority: 2
    resources:
        mem_mb=scaled(4000),
    script:
        "../scripts/compile.py"
