# What O'Neill et al. (2021) print, and where this run's tables have it. See docs/audit.md.
note: >-
  The allowances cover two separate fits of 4,000 draws: 0.02 for a posterior median of r, and 0.05
  for an end of its highest-density interval.
figure: judgment

claims:
  - table: sample
    column: value
    claims:
      - {claim: n_responded, published: 3020, where: {quantity: participants_responded}}
      - {claim: n_excluded, published: 118, where: {quantity: responders_excluded}}
      - {claim: n_analysed, published: 2902, where: {quantity: participants}}
      - {claim: confidence_mean, published: .84, where: {quantity: confidence_mean}}
      - {claim: confidence_sd, published: .22, where: {quantity: confidence_sd}}

  - table: demographics
    claims:
      # These two include an age of under a year, which the report counts as missing.
      - {claim: age_mean, published: 36.93, column: mean_as_given, where: {variable: age, level: known}}
      - {claim: age_sd, published: 13.23, column: sd_as_given, where: {variable: age, level: known}}
      - {claim: percent_female, published: 49, column: percent, where: {variable: sex, level: Female}}
      - {claim: minutes_mean, published: 7.5, column: mean, where: {variable: minutes, level: known}}

  - table: correlations
    column: r
    where: {basis: posterior, response: judgment, measure: mean}
    allowance: 0.02
    interval_allowance: 0.05
    claims:
      - claim: judgment_conjunctive_effect_size
        published: .88
        interval: [.81, .93]
        where: {structure: conjunctive, model: effect_size}
      - claim: judgment_disjunctive_effect_size
        published: .74
        interval: [.50, .93]
        where: {structure: disjunctive, model: effect_size}
      - claim: judgment_disjunctive_crediting
        published: -.04
        interval: [-.37, .29]
        where: {structure: disjunctive, model: crediting}
      - claim: judgment_disjunctive_delta_p
        published: 0
        where: {structure: disjunctive, model: delta_p}
        known:
          reason: >-
            The text names delta P, but it is Power PC whose prediction is constant here, which
            the paper plots as 0.
          equals: {where: {model: power_pc}, if_empty: 0}

      - where: {response: confidence, measure: sd}
        claims:
          - claim: confidence_conjunctive_effect_size
            published: .69
            interval: [.48, .85]
            where: {structure: conjunctive, model: effect_size}
          - claim: confidence_disjunctive_effect_size
            published: -.42
            interval: [-.72, -.12]
            where: {structure: disjunctive, model: effect_size}
          - claim: confidence_conjunctive_necessity_sufficiency
            published: .77
            interval: [.66, .85]
            where: {structure: conjunctive, model: necessity_sufficiency}
            known:
              reason: The text prints this model's correlation with conjunctive judgment.
              equals: {where: {response: judgment, measure: mean}}
          - claim: confidence_disjunctive_necessity_sufficiency
            published: .66
            interval: [.46, .85]
            where: {structure: disjunctive, model: necessity_sufficiency}
            known:
              reason: The text prints this model's correlation with conjunctive confidence.
              equals: {where: {structure: conjunctive}}

  - claim: models_predicting_confidence_in_both
    published: 1
    table: consistency
    column: in_all
    where: {response: confidence, measure: sd}
    take: sum

conclusions:
  - statement: The effect size model follows judgments most closely in both structures.
    findings:
      - label: Its r with conjunctive judgment, and the 95% HDI
        table: correlations
        column: r
        where: {basis: posterior, structure: conjunctive, response: judgment, model: effect_size}
      - label: Its r with disjunctive judgment
        table: correlations
        column: r
        where: {basis: posterior, structure: disjunctive, response: judgment, model: effect_size}
      - label: The closest conjunctive rival's r minus its own, at the top of the 95% interval
        table: comparisons
        column: high95
        where: {structure: conjunctive, response: judgment, other: effect_size}
        take: max
        below: 0
      - label: Conjunctive, the largest probability that a rival is better
        table: comparisons
        column: p_better
        where: {structure: conjunctive, response: judgment, other: effect_size}
        take: max
      - label: The closest disjunctive rival's r minus its own, at the top of the 95% interval
        table: comparisons
        column: high95
        where: {structure: disjunctive, response: judgment, other: effect_size}
        take: max
        below: 0
      - label: Disjunctive, the largest probability that a rival is better
        table: comparisons
        column: p_better
        where: {structure: disjunctive, response: judgment, other: effect_size}
        take: max

  - statement: Only necessity-sufficiency predicts confidence in both structures.
    note: The values below replace the two that the text misprints.
    findings:
      - label: Its r with conjunctive confidence
        table: correlations
        column: r
        where: {basis: posterior, structure: conjunctive, model: necessity_sufficiency, measure: sd}
        interval: above_zero
      - label: Its r with disjunctive confidence
        table: correlations
        column: r
        where: {basis: posterior, structure: disjunctive, model: necessity_sufficiency, measure: sd}
        interval: above_zero
      - label: Models with both intervals above zero
        table: consistency
        column: in_all
        where: {measure: sd}
        take: sum
        below: 2

  - statement: Delta P does not predict judgments in the disjunctive structure.
    note: The sentence in the paper seems meant for Power PC, whose prediction is constant there.
    findings:
      - label: Delta P, r with disjunctive judgment
        table: correlations
        column: r
        where: {basis: posterior, structure: disjunctive, response: judgment, model: delta_p}
        interval: spans_zero

  - statement: The other three measures of uncertainty give similar results.
    note: >-
      Cells where the coefficient of variation is infinite are left out here. The paper's appendix
      gave them a large finite value, so its panel for that measure differs.
    findings:
      - label: Variance, structures in which necessity-sufficiency predicts confidence
        table: consistency
        column: predicted
        where: {measure: variance, model: necessity_sufficiency}
        above: 1
      - label: Variance, models that do so in both
        table: consistency
        column: in_all
        where: {measure: variance}
        take: sum
        below: 2
      - label: Entropy, structures in which necessity-sufficiency predicts confidence
        table: consistency
        column: predicted
        where: {measure: entropy, model: necessity_sufficiency}
        above: 1
      - label: Entropy, models that do so in both
        table: consistency
        column: in_all
        where: {measure: entropy}
        take: sum
        below: 2
      - label: Coefficient of variation, its r with conjunctive confidence
        table: correlations
        column: r
        where: {basis: posterior, structure: conjunctive, model: necessity_sufficiency, measure: cv}
        interval: above_zero
      - label: Coefficient of variation, its r with disjunctive confidence
        table: correlations
        column: r
        where: {basis: posterior, structure: disjunctive, model: necessity_sufficiency, measure: cv}
        interval: above_zero
