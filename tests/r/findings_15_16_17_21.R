# Makes findings_15_16_17_21.json, R's results for those lessons. From the project's root:
#   Rscript tests/r/findings_15_16_17_21.R   (needs boot, car, jsonlite, lme4, lmtest and sandwich)
library(sandwich)
read <- function(name) read.csv(file.path("data", paste0(name, ".csv")))
se <- function(covariance, term) sqrt(covariance[term, term])
galton <- read("galton")
sons <- subset(galton, sex == "M")
engel <- read("engel")
ames <- read("ames")
cars <- read("cars")

uneven_spread <- function() {
  ordinary <- lm(foodexp ~ income, engel)
  weighted <- lm(foodexp ~ income, engel, weights = 1 / income^2)
  bend <- function(rows) {
    model <- lm(foodexp ~ income + log(income), rows, weights = 1 / income^2)
    coef(model)[["log(income)"]] / se(vcovHC(model, "HC3"), "log(income)")
  }
  four <- lm(y ~ x, data.frame(x = c(1, 2, 3, 6), y = c(2, -1, -2, 1)))

  # Every ordinary sale is predicted once, with the weights estimated afresh in each fold.
  sales <- subset(ames, sale_condition == "Normal")
  sales$age <- sales$year_sold - sales$year_built
  sales$band <- cut(sales$age, c(-Inf, 20, 60, Inf), c("new", "middle", "old"))
  common <- names(which(table(sales$neighbourhood) >= 20))
  sales$district <- ifelse(sales$neighbourhood %in% common, sales$neighbourhood, "Other")
  sales$state <- sub("^(Very_Poor|Poor|Fair)$", "Run_down", sales$condition)
  formula <- log(price) ~ log(living_area) + log(lot_area) + basement_area + garage_cars +
    deck_area + porch_area + bedrooms + fireplaces + central_air + building_type + district +
    age * state + I(age^2)
  set.seed(15)
  fold <- sample(nrow(sales)) %% 10
  held_out <- do.call(rbind, lapply(0:9, function(k) {
    training <- sales[fold != k, ]
    test <- sales[fold == k, ]
    plain <- lm(formula, training)
    variances <- tapply(resid(plain)^2, training$band, mean)
    training$w <- as.vector(1 / variances[training$band])
    by_age <- lm(formula, training, weights = w)
    inside <- function(model, weights) {
      ends <- predict(model, test, interval = "prediction", weights = weights)
      log(test$price) > ends[, "lwr"] & log(test$price) < ends[, "upr"]
    }
    data.frame(
      band = test$band, plain = inside(plain, 1),
      weighted = inside(by_age, as.vector(1 / variances[test$band]))
    )
  }))

  gravity <- read("gravity")
  pooled <- lm(g ~ 1, gravity, weights = 1 / ave(g, series, FUN = var))
  list(
    hc3 = se(vcovHC(ordinary, "HC3"), "income"),
    weighted = coef(weighted),
    power = coef(lm(log(abs(resid(ordinary))) ~ log(engel$income)))[[2]],
    bend = c(bend(engel), bend(subset(engel, income < max(income)))),
    held_out_plain = as.list(tapply(held_out$plain, held_out$band, mean)),
    held_out_weighted = as.list(tapply(held_out$weighted, held_out$band, mean)),
    gravity_series_p = oneway.test(g ~ series, gravity)$p.value,
    gravity_series_rank_p = kruskal.test(g ~ series, gravity)$p.value,
    exercises = list(
      "15.2" = se(vcovHC(four, "HC3"), "x"),
      "15.3" = coef(lm(c(100, 104, 112) ~ 1, weights = 1 / c(1, 4, 16))),
      "15.4" = predict(
        weighted, data.frame(income = 2000),
        interval = "prediction", weights = 1 / 2000^2
      )[, 2:3],
      "15.5" = coef(lm(foodexp ~ income, engel, weights = 1 / income))[["income"]],
      "15.9" = se(vcov(pooled), 1)
    )
  )
}

