# The expected values of tests/likelihood/test_limits.py and test_robust.py. 
# It prints those of survival (3.8.9) or of smatr (3.4.8), whichever is installed.
x <- c(0.3, 0.9, 1.4, 1.8, 2.2, 2.9, 3.1, 3.8, 4.4, 4.9, 5.3, 6.1, 6.6, 7.2, 7.9, 8.5, 9.0, 9.8)
y <- c(2, 2, 2.6, 2, 2, 3.9, 2.4, 4.1, 3.5, 5.8, 4.4, 6.9, 5.7, 7.7, 6.8, 8, 8, 8)
side <- c(-1, -1, 0, -1, -1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1)
options(digits = 12)
if (requireNamespace("survival", quietly = TRUE)) {
  library(survival)
  tobit <- function(formula) {
    found <- survreg(formula, dist = "gaussian", control = survreg.control(rel.tolerance = 1e-13))
    print(unname(c(coef(found), found$scale, sqrt(diag(vcov(found)))[seq_along(coef(found))])))
  }
  ends <- function(y) Surv(ifelse(side < 0, NA, y), ifelse(side > 0, NA, y), type = "interval2")
  tobit(ends(y) ~ x)
  tobit(ends(y) ~ x - 1)
  tobit(ends(log10(y)) ~ log10(x))
}
if (requireNamespace("smatr", quietly = TRUE)) {
  y[9] <- 2.3
  found <- smatr::huber.M(cbind(x, y), q = pchisq(5, 2))
  print(c(found$loc, found$cov[1, 2] / found$cov[1, 1], sqrt(found$cov[2, 2] / found$cov[1, 1])))
}
