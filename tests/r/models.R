# Makes models.json, R's results for the bundled data. From the project's root:
#   Rscript tests/r/models.R        (needs the packages car and jsonlite)
options(contrasts = c("contr.treatment", "contr.treatment"))
read <- function(name) read.csv(file.path("data", paste0(name, ".csv")), na.strings = c("", "NA"))

models <- list(
  galton = "height ~ father",
  galton = "height ~ father + mother + sex",
  engel = "log(foodexp) ~ log(income)",
  gapminder = "life_expectancy ~ log(gdp_per_person) * continent + year",
  cars = "mpg ~ horsepower + I(horsepower^2) + weight + factor(origin)",
  cars = "mpg ~ weight + year - 1",
  concrete = "strength ~ .",
  abalone = "rings ~ .",
  penguins = "body_mass_g ~ flipper_length_mm * species + sex",
  penguins = "bill_depth_mm ~ species:sex + bill_length_mm + sex + species",
  diamonds = "log(price) ~ log(carat) + cut + color + clarity",
  ames = "log(price) ~ log(living_area) + neighbourhood + year_built + condition"
)

results <- Map(function(name, formula) {
  data <- read(name)
  model <- lm(as.formula(formula), data)
  s <- summary(model)
  rows <- round(seq(1, nobs(model), length.out = 8))
  new <- data[rownames(model$model)[rows], ]
  several <- length(labels(terms(model))) > 1 && attr(terms(model), "intercept") == 1
  list(
    data = name, formula = formula, rows = rows - 1,
    coefficients = unname(cbind(coef(s), confint(model, level = 0.9))),
    goodness = unname(c(nobs(model), s$r.squared, s$adj.r.squared, s$sigma, s$fstatistic[1],
      pf(s$fstatistic[1], s$fstatistic[2], s$fstatistic[3], lower.tail = FALSE), AIC(model), BIC(model))),
    anova = unname(as.matrix(anova(model))),
    prediction = unname(predict(model, new, interval = "prediction")),
    confidence = unname(predict(model, new, interval = "confidence", level = 0.99)),
    influence = unname(cbind(fitted(model), resid(model), rstandard(model), rstudent(model),
      hatvalues(model), cooks.distance(model))[rows, ]),
    vif = if (several) I(unname(as.matrix(suppressMessages(car::vif(model)))[, 1]))
  )
}, names(models), models, USE.NAMES = FALSE)

cars <- read("cars")
test <- cor.test(cars$acceleration, cars$weight)
nested <- anova(lm(mpg ~ weight, cars), lm(mpg ~ weight + factor(origin) + acceleration, cars))
jsonlite::write_json(list(
  models = results,
  correlation = unname(c(test$estimate, test$statistic, test$parameter, qt(0.975, test$parameter), test$p.value)),
  nested = unname(unlist(nested[2, c("Df", "F", "Pr(>F)")]))
), "tests/r/models.json", digits = I(13), auto_unbox = TRUE, na = "null", null = "null", pretty = TRUE)
