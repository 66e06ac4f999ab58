# The slopes behind the conclusions of lessons 7, 8, 9 and 13, under rival models.
# Run from the project's root: Rscript tests/r/slopes.R
# sampled_rows.json holds the rows that the lessons draw with pandas, counted from 0.
library(sandwich)
library(lmtest)
library(jsonlite)

load_data <- function(name) read.csv(sprintf("data/%s.csv", name))
sampled <- lapply(fromJSON("tests/r/sampled_rows.json"), function(rows) rows + 1)

concrete <- load_data("concrete")
concrete$recipe <- do.call(paste, concrete[1:7])
# Some recipes are listed again with their amounts rounded.
concrete$near_recipe <- cutree(hclust(dist(concrete[1:7], "maximum"), "single"), h = 0.95)
standard <- subset(concrete, age == 28)
mixes <- concrete[sampled$mixes, ]
weakest <- function(rows) head(rows[order(rows$strength), ], 0.8 * nrow(rows))

ames <- load_data("ames")
houses <- subset(ames[-sampled$envelope, ], sale_condition == "Normal")
houses <- transform(
  houses,
  age = year_sold - year_built,
  district = ifelse(table(neighbourhood)[neighbourhood] >= 20, neighbourhood, "Other"),
  state = ifelse(condition %in% c("Very_Poor", "Poor", "Fair"), "Run_down", condition)
)
one_family <- subset(houses, building_type == "OneFam")
relevant <- subset(one_family, bedrooms %in% 3:4)
abalone <- load_data("abalone")

tables <- list(
  sons = subset(load_data("galton"), sex == "M"), cars = load_data("cars"),
  concrete = concrete, standard = standard, weaker_standard = weakest(standard),
  mixes = mixes, weaker_mixes = weakest(mixes), abalone = abalone, catch = abalone[sampled$catch, ],
  possible_shells = subset(abalone, diameter <= length),
  schools = load_data("schools"), sacramento = load_data("sacramento"),
  houses = houses, one_family = one_family, relevant = relevant,
  near_their_size = subset(relevant, abs(living_area - 1500) <= 300)
)

model <- function(table, ..., cluster = NULL) {
  formula <- paste(...)
  rows <- tables[[table]]
  fit <- lm(as.formula(formula), rows)
  limits <- if (is.null(cluster)) confint(fit) else coefci(
    fit, vcov. = vcovCL(fit, rows[[cluster]], type = "HC1"), df = length(unique(rows[[cluster]])) - 1
  )
  terms <- grep("Intercept|district|state|zip|type|factor|I\\(", rownames(limits), invert = TRUE, value = TRUE)
  slopes <- lapply(terms, function(term) unname(c(coef(fit)[term], limits[term, ])))
  list(table = table, formula = formula, cluster = cluster, slopes = setNames(slopes, terms))
}

binders <- "cement + slag + fly_ash"
mix <- paste(binders, "+ water + superplasticizer")
stone <- "+ coarse_aggregate + fine_aggregate"
engine <- "log(mpg) ~ log(displacement) + log(cylinders) + log(horsepower) + log(weight)"
shell <- "log(rings) ~ log(length) + log(diameter)"
attempt <- "log(price) ~ log(living_area) + age + district + state + bedrooms"
planned <- paste(attempt, "+ basement_area + log(lot_area) + garage_cars")
website <- "log(price) ~ log(living_area) + bedrooms"