dependent_rows <- function() {
  clustered <- function(formula, rows, term) {
    model <- lm(formula, rows)
    error <- se(vcovCL(model, rows$family, type = "HC1"), term)
    t <- coef(model)[[term]] / error
    list(se = error, p = 2 * pt(-abs(t), length(unique(rows$family)) - 1))
  }
  newey_west <- function(model, term, lag = 4) {
    se(NeweyWest(model, lag, prewhite = FALSE, adjust = FALSE), term)
  }
  mixed <- lme4::lmer(height ~ nkids + (1 | family), sons)
  variances <- as.data.frame(lme4::VarCorr(mixed))$vcov

  concrete <- read("concrete")
  recipe <- as.integer(factor(do.call(paste, concrete[1:7])))
  terms <- paste(c(names(concrete)[1:7], "log(age)"), collapse = " + ")
  misses <- function(right_side, fold) {
    unlist(lapply(0:9, function(k) {
      model <- lm(paste("strength ~", right_side), concrete[fold != k, ])
      concrete$strength[fold == k] - predict(model, concrete[fold == k, ])
    }))
  }
  rmse <- function(right_side, fold) sqrt(mean(misses(right_side, fold)^2))
  models <- c(terms, paste0("(", terms, ")^", 2:3))
  set.seed(16)
  by_row <- sample(nrow(concrete)) %% 10
  by_recipe <- sample(max(recipe))[recipe] %% 10

  economy <- read("economy")
  growth <- 100 * diff(log(economy$gdp))
  rise <- diff(economy$unemployment)
  okun <- lm(rise ~ growth)
  previous <- head(growth, -1)
  yearly <- economy[economy$quarter == 1, ]
  early <- economy$year[-1] < 1984
  inflation <- 100 * diff(log(economy$cpi))
  periods <- list(early, !early, !early & economy$year[-1] < 2008)

  nile <- read("nile")
  list(
    nkids = clustered(height ~ nkids, sons, "nkids"),
    with_daughters = clustered(height ~ nkids + sex, galton, "nkids"),
    with_parents = clustered(height ~ nkids + sex + father + mother, galton, "nkids"),
    mixed = list(slope = lme4::fixef(mixed)[["nkids"]], shared = variances[1] / sum(variances)),
    recipes = max(recipe),
    rmse_by_row = unname(sapply(models, rmse, by_row)),
    rmse_by_recipe = unname(sapply(models, rmse, by_recipe)),
    median_miss = unname(sapply(models, function(model) median(abs(misses(model, by_recipe))))),
    levels_dw = lmtest::dwtest(log(gdp) ~ log(cpi), data = economy)$statistic,
    yearly_inflation_slope = coef(lm(diff(log(gdp)) ~ diff(log(cpi)), yearly))[[2]],
    inflation_by_period = sapply(periods, function(rows) coef(lm(growth[rows] ~ inflation[rows]))[[2]]),
    okun_in_the_ten_worst = unname(resid(okun)[order(growth)[1:10]]),
    okun_newey_west = newey_west(okun, "growth"),
    okun_t_by_lags = coef(okun)[["growth"]] / sapply(c(2, 8, 20), newey_west, model = okun, term = 2),
    okun_by_half = sapply(list(early, !early), function(rows) coef(lm(rise[rows] ~ growth[rows]))[[2]]),
    nile_trend_beside_step_p = coef(summary(lm(flow ~ I(year >= 1899) + year, nile)))["year", 4],
    exercises = list(
      "16.3" = clustered(height ~ mother, subset(galton, sex == "F"), "mother")$se,
      "16.4" = qt(0.975, 11),
      "16.7" = lmtest::dwtest(c(2, 3, 1, -1, -3, -2) ~ 1)$statistic,
      "16.8" = newey_west(lm(rise[-1] ~ growth[-1] + previous), "previous"),
      "16.10" = predict(lm(flow ~ I(year >= 1899), nile), data.frame(year = 1971))
    )
  )
}

