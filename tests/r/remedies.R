# Makes remedies.json: weights, robust and clustered errors, and the best subset of each size.
#   Rscript tests/r/remedies.R      (needs car, jsonlite, leaps, lmtest and sandwich)
suppressMessages({library(car); library(leaps); library(lmtest); library(sandwich)})
cars <- read.csv("data/cars.csv")
cars$w <- 1000 / cars$horsepower^1.5
new <- cars[c(1, 100, 392), ]

one <- function(weighted, errors) {
  given <- if (weighted) cars$w
  model <- lm(mpg ~ weight + factor(origin) + acceleration + weight:factor(origin), cars, weights = given)
  V <- switch(errors, ordinary = vcov(model), robust = vcovHC(model, "HC3"),
    clustered = vcovCL(model, cluster = cars$year, type = "HC1"))
  df <- if (errors == "clustered") length(unique(cars$year)) - 1 else df.residual(model)
  wald <- function(L) {
    f <- linearHypothesis(model, L, vcov. = V)$F[2]
    c(nrow(L), f, pf(f, nrow(L), df, lower.tail = FALSE))
  }
  second <- Anova(model, vcov. = V)[1:4, ]
  X <- model.matrix(model)[c(1, 100, 392), ]
  s <- summary(model)
  variance <- diag(X %*% V %*% t(X))
  around <- function(v) unname(drop(X %*% coef(model)) + outer(qt(0.975, df) * sqrt(v), c(0, -1, 1)))
  intervals <- if (errors == "ordinary") {
    lapply(c("confidence", "prediction"), function(kind)
      unname(predict(model, new, interval = kind, weights = if (weighted) new$w else 1)))
  } else list(around(variance), around(variance + s$sigma^2 / if (weighted) new$w else 1))
  list(
    weighted = weighted, errors = errors,
    coefficients = unname(cbind(coeftest(model, V, df)[, ], coefci(model, vcov. = V, df = df))),
    goodness = c(nobs(model), s$r.squared, s$adj.r.squared, s$sigma, wald(diag(7)[-1, ])[2:3],
      AIC(model), BIC(model)),
    sums = list(anova(model)[["Sum Sq"]], Anova(model)[["Sum Sq"]]),
    first = t(sapply(1:4, function(i) wald(qr.R(model$qr)[model$assign == i, , drop = FALSE]))),
    second = cbind(second$Df, second$F, pf(second$F, second$Df, df, lower.tail = FALSE)),
    nested = wald(diag(7)[5:7, ]),
    merged = wald(rbind(c(0, 0, 1, -1, 0, 0, 0), c(0, 0, 0, 0, 0, 1, -1))),
    confidence = intervals[[1]], prediction = intervals[[2]],
    influence = unname(cbind(fitted(model), resid(model), rstandard(model), rstudent(model),
      hatvalues(model), cooks.distance(model))[c(1, 100, 392), ]),
    vif = unname(suppressMessages(vif(model))[, 1])
  )
}
grid <- expand.grid(weighted = c(FALSE, TRUE), errors = c("ordinary", "robust", "clustered"),
  stringsAsFactors = FALSE)

concrete <- read.csv("data/concrete.csv")
sizes <- function(method, keep = NULL) {
  found <- summary(regsubsets(strength ~ ., concrete, method = method, force.in = keep))
  list(method = method, keep = I(as.character(names(concrete)[keep])), score = found$adjr2,
    terms = apply(found$which[, -1], 1, function(has) I(names(which(has))), simplify = FALSE))
}
partial <- residuals(lm(strength ~ cement + log(age), concrete), type = "partial")

jsonlite::write_json(list(
  models = Map(one, grid$weighted, grid$errors),
  sizes = list(sizes("exhaustive"), sizes("forward"), sizes("backward"), sizes("exhaustive", 6)),
  partial = unname(partial[1:5, ])
), "tests/r/remedies.json", digits = I(13), auto_unbox = TRUE)
