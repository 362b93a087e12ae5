rule compile:
    """Copy a program from the cache, compiling it if need be. It waits for valid data."""
    input:
        # Not ancient(): Snakemake would then skip the check of params whenever cleaning reruns.
        "results/{study}/clean.csv",
    output:
        "results/{study}/stan/{program}",
    log:
        "results/{study}/logs/compile-{program}.log",
    priority: 1
    conda:
        ENVIRONMENT
    resources:
        mem_mb=scaled(4000),
        runtime=scaled(15),
    params:
        program=program_digest,
        code=code("compile"),
    script:
        "../scripts/compile.py"
