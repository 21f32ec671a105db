# The answers of smatr, which needs an older R than the other peers.

source("record.R")
library(smatr)

METHODS <- c("y-on-x" = "OLS", "orthogonal" = "MA", "geometric-mean" = "SMA")

for (method in names(METHODS)) {
  kind <- METHODS[[method]]
  for (name in LINES) for (origin in c(FALSE, TRUE)) {
    d <- points(name)
    fit <- unname(as.matrix(line.cis(d$y, d$x, method = kind, intercept = !origin)))
    found <- list(slope = fit[2, 1], slope_ci = sort(fit[2, 2:3]))
    if (!origin) found <- c(found, list(intercept = fit[1, 1], intercept_ci = fit[1, 2:3]))
    value <- signif(1.05 * fit[2, 1], 3)
    test <- slope.test(d$y, d$x, value, method = kind, intercept = !origin)
    # Through the origin smatr's F takes n - 2 degrees of freedom, although its interval takes n - 1.
    found$slope_test <- if (origin) list(r = as.numeric(test$r)) else list(statistic = as.numeric(test$F))
    if (!origin && test$p > 1e-6) found$slope_test$p_value <- as.numeric(test$p)
    record("smatr", name, list(method = method, through_origin = origin, test_slope = value), found)
  }

  if (kind == "OLS") next  # smatr has no common slope for it.
  d <- points("groups")
  tests <- function(d) list(
    common_slope = slope.com(d$y, d$x, d$group, method = kind),
    common_elevation = elev.com(d$y, d$x, d$group, method = kind),
    shift = shift.com(d$y, d$x, d$group, method = kind)
  )
  all <- tests(d)
  found <- lapply(all, function(test) {
    list(statistic = as.numeric(if (is.null(test$LR)) test$stat else test$LR), p_value = as.numeric(test$p))
  })
  found$common_slope <- c(found$common_slope, list(slope = all$common_slope$b, slope_ci = all$common_slope$ci))
  p <- apply(combn(3, 2), 2, function(pair) sapply(tests(d[d$group %in% pair, ]), function(test) as.numeric(test$p)))
  p <- apply(p, 1, p.adjust, "holm")
  found$pairs <- lapply(1:3, function(i) {
    list(slope_p_value = p[i, 1], elevation_p_value = p[i, 2], shift_p_value = p[i, 3])
  })
  record("smatr, groups", "groups", list(method = method, group = "group", interval = "analytic"), list(comparisons = list(found)))
}

save_answers("answers-smatr.json", "smatr")
