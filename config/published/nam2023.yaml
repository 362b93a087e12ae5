# What Nam et al. (2023) print, and where this run's tables have it. See docs/audit.md.
note: >-
  Numbers are recomputed the way the paper made them: the model one trial behind the participant,
  rows resampled, and probabilities floored. The rest of this report corrects those choices. The
  learning curves' brackets are read as spanning participants. Most miss by under a point, which is
  more than sampling explains; the paper gives neither its priors nor how it summarised each participant.

figure: accuracy_by_trial

claims:
  - table: design
    column: participants
    claims:
      - {claim: n_observations, published: 50, where: {condition: observations}}
      - {claim: n_explanations, published: 53, where: {condition: explanations}}
      - {claim: n_both, published: 53, where: {condition: both}}

  - table: demographics
    column: n
    claims:
      - {claim: age_mean, published: 38, column: mean, where: {variable: age, level: known}}
      - {claim: age_sd, published: 13, column: sd, where: {variable: age, level: known}}
      - {claim: n_male, published: 87, where: {variable: sex, level: Male}}
      - {claim: n_female, published: 65, where: {variable: sex, level: Female}}
      - {claim: n_white, published: 116, where: {variable: ethnicity, level: White}}
      - {claim: n_asian, published: 11, where: {variable: ethnicity, level: Asian}}
      - {claim: n_black, published: 10, where: {variable: ethnicity, level: Black}}
      - {claim: n_mixed, published: 9, where: {variable: ethnicity, level: Mixed}}
      - {claim: n_other, published: 3, where: {variable: ethnicity, level: Other}}

  - table: contrasts
    column: estimate
    where: {source: people, device: all}
    claims:
      - where: {condition: observations, other: explanations}
        claims:
          - claim: human_observations_minus_explanations
            published: -0.70
            known:
              reason: The paper swaps the two contrasts that involve observations alone.
              equals: {where: {other: both}}
          - {claim: human_observations_minus_explanations_se, published: 0.10, column: se}
      - where: {condition: observations, other: both}
        claims:
          - claim: human_observations_minus_both
            published: -0.76
            known:
              reason: The paper swaps the two contrasts that involve observations alone.
              equals: {where: {other: explanations}}
          - {claim: human_observations_minus_both_se, published: 0.10, column: se}
      - where: {condition: explanations, other: both}
        claims:
          - {claim: human_explanations_minus_both, published: 0.07}
          - claim: human_explanations_minus_both_se
            published: 0.01
            column: se
            known: {reason: "A misprint: a tenth of this SE.", equals: {times: 0.1}}
          - {claim: human_explanations_minus_both_p, published: .507, column: p}
          - claim: lowest_device_p
            published: .317
            column: p
            where: {device: [separate, pair, chain, common_cause, common_effect, skip]}
            take: min
            allowance: 0.002 # lme4's default tolerance moves this p between .316 and .318

  - table: as_published_contrasts
    column: estimate
    where: {source: model}
    allowance: 0.01 # the mean of 100 draws of the model's responses
    claims:
      - claim: model_both_minus_explanations
        published: 0.33
        where: {condition: explanations, other: both}
        times: -1
        known: &redrawn
          reason: The paper drew the model's responses once, and other draws span its value.
          between: [{column: redraw_low}, {column: redraw_high}]
      - claim: model_explanations_minus_observations
        published: 0.51
        where: {condition: observations, other: explanations}
        times: -1
        known: *redrawn
      - column: se
        allowance: 0.002
        claims:
          - claim: model_both_minus_explanations_se
            published: 0.4
            where: {condition: explanations, other: both}
            known: {reason: "A misprint: ten times this SE.", equals: {times: 10}}
          - claim: model_explanations_minus_observations_se
            published: 0.04
            where: {condition: observations, other: explanations}

  - claim: n_better_fit_by_explanations
    published: 48
    table: as_published_evidence
    column: favours_explanations

  # The paper's brackets span participants. They are not credible intervals.
  - table: curves
    column: accuracy
    where: {trial: 10}
    times: 100
    allowance: 0.2
    interval_columns: [participants_low, participants_high]
    interval_allowance: 0.2
    claims:
      - {claim: accuracy_intercept, published: 45.7, interval: [26.0, 71.6], where: {trial: 0}}
      - claim: accuracy_trial10_observations
        published: 43.6
        interval: [26.7, 55.0]
        where: {condition: observations}
      - claim: accuracy_trial10_explanations
        published: 70.6
        interval: [50.8, 86.1]
        where: {condition: explanations}
      - claim: accuracy_trial10_both
        published: 66.7
        interval: [47.0, 86.5]
        where: {condition: both}

  - table: as_published_switches
    column: share
    where: {among: all}
    times: 100
    interval_allowance: 0.1
    claims:
      - claim: correct_to_incorrect_observations
        published: 8.6
        interval: [8.0, 9.2]
        where: {switch: correct_to_incorrect, condition: observations}
      - claim: correct_to_incorrect_explanations
        published: 6.6
        interval: [6.1, 7.1]
        where: {switch: correct_to_incorrect, condition: explanations}
      - claim: correct_to_incorrect_both
        published: 8.0
        interval: [7.46, 8.52]
        where: {switch: correct_to_incorrect, condition: both}
      - claim: incorrect_to_correct_observations
        published: 8.7
        interval: [8.1, 9.3]
        where: {switch: incorrect_to_correct, condition: observations}
      - claim: incorrect_to_correct_explanations
        published: 9.0
        interval: [8.5, 9.6]
        where: {switch: incorrect_to_correct, condition: explanations}
      - claim: incorrect_to_correct_both
        published: 10.0
        interval: [9.4, 10.6]
        where: {switch: incorrect_to_correct, condition: both}

  - table: as_published_named_edge
    column: share
    times: 100
    claims:
      - where: {source: people, answer: reverse}
        allowance: 0.1 # the paper prints the mean of its resamples
        interval_allowance: 0.25
        claims:
          - claim: reverse_explanations_factual
            published: 31.6
            interval: [30.0, 33.3]
            where: {condition: explanations, template: factual}
          - claim: reverse_explanations_counterfactual
            published: 32.7
            interval: [30.7, 34.7]
            where: {condition: explanations, template: counterfactual}
          - claim: reverse_both_counterfactual
            published: 28.1
            interval: [26.1, 30.2]
            where: {condition: both, template: counterfactual}
          - where: {condition: both, template: factual}
            claims:
              - {claim: reverse_both_factual, published: 41.1}
              - {claim: reverse_both_factual_high, published: 43.2, column: high95, allowance: 0.25}
              - claim: reverse_both_factual_low
                published: 38.0
                column: low95
                allowance: 0.25
      - where: {source: model, answer: [none, reverse]}
        known: *redrawn
        claims:
          - {claim: model_negative_range_low, published: 40.6, take: min}
          - {claim: model_negative_range_high, published: 44.4, take: max}

  - table: as_published_third_node
    column: share
    times: 100
    interval_allowance: 0.25
    claims:
      - claim: human_y_to_z
        published: 22.0
        interval: [20.8, 23.3]
        where: {source: people, answer: y_to_z}
      - claim: human_z_to_y
        published: 31.4
        interval: [30.0, 32.8]
        where: {source: people, answer: z_to_y}
      - known: *redrawn
        interval_allowance: 0.5 # the paper's one draw of responses moves both ends too
        claims:
          - claim: model_y_to_z
            published: 31.3
            interval: [30.0, 32.7]
            where: {source: model, answer: y_to_z}
          - claim: model_z_to_y
            published: 24.2
            interval: [22.9, 25.5]
            where: {source: model, answer: z_to_y}

