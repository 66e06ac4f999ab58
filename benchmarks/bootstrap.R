# Times R's bootstrap for models.py, and prints its seconds and the standard errors.
#   Rscript bootstrap.R FILE TIMES
arguments <- commandArgs(trailingOnly = TRUE)
data <- read.csv(arguments[1])
set.seed(1)
refit <- function(data, rows) coef(lm(y ~ ., data[rows, ]))
seconds <- system.time(found <- boot::boot(data, refit, as.integer(arguments[2])))
cat(seconds[["elapsed"]], apply(found$t, 2, sd), "\n")
