# The findings of lessons 10 to 12, each under the rival models that might overturn it.
# From the project's root: Rscript tests/r/findings_10_to_12.R
library(jsonlite)
library(sandwich)
library(lmtest)

load_csv <- function(name) read.csv(file.path("data", paste0(name, ".csv")), na.strings = c("", "NA"))
tables <- sapply(
  c("penguins", "cars", "diamonds", "crabs", "fruitflies", "insulation", "auctions"),
  load_csv,
  simplify = FALSE
)
tables$penguins <- na.omit(tables$penguins)
tables$small_stones <- subset(tables$diamonds, carat < 0.5)
tables$larger_stones <- subset(tables$diamonds, carat >= 0.5)
tables$one_game <- subset(tables$auctions, price < 100)

# The formulas are written as Python reads them.
C <- factor
fit <- function(formula, table) lm(as.formula(formula), tables[[table]])

# The F test of adding `term` to each of the `models`, and its estimate if it is one column.
adding <- function(table, term, models) {
  lapply(models, function(model) {
    smaller <- fit(model, table)
    larger <- fit(paste(model, "+", term), table)
    added <- setdiff(names(coef(larger)), names(coef(smaller)))
    list(
      table = table,
      model = model,
      term = term,
      p = anova(smaller, larger)[2, "Pr(>F)"],
      estimate = if (length(added) == 1) unname(coef(larger)[added]) else NA
    )
  })
}

gentoo <- "I(species == 'Gentoo')"
beside_chinstrap <- "body_mass_g ~ flipper_length_mm + I(species == 'Chinstrap')"
shapes <- c(
  "mpg ~ weight + year",
  "mpg ~ weight + I(weight**2) + year",
  "log(mpg) ~ log(weight) + year"
)
prices <- c(
  "log(price) ~ log(carat) + color + clarity",
  "log(price) ~ log(carat) + I(log(carat)**2) + color + clarity",
  "log(price) ~ log(carat) * color + clarity + depth + table"
)
# Each step up the grades of cut is one dummy, beside the dummies for the other steps.
steps <- c(
  "I(cut != 'Fair')",
  "I((cut != 'Fair') & (cut != 'Good'))",
  "I((cut == 'Premium') | (cut == 'Ideal'))",
  "I(cut == 'Ideal')"
)
cut_step <- function(i, table = "diamonds", models = prices) {
  adding(table, steps[i], paste(models, "+", paste(steps[-i], collapse = " + ")))
}

findings <- list(
  gentoo_gap = adding("penguins", gentoo, paste(beside_chinstrap, c("", "+ sex", "+ sex + island + C(year)"))),
  japan_gap = adding("cars", "I(origin == 3)", paste(shapes, "+ I(origin == 2)")),
  japan_against_europe = adding("cars", "I(origin == 3)", paste(shapes, "+ I(origin > 1)")),
  eight_against_six = adding(
    "cars", "I(cylinders == 8)",
    paste(shapes, "+ I(cylinders == 3) + I(cylinders == 4) + I(cylinders == 5)")
  ),
  steps_of_cut = do.call(c, lapply(seq_along(steps), cut_step)),
  premium_step = c(cut_step(3, "small_stones", prices[1]), cut_step(3, "larger_stones", prices[1])),
  ideal_step = c(cut_step(4, "small_stones", prices[1]), cut_step(4, "larger_stones", prices[1])),
  one_virgin = adding(
    "fruitflies", "I(company == '1 virgin')",
    paste(
      c("lifespan ~ 1", "lifespan ~ thorax", "log(lifespan) ~ thorax", "lifespan ~ thorax + sleep"),
      "+ I(company == '8 virgin') + I(company == '1 pregnant') + I(company == '8 pregnant')"
    )
  ),
  penguin_slopes = adding("penguins", "flipper_length_mm:species", c(
    "body_mass_g ~ flipper_length_mm + species",
    "body_mass_g ~ flipper_length_mm + species + sex",
    "log(body_mass_g) ~ flipper_length_mm + species",
    "log(body_mass_g) ~ flipper_length_mm + species + sex"
  )),
  crab_slopes = c(
    adding("crabs", "length:sex", c(
      "rear_width ~ length + sex",
      "rear_width ~ length * colour + I(length**2) + sex * colour"
    )),
    adding("crabs", "log(length):sex", c(
      "log(rear_width) ~ log(length) + sex",
      "log(rear_width) ~ log(length) * colour + I(log(length)**2) + sex * colour",
      "log(rear_width) ~ log(length) + sex + colour + log(width) + log(depth)"
    ))
  ),
  weight_by_year = c(
    adding("cars", "weight:year", c(shapes[1], "log(mpg) ~ weight + I(weight**2) + year")),
    adding("cars", "log(weight):year", c(shapes[3], paste(shapes[3], "+ log(horsepower) + C(origin)")))
  ),
  species_by_sex = adding("penguins", "species:sex", c(
    "body_mass_g ~ species + sex",
    "log(body_mass_g) ~ species + sex",
    "log(body_mass_g) ~ species + sex + flipper_length_mm + island + C(year)"
  )),
  displacement = c(
    adding("cars", "displacement", "mpg ~ cylinders + horsepower + weight + acceleration + year + C(origin)"),
    adding(
      "cars", "log(displacement)",
      "log(mpg) ~ cylinders + log(horsepower) + log(weight) + log(acceleration) + year + C(origin)"
    )
  ),
  condition = c(
    adding("auctions", "condition", "price ~ wheels"),
    adding("one_game", "condition", c("price ~ wheels", "log(price) ~ C(wheels) + days + bids + stock_photo"))
  )
)

imports <- fit(paste(shapes[2], "+ I(origin > 1)"), "cars")
by_year <- coeftest(imports, vcovCL(imports, cluster = tables$cars$year), df = 12)

# Each model's errors in miles per gallon, with one model year held out at a time.
held_out_rmse <- function(formula, undo) {
  errors <- lapply(split(tables$cars, tables$cars$year), function(test) {
    training <- subset(tables$cars, year != test$year[1])
    test$mpg - undo(predict(lm(as.formula(formula), training), test))
  })
  sqrt(mean(unlist(errors)^2))
}

write_json(
  list(
    findings = findings,
    imports_clustered_p = by_year[5, 4],
    rmse_by_year = list(
      searched = held_out_rmse("mpg ~ cylinders + displacement + horsepower + weight + year + C(origin)", identity),
      in_logs = held_out_rmse(shapes[3], exp)
    )
  ),
  "tests/r/findings_10_to_12.json",
  auto_unbox = TRUE, digits = I(10), na = "null", pretty = TRUE
)