models <- list(
  parents = model("sons", "height ~ father + mother", cluster = "family"),
  ash_alone = model("standard", "strength ~ fly_ash", cluster = "near_recipe"),
  ash_given_binders = model("standard", "strength ~", binders, cluster = "near_recipe"),
  log_ash_alone = model("standard", "log(strength) ~ fly_ash", cluster = "near_recipe"),
  log_ash_given_binders = model("standard", "log(strength) ~", binders, cluster = "near_recipe"),
  concrete_usual = model("concrete", "strength ~", mix, stone, "+ log(age)"),
  concrete = model("concrete", "strength ~", mix, stone, "+ log(age)", cluster = "recipe"),
  concrete_near = model("concrete", "strength ~", mix, stone, "+ log(age)", cluster = "near_recipe"),
  concrete_log = model("concrete", "log(strength) ~", mix, stone, "+ log(age)", cluster = "recipe"),
  concrete_no_stone = model("concrete", "strength ~", mix, "+ log(age)", cluster = "recipe"),
  concrete_root = model(
    "concrete", "strength ~", binders, "+ water + sqrt(superplasticizer)", stone, "+ log(age)",
    cluster = "recipe"
  ),
  concrete_water_free = model(
    "concrete", "strength ~", binders, "+ sqrt(superplasticizer) + log(age)", cluster = "recipe"
  ),
  time = model("cars", "acceleration ~ weight + horsepower", cluster = "year"),
  log_time = model("cars", "log(acceleration) ~ log(weight) + log(horsepower)", cluster = "year"),
  economy = model("cars", "log(mpg) ~ log(weight) + year + acceleration", cluster = "year"),
  spending_alone = model("schools", "score ~ spending"),
  spending = model("schools", "score ~ spending + percent_tested"),
  spending_curved = model("schools", "score ~ spending + percent_tested + I(percent_tested**2)"),
  spending_log = model("schools", "score ~ spending + log(percent_tested)"),

  laboratory = model("mixes", "strength ~ water +", binders),
  laboratory_log = model("mixes", "log(strength) ~ water +", binders),
  laboratory_weaker = model("weaker_mixes", "strength ~ water +", binders),
  standard = model("standard", "strength ~ water +", binders, cluster = "near_recipe"),
  standard_weaker = model("weaker_standard", "strength ~ water +", binders),

  engine_alone = model("cars", "log(mpg) ~ log(displacement)", cluster = "year"),
  engine = model("cars", engine),
  engine_clustered = model("cars", engine, cluster = "year"),
  engine_given_year = model("cars", engine, "+ year", cluster = "year"),
  lighter = model("cars", "weight ~ year", cluster = "year"),
  lighter_log = model("cars", "log(weight) ~ year", cluster = "year"),
  catch = model("catch", shell),
  catch_unlogged = model("catch", "rings ~ length + diameter"),
  abalone_diameter = model("abalone", "log(rings) ~ log(diameter)"),
  abalone = model("abalone", shell),
  abalone_possible = model("possible_shells", shell),

  bedrooms_1 = model("houses", "log(price) ~ bedrooms"),
  bedrooms_2 = model("houses", attempt),
  bedrooms_3 = model("houses", planned, "+ building_type"),
  bedrooms_4 = model("one_family", planned),
  bedrooms_5 = model("relevant", planned),
  bedrooms_5a = model("relevant", planned, "+ I(log(living_area)**2)"),
  bedrooms_5b = model("near_their_size", planned),
  bedrooms_5c = model("relevant", planned, cluster = "neighbourhood"),
  bedrooms_5d = model("relevant", planned, "+ full_baths + half_baths + fireplaces"),
  bedrooms_5e = model("near_their_size", planned, "+ full_baths + half_baths + fireplaces"),
  bedrooms_5f = model("relevant", planned, "+ bedrooms:log(living_area / 1500)"),
  bedrooms_5g = model("relevant", planned, "+ I(log(living_area)**2) + bedrooms:log(living_area / 1500)"),
  bedrooms_age = model("relevant", planned, "+ I(age**2) + factor(year_sold)"),
  website = model("sacramento", website),
  website_by_zip = model("sacramento", website, "+ zip"),
  website_by_all = model("sacramento", website, "+ zip + type + baths")
)

lines <- sprintf(' "%s": %s', names(models), sapply(models, toJSON, auto_unbox = TRUE, digits = I(10), null = "null"))
writeLines(c("{", paste(lines, collapse = ",\n"), "}"), "tests/r/slopes.json")