the_bootstrap <- function() {
  set.seed(17)
  resample <- function(data, statistic) boot::boot(data, statistic, R = 20000)
  ends <- function(result) boot::boot.ci(result, type = "perc")$percent[4:5]
  fit <- function(formula, data) {
    X <- model.matrix(formula, data)
    y <- data[[all.vars(formula)[1]]]
    function(rows) .lm.fit(X[rows, ], y[rows])$coefficients
  }
  parabola <- fit(mpg ~ horsepower + I(horsepower^2), cars)
  progress <- fit(mpg ~ weight + year, cars)
  food <- fit(foodexp ~ income, engel)
  parents <- fit(height ~ father + mother + sex, galton)
  ratio <- function(b, top, bottom) b[top] / b[bottom]
  families <- split(seq_len(nrow(galton)), galton$family)
  years <- split(seq_len(nrow(cars)), cars$year)

  maize <- read("maize")
  gains <- maize$height[maize$seed == "crossed"] - maize$height[maize$seed == "selfed"]
  signs <- as.matrix(expand.grid(rep(list(c(-1, 1)), length(gains))))
  couples <- galton[!duplicated(galton$family), ]
  list(
    turn = ends(resample(cars$mpg, function(d, i) -ratio(parabola(i), 2, 3) / 2)),
    rise_beyond_turn_p = coef(summary(lm(mpg ~ horsepower, subset(cars, horsepower > 189))))[2, 4],
    ratio_by_family = ends(
      resample(seq_along(families), function(d, i) ratio(parents(unlist(families[i])), 2, 3))
    ),
    couples_p = cor.test(couples$father, couples$mother)$p.value,
    exercises = list(
      "17.4" = sd(resample(engel$income, function(d, i) food(i)[2])$t),
      "17.5" = ends(resample(cars$mpg, function(d, i) -ratio(progress(i), 3, 2))),
      "17.10" = mean(abs(signs %*% gains) >= sum(gains))
    ),
    turn_by_year = ends(
      resample(seq_along(years), function(d, i) -ratio(parabola(unlist(years[i])), 2, 3) / 2)
    )
  )
}

matrices <- function() {
  crickets <- read("crickets")
  crickets$niveus <- as.integer(crickets$species == "O. niveus")
  model <- lm(rate ~ temp * niveus, crickets)
  small <- lm(rate ~ temp + niveus, crickets[c(1, 7, 14, 15, 23, 31), ])
  contrast <- function(model, weights, ...) {
    test <- car::linearHypothesis(model, weights, ...)
    c(attr(test, "value"), sqrt(attr(test, "vcov")))
  }
  sessions <- aggregate(rate ~ temp + niveus, crickets, mean)
  at_24 <- c(0, 0, 1, 24)

  months <- aov(log(price) ~ factor(month_sold), ames)
  pairs <- pairwise.t.test(log(ames$price), ames$month_sold, "none")$p.value
  adjusted <- lm(log(price) ~ log(living_area) + year_built + factor(month_sold), ames)
  among_similar <- function(sales) {
    house <- lm(log(price) ~ log(living_area) + year_built + neighbourhood, sales)
    anova(house, update(house, . ~ . + factor(month_sold)))[2, "Pr(>F)"]
  }

  plant <- lm(loss ~ air_flow + water_temp + acid, read("stackloss"))
  plans <- data.frame(
    air_flow = c(55, 51, 60, 78), water_temp = c(26, 18, 21, 26), acid = c(86, 74, 92, 89)
  )
  list(
    estimates = coef(small), leverages = hatvalues(small), covariance = vcov(model),
    gap = contrast(model, at_24),
    other_gaps = list(
      contrast(model, at_24, white.adjust = "hc3"),
      contrast(lm(rate ~ temp * niveus, sessions), at_24),
      contrast(lm(rate ~ temp + niveus + I(temp^2), crickets), c(0, 0, 1, 0))
    ),
    two_sample_t = t.test(rate ~ niveus, crickets, var.equal = TRUE)$statistic,
    pairs = sort(pairs),
    months_p = c(
      summary(months)[[1]][1, 5],
      min(TukeyHSD(months)[[1]][, 4]),
      kruskal.test(price ~ month_sold, ames)$p.value,
      car::Anova(adjusted)["factor(month_sold)", 4]
    ),
    similar_houses_p = c(
      among_similar(ames), among_similar(subset(ames, sale_condition == "Normal"))
    ),
    plan_leverages = (predict(plant, plans, se.fit = TRUE)$se.fit / sigma(plant))^2,
    largest_leverage = max(hatvalues(plant)),
    exercises = list(
      "21.5" = contrast(model, c(0, 1, 0, 1))[2],
      "21.11" = predict(model, data.frame(temp = 20, niveus = 1), se.fit = TRUE)$se.fit
    )
  )
}

results <- list(
  "15" = uneven_spread(), "16" = dependent_rows(), "17" = the_bootstrap(), "21" = matrices()
)
jsonlite::write_json(
  results, "tests/r/findings_15_16_17_21.json",
  digits = 12, auto_unbox = TRUE, pretty = TRUE
)
