rule compile:
    """See that a program is in the cache. Results hold no copy, which would outlive its CmdStan."""
    output:
        temp(touch(COMPILED)),
    log:
        "results/_stan/logs/compile-{program}-for-{user}.log",
    wildcard_constraints:
        program="ratings|learning",
    priority: 2
    resources:
        mem_mb=scaled(4000),
        runtime=scaled(15),
    script:
        "../scripts/compile.py"
