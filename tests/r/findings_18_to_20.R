# The numbers of lessons 18 to 20, and their findings under rival models.
# From the project's root: Rscript tests/r/findings_18_to_20.R
library(splines)
library(sandwich)

load_csv <- function(name) read.csv(file.path("data", paste0(name, ".csv")), na.strings = c("", "NA"))
cars <- load_csv("cars")
concrete <- load_csv("concrete")
penguins <- na.omit(load_csv("penguins"))
trial <- load_csv("gums")

# patsy spreads its knots over the distinct values, and ns over all of them.
natural <- function(name, values, df) {
  knots <- quantile(unique(values), seq(0, 1, length.out = df + 1))[2:df]
  sprintf("ns(%s, knots = c(%s))", name, paste(sprintf("%.15g", knots), collapse = ", "))
}
fit <- function(table, ...) lm(as.formula(paste(...)), table)

ingredients <- names(concrete)[1:7]
concrete$recipe <- factor(do.call(paste, concrete[ingredients]))
mix <- paste("strength ~", paste(ingredients, collapse = " + "), "+")
in_age <- function(df) natural("log(age)", log(concrete$age), df)
gain <- function(model, undo = identity) {
  diff(undo(predict(model, transform(concrete[c(1, 1), ], age = c(90, 360)))))
}
logged <- fit(concrete, mix, "log(age)")
all_curved <- sapply(ingredients, function(x) natural(x, concrete[[x]], 4))
box_cox <- function(shape) {
  model <- lm(as.formula(paste("mpg ~ year +", shape)), cars, y = TRUE)
  profile <- MASS::boxcox(model, lambda = seq(-0.995, 1.005, 0.01), plotit = FALSE)
  2 * (max(profile$y) - profile$y)[seq(1, 201, 20)]
}
power <- data.frame(horsepower = c(30, 100, 190, 260))
by_weight <- fit(cars, "mpg ~ year +", natural("weight", cars$weight, 4))
within_recipe <- function(term) fit(concrete, "strength ~ recipe +", term)
recipes_at <- function(ages) concrete$recipe[concrete$age %in% ages]
followed <- subset(concrete, recipe %in% recipes_at(90) & recipe %in% recipes_at(c(360, 365)) & age <= 90)
average <- data.frame(t(colMeans(concrete[ingredients])), age = c(90, 360))

curves <- list(
  partial = head(residuals(logged, "partial")[, "log(age)"]),
  lack_of_fit = anova(logged, fit(concrete, mix, "factor(age)"))$F[2],
  lack_of_fit_within_recipes = anova(within_recipe("log(age)"), within_recipe("factor(age)"))$F[2],
  year_lack_of_fit = anova(lm(mpg ~ year, cars), lm(mpg ~ factor(year), cars))$F[2],
  ninth_degree = predict(lm(mpg ~ poly(horsepower, 9), cars), power),
  cubic = coef(lm(mpg ~ bs(horsepower, knots = c(80, 110, 150)), cars)),
  natural = predict(fit(cars, "mpg ~", natural("horsepower", cars$horsepower, 5)), power),
  weight_cost = diff(predict(by_weight, data.frame(weight = c(2000, 2500), year = 76))),
  gains = c(gain(logged), sapply(2:6, function(df) gain(fit(concrete, mix, in_age(df))))),
  additive_gain = gain(fit(concrete, "strength ~", paste(all_curved, collapse = " + "), "+", in_age(4))),
  log_strength_gain = diff(exp(predict(fit(concrete, sub("strength", "log(strength)", mix), in_age(4)), average))),
  own_promises = unname(sapply(split(followed, followed$water > 200), function(group) {
    coef(lm(strength ~ recipe + log(age), group))[["log(age)"]] * log(4)
  })),
  rival_gains = c(
    gain(fit(concrete, sub("strength", "sqrt(strength)", mix), in_age(4)), function(y) y^2),
    gain(fit(unique(concrete), mix, in_age(4))),
    gain(fit(concrete, mix, "ns(log(age), df = 4)")),
    gain(within_recipe(in_age(4)))
  ),
  box_cox_straight = box_cox("weight"),
  box_cox_spline = box_cox(natural("weight", cars$weight, 4))
)

trial$treated <- as.numeric(trial$group == "T")
gums <- subset(trial, !is.na(after))
effect <- function(formula, table = gums) {
  model <- lm(formula, table)
  lmtest::coefci(model, "treated", vcov. = vcovHC(model, "HC3"))[1, ]
}
smokers <- load_csv("smokers")
quitting <- function(held) coef(fit(smokers, "gain ~ quit +", held))[["quit"]]
causes <- list(
  gentoo_gaps = sapply(c("1", "sex", "flipper_length_mm", "flipper_length_mm + sex"), function(held) {
    coef(fit(penguins, "body_mass_g ~ species +", held))[["speciesGentoo"]]
  }),
  table = rbind(
    effect(after ~ treated),
    effect(after ~ treated + before),
    effect(after ~ treated + before + clinic + age),
    effect(after ~ treated * scale(before, scale = FALSE)),
    effect(after ~ treated + before, transform(trial, after = ifelse(is.na(after), before, after))),
    effect(after ~ treated + before + bleeding)
  ),
  rivals = rbind(
    effect(log(after) ~ treated + log(before)),
    effect(after ~ treated + before, subset(gums, before < 5)),
    t(sapply(split(gums, gums$clinic), function(one) effect(after ~ treated + before, one)))
  ),
  birthweight = confint(lm(birthweight ~ treated, trial))["treated", ],
  quitting = sapply(c(
    "age + weight_1971",
    "age",
    "female + age + years_smoked + cigarettes_1971 + weight_1971",
    "female + ns(age, 3) + ns(years_smoked, 3) + ns(cigarettes_1971, 3) + ns(weight_1971, 3)"
  ), quitting)
)

# Any hundred houses will do for comparing the solvers, so these take every 24th.
sales <- subset(load_csv("ames"), sale_condition == "Normal")[seq(1, 2400, 24), ]
columns <- c("basement_area", "first_floor_area", "second_floor_area", "garage_area", "garage_cars",
             "year_built", "year_remodelled", "rooms", "bedrooms", "full_baths", "month_sold")
X <- as.matrix(sales[columns])
y <- log(sales$price)
spreads <- apply(X, 2, sd) * sqrt(99 / 100)
lasso <- glmnet::glmnet(X, y, lambda = c(0.1, 0.03, 0.003), thresh = 1e-14)
penalties <- list(
  columns = columns,
  ridge = MASS::lm.ridge(y ~ X, lambda = c(3, 30, 300))$coef,
  lasso = as.matrix(lasso$beta)[, 3:1] * spreads
)

results <- list(curves = curves, causes = causes, penalties = penalties)
jsonlite::write_json(results, "tests/r/findings_18_to_20.json", digits = 10, auto_unbox = TRUE, pretty = TRUE)
