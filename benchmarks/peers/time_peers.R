# Times one R peer and prints one line of JSON.
# Usage: Rscript time_peers.R JOB FILE
# The file holds the columns x, y, sx and sy, one after another, as binary doubles.
# Only the fit is timed. A fit too quick for the clock is looped and averaged.

mcr_job <- function(reg, ci, ...) list("mcr", function(d) {
  mcr::mcreg(d$x, d$y, method.reg = reg, method.ci = ci, ...)@para["Slope", "EST"]
})
boot_job <- function(reg) {
  mcr_job(reg, "bootstrap", method.bootstrap.ci = "quantile", nsamples = 999, rng.seed = 1)
}

jobs <- list(
  "geometric-mean/smatr" = list("smatr", function(d) smatr::line.cis(d$y, d$x)[2, 1]),
  "deming-jackknife/mcr" = mcr_job("Deming", "jackknife"),
  "weighted-deming-jackknife/mcr" = mcr_job("WDeming", "jackknife"),
  "york/deming" = list("deming", function(d) {
    coef(deming::deming(y ~ x, d, xstd = sx, ystd = sy, jackknife = FALSE))[2]
  }),
  "theil-sen/robslopes" = list("robslopes", function(d) {
    robslopes::TheilSen(d$x, d$y, verbose = FALSE)$slope
  }),
  "theil-sen-ci/mcr" = mcr_job("TS", "analytical"),
  "passing-bablok-ci/mcr" = mcr_job("PaBa", "analytical"),
  "passing-bablok-equivariant/robslopes" = list("robslopes", function(d) {
    robslopes::PassingBablok(d$x, d$y, verbose = FALSE)$slope
  }),
  "passing-bablok-equivariant-ci/mcr" = mcr_job("PBequi", "analytical"),
  "tobit/survival" = list("survival", function(d) {  # here sx flags the upper limits
    coef(survreg(Surv(y, sx == 0, type = "left") ~ x, d, dist = "gaussian"))[2]
  }),
  "deming-bootstrap/mcr" = boot_job("Deming"),
  "passing-bablok-bootstrap/mcr" = boot_job("PaBa")
)

args <- commandArgs(trailingOnly = TRUE)
package <- jobs[[args[1]]][[1]]
fit <- jobs[[args[1]]][[2]]
suppressPackageStartupMessages(library(package, character.only = TRUE))
d <- as.data.frame(matrix(readBin(args[2], "double", file.size(args[2]) / 8), ncol = 4))
names(d) <- c("x", "y", "sx", "sy")

measure <- function(loops) {
  invisible(gc())
  sink(nullfile())  # the packages print notes while they fit
  on.exit(sink())
  cpu <- proc.time()
  start <- Sys.time()
  suppressMessages(for (i in seq_len(loops)) slope <- fit(d))
  wall <- as.numeric(Sys.time() - start, units = "secs")
  cpu <- proc.time() - cpu
  c(wall = wall / loops, cpu = (cpu[[1]] + cpu[[2]]) / loops, slope = unname(slope))
}

runs <- list(measure(1))
loops <- 1
if (runs[[1]][["wall"]] < 0.1) {
  loops <- min(1000, ceiling(0.1 / measure(1)[["wall"]]))
  runs <- list()
}
while (length(runs) < 3 && (length(runs) == 0 || runs[[1]][["wall"]] < 1)) runs[[length(runs) + 1]] <- measure(loops)
runs <- do.call(rbind, runs)
cat(sprintf('{"seconds": %.4g, "cpu_seconds": %.4g, "slope": %.17g}\n',
            min(runs[, "wall"]), min(runs[, "cpu"]), runs[1, "slope"]))
