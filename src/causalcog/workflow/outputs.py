"""The tables that each rule writes."""

CLEANING = ["design", "exclusions", "sample", "demographics", "left_out", "notes", "inputs"]
AUDIT = ["claims", "conclusions"]

CORRELATIONS = ["correlations", "comparisons", "ranking", "consistency"]
CHECKS = [
    "parameters",
    "ranks",
    "predictive_checks",
    "distribution",
    "rating_values",
    "noise_ceiling",
    "repeats",
]
STABILITY = ["stability", "stability_profile"]

AS_PUBLISHED_FROM = ["accuracy", "contrasts", "switches", "evidence", "named_edge", "third_node"]
AS_PUBLISHED = [f"as_published_{name}" for name in AS_PUBLISHED_FROM]
ANALYSES = [
    *AS_PUBLISHED_FROM,
    *("accuracy_by_trial", "accuracy_by_participant", "final_accuracy", "asymptotes"),
    *("switch_differences", "named_edge_differences", "third_node_differences"),
    *("evidence_by_participant", "evidence_recovery", "information", "information_by_trial"),
]
CURVES = ["diagnostics", "curves", "curve_checks", "parameters", "ranks"]

RESULTS = {
    "ratings": [*CLEANING, "predictions", "diagnostics", "surfaces", *CORRELATIONS, *CHECKS],
    "learning": [*CLEANING, *ANALYSES, *CURVES],
}


def tables(*names: str) -> list[str]:
    return [f"results/{{study}}/tables/{name}.csv" for name in names]
