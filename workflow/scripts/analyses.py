from causalcog.learning.analyses.accuracy import tables as accuracy
from causalcog.learning.analyses.asymptotes import tables as asymptotes
from causalcog.learning.analyses.evidence import tables as evidence
from causalcog.learning.analyses.information import tables as information
from causalcog.learning.analyses.named_edge import tables as named_edge
from causalcog.learning.analyses.switches import tables as switches
from causalcog.learning.analyses.third_node import tables as third_node
from causalcog.workflow.analysing import analyse

analyse(
    snakemake,
    accuracy,
    information,
    evidence,
    switches,
    named_edge,
    third_node,
    asymptotes,
)
