# Makes selection.json, R's choices of terms on the bundled data. From the project's root:
#   Rscript tests/r/selection.R        (needs the packages leaps and jsonlite)
read <- function(name) read.csv(file.path("data", paste0(name, ".csv")), na.strings = c("", "NA"))

stepwise <- function(name, formula, method, criterion) {
  data <- na.omit(read(name))
  full <- lm(as.formula(formula), data)
  start <- if (method == "backward") full else update(full, . ~ 1)
  k <- if (criterion == "aic") 2 else log(nrow(data))
  found <- step(start, formula(full), direction = method, k = k, trace = 0,
                keep = function(model, ...) list(AIC(model, k = k)))
  list(data = name, formula = formula, method = method, criterion = criterion,
       terms = labels(terms(found)), moves = I(as.character(found$anova$Step[-1])),
       scores = unlist(found$keep))
}

subsets <- function(name, formula, method, criterion) {
  data <- read(name)
  found <- summary(leaps::regsubsets(as.formula(formula), data, nvmax = 30, method = method))
  loss <- if (criterion == "bic") found$bic else -found$adjr2
  # leaps goes on through every size, where a forward search stops at the first that is worse.
  size <- if (method == "forward") which(c(diff(loss), 1) > 0)[1] else which.min(loss)
  terms <- names(which(found$which[size, -1]))
  model <- lm(reformulate(terms, as.formula(formula)[[2]]), data)
  list(data = name, formula = formula, method = method, criterion = criterion, terms = terms,
       score = if (criterion == "bic") BIC(model) else found$adjr2[size])
}

each <- function(search, formulas, methods, criteria) {
  grid <- expand.grid(i = seq_along(formulas), m = methods, c = criteria, stringsAsFactors = FALSE)
  unname(Map(search, names(formulas)[grid$i], formulas[grid$i], grid$m, grid$c))
}

numeric_ames <- paste(names(Filter(is.numeric, read("ames")))[-1], collapse = " + ")
results <- list(
  step = each(stepwise, c(
    cars = "mpg ~ (horsepower + weight + year + factor(origin))^2 + cylinders + displacement",
    penguins = "body_mass_g ~ species * sex * flipper_length_mm + island + bill_depth_mm + year",
    concrete = "strength ~ .",
    ames = "log(price) ~ ."
  ), c("forward", "backward", "both"), c("aic", "bic")),
  regsubsets = each(subsets, c(
    cars = "mpg ~ cylinders + displacement + horsepower + weight + acceleration + year",
    concrete = "strength ~ .",
    ames = paste("log(price) ~", numeric_ames)
  ), c("exhaustive", "forward"), c("adj_r2", "bic"))
)
jsonlite::write_json(results, "tests/r/selection.json", digits = I(15), auto_unbox = TRUE, pretty = TRUE)
