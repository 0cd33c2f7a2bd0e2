"""Configuration, running rules, waiving, the verdict and fixes. It never names a rule."""
