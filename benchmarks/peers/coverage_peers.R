# One R peer's default interval or test, on each sample of benchmarks/validation.py.
# Usage: Rscript coverage_peers.R JOB FILE
# It prints the peer's name, and then for each run the two limits or the p-value.

# A peer that takes no replicates is given their means.
mean_of <- function(d, letter) rowMeans(d[grep(paste0("^", letter, "[0-9]*$"), names(d))])
mcr_limits <- function(d, term = "Slope", ...) {
  mcr::mcreg(mean_of(d, "x"), mean_of(d, "y"), rng.seed = 1, ...)@para[term, c("LCI", "UCI")]
}
lm_limits <- function(d, w = NULL) confint(lm(d$y ~ d$x, weights = w))[2, ]
deming_limits <- function(d, sx, sy) {
  deming::deming(y ~ x, cbind(d, sx, sy), xstd = sx, ystd = sy)$ci[2, ]
}

jobs <- list(
  "lm" = list("lm", lm_limits),
  "lm-cv" = list("lm", function(d) lm_limits(d, 1 / d$y^2)),
  "lm-weights" = list("lm", function(d) lm_limits(d, d$w)),
  "lm-elevation" = list("lm", function(d) anova(lm(y ~ x + factor(group), d))[2, "Pr(>F)"]),
  "deming-sd" = list("deming", function(d) deming_limits(d, d$x_sd, d$y_sd)),
  "deming-cv" = list("deming", function(d) deming_limits(d, d$x_cv * d$x, d$y_cv * d$y)),
  "mcr" = list("mcr", mcr_limits),
  "mcr-intercept" = list("mcr", function(d) mcr_limits(d, "Intercept")),
  "mcr-weighted" = list("mcr", function(d) {
    mcr_limits(d, method.reg = "WDeming", error.ratio = (d$x_cv[1] / d$y_cv[1])^2)
  }),
  "mcr-cusum" = list("mcr", function(d) {
    found <- mcr::calcCUSUM(mcr::mcreg(d$x, d$y, method.ci = "analytical"))
    as.numeric(found$max.cusum <= 1.36 * sqrt(found$nNeg + 1))
  }),
  "smatr" = list("smatr", function(d) unlist(smatr::line.cis(d$y, d$x)[2, 2:3])),
  "smatr-elevation" = list("smatr", function(d) smatr::elev.com(d$y, d$x, d$group)$p)
)

given <- commandArgs(trailingOnly = TRUE)
job <- jobs[[given[1]]]
samples <- read.csv(given[2])
cat(job[[1]], "\n", sep = "")
for (d in split(samples, samples$run)) {
  found <- c(NA, NA)
  capture.output(try(found <- suppressMessages(suppressWarnings(job[[2]](d))), silent = TRUE))
  cat(format(as.numeric(found), digits = 15), "\n")
}
