# Writes club_sandwich.csv from club_sandwich_trials.csv, with R's clubSandwich. Run it from here.
#
# The "plain" designs are complete, and take an ordinary lm(). The others have skipped trials, and
# take the two strata stacked: distances from each person's average, and those averages, whose
# weight is so small that they settle only what the distances cannot.
library(clubSandwich)

set.seed(1)
all <- expand.grid(trial = 1:6, participant = 1:18)
all$a <- c("p", "q", "r")[(all$trial - 1) %% 3 + 1]
all$b <- c("p", "q")[(all$participant > 7) + 1]
all$vignette <- c("u", "v", "w", "x")[sample(4, nrow(all), TRUE)]
all$vignette[all$trial == 1] <- sample(rep(c("u", "v", "w", "x"), c(7, 4, 4, 3)))
all$age <- round(runif(18, 20, 60))[all$participant]
all$rt <- round(rexp(nrow(all)) + runif(18)[all$participant], 2)
own <- function(sd) rnorm(18, 0, sd)[all$participant]
all$judgment <- round(plogis(own(1) + (0.4 + own(0.5)) * (all$a == "p") + rnorm(nrow(all))), 3)
all$skipped <- runif(nrow(all)) < 0.25
write.csv(all, "club_sandwich_trials.csv", row.names = FALSE, quote = FALSE)
all$age <- all$age - mean(all$age)

fit <- function(rows, factors, others, stacked) {
  rows$cell <- interaction(rows[factors], lex.order = TRUE)
  rows$vignette <- C(factor(rows$vignette), sum)
  rows$own_rt <- ave(rows$rt, rows$participant)
  x <- model.matrix(reformulate(c("0", "cell", others)), rows)
  y <- rows$judgment
  person <- rows$participant
  if (stacked) {
    w <- 1 / ave(y, person, rows$cell, FUN = length)
    both <- cbind(y, x)
    average <- rowsum(both * w, person) / c(rowsum(w, person))
    distance <- sqrt(w) * (both - average[as.character(person), ])
    within <- MASS::ginv(distance[, -1]) %*% distance[, 1]
    # What the distances have settled is taken out of the averages.
    settled <- qr.resid(qr(average[, -1] %*% MASS::Null(t(distance[, -1]))), average[, -1])
    both <- rbind(distance, 1e-3 * (average - cbind(settled %*% within, settled)))
    y <- both[, 1]
    x <- both[, -1]
    person <- c(person, sort(unique(person)))
  }
  list(model = lm(y ~ 0 + x), person = person, terms = ncol(x))
}

found <- NULL
test <- function(design, effect, fitted, ...) {
  contrasts <- rbind(...)
  contrasts <- cbind(contrasts, matrix(0, nrow(contrasts), fitted$terms - ncol(contrasts)))
  v <- vcovCR(fitted$model, fitted$person, "CR2")
  wald <- Wald_test(fitted$model, contrasts, v, test = "HTZ")
  single <- function(value) if (nrow(contrasts) == 1) c(value) else NA
  found <<- rbind(found, data.frame(
    design, effect, F = wald$Fstat, df_error = wald$df_denom,
    estimate = single(contrasts %*% coef(fitted$model)),
    se = single(sqrt(diag(contrasts %*% as.matrix(v) %*% t(contrasts))))
  ))
}

first <- all[all$trial == 1, ]
complete <- all[all$trial <= 3, ]
skipping <- all[!all$skipped, ]
levels <- rbind(c(1, -1, 0), c(1, 0, -1))
test("between", "b", fit(first, "b", NULL, FALSE), c(1, -1))
test("between with vignettes", "b", fit(first, "b", "vignette", FALSE), c(1, -1))
test("between with age held", "b", fit(first, "b", "age", FALSE), c(1, -1))
test("between", "age", fit(first, "b", "age", FALSE), c(0, 0, 1))
test("between", "age^2", fit(first, "b", c("age", "I(age^2)"), FALSE), c(0, 0, 0, 1))
test("between", "b:age", fit(first, "b", "cell:age", FALSE), c(0, 0, 1, -1))
test("within", "a", fit(complete, "a", NULL, FALSE), levels)
for (name in c("mixed", "skipping", "skipping with vignettes")) {
  rows <- if (name == "mixed") complete else skipping
  fitted <- fit(rows, c("a", "b"), if (grepl("vignettes", name)) "vignette", name != "mixed")
  test(name, "a", fitted, levels %x% t(c(0.5, 0.5)))
  test(name, "b", fitted, t(rep(1 / 3, 3)) %x% t(c(1, -1)))
  test(name, "a:b", fitted, levels %x% t(c(1, -1)))
}
test("skipping within", "a:age", fit(skipping, "a", "cell:age", TRUE), cbind(0 * levels, levels))
test("skipping within with vignettes", "rt", fit(skipping, "a", c("rt", "own_rt", "vignette"), TRUE), c(0, 0, 0, 1))
write.csv(format(found, digits = 7, trim = TRUE), "club_sandwich.csv", row.names = FALSE, quote = FALSE)
