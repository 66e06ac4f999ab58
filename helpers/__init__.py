"""A small toolbox for linear regression, on top of pandas and statsmodels.

Each file holds one subject. In the order of the lessons, they are `data`, `fitting`, `inference`,
`diagnostics`, `prediction`, `selection` and `resampling`, with the pictures in `plots`. The folders
whose names begin with an underscore hold the machinery.
"""

import lazy_loader

# The names are listed in __init__.pyi. Each file is imported when one of its names is first used.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
