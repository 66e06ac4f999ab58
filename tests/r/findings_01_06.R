# The rival analyses behind the conclusions of lessons 1 to 6.
# From the repository's root: Rscript tests/r/findings_01_06.R
library(sandwich)
library(lmtest)

load_table <- function(name) read.csv(file.path("data", paste0(name, ".csv")))

# The estimate, standard error, p-value and 95% interval of one term.
term <- function(model, name, covariance = vcov(model), df = model$df.residual) {
  test <- coeftest(model, covariance, df = df)[name, ]
  unname(c(test[c(1, 2, 4)], coefci(model, name, vcov. = covariance, df = df)))
}
robust <- function(model, name) term(model, name, vcovHC(model, "HC3"))
clustered <- function(model, name, groups) {
  term(model, name, vcovCL(model, groups, type = "HC1"), length(unique(groups)) - 1)
}
interval <- function(model, new) unname(predict(model, new, interval = "prediction")[1, 2:3])

sons <- subset(load_table("galton"), sex == "M")
families <- aggregate(cbind(height, nkids) ~ family, sons, mean)
cars <- load_table("cars")
engel <- load_table("engel")
poorer <- engel[-which.max(engel$income), ]
abalone <- load_table("abalone")
countries <- subset(load_table("gapminder"), year == 2007)
forbes <- load_table("forbes")
stars <- load_table("stars")
mammals <- load_table("mammals")
people <- load_table("self_reports")

on_father <- lm(height ~ father, sons)
at_72 <- c(1, 72)
parabola <- coef(lm(mpg ~ horsepower + I(horsepower^2), cars))
brains <- resid(lm(log(brain_kg) ~ log(body_kg), mammals))
slope_within <- function(rows) coef(lm(life_expectancy ~ log2(gdp_per_person), rows))[[2]]

# R counts rows from 1, so the lessons' row 2051 is row 2052 here.
results <- list(
  father = clustered(on_father, "father", sons$family),
  father_squared = clustered(lm(height ~ father + I(father^2), sons), "I(father^2)", sons$family),
  father_given_mother = clustered(lm(height ~ father + mother, sons), "father", sons$family),
  nkids = clustered(lm(height ~ nkids, sons), "nkids", sons$family),
  nkids_by_family = term(lm(height ~ nkids, families), "nkids"),
  engel = robust(lm(foodexp ~ income, engel), "income"),
  engel_poorer = robust(lm(foodexp ~ income, poorer), "income"),
  abalone_next_distance = max(cooks.distance(lm(rings ~ height, abalone[-2052, ]))),
  abalone_slope = coef(lm(rings ~ height, abalone[-c(2052, 1418), ]))[[2]],
  forbes_square = term(
    lm(pressure ~ boiling_point + I(boiling_point^2), forbes[-12, ]), "I(boiling_point^2)"
  ),
  stars_distance = max(cooks.distance(lm(light ~ temperature, stars))),
  stars_slope = coef(lm(light ~ temperature, stars[-c(11, 20, 30, 34), ]))[[2]],
  doubling = lapply(split(countries, countries$continent), slope_within),
  weight_given_year = term(lm(log(mpg) ~ I(weight / 1000) + year, cars), "I(weight/1000)"),
  power_given_weight = term(
    lm(log(mpg) ~ log(horsepower) + log(weight) + year, cars), "log(horsepower)"
  ),
  sixty_given_weight = term(lm(log(mpg) ~ I(horsepower / 60) + weight + year, cars), "I(horsepower/60)"),
  sixty_given_weight_in_logs = term(
    lm(log(mpg) ~ log(horsepower) + log(weight) + factor(year), cars), "log(horsepower)"
  ),
  elasticity = robust(lm(log(foodexp) ~ log(income), engel), "log(income)"),
  elasticity_poorer = robust(lm(log(foodexp) ~ log(income), poorer), "log(income)"),
  turning_point = -parabola[[2]] / (2 * parabola[[3]]),
  large_brains = mammals$name[order(-brains)[1:2]],
  mean_error = sqrt(drop(at_72 %*% vcov(on_father) %*% at_72)),
  mean_error_clustered = sqrt(drop(at_72 %*% vcovCL(on_father, sons$family, type = "HC1") %*% at_72)),
  whole_line_coverage = pf(qt(0.975, 463)^2 / 2, 2, 463),
  reported_175 = interval(lm(height ~ reported_height, people[-12, ]), data.frame(reported_height = 175)),
  reported_175_as_recorded = interval(lm(height ~ reported_height, people), data.frame(reported_height = 175))
)
jsonlite::write_json(results, "tests/r/findings_01_06.json", digits = 10, auto_unbox = TRUE, pretty = TRUE)
