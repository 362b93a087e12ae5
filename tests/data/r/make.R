# Writes the R files beside it. Run it from this folder, with haven installed.
plain <- data.frame(
  participant = rep(c("a", "b", "c", "d"), each = 2),
  norm = c("kept", "broken"),
  judgment = c(2, 7, 1, 6, 3, 5, 2, 6)
)

labelled <- plain
labelled$norm <- haven::labelled(rep(1:2, 4), c(kept = 1L, broken = 2L))
labelled$judgment <- haven::labelled(plain$judgment, c("not at all" = 1, fully = 7))
labelled$age <- haven::labelled_spss(rep(c(20, 30, 99, -3), each = 2), c(refused = 99),
                                     na_values = 99, na_range = c(-9, -1))
saveRDS(labelled, "labelled.rds")

# bit64 keeps an integer in the bits of a double.
integer64 <- function(x) structure(x * 2^-1074, class = "integer64")
awkward <- plain
awkward$ms <- integer64(rep(c(4e9, 5e9, 6e9, 7e9), each = 2))
awkward$z <- scale(plain$judgment)
awkward$both <- cbind(1:8, 8:1)
awkward$inner <- data.frame(Q0 = 8 - plain$judgment)
awkward$day <- as.Date("2024-05-02")
awkward$helper <- rep(list(function(x) x), 8)
awkward$flag <- c(TRUE, NA)
awkward$group <- factor(c("x", NA))
standard_error <- function(x) sd(x) / sqrt(length(x))
fit <- lm(judgment ~ norm, plain)
save(standard_error, awkward, fit, file = "workspace.RData")
