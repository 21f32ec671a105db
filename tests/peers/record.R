# What both scripts share: each answer is recorded with the options that ask Bothways the same question.

cases <- list()
LINES <- c("close", "small", "loose", "falling", "rounded")

points <- function(name) read.csv(file.path("data", paste0(name, ".csv")))

record <- function(peer, data, options, expected, command = "fit") {
  cases[[length(cases) + 1]] <<- list(
    peer = peer, data = data, command = command, options = options, expected = expected
  )
}

save_answers <- function(file, packages) {
  json <- function(value) jsonlite::toJSON(value, auto_unbox = TRUE, digits = I(15))
  versions <- lapply(setNames(nm = c("base", packages)), function(name) as.character(packageVersion(name)))
  writeLines(c(
    paste0('{"versions": ', json(versions), ', "cases": ['),
    paste(vapply(cases, json, ""), collapse = ",\n"),
    "]}"
  ), file)
}