conclusions:
  - statement: People learn better from explanations than from observations.
    note: The paper prints these two contrasts the other way round.
    findings:
      - label: Accuracy on edges, observations minus explanations, in logits
        table: contrasts
        column: estimate
        where: {source: people, device: all, condition: observations, other: explanations}
        interval: below_zero
      - label: Observations minus both
        table: contrasts
        column: estimate
        where: {source: people, device: all, condition: observations, other: both}
        interval: below_zero

  - statement: Adding observations to explanations helps the ideal learner, but not people.
    note: In the paper, the model had seen one trial fewer than the person beside it.
    findings:
      - label: People's accuracy on edges, explanations minus both, in logits
        table: contrasts
        column: estimate
        where: {source: people, device: all, condition: explanations, other: both}
        interval: spans_zero
      - label: The ideal learner on the same trials
        table: contrasts
        column: estimate
        where: {source: model, condition: explanations, other: both}
        interval: below_zero
      - label: The model one trial behind, as published
        table: as_published_contrasts
        column: estimate
        where: {source: model, condition: explanations, other: both}

  - statement: Of the 53 who saw both kinds of evidence, 48 relied on the explanations alone.
    note: >-
      The paper's 48 of 53 floors the model's probabilities. That punishes the more confident model
      for every slip, so people who use both sources are misclassed. A lapse rate alone is no answer
      either, since people mostly repeat their last response. With both allowed for, the data do not
      say which evidence people used.
    findings:
      - label: As published, people classed as using explanations alone
        table: as_published_evidence
        column: favours_explanations
      - label: The same method, of 53 simulated people who all use both and lapse 20% of the time
        table: as_published_evidence_recovery
        column: favours_explanations
        where: {truth: both, lapse: 0.2}
      - label: People so classed, of the 53, once lapses and repeated answers are allowed for
        table: evidence
        column: favours_explanations
        where: {method: persistence}
        above: 45
      - label: Log likelihood, explanations alone minus both
        table: evidence
        column: difference
        where: {method: persistence}
        interval: above_zero

  - statement: Explanations keep people from leaving a correct answer.
    note: >-
      The paper counts switches among all responses, and resamples rows. Here participants are
      resampled. The rates largely restate accuracy, so they show no separate mechanism.
    findings:
      - label: Among all responses, observations minus explanations, in points
        table: switch_differences
        column: difference
        where: {switch: correct_to_incorrect, among: all, condition: observations, other: explanations}
        times: 100
        interval: above_zero
      - label: Among those that could switch
        table: switch_differences
        column: difference
        where: {switch: correct_to_incorrect, among: could_switch, condition: observations, other: explanations}
        times: 100
        interval: above_zero
      - label: What the difference in accuracy alone would give there
        table: switch_differences
        column: baseline
        where: {switch: correct_to_incorrect, among: could_switch, condition: observations, other: explanations}
        take: max
        times: 100
      - label: The difference beyond that
        table: switch_differences
        column: beyond_difference
        where: {switch: correct_to_incorrect, among: could_switch, condition: observations, other: explanations}
        times: 100
        interval: above_zero
        interval_columns: [beyond_low95, beyond_high95]

  - statement: Explanations alone do little more than observations to correct a wrong answer.
    note: Among the responses that could switch there is a difference, and it is what accuracy alone would give.
    findings:
      - label: Among all responses, observations minus explanations, in points
        table: switch_differences
        column: difference
        where: {switch: incorrect_to_correct, among: all, condition: observations, other: explanations}
        times: 100
        interval: spans_zero
      - label: Among those that could switch
        table: switch_differences
        column: difference
        where: {switch: incorrect_to_correct, among: could_switch, condition: observations, other: explanations}
        times: 100
        interval: spans_zero

  - statement: Only with observations do factual denials bring more reversed edges than counterfactual ones.
    findings:
      - label: Both kinds of evidence, factual minus counterfactual, in points
        table: named_edge_differences
        column: difference
        where: {source: people, answer: reverse, condition: both}
        times: 100
        interval: above_zero
      - label: Explanations alone
        table: named_edge_differences
        column: difference
        where: {source: people, answer: reverse, condition: explanations}
        times: 100
        interval: spans_zero

  - statement: After a denial, the model gives no connection and a reversed one under 45% each.
    note: One trial behind, the model had not yet heard the explanation in question.
    findings:
      - label: Its largest share one trial behind, as published (percent)
        table: as_published_named_edge
        column: share
        where: {source: model, answer: [none, reverse]}
        take: max
        times: 100
      - label: Its largest share once it has heard the explanation
        table: named_edge
        column: share
        where: {source: model, answer: [none, reverse]}
        take: max
        times: 100
        below: 45

  - statement: After a denial, people infer that the third node causes Y, and the model the reverse.
    findings:
      - label: People, Z to Y minus Y to Z, in points
        table: third_node_differences
        column: difference
        where: {source: people, answer: z_to_y}
        times: 100
        interval: above_zero
      - label: The model
        table: third_node_differences
        column: difference
        where: {source: model, answer: z_to_y}
        times: 100
        interval: below_zero

  - statement: With observations alone, endless trials would leave some devices ambiguous.
    note: >-
      That is so for a learner who uses only independences. The paper's model knows the activation
      probabilities, and they tell every device apart.
    findings:
      - label: The lowest limit of accuracy, using independences only
        table: asymptotes
        column: independences_only
        where: {condition: observations}
        take: min
        below: 1
      - label: That limit for the common cause, drawn at 2/3 in the paper
        table: asymptotes
        column: independences_only
        where: {condition: observations, device: common_cause}
      - label: The lowest limit for the paper's model
        table: asymptotes
        column: known_parameters
        where: {condition: observations}
        take: min
        below: 1
