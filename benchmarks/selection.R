# Times one of R's searches for selection.py, and prints its seconds and the terms it chose.
#   Rscript selection.R step|forward|exhaustive FILE ROWS
# FILE holds doubles, column by column, with the response last.
suppressMessages(library(leaps))
arguments <- commandArgs(trailingOnly = TRUE)
job <- arguments[1]
values <- readBin(arguments[2], "double", file.size(arguments[2]) / 8)
data <- as.data.frame(matrix(values, nrow = as.integer(arguments[3])))
names(data) <- c(paste0("x", seq_len(ncol(data) - 1)), "y")

search <- function() {
  if (job == "step") {
    scope <- reformulate(setdiff(names(data), "y"))
    return(labels(terms(step(lm(y ~ 1, data), scope, direction = "forward", trace = 0))))
  }
  found <- summary(regsubsets(y ~ ., data, nvmax = ncol(data), method = job, really.big = TRUE))
  terms <- apply(found$which[, -1], 1, function(has) names(which(has)), simplify = FALSE)
  # A forward search stops at the first size that is worse. An exhaustive one gives every size.
  if (job == "forward") return(terms[[which(c(diff(found$bic), 1) > 0)[1]]])
  sapply(terms, paste, collapse = "+")
}

seconds <- system.time(chosen <- search())
cat(seconds[["elapsed"]], chosen, "\n")
