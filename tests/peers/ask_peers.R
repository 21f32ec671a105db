# The answers of lm, mcr, deming, lmodel2 and robslopes.

source("record.R")

from_mcr <- function(d, ..., keys = c("EST", "SE", "CI")) {
  para <- mcr::mcreg(d$x, d$y, slope.measure = "tangent", threshold = 1e-13, iter.max = 500, ...)@para
  found <- list()
  for (row in c("Slope", "Intercept")) {
    name <- tolower(row)
    found[[name]] <- para[row, "EST"]
    if ("SE" %in% keys) found[[paste0(name, "_se")]] <- para[row, "SE"]
    if ("CI" %in% keys) found[[paste0(name, "_ci")]] <- unname(para[row, c("LCI", "UCI")])
  }
  found
}

from_lm <- function(fit) {
  b <- unname(coef(summary(fit)))
  ci <- unname(confint(fit))
  last <- nrow(b)
  slope <- list(slope = b[last, 1], slope_se = b[last, 2], slope_ci = ci[last, ])
  if (last == 1) return(slope)
  c(slope, list(intercept = b[1, 1], intercept_se = b[1, 2], intercept_ci = ci[1, ], covariance = vcov(fit)[1, 2]))
}

line_of <- function(coefficients) list(slope = coefficients[[2]], intercept = coefficients[[1]])

for (name in LINES) {
  d <- points(name)
  record("lm", name, list(method = "y-on-x"), from_lm(lm(y ~ x, d)))
  record("lm", name, list(method = "y-on-x", through_origin = TRUE), from_lm(lm(y ~ x - 1, d)))
  record("lm", name, list(method = "weighted-y-on-x", y_sd_column = "sy", scale_errors = "always"),
         from_lm(lm(y ~ x, d, weights = sy^-2)))
  back <- lm(x ~ y, d)
  record("lm", name, list(method = "x-on-y"),
         list(slope = 1 / coef(back)[[2]], x_intercept = coef(back)[[1]], slope_ci = sort(1 / unname(confint(back)[2, ]))))

  for (interval in c("analytic", "jackknife")) {
    record("mcr", name, list(method = "deming", x_sd = 2, y_sd = 3, interval = interval),
           from_mcr(d, method.reg = "Deming", error.ratio = 4 / 9, method.ci = sub("ic$", "ical", interval)))
  }
  record("mcr", name, list(method = "y-on-x", interval = "jackknife"),
         from_mcr(d, method.reg = "LinReg", method.ci = "jackknife"))
  record("mcr", name, list(method = "weighted-deming", x_cv = 0.02, y_cv = 0.03),
         from_mcr(d, method.reg = "WDeming", error.ratio = 4 / 9, method.ci = "jackknife"))
  record("mcr", name, list(method = "passing-bablok"),
         from_mcr(d, method.reg = "PaBa", method.ci = "analytical", keys = "EST"))
  record("mcr", name, list(method = "theil-sen"),
         from_mcr(d, method.reg = "TS", method.ci = "analytical", methodlarge = FALSE, keys = "EST"))
  equivariant <- from_mcr(d, method.reg = "PBequi", method.ci = "analytical", methodlarge = FALSE)
  with_limits <- if (name != "rounded") c("slope_se", "slope_ci")
  record("mcr", name, list(method = "passing-bablok-equivariant"), equivariant[c("slope", "intercept", with_limits)])
  fit <- mcr::mcreg(d$x, d$y, method.reg = "Deming", method.ci = "jackknife")
  bias <- mcr::calcBias(fit, x.levels = c(30, 90))
  record("mcr", name, list(method = "deming", x_sd = 1, y_sd = 1, levels = c(30, 90)), command = "agree",
         list(levels = lapply(1:2, function(i) {
           list(bias = bias[i, "Bias"], bias_se = bias[i, "SE"], bias_ci = unname(bias[i, c("LCI", "UCI")]))
         })))

  record("deming", name, list(method = "york", x_sd_column = "sx", y_sd_column = "sy"),
         list(slope = coef(deming::deming(y ~ x, d, xstd = sx, ystd = sy, jackknife = FALSE))[[2]]))

  lines <- suppressMessages(lmodel2::lmodel2(y ~ x, d, "interval", "interval"))
  for (row in 2:4) {
    found <- line_of(lines$regression.results[row, 2:3])
    if (row == 3) found$slope_ci <- unname(unlist(lines$confidence.intervals[row, 4:5]))
    record("lmodel2", name, list(method = c("orthogonal", "geometric-mean", "ranged-major-axis")[row - 1]), found)
  }

  # robslopes takes the upper of two middle slopes, so it is asked only where their number is odd.
  if (name != "rounded" && choose(nrow(d), 2) %% 2 == 1) {
    record("robslopes", name, list(method = "theil-sen"),
           list(slope = robslopes::TheilSen(d$x, d$y, verbose = FALSE)$slope))
    record("robslopes", name, list(method = "passing-bablok-equivariant"),
           list(slope = sign(cor(d$x, d$y)) * robslopes::PassingBablok(d$x, d$y, verbose = FALSE)$slope))
  }
}

save_answers("answers.json", c("mcr", "deming", "lmodel2", "robslopes"))
